"""Clauses that change, show, hide or remove layers that are there."""

import re
from collections import defaultdict
from typing import Any

import numpy as np

from ocula.actions import scene as actions
from ocula.actions.scene.aligning import frame_of
from ocula.analysis.block import Block
from ocula.analysis.stacks import base_of, stacks_with
from ocula.analysis.viewpoint import Compass, Side, slice_plane
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene import places
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import HEADS, Clause
from ocula.language.scene.looks import adjusted, direction, is_target, look, relative
from ocula.language.scene.ranges import band, value_range, window
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.language.scene.references import find, given_up, is_anything, level_of, missing, spare
from ocula.state.layers import AXES, Isosurface, Isovolume, Layer, Slice, Volume

_VALUE_STEP = 0.05
_SLICE_STEP = 0.1
_BOUND_FOR = r"\bto (the )?(\w+[ -])?(slice|plane|section|image|level) $"
_PLACING = ("values", "place", "axes", "normal", "point", "extreme", "slant", "labels")


def take_away(reading: Reading, clause: Clause) -> None:
    clause.take_all("off", "only", "not")
    spared = spare(reading, clause.trial()) if clause.exception else []
    layers = find(reading, clause, selects=True)
    is_lenient = bool(clause.verb and clause.verb.get("is_lenient") and reading.draft.steps)
    if is_lenient:
        # In "a MIP rather than a rendering", what gives way is never what was just drawn.
        layers = [layer for layer in layers if not reading.is_new(layer)]
    if not (layers or clause.left) and (is_lenient or clause.does == "without"):
        return
    if not layers or clause.left:
        raise missing(reading, clause)
    is_hiding = clause.does in ("hide", "without") or (clause.said("off") and clause.does != "add")
    reading.apply((actions.HideLayer if is_hiding else actions.RemoveLayer)(layers=ids(layers)))
    if hidden := [layer for layer in spared if not layer.visible]:
        reading.apply(actions.ShowLayer(layers=ids(hidden)))
    reading.kind = layers[-1].kind


def edit(reading: Reading, clause: Clause, layers: list[Layer]) -> None:
    if not layers:
        raise missing(reading, clause)
    if clause.has("part", "extent"):
        raise Unclear('A layer is changed as a whole; "clip" or "crop" takes a part away.')
    if clause.has("axes") and len(stacks_with(layers, reading.scene, reading.workspace)) > 1:
        raise Unclear('Say which slice: "the first slice", "the axial one".')
    steps = len(reading.draft.steps)
    is_shown = clause.does in ("show", "add", "keep") or clause.said("again")
    if (
        clause.has("only")
        and not clause.has("range", "numbered", "values")
        and clause.does != "change"
    ):
        others = [one for one in reading.scene.shown if reading.is_new(one) and one not in layers]
        reading.apply(actions.ShowLayer(layers=ids(layers + others), only=True))
    elif is_shown and not all(layer.visible for layer in layers):
        reading.apply(actions.ShowLayer(layers=ids(layers)))
    if time := clause.take("time"):
        is_all = len(layers) == len(reading.scene.layers) or not clause.said("thing", "named")
        whose = {} if is_all else {"layers": ids(layers)}
        reading.apply(reading.timing(time, reading.scene, **whose))
    if clause.has("field") and _are_all_slices(reading, layers):
        # A slice is a picture of its field, where a surface is only coloured by one.
        reading.apply(actions.SelectField(**reading.data(clause)))
    _change_each(reading, clause, layers)
    clause.take_all("only", "unchanged", "likewise")
    if len(reading.draft.steps) == steps and not clause.commands:
        _confirm(reading, clause, layers, is_shown)
    reading.focus_on(ids(layers))
    reading.kind = layers[-1].kind


def _are_all_slices(reading: Reading, layers: list[Layer]) -> bool:
    followers = [layer for layer in reading.scene.layers if layer.data == reading.scene.data]
    return ids(followers) == ids(layers) and all(isinstance(layer, Slice) for layer in layers)


def _confirm(reading: Reading, clause: Clause, layers: list[Layer], is_shown: bool) -> None:
    """The clause has changed nothing, which is right only if it asks to see what is there."""
    if clause.left:
        raise Unclear("")
    is_mention = not clause.verb or clause.borrows_verb or clause.said("unchanged")
    is_stressed = clause.verb is not None and clause.verb.get("is_stress")
    is_alone = len(layers) == len(reading.scene.shown)
    is_idle = clause.does == "keep" and not clause.said(*HEADS, "field", "axes")
    if not (is_shown or is_mention) or is_idle or (is_stressed and not is_alone):
        raise Unclear(f"What should happen to the {layers[-1].title}?")
    reading.apply(actions.ShowLayer(layers=ids(layers)))


