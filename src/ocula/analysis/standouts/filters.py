"""Matched filters for balls, shells and sheets, whitened by the data's own spectrum.

Whitening is what tells a structure from correlated noise, whose lumps are as bright but have no
edge. Each response is then scaled by how much it varies over the volume, so that no model of the
noise has to be right.
"""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from ocula.analysis.standouts.domains import filled
from ocula.analysis.standouts.noise import Floats, Mask, spread, thinned

_PAD = 10
_RADII = 1.0, 1.4, 2.0, 2.8, 4.0, 5.6, 8.0, 11.0, 16.0
_SHEET_RADIUS = 2.0
_THINNESS = 0.22
_NOTHING = 3.0
_MEDIAN_EFFICIENCY = 0.37
_NORMALS = [normal for normal in product((-1, 0, 1), repeat=3) if normal > (0, 0, 0)]
_RINGS = 24
_MOST_GAIN = 300
"""Of the quietest frequencies over the loudest."""
_RIM = 3
_SHELLS = 2.0, 2.8, 4.0


@dataclass(frozen=True)
class Filter:
    radius: float
    shift: tuple[float, ...] = (0, 0, 0)
    """Of its centre from the sample's: a thing of two samples across seldom lies on one."""
    normal: tuple[int, ...] | None = None
    """Of a sheet."""
    is_hollow: bool = False


@dataclass(frozen=True)
class Response:
    score: Floats
    """Signed, in standard deviations of the same response elsewhere."""
    chosen: NDArray[np.uint8]
    filters: list[Filter]

    def filter_at(self, place: tuple[int, ...]) -> Filter:
        return self.filters[self.chosen[place]]


def respond(residual: Floats, domain: Mask, steps: Floats, least: float, zoom: float) -> Response:
    """The strongest response at each sample. `steps` are the samples' sides, the shortest being 1;
    `least` is the smallest variation that the values could show; and `zoom` is how many times
    finer this is than the look in which a thing was suspected."""
    shape = residual.shape
    pads = [min(_PAD, count - 1) for count in shape]
    sides = [fft.next_fast_len(n + 2 * pad, real=True) for n, pad in zip(shape, pads, strict=True)]
    lines = [fft.fftfreq(sides[0]), fft.fftfreq(sides[1]), fft.rfftfreq(sides[2])]
    waves = np.ix_(*((2 * np.pi * n / d).astype("f4") for n, d in zip(lines, steps, strict=True)))
    k = np.sqrt(waves[0] ** 2 + waves[1] ** 2 + waves[2] ** 2)
    spectrum = fft.rfftn(_tapered(filled(residual, domain), pads), sides)
    whitening = _whitening(spectrum, k)
    inner = tuple(slice(pad, pad + count) for pad, count in zip(pads, shape, strict=True))
    white = _evened(fft.irfftn(spectrum * whitening, sides)[inner], domain)
    # White noise can be cut off at the domain's edge, which then only lowers a response.
    spectrum = fft.rfftn(white, sides) * whitening
    sample = np.unravel_index(thinned(np.flatnonzero(_core(domain))), shape)
    best, chosen = np.zeros(shape, np.float32), np.zeros(shape, np.uint8)
    filters = _bank(shape, steps, zoom)
    for number, one in enumerate(filters):
        transfer = _transfer(one, k, waves)
        shifted = spectrum * transfer
        for by, wave, step in zip(one.shift, waves, steps, strict=True):
            shifted *= np.exp(1j * by * float(step) * wave) if by else 1
        response = fft.irfftn(shifted, sides)[tuple(map(slice, shape))]
        gain = np.mean((thinned(transfer.ravel()) * thinned(whitening.ravel()) ** 2) ** 2) ** 0.5
        usual = max(spread(response[sample]), least * float(gain))
        score = ((response - np.median(response[sample])) * domain / usual).ravel()
        high = np.flatnonzero(np.abs(score) > _NOTHING)
        own = _as_normal(score[high], int(domain.sum()) / _size(one, shape, steps))
        is_better = np.abs(own) > np.abs(best.flat[high])
        best.flat[high[is_better]], chosen.flat[high[is_better]] = own[is_better], number
    return Response(best, chosen, filters)


