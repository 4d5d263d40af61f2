"""Every nth sample of a region, gathered a tile at a time so that the whole is never held."""

from collections.abc import Callable, Iterator
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Field
from ocula.sources.grid import Region, Shape
from ocula.sources.meter import Meter

Window = tuple[slice, slice, slice]
"""In z, y, x order, each with its start, stop and step."""
TileReader = Callable[[Window], NDArray[Any]]
"""Gives a window's samples in z, y, x order, in any shape of the right size."""
TILE_BYTES = 2**24


def gather(
    read: TileReader,
    field: Field,
    region: Region,
    stride: Shape,
    chunk: Shape,
    meter: Meter,
    tile_bytes: int = TILE_BYTES,
) -> NDArray[Any]:
    wanted = [range(*ends, step) for ends, step in zip(region, stride, strict=True)]
    components = (field.components,) if field.components > 1 else ()
    values = np.empty((*map(len, wanted[::-1]), *components), field.dtype)
    tile = tile_shape(region, chunk, tile_bytes // field.sample_bytes)
    for z, y, x in product(*(_runs(wanted[axis], tile[axis]) for axis in (2, 1, 0))):
        meter.check()
        target = values[z[0], y[0], x[0]]
        target[...] = read((z[1], y[1], x[1])).reshape(target.shape)
    return values


def tile_shape(region: Region, chunk: Shape, most: int) -> list[int]:
    """Whole chunks, along x first, as files lie."""
    tile, spanned = list(chunk), list(chunk)
    for axis, (start, stop) in enumerate(region):
        across = (stop - 1) // chunk[axis] - start // chunk[axis] + 1
        count = max(most // prod(spanned), 1)
        spanned[axis] *= min(count, across)
        tile[axis] = spanned[axis] if count < across else stop
    return tile


def _runs(wanted: range, side: int) -> Iterator[tuple[slice, slice]]:
    """For each tile that holds a wanted sample: where they go, and where they are."""
    done = 0
    while done < len(wanted):
        first = wanted[done]
        run = range(first, min((first // side + 1) * side, wanted.stop), wanted.step)
        yield slice(done, done + len(run)), slice(first, run[-1] + 1, wanted.step)
        done += len(run)


def bounding(window: Window) -> tuple[slice, ...]:
    return tuple(slice(part.start, part.stop) for part in window)


def stepping(window: Window) -> tuple[slice, ...]:
    """What picks a window's samples out of its `bounding` box."""
    return tuple(slice(None, None, part.step) for part in window)
