"""The isosurface similarity map of Bruckner and Möller (2010): the mutual information between the
distance fields of each pair of isosurfaces."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_CELLS = 32**3
_BINS = 32
_POINTS = 8192


@dataclass(frozen=True)
class Cells:
    """A volume in coarse cells, each with the range of its samples, so that no thin part is lost:
    an isosurface passes through just the cells whose range holds its value."""

    low: NDArray[Any]
    high: NDArray[Any]
    sides: tuple[float, ...]

    def crossed_by(self, level: float) -> NDArray[np.bool_]:
        return np.asarray((self.low < level) & (self.high >= level))


def cells_of(values: NDArray[Any], spacing: tuple[float, ...]) -> Cells:
    """`spacing` is in the order of the array's axes."""
    counts = np.array(values.shape)
    extent = counts * spacing
    # A flat box, such as an atmosphere, keeps enough cells across its thin side.
    extent = np.maximum(extent, extent.max() / 4)
    wanted = extent / (extent.prod() / _CELLS) ** (1 / 3)
    steps = np.maximum(np.round(counts / wanted), 1).astype(int)
    low = high = values
    for axis, step in enumerate(steps):
        low, high = _pooled(low, axis, step, np.fmin), _pooled(high, axis, step, np.fmax)
    return Cells(low, high, tuple(extent / low.shape))


def _pooled(values: NDArray[Any], axis: int, step: int, pick: np.ufunc) -> NDArray[Any]:
    """Each cell includes the first sample of the next, since a surface may pass between them."""
    rows = np.moveaxis(values, axis, 0)
    starts = range(0, max(len(rows) - 1, 1), step)
    return np.stack([pick.reduce(rows[at : at + step + 1]) for at in starts], axis)


def similarity_map(cells: Cells, levels: Floats) -> Floats:
    """From 0 to 1, for each pair of levels; 0 where a level has no surface."""
    from scipy.ndimage import distance_transform_edt

    points = np.random.default_rng(0).permutation(cells.low.size)[:_POINTS]
    # Near the surface, where shapes differ, the bins are finer.
    reach = np.sqrt(np.linalg.norm(np.multiply(cells.low.shape, cells.sides)))
    binned = np.zeros((len(levels), len(points)), np.intp)
    for row, level in zip(binned, levels, strict=True):
        if (crossed := cells.crossed_by(level)).any():
            distances = distance_transform_edt(~crossed, cells.sides).ravel()[points]
            row[:] = np.sqrt(distances) / reach * (_BINS - 1)
    own = [_entropy(row) for row in binned]
    similarity = np.zeros((len(levels),) * 2)
    for a, b in zip(*np.triu_indices(len(levels)), strict=True):
        if both := own[a] + own[b]:
            shared = both - _entropy(binned[a] * _BINS + binned[b])
            similarity[a, b] = similarity[b, a] = 2 * shared / both
    return similarity.clip(0, 1)


def _entropy(codes: NDArray[np.intp]) -> float:
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    return float(-shares @ np.log2(shares))
