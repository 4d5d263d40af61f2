"""Columns, formulas and conditions.

The open table supplies `exact` and `near` (columns), `numeric`, `level` and `code` (a category
that is only one beside its column or its fellows, such as 2, B or "yes").
"""

import math
import re
from typing import Any

from ocula.analysis.tables.usual import is_p_value, key
from ocula.language.figure.phrases.base import Phrasebook
from ocula.state.figure import Call, Column, Expression, Value, call
from ocula.state.figure.expressions import columns_in

_CONTRARY = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def add_phrases(book: Phrasebook) -> None:
    _add_formulas(book)
    _add_comparisons(book)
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


def _add_comparisons(book: Phrasebook) -> None:
    rule = book.rule
    more = "greater|more|higher|larger|bigger|longer|later|older"
    less = "less|lower|smaller|fewer|shorter|earlier|younger"
    book.category(
        "than",
        {
            ">": f"> | {more} than | above|over|exceeding|exceeds|exceed|beyond|after|past",
            "<": f"< | {less} than | below|under|before",
            ">=": f">= | = > | at least | {more} than or equal to | at or above | no|not less than",
            "<=": f"<= | at most | up to | {less} than or equal to | at or below"
            f" | no|not {more} than | not exceeding",
        },
    )
    book.category(
        "or_beyond", {">=": f"or|and {more}|above|over|up", "<=": f"or|and {less}|below|under"}
    )
    rule("unit", "years|year|yrs [old | of age] | days|months|weeks|hours|h|hrs|mm|cm|kg|bp|mg")
    rule("amount", "[±| + / - | plus or minus] <n:figure> [<unit>]", lambda n: n)
    rule("amount", "<n:percent>", lambda n: n)
    book.category("multiple", {1e3: "kb|k", 1e6: "mb"})
    rule("amount", "<n:figure> <by:multiple>", lambda n, by: n * by)
    rule("bound", "<op:than> <n:amount>", lambda op, n: ((op, n),))
    rule("bound", "<n:amount> <op:or_beyond> !than", lambda op, n: ((op, n),))
    rule("bound", "not <op:than> <n:amount>", lambda op, n: ((_CONTRARY[op], n),), cost=0.1)
    rule(
        "test",
        "<value:measure> <has> outside [of] [range] <span:span>",
        lambda value, span: call("not", between(value, span)),
    )
    rule("bound", "<op:than> <n:count> s", lambda op, n: ((op, n),))
    rule("bound", "first <n:number> h|hrs|hours|days|weeks", lambda n: (("<=", n),), cost=-0.1)
    rule("bound", "<n:amount> + !<operand>", lambda n: ((">=", n),))
    rule(
        "span",
        "between <low:amount> and <high:amount> | [from] <low:amount> to|-|through <high:amount>"
        " | <low:amount> . . [.] <high:amount>"
        " | '[' <low:amount> , <high:amount> ']' | [c] '(' <low:amount> , <high:amount> ')'",
        lambda low, high: (low, high),
    )
    book.build("range", "<value:span> [inclusive]")
    book.build("bound", "<value:bound> | <value:bounds>")
    rule("bounds", "<one:bound> and|but <other:bound>", lambda one, other: one + other)

    rule("has", "[value|values|score|scores|level|levels] [is|are|was|were|of|being]")
    rule("test", "<value:measure> <has> (<bounds:bound> | <bounds:bounds>)", within)
    rule(
        "test",
        "<value:measure> <has> <one:bound> or <other:bound>",
        lambda value, one, other: call("or", within(value, one), within(value, other)),
    )
    rule(
        "test",
        "<value:measure> <has> [in range [of]] <span:span> [inclusive]",
        lambda value, span: between(value, span),
        cost=0.05,
    )
    rule(
        "test",
        "<n:amount> <op:than> <value:measure> <bounds:bound>",
        lambda n, op, value, bounds: within(value, ((_MIRRORED[op], n), *bounds)),
    )
    rule(
        "test",
        "(<bounds:bound> | <bounds:bounds>) [positive|in|of|on] <value:numeric> !<bound>",
        within,
        cost=0.3,
    )
    rule(
        "test",
        "<value:measure> <has> !(over|after|before|past) <op:than> <other:measure>",
        lambda value, op, other: call(op, value, other),
        cost=0.3,
    )
    book.category("center", {"mean": "mean|average", "median": "median"})
    rule(
        "test",
        "<value:measure> <has> <op:than> <how:center> | <op:than> <how:center> <value:numeric>",
        lambda value, op, how: call(op, value, call(how, value)),
    )
    rule(
        "test",
        "<value:measure> <has> <op:than> <n:count> th|st|nd|rd percentile",
        lambda value, op, n: call(op, value, call("quantile", value, n / 100)),
    )
    book.category(
        "equal",
        {
            "==": "= [=] | == | is|equals|of|at | [is] equal to",
            "!=": "!= | is not | [is] not equal to",
        },
    )
    rule(
        "test",
        "<value:measure> <op:equal> <n:amount>",
        _equal,
        cost=0.1,
    )
    rule("test", "<value:measure> !one <n:amount>", _equal, cost=0.3)
    rule(
        "test",
        "<value:measure> [=|of|at] <+ns:amount> {, <+ns:amount>} [,] and|or <+ns:amount>",
        lambda value, ns: call("in", value, *ns),
        cost=0.3,
    )
    rule(
        "test",
        "<value:numeric> <has> <bounds:bound> '(' <sort:p_sort> ')'"
        " | <value:numeric> '(' <sort:p_sort> ')' <has> <bounds:bound>",
        lambda value, bounds, sort: within(sort, bounds) if is_p_value(value.column) else None,
    )
    rule(
        "test",
        "<op:than> <value:numeric> [of|=] <n:amount>",
        lambda op, value, n: call(op, value, n),
        cost=0.2,
    )
    rule(
        "test",
        "<n:percent> <value:numeric>",
        lambda value, n: call("<", value, n) if is_p_value(value.column) else None,
    )
    rule(
        "test",
        "<value:numeric> [cutoff|threshold] to <n:amount> !(to|-)",
        lambda value, n: call("<", value, n) if is_p_value(value.column) and n < 1 else None,
    )
    book.category("sign", {">": "positive", "<": "negative"})
    rule(
        "test",
        "<op:sign> <value:numeric> | <value:numeric> is|are <op:sign>",
        lambda op, value: call(op, value, 0),
        cost=0.2,
    )
    rule("test", "nonzero|(non zero) <value:numeric>", lambda value: call("!=", value, 0))
    rule("test", "zero <value:numeric>", lambda value: call("==", value, 0))
    _add_fold_changes(book)
    _add_text_tests(book)
    book.category("logic", {"and": "and [and|with] | but", "or": "or | '|' ['|']"})
    rule("condition", "<+tests:test> {<+ops:logic> <+tests:test>}", joined)
    book.build("condition", "<value:condition>")


