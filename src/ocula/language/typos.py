"""Mending slips of the keyboard, without turning one real word into another."""

from collections.abc import Collection, Container
from dataclasses import replace
from functools import cache

from ocula.language.tokens import Token


def mend(tokens: list[Token], known: Collection[str]) -> list[Token]:
    return [
        replace(token, word=_nearest(token.word, known))
        if token.word not in known and token.word.isalpha() and len(token.word) >= 3
        else token
        for token in tokens
    ]


def _nearest(word: str, known: Collection[str]) -> str:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) < 8 else 2
    near = process.extract(word, sorted(known), scorer=OSA.distance, score_cutoff=slips, limit=20)
    if len(word) == 3:
        near = [found for found in near if sorted(found[0]) == sorted(word)]
    # "Skin" is one slip from "spin", and must not be read as it.
    if not near or word in _english():
        return word
    # The fewest slips; then a real word, a swap, and a dropped letter before a wrong one.
    return min(
        near,
        key=lambda found: (
            found[1],
            found[0] not in _english(),
            sorted(found[0]) != sorted(word),
            found[0][0] != word[0],
            -len(found[0]),
        ),
    )[0]


@cache
def _english() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker()
