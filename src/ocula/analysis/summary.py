"""What a field's values are like, found without copying the field."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

CHUNK = 2**20
SAMPLE = 2**16


@dataclass(frozen=True)
class Summary:
    min: float
    max: float
    """Exact, over the finite values; both are NaN where there are none."""
    missing: int
    sample: NDArray[np.float64]
    """Up to `SAMPLE` finite values, sorted."""

    @property
    def empty(self) -> bool:
        return bool(np.isnan(self.min))

    @property
    def constant(self) -> bool:
        return self.min == self.max

    @property
    def varied(self) -> NDArray[np.float64]:
        """The sample without the one value, if any, that fills the empty space."""
        middle = self.sample[len(self.sample) // 2]
        rest = self.sample[self.sample != middle]
        return rest if 0 < len(rest) < 0.8 * len(self.sample) else self.sample

    @property
    def robust_range(self) -> tuple[float, float]:
        """The full range, less any tail that would take up most of a colour bar."""
        low, high = np.quantile(self.varied, [0.005, 0.995], method="nearest").tolist()
        middle = float(self.sample[len(self.sample) // 2])
        low, high = min(low, middle), max(high, middle)
        if low == high:
            return self.min, self.max
        reach = 1.5 * (high - low)
        return (
            low if low - self.min > reach else self.min,
            high if self.max - high > reach else self.max,
        )


def chunks(values: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Views along the first axis, small enough that temporary copies do not matter."""
    step = max(1, CHUNK * len(values) // max(values.size, 1))
    return (values[start : start + step] for start in range(0, len(values), step))


def finite(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind != "f":
        return values
    valid = np.isfinite(values)
    return values if valid.all() else np.asarray(values[valid])


def summarize(values: NDArray[Any]) -> Summary:
    low, high, count = np.inf, -np.inf, 0
    for chunk in map(finite, chunks(values)):
        if chunk.size:
            low, high = min(low, float(chunk.min())), max(high, float(chunk.max()))
            count += chunk.size
    if count == 0:
        return Summary(np.nan, np.nan, values.size, np.zeros(1))
    picked = values
    if values.size > SAMPLE:
        # A golden-ratio walk covers the array evenly and lines up with none of its axes.
        places = np.arange(SAMPLE) * ((5**0.5 - 1) / 2) % 1 * values.size
        picked = values[np.unravel_index(np.sort(places.astype(np.intp)), values.shape)]
    sample = np.sort(finite(picked).astype(float), axis=None)
    return Summary(low, high, values.size - count, sample if sample.size else np.array([low, high]))


def looks_like_labels(values: NDArray[Any]) -> bool:
    """Whole numbers in solid patches: neighbours agree, at every value and not just the common."""
    if values.dtype.kind not in "iub" or values.ndim != 3:
        return False
    planes = values[:: max(1, values.size // CHUNK)] if len(values) > 16 else values
    left, right = planes[..., :-1], planes[..., 1:]
    inside = left != 0
    if not inside.any() or planes.min() < 0 or planes.min() == planes.max():
        return False
    agrees = left[inside] == right[inside]
    if agrees.mean() < 0.4:  # a scan, which need not be sorted to be ruled out
        return False
    found, which, counts = np.unique(left[inside], return_inverse=True, return_counts=True)
    agreeing = np.bincount(which, weights=agrees)
    solid = agreeing / counts >= 0.5
    # A quantised smooth field has solid bands too, but they step by one and leave no background.
    steps = np.abs(left[left != right].astype(np.int64) - right[left != right])
    banded = len(found) > 2 and steps.size > 0 and bool((steps == 1).mean() > 0.9)
    return not banded and bool(counts[solid].sum() >= 0.97 * counts.sum())


def label_counts(values: NDArray[Any]) -> dict[int, int]:
    counts: Counter[int] = Counter()
    for chunk in map(finite, chunks(values)):
        found, times = np.unique(chunk[chunk != 0], return_counts=True)
        counts.update(dict(zip(found.astype(int).tolist(), times.tolist(), strict=True)))
    return dict(sorted(counts.items()))
