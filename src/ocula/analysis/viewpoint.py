"""Which way is up and forward in a scene, and from where it is seen."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocula.analysis.block import Block
from ocula.analysis.workspace import Workspace
from ocula.state.layers import AXES, Axis, Layer, Slice, Vector, Volume
from ocula.state.scene import Scene

Array = NDArray[np.float64]
Side = Literal[
    "+x", "-x", "+y", "-y", "+z", "-z", "top", "bottom", "front", "back", "left", "right"
]
ANATOMICAL_PLANES: dict[str, Axis] = {"sagittal": "x", "coronal": "y", "axial": "z"}
X, Y, Z = np.eye(3)
_SHEET = 0.02
_STRETCHED_HEIGHT = 0.3
_METRES = {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3, "°": 111_195.0}


def unit(direction: ArrayLike) -> Array:
    way = np.asarray(direction, dtype=float)
    return np.asarray(way / np.linalg.norm(way))


def vector(values: ArrayLike) -> Vector:
    x, y, z = (float(f"{part:.10g}") + 0.0 for part in np.asarray(values, dtype=float))
    return x, y, z


def bearings_in_world(block: Block, up: Array, front: Array) -> tuple[Vector, Vector] | None:
    """From along the grid's axes. None where the file itself says which way is up."""
    if block.grid is None or block.grid.frame in ("RAS", "LPS"):
        return None
    return vector(up @ block.grid.axes), vector(front @ block.grid.axes)


def turned(direction: ArrayLike, about: ArrayLike, degrees: float) -> Array:
    """Anticlockwise, seen from the tip of `about`."""
    v, axis, angle = np.asarray(direction, dtype=float), unit(about), np.radians(degrees)
    along = axis * (axis @ v)
    swung: Array = along + (v - along) * np.cos(angle) + np.cross(axis, v) * np.sin(angle)
    return swung.round(12)


def slice_plane(layer: Slice, block: Block) -> tuple[Array, Array]:
    """A point of the slice, and its normal."""
    grid = block.field.grid
    if layer.normal or grid is None:
        return np.array(layer.origin), unit(layer.normal or Z)
    axis = AXES.index(layer.axis or "z")
    index = grid.to_index(block.center)
    index[axis] = layer.index or 0
    axes = np.roll(np.array(grid.axes), -axis, axis=0)
    return grid.to_world(index), unit(np.cross(axes[1], axes[2]))


@dataclass(frozen=True)
class Viewpoint:
    direction: Array
    """From the target towards the viewer."""
    up: Array
    """Of the picture; at right angles to `direction`."""
    is_face_on: bool = False

    @property
    def right(self) -> Array:
        return np.asarray(np.cross(self.up, self.direction))

    def turned(self, about: ArrayLike, degrees: float) -> "Viewpoint":
        return Viewpoint(turned(self.direction, about, degrees), turned(self.up, about, degrees))


