"""Exact statistics, histograms and profiles of one field."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.block import Block
from ocula.analysis.measuring.adjacency import mesh_sizes
from ocula.analysis.measuring.sizes import Array, cells_of
from ocula.analysis.measuring.tally import Rows, Samples, Tally
from ocula.analysis.summary import chunks, finite

Chooser = Callable[[slice], NDArray[np.bool_]]
"""Which samples count, within a range of the first axis."""


@dataclass(frozen=True, kw_only=True)
class Statistics(Tally):
    median: float
    is_weighted: bool

    @property
    def unweighted_mean(self) -> float:
        return self.sum / self.count


def statistics(block: Block, chosen: Chooser | None = None) -> Statistics | None:
    """Of the finite values, each weighted by the space that it stands for; None without any."""
    samples = samples_of(block, chosen)
    tally = samples.tally()
    if not tally.count:
        return None
    is_weighted = callable(samples.sizes) and tally.size > 0
    return Statistics(**vars(tally), median=samples.quantiles([0.5])[0], is_weighted=is_weighted)


def samples_of(block: Block, chosen: Chooser | None = None) -> Samples:
    sizes, varies = sample_sizes(block)
    return Samples(block.values, sizes if varies else float(sizes(slice(1)).mean()), chosen)


def sample_sizes(block: Block) -> tuple[Rows, bool]:
    """The space that the samples in a range of the first axis stand for, and whether it varies."""
    if block.grid is None:
        sizes = mesh_sizes(block.mesh, block.field.location == "cell")
        return lambda rows: sizes[rows], bool(np.ptp(sizes) > 1e-6 * sizes.max())
    cells = cells_of(block.grid)
    return cells.of, cells.varies


def position_of(block: Block, place: int) -> Array:
    """In the world, of a sample of the flattened field."""
    if block.grid:
        return block.grid.to_world(np.unravel_index(place, block.grid.shape[::-1])[::-1])
    return np.asarray(points_of(block)[place])


def points_of(block: Block) -> Array:
    """Where a mesh's samples lie."""
    mesh = block.mesh if block.field.location == "point" else block.mesh.cell_centers()
    return np.asarray(mesh.points)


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
    steps = 255
    if block.grid:
        across = np.abs(block.grid.to_index(end) - block.grid.to_index(start)).max()
        steps = int(np.clip(round(across), 1, 10_000))
    points = np.linspace(start, end, steps + 1)
    return points, probe(block, points, block.is_labels)


def probe(block: Block, points: Array, is_nearest: bool) -> Array:
    """The values at world positions; NaN outside the data."""
    if block.grid is None:
        import pyvista as pv

        mesh = block.mesh.copy(deep=False)
        arrays = mesh.point_data if block.field.location == "point" else mesh.cell_data
        arrays["values"] = block.values.astype(float)
        found = pv.PolyData(points).sample(mesh)
        return np.where(found["vtkValidPointMask"], found["values"], np.nan)

    from scipy.ndimage import map_coordinates

    places = np.round(block.grid.to_index(points), 6)[:, ::-1].T
    # On a sample, its own value stands even where a neighbour's is missing.
    exact = is_nearest or bool((places == places.round()).all())
    found = map_coordinates(block.values, places, float, order=int(not exact), cval=np.nan)
    return np.asarray(found)
