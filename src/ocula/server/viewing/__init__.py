"""A scene for a browser to draw: a description, and arrays that are named by their content."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from ocula.server.viewing.description import View
from ocula.state.scene import Scene

if TYPE_CHECKING:
    from ocula.analysis.workspace import Workspace

__all__ = ["View", "colormaps", "describe"]
_STOPS = 32


def describe(scene: Scene, workspace: "Workspace", put: Callable[[memoryview], str]) -> View:
    """`put` keeps the bytes of an array, and gives the digest by which they are fetched."""
    from ocula.analysis.climate.planes import is_flat
    from ocula.render import load_opengl

    if is_flat(scene, workspace):
        from ocula.server.viewing import flat

        return flat.describe(scene, workspace)
    load_opengl()
    from ocula.server.viewing.describing import describe

    return describe(scene, workspace, put)


@cache
def colormaps() -> dict[str, list[str]]:
    """Evenly spaced colours of each, for a picker and for previews. `_r` reverses any of them."""
    import numpy as np
    from matplotlib import colormaps
    from matplotlib.colors import to_hex

    places = np.linspace(0, 1, _STOPS)
    names = [name for name in colormaps if not name.endswith("_r")]
    return {name: [to_hex(color) for color in colormaps[name](places)] for name in names}
