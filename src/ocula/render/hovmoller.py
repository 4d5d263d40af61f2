"""A Hovmöller diagram, with its numbers in a CSV beside it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ocula.analysis.measuring.tables import write_table
from ocula.render.charts import new_axes
from ocula.render.curves import mark_times
from ocula.render.script import Script, Term
from ocula.sources import Description
from ocula.sources.grid import Grid


@dataclass(frozen=True)
class Hovmoller:
    means: Any
    """Indexed by time, and then along the axis."""
    line: Any
    axis: int
    grid: Grid
    description: Description
    steps: list[int]
    caption: str
    where: str


def add_cells(axes: Any, x: Any, y: Any, values: Any, caption: str) -> None:
    """In colours that diverge from zero, where the values do."""
    low, high = np.nanmin(values), np.nanmax(values)
    reach, look = max(-low, high), dict[str, Any]()
    if min(-low, high) > 0.1 * reach:
        look = {"cmap": "coolwarm", "vmin": -reach, "vmax": reach}
    bar = axes.figure.colorbar(axes.pcolormesh(x, y, values, **look), pad=0.02, aspect=30)
    bar.set_label(caption, parse_math=False)
    axes.set_facecolor("#d6d6d6")


def write_hovmoller(chart: Hovmoller, folder: Path) -> Path:
    """As is the custom, time runs down the page against longitude, and across it otherwise."""
    from ocula.render.maps import axes as rulers

    axes = new_axes("", "", (6.4, 6.4) if chart.axis == 0 else (7.2, 4.2))
    times = [chart.description.times[step] for step in chart.steps]
    labels = [chart.description.time_label(step) for step in chart.steps]
    script, ax = Script({}), Term("ax", lambda: axes)
    if chart.axis == 0:
        add_cells(axes, chart.line, times, chart.means, chart.caption)
        rulers.add_degrees(script, ax.xaxis, 0)
        axes.invert_yaxis()
    else:
        add_cells(axes, times, chart.line, chart.means.T, chart.caption)
        if chart.axis == 1:
            rulers.add_degrees(script, ax.yaxis, 1)
        else:
            rulers.add_vertical(script, ax, chart.grid)
    mark_times(axes.xaxis if chart.axis else axes.yaxis, times, labels)
    axes.set_title(f"Mean{chart.where}" * bool(chart.where), loc="left", fontsize="medium")
    name = ("longitude", "latitude", "level")[chart.axis]
    rows = [
        {"time": label, name: float(place), "mean": None if np.isnan(mean) else float(mean)}
        for label, means in zip(labels, chart.means, strict=True)
        for place, mean in zip(chart.line, means, strict=True)
    ]
    write_table("hovmoller", rows, folder)
    axes.figure.savefig(path := folder / "hovmoller.png")
    return path
