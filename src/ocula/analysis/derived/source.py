"""A source with derived fields beside its own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ocula.analysis.derived.building import Builder
from ocula.analysis.derived.nodes import Array, Node, Part
from ocula.errors import OculaError, Refusal
from ocula.sources.base import Cost, Description, Level
from ocula.sources.grid import Region, Shape
from ocula.sources.meter import Meter
from ocula.sources.planning import EVERY
from ocula.sources.reader import Reader
from ocula.sources.tiles import Window, gather
from ocula.state.derived import Derived
from ocula.wording import byte_size

_MOST_AT_WORK = 2**28
"""Bytes of intermediate results; a larger read is computed a tile at a time."""
_LEAST_TILE = 2**12


class Deriving:
    """What is not about a derived field is left to the source itself."""

    def __init__(self, builder: Builder, derived: Sequence[Derived], memory: int) -> None:
        self._source, self._kept, self._memory = builder.source, builder.kept, memory
        self.nodes: dict[str, Node] = {}
        self.faults: dict[str, str] = {}
        """Why a definition does not fit this data, by its name."""
        own = self._source.describe()
        for one in derived:
            if any(field.name == one.name for field in own.fields):
                continue
            try:
                node = self.nodes[one.name] = builder.build(one.formula)
            except OculaError as error:
                self.faults[one.name] = str(error)
                continue
            others = {other.name: other.formula for other in derived if other is not one}
            caption = builder.caption(one, others)
            node.field = replace(node.field, name=one.name, long_name=caption)
        fields = (*own.fields, *(node.field for node in self.nodes.values()))
        self._description = replace(own, fields=fields)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._source, name)

    def describe(self) -> Description:
        return self._description

    def levels(self, field: str) -> tuple[Level, ...]:
        return self.nodes[field].levels if field in self.nodes else self._source.levels(field)

    def cost(self, field: str, region: Region | None = None, level: int = 0) -> Cost:
        if field not in self.nodes:
            return self._source.cost(field, region, level)
        node = self.nodes[field]
        return node.cost(_part(node, 0, region, EVERY, level, Meter()))

    def read(
        self,
        field: str,
        time: int = 0,
        region: Region | None = None,
        level: int = 0,
        meter: Meter | None = None,
    ) -> Array:
        if field not in self.nodes:
            return self._source.read(field, time, region, level, meter)
        node = self.nodes[field]
        part = _part(node, time, region, EVERY, level, meter or Meter())
        if not isinstance(self._source, Reader):
            return self._computed(node, part)
        key = node.field.mark, None if node.field.period else time, part.window
        return self._kept.get(key, partial(self._computed, node, part))

    def pyvista_file(self, field: str, time: int = 0) -> Path | None:
        return None if field in self.nodes else self._source.pyvista_file(field, time)

    def _computed(self, node: Node, part: Part) -> Array:
        field = node.field
        samples = prod(map(len, part.window)) if part.window else field.samples
        each = node.weight * np.dtype(field.dtype).itemsize
        needed = samples * (field.sample_bytes if part.window else each)
        if needed > self._memory:
            raise Refusal(
                f"Computing {field.name} needs {byte_size(needed)} of memory, over the limit of "
                f"{byte_size(self._memory)}. Raise the limit with --memory if the machine has room."
            )
        room = min(self._memory // 2, _MOST_AT_WORK)
        if not part.window or samples * each <= room:
            return np.ascontiguousarray(node.read(part), field.dtype)

        def tile(window: Window) -> Array:
            ranges = tuple(range(own.start, own.stop, own.step) for own in window[::-1])
            return node.read(replace(part, window=ranges))

        is_file = isinstance(self._source, Reader)
        chunk = EVERY if is_file else node.levels[part.level].chunk
        most = max(room // each, _LEAST_TILE) * prod(part.stride) * field.sample_bytes
        return gather(tile, field, part.region, part.stride, chunk, part.meter, most)


@Reader.register
class DerivingFile(Deriving):
    """Of a local file, which can be read with a stride."""

    _source: Reader

    def sample(self, field: str, time: int, region: Region, stride: Shape, meter: Meter) -> Array:
        if field not in self.nodes:
            return self._source.sample(field, time, region, stride, meter)
        node = self.nodes[field]
        return self._computed(node, _part(node, time, region, stride, 0, meter))


def deriving(builder: Builder, derived: Sequence[Derived], memory: int) -> Any:
    """A `Source`, and a `Reader` too where the builder's own is."""
    kind = DerivingFile if isinstance(builder.source, Reader) else Deriving
    return kind(builder, derived, memory)


def _part(
    node: Node, time: int, region: Region | None, stride: Shape, level: int, meter: Meter
) -> Part:
    if node.field.grid is None:
        return Part(time, (), level, meter)
    if not 0 <= level < len(node.levels):
        raise Refusal(f"{node.field.name} has no level {level}.")
    whole = node.levels[level].grid.whole
    for axis, (start, stop), (_, count) in zip("xyz", region or whole, whole, strict=True):
        if not 0 <= start < stop <= count:
            raise Refusal(f"The {axis} range {start} to {stop} is not within 0 to {count}.")
    window = tuple(range(*ends, step) for ends, step in zip(region or whole, stride, strict=True))
    return Part(time, window, level, meter)
