"""One still picture of a map or a section, as pixels and as vectors, with its script."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ocula.analysis.climate.planes import plane_of
from ocula.analysis.coloring import color_range
from ocula.analysis.viewpoint import Compass, vector
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing
from ocula.errors import OculaError
from ocula.render import PREVIEW_SIDE
from ocula.render.maps.sheet import Sheet, saved
from ocula.render.script import Term, value
from ocula.state.scene import Scene

_DOCSTRING = """Draws the map into a PNG beside this file. Needs xarray, Matplotlib and Cartopy.

For a vector picture, end the name in .pdf or .svg; to look around, end with plt.show().
"""
_PRINTED_DPI = 300


def draw(scene: Scene, workspace: Workspace, preview: bool) -> Drawing:
    shrink = min(1.0, PREVIEW_SIDE / max(scene.page.pixels)) if preview else 1
    sheet = Sheet(scene, workspace, is_exported=not preview, fineness=shrink)
    png = sheet.saved("png", scene.page.dpi * shrink)
    sheet.script.say(sheet.figure.savefig(Term('HERE / "scene.png"', Path)))
    # `write` outlives the turn, and must not keep the sheet and its data.
    script, companions = sheet.script.text(_DOCSTRING), sheet.fields.companions
    figure, style = value(sheet.figure), sheet.style

    def write(folder: Path) -> dict[str, Path]:
        for name in companions:
            if (folder / name).resolve() in (Path(source).resolve() for source in scene.sources):
                raise OculaError(f"{folder / name} is this study's data; write to another folder.")
        files = {"image": folder / "scene.png", "script": folder / "scene.py"}
        files["image"].write_bytes(png)
        files["script"].write_text(script, encoding="utf-8")
        for kind in ("pdf", "svg"):
            files[kind] = folder / f"scene.{kind}"
            files[kind].write_bytes(saved(figure, style, kind, max(_PRINTED_DPI, scene.page.dpi)))
        for name, array in companions.items():
            files[Path(name).stem.removeprefix("scene_")] = folder / name
            array.to_netcdf(folder / name)
        return files

    notes = list(dict.fromkeys(sheet.notes))
    return Drawing(scene, png, write, notes, sheet.warnings, resolved=_resolved(sheet))


def pixels(scene: Scene, workspace: Workspace) -> Any:
    """One frame of an animation."""
    return np.asarray(Image.open(BytesIO(Sheet(scene, workspace).saved("png"))).convert("RGB"))


def turning(scene: Scene, workspace: Workspace, turns: Sequence[float]) -> Iterator[Any]:
    """A map turns as the Earth does, and as a globe unless it has a projection of its own."""
    scene = scene.but(map=scene.map.but(projection=scene.map.projection or "orthographic"))
    frame = Sheet(scene, workspace).frame
    for turn in turns:
        middle = ((frame.longitude if frame else 0) - turn) % 360
        yield pixels(scene.but(map=scene.map.but(central_longitude=middle)), workspace)


def _resolved(sheet: Sheet) -> dict[str, Any]:
    """The camera is the one that would see the plane square on."""
    scene, plane = sheet.scene, sheet.plane
    view = Compass(scene, sheet.workspace).viewpoint()
    position = plane.center + view.direction * 2 * plane.diagonal / scene.camera.zoom
    camera = {"position": vector(position), "target": vector(plane.center), "up": vector(view.up)}
    layers = [
        {"color_range": color_range(layer, plane_of(layer, scene, sheet.workspace))}
        if layer.visible and layer.colormap
        else {}
        for layer in scene.layers
    ]
    found = {"camera": camera, "layers": layers}
    if frame := sheet.frame:
        return found | {
            "map": {"projection": frame.projection, "central_longitude": frame.longitude}
        }
    return found
