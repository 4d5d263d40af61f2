"""A selection narrowed by longitude, latitude and level.

Where the samples make one block of the grid, that is its `region`. Across the grid's seam, and on
a curvilinear grid, they do not, and its `box` then leaves out the others."""

import numpy as np

from ocula.analysis.climate import levels
from ocula.analysis.climate.areas import Area, Array, area_of, eastward, line_of, lonlat, place
from ocula.analysis.measuring.distances import KM_PER_DEGREE, distances
from ocula.errors import Refusal
from ocula.sources.grid import Grid
from ocula.state.selection import Selection

Ends = tuple[float | None, float | None]


def asked_area(grid: Grid, x: Ends | None, y: Ends | None, usual: Area | None = None) -> Area:
    """An open end is the data's own."""
    usual, own = usual or Area(), area_of(grid)
    west, east = x or (usual.west, usual.east)
    if west is None or east is None:
        west = own.west if west is None else (west - own.west) % 360 + own.west
        east = own.east if east is None else own.east - (own.east - east) % 360
    south, north = y or (usual.south, usual.north)
    south, north = sorted((-90 if south is None else south, 90 if north is None else north))
    if max(-south, north) > 90:
        raise Refusal("Latitudes run from 90°S to 90°N.")
    return Area(*eastward(west, east), south, north)


def cropped(
    data: Selection, grid: Grid, x: Ends | None, y: Ends | None, z: Ends | None
) -> Selection:
    """Along each axis that is given, afresh; ends that are equal take the nearest sample."""
    region, box = list(data.region or grid.whole), data.box
    if z and grid.shape[2] > 1:
        region[2] = _levels(grid, z)
    if x or y:
        area = asked_area(grid, x, y, Area(*box[0], *box[1]) if box and grid.places else None)
        inside = _snapped(area, grid).holds(grid)
        if not inside.any():
            raise Refusal(f"No cell's centre lies in {area}; the data covers {area_of(grid)}.")
        columns, rows = (np.flatnonzero(inside.any(axis=axis)) for axis in (0, 1))
        region[0] = _span(columns) if x or grid.places else region[0]
        region[1] = _span(rows) if y or grid.places else region[1]
        if grid.places:
            box = (
                None if inside.all() else ((area.west, area.east), (area.south, area.north), (0, 0))
            )
        elif x:
            is_parted = (np.diff(columns) > 1).any()
            box = ((area.west, area.east), (-90, 90), (0, 0)) if is_parted else None
    return data.but(region=None if tuple(region) == grid.whole else region, box=box)


def carried(data: Selection, old: Grid, new: Grid) -> Selection:
    """The same region and levels of another grid."""
    region, bare = data.region or old.whole, data.but(region=None, box=None)
    area = area_of(old.cropped(region), data.box)
    x = (area.west, area.east) if data.box or region[0] != old.whole[0] else None
    y = (area.south, area.north) if region[1] != old.whole[1] else None
    low, high = line_of(old, 2)[[region[2][0], region[2][1] - 1]].tolist()
    is_alike = region[2] != old.whole[2] and old.units[2] == new.units[2]
    return cropped(bare, new, x, y, (low, high) if is_alike else None)


def _span(indices: Array) -> tuple[int, int]:
    return int(indices[0]), int(indices[-1]) + 1


def _levels(grid: Grid, ends: Ends) -> tuple[int, int]:
    low, high = ends
    if low is not None and low == high:
        level = levels.nearest_level(grid, low)
        return level, level + 1
    line = line_of(grid, 2)
    low, high = sorted((-np.inf if low is None else low, np.inf if high is None else high))
    slack = 1e-6 * np.abs(line).max()
    inside = np.flatnonzero((low - slack <= line) & (line <= high + slack))
    if not len(inside):
        there = " to ".join(levels.level_name(grid, end) for end in line[[0, -1]])
        raise Refusal(f"No level lies within that range; they run from {there}.")
    return _span(inside)


def _snapped(area: Area, grid: Grid) -> Area:
    """A meridian or a parallel is that of the nearest cells, if any are near."""
    if grid.places:
        return area
    (lon, lat), covered = lonlat(grid), area_of(grid)
    west, east, south, north = area.west, area.east, area.south, area.north
    if west == east and (west - covered.west) % 360 <= covered.east - covered.west:
        west = east = float(lon.flat[np.abs((lon - west + 180) % 360 - 180).argmin()])
    if south == north and covered.south <= south <= covered.north:
        south = north = float(lat.flat[np.abs(lat - south).argmin()])
    return Area(west, east, south, north)


def nearest_cell(
    grid: Grid, lon: float, lat: float, among: Array | None = None
) -> tuple[int, int, float]:
    """Its column and row, and how far it is in km. Refuses a point that no cell is near."""
    if abs(lat) > 90:
        raise Refusal("Latitudes run from 90°S to 90°N.")
    points = np.stack(np.broadcast_arrays(*lonlat(grid)), axis=-1)
    away = distances(points, (lon, lat), on_globe=True)
    row, column = map(int, np.unravel_index(away.argmin(), away.shape))
    around = points[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    reach = distances(around, points[row, column], on_globe=True).max() / 2 or KM_PER_DEGREE
    if away[row, column] > 1.01 * reach:
        raise Refusal(f"{place(lon, lat)} is outside the data, which covers {area_of(grid)}.")
    if among is not None:
        away = np.where(among, away, np.inf)
        row, column = map(int, np.unravel_index(away.argmin(), away.shape))
    return column, row, float(away[row, column])


def cells_near(grid: Grid, points: Array) -> tuple[Array, Array, Array]:
    """The nearest column and row to each longitude and latitude, and whether it lies there."""
    from scipy.spatial import KDTree

    def unit(lon: Array, lat: Array) -> Array:
        lon, lat = np.broadcast_arrays(np.radians(lon), np.radians(lat))
        return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1)

    samples = unit(*lonlat(grid))
    away, nearest = KDTree(samples.reshape(-1, 3)).query(unit(*points.T))
    rows, columns = np.unravel_index(nearest, samples.shape[:2])
    steps = [
        np.gradient(samples, axis=axis)[rows, columns]
        for axis in (0, 1)
        if grid.shape[1 - axis] > 1
    ]
    return columns, rows, away**2 <= 0.3 * sum((step**2).sum(axis=1) for step in steps)


def whereabouts(data: Selection, grid: Grid) -> str:
    """The region and the levels that a selection keeps; empty for all of a map."""
    region = data.region or grid.whole
    parts = []
    if region[:2] != grid.whole[:2] or data.box:
        area = area_of(grid.cropped(region), data.box)
        parts.append(
            f"{'at' if area.south == area.north or area.west == area.east else 'in'} {area}"
        )
    if region[2] != grid.whole[2]:
        ends = line_of(grid, 2)[[region[2][0], region[2][1] - 1]]
        names = dict.fromkeys(levels.level_name(grid, end) for end in ends)
        parts.append(f"{'from' if len(names) > 1 else 'at'} {' to '.join(names)}")
    elif grid.shape[2] > 1:
        parts.append(f"over all {grid.shape[2]} levels")
    return "".join(f" {part}" for part in parts)
