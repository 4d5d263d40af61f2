"""TIFF stacks: plain, ImageJ and OME-TIFF. Each channel is a field."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray

from ocula.sources import fence
from ocula.sources.base import Description, Field
from ocula.sources.binary import ANY_RATIO, check_holds, read_block
from ocula.sources.formats.calibration import channel_fields, grid_of
from ocula.sources.formats.tiff_metadata import calibrations
from ocula.sources.formats.tiff_pages import chunk_of, decoded
from ocula.sources.grid import Shape
from ocula.sources.reader import Reader, captured_log, clocked, counted
from ocula.sources.tiles import TileReader, Window

_COLOUR = (tifffile.PHOTOMETRIC.RGB, tifffile.PHOTOMETRIC.YCBCR)
_DAMAGE = re.compile(r"invalid (page )?offset|corrupt|missing|failed to (read|reshape)", re.I)


@dataclass(frozen=True)
class _Stack:
    series: int
    axes: str
    """Letters of TZCYX, with S for the red, green and blue of a colour image."""
    shape: tuple[int, ...]
    chunk: Shape
    channel: int = 0

    def size(self, axis: str) -> int:
        return self.shape[self.axes.index(axis)] if axis in self.axes else 1

    def window(self, time: int, parts: dict[str, slice]) -> list[slice]:
        time = min(time, self.size("T") - 1)
        parts = parts | {"T": slice(time, time + 1), "C": slice(self.channel, self.channel + 1)}
        return [parts.get(axis, slice(None)) for axis in self.axes]

    def ordered(self, values: NDArray[Any]) -> NDArray[Any]:
        values = values.transpose([self.axes.index(a) for a in "TCZYXS" if a in self.axes])
        return values[..., :3] if "S" in self.axes else values


class Tiff(Reader):
    format = "TIFF"

    @contextmanager
    def _open(self) -> Iterator[Any]:
        """tifffile logs damage and carries on, with fewer pages or with zeros. Raise instead."""
        with captured_log("tifffile") as log, tifffile.TiffFile(self.path) as tiff:
            try:
                yield tiff
            finally:
                for record in log:
                    said = re.sub(r"<.*?> ?", "", record.getMessage())
                    if record.levelno >= logging.WARNING and _DAMAGE.search(said):
                        raise ValueError(f"it is damaged or truncated ({said})")

    def _describe(self) -> Description:
        self._stacks: dict[str, _Stack] = {}
        fields: list[Field] = []
        notes: list[str] = []
        with self._open() as tiff:
            found = _series(tiff)
            known = calibrations(tiff)
            for index, series in enumerate(found):
                self._check(series)
                stack, guessed = _stack(index, series)
                grid, assumed = grid_of([stack.size(axis) for axis in "XYZ"], known[index])
                if not index:
                    steps, notes = stack.size("T"), guessed + assumed
                title = (series.name or f"image {index + 1}") if index else ""
                if stack.size("T") not in (1, steps):
                    notes.append(f"Left out: {title}, which has another number of time steps.")
                    continue
                count, is_colour = stack.size("C"), "S" in stack.axes
                own = channel_fields(
                    title, count, series.dtype, grid, known[index], is_colour, fields
                )
                self._stacks |= {one.name: replace(stack, channel=c) for c, one in enumerate(own)}
                fields += own
        interval, unit = known[0].interval, known[0].time_unit
        times = [step * (interval or 1) for step in counted(steps)]
        clock = clocked(times, unit if interval else "")
        return self._described(*fields, notes=tuple(notes), **clock)

    def _check(self, series: Any) -> None:
        if series.dtype is None:
            raise ValueError("its type of pixel is not supported")
        home = _file_of(series.keyframe)
        pages = filter(None, series) if series.is_multifile else ()
        files = map(fence.admit, dict.fromkeys([home, *map(_file_of, pages)]))
        self._files += [path for path in files if not path.samefile(self.path)]
        if series.dataoffset is not None:
            check_holds(home, series.dataoffset + series.nbytes)
            return
        check_holds(home, series.nbytes, ANY_RATIO)
        for page in series if series.is_multifile else (series[-1],):
            if page is None:
                raise ValueError("some of its planes are missing")
            ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
            check_holds(_file_of(page), max(ends))
        if series.keyframe.compression == tifffile.COMPRESSION.NONE and not series.is_multifile:
            check_holds(home, series.size * series.keyframe.bitspersample // 8)

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        stack = self._stacks[field.name]
        window = stack.window(time, {})
        with self._open() as tiff:
            series = _series(tiff)[stack.series]
            home = _file_of(series.keyframe)
            dtype = series.dtype.newbyteorder(series.keyframe.parent.byteorder)
            if series.dataoffset is None:
                values = decoded(tiff, series, stack.shape, window)
            elif series.size == field.samples:
                values = read_block(home, dtype, stack.shape, series.dataoffset)
            else:
                whole = np.memmap(home, dtype, "r", series.dataoffset, stack.shape)
                values = whole[tuple(window)]
        return stack.ordered(values)

    def _chunk(self, field: Field) -> Shape:
        return self._stacks[field.name].chunk

    @contextmanager
    def _tiles(self, field: Field, time: int) -> Iterator[TileReader]:
        stack = self._stacks[field.name]
        with self._open() as tiff:
            series = _series(tiff)[stack.series]
            home = _file_of(series.keyframe)
            dtype = series.dtype.newbyteorder(series.keyframe.parent.byteorder)

            def read(window: Window) -> NDArray[Any]:
                parts = stack.window(time, dict(zip("ZYX", window, strict=True)))
                if series.dataoffset is None:
                    return stack.ordered(decoded(tiff, series, stack.shape, parts))
                whole = np.memmap(home, dtype, "r", series.dataoffset, stack.shape)
                return stack.ordered(whole[tuple(parts)])

            yield read


def _file_of(page: Any) -> Path:
    """An OME image may lie, in part or whole, in another file than the one that describes it."""
    return Path(page.parent.filehandle.path)


def _series(tiff: Any) -> list[Any]:
    """The file's images. Planes that were appended one by one are one stack."""
    found = list(tiff.series)
    if not found:
        raise ValueError("it holds no images, and may be truncated")
    first = found[0]
    alike = all(len(s) == 1 and (s.shape, s.dtype) == (first.shape, first.dtype) for s in found)
    if len(found) == 1 or not alike or first.kind == "ome" or first.size != first.keyframe.size:
        return found
    pages, page = [series[0] for series in found], first.keyframe
    return [tifffile.TiffPageSeries(pages, (len(pages), *page.shape), page.dtype, "I" + page.axes)]


