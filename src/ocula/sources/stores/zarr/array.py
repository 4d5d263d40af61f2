"""One Zarr array: its metadata, and the chunks or shards that a window of it lies in."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Cost
from ocula.sources.stores.inflating import Packed
from ocula.sources.stores.transport.crew import Crew, Task
from ocula.sources.stores.transport.files import (
    Content,
    Damaged,
    File,
    Folder,
    Span,
    packed_limit,
    runs,
    within,
)
from ocula.sources.stores.zarr.codecs import Decoder
from ocula.wording import byte_size

Index = tuple[int, ...]
Unpack = Callable[[NDArray[Any]], NDArray[Any]]

_LARGEST_CHUNK = 2**31
_MOST_IN_SHARD = 2**22
_SMALL_READ = 2**25
_NOT_STORED = 2**64 - 1


@dataclass(frozen=True)
class _Piece:
    """What one chunk gives to a read."""

    index: Index
    source: tuple[slice, ...]
    target: tuple[slice, ...]


class Array:
    def __init__(
        self, folder: Folder, path: str, metadata: dict[str, Any], attributes: dict[str, Any]
    ) -> None:
        self._folder, self.path, self.attributes = folder, path, attributes
        self.version: int = metadata["zarr_format"]
        self.shape = _sizes(metadata["shape"], least=0)
        self._sharding: dict[str, Any] | None = None
        self._prefix: list[str] = []
        if self.version == 2:
            self.chunk = self._shard = _sizes(metadata["chunks"])
            self._separator = metadata.get("dimension_separator") or "."
            names = attributes.get("_ARRAY_DIMENSIONS")
        else:
            metadata = self._read_layout(metadata)
            names = metadata.get("dimension_names")
        if not len(self.shape) == len(self.chunk) == len(self._shard):
            raise ValueError("its chunks and its shape have different axes")
        if self._separator not in (".", "/"):
            raise ValueError("its chunk separator is neither a dot nor a slash")
        is_named = names and len(names) == len(self.shape) and all(names)
        self.names: tuple[str, ...] = tuple(map(str, names or ())) if is_named else ()
        self._decoder = Decoder(metadata, self.chunk)
        self.dtype, self.fill = self._decoder.dtype, self._decoder.fill
        self._chunk_bytes = prod(self.chunk) * self.dtype.itemsize
        if self._chunk_bytes > _LARGEST_CHUNK:
            raise ValueError(
                f"it claims chunks of {byte_size(self._chunk_bytes)}, over the limit of "
                f"{byte_size(_LARGEST_CHUNK)}"
            )
        if self._sharding:
            self._open_index(self._sharding)

    def _read_layout(self, metadata: dict[str, Any]) -> dict[str, Any]:
        """Of version 3. What is handed back has the codecs of the least that can be decoded."""
        if metadata["chunk_grid"]["name"] != "regular" or metadata.get("storage_transformers"):
            raise ValueError("its chunks are not stored as a regular grid")
        self.chunk = self._shard = _sizes(metadata["chunk_grid"]["configuration"]["chunk_shape"])
        keys = metadata["chunk_key_encoding"]
        keys = {"name": keys} if isinstance(keys, str) else keys
        self._prefix, separator = {"default": (["c"], "/"), "v2": ([], ".")}[keys["name"]]
        self._separator = keys.get("configuration", {}).get("separator", separator)
        first, *others = metadata["codecs"]
        if others or not isinstance(first, dict) or first["name"] != "sharding_indexed":
            return metadata
        self._sharding = sharding = first["configuration"]
        self.chunk = _sizes(sharding["chunk_shape"])
        return metadata | {"codecs": sharding["codecs"]}

    def _open_index(self, sharding: dict[str, Any]) -> None:
        self._per_shard, rests = zip(*map(divmod, self._shard, self.chunk), strict=True)
        if any(rests) or prod(self._per_shard) > _MOST_IN_SHARD:
            raise ValueError("its shards do not hold a whole and plausible number of chunks")
        codecs = sharding["index_codecs"]
        said = {"zarr_format": 3, "data_type": "uint64", "fill_value": 0, "codecs": codecs}
        self._index = Decoder(said, (*self._per_shard, 2))
        size = 16 * prod(self._per_shard) + 4 * str(codecs).count("crc32c")
        self._index_span = (0 if sharding.get("index_location") == "start" else -size), size

    @property
    def is_sharded(self) -> bool:
        return self._sharding is not None

    def cost(self, window: Sequence[range]) -> Cost:
        chunks = prod(map(len, self._touched(window)))
        return Cost(chunks * self._chunk_bytes, chunks)

    def read(
        self, window: Sequence[range], values: NDArray[Any], crew: Crew, unpack: Unpack = np.asarray
    ) -> None:
        """Fill `values`, which has the window's shape."""
        read = _Read(self._decoder, values, crew, unpack, self._chunk_bytes)
        pieces = list(self._pieces(window))
        crew.meter.count(chunks=len(pieces))
        if not self._sharding:
            crew.run(partial(self._fetch, piece, read) for piece in pieces)
            return
        shards: dict[Index, list[_Piece]] = defaultdict(list)
        for piece in pieces:
            shards[tuple(map(int.__floordiv__, piece.index, self._per_shard))].append(piece)
        # Asking for the index first would double the time of a small read.
        is_small = len(pieces) * self._chunk_bytes <= _SMALL_READ
        whole = prod(self._per_shard) if is_small else 0
        crew.run(
            partial(self._fetch_shard if len(wanted) == whole else self._look_up, at, wanted, read)
            for at, wanted in shards.items()
        )

    def _touched(self, window: Sequence[range]) -> list[range]:
        return [
            range(span.start // side, (span.stop - 1) // side + 1)
            for span, side in zip(window, self.chunk, strict=True)
        ]

    def _pieces(self, window: Sequence[range]) -> Iterator[_Piece]:
        def cut(span: range, side: int, place: int) -> tuple[int, slice, slice]:
            start, stop = max(span.start, place * side), min(span.stop, (place + 1) * side)
            source = slice(start - place * side, stop - place * side)
            return place, source, slice(start - span.start, stop - span.start)

        rows = zip(window, self.chunk, self._touched(window), strict=True)
        for cuts in product(*([cut(span, side, at) for at in row] for span, side, row in rows)):
            yield _Piece(*zip(*cuts, strict=True))

    def _file(self, index: Index, crew: Crew) -> File:
        name = self._separator.join([*self._prefix, *map(str, index)])
        return self._folder.file(f"{self.path}/{name}".lstrip("/"), crew)

    def _fetch(self, piece: _Piece, read: "_Read") -> None:
        def place(content: Content) -> None:
            if content.body is None:
                read.lack([piece])
            else:
                read.place([(slice(None), piece)], content.body)

        self._file(piece.index, read.crew).read(place, read.most)

    def _fetch_shard(self, at: Index, pieces: list[_Piece], read: "_Read") -> None:
        def place(content: Content) -> None:
            stored = []
            if (body := content.body) is not None:
                stored = self._spans(body[part(self._index_span, body)], pieces, read)
                read.place([(part(span, body), piece) for span, piece in stored], body)
            read.lack(_others(pieces, stored))

        def part(span: Span, body: bytes | bytearray) -> slice:
            start, length = within(span, len(body))
            return slice(start, start + length)

        # A shard that was updated in place may hold stale chunks too.
        self._file(at, read.crew).read(place, 4 * len(pieces) * read.most)

    def _look_up(self, at: Index, pieces: list[_Piece], read: "_Read") -> list[Task]:
        def spans(content: Content) -> list[tuple[Span, _Piece]]:
            return [] if content.body is None else self._spans(content.body, pieces, read)

        def place(run: list[tuple[slice, _Piece]], content: Content) -> None:
            if content.body is None:
                raise Damaged("has gone")
            read.place(run, content.body)

        shard = self._file(at, read.crew)
        stored = shard.read(spans, self._index_span[1], self._index_span)
        read.lack(_others(pieces, stored))
        return [
            partial(shard.read, partial(place, run), span[1], span) for span, run in runs(stored)
        ]

    def _spans(
        self, packed: Packed, pieces: list[_Piece], read: "_Read"
    ) -> list[tuple[Span, _Piece]]:
        """Where a shard's index puts those of the pieces that it holds."""
        index = self._index.decode(packed, np.empty(16 * prod(self._per_shard), np.uint8))
        places = np.array([piece.index for piece in pieces]) % self._per_shard
        rows = zip(index[tuple(places.T)].tolist(), pieces, strict=True)
        found = [((start, size), piece) for (start, size), piece in rows if start != _NOT_STORED]
        if not all(0 < size <= read.most for (_, size), _ in found):
            raise Damaged("has a corrupt index")
        return found


@dataclass(frozen=True)
class _Read:
    decoder: Decoder
    values: NDArray[Any]
    crew: Crew
    unpack: Unpack
    chunk_bytes: int

    @property
    def most(self) -> int:
        """Bytes of one chunk as stored."""
        return packed_limit(self.chunk_bytes)

    def place(self, run: list[tuple[slice, _Piece]], stored: bytes | bytearray) -> None:
        """Each piece's chunk lies in its slice of `stored`."""
        with self.crew.decoding(self.chunk_bytes) as scratch:
            for part, piece in run:
                chunk = self.decoder.decode(memoryview(stored)[part], scratch)
                self.values[piece.target] = self.unpack(chunk[piece.source])

    def lack(self, pieces: list[_Piece]) -> None:
        fill, dtype = self.decoder.fill, self.decoder.dtype
        undefined = np.nan if dtype.kind == "f" else 0
        for piece in pieces:
            stored = np.array([undefined if fill is None else fill], dtype)
            self.values[piece.target] = self.unpack(stored)[0]
        self.crew.meter.count(absent=len(pieces))


def _others(pieces: list[_Piece], stored: list[tuple[Span, _Piece]]) -> list[_Piece]:
    present = {piece.index for _, piece in stored}
    return [piece for piece in pieces if piece.index not in present]


def _sizes(said: Any, least: int = 1) -> Index:
    if not all(type(size) is int and least <= size < 2**62 for size in said):
        raise ValueError("its shape or its chunks are not whole numbers")
    return tuple(said)
