"""A formula as steps that each read a window of what they are computed from."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.derived.fields import DerivedField, is_difference
from ocula.sources.base import Cost, Field, Level, Source
from ocula.sources.grid import Grid, Region
from ocula.sources.meter import Meter
from ocula.sources.planning import EVERY, Planner
from ocula.sources.reader import Reader

Array = NDArray[Any]
Window = tuple[range, ...]
"""The indices of one level along x, y and z; empty on a mesh, which is read whole."""


@dataclass(frozen=True)
class Part:
    time: int
    window: Window
    level: int
    meter: Meter

    def along(self, axis: int, indices: range) -> "Part":
        return replace(self, window=(*self.window[:axis], indices, *self.window[axis + 1 :]))

    @property
    def region(self) -> Region:
        x, y, z = ((own[0], own[-1] + 1) for own in self.window)
        return x, y, z

    @property
    def stride(self) -> tuple[int, int, int]:
        x, y, z = (own.step for own in self.window)
        return x, y, z


class Node:
    """Its field has the grid that the file gives; `grid` has the user's corrections too."""

    field: DerivedField
    levels: tuple[Level, ...]
    weight: int
    """How many floats it holds for each sample while it works."""
    collapsed: frozenset[int] = frozenset()
    """The axes that a statistic was taken along."""

    def __init__(self, of: "Node", **changes: Any) -> None:
        self.of = of
        self.field = replace(of.field, **changes)
        self.levels, self.weight, self.collapsed = of.levels, of.weight, of.collapsed

    def remark(self, *sentences: str) -> None:
        remarks = dict.fromkeys([*self.field.remarks, *filter(None, sentences)])
        self.field = replace(self.field, remarks=tuple(remarks))

    def grid(self, level: int = 0) -> Grid:
        return self.of.grid(level)

    def read(self, part: Part) -> Array:
        """Floats, indexed as a source's are; the caller must not write to them."""
        raise NotImplementedError

    def cost(self, part: Part) -> Cost:
        return self.of.cost(part)


class Stored(Node):
    def __init__(self, source: Source, own: Field, corrected: Field) -> None:
        self._source, self._corrected = source, corrected
        self._planner = Planner(source, own) if own.grid else None
        self.levels, self.weight = source.levels(own.name), own.components + 1
        same: dict[str, Any] = {one.name: getattr(own, one.name) for one in fields(own)}
        field = DerivedField(**same, is_difference=is_difference(own), like=own)
        dtype = np.result_type(own.dtype, np.float32).name
        self.field = replace(field, dtype=dtype, units=corrected.units, range=None)

    def grid(self, level: int = 0) -> Grid:
        assert self._planner and self._corrected.grid
        return self._planner.placed(level, self._corrected.grid)

    def read(self, part: Part) -> Array:
        source, name = self._source, self._corrected.name
        part.meter.check()
        if not part.window:
            values = source.read(name, part.time)
        elif isinstance(source, Reader) and (part.stride != EVERY or self._is_large(source)):
            values = source.sample(name, part.time, part.region, part.stride, part.meter)
        else:
            values = source.read(name, part.time, part.region, part.level, part.meter)
            values = values[tuple(slice(None, None, step) for step in part.stride[::-1])]
        return values.astype(self.field.dtype, copy=False)

    def _is_large(self, source: Reader) -> bool:
        """Whether the file can be read in parts, and is better not held beside the result."""
        (level,) = self.levels
        size = self.field.samples * self.field.sample_bytes
        return level.chunk != level.grid.shape and size > source.memory // 8

    def cost(self, part: Part) -> Cost:
        region = part.region if part.window else None
        return self._source.cost(self._corrected.name, region, part.level)


def total(costs: list[Cost], times: int = 1) -> Cost:
    return Cost(times * sum(one.bytes for one in costs), times * sum(one.chunks for one in costs))


def as_new(**changes: Any) -> dict[str, Any]:
    """The changes to a field that make it another quantity, and no copy of the same."""
    return {"role": "value", "long_name": "", "labels": {}, "like": None} | changes
