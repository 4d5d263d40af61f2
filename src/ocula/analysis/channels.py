"""A microscope's channels: which belong together, their colours, and their contrast."""

import re
from collections.abc import Sequence

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.coloring import CHANNEL_COLORS
from ocula.analysis.derived.fields import stored
from ocula.analysis.slabs import count_of, projection_of, slices_of
from ocula.errors import Refusal
from ocula.sources.base import Description, Field
from ocula.state.layers import AXES, Layer, Range, Slice, Volume

MOST_CHANNELS = 8
"""In one picture."""
USUAL_SATURATION = 0.35
"""Per cent, as in ImageJ's Enhance Contrast."""
_GREEN, _MAGENTA, _CYAN, _YELLOW = CHANNEL_COLORS
_PALETTE = (*CHANNEL_COLORS, "#ff4030", "#ff9020", "#9070ff", "#ffffff")
HUES = {
    _GREEN: "green", "#00ff00": "green", _MAGENTA: "magenta", _CYAN: "cyan", _YELLOW: "yellow",
    "#4070ff": "blue", "#ff4030": "red", "#ff9020": "orange", "#9070ff": "violet",
}  # fmt: skip
"""What a microscopist calls each."""
_DYES = {
    "#4070ff": "dapi|hoechst|bfp|405",
    _CYAN: "cfp|cerulean|turquoise",
    _GREEN: "gfp|fitc|neongreen|488",
    _YELLOW: "yfp|venus|citrine",
    "#ff4030": "rfp|cherry|tomato|scarlet|tritc|texas|cy3|555|561|568|594",
    _MAGENTA: "cy5|633|640|647",
    "#ffffff": r"bright ?field|phase|trans|\b(bf|dic|t-?pmt)\b",
}
_DEPTHS = (8, 10, 11, 12, 14, 15, 16)
"""Of detectors, in bits."""


def channels_of(description: Description, field: Field) -> list[Field]:
    """Those of the same image as this field."""
    own = stored(description.fields)
    return [f for f in own if f.role == "channel" and f.series == field.series]


def channel_color(description: Description, field: Field) -> str:
    """The file's own, or else that of the dye, or else one that no other channel has."""
    channels = [one for one in channels_of(description, field) if one.name != field.name]
    order = [one.name for one in description.fields]
    channels = sorted([*channels, field], key=lambda one: order.index(one.name))
    # Writers that were given no colours make every channel white, or black.
    is_meant = len({one.color for one in channels}) > 1 or field.color not in ("#ffffff", "#000000")
    colors = {one.name: one.color for one in channels if one.color and is_meant}
    for one in channels:
        own = one.name.removeprefix(one.series)
        dye = next((color for color, name in _DYES.items() if re.search(name, own, re.I)), "")
        if dye and dye not in colors.values():
            colors.setdefault(one.name, dye)
    for one in channels:
        colors.setdefault(one.name, min(_PALETTE, key=[*colors.values()].count))
    return colors[field.name]


def light_of(layer: Layer, block: Block) -> str | None:
    """A microscopist's green is at full brightness, and the colour of that name is at half."""
    return "#00ff00" if layer.color == "#008000" and is_micrograph(block) else layer.color


def outline_width(picture: Sequence[int]) -> float:
    """The usual one, in pixels of a picture of this size."""
    return max(1.5, min(picture) / 400)


def is_micrograph(block: Block) -> bool:
    """Whether it is one channel of a microscope's image, as a file of its own may be too."""
    is_imaged = block.grid is not None and block.grid.frame == "image"
    is_plain = block.field.role == "value" and block.field.components == 1
    return block.field.role == "channel" or (is_imaged and is_plain and not block.is_labels)


def stretched(layer: Layer, block: Block, percent: float) -> Range:
    """The range that leaves so many of the pixels that are shown saturated, half at each end."""
    values = _pixels(layer, block)
    values = values[np.isfinite(values)]
    shares = percent / 200, 1 - percent / 200
    low, high = np.quantile(values, shares, method="nearest") if values.size else (0, 0)
    if low == high and values.size:
        low, high = values.min(), values.max()
    if low == high:
        raise Refusal(
            f"{block.short_name} does not vary on the {layer.noun}, so it has no contrast."
        )
    return float(f"{low:.6g}"), float(f"{high:.6g}")


def _pixels(layer: Layer, block: Block) -> np.ndarray:
    """Those of a slice or a projection along the grid; otherwise, all."""
    grid, whole = block.grid, block.field.grid
    if grid and isinstance(layer, Volume) and layer.blend == "maximum":
        return np.asarray(projection_of(block.values, 0, "maximum"))
    if not (grid and whole and isinstance(layer, Slice) and layer.axis and layer.index is not None):
        return block.values
    axis = AXES.index(layer.axis)
    held = slices_of(layer, block) if layer.slab else [layer.index]
    places = grid.to_index(whole.to_world(np.outer(held, np.eye(3)[axis])))[:, axis]
    planes = np.unique(places.round().astype(int).clip(0, grid.shape[axis] - 1))
    values = block.values.take(planes, 2 - axis)
    if layer.slab and layer.slab.projection == "sum":
        return np.asarray(projection_of(values, 2 - axis, "mean") * count_of(layer, block))
    return projection_of(values, 2 - axis, layer.slab.projection) if layer.slab else values


def ceiling(block: Block) -> tuple[int, int]:
    """The most that the detector could give, and its depth in bits. A 12-bit camera's values are
    stored in 16, so the depth is the least that holds the brightest."""
    dtype = np.dtype(block.field.dtype)
    if dtype.kind not in "iu" or block.is_labels or block.summary.min < 0:
        raise Refusal(
            f"{block.short_name} does not hold a detector's counts, so it has no level of "
            'saturation. Give one, as in "how many voxels are above 4000".'
        )
    bits = next((n for n in _DEPTHS if block.summary.max < 2**n), 8 * dtype.itemsize)
    return 2**bits - 1, bits
