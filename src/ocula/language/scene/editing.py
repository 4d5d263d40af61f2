"""Clauses that change, show, hide or remove layers that are there."""

from collections import defaultdict
from copy import deepcopy
from typing import Any

from ocula.actions import scene as actions
from ocula.analysis.block import Block
from ocula.engine.draft import Unclear
from ocula.language.scene import places
from ocula.language.scene.adding import value_range, window
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.looks import adjusted, direction, look
from ocula.language.scene.reading import Reading
from ocula.language.scene.references import find, missing, spare
from ocula.state.layers import AXES, Isosurface, Isovolume, Layer, Slice, Volume

_VALUE_STEP = 0.05
_SLICE_STEP = 0.1


def ids(layers: list[Layer]) -> tuple[int, ...]:
    return tuple(layer.id for layer in layers)


def take_away(reading: Reading, clause: Clause) -> None:
    clause.take_all("off", "only", "not")
    spared = spare(reading, deepcopy(clause)) if clause.exception else []
    layers = find(reading, clause, selects=True)
    if not (layers or clause.left) and clause.does == "without":
        return
    if not layers or clause.left:
        raise missing(reading, clause)
    is_hiding = clause.does in ("hide", "without") or clause.said("off") and clause.does != "add"
    reading.apply((actions.HideLayer if is_hiding else actions.RemoveLayer)(layers=ids(layers)))
    if hidden := [layer for layer in spared if not layer.visible]:
        reading.apply(actions.ShowLayer(layers=ids(hidden)))
    reading.kind = layers[-1].kind


def edit(reading: Reading, clause: Clause, layers: list[Layer]) -> None:
    steps = len(reading.draft.steps)
    is_only = bool(clause.peek("only")) and not clause.peek("range") and clause.does != "change"
    is_shown = clause.does in ("show", "add", "keep") or clause.said("again")
    if is_only or (is_shown and not all(layer.visible for layer in layers)):
        others = [one for one in reading.scene.shown if reading.is_new(one) and one not in layers]
        reading.apply(actions.ShowLayer(layers=ids(layers + others * is_only), only=is_only))
    if time := clause.take("time"):
        is_all = len(layers) == len(reading.scene.layers) or not clause.said("thing", "named")
        reading.apply(
            reading.timing(time, reading.scene, **({} if is_all else {"layers": ids(layers)}))
        )
    colors = clause.peek("color")
    paired = colors["colors"] if colors and len(colors["colors"]) == len(layers) > 1 else ()
    clause.taken += [colors] if colors and paired else []
    _change_each(reading, clause, layers, paired)
    clause.take_all("only", "unchanged")
    if len(reading.draft.steps) == steps and not clause.commands:
        if clause.left or not (is_shown or clause.said("unchanged") or not clause.verb):
            raise Unclear(f"What should happen to the {layers[-1].title}?" * (not clause.left))
        reading.apply(actions.ShowLayer(layers=ids(layers)))
    reading.draft.state = reading.scene.but(focus=ids(layers))
    reading.kind = layers[-1].kind


def _change_each(
    reading: Reading, clause: Clause, layers: list[Layer], colors: tuple[str, ...]
) -> None:
    """Each layer reads the clause afresh, since "more transparent" depends on the layer."""
    before, taken = list(clause.taken), []
    groups: dict[tuple[tuple[str, Any], ...], list[int]] = defaultdict(list)
    for place, old in enumerate(layers):
        clause.taken = list(before)
        layer = next(one for one in reading.scene.layers if one.id == old.id)
        block = reading.block_of(layer)
        style = _refielded(clause, layer)
        _banded(reading, clause, layer, block)
        is_adjusting = any(
            p["name"] in ("opacity", "transparency", "color_range") for p in clause.all("attribute")
        )
        if clause.peek("opacity") and not clause.peek("values", "attribute"):
            clause.take("shift")
            is_adjusting = bool(clause.verb and "sign" in clause.verb.slots)
        if not (is_adjusting or clause.peek("fade")):
            _reshape(reading, clause, layer, block)
        style |= look(reading, clause, block, layer) | ({"color": colors[place]} if colors else {})
        if isinstance(layer, Volume) and clause.peek("range", "transfer"):
            reading.draft.state = reading.scene.but(focus=(layer.id,))
            window(reading, clause, block)
        if style:
            groups[tuple(style.items())].append(layer.id)
        taken += clause.taken
    clause.taken = taken or before
    for items, group in groups.items():
        reading.apply(actions.SetStyle(layers=tuple(group), **dict(items)))


def _refielded(clause: Clause, layer: Layer) -> dict[str, Any]:
    """ "Show the pressure on the surface" colours it."""
    field = clause.take("field")
    if field is None:
        return {}
    component = {"color_component": field["component"]} if "component" in field.slots else {}
    return {"color_by": field.get("field", layer.coloring.field)} | component


