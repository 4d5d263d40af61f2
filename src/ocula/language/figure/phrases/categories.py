"""A column's categories: one, a list, a span, or some set against others."""

import re
from dataclasses import dataclass
from itertools import accumulate, product

from ocula.language.figure.phrases.base import Phrasebook
from ocula.language.figure.phrases.conditions import within
from ocula.state.figure import Column
from ocula.state.figure.expressions import Scalar

Holders = dict[str, tuple[Scalar, ...]]
"""The columns that have a category, each with its own spelling of it."""


@dataclass(frozen=True)
class Levels:
    holders: Holders
    pairs: tuple[tuple[int, int], ...] = ()
    """The places of those that were set against each other."""
    excluded: bool = False

    @property
    def count(self) -> int:
        return min(map(len, self.holders.values()))


def add_phrases(book: Phrasebook) -> None:
    rule = book.rule
    book.category(
        "besides",
        {
            "and": ", [and|or] | and|or|/|+",
            "vs": "vs|versus|against|v | [significantly] (different|differ|differs) from",
        },
    )
    rule("any_level", "<value:level> | <value:code>", lambda value: value)
    rule("other_level", "[<column>] <value:any_level>", lambda value: value)
    more = "{<+joins:besides> <+each:other_level>}"
    rule("levels", f"<+each:level> {more}", _levels)
    rule(
        "levels",
        "!<number> <+each:code> <+joins:besides> <+each:other_level> " + more,
        _levels,
        cost=0.9,
    )
    rule("levels", "&i <+each:code> with|to <+each:other_level>", _levels, joins=("vs",), cost=0.9)
    book.category(
        "is_or_not",
        {
            False: "= [=] | == | is|are|equals|of | [is] equal to | is either|in",
            True: "!= | is|are not | other than",
        },
    )
    rule("levels", f"<value:column> [<excluded:is_or_not>] <+each:any_level> {more}", _levels)
    rule("levels", "!(<number> | no) <+each:code> <value:column>", _levels, cost=0.4)
    rule("levels", f"<+each:level> {more} <value:column>", _levels, cost=0.4)
    rule("time_unit", "h|hr|hrs|hour|hours|d|day|days|week|weeks|wk|month|months|min|minutes")
    moments = (
        "<+each:moment> [<time_unit>] {<+joins:besides> [<time_unit>] <+each:moment> [<time_unit>]}"
    )
    rule(
        "levels",
        f"&(<number> {{<besides> <number>}} <time_unit> | baseline) {moments} [<value:column>]",
        _levels,
    )
    rule("levels", f"(<time_unit> | t [=]) {moments}", _levels)
    rule("levels", f"<value:column> [=] {moments}", _levels, cost=0.01)
    rule(
        "levels",
        "<+each:end_moment> <value:column> ['(' <number> [<time_unit>] ')']",
        _levels,
        cost=-0.1,
    )
    rule(
        "test",
        "from <value:numeric> <low:amount> to [<numeric>] <high:amount>",
        lambda value, low, high: within(value, ((">=", low), ("<=", high))),
    )
    rule("levels", "<+each:happened>", _levels, cost=0.5)
    book.build(
        "level_span",
        "(<value:column> | !<number>) (<first:any_level> to|through|- [<column>] <last:any_level>"
        " | <first:any_level> <op:or_beyond> !than)",
        _span,
        cost=0.996,
    )
    book.build("levels", "<value:levels>", cost=0.995)


def _levels(
    each: tuple[Holders, ...],
    joins: tuple[str, ...] = (),
    value: Column | None = None,
    excluded: bool = False,
) -> Levels | None:
    shared = [name for name in each[0] if all(name in holders for holders in each)]
    shared = [name for name in shared if value is None or name == value.column]
    if not shared:
        return None
    holders = {name: tuple(one for found in each for one in found[name]) for name in shared}
    ends = list(accumulate(len(found[shared[0]]) for found in each))
    places = [
        range(end - len(found[shared[0]]), end) for found, end in zip(each, ends, strict=True)
    ]
    sides = (product(places[at], places[at + 1]) for at, join in enumerate(joins) if join == "vs")
    pairs = tuple(pair for side in sides for pair in side)
    if joins.count("vs") == 1 and joins[-1] == "vs":  # "A and B against C"
        pairs = tuple(product(range(places[-1].start), places[-1]))
    return Levels(holders, pairs, excluded)


def _span(
    first: Holders, last: Holders | None = None, op: str = "", value: Column | None = None
) -> tuple[str, Scalar | None, Scalar | None] | None:
    """ "Stages I to III", "chr1-5" and "grade II or higher": the column, and each end."""
    names = [name for name in first if name in (last or first)]
    for name in (name for name in names if value is None or name == value.column):
        ends = first[name][0], (last or first)[name][0]
        ranked = all(isinstance(end, str) and re.search(r"(\d|\b[IVX]+)$", end) for end in ends)
        if ranked and (op or ends[0] != ends[1]):
            return name, None if op == "<=" else ends[0], None if op == ">=" else ends[1]
    return None


def in_sequence(one: Holders, after: bool, other: Holders) -> Levels | None:
    return _levels((other, one) if after else (one, other))
