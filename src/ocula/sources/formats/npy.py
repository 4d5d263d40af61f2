"""NumPy's own format, indexed z, y, x."""

from math import prod
from typing import Any

from numpy.lib import format as npy
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import check_holds, read_block
from ocula.sources.formats.bare import VALUES, Axes
from ocula.sources.reader import NO_SPACING, Reader, counted, on_grid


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
