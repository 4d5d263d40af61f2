"""Clauses that put new layers into the scene."""

import re

from ocula.actions import scene as actions
from ocula.analysis.block import Block
from ocula.language.scene import materials
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.looks import look
from ocula.language.scene.ranges import band, band_of, window
from ocula.language.scene.reading import Parameters, Reading, ids
from ocula.language.scene.references import missing
from ocula.language.scene.shaping import PLANNERS
from ocula.state.layers import Isosurface, Volume
from ocula.state.scene import Scene

_IN_DEPTH = re.compile(r"3[ -]?d|dimension|vol|render|\bvrt?\b|cloud|ray", re.IGNORECASE)
_ANY_PICTURE = ("model", "geometry", "rendering", "3d view", "3d rendering", "3d render")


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
    own_band = band_of(reading, clause) if kind == "volume" else None
    action, shapes = PLANNERS[kind](reading, clause, block)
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