def _change_each(reading: Reading, clause: Clause, layers: list[Layer]) -> None:
    """Each layer reads the clause afresh, since "more transparent" depends on the layer."""
    colors: list[Parameters] = [{}] * len(layers)
    if (said := clause.peek("color")) and len(said["colors"]) == len(layers) > 1:
        clause.take("color")
        if said.get("is_by_sign"):
            layers = sorted(layers, key=lambda layer: -(level_of(layer) or 0))
        colors = [{"color": color} for color in said["colors"]]
    groups: dict[tuple[tuple[str, Any], ...], list[int]] = defaultdict(list)
    taken = []
    for old, color in zip(layers, colors, strict=True):
        own = clause.trial()
        layer = next(one for one in reading.scene.layers if one.id == old.id)
        if style := _change(reading, own, layer) | color:
            groups[tuple(style.items())].append(layer.id)
        # A phrase that was recast counts as taken where its words were.
        taken += [p for p in clause.phrases if p in own.taken or p not in own.phrases]
    clause.taken += taken
    for items, group in groups.items():
        reading.apply(actions.SetStyle(layers=tuple(group), **dict(items)))


def _change(reading: Reading, clause: Clause, layer: Layer) -> Parameters:
    """Reshape one layer, and return the changes to its look."""
    block = reading.block_of(layer)
    if field := clause.peek("field"):
        # "Show the pressure on the surface" colours it.
        clause.recast(field, "color_by", **{"field": layer.coloring.field} | field.slots)
    if not isinstance(layer, Slice) and any("side" in p.slots for p in clause.all("shift")):
        raise Unclear(f"The {layer.title} stays where the data puts it; a slice can be moved.")
    if (
        isinstance(layer, Volume)
        and (thick := clause.peek("resize", "more"))
        and re.search("thick|thin", thick.text.lower())
    ):
        clause.recast(thick, "fade", **thick.slots)
    if isinstance(layer, Volume) and clause.has("range") and clause.has("opacity", "fade"):
        band(reading, clause, block, (layer.id,))
    is_of_look = clause.has("fade") or bool(
        clause.attributes & {"opacity", "transparency", "color_range"}
    )
    if clause.has("opacity") and not clause.has("values", "attribute"):
        clause.take("shift")
        is_of_look |= clause.verb is not None and "sign" in clause.verb.slots
    values = clause.peek("values")
    if values and values.text.endswith("%") and not (values.get("to") or values["by"]):
        is_bare = values.text[0].isdecimal()
        # In "red, 30%" and "make it 50%", that is the opacity.
        is_of_look |= clause.has("color", "colormap") or (
            is_bare and not clause.attributes and not isinstance(layer, Slice)
        )
    if not is_of_look:
        _reshape(reading, clause, layer, block)
    style = look(reading, clause, block, layer)
    if isinstance(layer, Volume) and clause.has("range", "transfer"):
        window(reading, clause, block, (layer.id,))
    return style


def _reshape(reading: Reading, clause: Clause, layer: Layer, block: Block) -> None:
    ends = clause.peek("range")
    if (
        ends
        and ends.get("is_change")
        and not clause.attributes - {"isovalue", "place"}
        and not clause.has("colormap")
        and ends["low"].number == level_of(layer)
    ):
        clause.recast(ends, "values", amounts=(ends["high"],), by=False, to=True)
    if isinstance(layer, Isosurface):
        clause.attribute("isovalue", "low")
        is_of_all = clause.said("subject") or is_anything(clause.thing)
        if _is_moved(clause) and (clause.has("values") or not is_of_all):
            value = _moved(clause, layer.value, block, "isovalue")
            reading.apply(actions.SetIsovalue(layers=(layer.id,), value=value))
    elif isinstance(layer, Isovolume) and not clause.has("colormap", "color_by"):
        _rebound(reading, clause, layer, block)
    elif isinstance(layer, Slice) and not clause.attributes & {"low", "high", "range"}:
        _move(reading, clause, layer, block)


def _is_moved(clause: Clause) -> bool:
    is_relative = clause.verb is not None and bool(clause.verb.slots.keys() & {"sign", "factor"})
    is_shifted = any(not shift.get("may_be_time") for shift in clause.all("shift"))
    return is_relative or is_shifted or (clause.has("values") and not clause.has("shift"))


def _moved(clause: Clause, value: float, block: Block, what: str) -> float:
    def read(amount: Amount, now: float | None = None) -> float:
        return amount.value(block) if now is None else relative(amount, now)

    step = float(f"{_VALUE_STEP * (block.summary.max - block.summary.min):.1g}")
    return float(f"{adjusted(clause, value, step, read, what):.10g}")


