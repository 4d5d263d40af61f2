"""Columns worked out from others."""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from ocula.actions import figure as actions
from ocula.language.figure.definitions.bins import cut
from ocula.language.figure.definitions.groups import by_cases
from ocula.language.figure.definitions.reach import IDLE, TESTS, Found, rest_of
from ocula.language.figure.items import Item, has
from ocula.language.figure.table import Table
from ocula.state.figure import Call, Column, call, col
from ocula.state.figure.expressions import in_words


def define(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    own = [sentence[at], *rest_of(sentence, at)]
    name = next((one.value for one in own if one.kind == "define" and one.value), None)
    if (
        not has(own[1:2], *TESTS, "column", "cuts")
        and at
        and sentence[at - 1].kind == "column"
        and name
    ):
        formula = sentence[at - 1]
        if not isinstance(formula.value, Column):
            return [formula, sentence[at]], lambda: actions.DeriveColumn(
                name=name, value=formula.value
            )
    if place := next(
        (i for i, one in enumerate(own) if one.kind in ("cuts", "high_low", "bin")), 0
    ):
        found = cut(request, sentence, at + place, table)
        if found and not has(own, *TESTS):
            binned = found[1]
            return [sentence[at], *found[0]], lambda: binned().but(
                **({"name": name} if name else {})
            )
    if has(own, *TESTS):
        return by_cases(request, own, name, table)
    formula = next((one for one in own if one.kind == "column"), sentence[at])
    taken = own[: own.index(formula) + 1]
    across = next(
        (
            one
            for one in taken
            if one.kind == "statistic" and one.value in ("mean", "sum", "max", "min")
        ),
        None,
    )
    if formula.kind != "column" or any(
        one.kind not in IDLE and one is not across for one in taken[:-1]
    ):
        return None
    if across:
        taken += takewhile(
            lambda one: one.kind == "column" and one.gap in (",", "and"), own[len(taken) :]
        )
        terms = [
            col(name)
            for one in taken
            if isinstance(one.value, Column)
            for name in table.ties.get(one.value.column, [one.value.column])
        ]
        op: Any = f"row_{across.value}" if len(terms) > 1 else across.value
        formula = replace(formula, value=call(op, *terms))
    later = own[len(taken) :]
    taken += later[:1] if later and later[0].kind == "define" else []
    by = [one for one in later[:1] if one.link in ("each", "in") and isinstance(one.value, Column)]
    within_ = tuple(one.value.column for one in by)
    return taken + by, lambda: actions.DeriveColumn(name=name, value=formula.value, by=within_)


def transform(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    item, after = sentence[at], sentence[at + 1 : at + 3]
    function = {"any": "log10", "-log10": "neg_log10"}.get(item.value[0], item.value[0])
    one = (
        bool(after)
        and isinstance(after[0].value, Column)
        and after[0].value.column in table.data.measurements
    )
    if (
        not one
        or table.is_stacked
        or has(after[1:], "column", "offset")
        or function in ("exp", "-any")
    ):
        return None
    return [item, after[0]], lambda: actions.TransformColumn(
        function=function, columns=after[0].value.column, offset=item.value[1]
    )


def convert(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    name, value = sentence[at].value
    return [sentence[at]], lambda: actions.DeriveColumn(name=name, value=value)


def within_groups(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    """ "Calculate the z-score of activity within each pathway", with no name for it."""
    item, after = sentence[at], sentence[at + 1 : at + 2]
    if not isinstance(item.value, Call) or item.verb != "calculate":
        return None
    by = [one for one in after if one.column and one.lead.startswith(("within", "per", "for each"))]
    by = by if item.value.op == "zscore" else []
    if has(sentence[at:], "define"):
        return None
    return [item, *by], lambda: actions.DeriveColumn(
        name=in_words(item.value), value=item.value, by=tuple(one.column for one in by)
    )
