"""The passages that answer a question, if any do.

Words and vectors propose passages. Words decide: a vector finds "the frog's weight" close to any
passage on frogs, so an answer must have nearly all of the question's terms, weighed by rarity.
"""

import math
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from re import search as has

import numpy as np

from ocula.errors import OculaError
from ocula.knowledge.documents.passages import Passage
from ocula.knowledge.documents.question import CREDIT, Question, parse
from ocula.knowledge.documents.readmes import passages_beside
from ocula.knowledge.documents.shelf import Shelf, phrase, searchable
from ocula.models.embeddings import Embedder, find_embedder
from ocula.settings import Settings
from ocula.sources.names import stem_of

Filter = Callable[[Passage], bool]

_PROPOSED = 40
_COMPARED = 12
_MOST_HITS = 3
_SENTENCES = 3
_QUOTE = 450
_ANSWERS, _NEAR, _RELATED = 0.75, 0.4, 0.25
"""Shares of the question's terms."""
_SAME_MEANING, _LIKE_MEANING, _OTHER_MEANING = 0.6, 0.4, 0.2
"""Cosines of the question's vector and a quote's."""
_TRAILING = 0.15


@dataclass(frozen=True)
class Hit:
    passage: Passage
    quote: str
    coverage: float
    has_kind: bool
    """Whether the quote has the name, date or number that is asked for."""
    score: float
    likeness: float | None = None
    is_attributed: bool = False
    """Whether it says who made the data; "who made this?" is too short for a telling vector."""
    is_presumed: bool = False
    """Whether it is taken to be about the open data, though it does not name that."""

    @property
    def is_answer(self) -> bool:
        is_alike = self.coverage > 0.6 and (self.likeness or 0) >= _SAME_MEANING
        return self.has_kind and (self.coverage >= _ANSWERS or is_alike)

    @property
    def is_by_chance(self) -> bool:
        """Whether it has the words, but of another matter."""
        is_unlike = self.likeness is not None and self.likeness < _OTHER_MEANING
        return is_unlike and not (self.is_attributed or self.passage.is_beside)

    @property
    def is_near(self) -> bool:
        return self.coverage > 0.6 if self.likeness is None else self.likeness >= _LIKE_MEANING


