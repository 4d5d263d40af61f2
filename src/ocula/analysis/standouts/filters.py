"""Matched filters for balls, shells and sheets, whitened by the data's own spectrum.

Whitening is what tells a structure from correlated noise, whose lumps are as bright but have no
edge. Each response is then scaled by how much it varies over the volume, so that no model of the
noise has to be right.
"""

from dataclasses import dataclass
from itertools import pairwise, product
from math import prod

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
_MEDIAN_EFFICIENCY = 0.45
_NORMALS = [normal for normal in product((-1, 0, 1), repeat=3) if normal > (0, 0, 0)]
_RINGS = 24
_MOST_GAIN = 1e4
"""Of the quietest frequencies over the loudest."""
_SMOOTH = 300
_RIM = 3
_WILD = 5.5
_MANY = 16
_WIDESPREAD = 0.3
_TAIL = 2.0
"""A Gaussian's is 1.4 times its interquartile range."""
_SHELLS = 2.0, 2.8, 4.0


@dataclass(frozen=True)
class Filter:
    radius: float
    shift: tuple[float, ...] = (0, 0, 0)
    """Of its centre from the sample's: a thing of two samples across seldom lies on one."""
    normal: tuple[int, ...] | None = None
    """Of a sheet."""
    is_hollow: bool = False

    @property
    def reach(self) -> float:
        return self.radius * (2 if self.normal else 1)

    def holds(self, offsets: tuple[Floats, ...]) -> Mask:
        """Which of these places, along each axis from its centre, lie within it."""
        distance = np.sqrt(sum(line**2 for line in offsets))
        if self.is_hollow:
            return np.asarray(np.abs(distance - self.radius) <= max(0.15 * self.radius, 0.5))
        if self.normal:
            across = sum(n * line for n, line in zip(self.normal, offsets, strict=True))
            is_near = np.abs(across) / np.linalg.norm(self.normal) <= max(0.25 * self.radius, 0.5)
            return np.asarray(is_near & (distance <= 1.3 * self.radius))
        return np.asarray(distance <= self.radius)


@dataclass(frozen=True)
class Response:
    strength: Floats
    """Signed, in standard deviations of the same response elsewhere."""
    score: Floats
    """The same, allowing for how well each of those is known."""
    chosen: NDArray[np.uint8]
    """Which filter is the strongest."""
    filters: list[Filter]

    def filter_at(self, place: tuple[int, ...]) -> Filter:
        return self.filters[int(self.chosen[place])]


class Whitened:
    """`steps` are the samples' sides, the shortest being 1, and `least` is the smallest variation
    that the values could show."""

    def __init__(self, residual: Floats, domain: Mask, steps: Floats, least: float) -> None:
        self._domain, self._steps, self._least = domain, steps, least
        self._usual = thinned(residual[domain])
        pads = [min(_PAD, count - 1) for count in domain.shape]
        padded = _tapered(filled(residual, domain), pads)
        self._sides = nz, ny, nx = [fft.next_fast_len(count, real=True) for count in padded.shape]
        lines = fft.fftfreq(nz), fft.fftfreq(ny), fft.rfftfreq(nx)
        pairs = zip(lines, steps, strict=True)
        self._waves = np.ix_(*((2 * np.pi * line / step).astype("f4") for line, step in pairs))
        self._k = np.sqrt(self._waves[0] ** 2 + self._waves[1] ** 2 + self._waves[2] ** 2)
        spectrum = fft.rfftn(padded, self._sides)
        self._power = _power(spectrum, self._k)
        self._whitening = 1 / np.sqrt(np.minimum(self._power, _MOST_GAIN))
        inner = tuple(slice(pad, pad + n) for pad, n in zip(pads, domain.shape, strict=True))
        white = fft.irfftn(spectrum * self._whitening, self._sides)[inner]
        self._white = _evened(white, domain, self._power.max() > 2)

    @property
    def is_smooth(self) -> bool:
        return bool(self._power.max() > _SMOOTH)

    @property
    def is_structured(self) -> bool:
        """Whether it has edges in many places, or is smooth and yet no Gaussian field."""
        least = self._least * float(np.mean(self._whitening**2)) ** 0.5
        is_wild = np.abs(self._white) > _WILD * max(spread(self._white[self._domain]), least)
        edges, count = ndimage.label(ndimage.maximum_filter(is_wild, 3))
        if count >= _MANY or np.count_nonzero(edges) > _WIDESPREAD * self._domain.sum():
            return True
        low, lower, middle, upper, high = np.quantile(self._usual, [0.03, 0.25, 0.5, 0.75, 0.97])
        is_gaussian = max(high - middle, middle - low) < _TAIL * (upper - lower)
        return bool(self.is_smooth and not is_gaussian and upper - lower > self._least)

    def respond(self, zoom: float, is_speck: bool) -> Response:
        """The strongest response at each sample. `zoom` is how many times finer this is than the
        look in which a thing was suspected; one that was a speck there can only be a small ball."""
        domain, shape, gains = self._domain, self._domain.shape, self._whitening**4
        # White noise can be cut off at the domain's edge, which then only lowers a response.
        spectrum = fft.rfftn(self._white, self._sides) * self._whitening
        sample = np.unravel_index(thinned(np.flatnonzero(_core(domain))), shape)
        strength, score = np.zeros((2, *shape), np.float32)
        chosen, share = np.zeros(shape, np.uint8), domain.sum() / prod(self._sides)
        filters = _bank(shape, self._steps, zoom)
        if is_speck:
            filters = [
                one for one in filters if one == Filter(one.radius) and one.radius <= 2 * zoom
            ]
        for number, one in enumerate(filters):
            transfer = _transfer(one, self._k, self._waves)
            shifted, passed = spectrum * transfer, transfer**2 * gains
            for by, wave, step in zip(one.shift, self._waves, self._steps, strict=True):
                shifted *= np.exp(1j * by * float(step) * wave) if by else 1
            response = fft.irfftn(shifted, self._sides)[tuple(map(slice, shape))]
            usual = max(spread(response[sample]), self._least * float(passed.mean()) ** 0.5)
            own = ((response - np.median(response[sample])) * domain / usual).ravel()
            high = np.flatnonzero(np.abs(own) > _NOTHING)
            better = high[np.abs(own[high]) > np.abs(strength.flat[high])]
            strength.flat[better], chosen.flat[better] = own[better], number
            normal = _as_normal(own[high], share * _modes(passed * self._power))
            is_better = np.abs(normal) > np.abs(score.flat[high])
            score.flat[high[is_better]] = normal[is_better]
        return Response(strength, score, chosen, filters)


