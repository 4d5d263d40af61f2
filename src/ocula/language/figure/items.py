"""A request as a row of items, each knowing the small words that led up to it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from ocula.language.figure.particles import joined
from ocula.language.figure.phrases import phrasebook
from ocula.language.figure.table import Table
from ocula.language.figure.vocabulary import Reading, Vocabulary
from ocula.language.grammar import Phrase
from ocula.language.tokens import Token, tokenize
from ocula.state.figure import Column

_SILENT = frozenset(["the", "a", "an", "its", "their", "my", "our", "please", "'", '"', "`", "#"])
_CONTRACTIONS = frozenset(["let's", "it's", "what's", "that's", "there's", "here's"])
_SHORTENED = frozenset(["vs", "e.g", "i.e", "approx", "fig", "adj", "incl", "s.d", "s.e.m", "n.s"])
_BULLET = re.compile(
    r"""
      ^[ \t]* (?: (?:step\ )?\d+[.):] | [-*•\#]+ ) [ \t]
    | (?: (?<=[.:;,]\ ) | (?<=and\ ) ) \(?\d[.)]\ (?=[^\W\d])
    | \*\*(?=\w) | (?<=[\w:])\*\*(?!\d)
    """,
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_QUOTATION = re.compile(
    r"""  "[^"]*" | “[^”]*” | `[^`]*` | ['‘](?:[^'’]|\w['’]\w)*['’]  """, re.VERBOSE
)
_DEFINITE = re.compile(r"\b(?:the|all|these|those|my|our|both) +$", re.IGNORECASE)
_RUN = re.compile(r"(\D+)\d+-\1?\d+|[IVX]+-[IVX]+")
"""As in Test1-Test5, chr1-5 and I-III."""
_SUBSCRIPTS = str.maketrans("₀₁₂", "012")
_IDLE = ("filler", "praise", "vague", "pronoun")
_GENUS = re.compile(r"(?i:title|caption).*\b[A-Z]\. [a-z]$")
_STRONG_LINKS = ("by", "each", "vs")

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


def spoken_tokens(request: str) -> list[Token]:
    """Without articles, bullets and markup; a new line or bullet ends a sentence."""
    bullets = [found.span() for found in _BULLET.finditer(request)]
    tokens = [t for t in tokenize(request) if not any(a <= t.start < b for a, b in bullets)]
    kept: list[Token] = []
    for place, token in enumerate(tokens):
        last = tokens[place - 1] if place else None
        between = request[last.end : token.start] if last else ""
        if (
            last
            and ("\n" in between or re.search(r"\d[.)]", between))
            and last.word not in (":", ",")
        ):
            wrapped = between.strip(" \r") == "\n" and token.text[0].islower()
            kept.append(Token("sign", "", "," if wrapped else ".", last.end, last.end))
        if last and between == "-" and _RUN.fullmatch(f"{last.text}-{token.text}"):
            kept.append(Token("word", "-", "through", last.end, token.start))
        if not _is_silent(request, token, last):
            word = token.word.translate(_SUBSCRIPTS)
            if token.kind == "word" and word not in _CONTRACTIONS:
                word = word.removesuffix("'s")
            kept.append(replace(token, word="," if token.text == "—" else word))
    return joined(kept)


def _is_silent(request: str, token: Token, last: Token | None) -> bool:
    before, after = request[: token.start][-1:], request[token.end :][:1]
    if token.word == "a":
        opens = (
            last is None
            or last.word in (".", ";", ":", "?", "!")
            or "\n" in request[last.end : token.start]
        )
        named = last is not None and last.word in ("panel", "class", "from") and token.text == "A"
        lettered = after in (":", ")", ",", ".", "") or (last is not None and last.word == "panel")
        return not (named or lettered or (token.text == "A" and not opens))
    if token.word == "-":
        return before.isalpha() and (
            after.isalpha() or (after == " " and token.text == "-" and before.islower())
        )
    return (
        token.word in _SILENT
        or (token.word == "." and (after == ")" or bool(_GENUS.search(request[: token.end + 2]))))
        or (token.word == "." and last is not None and last.word in _SHORTENED)
    )


