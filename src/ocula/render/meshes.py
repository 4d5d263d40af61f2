"""What is particular to drawing a mesh: warps, and saying where its values are not its own."""

from typing import TYPE_CHECKING, Any

import pyvista as pv

from ocula.analysis.block import Block
from ocula.render.script import Term, value
from ocula.render.shipped import meshes
from ocula.sources.subsets import Subset
from ocula.state.layers import Layer, Selection

if TYPE_CHECKING:
    from ocula.render.datasets import Datasets

_AT_POINTS = {
    "isosurface": "an isosurface",
    "streamlines": "streamlines",
    "glyphs": "arrows",
}


def moves_of(data: Selection, datasets: "Datasets") -> Selection | None:
    """The vectors by which this is warped."""
    warp, description = datasets.scene.warp, datasets.block(data).source.describe()
    if warp is None or all(field.name != warp.field for field in description.fields):
        return None
    return data.but(field=warp.field, component=None)


def warped(shape: Term, data: Selection, datasets: "Datasets", factor: float | None = None) -> Term:
    """A mesh as it is loaded, or a shape that was made of a grid."""
    moves, warp, script = moves_of(data, datasets), datasets.scene.warp, datasets.script
    if moves is None or warp is None:
        return shape
    block, vectors = datasets.block(moves), datasets.unwarped(moves)
    if block.grid is None and block.field.location == "cell":
        vectors = script.let("at_points", vectors.cell_data_to_point_data())
    factor = warp.factor if factor is None else factor
    factor -= block.source.describe().displaced_by == warp.field
    move = meshes.warped_shape if block.grid else meshes.warped
    return script.let("warped", script.shipped(move)(shape, vectors, warp.field, factor))


def undeformed(datasets: "Datasets") -> list[Any]:
    """The outline of each thing that is warped, as it lay before."""
    scene, script = datasets.scene, datasets.script
    if not (scene.warp and scene.warp.outline):
        return []
    outlines = []
    for moves in filter(None, dict.fromkeys(moves_of(one.data, datasets) for one in scene.shown)):
        shape = datasets.unwarped(moves)
        if datasets.block(moves).source.describe().displaced_by == moves.field:
            shape = warped(shape, moves, datasets, factor=0)
        outlines.append(script.let("undeformed", script.shipped(meshes.outline_of)(shape)))
    return [one for one in outlines if value(one).n_cells]


def notes_on(layer: Layer, block: Block) -> list[str]:
    source, data, notes = block.source, block.selection, []
    if block.field.location == "cell" and layer.kind in _AT_POINTS and not block.is_labels:
        how = "interpolated between the cells' centres" if block.grid else "averaged to the points"
        name = block.field.name
        notes.append(f"{name} is stored by cell, and is {how} for {_AT_POINTS[layer.kind]}.")
    if isinstance(source, Subset) and layer.colormap and source.borrows(data.field, data.time):
        notes.append(f"On the {layer.title}, {data.field} is that of the cells next to it.")
    return notes


def own_cells(data: Term, block: Block, datasets: "Datasets") -> Term | None:
    """A grid's cells, where its file has values for them and they are not drawn as pixels."""
    grid = block.grid
    if not (grid and block.field.location == "cell") or block.read or block.is_labels:
        return None
    if isinstance(value(data), pv.ImageData):
        return datasets.script.let("cells", data.points_to_cells())
    if not (grid.widths and isinstance(value(data), pv.RectilinearGrid)):
        return None
    first = tuple(
        row[0] if block.flat_axis != axis else 0.0 for axis, row in enumerate(grid.widths)
    )
    cells = datasets.script.shipped(meshes.as_cells)(data, block.name, first)
    return datasets.script.let("cells", cells)
