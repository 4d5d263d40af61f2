"""Giving each detail to the thing that it describes: "red" to the points, "log" to an axis."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ocula.language.figure.items import ROWS, Item, first_of, following, has, preceding


def _kinds(words: str) -> frozenset[str]:
    return frozenset(words.split())


_STYLE = _kinds(
    "color size factor thickness breadth opacity fade shape line_type width face jitter vague_size"
)
_TYPE = _kinds("size factor face typeface vague_size")
_ROWS = frozenset(ROWS)
_DATA = _ROWS | {"column", "noun", "top"}

ACCEPTS: dict[str, frozenset[str]] = {
    "plot": frozenset(),
    "part": _STYLE | _kinds("error place"),
    "line": _STYLE | _kinds("lie number at condition statistic text threshold_of fold column"),
    "fit": _STYLE | _kinds("per_group band error column"),
    "association": _kinds("method place"),
    "errors": _STYLE | _kinds("error"),
    "test": _kinds("levels reference column noun number"),
    "label": _DATA | _STYLE | _kinds("paint boxed angle text statistic"),
    "highlight": _DATA | _kinds("color paint size factor shape opacity fade statistic"),
    "note": _kinds("text place at color range"),
    "counts": _kinds("class noun place"),
    "facet": _kinds("scales ncol nrow shape_of_grid abreast lie"),
    "panels": _kinds("ncol nrow shape_of_grid abreast arrangement lie scales"),
    "sort": _kinds("column levels statistic direction reverse noun extreme first last"),
    "filter": _ROWS | _kinds("column noun range"),
    "threshold": _kinds("condition number fold column at"),
    "scheme": _kinds("palette colors color paint reverse midpoint range transform"),
    "axis": _TYPE
    | _kinds("text transform range low high limits breaks interval angle reverse lie bound")
    | _kinds("percent number symmetric"),
    "legend": _TYPE | _kinds("text place lie"),
    "title": _TYPE | _kinds("text place"),
    "subtitle": _kinds("text"),
    "caption": _kinds("text"),
    "grid": _kinds("lie"),
    "border": _kinds("color"),
    "font": _TYPE | _kinds("color"),
    "background": _kinds("color"),
    "transformation": _kinds("column offset"),
    "summarize": _kinds("column noun statistic"),
    "unfilter": _kinds("column"),
}
"""The details that each kind of subject can have."""

_HOMES = {
    "part": _STYLE,
    "axis": _kinds("transform range low high limits breaks interval angle percent symmetric"),
    "scheme": _kinds("palette colors paint midpoint"),
    "errors": _kinds("error"),
    "association": _kinds("method"),
    "facet": _kinds("scales"),
    "panels": _kinds("ncol nrow shape_of_grid abreast arrangement"),
    "sort": _kinds("direction reverse first last"),
    "font": _kinds("typeface"),
    "filter": _kinds("search bound"),
    "plot": _kinds(
        "column noun levels condition class fold statistic option cluster scaling aim coding"
        " rebin lie strange_plot"
    ),
}
_HOME = {kind: head for head, kinds in _HOMES.items() for kind in kinds}
"""Where a detail goes when no subject is named."""
_SHARED = _STYLE | _kinds("transform place angle typeface")


_TELLING = _kinds("line_type color lie jitter error")
"""The adjectives that say which thing is meant, rather than what it is to become."""
_LETTERING = _kinds("title subtitle caption legend axis grid")
_APART = _kinds("plot sort facet filter highlight")


@dataclass(eq=False)
class Frame:
    """A subject with its details. What is read from it counts as carried out."""

    kind: str
    head: Item | None = None
    items: list[Item] = field(default_factory=list)

    @property
    def value(self) -> Any:
        return self.head.value if self.head else None

    @property
    def negated(self) -> bool:
        return self.head is not None and self.head.negated

    @property
    def everything(self) -> list[Item]:
        return [*([self.head] if self.head else []), *self.items]

    def find(self, *kinds: str) -> list[Item]:
        return [item for item in self.items if item.kind in kinds and not item.used]

    def has(self, *kinds: str) -> bool:
        return has(self.items, *kinds)

    def take_all(self, *kinds: str) -> list[Item]:
        """Negated ones too."""
        found = self.find(*kinds)
        for item in found:
            item.used = True
        return found

    def take(self, kind: str, default: Any = None) -> Any:
        """The first value of this kind. A second that differs is left unused."""
        found = [item for item in self.find(kind) if not item.negated]
        for item in self.find(kind):
            item.used = bool(found) and (item.negated != (item.value == found[0].value))
        return found[0].value if found else default

    def denies(self, kind: str) -> bool:
        found = [item for item in self.find(kind) if item.negated]
        for item in found:
            item.used = True
        return bool(found)


def gather(items: list[Item]) -> list[Frame]:
    frames = {item: Frame(item.kind, item) for item in items if item.kind in ACCEPTS}
    homes: dict[tuple[str, int], Frame] = {}
    owners: dict[Item, Frame] = {}
    for at, item in enumerate(items):
        if item in frames:
            continue
        last = items[at - 1] if at else None
        if last in owners and last and _continues(last, item):
            owner = owners[last]
        elif head := _subject(items, item, frames):
            owner = frames[head]
        else:
            kind = _home(item, items)
            place = (kind, 0 if kind in ("plot", "filter", "scheme", "panels") else item.sentence)
            owner = homes.setdefault(place if kind in ACCEPTS else (kind, item.start), Frame(kind))
        owner.items.append(item)
        owners[item] = owner
        if item.kind == "top" and owner.head:
            item.role = "owned"
    _share(items, frames)
    found = [*frames.values(), *homes.values()]
    return sorted(found, key=lambda frame: frame.everything[0].start)


def _home(item: Item, items: list[Item]) -> str:
    if item.kind == "reverse" and has(
        (one for one in items if one.sentence == item.sentence), "palette", "colors"
    ):
        return "scheme"
    if item.kind in _ROWS - {"missing"} and (item.only or item.negated) and item.role != "replaced":
        return "filter"
    return _HOME.get(item.kind, item.kind)


def _continues(last: Item, item: Item) -> bool:
    alike = last.kind == item.kind or (last.kind in (*_ROWS, "top") and item.kind in _ROWS)
    alike = alike and (last.kind != "top" or last.role == "owned")
    if last.kind == "top" and item.kind == "levels":  # "the top 5 and TP53"
        return (
            alike
            and item.gap == "and"
            and not (item.verb or item.link or item.only or item.negated)
        )
    if (
        not alike
        or item.kind not in _DATA | {"number", "at"}
        or item.verb
        or item.role != last.role
    ):
        return False
    same = (item.link, item.only, item.negated) == (last.link, last.only, last.negated)
    return item.gap in (",", "and", "or") and same


def _accepts(head: Item, item: Item) -> bool:
    if item.kind not in ACCEPTS.get(head.kind, ()):
        return False
    if item.kind in ("column", "levels", "condition") and item.role:
        return False
    if item.role == "outline":
        return head.kind == "part"
    if item.kind in ("paint", "statistic") and item.clause != head.clause:
        return not item.verb and (item.kind == "statistic" or item.gap == "(")
    if head.kind == "fit" and item.kind == "column":
        return item.link in ("each", "by")
    if head.kind == "line" and item.kind == "column":
        return item.link in ("", "of") or item.link == "at"
    if head.kind == "line" and item.kind == "statistic":
        return item.start > head.start or head.start - item.end < 16
    if head.kind == "test" and item.kind in ("column", "noun"):
        return item.link in ("by", "between", "each") and (
            item.kind == "column" or "pair" in head.said or item.lead.startswith("match")
        )
    if head.kind == "part" and item.kind == "error":
        return head.value in ("mean", "median")
    if head.kind == "part" and item.kind == "place":
        return bool(head.value != "marks")
    return True


def _subject(items: list[Item], item: Item, frames: dict[Item, Frame]) -> Item | None:
    def first(heads: Iterable[Item]) -> Item | None:
        for head in heads:
            if head.kind == "plot" and not head.role:
                return None
            if _accepts(head, item):
                return head
        return None

    after = next(following(items, item), None)
    if (
        item.kind in ("lie", "option")
        and after
        and after.glued
        and after.kind in ("plot", "option")
    ):
        return None
    if head := _lettering_meant(items, item):
        return head
    if head := _described(items, item) or _tested(items, item):
        return head
    if head := first(preceding(items, item)):
        return head
    data = item.kind in _DATA
    pointed = (
        one
        for one in following(items, item)
        if one.link in ("for", "on", "to", "of", "in", "as", "over")
    )
    if not data and (head := first(pointed)):
        return head
    earlier = list(preceding(items, item, whole_sentence=True))
    if head := _listed_under(earlier, item, frames):
        return head
    if data:
        heads = [one for one in earlier if one in frames][:1]
        wanting = [
            one
            for one in heads
            if not frames[one].has(*_DATA - {"noun"}) and one.kind in ("filter", "threshold")
        ]
        inside = item.gap == "(" or (
            item.gap
            and item.link in ("where", "with", "vs")
            and not item.verb
            and item.kind != "column"
        )
        listed = [
            one
            for one in heads
            if one.kind in ("sort", "test")
            and item.kind == "levels"
            and not item.only
            and not item.negated
        ]
        counted = [
            one
            for one in heads
            if one.kind == "label"
            and item.kind == "top"
            and not (item.verb or item.only or frames[one].has("top"))
        ]
        return first(heads if inside else wanting + listed + counted)
    if head := first(one for one in earlier if not one.negated):
        return head
    if item.refers or (item.kind not in _HOME and item.kind != "number"):
        before = reversed(items[: items.index(item)])
        return first(following(items, item)) or first(one for one in before if not one.negated)
    return None


def _listed_under(earlier: list[Item], item: Item, frames: dict[Item, Frame]) -> Item | None:
    """The subject of a list's last words: "cutoffs of 2 for FC and 0.01 for FDR", "label the
    top 5 up and top 5 down by symbol"."""
    head = next((one for one in earlier if one in frames), None)
    if head is None or item.kind != "column" or item.role:
        return None
    own = frames[head].items
    paired = head.kind == "threshold" and item.link == "for" and earlier[0].kind == "number"
    named = head.kind == "label" and item.link in ("by", "with") and not item.gap
    return head if (paired or named) and earlier[0] in own else None


