"""Ranking the entries for a query, by its words and by their meaning."""

import sqlite3
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ocula.catalog import glossary
from ocula.catalog.database import EMPTY, Catalog, numbered
from ocula.catalog.entry import Entry
from ocula.catalog.fit import Fit, fit_of, ramp
from ocula.catalog.holdings import Holdings, embed_the_rest, holdings_of
from ocula.catalog.matches import Match, Matches
from ocula.catalog.query import Parser, Query
from ocula.catalog.words import singular, words
from ocula.errors import OculaError
from ocula.models.embeddings import Embedder
from ocula.wording import listing

LONGEST_QUERY = 500
_CANDIDATES = 150

_RIVAL = 0.7
"""An alternative has at least this part of the best score."""
_UNLISTED = 0.8
_SIBLING = 0.95


def search(
    catalog: Catalog,
    text: str,
    embedder: Embedder | None,
    limit: int = 5,
    group: str | None = None,
    openable: bool = False,
) -> Matches:
    """`group` takes in the groups below it. `openable` leaves out entries with no address."""
    text = " ".join(text.encode(errors="replace").decode().split())
    if len(text) > LONGEST_QUERY:
        raise OculaError(f"A search can have {LONGEST_QUERY} characters; this has {len(text):,}.")
    if embedder:
        embed_the_rest(catalog, embedder)
    named = catalog.named(text) if text and not group else []
    with catalog.reading() as database:
        holdings = holdings_of(catalog, database)
        if not len(holdings.numbers):
            return Matches(text, (), True, why_none=EMPTY)
        allowed = holdings.is_first & (holdings.has_address | (not openable))
        if group:
            within = {one for one in set(holdings.groups) if f"{one}/".startswith(f"{group}/")}
            allowed &= np.fromiter((one in within for one in holdings.groups), bool)
        query = Parser(database, holdings).parse(text)
        embedder = embedder if holdings.vectors is not None else None
        ranking = _Ranking(query, holdings, fit_of(query, holdings, database, embedder))
        ranked = ranking.best(database, allowed, max(_CANDIDATES, limit))
        first = [Match(entry, 1, is_named=True) for entry in named if entry.address or not openable]
        results = _distinct([*first, *ranked])[:limit]
        return Matches(
            text,
            tuple(results),
            embedder is not None,
            max(ranking.count(allowed), len(first)),
            tuple(one.says for one in query.filters),
            () if first else _notes(query),
            "" if results else ranking.why_none(database, allowed),
        )


