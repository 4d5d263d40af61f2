"""The finest samples of a field that fit a budget, found by arithmetic before anything is read."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Field, Source
from ocula.sources.grid import Grid, Region, Shape
from ocula.sources.reader import Reader

EVERY: Shape = 1, 1, 1
_FEWEST = 8
"""A level with fewer samples than this across a region makes no picture of it."""
_GROWTH_ROUNDS = 16


@dataclass(frozen=True)
class Plan:
    level: int
    window: Region
    """In that level's own indices."""
    stride: Shape
    bytes: int
    """Held once it is read."""
    cost: int
    """Decoded to read it, counting whole chunks."""
    chunk_bytes: int

    @property
    def shape(self) -> Shape:
        return _shape(self.window, self.stride)

    @property
    def face(self) -> int:
        return prod(self.shape) // min(self.shape)


@dataclass(frozen=True)
class Limit:
    memory: float
    transfer: float = inf
    face: float = inf
    """Samples in the largest plane."""

    def allows(self, plan: Plan) -> bool:
        is_held = max(plan.bytes, plan.chunk_bytes) <= self.memory
        return is_held and plan.cost <= self.transfer and plan.face <= self.face

    def share(self, count: float) -> "Limit":
        return Limit(self.memory / count, self.transfer / count, self.face)


