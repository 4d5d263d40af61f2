"""What each layer's controls span."""

import numpy as np

from ocula.analysis.anatomy import AIR
from ocula.analysis.block import Block
from ocula.analysis.coloring import color_range
from ocula.analysis.viewpoint import slice_plane
from ocula.analysis.windows import WINDOWS
from ocula.render.casting import transfer_of
from ocula.render.datasets import Datasets
from ocula.server.viewing.description import ColorTable, Sliders
from ocula.state.layers import AXES, Layer, Range, Slice, Volume

_BINS = 128
_STOPS = 32


def sliders_of(layer: Layer, datasets: Datasets, table: ColorTable | None) -> Sliders:
    return sliders_for(layer, datasets.block(layer.data), datasets.block(layer.coloring), table)


def sliders_for(layer: Layer, block: Block, coloring: Block, table: ColorTable | None) -> Sliders:
    summary, span = block.summary, _span(block)
    is_varied = not (summary.empty or summary.constant)
    shares = (summary.sample - span[0]) / (span[1] - span[0] or 1)
    indices, positions = _travel(layer, block) if isinstance(layer, Slice) else (None, None)
    colors = table.colors if table and table.scale != "labels" else ()
    places = np.linspace(0, len(colors) - 1, min(_STOPS, len(colors))).round().astype(int)
    return Sliders(
        layer=layer.id,
        name=block.short_name,
        units=block.field.units,
        range=span,
        histogram=tuple(np.histogram(shares, _BINS, (0, 1))[0].tolist()),
        color_span=_span(coloring),
        color_range=table.range if table and colors else color_range(layer, coloring),
        colors=tuple(colors[place][:7] for place in places),
        windows=dict(WINDOWS.items()) if _may_be_hounsfield(coloring) else {},
        transfer=transfer_of(layer, block) if isinstance(layer, Volume) and is_varied else None,
        indices=indices,
        positions=positions,
    )


def _may_be_hounsfield(block: Block) -> bool:
    """Choosing a window looks closer at values with no unit, and says what it finds."""
    units, (low, high) = block.field.units, _span(block)
    return units == "HU" or (not units and block.is_scan and low < 0.9 * AIR and high > 0)


def _span(block: Block) -> Range:
    return (0, 0) if block.summary.empty else (block.summary.min, block.summary.max)


def _travel(layer: Slice, block: Block) -> tuple[tuple[int, int] | None, Range | None]:
    if layer.axis and layer.index is not None and block.field.grid:
        first, stop = (layer.data.region or block.field.grid.whole)[AXES.index(layer.axis)]
        return (first, stop - 1), None
    corners = np.stack(np.meshgrid(*block.bounds.T), axis=-1).reshape(-1, 3)
    along = corners @ slice_plane(layer, block)[1]
    return None, (float(along.min()), float(along.max()))
