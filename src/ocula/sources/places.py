"""The longitude and latitude of each sample of a curvilinear grid."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest


@dataclass(frozen=True)
class Places:
    whole: NDArray[Any] = field(compare=False, repr=False)
    """Longitudes, then latitudes, in degrees; each is indexed y, x."""
    digest: str
    columns: range
    rows: range

    @classmethod
    def of(cls, longitudes: NDArray[Any], latitudes: NDArray[Any]) -> "Places":
        whole = np.array([longitudes, latitudes], float)
        rows, columns = longitudes.shape
        return cls(whole, xxh3_64_hexdigest(whole.tobytes()), range(columns), range(rows))

    def part(self, columns: slice, rows: slice) -> "Places":
        return replace(self, columns=self.columns[columns], rows=self.rows[rows])

    def within(self, whole: NDArray[Any]) -> NDArray[Any]:
        """This part of an array that covers the whole grid."""
        y, x = (slice(own.start, own.stop, own.step) for own in (self.rows, self.columns))
        return whole[..., y, x]

    @property
    def areas(self) -> NDArray[Any]:
        """Of each cell, in square degrees of the equator: what its neighbours leave to it."""
        lon, lat = np.radians(self.whole)
        points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1)
        down, along = np.gradient(np.degrees(points), axis=(0, 1))
        areas = np.linalg.norm(np.cross(down, along), axis=-1)
        return np.asarray(self.within(areas) * self.rows.step * self.columns.step)
