"""Steps that give the table new columns or names. They go first, as later words may use those."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.language.figure.definitions import bins, columns, groups, tables
from ocula.language.figure.definitions.reach import Found
from ocula.language.figure.items import Item
from ocula.language.figure.table import Table


@dataclass
class Step:
    items: list[Item]
    """The words that it takes out of the request."""
    run: Callable[[], None]


def first(request: str, items: list[Item], table: Table) -> Step | None:
    for _, own in groupby(items, key=lambda item: item.sentence):
        sentence = list(own)
        for at, item in enumerate(sentence):
            for kinds, find in _FINDERS:
                if item.kind in kinds and (found := find(request, sentence, at, table)):
                    return _step(*found, table)
    return None


def _step(items: list[Item], make: Callable[[], Action], table: Table) -> Step:
    def run() -> None:
        action, before = make(), set(table.columns)
        table.draft.apply(action)
        fresh = [
            name for name in table.columns if name not in before and not table.columns[name].made
        ]
        if isinstance(action, actions.RecodeValues):
            table.made += [action.column] if action.column and action.column in words(items) else []
        elif isinstance(action, actions.TransformColumn):
            table.made += action.columns
        elif isinstance(action, _MAKERS):
            table.made.append(
                action.name or [*fresh, *(n for n in table.columns if n not in before)][0]
            )

    def words(own: list[Item]) -> list[str]:
        return [item.value[0] for item in own if item.value[2]]

    return Step(items, run)


_MAKERS = (actions.DeriveColumn, actions.CategorizeRows, actions.BinColumn, actions.ClusterRows)


_FINDERS: tuple[tuple[tuple[str, ...], Callable[[str, list[Item], int, Table], Found]], ...] = (
    (("join", "file", "companion"), tables.join),
    (("sheet",), tables.sheet),
    (("pivot",), tables.pivot),
    (("recoding", "renaming"), tables.recode),
    (("conversion",), columns.convert),
    (("transformation",), columns.transform),
    (("define",), columns.define),
    (("column",), columns.within_groups),
    (("split_at",), bins.split_at),
    (("cuts", "high_low", "bin"), bins.cut),
    (("condition", "bound", "range"), groups.grouped),
)
