"""Connected components and labelled objects: how large each is, where it lies, and its shape."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

from ocula.analysis.measuring.sizes import Array, cells_of
from ocula.analysis.summary import CHUNK
from ocula.sources.grid import Grid, Region, Vector

ShapeWord = Literal["speck", "ball", "blob", "rod", "plate", "shell", "irregular"]
UNIT_BALLS = (2.0, np.pi, 4 * np.pi / 3)
"""The size of the ball of radius 1, in one, two and three dimensions."""
_SPECK = 8
"""Fewer voxels have no shape to speak of."""
_KEPT = 2**21
"""So many voxels' places are kept from one pass to the next."""
_COMPACT = 0.6
"""Of the ellipsoid with the same moments, the share that a solid and simple thing fills."""


@dataclass(frozen=True)
class Component:
    """In world units and x, y, z order. On a 2-D grid, `volume` is an area."""

    label: int
    """Its value in the array of labels."""
    voxels: int
    volume: float
    center: Vector
    bounds: tuple[Vector, Vector]
    """The lowest and the highest corner of the world box around its voxels' centres."""
    region: Region
    """Its half-open index ranges."""
    extents: Vector
    """From end to end along each of `axes`, the longest first."""
    axes: tuple[Vector, Vector, Vector]
    """Its principal directions."""
    diameter: float
    """Of the ball (or disc) of the same size."""
    shape: ShapeWord
    touches_edge: bool
    mean: float | None = None
    min: float | None = None
    max: float | None = None
    """Of the finite values inside it, where values were given."""


def components(
    mask: Array,
    grid: Grid,
    values: Array | None = None,
    *,
    corners: bool = False,
    most: int | None = None,
) -> list[Component]:
    """The connected parts of a boolean mask, the largest first; only the `most` largest, if given.
    Voxels are joined through their faces and, with `corners`, through edges and corners too."""
    return objects(connected(mask, corners), grid, values, most=most)


def connected(mask: Array, corners: bool = False) -> Array:
    """Each voxel's `Component.label`; 0 outside the mask."""
    from scipy.ndimage import label

    return np.asarray(label(mask, np.ones((3, 3, 3)) if corners else None)[0])


def at_the_edge(labels: Array) -> Array:
    """Those that reach a side of the data."""
    faces = (np.take(labels, [0, -1], axis) for axis, n in enumerate(labels.shape) if n > 1)
    return np.unique(np.concatenate([[0], *(face.ravel() for face in faces)]))


def objects(
    labels: Array, grid: Grid, values: Array | None = None, *, most: int | None = None
) -> list[Component]:
    """One for each label other than 0, whether or not it is connected; the largest first."""
    found = sizes_of(labels, grid)
    names, counts = found.labels[:most], found.voxels[:most]
    if not len(names):
        return []
    if len(names) < len(found.labels):
        labels = np.where(np.isin(labels, names), labels, 0)
    sums, places = (
        _Sums(labels, np.sort(names), counts.sum(), grid, values),
        names.argsort().argsort(),
    )
    return [sums.component(place, int(count)) for place, count in zip(places, counts, strict=True)]


@dataclass(frozen=True)
class Sizes:
    """Of each label other than 0, the largest first."""

    labels: Array
    voxels: Array
    volumes: Array


def sizes_of(labels: Array, grid: Grid) -> Sizes:
    cells, inside = cells_of(grid), labels != 0
    names, counts = np.unique(labels[inside], return_counts=True)
    volumes = counts * cells.of(slice(1)).mean()
    if cells.varies:
        which = np.searchsorted(names, labels[inside])
        volumes = np.bincount(which, cells.at(*np.nonzero(inside)), len(names))
    order = np.argsort(-volumes, kind="stable")
    return Sizes(names[order], counts[order], volumes[order])


