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
    return Cells(z, np.outer(y, x) * abs(np.linalg.det(grid.axes)), varies)


def widths(grid: Grid, axis: int) -> Array:
    if grid.shape[axis] == 1 and not (grid.widths and grid.widths[axis][0]):
        return np.ones(1)
    return np.array(grid.widths[axis]) if grid.widths else np.gradient(grid.offsets(axis))
