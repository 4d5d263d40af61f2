"""Decoding one Zarr chunk.

tensorstore judges every array's metadata, and decodes from memory whatever is more than values
and one common compressor. It does not fetch: its HTTP client has no disk cache, does not tell
absent chunks from present ones, and cannot be told to wait.
"""

import json
import re
from queue import Empty, SimpleQueue
from typing import Any, Literal

import numpy as np
import tensorstore as ts
from numpy.typing import NDArray

from ocula.sources.stores.inflating import INFLATERS, Packed, inflate
from ocula.sources.stores.transport.files import Damaged


class Decoder:
    """Each chunk is decoded as an array of that one chunk, with the stored array's codecs."""

    def __init__(self, metadata: dict[str, Any], chunk: tuple[int, ...]) -> None:
        self._chunk, self._plain = chunk, _plain(metadata)
        self._order: Literal["C", "F"] = "F" if metadata.get("order") == "F" else "C"
        if metadata["zarr_format"] == 2:
            self._driver, self._name, self._key = "zarr", ".zarray", ".".join("0" * len(chunk))
            kept = {
                key: metadata.get(key) for key in ("dtype", "compressor", "fill_value", "order")
            }
            self._metadata = kept | {"chunks": chunk, "filters": metadata.get("filters") or None}
            if self._plain:
                self._metadata["compressor"] = None
        else:
            self._driver, self._name, self._key = "zarr3", "zarr.json", "c" + "/0" * len(chunk)
            self._metadata = {key: metadata[key] for key in ("data_type", "codecs", "fill_value")}
            self._metadata |= {
                "node_type": "array",
                "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": chunk}},
                "chunk_key_encoding": {"name": "default"},
            }
        self._metadata |= {"zarr_format": metadata["zarr_format"], "shape": chunk}
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._idle.put(first := self._open())
        self.dtype: np.dtype[Any] = first.dtype.numpy_dtype
        self.fill: NDArray[Any] | None = first.fill_value
        is_big = str(metadata.get("dtype")).startswith(">")
        self._stored = self.dtype.newbyteorder(">" if is_big else "<")

    def decode(self, packed: Packed, scratch: NDArray[np.uint8]) -> NDArray[Any]:
        """`scratch` has the chunk's size, and what is handed back may lie in it."""
        if self._plain:
            # This takes half of tensorstore's time, which goes in copies and changes of thread.
            values: NDArray[Any] = inflate(self._plain, packed, scratch).view(self._stored)
            return values.reshape(self._chunk, order=self._order)
        try:
            array = self._idle.get_nowait()
        except Empty:
            array = self._open()
        try:
            array.kvstore[self._key] = bytes(packed)
            return np.asarray(array.read().result())
        except ValueError as error:
            raise Damaged("is truncated or corrupt") from error
        finally:
            del array.kvstore[self._key]
            self._idle.put(array)

    def _open(self) -> Any:
        memory = ts.KvStore.open("memory://").result()
        memory[self._name] = json.dumps(self._metadata).encode()
        try:
            return ts.open({"driver": self._driver}, kvstore=memory, open=True).result()
        except ValueError as error:
            raise ValueError(_refusal(str(error))) from error


def _plain(metadata: dict[str, Any]) -> str | None:
    """The compressor of chunks that are nothing but numbers once it is undone."""
    if metadata["zarr_format"] == 2:
        codec = (metadata.get("compressor") or {"id": "raw"})["id"]
    else:
        steps: list[Any] = [{"name": s} if isinstance(s, str) else s for s in metadata["codecs"]]
        first, *others = steps
        is_big = first.get("configuration", {}).get("endian") == "big"
        if first["name"] != "bytes" or is_big or len(others) > 1:
            return None
        codec = others[0]["name"] if others else "raw"
    return str(codec) if codec in INFLATERS else None


def _refusal(message: str) -> str:
    if found := re.search(r'"([^"]{1,40})" is not registered', message):
        return f"it is encoded with {found[1]}, a codec that is not read"
    if '"filters"' in message:
        return "it is encoded with filters, which are not read"
    if '"dtype"' in message or '"data_type"' in message:
        return "its values are not plain numbers"
    cause = re.split(r"\s*\[", message.rpartition("Error parsing")[2])[0]
    return f"its metadata is not valid at{cause}"
