"""What a NetCDF dimension is, by the CF conventions and by its name."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ocula.sources.formats.netcdf_file import attributes_of
from ocula.sources.geometry import decimal, is_monotonic, per_axis, rectilinear, unit_symbol
from ocula.sources.grid import Grid
from ocula.sources.packing import declared_packing
from ocula.sources.places import Places
from ocula.sources.reader import clocked, counted

Direction = Literal["x", "y", "z", "t", ""]
_PRESSURES = ("pa", "hpa", "kpa", "mb", "mbar", "millibar", "millibars", "bar", "dbar", "decibar")
_NAMES: dict[Direction, str] = {
    "t": r"t|.*times?|time_\w+|time\d|months?|years?|days?|dates?",
    "x": r"n?x|r?lon|long|longitude|west_east\w*",
    "y": r"n?y|r?lat|latitude|south_north\w*",
    "z": r"n?z|depth\w*|p?lev|levels?|height|altitude|pressure\w*|bottom_top\w*",
}


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    size: int
    direction: Direction = ""
    line: NDArray[Any] | None = None
    """The coordinates as stored, where there are usable ones."""
    units: str = ""
    calendar: str = "standard"
    is_geographic: bool = False
    is_down: bool = False
    widths: NDArray[Any] | None = None

    @property
    def order(self) -> NDArray[np.intp]:
        """The indices that put the coordinates in ascending order."""
        return np.arange(self.size) if self.line is None else np.argsort(self.line)


@dataclass(frozen=True)
class Stored:
    """Where one time step of a field lies in its file, for a script to select it."""

    path: Path
    variable: str
    dimensions: tuple[str | None, ...]
    """Along x, y and z."""
    names: tuple[str, str, str]
    """Of the coordinates along those."""
    picks: dict[str, int]
    """The index along each other dimension."""


def read_axis(dimension: Any) -> Axis:
    name, group = dimension.name, dimension.group()
    variable = group.variables.get(name)
    if variable is None or variable.dimensions != (name,) or not is_numeric(variable):
        return Axis(name, len(dimension), _by_name(name))
    said = attributes_of(variable)
    units, standard, positive, letter = (
        str(said.get(key, "")).strip() for key in ("units", "standard_name", "positive", "axis")
    )
    line = declared_packing(said, variable.dtype).unpack(variable[:])
    degrees = _geographic(name.lower(), standard, units.lower())
    is_pressure = units.lower() in _PRESSURES
    direction = degrees or _by_name(letter)
    direction = direction or ("t" if " since " in units else "z" if positive or is_pressure else "")
    direction = direction or _by_name(name) or _by_name(standard)
    if degrees == "x" and not is_monotonic(line):
        # Longitudes in no order may also unwrap, by going round the globe more than once.
        unwrapped = _unwrapped(line)
        line = unwrapped if is_monotonic(unwrapped) and np.ptp(unwrapped) <= 360 else line
    is_depth = "depth" in f"{name} {standard}".lower() and not (line < 0).all()
    is_usable = np.isfinite(line).all() and (direction == "t" or len(np.unique(line)) == len(line))
    edges = group.variables.get(str(said.get("bounds")))
    has_edges = edges is not None and edges.shape == (len(line), 2) and direction != "t"
    return Axis(
        name,
        len(dimension),
        direction,
        line if is_usable else None,
        ("°" if degrees else unit_symbol(units)) if is_usable else "",
        str(said.get("calendar", "standard")).lower(),
        bool(degrees and is_usable),
        positive.lower() == "down" or (not positive and (is_pressure or is_depth)),
        np.abs(np.diff(edges[:].astype(float))[:, 0]) if has_edges else None,
    )


def read_places(group: Any, x: Axis, y: Axis) -> tuple[tuple[str, str], Places] | None:
    """The longitudes and latitudes of a curvilinear grid, with the names of their variables."""
    found: dict[str, tuple[str, NDArray[Any]]] = {}
    for name, variable in group.variables.items():
        if variable.dimensions[-2:] != (y.name, x.name) or not is_numeric(variable):
            continue
        said = attributes_of(variable)
        standard, units = (str(said.get(key, "")).strip() for key in ("standard_name", "units"))
        if direction := _geographic(name.lower(), standard, units.lower()):
            # WRF repeats them at each time step.
            stored = variable[(0,) * (variable.ndim - 2) + (...,)]
            values = declared_packing(said, variable.dtype).unpack(stored)
            found.setdefault(direction, (name, values[np.ix_(y.order, x.order)]))
    if len(found) < 2 or min(x.size, y.size) < 2:
        return None
    (lon_name, lon), (lat_name, lat) = found["x"], found["y"]
    is_sound = (np.abs(lon) <= 720).all() and (np.abs(lat) <= 90.001).all()
    return ((lon_name, lat_name), Places.of(lon, lat)) if is_sound else None


def is_numeric(variable: Any) -> bool:
    return isinstance(variable.datatype, np.dtype) and variable.datatype.kind in "iuf"


def _by_name(name: str) -> Direction:
    return next((key for key, words in _NAMES.items() if re.fullmatch(words, name.lower())), "")


def _geographic(name: str, standard: str, units: str) -> Direction:
    kinds: tuple[tuple[Direction, str, str], ...] = (
        ("x", "e(ast)?", "longitude"),
        ("y", "n(orth)?", "latitude"),
    )
    for direction, side, word in kinds:
        is_named = standard == word or name in (word, word[:3])
        if re.fullmatch(f"degrees?[_ ]?{side}", units) or (
            is_named and units in ("", "°", "deg", "degree", "degrees")
        ):
            return direction
    return ""


def _unwrapped(longitudes: NDArray[Any]) -> NDArray[Any]:
    """Continuous across the date line or the prime meridian, and within -180 to 360."""
    line = np.unwrap(longitudes.astype(float), period=360)
    line += 360 * int(line.min(initial=0) < -180) - 360 * int(line.max(initial=0) > 360)
    return line.astype(np.result_type(longitudes, np.float32))


def grid_of(x: Axis, y: Axis, z: Axis) -> Grid:
    axes = x, y, z
    lines = [np.arange(a.size) if a.line is None else np.sort(a.line) for a in axes]
    grid = replace(
        rectilinear(lines),
        units=(x.units, y.units, z.units),
        frame="geographic" if x.is_geographic and y.is_geographic else None,
        z_down=z.is_down,
    )
    if not grid.coordinates or all(axis.widths is None for axis in axes):
        return grid
    widths = [
        axis.widths[axis.order]
        if axis.widths is not None
        else np.gradient(line.astype(float))
        if axis.size > 1
        else np.ones(1)
        for axis, line in zip(axes, lines, strict=True)
    ]
    return replace(grid, widths=per_axis(widths))


def clock_of(axis: Axis) -> dict[str, Any]:
    """A description's times in ascending order, with dates where the units give them."""
    steps = counted(axis.size)
    if axis.line is None:
        return {"times": steps}
    times = tuple(map(decimal if axis.line.dtype == np.float32 else float, np.sort(axis.line)))
    if " since " not in axis.units:
        return clocked(times, axis.units)
    from cftime import num2date

    try:
        dates = num2date(np.sort(axis.line), axis.units, axis.calendar)
    except (ValueError, OverflowError):
        # Months and years have no fixed length in most calendars.
        return clocked(times, axis.units)
    labels = [date.isoformat(" ", "seconds") for date in dates]
    for needless in (" 00:00:00", ":00"):
        if all(label.endswith(needless) for label in labels):
            labels = [label.removesuffix(needless) for label in labels]
            break
    return {"times": times, "time_labels": tuple(labels), "calendar": axis.calendar}
