"""One look at the data: values few enough to search, and where they lie."""

from copy import copy
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocula.analysis.block import Block
from ocula.analysis.voxels import voxels_of
from ocula.sources.grid import Grid, Region
from ocula.state.selection import Selection
from ocula.wording import dimensions

MOST_SAMPLES = 2**21 + 2**17
"""In one planned read. A file that is read whole is averaged down to twice this."""
WORTH_READING = 1.4
"""A finer read has samples at least this many times closer."""
_MOST_MEASURED = 2**24


@dataclass(frozen=True)
class Look:
    block: Block
    values: NDArray[Any]
    grid: Grid
    """Of `values`, which may be the block's averaged down, or a mesh's sampled."""

    @property
    def data(self) -> Selection:
        return self.block.selection

    @property
    def level(self) -> int:
        return self.block.read.level if self.block.read else 0

    @property
    def when(self) -> str:
        description, time = self.block.source.describe(), self.data.time
        is_counted = not description.time_labels and description.times[time] == time
        return f"time step {time}" if is_counted else description.time_label(time)

    @property
    def coarseness(self) -> NDArray[np.float64]:
        """How many of the data's own samples one of these stands for, along x, y and z."""
        full = self.block.field.grid
        ratios = np.divide(self.grid.spacing, full.spacing) if full else np.ones(3)
        return np.where(np.array(self.grid.shape) > 1, ratios, 1)

    @property
    def is_finest(self) -> bool:
        return bool(self.coarseness.max() < WORTH_READING)

    @property
    def unaveraged(self) -> "Look":
        """For measuring, where the block is not too large for that."""
        grid = self.block.grid
        is_small = grid and grid.samples <= _MOST_MEASURED
        return replace(self, values=self.block.values, grid=grid) if grid and is_small else self

    def lightened(self) -> "Look":
        """Without its hold on the block's own values, which may be a whole file's."""
        block = copy(self.block)
        for name in ("stored", "scalars", "values"):
            vars(block).pop(name, None)
        return replace(self, block=block)

    @property
    def spacing(self) -> tuple[float, ...]:
        """Along the array's axes. Degrees and metres cannot be compared, so each counts alike."""
        return self.grid.spacing[::-1] if self.is_even else (1.0, 1.0, 1.0)

    @property
    def is_even(self) -> bool:
        return len({u for u, n in zip(self.grid.units, self.grid.shape, strict=True) if n > 1}) == 1

    @property
    def resolution(self) -> str:
        if self.block.grid is None:
            return f"{dimensions(self.grid.shape)} points sampled from the mesh"
        if self.is_finest:
            return "full resolution"
        each = dimensions(self.coarseness.round(1))
        return f"level {self.level}, " * bool(self.level) + f"one sample for {each} voxels"

    def box(self, low: ArrayLike, high: ArrayLike, within: Region) -> Region:
        """The full grid's indices between two corners, given in x, y, z indices of this look."""
        full = self.block.field.grid or self.grid
        first = full.to_index(self.grid.origin)
        ends = first + np.array([low, high]) * self.coarseness
        least, most = np.transpose(within)
        starts = np.clip(np.floor(ends[0]), least, most - 1).astype(int)
        stops = np.clip(np.ceil(ends[1]) + 1, starts + 1, most).astype(int)
        x, y, z = zip(starts.tolist(), stops.tolist(), strict=True)
        return x, y, z


def binned(block: Block, coarseness: NDArray[np.float64] | None = None) -> Look:
    grid, values = block.grid, block.values
    assert grid
    factors = np.ones(3, int) if coarseness is None else np.maximum(coarseness, 1).astype(int)
    lengths = np.array(grid.spacing if len(set(grid.units)) == 1 else (1, 1, 1))
    while np.ceil(grid.shape / factors).prod() > 2 * MOST_SAMPLES:
        sides = np.where(grid.shape > 8 * factors, factors * lengths, inf)
        factors += sides <= 1.2 * sides.min()
    if (factors == 1).all():
        return Look(block, values, grid)
    fx, fy, fz = factors.tolist()
    coarse = grid.strided((fx, fy, fz))
    if block.is_labels:
        return Look(block, values[::fz, ::fy, ::fx], coarse)
    for axis, factor in enumerate((fz, fy, fx)):
        starts = np.arange(0, values.shape[axis], factor)
        counts = np.diff(starts, append=values.shape[axis]).astype(np.float32)
        values = np.add.reduceat(values, starts, axis, dtype=np.float32)
        values /= np.expand_dims(counts, [other for other in range(3) if other != axis])
    x, y, z = grid.to_world((factors - 1) / 2).tolist()
    return Look(block, values, replace(coarse, origin=(x, y, z)))


def sampled(block: Block) -> Look:
    """Of a mesh."""
    voxels = voxels_of(block)
    nz, ny, nx = voxels.values.shape
    dz, dy, dx = voxels.spacing
    x, y, z = (block.bounds[0] + np.array([dx, dy, dz]) / 2).tolist()
    grid = Grid((nx, ny, nz), (dx, dy, dz), (x, y, z), units=(block.length_units,) * 3)
    return Look(block, voxels.values, grid)
