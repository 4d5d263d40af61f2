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
from ocula.render.script import Term, item, literal, rounded, value
from ocula.render.shipped import maps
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
        look = {"colors": layer.color, **_look(layer)}
        sheet.script.do(sheet.ax.contourf(*sheet.traced(array), list(layer.range), **look))
        said = f"{plane.short_name} {span(*layer.range, plane.field.units)}"
        sheet.entries.append((layer.name or said, layer.color or sheet.ink))
    else:
        _add_cells(sheet, layer, array)


def _look(layer: Layer) -> dict[str, Any]:
    return {"alpha": layer.opacity if layer.opacity < 1 else None}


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
    extend = _extension(plane, low, high) if least is None else None
    if asked.filled and least is None:
        bands = _bands(layer, low, high, asked.bands, asked.interval)
        scale = {"norm": script.imported(LogNorm)()} if layer.log_scale else {}
        drawn = sheet.ax.contourf(
            *sheet.traced(array, field), script.new("bands", literal(bands)), cmap=cmap,
            extend=_extension(plane, bands[0], bands[-1]), **scale, **_look(layer),
        )  # fmt: skip
        extend = None
    elif sheet.frame:
        drawn = sheet.ax.imshow(
            script.new("cells", sheet.on_page(array, sheet.pixels, field)), origin="lower",
            extent=script.let("extent", item(sheet.pixels.attrs, "extent")), cmap=cmap, **scale,
            aspect=sheet.ax.get_aspect(), transform=sheet.ax.transData, interpolation="none",
            **_look(layer),
        )  # fmt: skip
    else:
        cells = sheet.traced(array, field)
        drawn = sheet.ax.pcolormesh(*cells, cmap=cmap, **scale, rasterized=True, **_look(layer))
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
    slack = 1e-3 * (high - low)
    ends = plane.summary.min < low - slack, plane.summary.max > high + slack
    return {(True, True): "both", (True, False): "min", (False, True): "max"}.get(ends)


def _bands(
    layer: Layer, low: float, high: float, count: int | None, interval: float | None
) -> list[float]:
    if layer.log_scale:
        found: Any = np.geomspace(low, high, (count or _USUAL_BANDS) + 1)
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
    layer, plane = layers[0], array.plane
    drawn = [one for one in layers if plane.summary.min < one.value < plane.summary.max]
    sheet.warnings += [f"The {one.title} came out empty." for one in layers if one not in drawn]
    if not drawn:
        return
    colors: dict[str, Any] = {"colors": layer.color}
    if layer.colormap:
        cmap, (low, high) = _colors(sheet, layer, plane)
        colors = {"cmap": cmap, "vmin": low, "vmax": high}
    lines = sheet.ax.contour(
        *sheet.traced(array), sorted({one.value for one in drawn}),
        **colors, linewidths=0.8 if len(drawn) > 2 else 1.2, **_look(layer),
    )  # fmt: skip
    sheet.labelled.append(sheet.script.new("lines", lines))
    if layer.color and (layer.name or len(layers) == 1):
        said = f"{plane.short_name} = {quantity(layer.value, plane.field.units)}"
        sheet.entries.append((layer.name or said, layer.color))
    if not any(one.kind == "slice" and one.data == layer.data for one in sheet.scene.shown):
        sheet.subjects.append(f"contours: {sheet.caption(plane)}")


def _add_flow(sheet: "Sheet", layer: Glyphs | Streamlines, array: Array) -> None:
    """Over another field they are plain, and by themselves coloured by speed."""
    script, plane, is_traced = sheet.script, array.plane, isinstance(layer, Streamlines)
    apart = (value(sheet.pixels).lon.size / (20_000 if is_traced else layer.count)) ** 0.5
    step = max(round(apart), 1)
    every = slice(step // 2, None, step)
    places = script.new("places", sheet.pixels.isel(x=every, y=every))
    parts = (sheet.array(layer.but(data=layer.data.but(component=at))) for at in range(2))
    east, north = (
        script.new(name, sheet.on_page(part, places, smooth=True))
        for name, part in zip(("east", "north"), parts, strict=True)
    )
    turned = script.new("vectors", script.shipped(maps.turned)(sheet.ax, places, east, north))
    given = [places.x.values, places.y.values, item(turned, 0), item(turned, 1)]
    look: dict[str, Any] = {"color": layer.color or sheet.ink}
    if is_colored := not (layer.color or sheet.bars):
        cmap, limits = _colors(sheet, layer, plane)
        speed = script.new("speed", sheet.on_page(array, places, smooth=True)).values
        look = {"cmap": cmap, "color": speed if is_traced else None}
        given += [speed] * (not is_traced)
    if is_traced:
        look |= {
            "density": round(1.8 * (layer.count / 80) ** 0.5, 2),
            "linewidth": 0.7 * layer.scale,
        }
        drawn = script.new("flow", sheet.ax.streamplot(*given, **look)).lines
    else:
        usual = float(f"{np.quantile(plane.summary.sample, 0.9) or plane.summary.max:.1g}") or 1
        scale = float(f"{usual * len(value(places).x) / layer.scale:.3g}")
        look |= {"angles": "xy", "pivot": "middle", "scale": scale, "width": 0.0018 * layer.scale}
        drawn = script.new("arrows", sheet.ax.quiver(*given, **look, **_look(layer)))
        said = quantity(usual, plane.field.units).replace("$", "")
        script.do(sheet.ax.quiverkey(drawn, 0.6, 1.025, usual, said, labelpos="W", color=sheet.ink))
    if is_colored:
        script.do(drawn.set_clim(*limits))
        sheet.bars.append((drawn, sheet.caption(plane), None))
