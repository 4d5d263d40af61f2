"""Animated GIFs of a scene."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ocula.analysis.climate.planes import across, is_flat
from ocula.analysis.workspace import Workspace
from ocula.progress import progress
from ocula.render import load_opengl
from ocula.state.scene import Scene


def write_turntable(
    scene: Scene, workspace: Workspace, frames: int, degrees: float, fps: float, folder: Path
) -> Path:
    turns = np.linspace(0, degrees, frames, endpoint=degrees % 360 != 0).tolist()
    if across(scene, workspace) == 2:
        from ocula.render.maps.picture import turning

        return _write(turning(scene, workspace, turns), frames, fps, folder / "turntable.gif")
    load_opengl()
    from ocula.render.script import value
    from ocula.render.stage import staged

    def pictures() -> Iterator[Any]:
        with staged(scene, workspace, scene.page.pixels) as stage:
            stage.aim(turns=turns)
            stage.annotate()
            plotter, target = value(stage.plotter), np.array(stage.shot.target)
            distance = np.linalg.norm(stage.shot.position - target)
            for view in map(stage.turned, turns):
                plotter.camera_position = [target + distance * view.direction, target, view.up]
                plotter.reset_camera_clipping_range()
                yield stage.pixels()

    return _write(pictures(), frames, fps, folder / "turntable.gif")


def write_series(scenes: list[Scene], workspace: Workspace, fps: float, folder: Path) -> Path:
    """The camera frames the data's whole box, so that it stands still while things move."""
    if is_flat(scenes[0], workspace):
        from ocula.render.maps.picture import pixels

        maps = (pixels(scene, workspace) for scene in scenes)
        return _write(maps, len(scenes), fps, folder / "time.gif")
    load_opengl()
    from ocula.render.stage import staged

    def pictures() -> Iterator[Any]:
        for scene in scenes:
            with staged(scene, workspace, scene.page.pixels) as stage:
                box = np.stack(np.meshgrid(*stage.compass.block.bounds.T), axis=-1).reshape(-1, 3)
                stage.aim(stage.extent if stage.view.is_face_on else box)
                stage.annotate()
                yield stage.pixels()

    return _write(pictures(), len(scenes), fps, folder / "time.gif")


def _write(pictures: Iterator[Any], count: int, fps: float, path: Path) -> Path:
    from PIL import Image

    frames = []
    with progress("Drawing frames", count) as advance:
        for pixels in pictures:
            frames.append(
                Image.fromarray(pixels).quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
            )
            advance(1)
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 / fps, loop=0)
    return path
