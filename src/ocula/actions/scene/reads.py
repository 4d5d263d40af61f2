"""How much of large or remote data is read: the user's wishes, and the planner's decisions."""

from math import prod
from typing import Literal

from pydantic import ByteSize, Field, NonNegativeInt, PositiveInt, TypeAdapter, field_validator

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction
from ocula.analysis.block import index_ranges
from ocula.analysis.budgets import budget_size
from ocula.analysis.focus import focus_of
from ocula.analysis.needs import Need, needs_of, supplying
from ocula.analysis.views import View
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.addresses import is_url, remember
from ocula.sources.planning import Planner
from ocula.state.layers import AXES, Selection, Vector
from ocula.state.reads import Budget, Read
from ocula.state.scene import Scene
from ocula.state.selection import Region
from ocula.wording import byte_size, dimensions, plural

_STEP = 8
"""One halving of the resolution along three axes."""


class SetResolution(SceneAction):
    """Say how finely large or remote data is read. With nothing given, the planner decides."""

    examples = ("full resolution here", "use 64 MB")

    transfer: int | None = Field(default=None, gt=0)
    """Most decoded bytes in one view's read; "64MB" will do too."""
    level: NonNegativeInt | None = None
    """The one resolution to read at: 0 is the full, and higher is coarser."""
    change: Literal["finer", "coarser"] | None = None
    """One step from the resolution that is shown."""
    around: Vector | None = None
    """The world position to keep where only a part fits; without it, what is being looked at."""

    @field_validator("transfer", mode="before")
    @classmethod
    def _in_bytes(cls, size: object) -> object:
        return TypeAdapter(ByteSize).validate_python(size) if isinstance(size, str) else size

    def settled(self, scene: Scene, workspace: Workspace) -> "SetResolution":
        if self.change is None or self.transfer or not isinstance(scene, Scene):
            return self
        given = {name: getattr(self, name) for name in self.model_fields_set}
        return SetResolution(**given | {"transfer": self._changed(scene, workspace)})

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if not (self.transfer or self.change or self.around) and self.level is None:
            budget = Budget(transfer=workspace.settings.transfer)
            return Outcome(scene.but(budget=budget, reads=()), "The budget is the usual one again.")
        self._check_level(scene, workspace)
        transfer = self.settled(scene, workspace).transfer
        keeps_level = self.level is None and not transfer
        budget = Budget(
            transfer=transfer or scene.budget.transfer,
            level=scene.budget.level if keeps_level else self.level,
            may_exceed=scene.budget.may_exceed if keeps_level else not transfer,
            around=self.around or self._here(scene, workspace),
            waits=True,
        )
        after = scene.but(budget=budget, reads=())
        says = [f"A view may read {budget_size(transfer)}."] if transfer else []
        is_plain = scene.data and View(after, workspace).is_plain(_needs(after, workspace))
        if is_plain and (scene.reads or not says):
            says.append("All of the data is at full resolution.")
        elif self.level is not None:
            says.append(f"The data is read at {_level_name(self.level)}.")
        warnings = []
        if transfer and transfer > workspace.memory:
            warnings.append(
                f"No more than the --memory of {budget_size(workspace.memory)} is held."
            )
        return Outcome(after, " ".join(says) or "That place is kept in view.", warnings)

    def _here(self, scene: Scene, workspace: Workspace) -> Vector | None:
        return scene.camera.target if self.level is None else focus_of(scene, workspace)

    def _check_level(self, scene: Scene, workspace: Workspace) -> None:
        if self.level and scene.data:
            count = len(workspace.source(scene, scene.data.source).levels(scene.data.field))
            if self.level >= count:
                has = f"the levels 0 to {count - 1}" if count > 1 else "only level 0"
                raise Refusal(f'This data has {has}; a budget, as in "use 2 MB", also lowers it.')

    def _changed(self, scene: Scene, workspace: Workspace) -> int:
        """The nearest budget, a step away or more, that gives another resolution."""
        view, needs = View(scene, workspace), _needs(scene, workspace)
        if not needs:
            raise Refusal("A mesh is always read whole.")
        kept = list(supplying(needs, scene.reads).values())
        reads = [*{*filter(None, kept)}] if all(kept) else [d.read for d in view.decide(needs)]
        plans, is_finer = [view.priced(read) for read in reads], self.change == "finer"
        if is_finer and not any(read.is_coarse for read in reads):
            raise Refusal("The data is at full resolution already.")
        cost = sum(plan.cost for plan in plans)
        for doublings in range(3):
            size = cost * (_STEP << doublings) if is_finer else cost // (_STEP >> doublings) or 1
            try:
                found = View(scene.but(budget=Budget(transfer=size)), workspace).decide(needs)
            except Refusal:
                continue
            if _resolutions([one.read for one in found]) != _resolutions(reads):
                return size
        raise Refusal(f"Nothing {self.change} {'fits in memory' if is_finer else 'can be read'}.")


def _resolutions(reads: list[Read]) -> set[object]:
    return {(read.level, read.stride) for read in reads}


def _needs(scene: Scene, workspace: Workspace) -> list[Need]:
    needs = needs_of(scene.layers) or [Need(scene.chosen.stored)]
    return View(scene, workspace).on_grids(needs)


def _level_name(level: int) -> str:
    return f"level {level}" if level else "full resolution"


