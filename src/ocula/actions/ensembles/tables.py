"""Filtering, ranking and summarising runs. Each gives a table that the study can go on to plot."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.ensembles.base import OnRuns, choosing, reported, require_readable, scope
from ocula.actions.ensembles.pooling import pooled
from ocula.analysis.ensembles.jobs import Survey
from ocula.analysis.ensembles.parameters import RESULTS, Value
from ocula.analysis.ensembles.runs import Run, Runs
from ocula.analysis.ensembles.table import Table, name_of, tabulate, units_of
from ocula.analysis.measuring.tables import write_table
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.ensemble import Condition, Quantity, Statistic
from ocula.state.scene import Scene
from ocula.wording import listing, number, span

_MOST_LINES = 25
_MOST_COLUMNS = 9
_USUAL: tuple[Statistic, ...] = ("min", "max", "mean", "median", "std")
_OPS = {
    ">": "above", ">=": "of at least", "<": "below", "<=": "of at most", "==": "=",
    "!=": "other than", "between": "between", "outside": "not between",
}  # fmt: skip
_OPS_OF_TIME = {">": "after", ">=": "from", "<": "before", "<=": "up to"}


class SelectRuns(OnRuns):
    """Filter or rank runs or time steps by statistics or parameters; later turns mean those."""

    words = ("runs", "filter", "rank", "which", "ensemble", "top")
    examples = ("which runs have a peak above 60?", "rank the runs by their mean")

    runs: tuple[str, ...] | Literal["all"] | None = "all"
    """By name; None is those last chosen."""
    where: tuple[tuple[Condition, ...], ...] = ()
    """Alternatives, each a list of conditions that must all hold."""
    by: Quantity | None = None
    ascending: bool = False
    limit: int | None = Field(default=None, gt=0)
    skip: int = Field(default=0, ge=0)
    near: float | None = None
    """Rank by how close `by` is to this, the closest first."""
    both_ends: bool = False
    """Keep `limit` from each end of the ranking."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        survey = self.survey(scene, workspace)
        where = [[c.but(of=self.settle(c.of, survey)) for c in some] for some in self.where]
        by = self.by and self.settle(self.by, survey)
        asked = [*dict.fromkeys([*filter(None, [by]), *(c.of for some in where for c in some)])]
        runs, among = survey.runs, survey.members
        others = [runs.by_name.get(str(c.value)) for some in where for c in some]
        survey.members = [*dict.fromkeys([*among, *filter(None, others)])]
        table = tabulate(survey, asked, self.time)
        survey.members = among
        require_readable(survey)
        members = known = survey.readable
        if where:
            everyone = set(known)
            holding = [everyone.intersection(*(table.holds(c, known) for c in s)) for s in where]
            members = [run for run in known if any(run in some for some in holding)]
        lines = [self._verdict(where, members, table, survey)] if where or not by else []
        if by and members:
            members, said = self._ranked(by, members, table, "them" if where else scope(survey))
            lines.append(said)
        if self.skip >= len(members) > 0:
            raise Refusal(f"There are only {runs.counted(members)} to rank.")
        other_end = members[-(self.limit or 1) :] if self.both_ends else []
        members = [*dict.fromkeys([*members[self.skip :][: self.limit], *other_end])]
        scores = [table.columns[asked[0]].get(run) for run in members] if asked else []
        after = _narrowed(scene, runs, members)
        if asked:
            are_numbers = all(isinstance(one, int | float) for one in scores)
            ranks = {"scores": scores if are_numbers else (), "is_ranked": bool(by)}
            after = choosing(scene, runs, members, quantities=asked, **ranks)
        values: dict[str, Any] = {"count": len(members), "fraction": len(members) / len(known)}
        if by and by.statistic not in (None, "count") and len(members) == 1:
            values[str(by.statistic)] = scores[0]
        is_numbered = bool(by and members[1:] and not self.both_ends)
        listed = [
            f"  {f'{place}. ' * is_numbered}{runs.title(run)}{': ' * bool(asked)}"
            + ", ".join(_cell(one, run, table, len(asked) > 1) for one in asked)
            for place, run in enumerate(members, start=self.skip + 1)
        ]
        says = " ".join(lines).removesuffix(".") + ":" if listed else " ".join(lines)
        outcome = Outcome(after, "\n".join([says, *capped(listed)]), values=values)
        return with_table(outcome, table, asked, survey, members)

    def _verdict(
        self, where: list[list[Condition]], members: list[Run], table: Table, survey: Survey
    ) -> str:
        runs, known = survey.runs, survey.readable
        if not where:
            is_all = len(known) == len(runs.members)
            return f"There are {runs.counted(known)}." if is_all else f"Chose {scope(survey)}."
        is_part = len(survey.members) < len(runs.members)
        among = f"{'those' if is_part else 'the'} {runs.counted(known)}"
        worded = [" and ".join(_worded(c, table, known) for c in some) for some in where]
        wanted = (", or " if any(some[1:] for some in where) else " or ").join(worded)
        wanted += " in the crop" * bool(survey.crop)
        if members:
            return f"{len(members)} of {among} {'have' if members[1:] else 'has'} {wanted}."
        quantities = dict.fromkeys(c.of for some in where for c in some)
        spans = "; ".join(_extent(one, known, table) for one in quantities)
        if len(known) == 1:
            cells = listing(_cell(one, known[0], table, True) for one in quantities)
            return f"No, {runs.title(known[0])} has {cells}."
        return f"None of {among} has {wanted}; {spans}."

    def _ranked(
        self, by: Quantity, members: list[Run], table: Table, among: str
    ) -> tuple[list[Run], str]:
        column, name = table.columns[by], name_of(by, table.runs)
        cells = {run: self._key(column[run]) for run in members if run in column}
        is_rising = self.ascending or self.near is not None
        ranked = sorted(cells, key=lambda run: cells[run], reverse=not is_rising)
        (end, other), count = ("highest", "lowest")[:: -1 if is_rising else 1], self.limit or 0
        if self.near is not None:
            end, name = "closest", f"{name} to {self.near:g}"
        elif by.parameter == "step" and count == 1 and not (self.skip or self.both_ends):
            return ranked, f"The {'first' if is_rising else 'last'} of {among}."
        if self.both_ends:
            return ranked, f"The {end} and the {other} {name} among {among}."
        if self.skip:
            return ranked, f"Place {self.skip + 1} by {name}, {end} first, among {among}."
        if not 0 < count < len(ranked):
            return ranked, f"Ranked {among} by {name}, {end} first."
        says = f"The {f'{count} with the ' * (count > 1)}{end} {name} among {among}"
        if tied := [run.name for run in ranked[count:] if cells[run] == cells[ranked[count - 1]]]:
            says += f" (level with {listing(tied, most=4)})"
        return ranked, f"{says}."

    def _key(self, cell: Value) -> tuple[bool, Value]:
        if isinstance(cell, str):
            return True, cell
        return False, cell if self.near is None else abs(cell - self.near)