def _lettering_meant(items: list[Item], item: Item) -> Item | None:
    """The title in "a red title". It may not be able to be red, but the marks were not meant."""
    if item.kind not in _STYLE - {"jitter"}:
        return None
    after = next(following(items, item), None)
    if after and after.glued and after.kind in ACCEPTS:
        return after if after.kind in _LETTERING else None
    before = next((one for one in preceding(items, item) if one.kind in ACCEPTS), None)
    described = any(
        one.kind in ("part", "line", "fit") and one.glued for one in following(items, item)
    )
    told = (
        before
        and before.kind in _LETTERING
        and not (before.optional or before.negated or described)
    )
    return before if told and item.link != "with" else None


def _described(items: list[Item], item: Item) -> Item | None:
    """The subject that this is an adjective of, as in "a thin, dashed red line"."""
    earlier = next(preceding(items, item), None)
    for later in following(items, item, whole_sentence=True):
        if (
            later.kind in ("highlight", "label")
            and later.link == "is"
            and not later.gap
            and _accepts(later, item)
        ):
            return later
        listed = (
            later.gap in (",", "and")
            and later.kind in _STYLE | {"lie"}
            and item.kind in _STYLE | {"lie"}
        )
        opens = not (earlier and earlier.kind in ACCEPTS and _accepts(earlier, item))
        if item.kind == "boxed" and later.kind == "label":
            return later
        if later.link or later.verb or (later.gap and not (listed and opens)):
            return None
        if later.kind in ACCEPTS:
            participle = later.said.endswith("ed")
            data = (
                item.kind in _DATA
                and later.kind != "threshold"
                and (item.kind, later.kind) not in (("top", "label"), ("class", "counts"))
            )
            return (
                later
                if _accepts(later, item)
                and (not data or (participle and (item.link != "of" or item.kind == "top")))
                else None
            )
    return None


