"""Quantities for each run, as a table that can be filtered and written."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from math import isclose
from statistics import fmean, median
from typing import Any

from ocula.analysis.ensembles.jobs import Survey
from ocula.analysis.ensembles.measures import Measure
from ocula.analysis.ensembles.parameters import RUN_NUMBER, Value
from ocula.analysis.ensembles.reading import is_unnamed
from ocula.analysis.ensembles.runs import Run, Runs
from ocula.errors import Refusal
from ocula.state.ensemble import Condition, Quantity, Statistic
from ocula.wording import listing, number

Column = dict[Run, Value]
ALWAYS: tuple[Statistic, ...] = ("min", "max", "mean", "std")
_MOST_PARAMETERS = 30
_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def field_name(runs: Runs, field: str, component: int | None) -> str:
    if component is not None:
        return f"{field} {'xyz'[component] if component < 3 else component}"
    if len(runs.samples[0].fields) == 1 and is_unnamed(field):
        return "value"
    return field + " magnitude" * (runs.fields[field].components > 1)


def name_of(quantity: Quantity, runs: Runs) -> str:
    if quantity.parameter:
        return quantity.parameter
    field = field_name(runs, str(quantity.field), quantity.component)
    if quantity.percent is not None:
        return f"percentile {number(quantity.percent)} of {field}"
    if quantity.statistic in ("count", "fraction", "volume"):
        limits = ((">", quantity.above), ("<", quantity.below))
        within = listing(f"{side} {limit:g}" for side, limit in limits if limit is not None)
        grid = runs.fields[str(quantity.field)].grid
        is_area = quantity.statistic == "volume" and grid and min(grid.shape) == 1
        return f"{'area' if is_area else quantity.statistic} of {field} {within}".strip()
    return f"{quantity.statistic} {field}"


def units_of(quantity: Quantity, runs: Runs) -> str:
    has_none = quantity.statistic in (None, "count", "fraction", "volume", "variance")
    return "" if has_none else runs.fields[str(quantity.field)].units


def heading_of(quantity: Quantity, runs: Runs) -> str:
    units = units_of(quantity, runs)
    return name_of(quantity, runs) + f" ({units})" * bool(units)


def find_parameter(name: str, runs: Runs) -> str:
    known = {own.casefold(): own for own in runs.parameters.columns}
    if name.casefold() in known:
        return known[name.casefold()]
    names = dict.fromkeys([*get_close_matches(name.casefold(), known), *known])
    there = f"there are {listing(known[one] for one in names)}" if known else "none was found"
    raise Refusal(f"The {runs.noun}s have no parameter {name}; {there}.")


@dataclass(frozen=True)
class Table:
    runs: Runs
    columns: dict[Quantity, Column]
    """A run has no cell for a parameter that it lacks."""
    notes: list[str]

    def rows(self, members: Iterable[Run]) -> list[dict[str, Any]]:
        headings = {one: heading_of(one, self.runs) for one in self.columns}
        key = "name" if self.runs.series or "run" in headings.values() else "run"
        return [
            {key: run.name} | {headings[one]: own.get(run) for one, own in self.columns.items()}
            for run in members
        ]

    def holds(self, condition: Condition, members: Sequence[Run]) -> set[Run]:
        column = self.columns[condition.of]
        cells = {run: column[run] for run in members if run in column}
        limit = self.limit(condition, cells)
        return {run for run, cell in cells.items() if _holds(cell, condition, limit)}

    def limit(self, condition: Condition, cells: Column) -> Value:
        """What a condition compares with."""
        value, column = condition.value, self.columns[condition.of]
        numbers = [cell for cell in cells.values() if not isinstance(cell, str)]
        if numbers and value in ("mean", "median"):
            return fmean(numbers) if value == "mean" else median(numbers)
        if isinstance(value, str) and (numbers or value in self.runs.by_name):
            if (other := column.get(self.runs.named(value))) is None:
                raise Refusal(f"{value} has no {name_of(condition.of, self.runs)} to compare with.")
            return other
        if cells and not numbers and not isinstance(value, str):
            known = listing(dict.fromkeys(map(str, cells.values())), most=6)
            raise Refusal(f"{condition.of.parameter} is not a number; it is {known}.")
        return value


def _holds(cell: Value, condition: Condition, limit: Value) -> bool:
    op = condition.op
    if isinstance(cell, str) != isinstance(limit, str):
        return op == "!="
    if isinstance(cell, str) or isinstance(limit, str):
        # A date is compared as far as the limit goes: 2002-01-16 is in 2002, not after it.
        own, given = str(cell).casefold(), str(limit).casefold()
        own = own[: len(given)] if condition.of.parameter == "time" else own
        return bool(_ORDERS[op](own, given)) if op in _ORDERS else (own == given) == (op == "==")
    if op in ("between", "outside"):
        if condition.upper is None:
            raise Refusal(f'"{op}" needs both a value and an upper.')
        low, high = sorted((limit, condition.upper))
        return (low <= cell <= high) == (op == "between")
    if op in _ORDERS:
        return bool(_ORDERS[op](cell, limit))
    return isclose(cell, limit, rel_tol=1e-6) == (op == "==")


def tabulate(survey: Survey, asked: Sequence[Quantity], time: int | None) -> Table:
    """With the parameters that vary, and the statistics that cost nothing more."""
    runs, notes = survey.runs, []
    varied = [name for name in runs.parameters.varied if name != RUN_NUMBER][:_MOST_PARAMETERS]
    columns: dict[Quantity, Column] = {}
    for name in dict.fromkeys([*varied, *(one.parameter for one in asked if one.parameter)]):
        cells = ((run, runs.parameters.of(run.name, name)) for run in survey.members)
        columns[Quantity(parameter=name)] = {run: cell for run, cell in cells if cell is not None}
    for field, component in dict.fromkeys((q.field, q.component) for q in asked if q.field):
        own = [one for one in asked if (one.field, one.component) == (field, component)]
        own += [Quantity(statistic=one, field=field, component=component) for one in ALWAYS]
        task = Measure.of(own)
        answers = survey.gather(task, field, component, time)
        for one in own:
            columns[one] = {run: task.value(one, answer) for run, answer in answers.items()}
        notes += _notes(list(answers.values()), asked)
    return Table(runs, columns, list(dict.fromkeys(notes)))


def _notes(answers: list[dict[str, Any]], asked: Sequence[Quantity]) -> list[str]:
    notes = []
    is_plain = {one.statistic for one in asked} <= {None, "min", "max", "range", "sum", "count"}
    if any(answer["steps"] > 1 for answer in answers):
        notes.append("All the time steps of a run are taken together.")
    if any(answer["is_weighted"] for answer in answers) and not is_plain:
        notes.append("The cells differ in size, so each is weighted by its area or volume.")
    if missing := sum(answer["missing"] for answer in answers):
        notes.append(f"Missing values are left out ({missing:,} in all).")
    return notes
