"""What stands out in a volume: beyond chance where it is noise, and by prominence elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ocula.analysis.standouts.domains import Domain, domains_of, filled
from ocula.analysis.standouts.filters import Response, Whitened
from ocula.analysis.standouts.noise import Floats, Mask, trend
from ocula.analysis.standouts.outlines import Outline, around, contrast_of, outline
from ocula.analysis.standouts.prominence import LEAST_HEIGHT, prominent, usual_range

_FALSE_ALARMS = 0.001
_TRIALS = 8
"""How many independent tests the filters amount to, at each sample."""
_MOST_ASPECT = 4
_MOST_TRIES = 24
_MOST_PEAKS = 2000
_CLOSE_SHARE = 0.3
"""Of a look at one thing, that the thing itself may fill."""
_SIDE_LOBE = 0.25
_OUTSHONE = 1.4
"""A peak is a side lobe of one of the other sign beside it that is so many times stronger."""
_GLARING = 40
_ROUNDS = 3
_LEAST_VARIATION = 2e-3
"""Of the range: what stands in for noise in data that has none."""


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
    """In place of a score, where it lies among so much structure that chance is not the question."""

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


def standouts(values: NDArray[Any], spacing: tuple[float, ...], search: Search) -> list[Standout]:
    """The strongest first. `spacing` is along the array's axes."""
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if known.size >= 64 else (0, 0)
    if low == high:
        return []
    # Scaled first, so that single precision serves for values of any size.
    floats = ((values.astype(float) - low) / (high - low)).astype(np.float32)
    floats[~np.isfinite(floats)] = np.nan
    lengths = np.where(np.array(values.shape) > 1, spacing, np.inf)
    steps = np.minimum(lengths / lengths.min(), _MOST_ASPECT)
    least = max(
        _LEAST_VARIATION * usual_range(floats), 0.3 * (values.dtype.kind != "f") / (high - low)
    )
    return [
        replace(
            one,
            inside=low + one.inside * (high - low),
            surroundings=low + one.surroundings * (high - low),
        )
        for one in _scaled(floats, steps, least, search)
    ]


def _scaled(floats: Floats, steps: Floats, least: float, search: Search) -> list[Standout]:
    if search.like and search.like.prominence and search.near is not None:
        return [*islice(_prominent(floats, [Domain(search.near)], steps, search), 1)]
    found: list[Standout] = []
    structured = []
    for domain in domains_of(floats) if search.near is None else domains_of(floats, _CLOSE_SHARE):
        if search.near is None or (domain.mask & search.near).any():
            own = _among_noise(floats, domain, steps, least, search)
            found += own or []
            structured += [domain] * (own is None)
    if structured:
        # Beside a specimen full of structure, a wisp in the air is beyond chance and no matter.
        slight = LEAST_HEIGHT * usual_range(floats)
        found = [one for one in found if abs(one.inside - one.surroundings) > slight]
        places = [np.round(one.place).astype(int) for one in found if one.outline]
        others = _prominent(floats, structured, steps, search)
        found += islice(
            (one for one in others if not any(_holds(one, at) for at in places)), search.most_sure
        )
    found.sort(key=lambda one: -one.weight)
    sure = [one for one in found if one.outline][: search.most_sure]
    return [*sure, *(one for one in found if not one.outline)][: search.most]


def _among_noise(
    values: Floats, domain: Domain, steps: Floats, least: float, search: Search
) -> list[Standout] | None:
    """None where the domain is not noise. A glaring thing rings through the filters and hides
    fainter ones, so it is cut out, and the rest is searched again."""
    found: list[Standout] = []
    first, like = 0.0, search.like
    is_speck = bool(like and like.reach < 2 and not like.outline)
    for rounds_left in reversed(range(_ROUNDS if search.near is None else 1)):
        residual = np.where(domain.mask, values - trend(values, domain.mask), np.float32(0))
        whitened = Whitened(residual, domain.mask, steps, least)
        if search.near is None and not found and whitened.is_structured:
            return None
        response = whitened.respond(search.zoom, is_speck)
        strongest = float(np.abs(response.strength).max())
        is_glaring = strongest > _GLARING and search.near is None
        bar = _SIDE_LOBE * strongest * is_glaring
        # In smooth data the cut itself rings.
        bar, first = max(bar, _SIDE_LOBE / 2 * first * whitened.is_smooth), first or strongest
        fresh = [*_beyond_noise(values, residual, domain, steps, response, search, bar)]
        if is_glaring and not fresh and not found:
            fresh, is_glaring = (
                [*_beyond_noise(values, residual, domain, steps, response, search, 0)],
                False,
            )
        found += fresh
        if not (is_glaring and fresh and rounds_left) or len(found) >= search.most_sure:
            break
        rest = domain.mask.copy()
        for own in filter(None, (one.outline for one in fresh)):
            rest[own.window] &= ~ndimage.maximum_filter(own.mask, 5)
        domain = replace(domain, mask=rest)
    return [one for one in found if one.sign != -search.sign]


