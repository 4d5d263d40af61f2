"""A field's materials: the ranges of values whose isosurfaces are much the same."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.similarity import Floats, cells_of, similarity_map
from ocula.analysis.summary import summarize
from ocula.analysis.voxels import Voxels, voxels_of
from ocula.wording import rounded

_LEVELS = 40
_MOST = 6
_ALIKE = 0.4
_LEAST_SHARE = 2e-4
_LEAST_FALL = 0.15
_LEAST_COHERENCE = 0.3


@dataclass(frozen=True)
class Material:
    value: float
    """The isovalue whose surface is most like all the others from `low` to `high`."""
    low: float
    high: float
    share: float
    """Of the volume, that the surface encloses."""
    is_below: bool
    """Whether it encloses values below the background's, as a cavity or a cyclone does."""


@dataclass(frozen=True)
class Makeup:
    materials: tuple[Material, ...] = ()
    why_none: str = ""
    """A predicate of the field: "is noise"."""
    levels: Floats = field(default_factory=lambda: np.zeros(0))
    similarity: Floats = field(default_factory=lambda: np.zeros((0, 0)))


_known: WeakKeyDictionary[Block, Makeup] = WeakKeyDictionary()


def materials_of(block: Block) -> tuple[Material, ...]:
    """In ascending order of value."""
    return makeup_of(block).materials


def makeup_of(block: Block) -> Makeup:
    if block not in _known:
        if block.summary.empty or block.summary.constant:
            _known[block] = Makeup(why_none="has the same value everywhere, or none")
        elif block.is_labels:
            _known[block] = Makeup(why_none="holds labels, and not measured values")
        else:
            _known[block] = divide(voxels_of(block))
    return _known[block]


def divide(voxels: Voxels) -> Makeup:
    if min(voxels.values.shape) < 3:
        return Makeup(why_none="is flat, and materials are found in volumes")
    least, most = summarize(voxels.values).robust_range
    edges = np.linspace(max(least, voxels.floor), most, _LEVELS + 1)
    levels = (edges[:-1] + edges[1:]) / 2
    similarity = similarity_map(cells_of(voxels.values, voxels.spacing), levels)
    left, right = voxels.neighbours
    coherence = _coherence(left, right, levels)
    noise = float(np.median(np.abs(left - right))) if left.size else 0
    is_solid = (coherence > _LEAST_COHERENCE) & (np.abs(levels - voxels.background) > noise)
    # How like each other the surfaces are on the two sides of each level.
    steadiness = np.pad(np.diagonal(similarity, 2), 1, mode="edge") * is_solid
    found = []
    for start, stop in pairwise([0, *_falls(steadiness, 0, _LEVELS), _LEVELS]):
        own = start + np.flatnonzero(steadiness[start:stop] > _ALIKE)
        if len(own) > 2:
            score = similarity[np.ix_(own, own)].mean(axis=0) * coherence[own]
            marks = _peak(levels[own], score), edges[own[0]], edges[own[-1] + 1]
            value, low, high = (rounded(mark, np.ptp(edges) / 10) for mark in marks)
            is_below = value < voxels.background
            share = float(((left < value) == is_below).mean())
            found.append(Material(value, max(low, least), min(high, most), share, is_below))
    found = _distinct(found, levels, similarity)
    widest = sorted(found, key=lambda one: one.low - one.high)[:_MOST]
    why_none = "" if found else "looks like noise: its isosurfaces are specks, or keep no shape"
    return Makeup(tuple(one for one in found if one in widest), why_none, levels, similarity)


def _distinct(found: list[Material], levels: Floats, similarity: Floats) -> list[Material]:
    """A surface that only slips by a cell, or breaks into its densest specks, is the same one."""
    kept = found[:1]
    for one in found[1:]:
        last = kept[-1]
        a, b = (np.abs(levels - material.value).argmin() for material in (last, one))
        is_as_large = max(one.share, last.share) < 1.6 * min(one.share, last.share)
        if similarity[a, b] > 1.5 * _ALIKE and is_as_large and one.is_below == last.is_below:
            wider = max(last, one, key=lambda material: material.high - material.low)
            kept[-1] = replace(wider, low=last.low, high=one.high)
        elif one.share > _LEAST_SHARE or similarity[a, b] < 0.8 * _ALIKE:
            kept.append(one)
    return kept


def _falls(steadiness: Floats, start: int, stop: int) -> list[int]:
    """The levels at which one surface gives way to another, the deepest first found."""
    own = steadiness[start:stop]
    rims = np.minimum(np.maximum.accumulate(own), np.maximum.accumulate(own[::-1])[::-1])
    if (rims - own).max() < _LEAST_FALL:
        return []
    at = start + int((rims - own).argmax())
    return [*_falls(steadiness, start, at), at, *_falls(steadiness, at, stop)]


def _peak(levels: Floats, score: Floats) -> float:
    """Its centre, which falls between the levels that were tried."""
    weights = np.exp((score - score.max()) / 0.02)
    return float(levels @ weights / weights.sum())


def _coherence(left: Floats, right: Floats, levels: Floats) -> Floats:
    """At each level, near 1 for solid shapes and 0 for specks: Cohen's kappa of neighbours."""
    lesser, greater = (
        np.searchsorted(np.sort(pick(left, right)), levels) / max(left.size, 1)
        for pick in (np.minimum, np.maximum)
    )
    below = (lesser + greater) / 2
    chance = 2 * below * (1 - below)
    return 1 - np.divide(lesser - greater, chance, np.ones_like(chance), where=chance > 0)
