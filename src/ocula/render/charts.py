"""Histograms, line profiles and similarity maps, each with its numbers in a CSV beside it."""

from pathlib import Path
from typing import Any

import numpy as np

from ocula.analysis.materials import Makeup

BLUE = "#3b75af"


def write_histogram(counts: Any, edges: Any, name: str, is_log: bool, folder: Path) -> Path:
    axes = new_axes(name, "count")
    axes.stairs(counts, edges, fill=True, color=BLUE)
    axes.set(yscale="log" if is_log else "linear", xlim=(edges[0], edges[-1]))
    return save_chart(axes, folder / "histogram.png", low=edges[:-1], high=edges[1:], count=counts)


def write_profile(along: Any, values: Any, axis: str, name: str, folder: Path) -> Path:
    axes = new_axes(axis, name)
    axes.plot(along, values, color=BLUE, linewidth=1.6)
    axes.margins(x=0)
    return save_chart(axes, folder / "profile.png", position=along, value=values)


def write_similarity_map(makeup: Makeup, captions: list[str], name: str, folder: Path) -> Path:
    from matplotlib.patches import Rectangle

    axes, levels = new_axes(name, name, (6.4, 5.2)), makeup.levels
    cells = axes.pcolormesh(levels, levels, makeup.similarity, vmin=0, vmax=1, cmap="viridis")
    axes.figure.colorbar(cells, label="similarity of the two isosurfaces")
    axes.set_aspect("equal")
    for one, caption in zip(makeup.materials, captions, strict=True):
        side, is_left = one.high - one.low, one.value < levels.mean()
        axes.add_patch(Rectangle((one.low, one.low), side, side, fill=False, color="white"))
        axes.plot(one.value, one.value, "o", color="#d62728", markeredgecolor="white")
        axes.annotate(
            caption, (one.high if is_left else one.low, one.value), (4 if is_left else -4, 0),
            textcoords="offset points", ha="left" if is_left else "right", va="center",
            color="white", parse_math=False,
        )  # fmt: skip
    first, second = np.meshgrid(levels, levels)
    columns = {"first": first, "second": second, "similarity": makeup.similarity}
    return save_chart(
        axes, folder / "similarity_map.png", **{n: c.ravel() for n, c in columns.items()}
    )


def new_axes(x: str, y: str, inches: tuple[float, float] = (6.4, 4)) -> Any:
    from matplotlib.figure import Figure

    axes = Figure(figsize=inches, dpi=160, layout="constrained").subplots()
    axes.set_xlabel(x, parse_math=False)
    axes.set_ylabel(y, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def save_chart(axes: Any, path: Path, **columns: Any) -> Path:
    # The workbench plots the CSV, and takes its titles from the picture.
    titles = {"x title": axes.get_xlabel(), "y title": axes.get_ylabel()}
    axes.figure.savefig(path, metadata=titles | {"y scale": axes.get_yscale()})
    table = np.column_stack(list(columns.values()))
    np.savetxt(path.with_suffix(".csv"), table, "%.10g", ",", header=",".join(columns), comments="")
    return path
