"""A query as its terms: each a word or phrase, and how strongly each entry has it."""

import re
import sqlite3
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ocula.catalog import glossary
from ocula.catalog.filters import Filter, take_filters
from ocula.catalog.holdings import Holdings
from ocula.catalog.words import chunks, parts

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_FILLER_WORDS = """a about according all along also am an analysing analyzing and any anybody anyone
anything are around as at available be been best but by can catalog catalogue containing could d
data database dataset datasets did do does during e else example examples explore exploring file
files find for from g get give go going good got had has have having hello help here hey hi how i id
if im in interested into investigate investigating is it its just kind know learn learning let like
list ll locate look looking looks m made many may maybe me might more much my need needed nice of on
one ones only onto open or other our out please preferably really recommend related s search see set
sets should show showing shown shows so some someone something sort still studying stuff such
suggest t taken than thanks that the their them there these they thing things this those time to try
trying type under up us use used using ve very via view visualise visualising visualize visualizing
want wanted was way we well were what whats when where which while who will with within would you
your"""
FILLER = frozenset(_FILLER_WORDS.split())
_VAGUE_WORDS = """acquired analysis experiment field high image imaged images imagery imaging model
output photo photograph picture pictures research resolution result results run sample samples scan
scanned scans stack study system test testing volume volumes whole work"""
_VAGUE = frozenset(_VAGUE_WORDS.split())
_SIZES = {"smallest": -2, "small": -1, "tiny": -1, "large": 1, "big": 1, "huge": 1}
_SIZES |= {"largest": 2, "biggest": 2}
_DENIAL = re.compile(
    r"\b(?:but not|not|no|except|excluding|without|other than|anything but|isn'?t|aren'?t)\s+"
    r"(?:(?:an?|the|any|from|of|for)\s+)*([^\W_][\w-]*)",
    re.IGNORECASE,
)
_IN_ASIDE, _COLUMNS = 0.5, {"text": 0.9, "name": 1.0}
_SYNONYM, _TYPO, _BEGINNING = 0.85, 0.9, 0.6
_LONGEST_PHRASE = 4


@dataclass(frozen=True)
class Term:
    said: str
    strength: NDArray[np.float32]
    """For each entry, from 0 to 1."""
    weight: float
    """Rare words count most."""
    is_slight: bool
    """Whether it says little, as "image" does."""
    is_technique: bool
    read_as: str = ""
    """The spelling that was searched for, where it is not the user's."""

    @property
    def word(self) -> str:
        return self.read_as or self.said


@dataclass
class Query:
    text: str = ""
    """What is left for the embedding model, with typos mended."""
    terms: list[Term] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    excluded: list[Term] = field(default_factory=list)
    size: int = 0
    """From -2 for "the smallest" to 2 for "the largest"."""
    is_open: bool = False
    """Whether it is a request even with no telling word, as "anything under 1 MB" is."""


