"""Whether some pictures are of a named thing. SigLIP's raw scores cannot say that a thing is
absent, so the name has to win against everything else that the pictures might be of."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ocula.knowledge.features import things
from ocula.models.vision.ranker import Vectors

_SCALE = 117.3
"""SigLIP's own, from cosines to log odds."""
_SURE = 0.5
_PLAUSIBLE = 0.05


@dataclass(frozen=True)
class Match:
    belief: float
    """The name's share of the odds, from 0 to 1."""
    rank: float
    """Orders the isovalues at which it is believed."""
    is_part: bool
    taken_for: str

    @property
    def is_sure(self) -> bool:
        return self.belief >= _SURE

    @property
    def is_plausible(self) -> bool:
        return self.belief >= _PLAUSIBLE


@cache
def _thing_vectors() -> Vectors:
    known = things.name_vectors()
    means = np.array([np.mean([known[n] for n in own], axis=0) for own in things.things().values()])
    return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True))


def beliefs(views: Vectors) -> dict[str, float]:
    """What they are taken for, the likeliest first."""
    odds = np.exp(_SCALE * views @ _thing_vectors().T)
    shares = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
    return dict(sorted(zip(things.things(), shares.tolist(), strict=True), key=lambda p: -p[1]))


def clarity(views: Vectors) -> float:
    """How like some one thing they are."""
    return float((views @ _thing_vectors().T).max(axis=1).mean())


def match(name: str, vector: Vectors | None, views: Vectors) -> Match:
    found = beliefs(views)
    belief = sum(found[thing] for thing in things.examples_of(things.named(name)))
    return Match(belief, belief, False, next(iter(found)))


def quoted(thing: str) -> str:
    return f'"{thing}"'
