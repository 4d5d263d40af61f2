"""Which scenes are maps or sections, and the plane of values that each of their layers draws."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block
from ocula.analysis.climate.areas import area_of, is_mapped, line_of, shown_area
from ocula.analysis.needs import Need, need_of, needs_of, supplying
from ocula.analysis.workspace import Workspace
from ocula.state.layers import AXES, Layer, Slice
from ocula.state.scene import Scene

_DRAWN_FLAT = ("slice", "isosurface", "isovolume", "glyphs", "streamlines")
_FROM_ABOVE = ((None, None), ((0, 0, 1), (0, 1, 0)))


def across(scene: Scene, workspace: Workspace) -> int | None:
    """The axis along which a scene is flat: 2 for a map, and 0 or 1 for a section. None for a
    scene that is not on latitude and longitude, or that needs a camera."""
    layers, camera, asked = scene.shown or scene.layers, scene.camera, scene.annotations
    if not layers or scene.clips or asked.scalebar or asked.axes or camera.target:
        return None
    if scene.is_tiled or asked.rulers:
        return None
    planes = {_plane(layer, scene, workspace) for layer in layers}
    if len(planes) > 1:
        # A field with no levels lies on whichever level another is drawn at.
        planes -= {(2, None)} if {plane and plane[0] for plane in planes} == {2} else set()
    if len(planes) > 1 or not (plane := planes.pop()):
        return None
    is_unturned = (camera.direction, camera.up) in _FROM_ABOVE[: 1 + (plane[0] == 2)]
    return plane[0] if is_unturned else None


def is_flat(scene: Scene, workspace: Workspace) -> bool:
    return across(scene, workspace) is not None


def may_be_map(scene: Scene, workspace: Workspace) -> bool:
    """Whether it is one, or will be once its data is drawn."""
    if scene.layers:
        return across(scene, workspace) == 2
    return is_mapped(workspace.field(scene, scene.chosen).grid)


def _plane(layer: Layer, scene: Scene, workspace: Workspace) -> tuple[int, int | None] | None:
    field = workspace.field(scene, layer.data)
    if not is_mapped(field.grid) or field.role != "value" or layer.kind not in _DRAWN_FLAT:
        return None
    is_painted = layer.color_by and workspace.field(scene, layer.color_by).grid != field.grid
    if layer.style != "surface" or is_painted or (layer.color_by and layer.kind != "slice"):
        return None
    region = layer.data.region or field.grid.whole
    flat = [axis for axis in (2, 1, 0) if region[axis][1] - region[axis][0] == 1]
    if isinstance(layer, Slice):
        if layer.axis is None or layer.index is None or layer.slab:
            return None
        axis, index = AXES.index(layer.axis), layer.index
    elif flat:
        axis, index = flat[0], region[flat[0]][0]
    else:
        return None
    is_of_flow = layer.kind in ("glyphs", "streamlines")
    if len(flat) == 3 or (axis != 2 and (field.grid.places or is_of_flow)):
        return None
    return axis, index if field.grid.shape[axis] > 1 else None


class Plane(Block):
    """One plane of a block."""

    def __init__(self, whole: Block, axis: int, at: int, projection: str | None = None) -> None:
        """Without the rows that a projection leaves out, as a polar one does the tropics."""
        super().__init__(whole.source, whole.field, whole.selection)
        grid = whole.grid
        assert grid and whole.field.grid
        x, y, z = ((at, at + 1) if own == axis else grid.whole[own] for own in range(3))
        if projection and axis == 2 and min(grid.shape[:2]) > 1 and not grid.places:
            area, line = (
                shown_area(projection, area_of(grid, whole.selection.box)),
                line_of(grid, 1),
            )
            rows = np.flatnonzero((area.south <= line) & (line <= area.north))
            y = (int(rows[0]), int(rows[-1]) + 1) if len(rows) > 1 else y
        self.whole, self._window = whole, tuple(slice(*ends) for ends in (z, y, x))
        self.grid = self.extent = grid.cropped((x, y, z))
        self.index = round(whole.field.grid.to_index(self.grid.origin)[axis])
        """Along the whole grid."""

    @cached_property
    def stored(self) -> NDArray[Any]:
        return self.whole.stored[self._window]


def plane_of(layer: Layer, scene: Scene, workspace: Workspace) -> Plane:
    """Of a layer of a flat scene, from the read that supplies it."""
    need = Need(layer.color_by.stored) if layer.color_by else need_of(layer)
    if read := supplying(needs_of(scene.layers), scene.reads).get(need):
        scene = scene.but(reads=(read,))
    block = workspace.load(scene, layer.coloring)
    assert block.grid and block.field.grid
    axis, index = _plane(layer, scene, workspace) or (2, None)
    at = block.grid.to_index(block.field.grid.to_world(np.eye(3)[axis] * (index or 0)))[axis]
    at = int(np.clip(round(at), 0, block.grid.shape[axis] - 1))
    return Plane(block, axis, at, scene.map.projection)


def coloring_of(layer: Layer, scene: Scene, workspace: Workspace) -> Block:
    """The values that a layer's colours span: on a map, only those that are drawn."""
    if layer.visible and across(scene, workspace) is not None:
        return plane_of(layer, scene, workspace)
    return workspace.load(scene, layer.coloring)
