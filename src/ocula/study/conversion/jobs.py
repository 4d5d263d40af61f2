"""What one worker does. A job only names its files, so that it can go to another machine."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

import numpy as np
import tensorstore as ts
from numpy.typing import NDArray

from ocula.errors import OculaError
from ocula.settings import Settings
from ocula.sources import RawLayout, Region, Source, open_source
from ocula.sources.grid import Shape
from ocula.study.conversion.layout import tiles
from ocula.study.conversion.survey import Survey

_opening = Lock()


@dataclass(frozen=True)
class Origin:
    address: str = field(repr=False)
    raw: RawLayout | None
    settings: Settings
    run: str = field(default_factory=lambda: uuid4().hex)
    """A worker outlives a conversion, and must not answer the next from what it holds."""

    def open(self) -> Source:
        with _opening:
            return _opened(self)


@lru_cache(maxsize=1)
def _opened(origin: Origin) -> Source:
    return open_source(origin.address, origin.raw, settings=origin.settings)


def forget_sources() -> None:
    _opened.cache_clear()


def open_array(path: Path, metadata: dict[str, Any] | None = None) -> Any:
    """With `metadata`, it is made."""
    spec = {
        "driver": "zarr3",
        "kvstore": {"driver": "file", "path": f"{path}/"},
        # Otherwise a chunk of zeros could not be told from one that was lost.
        "store_data_equal_to_fill_value": True,
        "context": {"file_io_sync": False},
    }
    if metadata:
        return ts.open(spec | {"metadata": metadata}, create=True).result()
    if not path.is_dir():
        raise OculaError(f"A worker cannot see {path.parent}; it must be on a shared disk.")
    return ts.open(spec, open=True).result()


@dataclass(frozen=True)
class Copy:
    """Part of one field at one time, into the finest level."""

    origin: Origin
    field: str
    time: int
    region: Region
    array: Path
    channels: dict[int, tuple[int, ...]]
    """For each component: its channel, and its indices before z, y and x."""
    tile: Shape
    every: int
    """One row in this many is kept for the survey."""

    def run(self) -> Survey:
        values, array = (
            self.origin.open().read(self.field, self.time, self.region),
            open_array(self.array),
        )
        values = values.reshape(*values.shape[:3], -1)
        survey = Survey()
        for tile in tiles(self.region, self.tile):
            ends = zip(tile, self.region, strict=True)
            x, y, z = (slice(start - first, stop - first) for (start, stop), (first, _) in ends)
            for component, (channel, leading) in enumerate(self.channels.items()):
                part = values[z, y, x, component].astype(array.dtype.numpy_dtype, copy=False)
                array[(*leading, *_window(tile))] = part
                survey.look_at(channel, part, tile, self.every)
        return survey


@dataclass(frozen=True)
class Shrink:
    """One tile of one channel at one time, from the level before."""

    finer: Path
    array: Path
    leading: tuple[int, ...]
    region: Region
    halving: Shape
    is_discrete: bool

    def run(self) -> Survey:
        finer, factors = open_array(self.finer), self.halving[::-1]
        spans = zip(_window(self.region), factors, finer.shape[-3:], strict=True)
        window = (slice(span.start * by, min(span.stop * by, size)) for span, by, size in spans)
        values = finer[(*self.leading, *window)].read().result()
        shrunk = _shrunk(values, factors, "mode") if self.is_discrete else _mean(values, factors)
        open_array(self.array)[(*self.leading, *_window(self.region))] = shrunk
        return Survey()


def _window(region: Region) -> tuple[slice, ...]:
    return tuple(slice(*span) for span in reversed(region))


def _shrunk(values: NDArray[Any], factors: tuple[int, ...], method: Any) -> NDArray[Any]:
    return np.asarray(ts.downsample(ts.array(values, copy=False), factors, method).read().result())


def _mean(values: NDArray[Any], factors: tuple[int, ...]) -> NDArray[Any]:
    """Of the values that are not missing; otherwise a coast would recede at every level."""
    if values.dtype.kind != "f" or not (missing := np.isnan(values)).any():
        return _shrunk(values, factors, "mean")
    values[missing] = 0
    share = _shrunk((~missing).astype(np.float32), factors, "mean")
    with np.errstate(invalid="ignore"):
        return np.asarray(_shrunk(values, factors, "mean") / share)
