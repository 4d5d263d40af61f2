"""Slabs, and slices that are resampled onto the scan beneath them."""

from dataclasses import replace
from math import prod

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.slabs import slices_of, within
from ocula.analysis.stacks import base_of
from ocula.analysis.viewpoint import unit, vector
from ocula.render.datasets import PV, Datasets, is_image
from ocula.render.script import Term, rounded, value
from ocula.render.shipped import sections
from ocula.sources import Grid
from ocula.state.layers import AXES, Layer, Slice

_MOST_SAMPLES = 2**23
_MOST_FACE = 2**20
_MOST_REFINED = 4


def is_computed(layer: Slice, datasets: Datasets) -> bool:
    """Whether its values are other than those of a plane through its own grid."""
    return bool(layer.slab or _beneath(layer, datasets))


def section(layer: Slice, datasets: Datasets) -> Term:
    """Labels come as cells, so that none is blended with its neighbour."""
    script, block = datasets.script, datasets.block(layer.voxels)
    if layer.axis and layer.index is not None:
        axis, held, data = (
            AXES.index(layer.axis),
            slices_of(layer, block),
            datasets.scalars(layer.voxels),
        )
        first, at, last = (
            datasets.plane(layer.voxels, axis, i) for i in (held[0], layer.index, held[-1])
        )
        if not is_image(block) and hasattr(value(data), "cast_to_structured_grid"):
            data = data.cast_to_structured_grid()
        # A coarse level has fewer slices to add up than the slab stands for.
        gain = len(held) / (last + 1 - first)
    else:
        grid, axis, at = _lattice(layer, block, datasets)
        lattice = PV.ImageData(
            dimensions=grid.shape, spacing=rounded(grid.spacing, 9), origin=rounded(grid.origin, 9),
            direction_matrix=[rounded(row, 9) for row in np.transpose(grid.axes)],
        )  # fmt: skip
        onto = script.shipped(sections.resampled_onto)
        own, is_nearest = datasets.scalars(layer.data), block.is_labels or not layer.interpolate
        data = onto(script.let("lattice", lattice), own, block.name, is_nearest)
        data, gain = script.let("resampled", data), 1
        first, last = 0, grid.shape[axis] - 1
    if layer.slab:
        how, extra = layer.slab.projection, {"gain": round(gain, 6)} if gain != 1 else {}
        flat = script.shipped(sections.projected)(
            data, block.name, axis, (first, at, last), how, **extra
        )
        data = script.let("projected", flat)
    is_even = hasattr(value(data), "points_to_cells")
    if block.is_labels:
        data = script.shipped(sections.with_background)(data, block.name)
        return data.points_to_cells() if is_even else data.point_data_to_cell_data(categorical=True)
    if np.isfinite(value(data)[block.name]).all():
        return data
    is_own = is_even and (layer.index is not None or not layer.interpolate)
    return script.shipped(sections.known_part)(
        data.points_to_cells() if is_own else data, block.name
    )


def finished(shape: Term, layer: Slice, datasets: Datasets) -> Term:
    """Voxel by voxel, and from its threshold up, where those are asked for."""
    name = datasets.block(layer.data).name
    if not layer.interpolate and name in value(shape).point_data:
        is_even = hasattr(value(shape), "points_to_cells")
        shape = (
            shape.points_to_cells() if is_even else shape.point_data_to_cell_data(categorical=True)
        )
    if layer.threshold is None or not value(shape := datasets.script.let("plane", shape)).n_cells:
        return shape
    return datasets.script.shipped(sections.known_part)(shape, name, layer.threshold)


def why_empty(layer: Layer, datasets: Datasets) -> list[str]:
    """Among many tiles, it is usual that an overlay has nothing on some."""
    if not (
        isinstance(layer, Slice) and (layer.threshold is not None or _beneath(layer, datasets))
    ):
        return [f"The {layer.title} came out empty."]
    name = datasets.block(layer.data).source.describe().name
    lacks = "does not reach" if layer.threshold is None else "has nothing above its threshold on"
    return [] if datasets.scene.is_tiled else [f"{name} {lacks} this slice."]


def _beneath(layer: Slice, datasets: Datasets) -> Slice | None:
    """The slice on whose grid this one is drawn."""
    block = datasets.block(layer.data)
    if layer.index is not None or block.grid is None or block.field.role == "rgb":
        return None
    base = base_of(layer, datasets.scene, datasets.workspace)
    return base if base.index is not None else None


def _lattice(layer: Slice, block: Block, datasets: Datasets) -> tuple[Grid, int, int]:
    """Where it is sampled; the axis across the slice, and the slice's place along that."""
    assert block.grid
    finest = min(block.grid.spacing)
    if base := _beneath(layer, datasets):
        grid = datasets.block(base.data).outline.extent
        assert grid and base.axis and base.index is not None
        axis = AXES.index(base.axis)
        index = base.index - (base.data.region[axis][0] if base.data.region else 0)
    else:
        grid, axis, index = _about(layer, block, finest)
    offsets = grid.offsets(axis)
    inside = within(offsets - offsets[index], layer.slab.thickness) if layer.slab else [index]
    ends = [(inside[0], inside[-1] + 1) if own == axis else grid.whole[own] for own in range(3)]
    grid = grid.cropped((ends[0], ends[1], ends[2]))
    # What is finer than the scan beneath keeps its detail.
    factors = np.clip(np.round(np.divide(grid.spacing, finest)), 1, _MOST_REFINED)
    steps = np.where(np.arange(3) == axis, 1, factors) * np.subtract(grid.shape, 1)
    face = prod(np.delete(steps, axis) + 1)
    shrink = min(1, min(_MOST_FACE, _MOST_SAMPLES / len(inside)) / face) ** 0.5
    steps = np.ceil(steps * np.where(np.arange(3) == axis, 1, shrink)).astype(int)
    spacing = [grid.offsets(own)[-1] / n if n else grid.spacing[own] for own, n in enumerate(steps)]
    nx, ny, nz = (steps + 1).tolist()
    return replace(grid, shape=(nx, ny, nz), spacing=vector(spacing)), axis, int(index - inside[0])


def _about(layer: Slice, block: Block, step: float) -> tuple[Grid, int, int]:
    """A grid around all the data, one of whose planes is an oblique slice's."""
    assert block.extent and layer.normal and layer.origin
    normal = unit(layer.normal)
    across = unit(np.cross(np.eye(3)[np.abs(normal).argmin()], normal))
    axes = np.array([across, np.cross(normal, across), normal])
    places = np.vstack([(block.extent.corners - layer.origin) @ axes.T / step, [0, 0, 0]])
    first, last = np.floor(places.min(axis=0)), np.ceil(places.max(axis=0))
    nx, ny, nz = (last - first + 1).astype(int).tolist()
    origin = vector(layer.origin + first * step @ axes)
    ways = vector(axes[0]), vector(axes[1]), vector(axes[2])
    return Grid((nx, ny, nz), (step, step, step), origin, ways), 2, int(-first[2])
