"""What a clause means when it names no kind of layer.

Each reading here needs a telling word. A stray number, axis or "half" starts nothing, since a
wrong guess would pass for done.
"""

import re

from ocula.language.scene.clauses import Clause
from ocula.language.scene.phrases.data import SUBJECTS
from ocula.language.scene.places import letters
from ocula.language.scene.reading import Reading
from ocula.language.scene.references import find, given_up, level_of, with_fellows
from ocula.state.layers import Layer

_OF_COLORMAPS = (
    "colormap",
    "color_range",
    "log_scale",
    "reverse",
    "auto_range",
    "contrast",
    "symmetric",
)
_NO_QUANTITY = set(SUBJECTS) - {
    "value", "values", "intensity", "intensities", "scalar", "scalars", "signal", "field", "map",
}  # fmt: skip


def new_kind(reading: Reading, clause: Clause) -> str:
    """The kind of layer to add, or nothing."""
    kinds: set[str] = {layer.kind for layer in reading.drawn.shown}
    if _has_stray_numbers(clause):
        return ""
    if "volume" in kinds and _is_band(clause):
        return ""
    if clause.has("material"):
        return "isovolume" if clause.has("range") else "isosurface"
    if "isovalue" in clause.attributes and (clause.has("values") or clause.said("a")):
        is_first = all(one.kind not in ("isosurface", "isovolume") for one in reading.drawn.layers)
        return "isosurface" if is_first or clause.does == "add" else ""
    if not reading.drawn.layers and clause.has("field") and _is_plane(reading, clause, kinds):
        return "slice"
    if clause.attributes or clause.has("named", "colored", "rank", "depth"):
        return ""
    if _is_region(reading, clause, kinds):
        return "isovolume"
    if _is_plane(reading, clause, kinds):
        return "slice"
    if _is_level(reading, clause, kinds):
        focus = {layer.kind for layer in reading.scene.shown if layer.id in reading.scene.focus}
        if focus != {"slice"} and not clause.has("field") and reading.block().is_labels:
            return "labels"
        return "slice" if focus == {"slice"} and not clause.has("field") else "isosurface"
    if clause.has("transfer") and not any(one.kind == "volume" for one in reading.scene.layers):
        return "volume"
    return "data" if clause.has("in_depth") else ""


def _is_band(clause: Clause) -> bool:
    """As "make the bone above 1500 opaque" is, of a volume rendering."""
    is_of_opacity = clause.has("range") and clause.has("opacity", "fade")
    return is_of_opacity and not (clause.has("color", "field") or clause.does in ("add", "show"))


def _has_stray_numbers(clause: Clause) -> bool:
    """Whether there are more numbers than one layer has use for: "2 x 3", "100 200 300"."""
    places = clause.all("place")
    axes = [place.get("axis") for place in places]
    bare = [p for p in clause.all("values") if p["amounts"][0].of != "whole"]
    return len(set(axes)) < len(axes) or len(bare) + bool(places) > 1


def _asks_to_see(clause: Clause) -> bool:
    return clause.does in ("", "show", "add", "keep") and not clause.said("it")


def _is_region(reading: Reading, clause: Clause, kinds: set[str]) -> bool:
    """As "everything above 500" is, unless it adjusts what is drawn."""
    ends, field = clause.peek("range"), clause.peek("field")
    if ends is None or clause.has("colormap", "color_by", "log_scale", "fade"):
        return False
    if ends.get("is_change") and any(_starts_at(one, clause) for one in reading.scene.shown):
        return False
    is_drawn = field is None or any(
        one.data.field == field.get("field") for one in reading.drawn.shown
    )
    if (
        is_drawn
        and "volume" in kinds
        and (clause.has("only", "opacity") or clause.does == "change")
    ):
        return False
    if is_drawn and "isovolume" in kinds and clause.has("only", "instead"):
        return False
    is_span = {"low", "high"} <= ends.slots.keys()
    is_bare = kinds == {"slice"} and not (clause.does or clause.said("subject", "field"))
    is_of_colors = is_bare or reading.block().flat_axis is not None
    if is_span and is_of_colors and not clause.has("only", "all", "color"):
        return False
    return _asks_to_see(clause) or (clause.has("color") and not clause.said("it"))


