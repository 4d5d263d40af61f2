"""Which layers there are: the default picture, and showing, hiding and removing."""

from dataclasses import replace
from typing import Any

import numpy as np

from ocula.actions.base import Outcome
from ocula.actions.scene.adding import AddLayer, beside
from ocula.actions.scene.aligning import frame_of, is_stored_mask, plane_to_read
from ocula.actions.scene.base import OnData, OnLayers, SceneAction, titles, with_field
from ocula.actions.scene.flow import AddStreamlines
from ocula.actions.scene.slices import AddSlice
from ocula.actions.scene.style import Styling
from ocula.actions.scene.surfaces import AddLabels, AddSurface
from ocula.actions.scene.volumes import AddVolume
from ocula.analysis.block import Block
from ocula.analysis.channels import channel_color, channels_of, is_micrograph
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.climate.levels import surface_of
from ocula.analysis.coloring import CHANNEL_COLORS
from ocula.analysis.needs import Need
from ocula.analysis.stacks import stacks_with
from ocula.analysis.workspace import Workspace
from ocula.state.layers import Selection, Slice
from ocula.state.scene import Scene

SHELL_OPACITY = 0.12
"""Of the outer surface, where a mesh is first shown by a slice inside it."""


class ShowData(Styling, OnData):
    """Draw the data in the way that suits it."""

    examples = ("show it",)

    stand_in: bool = False
    """Only until a layer is asked for, which then takes its place."""

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        data = self.select(scene, workspace)
        names = self._channels(scene, workspace, data) or [data.field]
        names += [self.color_by] if self.color_by else []
        return beside(scene, *(Need(with_field(data, name, scene, workspace)) for name in names))

    def _channels(self, scene: Scene, workspace: Workspace, data: Selection) -> list[str]:
        """Those that are drawn together, where one of several is not singled out."""
        description, own = workspace.describe(scene, data.source), workspace.field(scene, data)
        channels = [field.name for field in channels_of(description, own)]
        is_plain = not (self.field or self.color or self.colormap)
        is_together = data.field in channels and len(channels) > 1 and is_plain
        return channels[: len(CHANNEL_COLORS)] if is_together else []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.select(scene, workspace)
        says: list[str] = []
        ids: list[int] = []
        for action in self._actions(scene, workspace, workspace.load(scene, data)):
            outcome = action.apply(scene, workspace)
            assert isinstance(outcome.state, Scene)
            scene = outcome.state
            says += [outcome.says] * (outcome.says not in says)
            ids += scene.focus
        scene = scene.but(data=data, focus=tuple(ids), stand_ins=tuple(ids) * self.stand_in)
        return replace(outcome, state=scene, says=" ".join(says))

    def _actions(self, scene: Scene, workspace: Workspace, block: Block) -> list[AddLayer]:
        given: dict[str, Any] = self.model_dump(exclude={"stand_in"}, exclude_defaults=True)
        under = scene.without(scene.stand_ins).shown
        slices = [layer for layer in under if isinstance(layer, Slice)]
        if slices and len(slices) == len(under) and slices[0].data != block.selection:
            stacks = stacks_with(slices, scene, workspace)
            return [self._over(stack[0], given, scene, workspace, block) for stack in stacks]
        if is_mapped(grid := block.field.grid) and block.flat_axis is None and not under:
            start, stop = (block.selection.region or grid.whole)[2]
            return [AddSlice(**given, axis="z", index=min(max(surface_of(grid), start), stop - 1))]
        marks = scene.annotations
        if frame_of(block) and (scene.convention or marks.sides or marks.rulers) and not under:
            return [AddSlice(**given, **plane_to_read(scene, block))]
        kind: type[AddLayer] = AddVolume
        if block.flat_axis is not None or block.field.role == "rgb" or _is_sheet(block):
            kind = AddSlice
        elif block.is_labels:
            kind = AddLabels
        elif block.grid is None or self.style not in (None, "surface"):
            kind = AddSurface
        elif block.field.components == 3 and block.selection.component is None and not given:
            kind = kind if self.stand_in or not block.summary.max else AddStreamlines
        is_styled = self.color or self.color_by or self.style
        if kind is AddSurface and not is_styled and _hides_its_field(block):
            return [AddSurface(**given | {"opacity": SHELL_OPACITY}), AddSlice(**given, axis="y")]
        if channels := self._channels(scene, workspace, block.selection):
            described = block.source.describe()
            fields = (field for field in described.fields if field.name in channels)
            return [kind(**given, field=f.name, color=channel_color(described, f)) for f in fields]
        return [kind(**given)]

    def _over(
        self, layer: Slice, given: dict[str, Any], scene: Scene, workspace: Workspace, block: Block
    ) -> AddSlice:
        """The same plane of this data, through which the slice beneath still shows."""
        look: dict[str, Any] = {"opacity": 0.5} if self.threshold is None else {}
        if not (block.is_labels or self.color or self.colormap):
            is_scan = frame_of(workspace.load(scene, layer.data))
            tinted = {"color": CHANNEL_COLORS[1], "opacity": None}
            fused = {"colormap": "hot"} if is_scan else tinted
            look |= fused if self.threshold is None else {"colormap": "autumn"}
        elif self.color and is_micrograph(block):
            look = {}
        if is_stored_mask(block):
            look |= {"interpolate": False, "threshold": 0.5}
        return AddSlice(**(look | given), over=layer.id)


def _is_sheet(block: Block) -> bool:
    """A wide image of two or three planes, through which rays would meet next to nothing."""
    if not (block.extent and block.extent.frame == "image"):
        return False
    *sides, planes = block.extent.shape
    return planes <= 3 and min(sides) >= 128


def _hides_its_field(block: Block) -> bool:
    """Whether a solid mesh's outside has much the same value all over."""
    skin = block.mesh.extract_surface(algorithm="dataset_surface")
    if block.summary.constant or skin.n_points > 0.9 * block.mesh.n_points:
        return False
    ids = "vtkOriginalPointIds" if block.field.location == "point" else "vtkOriginalCellIds"
    low, high = np.nanquantile(block.scalars[skin[ids]], [0.25, 0.75])
    return bool(high - low < 0.05 * (block.summary.max - block.summary.min))


class ShowLayer(OnLayers):
    """Show layers that were hidden."""

    examples = ("show the isosurface again",)

    only: bool = False
    """Hide all the others."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        targets = self.targets(scene)
        others = [layer for layer in scene.shown if layer not in targets] * self.only
        scene = scene.with_layers(layer.but(visible=False) for layer in others)
        scene = scene.with_layers(layer.but(visible=True) for layer in targets)
        hid = f" and hid {titles(others, scene)}" * bool(others)
        return Outcome(scene, f"Showed {titles(targets, scene)}{hid}.")


class HideLayer(OnLayers):
    """Hide layers, and keep them for later."""

    examples = ("hide the slice",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        targets = self.targets(scene)
        hidden = scene.with_layers(layer.but(visible=False) for layer in targets)
        return Outcome(hidden, f"Hid {titles(targets, scene)}.")


class RemoveLayer(OnLayers):
    """Take layers out of the scene."""

    examples = ("remove the second slice",)

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        targets = self.targets(scene)
        says = f"Removed {titles(targets, scene)}."
        return Outcome(scene.without({one.id for one in targets}), says)


class Reset(SceneAction):
    """Start again with an empty scene. The data and its corrections stay."""

    examples = ("start over",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = scene.data and scene.data.but(region=None, box=None, blocks=())
        fresh = Scene(
            data=data, corrections=scene.corrections, page=scene.page, budget=scene.budget.usual
        )
        return Outcome(fresh, "Cleared the scene.")
