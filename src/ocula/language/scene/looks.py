"""From what a clause says of a layer's look to the parameters of `Styling`."""

from collections.abc import Callable

from ocula.analysis.block import Block
from ocula.analysis.coloring import color_range
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading
from ocula.state.colors import mix
from ocula.state.layers import Layer

_OPACITY_STEP = 0.3
_FAINTEST = 0.02
_GRAY = "#808080"
_IMAGES = ("slice", "volume")
_AS_SAID = (
    "colormap", "style", "log_scale", "count", "name", "reverse", "saturate", "gamma", "window",
    "sampling",
)  # fmt: skip
"""The phrases whose slots are parameters."""
_MARKS = ("streamlines", "glyphs")


def direction(clause: Clause) -> float:
    """How many usual steps up "raise it a bit" is; 0 where nothing says up or down."""
    shift = clause.take("shift")
    sign = shift["sign"] if shift else clause.verb.get("sign", 0) if clause.verb else 0
    degree = next((p for p in (shift, clause.peek("degree")) if p and "degree" in p.slots), None)
    return float(sign * (degree["degree"] if degree else 1))


def adjusted(
    clause: Clause, now: float, step: float, read: Callable[..., float], what: str
) -> float:
    """A number that is set, raised, lowered or multiplied.

    `read` makes an amount a number; given the present value too, it makes it a difference.
    """
    way, values = direction(clause), clause.take("values")
    if values and len(values["amounts"]) == 1:
        amount = values["amounts"][0]
        if values["by"] or (way and not is_target(values)):
            return now + (-1 if way < 0 else 1) * read(amount, now)
        return read(amount)
    if clause.verb and "factor" in clause.verb.slots:
        return float(now * clause.verb["factor"])
    if values or not way:
        raise Unclear(f"Say which one value the {what} should have.")
    return now + way * step


def is_target(values: Phrase) -> bool:
    """Whether a number after "higher" is where to go, and not how far."""
    return (
        bool(values.get("to") or values.get("is_afterthought")) or values.text.lower()[:2] == "at"
    )


def relative(amount: Amount, now: float = 1) -> float:
    return amount.number * (abs(now) if amount.of else 1)


def look(reading: Reading, clause: Clause, block: Block, layer: Layer | None = None) -> Parameters:
    """`layer` is the one to be changed, if it is there already."""
    given: Parameters = {}
    for kind in _AS_SAID:
        if phrase := clause.take(kind):
            given |= phrase.slots
    if given.keys() == {"reverse"} and layer and layer.color and not clause.has("color_by"):
        raise Unclear(f'The {layer.title} has no colormap to reverse; "undo" takes a turn back.')
    if by := clause.take("color_by"):
        given["color_by"] = by.get("field", block.field.name)
        given |= {"color_component": by["component"]} if "component" in by.slots else {}
    if clause.attribute("color", "colormap") and not (
        given or clause.has("color", "tint", "range")
    ):
        raise Unclear('Say which colour or colormap: "red", "viridis".')
    given |= _marks(clause, layer) | _color(clause, layer, block) | _opacity(clause, layer)
    if "color_by" in given:
        own = block.selection
        block = reading.block({"source": own.source, "field": given["color_by"], "time": own.time})
    elif layer:
        block = reading.workspace.load(reading.scene, layer.coloring)
    return given | _color_range(clause, layer, block, given)


def _color(clause: Clause, layer: Layer | None, block: Block) -> Parameters:
    if layer and (layer.color or layer.kind in _IMAGES) and (tint := clause.take("tint")):
        degree = tint.get("degree", 1)
        if layer.color and layer.kind not in _IMAGES:
            toward = "#ffffff" if tint["sign"] > 0 else "#000000"
            return {"color": mix(layer.color, toward, 0.3 * degree)}
        low, high = color_range(layer, block)
        return {"color_max": float(f"{low + (high - low) / 1.4 ** (degree * tint['sign']):.4g}")}
    colors = clause.peek("color")
    if colors is None or len(colors["colors"]) > 1:
        return {}
    clause.take("color")
    kind = layer.kind if layer else clause.thing.get("kind")
    is_image = kind in _IMAGES or (not kind and block.flat_axis is not None)
    if is_image and colors["colors"][0] == _GRAY:
        return {"colormap": "gray"}
    return {"color": colors["colors"][0]}


def _opacity(clause: Clause, layer: Layer | None) -> Parameters:
    now = layer.opacity if layer else 1.0
    named = clause.attribute("opacity", "transparency")
    if opacity := clause.take("opacity"):
        clause.take("fade")
        is_no_clearer = opacity.get("is_vague") and opacity["opacity"] >= now
        return {"opacity": round(now / 2, 3) if is_no_clearer else opacity["opacity"]}
    if clause.take("solid"):
        is_drawn_in_lines = layer and layer.style in ("wireframe", "points")
        return {"style": "surface"} if is_drawn_in_lines else {"opacity": 1.0}
    fade, values = clause.take("fade"), clause.peek("values")
    if fade and values:
        clause.put(fade, "shift", sign=fade["sign"])
        if fade.text.lower().startswith("fade") and not values["by"]:
            clause.recast(values, "values", **values.slots | {"to": True})
    if named and named["name"] == "transparency":
        wanted = 1 - adjusted(clause, 1 - now, _OPACITY_STEP, _share, "transparency")
    elif named or (fade and values) or _is_bare_share(clause, layer):
        wanted = adjusted(clause, now, _OPACITY_STEP, _share, "opacity")
    elif fade:
        step = fade["sign"] * fade.get("degree", 1) * _OPACITY_STEP
        wanted = now * fade["factor"] if "factor" in fade.slots else now + step
    else:
        return {}
    if values:
        return {"opacity": round(wanted, 6)}
    if wanted > now == 1:
        raise Unclear("It is fully opaque already.")
    # A step down never makes a layer vanish.
    wanted = wanted if wanted > 0.1 else max(wanted, now / 2, _FAINTEST)
    return {"opacity": round(min(wanted, 1), 3)}


