"""Which colours suit a field, and over which range."""

from colorsys import hsv_to_rgb
from difflib import get_close_matches
from functools import cache

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.levels import thresholds
from ocula.analysis.slabs import count_of, projection_of
from ocula.analysis.summary import Summary, summarize
from ocula.errors import Refusal
from ocula.state.layers import AXES, Layer, Range, Slice, Volume
from ocula.wording import listing, span

SURFACE_COLORS = ("#d9b88f", "#4f9bd9", "#d95f4f", "#57b38a", "#9b7fd0", "#e6c229", "#e58fb8")
LINE_COLORS = ("#202020", "#d62728", "#ff7f0e", "#e377c2", "#8c564b", "#7f7f7f", "#1f77b4")
CHANNEL_COLORS = ("#22cc44", "#e040e0", "#20b8e8", "#f0c020")
"""Green with magenta first: unlike green with red, everyone can tell them apart."""
DIVERGING = {"coolwarm", "RdBu", "bwr", "seismic", "RdYlBu", "BrBG", "PiYG", "PuOr", "Spectral"}
_LABEL_COLORS = (
    "#d62728", "#f4a6c0", "#ff7f0e", "#1f77b4", "#9edae5", "#a01a58", "#bcbd22", "#7b4fb0",
    "#2ca02c", "#8c564b", "#6baed6", "#f2c80f", "#d9cfb8", "#17a398", "#ffbb78", "#393b79",
    "#98df8a", "#c5b0d5", "#7f7f7f", "#e377c2",
)  # fmt: skip
_MOST_DECADES = 6


def label_color(value: int) -> str:
    """The same for a label in every picture, and far from those of its neighbours in number."""
    if 0 < value <= len(_LABEL_COLORS):
        return _LABEL_COLORS[value - 1]
    parts = hsv_to_rgb(value * 0.618034 % 1, 0.45 + value % 3 * 0.2, 0.95 - value % 2 * 0.25)
    return "#" + "".join(f"{round(255 * part):02x}" for part in parts)


def is_signed(block: Block) -> bool:
    low, high = block.summary.robust_range
    return not block.is_scan and min(-low, high) > 0.1 * max(-low, high)


def default_colormap(block: Block, kind: str) -> str:
    if is_signed(block):
        return "coolwarm"
    if block.is_scan and kind in ("slice", "maximum"):
        return "gray"
    return "OrRd_r" if block.is_scan and kind == "volume" else "viridis"


def color_range(layer: Layer, block: Block) -> Range:
    """The values at the two ends of a layer's colours; `block` is what colours it."""
    if layer.color_range:
        return layer.color_range
    summary = block.summary
    if summary.empty:
        return 0.0, 1.0
    low, high = summary.robust_range
    if layer.kind == "isovolume" and layer.color_by is None:
        low, high = layer.range
    if isinstance(layer, Slice) and layer.slab and not layer.color_by:
        low, high = _of_slab(layer, block)
    elif isinstance(layer, Slice) and layer.threshold is not None:
        high = summary.max
    elif _is_cast_scan(layer, block):
        # What is transparent needs no colours, and the brightest specks need none of their own.
        first, second = thresholds(summary.sample, low, high)
        dense = summary.sample[summary.sample >= second]
        bright = float(np.quantile(dense, 0.9)) if dense.size else high
        low = max(low, first - 0.3 * (bright - first))
        high = bright if bright > low else high
    elif isinstance(layer, Volume) and layer.blend == "maximum" and block.grid:
        # A projection shows only each ray's brightest, so the range is judged on those.
        bright = float(np.quantile(summarize(np.fmax.reduce(block.values)).sample, 0.995))
        high = bright if bright > low else high
    elif _is_windowed(layer, block):
        high = _brightest_tissue(summary)
    if isinstance(layer, Slice) and layer.threshold is not None and layer.threshold < high:
        low = layer.threshold
    if layer.log_scale and summary.max > 0:
        positive = summary.sample[summary.sample > 0]
        least = summary.min if summary.min > 0 else float(positive.min(initial=summary.max))
        low, high = max(least, summary.max / 10**_MOST_DECADES), summary.max
        return (low, high) if low < high else (high / 10, high)
    if (layer.colormap or "").removesuffix("_r") in DIVERGING and is_signed(block):
        return -max(-low, high), max(-low, high)
    return (low, high) if low < high else (low - max(abs(low), 1), high + max(abs(low), 1))


def _brightest_tissue(summary: Summary) -> float:
    (low, high), bright = summary.robust_range, float(np.quantile(summary.varied, 0.998))
    return bright if low < bright < low + 0.8 * (high - low) else high


def _of_slab(layer: Slice, block: Block) -> Range:
    """A thin one keeps its scan's window, which then stays as it is while the slab moves."""
    assert layer.slab and block.grid
    how, summary = layer.slab.projection, block.summary
    if layer.slab.thickness is None:
        axis = int(np.abs(np.array(block.grid.axes) @ (layer.normal or (0, 0, 0))).argmax())
        axis = axis if layer.normal else AXES.index(layer.axis or "z")
        flat = summarize(projection_of(block.values, 2 - axis, "mean" if how == "sum" else how))
        summary = summary if flat.constant else flat
    low, high = summary.robust_range
    high = _brightest_tissue(summary) if _is_windowed(layer, block) and low < high else high
    gain = count_of(layer, block) if how == "sum" else 1
    return low * gain, high * gain


def _is_cast_scan(layer: Layer, block: Block) -> bool:
    is_cast = isinstance(layer, Volume) and layer.blend == "composite" and not layer.transfer
    return is_cast and block.is_scan and not block.summary.constant


def _is_windowed(layer: Layer, block: Block) -> bool:
    """On a slice of a scan, a few specks of metal would leave all the tissue dark."""
    return layer.kind == "slice" and block.is_scan and not is_signed(block)


def range_notes(layer: Layer, block: Block) -> list[str]:
    """What the colours leave out."""
    summary, (low, high) = block.summary, color_range(layer, block)
    is_chosen = not (layer.color_range or layer.kind == "isovolume" or _is_cast_scan(layer, block))
    is_chosen &= not (isinstance(layer, Slice) and (layer.slab or layer.threshold is not None))
    notes = []
    if layer.log_scale and summary.min <= 0:
        count = np.count_nonzero(block.values <= 0)
        notes.append(
            f"A log scale cannot show zero or less: {count:,} such values take the lowest colour."
        )
    elif is_chosen and (low > summary.min or high < summary.max):
        notes.append(
            f"The colours span {span(low, high)}, leaving out a few extreme values; "
            f"{block.short_name} runs from {span(summary.min, summary.max)}."
        )
    return notes


@cache
def colormap_names() -> dict[str, str]:
    """Matplotlib's names, by their lower case."""
    from matplotlib import colormaps

    return {name.lower(): name for name in colormaps}


def find_colormap(name: str) -> str:
    known = colormap_names()
    if found := known.get(name.lower().replace("grey", "gray")) or known.get(name.lower()):
        return found
    near = get_close_matches(name.lower(), known, 3) or ["viridis", "magma", "gray", "coolwarm"]
    raise Refusal(f"There is no colormap {name}. Try {listing((known[n] for n in near), 'or')}.")
