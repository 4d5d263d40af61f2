"""What a map's script needs beside xarray and Cartopy."""

from functools import partial
from typing import Any

import cartopy.crs as ccrs
import numpy as np
import xarray as xr
from matplotlib.path import Path as Outline
from scipy.ndimage import map_coordinates
from scipy.spatial import KDTree


def between_longitudes(field: Any, lon: str, west: float, east: float) -> Any:
    """Eastward from one meridian to another, across the grid's seam."""
    field = field.assign_coords({lon: (field[lon] - west) % 360 + west})
    return field.sortby(lon).sel({lon: slice(west, east)})


def pixels_of(ax: Any, count: int) -> Any:
    """The longitude and latitude of each pixel of a map, so many along its longer side."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    step = max(right - left, top - bottom) / count
    x = np.linspace(left, right, 2 * round((right - left) / step) + 3)[1::2]
    y = np.linspace(bottom, top, 2 * round((top - bottom) / step) + 3)[1::2]
    found = ccrs.PlateCarree().transform_points(ax.projection, *np.meshgrid(x, y))
    found[~np.isfinite(found)] = np.nan
    places = {"lon": (("y", "x"), found[..., 0]), "lat": (("y", "x"), found[..., 1])}
    return xr.Dataset(places, {"x": x, "y": y}, {"extent": (left, right, bottom, top)})


def reprojected(field: Any, lon: str, lat: str, pixels: Any, smooth: bool = False) -> Any:
    """The field at each pixel: its cell's value or, for contours, one between its neighbours'.

    With transform=PlateCarree(), a cell or a contour at the map's edge can turn inside out, and
    paint all the land in one colour.
    """
    locate = _on_lines if field[lon].ndim == 1 else _on_curves
    at = locate(field[lon].values, field[lat].values, pixels.lon.values, pixels.lat.values)
    is_inside = np.isfinite(at).all(axis=0)
    # The first column follows the last, for grids that go round the globe.
    values = np.pad(field.values.astype(float), ((0, 0), (1, 1)), "wrap")
    at = np.nan_to_num(at) + np.array([0, 1])[:, None, None]
    total, weight = (
        map_coordinates(own, at, order=int(smooth), mode="nearest")
        for own in (np.nan_to_num(values), np.isfinite(values).astype(float))
    )
    return pixels.lon.copy(data=total / np.where(is_inside & (weight >= 0.5), weight, np.nan))


def _on_lines(lon: Any, lat: Any, at_lon: Any, at_lat: Any) -> Any:
    """Fractional rows and columns; NaN beyond the outermost cells."""

    def along(line: Any, at: Any) -> Any:
        edges = 1.501 * line[0] - 0.501 * line[1], 1.501 * line[-1] - 0.501 * line[-2]
        places = [0, *range(len(line)), len(line) - 1]
        return np.interp(at, [edges[0], *line, edges[1]], places, np.nan, np.nan)

    west = 1.5 * lon[0] - 0.5 * lon[1]
    at_lon = (at_lon - west) % 360 + west
    if 0 < lon[0] + 360 - lon[-1] < 1.5 * (lon[1] - lon[0]):
        columns = np.interp(at_lon, [lon[-1] - 360, *lon, lon[0] + 360], range(-1, len(lon) + 1))
        return np.array([along(lat, at_lat), columns])
    return np.array([along(lat, at_lat), along(lon, at_lon)])


def _on_curves(lon: Any, lat: Any, at_lon: Any, at_lat: Any) -> Any:
    """The same for a curvilinear grid: from the nearest sample, along its row and its column."""
    geocentric = partial(ccrs.Geocentric().transform_points, ccrs.Geodetic())
    samples, is_known = geocentric(lon.astype(float), lat.astype(float)), np.isfinite(at_lon)
    points = geocentric(at_lon[is_known], at_lat[is_known])
    _, nearest = KDTree(samples.reshape(-1, 3)).query(points)
    at, found = np.unravel_index(nearest, lon.shape), np.full((2, *at_lon.shape), np.nan)
    steps = [step[at] for step in np.gradient(samples, axis=(0, 1))]
    away = points - samples[at]
    is_near = (away**2).sum(axis=1) <= 0.4 * sum((step**2).sum(axis=1) for step in steps)
    for axis, step in enumerate(steps):
        along = at[axis] + (away * step).sum(axis=1) / ((step**2).sum(axis=1) + 1e-9)
        found[axis, is_known] = np.where(is_near, along.clip(0, lon.shape[axis] - 1), np.nan)
    return found


def turned(ax: Any, pixels: Any, east: Any, north: Any) -> Any:
    """A vector's parts across the map and up it. Its length stays."""
    lon, lat = pixels.lon.fillna(0).values, pixels.lat.fillna(0).values.clip(-89.9, 89.9)
    stretched = east.values / np.cos(np.radians(lat))
    u, v = ax.projection.transform_vectors(ccrs.PlateCarree(), lon, lat, stretched, north.values)
    scale = np.hypot(east.values, north.values) / np.maximum(np.hypot(u, v), 1e-30)
    return u * scale, v * scale


def frame_box(ax: Any, west: float, east: float, south: float, north: float) -> None:
    """Cut the map to two meridians and two parallels."""
    along, up = np.linspace(west + 1e-6, east - 1e-6, 180), np.linspace(south, north, 60)
    lon = np.concatenate([along, np.full(60, along[-1]), along[::-1], np.full(60, along[0])])
    lat = np.concatenate([np.full(180, south), up, np.full(180, north), up[::-1]])
    if east - west >= 360 and isinstance(ax.projection, ccrs.Stereographic):
        lon, lat = along, np.full(180, south if north == 90 else north)
    x, y, _ = ax.projection.transform_points(ccrs.PlateCarree(), lon, lat).T
    ax.set_xlim(x.min(), x.max())
    ax.set_ylim(y.min(), y.max())
    ax.set_boundary(Outline(np.column_stack([x, y])[[*range(len(x)), 0]]), ax.transData)


def zoom(ax: Any, factor: float) -> None:
    for (low, high), limit in ((ax.get_xlim(), ax.set_xlim), (ax.get_ylim(), ax.set_ylim)):
        middle, half = (low + high) / 2, (high - low) / 2 / factor
        limit(middle - half, middle + half)
