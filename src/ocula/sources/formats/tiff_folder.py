"""A folder with one TIFF for each slice, channel and time step, as one volume."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise, product
from math import gcd, prod
from pathlib import Path
from typing import Any

import tifffile
from numpy.typing import NDArray

from ocula.sources.formats.calibration import Calibration
from ocula.sources.formats.planes import Image, PlaneReader, Planes
from ocula.sources.formats.tiff_metadata import calibrations
from ocula.sources.reader import captured_log
from ocula.sources.sequences import sequence_in
from ocula.wording import dimensions, listing


class TiffFolder(Planes):
    format = "TIFF slices"

    def _images(self, notes: list[str]) -> list[Image]:
        sequence = sequence_in(self.path)
        if sequence is None:
            raise ValueError("its files are not the numbered slices of one image")
        self._slices = files = sequence.files
        channels = sorted({key[0] for key in files}, key=_natural)
        steps, planes = sorted({key[1] for key in files}), sorted({key[2] for key in files})
        self._keys = channels, steps, planes
        if len(files) < prod(counts := (len(channels), len(steps), len(planes))):
            key = next(key for key in product(channels, steps, planes) if key not in files)
            parts = zip(("channel", "time", "slice"), key, counts, strict=True)
            where = ", ".join(f"{axis} {own}" for axis, own, count in parts if count > 1)
            raise ValueError(f"it has no file for {where}")
        self._files = [files[key] for key in product(channels, steps, planes)]
        (height, width, *colours), dtype = self._layout()
        first, last = self._files[0], self._files[-1]
        notes.append(f"Read {len(files):,} files as one image, {first.name} to {last.name}.")
        if strays := listing((path.name for path in sequence.strays), most=5):
            notes.append(f"Left out, as named in another way: {strays}.")
        if lost := _gaps(steps):
            notes.append(f"Time points are missing: {lost}. The steps count those that are there.")
        places: list[int] = []
        if lost := _gaps(planes):
            notes.append(f"Slices are missing: {lost}. The others keep their places.")
            places = [(plane - planes[0]) // _step(planes) for plane in planes]
        with _opened(first) as tiff:
            known = calibrations(tiff)[0]
        shape, known = (width, height, len(planes)), _named(known, channels)
        return [Image("", shape, dtype, len(channels), len(steps), known, bool(colours), places)]

    def _layout(self) -> tuple[tuple[int, ...], Any]:
        layouts = {}
        for path in self._files:
            with _opened(path) as tiff:
                page = tiff.pages.first
                if tiff.pages.is_multipage or page.axes not in ("YX", "YXS", "SYX"):
                    raise ValueError("it is a stack, and not one slice")
                colours = (3,) * (page.samplesperpixel >= 3)
                layouts[path] = (page.imagelength, page.imagewidth, *colours), page.dtype
        usual = Counter(layouts.values()).most_common(1)[0][0]
        if odd := [
            f"{path.name} is {_told(*own)}" for path, own in layouts.items() if own != usual
        ]:
            raise ValueError(f"its slices are {_told(*usual)}, but {listing(odd, most=4)}")
        return usual

    @contextmanager
    def _planes(self) -> Iterator[PlaneReader]:
        channels, steps, planes = self._keys

        def read(image: int, channel: int, time: int, z: int) -> NDArray[Any]:
            with _opened(self._slices[channels[channel], steps[time], planes[z]]) as tiff:
                page = tiff.pages.first
                values: NDArray[Any] = page.asarray()
                return values.transpose(1, 2, 0) if page.axes == "SYX" else values

        yield read


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with captured_log("tifffile"), tifffile.TiffFile(path) as tiff:
            yield tiff
    except Exception as error:
        raise ValueError(f"in {path.name}, {error or 'there is no image'}") from error


def _told(shape: tuple[int, ...], dtype: Any) -> str:
    return f"{dimensions(shape[1::-1])} {'RGB ' * len(shape[2:])}{dtype}"


def _natural(name: str) -> list[str | int]:
    return [int(part) if part.isdigit() else part.casefold() for part in re.split(r"(\d+)", name)]


def _step(numbers: list[int]) -> int:
    """Planes numbered 0, 10 and 20 have none missing."""
    return gcd(*(number - numbers[0] for number in numbers)) or 1


def _gaps(numbers: list[int]) -> str:
    step = _step(numbers)
    lost = [(a + step, b - step) for a, b in pairwise(numbers) if b - a > step]
    return listing((f"{a}–{b}" if b > a else str(a) for a, b in lost), most=6)


def _named(known: Calibration, channels: list[str]) -> Calibration:
    """Numbered channels take their names from an OME header that has them all."""
    is_numbered = all(re.fullmatch(r"(c\d+)?", name) for name in channels)
    if is_numbered and len(known.channels) == len(channels) and all(known.channels):
        return known
    names = (re.sub(r"^c(?=\d+$)", "channel ", name) for name in channels)
    return replace(known, channels=tuple(names), colors=())
