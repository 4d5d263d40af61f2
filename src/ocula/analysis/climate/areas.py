"""Boxes of longitude and latitude, and the samples that lie in them."""

from dataclasses import dataclass, replace
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from ocula.sources.grid import Grid
from ocula.state.maps import Map
from ocula.state.selection import Range
from ocula.wording import number

Array = NDArray[Any]
_SLACK = 1e-4
"""Degrees by which a coordinate in single precision may miss the edge of a box."""
_LONG_WAY = 270
_NEAR = 2
_POLAR_LIMIT = 45
_MERCATOR_LIMIT = 80
CONES = ("lambert_conformal", "albers")


def is_mapped(grid: Grid | None) -> TypeGuard[Grid]:
    """Whether each sample has a longitude and a latitude."""
    if grid and grid.places:
        return (len(grid.places.columns), len(grid.places.rows)) == grid.shape[:2]
    return grid is not None and grid.frame == "geographic"


def line_of(grid: Grid, axis: int) -> Array:
    return np.asarray(grid.origin[axis] + grid.offsets(axis))


def lonlat(grid: Grid) -> tuple[Array, Array]:
    """Both broadcast to y, x."""
    if grid.places:
        lon, lat = grid.places.within(grid.places.whole)
        return lon, lat
    return line_of(grid, 0)[None], line_of(grid, 1)[:, None]


def eastward(first: float, second: float) -> Range:
    """The western and the eastern end, the second being the greater number. 120°E to 80°W is
    across the date line, and 120°W to 170°W is the same as 170°W to 120°W."""
    if first <= second:
        return first, min(second, first + 360)
    width = (second - first) % 360 or 360
    if width < 360 and (width >= _LONG_WAY or (width > 180 and not second <= 0 < first)):
        return second, first
    return first, first + width


def longitude(degrees: float) -> str:
    east = (round(degrees, 4) + 180) % 360 - 180
    return f"{number(abs(east))}°" + ("" if east in (0, -180) else "E" if east > 0 else "W")


def latitude(degrees: float) -> str:
    north = round(degrees, 4)
    return f"{number(abs(north))}°" + ("N" if north > 0 else "S" if north else "")


def place(lon: float, lat: float) -> str:
    return f"{latitude(lat)}, {longitude(lon)}"


@dataclass(frozen=True)
class Area:
    west: float = -180
    east: float = 180
    south: float = -90
    north: float = 90

    @property
    def is_round(self) -> bool:
        return self.east - self.west >= 359.5

    @property
    def middle(self) -> Range:
        return (self.west + self.east) / 2, (self.south + self.north) / 2

    def holds(self, grid: Grid) -> Array:
        """Which cells have their centres in it; indexed y, x."""
        lon, lat = lonlat(grid)
        is_along = (lon - self.west + _SLACK) % 360 <= self.east - self.west + 2 * _SLACK
        return np.asarray(is_along & (self.south - _SLACK <= lat) & (lat <= self.north + _SLACK))

    def __str__(self) -> str:
        along = f"{longitude(self.west)} to {longitude(self.east)}"
        if self.west == self.east:
            along = longitude(self.west)
        across = " to ".join(dict.fromkeys(map(latitude, (self.south, self.north))))
        return f"{across}, {'all longitudes' if self.is_round else along}"


def area_of(grid: Grid, box: tuple[Range, Range, Range] | None = None) -> Area:
    """What a grid's cells cover, within the box of its crop."""
    lon, lat = lonlat(grid)
    if box:
        inside = Area(*box[0], *box[1]).holds(grid)
        lon = (lon - box[0][0] + _SLACK) % 360 + box[0][0] - _SLACK
        lon, lat = (np.broadcast_to(own, inside.shape)[inside] for own in (lon, lat))
    if not grid.places:
        (west, east), (south, north) = _edges(np.unique(lon)), _edges(np.unique(lat))
        return Area(west, min(east, west + 360), max(south, -90), min(north, 90))
    around = np.unique(lon % 360)
    gaps = np.diff(around, append=around[0] + 360)
    west = around[(gaps.argmax() + 1) % len(around)]
    is_round = gaps.max() <= min(2 * 360 / len(np.atleast_2d(lonlat(grid)[0])[0]), 30)
    ends = (-180, 180) if is_round else (west, west + 360 - gaps.max())
    sides = np.array([*ends, lat.min(), lat.max()])
    if box:
        # No row or column follows its sides, so the cells come near them but do not reach them.
        asked = np.ravel(box[:2])
        sides[:2] += 0 if is_round else np.round((asked[0] - sides[0]) / 360) * 360
        sides = np.where(np.abs(sides - asked) < _NEAR, asked, sides)
    return Area(*sides.tolist())


def _edges(line: Array) -> Range:
    if len(line) == 1:
        return float(line[0]), float(line[0])
    low, high = 1.5 * line[0] - 0.5 * line[1], 1.5 * line[-1] - 0.5 * line[-2]
    return round(float(low), 4), round(float(high), 4)


def shown_area(projection: str, area: Area) -> Area:
    """The part that a projection can show."""
    south, north = area.south, area.north
    if projection == "mercator":
        south, north = max(south, -_MERCATOR_LIMIT), min(north, _MERCATOR_LIMIT)
    elif projection.startswith("north"):
        south = south if south > -5 else _POLAR_LIMIT if north > 60 else 0
        north = 90 if area.is_round else north
    elif projection.startswith("south"):
        north = north if north < 5 else -_POLAR_LIMIT if south < -60 else 0
        south = -90 if area.is_round else south
    elif projection in CONES:
        is_southern = south + north < -20
        south, north = (south, min(north, 25)) if is_southern else (max(south, -25), north)
    return replace(area, south=south, north=north)


def is_global(area: Area) -> bool:
    return area.is_round and area.south <= -70 and area.north >= 70


def middle_of(asked: Map, area: Area) -> Range:
    """The longitude and the latitude on which a map is centred."""
    lon, lat = area.middle
    if area.is_round:
        # A file that counts longitudes from 0 to 360 has the Pacific in its middle.
        lon = 180 if 90 < lon < 270 and "polar" not in (asked.projection or "") else 0
        lat = 20 if is_global(area) else lat
    lon = round(lon, 1) if asked.central_longitude is None else asked.central_longitude
    lat = round(lat, 1) if asked.central_latitude is None else asked.central_latitude
    return 180 - (180 - lon) % 360, lat
