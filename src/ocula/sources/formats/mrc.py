"""MRC and CCP4 maps, from electron microscopy and crystallography."""

import gzip
from contextlib import AbstractContextManager
from dataclasses import replace
from math import prod
from typing import Any

import mrcfile
import numpy as np
from mrcfile.utils import data_dtype_from_header
from numpy.typing import NDArray

from ocula.sources.base import Description, Field
from ocula.sources.binary import DEFLATE_RATIO, check_holds, mapped_tiles, read_block, stream_block
from ocula.sources.geometry import decimal, stepped
from ocula.sources.grid import Shape
from ocula.sources.reader import NO_SPACING, Reader, counted, on_grid
from ocula.sources.tiles import TileReader

_HEADER_BYTES = 1024
_VOLUME_STACKS = range(401, 631)
_IMOD_STAMP = 1146047817


class Mrc(Reader):
    format = "MRC"

    def _describe(self) -> Description:
        # Permissive, since many older programs leave out the signature and the machine stamp.
        with mrcfile.open(self.path, header_only=True, permissive=True) as file:
            header = file.header
        # The world axis along which columns, rows and sections run.
        self._order = [int(header[key]) - 1 for key in ("mapc", "mapr", "maps")]
        if self._order == [-1, -1, -1]:
            self._order = [0, 1, 2]
        stored = [int(header[key]) for key in ("nx", "ny", "nz")]
        if sorted(self._order) != [0, 1, 2] or min(stored) < 1:
            raise ValueError("it does not begin as such a file does; is its suffix right?")
        self._dtype = _dtype(header)
        self._start = _HEADER_BYTES + int(header.nsymbt)
        size = self._start + prod(stored) * self._dtype.itemsize
        check_holds(self.path, size, DEFLATE_RATIO if self._is_zipped else 1)
        steps = 1
        if int(header.ispg) in _VOLUME_STACKS and header.mz > 0 and stored[2] % header.mz == 0:
            steps, stored[2] = stored[2] // int(header.mz), int(header.mz)
        self._shape = stored[::-1]

        to_world = np.argsort(self._order)
        lengths = np.array([decimal(length) for length in header.cella.tolist()])
        intervals = np.array([header.mx, header.my, header.mz])
        shape = np.array(stored)[to_world]
        known = (lengths > 0) & (intervals > 0)
        spaced = bool((known | (shape == 1)).all())
        spacing = np.where(known & spaced, lengths / np.maximum(intervals, 1), 1)
        vectors = _cell_axes(header.cellb.tolist()) * spacing[:, None]
        first = np.array([header.nxstart, header.nystart, header.nzstart])[to_world]
        origin = np.array([decimal(value) for value in header.origin.tolist()])
        grid = stepped(shape.tolist(), vectors, origin if origin.any() else first @ vectors)
        return self._described(
            on_grid("density", self._dtype, replace(grid, units=("Å",) * 3) if spaced else grid),
            times=counted(steps),
            notes=() if spaced else (NO_SPACING,),
        )

    @property
    def _is_zipped(self) -> bool:
        return self.path.suffix.lower() == ".gz"

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        start = self._start + time * field.samples * self._dtype.itemsize
        if self._is_zipped:
            with gzip.open(self.path) as stream:
                values = stream_block(stream, self._dtype, self._shape, start)
        else:
            values = read_block(self.path, self._dtype, self._shape, start)
        return values.transpose([2 - self._order.index(axis) for axis in (2, 1, 0)])

    def _chunk(self, field: Field) -> Shape | None:
        return None if self._is_zipped or self._order != [0, 1, 2] else (self._shape[2], 1, 1)

    def _tiles(self, field: Field, time: int) -> AbstractContextManager[TileReader]:
        start = self._start + time * field.samples * self._dtype.itemsize
        return mapped_tiles(self.path, self._dtype, self._shape, start)


def _dtype(header: Any) -> np.dtype[Any]:
    """Bytes are signed by the standard, but IMOD and older programs write them unsigned."""
    stamp, flags = np.frombuffer(header.tobytes(), header.mode.dtype, 2, offset=152)
    if header.mode == 0 and (not flags & 1 if stamp == _IMOD_STAMP else header.dmax > 127):
        return np.dtype("uint8")
    dtype: np.dtype[Any] = data_dtype_from_header(header)
    return dtype


def _cell_axes(degrees: tuple[float, float, float]) -> NDArray[np.float64]:
    """A unit cell's directions as crystallographers set them: a along x, and b in the xy plane."""
    if not all(0 < angle < 180 for angle in degrees):
        return np.eye(3)
    cos_alpha, cos_beta, cos_gamma = np.cos(np.radians(degrees)).round(12)
    sin_gamma = np.sqrt(1 - cos_gamma**2)
    tilt = (cos_alpha - cos_beta * cos_gamma) / sin_gamma
    height = np.sqrt(max(1 - cos_beta**2 - tilt**2, 0))
    return np.array([[1, 0, 0], [cos_gamma, sin_gamma, 0], [cos_beta, tilt, height]])
