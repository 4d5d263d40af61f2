"""Pictures of many runs: overlaid histograms, small multiples and a difference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ocula import render
from ocula.analysis.workspace import Workspace
from ocula.state.base import Page
from ocula.state.scene import Annotations, Scene

Panel = Mapping[str, Any]
"""An `image`, with its coordinates `across` and `up`, and their names."""

_WIDEST = 16
"""Inches."""
_LINES = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c564b",
    "#7b4fb0", "#999999",
)  # fmt: skip


@dataclass(frozen=True)
class Colors:
    colormap: str
    range: tuple[float, float]
    caption: str
    is_robust: bool = False
    """Whether some values lie beyond the range."""
    is_log: bool = False

    @property
    def scale(self) -> Any:
        from matplotlib import colormaps
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import LogNorm, Normalize

        low, high = self.range
        norm = LogNorm(max(low, high / 1e6), high) if self.is_log else Normalize(low, high)
        return ScalarMappable(norm, colormaps[self.colormap].with_extremes(bad="#e8e8e8"))

    def add_bar(self, figure: Any, axes: Any, **place: Any) -> None:
        bar = figure.colorbar(self.scale, ax=axes, **place)
        bar.set_label(_text(self.caption))


def write_histograms(
    heights: Any,
    edges: Any,
    names: Sequence[str],
    shades: tuple[str, list[float]] | None,
    captions: tuple[str, str],
    is_log: bool,
    path: Path,
) -> Path:
    """`shades` colours the curves by a number, where there are too many for a legend."""
    figure = _figure(7.6, 4.4)
    axes = figure.subplots()
    if shades:
        colors = Colors("viridis", (min(shades[1]), max(shades[1])), shades[0])
        colors.add_bar(figure, axes)
        for own, color in zip(heights, colors.scale.to_rgba(np.array(shades[1])), strict=True):
            shown = np.where(own > 0, own, np.nan) if is_log else own
            axes.plot((edges[1:] + edges[:-1]) / 2, shown, color=color, linewidth=0.9, alpha=0.8)
    else:
        lines = [
            axes.stairs(own, edges, color=color, linewidth=1.5)
            for own, color in zip(heights, _LINES, strict=False)
        ]
        figure.legend(
            lines, map(_text, names), loc="outside right upper", frameon=False, fontsize=8
        )
    axes.set(xlabel=_text(captions[0]), ylabel=captions[1], xlim=(edges[0], edges[-1]))
    axes.set_yscale("log" if is_log else "linear")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)
    return path


def write_panels(
    panels: Mapping[str, Panel], colors: Colors, what: str, columns: int | None, folder: Path
) -> Path:
    first = next(iter(panels.values()))
    figure, grid = _sheet([*panels], _shape(first), columns, has_axes=len(panels) <= 36)
    ends = {(p["across"][0], p["across"][-1], p["up"][0], p["up"][-1]) for p in panels.values()}
    across = grid[0].get_gridspec().ncols
    for place, (axes, panel) in enumerate(zip(grid, panels.values(), strict=True)):
        _draw(axes, panel, colors)
        is_low, is_left = place + across >= len(grid), place % across == 0
        axes.tick_params(labelbottom=is_low or len(ends) > 1, labelleft=is_left or len(ends) > 1)
        axes.set(xlabel=first["across_name"] * is_low, ylabel=first["up_name"] * is_left)
    figure.suptitle(_text(what))
    return _finish(figure, grid, colors, folder / "small_multiples.png")


def write_scenes(
    scenes: Mapping[str, Scene],
    colors: Colors | None,
    workspace: Workspace,
    columns: int | None,
    folder: Path,
) -> Path:
    """All with the opacities of the one that is drawn last, and framed by their boxes."""
    from PIL import Image

    figure, grid = _sheet([*scenes], 1, columns, has_axes=False)
    page = Page(width=480, height=480, unit="px", dpi=96)
    plain = Annotations(colorbar=False, legend=False, axes=False, timestamp=False, outline=True)
    transfers: dict[int, Any] = {}
    for axes, scene in reversed([*zip(grid, scenes.values(), strict=True)]):
        layers = [
            layer.but(transfer=transfers[layer.id]) if layer.id in transfers else layer
            for layer in scene.layers
        ]
        bare = scene.but(page=page, annotations=plain, title="", layers=layers)
        drawing = render.draw(bare, workspace)
        resolved = zip(layers, drawing.resolved["layers"], strict=True)
        transfers = {one.id: own["transfer"] for one, own in resolved if "transfer" in own}
        axes.imshow(Image.open(BytesIO(drawing.png)))
    return _finish(figure, grid, colors, folder / "small_multiples.png")


def write_difference(
    panels: Sequence[Panel], names: tuple[str, str], colors: Colors, what: str, folder: Path
) -> Path:
    """Of the first, the second, and the second less the first."""
    figure = _figure(11, 3.4 * _shape(panels[0]) + 1.9)
    grid = figure.subplots(1, 3, sharey=True)
    reach = float(np.fmax.reduce(np.abs(panels[2]["image"]), axis=None, initial=0)) or 1.0
    change = Colors("RdBu_r", (-reach, reach), f"difference in {colors.caption}")
    titles = *names, "second − first"
    for axes, panel, title, own in zip(grid, panels, titles, (colors, colors, change), strict=True):
        _draw(axes, panel, own)
        axes.set_title(_text(title), fontsize=9)
        axes.set_xlabel(panel["across_name"])
    grid[0].set_ylabel(panels[0]["up_name"])
    colors.add_bar(figure, grid[:2], location="bottom", aspect=44)
    change.add_bar(figure, grid[2], location="bottom", aspect=20)
    figure.suptitle(_text(what))
    figure.savefig(path := folder / "difference.png")
    return path


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=160, layout="constrained")


def _sheet(
    titles: list[str], shape: float, columns: int | None, has_axes: bool
) -> tuple[Any, list[Any]]:
    count = len(titles)
    across = count if count <= 4 else ceil((count * shape * 1.4) ** 0.5)
    across = min(columns or ceil(count / ceil(count / across)), count)
    down = ceil(count / across)
    side = min(2.9, _WIDEST / across, 2 * _WIDEST / down / shape)
    figure = _figure(across * side + 1.4, down * (side * shape + 0.25) + 0.7)
    cells = figure.add_gridspec(down, across)
    size = min(9.0, side * 110 / max(map(len, titles)))
    grid = [figure.add_subplot(cells[place]) for place in range(count)]
    for axes, title in zip(grid, titles, strict=True):
        axes.set_title(_text(title), fontsize=size, pad=3)
        if not has_axes:
            axes.set_axis_off()
    return figure, grid


def _finish(figure: Any, grid: list[Any], colors: Colors | None, path: Path) -> Path:
    if colors:
        down = grid[0].get_gridspec().nrows
        colors.add_bar(figure, grid, shrink=0.85 if down < 3 else 0.5, pad=0.02, fraction=0.04)
    figure.savefig(path)
    return path


def _shape(panel: Panel) -> float:
    """Height over width: true to scale, unless that would be a sliver."""
    return min(max(_true_shape(panel), 0.2), 3) if panel["is_to_scale"] else 0.6


def _true_shape(panel: Panel) -> float:
    return float((np.ptp(panel["up"]) or 1) / (np.ptp(panel["across"]) or 1))


def _draw(axes: Any, panel: Panel, colors: Colors) -> None:
    scale = colors.scale
    axes.pcolormesh(panel["across"], panel["up"], panel["image"], cmap=scale.cmap, norm=scale.norm)
    axes.set_box_aspect(_shape(panel))
    axes.yaxis.set_inverted(bool(panel["is_down"]))
    axes.tick_params(labelsize=7)


def _text(text: str) -> str:
    """As typed, and not as mathematics."""
    return text.replace("$", r"\$")