def _as_normal(score: Floats, places: float) -> Floats:
    """A spread that is judged from few independent places is itself uncertain: Student's t."""
    freedom = max(_MEDIAN_EFFICIENCY * places, 4)
    return np.asarray(np.sign(score) * np.sqrt(freedom * np.log1p(score**2 / freedom)))


def _size(one: Filter, shape: tuple[int, ...], steps: Floats) -> float:
    """In samples, roughly."""
    return float(np.clip(1.3 * one.radius / steps, 1, shape).prod())


def _core(domain: Mask, depth: int = _RIM) -> Mask:
    sides = [2 * depth + 1 if count > 4 * depth else 1 for count in domain.shape]
    core: Mask = ndimage.minimum_filter(domain, sides, mode="constant")
    return core if core.sum() > 100 else domain


def _evened(white: Floats, domain: Mask) -> Floats:
    """Whitening sharpens the crease where the data was mirrored, so the rim is scaled down."""
    cores = [domain, *(_core(domain, depth) for depth in range(1, _RIM + 1))]
    usual, evened = spread(white[cores[-1]]), white * domain
    for outer, inner in pairwise(cores):
        if (own := spread(white[rim := outer & ~inner])) > usual > 0:
            evened[rim] *= usual / own
    return evened


def _tapered(values: Floats, pads: list[int]) -> Floats:
    """Mirrored at the faces and faded out, so that the transform meets no step."""
    padded = np.pad(values, [(pad, pad) for pad in pads], mode="symmetric")
    for axis, pad in enumerate(pads):
        rise = np.sin(np.linspace(0, np.pi / 2, pad + 2)[1:-1]) ** 2
        window = np.concatenate([rise, np.ones(values.shape[axis]), rise[::-1]])
        padded *= np.expand_dims(window, [other for other in range(3) if other != axis])
    return padded


def _whitening(spectrum: Floats, k: Floats) -> Floats:
    """What makes each wavelength as loud as the shortest. It never favours the longer ones."""
    waves, power = thinned(k.ravel()), np.abs(thinned(spectrum.ravel())) ** 2
    rings = (np.sqrt(waves / waves.max()) * (_RINGS - 1)).round().astype(int)
    present = np.flatnonzero(np.bincount(rings) >= 8)
    if len(present) < 2:
        return np.ones_like(k)
    medians = np.array([np.median(power[rings == ring]) for ring in present])
    medians = np.maximum.accumulate(medians[::-1])[::-1]
    medians = np.maximum(medians, medians[0] / _MOST_GAIN + 1e-30)
    middles = (present / (_RINGS - 1)) ** 2 * waves.max()
    return np.interp(k, middles, (medians[-1] / medians) ** 0.5).astype(np.float32)


def _bank(shape: tuple[int, ...], steps: Floats, zoom: float) -> list[Filter]:
    widest = max(np.sort(np.multiply(shape, steps))[1] / 6, _RADII[1])
    balls = [Filter(radius) for radius in _RADII if radius <= widest]
    balls += [Filter(r * zoom, is_hollow=True) for r in _SHELLS if r * zoom <= widest]
    halves = [*product(*((0, 0.5) if count > 1 else (0,) for count in shape))][1:]
    between = [Filter(_RADII[0], shift) for shift in halves] + [Filter(_RADII[1], halves[-1])]
    flat = [count <= 3 for count in shape]
    normals = (normal for normal in _NORMALS if not np.dot(np.abs(normal), flat))
    return balls + between * (zoom < 2) + [Filter(_SHEET_RADIUS * zoom, normal=n) for n in normals]


def _transfer(one: Filter, k: Floats, waves: tuple[Floats, ...]) -> Floats:
    """Less a wide surround, so that an even background gives nothing."""
    x = np.maximum(k * np.float32(one.radius), np.float32(0.05))
    surround = np.exp(-0.5 * (2.5 * x) ** 2)
    if one.is_hollow:
        return np.asarray(np.sin(x) / x * np.exp(-0.5 * (0.15 * x) ** 2) - surround)
    if one.normal is None:
        return np.asarray(3 * (np.sin(x) - x * np.cos(x)) / (x * x * x) - surround)
    scale = one.radius / np.count_nonzero(one.normal) ** 0.5
    across = sum(float(n * scale) * wave for n, wave in zip(one.normal, waves, strict=True))
    return np.asarray(np.exp(-0.5 * (x**2 - (1 - _THINNESS**2) * across**2)) - surround)
