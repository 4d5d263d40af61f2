"""Exact statistics and histograms of one run, however large it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ocula.analysis.ensembles.reading import Array, Values
from ocula.errors import Refusal
from ocula.state.ensemble import Quantity

Answer = dict[str, Any]
"""Numbers, texts and arrays, by name."""
Limits = tuple[float | None, float | None]

_BINS = 1024


@dataclass(frozen=True)
class Measure:
    """Of the finite values, each weighted by the space that it stands for."""

    percents: tuple[float, ...] = ()
    shares: tuple[Limits, ...] = ()
    """The values between each pair, the ends left out, are counted."""

    @classmethod
    def of(cls, quantities: list[Quantity]) -> "Measure":
        percents = {_percent(one) for one in quantities if one.statistic in _RANKS}
        shares = {(one.above, one.below) for one in quantities if one.statistic in _SHARES}
        return cls(tuple(sorted(percents)), tuple(sorted(shares, key=repr)))

    def compute(self, values: Values) -> Answer:
        low, high, count, everything, is_weighted = np.inf, -np.inf, 0, 0, False
        size = total = mean = squares = 0.0
        within = np.zeros((len(self.shares), 2))
        for part, weights, seen in _finite(values):
            everything += seen
            if not (own := _sum(np.ones(part.size, bool), weights)):
                continue
            is_weighted |= np.ndim(weights) > 0
            low, high = min(low, part.min()), max(high, part.max())
            count, total = count + part.size, total + part.sum()
            # Chan's update: a variance from sums of squares would cancel to noise.
            shift = (middle := _sum(part, weights) / own) - mean
            squares += _sum((part - middle) ** 2, weights) + shift**2 * size * own / (size + own)
            size += own
            mean += shift * (own / size)
            for row, (above, below) in zip(within, self.shares, strict=True):
                chosen = part > (-np.inf if above is None else above)
                chosen &= part < (np.inf if below is None else below)
                row += np.count_nonzero(chosen), _sum(chosen, weights)
        if not count:
            raise Refusal(f"Every value of {values.field.name} is missing.")
        each = _voxels_per_sample(values)
        answer = {"min": low, "max": high, "mean": mean, "variance": squares / size}
        answer |= {"sum": total * each, "missing": everything - count, "is_weighted": is_weighted}
        answer |= {"counts": within[:, 0] * each, "fractions": within[:, 1] / size}
        answer |= {"volumes": within[:, 1] / len(values.steps), "steps": len(values.steps)}
        ranked = _Ranked(values, low, high, count, size if is_weighted else None)
        return answer | {"percentiles": np.array([ranked.at(p / 100) for p in self.percents])}

    def value(self, quantity: Quantity, answer: Answer) -> float:
        name = quantity.statistic
        if name in _RANKS:
            return float(answer["percentiles"][self.percents.index(_percent(quantity))])
        if name in _SHARES:
            return float(answer[f"{name}s"][self.shares.index((quantity.above, quantity.below))])
        derived = {
            "std": np.sqrt(answer["variance"]),
            "range": answer["max"] - answer["min"],
            "rms": np.hypot(np.sqrt(answer["variance"]), answer["mean"]),
        }
        return float((answer | derived)[str(name)])


_RANKS = ("median", "percentile")
_SHARES = ("count", "fraction", "volume")


def _percent(quantity: Quantity) -> float:
    return 50.0 if quantity.percent is None else quantity.percent


@dataclass(frozen=True)
class Histogram:
    low: float
    high: float
    bins: int

    def compute(self, values: Values) -> Answer:
        counts = np.zeros(self.bins, int)
        everything = 0
        for part, _, _ in _finite(values):
            counts += np.histogram(part, self.bins, (self.low, self.high))[0]
            everything += part.size
        return {"counts": counts, "count": everything}


def _finite(values: Values) -> Iterator[tuple[Array, Any, int]]:
    """With their weights, and how many there were with the missing ones."""
    for part, weights in values.pieces():
        known = np.isfinite(part)
        if not known.all():
            part, weights = part[known], weights if isinstance(weights, float) else weights[known]
        yield part.astype(float), weights, known.size


def _sum(part: Array, weights: Any) -> float:
    """Not by BLAS, whose last digit depends on the machine."""
    return float((part * weights).sum() if np.ndim(weights) else part.sum() * (weights or 1))


def _voxels_per_sample(values: Values) -> float:
    block = next(values.blocks()) if values.caveat else None
    return block.extent.samples / block.grid.samples if block and block.extent and block.grid else 1


@dataclass(frozen=True)
class _Ranked:
    """The values in order, without holding them all."""

    values: Values
    low: float
    high: float
    count: int
    size: float | None
    """The sum of the weights, where they differ."""

    def at(self, share: float) -> float:
        """As NumPy's `quantile`: linear between neighbours, or by the weights' inverted CDF."""
        if self.size is not None:
            return self._reaching(share * self.size)
        place = share * (self.count - 1)
        lower = self._reaching(np.floor(place) + 1)
        return (
            lower + (self._reaching(np.floor(place) + 2) - lower) * (place % 1)
            if place % 1
            else lower
        )

    def _reaching(self, weight: float) -> float:
        """The least value at which the weights add up to this. Each pass over the data keeps one
        bin of a histogram, until that bin's values fit in memory."""
        low, high, count = self.low, self.high, self.count
        while low < high and count > max(self.values.memory // 128, self.values.piece):
            weights, counts = np.zeros(_BINS), np.zeros(_BINS, int)
            least, most = np.full(_BINS, np.inf), np.full(_BINS, -np.inf)
            for part, own in self._between(low, high):
                bins = ((part - low) / (high - low) * (_BINS - 1)).astype(int)
                weights += np.bincount(bins, own, _BINS)
                counts += np.bincount(bins, minlength=_BINS)
                np.minimum.at(least, bins, part)
                np.maximum.at(most, bins, part)
            kept = min(int(np.searchsorted(weights.cumsum(), weight)), _BINS - 1)
            weight -= weights[:kept].sum()
            low, high, count = least[kept], most[kept], counts[kept]
        if low == high:
            return float(low)
        parts, owns = zip(*self._between(low, high), strict=True)
        rest = np.concatenate(parts)
        if self.size is None:
            rest.partition(rank := round(weight) - 1)
            return float(rest[rank])
        order = rest.argsort()
        place = np.searchsorted(np.concatenate(owns)[order].cumsum(), weight)
        return float(rest[order[min(int(place), rest.size - 1)]])

    def _between(self, low: float, high: float) -> Iterator[tuple[Array, Any]]:
        for part, weights, _ in _finite(self.values):
            kept = (part >= low) & (part <= high)
            own = None if self.size is None else np.broadcast_to(weights, part.shape)[kept]
            yield part[kept], own
