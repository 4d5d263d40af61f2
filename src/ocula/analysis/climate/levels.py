"""Depths, heights and pressure levels."""

import numpy as np

from ocula.analysis.climate.areas import line_of
from ocula.errors import Refusal
from ocula.sources.grid import Grid
from ocula.wording import listing, quantity

PASCALS = {
    "pa": 1.0, "kpa": 1e3, "bar": 1e5, "dbar": 1e4, "decibar": 1e4,
    **dict.fromkeys(("hpa", "mb", "mbar", "millibar", "millibars"), 1e2),
}  # fmt: skip
METRES = {"cm": 1e-2, "m": 1.0, "km": 1e3}


def is_pressure(grid: Grid) -> bool:
    return grid.units[2].lower() in PASCALS


def is_depth(grid: Grid) -> bool:
    """Some ocean models count depth as a negative height."""
    is_below = grid.z_down or line_of(grid, 2).max() <= 0
    return grid.units[2] in METRES and bool(is_below)


def vertical_name(grid: Grid) -> str:
    if is_pressure(grid):
        return "pressure"
    return "depth" if is_depth(grid) else "height" if grid.units[2] in METRES else "level"


def surface_of(grid: Grid) -> int:
    """The index of the level nearest to the ground, or to the sea's surface."""
    is_of_air = is_pressure(grid) and grid.units[2].lower() not in ("dbar", "decibar")
    if is_of_air or (grid.z_down and vertical_name(grid) == "level"):
        return grid.shape[2] - 1
    return int(np.abs(line_of(grid, 2)).argmin())


def shown_scale(grid: Grid) -> tuple[float, str]:
    """The factor and the units in which people speak of its levels."""
    units = grid.units[2]
    if units.lower() == "pa":
        return 0.01, "hPa"
    sign = -1 if is_depth(grid) and not grid.z_down else 1
    return (sign * 0.01, "m") if units == "cm" else (sign, units)


def level_name(grid: Grid, position: float) -> str:
    factor, units = shown_scale(grid)
    said = quantity(position * factor, units)
    name = vertical_name(grid)
    return {"pressure": said, "level": f"level {said}"}.get(name, f"{said} {name}")


def all_levels(grid: Grid) -> str:
    factor, units = shown_scale(grid)
    names = [f"{level:.5g}" for level in sorted(line_of(grid, 2) * factor)]
    said = listing(names) if len(names) <= 20 else f"{len(names)} from {names[0]} to {names[-1]}"
    return f"{said} {units}".rstrip()


def position_of(grid: Grid, number: float, units: str = "") -> float:
    """In the file's own units. A bare number is in those that are shown."""
    own, (factor, shown) = grid.units[2], shown_scale(grid)
    scale = next((one for one in (PASCALS, METRES) if own.lower() in one), {})
    if units and units.lower() not in scale:
        has = f"{vertical_name(grid)}s in {shown}" if scale else "not in a unit that I know"
        raise Refusal(f"The levels are {has}, so there is none at {quantity(number, units)}.")
    if is_depth(grid):
        number = abs(number)
    if not units:
        return number / factor
    return float(np.sign(factor) * number * scale[units.lower()] / scale[own.lower()])


def nearest_level(grid: Grid, position: float) -> int:
    """Refuses one that lies beyond the levels, unless between them and the sea's surface."""
    line = line_of(grid, 2)
    reach = np.diff(line)[[0, -1]] / 2 if len(line) > 1 else np.full(2, 1e-6 * abs(line[0]))
    low, high = line[0] - reach[0], line[-1] + reach[1]
    if is_pressure(grid) and surface_of(grid) and line[0] > 0:
        low = line[0] * np.sqrt(line[0] / line[1])
    if is_depth(grid):
        low, high = min(low, 0), max(high, 0)
    if not low <= position <= high:
        raise Refusal(
            f"{level_name(grid, position)} is outside the data: its levels are {all_levels(grid)}."
        )
    return int(np.abs(line - position).argmin())
