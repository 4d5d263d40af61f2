"""Where a field's values divide into background and materials, and how clear to draw each."""

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block

Transfer = tuple[tuple[float, float], ...]
STEPS_ACROSS = 100
"""An opacity is that of a slab whose thickness is the data's diagonal over this."""
_BINS = 128


def thresholds(sample: NDArray[np.float64], low: float, high: float) -> tuple[float, float]:
    """Otsu's two thresholds: the three classes whose means lie farthest apart."""
    counts, edges = np.histogram(sample.clip(low, high), _BINS, (low, high))
    weight = np.concatenate([[0], counts.cumsum()])
    moment = np.concatenate([[0], (counts * np.arange(_BINS)).cumsum()])
    spread = (moment - moment[:, None]) ** 2 / np.maximum(weight - weight[:, None], 1)
    score = spread[0][:, None] + spread + spread[:, -1]
    score[np.tril_indices(_BINS + 1)] = 0
    # An empty stretch of the histogram scores the same throughout; take its middle.
    first, second = np.argwhere(score >= score.max() * (1 - 1e-12)).mean(axis=0)
    return float(edges[round(first)]), float(edges[round(second)])


def default_isovalue(block: Block) -> float:
    """A scan's outer skin, or the edge of a field's high values."""
    low, high = block.summary.robust_range
    first, second = thresholds(block.summary.sample, low, high)
    value = first if block.is_scan and (low >= 0 or block.field.units == "HU") else second
    return _rounded(value, high - low) if low < value < high else (low + high) / 2


def default_transfer(block: Block) -> Transfer:
    """Clear at the background, a veil for what is near it, and solid for what stands out."""
    low, high = block.summary.robust_range
    coarse = _coarse(block)
    background = _background(block, coarse)
    sample = block.summary.sample
    if block.is_scan or background - low < 0.15 * (high - low):
        floor = low if block.is_scan and not _is_signed(low, high, background) else background
        return _rising(sample, coarse, floor, high, block.is_scan)
    below = tuple((-v, a) for v, a in _rising(-sample, -coarse, -background, -low, False))[::-1]
    if high - background < 0.15 * (high - low):
        return below
    return below + _rising(sample, coarse, background, high, False)


def _is_signed(low: float, high: float, background: float) -> bool:
    return low < 0 and abs(background) < 0.15 * (high - low) < -low


def _rising(
    sample: NDArray[np.float64], coarse: NDArray[np.float64], low: float, high: float, solid: bool
) -> Transfer:
    first, second = thresholds(sample, low, high)
    if not low < first < second < high:
        first, second = low + (high - low) / 3, high - (high - low) / 3
    ramp = min(first - low, second - first, high - second) / 4
    veil = _opacity((coarse > first) & (coarse <= second), 0.45 if solid else 0.6)
    core = max(_opacity(coarse > second, 5.0 if solid else 2.0), min(3 * veil, 0.9))
    points = [(first - ramp, 0.0), (first + ramp, veil), (second - ramp, veil)]
    points += [(second + ramp, core), (high, min(1.5 * core, 0.95))]
    return tuple((_rounded(value, ramp), float(f"{opacity:.2g}")) for value, opacity in points)


def _opacity(inside: NDArray[np.bool_], optical_depth: float) -> float:
    """That at which a typical ray through these samples meets this optical depth."""
    chords = [inside.mean(axis=axis).ravel() for axis in range(inside.ndim)]
    crossed = np.concatenate([chord[chord > 0] for chord in chords])
    steps = float(np.quantile(crossed, 0.7)) * STEPS_ACROSS / 3**0.5 if crossed.size else 1.0
    return min(1 - float(np.exp(-optical_depth / steps)), 0.9)


def _coarse(block: Block) -> NDArray[np.float64]:
    values = block.values
    if block.grid is None:
        return block.summary.sample[:: 1 + len(block.summary.sample) // 64]
    return values[tuple(slice(None, None, -(-n // 64)) for n in values.shape)].astype(float)


def _background(block: Block, coarse: NDArray[np.float64]) -> float:
    """The usual value on the faces of the box."""
    faces = [np.take(coarse, [0, -1], axis).ravel() for axis in range(coarse.ndim)]
    known = np.concatenate(faces) if block.grid else coarse
    known = known[np.isfinite(known)]
    return float(np.median(known if known.size else block.summary.sample))


def _rounded(value: float, scale: float) -> float:
    """To about a hundredth of `scale`."""
    return round(float(value), 2 - int(np.floor(np.log10(scale))))
