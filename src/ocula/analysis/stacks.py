"""Slices that share a plane: a scan, and the channels, maps and labels that lie over it."""

from collections.abc import Iterable

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.viewpoint import Array, slice_plane, vector
from ocula.analysis.workspace import Workspace
from ocula.state.layers import AXES, Layer, Slice
from ocula.state.scene import Scene

Stack = list[Slice]
"""From the bottom up. The first is its base."""


def stacks_of(scene: Scene, workspace: Workspace) -> list[Stack]:
    """Hidden slices too, so that they are in place when they are shown again."""
    found: list[tuple[Stack, Array, Array]] = []
    for layer in (one for one in scene.layers if isinstance(one, Slice)):
        block = workspace.load(scene, layer.data)
        origin, normal = slice_plane(layer, block)
        for stack, own_origin, own_normal in found:
            is_level = abs((origin - own_origin) @ normal) < 1e-4 * block.diagonal
            # One slice that is moved onto another of the same data does not stick to it.
            is_other = layer.data != stack[0].data or layer.outline != stack[0].outline
            if is_level and is_other and abs(normal @ own_normal) > 0.9999:
                stack.append(layer)
                break
        else:
            found.append(([layer], origin, normal))
    return [stack for stack, _, _ in found]


def stacks_with(layers: Iterable[Layer], scene: Scene, workspace: Workspace) -> list[Stack]:
    ids = {layer.id for layer in layers}
    return [stack for stack in stacks_of(scene, workspace) if ids & {one.id for one in stack}]


def base_of(layer: Slice, scene: Scene, workspace: Workspace) -> Slice:
    return next((stack[0] for stack in stacks_with([layer], scene, workspace)), layer)


def laid_over(layer: Slice, base: Slice, scene: Scene, workspace: Workspace) -> Slice:
    """The layer in the plane of another, and as thick."""
    block, beneath = (workspace.load(scene, one.data) for one in (layer, base))
    slab = base.slab
    if slab and block.is_labels:
        slab = slab.but(projection="maximum")
    if _has_plane(block, base) and block.field.grid == beneath.field.grid:
        return layer.but(axis=base.axis, index=base.index, normal=None, origin=None, slab=slab)
    origin, normal = map(vector, slice_plane(base, beneath))
    slab = slab and slab.but(region=None)
    return layer.but(axis=base.axis, index=None, normal=normal, origin=origin, slab=slab)


def _has_plane(block: Block, base: Slice) -> bool:
    if base.axis is None or base.index is None or block.field.grid is None:
        return False
    region = block.selection.region or block.field.grid.whole
    return base.index in range(*region[AXES.index(base.axis)])


def overlap(one: Block, other: Block) -> bool:
    """Whether two grids share any space, however they are turned: no plane parts their boxes."""
    assert one.extent and other.extent
    first, second = np.array(one.extent.axes), np.array(other.extent.axes)
    edges = np.concatenate([first, second])
    normals = np.cross(edges[:, None], edges[None]).reshape(-1, 3)
    normals = normals[np.linalg.norm(normals, axis=1) > 1e-6].T
    a, b = one.extent.corners @ normals, other.extent.corners @ normals
    slack = 1e-6 * one.diagonal
    return not ((a.max(0) < b.min(0) - slack) | (b.max(0) < a.min(0) - slack)).any()
