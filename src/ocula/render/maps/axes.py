"""Plain axes of longitude, latitude or level, for sections and curves."""

from typing import Any

import numpy as np
from cartopy.mpl.ticker import LatitudeFormatter, LongitudeFormatter
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from ocula.analysis.climate import levels
from ocula.analysis.climate.areas import line_of
from ocula.render.script import Script, Term
from ocula.sources.grid import Grid

_STANDARD_LEVELS = (1000, 850, 700, 500, 400, 300, 200, 100, 50, 20, 10, 5, 2, 1, 0.1, 0.01)
_DEGREE_STEPS = [1, 1.5, 2, 3, 6, 10]


def title_of(grid: Grid, axis: int) -> str:
    if axis < 2:
        return ("Longitude", "Latitude")[axis]
    units = levels.shown_scale(grid)[1]
    return levels.vertical_name(grid).capitalize() + f" ({units})" * bool(units)


def add_degrees(script: Script, ruler: Term, axis: int) -> None:
    locator = script.imported(MaxNLocator)(7, steps=_DEGREE_STEPS)
    script.do(ruler.set_major_locator(locator))
    formatter: Any = (LongitudeFormatter, LatitudeFormatter)[axis]
    script.do(ruler.set_major_formatter(script.imported(formatter)()))


def add_vertical(script: Script, ax: Term, grid: Grid) -> None:
    """The right way up, and in the units that people speak. The stratosphere has a log scale."""
    line, factor = line_of(grid, 2), levels.shown_scale(grid)[0]
    low, high = (float(f"{end:.6g}") for end in line[[0, -1]])
    is_log = levels.is_pressure(grid) and levels.surface_of(grid) > 0 and high > 25 * low > 0
    if is_log:
        script.do(ax.set_yscale("log"))
        script.do(ax.yaxis.set_minor_locator(script.imported(NullLocator)()))
        marks = [one for one in _STANDARD_LEVELS if one not in (850, 400)]
        marks = [one for one in marks if low <= one / _hectopascals(grid) <= high]
        places = [float(f"{one / _hectopascals(grid):.6g}") for one in marks]
        script.do(ax.set_yticks(places, [f"{place * factor:g}" for place in places]))
    elif factor != 1:
        code = f'lambda level, _: f"{{level * {factor:g} + 0:g}}"'
        shown = Term(code, lambda: lambda level, _: f"{level * factor + 0:g}")
        script.do(ax.yaxis.set_major_formatter(script.imported(FuncFormatter)(shown)))
    if levels.is_depth(grid) and np.abs(line).min() < 0.05 * np.ptp(line):
        low, high = min(low, 0), max(high, 0)
    script.do(ax.set_ylim(*((high, low) if grid.z_down else (low, high))))
    script.do(ax.set_ylabel(title_of(grid, 2)))


def _hectopascals(grid: Grid) -> float:
    return levels.PASCALS[grid.units[2].lower()] / 100
