"""The samples that belong to a thing, given one place in it."""

from dataclasses import dataclass
from math import prod

import numpy as np
from scipy import ndimage

from ocula.analysis.standouts.noise import Floats, Mask, spread

Window = tuple[slice, ...]

_BLURS = 0.0, 0.6, 0.9, 1.3, 1.8, 2.5, 3.5, 5.0
_CLEAR = 7.0
"""A contrast of so many times the noise gives an outline that the noise does not fray."""
_ROUNDS = 4
_TOUCHING = np.ones((3, 3, 3), bool)


@dataclass(frozen=True)
class Outline:
    window: Window
    mask: Mask
    """Within the window."""
    contrast: float
    """Signed: how far its values lie from those around it."""
    is_open: bool
    """Whether it runs on beyond the samples at hand."""


def outline(
    residual: Floats, domain: Mask, steps: Floats, seed: tuple[int, ...], radius: float, sign: int
) -> Outline | None:
    """At half its contrast. None where it is no separate thing, but the edge of something large."""
    reach = max(5 * radius, 10)
    while True:
        window = around(seed, reach, steps)
        own = tuple(at - part.start for at, part in zip(seed, window, strict=True))
        values, within = sign * residual[window], domain[window]
        found = _grown(values, within, steps, own, radius)
        if found is None:
            return None
        mask, contrast = found
        is_whole = prod(values.shape) == residual.size
        if is_whole or not (_meets(mask, window, residual.shape, 2) or mask.mean() > 0.12):
            break
        reach *= 1.8
    if mask.sum() > 0.3 * within.sum():
        return None
    is_open = _meets(mask, tuple(slice(1, 1) for _ in window), residual.shape, 1)
    return Outline(window, mask, sign * contrast, is_open)


def around(place: tuple[int, ...], reach: float, steps: Floats) -> Window:
    halves = np.ceil(reach / steps).astype(int).tolist()
    return tuple(slice(max(at - n, 0), at + n + 1) for at, n in zip(place, halves, strict=True))


def _meets(mask: Mask, window: Window, shape: tuple[int, ...], margin: int) -> bool:
    """Whether it comes near a side of the window that is not a side of the array."""
    for axis, (part, count) in enumerate(zip(window, shape, strict=True)):
        planes = np.moveaxis(mask, axis, 0)
        sides = (planes[:margin], part.start > 0), (planes[-margin:], part.stop < count)
        if count > 3 and any(is_cut and side.any() for side, is_cut in sides):
            return True
    return False


def _grown(
    values: Floats, within: Mask, steps: Floats, seed: tuple[int, ...], radius: float
) -> tuple[Mask, float] | None:
    lines = np.ix_(
        *((np.arange(n) - at) * d for n, at, d in zip(values.shape, seed, steps, strict=True))
    )
    distance = np.sqrt(sum(line**2 for line in lines))
    mask = (distance <= radius) & within
    around = within & (distance > 1.5 * radius)
    if not around.any():
        return None
    values = np.where(within, values - np.median(values[around]), 0).astype(np.float32)
    near, blur, contrast = mask, None, 0.0
    for _ in range(_ROUNDS):
        flat = values - _background(values, within, mask, steps, radius)
        blur = _enough_blur(flat, within, near, steps, radius) if blur is None else blur
        smooth = ndimage.gaussian_filter(flat, blur / steps)
        peak = np.unravel_index(np.where(near, smooth, -np.inf).argmax(), smooth.shape)
        level = smooth[peak] - _luck(smooth, within & ~mask, near.sum(), blur)
        contrast = float(np.quantile(smooth[mask], 0.7)) if contrast else float(level)
        if contrast <= 0:
            return None
        pieces, _ = ndimage.label((smooth > contrast / 2) & within, _TOUCHING)
        if not pieces[peak]:
            return None
        mask = _with_neighbours(pieces, pieces[peak], smooth, contrast)
    return mask, float(np.quantile(smooth[mask], 0.7))


def _background(values: Floats, within: Mask, mask: Mask, steps: Floats, radius: float) -> Floats:
    """What would be there without the thing, from the samples around it."""
    weights = (within & ~ndimage.maximum_filter(mask, 3)).astype(np.float32)
    width = max(radius, 1.5) / steps
    near = [
        ndimage.gaussian_filter(part, width, truncate=3) for part in (values * weights, weights)
    ]
    level = np.median(values[weights > 0]) if weights.any() else 0
    return np.asarray((near[0] + 0.02 * level) / (near[1] + 0.02))


def _enough_blur(flat: Floats, within: Mask, near: Mask, steps: Floats, radius: float) -> float:
    clarity = {}
    for blur in (blur for blur in _BLURS if blur <= max(0.7 * radius, 0.6)):
        smooth = ndimage.gaussian_filter(flat, blur / steps)
        noise = spread(smooth[within])
        clarity[blur] = (smooth[near].max() - _luck(smooth, within, near.sum(), blur)) / (
            noise + 1e-30
        )
        if clarity[blur] >= _CLEAR:
            break
    return max(clarity, key=clarity.__getitem__)


def _luck(smooth: Floats, among: Mask, count: int, blur: float) -> float:
    """What the greatest of so many samples gains from the noise alone."""
    draws = count / max(1.0, (2.5 * blur) ** 3)
    return spread(smooth[among]) * 0.7 * float(np.sqrt(2 * np.log(max(draws, 1))))


def _with_neighbours(pieces: Floats, own: int, smooth: Floats, contrast: float) -> Mask:
    """Noise breaks a thin wall into pieces, which lie close together and are as bright."""
    peaks = np.zeros(int(pieces.max()) + 1)
    inside = pieces > 0
    np.maximum.at(peaks, pieces[inside], smooth[inside])
    is_bright = peaks > 0.85 * contrast
    is_bright[own] = True
    bright = is_bright[pieces]
    groups, _ = ndimage.label(ndimage.maximum_filter(bright, 3))
    return np.asarray(bright & (groups == groups[pieces == own][0]))
