"""What an integral is taken over: the data's own cells, a plane through them, or a surface."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.flow.simplices import LEVELS, VALUES, VECTORS, Simplices, Totals
from ocula.analysis.measuring.adjacency import mesh_sizes
from ocula.analysis.measuring.sizes import Array, widths
from ocula.errors import Refusal
from ocula.sources.grid import Grid
from ocula.wording import number, point, span

_INSIDE = 1e-6
"""Of the data's size: a plane on its very edge would cut nothing, and is moved in by this."""


@dataclass(frozen=True)
class Sheet:
    simplices: Simplices
    normals: Array
    positive: str
    """The way in which a flux counts as positive, in words."""


def is_of_cells(block: Block) -> bool:
    """Whether each value holds throughout a cell or a voxel, and not just at a point."""
    return block.field.location == "cell" or block.is_scan


def edges_of(grid: Grid, axis: int) -> Array:
    """Of the cells about a grid's samples, measured from the first sample."""
    if grid.shape[axis] == 1:
        return np.zeros(1)
    sizes = widths(grid, axis)
    return np.asarray(np.append(0, sizes.cumsum()) - sizes[0] / 2)


class Domain:
    def __init__(self, values: Block, vectors: Block | None, levels: Block | None = None) -> None:
        self._block, self._levels = values, levels
        self._fields = {VALUES: values, VECTORS: vectors, LEVELS: levels}
        for other in filter(None, (vectors, levels)):
            if other.grid != values.grid:
                raise Refusal(
                    f"{values.short_name} and {other.short_name} do not lie on the same samples."
                )

    def whole(self) -> Totals:
        block = self._block
        if block.grid:
            x, y, z = (_weights(block.grid, axis, is_of_cells(block)) for axis in range(3))
            plane = np.outer(y, x) * abs(np.linalg.det(block.grid.axes))
            rows = zip((depth * plane for depth in z), block.values, strict=True)
            return _summed(block, sum(count > 1 for count in block.grid.shape), rows)
        if is_of_cells(block) and not block.selection.box:
            cells = mesh_sizes(block.mesh, on_cells=True), block.values
            return _summed(block, block.mesh.max_cell_dimensionality, [cells])
        return Simplices(self._data).totals()

    def plane(self, origin: Array, normal: Array) -> Sheet:
        reach = np.stack(np.meshgrid(*np.reshape(self._data.bounds, (3, 2))), -1) @ normal
        margin = _INSIDE * np.ptp(reach)
        if not reach.min() - margin <= origin @ normal <= reach.max() + margin:
            ends = span(reach.min(), reach.max(), self._block.length_units)
            raise Refusal(f"That plane is outside the data, which across it runs from {ends}.")
        place = np.clip(origin @ normal, reach.min() + margin, reach.max() - margin)
        cut = self._data.slice(normal, origin=origin + normal * (place - origin @ normal))
        simplices, axis = self._simplices(cut), int(np.abs(normal).argmax())
        way = f"{'+' if normal[axis] > 0 else '-'}{'xyz'[axis]}"
        along = way if abs(normal[axis]) == 1 else point(normal)
        return Sheet(simplices, np.tile(normal, (len(simplices.sizes), 1)), f"along {along}")

    def isosurface(self, level: float) -> Sheet:
        assert self._levels
        data = self._data
        data = data if LEVELS in data.point_data else data.cell_data_to_point_data()
        simplices = self._simplices(data.contour([level], LEVELS))
        normals = simplices.normals(self._across)
        signs = simplices.downhill(normals, partial(_heights, data, level))
        way = f"out of where {self._levels.short_name} is above {number(level)}"
        return Sheet(simplices, normals * signs[:, None], way)

    def boundary(self, solid: Any = None) -> Sheet:
        """The data's outside or, if the mesh that it bounds is given, the data itself."""
        skin = self._data
        if solid is None and self._block.flat_axis is None:
            skin = skin.extract_surface(algorithm="dataset_surface")
        elif solid is None:
            skin = skin.extract_surface(algorithm="dataset_surface").extract_feature_edges(
                feature_edges=False, manifold_edges=False, non_manifold_edges=False
            )
        solid, simplices = self._data if solid is None else solid, self._simplices(skin)
        sides = np.diff(solid.bounds)[::2]
        normals = simplices.normals(np.eye(3)[sides.argmin()])
        signs = simplices.downhill(normals, partial(_within, solid))
        if simplices.sizes[signs == 0].sum() > 0.1 * simplices.sizes.sum():
            return Sheet(simplices, normals, "along the normals of its faces")
        # A face in a crevice has cells to both sides, and looks the way that its fellows do.
        signs[signs == 0] = np.sign(signs.sum())
        return Sheet(simplices, normals * signs[:, None], "outward")

    def itself(self) -> Sheet:
        """Of data that is a surface."""
        simplices = self._simplices(self._data)
        if self._block.flat_axis is None:
            return Sheet(simplices, simplices.normals(self._across), "along its faces' normals")
        normals = np.tile(self._across, (len(simplices.sizes), 1))
        return Sheet(simplices, normals, f"along +{'xyz'[self._block.flat_axis]}")

    @property
    def _across(self) -> Array:
        return np.asarray(np.eye(3)[self._block.flat_axis or 0])

    def _simplices(self, shape: Any) -> Simplices:
        if not (shape.n_cells and (found := Simplices(shape)).sizes.sum()):
            raise Refusal("That does not meet the data, so there is nothing to integrate over.")
        return found

    @cached_property
    def _data(self) -> Any:
        block = self._block
        # An isosurface is that which is drawn, through the samples as points.
        in_cells = is_of_cells(block) and not self._levels
        data = _lattice(block.grid, in_cells) if block.grid else block.mesh.copy(deep=False)
        for name, own in self._fields.items():
            if own is None:
                continue
            values = own.scalars.ravel()
            if name == VECTORS:
                count = own.field.components
                values = np.pad(own.stored.reshape(-1, count), ((0, 0), (0, 3 - count)))
            on_cells = in_cells if block.grid else own.field.location == "cell"
            (data.cell_data if on_cells else data.point_data)[name] = values.astype(float)
        if box := block.selection.box:
            return data.clip_box([end for ends in box for end in ends], invert=False)
        return data


