"""Where a field's values divide into background and materials, and how clear to draw each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block
from ocula.analysis.flow import vortices
from ocula.analysis.materials import Material, materials_of
from ocula.wording import rounded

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
    """A scan's outer skin, a fraction's interface, or the edge of a field's high values."""
    if is_fraction(block):
        return 0.5
    if level := vortices.vortex_level(block):
        return level
    low, high = block.summary.robust_range
    first, second = thresholds(block.summary.sample, low, high)
    value = first if block.is_scan and (low >= 0 or block.field.units == "HU") else second
    return rounded(value, (high - low) / 10) if low < value < high else (low + high) / 2


def why_default(block: Block) -> str:
    if is_fraction(block):
        return f"{block.short_name} is a fraction, whose interface lies at one half"
    if vortices.vortex_level(block):
        return f"it is the mean {vortices.WHERE}"
    return "it best parts the histogram into a background and the rest (Otsu's method)"


def is_fraction(block: Block) -> bool:
    """As a volume fraction is: from 0 to 1, and at one end or the other nearly everywhere."""
    summary = block.summary
    is_full = abs(summary.min) < 0.02 and abs(summary.max - 1) < 0.02
    ends = [(np.abs(summary.sample - end) < 0.05).mean() for end in (0, 1)]
    return bool(is_full and sum(ends) > 0.8 and min(ends) > 0.2 * (1 - sum(ends)))


def default_transfer(block: Block) -> Transfer:
    """Clear at the background, a veil for what is near it, and solid for what stands out."""
    low, high = block.summary.robust_range
    sample, coarse = block.summary.sample, _coarse(block)
    background = _background(block, coarse)
    if block.is_scan:
        is_signed = low < 0 and abs(background) < 0.15 * (high - low) < -low
        start = background if is_signed else low
        return _rising(sample, coarse, start, high, True, materials_of(block))
    below, above = background - low, high - background
    falling: Transfer = ()
    if below > 0.4 * above:
        mirrored = _rising(-sample, -coarse, -background, -low, solid=False)
        falling = tuple((-value, opacity) for value, opacity in reversed(mirrored))
    return falling + (
        _rising(sample, coarse, background, high, False) if above > 0.4 * below else ()
    )


def _rising(
    sample: NDArray[np.float64],
    coarse: NDArray[np.float64],
    low: float,
    high: float,
    solid: bool,
    materials: Sequence[Material] = (),
) -> Transfer:
    """Where the histogram divides near a material's own isovalue, that takes its place."""
    first, second = thresholds(sample, low, high)
    near = (high - low) / 10
    outer, inner = (
        next((one.value for one in materials if abs(one.value - level) < near), level)
        for level in (first, second)
    )
    first, second = (outer, inner) if outer < inner else (first, second)
    if not low < first < second < high:
        first, second = low + (high - low) / 3, high - (high - low) / 3
    ramp = min(first - low, second - first, high - second) / (5 if solid else 3)
    veil = _opacity((coarse > first) & (coarse <= second), 0.5 if solid else 0.9)
    core = max(_opacity(coarse > second, 10 if solid else 2.5), min(3 * veil, 0.9))
    counts, _ = np.histogram(sample, 6, (first, second))
    if not solid:
        points = [(first - ramp, 0.0), (first + ramp, veil), (second - ramp, veil)]
    elif counts[-1] > 0.6 * counts[1:].max() and counts.argmax() > 0:
        # No valley at the second threshold: this is one material, as a brain is in an MRI.
        core = 0.85
        points = [(first, 0.0), ((first + second) / 2, 0.7)]
    else:
        # A denser shell lets the outer material's shape be seen, like that of a glass.
        points = [(first - ramp, 0.0), (first, min(0.25, 10 * veil)), (first + ramp, veil)]
        points.append((second - ramp, veil))
    points += [(second + ramp, core), (high, min(1.5 * core, 0.95))]
    return tuple((rounded(value, ramp), float(f"{opacity:.2g}")) for value, opacity in points)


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
