"""Clauses about channels and their contrast."""

import re
from collections.abc import Callable

from ocula.actions.medical import SetSlab, TileSlices
from ocula.actions.microscopy import ShowChannels
from ocula.actions.scene import AddSlice, HideLayer, SetStyle
from ocula.analysis.channels import channels_of, is_micrograph
from ocula.analysis.stacks import stacks_with
from ocula.engine.draft import Unclear
from ocula.language.scene.clauses import Clause
from ocula.language.scene.editing import edit
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.state.layers import Layer, Slice
from ocula.wording import listing

Route = Callable[[Reading, Clause], None]
_CONTRAST = {"saturate", "gamma", "auto_range", "contrast"}
_RANGES = {"color_range", "range", "colormap", "log_scale", "reverse", "tint"}
_LOOKS = _CONTRAST | _RANGES | {"color", "opacity", "attribute"}
_GRAY = "#808080"
_OF_A_PLANE = re.compile(
    r"(?i)merg|composit|overla|slice|plane|section|split|outline|montage|proj|mip|\b[xyz]{1,2}\b"
)
_MERGES = re.compile(r"merg|combin|blend|fus", re.IGNORECASE)


def carry_out(reading: Reading, clause: Clause, route: Route) -> bool:
    """Whether the clause was one of these."""
    _require_channel(reading, clause)
    if clause.takes_away or clause.has("off", "not") or clause.exception:
        return False
    if clause.has("split", "scene"):
        _laid_out(reading, clause, route)
        return True
    if clause.take("swap_colors"):
        _swap(reading)
        return True
    is_merging = bool(clause.verb and _MERGES.match(clause.verb.text))
    if is_merging and not clause.left and reading.block().field.role == "channel":
        clause.put(clause.phrases[0], "channels")
    if any(getattr(p.get("low"), "of", "") == "rank" for p in clause.all("color_range")):
        # "Clip the display to the 1st and 99th percentiles" cuts nothing away.
        clause.take_all("clip")
    kinds = set(clause.kinds) - {"only", "all", "time"}
    if "channels" in kinds and kinds <= _LOOKS | {"channels"}:
        _all_channels(reading, clause)
        return True
    if "field" in kinds and kinds <= _LOOKS | {"field"}:
        return _one_channel(reading, clause, is_merging)
    kinds -= {"thing"} if clause.thing.get("kind") == "same" else set()
    if kinds and kinds <= _CONTRAST | _RANGES:
        return _contrast(reading, clause)
    return _on_the_slices(reading, clause, route)


def _images(reading: Reading) -> list[Layer]:
    shown = (layer for layer in reading.scene.shown if layer.kind in ("slice", "volume"))
    return [layer for layer in shown if is_micrograph(reading.block_of(layer))]


def _in_focus(reading: Reading) -> list[Layer]:
    return [layer for layer in reading.scene.layers if layer.id in reading.scene.focus]


def _require_channel(reading: Reading, clause: Clause) -> None:
    guesses = [said for said in clause.all("material") if said.get("is_guess")]
    said = next(iter(clause.all("no_channel") or guesses), None)
    channels = channels_of(reading.description, reading.block().field) if said else []
    if said and len(channels) > 1 and not clause.has("values", "range"):
        names = listing(channel.name for channel in channels)
        raise Unclear(f'No channel fits "{said.text}"; there are {names}.')


def _laid_out(reading: Reading, clause: Clause, route: Route) -> None:
    given: Parameters = dict(scene.slots) if (scene := clause.take("scene")) else {}
    is_split = bool(clause.take_all("split"))
    clause.take_all("channels", "all")
    if given:
        reading.apply(ShowChannels(**given))
    if is_split and clause.kinds == ["field"]:
        reading.apply(ShowChannels(channels=(clause.take_all("field")[0]["field"],)))
    elif clause.has("field") or not set(clause.kinds) <= _LOOKS:
        route(reading, clause)
    if is_split and len({layer.data.source for layer in _images(reading)}) > 1:
        reading.apply(TileSlices(each="layer"))
    elif is_split:
        shown = tuple(dict.fromkeys(one.data.field for one in _images(reading)))
        is_chosen = clause.said("field") and len(shown) > 1
        reading.apply(ShowChannels(split=True, **{"channels": shown} if is_chosen else {}))
    if clause.left:
        edit(reading, clause, _in_focus(reading))


