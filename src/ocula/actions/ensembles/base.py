"""What the actions on an ensemble share: choosing runs and a field, and reporting on them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.base import SceneAction
from ocula.analysis.ensembles.jobs import Survey
from ocula.analysis.ensembles.runs import Over, Run, Runs, has_runs, runs_of
from ocula.analysis.ensembles.table import find_parameter
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.ensemble import Ensemble, Quantity
from ocula.state.scene import Scene
from ocula.wording import listing

_MOST_WARNINGS = 10


class OnRuns(SceneAction):
    """An action on the runs of a folder, or on the steps of a time series."""

    runs: tuple[str, ...] | Literal["all"] | None = None
    """By name. Without them, those last chosen."""
    over: Over | None = None
    field: str | None = None
    component: int | None = Field(default=None, ge=0)
    time: int | None = None
    """The step of each run, where runs have several; -1 is the last."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_runs(scene, workspace)

    def survey(self, scene: Scene, workspace: Workspace) -> Survey:
        runs = runs_of(scene, workspace, self.over)
        if runs.series and self.time is not None:
            raise Refusal("These are time steps themselves, so each has only one time.")
        names = self.runs
        if names is None:
            is_chosen = scene.ensemble and scene.ensemble.series == runs.series
            names = scene.ensemble.chosen if scene.ensemble and is_chosen else "all"
        members = runs.members if names == "all" else [*dict.fromkeys(map(runs.named, names))]
        if not members:
            raise Refusal(f'No {runs.noun} is chosen; say "all the {runs.noun}s", or "undo".')
        return Survey(runs, members, scene, workspace)

    def values_of(self, survey: Survey, one: Quantity | None = None) -> tuple[str, int | None]:
        """A field and its component: as given, or else as last spoken of."""
        scene, fields = survey.scene, survey.runs.fields
        earlier = scene.ensemble.quantities if scene.ensemble else ()
        sources = {survey.runs.series, *(run.source for run in survey.runs.members)}
        shown = scene.data if scene.data and scene.data.source in sources else None
        spoken = [some for some in (*earlier, shown) if some and some.field in fields]
        given = [some for some in (one, self) if some and some.field]
        meant = next(iter([*given, *spoken]), None)
        name = str(meant.field) if meant else next(iter(fields))
        field = fields.get(name) or {n.casefold(): f for n, f in fields.items()}.get(
            name.casefold()
        )
        if field is None:
            raise Refusal(f"The {survey.runs.noun}s have no field {name}, but {listing(fields)}.")
        # A component is remembered only while the same runs are spoken of.
        recalled = meant if self.runs is None or meant is shown else None
        components = (some.component for some in (one, self, recalled) if some)
        component = next((own for own in components if own is not None), None)
        if component is not None and not component < field.components > 1:
            raise Refusal(f"{field.name} has no such component.")
        return field.name, component

    def settle(self, one: Quantity, survey: Survey) -> Quantity:
        if one.parameter:
            return Quantity(parameter=find_parameter(one.parameter, survey.runs))
        field, component = self.values_of(survey, one)
        return one.but(field=field, component=component)


def require_readable(survey: Survey) -> None:
    if not survey.readable:
        run, problem = next(iter(survey.problems.items()))
        raise Refusal(f"No {survey.runs.noun} could be used. {run.name}: {problem}")


def choosing(scene: Scene, runs: Runs, members: Sequence[Run], **more: Any) -> Scene:
    """With these as what "they" means. To speak of one, or of the same again, keeps the list."""
    names, earlier = tuple(run.name for run in members), scene.ensemble
    if (
        earlier
        and not more
        and earlier.series == runs.series
        and (len(names) == 1 or {*earlier.chosen} == {*names})
    ):
        return scene
    more.setdefault("quantities", earlier.quantities if earlier else ())
    return scene.but(ensemble=Ensemble(series=runs.series, chosen=names, **more))


def scope(survey: Survey) -> str:
    """Such as "all 12 runs" or "3 of the 12 runs"."""
    runs, count = survey.runs, len(survey.members) - len(survey.problems)
    total = len(runs.members) - len(survey.problems) + len(survey.unreadable)
    whole = runs.counted(range(total))
    some = (
        f"{'all' if total > 2 else 'the'} {whole}" if count == total else f"{count} of the {whole}"
    )
    some = runs.title(survey.readable[0]) if count == 1 else some
    return some + " (in the crop)" * bool(survey.crop)


def reported(outcome: Outcome, survey: Survey, members: Sequence[Run]) -> Outcome:
    """With the runs' names among its values, and with those that could not be used."""
    runs, lost, says = survey.runs, survey.unreadable, outcome.says
    values: dict[str, Any] = {"runs": [run.name for run in members]}
    values |= {"unreadable": [run.name for run in lost]}
    if runs.series:
        values["steps"] = [run.step for run in members]
        values["times"] = [runs.parameters.of(run.name, "time") for run in members]
    warnings = [f"Left out {run.name}. {problem}" for run, problem in lost.items()]
    if lost:
        says += f"\nCould not use {listing(run.name for run in lost)}."
    if survey.caveats:
        says += f"\nThis is an estimate, from {listing(sorted(survey.caveats), 'or', 2)}."
        values["approximate"] = True
    if not (runs.series or survey.workspace.collection.is_complete):
        warnings.insert(0, "The folder has too many sub-folders for all to be looked into.")
    return replace(
        outcome,
        says=says,
        warnings=[*outcome.warnings, *warnings[:_MOST_WARNINGS]],
        values=values | outcome.values,
        fingerprints=survey.fingerprints,
    )
