"""For each kind of new layer, the action and the parameters that give it its shape."""

from collections.abc import Callable
from functools import partial

from ocula.actions import scene as actions
from ocula.actions.base import Action
from ocula.actions.flow import AddVortices
from ocula.actions.scene.aligning import frame_of
from ocula.analysis.block import Block
from ocula.analysis.channels import MOST_CHANNELS, channel_color, channels_of, is_micrograph
from ocula.analysis.coloring import CHANNEL_COLORS
from ocula.analysis.stacks import stacks_of
from ocula.engine.draft import Unclear
from ocula.language.scene import places
from ocula.language.scene.clauses import Clause
from ocula.language.scene.flow.marks import contour_lines, slice_beneath
from ocula.language.scene.medical import slabs
from ocula.language.scene.ranges import closed_range
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.language.scene.references import label_values
from ocula.state.layers import Layer, Slice, Volume

_MOST_LEVELS = 50
_READING_SIDES = {"x": "left", "y": "front", "z": "bottom"}
"""From which a radiologist looks at a patient along each axis."""
Plan = tuple[Callable[..., Action], list[Parameters]]
"""An action, and the parameters that give each of its layers its shape."""


def _isosurfaces(reading: Reading, clause: Clause, block: Block) -> Plan:
    clause.attribute("isovalue")
    levels = _levels(clause, block)
    lines = contour_lines(reading, clause, block, levels)
    return actions.AddIsosurface, lines or [{"value": value} for value in levels] or [{}]


