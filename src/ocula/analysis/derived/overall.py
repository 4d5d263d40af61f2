"""One number for all of a field at a time step, such as the maximum that it is divided by."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ocula.analysis.derived.kept import Kept
from ocula.analysis.derived.nodes import Array, Node, Part
from ocula.analysis.derived.reductions import WORDS, changes_of
from ocula.analysis.measuring.sizes import cells_of
from ocula.sources.base import Cost
from ocula.state.derived import Reduce

_SLAB = 2**21


class Overall(Node):
    """It is read as a field that has that number everywhere."""

    def __init__(self, of: Node, how: Reduce, kept: Kept) -> None:
        super().__init__(of, **changes_of(of, how))
        self._statistic, self._kept = how.statistic, kept
        says = f"The {WORDS[how.statistic]} is of all of {of.field.name}"
        if how.statistic in ("mean", "std") and not of.field.grid:
            says += f", each {of.field.location} counting equally"
        elif how.statistic in ("mean", "std") and cells_of(of.grid()).varies:
            says += ", weighted by the cells' sizes"
        self.remark(f"{says}.")

    def read(self, part: Part) -> Array:
        found = self._kept.get((self.field.mark, part.time, part.level), partial(self._all, part))
        shape = [*map(len, part.window[::-1])] or [self.field.samples]
        return np.broadcast_to(found.astype(self.field.dtype), shape)

    def cost(self, part: Part) -> Cost:
        return self.of.cost(self._whole(part))

    def _whole(self, part: Part) -> Part:
        shape = self.levels[part.level].grid.shape if part.window else ()
        return replace(part, window=tuple(map(range, shape)))

    def _pieces(self, part: Part) -> Iterator[tuple[Array, Array]]:
        whole = self._whole(part)
        if not whole.window:
            yield self.of.read(whole), np.ones(1)
            return
        grid = self.grid(part.level)
        (nx, ny, nz), cells = grid.shape, cells_of(grid)
        for start in range(0, nz, depth := max(_SLAB // (nx * ny), 1)):
            planes = range(start, min(start + depth, nz))
            yield self.of.read(whole.along(2, planes)), cells.of(slice(start, planes.stop))

    def _all(self, part: Part) -> Array:
        rows = []
        for values, sizes in self._pieces(part):
            known = np.isfinite(values)
            own, weights = values[known].astype(float), np.broadcast_to(sizes, known.shape)[known]
            if weights.sum() > 0:
                mean = np.average(own, weights=weights)
                spread = np.average((own - mean) ** 2, weights=weights)
                rows.append((own.min(), own.max(), own.sum(), mean, spread, weights.sum()))
        if not rows:
            return np.array(np.nan)
        lows, highs, sums, means, spreads, weights = np.transpose(rows)
        mean = np.average(means, weights=weights)
        std = np.sqrt(np.average(spreads + (means - mean) ** 2, weights=weights))
        found = {"min": lows.min(), "max": highs.max(), "sum": sums.sum(), "mean": mean, "std": std}
        return np.array(found[self._statistic])