def _share(items: list[Item], frames: dict[Item, Frame]) -> None:
    """ "No legend or grid" denies both; "title and axis titles bold" makes both bold."""
    pairs = list(_coordinated(items, frames))
    for one, other in pairs:
        own = frames[other].items
        stated = any(item.start > other.start or item.kind not in _TELLING for item in own)
        if one.negated and not (frames[one].has(*_DATA) or stated or other.refers):
            other.negated = other.negated or (other.role != "new" and one.role != "dropped")
    for one, other in reversed(pairs):
        asked = one.kind == "plot" or one.role == "new" or one.optional or one.mood == "add"
        if not (frames[one].items or asked):
            later = (item for item in frames[other].items if item.start > other.start)
            frames[one].items += [_copy(i) for i in later if i.kind in _SHARED & ACCEPTS[one.kind]]
            one.negated |= (
                other.role == "dropped" and one.mood not in ("show", "draw") and not one.about
            )


def _coordinated(items: list[Item], frames: dict[Item, Frame]) -> Iterator[tuple[Item, Item]]:
    """Neighbouring subjects in a list. A lone ", and" starts a new clause."""
    heads = [item for item in items if item in frames]
    for at, (one, other) in enumerate(pairwise(heads)):
        opener, *between = items[items.index(one) + 1 : items.index(other) + 1]
        if opener.verb or opener.link or other.sentence != one.sentence or other.kind in _APART:
            continue
        adjectives = all(item in frames[other].items for item in [opener, *between][:-1])
        if opener.gap == ",":
            listed = any(later.gap in ("and", "or") for later in heads[at + 2 : at + 4])
        else:
            listed = opener.gap == "or" or (
                opener.gap == "and" and (one.gap == "," or not opener.paused)
            )
        if adjectives and listed:
            yield one, other


def _copy(item: Item) -> Item:
    return Item(item.kind, item.value, item.text, item.start, item.end, negated=item.negated)


def _tested(items: list[Item], item: Item) -> Item | None:
    """The test that compares these categories, wherever in the sentence it is named."""
    if item.kind != "levels" or item.role or item.only or item.negated:
        return None
    sentence = [one for one in items if one.sentence == item.sentence]
    if item.value.pairs and not has(
        sentence, "column", "test"
    ):  # "Does A differ from B? Add a test."
        return first_of(items, "test") if not has(items, "plot") else None
    single = all(len(values) == 1 for values in item.value.holders.values())
    compared = item.mood == "compare" or item.value.pairs or item.link == "between"
    drawn = has(sentence, "plot")
    if (item.link == "vs" and single) or (
        compared and not drawn and item.link not in ("in", "for")
    ):
        return first_of(sentence, "test")
    return None
