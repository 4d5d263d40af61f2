"""NRRD, with its header attached or apart, and 3D Slicer's segmentations."""

import re
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

import nrrd
import numpy as np
from nrrd.reader import _determine_datatype
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import (
    ANY_RATIO,
    DEFLATE_RATIO,
    check_holds,
    companion,
    inflate_block,
    read_block,
)
from ocula.sources.geometry import stepped, unit_symbol
from ocula.sources.grid import Grid
from ocula.sources.reader import INTENSITY, NO_SPACING, Reader, counted, on_grid

_EXPANSION = {"raw": 1, "gz": DEFLATE_RATIO, "gzip": DEFLATE_RATIO, "bz2": ANY_RATIO}
_EXPANSION |= {"bzip2": ANY_RATIO, "ascii": 8, "text": 8, "txt": 8}
_SPATIAL = ("domain", "space", "???", "none")


class Nrrd(Reader):
    format = "NRRD"

    def _describe(self) -> Description:
        with self.path.open("rb") as file:
            if file.read(4) != b"NRRD":
                raise ValueError("it does not begin as such a file does; is its suffix right?")
            file.seek(0)
            self._header = header = nrrd.read_header(file)
            self._start = file.tell()
        if lacking := [key for key in ("type", "sizes", "encoding") if key not in header]:
            raise ValueError(f"its header has no {lacking[0]}, and may be truncated")
        self._data = self.path
        if name := header.get("data file") or header.get("datafile"):
            self._data, self._start = companion(self.path, name), 0
            self._files.append(self._data)
        self._sizes = sizes = [int(size) for size in header["sizes"]]
        self._dtype = _determine_datatype(header)
        self._bytes = prod(sizes) * self._dtype.itemsize
        self._encoding = header["encoding"].lower()
        if self._encoding not in _EXPANSION:
            raise ValueError(f"its encoding, {self._encoding}, is not supported")
        check_holds(self._data, self._start + self._bytes, _EXPANSION[self._encoding])

        spatial = _spatial_axes(header)
        others = [axis for axis, size in enumerate(sizes) if axis not in spatial and size > 1]
        kinds = [kind.lower() for kind in header.get("kinds", ["list"] * len(sizes))]
        timed = [a for a in others if kinds[a] == "time" or (a and kinds[a] in ("list", *_SPATIAL))]
        parts = [axis for axis in others if axis not in timed]
        if len(timed) > 1 or len(parts) > 1:
            raise ValueError("it has more axes than space, time and a vector's components")
        self._time_axis, self._part_axis = [*timed, None][0], [*parts, None][0]

        grid, notes = _grid(header, spatial)
        units = header.get("sample units", "").strip('"')
        components = prod(sizes[axis] for axis in parts)
        field = on_grid(INTENSITY, self._dtype, grid, components=components, units=units)
        if parts and kinds[parts[0]] in ("rgb-color", "rgba-color"):
            field = replace(field, name="colour", components=3, role="rgb")
        elif not parts and (labels := _segments(header)):
            field = replace(field, name="segments", role="labels", labels=labels)
        return self._described(field, times=counted(prod(sizes[a] for a in timed)), notes=notes)

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        window = [slice(None)] * len(self._sizes)
        if self._time_axis is not None:
            window[self._time_axis] = slice(time, time + 1)
        values = self._whole()[tuple(window[::-1])]
        if self._part_axis is None:
            return values
        return np.moveaxis(values, -1 - self._part_axis, -1)[..., : field.components]

    def _whole(self) -> NDArray[Any]:
        header, shape = self._header, self._sizes[::-1]
        lines, skip = (header.get(f"{k} skip", header.get(f"{k}skip", 0)) for k in ("line", "byte"))
        start = _after_lines(self._data, self._start, lines)
        if self._encoding == "raw":
            start = self._data.stat().st_size - self._bytes if skip == -1 else start + skip
            return read_block(self._data, self._dtype, shape, start)
        self._check_memory(self._bytes, self.path.name)
        if self._encoding in ("gz", "gzip") and skip >= 0:
            return inflate_block(self._data, self._dtype, shape, start, skip)
        return np.asarray(nrrd.read(str(self.path), index_order="C")[0])


def _after_lines(path: Path, start: int, lines: int) -> int:
    with path.open("rb") as file:
        file.seek(start)
        return start + sum(len(line) for _, line in zip(range(lines), file, strict=False))


def _spatial_axes(header: dict[str, Any]) -> list[int]:
    if "space directions" in header:
        axes = [a for a, step in enumerate(header["space directions"]) if np.isfinite(step).all()]
    elif "kinds" in header:
        axes = [a for a, kind in enumerate(header["kinds"]) if kind.lower() in _SPATIAL]
    elif "spacings" in header:
        axes = [a for a, step in enumerate(header["spacings"]) if np.isfinite(step)]
    else:
        axes = []
    sizes = header["sizes"]
    axes = axes or list(range(len(sizes) > 3 and sizes[0] <= 4, len(sizes)))
    if len(axes) < 2:
        raise ValueError("it has fewer than two axes in space")
    return axes[:3]


def _grid(header: dict[str, Any], spatial: list[int]) -> tuple[Grid, tuple[str, ...]]:
    count = len(spatial)
    shape = [*(header["sizes"][axis] for axis in spatial), 1][:3]
    steps, origin = np.zeros((3, 3)), np.zeros(3)
    notes: tuple[str, ...] = ()
    if "space directions" in header:
        given = np.asarray(header["space directions"])[spatial, :3]
        steps[:count, : given.shape[1]] = given
        origin[: given.shape[1]] = np.nan_to_num(header.get("space origin", [0])[:3])
        units = header.get("space units", [])
    else:
        unknown = np.full(len(header["sizes"]), np.nan)
        spacing = header.get("spacings", unknown)[spatial]
        notes = () if np.isfinite(spacing).all() else (NO_SPACING,)
        steps[range(count), range(count)] = np.nan_to_num(spacing, nan=1)
        origin[:count] = np.nan_to_num(header.get("axis mins", unknown)[spatial])
        units = [header["units"][axis] for axis in spatial] if "units" in header else []
    x, y, z = (unit_symbol(unit) for unit in [*units, "", "", ""][:3])

    space = header.get("space", "").upper().removesuffix("-TIME") if steps.any() else ""
    initials = "".join(word[0] for word in space.split("-")) if "-" in space else space[:3]
    if initials == "LAS":
        steps[:, 0], origin[0], initials = -steps[:, 0], -origin[0], "RAS"
    grid = replace(stepped(shape, steps, origin), units=(x, y, z))
    if initials in ("RAS", "LPS") and "space directions" in header:
        grid = replace(grid, frame="RAS" if initials == "RAS" else "LPS")
    return grid, notes


def _segments(header: dict[str, Any]) -> dict[int, str]:
    found = (re.fullmatch(r"(Segment\d+)_LabelValue", key) for key in header)
    return {int(header[key[0]]): str(header.get(f"{key[1]}_Name", key[1])) for key in found if key}
