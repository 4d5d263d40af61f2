"""Gaussian, median and box filters that leave missing values out, and leave them missing."""

from math import prod

import numpy as np

from ocula.analysis.derived import units
from ocula.analysis.derived.gathering import known_median
from ocula.analysis.derived.nodes import Array, Node
from ocula.analysis.derived.stencils import Stencil
from ocula.errors import Refusal
from ocula.sources.grid import Grid
from ocula.state.derived import Smooth
from ocula.wording import dimensions, listing, number, plural

MOST_SIGMA = 64
MOST_IN_A_MEDIAN = 343
_TRUNCATE = 4
_BATCH = 2**22


class Smoothed(Stencil):
    def __init__(self, of: Node, how: Smooth) -> None:
        if of.field.grid is None:
            raise Refusal(f"{of.field.name} is on a mesh, and only a grid can be smoothed.")
        super().__init__(of)
        self._method, full = how.method, of.grid()
        self._lengths = [_length(how, full, axis) for axis in range(3)]
        """The size along each axis, in that axis's own units."""
        self.weight += 5 * of.field.components
        sizes = self._sizes(full)
        said = dimensions(s for s, count in zip(sizes, full.shape, strict=True) if count > 1)
        if how.method != "gaussian" and max(sizes) == 1:
            raise Refusal("A box of one voxel changes nothing; make it 3 or more wide.")
        if how.method != "gaussian" and not how.units and how.size % 2 != 1:
            raise Refusal(f"A {how.method} filter is an odd number of voxels wide, such as 3 or 5.")
        if how.method == "median" and prod(sizes) > MOST_IN_A_MEDIAN:
            raise Refusal(f"A median is of at most {MOST_IN_A_MEDIAN} voxels, and not of {said}.")
        if max(sizes) > MOST_SIGMA:
            raise Refusal(f"That is {said} voxels, and the limit is {MOST_SIGMA} along an axis.")
        if how.method != "gaussian":
            self.remark(f"Each value is the {how.method} of {said} voxels.")
        elif how.units:
            size = f"{number(how.size)} {how.units}"
            self.remark(f"The Gaussian's σ is {size}, which is {said} voxels.")
        else:
            size = plural(1, "voxel") if how.size == 1 else f"{number(how.size)} voxels"
            along = f", along {listing(how.axes)} alone" * (how.axes != "xyz")
            self.remark(f"The Gaussian's σ is {size}{along}.")

    def _sizes(self, grid: Grid) -> list[float]:
        """In the samples of a grid: a standard deviation, or an odd width."""
        sizes = [
            round(length / step, 9) * (count > 1)
            for length, step, count in zip(self._lengths, grid.spacing, grid.shape, strict=True)
        ]
        return sizes if self._method == "gaussian" else [size // 2 * 2 + 1 for size in sizes]

    def reach(self, grid: Grid) -> list[int]:
        share = _TRUNCATE if self._method == "gaussian" else 0.5
        return [int(size * share + 0.5 * (share > 1)) for size in self._sizes(grid)]

    def compute(self, values: Array, grid: Grid, wraps: bool) -> Array:
        if values.ndim == 4:
            parts = [self.compute(one, grid, wraps) for one in np.moveaxis(values, -1, 0)]
            return np.stack(parts, axis=-1)
        sizes, known = self._sizes(grid)[::-1], np.isfinite(values)
        if self._method == "median":
            return _median(values, known, [int(size) for size in sizes], wraps)
        if known.all():
            return self._blurred(values, sizes, wraps)
        weights = self._blurred(known.astype(values.dtype), sizes, wraps)
        found = self._blurred(np.where(known, values, 0), sizes, wraps)
        return np.where(known, found / weights, np.nan)

    def _blurred(self, values: Array, sizes: list[float], wraps: bool) -> Array:
        from scipy import ndimage

        modes = ["reflect", "reflect", "wrap" if wraps else "reflect"]
        if self._method == "mean":
            return np.asarray(ndimage.uniform_filter(values, [*map(int, sizes)], mode=modes))
        return np.asarray(ndimage.gaussian_filter(values, sizes, mode=modes, truncate=_TRUNCATE))


def _length(how: Smooth, grid: Grid, axis: int) -> float:
    own = grid.units[int(np.abs(grid.axes[axis]).argmax())]
    is_level = grid.frame == "geographic" and axis == 2
    if grid.shape[axis] == 1 or is_level or "xyz"[axis] not in how.axes:
        return 0.0
    if not how.units:
        return how.size * grid.spacing[axis]
    if np.ptp(np.diff(grid.offsets(axis))) > 0.01 * grid.spacing[axis]:
        raise Refusal(f"This grid is uneven, so give the size in voxels, not in {how.units}.")
    if not own or (own == "°") != (how.units == "°"):
        raise Refusal(
            f"The data's lengths are in {own or 'no known unit'}, so the size cannot be in "
            f"{how.units}; give it in {'degrees or ' * (own == '°')}voxels."
        )
    return how.size if own == how.units else units.converted(how.size, how.units, own)


def _median(values: Array, known: Array, sizes: list[int], wraps: bool) -> Array:
    z, y, x = ((size // 2,) * 2 for size in sizes)
    padded = np.pad(np.where(known, values, np.nan), (z, y, (0, 0)), "symmetric")
    margin = ((0, 0), (0, 0), x)
    padded = np.pad(padded, margin, "wrap") if wraps else np.pad(padded, margin, "symmetric")
    boxes, found = np.lib.stride_tricks.sliding_window_view(padded, sizes), np.empty_like(values)
    rows = max(_BATCH // (prod(sizes) * values.shape[2]), 1)
    for plane, target in zip(boxes, found, strict=True):
        for start in range(0, len(plane), rows):
            some = plane[start : start + rows]
            target[start : start + rows] = known_median(some.reshape(*some.shape[:2], -1))
    return np.where(known, found, np.nan)
