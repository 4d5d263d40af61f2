"""What stands out in a volume: things that differ from their surroundings by more than chance."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ocula.analysis.standouts.domains import Domain, domains_of
from ocula.analysis.standouts.filters import Response, respond
from ocula.analysis.standouts.noise import Floats, Mask, trend
from ocula.analysis.standouts.outlines import Outline, around, outline

_FALSE_ALARMS = 0.001
_TRIALS = 8
"""How many independent tests the filters amount to, at each sample."""
_MOST_ASPECT = 4
_MOST_TRIES = 16
_SIDE_LOBE = 0.25


@dataclass(frozen=True)
class Standout:
    score: float
    """How many standard deviations it lies beyond places of its size in the same material."""
    sign: int
    place: tuple[float, ...]
    """Where it responds most, in the array's indices."""
    reach: float
    """About how far it extends from there, in the shortest side of a sample."""
    is_outside: bool
    """Whether it lies in the space around a specimen."""
    outline: Outline | None = None
    """None while it may well be chance."""
    surroundings: float = 0
    """The value around it."""


def beyond_chance(samples: int, among: float = _FALSE_ALARMS) -> float:
    """The score that noise passes `among` times in a volume of so many samples."""
    return -NormalDist().inv_cdf(min(among / 2 / (_TRIALS * max(samples, 1000)), 0.01))


@dataclass(frozen=True)
class Search:
    least: float
    """The lowest score that is worth a closer look."""
    sure: float
    """The lowest that needs none."""
    most: int
    near: Mask | None = None
    """Where a thing may have its strongest response."""
    zoom: float = 1
    sign: int = 0
    """Whether only high (1) or only low (-1) values count."""
    most_sure: int = 1


def standouts(
    values: NDArray[np.generic], spacing: tuple[float, ...], search: Search
) -> list[Standout]:
    """The strongest first. `spacing` is along the array's axes."""
    floats = values.astype(np.float32)
    floats[~np.isfinite(floats)] = np.nan
    known = floats[~np.isnan(floats)]
    if known.size < 64 or known.min() == known.max():
        return []
    least = max(float(np.ptp(known)) * 2e-3, 0.3 * (values.dtype.kind != "f"))
    steps, near = steps_of(values.shape, spacing), search.near
    domains = [d for d in domains_of(floats) if near is None or (d.mask & near).any()]
    found = [one for domain in domains for one in _within(floats, domain, steps, least, search)]
    found.sort(key=lambda one: -one.score / (1 + 3 * (one.is_outside and one.score > search.sure)))
    sure = [one for one in found if one.outline][: search.most_sure]
    return [*sure, *(one for one in found if not one.outline)][: search.most]


def steps_of(shape: tuple[int, ...], spacing: tuple[float, ...]) -> Floats:
    """The sides of a sample, the shortest being 1."""
    lengths = np.where(np.array(shape) > 1, spacing, np.inf)
    return np.asarray(np.minimum(lengths / lengths.min(), _MOST_ASPECT))


def _within(
    values: Floats, domain: Domain, steps: Floats, least: float, search: Search
) -> Iterator[Standout]:
    level = trend(values, domain.mask)
    residual = np.where(domain.mask, values - level, 0).astype(np.float32)
    response = respond(residual, domain.mask, steps, least, search.zoom)
    taken, lobes = np.zeros(values.shape, bool), np.zeros(values.shape, np.float32)
    tries = count = 0
    for seed in _peaks(response, search):
        score, used = float(response.score[seed]), response.filter_at(seed)
        if taken[seed] or abs(score) < lobes[seed]:
            continue
        place, reach = (
            tuple(np.add(seed, used.shift).tolist()),
            used.radius * (2 if used.normal else 1),
        )
        found = Standout(abs(score), int(np.sign(score)), place, reach, domain.is_outside)
        if found.score >= search.sure:
            if (tries := tries + 1) > _MOST_TRIES or count == search.most_sure:
                return
            own = outline(residual, domain.mask, steps, seed, used.radius, found.sign)
            is_new = own is not None and not (taken[own.window] & own.mask).any()
            taken[around(seed, reach + 1, steps)] = True
            if own is None or not is_new:
                continue
            taken[own.window] |= ndimage.maximum_filter(own.mask, 5)
            lobes[own.window] = np.maximum(lobes[own.window], _SIDE_LOBE * found.score)
            ring = ndimage.maximum_filter(own.mask, 7) & ~ndimage.maximum_filter(own.mask, 3)
            ring &= domain.mask[own.window]
            usual = np.median(values[own.window][ring] if ring.any() else level[seed])
            found = replace(found, outline=own, surroundings=float(usual))
        taken[around(seed, reach + 1, steps)] = True
        yield found
        if (count := count + 1) == search.most:
            return


def _peaks(response: Response, search: Search) -> list[tuple[int, ...]]:
    strength = search.sign * response.score if search.sign else np.abs(response.score)
    is_peak = (strength >= search.least) & (strength == ndimage.maximum_filter(strength, 3))
    places = np.argwhere(is_peak if search.near is None else is_peak & search.near)
    order = np.argsort(-strength[tuple(places.T)], kind="stable")
    return [tuple(place) for place in places[order[:2000]].tolist()]
