"""One still picture of a scene, checked, with its script."""

from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from ocula.analysis.coloring import color_range
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing
from ocula.errors import OculaError
from ocula.render import PREVIEW_SIDE, checks, datasets
from ocula.render.annotations import AXES_SIZE
from ocula.render.casting import transfer_of
from ocula.render.script import Term
from ocula.render.stage import Pixels, Stage, staged
from ocula.state.layers import Layer, Volume
from ocula.state.maps import Map
from ocula.state.scene import Scene
from ocula.wording import number

_MORE_THAN_A_BOX = 0.05
_DOCSTRING = """Draws the scene into a PNG beside this file. Needs only PyVista.

To look around, pass off_screen=False below, and end with plotter.show().
"""


def draw(scene: Scene, workspace: Workspace, preview: bool) -> Drawing:
    width, height = scene.page.pixels
    shrink = min(1.0, PREVIEW_SIDE / max(width, height)) if preview else 1
    size = max(round(width * shrink), 16), max(round(height * shrink), 16)
    with staged(scene, workspace, size, smooth=not preview) as stage:
        stage.aim()
        stage.annotate()
        pixels = stage.pixels()
        warnings = [*stage.actors.warnings, *_looked_at(stage, pixels)]
    stage.script.say(stage.plotter.screenshot(Term('HERE / "scene.png"', Path)))
    png, script = _png(pixels, scene.page.dpi), stage.script.text(_DOCSTRING)
    # `write` outlives the turn, and must not keep the stage and its data.
    companions, modules = stage.datasets.companions, stage.datasets.modules

    def write(folder: Path) -> dict[str, Path]:
        for name in companions:
            if (folder / name).resolve() in (Path(source).resolve() for source in scene.sources):
                raise OculaError(f"{folder / name} is this study's data; write to another folder.")
        files = {"image": folder / "scene.png", "script": folder / "scene.py"}
        files["image"].write_bytes(png)
        files["script"].write_text(script, encoding="utf-8")
        for name, data in companions.items():
            files[Path(name).stem.removeprefix("scene_")] = folder / name
            datasets.save(data, folder / name)
        for name, code in modules.items():
            files[Path(name).stem.removeprefix("scene_")] = folder / name
            (folder / name).write_text(code, encoding="utf-8")
        return files

    is_solid = stage.compass.block.flat_axis is None
    notes = [*dict.fromkeys(stage.actors.notes), *checks.hidden_within(scene) * is_solid]
    if scene.map != Map() or scene.annotations.coastlines or scene.annotations.borders:
        warnings.append(
            "This is a 3-D view, so it has no projection, coastlines or filled contours."
        )
    if stage.compass.exaggeration is None:
        notes.append("The vertical is not to scale: its unit is not that of the other axes.")
    elif stage.compass.exaggeration != 1 and scene.exaggeration is None:
        stretch = number(stage.compass.exaggeration)
        notes.append(f"The vertical exaggeration is {stretch}×, so that it can be seen.")
    layers = [_resolved(layer, stage) for layer in scene.layers]
    resolved = {"camera": stage.camera, "layers": layers}
    return Drawing(scene, png, write, notes, warnings, resolved=resolved)


def _looked_at(stage: Stage, pixels: Pixels) -> list[str]:
    """Only the data is judged: not the annotations around it, nor a box drawn about it."""
    scene, room, overlay = stage.scene, stage.overlay.room, stage.overlay
    height, width, _ = pixels.shape
    left = max(room.left, AXES_SIZE * overlay.size / width * overlay.has_axes)
    rows = slice(round((1 - room.top) * height), round((1 - room.bottom) * height))
    window = rows, slice(round(left * width), round(room.right * width))
    if overlay.boxes and checks.drawn(pixels[window], scene).mean() < _MORE_THAN_A_BOX:
        for box in overlay.boxes:
            box.SetVisibility(False)
        pixels = stage.pixels()
    return checks.look_at(pixels[window], scene)


def _resolved(layer: Layer, stage: Stage) -> dict[str, Any]:
    if not layer.visible:
        return {}
    block = stage.datasets.block(layer.coloring)
    found: dict[str, Any] = {"color_range": color_range(layer, block)} if layer.colormap else {}
    if isinstance(layer, Volume) and layer.id in stage.actors.extents:
        found["transfer"] = transfer_of(layer, block)
    return found


def _png(pixels: Pixels, dpi: int) -> bytes:
    buffer = BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", dpi=(dpi, dpi), compress_level=3)
    return buffer.getvalue()
