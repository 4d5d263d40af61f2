"""The statistics, the size and the shape of one part of a field."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Self

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene import quantities
from ocula.actions.scene.base import require_values
from ocula.actions.scene.exact import stream_of
from ocula.actions.scene.parts import OnPart, when
from ocula.actions.scene.quantities import OF_SHAPES, Measure, Numbers, Unit, Units
from ocula.actions.scene.solids import PORES
from ocula.analysis.climate.points import spot
from ocula.analysis.measuring.parts import Part
from ocula.analysis.measuring.sizes import cells_of
from ocula.analysis.measuring.tables import flattened, write_table
from ocula.analysis.needs import Need
from ocula.analysis.statistics import sample_sizes
from ocula.analysis.views import View
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.scene import Scene
from ocula.wording import byte_size, listing, plural, quantity, span

_OF_NOTHING = {"count", "volume", "fraction", "porosity"}
"""These are 0 where nothing is there."""


class GetStatistics(OnPart):
    """Measure a field, or one part of it: its values, volume, surface area, centre or porosity."""

    words = ("statistics", "stats", "summary statistics", "summary stats")
    examples = ("what is the mean?", "how many voxels are above 1150?", "what is the porosity?")

    measures: tuple[Measure, ...] = ("min", "max", "mean", "median", "std")
    """Those to put into words; `values` has more."""
    percentiles: tuple[Annotated[float, Field(ge=0, le=100)], ...] = Field((), max_length=20)
    unit: Unit | None = None
    exact: bool = False
    """Read every voxel of large data."""
    table: bool = False

    def settled(self, scene: Scene, workspace: Workspace) -> Self:
        if "porosity" in self.measures and self.feature is None:
            return type(self)(**self.parameters | {"feature": PORES}).settled(scene, workspace)
        return super().settled(scene, workspace)

    @property
    def _wants_solid(self) -> bool:
        return bool(self.pieces or {"area", "center", "extents", "shape"} & set(self.measures))

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return [] if self._streams(scene, workspace) else super().needs(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        part = self.part(scene, workspace)
        units = Units.of(part.block, self.unit)
        self._check()
        if self._streams(scene, workspace):
            numbers, how = self._streamed(part, units, scene, workspace)
        else:
            if self.exact and part.block.caveat:
                raise Refusal(
                    "Only plain statistics of a range of values can be exact on data that does "
                    'not fit; "crop" to a part of it, or leave out "exact" for an estimate.'
                )
            require_values(part.block, varied=False)
            level, how = quantities.at_level(part.block)
            numbers = self.measured(part, units) | level
        subject = self.subject(part, scene) + when(part.block)
        if not numbers["count"] and "porosity" not in self.measures:
            return self._of_nothing(part, subject, numbers, scene)
        numbers |= {f"{units.size_name}_units": units.size}
        if self.measures in (("min",), ("max",)):
            name = self.measures[0]
            numbers |= {"value": numbers[name], "position": numbers[f"{name}_position"]}
        said = [self._worded(name, numbers, part, units) for name in self.measures]
        own = part.block.field.units
        said += [
            f"percentile {share:g} is {numbers[f'p{share:g}']:.6g} {own}".rstrip()
            for share in self.percentiles
        ]
        says = f"For {subject}: {listing(said)}.{self._notes(numbers, part, units)}{how}"
        files = {"table": partial(write_table, "statistics", [flattened(numbers)])}
        warnings = [self.found.doubt] if self.found and self.found.doubt else []
        return Outcome(scene, says, warnings, numbers, files if self.table else {})  # type: ignore[arg-type]

    def _check(self) -> None:
        if "porosity" in self.measures and (self.feature != PORES or self.labels or self.layer):
            raise Refusal('Porosity is of all the data, a box or a sphere: "porosity below 80".')

    def measured(self, part: Part, units: Units) -> Numbers:
        samples, tally = part.samples(), part.tally
        numbers = quantities.of_tally(tally, samples.room(), part, units)
        if "porosity" in self.measures:
            numbers |= quantities.porosity(part)
        if not tally.count:
            return numbers
        if part.solid.labels and part.judge is part.block and not part.sphere:
            labelled = sum(part.block.labels.values())
            numbers["labelled_fraction"] = tally.count / labelled
        numbers |= self._quantiles(samples.quantiles(self._shares))
        return numbers | quantities.of_shape(part, self.measures, units)

    @property
    def _shares(self) -> list[float]:
        return [0.5, *(share / 100 for share in self.percentiles)]

    def _quantiles(self, found: list[float]) -> Numbers:
        names = ["median", *(f"p{share:g}" for share in self.percentiles)]
        numbers = dict(zip(names, found, strict=True))
        return numbers | ({"value": found[1]} if len(found) == 2 else {})

    def _streams(self, scene: Scene, workspace: Workspace) -> bool:
        is_local = not (OF_SHAPES & set(self.measures) or self.pieces or self.feature == PORES)
        if not (self.exact and is_local and self._pieces(scene) is None):
            return False
        grids = [workspace.field(scene, one).grid for one in self.selections(scene, workspace)]
        is_alike = all(grids) and len({grid.shape for grid in grids if grid}) == 1
        return is_alike and not View(scene, workspace).is_plain(super().needs(scene, workspace))

    def _streamed(
        self, part: Part, units: Units, scene: Scene, workspace: Workspace
    ) -> tuple[Numbers, str]:
        is_ranked = bool(self.percentiles) or "median" in self.measures
        stream, cost = stream_of(part, scene, workspace, 1 + is_ranked)
        tally, room = stream.tallies()
        absent, block = stream.meter.absent, part.block.outline
        whole = replace(part, block=block, judge=block if part.judge is part.block else part.judge)
        numbers = quantities.of_tally(tally, room, whole, units)
        if is_ranked and tally.count and block.grid:
            found = stream.quantiles(self._shares, tally, cells_of(block.grid).varies)
            numbers |= self._quantiles(found)
        how = f" This is exact, from every voxel at full resolution: {byte_size(cost)}"
        how += f", read {stream.passes} times." if stream.passes > 1 else "."
        how += f" {plural(absent, 'chunk')} that the store lacks counted as its fill value." * bool(
            absent
        )
        return numbers | {"level": 0, "bytes": cost * stream.passes}, how

    def _of_nothing(self, part: Part, subject: str, numbers: Numbers, scene: Scene) -> Outcome:
        says = f"There is no {subject}".replace("no the ", "no ")
        if part.judge.is_held and not part.judge.summary.empty:
            summary = part.judge.summary
            says += (
                f"; the values run from {span(summary.min, summary.max, part.judge.field.units)}"
            )
        if self.percentiles or not _OF_NOTHING.issuperset(self.measures):
            raise Refusal(f"{says}.")
        return Outcome(scene, f"{says}.", values={"volume": 0.0} | numbers)

    def _worded(self, name: str, numbers: Numbers, part: Part, units: Units) -> str:
        if name == "fraction":
            whole = "that" if part.place is not None or self.box else "the data"
            said = f"{quantities.percent(numbers[name])} of {whole}"
            if share := numbers.get("labelled_fraction"):
                said += f" ({quantities.percent(share)} of what is labelled)"
            return said
        said = quantities.worded(name, numbers, part.block, units)
        grid = part.block.field.grid
        is_placed = name in ("min", "max") and len(self.measures) < 3
        return f"{said} at {spot(numbers[f'{name}_position'], grid)}" if is_placed else said

    def _notes(self, numbers: Numbers, part: Part, units: Units) -> str:
        block, notes = part.block.outline, ""
        if "porosity" in self.measures:
            closed = quantities.percent(numbers["closed_porosity"])
            notes += (
                " The specimen lies in air, so that is of its convex hull, dents and open holes "
                f"included; closed pores alone are {closed}."
                if numbers["lies_in_air"]
                else f" That is of all that is there; closed pores alone are {closed}."
            )
        if numbers.get("touches_edge") and "area" in self.measures:
            notes += " Where it is cut by the edge of the data, the cut is not counted."
        is_averaged = {"mean", "median", "std", "fraction"} & set(self.measures)
        if is_averaged and numbers["count"] and sample_sizes(block)[1]:
            plain = quantity(numbers["unweighted_mean"], block.field.units)
            notes += f" The cells differ in size, so each counts by its {units.size_name}"
            notes += f"; the unweighted mean is {plain}." if "mean" in self.measures else "."
        if numbers["missing"] and not block.selection.box:
            notes += f" {plural(numbers['missing'], 'missing value')} left out."
        return notes + self.evidence()