def _swap(reading: Reading) -> None:
    layers = [layer for layer in reading.scene.shown if layer.color]
    colors = list(dict.fromkeys(layer.color for layer in layers))
    if len(colors) != 2:
        raise Unclear('There are not just two colours to swap; say "DAPI in green".')
    for old, new in zip(colors, colors[::-1], strict=True):
        own = ids(layer for layer in layers if layer.color == old)
        reading.draft.apply(SetStyle(layers=own, color=new))


def _all_channels(reading: Reading, clause: Clause) -> None:
    clause.take_all("channels", "all", "only")
    if time := clause.take("time"):
        reading.apply(reading.timing(time, reading.scene))
    is_restyled = clause.left and clause.does not in ("show", "add") and len(_images(reading)) > 1
    if not is_restyled:
        reading.apply(ShowChannels())
    if clause.left:
        _read_range(clause)
        edit(reading, clause, _images(reading))


def _one_channel(reading: Reading, clause: Clause, is_merging: bool) -> bool:
    """With a colour or a range of its own, or added to another, a channel joins the picture."""
    block = reading.block(reading.data(clause.trial()))
    if block.field.role != "channel" or _is_threshold(clause):
        return False
    layers = [one for one in reading.drawn.layers if one.data.field == block.field.name]
    images: list[Layer] = [one for one in layers if one.kind in ("slice", "volume")]
    is_joining = is_merging or clause.has("color") or clause.does == "add" or clause.said("also")
    is_joining |= clause.said("over") and bool(_images(reading))
    is_ranged = clause.has(*_CONTRAST, "color_range", "tint")
    is_ranged |= clause.has("range") and bool(images or clause.attributes)
    is_ranged |= clause.has("colormap") and not reading.drawn.layers
    if not (is_joining or is_ranged) or (layers and not images):
        return False
    is_bare = set(clause.kinds) == {"field", "color"} and block.flat_axis is None
    if is_bare and not (is_merging or reading.drawn.layers or _OF_A_PLANE.search(reading.request)):
        # With no word of a plane, a stack is seen in depth, as "show it" has it.
        return False
    if not images and clause.said("instead") and _images(reading):
        return False
    if time := clause.take("time"):
        reading.apply(reading.timing(time, reading.scene))
    clause.take("field")
    if is_merging or not images or not all(one.visible for one in images):
        color = clause.peek("color")
        # Grey is a colormap.
        is_tint = color and not color["colors"][1:] and color["colors"][0] != _GRAY
        tint = color["colors"][0] if color and is_tint else None
        if color and tint:
            clause.taken.append(color)
            clause.attribute("color", "colormap")
        reading.apply(ShowChannels(channels=(block.field.name,), **{"color": tint} if tint else {}))
        images = _in_focus(reading)
    others = [one for one in _images(reading) if one not in images and not reading.is_new(one)]
    # "Brighten only DAPI" hides nothing.
    if clause.take_all("only") and others and not clause.has(*_CONTRAST, "tint"):
        reading.apply(HideLayer(layers=ids(others)))
    _read_range(clause)
    if clause.left or not reading.draft.steps:
        edit(reading, clause, images)
    reading.focus_on(ids(images))
    return True


def _is_threshold(clause: Clause) -> bool:
    """As "DAPI above 400 in blue" and "the DAPI values between 100 and 400" are."""
    ends = clause.peek("range")
    if ends is None or clause.has("attribute", "colormap"):
        return False
    is_span = {"low", "high"} <= ends.slots.keys() and not ends.text.lower().startswith("between")
    return not is_span or clause.said("subject", "all")


def _read_range(clause: Clause) -> None:
    if (ends := clause.peek("range")) and {"low", "high"} <= ends.slots.keys():
        clause.recast(ends, "color_range", **ends.slots)


