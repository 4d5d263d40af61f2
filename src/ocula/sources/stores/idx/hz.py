"""Which samples each IDX block holds.

The bitmask's digits name the axis that each resolution H = 1, 2, … splits. The samples that H adds
lie on a lattice as coarse as that of H - 1, shifted by half a step along the axis split. Its
blocks are equal boxes, numbered in Z order. Block 0 is the whole lattice of H = bits per block.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from ocula.sources.grid import Region, Shape


@dataclass(frozen=True)
class Block:
    number: int
    tier: "Tier"
    source: tuple[slice, ...]
    """The samples wanted of it, as z, y, x."""
    target: tuple[slice, ...]
    """Their places in what is read."""


@dataclass(frozen=True)
class Tier:
    """The blocks of one lattice."""

    between: str
    """The digits that number its blocks."""
    inside: str
    """The digits that number a block's samples."""
    stride: Shape
    offset: Shape
    is_first: bool

    @property
    def shape(self) -> Shape:
        return powers(self.inside)

    def count(self, box: Region) -> int:
        """How many blocks hold a sample of a box at full resolution."""
        return prod(len(self._blocks(axis, self._samples(axis, box))) for axis in range(3))

    def blocks(self, box: Region, stride: Shape) -> Iterator[Block]:
        """Those blocks, for a read that takes every `stride`th sample from the box's corner."""
        z, y, x = (list(self._cuts(axis, box, stride[axis])) for axis in (2, 1, 0))
        first = 0 if self.is_first else 1 << len(self.between)
        for (k, from_z, to_z), (j, from_y, to_y), (i, from_x, to_x) in product(z, y, x):
            yield Block(first + k + j + i, self, (from_z, from_y, from_x), (to_z, to_y, to_x))

    def _samples(self, axis: int, box: Region) -> range:
        start, stop = (end - self.offset[axis] for end in box[axis])
        return range(-(-start // self.stride[axis]), -(-stop // self.stride[axis]))

    def _blocks(self, axis: int, samples: range) -> range:
        side = self.shape[axis]
        return range(samples[0] // side, samples[-1] // side + 1) if samples else range(0)

    def _cuts(self, axis: int, box: Region, stride: int) -> Iterator[tuple[int, slice, slice]]:
        samples, side = self._samples(axis, box), self.shape[axis]
        # Only the first block can be finer than the read, which then skips some of it.
        skip, step = max(stride // self.stride[axis], 1), max(self.stride[axis] // stride, 1)
        weights = _weights(self.between, axis)
        for place in self._blocks(axis, samples):
            first, stop = max(samples.start, place * side), min(samples.stop, (place + 1) * side)
            start = (self.offset[axis] + first * self.stride[axis] - box[axis][0]) // stride
            count = -(-(stop - first) // skip)
            yield (
                sum(weight for bit, weight in enumerate(weights) if place >> bit & 1),
                slice(first - place * side, stop - place * side, skip),
                slice(start, start + (count - 1) * step + 1, step),
            )


def powers(digits: str) -> Shape:
    return 1 << digits.count("0"), 1 << digits.count("1"), 1 << digits.count("2")


@lru_cache(maxsize=256)
def tiers(bitmask: str, block_bits: int, resolution: int) -> tuple[Tier, ...]:
    """All that a read at H = `resolution` draws on, coarsest first."""
    found = [Tier("", bitmask[:block_bits], powers(bitmask[block_bits:]), (0, 0, 0), True)]
    for split in range(block_bits, resolution):
        stride = powers(bitmask[split:])
        x, y, z = (stride[axis] // 2 * (axis == int(bitmask[split])) for axis in range(3))
        between = split - block_bits
        found.append(Tier(bitmask[:between], bitmask[between:split], stride, (x, y, z), False))
    return tuple(found)


@lru_cache(maxsize=16)
def hz_places(digits: str, is_first: bool) -> NDArray[np.int32]:
    """Where each sample lies in a block that is stored in HZ order, indexed z, y, x."""
    lines = []
    for axis in range(3):
        line = np.zeros(1, np.int32)
        for weight in _weights(digits, axis):
            line = np.concatenate([line, line + weight])
        lines.append(line)
    places: NDArray[np.int32] = lines[2][:, None, None] + lines[1][:, None] + lines[0]
    if is_first:
        places |= 1 << len(digits)
        places //= 2 * (places & -places)
    return places


def _weights(digits: str, axis: int) -> list[int]:
    """What each bit of a coordinate, lowest first, adds to a Z address."""
    return [1 << place for place, digit in enumerate(reversed(digits)) if int(digit) == axis]
