"""The common compressors, undone into a buffer of exactly the size that is expected."""

from collections.abc import Callable
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray

from ocula.sources.stores.transport.files import Damaged

Packed = bytes | bytearray | memoryview


def _blosc(packed: Any, out: Any) -> Any:
    # The library believes the length that the header gives, and would read past a short buffer.
    if len(packed) < 16 or int.from_bytes(packed[12:16], "little") != len(packed):
        raise ValueError
    return imagecodecs.blosc_decode(packed, numthreads=1, out=out)


INFLATERS: dict[str, Callable[..., Any]] = {
    "raw": lambda packed, out: packed,
    "blosc": _blosc,
    "zstd": lambda packed, out: imagecodecs.zstd_decode(packed, out=out),
    "zlib": lambda packed, out: imagecodecs.deflate_decode(packed, out=out),
    "gzip": lambda packed, out: imagecodecs.gzip_decode(packed, out=out),
    "lz4": lambda packed, out: imagecodecs.lz4_decode(packed[4:], header=False, out=out),
    "lz4 block": lambda packed, out: imagecodecs.lz4_decode(packed, header=False, out=out),
}


def inflate(codec: str, packed: Packed, scratch: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Never to more than `scratch` holds, whatever the stream says."""
    try:
        inflated = np.frombuffer(INFLATERS[codec](packed, out=scratch), np.uint8)
    except (RuntimeError, ValueError) as error:
        raise Damaged("is truncated or corrupt") from error
    if len(inflated) != len(scratch):
        raise Damaged("is truncated or corrupt")
    return inflated
