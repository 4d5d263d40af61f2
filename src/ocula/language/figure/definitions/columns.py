"""Columns worked out from others."""

from functools import partial
from itertools import takewhile
from typing import Any

from ocula.actions import figure as actions
from ocula.language.figure.definitions.bins import cut
from ocula.language.figure.definitions.groups import by_cases
from ocula.language.figure.definitions.reach import IDLE, TESTS, Found, rest_of
from ocula.language.figure.items import Item, first_of, has
from ocula.language.figure.table import Table
from ocula.state.figure import Call, call, col
from ocula.state.figure.expressions import in_words


def define(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    own = [sentence[at], *rest_of(sentence, at)]
    name = next((one.value for one in own if one.kind == "define" and one.value), None)
    before = (
        sentence[at - 1] if at and name and not has(own[1:2], *TESTS, "column", "cuts") else None
    )
    if before and before.kind == "column" and not before.column:  # "a / b, and call it ratio"
        return [before, sentence[at]], partial(actions.DeriveColumn, name=name, value=before.value)
    if has(own, *TESTS):
        return by_cases(request, own, name, table)
    cuts = first_of(own, "cuts", "high_low", "bin")
    if cuts and (found := cut(request, sentence, sentence.index(cuts), table)):
        words, binned = found
        return [sentence[at], *words], lambda: binned().but(**({"name": name} if name else {}))
    return _by_formula(own, name, table)


def _by_formula(own: list[Item], name: str | None, table: Table) -> Found:
    if (formula := first_of(own, "column")) is None:
        return None
    taken, value = own[: own.index(formula) + 1], formula.value
    across = next(
        (one for one in taken if one.means("statistic", "mean", "sum", "max", "min")), None
    )
    if any(one.kind not in IDLE and one is not across for one in taken[:-1]):
        return None
    if across:
        taken += takewhile(lambda one: one.column and one.gap in (",", "and"), own[len(taken) :])
        names = (one.column for one in taken if one.column)
        terms = [col(tied) for name in names for tied in table.ties.get(name, [name])]
        op: Any = f"row_{across.value}" if len(terms) > 1 else across.value
        value = call(op, *terms or [value])
    after = own[len(taken) :][:1]
    by = tuple(one.column for one in after if one.column and one.link in ("each", "in"))
    taken += after if by or has(after, "define") else []
    return taken, partial(actions.DeriveColumn, name=name, value=value, by=by)


def transform(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    """Of one column. Several are transformed once the plot has stacked them."""
    (op, offset), after = sentence[at].value, sentence[at + 1 : at + 3]
    if not after or after[0].column not in table.data.measurements or table.is_stacked:
        return None
    if has(after[1:], "column", "offset") or op == "exp":
        return None
    function = {"any": "log10", "-any": "neg_log10", "-log10": "neg_log10"}.get(op, op)
    return [sentence[at], after[0]], lambda: actions.TransformColumn(
        function=function, columns=(after[0].column,), offset=offset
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