def _holds(thing: Standout, place: NDArray[np.int_]) -> bool:
    return bool(np.abs(place - thing.place).max() <= thing.reach)


def _prominent(
    values: Floats, domains: list[Domain], steps: Floats, search: Search
) -> Iterator[Standout]:
    signs, widths = (search.sign,) if search.sign else (1, -1), (0.0, np.inf)
    if search.like:
        width = search.like.reach / 2 * search.zoom
        widths = min(width / 2.6, 6), 1.7 * width
    within = np.logical_or.reduce([one.mask for one in domains])
    whole = filled(values, np.isfinite(values))
    for one, own in islice(prominent(whole, within, steps, signs, widths), 4 * _MOST_TRIES):
        if (sides := contrast_of(values, own)) is not None:
            is_outside = any(domain.is_outside and domain.mask[one.seed] for domain in domains)
            yield Standout(
                0, one.sign, one.seed, 2 * one.width, is_outside, own, *sides, one.weight
            )


def _beyond_noise(
    values: Floats,
    residual: Floats,
    domain: Domain,
    steps: Floats,
    response: Response,
    search: Search,
    weakest: float,
) -> Iterator[Standout]:
    taken, lobes = np.zeros(values.shape, bool), np.full(values.shape, weakest, np.float32)
    tried, tries, count = np.zeros(values.shape, np.int8), 0, 0
    for score, seed in _peaks(response, steps, search):
        strength, used = float(response.strength[seed]), response.filter_at(seed)
        if taken[seed] or tried[seed] == np.sign(strength) or abs(strength) < lobes[seed]:
            continue
        tried[around(seed, used.reach + 1, steps)] = np.sign(strength)
        place = tuple(np.add(seed, used.shift).tolist())
        found = Standout(score, int(np.sign(strength)), place, used.reach, domain.is_outside)
        if score >= search.sure:
            if (tries := tries + 1) > _MOST_TRIES or count == search.most_sure:
                return
            own = outline(residual, domain.mask, steps, seed, used, found.sign)
            sides = own and not (taken[own.window] & own.mask).any() and contrast_of(values, own)
            if own and sides:
                taken[own.window] |= ndimage.maximum_filter(own.mask, 5)
                lobes[own.window] = np.maximum(lobes[own.window], _SIDE_LOBE * abs(strength))
                found = replace(found, outline=own, inside=sides[0], surroundings=sides[1])
            elif search.least == search.sure or score > 2 * search.sure:
                # A fainter one may only be too coarsely seen, and is left to a closer look.
                continue
        yield found
        if (count := count + 1) == search.most:
            return


def _peaks(
    response: Response, steps: Floats, search: Search
) -> list[tuple[float, tuple[int, ...]]]:
    """Each with its score. The filter that fits a thing best is not always the one that proves it:
    a small one, at its edge, has more places to be compared with."""
    # In a survey, a thing of the other sign must be known too, for its side lobes.
    is_signed = search.sign and search.near is not None
    strength = search.sign * response.strength if is_signed else np.abs(response.strength)
    is_peak = (strength >= search.least) & (strength == ndimage.maximum_filter(strength, 3))
    places = np.argwhere(is_peak if search.near is None else is_peak & search.near)
    peaks = []
    for place in places[np.argsort(-strength[tuple(places.T)], kind="stable")[:_MOST_PEAKS]]:
        seed = tuple(place.tolist())
        near = response.score[around(seed, response.filter_at(seed).radius, steps)]
        score = float((np.sign(response.strength[seed]) * near).max())
        beside = response.strength[around(seed, response.filter_at(seed).reach + 1, steps)]
        if (-np.sign(response.strength[seed]) * beside).max() < _OUTSHONE * strength[seed]:
            peaks.append((min(score, float(strength[seed])), seed))
    kept = [peak for peak in peaks if peak[0] >= search.least]
    return sorted(kept, key=lambda peak: -min(peak[0], search.sure))
