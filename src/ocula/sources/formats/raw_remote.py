"""Bare voxels behind a URL, fetched by ranges of bytes. Level k keeps every nth voxel."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.settings import Settings
from ocula.sources.base import Cost, Description, Field, Level, RawLayout
from ocula.sources.formats.raw import raw_field
from ocula.sources.grid import Region
from ocula.sources.reader import NO_SPACING
from ocula.sources.stores import PartedFile
from ocula.sources.stores.reader import StoreReader
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.files import RUN_BYTES
from ocula.sources.stores.transport.web import WebFolder

_MOST_ROWS = 2048
"""Beyond this many requests, it is quicker to fetch the bytes between the rows too."""


class RemoteRaw(StoreReader):
    format = "raw voxels"

    def __init__(self, url: str, settings: Settings, layout: RawLayout, file: PartedFile) -> None:
        super().__init__(url, settings)
        self._layout, self._file = layout, file
        self._itemsize = np.dtype(layout.dtype).itemsize
        self._folder = WebFolder(url, settings)
        ladder = sorted({base << power for base in (1, 3, 5) for power in range(24)})
        self._strides = [n for n in ladder if n == 1 or max(layout.shape) // n >= 8]

    def _describe(self) -> Description:
        field = raw_field(self._layout, self._file.size)
        assert field.grid
        grids = (field.grid.strided((n, n, n)) for n in self._strides)
        self._pyramid = tuple(Level(grid, (1, 1, 1)) for grid in grids)
        self._metadata[self.name] = f"{self._file.size} {self._file.version}"
        name = self.name.rpartition(".")[0] or self.name
        return Description(
            name, self.format, (field,), levels=len(self._strides), notes=(NO_SPACING,)
        )

    def _keys(self) -> list[str]:
        return []

    def _levels(self, field: Field) -> tuple[Level, ...]:
        return self._pyramid

    def _cost(self, field: Field, region: Region, level: int) -> Cost:
        nx, ny, nz = (stop - start for start, stop in region)
        rows = self._rows_at_once(region, level)
        requests = -(-ny // rows)
        last = ny - (requests - 1) * rows
        size = (requests - 1) * self._length(nx, rows, level) + self._length(nx, last, level)
        return Cost(size * nz, requests * nz)

    def _rows_at_once(self, region: Region, level: int) -> int:
        nx, ny, nz = (stop - start for start, stop in region)
        width = self._layout.shape[0]
        if ny * nz <= _MOST_ROWS and (level > 0 or nx < width):
            return 1
        most = min(RUN_BYTES, self.settings.memory)
        return max(most // (width * self._itemsize * self._strides[level]), 1)

    def _length(self, columns: int, rows: int, level: int) -> int:
        """Bytes from the first wanted voxel of some rows to the last."""
        apart = (rows - 1) * self._layout.shape[0] + columns - 1
        return (apart * self._strides[level] + 1) * self._itemsize

    def _fill(
        self, values: NDArray[Any], field: Field, time: int, region: Region, level: int, crew: Crew
    ) -> None:
        (width, height, _), stride = self._layout.shape, self._strides[level]
        (x, _), (y, _), (z, _) = region
        rows, step = self._rows_at_once(region, level), stride * self._itemsize
        targets, spans = [], []
        for plane, row in product(range(len(values)), range(0, values.shape[1], rows)):
            targets.append(target := values[plane, row : row + rows, :, 0])
            start = self._layout.offset + (((z + plane) * height + y + row) * width + x) * step
            spans.append((start, self._length(target.shape[1], len(target), level)))

        def place(number: int, body: bytes) -> None:
            shape, steps = targets[number].shape, (step * width, step)
            targets[number][...] = np.ndarray(shape, self._layout.dtype, body, strides=steps)

        self._file.read(spans, place, crew.meter)
