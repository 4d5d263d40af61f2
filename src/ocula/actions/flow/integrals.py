"""Integrals over a slice, a surface, a patch or the volume, and what flows through them."""

from functools import partial

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.flow.findings import Found, Total, amount
from ocula.actions.flow.places import Place
from ocula.actions.flow.vortices import with_velocity
from ocula.actions.scene.base import require_values, with_field
from ocula.actions.scene.quantities import require_even
from ocula.analysis.block import Block
from ocula.analysis.derived.fields import stored
from ocula.analysis.flow.domains import Domain
from ocula.analysis.measuring.tables import write_table
from ocula.analysis.needs import Need
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.progress import progress
from ocula.render.curves import write_series
from ocula.state.layers import Selection
from ocula.state.scene import Scene
from ocula.wording import listing, plural

_MOST_APART = 12
"""Of up to so many blocks or patches, each one's share is told too."""


class Integrate(Place):
    """Integrate a field over a slice, a surface, a patch or the volume; or find a flow rate."""

    examples = ("integrate the pressure over the slice", "flow rate through the plane z = 0")

    measures: tuple[Total, ...] = Field(("integral", "mean"), min_length=1)
    """A "flux" is of a vector, or of a scalar that the velocity carries; a "force", of a
    pressure; a "drop", of the mean from the first of two patches to the second."""
    over_time: bool = False
    every_field: bool = False

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        if self.over_time or self.every_field or self.blocks:
            return []
        own, data, flow = self._fields(scene, workspace)
        chosen = data, flow, self.contoured(scene, data)
        return [Need(one.stored) for one in chosen if one] if own == scene else []

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if "drop" in self.measures:
            return self._drop(scene, workspace)
        if self.every_field:
            return self._of_every_field(scene, workspace)
        if self.over_time:
            return self._in_time(scene, workspace)
        found, first = self._measured(scene, workspace), self.measures[0]
        says = f"Over {found.where}{_when(found.block)}: {listing(found.said(self.measures))}."
        values = found.numbers | {"value": found.numbers[found.column(first)]}
        if 1 < len(names := self.blocks) <= _MOST_APART and not self.is_cut:
            parts = {name: self.but(blocks=(name,))._measured(scene, workspace) for name in names}
            values["each"] = {name: one.numbers[found.column(first)] for name, one in parts.items()}
            says += (
                f" By itself, {listing(f'{n} has {p.amount(first)}' for n, p in parts.items())}."
            )
        return Outcome(scene, says + found.notes(self.measures), values=values)

    def _fields(
        self, scene: Scene, workspace: Workspace
    ) -> tuple[Scene, Selection, Selection | None]:
        """What is integrated and what flows, in a scene that has both."""
        data = self.data(scene, workspace)
        if not {"flux", "flow_mean"} & set(self.measures):
            return scene, data, None
        if workspace.field(scene, data).components in (2, 3) and data.component is None:
            return scene, data, data
        scene, name = with_velocity(scene, workspace, data.source, "A flux")
        flow = with_field(data, name, scene, workspace)
        return scene, data if self.field else flow, flow

    def _measured(self, scene: Scene, workspace: Workspace) -> Found:
        scene, data, flow = self._fields(scene, workspace)
        block, contoured = workspace.load(scene, data), self.contoured(scene, data)
        vectors, levels = (workspace.load(scene, one) if one else None for one in (flow, contoured))
        require_even(block)
        if block.grid and block.grid.frame == "geographic":
            raise Refusal('On a map, ask for "the mean": it is weighted by area on the globe.')
        if block.is_labels and set(self.measures) != {"size"}:
            raise Refusal(f"{block.short_name} holds labels, which have no integral; name a field.")
        require_values(block, varied=False)
        domain = Domain(block, vectors, levels)
        sheet, where = self.sheet(scene, block, domain)
        if (vectors or "force" in self.measures) and not sheet:
            raise Refusal(
                'That is of a surface: say "the plane x = 1", "the slice" or "the boundary", or '
                "name a patch."
            )
        totals = sheet.simplices.totals() if sheet else domain.whole()
        if not totals.size:
            raise Refusal(f"Every value of {block.short_name} is missing on {where}.")
        found = Found(block, vectors, sheet, totals, where)
        if "flow_mean" in self.measures and "flow_mean" not in found.numbers:
            raise Refusal("A flow-weighted mean needs a scalar field, and a flow that carries it.")
        return found

    def _drop(self, scene: Scene, workspace: Workspace) -> Outcome:
        if len(self.blocks) != 2 or self.is_cut or self.over_time or self.measures[1:]:
            raise Refusal("A drop is asked for by itself, between two patches, at one time step.")
        ends = (self.but(blocks=(name,), measures=("mean",)) for name in self.blocks)
        first, last = (end._measured(scene, workspace) for end in ends)
        drop = first.numbers["mean"] - last.numbers["mean"]
        says = (
            f"The {first.name('mean')}{_when(first.block)} is {first.amount('mean')} on "
            f"{first.where} and {last.amount('mean')} on {last.where}: a drop of "
            f"{amount(drop, first.units('mean'))}.{first.notes(('mean',))}"
        )
        each = {one.where: one.numbers["mean"] for one in (first, last)}
        return Outcome(scene, says, values={"value": drop, "drop": drop, "each": each})

    def _of_every_field(self, scene: Scene, workspace: Workspace) -> Outcome:
        if self.over_time or not set(self.measures) <= {"integral", "mean", "size"}:
            raise Refusal("Every field at once has its integral and mean, at one time step.")
        rows, lines = [], []
        for field in stored(workspace.describe(scene, self.data(scene, workspace).source).fields):
            parts = range(field.components) if field.components > 1 else [None]
            for component in () if field.role == "labels" else parts:
                one = self.but(field=field.name, component=component)
                found = one._measured(scene, workspace)
                name, own = found.block.short_name, ("integral", "mean")
                rows.append({"field": name} | {key: found.numbers[key] for key in own})
                lines.append(f"  {name}: {found.amount('integral')}, mean {found.amount('mean')}")
        if not rows:
            raise Refusal("This data has only labels, which have no integral.")
        size = found.column("size")
        head = f"Over {found.where}{_when(found.block)}, whose {size} is {found.amount('size')}"
        head += f", judging by {found.block.caveat}" * bool(found.block.caveat)
        values = {size: found.numbers[size], "integrals": {r["field"]: r["integral"] for r in rows}}
        says = "\n".join([f"{head}, the integrals are:", *lines])
        return Outcome(scene, says, (), values, {"table": partial(write_table, "integrals", rows)})

    def _in_time(self, scene: Scene, workspace: Workspace) -> Outcome:
        description = workspace.describe(scene, self.data(scene, workspace).source)
        if len(times := description.times) == 1:
            raise Refusal(f"{description.name} has only one time step.")
        if "force" in self.measures:
            raise Refusal('A force is found at one time step: "at the last step".')
        rows, first = [], self.measures[0]
        with progress("Integrating", len(times)) as advance:
            for step, time in enumerate(times):
                found = self.but(time=step)._measured(scene, workspace)
                names = {found.column(one): found.caption(one) for one in self.measures}
                rows.append({"step": step, "time": time} | {c: found.numbers[c] for c in names})
                advance(1)
        course, units = [row[found.column(first)] for row in rows], found.units(first)
        start, end = (
            f"{amount(course[step], units)} at {description.time_label(step)}" for step in (0, -1)
        )
        says = (
            f"Over {found.where}, at {plural(len(rows), 'time step')}: the {found.name(first)} "
            f"goes from {start} to {end}, and lies between {amount(min(course))} and "
            f"{amount(max(course))}.{found.convention(self.measures)}"
        )
        says += f" That is judging by {found.block.caveat}." * bool(found.block.caveat)
        chart = partial(write_series, rows, times, {c: (name, name) for c, name in names.items()})
        values = {"series": rows, "first": course[0], "last": course[-1]}
        values["change"] = course[-1] - course[0]
        return Outcome(scene, says, values=values, files={"over_time": chart})


def _when(block: Block) -> str:
    description, step = block.source.describe(), block.selection.time
    return f" at step {step} ({description.time_label(step)})" * (len(description.times) > 1)
