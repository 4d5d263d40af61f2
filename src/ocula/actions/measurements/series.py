"""How a measurement changes from one time step to another."""

from functools import partial
from typing import Literal, get_args

from ocula.actions.base import Outcome
from ocula.actions.measurements.courses import Course, difference
from ocula.actions.measurements.objects import MeasureObjects
from ocula.actions.measurements.points import GetValue
from ocula.actions.measurements.steps import OverSteps
from ocula.actions.scene.parts import OnPart
from ocula.actions.scene.quantities import OF_VALUES, Numbers, Unit, Units, at_level
from ocula.actions.scene.solids import PORES
from ocula.actions.scene.statistics import GetStatistics
from ocula.analysis.climate.areas import is_mapped
from ocula.analysis.climate.crops import whereabouts
from ocula.analysis.climate.points import on_land, spot
from ocula.analysis.measuring.parts import Part
from ocula.analysis.measuring.tally import Tally
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render.curves import write_series
from ocula.state.layers import Selection, Vector
from ocula.state.scene import Scene
from ocula.wording import plural

Varying = Literal[
    "min", "max", "mean", "median", "std", "variance", "sum", "integral", "count", "volume",
    "fraction", "porosity", "area", "objects",
]  # fmt: skip
VARYING = get_args(Varying)
_TOGETHER = ("min", "max", "mean", "std", "variance", "sum")


class MeasureOverTime(OverSteps):
    """Chart a measure at each time step, and say how it changes; two steps are compared."""

    words = ("time series", "over time", "change")
    examples = ("how does the volume above 0.5 change over time?",)

    measures: tuple[Varying, ...] = ("mean", "min", "max")
    """The first is the answer; "objects" counts the pieces."""
    position: Vector | None = None
    """For the value at one point instead."""
    pick: Literal["highest", "lowest", "overall"] | None = None
    """Answer with that step, or with all the steps together, and not with the change."""
    unit: Unit | None = None

    @property
    def _wants_solid(self) -> bool:
        return bool(self.pieces or {"objects", "area"} & set(self.measures))

    def settled(self, scene: Scene, workspace: Workspace) -> "MeasureOverTime":
        if "porosity" in self.measures and self.feature is None:
            return MeasureOverTime(**self.parameters | {"feature": PORES}).settled(scene, workspace)
        return super().settled(scene, workspace)

    def selections(self, scene: Scene, workspace: Workspace) -> tuple[Selection, Selection]:
        if self.position:
            return (data := self._probe().select(scene, workspace)), data
        return super().selections(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        rows, whole, pair = [], Tally(), list[Part]()
        for step, moving, row in self.frames(scene, workspace):
            part = step.part(moving, workspace, must_exist=False)
            units = Units.of(part.block.outline if self.position else part.block, self.unit)
            numbers, columns = step._measured(part, units, moving, workspace), self._columns(units)
            rows.append(row | {name: numbers[name] for name in columns if name in numbers})
            whole += Tally() if self.position else part.tally
            pair += [part] * (len(self.steps or ()) == 2 and not self.position)
        known = {column: [row for row in rows if column in row] for column in columns}
        courses = [Course(column, own, part, units) for column, own in known.items() if own]
        block, grid = part.block, part.block.field.grid
        if not courses and self.position and is_mapped(grid):
            land = on_land(self.position, block.selection, scene, workspace)
            raise Refusal(f"At {spot(self.position, grid)}, {block.short_name} is missing{land}.")
        if not courses:
            raise Refusal("There are no such values at any of those time steps.")
        said, values = self._told(courses, whole)
        if pair and OF_VALUES.keys() & known.keys():
            more, found = difference(*pair)
            said, values = said + more, values | found
        where = f"{block.short_name} at {spot(self.position, grid)}" if self.position else ""
        level, how = at_level(part.block)
        says = f"Measured {where or self.subject(part, scene)} at {plural(len(rows), 'time step')}."
        title = ""
        if is_mapped(grid):
            title = (
                spot(self.position, grid) if self.position else whereabouts(block.selection, grid)
            )
            is_weighted = not self.position and {"mean", "median", "std"} & set(self.measures)
            said += f" Each cell counts by its {units.size_name}." * bool(is_weighted)
        says += said + self.skipped(len(rows), scene, workspace) + self.evidence() + how
        times = [self.series(scene, workspace).times[row["step"]] for row in rows]
        captions = {one.column: one.captions for one in courses}
        chart = partial(write_series, rows, times, captions, title=title.removeprefix(" in "))
        values |= {"series": rows} | level
        return Outcome(scene, says, values=values, files={"over_time": chart})

    def _told(self, courses: list[Course], whole: Tally) -> tuple[str, Numbers]:
        """A statistic's own name, in the numbers, is for all the steps taken together."""
        says, values = "", Numbers()
        together = {name: getattr(whole, name) for name in _TOGETHER if whole.count}
        for course in courses:
            is_low = self.pick == "lowest" or (self.pick != "highest" and course.column == "min")
            values = course.numbers(is_low) | values
            is_varied = len(course.rows) > 2 and len({r[course.column] for r in course.rows}) > 1
            if self.pick == "overall" and course.column in together:
                amount = course.amount(together[course.column])
                if course.column in ("min", "max"):
                    amount = course.at(course.extreme(is_low))
                says += f" Over them all, the {course.name} is {amount}."
            elif self.pick in ("highest", "lowest"):
                says += course.extremes(is_low)
            else:
                says += course.change() + course.extremes(is_low) * (is_varied and not courses[1:])
        if self.pick == "overall" and courses[0].column in together:
            values["value"] = together[courses[0].column]
        return says, together | values

    def _probe(self) -> GetValue:
        assert self.position
        own = {name: getattr(self, name) for name in GetValue.model_fields}
        return GetValue(**own)

    def _columns(self, units: Units) -> list[str]:
        names = {"volume": units.size_name, "area": units.boundary_name}
        return ["value"] if self.position else [names.get(one, one) for one in self.measures]

    def _measured(self, part: Part, units: Units, scene: Scene, workspace: Workspace) -> Numbers:
        if self.position:
            return self._probe().measured(scene, workspace)
        own = {name: getattr(self, name) for name in OnPart.model_fields}
        measures = [one for one in self.measures if one != "objects"]
        numbers = GetStatistics.model_validate(own | {"measures": measures}).measured(part, units)
        if "objects" in self.measures:
            numbers["objects"] = MeasureObjects(**own).counted(part, units)[0]
        return numbers
