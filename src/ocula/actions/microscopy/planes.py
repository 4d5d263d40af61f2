"""The flat picture on which channels are merged or split, and labels outlined."""

import numpy as np

from ocula.actions.scene.base import titles
from ocula.actions.scene.projecting import slab_words
from ocula.actions.scene.slices import Placing, whereabouts
from ocula.analysis.coloring import default_colormap
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import AXES, Selection, Slab, Slice, Volume
from ocula.state.scene import Camera, Scene


def free_id(scene: Scene) -> int:
    return max((layer.id for layer in scene.layers), default=0) + 1


def middle_slice(data: Selection, scene: Scene, workspace: Workspace, axis: int = 2) -> Slice:
    block = workspace.load(scene, data).outline
    if block.grid is None:
        raise Refusal("Channels and labels are those of an image, and this is a mesh.")
    axis = axis if block.flat_axis is None else block.flat_axis
    return Placing().placed(Slice(id=free_id(scene), data=data), AXES[axis], block)


def flattened(scene: Scene, workspace: Workspace) -> tuple[Scene, str]:
    """With a flat projection for each 3-D one, and a slice for each volume rendering."""
    volumes = [layer for layer in scene.layers if isinstance(layer, Volume)]
    if not any(layer.visible for layer in volumes):
        return scene, ""
    axis = int(np.abs(scene.camera.direction or (0, 0, 1)).argmax())
    axis = axis if abs((scene.camera.direction or (1, 1, 1))[axis]) > 0.99 else 2
    flat = []
    for old in volumes:
        block, is_projected = workspace.load(scene, old.data), old.blend == "maximum"
        is_mapped = old.colormap and not is_projected
        flat.append(
            middle_slice(old.data, scene, workspace, axis).but(
                **old.model_dump(
                    include={"id", "name", "visible", "color", "color_range", "gamma"}
                ),
                colormap=default_colormap(block, "slice") if is_mapped else old.colormap,
                slab=Slab(projection="maximum") if is_projected else None,
            )
        )
    said = f"A flat picture takes the place of {titles(volumes[:1])}."
    camera = Camera(vertical=scene.camera.vertical, front=scene.camera.front)
    return scene.with_layers(flat).but(camera=camera), said


def placed(layer: Slice, scene: Scene, workspace: Workspace) -> str:
    block = workspace.load(scene, layer.data).outline
    if layer.slab:
        return slab_words(layer, block)
    return (
        "the image"
        if block.flat_axis is not None
        else f"the {layer.noun} {whereabouts(layer, block)}"
    )