def _banded(reading: Reading, clause: Clause, layer: Layer, block: Block) -> None:
    """ "Make values below 500 transparent"."""
    if not (
        isinstance(layer, Volume) and clause.peek("range") and (said := clause.take("opacity"))
    ):
        return
    is_clear = said.get("is_vague") and said.text.lower() == "transparent"
    ends = value_range(clause, block)
    clause.take_all("all")
    clause.attribute("transfer")
    reading.apply(
        actions.SetTransferFunction(
            layers=(layer.id,), opacity=0 if is_clear else said["opacity"], **ends
        )
    )


def _reshape(reading: Reading, clause: Clause, layer: Layer, block: Block) -> None:
    is_moved = bool(
        clause.peek("values", "shift")
        or (clause.verb and clause.verb.slots.keys() & {"sign", "factor"})
    )
    step = _VALUE_STEP * (block.summary.max - block.summary.min)

    def read(amount: Amount, now: float | None = None) -> float:
        if now is None:
            return amount.value(block)
        return amount.number * (abs(now) if amount.of else 1)

    if isinstance(layer, Isosurface):
        clause.attribute("isovalue", "low")
        ends = clause.peek("range")
        if (
            ends
            and "low" in ends.slots
            and "high" in ends.slots
            and ends["low"].number == layer.value
        ):
            clause.take("range")
            reading.apply(actions.SetIsovalue(layers=(layer.id,), value=read(ends["high"])))
        elif is_moved:
            value = adjusted(clause, layer.value, float(f"{step:.1g}"), read, "isovalue")
            reading.apply(actions.SetIsovalue(layers=(layer.id,), value=float(f"{value:.10g}")))
    elif isinstance(layer, Isovolume) and not clause.peek("colormap", "color_by"):
        end = clause.attribute("low", "high", "isovalue", "range")
        values = clause.peek("values")
        if clause.peek("range") or (values and len(values["amounts"]) == 2):
            given = {"low": block.summary.min, "high": block.summary.max} | value_range(
                clause, block
            )
            reading.apply(actions.SetValueRange(layers=(layer.id,), **given))
        elif is_moved:
            is_high = end["name"] == "high" if end else layer.range[0] == block.summary.min
            value = adjusted(clause, layer.range[is_high], float(f"{step:.1g}"), read, "threshold")
            reading.apply(
                actions.SetValueRange(layers=(layer.id,), **{"high" if is_high else "low": value})
            )
    elif isinstance(layer, Slice) and not any(
        p["name"] in ("low", "high", "range") for p in clause.all("attribute")
    ):
        _move(reading, clause, layer, block)


def _move(reading: Reading, clause: Clause, layer: Slice, block: Block) -> None:
    clause.attribute("place")
    values, shift = clause.peek("values"), clause.peek("shift")
    way = direction(clause)
    if (values and values.get("to")) or clause.peek("place"):
        way = 0
    length = (
        block.field.grid.shape[AXES.index(layer.axis)]
        if block.field.grid and layer.index is not None and layer.axis
        else 100
    )
    if values and (way or values["by"]):
        clause.take("values")
        steps = _steps(values["amounts"][0], layer, block, length) * (-1 if way < 0 else 1)
        reading.apply(actions.MoveSlice(layers=(layer.id,), by=round(steps)))
    elif way:
        numbered = clause.take("numbered")
        steps = (
            numbered["count"]
            if numbered
            else (shift and shift.get("steps")) or max(1, abs(way) * length * _SLICE_STEP)
        )
        reading.apply(
            actions.MoveSlice(layers=(layer.id,), by=round(steps) * (-1 if way < 0 else 1))
        )
    elif clause.peek("values", "place", "axes", "normal", "point", "extreme", "slant", "labels"):
        plane, *others = places.planes(reading, clause, block, layer.axis)
        if others:
            raise Unclear('One slice has one place; say "add slices at" for several.')
        reading.apply(actions.MoveSlice(layers=(layer.id,), **plane))
    elif (
        (ends := clause.peek("range"))
        and ends.get("low") == Amount(layer.index or 0)
        and "high" in ends.slots
        and clause.does == "move"
    ):
        clause.take("range")
        reading.apply(
            actions.MoveSlice(
                layers=(layer.id,), **places.placing(ends["high"], layer.axis, ends, block)
            )
        )


def _steps(amount: Amount, layer: Slice, block: Block, length: int) -> float:
    grid = block.field.grid
    if amount.of:
        return amount.number * length
    if grid and layer.axis and layer.index is not None:
        is_index = amount.unit in ("", "voxels") and amount.number % 1 == 0
        return (
            amount.number
            if is_index
            else amount.position(layer.axis, block) / grid.spacing[AXES.index(layer.axis)]
        )
    raise Unclear("This slice is not on a grid; move it to a position, or by a percentage.")
