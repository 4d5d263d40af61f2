"""One number from a column of the runs' table, or one for each value of a parameter."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ocula.analysis.ensembles.runs import Run
from ocula.analysis.ensembles.table import Table, name_of, units_of
from ocula.errors import Refusal
from ocula.state.ensemble import Quantity
from ocula.wording import listing, plural

Answer = tuple[str, dict[str, Any]]
"""In words, and as values."""


def pooled(
    how: str, asked: Sequence[Quantity], per: Quantity | None, table: Table, members: list[Run]
) -> Answer:
    if how == "correlation":
        return _correlation(asked, table, members)
    runs, numbers = table.runs, _numbers(asked[0], table, members)
    what = f"The {how} of the {runs.noun}s' {name_of(asked[0], runs)}"

    def amount(value: float) -> str:
        return f"{value:.6g} {units_of(asked[0], runs)}".rstrip()

    if per is None:
        value = float(getattr(np, how)([*numbers.values()]))
        return f"{what} is {amount(value)}.", {how: value}
    groups: dict[Any, list[float]] = {}
    for run in (run for run in numbers if run in table.columns[per]):
        groups.setdefault(table.columns[per][run], []).append(numbers[run])
    name = str(per.parameter)
    rows = [
        {name: key, how: float(getattr(np, how)(groups[key])), "runs": len(groups[key])}
        for key in sorted(groups, key=lambda key: (isinstance(key, str), key))
    ]
    each = (
        f"{amount(row[how])} for {name} = {row[name]:{'' if isinstance(row[name], str) else 'g'}} "
        f"({plural(row['runs'], runs.noun)})"
        for row in rows
    )
    return f"{what} is {listing(each, most=25)}.", {"groups": rows}


def _correlation(asked: Sequence[Quantity], table: Table, members: list[Run]) -> Answer:
    if len(asked) != 2:
        raise Refusal('A correlation is of two things, as in "of the peak with the mean".')
    first, second = (_numbers(one, table, members) for one in asked)
    pairs = np.array([(first[run], second[run]) for run in first if run in second])
    names = listing(name_of(one, table.runs) for one in asked)
    if len(pairs) < 3 or not np.ptp(pairs, axis=0).all():
        raise Refusal(f"A correlation takes three {table.runs.noun}s that differ in {names}.")
    value = float(np.corrcoef(pairs.T)[0, 1])
    says = f"Over {plural(len(pairs), table.runs.noun)}, Pearson's r of {names} is {value:.3f}."
    return says, {"correlation": value}


def _numbers(one: Quantity, table: Table, members: list[Run]) -> dict[Run, float]:
    cells = ((run, table.columns[one].get(run)) for run in members)
    if not (numbers := {run: cell for run, cell in cells if isinstance(cell, int | float)}):
        raise Refusal(f"{name_of(one, table.runs)} is not a number.")
    return numbers