def _contrast(reading: Reading, clause: Clause) -> bool:
    """With no channel named, contrast is that of the whole picture; a range or a colormap is that
    of the image, and never of the labels over it."""
    is_first = not reading.scene.layers and clause.has("saturate", "gamma", "reverse")
    if is_first and is_micrograph(block := reading.block()):
        is_merged = len(channels_of(reading.description, block.field)) > 1
        reading.apply(ShowChannels() if is_merged else AddSlice())
    if not (images := _images(reading)):
        return False
    focus = _in_focus(reading)
    if clause.has(*_CONTRAST, "tint") and not clause.has(*_RANGES - {"tint"}):
        is_named = clause.said("it", "thing") or (bool(reading.draft.steps) and not is_first)
        chosen = [layer for layer in images if layer in focus] if is_named else []
        clause.take_all("all", "only", "thing")
        edit(reading, clause, chosen or images)
        return True
    if focus and all(reading.block_of(layer).is_labels for layer in focus):
        if len({layer.data for layer in images}) > 1:
            raise Unclear(f'Say which channel, as in "{images[0].data.field} from 100 to 2000".')
        reading.focus_on(ids(images))
    return False


def _projected_anew(reading: Reading, clause: Clause, route: Route) -> bool:
    """A flat projection that takes the place of channels in depth has them all."""
    if len(cast := _images(reading)) < 2:
        return False
    clause.put(clause.left[0], "field", field=cast[0].data.field)
    route(reading, clause)
    for layer in cast:
        reading.draft.apply(ShowChannels(channels=(layer.data.field,), color=layer.color))
    return True


def _places_the_composite(reading: Reading, clause: Clause, slices: list[Slice]) -> bool:
    """In "DAPI blue, GFP green, on section 12", the slice that the channels came on is meant."""
    is_made = any(isinstance(step.action, ShowChannels) for step in reading.draft.steps)
    is_one = (
        all(map(reading.is_new, slices))
        and len(stacks_with(slices, reading.scene, reading.workspace)) == 1
    )
    is_plain = set(clause.kinds) <= {"thing", "axes", "place", "values", "channels"}
    is_plain &= not (clause.said("another", "also") or clause.thing.get("is_plural"))
    is_plain &= all(
        len(axes["axes"]) == 1 and axes["axes"] != ("orthogonal",) for axes in clause.all("axes")
    )
    is_placed = clause.has("axes", "place") or (clause.has("thing") and clause.has("values"))
    return is_made and is_one and is_plain and is_placed and "axis" not in clause.thing.slots


def _on_the_slices(reading: Reading, clause: Clause, route: Route) -> bool:
    """Channels join the slice that is there, and a composite is projected as a whole."""
    slices = [layer for layer in _images(reading) if isinstance(layer, Slice)]
    if clause.has("projected") and not (slices or clause.has("field", "channels")):
        return _projected_anew(reading, clause, route)
    if slices and (clause.kinds == ["in_depth"] or clause.thing.get("word", "").startswith("3d")):
        clause.recast(clause.peek("thing") or clause.left[0], "thing", kind="volume")
    is_projected = clause.thing.get("blend") == "maximum"
    is_solid = clause.has("in_depth") or clause.thing.get("kind", "slice") != "slice"
    if slices and not is_solid and _places_the_composite(reading, clause, slices):
        clause.take_all("thing", "channels")
        edit(reading, clause, [slices[0]])
        reading.focus_on(ids(slices))
        return True
    if not slices or (is_solid and not is_projected) or clause.has("field", "axes", "extent"):
        return False
    if clause.take("channels"):
        if not is_projected:
            route(reading, clause)
        reading.apply(ShowChannels())
        if not is_projected:
            return True
    is_layered = len(reading.scene.shown) > 1 and len({one.axis for one in slices}) == 1
    if not (is_projected and is_layered and clause.kinds.count("thing") == 1):
        return False
    clause.take("thing")
    reading.apply(SetSlab(layers=ids(slices[:1]), projection="maximum", thickness="whole"))
    if clause.left:
        edit(reading, clause, _images(reading))
    return True
