"""Planes that cut one side of the data away."""

import numpy as np

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction, titles
from ocula.actions.scene.slices import Placing
from ocula.analysis.block import Block
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, Array, Compass, Side, vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import AXES
from ocula.state.scene import Plane, Scene
from ocula.wording import point, quantity

MOST_CLIPS = 6


class Clip(Placing):
    """Cut away what lies on one side of a plane, to see inside."""

    words = ("clip", "clipping plane", "clip plane", "cutaway", "cut away", "clipping")
    examples = ("clip away the front half", "clip at x = 64")

    side: Side | None = None
    """The side that is cut away, as is that of `normal`. Without either, the viewer's."""
    layers: tuple[int, ...] | None = None
    """Without any, every layer."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if self.layers and set(self.layers) - {layer.id for layer in scene.layers}:
            raise Refusal("There is no such layer to clip.")
        compass, block = Compass(scene, workspace), workspace.load(scene, scene.chosen)
        toward = compass.viewpoint().direction
        nearest = np.sign(toward) * (np.arange(3) == np.abs(toward).argmax())
        normal = self.direction(vector(compass.side(self.side) if self.side else nearest))
        origin = self._origin(normal, block)
        plane = Plane(origin=vector(origin), normal=vector(normal), layers=self.layers)
        others = [c for c in scene.clips if (c.normal, c.layers) != (plane.normal, plane.layers)]
        for other in others:
            opposed = normal @ other.normal < -0.999
            if opposed and normal @ (origin - other.origin) <= 0:
                others = [clip for clip in others if clip is not other]
        if len(others) >= MOST_CLIPS:
            raise Refusal(f'A scene can have {MOST_CLIPS} clips; "remove the clips" first.')
        axis = int(np.abs(normal).argmax())
        where = f"beyond the plane through {point(origin)} with the normal {point(normal)}"
        if abs(normal[axis]) == 1:
            place = quantity(origin[axis], block.length_units)
            where = f"where {AXES[axis]} {'>' if normal[axis] > 0 else '<'} {place}"
        chosen = [layer for layer in scene.layers if layer.id in (self.layers or ())]
        says = f"Cut away {titles(chosen) or 'everything'} {where}."
        return Outcome(scene.but(clips=(*others, plane)), says)

    def _origin(self, normal: Array, block: Block) -> Array:
        axis = int(np.abs(normal).argmax())
        if abs(normal[axis]) != 1:
            return self.point(normal, block)
        if self.index is None or block.field.grid is None:
            return self.point(np.abs(normal), block)
        own, index = self._grid_plane(list(ANATOMICAL_PLANES)[axis], block)  # type: ignore[arg-type]
        middle = block.field.grid.to_index(block.center)
        return block.field.grid.to_world(np.where(np.arange(3) == own, index, middle))


class Unclip(SceneAction):
    """Take away every clip."""

    examples = ("remove the clip",)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return bool(scene.clips)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if not scene.clips:
            raise Refusal("Nothing is clipped.")
        return Outcome(scene.but(clips=()), "Removed the clipping.")
