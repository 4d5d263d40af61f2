"""The cells of a text file or a sheet, as text, before anything is made of them."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ocula.sources.tables.table import check_shape

Rows = NDArray[np.intp]

_BATCH = 500  # few enough that Python's own strings never add up


class Cells:
    """Rows of any length, held in one Arrow array, with the space around each cell removed."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        kind = pa.large_list(pa.large_string())
        batches, count, stream = [pa.array([], kind)], 0, iter(rows)
        while batch := list(islice(stream, _BATCH)):
            batches.append(pa.array(batch, kind))
            count += len(batches[-1].values)
            check_shape(count, 1)
        joined = pa.concat_arrays(batches)
        del batches
        self._offsets = joined.offsets.to_numpy()
        self._text = pc.utf8_trim_whitespace(joined.values)
        self.lengths: Rows = np.diff(self._offsets)
        """How many cells each row has."""
        full = np.flatnonzero(pc.binary_length(self._text).to_numpy())
        before = np.searchsorted(full, self._offsets)
        self.filled: Rows = np.diff(before)
        """How many of them are not empty."""
        last = np.append(full, 0)[before[1:] - 1]
        self.reach: Rows = np.where(self.filled, last - self._offsets[:-1] + 1, 0)
        """How many there are up to the last that is not empty."""

    def row(self, index: int) -> list[str]:
        start = self._offsets[index]
        return list(self._text[start : start + self.reach[index]].to_pylist())

    def quote(self, index: int) -> str:
        """The start of a row, for a message."""
        text = ", ".join(filter(None, self.row(index)))
        return repr(text if len(text) <= 60 else f"{text[:60]}…")

    def column(self, index: int, rows: Rows) -> pa.Array:
        """Empty text where a row is too short."""
        places = pa.array(self._offsets[rows] + index, mask=self.lengths[rows] <= index)
        return self._text.take(places).fill_null("")
