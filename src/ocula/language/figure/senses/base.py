"""A sense is a rule for items of some kinds, which may turn one into another kind."""

from collections.abc import Callable

from ocula.language.figure.items import Item, Spot
from ocula.language.figure.table import Table

Sense = Callable[[Spot, Item, Table], None]

_SENSES: list[tuple[tuple[str, ...], Sense]] = []


def sense(*kinds: str) -> Callable[[Sense], None]:
    return lambda rule: _SENSES.append((kinds, rule))


def settle(items: list[Item], table: Table) -> None:
    """Each item takes the first sense that changes its kind."""
    for item in list(items):
        kind = item.kind
        for kinds, rule in _SENSES:
            if kind in kinds and item.kind == kind:
                rule(Spot(item, items, table), item, table)


def is_several(item: Item) -> bool:
    if item.kind == "levels":
        return bool(item.value.count > 1)
    return item.kind == "class" and len(item.value) > 1
