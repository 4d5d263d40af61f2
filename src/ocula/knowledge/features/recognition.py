"""Whether some pictures are of a named thing. SigLIP's raw scores cannot say that a thing is
absent, so the name has to hold its own against everything else that the pictures might be of."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ocula.knowledge.features import things
from ocula.models.vision.ranker import Vectors

_SCALE = 117.3
"""SigLIP's own, from cosines to log odds."""
_SURE = 0.35
_SURE_OF_WHOLE = 0.6
_SURE_IF_UNLISTED = 0.8
_PART_SHOWS = 0.005
_PLAUSIBLE = 0.05
_ATYPICAL = 0.8
_UNLISTED = ""

Odds = dict[str, NDArray[np.float64]]
"""Of each thing, in each view."""


@dataclass(frozen=True)
class Match:
    belief: float
    """The name's share of the odds, from 0 to 1."""
    is_sure: bool
    taken_for: str
    is_part: bool = False
    """Whether the thing is only a part of what was recognised."""

    @property
    def is_plausible(self) -> bool:
        return self.is_sure or self.belief >= _PLAUSIBLE


def match(name: str, vector: Vectors | None, views: Vectors) -> Match:
    """`vector` is that of a name which is not listed."""
    odds, likeliest = _odds(views), next(iter(beliefs(views)))
    if vector is not None:
        odds[_UNLISTED] = np.exp(_SCALE * views.astype(float) @ vector)
        belief = _share(odds, {_UNLISTED})
        # "Broken tooth" would win on any tooth.
        is_sure = belief >= _SURE_IF_UNLISTED and not things.has_listed_word(name)
        return Match(belief, is_sure, name if is_sure else likeliest)
    named = things.named(name)
    belief = _belief(odds, named)
    wholes = {whole: _belief(odds, {whole}) for whole in things.wholes_of(named)}
    # A rib cage is a skeleton too; of two such, the one that it looks like by itself.
    whole = max(sorted(wholes), key=lambda one: (wholes[one], _share(odds, {one})), default="")
    is_part = bool(whole) and wholes[whole] >= _SURE_OF_WHOLE
    if is_part and _share(odds, {whole}) > belief:
        # Among the parts of a thing, this one has to show.
        own = _share(odds, things.examples_of(named), ignored=things.examples_of({*wholes}))
        return Match(own, own >= _PART_SHOWS, whole, is_part=True)
    is_sure = belief >= _SURE and not all(map(things.is_beyond_sight, named))
    own_best = max(sorted(things.examples_of(named)), key=lambda thing: odds[thing].max())
    return Match(belief, is_sure, own_best if is_sure else likeliest, is_part)


def corroborated(match: Match, typical: Match | None) -> Match:
    """Of an isovalue beside a material's typical one. Among many surfaces one will look like
    anything, so the typical one has to lean the same way, and is preferred."""
    is_sure = match.is_sure and typical is not None and typical.belief >= match.belief / 2
    return replace(match, belief=_ATYPICAL * match.belief, is_sure=is_sure)


def beliefs(views: Vectors) -> dict[str, float]:
    """What they are taken for, the likeliest first."""
    odds = _odds(views)
    total = sum(odds.values())
    shares = {thing: _of_best_views(own / total) for thing, own in odds.items()}
    return dict(sorted(shares.items(), key=lambda pair: -pair[1]))


def clarity(view: Vectors) -> float:
    """How like some one thing a picture is."""
    return float(max((own @ view).max() for own in _looks().values()))


@cache
def _looks() -> dict[str, Vectors]:
    known = things.name_vectors()
    return {one: np.array([known[n] for n in things.looks_of(one)]) for one in things.things()}


def _odds(views: Vectors) -> Odds:
    views64 = views.astype(float)
    return {one: np.exp(_SCALE * (views64 @ own.T).max(axis=1)) for one, own in _looks().items()}


def _belief(odds: Odds, named: set[str]) -> float:
    """A skull's jaw is no rival of the skull, and nor is bone."""
    own = things.examples_of(named)
    kin = things.parts_of(own) | things.kinds_of(named) | things.lookalikes_of(named)
    return _share(odds, own, ignored=kin)


def _share(odds: Odds, own: set[str], ignored: Collection[str] = ()) -> float:
    rivals = sum(odd for thing, odd in odds.items() if thing not in own and thing not in ignored)
    support = np.max([odds[thing] for thing in own], axis=0)
    return _of_best_views(support / (support + rivals))


def _of_best_views(shares: NDArray[np.float64]) -> float:
    """Few things can be known from every side, and one view alone can deceive."""
    return float(np.sort(shares)[-max(3, round(len(shares) / 3)) :].mean())
