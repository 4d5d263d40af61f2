"""Time against longitude, latitude or level."""

from functools import partial
from typing import Literal

import numpy as np

from ocula.actions.base import Outcome
from ocula.actions.climate.base import is_on_map, mapped_grid
from ocula.actions.measurements.steps import OverSteps
from ocula.actions.scene.base import has_times
from ocula.actions.scene.quantities import at_level
from ocula.analysis.climate.areas import Area, line_of
from ocula.analysis.climate.crops import whereabouts
from ocula.analysis.measuring.sizes import slice_means
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render.hovmoller import Hovmoller, write_hovmoller
from ocula.state.scene import Scene
from ocula.state.selection import Selection
from ocula.wording import plural, span

_AXES = ("longitude", "latitude", "level")


class GetHovmoller(OverSteps):
    """Chart time against longitude, latitude or level, as means over the rest of a box."""

    examples = ("Hovmöller diagram for 5S-5N",)

    axis: Literal["longitude", "latitude", "level"] = "longitude"

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_times(scene, workspace) and is_on_map(scene, workspace)

    def select(self, scene: Scene, workspace: Workspace) -> Selection:
        """With all of the axis, where a map or a section has left one sample of it."""
        data, axis = super().select(scene, workspace), _AXES.index(self.axis)
        whole = mapped_grid(data, scene, workspace).whole
        region = list(data.region or whole)
        region[axis] = whole[axis] if region[axis][1] - region[axis][0] == 1 else region[axis]
        return data.but(region=region)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data, axis = self.selections(scene, workspace)[0], _AXES.index(self.axis)
        whole = mapped_grid(data, scene, workspace)
        if whole.places and axis < 2:
            raise Refusal("The rows of a curvilinear grid follow no meridian or parallel.")
        steps, means = [], []
        for step, moving, row in self.frames(scene, workspace):
            part = step.part(moving, workspace, must_exist=False)
            if (grid := part.grid).shape[axis] == 1:
                raise Refusal(f"{part.block.short_name} has only one {self.axis} here.")
            means.append(slice_means(np.where(part.filled, part.block.values, np.nan), grid, axis))
            steps.append(row["step"])
        block, line, table = part.block, line_of(grid, axis), np.array(means)
        if data.box and axis == 0:
            west, kept = data.box[0][0], Area(*data.box[0]).holds(grid).any(axis=0)
            line = (line[kept] - west + 1e-4) % 360 + west - 1e-4
            line, table = np.sort(line), table[:, kept][:, line.argsort()]
        if np.isnan(table).all():
            raise Refusal(f"Every value of {block.short_name} is missing there.")
        where, description = whereabouts(data, whole), self.series(scene, workspace)
        chart = Hovmoller(table, line, axis, grid, description, steps, block.caption, where)
        low, high = float(np.nanmin(table)), float(np.nanmax(table))
        level, how = at_level(block)
        says = (
            f"Drew {block.short_name}{where} by {self.axis} at {plural(len(steps), 'time step')}, "
            f"as means weighted by area; they run from {span(low, high, block.field.units)}."
        )
        says += self.skipped(len(steps), scene, workspace) + how
        files = {"hovmoller": partial(write_hovmoller, chart)}
        return Outcome(scene, says, values={"min": low, "max": high} | level, files=files)  # type: ignore[arg-type]
