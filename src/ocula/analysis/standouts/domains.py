"""The large, even parts of a volume. What is unusual in one, such as air, is usual in another."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ocula.analysis.standouts.noise import Floats, Mask, spread, thinned

LEAST_SHARE = 0.015
"""Of the volume. A smaller part is a thing within its surroundings, and no domain."""
_OWN_SHARE = 0.08
"""A part below this is both: it is searched, and it may itself stand out."""
_VALLEY = 0.45
_BINS = 64
_DEPTH = 2


@dataclass(frozen=True)
class Domain:
    mask: Mask
    """With what it encloses, and without its rim, where materials mix."""
    is_outside: bool = False
    """Whether it lies around a specimen."""


def parting(values: NDArray[Any]) -> float | None:
    """The value in the valley between two kinds of sample; None where there is no valley."""
    some = thinned(values)
    if some.size < _BINS:
        return None
    low, high = np.quantile(some, [0.002, 0.998])
    if low == high:
        return None
    counts, edges = np.histogram(some, _BINS, (low, high))
    density = ndimage.gaussian_filter1d(counts.astype(float), 1.5, mode="constant")
    rims = np.minimum(np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1])
    below = (np.cumsum(counts) + (some < low).sum()) / some.size
    is_deep = (density < _VALLEY * rims) & (np.minimum(below, 1 - below) > LEAST_SHARE / 2)
    if not is_deep.any():
        return None
    # Otsu's criterion chooses among the valleys, and the middle of that valley is taken.
    middles = (edges[1:] + edges[:-1]) / 2
    moments = np.cumsum(counts * (middles - np.average(middles, weights=counts)))
    between = moments**2 / (below * (1 - below) + 1e-9)
    valleys, _ = ndimage.label(is_deep)
    own = valleys == valleys[np.where(is_deep, between, -1).argmax()]
    return float(np.average(middles[own], weights=(rims - density)[own]))


def domains_of(values: Floats, own_share: float = _OWN_SHARE) -> list[Domain]:
    known = np.isfinite(values)
    if not known.any():
        return []
    parts = _parts(steadied(filled(values, known), known), known, _DEPTH)
    if len(parts) == 1:
        return [Domain(known)]
    rim, found = _rim(values.shape), []
    for part in parts:
        others = [one for one in parts if one is not part and one.mean() > own_share]
        whole = _with_holes(part, known & ~np.logical_or.reduce([~known, *others]), own_share)
        mask = _eroded(whole, 1 + (min(max(n, 64) for n in values.shape) > 64))
        if mask.sum() > 200:
            found.append(Domain(mask & known, bool(others and part[rim].mean() > 0.5)))
    return found or [Domain(known)]


def filled(values: Floats, known: Mask) -> Floats:
    """With the nearest known value in each gap."""
    if known.all():
        return values
    nearest = ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)
    return np.asarray(values[tuple(nearest)])


def steadied(values: Floats, known: Mask) -> Floats:
    """Blurred only if noisy: noise hides a valley, and so does the mixing that a blur makes."""
    noise = spread(np.diff(values, axis=int(np.argmax(values.shape))))
    return ndimage.gaussian_filter(values, 1) if noise > 0.4 * values[known].std() else values


def _parts(smooth: Floats, within: Mask, depth: int) -> list[Mask]:
    value = parting(smooth[within]) if depth else None
    if value is None:
        return [within]
    sides = [_bulk(within & side) for side in (smooth < value, smooth >= value)]
    if not all(side.any() for side in sides):
        return [within]
    return [part for side in sides for part in _parts(smooth, side, depth - 1)]


def _bulk(mask: Mask) -> Mask:
    """Its large pieces, unless they are all surface, as the walls of a foam are."""
    pieces, _ = ndimage.label(mask)
    is_large = np.bincount(pieces.ravel()) >= LEAST_SHARE * mask.size
    is_large[0] = False
    bulk: Mask = is_large[pieces]
    return bulk if _eroded(bulk, 1).sum() > 0.4 * bulk.sum() else np.zeros_like(bulk)


def _with_holes(part: Mask, allowed: Mask, largest: float) -> Mask:
    """Closing takes in a crack that reaches the surface."""
    closed = _eroded(ndimage.maximum_filter(part, 5), 2)
    rest, _ = ndimage.label(~(closed & allowed))
    is_hole = np.bincount(rest.ravel()) < largest * part.size
    is_hole[np.unique(rest[_rim(part.shape)])] = False
    is_hole[0] = True
    return np.asarray(is_hole[rest] & allowed)


def _eroded(mask: Mask, by: int) -> Mask:
    return np.asarray(ndimage.minimum_filter(mask, 2 * by + 1))


def _rim(shape: tuple[int, ...]) -> Mask:
    rim = np.ones(shape, bool)
    rim[tuple(slice(1, -1) if count > 2 else slice(None) for count in shape)] = False
    return rim
