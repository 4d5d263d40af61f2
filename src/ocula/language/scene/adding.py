"""Clauses that put new layers into the scene."""

import re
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
from ocula.language.scene import materials, places
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.flow.marks import contour_lines, slice_beneath
from ocula.language.scene.looks import look
from ocula.language.scene.medical import slabs
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.language.scene.references import label_values, missing
from ocula.state.layers import Isosurface, Layer, Slice, Volume
from ocula.state.scene import Scene

_MOST_LEVELS = 50
_IN_DEPTH = re.compile(r"3[ -]?d|dimension|vol|render|\bvrt?\b|cloud|ray", re.IGNORECASE)
_READING_SIDES = {"x": "left", "y": "front", "z": "bottom"}
"""From which a radiologist looks at a patient along each axis."""
_ANY_PICTURE = ("model", "geometry", "rendering", "3d view", "3d rendering", "3d render")
Plan = tuple[Callable[..., Action], list[Parameters]]
"""An action, and the parameters that give each of its layers its shape."""


def add(reading: Reading, clause: Clause, kind: str) -> None:
    """Add what the clause describes; with "only" or "instead", in place of what is there."""
    data = _data(reading, clause)
    block = reading.block(data)
    clause.take_all("thing", "another", "all", "in_depth")
    kind = _meant(kind, clause, block)
    style = _inherited(reading, clause, kind) | materials.supply_range(reading, clause, kind, block)
    if materials.is_by_name(clause, kind) and not clause.exception:
        before = reading.drawn
        materials.show(reading, clause, data | style | look(reading, clause, block), block)
        shown = list(reading.scene.focus)
        _make_way(reading, clause, before, shown)
        reading.focus_on(shown)
        reading.kind = kind
        return
    own_band = _band_of(reading, clause) if kind == "volume" else None
    action, shapes = _PLANNERS[kind](reading, clause, block)
    if clause.exception and clause.exception.left:
        raise missing(reading, clause.exception)
    style |= materials.name(reading, clause, kind, shapes) | look(reading, clause, block)
    if (colors := clause.peek("color")) and len(colors["colors"]) == len(shapes):
        clause.take("color")
        if colors.get("is_by_sign"):
            shapes.sort(key=lambda shape: -shape.get("value", 0))
        pairs = zip(shapes, colors["colors"], strict=True)
        shapes = [shape | {"color": color} for shape, color in pairs]
    before, added = reading.drawn, list[int]()
    for shape in shapes:
        reading.apply(action(**(data | shape | style)))
        added += reading.scene.focus
    if kind == "isosurface" and "opacity" not in style:
        reading.unasked_opacity += added
    if kind == "volume":
        window(reading, clause, block, tuple(added))
    if own_band:
        band(reading, own_band, block, tuple(added))
    if kind == "slice" and block.grid and block.grid.frame == "image":
        _drop_the_default(reading, clause, block)
    _make_way(reading, clause, before, added)
    reading.focus_on(added)
    reading.kind = kind


def _inherited(reading: Reading, clause: Clause, kind: str) -> Parameters:
    """What a new layer takes from the last one: its look if asked, its level if recast."""
    last = next((one for one in reading.scene.shown if one.id in reading.scene.focus), None)
    is_recast = clause.said("instead", "it") and not clause.has("values", "range", "field")
    if is_recast and kind == "isovolume" and isinstance(last, Isosurface):
        clause.put(clause.thing, "range", low=Amount(last.value))
    if last is None or not clause.take("likewise"):
        return {}
    colors = {"color": last.color} if last.color else {"colormap": last.colormap}
    return {"opacity": last.opacity} | ({} if clause.has("color", "colormap") else colors)


def _data(reading: Reading, clause: Clause) -> Parameters:
    """A time step is that of the whole scene, unless the layer is to stand beside others."""
    is_own = clause.does == "add" or clause.borrowed or clause.has("dataset")
    if reading.scene.layers and not is_own and (time := clause.take("time")):
        reading.apply(reading.timing(time, reading.scene))
    data = reading.data(clause)
    labels, chosen = clause.peek("labels"), reading.scene.data
    if labels and "labels" in labels.slots:
        name = labels["labels"][0]
        if chosen is None or (name.source, name.field) != (chosen.source, chosen.field):
            data = {"source": name.source, "field": name.field} | data
    return data


def _meant(kind: str, clause: Clause, block: Block) -> str:
    """What a loose word comes to on this data."""
    word, is_mesh = clause.thing.get("word"), block.grid is None
    has_level = any(values["amounts"][0].of != "whole" for values in clause.all("values"))
    if clause.has("labels") and kind not in ("slice", "volume"):
        return "labels"
    if (
        kind in ("labels", "outside")
        and clause.has("range")
        and not (block.is_labels or clause.has("colormap"))
    ):
        return "isovolume"
    if kind == "labels" and clause.has("material") and not block.is_labels:
        return "isosurface"
    if word == "mesh" and has_level:
        if block.source.describe().format == "MRC":
            # Crystallographers' word for a wireframe.
            clause.put(clause.thing, "style", style="wireframe")
        return "isosurface"
    if word in ("mesh", "model") and clause.has("material") and not is_mesh:
        return "isosurface"
    if kind == "layer" or word in _ANY_PICTURE:
        is_shape = is_mesh and word in ("model", "geometry")
        return "isosurface" if has_level else "outside" if is_shape else "data"
    if word == "volume" and block.is_labels:
        return "data"
    if kind != "surface":
        return kind
    if clause.has("range"):
        return "isovolume"
    if has_level or clause.has("numbered", "material"):
        return "isosurface"
    return "labels" if block.is_labels else "outside" if is_mesh else "isosurface"


