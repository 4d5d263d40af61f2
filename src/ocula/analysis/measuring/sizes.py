"""The space that a grid's samples stand for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.grid import Grid

Array = NDArray[Any]


@dataclass(frozen=True)
class Cells:
    """A sample's size is `depths[z] * plane[y, x]`: a volume or, on a 2-D grid, an area."""

    depths: Array
    plane: Array
    varies: bool

    def of(self, rows: slice) -> Array:
        return np.asarray(self.depths[rows, None, None] * self.plane)

    def at(self, z: Array, y: Array, x: Array) -> Array:
        return np.asarray(self.depths[z] * self.plane[y, x])


def cells_of(grid: Grid) -> Cells:
    """On a map, a cell narrows with the cosine of its latitude."""
    x, y, z = (widths(grid, axis) for axis in range(3))
    if grid.frame == "geographic":
        rows = np.stack(np.broadcast_arrays(0, np.arange(len(y)), 0), axis=-1)
        y = y * np.cos(np.radians(grid.to_world(rows)[:, 1])).clip(0)
    varies = any(np.ptp(own) > 1e-4 * own.max() for own in (x, y, z))
    if grid.places and (areas := grid.places.areas).shape == grid.shape[1::-1]:
        return Cells(z, areas * np.outer(y, x).mean() / areas.mean(), varies=True)
    return Cells(z, np.outer(y, x) * abs(np.linalg.det(grid.axes)), varies)


def slice_means(values: Array, grid: Grid, axis: int) -> Array:
    """Of each slice along an axis, weighted by the cells' sizes; NaN where it has no value."""
    cells, sums = cells_of(grid), np.zeros((2, grid.shape[axis]))
    for z, plane in enumerate(values):
        sizes = cells.depths[z] * cells.plane * (known := np.isfinite(plane))
        terms = np.array([sizes * np.where(known, plane, 0), sizes])
        if axis == 2:
            sums[:, z] = terms.sum(axis=(1, 2))
        else:
            sums += terms.sum(axis=1 + axis)
    return np.asarray(sums[0] / np.where(sums[1] > 0, sums[1], np.nan))


def widths(grid: Grid, axis: int) -> Array:
    if grid.shape[axis] == 1 and not (grid.widths and grid.widths[axis][0]):
        return np.ones(1)
    return np.array(grid.widths[axis]) if grid.widths else np.gradient(grid.offsets(axis))