class Parser:
    def __init__(self, database: sqlite3.Connection, holdings: Holdings) -> None:
        self._database, self._holdings = database, holdings

    def parse(self, text: str) -> Query:
        query, is_blank = Query(), not text
        query.filters, text = take_filters(text)
        for denied in _DENIAL.findall(text):
            query.excluded += self._terms(chunks(denied))
        said = chunks(_DENIAL.sub(" ", text))
        query.size = next((_SIZES[w] for w in map(str.lower, said) if w in _SIZES), 0)
        said = [chunk for chunk in said if chunk.lower() not in _SIZES]
        query.terms = self._terms(said)
        query.text = " ".join(term.word for term in query.terms)
        query.is_open = bool(is_blank or query.filters or query.size or query.excluded)
        return query

    def _terms(self, said: list[str]) -> list[Term]:
        said = [part for chunk in said for part in self._parted(chunk)]
        read = [self._mended(chunk) for chunk in said]
        terms: dict[str, Term] = {}
        at = 0
        while at < len(said):
            end = self._end_of_phrase(read, at)
            phrase, typed = " ".join(read[at:end]), " ".join(said[at:end])
            if phrase.lower() not in FILLER:
                # "Light sheet" finds lightsheet, and "earth 3" finds Earth3.
                pairs = ["".join(read[n : n + 2]) for n in (at - 1, at) if 0 <= n < len(read) - 1]
                term = self._term(typed, phrase, pairs if end == at + 1 else [])
                terms.setdefault(phrase.lower(), term)
            at = end
        return list(terms.values())

    def _end_of_phrase(self, said: list[str], at: int) -> int:
        for end in range(min(len(said), at + _LONGEST_PHRASE), at + 1, -1):
            if glossary.phrase_key(said[at:end]) in glossary.synonyms():
                return end
        return at + 1

    def _term(self, typed: str, phrase: str, pairs: list[str]) -> Term:
        strength = self._strength([phrase, phrase.replace(" ", ""), *pairs])
        if same := glossary.synonyms().get(key := glossary.phrase_key(phrase.split())):
            strength = np.maximum(strength, _SYNONYM * self._strength(list(same)))
        if not strength.any() and len(phrase) > 3 and not phrase.isdigit():
            strength = _BEGINNING * self._strength([f"{phrase}*"])
        count = np.count_nonzero(strength)
        # A word that no entry has may be the subject or only chatter, so it is not the rarest.
        weight = 1 + 2 * (1 - np.log1p(count or 3) / np.log(len(strength) + 30))
        is_slight = phrase.lower() in _VAGUE or len(phrase) == 1
        is_code = (
            count and len(typed) > 2 and (typed.isupper() or not typed.replace(" ", "").isalpha())
        )
        is_typo = typed != phrase
        return Term(
            typed,
            strength * np.float32(_TYPO if is_typo else 1),
            float(weight * (0.25 if is_slight else 1.4 if is_code else 1)),
            is_slight,
            key in glossary.techniques(),
            phrase * is_typo,
        )

    def _strength(self, phrases: list[str]) -> NDArray[np.float32]:
        anywhere = self._holdings.having(self._database, phrases)
        strength = anywhere * np.float32(_IN_ASIDE)
        for column, value in _COLUMNS.items() if anywhere.any() else ():
            strength[self._holdings.having(self._database, phrases, column)] = value
        return strength

    def _is_known(self, chunk: str) -> bool:
        return (
            chunk.lower() in FILLER
            or glossary.phrase_key([chunk]) in glossary.synonyms()
            or bool(self._holdings.having(self._database, [chunk]).any())
        )

    def _parted(self, chunk: str) -> tuple[str, ...]:
        """The words of stagBeetle, where no entry has them together."""
        own = parts(chunk)
        is_wordy = len(own) > 1 and all(len(part) > 1 and part.isalpha() for part in own)
        return own if is_wordy and not self._is_known(chunk) else (chunk,)

    def _mended(self, chunk: str) -> str:
        """One real word is never taken for another, nor one number: ssp126 is not ssp125."""
        word = chunk.lower()
        if len(word) < 4 or not word[:3].isalpha() or self._is_known(chunk):
            return chunk
        slips = 1 if len(word) < 8 else 2
        near = process.extract(
            word, self._holdings.spellings, scorer=OSA.distance, score_cutoff=slips, limit=10
        )
        digits = re.sub(r"\D", "", word)
        near = [found for found in near if re.sub(r"\D", "", found[0]) == digits]
        # The fewest slips; then the same first letter, and a dropped letter before a wrong one.
        fits = [(count, own[0] != word[0], -len(own), own) for own, count, _ in near]
        halves = [f"{word[:at]} {word[at:]}" for at in range(3, len(word) - 2)]
        if self._holdings.having(self._database, halves).any():
            return next(h for h in halves if self._holdings.having(self._database, [h]).any())
        return min(fits)[-1] if fits and word not in _english() else chunk


@cache
def _english() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker()
