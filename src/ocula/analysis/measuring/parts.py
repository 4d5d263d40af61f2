"""The samples of a block that a measurement is of."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.measuring import pores
from ocula.analysis.measuring.components import (
    Component,
    Sizes,
    at_the_edge,
    connected,
    objects,
    sizes_of,
)
from ocula.analysis.measuring.distances import ball, distances, resampled
from ocula.analysis.measuring.meshes import MeshSamples
from ocula.analysis.measuring.sizes import Array
from ocula.analysis.measuring.surfaces import surface_area
from ocula.analysis.measuring.tally import Rows, Samples, Tally
from ocula.analysis.statistics import points_of, samples_of
from ocula.errors import Refusal, Unsupported
from ocula.sources.grid import Grid, Vector
from ocula.wording import plural

_PHASES = 8
"""With no more distinct values than this, data is a mask in all but name."""


@dataclass(frozen=True)
class Values:
    """A range of values, or some labels; with neither, all."""

    low: float | None = None
    high: float | None = None
    strict: bool = False
    labels: tuple[int, ...] | None = None
    """Empty for every label but the background."""

    def __bool__(self) -> bool:
        return (self.low, self.high, self.labels) != (None, None, None)

    def among(self, values: Array) -> Array:
        inside = np.ones(values.shape, bool)
        if self.labels is not None:
            inside = np.isin(values, self.labels) if self.labels else (values > 0) | (values < 0)
        if self.low is not None:
            inside &= values > self.low if self.strict else values >= self.low
        if self.high is not None:
            inside &= values < self.high if self.strict else values <= self.high
        return inside


@dataclass(frozen=True)
class Part:
    block: Block
    """What is measured."""
    judge: Block
    """Whose values say what belongs: the same block, another field, or a volume of labels."""
    solid: Values
    sift: Callable[[Array], Array] | None = None
    """Leaves out some of the solid's pieces."""
    only: Values = Values()
    """Of the block's own values, within the solid."""
    sphere: tuple[Vector, float] | None = None
    ranks: tuple[int, ...] = ()
    """Of its objects by size: 1 is the largest, and -1 the smallest."""
    corners: bool = False
    """Whether samples that share only an edge or a corner are connected."""
    must_exist: bool = True
    """Whether it is a fault to rank more objects than there are."""

    @property
    def grid(self) -> Grid:
        if self.block.grid is None:
            raise Unsupported("That is measured on a grid, and this is a mesh.")
        return self.block.grid

    @cached_property
    def mesh(self) -> MeshSamples | None:
        return None if self.block.grid else MeshSamples(self.block)

    def sizes(self, labels: Array) -> Sizes:
        return self.mesh.sizes(labels) if self.mesh else sizes_of(labels, self.grid)

    def components(self, labels: Array, values: Array | None = None) -> list[Component]:
        if self.mesh:
            return self.mesh.components(labels, values)
        return objects(labels, self.grid, values)

    @property
    def cut(self) -> Array:
        """Those of its objects that reach the edge of the data."""
        return self.mesh.at_the_edge(self.objects) if self.mesh else at_the_edge(self.objects)

    @property
    def is_of_labels(self) -> bool:
        """Whether its objects are labels. Those of one label, as of a mask, are its pieces."""
        labels = self.solid.labels
        return labels is not None and not self.corners and len(labels or self.judge.labels) > 1

    @cached_property
    def place(self) -> Array | None:
        """What a fraction is of; None for all of the block."""
        inside = self._solid if self.only else None
        if self.sphere and self.block.grid:
            return _both(inside, ball(self.block.grid, *self.sphere))
        if self.sphere:
            center, radius = self.sphere
            return _both(inside, distances(points_of(self.block), center, False) <= radius)
        return inside

    @cached_property
    def mask(self) -> Array | None:
        """None for all of the block."""
        return self.objects != 0 if self.ranks else self._unranked

    def samples(self, sizes: Rows | float | None = None) -> Samples:
        chosen, among = (
            None if one is None else one.__getitem__ for one in (self.mask, self.place)
        )
        sizes = samples_of(self.block).sizes if sizes is None else sizes
        return Samples(self.block.values, sizes, chosen, among)

    @cached_property
    def tally(self) -> Tally:
        return self.samples().tally()

    @property
    def voxels_each(self) -> float:
        """A coarse sample stands for several."""
        block = self.block
        return block.extent.samples / block.grid.samples if block.grid and block.extent else 1

    @property
    def filled(self) -> Array:
        return np.isfinite(self.block.values) if self.mask is None else self.mask

    @cached_property
    def objects(self) -> Array:
        """Each sample's object, or 0."""
        mask = self._unranked
        mask = np.isfinite(self.block.values) if mask is None else mask
        if self.is_of_labels:
            found = np.where(mask, self._aligned(self.judge.values), 0)
        else:
            found = self.mesh.connected(mask) if self.mesh else connected(mask, self.corners)
        if not self.ranks:
            return found
        names = self.sizes(found).labels
        if max(map(abs, self.ranks)) > len(names) and not self.must_exist:
            return np.zeros_like(found)
        return np.where(np.isin(found, names[self.places(self.ranks, len(names))]), found, 0)

    def places(self, ranks: tuple[int, ...], count: int) -> list[int]:
        """Of ranks, in a list of its objects."""
        if max(map(abs, ranks)) > count:
            has = plural(count, "label" if self.is_of_labels else "piece")
            raise Refusal(f"That asks for more than there are: I find {has}.")
        return [rank - (rank > 0) for rank in ranks]

    def area(self, inside: Array, window: tuple[slice, ...] = ()) -> float:
        """Of some of it, which may be given within a window. Where it ends at a value, its surface
        is the isosurface."""
        if self.mesh and not (self.sphere or self.only or self.block.selection.box):
            levels = [end for end in (self.solid.low, self.solid.high) if end is not None]
            return self.mesh.area(inside, levels, self.judge.scalars)
        grid = self.grid
        if window:
            z, y, x = (
                side.indices(n)[:2] for side, n in zip(window, grid.shape[::-1], strict=True)
            )
            grid = grid.cropped((x, y, z))
        low, high, summary = self.solid.low, self.solid.high, self.judge.summary
        ends = [
            (end, sign)
            for end, sign in ((low, 1), (high, -1))
            if end is not None and summary.min < end < summary.max
        ]
        is_smooth = len(np.unique(summary.sample)) > _PHASES and self.judge.grid == self.grid
        if not (ends and is_smooth) or self.solid.labels is not None or self.only:
            return surface_area(inside, grid)
        values = self.judge.values[window].astype(np.promote_types(self.judge.values.dtype, "f4"))
        depth = np.minimum.reduce([sign * (values - end) for end, sign in ends])
        # What has such values and is left out, as another piece is, lies outside.
        np.negative(depth + np.finfo("f4").tiny, out=depth, where=(depth >= 0) & ~inside)
        return surface_area(depth, grid, 0)

    @cached_property
    def _solid(self) -> Array | None:
        if not self.solid:
            return None
        inside = self.solid.among(self.judge.values)
        return self._aligned(self.sift(inside) if self.sift else inside)

    @cached_property
    def _unranked(self) -> Array | None:
        own = self.only.among(self.block.values) if self.only else self._solid
        return _both(own, self.place)

    def _aligned(self, values: Array) -> Array:
        """From the judge's samples to the block's. Fields of one size are matched by index, since
        a file of labels seldom says where it lies."""
        own, onto = self.judge, self.block
        sizes = [
            one.field.grid.shape if one.field.grid else one.field.samples for one in (own, onto)
        ]
        is_alike = sizes[0] == sizes[1] and own.values.shape == onto.values.shape
        if own is onto or (is_alike and own.selection.region == onto.selection.region):
            return values
        if own.grid and onto.grid:
            return resampled(values, own.grid, onto.grid)
        raise Refusal(f"{own.short_name} and {onto.short_name} do not lie on the same samples.")


def voids(void: Array) -> Array:
    """Without the air around a specimen, and what opens to it."""
    return pores.closed(void) if pores.lies_in_air(~void) else void


def _both(first: Array | None, second: Array | None) -> Array | None:
    return second if first is None else first if second is None else first & second
