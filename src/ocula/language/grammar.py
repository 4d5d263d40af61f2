"""A chart parser that cuts a request into the fewest typed phrases.

A category's matches come from rules, from the grammar's lexicon and from the open data's. Five
are built in: `number`, `hex`, `quoted`, `word` (any one word, as typed) and `text` (any run of
tokens, as typed). What no phrase covers becomes a phrase of the kind `unknown`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import Any

from ocula.language.lexicon import Lexicon
from ocula.language.patterns import Match, Pattern, Slots
from ocula.language.tokens import Token, tokenize
from ocula.language.typos import mend

_UNKNOWN_COST = 10
# Dearer than a phrase, so that text which is taken as typed ends where the grammar can go on.
_VERBATIM_COST = 1.2
_LONGEST_TEXT = 40


@dataclass(frozen=True)
class Phrase:
    kind: str
    text: str
    """As typed."""
    slots: Slots = field(default_factory=dict)
    start: int = 0
    end: int = 0
    """Places in the request, in characters."""
    typos: tuple[tuple[str, str], ...] = ()
    """Each misspelt word, and what it was read as."""

    def __getitem__(self, slot: str) -> Any:
        return self.slots[slot]

    def get(self, slot: str, default: Any = None) -> Any:
        return self.slots.get(slot, default)


@dataclass(frozen=True)
class _Rule:
    pattern: Pattern
    build: Callable[..., Any] | None
    constants: Slots
    cost: float


class Grammar:
    def __init__(self) -> None:
        self.lexicon = Lexicon()
        self.rules: dict[str, list[_Rule]] = defaultdict(list)
        self.phrases: list[tuple[str, _Rule]] = []
        self.words: set[str] = set()
        self.nested: set[str] = set()
        """Categories that hold themselves. Of their readings of a stretch only the cheapest is
        kept, or there would be exponentially many."""

    def rule(
        self,
        category: str,
        pattern: str,
        build: Callable[..., Any] | None = None,
        /,
        cost: float = 0,
        **slots: Any,
    ) -> None:
        """A way to say a category, for use in other patterns. It may not start with itself.

        Its value is its slots (`slots` gives defaults), or what `build` makes of them as keyword
        arguments; where `build` returns None there is no match.
        """
        self.rules[category].append(self._rule(pattern, build, slots, cost))

    def phrase(
        self,
        kind: str,
        pattern: str,
        build: Callable[..., Slots | None] | None = None,
        /,
        cost: float = 1,
        **slots: Any,
    ) -> None:
        """A rule that stands by itself in a request. Of equal readings, the first given wins."""
        self.phrases.append((kind, self._rule(pattern, build, slots, cost)))

    def _rule(
        self, notation: str, build: Callable[..., Any] | None, slots: Slots, cost: float
    ) -> _Rule:
        pattern = Pattern(notation)
        self.words |= pattern.words
        return _Rule(pattern, build, slots, cost)

    def parse(
        self, request: str, names: Lexicon | None = None, typed: list[Token] | None = None
    ) -> list[Phrase]:
        """Phrases that cover the whole request, or these of its tokens. `names` is the open
        data's vocabulary."""
        lexicons = [names or Lexicon(), self.lexicon]
        typed = tokenize(request) if typed is None else typed
        tokens = mend(typed, self.words | self.lexicon.words | lexicons[0].words)
        chart = _Chart(self, lexicons, request, tokens)

        count = len(tokens)
        best: dict[int, tuple[float, str, Match]] = {count: (0, "", Match(count, {}))}
        for at in reversed(range(count)):
            readings = [
                (kind, found)
                for kind, rule in self.phrases
                if rule.pattern.may_start(chart, at)
                for found in chart.apply(rule, at)
                if found.end > at
            ]
            readings.append(("unknown", Match(at + 1, {}, _UNKNOWN_COST)))
            best[at] = min(
                (
                    (round(found.cost + best[found.end][0], 6), kind, found)
                    for kind, found in readings
                ),
                key=lambda reading: (reading[0], -reading[2].end),
            )

        phrases, at = [], 0
        while at < count:
            _, kind, (end, slots, _) = best[at]
            start, stop = tokens[at].start, tokens[end - 1].end
            verbatim = " ".join(value for value in slots.values() if isinstance(value, _Verbatim))
            typos = tuple(
                (token.text, token.word)
                for token in tokens[at:end]
                if token not in typed and kind != "unknown" and token.text not in verbatim
            )
            phrases.append(Phrase(kind, request[start:stop], slots, start, stop, typos))
            at = end
        return phrases


class _Verbatim(str):
    """Text taken as typed, in which nothing was mended."""

    __slots__ = ()


class _Chart:
    def __init__(
        self, grammar: Grammar, lexicons: list[Lexicon], request: str, tokens: list[Token]
    ) -> None:
        self.words: Sequence[str] = [token.word for token in tokens]
        self._grammar = grammar
        self._lexicons = lexicons
        self._request = request
        self._tokens = tokens
        self._known: dict[tuple[str, int], list[Match]] = {}

    def matches(self, category: str, at: int) -> Sequence[Match]:
        found = self._known.get((category, at))
        if found is None:
            found = list(self._terminals(category, at)) if at < len(self.words) else []
            for rule in self._grammar.rules.get(category, ()):
                if rule.pattern.may_start(self, at):
                    found += self.apply(rule, at)
            if category in self._grammar.nested:
                ranked = sorted(found, key=lambda one: round(one.cost, 6))
                found = list({one.end: one for one in reversed(ranked)}.values())
            self._known[category, at] = found
        return found

    def apply(self, rule: _Rule, at: int) -> Iterator[Match]:
        for end, slots, cost in rule.pattern.match(self, Match(at, rule.constants)):
            value = rule.build(**slots) if rule.build else slots
            if value is not None:
                yield Match(end, value, cost + rule.cost)

    def _terminals(self, category: str, at: int) -> Iterator[Match]:
        token = self._tokens[at]
        if category == "text":
            for count, last in enumerate(self._tokens[at : at + _LONGEST_TEXT], start=1):
                text = _Verbatim(self._request[token.start : last.end])
                yield Match(at + count, text, count * _VERBATIM_COST)
        elif category == token.kind == "word":
            yield Match(at + 1, _Verbatim(token.text), _VERBATIM_COST)
        elif category == token.kind == "number" and isfinite(token.number):
            yield Match(at + 1, token.number)
        elif category == token.kind == "quoted":
            yield Match(at + 1, token.text[1:-1])
        elif category == token.kind == "hex":
            yield Match(at + 1, token.word)
        for lexicon in self._lexicons:
            for end, value in lexicon.matches(category, self.words, at):
                yield Match(end, value)
            if token.kind == "quoted":
                inner = [token.word for token in tokenize(token.text[1:-1])] or [""]
                whole = (v for end, v in lexicon.matches(category, inner, 0) if end == len(inner))
                yield from (Match(at + 1, value) for value in whole)
