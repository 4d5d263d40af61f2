"""The three orthogonal slice views: how each is turned, and the fields that they show."""

import numpy as np
import pyvista as pv
from matplotlib.colors import LinearSegmentedColormap

from ocula.analysis.block import Block
from ocula.analysis.channels import light_of
from ocula.analysis.coloring import CHANNEL_COLORS, color_range, default_colormap
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, Array, Compass, unit
from ocula.render.datasets import is_image
from ocula.render.paints import palette_of
from ocula.render.stage import Stage
from ocula.server.viewing.copies import Copies, has_copy, widest
from ocula.server.viewing.description import ColorTable, Pane, Shown
from ocula.server.viewing.packing import label_table, table_of, triple
from ocula.state.layers import AXES, Layer, Selection, Slice

_MOST_FIELDS = 4
_HALF_CLEAR = "80"
_SIDES = {"RAS": ("LR", "PA", "IS"), "LPS": ("RL", "AP", "IS"), "geographic": ("WE", "SN", "  ")}
"""What lies towards the low and the high end of each of the world's axes."""


def shown_of(stage: Stage, copies: Copies, tables: dict[int, ColorTable]) -> list[Shown]:
    """`tables` are the layers' own. Labels and channels are laid over the first field."""
    groups: dict[Selection, list[Layer]] = {}
    for layer in stage.scene.shown:
        if has_copy(stage.datasets.block(layer.data)):
            groups.setdefault(layer.data, []).append(layer)
    blocks = sorted(map(stage.datasets.block, groups), key=lambda block: block.is_labels)
    found: list[Shown] = []
    for block in blocks[:_MOST_FIELDS]:
        layers = groups[block.selection]
        slices = [one for one in layers if one.kind == "slice" and not one.color_by]
        own = next((tables[one.id] for one in slices if one.id in tables), None)
        in_color = block.field.role == "rgb" and is_image(block) and not own
        table = None if in_color else _table(block, layers, len(found))
        table = own if own and not found else table
        whole = widest(stage.datasets, block.selection) or stage.datasets
        voxels = copies.of(whole, block.selection, in_color)
        found.append(Shown(voxels=voxels, table=table, layers=tuple(one.id for one in slices)))
    return found


def _table(block: Block, layers: list[Layer], place: int) -> ColorTable | None:
    if block.is_labels:
        behind, *palette = palette_of(block, is_overlay=place > 0)
        return label_table([behind, *(color + _HALF_CLEAR * (place > 0) for color in palette)])
    layer = Slice(id=0, data=block.selection, colormap=default_colormap(block, "slice"))
    colors: LinearSegmentedColormap | str | None = layer.colormap
    if block.field.role == "channel":
        is_projected = getattr(layers[0], "slab", None)
        layer = layer if is_projected else layer.but(color_range=layers[0].color_range)
        color = light_of(layers[0], block) or CHANNEL_COLORS[place]
        colors = LinearSegmentedColormap.from_list("", [f"{color}00" if place else "#000", color])
    elif place:
        return None
    return table_of(pv.LookupTable(colors, scalar_range=color_range(layer, block))).but(
        missing="#00000000"
    )


def panes_of(compass: Compass, block: Block) -> list[Pane]:
    """Across the axes of this block's grid; a flat one, or a slab, has a single pane."""
    axes = np.array(block.grid.axes) if block.grid and is_image(block) else np.eye(3)
    found = []
    only = block.read.across if block.read and block.flat_axis is None else block.flat_axis
    for axis in (2, 1, 0) if only is None else (only,):
        normal = unit(np.cross(axes[axis - 2], axes[axis - 1]))
        view, world = compass.facing(normal), int(np.abs(normal).argmax())
        title = list(ANATOMICAL_PLANES)[world] if compass.is_anatomical else AXES[axis]
        (left, right), (below, above) = (_ends(way, compass) for way in (view.right, view.up))
        pane = Pane(
            title=title,
            axis=axis,
            right=triple(view.right),
            up=triple(view.up),
            sides=(left, right, below, above) if compass.frame in _SIDES else None,
        )
        found.append(pane)
    return found


def _ends(way: Array, compass: Compass) -> list[str]:
    axis = int(np.abs(way).argmax())
    names = _SIDES.get(compass.frame or "", ("  ",) * 3)[axis]
    return [name.strip() for name in (names if way[axis] > 0 else names[::-1])]
