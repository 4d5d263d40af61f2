"""How thick a slice is, and how its thickness is brought into one plane."""

from typing import Literal

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from ocula.actions.scene.base import SceneAction
from ocula.analysis.block import Block
from ocula.analysis.slabs import fitted, slices_of
from ocula.errors import Refusal
from ocula.state.layers import AXES, Projection, Slab, Slice
from ocula.wording import quantity

_USUAL_MM = _USUAL_SLICES = 10
_NAMES: dict[Projection, str] = {
    "maximum": "the maximum (MIP)", "minimum": "the minimum (MinIP)", "mean": "the mean",
    "sum": "the sum",
}  # fmt: skip


class Projecting(SceneAction):
    """What is not given stays as it is. A new projection with no thickness is of the whole depth,
    and a new thickness with no projection is a MIP."""

    projection: Projection | Literal["none"] | None = None
    thickness: PositiveFloat | Literal["whole", "usual"] | None = None
    """In the data's lengths. The usual is 10 mm, or 10 slices of data that is not in mm."""
    slices: PositiveInt | None = None
    """The thickness, as a number of slices."""

    @property
    def is_projecting(self) -> bool:
        return bool(self.projection or self.thickness or self.slices)

    def thickened(self, layer: Slice, block: Block) -> Slice:
        if not self.is_projecting:
            return fitted(layer, block)
        if self.projection == "none":
            return layer.but(slab=None)
        if block.grid is None or block.outline.flat_axis is not None or block.field.role == "rgb":
            kind = "a mesh" if block.grid is None else "2-D or in colour"
            raise Refusal(f"A slab needs a stack of values, and {block.short_name} is {kind}.")
        projection = self.projection or (layer.slab.projection if layer.slab else "maximum")
        if block.is_labels and projection != "maximum":
            raise Refusal(f"Labels are names, so they have no {projection}; try a MIP.")
        slab = Slab(projection=projection, thickness=self._thickness(layer, block))
        layer = fitted(layer.but(slab=slab), block)
        if layer.index is not None and len(slices_of(layer, block)) < 2:
            step = quantity(_step(layer, block), block.length_units)
            raise Refusal(f"That slab holds only one slice, as they lie {step} apart.")
        return layer

    def _thickness(self, layer: Slice, block: Block) -> float | None:
        if self.thickness and self.slices:
            raise Refusal("Give a thickness or a number of slices, not both.")
        step = _step(layer, block)
        if self.thickness == "usual":
            return max(_USUAL_MM, 3 * step) if block.length_units == "mm" else _USUAL_SLICES * step
        if self.slices:
            return self.slices * step
        if self.thickness == "whole":
            return None
        return self.thickness or (layer.slab.thickness if layer.slab else None)


def _step(layer: Slice, block: Block) -> float:
    assert block.field.grid
    spacing = block.field.grid.spacing
    return spacing[AXES.index(layer.axis)] if layer.axis and not layer.normal else min(spacing)


def slab_words(layer: Slice, block: Block) -> str:
    """As in "the mean of the 7 slices 40–46 (10.5 mm)"."""
    assert layer.slab and block.field.grid
    name, thickness, units = _NAMES[layer.slab.projection], layer.slab.thickness, block.length_units
    if layer.axis is None or layer.index is None:
        return f"{name} through {quantity(thickness, units) if thickness else 'the whole depth'}"
    held, axis = slices_of(layer, block), AXES.index(layer.axis)
    depth = np.ptp(block.field.grid.offsets(axis)[held]) + block.field.grid.spacing[axis]
    which = (
        f"the {len(held)} slices {held[0]}–{held[-1]}" if thickness else f"all {len(held)} slices"
    )
    return f"{name} of {which}" + f" ({quantity(depth, units)})" * bool(units)
