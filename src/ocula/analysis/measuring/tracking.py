"""Finding a thing again at the next time step."""

import numpy as np

from ocula.analysis.measuring.components import Component, connected, objects
from ocula.analysis.measuring.distances import distances, is_globe
from ocula.analysis.measuring.sizes import Array
from ocula.sources.grid import Grid

_CALM = 0.4
"""How much slower than the ring around it an eye is, at the least."""
_ALIKE = 4
"""How many times larger or smaller a piece may be than the one that it is taken for."""


class Follower:
    """Starts with a piece by its rank in size. From then on it takes the piece that overlaps it
    most or, where none does, the nearest of about its size."""

    def __init__(self, rank: int = 1) -> None:
        self._rank = rank
        self._last: tuple[Component, Array] | None = None
        self.leaps = 0
        """How often nothing overlapped."""

    def find(self, mask: Array, grid: Grid, values: Array) -> Component | None:
        pieces = connected(mask)
        found = self._chosen(pieces, objects(pieces, grid, values), grid)
        if found:
            self._last = found, pieces == found.label
        return found

    def _chosen(self, pieces: Array, found: list[Component], grid: Grid) -> Component | None:
        if self._last is None:
            return found[self._rank - (self._rank > 0)] if abs(self._rank) <= len(found) else None
        last, where = self._last
        alike = [one for one in found if 1 / _ALIKE <= one.volume / last.volume <= _ALIKE]
        shared = np.bincount(pieces[where], minlength=len(found) + 1)
        best = max(found, key=lambda one: shared[one.label], default=None)
        # A speck that lies where the thing was is not the thing, if that has moved on.
        if best and shared[best.label] and (best.volume >= last.volume / _ALIKE or not alike):
            return best
        self.leaps += bool(alike)
        away = [distances(one.center, last.center, is_globe(grid)) for one in alike]
        return alike[int(np.argmin(away))] if alike else None


def storm_eye(values: Array, grid: Grid, is_pressure: bool) -> Array | None:
    """Its fractional x, y, z index, judged over the lower half of the air: the lowest pressure, or
    the calm that lies deepest within a ring of wind. None where there is no such ring."""
    is_upright = (grid.axes[2][2] > 0) != grid.z_down
    levels = np.arange(len(values))[:: 1 if is_upright else -1][: (len(values) + 1) // 2]
    lower = np.ma.masked_invalid(values[levels].astype(float))
    if is_pressure:
        lower -= lower.mean(axis=(1, 2), keepdims=True)
    # The median leaves out the levels that lie under the ground.
    plan = np.ma.median(lower, axis=0)  # type: ignore[no-untyped-call]
    if not plan.count():
        return None
    if is_pressure:
        depth = (plan.max() - plan).filled(0)
    else:
        speeds = plan.filled(0)
        ring = np.minimum.reduce([
            np.flip(np.maximum.accumulate(np.flip(speeds, way), axis), way)
            for axis in (0, 1)
            for way in ((), axis)
        ])  # fmt: skip
        depth = (ring - plan).filled(0)
        if depth.max() <= _CALM * ring.flat[depth.argmax()] or depth.max() < speeds.max() / 5:
            return None
    pieces = connected(depth[None] >= 0.9 * depth.max())[0]
    y, x = np.argwhere(pieces == pieces.flat[depth.argmax()]).mean(axis=0)
    return np.array([x, y, levels[len(levels) // 2]])
