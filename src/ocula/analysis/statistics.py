"""Exact statistics, histograms and profiles of one field."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block
from ocula.analysis.summary import CHUNK, chunks, finite
from ocula.sources.grid import Grid

Array = NDArray[Any]
Chooser = Callable[[slice], NDArray[np.bool_]]
"""Which samples count, within a range of the first axis."""


@dataclass(frozen=True)
class Statistics:
    count: int
    min: float
    max: float
    mean: float
    unweighted_mean: float
    median: float
    std: float
    sum: float
    size: float
    """The volume that the samples stand for; on a 2-D field, the area."""
    is_weighted: bool
    argmin: int
    argmax: int
    """Places in the flattened field."""


def statistics(block: Block, chosen: Chooser | None = None) -> Statistics | None:
    """Of the finite values, each weighted by the space that it stands for; None without any."""
    step = max(1, CHUNK * len(block.values) // block.values.size)
    sizes, is_weighted = sample_sizes(block)

    def parts() -> Iterator[tuple[Array, Array, Array, int]]:
        for start in range(0, len(block.values), step):
            rows = slice(start, start + step)
            values = block.values[rows]
            keep = np.isfinite(values) & (chosen(rows) if chosen else True)
            if keep.any():
                yield values[keep], sizes(rows)[keep], keep, start * values[0].size

    count, total, size, moment = 0, 0.0, 0.0, 0.0
    least, most = (np.inf, 0), (np.inf, 0)
    for values, weights, keep, offset in parts():
        count, total = count + values.size, total + values.sum(dtype=float)
        size, moment = size + weights.sum(), moment + values.astype(float) @ weights
        places = np.flatnonzero(keep) + offset
        least = min(least, (float(values.min()), int(places[values.argmin()])))
        most = min(most, (-float(values.max()), int(places[values.argmax()])))
    if count == 0:
        return None
    is_weighted = is_weighted and size > 0
    mean = moment / size if is_weighted else total / count
    squares = sum(
        ((v - np.float64(mean)) ** 2 * (w if is_weighted else 1)).sum() for v, w, *_ in parts()
    )
    kept = np.concatenate([values for values, *_ in parts()])
    if is_weighted:
        weights = np.concatenate([weights for _, weights, *_ in parts()])
        median = np.quantile(kept, 0.5, weights=weights, method="inverted_cdf")
    else:
        median = np.median(kept, overwrite_input=True)
    std = (squares / (size if is_weighted else count)) ** 0.5
    return Statistics(
        count=count, min=least[0], max=-most[0], mean=float(mean),
        unweighted_mean=float(total / count), median=float(median), std=float(std),
        sum=float(total), size=float(size), is_weighted=is_weighted,
        argmin=least[1], argmax=most[1],
    )  # fmt: skip


def sample_sizes(block: Block) -> tuple[Callable[[slice], Array], bool]:
    """The space that the samples in a range of the first axis stand for, and whether it varies."""
    if block.grid is None:
        sizes = _mesh_sizes(block)
        return lambda rows: sizes[rows], bool(np.ptp(sizes) > 1e-6 * sizes.max())
    x, y, z = (_widths(block.grid, axis) for axis in range(3))
    if block.grid.frame == "geographic":
        rows = np.stack(np.broadcast_arrays(0, np.arange(len(y)), 0), axis=-1)
        y = y * np.cos(np.radians(block.grid.to_world(rows)[:, 1])).clip(0)
    plane = np.outer(y, x) * abs(np.linalg.det(block.grid.axes))
    varies = any(np.ptp(widths) > 1e-4 * widths.max() for widths in (x, y, z))
    return lambda rows: z[rows, None, None] * plane, varies


def _widths(grid: Grid, axis: int) -> Array:
    if grid.shape[axis] == 1 and not (grid.widths and grid.widths[axis][0]):
        return np.ones(1)
    return np.array(grid.widths[axis]) if grid.widths else np.gradient(grid.offsets(axis))


def _mesh_sizes(block: Block) -> Array:
    """A point takes an equal share of each of its cells."""
    mesh = block.mesh.cast_to_unstructured_grid()
    measured = mesh.compute_cell_sizes().cell_data
    kinds = (np.abs(measured[kind]) for kind in ("Volume", "Area", "Length"))
    cells = np.asarray(next((sizes for sizes in kinds if sizes.any()), np.ones(mesh.n_cells)))
    if block.field.location == "cell":
        return cells
    corners = np.diff(mesh.cell_offsets)
    shares = np.repeat(cells / np.maximum(corners, 1), corners)
    return np.bincount(mesh.cell_connectivity, shares, mesh.n_points)


def position_of(block: Block, place: int) -> Array:
    """In the world, of a sample of the flattened field."""
    if block.grid:
        return block.grid.to_world(np.unravel_index(place, block.grid.shape[::-1])[::-1])
    mesh = block.mesh if block.field.location == "point" else block.mesh.cell_centers()
    return np.asarray(mesh.points[place])


def histogram(block: Block, bins: int | None, low: float, high: float) -> tuple[Array, Array]:
    """Counts and edges. Unless told otherwise, each bin holds equally many whole numbers."""
    edges = np.linspace(low, high, (bins or 64) + 1)
    if bins is None and block.values.dtype.kind in "iu":
        low, high = np.ceil(low), np.floor(high)
        width = np.ceil((high - low + 1) / 64)
        edges = np.arange(low - 0.5, high + width + 0.25, width)
    parts = (part[(part >= low) & (part <= high)] for part in map(finite, chunks(block.values)))
    return np.sum([np.histogram(part, edges)[0] for part in parts], axis=0), edges


def profile(block: Block, start: Array, end: Array) -> tuple[Array, Array]:
    """World positions along a line, and the values there; NaN outside the data."""
    if block.grid is None:
        import pyvista as pv

        mesh = block.mesh.copy(deep=False)
        arrays = mesh.point_data if block.field.location == "point" else mesh.cell_data
        arrays["values"] = block.values.astype(float)
        line = pv.Line(start, end, resolution=255).sample(mesh)
        return line.points, np.where(line["vtkValidPointMask"], line["values"], np.nan)

    from scipy.ndimage import map_coordinates

    steps = np.abs(block.grid.to_index(end) - block.grid.to_index(start)).max()
    points = np.linspace(start, end, int(np.clip(round(steps), 1, 10_000)) + 1)
    places = np.round(block.grid.to_index(points), 6)[:, ::-1].T
    # On a sample, its own value stands even where a neighbour's is missing.
    exact = block.is_labels or bool((places == places.round()).all())
    return points, map_coordinates(block.values, places, float, order=int(not exact), cval=np.nan)
