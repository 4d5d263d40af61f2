"""Mending slips of the keyboard, without turning one real word into another."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from ocula.language.abbreviations import ABBREVIATIONS
from ocula.language.tokens import Token, spelling

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_BRITISH = ("colour", "colours", "coloured", "colourmap", "centre", "greyscale")
_RARE = 50
"""The dictionary's count for a word that it lists and has never seen used."""


def mend(tokens: list[Token], known: Collection[str]) -> list[Token]:
    return [
        replace(token, word=spelling(_nearest(token.word, known)))
        if token.word not in known and token.word.isalpha() and len(token.word) >= 3
        else token
        for token in tokens
    ]


def is_common(word: str) -> bool:
    return bool(_english()[word] > _RARE)


def is_one_slip(typed: str, word: str) -> bool:
    from rapidfuzz.distance import OSA

    return OSA.distance(typed, word, score_cutoff=1) == 1


def _nearest(word: str, known: Collection[str]) -> str:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) < 8 else 2
    choices = sorted({*known, *(one for one in _BRITISH if spelling(one) in known)})
    near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=20)
    if len(word) == 3:
        near = [found for found in near if sorted(found[0]) == sorted(word)]
    near = [found for found in near if found[1] == 1 or found[0][0] == word[0]]
    if word in ABBREVIATIONS:
        # "Tseries" is no slip for "series".
        near = [found for found in near if found[0] in ABBREVIATIONS[word]]
    # "Skin" is one slip from "spin", and must not be read as it.
    if not near or _english()[word] > (_RARE if len(word) > 6 and near[0][1] == 1 else 0):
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
def _english() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker()
