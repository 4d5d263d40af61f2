"""From what a clause says of a layer's look to the parameters of `Styling`."""

from typing import Any

from ocula.analysis.block import Block
from ocula.analysis.coloring import color_range
from ocula.engine.draft import Unclear
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Reading
from ocula.state.colors import mix
from ocula.state.layers import Layer

_OPACITY_STEP = 0.3
_FAINTEST = 0.02


def direction(clause: Clause) -> float:
    """How many usual steps up "raise it a bit" is; 0 where nothing says up or down."""
    shift = clause.take("shift")
    sign = shift["sign"] if shift else clause.verb.get("sign", 0) if clause.verb else 0
    degree = next((p for p in (shift, clause.peek("degree")) if p and "degree" in p.slots), None)
    return float(sign * (degree["degree"] if degree else 1))


def adjusted(clause: Clause, now: float, step: float, read: Any, what: str) -> float:
    """A number that is set, raised, lowered or multiplied; `read` makes an amount a number."""
    way, values = direction(clause), clause.take("values")
    sign = -1 if way < 0 else 1
    if values and len(values["amounts"]) == 1:
        amount = values["amounts"][0]
        if not (
            values["by"] or (way and not values.get("to") and not values.text.startswith("at"))
        ):
            return float(read(amount))
        return now + sign * float(read(amount, now))
    if factor := clause.verb and clause.verb.get("factor"):
        return float(now * factor)
    if values or not way:
        raise Unclear(f"Say which one value the {what} should have.")
    return now + way * step


def look(
    reading: Reading, clause: Clause, block: Block, layer: Layer | None = None
) -> dict[str, Any]:
    """`layer` is the one to be changed, if it is there already."""
    given: dict[str, Any] = {}
    for kind in ("colormap", "style", "log_scale", "count", "name"):
        if phrase := clause.take(kind):
            given |= phrase.slots
    given |= {"reverse": True} if clause.take("reverse") else {}
    if by := clause.take("color_by"):
        given["color_by"] = by.get("field", block.field.name)
        given |= {"color_component": by["component"]} if "component" in by.slots else {}
    if clause.attribute("color", "colormap") and not clause.peek("color"):
        given |= _recolored(clause, layer, given)
    given |= _color(clause, layer, block)
    given |= _opacity(clause, layer)
    given |= _marks(clause, layer)
    if "color_by" in given:
        data = {
            "source": block.selection.source,
            "field": given["color_by"],
            "time": block.selection.time,
        }
        block = reading.block(data)
    elif layer:
        block = reading.workspace.load(reading.scene, layer.coloring)
    return given | _color_range(clause, layer, block, given)


def _recolored(clause: Clause, layer: Layer | None, given: dict[str, Any]) -> dict[str, Any]:
    if layer and (field := clause.take("field")):
        return {"color_by": field["field"]}
    if not (given or clause.peek("tint", "range")):
        raise Unclear('Say which colour or colormap: "red", "viridis".')
    return {}


def _color(clause: Clause, layer: Layer | None, block: Block) -> dict[str, Any]:
    if tint := clause.peek("tint"):
        if layer and layer.color:
            clause.take("tint")
            return {"color": mix(layer.color, tint["toward"], 0.3 * tint.get("degree", 1))}
        if layer and layer.kind in ("slice", "volume"):
            clause.take("tint")
            low, high = color_range(layer, block)
            power = tint.get("degree", 1) * (1 if tint["toward"] == "#000000" else -1)
            return {"color_max": float(f"{low + (high - low) * 1.4**power:.4g}")}
    colors = clause.peek("color")
    if colors and len(colors["colors"]) == 1:
        clause.take("color")
        color = colors["colors"][0]
        kind = (
            layer.kind
            if layer
            else next((p["kind"] for p in clause.phrases if p.kind == "thing"), "")
        )
        if color == "#808080" and (
            kind in ("slice", "volume") or (not kind and block.flat_axis is not None)
        ):
            return {"colormap": "gray"}
        return {"color": color}
    return {}


