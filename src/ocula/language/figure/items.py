"""A request as a row of items, each knowing the small words that led up to it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from ocula.language.figure.table import Table
from ocula.state.figure import Column

_QUOTATION = re.compile(
    r"""  "[^"]*" | “[^”]*” | `[^`]*` | ['‘](?:[^'’]|\w['’]\w)*['’]  """, re.VERBOSE
)
STRONG_LINKS = ("by", "each", "vs")

BY = ("by", "each")
ROWS = ("condition", "levels", "class", "bound", "missing", "search", "fold")
"""The kinds of item that pick out rows."""


@dataclass(eq=False)
class Item:
    kind: str
    value: Any
    text: str
    start: int
    end: int
    link: str = ""
    """The preposition before it."""
    lead: str = ""
    """The same, as it was typed."""
    gap: str = ""
    """The punctuation or conjunction before it."""
    paused: bool = False
    """Whether there is a comma in that."""
    verb: str = ""
    """The verb just before it."""
    mood: str = ""
    """The last verb so far in its sentence."""
    sentence: int = 0
    clause: int = 0
    role: str = ""
    negated: bool = False
    only: bool = False
    optional: bool = False
    """Whether it was said in passing, so that nothing is lost if it goes unused."""
    refers: bool = False
    """Whether a pronoun leads up to it."""
    topic: bool = False
    """Whether something is said of it, rather than asked of it."""
    about: str | None = None
    """The column or place that it was said of."""
    used: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def glued(self) -> bool:
        return not (self.link or self.gap or self.verb)

    @property
    def said(self) -> str:
        return self.text.lower()

    @property
    def plural(self) -> bool:
        return self.text.endswith("s")

    @property
    def column(self) -> str:
        """Its column's name, if it is a column and not a formula."""
        return self.value.column if self.kind == "column" and isinstance(self.value, Column) else ""

    @property
    def quoted(self) -> bool:
        return bool(_QUOTATION.fullmatch(self.text))

    @property
    def words(self) -> str:
        return self.text[1:-1] if self.quoted else self.text

    def means(self, kind: str, *values: Any) -> bool:
        return self.kind == kind and self.value in values

    def becomes(self, kind: str, value: Any) -> None:
        self.kind, self.value = kind, value


def without(items: list[Item], gone: Iterable[Item]) -> list[Item]:
    """The rest, each taking over what led up to the items that went before it."""
    dropped = set(gone)
    for item, after in pairwise(items):
        if item in dropped and item.sentence == after.sentence:
            if not (after.gap or after.verb) and (not after.link or item.link in STRONG_LINKS):
                after.link = item.link or after.link
            after.verb = after.verb or ("" if after.gap else item.verb)
            after.gap = after.gap if after.gap not in ("", ")") else item.gap or after.gap
            after.paused |= item.paused and after.gap == item.gap
            after.refers |= item.refers or item.kind == "pronoun"
    return [item for item in items if item not in dropped]


def words_of(request: str, items: Iterable[Item]) -> str:
    """The stretch of the request that these items lie in."""
    own = [item for item in items if item.text]
    if not own:
        return ""
    return request[min(item.start for item in own) : max(item.end for item in own)]


def following(items: list[Item], item: Item, whole_sentence: bool = False) -> Iterator[Item]:
    for later in items[items.index(item) + 1 :]:
        if later.sentence != item.sentence or (later.clause != item.clause and not whole_sentence):
            return
        if not later.used:
            yield later


def preceding(items: list[Item], item: Item, whole_sentence: bool = False) -> Iterator[Item]:
    for earlier in reversed(items[: items.index(item)]):
        if earlier.sentence != item.sentence or (
            earlier.clause != item.clause and not whole_sentence
        ):
            return
        if not earlier.used:
            yield earlier


def has(items: Iterable[Item], *kinds: str) -> bool:
    return any(item.kind in kinds for item in items)


def first_of(items: Iterable[Item], *kinds: str) -> Item | None:
    return next((item for item in items if item.kind in kinds), None)


@dataclass(frozen=True)
class Spot:
    """An item among its neighbours. One that is not there is a blank item, of no kind."""

    item: Item
    items: list[Item]
    table: Table

    @property
    def later(self) -> list[Item]:
        """The rest of its clause."""
        return list(following(self.items, self.item))

    @property
    def earlier(self) -> list[Item]:
        """The start of its clause, nearest first."""
        return list(preceding(self.items, self.item))

    @property
    def rest_of_sentence(self) -> list[Item]:
        return list(following(self.items, self.item, whole_sentence=True))

    @property
    def start_of_sentence(self) -> list[Item]:
        return list(preceding(self.items, self.item, whole_sentence=True))

    @property
    def clause(self) -> list[Item]:
        return [*reversed(self.earlier), *self.later]

    @property
    def sentence(self) -> list[Item]:
        return [*reversed(self.start_of_sentence), *self.rest_of_sentence]

    @property
    def after(self) -> Item:
        return next(following(self.items, self.item), None) or blank()

    @property
    def before(self) -> Item:
        return next(preceding(self.items, self.item), None) or blank()

    @property
    def last(self) -> Item:
        """The item before it, across any punctuation."""
        at = self.items.index(self.item)
        return self.items[at - 1] if at else blank()

    @property
    def next(self) -> Item:
        """The item after it, across any punctuation."""
        return next(iter(self.items[self.items.index(self.item) + 1 :]), None) or blank()

    @property
    def others(self) -> list[Item]:
        return [one for one in self.items if one is not self.item]

    def at(self, item: Item) -> "Spot":
        return replace(self, item=item)

    def lead_with(self, kind: str, value: Any) -> None:
        """Puts before the item a subject that went without saying."""
        item = self.item
        head = replace(item, kind=kind, value=value, text="", end=item.start, notes=[])
        self.items.insert(self.items.index(item), head)
        item.gap = item.verb = ""


def blank() -> Item:
    return Item("", None, "", 0, 0, sentence=-1)


def spots(items: list[Item], table: Table, *kinds: str) -> Iterator[Spot]:
    """Each item of these kinds, as it is when its turn comes."""
    return (Spot(item, items, table) for item in list(items) if item.kind in kinds)
