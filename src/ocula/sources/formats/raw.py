"""Bare voxels, laid out as the file's name or the user says."""

import re
from contextlib import AbstractContextManager
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.errors import OculaError
from ocula.sources.base import Description, Field, RawLayout
from ocula.sources.binary import mapped_tiles, read_block
from ocula.sources.formats.bare import VALUES
from ocula.sources.geometry import stepped
from ocula.sources.grid import Shape
from ocula.sources.names import visible_entries
from ocula.sources.reader import NO_SPACING, Reader, on_grid
from ocula.sources.tiles import TileReader

_SHAPE = re.compile(r"(?<!\d)(?<!\dx)(\d+)x(\d+)(?:x(\d+))?(?!\d|x\d|\.\d)")
_TYPE = re.compile(
    r"(?<![a-z])(u?int(?:8|16|32|64)|float(?:16|32|64)?|double|u?short|uchar)"
    r"(?:[-_.]?(be|le))?(?![a-z\d])"
)
_C_NAMES = {"float": "float32", "uchar": "uint8"}


def layout_in_name(name: str) -> RawLayout | None:
    shape, kind = _SHAPE.search(name.lower()), _TYPE.search(name.lower())
    if not (shape and kind):
        return None
    nx, ny, nz = map(int, shape.groups("1"))
    dtype = np.dtype(_C_NAMES.get(kind[1], kind[1])).newbyteorder(">" if kind[2] == "be" else "<")
    return RawLayout((nx, ny, nz), dtype.str)


def raw_field(layout: RawLayout, file_size: int | None) -> Field:
    """Refuses a layout that does not fill the file, where its size is known."""
    shape, offset = layout.shape, layout.offset
    if min(shape) < 1 or offset < 0:
        raise ValueError("its shape must be positive, and its offset not negative")
    dtype = np.dtype(layout.dtype)
    needed = prod(shape) * dtype.itemsize
    if file_size is not None and (size := file_size - offset) != needed:
        raise ValueError(
            f"{'×'.join(map(str, shape))} values of {dtype.name} take {needed:,} bytes, but "
            f"it has {size:,}{' after the offset' * (offset > 0)}; "
            f"{'it is truncated, or ' * (size < needed)}the shape, type or offset is wrong"
        )
    return on_grid(VALUES, dtype, stepped(shape, np.eye(3)))


class Raw(Reader):
    format = "raw voxels"

    def __init__(self, path: Path, memory: int, layout: RawLayout | None = None) -> None:
        super().__init__(path, memory)
        layout = layout or layout_in_name(path.name)
        if layout is None:
            raise OculaError(f"{path.name} has no header. {_advice(path)}")
        self._layout = layout

    def _describe(self) -> Description:
        field = raw_field(self._layout, self.path.stat().st_size)
        return self._described(field, notes=(NO_SPACING,))

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        return read_block(self.path, self._layout.dtype, [field.samples], self._layout.offset)

    def _chunk(self, field: Field) -> Shape:
        return self._layout.shape[0], 1, 1

    def _tiles(self, field: Field, time: int) -> AbstractContextManager[TileReader]:
        layout = self._layout
        return mapped_tiles(self.path, layout.dtype, layout.shape[::-1], layout.offset)


def _advice(path: Path) -> str:
    for other in visible_entries(path.parent):
        if other.stem == path.stem and other.suffix.lower() in (".mhd", ".nhdr"):
            return f"Open {other.name}, which describes it."
    return (
        "Give its layout, as in --shape 64x64x64 --dtype uint8, or put that in its name, "
        f"as in {path.stem}_64x64x64_uint8.raw."
    )
