"""Where the scene is seen from."""

from typing import Literal

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction, titles
from ocula.analysis.viewpoint import Compass, Side, Viewpoint, unit, vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import AXES, Axis, Vector
from ocula.state.scene import Camera, Scene
from ocula.wording import listing, number, point

ZOOMS = (0.05, 200)


def _with_camera(scene: Scene, **changes: object) -> Scene:
    return scene.but(camera=scene.camera.but(**changes))


def _seen(scene: Scene, view: Viewpoint) -> Scene:
    return _with_camera(scene, direction=vector(view.direction), up=vector(view.up))


class SetView(SceneAction):
    """Look from a named side, or from between several. With none, from a corner."""

    words = ("view", "look", "camera", "viewpoint", "angle")
    examples = ("view from the top", "isometric view")

    sides: tuple[Side, ...] = ()

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        compass = Compass(scene, workspace)
        if not self.sides:
            return Outcome(_seen(scene, compass.corner(45, 35.26)), "Looked from a corner.")
        direction = np.sum([compass.side(side) for side in self.sides], axis=0)
        if not direction.any():
            raise Refusal("Those sides are opposite one another; choose one.")
        axes = [f"{'+' if d > 0 else '-'}{a}" for d, a in zip(direction, AXES, strict=True) if d]
        named = " ".join(self.sides) + f" ({', '.join(axes)})" * (self.sides[0][0] not in "+-")
        return Outcome(_seen(scene, compass.looking_from(direction)), f"Looked from the {named}.")


class Rotate(SceneAction):
    """Move the camera round the scene, in degrees."""

    words = ("rotate", "turn", "spin", "orbit", "swing", "revolve")
    examples = ("rotate 30 degrees to the left", "tilt up by 20 degrees")

    azimuth: float = 0
    """To the right, about the vertical."""
    elevation: float = 0
    """Upwards."""
    roll: float = 0
    """The picture turns anticlockwise."""
    about: Axis | None = None
    """A world axis for `azimuth` to turn about instead."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        compass = Compass(scene, workspace)
        view = compass.viewpoint()
        pole = np.eye(3)[AXES.index(self.about)] if self.about else compass.pole(view)
        view = view.turned(pole, self.azimuth)
        view = view.turned(view.right, -self.elevation)
        view = view.turned(view.direction, -self.roll)
        sideways = "to the right", "to the left"
        if self.about:
            sideways = f"about {self.about}", f"back about {self.about}"
        ways = (
            (self.azimuth, *sideways),
            (self.elevation, "up", "down"),
            (self.roll, "clockwise", "anticlockwise"),
        )
        turns = [f"{number(abs(by))}° {on if by > 0 else back}" for by, on, back in ways if by]
        return Outcome(_seen(scene, view), f"Turned the camera {listing(turns) or 'by nothing'}.")


class Zoom(SceneAction):
    """Come closer or step back, and choose what to frame."""

    words = ("zoom", "magnify")
    examples = ("zoom in 2x", "zoom out a little")

    factor: float = Field(default=1, gt=0)
    layers: tuple[int, ...] | None = None
    """Frame these afresh, before zooming; an empty tuple frames everything."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        says = ""
        if self.layers is not None:
            subject = [layer for layer in scene.layers if layer.id in self.layers]
            if len(subject) < len(set(self.layers)):
                raise Refusal("There is no such layer to frame.")
            scene = _with_camera(scene, subject=self.layers, zoom=1, target=None, distance=None)
            says = f"Framed {titles(subject) or 'everything'}. "
        zoom = scene.camera.zoom * self.factor
        if not ZOOMS[0] <= zoom <= ZOOMS[1]:
            raise Refusal(f"The zoom can run from {ZOOMS[0]} to {ZOOMS[1]} times.")
        says += f"The zoom is {number(zoom)}×." * (self.factor != 1 or not says)
        return Outcome(_with_camera(scene, zoom=zoom), says.strip())


class SetUp(SceneAction):
    """Say which way is up. Without an axis, turn the scene the other way up."""

    examples = ("y is up", "it is upside down")

    axis: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = None

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        compass = Compass(scene, workspace)
        view, camera = compass.viewpoint(), scene.camera
        vertical = compass.side(self.axis) if self.axis else -compass.vertical
        up = None
        if view.is_face_on or abs(view.direction @ vertical) > 0.999:
            up = vector(vertical if self.axis else -view.up)
        direction = vector(view.direction) if view.is_face_on else camera.direction
        axis = int(np.abs(vertical).argmax())
        says = f"{'+' if vertical[axis] > 0 else '-'}{AXES[axis]} is now up."
        scene = _with_camera(scene, vertical=vector(vertical), direction=direction, up=up)
        return Outcome(scene, says if self.axis or not up else "Turned the picture over.")


class SetProjection(SceneAction):
    """Draw with perspective, or with parallel lines."""

    examples = ("orthographic projection",)

    projection: Literal["perspective", "parallel"]

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        says = f"The projection is {self.projection}."
        if self.projection == "perspective" and scene.annotations.scalebar:
            scene = scene.but(annotations=scene.annotations.but(scalebar=False))
            says += " A scale bar would be untrue in perspective, so it is gone."
        return Outcome(_with_camera(scene, projection=self.projection), says)


class SetCamera(SceneAction):
    """Place the camera exactly, in world coordinates."""

    examples = ("camera at 300, -200, 150 looking at 64, 64, 46",)

    position: Vector | None = None
    target: Vector | None = None
    up: Vector | None = None
    zoom: float | None = Field(default=None, ge=ZOOMS[0], le=ZOOMS[1])
    """Of what is seen from that position."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        compass = Compass(scene, workspace)
        view = compass.viewpoint()
        target = self.target or scene.camera.target or vector(compass.block.center)
        offset = np.subtract(self.position or target, target) * compass.stretch()
        if (self.position and not offset.any()) or (self.up and not any(self.up)):
            raise Refusal("The camera cannot stand on its target, nor can up be zero.")
        if self.position:
            scene = _with_camera(scene, distance=float(np.linalg.norm(offset)), zoom=1)
            view = compass.looking_from(unit(offset))
        scene = _with_camera(scene, zoom=self.zoom or scene.camera.zoom)
        view = compass.looking_from(view.direction, self.up or view.up)
        place = f" from {point(self.position)}" if self.position else ""
        says = f"The camera looks at {point(target)}{place}."
        return Outcome(_seen(_with_camera(scene, target=target), view), says)


class ResetCamera(SceneAction):
    """Go back to the first view. Which way is up, and the projection, stay."""

    examples = ("reset the camera",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        old = scene.camera
        camera = Camera(vertical=old.vertical, front=old.front, projection=old.projection)
        return Outcome(scene.but(camera=camera), "Reset the camera.")