def _levels(clause: Clause, block: Block) -> list[float]:
    numbered, every = clause.take("numbered"), clause.take("every")
    count, step = numbered["count"] if numbered else 1, abs(every["step"].number) if every else 0
    if said := clause.take("values"):
        clause.take("depth")
        return [amount.value(block) for amount in said["amounts"]]
    if count > _MOST_LEVELS:
        raise Unclear(f'For one surface, say "isosurface at {count}".')
    ends = clause.peek("range")
    given = [ends[end].value(block) for end in ("low", "high") if ends and end in ends.slots]
    least, most = block.summary.min, block.summary.max
    if len(given) == (2 if numbered or every else 1):
        clause.take("range")
        if len(given) == 1:
            return given
        values = places.series(given[0], given[1], count, step)
    elif step:
        values = places.series((least // step + 1) * step, most, step=step)
    elif count > 1:
        values = [
            float(f"{v:.4g}") for v in places.inner_series(*block.summary.robust_range, count)
        ]
    elif given and not clause.has("colormap", "color_by"):
        raise Unclear('An isosurface has one value. For a range, say "isovolume", or how many.')
    else:
        return []
    return [value for value in values if value not in (least, most)]


def _isovolume(reading: Reading, clause: Clause, block: Block) -> Plan:
    clause.attribute("range", "isovalue")
    return actions.AddIsovolume, [closed_range(clause, block)]


def _slices(reading: Reading, clause: Clause, block: Block) -> Plan:
    clause.attribute("place")
    if common := _like(reading, clause, block):
        block = reading.block_of(next(s for s in reading.scene.layers if s.id == common["like"]))
    common |= slabs.parameters(clause, block)
    rank = clause.take("rank")
    usual = _usual_axis(reading, clause)
    found = places.planes(clause, block, usual)
    if usual:
        found = [plane if "normal" in plane else {"axis": usual} | plane for plane in found]
    if rank:
        found = [plane | {"index": max(rank["place"] - 1, -1)} for plane in found]
    ends = clause.peek("range")
    if ends and {"low", "high"} <= ends.slots.keys() and not clause.has("colormap"):
        clause.recast(ends, "color_range", **ends.slots)
    if clause.has("channels"):
        tinted = _channels(reading, clause, block, MOST_CHANNELS)
        found = [plane | channel for plane in found for channel in tinted]
    if clause.said("lightbox", "columns"):
        found = _as_one(found, block)
    return actions.AddSlice, [common | plane for plane in found]


def _as_one(planes: list[Parameters], block: Block) -> list[Parameters]:
    """Many slices along one axis are one step."""
    axes = {plane.get("axis", "axial" if frame_of(block) else "z") for plane in planes}
    is_simple = all(plane.keys() <= {"axis", "index", "position", "fraction"} for plane in planes)
    if len(planes) < 2 or len(axes) > 1 or not (is_simple and block.grid):
        return planes
    layer, axis = Slice(id=0, data=block.selection), axes.pop()
    placed = (actions.AddSlice(**plane).placed(layer, axis, block.outline) for plane in planes)
    return [{"axis": axis, "indices": tuple(dict.fromkeys(one.index for one in placed))}]


def _like(reading: Reading, clause: Clause, block: Block) -> Parameters:
    """Another slice of a scan has the window of the last, and its overlays."""
    stacks = [s for s in stacks_of(reading.drawn, reading.workspace) if s[0].visible]
    last = next((s for s in stacks if set(ids(s)) & set(reading.scene.focus)), None)
    if last is None or clause.said("dataset", "field", "channels", "time"):
        return {}
    is_scan = frame_of(reading.block_of(last[0])) or block.field.units == "HU"
    is_scan = is_scan or block.field.role == "channel"
    is_styled = last[0].color_range or last[0].colormap != "gray"
    is_fused = len({layer.data.source for layer in last}) > 1
    return {"like": last[0].id} if is_fused or (is_scan and (is_styled or last[1:])) else {}


def _usual_axis(reading: Reading, clause: Clause) -> str | None:
    """A slice that is given only a place lies like the one last spoken of."""
    slices = [layer for layer in reading.drawn.layers if isinstance(layer, Slice)]
    axes = {one.axis for one in [one for one in slices if one.id in reading.scene.focus] or slices}
    return axes.pop() if len(axes) == 1 and clause.has("values", "place") else None


def _volume(reading: Reading, clause: Clause, block: Block) -> Plan:
    clause.take_all("rest")
    blends = [p["blend"] for p in clause.phrases if p.kind == "thing" and "blend" in p.slots]
    shape = {"blend": blends[0]} if blends else {}
    if blends[:1] == ["maximum"] and (axes := clause.take("axes")):
        axis = places.letters(axes)[0]
        side = _READING_SIDES[axis] if frame_of(block) and axes.get("is_plane") else f"+{axis}"
        # A stack's projection is seen along z already.
        is_stack = is_micrograph(block) and not (
            reading.drawn.layers or reading.scene.camera.direction
        )
        if not (is_stack and axis == "z"):
            reading.apply(actions.SetView.model_validate({"sides": [side]}))
    volumes = [layer for layer in reading.drawn.shown if isinstance(layer, Volume)]
    is_drawn = any(one.data == block.selection and not reading.is_new(one) for one in volumes)
    if is_drawn and not (clause.said("also") or clause.does == "add"):
        # One field is not drawn as a cloud and as a projection at once, unless that is asked.
        reading.focus_on(one.id for one in volumes if one.data == block.selection)
        clause.put(clause.thing, "instead")
    images = (one for one in reading.drawn.shown if one.kind == "slice" and one.color)
    channels = {one.data: one for one in images if reading.block_of(one).field.role == "channel"}
    tinted: list[Layer] = [layer for layer in volumes if layer.color]
    tinted = tinted or [*channels.values()]
    if len(tinted) > 1 and not clause.said("field", "dataset", "channels", "color", "colormap"):
        # Channels that are drawn together are drawn in the new way together.
        clause.put(clause.thing, "instead")
        kept = [{"source": v.data.source, "field": v.data.field, "color": v.color} for v in tinted]
        return actions.AddVolume, [shape | channel for channel in kept]
    return actions.AddVolume, [shape | channel for channel in _channels(reading, clause, block)]


def _channels(
    reading: Reading, clause: Clause, block: Block, most: int = len(CHANNEL_COLORS)
) -> list[Parameters]:
    if not clause.take("channels"):
        return [{}]
    description = reading.workspace.describe(reading.scene, block.selection.source)
    fields = channels_of(description, block.field)
    if len(fields) > most:
        raise Unclear(f"There are {len(fields):,} channels, and room for {most}; name some.")
    if len(fields) < 2:
        raise Unclear("This data has only one channel.")
    if clause.has("color", "colormap"):
        return [{"field": field.name} for field in fields]
    return [{"field": field.name, "color": channel_color(description, field)} for field in fields]


def _labels(reading: Reading, clause: Clause, block: Block) -> Plan:
    shape: Parameters = {}
    labels = clause.take("labels")
    if labels:
        shape["labels"] = label_values(labels)
        if "labels" in labels.slots:
            reading.draft.note("The names are those of the label table.")
    elif numbers := _label_numbers(clause):
        shape["labels"] = numbers
    elif clause.take("rest"):
        shape["exclude"] = tuple(one.value for one in reading.scene.shown if one.kind == "label")
    if exception := clause.exception:
        spared = [value for said in exception.take_all("labels") for value in label_values(said)]
        shape["exclude"] = (*shape.get("exclude", ()), *spared, *_label_numbers(exception))
        if not set(spared) & set(shape.get("labels", ())):
            # Whoever says "the organs except the skeleton" counts everything as an organ.
            shape.pop("labels", None)
    beneath: list[Layer] = [one for one in reading.scene.shown if isinstance(one, Slice)]
    is_overlay = bool(beneath) and beneath[0].data != block.selection
    if not shape and (is_overlay or block.flat_axis is not None):
        return actions.ShowData, [{}]
    if labels and any(len(phrase["colors"]) > 1 for phrase in clause.all("color")):
        groups = labels.get("numbers") or [name.values for name in labels["labels"]]
        return actions.AddLabels, [{"labels": group} for group in groups]
    return actions.AddLabels, [shape]


def _label_numbers(clause: Clause) -> tuple[int, ...]:
    values = clause.peek("values")
    if values is None or any(one.of or one.unit or one.number % 1 for one in values["amounts"]):
        return ()
    clause.take("values")
    return tuple(int(amount.number) for amount in values["amounts"])


def _flow(action: Callable[..., Action], reading: Reading, clause: Clause, block: Block) -> Plan:
    shape: Parameters = {}
    if numbered := clause.take("numbered"):
        shape["count"] = numbered["count"]
    shape |= slice_beneath(reading, clause)
    if action is actions.AddStreamlines:
        if patches := clause.take("seeds"):
            return action, [shape | {"blocks": patches["blocks"]}]
        values = clause.peek("values", "place")
        if values and len(values["amounts"]) == 3:
            clause.recast(values, "point", at=tuple(one.number for one in values["amounts"]))
        if values and places.is_middle(values):
            clause.taken.append(values)
            shape["seed"] = tuple(block.center)
        elif seed := places.origin(clause, block):
            shape["seed"] = seed
    return action, [shape]


def _vortices(reading: Reading, clause: Clause, block: Block) -> Plan:
    clause.attribute("isovalue")
    levels = [one.number for said in clause.take_all("values") for one in said["amounts"]]
    return AddVortices, [{"value": level} for level in levels] or [{}]


def _outside(reading: Reading, clause: Clause, block: Block) -> Plan:
    return actions.AddSurface, [{}]


def _default(reading: Reading, clause: Clause, block: Block) -> Plan:
    channels = _channels(reading, clause, block)
    return actions.ShowData, channels if clause.has("color") else [{}]


PLANNERS: dict[str, Callable[[Reading, Clause, Block], Plan]] = {
    "isosurface": _isosurfaces,
    "isovolume": _isovolume,
    "slice": _slices,
    "volume": _volume,
    "labels": _labels,
    "outside": _outside,
    "streamlines": partial(_flow, actions.AddStreamlines),
    "glyphs": partial(_flow, actions.AddGlyphs),
    "vortices": _vortices,
    "data": _default,
}
