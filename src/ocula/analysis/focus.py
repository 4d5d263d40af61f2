"""Where "here" is: the place that a narrowed read should keep."""

import numpy as np

from ocula.analysis.needs import read_of
from ocula.analysis.viewpoint import vector
from ocula.analysis.workspace import Workspace
from ocula.state.layers import Isosurface, Isovolume, Label, Vector
from ocula.state.scene import Scene

_SIDE = 128


def focus_of(scene: Scene, workspace: Workspace) -> Vector | None:
    """What the camera was aimed at, or else a point of a surface that is drawn, near its middle."""
    if scene.camera.target:
        return scene.camera.target
    subjects = [layer for layer in scene.shown if layer.id in scene.camera.subject]
    for layer in reversed(subjects or scene.shown):
        if not isinstance(layer, Isosurface | Isovolume | Label):
            continue
        block = workspace.load(scene, layer.data)
        if block.grid is None or block.read != read_of(layer.data, scene.reads):
            continue
        steps = [-(-count // _SIDE) for count in block.values.shape]
        values = block.values[tuple(slice(None, None, step) for step in steps)]
        if isinstance(layer, Isovolume):
            inside = (values >= layer.range[0]) & (values <= layer.range[1])
        else:
            inside = values == layer.value if isinstance(layer, Label) else values >= layer.value
        edges = np.argwhere(inside[..., 1:] != inside[..., :-1])
        if len(edges):
            points = block.grid.to_world(((edges + np.array([0, 0, 0.5])) * steps)[:, ::-1])
            return vector(points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()])
    return None
