"""Another dataset's field, at the places of this one's samples."""

from dataclasses import replace
from itertools import product

import numpy as np

from ocula.analysis.derived.nodes import Array, Node, Part
from ocula.errors import Refusal
from ocula.sources.base import Cost
from ocula.sources.grid import Grid

_NEAR = 1e-3
"""Of a voxel: positions that differ by less are the same."""


class Resampled(Node):
    """Linearly, in world space; it is missing where the other dataset does not reach."""

    def __init__(self, of: Node, onto: Node, name: str, is_series: bool) -> None:
        if not (of.field.grid and onto.field.grid) or of.field.components > 1:
            raise Refusal(f"Only single numbers on a grid can be brought in from {name}.")
        super().__init__(of, grid=onto.field.grid, samples=onto.field.samples, like=None)
        self._onto, self._is_series = onto, is_series
        self._own, here = of.grid().in_frame(onto.grid().frame), onto.grid()
        self.levels, self.weight = onto.levels[:1], of.weight + 20
        if self._own.units != here.units or self._own.places or here.places:
            raise Refusal(f"{name} has other units of length, or another kind of grid.")
        if not all(self._reached(tuple(map(range, here.shape)))):
            raise Refusal(f"{name} does not overlap this data anywhere.")
        corners = self._own.to_index(here.corners)
        ends = list(product(*((0, count - 1) for count in here.shape)))
        is_same = self._own.shape == here.shape and np.allclose(corners, ends, atol=_NEAR)
        self.remark(f"{name} is resampled linearly onto this grid." * (not is_same))

    def grid(self, level: int = 0) -> Grid:
        return self._onto.grid(level)

    def read(self, part: Part) -> Array:
        from scipy import ndimage

        found = np.full([*map(len, part.window[::-1])], np.nan, self.field.dtype)
        if not all(window := self._reached(part.window)):
            return found
        values = self.of.read(replace(part, window=window, time=part.time * self._is_series))
        x, y = np.meshgrid(*part.window[:2])
        for z, plane in zip(part.window[2], found, strict=True):
            at = self._indices(np.stack([x, y, np.full_like(x, z)], axis=-1))
            at = np.moveaxis(at - [own.start for own in window], -1, 0)[::-1]
            if np.array_equal(at, whole := at.astype(int)) and _is_inside(whole, values):
                plane[...] = values[tuple(whole)]
            else:
                ndimage.map_coordinates(values, at, plane, order=1, cval=np.nan)
        return found

    def cost(self, part: Part) -> Cost:
        window = self._reached(part.window)
        return self.of.cost(replace(part, window=window)) if all(window) else Cost(0, 0)

    def _indices(self, own: Array) -> Array:
        at = self._own.to_index(self.grid().to_world(own))
        return np.where(np.abs(at - at.round()) < _NEAR, at.round(), at)

    def _reached(self, window: tuple[range, ...]) -> tuple[range, ...]:
        """The other grid's samples that a window of this one lies among."""
        corners = self._indices(np.array([*product(*((own[0], own[-1]) for own in window))]))
        low = np.floor(corners.min(axis=0)).clip(0).astype(int)
        high = np.minimum(np.ceil(corners.max(axis=0)) + 1, self._own.shape).astype(int)
        return tuple(map(range, low.tolist(), high.tolist()))


def _is_inside(at: Array, values: Array) -> bool:
    return bool(at.min() >= 0 and (at.max(axis=(1, 2)) < values.shape).all())
