"""Radial profiles, measurements over time and paths, each with its numbers in a CSV beside it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ocula.analysis.measuring.distances import Shells
from ocula.analysis.measuring.tables import Row, write_table
from ocula.render.charts import BLUE, new_axes, save_chart

_MOST_TICKS = 8


def write_radial_profile(shells: Shells, axis: str, name: str, folder: Path) -> Path:
    axes = new_axes(axis, name)
    low, high = shells.mean - shells.std, shells.mean + shells.std
    axes.plot(shells.radius, shells.mean, color=BLUE, linewidth=1.6, label="mean")
    axes.fill_between(shells.radius, low, high, color=BLUE, alpha=0.18, lw=0, label="± 1 s.d.")
    axes.legend(frameon=False)
    axes.set_xlim(0, shells.radius[-1])
    return save_chart(axes, folder / "radial_profile.png", **vars(shells))


def write_series(
    rows: Sequence[Row],
    times: Sequence[float],
    captions: Mapping[str, tuple[str, str]],
    folder: Path,
    title: str = "",
) -> Path:
    """Each column has the caption of a panel that it may share, and one for when it is alone."""
    from matplotlib.figure import Figure

    panels = list(dict.fromkeys(shared for shared, _ in captions.values()))
    figure = Figure(figsize=(6.4, 1.6 + 2.4 * len(panels)), dpi=160, layout="constrained")
    stack = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, caption in zip(stack, panels, strict=True):
        names = [name for name, (shared, _) in captions.items() if shared == caption]
        for name in names:
            axes.plot(times, _column(rows, name), "o-" if len(rows) < 60 else "-", ms=4, label=name)
        axes.set_ylabel(
            caption if names[1:] else captions[names[0]][1], parse_math=False, wrap=True
        )
        axes.spines[["top", "right"]].set_visible(False)
        if names[1:]:
            axes.legend(frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(names))
    stack[-1].set_xlabel("time")
    if isinstance(rows[0]["time"], str):
        stack[-1].set_xlabel("")
        mark_times(stack[-1].xaxis, times, [row["time"] for row in rows])
    stack[0].set_title(title, loc="right", fontsize="medium", parse_math=False)
    write_table("over_time", rows, folder)
    figure.savefig(path := folder / "over_time.png")
    return path


def mark_times(axis: Any, times: Sequence[float], labels: Sequence[str]) -> None:
    """At the first step of each year, month or day, whichever there are enough of."""
    firsts: dict[str, float] = {}
    for letters in (4, 7, 10, None):
        firsts = {label[:letters]: time for time, label in [*zip(times, labels, strict=True)][::-1]}
        if len(firsts) > 3:
            break
    most = _MOST_TICKS if len(labels[0][:letters]) < 8 or axis.axis_name == "y" else 4
    least = -(-len(firsts) // most)
    step = next((one for one in (1, 2, 3, 4, 6, 12) if one >= least and letters == 7), least)
    marks = [*firsts.items()][::-1][::step]
    axis.set_ticks([time for _, time in marks], [label for label, _ in marks], parse_math=False)


def write_track(
    rows: Sequence[Row], labels: Sequence[str], bounds: Any, units: Sequence[str], folder: Path
) -> Path:
    """Seen along the axis on which it moves least."""
    points = np.column_stack([_column(rows, axis) for axis in "xyz"])
    reach = np.nan_to_num(np.nanmax(points, axis=0) - np.nanmin(points, axis=0))
    depth = min((2, 1, 0), key=lambda axis: (bounds[0, axis] < bounds[1, axis], reach[axis]))
    a, b = (axis for axis in range(3) if axis != depth)
    x, y = ("xyz"[axis] + f" ({units[axis]})" * bool(units[axis]) for axis in (a, b))
    axes = new_axes(x, y, (6.4, 5.2))
    found = np.flatnonzero(np.isfinite(points[:, 0]))
    places = points[found][:, [a, b]].T
    axes.plot(*places, color="#999999", linewidth=1)
    dots = axes.scatter(*places, c=found, vmin=0, vmax=len(rows) - 1, zorder=3, clip_on=False)
    key = axes.figure.colorbar(dots, cax=axes.inset_axes((1.03, 0, 0.03, 1)))
    marked = np.unique(np.linspace(0, len(rows) - 1, _MOST_TICKS).round().astype(int))
    key.set_ticks(marked, labels=[labels[at] for at in marked], parse_math=False)
    axes.set(
        xlim=bounds[:, a], ylim=bounds[:, b], aspect="equal" if units[a] == units[b] else "auto"
    )
    write_table("track", rows, folder)
    axes.figure.savefig(path := folder / "track.png")
    return path


def _column(rows: Sequence[Row], name: str) -> Any:
    return np.array([row.get(name, np.nan) for row in rows], float)