def _stack(index: int, series: Any) -> tuple[_Stack, list[str]]:
    """Axes that the file does not name are taken as z, then time, then channel, from the last."""
    kept = [(a, n) for a, n in zip(series.axes, series.shape, strict=True) if n > 1 or a in "YX"]
    letters, shape = [axis for axis, _ in kept], tuple(size for _, size in kept)
    if "S" in letters and series.keyframe.photometric not in _COLOUR:
        letters[letters.index("S")] = "C" if "C" not in letters else "Q"
    unnamed = [place for place, axis in enumerate(letters) if axis not in "TZCYXS"]
    free = [axis for axis in "ZTC" if axis not in letters]
    if len(unnamed) > len(free) or not {"X", "Y"} <= set(letters):
        raise ValueError(f"its axes, {series.axes}, are not space, time and channel")
    for place, axis in zip(unnamed[::-1], free, strict=False):
        letters[place] = axis
    words = {"T": "time", "C": "channel", "S": "colour"}
    order = ", ".join(words.get(axis, axis.lower()) for axis in letters)
    is_guess = any(letters[place] != "Z" for place in unnamed)
    notes = [f"The file does not name its axes; they are taken to be {order}."] * is_guess
    return _Stack(index, "".join(letters), shape, chunk_of(series)), notes