class Compass:
    """The named sides of a scene."""

    def __init__(self, scene: Scene, workspace: Workspace) -> None:
        self._scene, self._workspace = scene, workspace
        self.block = workspace.load(scene, scene.shown[0].data if scene.shown else scene.chosen)
        self.frame = self.block.grid.frame if self.block.grid else None
        self.is_anatomical = self.frame in ("RAS", "LPS")
        self.vertical = unit(scene.camera.vertical or Z)
        if abs(self.vertical[2]) > 0.5:
            self.front = Y if self.frame == "RAS" or self.vertical[2] < 0 else -Y
            self.front = -Y if self.frame == "LPS" else self.front
        else:
            self.front = -Z if self.vertical[1] < 0 else Z
        if (own := scene.camera.front) and abs(self.vertical @ own) < 0.5:
            self.front = unit(own)
        self.front = unit(self.front - self.vertical * (self.front @ self.vertical))
        self.right = np.cross(self.vertical, self.front)

    def side(self, name: Side) -> Array:
        if name[0] in "+-":
            return np.asarray(np.eye(3)["xyz".index(name[1])] * (1 if name[0] == "+" else -1))
        # A patient's right is their own, and lies on the viewer's left.
        right = -self.right if self.is_anatomical else self.right
        ways = {"top": self.vertical, "front": self.front, "right": right}
        opposite = {"bottom": "top", "back": "front", "left": "right"}
        return np.asarray(ways[name] if name in ways else -ways[opposite[name]])

    def looking_from(self, direction: ArrayLike, up: ArrayLike | None = None) -> Viewpoint:
        """Upright, or with the given `up` where that is not along the line of sight."""
        direction = unit(direction)
        level = self.front if self.is_anatomical else -self.front
        level = -Y if self.frame == "image" and direction[2] < 0 else level
        for wanted in (self.vertical if up is None else unit(up), self.vertical, level):
            if abs(wanted @ direction) < 0.999:
                break
        return Viewpoint(direction, unit(wanted - direction * (wanted @ direction)))

    def pole(self, view: Viewpoint) -> Array:
        """What the scene turns about: the vertical, unless that is the line of sight."""
        return self.vertical if abs(view.direction @ self.vertical) < 0.999 else view.up

    def corner(self, azimuth: float = 35, elevation: float = 22) -> Viewpoint:
        raised = turned(self.front, self.right, -elevation)
        return self.looking_from(turned(raised, self.vertical, azimuth))

    def facing(self, normal: Array) -> Viewpoint:
        """Square on to a plane, from the side on which its field's people look at it."""
        from_below = self.is_anatomical or self.frame == "image"
        top = -self.vertical if from_below else self.vertical
        # Seen from above and from behind, the patient's left is on the left.
        turn = -1 if self.is_anatomical and self._scene.convention == "neurological" else 1
        sides = turn * top, turn * self.front, self.right
        usual = max(sides, key=lambda side: abs(side @ normal))
        square = self.looking_from(usual)
        view = self.looking_from(normal if usual @ normal >= 0 else -normal, square.up)
        if self.block.grid and self.block.grid.frame != "geographic":
            # A tilted scan's rows stay level, as a viewer would show them.
            axes = np.array(self.block.grid.axes)
            row = max([*axes, *-axes], key=lambda axis: axis @ view.up)
            view = self.looking_from(view.direction, row) if row @ view.up > 0.9 else view
        return Viewpoint(view.direction, view.up, is_face_on=True)

    def viewpoint(self) -> Viewpoint:
        camera = self._scene.camera
        normal = self._common_normal()
        if camera.direction:
            view = self.looking_from(camera.direction, camera.up)
            is_face_on = normal is not None and bool(abs(normal @ view.direction) > 0.999)
            return Viewpoint(view.direction, view.up, is_face_on)
        if normal is not None:
            return self.facing(normal)
        width, depth, height = (self.block.bounds[1] - self.block.bounds[0]) * self.stretch()
        is_slab = abs(height) < 0.5 * min(width, depth) and abs(self.vertical[2]) > 0.5
        return self.corner(25, 45) if is_slab else self.corner()

    @property
    def exaggeration(self) -> float | None:
        """How many times too tall things are drawn; None where z is no length, as in hPa."""
        ratio, block = self._unit_ratio, self.block
        if ratio is None or self._scene.exaggeration:
            return ratio and self._scene.exaggeration
        *sides, height = (block.bounds[1] - block.bounds[0]) * (1, 1, ratio)
        may_stretch = block.grid is not None and self.frame in (None, "geographic")
        if may_stretch and 0 < height < _SHEET * min(sides):
            return float(f"{_STRETCHED_HEIGHT * max(sides) / height:.1g}")
        return 1.0

    def stretch(self) -> Array:
        """How each axis is scaled for display."""
        grid, (*sides, height) = self.block.grid, self.block.bounds[1] - self.block.bounds[0]
        if self._unit_ratio and self.exaggeration:
            factor = self._unit_ratio * self.exaggeration
        else:
            factor = _STRETCHED_HEIGHT * max(sides) / height * (self._scene.exaggeration or 1)
        return np.array([1, 1, float(f"{factor:.3g}") * (-1 if grid and grid.z_down else 1)])

    @property
    def _unit_ratio(self) -> float | None:
        """How many units of x there are in one of z."""
        grid = self.block.extent
        if grid is None or grid.shape[2] == 1 or grid.units[0] == grid.units[2]:
            return 1.0
        across, up = (_METRES.get(units) for units in grid.units[::2])
        return up / across if up and across else None

    def _common_normal(self) -> Array | None:
        """That of the plane in which everything shown lies or is projected, if there is one."""
        normals = [self._normal(layer) for layer in self._scene.shown]
        first = normals[0] if normals else None
        if self._scene.is_tiled:
            return first
        if first is None or any(n is None or abs(n @ first) < 0.999 for n in normals):
            return None
        places = {(s.data, s.index, s.origin) for s in self._scene.shown if isinstance(s, Slice)}
        is_stack = len(places) > len({data for data, _, _ in places})
        return None if is_stack else first

    def _normal(self, layer: Layer) -> Array | None:
        block = self._workspace.load(self._scene, layer.data)
        on = None if layer.kind == "streamlines" else getattr(layer, "on", None)
        layer = next((one for one in self._scene.layers if one.id == on), layer)
        if self._scene.warp and block.flat_axis is None:
            return None
        if isinstance(layer, Slice):
            return slice_plane(layer, block)[1]
        if isinstance(layer, Volume) and layer.blend == "maximum":
            return np.asarray(Y if self.is_anatomical else Z)
        sides = block.bounds[1] - block.bounds[0]
        return np.eye(3)[sides.argmin()] if sides.min() == 0 else None
