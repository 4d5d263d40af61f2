"""Statistics of arrays, place by place. Missing values are left out."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ocula.analysis.derived.nodes import Array


def reduced(arrays: Iterable[tuple[Array, float]], statistic: str) -> Array:
    """Of arrays with their weights, leaving missing values out; NaN where all are missing."""
    found: Any = np.nan if statistic in ("min", "max") else 0.0
    weights: Any = 0.0
    squares: Any = 0.0
    for values, weight in arrays:
        known = np.isfinite(values)
        if statistic in ("min", "max"):
            found = (np.fmin if statistic == "min" else np.fmax)(
                found, np.where(known, values, np.nan)
            )
            continue
        own, values = known * weight, np.where(known, values, 0)
        weights += own
        if statistic == "std":
            # West's update, which loses no digits to a large mean.
            step = values - found
            found += step * np.divide(own, weights, out=np.zeros(own.shape), where=weights > 0)
            squares += own * step * (values - found)
        else:
            found += own * values
    if statistic in ("min", "max"):
        return np.asarray(found)
    weights = np.where(weights > 0, weights, np.nan)
    if statistic == "std":
        return np.asarray(np.sqrt(np.maximum(squares, 0) / weights))
    return np.asarray(found / weights if statistic == "mean" else found + 0 * weights)


def slope(arrays: Iterable[Array], times: Sequence[float]) -> Array:
    """Of the least-squares line; NaN where fewer than two values are there."""
    sums: Any = 0.0
    for values, time in zip(arrays, np.subtract(times, np.mean(times)), strict=True):
        known = np.isfinite(values)
        own = np.where(known, values, 0).astype(float)
        sums += np.array([known, known * time, known * time**2, own, own * time])
    count, t, tt, v, tv = sums
    return np.asarray((count * tv - t * v) / np.where(count > 1, count * tt - t**2, np.nan))


def known_median(values: Array) -> Array:
    """Along the last axis. Sorting puts NaN last, so the middle of the rest can be picked."""
    ranked = np.sort(values)
    count = np.count_nonzero(ranked == ranked, axis=-1, keepdims=True)
    middle = np.concatenate([(count - 1) // 2, count // 2], axis=-1)
    return np.asarray(np.take_along_axis(ranked, middle, -1).mean(axis=-1))
