"""Lines that are drawn with their lengths."""

from typing import Any

import numpy as np

from ocula.actions.base import Outcome
from ocula.actions.scene.base import OnData, SceneAction
from ocula.actions.scene.parts import around
from ocula.actions.scene.statistics import GetStatistics
from ocula.analysis.measuring.distances import is_globe
from ocula.analysis.needs import Need
from ocula.analysis.viewpoint import vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import Vector
from ocula.state.scene import Ruler, Scene
from ocula.wording import point, quantity

MOST_RULERS = 20
End = Vector | int | str


class AddRuler(OnData):
    """Draw a line between two points or two named things, and give its length."""

    examples = ("ruler from (10, 20, 30) to (40, 20, 30)",)

    start: End
    """A world position; or a label, by number or name, or a thing's name, for its centre."""
    end: End

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        is_named = any(not isinstance(end, tuple) for end in (self.start, self.end))
        return super().needs(scene, workspace) if is_named else []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        units = block.length_units
        if is_globe(block.grid) or (block.grid and any(block.grid.units) and not units):
            raise Refusal("A ruler needs one unit of length along all axes, which this data lacks.")
        if len(scene.annotations.rulers) >= MOST_RULERS:
            raise Refusal(f'A scene can have {MOST_RULERS} rulers; "remove the rulers" first.')
        ends = self.start, self.end
        (start, first), (end, second) = (self._place(one, scene, workspace) for one in ends)
        if not (distance := float(np.linalg.norm(np.subtract(end, start)))):
            raise Refusal(f"Both ends of that ruler are at {point(start)}.")
        rulers = tuple(dict.fromkeys([*scene.annotations.rulers, Ruler(start=start, end=end)]))
        says = f"Drew a ruler from {first} to {second}: it is {quantity(distance, units)} long."
        unitless = 'The data has no unit of length; say "the lengths are in mm".'
        return Outcome(
            scene.but(annotations=scene.annotations.but(rulers=rulers)),
            says,
            [unitless] * (not units),
            {"distance": distance, "units": units, "start": start, "end": end},
        )

    def _place(self, end: End, scene: Scene, workspace: Workspace) -> tuple[Vector, str]:
        data = self.select(scene, workspace)
        if isinstance(end, tuple):
            if grid := workspace.field(scene, data).grid:
                around(end, 0, grid, None)  # Refuses what lies outside.
            return end, point(end)
        is_label = isinstance(end, int) or workspace.load(scene, data).is_labels
        given: dict[str, Any] = {"labels": (end,)} if is_label else {"feature": end}
        chosen = scene.but(data=data)
        question = GetStatistics(**given, measures=("center",)).settled(chosen, workspace)
        center = vector(question.apply(chosen, workspace).values["position"])
        name = f"label {end}" if isinstance(end, int) else f"the {end}"
        return center, f"the centre of {name} at {point(center)}"


class RemoveRulers(SceneAction):
    """Take away every ruler."""

    examples = ("remove the rulers",)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return bool(scene.annotations.rulers)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if not scene.annotations.rulers:
            raise Refusal("There is no ruler.")
        return Outcome(
            scene.but(annotations=scene.annotations.but(rulers=())), "Removed the rulers."
        )
