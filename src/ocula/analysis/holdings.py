"""The arrays that planned reads gave, kept within the memory budget."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

from numpy.typing import NDArray

from ocula.analysis.budgets import Pace
from ocula.analysis.derived.fields import mark_of
from ocula.errors import Refusal
from ocula.sources.grid import Region
from ocula.sources.meter import Meter
from ocula.sources.planning import EVERY, Planner
from ocula.sources.reader import Reader
from ocula.sources.tiles import TILE_BYTES, Window, gather, stepping
from ocula.state.reads import Read
from ocula.wording import byte_size


@dataclass(frozen=True)
class Held:
    values: NDArray[Any]
    chunks: int
    absent: int


class Holdings:
    def __init__(self, memory: int, make_room: Callable[[int], None]) -> None:
        """`make_room` is told how many bytes are coming, before they are read."""
        self.paces: dict[str, Pace] = defaultdict(Pace)
        self._memory, self._make_room = memory, make_room
        self._held: dict[Read, Held] = {}
        self._marks: dict[tuple[str, str], str] = {}

    @property
    def bytes(self) -> int:
        return sum(held.values.nbytes for held in self._held.values())

    def has(self, read: Read) -> bool:
        return read in self._held

    def drop_oldest(self) -> Read | None:
        if oldest := next(iter(self._held), None):
            del self._held[oldest]
        return oldest

    def fetch(self, planner: Planner, read: Read, meter: Meter | None = None) -> Held:
        name, mark = (read.data.source, read.data.field), mark_of(planner.field)
        if self._marks.get(name, mark) != mark:
            # A derived field has been defined anew under its old name.
            self._held = {
                r: h for r, h in self._held.items() if (r.data.source, r.data.field) != name
            }
        self._marks[name] = mark
        held = self._held.pop(read, None) or self._obtain(planner, read, meter or Meter())
        self._held[read] = held
        return held

    def _obtain(self, planner: Planner, read: Read, meter: Meter) -> Held:
        size = prod(read.shape) * planner.field.sample_bytes
        if size > self._memory:
            raise Refusal(
                f"This view holds {byte_size(size)} of {read.data.field}, over the limit of "
                f"{byte_size(self._memory)}. Raise the limit with --memory if the machine has room."
            )
        outer = next((other for other in self._held if _contains(other, read)), None)
        if outer:
            self._held[outer] = self._held.pop(outer)
        self._make_room(size)
        if outer in self._held:
            ends = zip(read.window, outer.window, read.stride, strict=True)
            window = [slice(start - at, stop - at, step) for (start, stop), (at, _), step in ends]
            return Held(self._held[outer].values[tuple(window[::-1])].copy(), 0, 0)
        started = time.perf_counter()
        values = _read(planner, read, meter, self._memory)
        if planner.source.is_remote and meter.moved:
            cost = planner.priced(read.level, read.window).cost
            self.paces[read.data.source].observe(cost, time.perf_counter() - started, meter.latency)
        return Held(values, meter.chunks, meter.absent)


def _contains(outer: Read, inner: Read) -> bool:
    if outer.data.but(region=inner.data.region) != inner.data:
        return False
    pairs = zip(outer.window, inner.window, strict=True)
    is_within = all(low <= start and stop <= high for (low, high), (start, stop) in pairs)
    return is_within and (outer.level, outer.stride) == (inner.level, EVERY)


def _read(planner: Planner, read: Read, meter: Meter, memory: int) -> NDArray[Any]:
    source, field, step = planner.source, planner.field, read.data.time
    if isinstance(source, Reader):
        return source.sample(field.name, step, read.window, read.stride, meter)
    if read.stride == EVERY:
        return source.read(field.name, step, read.window, read.level, meter)

    def tile(window: Window) -> NDArray[Any]:
        z, y, x = ((part.start, part.stop) for part in window)
        region: Region = x, y, z
        return source.read(field.name, step, region, read.level, meter)[stepping(window)]

    chunk = planner.levels[read.level].chunk
    return gather(tile, field, read.window, read.stride, chunk, meter, min(TILE_BYTES, memory))
