"""What stands out in a volume: beyond chance where it is noise, and by prominence elsewhere."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.standouts.chance import among_noise
from ocula.analysis.standouts.domains import Domain, domains_of, filled
from ocula.analysis.standouts.noise import Floats
from ocula.analysis.standouts.outlines import contrast_of
from ocula.analysis.standouts.prominence import LEAST_HEIGHT, prominent, usual_range, weight_of
from ocula.analysis.standouts.search import Search, Standout, beyond_chance

__all__ = ["Search", "Standout", "beyond_chance", "standouts"]

_MOST_ASPECT = 4
_MOST_PROMINENT = 96
_CLOSE_SHARE = 0.3
"""Of a look at one thing, that the thing itself may fill."""
_LEAST_VARIATION = 2e-3
"""Of the range: what stands in for noise in data that has none."""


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
            own = among_noise(floats, domain, steps, least, search)
            found += own or []
            structured += [domain] * (own is None)
    if any(not domain.is_outside for domain in structured):
        # Beside a specimen full of structure, a wisp in the air is beyond chance and no matter.
        heights = (abs(one.inside - one.surroundings) / usual_range(floats) for one in found)
        found = [
            replace(one, prominence=weight_of(height, one.reach / 2))
            for one, height in zip(found, heights, strict=True)
            if height > LEAST_HEIGHT
        ]
    if structured:
        places = [np.round(one.place).astype(int) for one in found if one.outline]
        others = _prominent(floats, structured, steps, search)
        found += islice(
            (one for one in others if not any(_holds(one, at) for at in places)), search.most_sure
        )
    found.sort(key=lambda one: -one.weight)
    sure = [one for one in found if one.outline][: search.most_sure]
    return [*sure, *(one for one in found if not one.outline)][: search.most]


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
    for one, own in islice(prominent(whole, within, steps, signs, widths), _MOST_PROMINENT):
        if (sides := contrast_of(values, own)) is not None:
            is_outside = any(domain.is_outside and domain.mask[one.seed] for domain in domains)
            yield Standout(
                0, one.sign, one.seed, 2 * one.width, is_outside, own, *sides, one.weight
            )