class _Sums:
    """All the objects' moments at once, in passes over a few planes at a time."""

    def __init__(
        self, labels: Array, names: Array, voxels: int, grid: Grid, values: Array | None
    ) -> None:
        self._labels, self._names, self._grid = labels, names, grid
        count = len(names)
        self._kept = list(self._found()) if voxels <= _KEPT else None
        self.volumes, first = np.zeros(count), np.zeros((count, 3))
        self._means = np.full(count, np.nan)
        self._indices, self._box, self._reach = (_Ranges(count, 3) for _ in range(3))
        for runs, indices, points, sizes in self._voxels():
            self.volumes[runs.which] += runs.sum(sizes)
            first[runs.which] += runs.sum(points * sizes).T
            self._indices.take(runs, indices)
            self._box.take(runs, points)
        self._centers = first / self.volumes[:, None]
        second = np.zeros((count, 3, 3))
        for runs, _, points, sizes in self._voxels():
            away = points - runs.spread(self._centers)
            for i, j in combinations_with_replacement(range(3), 2):
                second[runs.which, j, i] += runs.sum(sizes * away[i] * away[j])
        is_wide = np.array(grid.shape) > 1
        edges = np.array(grid.axes) * (np.array(grid.spacing) * is_wide)[:, None]
        self._dimensions = max(int(is_wide.sum()), 1)
        # A voxel has a spread of its own, or a sheet would have no thickness.
        spread = second / self.volumes[:, None, None] + edges.T @ edges / 12
        self._variances, self._axes = np.linalg.eigh(spread)
        for runs, _, points, _ in self._voxels():
            along = [(points * runs.spread(self._axes[..., axis])).sum(axis=0) for axis in range(3)]
            self._reach.take(runs, np.array(along))
        own = np.linalg.norm(edges @ self._axes, axis=1)
        self._extents = self._reach.high - self._reach.low + own
        if values is not None:
            self._measure(values)

    def _voxels(self) -> Iterable[tuple["_Runs", Array, Array, Array]]:
        return self._kept or self._found()

    def _found(self) -> Iterator[tuple["_Runs", Array, Array, Array]]:
        """The voxels of a few planes, object by object: their indices, positions and sizes."""
        cells, step = cells_of(self._grid), max(1, CHUNK // self._labels[0].size)
        for start in range(0, len(self._labels), step):
            planes = self._labels[start : start + step]
            places = np.flatnonzero(planes)
            places = places[np.argsort(planes.ravel()[places], kind="stable")]
            own = planes.ravel()[places]
            if not len(own):
                continue
            starts = np.append(0, np.flatnonzero(own[1:] != own[:-1]) + 1)
            runs = _Runs(np.searchsorted(self._names, own[starts]), starts, len(own))
            z, y, x = np.unravel_index(places + start * planes[0].size, self._labels.shape)
            indices = np.array([x, y, z])
            points = np.ascontiguousarray(self._grid.to_world(indices.T).T)
            # A cell at a pole has no size, and still a place.
            yield runs, indices, points, cells.at(z, y, x).clip(1e-300)

    def _measure(self, values: Array) -> None:
        count = len(self._names)
        self._values, total, weight = _Ranges(count, 1), np.zeros(count), np.zeros(count)
        for runs, indices, _, sizes in self._voxels():
            own = values[tuple(indices[::-1])].astype(float)
            known = np.isfinite(own)
            self._values.take(runs, np.where(known, own, np.nan)[None])
            total[runs.which] += runs.sum(np.where(known, own, 0) * sizes)
            weight[runs.which] += runs.sum(sizes * known)
        self._means = np.divide(total, weight, np.full(count, np.nan), where=weight > 0)

    def component(self, place: int, voxels: int) -> Component:
        ends = zip(self._indices.low[place], self._indices.high[place], strict=True)
        x, y, z = ((int(low), int(high) + 1) for low, high in ends)
        order = np.argsort(-self._extents[place], kind="stable")
        a, b, c = (pointed(self._axes[place][:, axis]) for axis in order)
        volume, extents = float(self.volumes[place]), _vector(self._extents[place][order])
        unit_ball = UNIT_BALLS[self._dimensions - 1]
        known: dict[str, float] = {}
        if np.isfinite(self._means[place]):
            low, high = self._values.low[place, 0], self._values.high[place, 0]
            known = {"mean": float(self._means[place]), "min": float(low), "max": float(high)}
        sides = zip((x, y, z), self._grid.shape, strict=True)
        return Component(
            label=int(self._names[place]), voxels=voxels, volume=volume,
            center=_vector(self._centers[place]),
            bounds=(_vector(self._box.low[place]), _vector(self._box.high[place])),
            region=(x, y, z), extents=extents, axes=(a, b, c),
            diameter=2 * (volume / unit_ball) ** (1 / self._dimensions),
            shape=self._shape(place, voxels, (x, y, z)),
            touches_edge=any(n > 1 and (low == 0 or high == n) for (low, high), n in sides),
            **known,
        )  # fmt: skip

    def _shape(self, place: int, voxels: int, region: Region) -> ShapeWord:
        window = tuple(slice(*ends) for ends in region[::-1])

        def is_hollow() -> bool:
            return _is_hollow(np.squeeze(self._labels[window] == self._names[place]))

        variances = self._variances[place]
        return shape_word(voxels, self.volumes[place], variances, self._dimensions, is_hollow)


def shape_word(
    samples: int,
    volume: float,
    variances: Array,
    dimensions: int,
    is_hollow: Callable[[], bool] = lambda: False,
) -> ShapeWord:
    """`variances` are along its principal axes, the least first."""
    if samples < _SPECK:
        return "speck"
    radii = np.sqrt((dimensions + 2) * variances[::-1][:dimensions])
    long, middle, short = radii[0], radii[min(1, len(radii) - 1)], radii[-1]
    is_compact = volume > _COMPACT * UNIT_BALLS[dimensions - 1] * radii.prod()
    if not is_compact and is_hollow():
        return "shell"
    if long > 3 * middle and long / middle >= middle / short:
        return "rod"
    if middle > 3 * short:
        return "plate"
    return "irregular" if not is_compact else "ball" if long < 1.3 * short else "blob"


@dataclass(frozen=True)
class _Runs:
    """Voxels that are in order of their objects."""

    which: Array
    starts: Array
    count: int

    def sum(self, columns: Array) -> Array:
        return np.add.reduceat(columns, self.starts, -1)

    def spread(self, rows: Array) -> Array:
        """From a row for each object to a column for each voxel."""
        return np.repeat(rows[self.which].T, np.diff(self.starts, append=self.count), -1)


class _Ranges:
    """The least and the greatest of some columns, for each object."""

    def __init__(self, count: int, columns: int) -> None:
        self.low = np.full((count, columns), np.inf)
        self.high = -self.low

    def take(self, runs: _Runs, columns: Array) -> None:
        for ends, pick in ((self.low, np.fmin), (self.high, np.fmax)):
            ends[runs.which] = pick(ends[runs.which], pick.reduceat(columns, runs.starts, -1).T)


def _is_hollow(inside: Array) -> bool:
    from scipy.ndimage import label

    around = label(np.pad(~inside, 1, constant_values=True))[0]
    return bool(np.count_nonzero(around > 1) > np.count_nonzero(inside) / 4)


def _vector(numbers: Array) -> Vector:
    x, y, z = numbers.tolist()
    return x, y, z


def pointed(direction: Array) -> Vector:
    """Of a line's two directions, the one whose largest part is positive."""
    return _vector(direction * np.sign(direction[np.abs(direction).argmax()]) + 0.0)