def _rebound(reading: Reading, clause: Clause, layer: Isovolume, block: Block) -> None:
    end = clause.attribute("low", "high", "isovalue", "range")
    is_pair = any(len(values["amounts"]) == 2 for values in clause.all("values"))
    if clause.has("range") or is_pair:
        is_extended = clause.does == "change" and clause.left[0].text.lower().startswith("up to")
        whole = {} if is_extended else {"low": block.summary.min, "high": block.summary.max}
        ends = whole | value_range(clause, block)
    elif end and end["name"] == "range" and _is_moved(clause):
        low, high = (_moved(clause.trial(), now, block, "range") for now in layer.range)
        clause.take_all("shift", "values")
        if low == high:
            raise Unclear('Say both ends of the range: "from 100 to 200".')
        ends = {"low": low, "high": high}
    elif _is_moved(clause):
        is_high = end["name"] == "high" if end else layer.range[0] == block.summary.min
        is_high |= any(old.number == layer.range[1] for old in given_up(clause))
        is_high |= any(
            values["amounts"][0].value(block) > layer.range[1]
            for values in clause.all("values")
            if not end and values.text.lower().startswith("up to")
        )
        ends = {
            "high" if is_high else "low": _moved(clause, layer.range[is_high], block, "threshold")
        }
    else:
        return
    reading.apply(actions.SetValueRange(layers=(layer.id,), **ends))


def _move(reading: Reading, clause: Clause, layer: Slice, block: Block) -> None:
    clause.attribute("place")
    own, layer = layer.id, base_of(layer, reading.scene, reading.workspace)
    block = reading.block_of(layer)
    values, shift = clause.peek("values"), clause.peek("shift") or Phrase("shift", "")
    way = direction(clause)
    if "side" in shift.slots:
        way *= _toward(reading, shift["side"], layer, block)
    elif side := _side_of_patient(shift, layer, block):
        way *= _toward(reading, side, layer, block)
    is_bound_for = values and re.search(_BOUND_FOR, reading.request[: values.start].lower())
    if (values and is_target(values)) or is_bound_for or clause.has("place"):
        way = 0
    grid, length = block.field.grid, 100
    if grid and layer.axis and layer.index is not None:
        length = grid.shape[AXES.index(layer.axis)]
    if values and (way or values["by"]):
        clause.take("values")
        steps = _steps(values["amounts"][0], layer, block, length)
    elif way and (numbered := clause.take("numbered")):
        steps = numbered["count"]
    elif way:
        steps = shift.get("steps") or max(1, abs(way) * length * _SLICE_STEP)
    elif clause.has(*_PLACING):
        plane, *others = places.planes(clause, block, layer.axis)
        if others:
            raise Unclear('One slice has one place; say "add slices at" for several.')
        _move_once(reading, actions.MoveSlice(layers=(own,), **plane))
        return
    else:
        return
    _move_once(reading, actions.MoveSlice(layers=(own,), by=round(-steps if way < 0 else steps)))


def _move_once(reading: Reading, move: actions.MoveSlice) -> None:
    """Of slices in one plane that are all meant, the first carries the others along."""
    last = reading.draft.steps[-1].action if reading.draft.steps else None
    if isinstance(last, actions.MoveSlice) and last.layers != move.layers:
        meant = (last.layers or ()) + (move.layers or ())
        both = [one for one in reading.scene.layers if one.id in meant]
        is_carried = len(stacks_with(both, reading.scene, reading.workspace)) == 1
        if is_carried and last.but(layers=None) == move.but(layers=None):
            return
    reading.apply(move)


def _side_of_patient(shift: Phrase, layer: Slice, block: Block) -> Side | None:
    """Superior is toward the head and forward toward the face, however the file counts."""
    if not (frame_of(block) and layer.index is not None):
        return None
    said, across = shift.text.lower(), abs(slice_plane(layer, block)[1]).argmax()
    if re.search("superior|inferior|cranial|caudal", said):
        return "top"
    return "front" if across == 1 and re.search("forward|backward", said) else None


def _toward(reading: Reading, side: Side, layer: Slice, block: Block) -> int:
    """1 if a higher index lies toward this side, and -1 if a lower one does."""
    grid, along = block.field.grid, 0.0
    if grid and layer.axis:
        step = np.subtract(grid.to_world(np.eye(3)[AXES.index(layer.axis)]), grid.to_world([0] * 3))
        way = Compass(reading.scene, reading.workspace).side(side)
        along = float(np.dot(step, way) / np.linalg.norm(step))
    if abs(along) < 0.7:
        raise Unclear(f"The {layer.title} cannot move toward the {side}; say up or down.")
    return 1 if along > 0 else -1


def _steps(amount: Amount, layer: Slice, block: Block, length: int) -> float:
    grid = block.field.grid
    if amount.of:
        return amount.number * length
    if not (grid and layer.axis and layer.index is not None):
        raise Unclear("This slice is not on a grid; move it to a position, or by a percentage.")
    if amount.unit in ("", "voxels") and amount.number % 1 == 0:
        return amount.number
    return amount.position(layer.axis, block) / grid.spacing[AXES.index(layer.axis)]