def _is_bare_share(clause: Clause, layer: Layer | None) -> bool:
    """In "overlay the labels at 40%", nothing but the opacity is a percentage."""
    values = clause.peek("values")
    if values is None or values["by"] or clause.attributes or (layer and layer.kind in _MARKS):
        return False
    return [amount.of for amount in values["amounts"]] == ["whole"]


def _share(amount: Amount, now: float = 0) -> float:
    return amount.number / 100 if amount.number >= 5 and not amount.of else amount.number


def _marks(clause: Clause, layer: Layer | None) -> Parameters:
    """How many streamlines or arrows there are, and how large."""
    kind = layer.kind if layer else clause.thing.get("kind")
    if kind not in _MARKS:
        return {}
    if (
        any(p.get("of") == "length" for p in clause.all("resize", "attribute"))
        and kind == "streamlines"
    ):
        raise Unclear("Streamlines run as far as the flow goes; they can be thicker or thinner.")
    for fade in clause.all("fade"):
        if fade.get("may_be_count"):
            clause.recast(fade, "more", **fade.slots)
    given: Parameters = {}
    count = getattr(layer, "count", None)
    if count and (wanted := _scaled(clause, "count", "more", count, 2.0)) is not None:
        given["count"] = round(wanted)
    if (wanted := _scaled(clause, "scale", "resize", getattr(layer, "scale", 1), 1.6)) is not None:
        given["scale"] = round(wanted, 4)
    if numbered := clause.take("numbered"):
        given["count"] = numbered["count"]
    elif clause.kinds in (["values"], ["only", "values"]):
        given |= _bare_count(clause)
    return given


def _bare_count(clause: Clause) -> Parameters:
    """Of lines or arrows, "only 20" can only be how many."""
    values = clause.all("values")[0]
    amount, *others = values["amounts"]
    if others or values["by"] or amount != Amount(round(amount.number)) or amount.number < 5:
        return {}
    clause.take("values")
    return {"count": int(amount.number)}


def _scaled(clause: Clause, name: str, kind: str, now: float, usual: float) -> float | None:
    if change := clause.take(kind):
        values = clause.peek("values")
        if values and name == "count" and not values["by"]:
            return float(clause.take_all("values")[0]["amounts"][0].number)
        factor: float = change.get("factor", usual ** change.get("degree", 1))
        clause.attribute(name)
        return now / factor if change["sign"] < 0 and factor > 1 else now * factor
    if clause.attribute(name):
        values = clause.peek("values")
        if (
            values
            and values["by"]
            and not (clause.has("shift") or (clause.verb and "sign" in clause.verb.slots))
        ):
            return now * float(clause.take_all("values")[0]["amounts"][0].number)
        return adjusted(clause, now, now / 2, relative, name)
    return None


def _color_range(
    clause: Clause, layer: Layer | None, block: Block, given: Parameters
) -> Parameters:
    if clause.take("auto_range"):
        return {"auto_range": True}
    if clause.has("symmetric") and clause.has("range", "color_range"):
        clause.take("symmetric")
        clause.put(clause.phrases[0], "attribute", name="color_range")
    if clause.has("symmetric", "contrast"):
        return _derived_range(
            clause, block, *(color_range(layer, block) if layer else block.summary.robust_range)
        )
    said = clause.take_all("color_range")
    is_named = clause.attribute("color_range", "range") is not None
    is_mapped = bool(given.keys() & {"colormap", "color_by", "log_scale"})
    is_mapped |= any(
        p.kind == "attribute" and p["name"] in ("color", "colormap") for p in clause.phrases
    )
    is_image = layer is not None and layer.kind in ("slice", "surface") and "opacity" not in given
    is_span = any({"low", "high"} <= ends.slots.keys() for ends in clause.all("range"))
    is_window = clause.has("only") or (not is_span and clause.thing.get("kind") == "volume")
    if is_named or (is_mapped and not is_window) or (is_image and is_span):
        said += clause.take_all("range")
    ends = {name: value for phrase in said for name, value in phrase.slots.items()}
    values = clause.peek("values")
    if values and is_named and len(values["amounts"]) == 2:
        ends = dict(zip(("low", "high"), clause.take_all("values")[0]["amounts"], strict=True))
    elif values and (end := clause.attribute("low", "high")):
        ends[end["name"]] = clause.take_all("values")[0]["amounts"][0]
    elif is_named and not ends:
        raise Unclear('Say where the colours start and end: "colour range 0 to 100".')
    names = {"low": "color_min", "high": "color_max"}
    return {name: ends[end].value(block) for end, name in names.items() if end in ends}


def _derived_range(clause: Clause, block: Block, low: float, high: float) -> Parameters:
    if symmetric := clause.take("symmetric"):
        clause.attribute("color_range", "range")
        middle = symmetric.get("middle", Amount(0)).value(block)
        reach = float(f"{max(middle - low, high - middle):.4g}")
        return {"color_min": middle - reach, "color_max": middle + reach}
    contrast = clause.take_all("contrast")[0]
    middle = (low + high) / 2
    reach = (high - middle) * 0.7 ** (contrast["sign"] * contrast.get("degree", 1))
    return {
        "color_min": float(f"{middle - reach:.4g}"),
        "color_max": float(f"{middle + reach:.4g}"),
    }
