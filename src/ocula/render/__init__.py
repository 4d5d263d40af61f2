"""A scene as a picture, and as the PyVista script that draws it."""

from ocula.analysis.climate.planes import is_flat
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing, Plate
from ocula.state.scene import Scene

PREVIEW_SIDE = 320


def draw(scene: Scene, workspace: Workspace, preview: bool = False) -> Drawing:
    """A preview is small and not anti-aliased: for checks and thumbnails."""
    if is_flat(scene, workspace):
        from ocula.render.maps import picture

        return picture.draw(scene, workspace, preview)
    load_opengl()
    from ocula.render.picture import draw

    return draw(scene, workspace, preview)


def plate(scene: Scene, workspace: Workspace) -> Plate:
    """With its text apart, for a panel of a figure."""
    if is_flat(scene, workspace):
        from ocula.render.maps import plates

        return plates.plate(scene, workspace)
    load_opengl()
    from ocula.render.plates import plate

    return plate(scene, workspace)


def load_opengl() -> None:
    """Call this before importing any module here that draws."""
    from ocula.runtime.opengl import ensure_opengl

    ensure_opengl()
