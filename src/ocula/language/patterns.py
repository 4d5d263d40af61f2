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

_PART = re.compile(r"\s\|\s|<\+?\w+(?::\w+)?>|'\S'|[<>!=]=|[()\[\]{}|&!]|[^\s()\[\]{}|]+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Pattern:
    def __init__(self, notation: str) -> None:
        self.words: set[str] = set()
        self._parts = [part if part.strip() != "|" or part == "|" else "||" for part in
                       _PART.findall(notation)][::-1]  # fmt: skip
        self.match = self._alternatives()
        if self._parts:
            raise ValueError(f"Unbalanced brackets in the pattern {notation!r}")

    def _next_is(self, *parts: str) -> bool:
        return bool(self._parts) and self._parts[-1] in parts

    def _alternatives(self) -> Matcher:
        options = [self._sequence()]
        while self._next_is("||"):
            self._parts.pop()
            options.append(self._sequence())
        return _any_of(options)

    def _sequence(self) -> Matcher:
        items = []
        while self._parts and not self._next_is("||", *_CLOSERS.values()):
            options = [self._item()]
            while self._next_is("|"):
                self._parts.pop()
                options.append(self._item())
            items.append(_any_of(options))
        return _in_order(items)

    def _item(self) -> Matcher:
        part = self._parts.pop()
        if part in _CLOSERS:
            inner = self._alternatives()
            if not self._next_is(_CLOSERS[part]):
                raise ValueError(f"A {part} in a pattern is not closed")
            self._parts.pop()
            if part == "[":
                return lambda chart, so_far: [*inner(chart, so_far), so_far]
            return _repeated(inner) if part == "{" else inner
        if part in ("&", "!"):
            ahead = self._item()
            return lambda chart, so_far: [so_far] * (any(ahead(chart, so_far)) == (part == "&"))
        if part in ("^", "$"):
            return lambda chart, so_far: [so_far] * (so_far.end == len(chart.words) * (part == "$"))
        if re.fullmatch(r"<.+>", part):
            slot, _, category = part[1:-1].rpartition(":")
            return _category(slot, category)
        word = part[1] if re.fullmatch(r"'\S'", part) else part
        forms = frozenset(inflections(word[:-1]) if word[1:].endswith("~") else [word])
        self.words |= forms
        return _Words(forms)


class _Words:
    def __init__(self, forms: frozenset[str]) -> None:
        self.forms = forms

    def __call__(self, chart: Chart, so_far: Match) -> Iterable[Match]:
        end, slots, cost = so_far
        if end < len(chart.words) and chart.words[end] in self.forms:
            return (Match(end + 1, slots, cost),)
        return ()


def _any_of(options: list[Matcher]) -> Matcher:
    words = [option.forms for option in options if isinstance(option, _Words)]
    options = [option for option in options if not isinstance(option, _Words)]
    if words:
        options.append(_Words(frozenset().union(*words)))
    if len(options) == 1:
        return options[0]
    return lambda chart, so_far: [found for option in options for found in option(chart, so_far)]


def _in_order(items: list[Matcher]) -> Matcher:
    def match(chart: Chart, so_far: Match) -> Iterable[Match]:
        found = [so_far]
        for item in items:
            found = [longer for shorter in found for longer in item(chart, shorter)]
            if not found:
                break
        return found

    return items[0] if len(items) == 1 else match


def _repeated(item: Matcher) -> Matcher:
    def match(chart: Chart, so_far: Match) -> Iterable[Match]:
        # One way of reaching each place is kept, so that a long list takes linear time.
        reached, fresh = {so_far.end: so_far}, [so_far]
        while fresh:
            for found in item(chart, fresh.pop(0)):
                if reached.setdefault(found.end, found) is found:
                    fresh.append(found)
        return list(reached.values())[::-1]

    return match


def _category(slot: str, category: str) -> Matcher:
    def match(chart: Chart, so_far: Match) -> Iterator[Match]:
        for end, value, cost in chart.matches(category, so_far.end):
            if slot.startswith("+"):
                filled = {slot[1:]: (*so_far.value.get(slot[1:], ()), value)}
            else:
                filled = {slot: value} if slot else value if isinstance(value, dict) else {}
            yield Match(end, so_far.value | filled, so_far.cost + cost)

    return match
