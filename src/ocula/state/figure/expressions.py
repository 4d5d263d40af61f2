"""Formulas and conditions over a table's columns, as a tree: never as text that R would run."""

from typing import Literal, Self, get_args

from pydantic import model_validator

from ocula.state.base import Document

MAX_NESTING = 24

Scalar = bool | int | float | str

Arithmetic = Literal["+", "-", "*", "/", "^"]
Comparison = Literal["==", "!=", "<", "<=", ">", ">="]
Logic = Literal["and", "or", "not", "in", "is_missing", "is_finite"]
TextTest = Literal["contains", "starts_with", "ends_with"]
Function = Literal[
    "negate", "abs", "sqrt", "exp", "log", "log2", "log10", "round", "zscore", "rank", "qnorm"
]
Aggregate = Literal[
    "mean", "median", "sum", "min", "max", "sd", "var", "se", "ci95", "quantile", "count", "first"
]
Across = Literal["row_mean", "row_sum", "row_min", "row_max", "coalesce", "paste"]
Other = Literal["if_else", "qbeta", "number", "format", "percent", "level"]
Operator = Literal[Arithmetic, Comparison, Logic, TextTest, Function, Aggregate, Across, Other]

AGGREGATES = frozenset(get_args(Aggregate))
_MANY = 10_000
_ARITY: dict[str, tuple[int, int]] = {
    **dict.fromkeys((*get_args(Arithmetic), *get_args(Comparison), *get_args(TextTest)), (2, 2)),
    **dict.fromkeys(("and", "or", *get_args(Across)), (1, _MANY)),
    **dict.fromkeys(("quantile", "format"), (2, 2)),
    **dict.fromkeys(("if_else", "qbeta"), (3, 3)),
    "in": (2, _MANY),
    "round": (1, 2),
    "count": (0, 1),
    "rank": (0, 1),
}


class Column(Document):
    column: str


class Value(Document):
    value: Scalar


class Call(Document):
    """An operator on its arguments.

    `in` tests its first argument against the rest. An aggregate is taken over the whole table, or
    over each group where the step has groups, and leaves missing values out; `ci95` is the half
    width of the mean's 95% t interval. `quantile` takes a fraction, `format` a count of decimals.
    `rank` of nothing is the row's number. `number` reads text such as "12/340" as a number.
    `level` is a category's place in its order, from 1.
    """

    op: Operator
    args: tuple["Column | Value | Call", ...] = ()

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        least, most = _ARITY.get(self.op, (1, 1))
        if not least <= len(self.args) <= most:
            wanted = str(least) if least == most else f"{least} to {most}"
            raise ValueError(f"{self.op} takes {wanted} arguments, not {len(self.args)}")
        if _nesting(self) > MAX_NESTING:
            raise ValueError(f"a formula may be nested at most {MAX_NESTING} deep")
        constants = ("in", "quantile", "format", "round", *get_args(TextTest))
        if self.op in constants and not all(isinstance(arg, Value) for arg in self.args[1:]):
            raise ValueError(f"{self.op} takes plain values after its first argument")
        return self


Expression = Column | Value | Call


def _nesting(expression: Expression) -> int:
    return 1 + max(map(_nesting, expression.args), default=0) if isinstance(expression, Call) else 0


def col(name: str) -> Column:
    return Column(column=name)


def call(op: Operator, *args: Expression | Scalar) -> Call:
    """`call("<", col("age"), 50)`: bare numbers and text are values."""
    return Call(op=op, args=tuple(a if isinstance(a, Document) else Value(value=a) for a in args))


def all_of(*conditions: Expression) -> Expression:
    return conditions[0] if len(conditions) == 1 else call("and", *conditions)


def columns_in(expression: Expression) -> tuple[str, ...]:
    if isinstance(expression, Call):
        return tuple(dict.fromkeys(name for arg in expression.args for name in columns_in(arg)))
    return (expression.column,) if isinstance(expression, Column) else ()


_STRENGTH = {"or": 1, "and": 2, "not": 3, "+": 5, "-": 5, "*": 6, "/": 6, "negate": 7, "^": 8}
_STRENGTH |= dict.fromkeys((*get_args(Comparison), *get_args(TextTest), "in"), 4)


def strength(expression: Expression) -> int:
    """How tightly an expression binds when it is written out; brackets go round a weaker one."""
    if isinstance(expression, Value) and str(expression.value).startswith("-"):
        return _STRENGTH["negate"]
    return _STRENGTH.get(expression.op, 9) if isinstance(expression, Call) else 9


def level_text(value: object) -> str:
    """A cell as the name of a category: 2.0 reads "2", and true reads "TRUE" as it does in R."""
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def in_words(expression: Expression) -> str:
    if isinstance(expression, Column):
        return expression.column
    if isinstance(expression, Value):
        value = expression.value
        return f"{value:.6g}" if isinstance(value, float) else level_text(value)
    op, own = expression.op, strength(expression)
    args = [
        f"({in_words(arg)})" if strength(arg) < own + (place > 0) and own < 9 else in_words(arg)
        for place, arg in enumerate(expression.args)
    ]
    if op == "in":
        more = f" or {len(args) - 9} more" if len(args) > 9 else ""
        return f"{args[0]} is {' or '.join(args[1:9])}{more}"
    if op in ("not", "negate"):
        inner = expression.args[0]
        if isinstance(inner, Call) and inner.op in ("is_missing", "in"):
            return in_words(inner).replace(" is ", " is not ", 1)
        return f"not {args[0]}" if op == "not" else f"−{args[0]}"
    if op in ("is_missing", "is_finite"):
        return f"{args[0]} {op.replace('_', ' ')}"
    if own < 9:
        word = {"==": "is", "!=": "is not", "<=": "≤", ">=": "≥"}.get(op, op.replace("_", " "))
        return f" {word} ".join(args)
    return f"{op}({', '.join(args)})"
