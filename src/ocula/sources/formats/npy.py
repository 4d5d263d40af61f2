"""NumPy's own format, indexed z, y, x."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import check_holds, read_block
from ocula.sources.formats.bare import VALUES, Axes
from ocula.sources.grid import Shape
from ocula.sources.reader import NO_SPACING, Reader, counted, on_grid
from ocula.sources.tiles import TileReader, Window


class Npy(Reader):
    format = "NumPy"

    def _describe(self) -> Description:
        with self.path.open("rb") as file:
            if file.read(len(npy.MAGIC_PREFIX)) != npy.MAGIC_PREFIX:
                raise ValueError("it does not begin as such a file does; is its suffix right?")
            is_first_version = file.read(2)[:1] == b"\x01"
            read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            self._shape, self._is_fortran, self._dtype = read(file)
            self._start = file.tell()
        self._axes = axes = Axes.of(self._shape)
        field = on_grid(VALUES, self._dtype, axes.grid(), components=axes.components)
        check_holds(self.path, self._start + prod(self._shape) * self._dtype.itemsize)
        notes = NO_SPACING, *axes.notes("the array")
        return self._described(field, times=counted(axes.steps), notes=notes)

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        count = field.samples * field.components
        if not self._is_fortran:
            start = self._start + time * count * self._dtype.itemsize
            return read_block(self.path, self._dtype, [count], start)
        whole = read_block(self.path, self._dtype, self._shape[::-1], self._start).T
        return whole.squeeze()[time] if self._axes.steps > 1 else whole

    def _chunk(self, field: Field) -> Shape:
        nx, ny, nz = self._axes.shape
        return (1, ny, nz) if self._is_fortran else (nx, 1, 1)

    @contextmanager
    def _tiles(self, field: Field, time: int) -> Iterator[TileReader]:
        def read(window: Window) -> NDArray[Any]:
            whole = np.load(self.path, mmap_mode="r")
            return np.asarray(whole[self._axes.index(self._shape, time, window)])

        yield read
