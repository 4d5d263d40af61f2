"""How well each entry answers a query's words, and whether that is well enough to be offered."""

import sqlite3
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ocula.catalog.holdings import Holdings
from ocula.catalog.query import Query, Term
from ocula.models.embeddings import Embedder

Scores = NDArray[np.float32]

# Chosen on benchmarks/requests/catalog/tuning.jsonl.
_UNRELATED, _SAME = 0.1, 0.7
"""Cosines of a query and an entry that have nothing in common, and that say the same."""
_DISTANT, _TWIN, _STAND_IN = 0.5, 0.7, 0.8
"""From one cosine to the other, a word stands in for another, up to that strength."""
_OFF_TOPIC, _ON_TOPIC, _TOPICAL = 0.2, 0.5, 0.6
"""Likewise between a word and a whole entry."""
_NEIGHBOURS = 5
_MEANING = 0.35
"""The share of a score that comes from the meaning of the whole query."""
_MOST_WEIGHT = 7.0
"""About three rare words. A longer query has words to spare, and need not be matched whole."""
_MEANING_AS_EVIDENCE = 0.5
_ENOUGH, _CLOSE = 0.5, 0.7
"""The evidence with which an entry is offered, and with which it is opened unasked."""
_LEAST_SCORE = 0.35
_ENOUGH_BY_WORDS, _CLOSE_BY_WORDS = 0.38, 0.55


@dataclass(frozen=True)
class Fit:
    scores: Scores
    """Up to 1, and 0 where the entry does not fit."""
    meaning: Scores
    is_close: NDArray[np.bool_]


def fit_of(
    query: Query, holdings: Holdings, database: sqlite3.Connection, embedder: Embedder | None
) -> Fit:
    terms, nothing = query.terms, np.zeros(len(holdings.numbers), np.float32)
    if all(term.is_slight for term in terms) and (query.is_open or not terms):
        return Fit(nothing + query.is_open, nothing, nothing == 0)
    weights = np.array([term.weight for term in terms], np.float32)
    strengths, meaning = np.array([term.strength for term in terms]), nothing
    if embedder and holdings.vectors is not None:
        loose = [row for row, term in enumerate(terms) if _is_ordinary(term)]
        whole, *each = embedder.embed([query.text, *(terms[row].word for row in loose)])
        meaning = ramp(_cosines(holdings.vectors, whole), _UNRELATED, _SAME)
        for row, vector in zip(loose, each, strict=True):
            topical = _TOPICAL * ramp(_cosines(holdings.vectors, vector), _OFF_TOPIC, _ON_TOPIC)
            stand_ins = _stand_ins(vector, holdings, database)
            strengths[row] = np.max([strengths[row], stand_ins, topical], axis=0)
    coverage = _weighted(weights, strengths) / weights.sum()
    subject = weights * [not (term.is_technique or term.is_slight) for term in terms]
    subject = subject if subject.any() else weights
    evidence = _weighted(subject, strengths) / min(subject.sum(), _MOST_WEIGHT)
    if embedder is None:
        return Fit(coverage * (evidence >= _ENOUGH_BY_WORDS), nothing, evidence >= _CLOSE_BY_WORDS)
    evidence += _MEANING_AS_EVIDENCE * meaning
    wordiness = max(weights.sum() / _MOST_WEIGHT, 1) ** 0.5
    scores = (1 - _MEANING) * coverage + _MEANING * meaning
    return Fit(
        scores * ((evidence >= _ENOUGH) & (scores * wordiness >= _LEAST_SCORE)),
        meaning,
        evidence >= _CLOSE,
    )


def ramp(values: NDArray[np.floating], low: float, high: float) -> Scores:
    return np.clip((values - low) / (high - low), 0, 1)


def _cosines(vectors: Scores, vector: Scores) -> Scores:
    # Not `@`: on a busy machine, BLAS's threads take longer to meet than the sum takes.
    return np.asarray(np.einsum("ij,j->i", vectors, vector))


def _weighted(weights: Scores, strengths: Scores) -> Scores:
    return _cosines(strengths.T, weights)


def _is_ordinary(term: Term) -> bool:
    """To the model all codes and numbers are alike, and CT is much like MRI."""
    is_word = len(term.word) > 2 and term.word.replace(" ", "").isalpha()
    return is_word and not (term.is_slight or term.is_technique)


def _stand_ins(vector: Scores, holdings: Holdings, database: sqlite3.Connection) -> Scores:
    """How strongly each entry has a word of like meaning: engine for motor."""
    strength = np.zeros(len(holdings.numbers), np.float32)
    likeness = _STAND_IN * ramp(_cosines(holdings.word_vectors, vector), _DISTANT, _TWIN)
    for place in np.argsort(likeness)[-_NEIGHBOURS:]:
        if likeness[place]:
            having = holdings.having(database, [holdings.vocabulary[place]], "{name text}")
            strength[having] = likeness[place]
    return strength