class Planner:
    """Of one field. A `region` is in the full grid's indices, and a `window` in a level's."""

    def __init__(self, source: Source, field: Field) -> None:
        assert field.grid
        self.source, self.field, self.grid = source, field, field.grid
        self.levels = source.levels(field.name)
        # Only the samples that are picked leave a local file, whatever it decodes on the way.
        self._is_file = isinstance(source, Reader)
        units = {unit for unit, n in zip(self.grid.units, self.grid.shape, strict=True) if n > 1}
        self._lengths = np.array(self.grid.spacing if len(units) == 1 else EVERY, dtype=float)

    def placing(self, level: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """In the full grid's indices: where a level's first sample lies, and its step."""
        grid = self.levels[level].grid
        return self.grid.to_index(grid.origin).round(6), np.divide(grid.spacing, self.grid.spacing)

    def nearest(self, level: int, axis: int, index: float) -> int:
        first, step = self.placing(level)
        own = int(np.floor((index - first[axis]) / step[axis] + 0.5))
        return min(max(own, 0), self.levels[level].grid.shape[axis] - 1)

    def window(self, level: int, region: Region) -> Region:
        """The samples that lie within a region, or the nearest where none does."""
        first, step = self.placing(level)
        spans = []
        for axis, count in enumerate(self.levels[level].grid.shape):
            start, stop = region[axis]
            ends = np.ceil((np.array([start, stop]) - 0.5 - first[axis]) / step[axis])
            low, high = ends.clip(0, count).astype(int).tolist()
            low, high = low * (start > 0), count if stop == self.grid.shape[axis] else high
            middle = self.nearest(level, axis, (start + stop - 1) / 2)
            spans.append((low, high) if low < high else (middle, middle + 1))
        return _region(spans)

    def part(self, level: int, window: Region, region: Region) -> Region | None:
        """The indices of a region whose nearest samples a window has; None where it has all."""
        first, step = self.placing(level)
        spans = []
        for axis, (least, most) in enumerate(self.window(level, region)):
            (start, stop), (low, high) = region[axis], window[axis]
            ends = np.ceil((first[axis] + (np.array([low, high]) - 0.5) * step[axis]).round(6))
            begin, end = ends.clip([start, start + 1], [stop - 1, stop]).astype(int).tolist()
            begin, end = start if low <= least else begin, stop if high >= most else end
            spans.append((begin, max(end, begin + 1)))
        return None if tuple(spans) == region else _region(spans)

    def placed(self, level: int, full: Grid) -> Grid:
        """A level's grid, where the user may have corrected the full one."""
        if level == 0:
            return full
        grid = replace(self.levels[level].grid, units=full.units)
        if full.spacing == self.grid.spacing:
            return grid
        first, step = self.placing(level)
        (x, y, z), (dx, dy, dz) = full.to_world(first).tolist(), (step * full.spacing).tolist()
        return replace(grid, origin=(x, y, z), spacing=(dx, dy, dz))

    def priced(self, level: int, window: Region, stride: Shape = EVERY) -> Plan:
        size = prod(_shape(window, stride)) * self.field.sample_bytes
        if self._is_file:
            return Plan(level, window, stride, size, size, 0)
        cost = self.source.cost(self.field.name, window, level)
        chunk = prod(self.levels[level].chunk) * self.field.sample_bytes
        return Plan(level, window, stride, size, cost.bytes, min(chunk, cost.bytes))

    def ladder(self, region: Region, plane: tuple[int, int] | None = None) -> Iterator[Plan]:
        """All of a region, or one plane of it, ever more coarsely: by level, and then by stride."""
        last = None
        for level in range(len(self.levels)):
            window = self._window(level, region, plane)
            if last and not _makes_a_picture(_shape(window), region, plane):
                break
            yield (last := self.priced(level, window))
        assert last
        lengths = self._lengths * self.placing(last.level)[1]
        for stride in _strides(last.shape, lengths):
            yield self.priced(last.level, last.window, stride)

    def finest(
        self,
        region: Region,
        limit: Limit,
        plane: tuple[int, int] | None = None,
        level: int | None = None,
    ) -> Plan | None:
        """All of a region, or a slab about one plane of it; None where no such read fits."""
        if level is None:
            plans = self.ladder(region, plane)
        else:
            plans = iter([self.priced(level, self._window(level, region, plane))])
        found = next(filter(limit.allows, plans), None)
        return self._thickened(found, region, plane[0], limit) if found and plane else found

    def narrowed(
        self,
        region: Region,
        limit: Limit,
        focus: NDArray[Any],
        plane: tuple[int, int] | None = None,
        level: int | None = None,
    ) -> Plan:
        """The largest box about a place that fits; one chunk, which does not, where none does."""
        if level is None:
            level = max(plan.level for plan in self.ladder(region, plane))
        bounds = np.array(self._window(level, region, plane))
        middle = [self.nearest(level, axis, focus[axis]) for axis in range(3)]
        middle = np.clip(middle, bounds[:, 0], bounds[:, 1] - 1).tolist()
        chunk = np.array(self._chunk(level))[:, None]
        lengths = self._lengths * self.placing(level)[1]

        def priced(box: NDArray[Any]) -> Plan:
            return self.priced(level, _region(box.clip(bounds[:, :1], bounds[:, 1:]).tolist()))

        def cube(reach: int) -> NDArray[Any]:
            half = (reach * lengths.min() / lengths).astype(int)
            ends = np.array([middle - half, middle + half]).T
            return np.asarray((ends // chunk + (0, 1)) * chunk)

        reaches = range(int((np.ptp(bounds, axis=1) * lengths).max() / lengths.min()) + 1)
        fitting = bisect_right(reaches, False, key=lambda n: not limit.allows(priced(cube(n))))
        box = cube(max(fitting - 1, 0))
        for _ in range(_GROWTH_ROUNDS * (fitting > 0)):
            for axis in np.argsort(np.multiply(priced(box).shape, lengths)):
                # The side that is nearer to the middle grows, unless it is at the edge.
                for side in np.argsort(np.abs(box[axis] - middle[axis] - 0.5)):
                    grown = box.copy()
                    grown[axis, side] += chunk[axis, 0] * (1 if side else -1)
                    if (plan := priced(grown)) != priced(box) and limit.allows(plan):
                        box = grown
                        break
        found = priced(box)
        return self._thickened(found, region, plane[0], limit) if plane else found

    def _chunk(self, level: int) -> Shape:
        return EVERY if self._is_file else self.levels[level].chunk

    def _window(self, level: int, region: Region, plane: tuple[int, int] | None) -> Region:
        spans = list(self.window(level, region))
        if plane:
            axis, index = plane
            own = min(max(self.nearest(level, axis, index), spans[axis][0]), spans[axis][1] - 1)
            spans[axis] = own, own + 1
        return _region(spans)

    def _thickened(self, plan: Plan, region: Region, axis: int, limit: Limit) -> Plan:
        """The neighbouring planes of the same chunks cost nothing more."""
        spans, side = list(plan.window), self._chunk(plan.level)[axis]
        start, (least, most) = spans[axis][0] // side * side, self.window(plan.level, region)[axis]
        spans[axis] = max(start, least), min(start + side, most)
        thick = self.priced(plan.level, _region(spans), plan.stride)
        return thick if limit.allows(thick) and thick.cost <= plan.cost else plan


def _region(spans: Any) -> Region:
    x, y, z = map(tuple, spans)
    return x, y, z


def _shape(window: Region, stride: Shape = EVERY) -> Shape:
    nx, ny, nz = (len(range(*ends, step)) for ends, step in zip(window, stride, strict=True))
    return nx, ny, nz


def _makes_a_picture(shape: Shape, region: Region, plane: tuple[int, int] | None) -> bool:
    axes = [axis for axis in range(3) if not plane or axis != plane[0]]
    own, full = (np.take(counts, axes) for counts in (shape, _shape(region)))
    return bool((own >= full.clip(max=2)).all() and own.max() >= min(full.max(), _FEWEST))


def _strides(shape: Shape, lengths: NDArray[Any]) -> Iterator[Shape]:
    """Each lengthens the shortest step, so that voxels become cubes; a thin axis is spared."""
    stride = [1, 1, 1]
    while axes := [axis for axis in (2, 1, 0) if shape[axis] > _FEWEST * stride[axis]]:
        axis = min(axes, key=lambda axis: stride[axis] * lengths[axis])
        stride[axis] += 1 + stride[axis] // 16
        yield stride[0], stride[1], stride[2]
