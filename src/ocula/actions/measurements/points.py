"""The value at one place."""

import numpy as np

from ocula.actions.base import Outcome
from ocula.actions.scene.base import OnData
from ocula.actions.scene.parts import around, when
from ocula.actions.scene.quantities import Numbers, at_level
from ocula.analysis.block import Block
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.climate.points import on_land, spot
from ocula.analysis.measuring.distances import on_map
from ocula.analysis.statistics import probe
from ocula.analysis.viewpoint import vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import Selection, Vector
from ocula.state.scene import Scene
from ocula.wording import point


class GetValue(OnData):
    """Give the value at a point."""

    words = ("probe",)
    examples = ("value at 10, 20, 30",)

    position: Vector

    def select(self, scene: Scene, workspace: Workspace) -> Selection:
        """Only the samples around it are read, so that it is exact on data of any size."""
        data = super().select(scene, workspace)
        grid = workspace.field(scene, data).grid
        if grid is None:
            return data.but(box=None)
        return data.but(region=around(on_map(self.position, grid), 0, grid, None))

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        numbers = self.measured(scene, workspace)
        where, grid = f"At {spot(self.position, block.field.grid)}", block.field.grid
        if not is_mapped(grid) and "index" in numbers and numbers["index"] != self.position:
            where += f", which is voxel {point(numbers['index'])}"
        level, how = at_level(block)
        value, name = numbers.get("value"), block.short_name
        if value is None and block.grid is None:
            box = " to ".join(map(point, block.bounds))
            raise Refusal(f"{point(self.position)} is outside the mesh, which lies within {box}.")
        if value is None:
            is_what = (
                f"{name} is missing{on_land(self.position, block.selection, scene, workspace)}"
            )
        elif "label" in numbers:
            own = block.field.labels.get(int(value), "" if value else "the background")
            is_what = f"the label is {value:.0f}" + f" ({own})" * bool(own)
        else:
            is_what = f"{name} is {value:.6g} {block.field.units}".rstrip()
            is_what += f", of the vector {point(numbers['vector'])}" if "vector" in numbers else ""
            how = " That is interpolated between samples." * numbers["interpolated"] + how
        says = f"{where}{when(block)}, {is_what}.{how}"
        return Outcome(scene, says, values={"value": None} | numbers | level)

    def measured(self, scene: Scene, workspace: Workspace) -> Numbers:
        data = self.select(scene, workspace)
        block, at = workspace.load(scene, data), np.array([self.position])
        numbers: Numbers = {"position": self.position, "interpolated": True}
        is_labels = _is_labels(block, scene, workspace)
        if block.grid and block.field.grid:
            # A voxel at the edge reaches half a step beyond its centre.
            index = block.grid.to_index(on_map(self.position, block.grid)).round(6)
            index = index.clip(0, np.subtract(block.grid.shape, 1))
            at = block.grid.to_world([index])
            numbers["interpolated"] = not is_labels and bool((index % 1).any())
        (value,) = probe(block, at, is_labels)
        if not np.isfinite(value) and block.grid:
            (value,), numbers["interpolated"] = probe(block, at, True), False
        if block.field.grid and not numbers["interpolated"]:
            nearest = np.floor(block.field.grid.to_index(at[0]).round(6) + 0.5)
            numbers["index"] = tuple(nearest.astype(int).tolist())
        if not np.isfinite(value):
            return numbers
        if block.field.components == 3 and data.component is None:
            parts = (workspace.load(scene, data.but(component=axis)) for axis in range(3))
            numbers["vector"] = vector([probe(part, at, False)[0] for part in parts])
            value = np.linalg.norm(numbers["vector"])
        return numbers | {"value": float(value)} | ({"label": int(value)} if is_labels else {})


def _is_labels(block: Block, scene: Scene, workspace: Workspace) -> bool:
    """A few samples cannot show that."""
    return workspace.load(scene, block.selection.but(region=None)).is_labels
