"""Things in noise: those that are beyond chance, and fainter ones that may be."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from ocula.analysis.standouts.domains import Domain
from ocula.analysis.standouts.filters import Response, Whitened
from ocula.analysis.standouts.noise import Floats, spread, trend
from ocula.analysis.standouts.outlines import around, contrast_of, outline
from ocula.analysis.standouts.search import Search, Standout

_MOST_TRIES = 24
_MOST_PEAKS = 2000
_SIDE_LOBE = 0.25
_OUTSHONE = 1.4
"""A peak is a side lobe of one of the other sign beside it that is so many times stronger."""
_GLARING = 40
_ROUNDS = 3
_SLIGHT = 1.5
_NOISELESS = 0.3


def among_noise(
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
        if search.near is None and not found and _is_texture(fresh, residual, domain):
            return None
        found += fresh
        if not (is_glaring and fresh and rounds_left) or len(found) >= search.most_sure:
            break
        rest = domain.mask.copy()
        for own in filter(None, (one.outline for one in fresh)):
            rest[own.window] &= ~ndimage.maximum_filter(own.mask, 5)
        domain = replace(domain, mask=rest)
    return [one for one in found if one.sign != -search.sign]


def _is_texture(found: list[Standout], residual: Floats, domain: Domain) -> bool:
    """In a field with no noise, as a simulation's is, the slightest front is beyond chance."""
    usual, axis = spread(residual[domain.mask]), int(np.argmax(residual.shape))
    bends = np.diff(residual, 2, axis)[np.delete(domain.mask, [0, -1], axis)]
    heights = [abs(one.inside - one.surroundings) for one in found if one.outline]
    is_slight = sum(height < _SLIGHT * usual for height in heights) > 1
    return is_slight and spread(bends) < _NOISELESS * usual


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
    for score, seed in _peaks(response, residual, steps, search):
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
    response: Response, residual: Floats, steps: Floats, search: Search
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
        if not _is_side_lobe(response, residual, seed, steps):
            peaks.append((min(score, float(strength[seed])), seed))
    kept = [peak for peak in peaks if peak[0] >= search.least]
    return sorted(kept, key=lambda peak: -min(peak[0], search.sure))


def _is_side_lobe(
    response: Response, residual: Floats, seed: tuple[int, ...], steps: Floats
) -> bool:
    """The values have the last word: the inside of a shell can outshine its wall once whitened."""
    window, own = around(seed, response.filter_at(seed).reach + 1, steps), response.strength[seed]
    if (response.strength[window] / -own).max() < _OUTSHONE:
        return False
    near = np.sign(own) * ndimage.uniform_filter(residual[window], 2)
    return bool(near.max() - np.median(near) < np.median(near) - near.min())
