"""A scene set up in a PyVista plotter, with the script that sets it up."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyvista as pv
from numpy.typing import NDArray

from ocula.analysis.viewpoint import Array, Compass, Viewpoint
from ocula.analysis.workspace import Workspace
from ocula.render import meshes
from ocula.render.actors import Actors
from ocula.render.annotations import Overlay
from ocula.render.datasets import PV, Datasets
from ocula.render.extents import of_shape
from ocula.render.framing import VIEW_ANGLE, frame
from ocula.render.script import Script, Term, rounded, value
from ocula.render.shipped import software, translucency
from ocula.runtime.opengl import ensure_opengl
from ocula.state.scene import Scene

Pixels = NDArray[np.uint8]
_USUAL_SIZES = (1e-1, 1e5)
"""Outside these, VTK's single-precision shaders lose rays and depths."""


class Stage:
    def __init__(self, scene: Scene, workspace: Workspace, script: Script, plotter: Term) -> None:
        self.scene, self.script, self.plotter = scene, script, plotter
        self.compass = Compass(scene, workspace)
        self.view = self.compass.viewpoint()
        size = self.compass.block.diagonal
        is_usual = _USUAL_SIZES[0] < size < _USUAL_SIZES[1]
        self.scale = self.compass.stretch() * (
            1 if is_usual else 10.0 ** -round(np.log10(size) - 2)
        )
        if (self.scale != 1).any():
            script.do(plotter.set_scale(*self.scale.tolist(), reset_camera=False))
        self.datasets = Datasets(scene, workspace, script)
        self.actors = Actors(self.datasets, plotter, self.scale, self.view.direction)
        self.actors.add_all()
        self._undeformed = meshes.undeformed(self.datasets)
        self.overlay = Overlay(self.actors, self.compass, value(plotter).window_size)

    @property
    def extent(self) -> Array:
        """Points that span what is to be framed."""
        extents, box = self.actors.extents, self.overlay.box
        chosen = [extents[one] for one in self.scene.camera.subject if one in extents]
        points = chosen or list(extents.values())
        if points and not (chosen or self.overlay.tiles):
            points += [np.array([one.start, one.end]) for one in self.scene.annotations.rulers]
        points += [of_shape(value(one)) for one in self._undeformed if not chosen]
        if not points or (not chosen and (self.overlay.has_outline or self.overlay.has_grid)):
            points.append(np.stack(np.meshgrid(*box.T), axis=-1).reshape(-1, 3))
        return np.concatenate(points)

    def aim(self, extent: Array | None = None, turns: Sequence[float] = (0,)) -> None:
        """Set the camera, so that the extent stays in the picture at each of these turns."""
        script, camera, overlay = self.script, self.plotter.camera, self.overlay
        projection = self.scene.camera.projection
        is_parallel = projection == "parallel" if projection else self.view.is_face_on
        views = [self.turned(degrees) for degrees in turns]
        self.shot = shot = frame(
            self.extent if extent is None else extent, views, self.scene.camera, self.scale,
            overlay.room, overlay.width / overlay.height, is_parallel,
        )  # fmt: skip
        script.comment("The camera: where it is, what it looks at, and which way is up")
        overlay.add_boxes(shot)
        for outline in self._undeformed:
            width = max(1, overlay.size // 12)
            script.do(self.plotter.add_mesh(outline, color=overlay.ink, line_width=width))
        script.set(self.plotter, "camera_position", [shot.position, shot.target, shot.up])
        if is_parallel:
            script.set(camera, "parallel_projection", True)
            script.set(camera, "parallel_scale", shot.half_height)
        elif shot.view_angle != VIEW_ANGLE:
            script.set(camera, "view_angle", shot.view_angle)
        if any(shot.center):
            script.do(camera.SetWindowCenter(*shot.center))
        script.do(self.plotter.reset_camera_clipping_range())
        if self.actors.veil is not None:  # last, as each change of the camera sorts it again
            script.do(script.shipped(translucency.sort_faces)(self.plotter, self.actors.veil))

    def turned(self, degrees: float) -> Viewpoint:
        return self.view.turned(self.compass.pole(self.view), degrees)

    def annotate(self) -> None:
        self.script.comment("Annotations, and the picture itself")
        self.overlay.add_marks(self.shot)

    @property
    def camera(self) -> dict[str, tuple[float, ...]]:
        """In world coordinates."""
        position, target = (
            rounded(p / self.scale, 9) for p in (self.shot.position, self.shot.target)
        )
        return {"position": position, "target": target, "up": self.shot.up}

    def pixels(self) -> Pixels:
        """One frame. PyVista's own screenshot draws two."""
        plotter = value(self.plotter)
        window = plotter.render_window
        window.Render()
        width, height = window.GetSize()
        found = pv.convert_array(np.zeros(0, np.uint8))
        window.GetPixelData(0, 0, width - 1, height - 1, 1, found, 0)
        return np.array(pv.convert_array(found).reshape(height, width, 3)[::-1])


@contextmanager
def staged(
    scene: Scene, workspace: Workspace, size: tuple[int, int], smooth: bool = True
) -> Iterator[Stage]:
    script = Script(workspace.geometry)
    if library := ensure_opengl().library:
        script.say(script.shipped(software.use_software_opengl)(library))
    plotter = script.new("plotter", PV.Plotter(off_screen=True, window_size=size))
    try:
        script.set(plotter, "background_color", scene.background)
        has_edges = any(layer.kind != "volume" for layer in scene.shown)
        if not (smooth and (has_edges or scene.annotations.outline or scene.annotations.grid)):
            script.do(plotter.disable_anti_aliasing())
        with pv.vtk_verbosity("off"):
            yield Stage(scene, workspace, script, plotter)
        workspace.geometry = script.computed
    finally:
        value(plotter).close()
        # VTK keeps this for the whole process, and the next picture's script would not have it.
        pv.DataSetMapper.SetResolveCoincidentTopologyToOff()
