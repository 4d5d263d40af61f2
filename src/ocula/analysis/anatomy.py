"""Whether a volume is a CT of a body, in whatever units, and which part of one it holds.

Only ratios and shapes are used, so a rescaled, flipped or renamed scan reads the same.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.voxels import Voxels

Mask = NDArray[np.bool_]

AIR, BODY, SOFT_TISSUE, BONE, ENAMEL = -1000, -400, 30, 250, 1900
"""In Hounsfield units: typical values of air and soft tissue, and where the others begin."""
_SIDE = 128


@dataclass(frozen=True)
class Scan:
    """A CT, with the line that turns its values into Hounsfield units."""

    voxels: Voxels
    air: float = AIR
    soft_tissue: float = SOFT_TISSUE

    def value_at(self, hounsfield: float) -> float:
        return self.air + (hounsfield - AIR) * (self.soft_tissue - self.air) / (SOFT_TISSUE - AIR)

    @property
    def is_hounsfield(self) -> bool:
        return abs(self.air - AIR) < 60 and abs(self.soft_tissue) < 130

    def above(self, hounsfield: float) -> Mask:
        return self.voxels.values > self.value_at(hounsfield)

    @cached_property
    def _body(self) -> Mask:
        return self.above(BODY)

    @cached_property
    def _bone(self) -> Mask:
        return self.above(BONE)

    @property
    def has_skin(self) -> bool:
        return bool(self._body.any() and not self._body.all())

    @property
    def has_bone(self) -> bool:
        return _share(self._bone, self._body) > 0.005

    @property
    def has_air(self) -> bool:
        return _share(amid(self._body), self._body) > 0.002

    @cached_property
    def has_chest(self) -> bool:
        """Lungs are the only large spaces of air that a body has."""
        return _share(amid(self._body), self._body) > 0.15

    @cached_property
    def _crowns(self) -> Mask | None:
        """Several pieces of enamel close together, or arches where they have run into one. The
        densest bone gives only specks at that value, and an implant is one solid piece."""
        from scipy import ndimage

        pieces, _ = ndimage.label(self.above(ENAMEL))
        sizes = np.bincount(pieces.ravel())[1:]
        large = 1 + np.flatnonzero(sizes >= max(4, 2e-4 * self._bone.sum()))
        is_arches = 0 < len(large) < 3 and all(self._is_arch(pieces == one) for one in large)
        if not (is_arches or len(large) >= 3) or sizes.sum() > 0.15 * self._bone.sum():
            return None
        crowns = np.isin(pieces, large)
        reach, whole = (np.linalg.norm(self._places(m).std(axis=0)) for m in (crowns, self._bone))
        return crowns if reach < 0.6 * whole else None

    @property
    def has_teeth(self) -> bool:
        return self._crowns is not None

    @property
    def bearings(self) -> tuple[NDArray[np.float64], NDArray[np.float64]] | None:
        """A head's way up and its way forward, along the grid's x, y and z. The teeth make an arch
        that bends back on both sides, below and before what the skull encloses."""
        if self._crowns is None or self.has_chest or not (vault := amid(self._bone)).any():
            return None
        teeth = self._places(self._crowns)
        away = np.median(teeth, axis=0) - self._places(vault).mean(axis=0)
        across, *others = np.abs(away).argsort()
        width = np.abs(teeth[:, across] - teeth[:, across].mean())
        bends = [-np.cov(width, teeth[:, axis])[0, 1] * np.sign(away[axis]) for axis in others]
        if max(bends) < 2 * max(min(np.abs(bends)), 0.1 * width.var()):
            return None
        ways = np.diag(np.sign(away))[:, ::-1]
        return -ways[others[int(np.argmin(bends))]], ways[others[int(np.argmax(bends))]]

    def _is_arch(self, piece: Mask) -> bool:
        """It bends round its own centre."""
        places = self._places(piece)
        distances = np.linalg.norm(places - places.mean(axis=0), axis=1)
        return bool(distances.min() > max(*self.voxels.spacing, 0.2 * distances.max()))

    def _places(self, mask: Mask) -> NDArray[np.float64]:
        return np.multiply(np.argwhere(mask), self.voxels.spacing, dtype=np.float64)

    @cached_property
    def has_head(self) -> bool:
        """Teeth, or a vault of bone around much of the soft tissue."""
        if self.has_teeth or self.has_chest or _share(self._bone, self._body) < 0.1:
            return self.has_teeth
        return _share(amid(self._bone) & self._body, self._body) > 0.25


def scan_of(voxels: Voxels, units: str) -> Scan | None:
    voxels, floor = voxels.thinned(_SIDE), voxels.floor
    if units == "HU":
        return Scan(voxels)
    if min(voxels.values.shape) < 3:
        return None
    return _recognised(voxels, floor) or _recognised(_denoised(voxels), floor)


def _denoised(voxels: Voxels) -> Voxels:
    """Averaged where it is even, so that edges and small crowns stay as they are."""
    from scipy.ndimage import uniform_filter

    even = uniform_filter(values := np.nan_to_num(voxels.values), 3)
    is_noise = (apart := np.abs(values - even)) < 5 * np.median(apart)
    return Voxels(np.where(is_noise, even, voxels.values), voxels.spacing)


def _recognised(voxels: Voxels, floor: float) -> Scan | None:
    values = voxels.values[np.isfinite(voxels.values) & (voxels.values >= floor)]
    if not (scan := _calibrated(voxels, values)):
        return None
    return scan if scan.is_hounsfield or _is_a_body(scan, values) else None


def _calibrated(voxels: Voxels, values: NDArray[np.float64]) -> Scan | None:
    """Air is the background, and soft tissue the most common value of all the rest."""
    air = float(np.quantile(values, 0.1))
    start = air + 0.2 * (np.quantile(values, 0.995) - air)
    if (rest := values[values > start]).size < 100:
        return None
    counts, edges = np.histogram(rest, 64, (start, np.quantile(rest, 0.99)))
    peak, width = counts.argmax(), edges[1] - edges[0]
    soft_tissue = float(np.median(rest[np.abs(rest - edges[peak] - width / 2) <= width]))
    outside = values[values < air + 0.3 * (soft_tissue - air)]
    return Scan(voxels, float(np.median(outside)), soft_tissue) if peak and outside.size else None


def _is_a_body(scan: Scan, values: NDArray[np.float64]) -> bool:
    """One sharp peak of soft tissue, which an MRI lacks; and bone that lies beneath it, which the
    inserts of a machine part and the enamel of a pulled tooth do not."""
    from scipy.ndimage import binary_dilation

    def between(low: float, high: float) -> int:
        return int(((values > scan.value_at(low)) & (values <= scan.value_at(high))).sum())

    body, bone = scan.above(BODY), scan.above(BONE)
    is_sharp = between(-30, 90) > 3 * between(90, 210) and between(-150, 150) > 0.5 * body.sum()
    reaches_bone = between(700, np.inf) > 0.05 * bone.sum()
    rind = body & binary_dilation(~body, iterations=2)
    is_covered = max(_share(bone & rind, bone), _share(bone & rind, rind)) < 0.25
    is_emptier_than_air = _share(amid(body) & ~scan.above(-1500), body) > 0.001
    has_bone = reaches_bone and is_covered and 0.01 < _share(bone, body) < 0.4
    return bool(is_sharp and has_bone and not is_emptier_than_air)


def amid(solid: Mask) -> Mask:
    """What is not solid itself, but has it on both sides along two axes or more."""
    walled = sum(
        np.maximum.accumulate(solid, axis)
        & np.flip(np.maximum.accumulate(np.flip(solid, axis), axis), axis)
        for axis in range(3)
    )
    return np.asarray((walled >= 2) & ~solid)


def _share(part: Mask, whole: Mask) -> float:
    return float(part.sum() / max(whole.sum(), 1))
