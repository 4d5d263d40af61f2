"""A field's peaks and troughs."""

from functools import partial
from typing import Any, Literal

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.base import require_values
from ocula.actions.scene.parts import OnPart, when
from ocula.actions.scene.quantities import at_level
from ocula.analysis.block import Block
from ocula.analysis.measuring.peaks import least_dip, peaks
from ocula.analysis.measuring.tables import flattened, write_table
from ocula.analysis.viewpoint import vector
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.scene import Scene
from ocula.wording import point, quantity

_MOST = 500
_TOLD = 10


class FindExtrema(OnPart):
    """List the highest separate peaks, or the deepest troughs, with their places."""

    words = ("peaks", "local maxima", "local minima")
    examples = ("the 3 highest peaks",)

    kind: Literal["max", "min"] = "max"
    count: int | None = Field(default=None, gt=0, le=_MOST)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        part = self.part(scene, workspace)
        block, sign = part.block, 1 if self.kind == "max" else -1
        require_values(block)
        if block.is_labels:
            raise Refusal('Labels have no peaks; try "which is the largest label?".')
        heights = block.values if sign > 0 else -block.values.astype(float)
        dip, most = least_dip(heights), self.count or _MOST
        if mesh := part.mesh:
            tops = mesh.peaks(heights, dip, part.mask)[:most]
            found = [(float(heights[top]), mesh.points[top]) for top in tops]
        else:
            own = peaks(heights, most, dip, part.mask)
            found = [(one.value, part.grid.to_world(one.index)) for one in own]
        rows = [
            {"rank": rank, "value": sign * height + 0.0, "position": vector(place)}
            for rank, (height, place) in enumerate(found, 1)
        ]
        says = f"For {self.subject(part, scene)}{when(block)}, {self._told(rows, block)}"
        says += f" Two count as separate where a {'dip' if sign > 0 else 'rise'} of "
        says += f"{quantity(dip, block.field.units)} parts them."
        level, how = at_level(block)
        values = {"count": len(rows), "peaks": rows} | level
        if not rows:
            return Outcome(scene, says + how, values=values)
        values |= {
            self.kind: rows[0]["value"],
            "value": rows[0]["value"],
            "position": rows[0]["position"],
        }
        table = partial(write_table, "extrema", list(map(flattened, rows)))
        return Outcome(scene, says + self.evidence() + how, values=values, files={"table": table})

    def _told(self, rows: list[Any], block: Block) -> str:
        name = f"local {self.kind}{'imum' if len(rows) == 1 else 'ima'}"
        end = "highest" if self.kind == "max" else "lowest"
        says = f"I find {'only ' * bool(self.count)}{len(rows)} {name}"
        if len(rows) == (self.count or _MOST):
            says = f"the {len(rows)} {end} {name} are" if rows[1:] else f"the {end} {name} is"
        some = rows if len(rows) <= 2 * _TOLD and self.count else rows[:_TOLD]
        each = (
            f"{quantity(o['value'], block.field.units)} at {point(o['position'])}" for o in some
        )
        rest = "; the table has the rest" * (len(some) < len(rows))
        return f"{says}{': ' * bool(rows)}{'; '.join(each)}{rest}."
