"""Exact statistics and histograms of one run, however large it is."""

from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np

from ocula.analysis.ensembles.reading import Values
from ocula.analysis.measuring.sizes import Array
from ocula.analysis.measuring.streaming import quantiles
from ocula.analysis.measuring.tally import Samples, Tally
from ocula.errors import Refusal
from ocula.state.ensemble import Quantity

Answer = dict[str, Any]
"""Numbers, texts and arrays, by name."""
Limits = tuple[float | None, float | None]

_SORTING_BYTES = 64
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
        ranked = _quantiles(
            values, [percent / 100 for percent in self.percents], whole, is_weighted
        )
        fractions = [
            one.size / whole.size if whole.size else one.count / whole.count for one in within
        ]
        answer = {
            name: getattr(whole, name) for name in ("min", "max", "mean", "variance", "missing")
        }
        return answer | {
            "sum": whole.sum * each,
            "counts": [one.count * each for one in within],
            "fractions": fractions,
            "volumes": [one.size / steps for one in within],
            "percentiles": ranked,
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
        for part, *_ in (run for piece in values.pieces() for run in piece.runs()):
            counts += np.histogram(part.astype(float), self.bins, (self.low, self.high))[0]
            everything += part.size
        return {"counts": counts, "count": everything}


def _quantiles(values: Values, shares: list[float], tally: Tally, is_weighted: bool) -> list[float]:
    """By sorting where the values fit in memory, and otherwise in several passes."""
    if not shares:
        return []
    if tally.count * _SORTING_BYTES > values.memory:
        return quantiles(
            lambda measure, add: reduce(add, map(measure, values.pieces())),
            shares,
            tally,
            is_weighted,
        )
    runs = [run[:2] for piece in values.pieces() for run in piece.runs()]
    sizes = (
        np.concatenate([own for _, own in runs if own is not None]).__getitem__
        if is_weighted
        else 1.0
    )
    return Samples(np.concatenate([part for part, _ in runs]), sizes).quantiles(shares)
