"""Words and what they stand for, by category: colours, actions, the open data's names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ocula.language.tokens import words_of


class Lexicon:
    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], dict[tuple[str, ...], Any]] = defaultdict(dict)
        self.words: set[str] = set()
        self.facts: set[str] = set()
        """Categories that match anywhere and take no word: what is true of the open data."""

    def add(self, category: str, name: str, value: Any) -> None:
        """The first value given for a name stands."""
        if words := words_of(name):
            self._entries[category, words[0]].setdefault(words, value)
            self.words.update(words)

    def update(self, category: str, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self.add(category, name, value)

    def add_names(self, category: str, values: Mapping[str, Any]) -> None:
        """Names from data, as they are written and then as they are said."""
        self.update(category, values)
        for name, value in values.items():
            for said in spoken_forms(name):
                self.add(category, said, value)

    def matches(self, category: str, words: Sequence[str], at: int) -> Iterator[tuple[int, Any]]:
        if category in self.facts:
            yield at, True
        for name, value in self._entries.get((category, words[at]), {}).items():
            if tuple(words[at : at + len(name)]) == name:
                yield at + len(name), value


def spoken_forms(name: str) -> list[str]:
    """ "SeaLevel_max" may be said "sea level max", run together, or with its plural changed."""
    spaced = re.sub(r"[_./]+", " ", name).strip()
    forms = [spaced, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", spaced), spaced.replace(" ", "")]
    if len(spaced.removesuffix("s")) > 2:
        forms += [form[:-1] if form.endswith("s") else f"{form}s" for form in forms[:2]]
    return forms


def inflections(word: str) -> Iterable[str]:
    """Regular endings; the few that are not English do no harm."""
    stem = word.removesuffix("e")
    yield from (word, f"{word}s", f"{word}es", f"{stem}ed", f"{stem}ing")
    if re.search(r"[^aeiou][aeiou][^aeiouwxy]$", word):
        yield from (f"{word}{word[-1]}ed", f"{word}{word[-1]}ing")
    if word.endswith("y"):
        yield from (f"{word[:-1]}ies", f"{word[:-1]}ied")
