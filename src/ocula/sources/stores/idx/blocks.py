"""From a stored IDX block to its samples' places in a read."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.stores.idx.header import Header, StoredField
from ocula.sources.stores.idx.hz import Block, hz_places
from ocula.sources.stores.inflating import Packed, inflate
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.files import packed_limit

_CODECS = {"": "raw", "raw": "raw", "zip": "zlib", "lz4": "lz4 block"}


def check_codec(codec: str) -> None:
    if codec not in _CODECS:
        raise ValueError(
            f"its blocks are compressed with {codec[:40]}, and only raw, zip and lz4 are read"
        )


@dataclass(frozen=True)
class Assembly:
    """One read of one field at one time, which blocks fill as they arrive."""

    header: Header
    field: StoredField
    time: int
    values: NDArray[Any]
    crew: Crew

    @property
    def block_bytes(self) -> int:
        return self.field.sample_bytes << self.header.block_bits

    @property
    def packed_bytes(self) -> int:
        return packed_limit(self.block_bytes)

    def place(self, block: Block, packed: Packed, codec: str, is_hz: bool) -> None:
        tier, dtype = block.tier, self.values.dtype.newbyteorder("<")
        if self.header.version <= 2 and dtype == np.float32:
            dtype = dtype.newbyteorder(">")
        check_codec(codec)
        with self.crew.decoding(self.block_bytes) as scratch:
            samples = inflate(_CODECS[codec], packed, scratch).view(dtype)
            samples = samples.reshape(-1, self.field.components)
            if is_hz:
                wanted = samples.take(hz_places(tier.inside, tier.is_first)[block.source], axis=0)
            else:
                wanted = samples.reshape(*tier.shape[::-1], -1)[block.source]
            self.values[block.target] = wanted

    def lack(self, blocks: list[Block]) -> None:
        for block in blocks:
            self.values[block.target] = self.field.fill
        self.crew.meter.count(absent=len(blocks))
