"""The picture of a finding: a section along each axis with what was measured, and where it lies."""

from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage

from ocula.analysis.coloring import default_colormap
from ocula.analysis.measuring.components import Component
from ocula.analysis.standouts.noise import spread
from ocula.analysis.standouts.outlines import Outline
from ocula.explore.look import Look
from ocula.state.layers import Vector

_MARK = "#ff5a1f"
_PANEL = 2.5
_PLANES = (0, 1, 2), (0, 2, 1), (1, 2, 0)
"""The grid's axes that run across a panel, up it, and through it."""


def of_thing(
    look: Look, outline: Outline, contrast: float, body: Component, overview: Look
) -> bytes:
    mask = np.zeros(look.values.shape, bool)
    mask[outline.window] = outline.mask
    middle, planes = look.grid.to_index(body.center), _planes(look)
    half = max(np.ptp(np.argwhere(mask) * look.spacing, axis=0).max(), 4 * min(look.spacing))
    halves = 1.3 * half / np.array(look.spacing[::-1]) + 2
    noise = spread(np.diff(look.values[outline.window].astype(float), axis=-1)) / 2**0.5
    # A faint thing cannot be seen in noise unless the noise is averaged; the title says so.
    blur = min(noise / abs(contrast) * 1.2, halves.min() / 6)
    values = look.values.astype(np.float32)
    values = ndimage.gaussian_filter(values, blur) if (is_smoothed := bool(blur > 0.6)) else values
    panels = _panels(len(planes) + 1)
    limits = _limits(values[outline.window], values[mask])
    for axes, plane in zip(panels, planes, strict=False):
        image = _section(axes, look, values, middle, plane, limits, mask)
        for axis, set_limits in zip(plane, (axes.set_xlim, axes.set_ylim), strict=False):
            ends = middle[axis] + np.array([-1, 1]) * halves[axis]
            set_limits(_along(look, axis, ends.clip(-0.5, look.grid.shape[axis] - 0.5)))
    name = look.block.caption + ", smoothed" * is_smoothed
    bar = panels[0].figure.colorbar(image, ax=panels[:-1], shrink=0.75, aspect=25, pad=0.015)
    bar.set_label(name, parse_math=False, fontsize=8)
    bar.ax.tick_params(labelsize=7)
    _locator(panels[-1], overview, [body.center])
    return _png(panels[0].figure)


def of_phase(look: Look, mask: Any) -> bytes:
    """Through the middle, with the boundary that was measured."""
    planes, middle = _planes(look), (np.array(look.grid.shape) - 1) / 2
    panels, limits = _panels(len(planes)), _limits(look.values)
    for axes, plane in zip(panels, planes, strict=True):
        _section(axes, look, look.values, middle, plane, limits, mask)
    return _png(panels[0].figure)


def of_times(looks: list[Look], labels: list[str], places: list[Vector]) -> bytes:
    """One section at each time, through a place of its own, on one scale of colours."""
    panels = _panels(len(looks))
    limits = _limits(np.concatenate([look.values.ravel()[::7] for look in looks]))
    for axes, look, label, place in zip(panels, looks, labels, places, strict=True):
        image = _locator(axes, look, [place], limits)
        axes.set_title(f"{label}, {axes.get_title().split(', ')[-1]}", fontsize=8, parse_math=False)
    bar = panels[0].figure.colorbar(image, ax=panels, shrink=0.75, aspect=25, pad=0.015)
    bar.set_label(looks[0].block.caption, parse_math=False, fontsize=8)
    bar.ax.tick_params(labelsize=7)
    return _png(panels[0].figure)


def stacked(*pictures: bytes | None) -> bytes:
    images = [Image.open(BytesIO(one)) for one in pictures if one]
    size = max(one.width for one in images), sum(one.height for one in images)
    sheet, buffer, top = Image.new("RGB", size, "white"), BytesIO(), 0
    for image in images:
        sheet.paste(image, (0, top))
        top += image.height
    sheet.save(buffer, "PNG")
    return buffer.getvalue()


def _locator(axes: Any, look: Look, places: list[Vector], limits: Any = None) -> Any:
    plane, index = _planes(look)[0], look.grid.to_index(places[0])
    image = _section(axes, look, look.values, index, plane, limits or _limits(look.values))
    at = [_along(look, axis, index[axis]) for axis in plane[:2]]
    axes.plot(*at, "o", markersize=13, fillstyle="none", color=_MARK, markeredgewidth=1.5)
    axes.set_title(f"in the whole, {axes.get_title()}".rstrip(", "), fontsize=8)
    return image


def _section(
    axes: Any, look: Look, values: Any, index: Any, plane: Any, limits: Any, mask: Any = None
) -> Any:
    across, up, through = plane
    at = int(np.clip(round(index[through]), 0, look.grid.shape[through] - 1))
    edges = [
        _along(look, axis, np.array([-0.5, look.grid.shape[axis] - 0.5])) for axis in plane[:2]
    ]
    is_even = look.grid.units[across] == look.grid.units[up]
    image = axes.imshow(
        np.take(values, at, 2 - through), default_colormap(look.block, "slice"), origin="lower",
        vmin=limits[0], vmax=limits[1], extent=np.concatenate(edges), interpolation="nearest",
        aspect="equal" if is_even else "auto",
    )  # fmt: skip
    if mask is not None and (own := np.take(mask, at, 2 - through)).any() and not own.all():
        lines = (_along(look, axis, np.arange(look.grid.shape[axis])) for axis in plane[:2])
        axes.contour(*lines, own, [0.5], colors=_MARK, linewidths=0.9)
    for axis, set_label in zip(plane, (axes.set_xlabel, axes.set_ylabel), strict=False):
        units = look.grid.units[_world(look, axis)]
        set_label("xyz"[_world(look, axis)] + f" ({units})" * bool(units), fontsize=8, labelpad=1)
    if look.grid.shape[through] > 1:
        depth = _along(look, through, at)
        axes.set_title(f"{'xyz'[_world(look, through)]} = {depth:.5g}", fontsize=8)
    axes.tick_params(labelsize=7, length=2, pad=1)
    axes.locator_params(nbins=4)
    return image


def _world(look: Look, axis: int) -> int:
    return int(np.abs(look.grid.axes[axis]).argmax())


def _along(look: Look, axis: int, index: Any) -> Any:
    """The world coordinate that changes most along one axis of the grid."""
    grid, own = look.grid, _world(look, axis)
    start = grid.to_world(np.where(np.arange(3) == axis, 0, (np.array(grid.shape) - 1) / 2))[own]
    return start + np.asarray(index) * grid.spacing[axis] * grid.axes[axis][own]


def _planes(look: Look) -> list[tuple[int, int, int]]:
    return [one for one in _PLANES if min(look.grid.shape[axis] for axis in one[:2]) > 3] or [
        _PLANES[0]
    ]


def _limits(*samples: Any) -> tuple[float, float]:
    ends = [np.nanquantile(one.astype(float), [0.005, 0.995]) for one in samples]
    return float(np.min(ends)), float(np.max(ends))


def _panels(count: int) -> list[Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(_PANEL * max(count, 1.6) + 0.6, _PANEL), dpi=120, layout="constrained")
    return list(figure.subplots(1, count, squeeze=False)[0])


def _png(figure: Any) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()
