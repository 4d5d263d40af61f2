"""How far samples lie from a place, and how values vary with that."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ocula.analysis.measuring.sizes import Array, cells_of
from ocula.sources.grid import Grid, Vector

KM_PER_DEGREE = 6371.0088 * np.pi / 180
_MOST_SHELLS = 400


def is_globe(grid: Grid | None) -> bool:
    """Distances are then in km, along the ground."""
    return grid is not None and grid.frame == "geographic"


def distances(
    points: ArrayLike, center: ArrayLike, on_globe: bool, axis: int | None = None
) -> Array:
    """From a point or, with an axis, from the line through it."""
    points, center = np.asarray(points, float), np.asarray(center, float)
    if on_globe:
        (lon, lat), (lon0, lat0) = (np.radians([p[..., 0], p[..., 1]]) for p in (points, center))
        across = np.cos(lat) * np.cos(lat0) * np.sin((lon - lon0) / 2) ** 2
        chord = np.sqrt(np.sin((lat - lat0) / 2) ** 2 + across).clip(0, 1)
        return np.asarray(np.degrees(2 * np.arcsin(chord)) * KM_PER_DEGREE)
    return np.asarray(np.linalg.norm((points - center) * (np.arange(3) != axis), axis=-1))


def plane_of(grid: Grid, z: int) -> Array:
    """The world positions of one plane's samples, indexed y, x."""
    y, x = np.indices(grid.shape[1::-1])
    return grid.to_world(np.stack([x, y, np.full_like(x, z)], axis=-1))


def ball(grid: Grid, center: ArrayLike, radius: float) -> Array:
    reach = radius * (1 + 1e-9)
    planes = (plane_of(grid, z) for z in range(grid.shape[2]))
    return np.array([distances(plane, center, is_globe(grid)) <= reach for plane in planes])


def resampled(values: Array, own: Grid, onto: Grid) -> Array:
    """By the nearest sample, so that labels and masks stay what they are; 0 outside."""
    found, own = np.zeros(onto.shape[::-1], values.dtype), own.in_frame(onto.frame)
    for z, plane in enumerate(found):
        at = np.floor(own.to_index(plane_of(onto, z)) + 0.5).astype(int)
        inside = ((at >= 0) & (at < own.shape)).all(axis=-1)
        plane[inside] = values[tuple(at[inside].T[::-1])]
    return found


@dataclass(frozen=True)
class Shells:
    """Those that hold any value, from the innermost."""

    radius: Array
    """The mean distance of each one's samples."""
    mean: Array
    std: Array
    count: Array


def radial_profile(
    values: Array,
    grid: Grid,
    center: ArrayLike,
    axis: int | None = None,
    reach: float | None = None,
) -> Shells:
    """Means over shells about a voxel thick, or over cylinders about an axis."""
    on_globe, cells = is_globe(grid), cells_of(grid)
    steps = [step for step, count in zip(grid.spacing, grid.shape, strict=True) if count > 1]
    step = min(grid.spacing[:2]) * KM_PER_DEGREE if on_globe else min(steps, default=1.0)
    farthest = (
        180 * KM_PER_DEGREE if on_globe else distances(grid.corners, center, False, axis).max()
    )
    reach = min(reach or farthest, farthest) * (1 + 1e-9)
    step = max(step, reach / _MOST_SHELLS)
    sums, usual = np.zeros((5, int(reach / step) + 2)), None
    for z, plane in enumerate(values):
        away = distances(plane_of(grid, z), center, on_globe, axis)
        keep = np.isfinite(plane) & (away <= reach)
        if not keep.any():
            continue
        # Squares are taken about a value of the data's own, so that an offset loses no digits.
        usual = float(plane[keep][0]) if usual is None else usual
        away, own, sizes = away[keep], plane[keep] - np.float64(usual), cells.of(slice(z, z + 1))
        shell, sizes = (away / step + 0.5).astype(int), sizes[0][keep]
        terms = None, sizes, sizes * away, sizes * own, sizes * own**2
        sums += [np.bincount(shell, term, sums.shape[1]) for term in terms]
    count, size, *moments = sums[:, sums[1] > 0]
    radius, mean, square = np.array(moments) / size
    return Shells(
        radius, mean + (usual or 0), np.sqrt((square - mean**2).clip(0)), count.astype(int)
    )


def on_map(position: Vector, grid: Grid) -> Vector:
    """With its longitude in the grid's own convention."""
    if not is_globe(grid):
        return position
    middle = grid.corners[:, 0].mean()
    return float((position[0] - middle + 180) % 360 - 180 + middle), position[1], position[2]
