"""A scene for a browser to draw: a description, and arrays that are named by their content."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ocula.server.viewing.arrays import array_path
from ocula.server.viewing.description import SceneView
from ocula.state.scene import Scene

if TYPE_CHECKING:
    from ocula.analysis.workspace import Workspace

__all__ = ["SceneView", "array_path", "colormaps", "describe"]
_STOPS = 32


def describe(scene: Scene, workspace: "Workspace", folder: Path) -> SceneView:
    """The arrays that it names are left in the folder, for `array_path` to find."""
    from ocula.render import load_opengl

    load_opengl()
    from ocula.server.viewing.describing import describe

    return describe(scene, workspace, folder)


@cache
def colormaps() -> dict[str, list[str]]:
    """Evenly spaced colours of each, for a picker and for previews. `_r` reverses any of them."""
    import numpy as np
    from matplotlib import colormaps
    from matplotlib.colors import to_hex

    places = np.linspace(0, 1, _STOPS)
    names = [name for name in colormaps if not name.endswith("_r")]
    return {name: [to_hex(color) for color in colormaps[name](places)] for name in names}
