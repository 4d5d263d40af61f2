"""What is computed from a place's neighbours is read with a margin, so that a part of it is the
same as that part of the whole."""

from typing import Any

import numpy as np

from ocula.analysis.derived.nodes import Array, Node, Part
from ocula.sources.base import Cost
from ocula.sources.grid import Grid


class Stencil(Node):
    """At a coarse level, or with a stride, the neighbours are those of that coarser lattice."""

    def reach(self, grid: Grid) -> list[int]:
        """How many samples of this grid are needed on each side, along x, y and z."""
        raise NotImplementedError

    def compute(self, values: Array, grid: Grid, wraps: bool) -> Array:
        """`wraps` says that the last longitude is next to the first."""
        raise NotImplementedError

    def read(self, part: Part) -> Array:
        wide, wraps = self._widened(part)
        grid = self.grid(part.level).cropped(wide.region).strided(wide.stride)
        values = self.of.read(wide)
        with np.errstate(all="ignore"):
            found = self.compute(values, grid, wraps)
        inner: list[Any] = [
            slice(at := outer.index(own[0]), at + len(own))
            for own, outer in zip(part.window, wide.window, strict=True)
        ]
        return np.ascontiguousarray(found[tuple(inner[::-1])], self.field.dtype)

    def cost(self, part: Part) -> Cost:
        return self.of.cost(self._widened(part)[0] if part.window else part)

    def _widened(self, part: Part) -> tuple[Part, bool]:
        grid, wraps = self.grid(part.level), False
        for axis, reach in enumerate(self.reach(grid.strided(part.stride))):
            own, count = part.window[axis], grid.shape[axis]
            first, last = own[0] - reach * own.step, own[-1] + reach * own.step
            if axis == 0 and (first < 0 or last >= count) and count % own.step == 0:
                wraps = goes_round(grid)
                first, last = (-1, count) if wraps else (first, last)
            first = first if first >= 0 else own[0] % own.step
            part = part.along(axis, range(first, min(last + 1, count), own.step))
        return part, wraps


def goes_round(grid: Grid) -> bool:
    step = grid.spacing[0]
    is_even = not grid.coordinates or np.allclose(np.diff(grid.offsets(0)), step, rtol=1e-3)
    return grid.frame == "geographic" and is_even and abs(grid.shape[0] * step - 360) < step / 2
