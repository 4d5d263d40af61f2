"""How slices are hung: from which side they are seen, and beside one another."""

from typing import Literal

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.annotations import require_sides
from ocula.actions.scene.base import SceneAction, inventory, titles
from ocula.analysis.sides import convention_of, stated
from ocula.analysis.stacks import stacks_of
from ocula.analysis.viewpoint import Compass
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.scene import Camera, Scene, Tiles

MOST_TILES = 64


def _square_on(scene: Scene) -> Scene:
    camera = scene.camera
    return scene.but(camera=Camera(vertical=camera.vertical, front=camera.front))


class SetConvention(SceneAction):
    """Show a patient's left on the picture's right (radiological) or its left (neurological)."""

    examples = ("use the neurological convention",)

    convention: Literal["radiological", "neurological"]

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return scene.data is not None and Compass(scene, workspace).is_anatomical

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        compass = require_sides(scene, workspace)
        scene, says = scene.but(convention=self.convention), stated(self.convention)
        facing = Compass(_square_on(scene), workspace).viewpoint()
        if not facing.is_face_on:
            more = "It holds for a slice that is seen square on; a 3-D view is never mirrored."
            return Outcome(scene, f"{says} {more}" if scene.shown else says)
        if not (scene.is_tiled or convention_of(facing, compass.frame or "")):
            says += " This slice has no left and right, so it looks the same."
        return Outcome(scene.but(camera=scene.camera.but(direction=None, up=None)), says)


class TileSlices(SceneAction):
    """Lay the slices flat beside one another, as a three-plane view or a lightbox."""

    examples = ("three-plane view", "lightbox of 12 axial slices")

    each: Literal["plane", "layer", "none"] = "plane"
    """What has a tile: a plane with all that lies over it, or each layer. "none" puts the slices
    back in their places in space."""
    columns: int | None = Field(default=None, ge=1, le=MOST_TILES)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return sum(layer.kind == "slice" for layer in scene.layers) > 1

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if self.each == "none":
            if scene.tiles is None:
                raise Refusal("The slices are in their places already.")
            return Outcome(
                _square_on(scene).but(tiles=None), "Put the slices back in their places."
            )
        if solids := [layer for layer in scene.shown if layer.kind != "slice"]:
            raise Refusal(f"Only slices can be laid flat; hide {titles(solids)} first.")
        stacks = [s for s in stacks_of(scene, workspace) if any(one.visible for one in s)]
        count = len(stacks if self.each == "plane" else scene.shown)
        if not 1 < count <= MOST_TILES:
            raise Refusal(f"From 2 to {MOST_TILES} slices can be laid flat. {inventory(scene)}")
        tiled = _square_on(scene).but(tiles=Tiles(each=self.each, columns=self.columns))
        return Outcome(tiled, f"Laid the {count} slices flat beside one another.")
