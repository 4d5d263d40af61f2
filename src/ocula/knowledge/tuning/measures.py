"""How good a set of captions is, and whether a second set is better."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import log
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ocula.catalog.words import chunks, singular
from ocula.knowledge.tuning.pairs import Pair
from ocula.knowledge.tuning.split import Split

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

_MOST_KEYWORDS = 20
_SMALL_WORDS = frozenset(
    chunks(
        "a an the this that these those it its they their there here and or but not no with "
        "without of in on at to from by for as into over under about is are was were be been has "
        "have can we which where some one very also image picture shows show showing shown seen"
    )
)


@dataclass(frozen=True)
class Change:
    before: float
    after: float
    p: float | None = None
    """Of so large a difference either way, by chance."""


@dataclass(frozen=True)
class Comparison:
    pictures: int
    agreement: Change
    """With the keywords of each picture's own caption, from 0 to 1."""
    constant: Change
    """Agreement again: `before` is that of the best caption that is the same for all pictures."""
    stability: Change | None
    """None unless some subject is held out from two views."""
    vocabulary: Change
    keywords: dict[str, Change]


def words_of(caption: str) -> list[str]:
    return [singular(word.casefold()) for word in chunks(caption)]


def keywords_of(caption: str) -> list[str]:
    return [singular(w) for w in map(str.casefold, chunks(caption)) if w not in _SMALL_WORDS]


def compare(parts: Split, before: Sequence[str], after: Sequence[str], embed: Embed) -> Comparison:
    """`before` and `after` are captions of the held-out pictures."""
    references = [pair.caption for pair in parts.held_out]
    taught = sorted({pair.caption for pair in parts.training})
    agreement = _Agreement({*taught, *references})
    old, new = (list(map(agreement, said, references)) for said in (before, after))
    constants = ([agreement(same, one) for one in references] for same in {*taught, *after})
    used = [Counter(w for caption in said for w in words_of(caption)) for said in (before, after)]
    domain = Counter(word for pair in parts.training for word in keywords_of(pair.caption))
    steady = [stabilities(parts.held_out, said, embed) for said in (before, after)]
    return Comparison(
        len(references),
        paired(old, new),
        paired(max(constants, key=lambda scores: (sum(scores), scores)), new),
        _unpaired(*steady) if steady[0] else None,
        Change(len(used[0]), len(used[1])),
        {w: Change(used[0][w], used[1][w]) for w, _ in domain.most_common(_MOST_KEYWORDS)},
    )


def stabilities(pairs: Sequence[Pair], captions: Sequence[str], embed: Embed) -> list[float]:
    """How alike in meaning a subject's captions are between views. One figure for each subject,
    since the pairs of its captions are not independent."""
    subjects = defaultdict(list)
    for pair, vector in zip(pairs, embed(captions), strict=True):
        subjects[pair.subject].append((pair.view or pair.picture, vector))
    cosines = (
        [float(a @ b) for (view, a), (other, b) in combinations(seen, 2) if view != other]
        for seen in subjects.values()
    )
    return [round(fmean(some), 5) for some in cosines if some]


def paired(before: Sequence[float], after: Sequence[float]) -> Change:
    """By Wilcoxon's signed ranks."""
    gains = np.round(np.subtract(after, before), 9)
    p = float(stats.wilcoxon(gains).pvalue) if np.count_nonzero(gains) > 1 else 1.0
    return Change(fmean(before), fmean(after), p)


def _unpaired(before: Sequence[float], after: Sequence[float]) -> Change:
    p = float(stats.mannwhitneyu(before, after).pvalue) if len({*before, *after}) > 1 else 1.0
    return Change(fmean(before), fmean(after), p)


class _Agreement:
    """F1 over keywords. A word weighs less the more captions have it, so that copying their
    style earns little and naming the right thing earns much."""

    def __init__(self, captions: set[str]) -> None:
        self._keywords: dict[str, set[str]] = {}
        self._uses = Counter(word for caption in captions for word in self._of(caption))
        self._count = len(captions)

    def __call__(self, caption: str, reference: str) -> float:
        said, wanted = self._of(caption), self._of(reference)
        shared = self._weight(said & wanted)
        return shared and 2 * shared / (self._weight(said) + self._weight(wanted))

    def _of(self, caption: str) -> set[str]:
        if caption not in self._keywords:
            self._keywords[caption] = set(keywords_of(caption))
        return self._keywords[caption]

    def _weight(self, words: set[str]) -> float:
        return sum(log((self._count + 1) / (self._uses[word] or 1)) for word in sorted(words))
