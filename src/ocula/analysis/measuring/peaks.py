"""The local maxima that stand apart from each other, and from noise."""

from dataclasses import dataclass

import numpy as np

from ocula.analysis.measuring.components import connected
from ocula.analysis.measuring.sizes import Array
from ocula.analysis.summary import summarize
from ocula.analysis.voxels import Voxels

_DIP = 0.05
"""Of the height of the highest over the median."""
_SIGMAS = 5


@dataclass(frozen=True)
class Peak:
    index: tuple[int, int, int]
    """In x, y, z order."""
    value: float


def least_dip(values: Array) -> float:
    """How far the way from a peak to any higher one must go down."""
    summary, noise = summarize(values), 0.0
    if values.ndim == 3:
        left, right = Voxels(values, (1, 1, 1)).neighbours
        noise = 1.05 * float(np.median(np.abs(left - right))) if left.size else 0
    height = summary.max - np.median(summary.sample) or summary.max - summary.min
    return float(max(_DIP * height, min(_SIGMAS * noise, height / 2)))


def peaks(values: Array, count: int, dip: float, within: Array | None = None) -> list[Peak]:
    """The highest first, of those from which no higher one is reached without going down by
    `dip`. A flat top is placed at its middle."""
    from scipy.ndimage import maximum_filter

    heights = values.astype(np.promote_types(values.dtype, np.float32))
    heights[~np.isfinite(heights) if within is None else ~(np.isfinite(heights) & within)] = -np.inf
    floor = heights.min(where=np.isfinite(heights), initial=np.inf)
    places = np.flatnonzero((heights == maximum_filter(heights, 3)) & (heights >= floor + dip))
    places = places[np.argsort(-heights.ravel()[places], kind="stable")]
    claimed, found = np.zeros(heights.shape, bool), list[Peak]()
    while len(places) and len(found) < count:
        at = np.array(np.unravel_index(places[0], heights.shape))
        window, hill, is_own = _hill(heights, claimed, at, dip)
        claimed[window] |= hill
        if is_own:
            top = np.argwhere(hill & (heights[window] == heights[tuple(at)]))
            middle = top[np.linalg.norm(top - top.mean(axis=0), axis=1).argmin()]
            z, y, x = (middle + [side.start for side in window]).tolist()
            found.append(Peak((x, y, z), float(values[z, y, x])))
        while len(places) and claimed.ravel()[places[0]]:
            places = places[1:]
    return found


def _hill(
    heights: Array, claimed: Array, at: Array, dip: float
) -> tuple[tuple[slice, ...], Array, bool]:
    """What is reached from a place without going down by `dip`, as far as it takes to tell
    whether that leads to a higher one."""
    height, reach = heights[tuple(at)], 4
    while True:
        starts, stops = np.maximum(at - reach, 0), np.minimum(at + reach + 1, heights.shape)
        window = tuple(map(slice, starts.tolist(), stops.tolist()))
        pieces = connected(heights[window] >= height - dip, corners=True)
        hill = pieces == pieces[tuple(at - starts)]
        if (claimed[window] & hill).any() or heights[window][hill].max() > height:
            return window, hill, False
        is_cut = any(
            (starts[axis] > 0 and hill.take(0, axis).any())
            or (stops[axis] < count and hill.take(-1, axis).any())
            for axis, count in enumerate(heights.shape)
        )
        if not is_cut:
            return window, hill, True
        reach *= 2
