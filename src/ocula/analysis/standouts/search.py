"""What is looked for in a volume, and what comes back."""

from dataclasses import dataclass
from statistics import NormalDist

from ocula.analysis.standouts.noise import Mask
from ocula.analysis.standouts.outlines import Outline

_FALSE_ALARMS = 0.001
_TRIALS = 8
"""How many independent tests the filters amount to, at each sample."""


@dataclass(frozen=True)
class Standout:
    score: float
    """How many standard deviations it lies beyond places of its size in the same material."""
    sign: int
    place: tuple[float, ...]
    """Where it responds most, in the array's indices."""
    reach: float
    """About how far it extends from there, in the shortest side of a sample."""
    is_outside: bool = False
    """Whether it lies in the space around a specimen."""
    outline: Outline | None = None
    """None while it may well be chance."""
    inside: float = 0
    surroundings: float = 0
    """The median values in it and around it."""
    prominence: float | None = None
    """In place of a score, where there is so much structure that chance is not the question."""

    @property
    def weight(self) -> float:
        """For ranking. What is beyond chance comes before what is only prominent."""
        return (self.prominence or self.score) / (1 + self.is_outside)


@dataclass(frozen=True)
class Search:
    least: float
    """The lowest score that is worth a closer look."""
    sure: float
    """The lowest that needs none."""
    most: int
    most_sure: int = 1
    sign: int = 0
    """Whether only high (1) or only low (-1) values count."""
    near: Mask | None = None
    """In a closer look at one thing, where it may have its strongest response."""
    zoom: float = 1
    """How many times finer that look is."""
    like: Standout | None = None
    """The thing, as the wider look showed it."""


def beyond_chance(samples: int, among: float = _FALSE_ALARMS) -> float:
    """The score that noise passes `among` times in a volume of so many samples."""
    return -NormalDist().inv_cdf(min(among / 2 / (_TRIALS * max(samples, 1000)), 0.01))
