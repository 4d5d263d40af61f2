"""A layer's window and level, and a slice's threshold and interpolation."""

from typing import Literal

from ocula.actions.scene.base import outside
from ocula.analysis.block import Block
from ocula.analysis.windows import WINDOWS, WindowName, hounsfield_evidence, written
from ocula.errors import Refusal
from ocula.state.layers import Layer, Slice
from ocula.wording import number, quantity, span


def windowed(
    layer: Layer, window: WindowName | tuple[float, float], block: Block
) -> tuple[Layer, str]:
    """The layer, and the change in words."""
    if block.is_labels and not isinstance(window, str):
        raise Refusal("Labels each have a colour of their own, and no window.")
    if not (layer.colormap or layer.kind in ("slice", "volume")):
        raise Refusal(f"The {layer.title} has one colour; a window is for a slice or a projection.")
    is_sum = isinstance(layer, Slice) and layer.slab and layer.slab.projection == "sum"
    name, evidence = "", ""
    if isinstance(window, str):
        if is_sum:
            raise Refusal(f"A sum of slices is not in Hounsfield units, as the {window} window is.")
        name, evidence, window = f"{window} ", hounsfield_evidence(window, block), WINDOWS[window]
    width, level = window
    if width <= 0:
        raise Refusal(f"A window's width must be above zero, and {number(width)} is not.")
    low, high = level - width / 2, level + width / 2
    if not (is_sum or block.read) and (high < block.summary.min or low > block.summary.max):
        raise outside(f"The window from {span(low, high)}", block)
    ends = "; ".join(filter(None, [span(low, high, block.field.units), evidence]))
    said = f"in the {name}window {written(width, level)} ({ends})"
    return layer.but(color_range=(low, high), log_scale=False), said


def interpolated(layer: Layer, is_on: bool, block: Block) -> tuple[Layer, str]:
    if not (isinstance(layer, Slice) and block.grid and layer.axis):
        raise Refusal("Only a slice along an axis of a grid can be drawn voxel by voxel.")
    if is_on and block.is_labels:
        raise Refusal("Labels are names, so they are never interpolated.")
    return layer.but(interpolate=is_on), "interpolated" if is_on else "with no interpolation"


def thresholded(layer: Layer, least: float | Literal["none"], block: Block) -> tuple[Layer, str]:
    if not isinstance(layer, Slice) or block.field.role == "rgb":
        raise Refusal(f"Only a slice of values has a threshold, and not the {layer.title}.")
    if least == "none":
        return layer.but(threshold=None), "with no threshold"
    if least > block.summary.max and not (block.read or layer.slab):
        raise outside(f"The threshold {number(least)}", block)
    said = f"transparent below {quantity(least, block.field.units)}"
    if block.summary.min <= -least < 0 and block.field.units != "HU":
        said += f" (negative values too, which reach {number(block.summary.min)})"
    return layer.but(threshold=least), said
