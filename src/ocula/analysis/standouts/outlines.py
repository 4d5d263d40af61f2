"""The samples that belong to a thing, given the filter that it answers to and where."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ocula.analysis.standouts.filters import Filter
from ocula.analysis.standouts.noise import Floats, Mask, spread

Window = tuple[slice, ...]

_BLURS = 0.0, 0.6, 0.9, 1.3, 1.8, 2.5, 3.5, 5.0
_CLEAR = 6.0
"""A contrast of so many times the noise gives an outline that the noise does not fray."""
_ROUNDS = 6
_MOST_ALIKE = 0.22
"""Of what surrounds a thing, that may have its values."""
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
    residual: Floats, domain: Mask, steps: Floats, seed: tuple[int, ...], used: Filter, sign: int
) -> Outline | None:
    """At half its contrast. None where it is no separate thing, but the edge of something large."""
    reach = max(3 * used.reach, 10)
    while True:
        window = around(seed, reach, steps)
        values, within = sign * residual[window], domain[window]
        middle = [
            at - side.start + by for at, side, by in zip(seed, window, used.shift, strict=True)
        ]
        lines = (np.arange(n) - at for n, at in zip(values.shape, middle, strict=True))
        start = used.holds(np.ix_(*(line * d for line, d in zip(lines, steps, strict=True))))
        found = _grown(values, within, steps, start & within, used)
        if found is None:
            return None
        mask, contrast = found
        cut = cut_sides(window, residual.shape)
        if values.size == residual.size or not (meets(mask, cut, 2) or mask.mean() > 0.2):
            break
        reach *= 1.8
    if mask.sum() > 0.3 * within.sum():
        return None
    return Outline(window, mask, sign * contrast, meets(mask, [(True, True)] * 3, 1))


def contrast_of(values: Floats, own: Outline) -> tuple[float, float] | None:
    """The values in it and around it, as they are stored. None where those do not bear it out:
    it is then the rim of something else, where two materials mix."""
    near, sign = values[own.window], np.sign(own.contrast)
    ring = ndimage.maximum_filter(own.mask, 7) & ~ndimage.maximum_filter(own.mask, 3)
    ring, core = near[ring & np.isfinite(near)], near[own.mask & np.isfinite(near)]
    if not (ring.size and core.size):
        return None
    inside, outside = float(np.median(core)), float(np.median(ring))
    noise = spread(np.diff(near)[np.isfinite(np.diff(near))]) / 2**0.5
    alike = np.mean(sign * (ring - (inside + outside) / 2) > noise)
    is_real = sign * (inside - outside) > 0.3 * abs(own.contrast) and alike < _MOST_ALIKE
    return (inside, outside) if is_real else None


def around(place: tuple[int, ...], reach: float, steps: Floats) -> Window:
    halves = np.ceil(reach / steps).astype(int).tolist()
    return tuple(slice(max(at - n, 0), at + n + 1) for at, n in zip(place, halves, strict=True))


def cut_sides(window: Window, shape: tuple[int, ...]) -> list[tuple[bool, bool]]:
    """Those beyond which the array goes on."""
    return [(side.start > 0, side.stop < count) for side, count in zip(window, shape, strict=True)]


def meets(mask: Mask, sides: list[tuple[bool, bool]], margin: int) -> bool:
    """Whether it comes near one of these sides of its window."""
    for axis, (low, high) in enumerate(sides):
        planes = np.moveaxis(mask, axis, 0)
        if len(planes) > 3 and (
            (low and planes[:margin].any()) or (high and planes[-margin:].any())
        ):
            return True
    return False


def _grown(
    values: Floats, within: Mask, steps: Floats, start: Mask, used: Filter
) -> tuple[Mask, float] | None:
    rest = within & ~ndimage.maximum_filter(start, 3)
    if not (start.any() and rest.any()):
        return None
    values = np.where(within, values - np.median(values[rest]), 0).astype(np.float32)
    thickness = used.radius * (0.45 if used.normal or used.is_hollow else 1)
    blur, smooth, clarity = _least_blur(values, rest, start, steps, thickness)
    if clarity >= _CLEAR:
        return _above_half(smooth, within, start, spread(smooth[rest]))
    # It is as faint as the lumps around it. They have no edges, so they can be smoothed out from
    # under it, if it is taken away first; and that in turn gives a better idea of it.
    mask, width = start, max(0.8 * thickness, 1.5) / steps
    weights = ndimage.gaussian_filter(within.astype(np.float32), width, truncate=3) + 1e-6

    def lumps(field: Floats) -> Floats:
        return np.asarray(ndimage.gaussian_filter(field, width, truncate=3) / weights * within)

    # Where even that leaves it faint, it may not grow far: it would spread through the noise.
    close = ndimage.distance_transform_edt(~start, steps) <= max(0.6 * used.reach, 1)
    sharp, found = values - lumps(values), None
    for _ in range(_ROUNDS):
        under = lumps(mask.astype(np.float32))
        contrast = float((sharp * (mask - under)).sum() / ((mask - under) ** 2).sum())
        flat = sharp + np.float32(contrast) * under
        blur, smooth, clarity = _least_blur(flat, rest, start, steps, thickness, blur / 1.5)
        room = ndimage.maximum_filter(mask, 9) if clarity >= _CLEAR else close
        found = _above_half(smooth, within & room, mask, spread(smooth[rest]))
        if found is None or (found[0] != mask).sum() < 0.02 * mask.sum():
            break
        mask = found[0]
    return found


def _least_blur(
    values: Floats, rest: Mask, thing: Mask, steps: Floats, radius: float, least: float = 0
) -> tuple[float, Floats, float]:
    """That makes the thing clear, or as clear as it gets; the result; and how clear that is."""
    best = 0.0, values, -np.inf
    for blur in (blur for blur in _BLURS if least <= blur <= max(0.6 * radius, 0.6)):
        smooth = ndimage.gaussian_filter(values, blur / steps, truncate=3)
        noise = spread(smooth[rest]) + 1e-30
        # The upper part of it, less what noise alone adds there.
        clarity = float(np.quantile(smooth[thing], 0.84)) / noise - 0.5
        best = (blur, smooth, clarity) if clarity > 1.05 * best[2] else best
        if clarity >= _CLEAR:
            break
    return best


def _above_half(
    smooth: Floats, within: Mask, start: Mask, noise: float
) -> tuple[Mask, float] | None:
    """The pieces that reach into `start`, and those as bright beside them: noise breaks a thin
    wall up."""
    mask, contrast = start, float(np.quantile(smooth[start], 0.84))
    for _ in range(2):
        if contrast <= 0:
            return None
        pieces, count = ndimage.label((smooth > contrast / 2) & within, _TOUCHING)
        peaks = np.zeros(count + 1)
        np.maximum.at(peaks, pieces[pieces > 0], smooth[pieces > 0])
        bright = (peaks > 0.85 * contrast)[pieces]
        if not (bright & start).any():
            return None
        groups, _ = ndimage.label(ndimage.maximum_filter(bright, 3))
        mask = bright & (groups == np.bincount(groups[bright & start]).argmax())
        # The height of a plateau and of a mound alike, without what noise adds to either.
        middle, upper = np.quantile(smooth[mask], [0.5, 0.93]).tolist()
        contrast = max(middle, upper - 1.5 * noise)
    return mask, contrast
