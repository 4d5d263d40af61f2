"""Each layer of a flat scene: cells or filled contours, contour lines, arrows and streamlines."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm, PowerNorm
from matplotlib.ticker import MaxNLocator

from ocula.analysis.climate.planes import Plane
from ocula.analysis.coloring import color_range, range_notes
from ocula.errors import Refusal
from ocula.render.maps.fields import Array
from ocula.render.script import Term, literal, rounded, value
from ocula.state.layers import Glyphs, Isosurface, Isovolume, Layer, Range, Streamlines
from ocula.state.maps import MOST_CONTOURS
from ocula.wording import number, plural, quantity, span

if TYPE_CHECKING:
    from ocula.render.maps.sheet import Sheet

_USUAL_BANDS = 14


def add_layers(sheet: "Sheet", layers: Sequence[Layer], array: Array) -> None:
    """Several only where they are contours of one field, in one colour."""
    layer, plane = layers[0], array.plane
    if plane.summary.empty:
        sheet.warnings.append(f"The {layer.title} came out empty.")
    elif isinstance(layer, Isosurface):
        _add_contours(sheet, [one for one in layers if isinstance(one, Isosurface)], array)
    elif isinstance(layer, Glyphs | Streamlines):
        _add_flow(sheet, layer, array)
    elif isinstance(layer, Isovolume) and not layer.colormap:
        closed, look = sheet.closed(array), {"colors": layer.color, **_look(sheet, layer)}
        places = sheet.places(closed, is_traced=True)
        sheet.script.do(sheet.ax.contourf(*places, closed.term, list(layer.range), **look))
        said = f"{plane.short_name} {span(*layer.range, plane.field.units)}"
        sheet.entries.append((layer.name or said, layer.color or sheet.ink))
    else:
        _add_cells(sheet, layer, array)


def _look(sheet: "Sheet", layer: Layer) -> dict[str, Any]:
    return {"alpha": layer.opacity if layer.opacity < 1 else None, **sheet.on_map}


def _colors(sheet: "Sheet", layer: Layer, plane: Plane) -> tuple[Any, Range]:
    cmap: Any = layer.colormap
    if layer.color:
        faint = f"{layer.color}00" if sheet.bars else "#000000"
        cmap = sheet.script.imported(LinearSegmentedColormap).from_list(
            "ramp", [faint, layer.color]
        )
    limits = color_range(layer, plane)
    sheet.notes += range_notes(layer, plane)
    if limits[0] >= plane.summary.max or limits[1] <= plane.summary.min:
        sheet.warnings.append("The picture is one flat colour; try another slice, range or view.")
    low, high = rounded(limits)
    return cmap, limits if low == high or layer.log_scale else (low, high)


def _add_cells(sheet: "Sheet", layer: Layer, array: Array) -> None:
    script, plane, asked = sheet.script, array.plane, sheet.scene.map
    cmap, (low, high) = _colors(sheet, layer, plane)
    least = layer.range[0] if isinstance(layer, Isovolume) else getattr(layer, "threshold", None)
    field, scale = array.term, dict[str, Any](vmin=low, vmax=high)
    if least is not None:
        most = layer.range[1] if isinstance(layer, Isovolume) else None
        field = script.new("within", field.where(_within(field, least, most)))
    if layer.log_scale:
        scale = {"norm": script.imported(LogNorm)(low, high, clip=True)}
        field = field.clip(low) if plane.summary.min <= 0 else field
    elif layer.gamma != 1:
        scale = {"norm": script.imported(PowerNorm)(layer.gamma, low, high)}
    extend = None
    if asked.filled and least is None:
        bands = _bands(layer, low, high, asked.bands, asked.interval)
        low, high, closed = bands[0], bands[-1], sheet.closed(array)
        scale = {"norm": script.imported(LogNorm)()} if layer.log_scale else {}
        drawn = sheet.ax.contourf(
            *sheet.places(closed, is_traced=True), closed.term, script.new("bands", literal(bands)),
            cmap=cmap, extend=_extension(plane, low, high), **scale, **_look(sheet, layer),
        )  # fmt: skip
    else:
        extend = _extension(plane, low, high) if least is None else None
        drawn = sheet.ax.pcolormesh(
            *sheet.places(array), field, cmap=cmap, **scale, rasterized=True, **_look(sheet, layer)
        )
    sheet.bars.append((script.new("colors", drawn), sheet.caption(plane), extend))
    if plane.summary.missing and not plane.selection.box:
        count = plural(plane.summary.missing, "missing value")
        sheet.notes.append(f"{plane.short_name} has {count}, left transparent.")


def _within(field: Term, least: float, most: float | None) -> Term:
    """Which values are in a range, both ends included."""
    kept = field.clip(least, most)
    return Term(f"{kept._code} == {field._code}", lambda: value(kept) == value(field))


def _extension(plane: Plane, low: float, high: float) -> str | None:
    """The pointed ends of a colour bar, where values lie beyond it."""
    slack = 1e-4 * (high - low)
    ends = plane.summary.min < low - slack, plane.summary.max > high + slack
    return {(True, True): "both", (True, False): "min", (False, True): "max"}.get(ends)


def _bands(
    layer: Layer, low: float, high: float, count: int | None, interval: float | None
) -> list[float]:
    if layer.log_scale:
        found = np.geomspace(low, high, (count or _USUAL_BANDS) + 1)
    elif interval:
        if (high - low) / interval > 4 * MOST_CONTOURS:
            raise Refusal(f"Contours every {number(interval)} over {span(low, high)} are too many.")
        first = low if layer.color_range else np.floor(low / interval) * interval
        found = first + interval * np.arange(np.ceil((high - first) / interval - 1e-6) + 1)
    elif count:
        found = np.linspace(low, high, count + 1)
    else:
        found = MaxNLocator(_USUAL_BANDS + 4, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)
        found = np.unique(np.clip(found, low, high)) if layer.color_range else found
    return [float(f"{band:.6g}") for band in found]


def _add_contours(sheet: "Sheet", layers: list[Isosurface], array: Array) -> None:
    layer, plane, closed = layers[0], array.plane, sheet.closed(array)
    drawn = [one for one in layers if plane.summary.min < one.value < plane.summary.max]
    sheet.warnings += [f"The {one.title} came out empty." for one in layers if one not in drawn]
    if not drawn:
        return
    colors: dict[str, Any] = {"colors": layer.color}
    if layer.colormap:
        cmap, (low, high) = _colors(sheet, layer, plane)
        colors = {"cmap": cmap, "vmin": low, "vmax": high}
    lines = sheet.ax.contour(
        *sheet.places(closed, is_traced=True), closed.term, sorted({one.value for one in drawn}),
        **colors, linewidths=0.8 if len(drawn) > 2 else 1.2, **_look(sheet, layer),
    )  # fmt: skip
    sheet.labelled.append(sheet.script.new("lines", lines))
    if layer.color and (layer.name or len(layers) == 1):
        said = f"{plane.short_name} = {quantity(layer.value, plane.field.units)}"
        sheet.entries.append((layer.name or said, layer.color))
    if not any(one.kind == "slice" and one.data == layer.data for one in sheet.scene.shown):
        sheet.subjects.append(f"contours: {sheet.caption(plane)}")


def _add_flow(sheet: "Sheet", layer: Glyphs | Streamlines, array: Array) -> None:
    script, plane = sheet.script, array.plane
    u, v = (sheet.array(layer.but(data=layer.data.but(component=at))) for at in range(2))
    given = [own.values for own in (*sheet.places(u), u.term, v.term)]
    is_plain = layer.color or sheet.bars
    look: dict[str, Any] = {"color": layer.color or sheet.ink} if is_plain else {}
    if not is_plain:
        cmap, limits = _colors(sheet, layer, plane)
        look = {"cmap": cmap}
    if isinstance(layer, Streamlines):
        look = {"color": array.term.values} | look
        density = round(1.8 * (layer.count / 80) ** 0.5, 2)
        lines = sheet.ax.streamplot(
            *given, **look, density=density, linewidth=0.7 * layer.scale, **sheet.on_map
        )
        drawn = script.new("flow", lines).lines
    else:
        rows = max(round((layer.count / 2) ** 0.5), 2)
        usual = float(f"{np.quantile(plane.summary.sample, 0.9) or plane.summary.max:.1g}") or 1
        arrows = sheet.ax.quiver(
            *given, *[array.term.values] * (not is_plain), **look, regrid_shape=rows,
            scale=float(f"{usual * rows * 1.2 / layer.scale:.3g}"), scale_units="height",
            pivot="middle", **_look(sheet, layer),
        )  # fmt: skip
        drawn = script.new("arrows", arrows)
        said = quantity(usual, plane.field.units)
        script.do(sheet.ax.quiverkey(drawn, 0.55, 1.03, usual, said, labelpos="W"))
    if not is_plain:
        script.do(drawn.set_clim(*limits))
        sheet.bars.append((drawn, sheet.caption(plane), None))