class SummarizeRuns(OnRuns):
    """Make a table of each run's or time step's statistics and parameters."""

    words = ("runs", "table", "summary", "summarize", "each", "ensemble")
    examples = ("summarise the runs in a table", "the peak and the mean of each run")

    quantities: tuple[Quantity, ...] = Field(default=(), max_length=100)
    across: Literal["min", "max", "mean", "median", "std", "sum", "correlation"] | None = None
    """A statistic of the first quantity over all the runs; a correlation is with the second."""
    per: str | None = None
    """A parameter, for each of whose values `across` is taken."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        survey = self.survey(scene, workspace)
        given = self.quantities or [Quantity(statistic=one) for one in _USUAL]
        given = [*given, *([Quantity(parameter=self.per)] if self.per else [])]
        asked = [*dict.fromkeys(self.settle(one, survey) for one in given)]
        table = tabulate(survey, asked, self.time)
        require_readable(survey)
        runs, members = survey.runs, survey.readable
        values: dict[str, Any] = {}
        lines = [f"For {scope(survey)}:", *_grid(table, asked, members)]
        if self.across:
            per = self.settle(Quantity(parameter=self.per), survey) if self.per else None
            said, values = pooled(self.across, asked, per, table, members)
            lines.insert(0, said)
        after, scored = choosing(scene, runs, members), [one for one in asked if one.statistic]
        if len(members) == 1:
            values |= {str(one.statistic): table.columns[one][members[0]] for one in scored}
        elif scored and after.ensemble and (after is not scene or not after.ensemble.quantities):
            scores = [table.columns[scored[0]][run] for run in members] * (len(scored) == 1)
            after = choosing(scene, runs, members, quantities=scored, scores=scores)
        outcome = Outcome(after, "\n".join(lines), values=values)
        return with_table(outcome, table, asked, survey, members)


def _narrowed(scene: Scene, runs: Runs, members: list[Run]) -> Scene:
    """Runs that are picked from the last list keep their scores."""
    earlier = scene.ensemble
    if not (earlier and earlier.scores and earlier.series == runs.series):
        return choosing(scene, runs, members, scores=())
    scores = dict(zip(earlier.chosen, earlier.scores, strict=True))
    are_known = all(run.name in scores for run in members)
    return choosing(scene, runs, members, scores=[scores[run.name] for run in members if are_known])


def with_table(
    outcome: Outcome, table: Table, asked: Sequence[Quantity], survey: Survey, members: list[Run]
) -> Outcome:
    runs, rows, warnings = survey.runs, table.rows(members), []
    for one in (one for one in asked if one.parameter):
        if lacking := [run.name for run in survey.readable if run not in table.columns[one]]:
            warnings.append(f"No {one.parameter} is known for {listing(lacking, most=8)}.")
        warnings += filter(None, [runs.parameters.doubts.get(str(one.parameter))])
    files: dict[str, Callable[[Path], Path]] = {}
    if rows:
        files["table"] = partial(write_table, Path(RESULTS).stem, rows)
    says = "\n".join(filter(None, [outcome.says, " ".join(table.notes)]))
    values = outcome.values | {"rows": rows}
    outcome = replace(outcome, says=says, warnings=warnings, values=values, files=files)
    return reported(outcome, survey, members)


def _shown(value: Value | None) -> str:
    return "unknown" if value is None else value if isinstance(value, str) else f"{value:.6g}"


def _cell(one: Quantity, run: Run, table: Table, is_named: bool) -> str:
    amount = f"{_shown(table.columns[one].get(run))} {units_of(one, table.runs)}".rstrip()
    return f"{name_of(one, table.runs)} {amount}" if is_named else amount


def _worded(condition: Condition, table: Table, members: list[Run]) -> str:
    column, value = table.columns[condition.of], condition.value
    limit = table.limit(condition, {run: column[run] for run in members if run in column})
    amount = listing(_shown(one) for one in (limit, condition.upper) if one is not None)
    amount = f"{amount} {units_of(condition.of, table.runs)}".rstrip()
    if limit != value:
        whose = f"their {value}" if value in ("mean", "median") else f"that of {value}"
        amount = f"{whose} ({amount})"
    words = _OPS | (_OPS_OF_TIME if condition.of.parameter in ("time", "step") else {})
    return f"{name_of(condition.of, table.runs)} {words[condition.op]} {amount}"


def _extent(one: Quantity, members: list[Run], table: Table) -> str:
    cells = [table.columns[one][run] for run in members if run in table.columns[one]]
    numbers, name = [cell for cell in cells if not isinstance(cell, str)], name_of(one, table.runs)
    if numbers:
        return f"{name} runs from {span(min(numbers), max(numbers), units_of(one, table.runs))}"
    return f"{name} is {listing(dict.fromkeys(map(str, cells)), 'or', 6) or 'unknown'}"


def _grid(table: Table, asked: Sequence[Quantity], members: list[Run]) -> list[str]:
    """The table in aligned columns: what was asked for, after as many parameters as fit."""
    others = [one for one in table.columns if one.parameter and one not in asked]
    shown = [*others[: max(_MOST_COLUMNS - len(asked), 0)], *asked]
    rows = replace(table, columns={one: table.columns[one] for one in shown}).rows(members)
    cells = [[*rows[0]], *([_brief(cell) for cell in row.values()] for row in rows)]
    if not members[0].has_own_file:
        cells = [row[1:] for row in cells]
    widths = [max(map(len, column)) for column in zip(*cells[: _MOST_LINES + 1], strict=True)]
    head, *lines = (f"  {'  '.join(map(str.ljust, row, widths))}".rstrip() for row in cells)
    return [head, *capped(lines)]


def _brief(value: Value | None) -> str:
    return "" if value is None else value if isinstance(value, str) else number(value)


def capped(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return lines[:_MOST_LINES] + [f"  and {rest:,} more, in the table"] * (rest > 0)
