"""How much values vary by themselves, judged so that a few outliers do not count."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

_SAMPLES = 40_000
_MAD_TO_SIGMA = 1.4826


def thinned(values: NDArray[Any]) -> NDArray[Any]:
    """An odd step lines up with no even side of an array."""
    return values[:: len(values) // _SAMPLES | 1]


def spread(values: NDArray[Any]) -> float:
    """The standard deviation, were the middle half of these values Gaussian."""
    some = thinned(values.ravel())
    return float(_MAD_TO_SIGMA * np.median(np.abs(some - np.median(some)))) if some.size else 0.0


def trend(values: Floats, among: Mask) -> Floats:
    """The quadratic that fits most of these samples: a ramp, or a beam's cupping."""
    lines = np.ix_(*(np.linspace(-1, 1, count, dtype=np.float32) for count in values.shape))
    powers = [p for p in np.ndindex(*np.minimum(values.shape, 3)) if sum(p) <= 2]
    places = np.unravel_index(thinned(np.flatnonzero(among))[::5], values.shape)
    z, y, x = (line.ravel()[at] for line, at in zip(lines, places, strict=True))
    terms, given = np.stack([z**a * y**b * x**c for a, b, c in powers], 1), values[places]
    kept = np.ones(len(given), bool)
    for _ in range(4):
        weights = np.linalg.lstsq(terms[kept], given[kept], rcond=1e-5)[0]
        errors = given - terms @ weights
        kept = np.abs(errors - np.median(errors)) <= 3 * spread(errors)
    z, y, x = lines
    fitted = sum(w * z**a * y**b * x**c for w, (a, b, c) in zip(weights, powers, strict=True))
    return np.broadcast_to(fitted, values.shape).astype(np.float32)
