"""Placing the camera so that what is drawn fills the room that the annotations leave."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ocula.analysis.viewpoint import Array, Viewpoint
from ocula.render.script import rounded
from ocula.state.scene import Camera

VIEW_ANGLE = 30
_TANGENT = np.tan(np.radians(VIEW_ANGLE / 2))
_AIR = 1.03


class Room(NamedTuple):
    """Fractions of the picture, from its lower left."""

    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True)
class Shot:
    position: tuple[float, ...]
    target: tuple[float, ...]
    up: tuple[float, ...]
    view_angle: float
    half_height: float
    """Of what is seen at the target."""
    center: tuple[float, ...]
    """VTK's window centre, which shifts the picture into its room."""
    distance: float
    """From the target, before zooming."""
    is_parallel: bool


def frame(
    points: Array,
    views: list[Viewpoint],
    camera: Camera,
    scale: Array,
    room: Room,
    aspect: float,
    is_parallel: bool,
) -> Shot:
    """From the first of `views`, and far enough for all. Everything is as displayed: scaled."""
    points = points * scale
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = float(np.linalg.norm(points - middle, axis=1).max()) or 1.0
    width, height = (room.right - room.left) * aspect, room.top - room.bottom
    distance = 0.0
    for view in views:
        x, y, toward = np.array([view.right, view.up, view.direction]) @ (points - middle).T
        needed = _AIR * np.maximum(np.abs(x) / width, np.abs(y) / height) / _TANGENT
        distance = max(distance, float((needed + toward * (not is_parallel)).max()), 1.2 * radius)
    distance = camera.distance * abs(scale[0]) if camera.distance else distance
    # Past twice as close, the lens does most of the rest, lest the camera enter the data.
    closer = min(camera.zoom, 2) + 0.5 * max(0, 1 - 2 / camera.zoom)
    target = camera.target * scale if camera.target else middle
    digits = 6 + max(0, int(np.log10(np.abs(target).max() / radius + 1)))
    both = rounded([*(target + views[0].direction * distance / closer), *target], digits)
    angle = 2 * np.degrees(np.arctan(_TANGENT * closer / camera.zoom))
    return Shot(
        position=both[:3],
        target=both[3:],
        up=rounded(views[0].up, 5),
        view_angle=rounded([angle], 4)[0],
        half_height=rounded([distance * _TANGENT / camera.zoom], 5)[0],
        center=(round(1 - room.left - room.right, 3), round(1 - room.bottom - room.top, 3)),
        distance=distance,
        is_parallel=is_parallel,
    )
