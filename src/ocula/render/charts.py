"""Histograms and line profiles, each with its numbers in a CSV beside it."""

from pathlib import Path
from typing import Any

import numpy as np

_BLUE = "#3b75af"


def write_histogram(counts: Any, edges: Any, name: str, is_log: bool, folder: Path) -> Path:
    axes = _axes(name, "count")
    axes.stairs(counts, edges, fill=True, color=_BLUE)
    axes.set(yscale="log" if is_log else "linear", xlim=(edges[0], edges[-1]))
    return _save(axes, folder / "histogram.png", low=edges[:-1], high=edges[1:], count=counts)


def write_profile(along: Any, values: Any, axis: str, name: str, folder: Path) -> Path:
    axes = _axes(axis, name)
    axes.plot(along, values, color=_BLUE, linewidth=1.6)
    axes.margins(x=0)
    return _save(axes, folder / "profile.png", position=along, value=values)


def _axes(x: str, y: str) -> Any:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(6.4, 4), dpi=160, layout="constrained").subplots()
    axes.set_xlabel(x, parse_math=False)
    axes.set_ylabel(y, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _save(axes: Any, path: Path, **columns: Any) -> Path:
    axes.figure.savefig(path)
    table = np.column_stack(list(columns.values()))
    np.savetxt(path.with_suffix(".csv"), table, "%.10g", ",", header=",".join(columns), comments="")
    return path
