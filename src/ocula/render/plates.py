"""A scene for a panel of a figure: its pixels, and apart from them its text, to be set as type."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from PIL import Image
from vtkmodules.vtkRenderingCore import vtkTextActor

from ocula.analysis.workspace import Workspace
from ocula.drawing import Lettering, Plate
from ocula.render.script import value
from ocula.render.stage import staged
from ocula.state.scene import Scene


def plate(scene: Scene, workspace: Workspace) -> Plate:
    with staged(scene, workspace, scene.page.pixels) as stage:
        stage.aim()
        stage.annotate()
        plotter = value(stage.plotter)
        plotter.render_window.Render()
        found = [*_captions(plotter.renderer), *_axis_names(plotter.renderer)]
        pixels = stage.pixels()
        warnings = tuple(stage.actors.warnings)
    (width, height), points = scene.page.pixels, 72 / scene.page.dpi
    lettering = tuple(
        _lettering(words, x / width, y / height, size * points, style)
        for words, (x, y), size, style in found
        if words.strip()
    )
    Image.fromarray(pixels).save(png := BytesIO(), "PNG", compress_level=3)
    return Plate(png.getvalue(), lettering, warnings)


_Text = tuple[str, tuple[float, float], float, Any]
"""Its words, its place and size in pixels, and VTK's text property."""


def _captions(renderer: Any) -> Iterator[_Text]:
    """Each is hidden once it is noted."""
    for actor in renderer.GetViewProps():
        if isinstance(actor, vtkTextActor) and actor.GetVisibility():
            place = actor.GetPositionCoordinate().GetComputedDoubleDisplayValue(renderer)
            style = actor.GetTextProperty()
            yield actor.GetInput(), place, style.GetFontSize(), style
            actor.SetVisibility(False)


def _axis_names(renderer: Any) -> Iterator[_Text]:
    """Those of the orientation marker, which has a renderer of its own."""
    if not renderer.axes_enabled:
        return
    axes, own = renderer.axes_actor, renderer.axes_widget.GetRenderer()
    for index, letter in enumerate("XYZ"):
        tip = [1.25 * length * (at == index) for at, length in enumerate(axes.GetTotalLength())]
        own.SetWorldPoint(*tip, 1)
        own.WorldToDisplay()
        style = getattr(axes, f"Get{letter}AxisCaptionActor2D")().GetCaptionTextProperty()
        style.SetJustificationToCentered()
        style.SetVerticalJustificationToCentered()
        name = getattr(axes, f"Get{letter}AxisLabelText")()
        yield name, own.GetDisplayPoint()[:2], own.GetSize()[1] / 11, style
    axes.AxisLabelsOff()


def _lettering(words: str, x: float, y: float, size: float, style: Any) -> Lettering:
    color = "#" + "".join(f"{round(255 * part):02x}" for part in style.GetColor())
    across, up = style.GetJustification() / 2, style.GetVerticalJustification() / 2
    return Lettering(words, x, y, size, color, across, up, style.GetOrientation())