def _lattice(grid: Grid, in_cells: bool) -> Any:
    import pyvista as pv

    lines = [edges_of(grid, axis) if in_cells else grid.offsets(axis) for axis in range(3)]
    if np.array_equal(grid.axes, np.eye(3)):
        return pv.RectilinearGrid(*(at + line for at, line in zip(grid.origin, lines, strict=True)))
    lattice = pv.RectilinearGrid(*lines).cast_to_structured_grid()
    lattice.points = grid.origin + np.asarray(lattice.points, float) @ np.array(grid.axes)
    return lattice


def _summed(block: Block, dimensions: int, rows: Iterable[tuple[Array, Array]]) -> Totals:
    """From the sizes and the values of some samples at a time."""
    sums, summary = np.zeros(4), block.summary
    for weights, values in rows:
        known = np.isfinite(values)
        sizes, own = weights[known], values[known].astype(float)
        sums += sizes.sum(), sizes @ own, sizes @ own**2, weights[~known].sum()
    size, integral, squares, missing = sums.tolist()
    return Totals(dimensions, size, integral, squares, summary.min, summary.max, missing)


def _weights(grid: Grid, axis: int, in_cells: bool) -> Array:
    """Values at points follow the trapezoidal rule."""
    if grid.shape[axis] == 1:
        return np.ones(1)
    if in_cells:
        return widths(grid, axis)
    return np.convolve(np.diff(grid.offsets(axis)), [0.5, 0.5])


def _sampled(data: Any, points: Array) -> Any:
    import pyvista as pv

    return pv.PolyData(points).sample(data, tolerance=1e-9 * data.length)


def _within(solid: Any, points: Array) -> Array:
    return np.asarray(_sampled(solid, points)["vtkValidPointMask"], float)


def _heights(data: Any, level: float, points: Array) -> Array:
    found = _sampled(data, points)
    return np.where(found["vtkValidPointMask"], found[LEVELS], level)
