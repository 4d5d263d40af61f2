"""Blocks of voxels in a file, plain or deflated, and the check that the file can hold them."""

import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from io import BufferedIOBase
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ocula.sources import fence
from ocula.sources.tiles import TileReader
from ocula.wording import byte_size

DEFLATE_RATIO = 1032
"""Deflate cannot expand its input by more than this."""
ANY_RATIO = 10**8
"""Above what any codec reaches, even on a blank volume."""
_CHUNK = 2**20


def check_holds(path: Path, claimed: int, ratio: float = 1) -> None:
    """Refuse a header that claims more bytes than its file can hold, expanded by `ratio`."""
    size = path.stat().st_size
    if claimed > size * ratio:
        raise ValueError(
            f"the header claims {byte_size(claimed)}, but {path.name} has only "
            f"{byte_size(size)}; the file is truncated or its header is wrong"
        )


def companion(header: Path, name: str) -> Path:
    """The data file that a header names."""
    path = fence.admit(header.parent / name.replace("\\", "/"))
    if not path.is_file():
        raise ValueError(f"its data file {name} is missing from {header.parent}")
    return path


def read_block(path: Path, dtype: DTypeLike, shape: Sequence[int], offset: int) -> NDArray[Any]:
    """A memory map where the bytes are usable as they lie, and otherwise one copy."""
    dtype = np.dtype(dtype)
    check_holds(path, offset + prod(shape) * dtype.itemsize)
    if dtype.isnative and offset % dtype.alignment == 0:
        return np.memmap(path, dtype, "r", offset, tuple(shape))
    return native(np.fromfile(path, dtype, prod(shape), offset=offset)).reshape(shape)


def mapped_tiles(
    path: Path, dtype: DTypeLike, shape: Sequence[int], offset: int
) -> AbstractContextManager[TileReader]:
    """Of a block indexed z, y, x. It is mapped anew for each tile, so that no pages stay."""
    check_holds(path, offset + prod(shape) * np.dtype(dtype).itemsize)
    return nullcontext(lambda window: np.memmap(path, dtype, "r", offset, tuple(shape))[window])


def inflate_block(
    path: Path, dtype: DTypeLike, shape: Sequence[int], offset: int, skip: int = 0
) -> NDArray[Any]:
    """Inflate a zlib or gzip stream straight into one array, after `skip` inflated bytes."""
    values = np.empty(prod(shape), dtype)
    target = values.view(np.uint8).data
    filled = -skip
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    with path.open("rb") as file:
        file.seek(offset)
        while not inflater.eof:
            packed = inflater.unconsumed_tail or file.read(_CHUNK)
            piece = inflater.decompress(packed, _CHUNK)
            if not packed and not piece:
                raise ValueError(f"{path.name} is truncated")
            wanted = piece[max(-filled, 0) : len(target) - filled]
            target[max(filled, 0) : max(filled, 0) + len(wanted)] = wanted
            filled += len(piece)
            if filled > len(target):
                raise ValueError(f"{path.name} holds more data than the header says")
    if filled < len(target):
        raise ValueError(f"{path.name} holds less data than the header says")
    return native(values).reshape(shape)


def stream_block(
    stream: BufferedIOBase, dtype: DTypeLike, shape: Sequence[int], skip: int = 0
) -> NDArray[Any]:
    """Fill one array from a decompressing stream, a little at a time, after `skip` bytes."""
    values = np.empty(prod(shape), dtype)
    target = values.view(np.uint8).data
    stream.seek(skip)
    for start in range(0, len(target), _CHUNK):
        piece = target[start : start + _CHUNK]
        if stream.readinto(piece) < len(piece):
            raise EOFError
    stream.read(1)  # A stream's checksum is tested only on reading past its end.
    return native(values).reshape(shape)


def native(values: NDArray[Any]) -> NDArray[Any]:
    """Swap an array that we own into the machine's byte order, in place."""
    if values.dtype.isnative:
        return values
    return values.byteswap(inplace=True).view(values.dtype.newbyteorder("="))
