"""Conditions on columns: comparisons, fold changes and tests of text."""

import math
from typing import Any

from ocula.analysis.tables.usual import is_p_value
from ocula.language.figure.phrases.base import Phrasebook
from ocula.state.figure import Column, Expression, call

_CONTRARY = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def add_comparisons(book: Phrasebook) -> None:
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