def _as_normal(strength: Floats, places: float) -> Floats:
    """A spread that is judged from few independent places is itself uncertain: Student's t."""
    freedom = max(_MEDIAN_EFFICIENCY * places, 4)
    return np.asarray(np.sign(strength) * np.sqrt(freedom * np.log1p(strength**2 / freedom)))


def _modes(power: Floats) -> float:
    """How many independent values a field has, from the half of its spectrum that is stored."""
    return 2 * float(power.sum(dtype=float) ** 2 / np.square(power, dtype=float).sum())


def _core(domain: Mask, depth: int = _RIM) -> Mask:
    sides = [2 * depth + 1 if count > 4 * depth else 1 for count in domain.shape]
    core: Mask = ndimage.minimum_filter(domain, sides, mode="constant")
    return core if core.sum() > 100 else domain


def _evened(white: Floats, domain: Mask, is_whitened: bool) -> Floats:
    """Whitening sharpens the crease where the data was mirrored. So each layer of the rim loses
    its local mean, and is scaled down to the spread of the core."""
    cores = [domain, *(_core(domain, depth) for depth in range(1, _RIM + 1))]
    usual, evened = spread(white[cores[-1]]), white * domain
    for outer, inner in pairwise(cores if is_whitened else []):
        rim = outer & ~inner
        sums, counts = (
            ndimage.uniform_filter(one, 7)[rim] for one in (white * rim, rim.astype("f4"))
        )
        own = white[rim] - sums / counts
        evened[rim] = own * (usual / spread(own) if spread(own) > usual > 0 else 1)
    return evened


def _tapered(values: Floats, pads: list[int]) -> Floats:
    """Mirrored at the faces and faded out, so that the transform meets no step."""
    padded = np.pad(values, [(pad, pad) for pad in pads], mode="symmetric")
    for axis, pad in enumerate(pads):
        rise = np.sin(np.linspace(0, np.pi / 2, pad + 2)[1:-1]) ** 2
        window = np.concatenate([rise, np.ones(values.shape[axis]), rise[::-1]])
        padded *= np.expand_dims(window, [other for other in range(3) if other != axis])
    return padded


def _power(spectrum: Floats, k: Floats) -> Floats:
    """The median at each wavelength, relative to the shortest, and never less at a longer one."""
    rings = (np.sqrt(k / k.max()) * (_RINGS - 1)).round().astype(np.uint8)
    present = np.flatnonzero(np.bincount(rings.ravel()) >= 8)
    medians = np.array([np.median(np.abs(thinned(spectrum[rings == ring]))) for ring in present])
    if len(present) < 2 or not medians.any():
        return np.ones_like(k)
    powers = np.maximum.accumulate(medians[::-1] / medians.max())[::-1].clip(1e-6) ** 2
    middles = (present / (_RINGS - 1)) ** 2 * k.max()
    return np.asarray(np.exp(np.interp(k, middles, np.log(powers / powers[-1]))), np.float32)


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
