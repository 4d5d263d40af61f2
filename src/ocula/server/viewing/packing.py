"""Arrays, matrices and colours in the forms that a browser takes."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocula.server.viewing.description import Binary, ColorTable, Cut, Matrix
from ocula.state.layers import Range, Vector

_WHOLE = (np.uint8, np.int8, np.uint16, np.int16, np.uint32, np.int32)


class Parcel:
    """The arrays of one view."""

    def __init__(self, put: Callable[[memoryview], str]) -> None:
        self._put = put
        self._sizes: dict[str, int] = {}

    @property
    def bytes(self) -> int:
        return sum(self._sizes.values())

    def add(self, values: NDArray[Any]) -> Binary:
        values = np.ascontiguousarray(values, values.dtype.newbyteorder("<"))
        key = self._put(values.reshape(-1).view(np.uint8).data)
        self._sizes[key] = values.nbytes
        return Binary.model_validate(
            {"key": key, "dtype": values.dtype.name, "bytes": values.nbytes}
        )


class Coding:
    """The smallest of the browser's types that holds some values, and how they go into it."""

    def __init__(self, dtype: np.dtype[Any], span: Range) -> None:
        low, high = span
        fitting = (
            kind for kind in _WHOLE if np.iinfo(kind).min <= low <= high <= np.iinfo(kind).max
        )
        whole = next(fitting, None) if dtype.kind in "iub" else None
        self.dtype = np.dtype(whole or np.float32)
        reach = max(abs(low), abs(high))
        # Single precision would lose small changes of a large value, or its very size.
        is_shifted = whole is None and low < high
        is_shifted &= high - low < 1e-3 * reach or not 1e-12 < reach < 1e12
        self.offset, self.factor = (low, high - low) if is_shifted else (0.0, 1.0)

    def __call__(self, values: NDArray[Any]) -> NDArray[Any]:
        if (self.offset, self.factor) != (0, 1):
            values = (values.astype(float) - self.offset) / self.factor
        values = values.astype(self.dtype, copy=False)
        if self.dtype.kind == "f" and np.isinf(values).any():
            return np.where(np.isinf(values), np.float32(np.nan), values)
        return values


def span_of(values: NDArray[Any]) -> Range:
    known = values[np.isfinite(values)] if values.dtype.kind == "f" else values
    return (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)


def columns(matrix: ArrayLike) -> Matrix:
    return tuple(np.asarray(matrix, dtype=float).T.ravel().tolist())


def triple(values: ArrayLike) -> Vector:
    x, y, z = np.asarray(values, dtype=float).tolist()
    return x, y, z


def hex_color(parts: ArrayLike) -> str:
    """Of three or four parts up to 1."""
    return "#" + bytes(np.rint(np.multiply(parts, 255)).astype(np.uint8)).hex()


def table_of(table: Any) -> ColorTable:
    """Of PyVista's lookup table."""
    return ColorTable(
        colors=tuple("#" + bytes(row).hex() for row in np.asarray(table.values, np.uint8)),
        range=table.scalar_range,
        scale="log" if table.log_scale else "linear",
        missing=hex_color(table.GetNanColor()),
    )


def label_table(palette: list[str]) -> ColorTable:
    missing, *colors = (color.ljust(9, "f") for color in palette)
    return ColorTable(colors=tuple(colors), range=(1, len(colors)), scale="labels", missing=missing)


def cuts_of(clips: Iterable[tuple[Vector, Vector]], scale: NDArray[Any]) -> tuple[Cut, ...]:
    return tuple(
        Cut(
            normal=triple(normal / scale / np.linalg.norm(normal / scale)),
            origin=triple(origin * scale),
        )
        for normal, origin in clips
    )