class ReadData(SceneAction):
    """Read a part of a field at one resolution, as the planner does; bare, say what is loaded."""

    examples = ("how much data is loaded?",)

    source: str | None = None
    """A path or a URL; without it, the dataset last chosen."""
    field: str | None = None
    """Without it, the field last chosen."""
    time: NonNegativeInt = 0
    """The time step, counted from 0."""
    region: Region | None = None
    """The crop that the read stands for, as half-open ranges of the full grid's indices."""
    level: NonNegativeInt = 0
    """The stored resolution: 0 is the full, and higher is coarser."""
    window: Region | None = None
    """The samples to read, as half-open ranges of that level's indices."""
    stride: tuple[PositiveInt, PositiveInt, PositiveInt] = (1, 1, 1)
    """Keep every nth sample along x, y and z."""
    across: Literal[0, 1, 2] | None = None
    """The axis, from 0 for x, along which the window is a slab for slices."""
    steps: tuple[NonNegativeInt, ...] = ()
    """The time steps of an animation that the read is for."""
    estimate: int | None = None
    """A record of the decoded bytes that were foreseen, counting whole chunks."""
    moved: int | None = None
    """A record of the bytes that came over the network or off the disk."""
    seconds: float | None = None
    """A record of how long the read took."""
    latency: float | None = None
    """A record of the seconds that the source's quickest request took."""
    reason: str | None = Field(default=None, max_length=500)
    """A record of why this read was chosen."""

    @field_validator("source")
    @classmethod
    def _public(cls, source: str | None) -> str | None:
        return remember(source) if source and is_url(source) else source

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        return [] if self.window else needs_of(scene.layers)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if self.window is None:
            return _loaded(scene, workspace)
        data = Selection(
            source=self.source or scene.chosen.source, field=self.field or scene.chosen.field,
            time=self.time, region=self.region,
        )  # fmt: skip
        read = self._checked(data, self.window, scene, workspace)
        planner, view = workspace.planner(scene, data), View(scene, workspace)
        if not view.allows([read]):
            size = byte_size(view.priced(read).cost)
            warning = f"A read of {size} does not fit the budgets here, so it is planned afresh."
            return Outcome(scene, "", [warning])
        held = [workspace.holdings.fetch(planner, frame) for frame in read.frames]
        chunks, absent = sum(one.chunks for one in held), sum(one.absent for one in held)
        says = f"Read {_worded(read, planner, scene, workspace)}"
        says += f": {self.reason}." if self.reason and (read.is_coarse or read.part) else "."
        warnings = []
        if absent and absent == chunks:
            warnings.append(
                f"The store has none of the {plural(chunks, 'chunk')} of {data.field} that were "
                "asked for, so every value is the fill value. Is the data there?"
            )
        elif absent:
            says += f" Absent from the store, and so filled in: {absent:,} of {chunks:,} chunks."
        others = (other for other in scene.reads if other != read)
        return Outcome(scene.but(reads=(read, *others)), says, warnings)

    def _checked(self, data: Selection, window: Region, scene: Scene, workspace: Workspace) -> Read:
        if workspace.field(scene, data).grid is None:
            raise Refusal("A mesh is always read whole.")
        planner = workspace.planner(scene, data)
        if self.level >= len(planner.levels):
            raise Refusal(f"{data.field} has the levels 0 to {len(planner.levels) - 1}.")
        region = data.region or planner.grid.whole
        for spans, grid in ((region, planner.grid), (window, planner.levels[self.level].grid)):
            if not all(0 <= a < b <= n for (a, b), n in zip(spans, grid.shape, strict=True)):
                raise Refusal(f"{spans} is not within the {dimensions(grid.shape)} samples there.")
        return Read(
            data=data, level=self.level, window=window, stride=self.stride, steps=self.steps,
            part=planner.part(self.level, window, region), across=self.across,
        )  # fmt: skip


def _worded(read: Read, planner: Planner, scene: Scene, workspace: Workspace) -> str:
    description = workspace.describe(scene, read.data.source)
    what = "" if len(description.fields) == 1 else f"{read.data.field} "
    region = read.data.region or planner.grid.whole
    if read.part:
        axes = [axis for axis in range(3) if read.part[axis] != region[axis]]
        if axes == [read.across]:
            first, stop = read.part[axes[0]]
            where = f"{AXES[axes[0]]} {first}" + f"–{stop - 1}" * (stop - first > 1)
            what += f"only the {'slab' if read.shape[axes[0]] > 1 else 'plane for'} {where} "
        else:
            what += f"only the part {index_ranges(read.part)} "
    how = [f"level {read.level} of 0–{len(planner.levels) - 1}"] * (read.level > 0)
    how += [f"a stride of {dimensions(read.stride)}"] * (read.stride != (1, 1, 1))
    size = byte_size(prod(read.shape) * planner.field.sample_bytes)
    full = dimensions(stop - start for start, stop in read.part or region)
    samples = f"{dimensions(read.shape)} samples" + f" for {full}" * read.is_coarse
    steps = f" for each of {plural(len(read.steps), 'time step')}" * bool(read.steps)
    return f"{what}at {' and '.join(how) or 'full resolution'} ({samples}, {size}){steps}"


def _loaded(scene: Scene, workspace: Workspace) -> Outcome:
    needs = needs_of(scene.layers)
    if not needs:
        return Outcome(scene, "Nothing is drawn, so nothing is loaded.", values={"bytes": 0})
    found = dict.fromkeys((need.data, read) for need, read in supplying(needs, scene.reads).items())
    blocks = [workspace.block(scene, data, read) for data, read in found]
    lines = [
        _worded(block.read, workspace.planner(scene, block.selection), scene, workspace)
        if block.read
        else f"{block.short_name} at full resolution ({byte_size(block.bytes)})"
        for block in blocks
    ]
    level = max(block.read.level if block.read else 0 for block in blocks)
    values = {"bytes": sum(block.bytes for block in blocks), "level": level}
    return Outcome(scene, f"Loaded {'; '.join(lines)}.", values=values)