def _opacity(clause: Clause, layer: Layer | None) -> dict[str, Any]:
    now = layer.opacity if layer else 1.0
    named = clause.attribute("opacity", "transparency")
    if clause.peek("opacity", "values") and clause.take("fade") and not clause.peek("opacity"):
        return {"opacity": adjusted(clause, now, _OPACITY_STEP, _share, "opacity")}
    if opacity := clause.take("opacity"):
        is_vague = opacity.get("is_vague") and opacity["opacity"] >= now
        return {"opacity": round(now / 2, 3) if is_vague else opacity["opacity"]}
    if clause.take("solid"):
        is_drawn_in_lines = layer and layer.style in ("wireframe", "points")
        return {"style": "surface"} if is_drawn_in_lines else {"opacity": 1.0}
    if fade := clause.take("fade"):
        wanted = now + fade["sign"] * fade.get("degree", 1) * _OPACITY_STEP
    elif named and named["name"] == "opacity":
        is_exact = clause.peek("values")
        wanted = adjusted(clause, now, _OPACITY_STEP, _share, "opacity")
        if is_exact:
            return {"opacity": round(wanted, 6)}
    elif named:
        is_exact = clause.peek("values")
        wanted = 1 - adjusted(clause, 1 - now, _OPACITY_STEP, _share, "transparency")
        if is_exact:
            return {"opacity": round(wanted, 6)}
    else:
        return {}
    if wanted > now == 1:
        raise Unclear("It is fully opaque already.")
    return {
        "opacity": round(
            min(max(wanted, min(now / 2, wanted if wanted > 0.1 else 1), _FAINTEST), 1), 3
        )
    }


def _share(amount: Amount, now: float = 0) -> float:
    return amount.number / 100 if amount.number >= 5 and not amount.of else amount.number


def _marks(clause: Clause, layer: Layer | None) -> dict[str, Any]:
    """How many streamlines or arrows there are, and how large."""
    given: dict[str, Any] = {}
    if layer and layer.kind not in ("streamlines", "glyphs"):
        return given
    for name, kind, usual in (("count", "more", 2.0), ("scale", "resize", 1.6)):
        now = getattr(layer, name, 1.0 if name == "scale" else None)
        if now is None:
            continue
        if change := clause.take(kind):
            factor = change.get("factor", usual ** change.get("degree", 1))
            given[name] = now * (1 / factor if change["sign"] < 0 and factor > 1 else factor)
        elif clause.attribute(name):
            given[name] = adjusted(clause, now, now / 2, relative, name)
    if layer and "count" not in given and (numbered := clause.take("numbered")):
        given["count"] = numbered["count"]
    return {
        name: round(value) if name == "count" else round(value, 4) for name, value in given.items()
    }


def relative(amount: Amount, now: float = 1) -> float:
    return amount.number * (abs(now) if amount.of else 1)


def _color_range(
    clause: Clause, layer: Layer | None, block: Block, given: dict[str, Any]
) -> dict[str, Any]:
    if clause.take("auto_range"):
        return {"auto_range": True}
    low, high = color_range(layer, block) if layer else block.summary.robust_range
    if clause.take("symmetric"):
        clause.attribute("color_range", "range")
        return {"color_min": -max(-low, high), "color_max": max(-low, high)}
    if contrast := clause.take("contrast"):
        half = (high - low) / 2 * 0.7 ** (contrast["sign"] * contrast.get("degree", 1))
        ends = (float(f"{(low + high) / 2 + side * half:.4g}") for side in (-1, 1))
        return dict(zip(("color_min", "color_max"), ends, strict=True))
    ends_said = clause.take_all("color_range")
    is_named = clause.attribute("color_range", "range")
    is_mapped = given.keys() & {"colormap", "color_by", "log_scale"} or any(
        p.get("name") in ("color", "colormap") for p in clause.phrases
    )
    if (
        is_named
        or is_mapped
        or (layer and layer.kind in ("slice", "surface") and "opacity" not in given)
    ):
        ends_said += clause.take_all("range")
    slots = {name: value for phrase in ends_said for name, value in phrase.slots.items()}
    values = clause.peek("values")
    if values and is_named and len(values["amounts"]) == 2:
        slots = dict(zip(("low", "high"), values["amounts"], strict=True))
        clause.take("values")
    elif values and (end := clause.attribute("low", "high")):
        slots[end["name"]] = values["amounts"][0]
        clause.take("values")
    elif is_named and not slots:
        raise Unclear('Say where the colours start and end: "colour range 0 to 100".')
    names = {"low": "color_min", "high": "color_max"}
    return {name: slots[end].value(block) for end, name in names.items() if end in slots}
