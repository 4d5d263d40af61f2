"""Which slices a slab holds, and what it is called."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block
from ocula.state.layers import AXES, Projection, Slice
from ocula.wording import quantity

SHORT_NAMES: dict[Projection, str] = {
    "maximum": "MIP", "minimum": "MinIP", "mean": "mean", "sum": "sum",
}  # fmt: skip


def within(distances: NDArray[Any], thickness: float | None) -> NDArray[np.intp]:
    """Of slices so far from a slab's middle, those in it. An even number has one more below."""
    reach = np.inf if thickness is None else thickness / 2
    nudged = distances + (thickness or 0) * 1e-6
    return np.flatnonzero((-reach <= nudged) & (nudged < reach))


def projection_of(values: NDArray[Any], axis: int, how: str) -> NDArray[Any]:
    """Missing values are passed over, except by the mean."""
    reduce: Any = {"maximum": np.fmax.reduce, "minimum": np.fmin.reduce, "mean": np.mean}[how]
    return np.asarray(reduce(values, axis))


def slices_of(layer: Slice, block: Block) -> range:
    """Of a slab along an axis of its own grid, as indices of the whole grid."""
    grid = block.field.grid
    assert grid and layer.slab and layer.axis and layer.index is not None
    axis = AXES.index(layer.axis)
    offsets, (first, stop) = grid.offsets(axis), (layer.data.region or grid.whole)[axis]
    inside = within(offsets - offsets[layer.index], layer.slab.thickness)
    return range(max(first, inside[0]), min(stop, inside[-1] + 1))


def fitted(layer: Slice, block: Block) -> Slice:
    """With the slab's region where the slice now lies."""
    if layer.slab is None:
        return layer
    grid, region = block.field.grid, None
    if grid and layer.slab.thickness and layer.axis and layer.index is not None:
        held = slices_of(layer.but(data=layer.data.but(region=None)), block)
        ends = [*grid.whole]
        ends[AXES.index(layer.axis)] = held.start, held.stop
        region = tuple(ends)
    return layer.but(slab=layer.slab.but(region=region))


def count_of(layer: Slice, block: Block) -> int:
    """How many slices a sum adds up; off the grid's axes, about how many."""
    assert layer.slab and block.extent
    if layer.index is not None:
        return len(slices_of(layer, block))
    depth = layer.slab.thickness or np.ptp(block.extent.corners @ np.array(layer.normal))
    return max(1, round(depth / min(block.extent.spacing)))


def caption_of(layer: Slice, block: Block) -> str:
    """For a corner of the picture: "MIP, 10 mm"."""
    assert layer.slab
    name, thickness = SHORT_NAMES[layer.slab.projection], layer.slab.thickness
    if thickness is None:
        return name if name.endswith("IP") else f"{name} projection"
    if layer.index is not None and not block.length_units:
        return f"{name}, {count_of(layer, block)} slices"
    return f"{name}, {quantity(thickness, block.length_units)}"
