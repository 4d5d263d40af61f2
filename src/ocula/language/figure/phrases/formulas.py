"""Columns and formulas.

The open table supplies `exact` and `near` (columns), `numeric`, `level` and `code` (a category
that is only one beside its column or its fellows, such as 2, B or "yes").
"""

import re
from typing import Any

from ocula.analysis.tables.usual import key
from ocula.language.figure.phrases.base import Phrasebook
from ocula.language.figure.phrases.conditions import add_comparisons
from ocula.state.figure import Call, Column, Expression, Value, call
from ocula.state.figure.expressions import columns_in


def add_phrases(book: Phrasebook) -> None:
    _add_formulas(book)
    add_comparisons(book)
    book.build("column", "<value:exact>", cost=0.99)
    book.build(
        "column",
        "<value:numeric> statistic|statistics",
        lambda value: value if len(value.column) < 5 else None,
    )
    book.build("column", "<value:near>", cost=1.015)
    book.build("column", "<value:formula>", lambda value: value if _is_formula(value) else None)
    book.build("columns", "<first:exact> to|through|: <last:exact>", _run_of_columns, cost=0.9)
    book.build("column", "<value:p_sort> [p] [one|ones|value|values]", cost=0.995)
    book.build("made", "<value:made>")
    book.build("number", "<value:figure>", cost=1.001)
    book.build("text", "<value:quoted>", cost=1.1)


def _run_of_columns(first: Column, last: Column) -> tuple[str, str] | None:
    stems = {re.sub(r"\d+$", "#", one.column) for one in (first, last)}
    return (first.column, last.column) if len(stems) == 1 and first != last else None


def _is_formula(value: Expression) -> bool:
    return isinstance(value, Call) and bool(columns_in(value))


def _add_formulas(book: Phrasebook) -> None:
    rule = book.rule
    rule("column", "<value:exact>", lambda value: value)
    rule("column", "<value:near>", lambda value: value, cost=0.015)
    rule("figure", "<n:number>", lambda n: n)
    rule(
        "figure",
        "[<n:number> x|*] 10 ('^' | * *) ['('] <power:number> [')']",
        lambda power, n=1.0: float(f"{n}e{power:.0f}") if abs(power) < 300 else None,
    )
    book.category(
        "logarithm",
        {
            "log10": "log10 | log|logarithm [base|_] 10 | base 10 log|logarithm | common logarithm",
            "log2": "log2 | log|logarithm [base|_] 2 | base 2 log|logarithm",
            "log": "ln | natural log|logarithm",
            "any": "log|logarithm|logged",
        },
    )
    book.category(
        "function",
        {
            "abs": "abs|absolute [value|values] | magnitude",
            "sqrt": "sqrt | square root",
            "zscore": "z score|scores|scored | zscore|zscores|standardized",
            "exp": "exp &'(' | exponential",
        },
    )
    rule("function", "<op:logarithm>", lambda op: op)
    rule("function", "-|negative|minus|neg <op:logarithm>", lambda op: f"-{op}")
    rule("operand", "<value:numeric>", lambda value: value, cost=0.02)
    rule("operand", "<n:figure>", lambda n: Value(value=n))
    rule("operand", "'(' <value:formula> ')'", lambda value: value, cost=3)
    rule("operand", "'|' <value:formula> '|'", lambda value: call("abs", value))
    rule("operand", "<value:numeric> squared", lambda value: call("^", value, 2), cost=0.1)
    rule(
        "operand",
        "<op:function> [transformed | [transformation|transform|value|values] of]"
        " (<value:operand> | '(' <value:formula> ')')",
        _applied,
        cost=0.1,
    )
    rule(
        "operand",
        "ratio (of|between) <one:operand> to|and|over <other:operand>"
        " | <one:numeric> to|/|: <other:numeric> ratio",
        lambda one, other: call("/", one, other),
    )
    rule(
        "operand",
        "difference between|of <one:numeric> and|minus <other:numeric>",
        lambda one, other: call("-", one, other),
    )
    rule(
        "operand",
        "product of <one:numeric> and <other:numeric>",
        lambda one, other: call("*", one, other),
    )
    rule(
        "operand",
        "divide|dividing <one:numeric> by <other:operand>",
        lambda one, other: call("/", one, other),
    )
    rule(
        "operand",
        "multiply|multiplying <one:numeric> by|and <other:operand>",
        lambda one, other: call("*", one, other),
    )
    rule(
        "operand",
        "subtract|subtracting <other:operand> from <one:numeric>",
        lambda one, other: call("-", one, other),
    )
    book.category("product", {"*": "*|times | multiplied by", "/": "/|÷ | divided by", "^": "'^'"})
    book.category("sum", {"+": "+|plus", "-": "-|minus"})
    rule("operator", "<op:product> | <op:sum>", lambda op: op)
    rule("formula", "<+terms:operand> {<+ops:operator> <+terms:operand>}", _combined)
    book.category("across", {"row_mean": "mean|average", "row_sum": "sum|total"})
    rule(
        "operand",
        "<op:across> of <+terms:numeric> {, <+terms:numeric>} [,] and <+terms:numeric>"
        " &(vs|versus|against)",
        lambda op, terms: call(op, *terms),
    )
    rule("formula", "<op:function> of <value:quotient>", _applied, cost=-0.01)
    rule(
        "quotient",
        "<one:numeric> (/|over | divided by) <other:numeric>",
        lambda one, other: call("/", one, other),
    )
    rule("measure", "<value:formula>", lambda value: value if columns_in(value) else None)


def _applied(op: str, value: Expression) -> Expression | None:
    if not columns_in(value):
        return None
    name = op.lstrip("-").replace("any", "log10")
    logged = isinstance(value, Column) and key(value.column).startswith(("log", "lfc", "avglog"))
    # "log2 of the fold change" is the column of log fold changes itself.
    inner = value if logged and name.startswith("log") else call(name, value)  # type: ignore[arg-type]
    return call("negate", inner) if op.startswith("-") else inner


def _combined(terms: tuple[Expression, ...], ops: tuple[Any, ...] = ()) -> Expression | None:
    if len(ops) > 12:
        return None
    values, signs = list(terms), list(ops)
    for strongest in ("^", "*/", "+-"):
        while (at := next((i for i, op in enumerate(signs) if op in strongest), None)) is not None:
            values[at : at + 2] = [call(signs.pop(at), *values[at : at + 2])]
    return values[0]
