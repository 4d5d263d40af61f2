"""Integrals over lines, triangles and tetrahedra: exact for values that are linear in each."""

from collections.abc import Callable
from dataclasses import dataclass
from math import factorial, sqrt
from typing import Any

import numpy as np

from ocula.analysis.measuring.sizes import Array

VALUES, VECTORS, LEVELS = "values", "vectors", "levels"
"""The names of a data set's arrays: what is integrated, what flows, and what is contoured."""
_OFF_A_FACE = 0.05
"""Of a face's size: how far to either side of it to look for which is its outside."""


@dataclass(frozen=True)
class Totals:
    dimensions: int
    size: float
    integral: float
    squares: float
    min: float
    max: float
    missing: float
    """The size of the part that has no values, which the others leave out."""

    @property
    def mean(self) -> float:
        return self.integral / self.size

    @property
    def std(self) -> float:
        return sqrt(max(self.squares / self.size - self.mean**2, 0))


class Simplices:
    """The cells of a data set that have the most dimensions, each cut into simplices."""

    def __init__(self, data: Any) -> None:
        cut = data.cast_to_unstructured_grid().triangulate()
        counts = np.diff(cut.cell_offsets)
        self.dimensions = int(counts.max(initial=1)) - 1
        self._cells = np.flatnonzero(counts == self.dimensions + 1)
        starts = cut.cell_offsets[self._cells, None]
        self._corners = cut.cell_connectivity[starts + np.arange(self.dimensions + 1)]
        self._data = cut
        points = np.asarray(cut.points, float)[self._corners]
        self.centres, self._edges = points.mean(axis=1), points[:, 1:] - points[:, :1]
        if self.dimensions == 3:
            spans = np.abs(np.linalg.det(self._edges))
        else:
            spans = np.linalg.norm(self._crossed(None), axis=1)
        self.sizes = spans / factorial(self.dimensions)

    def _crossed(self, across: Array | None) -> Array:
        if self.dimensions == 2:
            return np.cross(self._edges[:, 0], self._edges[:, 1])
        along = self._edges.sum(axis=1)
        return np.asarray(along if across is None else np.cross(along, across))

    def normals(self, across: Array) -> Array:
        """As the corners are ordered. A line's lies in the plane that `across` is normal to."""
        crossed = self._crossed(across)
        lengths = np.linalg.norm(crossed, axis=1, keepdims=True)
        return np.asarray(crossed / np.where(lengths > 0, lengths, 1))

    def downhill(self, normals: Array, height: Callable[[Array], Array]) -> Array:
        """For each: 1 if the height falls along its normal, -1 if it rises, and otherwise 0."""
        step = normals * _OFF_A_FACE * self.sizes[:, None] ** (1 / self.dimensions)
        return np.asarray(np.sign(height(self.centres - step) - height(self.centres + step)))

    def at_corners(self, name: str) -> Array:
        if name in self._data.point_data:
            return np.asarray(self._data.point_data[name][self._corners], float)
        own = np.asarray(self._data.cell_data[name], float)[self._cells]
        return np.repeat(own[:, None], self.dimensions + 1, axis=1)

    def products(self, first: Array, second: Array) -> Array:
        """The integral over each, of two things that are given at its corners."""
        count = self.dimensions + 1
        sums = (first * second).sum(axis=1) + first.sum(axis=1) * second.sum(axis=1)
        return np.asarray(self.sizes * sums / (count * (count + 1)))

    def totals(self) -> Totals:
        values = self.at_corners(VALUES)
        known = np.isfinite(values).all(axis=1)
        return Totals(
            self.dimensions,
            float(self.sizes[known].sum()),
            float(self.sizes[known] @ values[known].mean(axis=1)),
            float(self.products(values, values)[known].sum()),
            float(values[known].min(initial=np.inf)),
            float(values[known].max(initial=-np.inf)),
            float(self.sizes[~known].sum()),
        )

    def force(self, normals: Array) -> tuple[float, ...]:
        """Of the values as a pressure that pushes along the normals."""
        pushes = np.nan_to_num(self.at_corners(VALUES).mean(axis=1)) * self.sizes
        force = pushes @ normals
        return tuple(np.where(np.abs(force) > 1e-12 * np.abs(pushes).sum(), force, 0).tolist())

    def fluxes(self, normals: Array, is_carrying: bool) -> Array:
        """Through each: of the vectors, or of the values that they carry. NaN where unknown."""
        through = np.einsum("ncx,nx->nc", self.at_corners(VECTORS), normals)
        return self.products(through, self.at_corners(VALUES) if is_carrying else through**0)
