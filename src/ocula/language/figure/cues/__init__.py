"""Words that only make sense with a neighbour: "colour … by sex", "size … 3", "no …"."""

from ocula.language.figure import senses
from ocula.language.figure.cues import (
    names,
    numbers,
    rankings,
    roles,
    scope,
    subjects,
    tallies,
)
from ocula.language.figure.cues.rankings import Ranking
from ocula.language.figure.items import Item, without
from ocula.language.figure.table import Table

__all__ = ["Ranking", "bind"]

_STEPS = (
    names.bind_nouns,
    names.bind_flags,
    rankings.bind,
    tallies.bind,
    names.pass_links,
    numbers.bind,
    roles.bind,
    roles.bind_scales,
    scope.bind_negations,
    scope.bind_lists,
)


def bind(items: list[Item], table: Table) -> list[Item]:
    """The items that are left once each cue has marked the item that it speaks of."""
    items = [one for item in items for one in names.spelt_out(item, table)]
    senses.settle(items, table)
    subjects.supply(items, table)
    items = without(items, [item for item in items if _is_idle(item, items)])
    for step in _STEPS:
        step(items, table)
        items = without(items, [item for item in items if item.used])
    return items


def _is_idle(item: Item, items: list[Item]) -> bool:
    """A filler is kept where it is all that follows "by", so that the lack is reported."""
    if item.kind not in ("filler", "pronoun"):
        return False
    after = items[items.index(item) + 1 :][:1]
    dangles = item.link in ("by", "each", "vs") and item.kind == "filler"
    return not dangles or bool(after and not after[0].gap)
