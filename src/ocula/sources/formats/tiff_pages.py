"""Decoding only the pages of a TIFF, and the tiles or strips of a page, that a window takes in."""

from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.grid import Shape


def chunk_of(series: Any) -> Shape:
    page = series.keyframe
    if series.dataoffset is not None:
        return page.imagewidth, 1, 1
    if not _has_segments(page):
        return page.imagewidth, page.imagelength, page.imagedepth
    if page.is_tiled:
        return page.tilewidth, page.tilelength, 1
    return page.imagewidth, min(page.rowsperstrip, page.imagelength), 1


def _has_segments(page: Any) -> bool:
    """Whether it is one plane in several tiles or strips, each with all of a pixel's samples."""
    is_plane = page.shaped[:2] == (1, 1) and min(page.imagewidth, page.imagelength) > 1
    return bool(is_plane and len(page.dataoffsets) > 1)


def decoded(tiff: Any, series: Any, shape: tuple[int, ...], window: list[slice]) -> NDArray[Any]:
    outer = next(n for n in range(len(shape)) if prod(shape[n:]) == series.keyframe.size)
    numbers = np.arange(prod(shape[:outer])).reshape(shape[:outer])[tuple(window[:outer])]
    wanted = numbers.ravel().tolist()
    if any(series[number] is None for number in wanted):
        raise ValueError("some of its planes are missing")
    within = window[outer:]
    if _has_segments(series.keyframe) and within[0] != slice(None):
        parts = np.stack([_part(series[number], series, *within[:2]) for number in wanted])
        parts = parts[..., within[2]] if within[2:] else parts[..., 0]
        return parts.reshape(*numbers.shape, *parts.shape[1:])
    values: NDArray[Any] = tiff.asarray(key=wanted, series=series)
    values = values.reshape(*numbers.shape, *shape[outer:])
    return np.asarray(values[tuple([slice(None)] * outer + within)])


def _part(page: Any, series: Any, rows: slice, columns: slice) -> NDArray[Any]:
    """Indexed y, x, sample."""
    model, (width, height, _) = page.keyframe, chunk_of(series)
    down = range(rows.start // height, (rows.stop - 1) // height + 1)
    across = range(columns.start // width, (columns.stop - 1) // width + 1)
    box = np.zeros((len(down) * height, len(across) * width, model.shaped[-1]), model.dtype)
    file = page.parent.filehandle
    was_closed = file.closed
    file.open()
    try:
        for row, column in product(down, across):
            index = row * -(-model.imagewidth // width) + column
            file.seek(page.dataoffsets[index])
            packed = file.read(page.databytecounts[index]) or None
            tables = {"jpegtables": page.jpegtables, "jpegheader": model.jpegheader}
            segment = model.decode(packed, index, **tables)[0]
            target = box[down.index(row) * height :, across.index(column) * width :]
            if segment is None:
                target[:height, :width] = model.nodata
            else:
                target[: segment.shape[1], : segment.shape[2]] = segment[0]
    finally:
        if was_closed:
            file.close()
    box = box[rows.start % height :, columns.start % width :]
    return box[: rows.stop - rows.start : rows.step, : columns.stop - columns.start : columns.step]
