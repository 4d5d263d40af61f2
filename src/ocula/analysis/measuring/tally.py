"""Statistics that are gathered a few planes at a time, and can be added together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ocula.analysis.measuring.sizes import Array
from ocula.analysis.summary import CHUNK

Rows = Callable[[slice], Array]
"""Something of each sample, within a range of the first axis."""


@dataclass(frozen=True)
class Tally:
    """Of finite values, each weighted by the space that it stands for."""

    count: int = 0
    sum: float = 0.0
    size: float = 0.0
    """The volume that the samples stand for; on a 2-D field, the area."""
    mean: float = 0.0
    variance: float = 0.0
    min: float = np.inf
    max: float = -np.inf
    argmin: int = 0
    argmax: int = 0
    """Places in the flattened field."""
    missing: int = 0

    @property
    def std(self) -> float:
        return float(self.variance**0.5)

    def __add__(self, other: "Tally") -> "Tally":
        count, size = self.count + other.count, self.size + other.size
        share = other.size / size if size else other.count / max(count, 1)
        gap = other.mean - self.mean
        least = min((self.min, self.argmin), (other.min, other.argmin))
        most = min((-self.max, self.argmax), (-other.max, other.argmax))
        return Tally(
            count=count, sum=self.sum + other.sum, size=size, mean=self.mean + share * gap,
            variance=(1 - share) * (self.variance + share * gap**2) + share * other.variance,
            min=least[0], argmin=least[1], max=-most[0], argmax=most[1],
            missing=self.missing + other.missing,
        )  # fmt: skip


@dataclass(frozen=True)
class Samples:
    values: Array
    sizes: Rows | float
    """One number, where all samples are alike."""
    chosen: Rows | None = None
    among: Rows | None = None
    """Those that they were chosen from; without it, all."""

    def runs(self) -> Iterator[tuple[Array, Array | None, Array, int, int]]:
        """The finite values that are chosen, their sizes if those differ, which they are, where
        the run starts in the flattened field, and how many that were chosen are missing."""
        step = max(1, CHUNK * len(self.values) // self.values.size)
        for start in range(0, len(self.values), step):
            rows = slice(start, start + step)
            values = self.values[rows]
            chosen = self.chosen(rows) if self.chosen else np.ones(values.shape, bool)
            keep = chosen & np.isfinite(values) if values.dtype.kind == "f" else chosen
            missing = np.count_nonzero(chosen) - np.count_nonzero(keep)
            weights = self.sizes(rows)[keep] if callable(self.sizes) else None
            kept = values.ravel() if keep.all() else values[keep]
            yield kept, weights, keep, start * values[0].size, int(missing)

    def tally(self) -> Tally:
        whole = Tally()
        for values, weights, keep, offset, missing in self.runs():
            whole += Tally(missing=missing)
            if not values.size:
                continue
            ends = np.array([values.argmin(), values.argmax()])
            low, high = values[ends].astype(float).tolist()
            places = offset + (ends if values.size == keep.size else np.flatnonzero(keep)[ends])
            each = 0.0 if callable(self.sizes) else self.sizes
            size = values.size * each if weights is None else float(weights.sum())
            weights = weights if size else None
            away = values.astype(float)
            total, mean = float(away.sum()), float(np.average(away, weights=weights))
            away -= mean
            variance = float(np.average(np.square(away, out=away), weights=weights))
            whole += Tally(values.size, total, size, mean, variance, low, high, *places.tolist())
        return whole

    def room(self) -> Tally:
        """The count and the size of those that they were chosen from, and how many are missing."""
        whole = Tally()
        for values, weights, *_, missing in Samples(self.values, self.sizes, self.among).runs():
            each = 0.0 if callable(self.sizes) else self.sizes
            size = values.size * each if weights is None else float(weights.sum())
            whole += Tally(count=values.size, size=size, missing=missing)
        return whole

    def quantiles(self, shares: list[float]) -> list[float]:
        runs = [run[:2] for run in self.runs()]
        values = np.concatenate([values for values, _ in runs])
        if callable(self.sizes):
            weights = np.concatenate([sizes for _, sizes in runs if sizes is not None])
            if weights.any():
                found = np.quantile(values, shares, weights=weights, method="inverted_cdf")
                return list(map(float, found))
        places = np.multiply(shares, values.size - 1)
        sides = np.array([np.floor(places), np.ceil(places)], int)
        values.partition(sides.ravel())
        low, high = values[sides].astype(float)
        return list(map(float, low + places % 1 * (high - low)))