class _Ranking:
    def __init__(self, query: Query, holdings: Holdings, fit: Fit) -> None:
        self._query, self._holdings, self._fit = query, holdings, fit
        self._checks = [one.check(holdings.facts) for one in query.filters]
        self._fails = np.zeros(len(holdings.numbers), bool)
        for term in query.excluded:
            self._fails |= term.strength > 0.5
        for _, fails in self._checks:
            self._fails |= fails

    def count(self, allowed: NDArray[np.bool_]) -> int:
        has_all = [term.strength > 0 for term in self._query.terms if not term.is_slight]
        passes = [passed for passed, _ in self._checks]
        return int(np.all([allowed, ~self._fails, *has_all, *passes], axis=0).sum())

    def best(
        self, database: sqlite3.Connection, allowed: NDArray[np.bool_], most: int
    ) -> list[Match]:
        holdings, query = self._holdings, self._query
        scores = self._fit.scores * (allowed & ~self._fails)
        scores *= 0.97 + 0.03 * holdings.has_address
        passes = []
        for one, (passed, _) in zip(query.filters, self._checks, strict=True):
            passes.append(passed | holdings.having(database, list(one.words)))
            scores *= np.where(passes[-1], 1, _UNLISTED)
        if query.size and scores.any():
            scores = self._by_size(scores)
        places = np.argsort(-scores, kind="stable")[:most]
        places = places[scores[places] > 0]
        entries = numbered(database, holdings.numbers[places].tolist())
        asked = {singular(word) for word in words(query.text)}
        matches = []
        for place in places:
            entry = entries[holdings.numbers[place]]
            precision = 1 if abs(query.size) == 2 else 0.9 + 0.1 * _precision(entry, asked)
            matches.append(self._match(entry, place, scores[place] * precision, passes))
        return _with_rivals(matches, is_by_size=abs(query.size) == 2)

    def _by_size(self, scores: NDArray[np.float32]) -> NDArray[np.float32]:
        """For "the largest", size decides among those that fit well; for "large", it counts."""
        sizes = np.log10(self._holdings.facts["bytes"] + 1)
        wanted = np.nan_to_num(ramp(sizes, 0, 19) if self._query.size > 0 else ramp(sizes, 19, 0))
        if abs(self._query.size) == 1:
            return np.asarray(scores * np.where(wanted, 0.5 + 0.5 * wanted, 0.7), np.float32)
        has_all = np.all([scores > 0, *(t.strength > 0 for t in self._query.terms)], axis=0)
        rivals = has_all if has_all.any() else scores >= 0.85 * scores.max()
        return np.asarray(rivals * (0.8 + 0.2 * wanted))

    def _match(
        self, entry: Entry, place: int, score: float, passes: list[NDArray[np.bool_]]
    ) -> Match:
        terms = self._query.terms
        checked = [
            (one, passed[place]) for one, passed in zip(self._query.filters, passes, strict=True)
        ]
        unlisted = [one.subject for one, passed in checked if not passed]
        unlisted += ["size"] * (bool(self._query.size) and entry.bytes is None)
        return Match(
            entry,
            float(score),
            found=tuple(term.word for term in terms if term.strength[place]),
            lacking=tuple(t.said for t in terms if not (t.strength[place] or t.is_slight)),
            passed=tuple(one.says for one, passed in checked if passed),
            unlisted=tuple(dict.fromkeys(unlisted)),
            is_close=bool(self._fit.is_close[place]),
            is_near=bool(self._fit.meaning[place] > 0.4),
        )

    def why_none(self, database: sqlite3.Connection, allowed: NDArray[np.bool_]) -> str:
        if (fitting := self._fit.scores * allowed).any():
            (entry,) = numbered(database, [int(self._holdings.numbers[fitting.argmax()])]).values()
            conditions = [one.says for one in self._query.filters]
            conditions += [f"not {term.said}" for term in self._query.excluded]
            said = listing(f'"{condition}"' for condition in conditions)
            return f"Without {said}, the best would be {entry.summary}."
        absent = [t.said for t in self._query.terms if not (t.strength.any() or t.is_slight)]
        said = listing((f'"{word}"' for word in absent), "or")
        return said and f"No entry mentions {said}."


def _precision(entry: Entry, asked: set[str]) -> float:
    """How much of its name was asked for: CESM2 is a better answer to CESM2 than CESM2-WACCM."""
    own = [singular(word) for word in words(" ".join([entry.name, *glossary.glosses(entry)[:1]]))]
    return sum(word in asked for word in own) / max(len(own), 1)


def _with_rivals(matches: list[Match], is_by_size: bool) -> list[Match]:
    """The best, and those near it. The plates of one screen do not crowd all others out."""
    seen: Counter[tuple[str, str]] = Counter()
    spread = []
    for match in sorted(matches, key=lambda match: -match.score):
        kin = match.entry.group, match.entry.description
        spread.append(replace(match, score=match.score * _SIBLING ** min(seen[kin], 2)))
        seen[kin] += bool(match.entry.description) and not is_by_size
    spread.sort(key=lambda match: -match.score)
    return [
        match
        for match in spread
        if match.score >= _RIVAL * spread[0].score and (spread[0].unlisted or not match.unlisted)
    ]


def _distinct(matches: list[Match]) -> list[Match]:
    kept: dict[str, Match] = {}
    for match in matches:
        kept.setdefault(match.entry.place, match)
    return list(kept.values())


def _notes(query: Query) -> tuple[str, ...]:
    typos = [f'Read "{term.said}" as "{term.read_as}".' for term in query.terms if term.read_as]
    return (*typos, *(f'Left out what mentions "{term.said}".' for term in query.excluded))
