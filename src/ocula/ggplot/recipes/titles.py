"""How a column reads on an axis. One that steps have changed under its own name says so."""

import re
from collections.abc import Sequence

from ocula.analysis.tables import readable
from ocula.analysis.tables.names import in_sentence
from ocula.state.figure import Call, Column, Expression, col
from ocula.state.figure.expressions import columns_in, in_words
from ocula.state.figure.steps import Derive, Lengthen, Rename, Step, Summarize

STATISTICS = {
    "mean": "Mean",
    "median": "Median",
    "sum": "Total",
    "min": "Minimum",
    "max": "Maximum",
}


def title_of(column: str, steps: Sequence[Step]) -> str:
    title = _after(steps, column, readable(column)).replace("zscore(", "z-score(")
    return re.sub(r"\blog(2|10)\b", lambda log: "log₂" if log[1] == "2" else "log₁₀", title)


def _after(steps: Sequence[Step], column: str, plain: str) -> str:
    if not steps:
        return plain
    *earlier, last = steps
    match last:
        case Derive() if last.name == column:
            if columns_in(last.value) != (column,):
                return plain
            return in_words(_worded(last.value, in_sentence(_after(earlier, column, plain))))
        case Summarize() if isinstance(value := last.values.get(column), Call):
            if value.op not in STATISTICS or value.args != (col(column),):
                return plain
            return f"{STATISTICS[value.op]} {in_sentence(_after(earlier, column, plain))}"
        case Rename() if last.name == column:
            return _after(earlier, last.column, plain)
        case Lengthen() if last.values_to == column:
            titles = {_after(earlier, one, plain) for one in last.columns}
            return titles.pop() if len(titles) == 1 else plain
    return _after(earlier, column, plain)


def _worded(formula: Expression, title: str) -> Expression:
    if isinstance(formula, Call):
        return formula.but(args=tuple(_worded(arg, title) for arg in formula.args))
    return col(title) if isinstance(formula, Column) else formula
