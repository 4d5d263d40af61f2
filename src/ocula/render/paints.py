"""The colour tables and palettes of a scene's layers, and the colour bars that they call for."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, ListedColormap

from ocula.analysis.block import Block
from ocula.analysis.channels import light_of
from ocula.analysis.coloring import color_range, label_color, range_notes
from ocula.render.datasets import PV, Datasets, is_image
from ocula.render.keys import Key
from ocula.render.script import Term, literal, rounded
from ocula.render.shipped import shapes
from ocula.render.shipped.channels import with_gamma
from ocula.state.colors import mix
from ocula.state.layers import Layer, Slice, Volume
from ocula.wording import plural

_PALETTE = 60


@dataclass
class Paints:
    datasets: Datasets
    notes: list[str]
    keys: dict[tuple[Any, ...], Key] = field(default_factory=dict)
    palettes: dict[int, list[str]] = field(default_factory=dict)
    """Of each layer that is coloured by label: the background's colour, and then the labels'."""

    def painted(
        self, shape: Term, layer: Layer, block: Block, is_overlay: bool
    ) -> tuple[Term, dict[str, Any]]:
        """The shape, and the arguments that colour it."""
        script, has_own_colors = self.datasets.script, not (layer.color or layer.colormap)
        if block.is_labels and has_own_colors:
            behind, *colors = self.palettes[layer.id] = palette_of(block, is_overlay)
            palette = script.let("palette", literal(colors))
            painted = script.shipped(shapes.with_label_colors)(shape, block.name, palette, behind)
            return script.let("painted", painted), {"scalars": "colors", "rgb": True}
        if block.field.role == "rgb" and has_own_colors:
            return shape, {"scalars": block.field.name, "rgb": True}
        if layer.colormap or isinstance(layer, Slice):
            table = self.table(layer, block, fading=is_overlay and bool(layer.color))
            return shape, {"scalars": block.name, "cmap": table, "show_scalar_bar": False}
        return shape, {"color": layer.color}

    def table(self, layer: Layer, block: Block, fading: bool = False) -> Term:
        script, limits = self.datasets.script, color_range(layer, block)
        cmap: Any = layer.colormap
        if color := light_of(layer, block):
            is_solid = isinstance(layer, Volume) and layer.blend == "composite"
            dark = mix(color, "#000000", 0.35 if is_solid else 1)
            cmap = script.imported(LinearSegmentedColormap).from_list("ramp", [dark, color])
        is_near = np.abs(np.subtract(rounded(limits), limits)).max() < 1e-3 * np.ptp(limits)
        ends = rounded(limits) if is_near and not layer.log_scale else limits
        table = PV.LookupTable(cmap, scalar_range=ends, log_scale=layer.log_scale or None)
        table = script.shipped(with_gamma)(table, layer.gamma) if layer.gamma != 1 else table
        title = self._caption(block) + f", gamma {layer.gamma:g}" * (layer.gamma != 1)
        key = (
            title,
            bool(block.summary.missing) and layer.kind,
            layer.color,
            layer.colormap,
            ends,
            layer.log_scale,
        )
        if key not in self.keys:
            colors = script.new("colors", table)
            # A table with a transparent colour makes the whole layer translucent, and so ragged.
            is_cut_out = isinstance(layer, Slice) and layer.index is not None and is_image(block)
            if (block.summary.missing and not is_cut_out) or layer.color_by:
                script.set(colors, "nan_color", "#808080")
                script.set(colors, "nan_opacity", 1 if layer.color_by else 0)
            self.keys[key] = Key(title, colors, limits, layer.log_scale)
            self.notes += range_notes(layer, block)
        self.keys[key].layers.append(layer.id)
        if block.summary.missing and not layer.coloring.box:
            count = plural(block.summary.missing, "missing value")
            self.notes.append(f"{block.short_name} has {count}, left transparent.")
        if not fading:
            return self.keys[key].colors
        ramp = script.imported(LinearSegmentedColormap).from_list
        veil = ramp("veil", [f"{layer.color}00", f"{layer.color}ff"])
        table = PV.LookupTable(veil, scalar_range=ends)
        table = script.shipped(with_gamma)(table, layer.gamma) if layer.gamma != 1 else table
        return script.new("veil", table)

    def _caption(self, block: Block) -> str:
        """With the dataset's name, where there are several."""
        shown = (one for one in self.datasets.scene.shown if not getattr(one, "outline", False))
        several = len({layer.data.source for layer in shown}) > 1
        return f"{block.source.describe().name.partition('.')[0]}: " * several + block.caption

    def label_table(self, block: Block) -> Term:
        most = max(block.labels, default=1)
        count = min(most, 256)
        palette = self.datasets.script.let("palette", literal(_label_colors(count)))
        cmap = self.datasets.script.imported(ListedColormap)(palette)
        table = PV.LookupTable(cmap, n_values=count, scalar_range=(0.5, most + 0.5))
        return self.datasets.script.new("colors", table)


def palette_of(block: Block, is_overlay: bool) -> list[str]:
    """The background's colour, and then those that the labels take in turn."""
    count = min(max(block.labels, default=1), _PALETTE)
    return ["#00000000" if is_overlay else "#101010", *_label_colors(count)]


def _label_colors(count: int) -> list[str]:
    return [label_color(label) for label in range(1, count + 1)]
