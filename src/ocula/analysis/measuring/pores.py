"""The voids of a porous solid, apart from any air around it."""

import numpy as np

from ocula.analysis.measuring.components import at_the_edge, connected
from ocula.analysis.measuring.sizes import Array

_BINS = 256


def otsu(sample: Array, low: float, high: float) -> float:
    """The threshold that best parts values into two classes."""
    counts, edges = np.histogram(sample.clip(low, high), _BINS, (low, high))
    weight, moment = counts.cumsum(dtype=float), (counts * np.arange(_BINS)).cumsum(dtype=float)
    apart = (moment * weight[-1] - moment[-1] * weight) ** 2
    score = apart / np.maximum(weight * (weight[-1] - weight), 1)
    return float(edges[round(np.flatnonzero(score >= score.max() * (1 - 1e-12)).mean()) + 1])


def lies_in_air(solid: Array) -> bool:
    """Whether it is one body that keeps clear of the box's sides, as a core or a casting does. A
    piece cut from a larger rock reaches them, and loose grains are many bodies."""
    axes = [axis for axis, count in enumerate(solid.shape) if count > 1]
    clear = sum(np.take(solid, [0, -1], axis).mean() < 0.1 for axis in axes)
    edges = (solid[np.ix_(*_edges(solid, along))].mean() for along in axes)
    if clear < 2 and min(edges, default=1) > 0.01:
        return False
    sizes = np.bincount(connected(solid).ravel())[1:]
    return bool(sizes.size and sizes.max() > 0.8 * sizes.sum() and not _holds_a_corner(solid))


def _edges(solid: Array, along: int) -> list[Array]:
    return [np.arange(n) if a == along else np.array([0, -1]) for a, n in enumerate(solid.shape)]


def _holds_a_corner(solid: Array) -> bool:
    return bool(solid[np.ix_([0, -1], [0, -1], [0, -1])].any())


def closed(void: Array) -> Array:
    """The voids that have no way to the edge of the data."""
    pieces = connected(void)
    is_closed = np.ones(pieces.max() + 1, bool)
    is_closed[at_the_edge(pieces)] = False
    return np.asarray(is_closed[pieces])


def envelope(solid: Array) -> Array:
    """The convex hull of its largest body."""
    from scipy.spatial import ConvexHull

    pieces = connected(solid)
    body = pieces == np.bincount(pieces[solid]).argmax()
    z, y = np.nonzero(body.any(axis=2))
    first, last = (
        body.argmax(axis=2)[z, y],
        body.shape[2] - 1 - body[..., ::-1].argmax(axis=2)[z, y],
    )
    ends = np.concatenate([np.column_stack([z, y, x]) for x in (first, last)])
    # A little depth, so that a flat body has a hull too.
    nudges = np.concatenate([np.eye(3), -np.eye(3)]) / 1000
    facets = ConvexHull((ends[:, None] + nudges).reshape(-1, 3)).equations
    inside = np.zeros(solid.shape, bool)
    rows, xs = np.arange(solid.shape[1]), np.arange(solid.shape[2])
    slopes = np.where(np.abs(facets[:, 2]) < 1e-12, 1e-12, facets[:, 2])
    for plane in np.unique(z):
        limits = -(facets[:, 0] * plane + np.outer(rows, facets[:, 1]) + facets[:, 3]) / slopes
        low, high = limits[:, slopes < 0].max(axis=1), limits[:, slopes > 0].min(axis=1)
        inside[plane] = (xs >= low[:, None]) & (xs <= high[:, None])
    return inside