def read(request: str, tokens: list[Token], table: Table) -> list[Item]:
    vocabulary = Vocabulary(table, request, tokens)
    phrases = phrasebook().grammar.parse(request, vocabulary.lexicon, tokens)
    items: list[Item] = []
    lead = Item("", None, "", 0, 0)
    for phrase in phrases:
        value = phrase.get("value", phrase.slots)
        if phrase.kind == "gap":
            lead = _after_gap(lead, value, phrase, items)
        elif phrase.kind == "link":
            lead.link = lead.link if lead.link in ("by", "vs") and value != "each" else value
            lead.lead = phrase.text.lower()
            lead.clause += lead.verb == "draw" and value == "of" and not lead.gap  # "on a plot of"
        elif phrase.kind == "verb":
            lead.verb = lead.mood = value
            lead.link = ""
        else:
            found = replace(lead, kind=phrase.kind, value=value, text=phrase.text, notes=[])
            found.start, found.end = phrase.start, phrase.end
            found.text = found.text or (value.column if isinstance(value, Column) else "")
            if found.kind in _IDLE and any(not typed[1:].islower() for typed, _ in phrase.typos):
                found.kind = "unknown"  # HeLa is a name, and no slip for "help"
            elif found.means("drop", "instead"):
                found.text = "instead of"
            found.notes = [f"Read “{typed}” as “{word}”." for typed, word in phrase.typos]
            found.notes += _near_misses(request, found, vocabulary.readings)
            if found.kind in ("number", "color") and _DEFINITE.search(request[: found.start]):
                found.role = "definite"
            items.append(found)
            lead = Item(
                "", None, "", 0, 0, mood=lead.mood, sentence=lead.sentence, clause=lead.clause
            )
    if lead.link in _STRONG_LINKS or (lead.verb == "draw" and not items):
        items.append(_loose_end(request, lead, len(request)))
    return items


def _after_gap(lead: Item, gap: str, phrase: Phrase, items: list[Item]) -> Item:
    ends = gap == "."
    if ends and lead.link in _STRONG_LINKS:
        items.append(replace(lead, kind="filler", text="", start=phrase.start, end=phrase.start))
    order = ["", ")", ",", "and", "or", "(", "."]
    after = replace(lead, gap=max(gap, lead.gap, key=order.index), clause=lead.clause + 1)
    after.paused |= gap == ","
    return replace(after, link="", verb="", mood="", sentence=lead.sentence + 1) if ends else after


def _loose_end(request: str, lead: Item, end: int) -> Item:
    return replace(lead, kind="filler", text="", start=end, end=end)


def _near_misses(request: str, item: Item, readings: Iterable[Reading]) -> list[str]:
    if item.kind not in ("column", "condition", "levels", "paint"):
        return []
    inside = [one for one in readings if item.start <= one.start and one.end <= item.end]
    inside = [one for one in inside if len(one.names) == 1 and one.names[0] in repr(item.value)]
    return [
        f"Took “{request[one.start : one.end]}” to mean {one.names[0]}."
        for one in inside
        if not one.plain
        and one.names[0] not in request[one.start : one.end]
        and not any(
            other.start <= one.start
            and one.end <= other.end
            and (other.plain or other.end - other.start > one.end - one.start)
            for other in inside
        )
    ]


def without(items: list[Item], gone: Iterable[Item]) -> list[Item]:
    """The rest, each taking over what led up to the items that went before it."""
    dropped = set(gone)
    for item, after in pairwise(items):
        if item in dropped and item.sentence == after.sentence:
            if not (after.gap or after.verb) and (not after.link or item.link in _STRONG_LINKS):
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