def _is_level(reading: Reading, clause: Clause, kinds: set[str]) -> bool:
    """As "temperature 400" and "also 600" are."""
    values = clause.peek("values")
    if values is None or values["by"] or not _asks_to_see(clause) or clause.has("axes", "shift"):
        return False
    is_overlay = clause.does == "add" or clause.said("over", "color", "colormap")
    if values["amounts"][0].of == "whole" and (is_overlay or not clause.has("field")):
        return False
    if clause.has("field") or clause.does == "add" or clause.said("also"):
        return True
    if clause.has("color") and any(map(reading.is_new, reading.drawn.shown)):
        return not clause.said("the")
    is_of_value = any(p.text.lower() not in _NO_QUANTITY for p in clause.all("subject"))
    is_marked = values["amounts"][0].of or values.text.lower().startswith("at")
    return not kinds and bool(is_marked or is_of_value or clause.said("style", "color"))


def _is_plane(reading: Reading, clause: Clause, kinds: set[str]) -> bool:
    """As "coronal" and "z = 40" are, unless they move the slice that is there."""
    axes = clause.all("axes")
    is_named = any(p.get("is_plane") for p in axes) or clause.has("normal")
    is_placed = any("axis" in place.slots for place in clause.all("place"))
    is_placed |= bool(axes) and clause.has("values", "place")
    is_of_field = clause.has("field") and clause.has("axes", "place")
    if not (is_named or is_placed or is_of_field) or clause.has("shift"):
        return False
    if is_of_field or ("slice" not in kinds and clause.does != "change"):
        return True
    if not _asks_to_see(clause) or clause.said("instead"):
        return False
    shown = reading.drawn.shown
    others = {axis for said in axes for axis in letters(said)}
    others -= {getattr(layer, "axis", None) for layer in shown}
    is_another = bool(others) and (clause.has("values", "place") or len(others) > 1)
    return (
        is_another
        or clause.does == "add"
        or clause.said("also", "a")
        or any(map(reading.is_new, shown))
    )


def fitting(reading: Reading, clause: Clause) -> list[Layer]:
    """The layers to change: those last spoken of, unless what is asked suits only others."""
    if clause.has("all", "rest", "named", "colored", "hidden", "rank", "depth"):
        return find(reading, clause)
    if any(colors.get("is_by_sign") for colors in clause.all("color")):
        return [layer for layer in reading.scene.shown if layer.kind == "isosurface"]
    suited = _suited(reading, clause)
    if starting := [layer for layer in suited if _starts_at(layer, clause)]:
        return starting
    in_focus = [layer for layer in suited if layer.id in reading.scene.focus]
    return with_fellows(reading, clause, in_focus or suited[-1:])


def _starts_at(layer: Layer, clause: Clause) -> bool:
    """Whether it is the layer meant by "change 500 to 600"."""
    if any(level_of(layer) == old.number for old in given_up(clause)):
        return True
    ends = clause.peek("range")
    is_move = (
        clause.does in ("change", "move", "switch", "replace", "")
        or "isovalue" in clause.attributes
    )
    return bool(
        is_move and ends and ends.get("is_change") and ends["low"].number == level_of(layer)
    )


def _suited(reading: Reading, clause: Clause) -> list[Layer]:
    shown = list(reading.scene.shown or reading.scene.layers)

    def of(*kinds: str) -> list[Layer]:
        hidden = [layer for layer in reading.scene.layers if layer.kind in kinds]
        return [layer for layer in hidden if layer.visible] or hidden

    attributes = clause.attributes
    if "isovalue" in attributes:
        return of("isosurface") or of("isovolume")
    if clause.has("axes", "place", "normal", "slant") or "place" in attributes:
        return of("slice")
    if any("side" in shift.slots for shift in clause.all("shift")):
        return of("slice")
    is_band = clause.has("range") and clause.has("opacity", "fade")
    if is_band or clause.has("transfer") or "transfer" in attributes:
        return of("volume")
    if clause.has("count", "more", "resize", "numbered") or attributes & {"count", "scale"}:
        is_of_lines = any(re.search("seed|line", phrase.text.lower()) for phrase in clause.left)
        is_of_fog = any(re.search("thick|thin", phrase.text.lower()) for phrase in clause.left)
        marks = of("streamlines") if is_of_lines else of("streamlines", "glyphs")
        return marks or (of("volume") if is_of_fog else [])
    if clause.said("it") or not clause.left:
        return list(reading.scene.layers)
    if (clause.has(*_OF_COLORMAPS) or "color_range" in attributes) and not clause.has("color_by"):
        return [one for one in shown if one.colormap or one.kind in ("slice", "volume")] or shown
    return shown
