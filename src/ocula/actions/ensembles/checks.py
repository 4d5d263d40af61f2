"""Finding the runs that something is wrong with."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import median
from typing import Literal

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.ensembles.base import OnRuns, choosing, require_readable, scope
from ocula.actions.ensembles.tables import capped, with_table
from ocula.analysis.ensembles.jobs import Survey
from ocula.analysis.ensembles.measures import Measure
from ocula.analysis.ensembles.runs import Run
from ocula.analysis.ensembles.table import ALWAYS, Table, name_of, tabulate
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.ensemble import Quantity
from ocula.state.scene import Scene
from ocula.wording import listing, number

_FEWEST_RUNS = 5
_MOST_FIELDS = 6
_FALSE_ALARMS = 0.05


class CheckRuns(OnRuns):
    """List the runs or time steps that cannot be read, or those that are outliers."""

    words = ("runs", "unreadable", "corrupt", "outliers")
    examples = ("which runs failed to load?", "are there any outliers among the runs?")

    look_for: Literal["unreadable", "outliers"]
    quantities: tuple[Quantity, ...] = Field(default=(), max_length=100)
    """What an outlier is one in; without them, the min, max, mean and std of the fields."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        survey = self.survey(scene, workspace)
        return self._outliers(survey) if self.look_for == "outliers" else self._unreadable(survey)

    def _unreadable(self, survey: Survey) -> Outcome:
        among = scope(survey)
        survey.gather(Measure(), *self.values_of(survey), self.time)
        lost = survey.unreadable
        says = f"Of {among}, {len(lost)} could not be read:"
        listed = capped([f"  {run.name}: {problem}" for run, problem in lost.items()])
        names = [run.name for run in lost]
        values = {"runs": names, "unreadable": names, "count": len(lost)}
        says = "\n".join([says, *listed]) if lost else f"Could read {among}."
        return Outcome(survey.scene, says, values=values, fingerprints=survey.fingerprints)

    def _outliers(self, survey: Survey) -> Outcome:
        runs = survey.runs
        fields = [self.field] if self.field else [*runs.fields][:_MOST_FIELDS]
        usual = [Quantity(field=field, statistic=one) for field, one in product(fields, ALWAYS)]
        asked = [*dict.fromkeys(self.settle(one, survey) for one in self.quantities or usual)]
        if any(one.parameter for one in asked):
            raise Refusal('An outlier is one in a statistic, as in "outliers in the peak".')
        table = tabulate(survey, asked, self.time)
        require_readable(survey)
        if len(known := survey.readable) < _FEWEST_RUNS:
            raise Refusal(f"It takes {_FEWEST_RUNS} {runs.noun}s to tell an outlier; rank them.")
        odd: dict[Run, list[str]] = {}
        for one in asked:
            for run, how in _standing_out(one, known, table, _FALSE_ALARMS / len(asked)):
                odd.setdefault(run, []).append(how)
        what = listing((name_of(one, runs) for one in asked), "or")
        if not self.quantities:
            what = f"the min, max, mean or std of {listing(fields, 'or')}"
        count = f"{len(odd) or 'none'} {'stand' if len(odd) > 1 else 'stands'} out"
        says = (
            f"Among {scope(survey)}, {count} in {what} (the generalised ESD test at "
            f"{_FALSE_ALARMS:.0%}, with no allowance for their parameters){':' if odd else '.'}"
        )
        listed = capped([f"  {runs.title(run)}: {'; '.join(how)}" for run, how in odd.items()])
        after = choosing(survey.scene, runs, [*odd], scores=()) if odd else survey.scene
        outcome = Outcome(after, "\n".join([says, *listed]), values={"count": len(odd)})
        return with_table(outcome, table, asked, survey, [*odd])


def _standing_out(
    one: Quantity, members: Sequence[Run], table: Table, risk: float
) -> Iterator[tuple[Run, str]]:
    cells = [float(table.columns[one][run]) for run in members]
    for at in outliers(cells, risk):
        usual = f"against a median of {number(median(cells))}"
        yield members[at], f"{name_of(one, table.runs)} {number(cells[at])}, {usual}"


def outliers(cells: Sequence[float], risk: float) -> list[int]:
    """Their places, by Rosner's test; at most a quarter of them all."""
    from scipy.stats import t

    values, left = np.array(cells), [*range(len(cells))]
    farthest: list[int] = []
    count = 0
    for _ in range(len(cells) // 4):
        own, n = values[left], len(left)
        if np.ptp(own) <= 1e-6 * np.abs(own).max():
            break
        scores = np.abs(own - own.mean()) / own.std(ddof=1)
        edge = t.isf(risk / (2 * n), n - 2)
        farthest.append(left.pop(int(scores.argmax())))
        if scores.max() > (n - 1) * edge / np.sqrt(n * (n - 2 + edge**2)):
            count = len(farthest)
    return farthest[:count]
