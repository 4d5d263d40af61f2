"""Sheets, joins, pivots and new names."""

import re
from pathlib import Path

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.definitions.reach import IDLE, Found, rest_of
from ocula.language.figure.items import Item, first_of
from ocula.language.figure.table import Table
from ocula.state.figure import Column
from ocula.state.figure.expressions import level_text
from ocula.wording import listing

_SAMPLE_SHEET = re.compile(
    r"(meta|samples|sample.?(sheet|info)|pheno|coldata).*\.(csv|tsv|txt|xlsx)$", re.IGNORECASE
)


def sheet(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    item = sentence[at]
    return [item], lambda: actions.ChooseSheet(name=item.value)


def join(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    own = [one for one in sentence[at:] if one.kind in ("join", "file", "sheet", "companion")]
    named = first_of(own, "file", "sheet")
    named = named or first_of(own, "companion")
    if named is None or (own[0].kind == "companion" and named.kind != "file"):
        return None
    taken = sentence[at : sentence.index(named) + 1]
    if any(one.kind not in (*IDLE, "join", "file", "sheet", "companion") for one in taken):
        return (
            join(request, sentence, sentence.index(named), table) if named.kind == "file" else None
        )
    key = None
    for one in sentence[sentence.index(named) + 1 :]:
        if one.kind == "companion" and not one.gap:
            taken.append(one)
        elif (
            own[0].kind == "join"
            and one.link in ("on", "by", "with")
            and not one.gap
            and one.kind in ("column", "noun", "unknown", "vague")
        ):
            key = one.value.column if isinstance(one.value, Column) else one.words
            taken.append(one)
        elif key and one.glued and one.kind in ("noun", "vague"):
            taken.append(one)
        else:
            break
    name = _sample_sheet(table) if named.kind == "companion" else named.value
    where = {"sheet" if named.kind == "sheet" else "name": name}
    return taken, lambda: actions.JoinTable(**where, on=key)


def _sample_sheet(table: Table) -> str:
    """The one table beside this one whose name says that it describes samples."""
    own = Path(table.figure.source)
    files = own.parent.iterdir() if own.parent.is_dir() else ()
    names = [path.name for path in files if _SAMPLE_SHEET.search(path.name) and path != own]
    return names[0] if len(names) == 1 else "metadata"


def pivot(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    later = [
        one for one in sentence[at:] if one.kind == "role" and one.value in ("names", "values")
    ]
    own = [sentence[at], *rest_of(sentence, at)]
    for role in later:
        own += sentence[sentence.index(role) :][:2]
    way = next((one.value for one in own if one.kind == "pivot" and one.value), "longer")
    names = [one.value.column for one in own if isinstance(one.value, Column)]
    if any(
        one.kind not in (*IDLE, "pivot", "column", "role", "ncol") and one.role != "definite"
        for one in own
    ):
        return None
    if way == "longer":
        return own, lambda: actions.PivotLonger(columns=tuple(names))
    names.sort(key=table.is_measure)
    if len(names) != 2:
        return None
    return own, lambda: actions.PivotWider(names_from=names[0], values_from=names[1])


def recode(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    item = sentence[at]
    if item.kind == "renaming":
        return [item], lambda: actions.RenameColumn(column=item.value[0], name=item.value[1])
    named, labels, _ = item.value

    def make() -> Action:
        column = named or _coded_column(list(labels), sentence[:at], table)
        renamed = {level_text(old): new for old, new in labels[column]}
        return actions.RecodeValues(column=column, labels=renamed)

    return [item], make


def _coded_column(holders: list[str], earlier: list[Item], table: Table) -> str:
    """Of the columns that have these codes, the one just named, on show, or named elsewhere."""
    said = [item.column for item in table.all_items]
    near, shown = (
        [item.column for item in reversed(earlier)],
        [table.shown("color"), table.shown("x")],
    )
    if name := next((name for name in [*near, *shown, *said] if name in holders), None):
        return name
    if len(holders) > 1:
        raise Unclear(f"Which column has those codes: {listing(holders, 'or')}?")
    return holders[0]
