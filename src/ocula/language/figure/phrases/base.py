"""Short ways to write phrases that have one value."""

from collections.abc import Callable, Mapping
from typing import Any

from ocula.language.common import add_common_phrases, base_grammar


class Phrasebook:
    def __init__(self) -> None:
        self.grammar = grammar = base_grammar()
        add_common_phrases(grammar)
        shared = {"size": "page", "undo": "undo", "redo": "redo"}
        grammar.phrases = [(shared[kind], rule) for kind, rule in grammar.phrases if kind in shared]
        self.rule = grammar.rule
        self.lexicon = grammar.lexicon

    def say(self, kind: str, pattern: str, value: Any = True, cost: float = 1) -> None:
        self.grammar.phrase(kind, pattern, cost=cost, value=value)

    def each(self, kind: str, patterns: Mapping[Any, str], cost: float = 1) -> None:
        for value, pattern in patterns.items():
            self.say(kind, pattern, value, cost)

    def build(
        self, kind: str, pattern: str, build: Callable[..., Any] | None = None, cost: float = 1
    ) -> None:
        """The value is what `build` makes of the slots, or else the slot called `value`."""

        def slots(**found: Any) -> dict[str, Any] | None:
            value = build(**found) if build else found["value"]
            return None if value is None else {"value": value}

        self.grammar.phrase(kind, pattern, slots, cost=cost)

    def category(self, name: str, patterns: Mapping[Any, str]) -> None:
        for value, pattern in patterns.items():
            self.rule(name, pattern, lambda value: value, value=value)

    def settings(self, kind: str, name: str, patterns: Mapping[Any, str]) -> None:
        """Phrases that each give one of an action's parameters a value."""
        for value, pattern in patterns.items():
            self.say(kind, pattern, {name: value})

    def words(self, kind: str, words: str, cost: float = 1) -> None:
        self.say(kind, "|".join(words.split()), cost=cost)
