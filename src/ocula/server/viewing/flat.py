"""The view of a map or a section: the server's picture, and what its layers' controls span."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from ocula.analysis.climate.planes import plane_of
from ocula.analysis.coloring import color_range
from ocula.analysis.workspace import Workspace
from ocula.server.viewing.description import ColorTable, Pose, Sliders, View
from ocula.server.viewing.sliders import sliders_for
from ocula.state.layers import Layer
from ocula.state.scene import Scene

_STOPS = 32
_STILL = Pose(
    target=(0, 0, 0), direction=(0, 0, 1), up=(0, 1, 0), distance=1, zoom=1, pole=(0, 1, 0),
    is_parallel=True, is_face_on=True, center=(0, 0),
)  # fmt: skip


def describe(scene: Scene, workspace: Workspace) -> View:
    return View(
        revision=scene.revision, page=scene.page.pixels, background=scene.background,
        scale=(1, 1, 1), length_units=("°", "°", ""), pose=_STILL, lamps=(), voxels=(), shapes=(),
        clouds=(), marks=(), triad=None, panes=(), shown=(), bytes=0, budget=0, notes=(),
        sliders=tuple(_sliders(layer, scene, workspace) for layer in scene.layers),
        refusal="Maps are drawn by Cartopy.",
    )  # fmt: skip


def _sliders(layer: Layer, scene: Scene, workspace: Workspace) -> Sliders:
    block = (
        plane_of(layer, scene, workspace) if layer.visible else workspace.load(scene, layer.data)
    )
    table = None
    if layer.colormap:
        colors = tuple(map(to_hex, colormaps[layer.colormap](np.linspace(0, 1, _STOPS))))
        table = ColorTable(
            colors=colors, range=color_range(layer, block), scale="linear", missing="#00000000"
        )
    # The slice of a level or a section takes its crop along, so it can go anywhere.
    whole = layer.but(data=layer.data.but(region=None))
    return sliders_for(whole, block, block, table)
