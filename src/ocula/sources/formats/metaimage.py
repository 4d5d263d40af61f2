"""ITK's MetaImage: mha, and mhd with a data file."""

from contextlib import AbstractContextManager
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import (
    DEFLATE_RATIO,
    check_holds,
    companion,
    inflate_block,
    mapped_tiles,
    read_block,
)
from ocula.sources.geometry import stepped
from ocula.sources.grid import Grid, Shape
from ocula.sources.reader import NO_SPACING, Reader, counted, on_grid
from ocula.sources.tiles import TileReader

_TYPES = {
    "CHAR": "i1", "UCHAR": "u1", "SHORT": "i2", "USHORT": "u2", "INT": "i4", "UINT": "u4",
    "LONG": "i4", "ULONG": "u4", "LONG_LONG": "i8", "ULONG_LONG": "u8",
    "FLOAT": "f4", "DOUBLE": "f8",
}  # fmt: skip
_SYNONYMS = {
    "Position": "Offset",
    "Origin": "Offset",
    "Rotation": "TransformMatrix",
    "Orientation": "TransformMatrix",
    "ElementByteOrderMSB": "BinaryDataByteOrderMSB",
}
_LONGEST_HEADER = 2**20


def read_header(path: Path) -> tuple[dict[str, str], int]:
    """The header's entries, and its length in bytes."""
    header: dict[str, str] = {}
    with path.open("rb") as file:
        while "ElementDataFile" not in header:
            line = file.readline(_LONGEST_HEADER)
            if not line or file.tell() > _LONGEST_HEADER:
                raise ValueError("its header is truncated, or its suffix is not right")
            key, _, value = map(str.strip, line.decode("utf-8-sig", "replace").partition("="))
            header[_SYNONYMS.get(key, key)] = value
        return header, file.tell()


class MetaImage(Reader):
    format = "MetaImage"

    def _describe(self) -> Description:
        self._header, self._start = read_header(self.path)
        header = self._header
        if lacking := [key for key in ("DimSize", "ElementType") if key not in header]:
            raise ValueError(f"its header has no {lacking[0]}")
        sizes = [int(word) for word in header["DimSize"].split()]
        if not 2 <= len(sizes) <= 4:
            raise ValueError(f"it has {len(sizes)} axes, and 2 to 4 can be read")
        code = _TYPES.get(header["ElementType"].removeprefix("MET_").removesuffix("_ARRAY"))
        if code is None or not self._says("BinaryData", default=True):
            raise ValueError(f"its values are not binary numbers ({header['ElementType']})")
        self._dtype = np.dtype((">" if self._says("BinaryDataByteOrderMSB") else "<") + code)
        components = int(header.get("ElementNumberOfChannels", 1))
        steps = prod(sizes[3:])
        self._shape = steps, prod(sizes[:3]) * components
        self._find_data()

        grid = _grid(header, sizes)
        # VTK's name for the array, so that a script can read the file as it is.
        field = on_grid("MetaImage", self._dtype, grid, components=components)
        spaced = "ElementSpacing" in header or "ElementSize" in header
        return self._described(field, times=counted(steps), notes=() if spaced else (NO_SPACING,))

    def _says(self, key: str, default: bool = False) -> bool:
        return self._header.get(key, str(default)).lower() in ("true", "t", "1")

    def _find_data(self) -> None:
        name, self._data = self._header["ElementDataFile"], self.path
        if name.split()[:1] == ["LIST"] or ("%" in name and " " in name):
            raise ValueError("its slices lie in separate files; save it as one file")
        if name.upper() != "LOCAL":
            self._data, self._start = companion(self.path, name), 0
            self._files.append(self._data)
        size, skip = prod(self._shape) * self._dtype.itemsize, self._header.get("HeaderSize", "0")
        if self._says("CompressedData"):
            check_holds(self._data, size, DEFLATE_RATIO)
            check_holds(self._data, self._start + int(self._header.get("CompressedDataSize", 0)))
            return
        last = max(self._data.stat().st_size - size, self._start)
        self._start = last if skip == "-1" else int(skip) or self._start
        check_holds(self._data, self._start + size)

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        if self._says("CompressedData"):
            self._check_memory(prod(self._shape) * self._dtype.itemsize, self.path.name)
            return np.asarray(
                inflate_block(self._data, self._dtype, self._shape, self._start)[time]
            )
        start = self._start + time * self._shape[1] * self._dtype.itemsize
        return read_block(self._data, self._dtype, self._shape[1:], start)

    def _chunk(self, field: Field) -> Shape | None:
        return (
            (field.grid.shape[0], 1, 1) if field.grid and not self._says("CompressedData") else None
        )

    def _tiles(self, field: Field, time: int) -> AbstractContextManager[TileReader]:
        assert field.grid
        start = self._start + time * self._shape[1] * self._dtype.itemsize
        shape = *field.grid.shape[::-1], field.components
        return mapped_tiles(self._data, self._dtype, shape, start)

    def _pyvista_file(self, field: Field, time: int) -> Path | None:
        """VTK's reader ignores the axes' directions, and has no time and no 64-bit integers."""
        upright = field.grid is not None and np.array_equal(field.grid.axes, np.eye(3))
        simple = self._shape[0] == 1 and self._dtype.str[1:] not in ("i8", "u8")
        plain = "LONG" not in self._header["ElementType"] and self.path.suffix.islower()
        return self.path if upright and simple and plain else None


def _grid(header: dict[str, str], sizes: list[int]) -> Grid:
    def numbers(key: str, default: NDArray[Any]) -> NDArray[Any]:
        given = np.array(header.get(key, "").split(), dtype=float)
        if key in header and given.size < default.size:
            raise ValueError(f"its {key} needs {default.size} numbers")
        return given[: default.size].reshape(default.shape) if key in header else default

    axes, spatial = len(sizes), min(len(sizes), 3)
    spacing = numbers("ElementSpacing", numbers("ElementSize", np.ones(axes)))
    given = numbers("TransformMatrix", np.eye(axes)) * spacing[:, None]
    steps, origin = np.zeros((3, 3)), np.zeros(3)
    steps[:spatial, :spatial] = given[:3, :3]
    origin[:spatial] = numbers("Offset", np.zeros(axes))[:3]
    grid = stepped([*sizes, 1][:3], steps, origin)
    is_anatomical = header.get("AnatomicalOrientation") == _starting_sides(grid)
    return replace(grid, frame="LPS") if is_anatomical else grid


def _starting_sides(grid: Grid) -> str:
    """ITK's code for the axes in an LPS world: the side of the patient that each starts from."""
    nearest = np.abs(grid.axes).argmax(axis=1)
    return "".join(
        ("RL", "AP", "IS")[world][axis[world] < 0]
        for axis, world in zip(grid.axes, nearest, strict=True)
    )
