"""What a map's script needs beside xarray and Cartopy."""

from typing import Any

import cartopy.crs as ccrs
import numpy as np
import xarray as xr
from matplotlib.path import Path as Outline


def between_longitudes(field: Any, lon: str, west: float, east: float) -> Any:
    """Eastward from one meridian to another, across the grid's seam."""
    field = field.assign_coords({lon: (field[lon] - west) % 360 + west})
    return field.sortby(lon).sel({lon: slice(west, east)})


def cyclic(field: Any, lon: str) -> Any:
    """With its first column again at the end, so that contours close round the globe."""
    first = field.isel({lon: [0]})
    return xr.concat([field, first.assign_coords({lon: first[lon] + 360})], lon)


def unwrapped(longitudes: Any) -> Any:
    """Those of a curvilinear grid, with no jump of 360° between neighbours."""
    rows = np.unwrap(longitudes, period=360, axis=1)
    return rows + (np.unwrap(rows[:, 0], period=360) - rows[:, 0])[:, None]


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