class Search:
    def __init__(self, source: str, settings: Settings) -> None:
        self.source, self._settings = source, settings
        self._shelf, self._beside = Shelf(settings.home), passages_beside(source)

    @property
    def is_empty(self) -> bool:
        return not (self._beside or self._kept)

    def hits(self, text: str, within: Filter | None = None) -> list[Hit]:
        """Those that answer, best first; failing any, those that come near."""
        question = parse(text)
        if self.is_empty:
            return []
        if not question.terms:
            return self._openings(question, within)
        passages = list(filter(within, self._proposed(question)))
        if question.is_of_this:
            passages = [one for one in passages if self._may_be_own(one)]
        hits = self._ranked(question, passages, _NEAR)
        hits = [hit for hit in hits if hit.is_answer] or [hit for hit in hits if hit.is_near]
        if question.is_of_this:
            hits = [hit for hit in hits if hit.passage.is_of(self.source)] or [
                replace(hit, is_presumed=True) for hit in hits
            ]
        elif hits and hits[0].passage.is_of(self.source):
            hits = [hit for hit in hits if self._may_be_own(hit.passage)]
        return _best(hits)

    def related(self, request: str) -> list[Hit]:
        """Those that might bear on a request for a picture, most of all where they give numbers."""
        question = replace(parse(request), wants="", prefers=r"\d")
        if self.is_empty or not question.terms:
            return []
        passages = self._proposed(question)
        fitting = [one for one in passages if one.is_of(self.source) or not one.subjects]
        return _best(self._ranked(question, fitting, _RELATED))

    def _openings(self, question: Question, within: Filter | None) -> list[Hit]:
        """For a question with no subject but the data, or a document, as a whole."""
        passages = list(filter(within, self._own))
        if within and not passages:
            passages = list(filter(within, self._shelf.openings()))
        hits = (Hit(one, _quote(one.sentences, {0, 1, 2}), 1, True, 1) for one in passages)
        return _best([hit for hit in hits if has(question.wants, hit.quote)])

    def _may_be_own(self, passage: Passage) -> bool:
        """Once an added document names the data, those that do not are about something else."""
        naming = {one.path for one in self._own if not one.is_beside}
        is_open = not passage.subjects and (passage.path in naming or not naming)
        return is_open or passage.is_of(self.source)

    def _ranked(self, question: Question, passages: list[Passage], least: float) -> list[Hit]:
        hits = [hit for hit in self._weighed(question, passages) if hit.coverage >= least]
        return sorted(self._compared(question, sorted(hits, key=_rank)[:_COMPARED]), key=_rank)

    @cached_property
    def _kept(self) -> int:
        return self._shelf.count()

    @cached_property
    def _own(self) -> list[Passage]:
        """Those that are about the open data."""
        named = self._shelf.matching(phrase(stem_of(Path(self.source))), _PROPOSED)
        own = (one for one in self._with_readmes(named) if one.is_of(self.source))
        return sorted(own, key=lambda one: not one.names(self.source))

    @cached_property
    def _embedder(self) -> Embedder | None:
        with suppress(OculaError):
            return find_embedder(self._settings)
        return None

    def _with_readmes(self, kept: Sequence[Passage]) -> list[Passage]:
        """A README that was also added counts once, as it is now."""
        readmes = {one.path for one in self._beside}
        return [*self._beside, *(one for one in kept if one.path not in readmes)]

    def _proposed(self, question: Question) -> list[Passage]:
        expressions = [f"({t.expression}{f' OR {CREDIT}' * t.is_credit})" for t in question.terms]
        found = self._shelf.matching(" AND ".join(expressions), _PROPOSED)
        found += self._shelf.matching(" OR ".join(expressions), _PROPOSED)
        if found and (vectors := self._shelf.vectors()) and self._embedder:
            matrix = np.frombuffer(b"".join(vectors.values()), np.float16).reshape(len(vectors), -1)
            nearest = np.argsort(matrix @ -self._embedder.embed([question.text])[0])[:_COMPARED]
            found += self._shelf.passages(np.array(list(vectors))[nearest].tolist())
        return list(dict.fromkeys([*self._own, *self._with_readmes(found)]))

    def _weighed(self, question: Question, passages: list[Passage]) -> list[Hit]:
        terms, total = question.terms, self._kept + len(self._beside)
        lines = [[f"{one.section}\n{one.subjects}", *one.sentences] for one in passages]
        having = _terms_in(
            lines, [*(term.expression for term in terms), f"{CREDIT} OR from OR by OR at"]
        )
        credited = {n for n, term in enumerate(terms) if term.is_credit}
        for passage, own in zip(passages, having, strict=True):
            for line in (line for line in own if len(terms) in line):
                line.remove(len(terms))
                # Elsewhere, thanks may be for anything.
                line |= credited if passage.subjects or passage.is_of(self.source) else set()
        beside = [
            set().union(*own) for one, own in zip(passages, having, strict=True) if one.is_beside
        ]
        counts = (
            self._shelf.count(term.expression) + sum(n in own for own in beside)
            for n, term in enumerate(terms)
        )
        weights = [math.log(2 + total / max(count, 1)) for count in counts]
        shares = [weight / sum(weights) for weight in weights]
        return [
            self._hit(passage, own, shares, question)
            for passage, own in zip(passages, having, strict=True)
            if any(own)
        ]

    def _hit(
        self, passage: Passage, having: list[set[int]], shares: list[float], question: Question
    ) -> Hit:
        """Its quote is the few sentences that have the most of the terms between them."""
        (headed, *having), sentences = having, passage.sentences
        wanted = [bool(has(question.wants, sentence)) for sentence in sentences]
        preferred = [bool(question.prefers and has(question.prefers, one)) for one in sentences]
        fits = [sum(pair) for pair in zip(wanted, preferred, strict=True)]

        def weight(terms: set[int]) -> float:
            return sum(shares[term] for term in terms)

        chosen, found = list[int](), set(headed)
        while len(chosen) < _SENTENCES:
            best = max(
                range(len(sentences)),
                key=lambda n: (weight(having[n] - found) * (1 + fits[n]), fits[n], -n),
            )
            if chosen and not having[best] - found:
                break
            chosen.append(best)
            found |= having[best]
        together = max(weight(own | headed) for own in having)
        twice = weight(headed & set().union(*having))
        score = weight(found) + 0.25 * (together + twice) + 0.2 * passage.is_of(self.source)
        score += 0.3 * any(preferred[n] for n in chosen) + 0.2 * passage.names(self.source)
        has_kind = any(wanted[n] for n in chosen)
        return Hit(
            passage,
            _quote(sentences, set(chosen)),
            weight(found),
            has_kind,
            score,
            is_attributed=has_kind and any(term.is_credit for term in question.terms),
        )

    def _compared(self, question: Question, hits: list[Hit]) -> list[Hit]:
        if not (hits and self._embedder):
            return hits
        texts = (f"{hit.passage.heading}. {hit.quote}" for hit in hits)
        asked, *vectors = self._embedder.embed([question.text, *texts])
        return [
            replace(hit, likeness=(likeness := float(own @ asked)), score=hit.score + likeness)
            for hit, own in zip(hits, vectors, strict=True)
        ]


def _best(hits: list[Hit]) -> list[Hit]:
    close = {hit.quote: hit for hit in hits if hit.score >= hits[0].score - _TRAILING}
    return list(close.values())[:_MOST_HITS]


def _rank(hit: Hit) -> tuple[bool, float]:
    return not hit.has_kind, -hit.score


def _terms_in(passages: list[list[str]], expressions: list[str]) -> list[list[set[int]]]:
    """For each line of each passage. FTS5 decides, so that words are stemmed as on the shelf."""
    having = [[set[int]() for _ in lines] for lines in passages]
    flat = [terms for own in having for terms in own]
    rows = enumerate(searchable(line) for lines in passages for line in lines)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE lines USING fts5(text, tokenize = 'porter')")
        database.executemany("INSERT INTO lines (rowid, text) VALUES (?, ?)", rows)
        for term, expression in enumerate(expressions):
            for (row,) in database.execute("SELECT rowid FROM lines(?)", [expression]):
                flat[row].add(term)
    return having


def _quote(sentences: list[str], chosen: set[int]) -> str:
    """With the sentences after them, and then the one before, as far as there is room."""
    chosen = chosen & {*range(len(sentences))}
    for near in (*(n + 1 for n in sorted(chosen)), min(chosen) - 1, max(chosen) + 2):
        wider = chosen | {near} & {*range(len(sentences))}
        chosen = wider if sum(len(sentences[n]) for n in wider) <= _QUOTE else chosen
    quote = ""
    for n in sorted(chosen):
        if quote:
            quote += " … " if n - 1 not in chosen else " " if quote[-1] in ".,;:!?)" else "; "
        quote += sentences[n]
    return quote
