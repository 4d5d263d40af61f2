"""The notation in which grammar rules are written.

zoom in             words in order
rotate~             a word with any regular ending
in|out              one of several single items
(a b | c)           one of several sequences
[a b | c]           the same, or nothing
{a b}               the same, any number of times
<color>             a category; if its value is a dict, that fills slots
<low:number>        a category whose value fills the slot `low`
<+names:label>      the same, collected in a tuple
&item  !item        the item does, or does not, come next
^  $                the start and the end of the request
'('                 a sign that the notation itself uses
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Protocol

from ocula.language.lexicon import inflections

Slots = dict[str, Any]


class Match(NamedTuple):
    end: int
    value: Any
    cost: float = 0


class Chart(Protocol):
    words: Sequence[str]

    def matches(self, category: str, at: int) -> Sequence[Match]: ...


Matcher = Callable[[Chart, Match], Iterable[Match]]
"""From a match so far, whose value is its slots, to each way of going on."""


@dataclass(frozen=True)
class _Item:
    """A part of a pattern, with what it can start with: most are ruled out by one word."""

    match: Matcher
    words: frozenset[str] = frozenset()
    categories: tuple[str, ...] = ()
    may_be_empty: bool = False
    is_one_word: bool = False

    def may_start(self, chart: Chart, at: int) -> bool:
        if self.may_be_empty or (at < len(chart.words) and chart.words[at] in self.words):
            return True
        return any(chart.matches(category, at) for category in self.categories)


_PART = re.compile(r"\s\|\s|<\+?\w+(?::\w+)?>|'\S'|[<>!=]=|[()\[\]{}|&!]|[^\s()\[\]{}|]+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_WIDE_BAR = "||"


class Pattern:
    def __init__(self, notation: str) -> None:
        self.words: set[str] = set()
        parts = reversed(_PART.findall(notation))
        self._parts = [_WIDE_BAR if part[0].isspace() else part for part in parts]
        whole = self._alternatives()
        self.match, self.may_start = whole.match, whole.may_start
        if self._parts:
            raise ValueError(f"Unbalanced brackets in the pattern {notation!r}")

    def _next_is(self, *parts: str) -> bool:
        return bool(self._parts) and self._parts[-1] in parts

    def _alternatives(self) -> _Item:
        options = [self._sequence()]
        while self._next_is(_WIDE_BAR):
            self._parts.pop()
            options.append(self._sequence())
        return _any_of(options)

    def _sequence(self) -> _Item:
        items = []
        while self._parts and not self._next_is(_WIDE_BAR, *_CLOSERS.values()):
            options = [self._item()]
            while self._next_is("|"):
                self._parts.pop()
                options.append(self._item())
            items.append(_any_of(options))
        return _in_order(items)

    def _item(self) -> _Item:
        part = self._parts.pop()
        if part in _CLOSERS:
            inner = self._alternatives()
            if not self._next_is(_CLOSERS[part]):
                raise ValueError(f"A {part} in a pattern is not closed")
            self._parts.pop()
            return {"[": _optional, "{": _repeated}[part](inner) if part != "(" else inner
        if part in ("&", "!"):
            ahead = self._item().match
            return _condition(lambda chart, so_far: any(ahead(chart, so_far)) == (part == "&"))
        if part == "^":
            return _condition(lambda chart, so_far: so_far.end == 0)
        if part == "$":
            return _condition(lambda chart, so_far: so_far.end == len(chart.words))
        if len(part) > 2 and part[0] == "<" and part[-1] == ">":
            slot, _, category = part[1:-1].rpartition(":")
            return _category(slot, category)
        word = _word(part)
        self.words |= word.words
        return word


def _starting_like(items: Sequence[_Item], match: Matcher, may_be_empty: bool) -> _Item:
    words = frozenset().union(*(item.words for item in items))
    categories = dict.fromkeys(category for item in items for category in item.categories)
    return _Item(match, words, tuple(categories), may_be_empty)


@cache
def _word(part: str) -> _Item:
    word = part[1] if re.fullmatch(r"'\S'", part) else part
    return _one_word(frozenset(inflections(word[:-1]) if word[1:].endswith("~") else [word]))


def _one_word(forms: frozenset[str]) -> _Item:
    def match(chart: Chart, so_far: Match) -> Iterable[Match]:
        end, slots, cost = so_far
        if end < len(chart.words) and chart.words[end] in forms:
            return (Match(end + 1, slots, cost),)
        return ()

    return _Item(match, forms, is_one_word=True)


def _condition(holds: Callable[[Chart, Match], bool]) -> _Item:
    return _Item(lambda chart, so_far: [so_far] * holds(chart, so_far), may_be_empty=True)


def _optional(item: _Item) -> _Item:
    return _starting_like([item], lambda chart, so_far: [*item.match(chart, so_far), so_far], True)


def _any_of(options: list[_Item]) -> _Item:
    words = [option.words for option in options if option.is_one_word]
    options = [option for option in options if not option.is_one_word]
    if words:
        options.append(_one_word(frozenset().union(*words)))
    if len(options) == 1:
        return options[0]

    def match(chart: Chart, so_far: Match) -> Iterable[Match]:
        return [found for option in options for found in option.match(chart, so_far)]

    return _starting_like(options, match, any(option.may_be_empty for option in options))


def _in_order(items: list[_Item]) -> _Item:
    if len(items) == 1:
        return items[0]

    def match(chart: Chart, so_far: Match) -> Iterable[Match]:
        found = [so_far]
        for item in items:
            found = [longer for shorter in found for longer in item.match(chart, shorter)]
            if not found:
                break
        return found

    needed = [place for place, item in enumerate(items, start=1) if not item.may_be_empty]
    return _starting_like(items[: needed[0]] if needed else items, match, not needed)


def _repeated(item: _Item) -> _Item:
    def match(chart: Chart, so_far: Match) -> Iterable[Match]:
        # One way of reaching each place is kept, so that a long list takes linear time.
        reached, fresh = {so_far.end: so_far}, [so_far]
        while fresh:
            for found in item.match(chart, fresh.pop(0)):
                if reached.setdefault(found.end, found) is found:
                    fresh.append(found)
        return list(reached.values())[::-1]

    return _starting_like([item], match, True)


def _category(slot: str, category: str) -> _Item:
    def match(chart: Chart, so_far: Match) -> Iterator[Match]:
        for end, value, cost in chart.matches(category, so_far.end):
            if slot.startswith("+"):
                filled = {slot[1:]: (*so_far.value.get(slot[1:], ()), value)}
            else:
                filled = {slot: value} if slot else value if isinstance(value, dict) else {}
            yield Match(end, so_far.value | filled, so_far.cost + cost)

    return _Item(match, categories=(category,))
