"""A field's materials: the ranges of values whose isosurfaces are much the same."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block
from ocula.analysis.similarity import Floats, cells_of, similarity_map
from ocula.analysis.summary import summarize
from ocula.analysis.voxels import Voxels, voxels_of
from ocula.wording import rounded

_LEVELS = 40
_MOST = 6
_ALIKE = 0.4
_LEAST_CORRELATION = 0.15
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
    left, right = voxels.neighbours
    if not left.size or np.abs(left - right).mean() > (1 - _LEAST_CORRELATION) * _apart(left):
        return Makeup(why_none="looks like noise: neighbouring samples hardly agree")
    least, most = summarize(voxels.values).robust_range
    edges = np.linspace(max(least, voxels.floor), most, _LEVELS + 1)
    levels = (edges[:-1] + edges[1:]) / 2
    similarity = similarity_map(cells_of(voxels.values, voxels.spacing), levels)
    found = []
    for start, stop in sorted(_blocks(similarity), key=lambda ends: ends[0] - ends[1]):
        value = _representative(levels[start:stop], similarity[start:stop, start:stop])
        is_below = value < voxels.background
        inside = [(one < value) == is_below for one in (left, right)]
        if stop - start > 1 and _coherence(*inside) > _LEAST_COHERENCE:
            ends = (rounded(end, edges[1] - edges[0]) for end in (value, edges[start], edges[stop]))
            found.append(Material(*ends, float(inside[0].mean()), is_below))  # type: ignore[call-arg]
    materials = tuple(sorted(found[:_MOST], key=lambda material: material.value))
    why_none = "" if materials else "has no range of values whose surfaces keep their shape"
    return Makeup(materials, why_none, levels, similarity)


def _apart(values: Floats) -> float:
    """How far two samples differ that are not neighbours."""
    return float(np.abs(values - np.random.default_rng(0).permutation(values)).mean())


def _blocks(similarity: Floats) -> list[tuple[int, int]]:
    """The division along the diagonal that puts together the most pairs that are more alike than
    is usual."""
    count = len(similarity)
    usual = max(_ALIKE, float(np.quantile(similarity, 0.6)) - 0.02)
    gain = np.triu(similarity - min(usual, 0.8), 1)
    best: list[tuple[float, list[int]]] = [(0.0, [0])]
    for stop in range(1, count + 1):
        ways = enumerate(best)
        best.append(max((s + gain[a:stop, a:stop].sum(), [*cuts, stop]) for a, (s, cuts) in ways))
    return list(pairwise(best[-1][1]))


def _representative(levels: Floats, similarity: Floats) -> float:
    """The centre of the peak of mean similarity, which falls between the levels that were tried."""
    score = similarity.mean(axis=0)
    weights = np.exp((score - score.max()) / 0.02)
    return float(levels @ weights / weights.sum())


def _coherence(left: NDArray[Any], right: NDArray[Any]) -> float:
    """Near 1 for solid shapes and near 0 for specks: Cohen's kappa between neighbours."""
    chance = 2 * left.mean() * (1 - left.mean())
    return float(1 - (left != right).mean() / chance) if chance else 0.0