def within(value: Expression, bounds: tuple[tuple[Any, float], ...]) -> Expression:
    tests = [call(op, value, n) for op, n in bounds]
    return tests[0] if len(tests) == 1 else call("and", *tests)


def _equal(value: Expression, n: float, op: Any = "==") -> Expression:
    """ "At an FDR of 5%" is a cut-off."""
    cutoff = isinstance(value, Column) and is_p_value(value.column) and 0 < n < 1
    return call("<" if cutoff and op == "==" else op, value, n)


def between(value: Expression, ends: tuple[float, float]) -> Expression:
    return within(value, ((">=", min(ends)), ("<=", max(ends))))


def joined(tests: tuple[Expression, ...], ops: tuple[str, ...] = ()) -> Expression:
    """`and` binds more tightly than `or`."""
    runs = [[tests[0]]]
    for op, test in zip(ops, tests[1:], strict=True):
        if op == "or":
            runs.append([])
        runs[-1].append(test)
    either = [run[0] if len(run) == 1 else call("and", *run) for run in runs]
    return either[0] if len(either) == 1 else call("or", *either)


def _add_fold_changes(book: Phrasebook) -> None:
    """`unlogged` is a column of log2 fold changes that was called a plain fold change."""

    def beyond(value: Expression, n: float, op: Any = ">", both: bool = False) -> Expression | None:
        if n <= 1 and not (0 < n < 1 and op[0] == "<"):
            return None
        return call(op, call("abs", value) if both else value, round(math.log2(n), 4))

    rule = book.rule
    rule("test", "<value:unlogged> <has> <op:than> <n:amount> [fold|x]", beyond, cost=-0.01)
    rule(
        "test",
        "(abs|absolute <value:unlogged> | '|' <value:unlogged> '|' | abs '(' <value:unlogged> ')')"
        " <has> <op:than> <n:amount> [fold|x]",
        beyond,
        cost=-0.01,
        both=True,
    )
    rule("test", "<op:than> <n:amount> <value:unlogged>", beyond, cost=-0.01, both=True)
    book.build(
        "fold",
        "[<than>] <n:amount> fold [change|changes|changed|difference] | twofold",
        lambda n=2.0: round(math.log2(n), 4) if n >= 1 else None,
    )


def _add_text_tests(book: Phrasebook) -> None:
    rule = book.rule
    rule("absent", "missing|na|nas|nan|null|blank|empty|unknown [value|values|data|entries]")
    rule(
        "test",
        "<value:column> [value|values] [is|are] <absent> | <absent> [for|in|of] <value:column>"
        " | <value:column> (contains|has|includes) [some|several|many|few] <absent>",
        lambda value: call("is_missing", value),
    )
    rule(
        "test",
        "<value:column> [is|are] (not <absent> | known|available|recorded)"
        " | (non <absent> | known) <value:column>",
        lambda value: call("not", call("is_missing", value)),
    )
    rule(
        "test",
        "<noun> [that|which|who] ((have|has|with|having) no | without|lacking|lack | (don't"
        " | do not) have) <value:column> !<bound>",
        lambda value: call("is_missing", value),
    )
    rule(
        "test",
        "<noun> [that|which|who] have|has <value:column> &($|.|,|and)",
        lambda value: call("not", call("is_missing", value)),
        cost=0.5,
    )
    book.say("missing", "<absent> | incomplete")
    book.category(
        "searches",
        {
            "contains": "contains|containing|contain|mentions|mentioning|mention|matching|matches",
            "starts_with": "starts|starting|start|begins|beginning|begin with",
            "ends_with": "ends|ending|end with|in",
        },
    )
    book.build(
        "search",
        "[[whose] <value:column>] [whose name|names] [that|which] <op:searches> [word|text|string]"
        " (<text:quoted> | !(some|several|many|no|non|<absent>|<column>) <text:word>)",
        lambda op, text, value=None: (op, value, str(text)),
        cost=0.2,
    )
