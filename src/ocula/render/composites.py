"""Which slices are channels of one picture, and the outlines of labels that lie over it."""

from colorsys import hsv_to_rgb, rgb_to_hsv
from typing import Any

import numpy as np
from PIL.ImageColor import getrgb

from ocula.analysis.channels import is_micrograph
from ocula.analysis.coloring import label_color
from ocula.analysis.viewpoint import slice_plane
from ocula.render.datasets import Datasets
from ocula.render.geometry import clips_of
from ocula.render.script import Term, literal, rounded, value
from ocula.render.shipped import channels, shapes
from ocula.state.colors import lightness
from ocula.state.layers import Layer, Slice
from ocula.state.scene import Scene

_COLORS = 20
_LIFT = 5e-4
"""Of the data's diagonal."""


def composite_of(layer: Layer, datasets: Datasets) -> list[Layer]:
    """The slices whose colours are added to this one's, and itself; none if it is alone."""
    level = [one for one in datasets.scene.shown if _place(one) == _place(layer)]
    if len(level) < 2 or (key := _points(layer, datasets)) is None:
        return []
    found = [one for one in level if _points(one, datasets) == key]
    # A colormap that is laid over an image is a veil, unless it is a channel's.
    found[1:] = [one for one in found[1:] if one.color or _is_channel(one, datasets)]
    return found if layer in found and len({one.data for one in found}) > 1 else []


def _is_channel(layer: Layer, datasets: Datasets) -> bool:
    return datasets.block(layer.data).field.role == "channel"


def _place(layer: Layer) -> Any:
    if not isinstance(layer, Slice):
        return layer.id
    return layer.axis, layer.index, layer.normal, layer.origin, layer.slab


def _points(layer: Layer, datasets: Datasets) -> Any:
    """Equal for slices in one place that have the same points."""
    if not isinstance(layer, Slice) or layer.style != "surface" or layer.threshold is not None:
        return None
    block = datasets.of(layer).block(layer.data)
    if layer.color_by or not is_micrograph(block) or block.summary.missing:
        return None
    return block.grid, clips_of(layer, datasets)


def outlines(plane: Term, layer: Slice, datasets: Datasets) -> tuple[Term, dict[str, Any]]:
    """The lines, and the arguments that colour them."""
    block, script = datasets.block(layer.data), datasets.script
    if not value(plane).n_cells:
        return plane, {}
    lift = rounded(slice_plane(layer, block)[1] * _LIFT * block.diagonal, 3)
    traced = script.shipped(channels.label_outlines)
    lines = script.let("outlines", traced(plane, block.name, lift, only=[*layer.labels] or None))
    if layer.color or not value(lines).n_cells:
        return lines, {"color": layer.color}
    colors = [outline_color(label, datasets.scene) for label in range(1, _COLORS + 1)]
    palette = script.let("palette", literal(colors))
    painted = script.shipped(shapes.with_label_colors)(lines, block.name, palette, "black")
    return script.let("painted", painted), {"scalars": "colors", "rgb": True}


def outline_color(label: int, scene: Scene) -> str:
    """The label's at its brightest, as a thin line over a dark image needs to be."""
    color = label_color((label - 1) % _COLORS + 1)
    is_alone = all(isinstance(one, Slice) and one.outline for one in scene.shown)
    if is_alone and lightness(scene.background) > 0.5:
        return color
    hue, saturation, _ = rgb_to_hsv(*np.divide(getrgb(color), 255))
    return (
        "#" + bytes(round(255 * part) for part in hsv_to_rgb(hue, min(saturation, 0.75), 1)).hex()
    )
