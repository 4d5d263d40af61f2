"""Small files as models write them, with fields whose values say where they are."""

import numpy as np
import xarray as xr

PRESSURES = [100000.0, 85000, 70000, 50000, 25000, 10000, 5000, 1000]
DEPTHS = [5.0, 25, 50, 105, 200, 500, 1000, 2000, 4000]


def months(first, count, calendar):
    starts = xr.date_range(first, periods=count, freq="MS", calendar=calendar, use_cftime=True)
    return starts.shift(15, "D")


def lonlat(lon, lat):
    return {
        "lon": ("lon", lon, {"units": "degrees_east"}),
        "lat": ("lat", lat, {"units": "degrees_north"}),
    }


def described(array, dims, units, name):
    return (
        array.transpose(*dims)
        .astype("f4")
        .drop_attrs(deep=False)
        .assign_attrs(units=units, long_name=name)
    )


def atmosphere(first="2000-01", count=24, calendar="noleap", step=5):
    """On pressure levels in Pa, with latitudes from north to south and longitudes from 0."""
    data = xr.Dataset(coords=lonlat(np.arange(0.0, 360, step), np.arange(90.0, -91, -step)))
    data = data.assign_coords(
        time=months(first, count, calendar), plev=("plev", PRESSURES, {"units": "Pa"})
    )
    lon, lat, height = np.radians(data.lon), np.radians(data.lat), -7 * np.log(data.plev / 1e5)
    season = np.cos(2 * np.pi * (data.time.dt.month - 7) / 12) + 0.05 * (data.time.dt.year - 2000)
    wave, jet = np.sin(2 * lat) ** 2, np.exp(-(((height - 11) / 7) ** 2))
    ta = 255 + 45 * np.cos(lat) ** 2 * np.exp(-height / 15) - 4 * height.clip(max=13)
    ta = ta + 12 * season * np.sin(lat) + 4 * wave * np.cos(4 * lon + season)
    fields = {
        "ta": (ta, "K", "Air Temperature"),
        "zg": (1000 * height * ta / 240 + 40 * wave * np.cos(4 * lon), "m", "Geopotential Height"),
        "ua": (35 * wave * jet - 4 * np.cos(lat) + 0 * ta, "m s-1", "Eastward Wind"),
        "va": (-9 * wave * np.sin(4 * lon + season) * (0.4 + jet), "m s-1", "Northward Wind"),
    }
    dims = "time", "plev", "lat", "lon"
    return data.assign({name: described(a, dims, *said) for name, (a, *said) in fields.items()})


def is_land(lon, lat, depth=0):
    """One round island, about 20°E 20°N, that widens with depth."""
    return np.hypot((lon - 20 + 180) % 360 - 180, lat - 20) < 25 + depth / 200


def ocean(first="0001-01", count=12, calendar="360_day"):
    data = xr.Dataset(coords=lonlat(np.arange(-178.0, 180, 4), np.arange(-78.0, 90, 4)))
    depth = "lev", DEPTHS, {"units": "m", "positive": "down"}
    data = data.assign_coords(time=months(first, count, calendar), lev=depth)
    lon, lat = np.radians(data.lon), np.radians(data.lat)
    season = np.sin(2 * np.pi * data.time.dt.month / 12 + lon)
    warmth = (26 * np.cos(lat) ** 2 + season) * np.exp(-data.lev / (500 + 200 * np.cos(lon)))
    sea, dims = ~is_land(data.lon, data.lat, data.lev), ("time", "lev", "lat", "lon")
    return data.assign(
        thetao=described((2 + warmth).where(sea), dims, "degC", "Sea Water Potential Temperature"),
        so=described((34.5 + warmth / 15).where(sea), dims, "0.001", "Sea Water Salinity"),
    )


def curvilinear():
    """A global grid whose pole lies in the island, as an ocean model's does in Greenland."""
    x, y = np.meshgrid(np.radians(np.arange(1.5, 360, 3)), np.radians(np.arange(-88.5, 70, 3)))
    a, b, c, tilt = np.cos(y) * np.cos(x), np.cos(y) * np.sin(x), np.sin(y), np.radians(70)
    a, c = a * np.cos(tilt) + c * np.sin(tilt), c * np.cos(tilt) - a * np.sin(tilt)
    lon, lat = (np.degrees(np.arctan2(b, a)) + 200) % 360 - 180, np.degrees(np.arcsin(c))
    values = np.where(is_land(lon, lat), np.nan, 28 * np.cos(np.radians(lat)) ** 2)
    places = {
        "nav_lon": (("y", "x"), lon, {"units": "degrees_east"}),
        "nav_lat": (("y", "x"), lat, {"units": "degrees_north"}),
    }
    return xr.Dataset({"tos": (("y", "x"), values, {"units": "degC"})}, places)
