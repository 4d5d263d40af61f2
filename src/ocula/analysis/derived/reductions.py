"""A statistic over time, read a step at a time, or along an axis, read a slab at a time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod
from typing import Any

import numpy as np

from ocula.analysis.derived import periods, units
from ocula.analysis.derived.gathering import known_median, reduced, slope
from ocula.analysis.derived.kept import Kept
from ocula.analysis.derived.nodes import Array, Node, Part, as_new, total
from ocula.analysis.measuring.sizes import widths
from ocula.errors import Refusal
from ocula.sources.base import Cost, Description, Level
from ocula.sources.grid import Grid
from ocula.state.derived import Reduce
from ocula.wording import plural

WORDS = {
    "mean": "mean", "min": "minimum", "max": "maximum", "sum": "sum", "integral": "integral",
    "std": "standard deviation", "anomaly": "anomaly", "median": "median", "trend": "trend",
}  # fmt: skip
_PER = {"yr": "year", "": "unit of time"}
_SLAB = 2**21


class OverTime(Node):
    def __init__(self, of: Node, how: Reduce, description: Description, kept: Kept) -> None:
        if of.field.period:
            raise Refusal(f"{of.field.name} is the same at every time step already.")
        self._how, self._kept, self._steps = how, kept, periods.steps_of(how, description)
        self._months = periods.months_of(description) if how.by_month else []
        period, count = periods.period_of(how, self._steps, description), len(self._steps)
        is_moving = how.by_month or how.running
        super().__init__(of, **changes_of(of, how), by_month=how.by_month)
        self.field = replace(self.field, period="" if is_moving else period)
        self.weight += 10 * of.field.components
        word = WORDS[how.statistic]
        if how.statistic == "median":
            self.weight += 3 * count
        if how.statistic == "trend":
            self._clock, per = periods.clock_of(description)
            unit = f"{of.field.units}/{per}" if of.field.units and per else ""
            self.field = replace(self.field, units=unit, is_difference=True)
            self.remark(f"It is a least-squares slope, per {_PER.get(per, per)}.")
        if how.running and how.running > count:
            raise Refusal(f"There are only {count} time steps, and not {how.running}.")
        if how.running:
            self.remark(
                f"The {word} is of {how.running} steps around each, and of fewer at the ends."
            )
        elif how.by_month:
            if lacking := set(self._months) - {self._months[step] for step in self._steps}:
                raise Refusal(f"That period has no {periods.season((min(lacking),))}.")
            self.remark(f"The {word} is of each calendar month, from {period}.")
        elif count > 1:
            equally = ", each counting equally" * (how.statistic in ("mean", "std"))
            self.remark(f"The {word} is of {plural(count, 'time step')} ({period}){equally}.")

    def steps(self, time: int) -> tuple[int, ...]:
        if running := self._how.running:
            return tuple(self._steps[max(time - running // 2, 0) : time + (running + 1) // 2])
        months = self._months
        return tuple(step for step in self._steps if not months or months[step] == months[time])

    def read(self, part: Part) -> Array:
        key = self.field.mark, self.steps(part.time), part.window, part.level
        return self._kept.get(key, partial(self._reduced, part))

    def _reduced(self, part: Part) -> Array:
        steps, statistic = self.steps(part.time), self._how.statistic
        arrays = (self.of.read(replace(part, time=step)) for step in steps)
        if statistic == "median":
            found = known_median(np.stack(list(arrays), axis=-1))
        elif statistic == "trend":
            found = slope(arrays, [self._clock[step] for step in steps])
        else:
            found = reduced(((values, 1.0) for values in arrays), statistic)
        return found.astype(self.field.dtype)

    def cost(self, part: Part) -> Cost:
        most = max(self._months.count(month) for month in range(1, 13))
        return total([self.of.cost(part)], self._how.running or most or len(self._steps))


class AlongAxis(Node):
    def __init__(self, of: Node, how: Reduce) -> None:
        self._axis = axis = "xyz".index(how.over)
        if of.field.grid is None:
            raise Refusal(f"{of.field.name} is on a mesh, which has no rows along {how.over}.")
        full, count = of.grid(), of.field.grid.shape[axis]
        if full.places and axis < 2:
            raise Refusal(
                f"The rows of {of.field.name} are curved, and follow no parallel or meridian."
            )
        if count == 1:
            raise Refusal(f"{of.field.name} has only one sample along {how.over}.")
        first, last = int(how.first or 0), count - 1 if how.last is None else int(how.last)
        if not (-count <= min(first, last) <= max(first, last) < count):
            raise Refusal(f"The {how.over} indices run from 0 to {count - 1}.")
        first, last = sorted((first % count, last % count))
        self._statistic, self._span, self._scale = how.statistic, (first, last), 1.0
        grid = _flattened(of.field.grid, axis, of.field.grid)
        super().__init__(of, **changes_of(of, how), grid=grid, samples=grid.samples)
        if how.statistic == "integral":
            self._scale, unit = units.product((of.field.units, 1), (full.units[axis], 1))
            self.field = replace(self.field, units=unit)
        self.collapsed, self.weight = of.collapsed | {axis}, 12 * of.field.components
        self.levels = tuple(
            Level(_flattened(one.grid, axis, of.field.grid), _with(one.chunk, axis, 1))
            for one in of.levels
        )
        says = f"The {WORDS[how.statistic]} is of the {how.over} indices {first}–{last}"
        sizes = self._weights(full)[first : last + 1]
        if np.ptp(sizes) > 1e-4 * sizes.max() and how.statistic in ("mean", "std", "integral"):
            is_area = full.frame == "geographic" and axis == 1
            says += f", weighted by the cells' {'area' if is_area else 'thickness'}"
        self.remark(f"{says}.")

    def grid(self, level: int = 0) -> Grid:
        return _flattened(self.of.grid(level), self._axis, self.of.grid())

    def read(self, part: Part) -> Array:
        found = reduced(self._planes(part), self._statistic) * self._scale
        return np.expand_dims(found, 2 - self._axis).astype(self.field.dtype)

    def cost(self, part: Part) -> Cost:
        return self.of.cost(part.along(self._axis, self._indices(part.level)))

    def _planes(self, part: Part) -> Iterator[tuple[Array, float]]:
        axis, indices = self._axis, self._indices(part.level)
        grid, chunk = self.of.grid(part.level), self.of.levels[part.level].chunk[axis]
        sizes = self._weights(grid)
        if self._statistic == "sum":
            # A coarse level has fewer samples to add up.
            sizes = np.full(len(sizes), (self._span[1] - self._span[0] + 1) / len(indices))
        depth = max(_SLAB // prod(map(len, part.window)), 1)
        depth = depth - depth % chunk if depth > chunk else depth
        for start in range(indices[0] // depth * depth, indices.stop, depth):
            slab = range(max(start, indices[0]), min(start + depth, indices.stop))
            values = np.moveaxis(self.of.read(part.along(axis, slab)), 2 - axis, 0)
            yield from zip(values, sizes[slab.start : slab.stop].tolist(), strict=True)

    def _indices(self, level: int) -> range:
        full, own = self.of.grid(), self.of.grid(level)
        ends = np.zeros((2, 3))
        ends[:, self._axis] = self._span
        found = own.to_index(full.to_world(ends))[:, self._axis].round()
        first, last = found.clip(0, own.shape[self._axis] - 1).astype(int).tolist()
        return range(first, last + 1)

    def _weights(self, grid: Grid) -> Array:
        sizes = widths(grid, self._axis)
        if grid.frame == "geographic" and self._axis == 1 and self._statistic != "integral":
            rows = np.stack(np.broadcast_arrays(0, np.arange(len(sizes)), 0), axis=-1)
            return np.asarray(sizes * np.cos(np.radians(grid.to_world(rows)[:, 1])).clip(0))
        return sizes


def changes_of(of: Node, how: Reduce) -> dict[str, Any]:
    if how.statistic in ("mean", "min", "max", "median"):
        return {"role": "value"}
    return as_new(is_difference=of.field.is_difference or how.statistic == "std")


def _with(triple: Any, axis: int, value: Any) -> Any:
    return (*triple[:axis], value, *triple[axis + 1 :])


def _flattened(grid: Grid, axis: int, full: Grid) -> Grid:
    """With one sample along an axis, which lies where the full grid's first does."""
    start = full.to_index(grid.origin)
    start[axis] = 0
    x, y, z = full.to_world(start).tolist() if grid is not full else grid.origin
    thin = grid.cropped(_with(grid.whole, axis, (0, 1)))
    spacing = _with(grid.spacing, axis, full.spacing[axis])
    return replace(thin, origin=(x, y, z), spacing=spacing)
