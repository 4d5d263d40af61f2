"""Exact statistics and histograms of one run, however large it is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ocula.analysis.ensembles.reading import Values
from ocula.analysis.measuring.sizes import Array
from ocula.analysis.measuring.tally import Tally
from ocula.errors import Refusal
from ocula.state.ensemble import Quantity

Answer = dict[str, Any]
"""Numbers, texts and arrays, by name."""
Limits = tuple[float | None, float | None]

_BINS = 1024
_RANKS = ("median", "percentile")
_SHARES = ("count", "fraction", "volume")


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
        whole, within = Tally(), [Tally()] * len(self.shares)
        is_weighted = False
        for piece in values.pieces():
            whole, is_weighted = whole + piece.tally(), callable(piece.sizes)
            for place, limits in enumerate(self.shares):
                within[place] += replace(
                    piece, chosen=partial(_within, piece.values, *limits)
                ).tally()
        if not whole.count:
            raise Refusal(f"Every value of {values.field.name} is missing.")
        each, steps = values.voxels_per_sample, len(values.steps)
        ranked = _Ranked(values, whole, is_weighted)
        return {
            name: getattr(whole, name) for name in ("min", "max", "mean", "variance", "missing")
        } | {
            "sum": whole.sum * each,
            "counts": np.array([part.count * each for part in within]),
            "fractions": np.array(
                [
                    part.size / whole.size if whole.size else part.count / whole.count
                    for part in within
                ]
            ),
            "volumes": np.array([part.size / steps for part in within]),
            "percentiles": np.array([ranked.at(percent / 100) for percent in self.percents]),
            "is_weighted": is_weighted,
            "steps": steps,
        }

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


def _percent(quantity: Quantity) -> float:
    return 50.0 if quantity.percent is None else quantity.percent


def _within(values: Array, above: float | None, below: float | None, rows: slice) -> Array:
    low, high = -np.inf if above is None else above, np.inf if below is None else below
    return np.asarray((values[rows] > low) & (values[rows] < high))


@dataclass(frozen=True)
class Histogram:
    low: float
    high: float
    bins: int

    def compute(self, values: Values) -> Answer:
        counts, everything = np.zeros(self.bins, int), 0
        for part, _ in _finite(values):
            counts += np.histogram(part, self.bins, (self.low, self.high))[0]
            everything += part.size
        return {"counts": counts, "count": everything}


def _finite(values: Values) -> Iterator[tuple[Array, Any]]:
    """With their weights, where those differ."""
    for piece in values.pieces():
        for part, weights, *_ in piece.runs():
            yield part.astype(float), weights


@dataclass(frozen=True)
class _Ranked:
    """The values in order, without holding them all."""

    values: Values
    tally: Tally
    is_weighted: bool

    def at(self, share: float) -> float:
        """As NumPy's `quantile`: linear between neighbours, or by the weights' inverted CDF."""
        if self.is_weighted:
            return self._reaching(share * self.tally.size)
        rank, rest = divmod(share * (self.tally.count - 1), 1)
        lower = self._reaching(rank + 1)
        return lower + (self._reaching(rank + 2) - lower) * rest if rest else lower

    def _reaching(self, weight: float) -> float:
        """The least value at which the weights add up to this. Each pass over the data keeps one
        bin of a histogram, until that bin's values fit in memory."""
        low, high, count = self.tally.min, self.tally.max, self.tally.count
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
        if not self.is_weighted:
            rest.partition(rank := round(weight) - 1)
            return float(rest[rank])
        order = rest.argsort()
        place = np.searchsorted(np.concatenate(owns)[order].cumsum(), weight)
        return float(rest[order[min(int(place), rest.size - 1)]])

    def _between(self, low: float, high: float) -> Iterator[tuple[Array, Any]]:
        for part, weights in _finite(self.values):
            kept = (part >= low) & (part <= high)
            yield part[kept], weights[kept] if self.is_weighted else None
