"""Works out a formula with pandas, as R will: what is missing stays missing."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ocula.analysis.tables.data import type_of
from ocula.errors import Refusal
from ocula.state.figure.expressions import (
    AGGREGATES,
    Call,
    Column,
    Expression,
    Value,
    in_words,
)

_COMPARISONS = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_NUMERIC: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": operator.pow, "negate": operator.neg, "abs": np.abs, "sqrt": np.sqrt, "exp": np.exp,
    "log": np.log, "log2": np.log2, "log10": np.log10,
}  # fmt: skip


def evaluate(expression: Expression, frame: pd.DataFrame, by: Sequence[str] = ()) -> Any:
    """A value for each row. Raises `Refusal` where the types do not fit."""
    groups = frame.groupby(list(by), sort=False, dropna=False).ngroup() if by else None
    with np.errstate(all="ignore"):
        return _Evaluation(frame, groups).of(expression)


class _Evaluation:
    def __init__(self, frame: pd.DataFrame, groups: Any) -> None:
        self.frame = frame
        self.groups = groups

    def of(self, expression: Expression) -> Any:
        if isinstance(expression, Column):
            cells = self.frame[expression.column]
            return cells.astype("str") if cells.dtype == "category" else cells
        if isinstance(expression, Value):
            return pd.Series(expression.value, index=self.frame.index)
        op, args = expression.op, expression.args
        if op in _NUMERIC:
            return _NUMERIC[op](*map(self.number, args))
        if op in _COMPARISONS:
            return self.compare(expression)
        if op in AGGREGATES:
            return self.aggregate(expression)
        if op == "rank":
            cells = self.number(args[0] if args else Value(value=0))
            grouped = cells if self.groups is None else cells.groupby(self.groups)
            return grouped.rank(method="first")
        if op.startswith("row_"):
            across = pd.concat(map(self.number, args), axis=1)
            return across.agg(op.removeprefix("row_"), axis=1, skipna=False)
        return self.other(expression)

    def number(self, expression: Expression) -> Any:
        cells = self.of(expression)
        if type_of(cells) not in ("number", "boolean"):
            raise Refusal(f"{in_words(expression)} holds {type_of(cells)}, not numbers.")
        return cells.astype("float64")

    def truth(self, expression: Expression) -> Any:
        cells = self.of(expression)
        if type_of(cells) != "boolean":
            raise Refusal(f"{in_words(expression)} is not a condition that is true or false.")
        return cells.astype("boolean")

    def compare(self, test: Call) -> Any:
        left, right = map(self.of, test.args)
        types = {type_of(left), type_of(right)}
        if types == {"date", "text"}:
            left, right = (pd.to_datetime(cells, errors="coerce") for cells in (left, right))
        elif "text" in types and (len(types) > 1 or test.op not in ("==", "!=")):
            raise Refusal(f"Cannot tell whether {in_words(test)}: that compares text as numbers.")
        elif "date" in types and len(types) > 1:
            raise Refusal(f"Cannot tell whether {in_words(test)}: give a date, as 2024-03-01.")
        holds = _COMPARISONS[test.op](left, right).astype("boolean")
        return holds.mask(left.isna() | right.isna())

    def over(self, cells: Any, how: str, *args: Any) -> Any:
        if self.groups is None and how not in ("first", "size"):
            return pd.Series(getattr(cells, how)(*args), index=cells.index)
        groups = np.zeros(len(cells), dtype=int) if self.groups is None else self.groups
        return cells.groupby(groups).transform(how, *args)

    def aggregate(self, call: Call) -> Any:
        if not call.args:
            return self.over(pd.Series(0, index=self.frame.index), "size")
        if call.op in ("count", "first"):
            return self.over(self.of(call.args[0]), call.op)
        cells = self.number(call.args[0])
        if call.op == "ci95":
            from scipy.special import stdtrit

            return stdtrit(self.over(cells, "count") - 1, 0.975) * self.over(cells, "sem")
        how = {"sd": "std", "se": "sem"}.get(call.op, call.op)
        return self.over(cells, how, *_constants(call))

    def other(self, call: Call) -> Any:
        first, args = call.args[0], call.args
        match call.op:
            case "and" | "or":
                join = operator.and_ if call.op == "and" else operator.or_
                return reduce(join, map(self.truth, args))
            case "not":
                return ~self.truth(first)
            case "in":
                return self.of(first).isin(_constants(call))
            case "is_missing":
                return self.of(first).isna()
            case "is_finite":
                return np.isfinite(self.number(first))
            case "contains" | "starts_with" | "ends_with":
                return self.search(call)
            case "round":
                return self.number(first).round(*map(int, _constants(call)))
            case "zscore":
                cells = self.number(first)
                return (cells - self.over(cells, "mean")) / self.over(cells, "std")
            case "qnorm" | "qbeta":
                from scipy.special import betaincinv, ndtri

                p, *shape = map(self.number, args)
                return betaincinv(*shape, p) if shape else ndtri(p)
            case "coalesce":
                return reduce(lambda one, other: one.fillna(other), map(self.of, args))
            case "paste":
                return reduce(operator.add, (_text(self.of(arg)) for arg in args))
            case "if_else":
                holds, yes, no = self.truth(first), self.of(args[1]), self.of(args[2])
                if type_of(yes) != type_of(no):
                    raise Refusal(f"Both results of {in_words(call)} must be of one type.")
                return yes.where(holds.fillna(False), no).mask(holds.isna())
            case "number":
                parts = _text(self.of(first)).str.extract(r"^([^/]*)(?:/(.*))?$")
                above, below = (pd.to_numeric(parts[i], errors="coerce") for i in (0, 1))
                return above.astype("float64") / below.astype("float64").fillna(1)
            case "level":
                return self.frame[in_words(first)].cat.codes + 1
            case "percent":
                return self.number(first).map("{:.0%}".format)
            case _:
                return self.number(first).map(f"{{:.{int(_constants(call)[0])}f}}".format)

    def search(self, call: Call) -> Any:
        cells = self.of(call.args[0])
        if type_of(cells) != "text":
            raise Refusal(f"{in_words(call.args[0])} does not hold text.")
        text, lower = str(_constants(call)[0]).lower(), cells.str.lower().str
        if call.op == "contains":
            found = lower.contains(text, regex=False)
        else:
            found = lower.startswith(text) if call.op == "starts_with" else lower.endswith(text)
        return found.astype("boolean").mask(cells.isna())


def _constants(call: Call) -> list[Any]:
    return [arg.value for arg in call.args[1:] if isinstance(arg, Value)]


def _text(cells: Any) -> Any:
    return cells.map("{:.15g}".format) if type_of(cells) == "number" else cells.astype("str")
