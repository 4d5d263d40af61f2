"""Exact statistics of more data than memory holds: each tile is read, tallied and let go."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import product
from math import prod
from typing import TypeVar

import numpy as np

from ocula.analysis.measuring.sizes import Array
from ocula.analysis.measuring.tally import Samples, Tally
from ocula.progress import progress
from ocula.sources.grid import Region, Shape
from ocula.sources.meter import Meter
from ocula.sources.tiles import TILE_BYTES, tile_shape

T = TypeVar("T")
Adder = Callable[[Array, Array], Array]
_LANES = 4
HELD = 2 * _LANES * TILE_BYTES
"""The most that a stream holds, where memory allows and chunks are no larger than tiles."""
_SCRATCH = 12
"""Bytes that a sample takes while it is tallied."""
_BINS = 2**16


@dataclass
class Stream:
    region: Region
    chunk: Shape
    sample_bytes: int
    memory: int
    read: Callable[[Region, Meter], Samples]
    allow: Callable[[int], None]
    """Is told the number of each pass before it starts, and may refuse."""
    meter: Meter = field(default_factory=Meter)
    passes: int = 0

    def tallies(self) -> tuple[Tally, Tally]:
        """Of the chosen samples, and of those that they were chosen from."""
        return self._fold(
            lambda tile, samples: (self._placed(samples.tally(), tile), samples.room()),
            lambda first, second: (first[0] + second[0], first[1] + second[1]),
        )

    def _fold(self, measure: Callable[[Region, Samples], T], add: Callable[[T, T], T]) -> T:
        """One pass. Each of a few lanes holds one tile at a time, and its sum so far."""
        from dask.base import compute
        from dask.delayed import delayed

        self.passes += 1
        self.allow(self.passes)
        most = min(HELD, self.memory) // (_LANES * (2 * self.sample_bytes + _SCRATCH))
        sides = tile_shape(self.region, self.chunk, most)
        spans = (
            [
                (max(at, start), min(at + side, stop))
                for at in range(start - start % side, stop, side)
            ]
            for (start, stop), side in zip(self.region[::-1], sides[::-1], strict=True)
        )
        tiles: list[Region] = [(x, y, z) for z, y, x in product(*spans)]
        fitting = self.memory // (2 * prod(self.chunk) * self.sample_bytes)
        lanes = max(min(_LANES, len(tiles), fitting), 1)
        with progress("Measuring", len(tiles)) as advance:

            def measured(tile: Region) -> T:
                self.meter.check()
                found = measure(tile, self.read(tile, self.meter))
                advance(1)
                return found

            def lane(first: int) -> T:
                return reduce(add, map(measured, tiles[first::lanes]))

            tasks = [delayed(lane, pure=False)(first) for first in range(lanes)]
            try:
                sums: tuple[T, ...] = compute(*tasks, scheduler="threads", num_workers=lanes)  # type: ignore[no-untyped-call]
            except BaseException:
                self.meter.cancel.set()
                raise
        return reduce(add, sums)

    def _placed(self, tally: Tally, tile: Region) -> Tally:
        """With its extremes' places counted in the whole region."""
        own, whole = (np.ptp(ends, axis=1)[::-1] for ends in (tile, self.region))
        corner = (np.array(tile) - self.region)[::-1, :1]
        indices = np.unravel_index([tally.argmin, tally.argmax], own) + corner
        argmin, argmax = np.ravel_multi_index(tuple(indices), whole).tolist()
        return replace(tally, argmin=argmin, argmax=argmax)

    def quantiles(self, shares: list[float], tally: Tally, is_weighted: bool) -> list[float]:
        def fold(measure: Callable[[Samples], Array], add: Adder) -> Array:
            return self._fold(lambda _, samples: measure(samples), add)

        return quantiles(fold, shares, tally, is_weighted)


def quantiles(
    fold: Callable[[Callable[[Samples], Array], Adder], Array],
    shares: list[float],
    tally: Tally,
    is_weighted: bool,
) -> list[float]:
    """`fold` makes one pass, and each narrows down the values among which a quantile lies."""
    places = np.multiply(shares, tally.count - 1)
    ranks = np.concatenate([np.floor(places), np.ceil(places)]) + 1
    ranks = np.tile(shares, 2) * tally.size if is_weighted else ranks
    spans = [(tally.min, tally.max)] * len(ranks)
    while wide := [span for span in dict.fromkeys(spans) if span[0] < span[1]]:
        found = fold(partial(_binned, spans=wide), _merged)
        for at, span in enumerate(spans):
            if span in wide:
                weights, lows, highs = found[:, wide.index(span)]
                filled = np.flatnonzero(np.isfinite(lows))
                below = weights[filled].cumsum()
                own = min(int(np.searchsorted(below, ranks[at])), len(filled) - 1)
                ranks[at] -= below[own] - weights[filled[own]]
                spans[at] = lows[filled[own]], highs[filled[own]]
    low, high = np.reshape(spans, (2, -1, 2))[..., 0]
    return list(map(float, low + places % 1 * (high - low)))


def _binned(samples: Samples, spans: list[tuple[float, float]]) -> Array:
    """Of each bin of each span: the weight of its values, the least, and the greatest."""
    found = np.zeros((3, len(spans), _BINS))
    found[1], found[2] = np.inf, -np.inf
    for (run, sizes, *_), (at, (low, high)) in product(samples.runs(), enumerate(spans)):
        inside = (run >= low) & (run <= high)
        values = run[inside].astype(float)
        bins = ((values - low) / (high - low) * (_BINS - 1)).astype(int)
        found[0, at] += np.bincount(bins, None if sizes is None else sizes[inside], _BINS)
        np.minimum.at(found[1, at], bins, values)
        np.maximum.at(found[2, at], bins, values)
    return found


def _merged(first: Array, second: Array) -> Array:
    lows, highs = np.minimum(first[1], second[1]), np.maximum(first[2], second[2])
    return np.array([first[0] + second[0], lows, highs])
