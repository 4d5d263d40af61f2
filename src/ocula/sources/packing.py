"""Stored numbers that stand for others: a scale and an offset, and values that mean "missing"."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ocula.sources.reader import usable_type

_SLAB = 2**20


@dataclass(frozen=True)
class Packing:
    scale: float = 1.0
    offset: float = 0.0
    missing: tuple[Any, ...] = ()
    """In stored values, as is `valid`."""
    valid: tuple[Any, Any] = (None, None)

    def dtype(self, stored: DTypeLike) -> str:
        """The smallest type that holds the unpacked values."""
        usable = usable_type(stored)
        return usable if self == Packing() else np.result_type(usable, np.float32).name

    def unpack(self, stored: NDArray[Any], dtype: DTypeLike | None = None) -> NDArray[Any]:
        """Works a slab at a time, and in place where the array is writable and of the type."""
        if self == Packing():
            return stored
        dtype = dtype or self.dtype(stored.dtype)
        source = stored.reshape(-1)
        in_place = source.dtype == dtype and source.flags.writeable
        target = source if in_place else np.empty(source.size, dtype)
        low, high = self.valid
        for start in range(0, source.size, _SLAB):
            slab = source[start : start + _SLAB]
            values = slab.astype(float) * self.scale + self.offset
            for fill in self.missing:
                values[slab == fill] = np.nan
            if low is not None:
                values[slab < low] = np.nan
            if high is not None:
                values[slab > high] = np.nan
            target[start : start + _SLAB] = values
        return target.reshape(stored.shape)


def declared_packing(attributes: dict[str, Any], stored: DTypeLike) -> Packing:
    """As the CF conventions' attributes give it, in NetCDF and in HDF5."""
    stored = np.dtype(stored)

    def numbers(name: str) -> NDArray[Any]:
        values = np.ravel(attributes.get(name, ()))
        return values.astype(float) if values.dtype.kind in "SUO" else values

    def as_stored(name: str) -> list[Any]:
        values = numbers(name)
        same_bits = values.dtype.kind == "i" and values.dtype.itemsize == stored.itemsize
        # A fill of 1e20 in double precision equals no single-precision sample until it is rounded.
        return list(values.astype(stored) if same_bits or stored.kind == "f" else values)

    scale, offset = (float(str([*numbers(name), default][0])) for name, default in _LINEAR)
    limits = as_stored("valid_range")
    if len(limits) != 2:
        limits = [[*as_stored(name), None][0] for name in ("valid_min", "valid_max")]
    is_packed = stored.kind in "iu" and (scale, offset) != (1, 0)
    if is_packed and any(isinstance(limit, np.floating) for limit in limits):
        # Against the conventions, reanalyses give the limits of packed data unpacked.
        limits = [None, None]
    missing = [fill for name in ("_FillValue", "missing_value") for fill in as_stored(name)]
    fills = tuple(fill for fill in missing if not np.isnan(fill))
    return Packing(scale, offset, fills, (limits[0], limits[1]))


_LINEAR = (("scale_factor", 1), ("add_offset", 0))
