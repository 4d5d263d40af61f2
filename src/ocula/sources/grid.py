"""Where a volume's samples lie in the world."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ocula.sources.places import Places

Vector = tuple[float, float, float]
Shape = tuple[int, int, int]
Region = tuple[tuple[int, int], tuple[int, int], tuple[int, int]]
"""Half-open index ranges in x, y, z order."""
Row = tuple[float, ...]
PerAxis = tuple[Row, Row, Row]


@dataclass(frozen=True)
class Grid:
    """A lattice of samples; everything is in x, y, z order."""

    shape: Shape
    spacing: Vector = (1.0, 1.0, 1.0)
    """Positive; the mean step where `coordinates` are uneven."""
    origin: Vector = (0.0, 0.0, 0.0)
    """The world position of the first sample."""
    axes: tuple[Vector, Vector, Vector] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    """The unit world direction in which each index grows: flips, rotations and shear."""
    units: tuple[str, str, str] = ("", "", "")
    """Of each world axis: "mm", "µm", "Å", "°", "hPa"; empty where the file does not say."""
    coordinates: PerAxis | None = None
    """Only for uneven grids: each sample's distance from the first along its axis, ascending."""
    widths: PerAxis | None = None
    """Only for uneven grids whose file gives cell edges: each cell's width along its axis."""
    frame: Literal["RAS", "LPS", "geographic", "image"] | None = None
    """What the world axes mean. RAS and LPS name the patient's sides that +x, +y and +z point
    to; geographic is longitude east and latitude north; in an image, y runs down the screen."""
    z_down: bool = False
    """Whether a larger z is lower, as with depth and pressure."""
    places: Places | None = None
    """Only for a curvilinear grid, whose x and y are not longitude and latitude."""

    @property
    def samples(self) -> int:
        return prod(self.shape)

    @property
    def whole(self) -> Region:
        return (0, self.shape[0]), (0, self.shape[1]), (0, self.shape[2])

    def offsets(self, axis: int) -> NDArray[np.float64]:
        """Each sample's distance from the first along one index axis."""
        if self.coordinates:
            return np.array(self.coordinates[axis])
        return np.arange(self.shape[axis], dtype=float) * self.spacing[axis]

    def to_world(self, index: ArrayLike) -> NDArray[np.float64]:
        """World positions of (fractional) indices, which lie along the last dimension."""
        index = np.asarray(index, dtype=float)
        if self.coordinates:
            along = [
                np.interp(index[..., axis], np.arange(count), self.coordinates[axis])
                for axis, count in enumerate(self.shape)
            ]
            offset = np.stack(along, axis=-1)
        else:
            offset = index * self.spacing
        return np.asarray(self.origin + offset @ np.array(self.axes))

    def to_index(self, position: ArrayLike) -> NDArray[np.float64]:
        """Fractional indices of world positions; those outside the grid fall outside its range."""
        offset = (np.asarray(position, dtype=float) - self.origin) @ np.linalg.inv(self.axes)
        index: NDArray[np.float64] = offset / self.spacing
        for axis, known in enumerate(self.coordinates or ()):
            inside = np.interp(offset[..., axis], known, np.arange(len(known)))
            beyond = offset[..., axis] - np.clip(offset[..., axis], known[0], known[-1])
            index[..., axis] = inside + beyond / self.spacing[axis]
        return index

    @property
    def corners(self) -> NDArray[np.float64]:
        return self.to_world(list(product(*[(0, count - 1) for count in self.shape])))

    def in_frame(self, frame: str | None) -> "Grid":
        """The same places in a patient, named in RAS or in LPS. Other grids stay as they are."""
        if {self.frame, frame} != {"RAS", "LPS"}:
            return self
        origin, *axes = ((0.0 - x, 0.0 - y, z) for x, y, z in (self.origin, *self.axes))
        other: Literal["RAS", "LPS"] = "LPS" if self.frame == "RAS" else "RAS"
        return replace(self, origin=origin, axes=(axes[0], axes[1], axes[2]), frame=other)

    def cropped(self, region: Region) -> "Grid":
        x, y, z = self.to_world([start for start, _ in region]).tolist()
        nx, ny, nz = (stop - start for start, stop in region)

        def cut(rows: PerAxis | None, rebase: bool) -> PerAxis | None:
            if rows is None:
                return None
            a, b, c = (
                tuple(value - row[start] * rebase for value in row[start:stop])
                for row, (start, stop) in zip(rows, region, strict=True)
            )
            return a, b, c

        return replace(
            self,
            shape=(nx, ny, nz),
            origin=(x, y, z),
            coordinates=cut(self.coordinates, rebase=True),
            widths=cut(self.widths, rebase=False),
            places=self.places and self.places.part(slice(*region[0]), slice(*region[1])),
        )

    def strided(self, stride: Shape) -> "Grid":
        """Every nth sample from the first, each standing for the cells up to the next."""
        if stride == (1, 1, 1):
            return self

        def thinned(rows: PerAxis | None, pick: Callable[[Row], float]) -> PerAxis | None:
            if rows is None:
                return None
            a, b, c = (
                tuple(pick(row[at : at + step]) for at in range(0, len(row), step))
                for row, step in zip(rows, stride, strict=True)
            )
            return a, b, c

        nx, ny, nz = (-(-count // step) for count, step in zip(self.shape, stride, strict=True))
        dx, dy, dz = (size * step for size, step in zip(self.spacing, stride, strict=True))
        return replace(
            self,
            shape=(nx, ny, nz),
            spacing=(dx, dy, dz),
            coordinates=thinned(self.coordinates, min),
            widths=thinned(self.widths, sum),
            places=self.places and self.places.part(*(slice(None, None, n) for n in stride[:2])),
        )
