"""The most prominent things in data that is full of structure, as a head or a storm is.

There, thousands of places differ from noise, and chance is not the question. A thing is prominent
by how far it rises above nearly all that surrounds it, which an edge does not.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import ndimage

from ocula.analysis.standouts.noise import Floats, Mask, thinned
from ocula.analysis.standouts.outlines import Outline, around, cut_sides, meets

_WIDTHS = 1.0, 1.6, 2.5, 4.0, 6.3, 10.0
_RING = 3.2
"""Its radius, in widths."""
_SURROUNDED = 0.8
LEAST_HEIGHT = 0.12
"""Of the range of most values."""
_MOST_PEAKS = 300


@dataclass(frozen=True)
class Prominent:
    weight: float
    sign: int
    seed: tuple[int, ...]
    width: float
    top: float
    base: float


def prominent(
    values: Floats, within: Mask, steps: Floats, signs: tuple[int, ...], widths: tuple[float, float]
) -> Iterator[tuple[Prominent, Outline]]:
    """The most prominent first, none overlapping. `values` has no gaps."""
    reach = usual_range(values)
    widest = min(np.sort(np.multiply(values.shape, steps))[1] / 12, widths[1])
    smooth, last, peaks, smooths = values, 0.0, [], {}
    for width in (width for width in _WIDTHS if widths[0] <= width <= max(widest, widths[0], 1)):
        smooth = smooths[width] = ndimage.gaussian_filter(
            smooth, (width**2 - last**2) ** 0.5 / steps
        )
        peaks += [one for s in signs for one in _peaks(smooth, within, steps, width, s, reach)]
        last = width
    taken = np.zeros(values.shape, bool)
    for one in sorted(peaks, key=lambda one: -one.weight):
        if taken[one.seed]:
            continue
        window = around(one.seed, 3.5 * _RING * one.width, steps)
        sharper = one.sign * ndimage.gaussian_filter(values[window], 0.4 * one.width / steps)
        seed = tuple(at - side.start for at, side in zip(one.seed, window, strict=True))
        found = _enclosed(sharper, seed, one, cut_sides(window, values.shape))
        if found and (taken[window] & found[0]).sum() < 0.2 * found[0].sum():
            mask, height = found
            taken[window] |= ndimage.maximum_filter(mask, 3)
            yield one, Outline(window, mask, one.sign * height, meets(mask, [(True, True)] * 3, 1))


def _enclosed(
    values: Floats, seed: tuple[int, ...], peak: Prominent, sides: list[tuple[bool, bool]]
) -> tuple[Mask, float] | None:
    """At half its height, and with that height. The base is lowered to what lies around it, for
    as long as it stays apart from other things."""
    top, base, found = max(float(values[seed]), peak.top), peak.base, None
    for _ in range(3):
        pieces, _ = ndimage.label(values > (top + base) / 2)
        mask = pieces == pieces[seed]
        if not pieces[seed] or meets(mask, sides, 1) or (found and mask.sum() > 2 * found[0].sum()):
            break
        found = mask, top - base
        ring = values[ndimage.maximum_filter(mask, 9) & ~ndimage.maximum_filter(mask, 5)]
        base = min(base, float(np.quantile(ring, _SURROUNDED))) if ring.size else base
    return found


def weight_of(height: float, width: float) -> float:
    """`height` is a share of the range. Of two things as high, the larger matters more."""
    return float(height * width**0.5)


def usual_range(values: Floats) -> float:
    low, high = np.nanquantile(thinned(values.ravel()), [0.001, 0.999])
    return float(high - low) or float(np.nanmax(values) - np.nanmin(values))


def _peaks(
    smooth: Floats, within: Mask, steps: Floats, width: float, sign: int, reach: float
) -> Iterator[Prominent]:
    signed = sign * smooth
    is_peak = (signed == ndimage.maximum_filter(signed, 3)) & within
    places = np.argwhere(is_peak & (signed > signed.min() + LEAST_HEIGHT * reach))
    ways = np.array([*product(*((-1, 0, 1) if count > 3 else (0,) for count in smooth.shape))])
    ways = ways[ways.any(axis=1)]
    ring = ways / np.linalg.norm(ways, axis=1, keepdims=True) * _RING * width / steps
    points = (places[:, None] + ring).round().astype(int).clip(0, np.array(smooth.shape) - 1)
    tops = signed[tuple(places.T)]
    bases = np.quantile(signed[tuple(points.T)], _SURROUNDED, axis=0) if len(places) else tops
    heights = (tops - bases) / reach
    for at in np.argsort(-heights)[: min(_MOST_PEAKS, int((heights > LEAST_HEIGHT).sum()))]:
        weight, seed = weight_of(heights[at], width), tuple(places[at].tolist())
        yield Prominent(weight, sign, seed, width, float(tops[at]), float(bases[at]))
