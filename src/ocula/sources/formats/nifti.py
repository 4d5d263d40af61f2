"""NIfTI-1 and NIfTI-2, placed in the world by their affine."""

import gzip
from dataclasses import replace
from math import prod
from typing import Any

import nibabel
import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import DEFLATE_RATIO, check_holds, read_block, stream_block
from ocula.sources.geometry import decimal, stepped, unit_symbol
from ocula.sources.grid import Grid
from ocula.sources.packing import Packing
from ocula.sources.reader import INTENSITY, Reader, captured_log, clocked, counted, on_grid

_LABEL_INTENT = 1002
_TIME_UNITS = {"sec": "s", "msec": "ms", "usec": "µs", "hz": "Hz", "ppm": "ppm"}


class Nifti(Reader):
    format = "NIfTI"
    _stored: Any

    def _describe(self) -> Description:
        with captured_log("nibabel.global"):
            try:
                image: Any = nibabel.load(self.path)
            except nibabel.filebasedimages.ImageFileError as error:
                raise ValueError("it is truncated, or its suffix is not right") from error
        if isinstance(image, nibabel.Cifti2Image):
            raise ValueError("it holds values on a brain surface (CIFTI), not a volume")
        header, self._stored = image.header, image.dataobj
        self._shape = nx, ny, nz, steps, components = (*image.shape, 1, 1, 1, 1)[:5]
        if prod(image.shape[5:]) > 1:
            raise ValueError(f"it has {len(image.shape)} axes, and at most 5 can be read")
        dtype = self._stored.dtype
        size = self._stored.offset + prod(self._shape) * dtype.itemsize
        check_holds(self.path, size, DEFLATE_RATIO if self._is_zipped else 1)

        grid, notes = _grid(header, (nx, ny, nz))
        self._packing = Packing(decimal(self._stored.slope), decimal(self._stored.inter))
        if dtype.names:
            field = on_grid("colour", "uint8", grid, components=3, role="rgb")
        else:
            role = "labels" if header["intent_code"] == _LABEL_INTENT else "value"
            unpacked = self._packing.dtype(dtype)
            field = on_grid(INTENSITY, unpacked, grid, components=components, role=role)
        interval = decimal(header["pixdim"][4])
        units = _TIME_UNITS.get(header.get_xyzt_units()[1], "") if interval > 0 else ""
        times = [step * interval if units else step for step in counted(steps)]
        return self._described(field, notes=notes, **clocked(times, units))

    @property
    def _is_zipped(self) -> bool:
        return self.path.suffix.lower() == ".gz"

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        steps, components = self._shape[3:]
        parts = [self._volume(part * steps + time) for part in range(components)]
        if field.role == "rgb":
            return parts[0].view(np.uint8).reshape(field.samples, -1)[:, :3]
        return self._packing.unpack(parts[0] if components == 1 else np.stack(parts, axis=-1))

    def _volume(self, index: int) -> NDArray[Any]:
        dtype, count = self._stored.dtype, prod(self._shape[:3])
        start = self._stored.offset + index * count * dtype.itemsize
        if not self._is_zipped:
            return read_block(self.path, dtype, [count], start)
        with gzip.open(self.path) as stream:
            return stream_block(stream, dtype, [count], start)


def _grid(header: Any, shape: tuple[int, int, int]) -> tuple[Grid, tuple[str, ...]]:
    unit = unit_symbol(header.get_xyzt_units()[0])
    if header["sform_code"] or header["qform_code"]:
        affine = np.vectorize(decimal)(header.get_best_affine())
        grid = stepped(shape, affine[:3, :3].T, affine[:3, 3])
        return replace(grid, units=(unit, unit, unit), frame="RAS"), ()
    grid = stepped(shape, np.diag([decimal(step) for step in header["pixdim"][1:4]]))
    note = "The file gives no orientation, so left and right are not known."
    return replace(grid, units=(unit, unit, unit)), (note,)
