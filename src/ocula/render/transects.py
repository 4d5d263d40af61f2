"""A section or a curve between two places, with its numbers in a CSV beside it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ocula.analysis.climate.areas import line_of
from ocula.analysis.measuring.tables import write_table
from ocula.render.charts import BLUE, new_axes
from ocula.render.hovmoller import add_cells
from ocula.render.script import Script, Term
from ocula.sources.grid import Grid


@dataclass(frozen=True)
class Transect:
    values: Any
    """Indexed by level, and then by point."""
    points: Any
    """The longitude and the latitude of each."""
    along: Any
    """Kilometres from the first."""
    axis: int | None
    """The coordinate that they are drawn against, in place of that."""
    grid: Grid
    caption: str
    title: str
    stamp: str


def write_transect(chart: Transect, folder: Path) -> Path:
    from ocula.render.maps import axes as rulers

    axes, levels = (
        new_axes("Distance (km)" * (chart.axis is None), "", (7.2, 4.2)),
        line_of(chart.grid, 2),
    )
    script, ax = Script({}), Term("ax", lambda: axes)
    line = chart.along if chart.axis is None else chart.points[:, chart.axis]
    if len(levels) > 1:
        add_cells(axes, line, levels, chart.values, chart.caption)
        rulers.add_vertical(script, ax, chart.grid)
    else:
        axes.plot(line, chart.values[0], color=BLUE, linewidth=1.6)
        axes.set_ylabel(chart.caption, parse_math=False)
    if chart.axis is not None:
        rulers.add_degrees(script, ax.xaxis, chart.axis)
    axes.set_xlim(line[0], line[-1])
    axes.set_title(chart.title, loc="left", fontsize="medium")
    axes.set_title(chart.stamp, loc="right", fontsize="medium", parse_math=False)
    rows = [
        {"distance (km)": float(along), "longitude": float(lon), "latitude": float(lat)}
        | ({"level": float(level)} if len(levels) > 1 else {})
        | {"value": None if np.isnan(value) else float(value)}
        for level, values in zip(levels, chart.values, strict=True)
        for along, (lon, lat), value in zip(chart.along, chart.points, values, strict=True)
    ]
    write_table("transect", rows, folder)
    axes.figure.savefig(path := folder / "transect.png")
    return path