def _drop_the_default(reading: Reading, clause: Clause, block: Block) -> None:
    """In "take the ratio and show one plane", a stack was drawn whole only for want of a word."""
    if clause.does == "add" or clause.said("also") or _IN_DEPTH.search(reading.request):
        return
    volumes = (one for one in reading.scene.shown if isinstance(one, Volume))
    gone = [v for v in volumes if reading.is_new(v) and v.data == block.selection and not v.color]
    if gone and all(one.blend == "composite" for one in gone):
        reading.apply(actions.RemoveLayer(layers=ids(gone)))


def _make_way(reading: Reading, clause: Clause, before: Scene, added: list[int]) -> None:
    old = [one for one in before.shown if one.id not in added and not reading.is_new(one)]
    is_recast = (
        clause.does in ("change", "show") and clause.said("it") and clause.said("thing", "field")
    )
    if clause.take_all("only"):
        if old:
            reading.apply(actions.HideLayer(layers=ids(old)))
    elif old and (is_recast or clause.said("instead") or clause.does in ("switch", "replace")):
        kind = next(layer.kind for layer in reading.scene.layers if layer.id in added)
        old = [layer for layer in old if layer.kind == kind] or old
        gone = [layer for layer in old if layer.id in before.focus] or old[-1:]
        is_each_channel = kind == "volume" and len(added) > 1
        reading.apply(actions.RemoveLayer(layers=ids(old if is_each_channel else gone)))


def value_range(clause: Clause, block: Block) -> Parameters:
    """`low` and `high`, where the clause gives them."""
    if ends := clause.take("range"):
        if ends.get("is_nonzero") and block.summary.min < 0:
            raise Unclear(f'{block.name} lies on both sides of zero; say "above 0" or "below 0".')
        return {end: ends[end].value(block) for end in ("low", "high") if end in ends.slots}
    values = clause.peek("values")
    if values and len(values["amounts"]) <= 2 and not values["by"]:
        clause.take("values")
        numbers = (amount.value(block) for amount in values["amounts"])
        return dict(zip(("low", "high"), numbers, strict=False))
    return {}


def closed_range(clause: Clause, block: Block) -> Parameters:
    """For an action that includes both ends, where "above 0" would take in the background."""
    is_strict = any(ends.get("strict") for ends in clause.all("range"))
    found = value_range(clause, block)
    least, most = block.summary.min, block.summary.max
    if is_strict and found == {"low": least}:
        is_whole = block.values.dtype.kind in "iu"
        return {"low": least + (1 if is_whole else (most - least) * 1e-6)}
    return found


def window(reading: Reading, clause: Clause, block: Block, layers: tuple[int, ...]) -> None:
    """Set the transfer function of these volumes, if the clause speaks of it."""
    clause.attribute("transfer")
    changes: list[Parameters] = []
    if transfer := clause.take("transfer"):
        points = tuple((amount.value(block), opacity) for amount, opacity in transfer["points"])
        changes = [{"points": points or None}]
    elif clause.has("range"):
        ends = value_range(clause, block)
        clause.take_all("only", "all")
        for end, other in (("low", "high"), ("high", "low")):
            if end in ends and block.summary.min < ends[end] < block.summary.max:
                changes.append({"opacity": 0, other: ends[end]})
        if not changes:
            raise Unclear(f"{block.name} runs from {block.summary.min:g} to {block.summary.max:g}.")
    for layer in layers:
        for change in changes:
            reading.apply(actions.SetTransferFunction(layers=(layer,), **change))


def band(reading: Reading, clause: Clause, block: Block, layers: tuple[int, ...]) -> None:
    """As in "make values below 500 transparent"."""
    said = clause.take_all("opacity", "fade")[0]
    opacity = said.get("opacity")
    if said.text.lower() in ("transparent", "clear") or said.get("sign") == -1:
        opacity = 0
    if opacity is None:
        raise Unclear('Say how opaque those values should be: "opacity 0.5 above 1000".')
    clause.take_all("all", "off", "material")
    clause.attribute("transfer")
    ends = value_range(clause, block)
    reading.apply(actions.SetTransferFunction(layers=layers, opacity=opacity, **ends))


def _band_of(reading: Reading, clause: Clause) -> Clause | None:
    """In "a volume with all below 500 transparent", the opacity is that of those values."""
    ends, opacity = clause.peek("range"), clause.peek("opacity")
    if not (ends and opacity and ends.end < opacity.start):
        return None
    is_extreme = opacity["opacity"] in (0, 1) or opacity.text.lower() == "transparent"
    if not is_extreme or "," in reading.request[ends.end : opacity.start]:
        return None
    clause.taken += [ends, opacity]
    return Clause([ends, opacity])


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


_PLANNERS: dict[str, Callable[[Reading, Clause, Block], Plan]] = {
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
