"""Each layer put on the stage in its colours."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyvista as pv
from matplotlib.colors import LinearSegmentedColormap, ListedColormap

from ocula.analysis.block import Block
from ocula.analysis.channels import light_of, outline_width
from ocula.analysis.coloring import color_range, label_color, range_notes
from ocula.analysis.levels import STEPS_ACROSS, Transfer, default_transfer
from ocula.analysis.viewpoint import Array, slice_plane
from ocula.render import extents, meshes
from ocula.render.composites import composite_of, outlines
from ocula.render.datasets import PV, Datasets, is_image
from ocula.render.geometry import Clips, clips_of, shape_of
from ocula.render.keys import Key
from ocula.render.props import Casting, Channel, noting
from ocula.render.script import Term, literal, rounded, value
from ocula.render.sections import why_empty
from ocula.render.shipped import shapes, volumes
from ocula.render.shipped.channels import composite, with_gamma
from ocula.state.colors import lightness, mix
from ocula.state.layers import Isosurface, Layer, Module, Slice, Surface, Volume
from ocula.wording import dimensions, plural

_PALETTE = 60


@dataclass
class Actors:
    datasets: Datasets
    plotter: Term
    scale: Array
    toward: Array
    """The direction of the viewer."""
    keys: dict[tuple[Any, ...], Key] = field(default_factory=dict)
    extents: dict[int, Array] = field(default_factory=dict)
    """Points that span each layer that has anything to show."""
    veil: Term | None = None
    """A translucent surface whose faces are to be drawn in order of depth."""
    props: dict[int, list[Any]] = field(default_factory=dict)
    """VTK's own, by layer."""
    castings: list[Casting] = field(default_factory=list)
    palettes: dict[int, list[str]] = field(default_factory=dict)
    """Of each layer that is coloured by label: the background's colour, and then the labels'."""
    merges: list[Layer] = field(default_factory=list)
    """A stand-in for each composite that is drawn beside its channels."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add_all(self) -> None:
        groups: dict[Any, list[Layer]] = {}
        for layer in self.datasets.scene.shown:
            groups.setdefault(self._group(layer, groups), []).append(layer)
        for layers in groups.values():
            self.datasets.script.comment(" and ".join(one.title for one in layers).capitalize())
            with noting(self.plotter, self.props.setdefault(layers[0].id, [])):
                self._add(layers)
        if self._is_split:
            self._add_merges()

    def _add(self, layers: list[Layer]) -> None:
        if isinstance(layers[0], Volume):
            self._add_volumes([one for one in layers if isinstance(one, Volume)])
        elif isinstance(layers[0], Module):
            from ocula.render.modules.staging import ModuleStaging

            ModuleStaging(self, layers[0]).add_all()
        elif isinstance(layers[0], Slice) and layers[0].outline:
            self._add_outlines(layers[0])
        else:
            self._add_shape(layers[0], layers if layers[1:] else [])

    def _group(self, layer: Layer, groups: dict[Any, list[Layer]]) -> Any:
        """Volumes on one grid are cast together, so that each hides what lies behind it."""
        block = self.datasets.block(layer.data)
        if isinstance(layer, Volume) and is_image(block) and not block.is_labels:
            key = block.grid, layer.blend, tuple(clips_of(layer, self.datasets))
            return key if len(groups.get(key, ())) < 4 else layer.id
        return layer.id if self._is_split else (composite_of(layer, self.datasets) or [layer])[0].id

    @property
    def _is_split(self) -> bool:
        scene = self.datasets.scene
        return bool(scene.is_tiled and scene.tiles and scene.tiles.each == "layer")

    def _add_merges(self) -> None:
        """Beside channels that have a tile each."""
        for layer in self.datasets.scene.shown:
            if (merged := composite_of(layer, self.datasets))[:1] == [layer]:
                self.merges.append(merge := layer.but(id=-layer.id, name="merge"))
                self.datasets.script.comment("The merge")
                with noting(self.plotter, self.props.setdefault(merge.id, [])):
                    shape, paint = self._added_up(merged)
                    self.datasets.script.do(self.plotter.add_mesh(shape, **paint, lighting=False))
                self.extents[merge.id] = extents.of_shape(value(shape))

    def _added_up(self, layers: list[Layer]) -> tuple[Term, dict[str, Any]]:
        rows, script = [], self.datasets.script
        for layer in layers:
            block, plane = self.datasets.block(layer.data), shape_of(layer, self.datasets)
            rows.append((plane, block.name, self._colors(layer, block), layer.opacity))
            self.extents[layer.id] = extents.of_shape(value(plane))
        merged = script.new("merged", script.shipped(composite)(rows))
        return merged, {"scalars": "colors", "rgb": True}

    def _add_outlines(self, layer: Slice) -> None:
        lines, paint = outlines(shape_of(layer, self.datasets), layer, self.datasets)
        if not value(lines).n_cells:
            self.warnings.append("This slice meets none of the labels that are to be outlined.")
            return
        self.extents[layer.id] = extents.of_shape(value(lines))
        paint["line_width"] = round(layer.scale * outline_width(value(self.plotter).window_size), 1)
        paint["opacity"] = layer.opacity if layer.opacity < 1 else None
        added = self.plotter.add_mesh(lines, **paint, lighting=False)
        if (beneath := self._slices_beneath(layer)) > 1:
            self._raise(added, beneath, "Line", "Polygon")
        else:
            self.datasets.script.do(added)

    def _raise(self, added: Term, steps: int, *cells: str) -> None:
        """In front of so many layers that lie in the same place."""
        script = self.datasets.script
        mapper = script.new("overlay", added).mapper
        script.set(mapper, "resolve", "polygon_offset")
        for kind in cells:
            offset = getattr(mapper, f"SetRelativeCoincidentTopology{kind}OffsetParameters")
            script.do(offset(0, -200 * steps))

    def _add_shape(self, layer: Layer, merged: list[Layer]) -> None:
        """`merged` are the channels of a composite, of which this layer is the first."""
        script, block = self.datasets.script, self.datasets.block(layer.coloring)
        shape = shape_of(layer, self.datasets)
        if not value(shape).n_cells:
            self.warnings += why_empty(layer, self.datasets)
            return
        self.extents[layer.id] = extents.of_shape(value(shape))
        is_flat = isinstance(layer, Slice) or block.flat_axis is not None
        is_flat |= isinstance(layer, Isosurface) and layer.on is not None
        beneath, finish = self._slices_beneath(layer), _finish(layer, is_flat)
        if layer.color_by and layer.colormap:
            data = self.datasets.scalars(layer.color_by)
            shape = script.let("painted", script.shipped(shapes.painted)(shape, data, block.name))
        self.notes += meshes.notes_on(layer, self.datasets.block(layer.data))
        if self.datasets.scene.warp and self.datasets.block(layer.data).grid:
            shape = meshes.warped(shape, layer.data, self.datasets)
            self.extents[layer.id] = extents.of_shape(value(shape))
        if not is_flat and self.scale.prod() < 0:
            sharp = finish.pop("split_sharp_edges", None)
            shape = script.let("mirrored", script.shipped(shapes.inside_out)(shape, sharp=sharp))
        shape, paint = (
            self._added_up(merged) if merged else self._painted(shape, layer, block, beneath > 0)
        )
        opacity = layer.opacity if layer.opacity < 1 and not merged else None
        added = self.plotter.add_mesh(shape, **paint, opacity=opacity, **finish)
        # A patch lies in the outer surface, and is to be seen in its place.
        beneath = beneath or int(isinstance(layer, Surface) and layer.is_part)
        if beneath:
            self._raise(added, beneath, "Polygon")
        elif is_flat and not isinstance(layer, Slice):
            # Lines in the plane of a map would sink into it.
            lift = self.toward * 1e-3 * block.diagonal * abs(self.scale[0])
            script.set(script.new("overlay", added), "position", rounded(lift, 1))
        elif self._is_only_veil(layer) and isinstance(value(shape), pv.PolyData):
            self.veil = script.new("veil", added)
        else:
            script.do(added)

    def _painted(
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
            table = self._colors(layer, block, fading=is_overlay and bool(layer.color))
            return shape, {"scalars": block.name, "cmap": table, "show_scalar_bar": False}
        return shape, {"color": layer.color}

    def _is_only_veil(self, layer: Layer) -> bool:
        """Faces can be put in order within one layer, but not across several."""
        veils = [one for one in self.datasets.scene.shown if one.opacity < 1]
        return veils == [layer] and layer.style == "surface"

    def _slices_beneath(self, layer: Layer) -> int:
        """How many earlier slices lie in the same plane as this one."""
        shown = self.datasets.scene.shown
        slices = [one for one in shown[: shown.index(layer) + 1] if isinstance(one, Slice)]
        if not isinstance(layer, Slice) or self._is_split:
            return 0
        *earlier, (origin, normal) = (slice_plane(s, self.datasets.block(s.data)) for s in slices)
        near = 1e-4 * self.datasets.block(layer.data).diagonal
        return sum(
            bool(abs(n @ normal) > 0.9999 and abs((o - origin) @ normal) < near) for o, n in earlier
        )

    def _colors(self, layer: Layer, block: Block, fading: bool = False) -> Term:
        script, limits = self.datasets.script, color_range(layer, block)
        cmap: Any = layer.colormap
        if color := light_of(layer, block):
            is_solid = isinstance(layer, Volume) and layer.blend == "composite"
            dark = mix(color, "#000000", 0.35 if is_solid else 1)
            cmap = script.imported(LinearSegmentedColormap).from_list("ramp", [dark, color])
        ends = rounded(limits) if len(set(rounded(limits))) == 2 and not layer.log_scale else limits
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

    def _add_volumes(self, layers: list[Volume]) -> None:
        channels = []
        for layer in layers:
            block, image = self.datasets.block(layer.data), self.datasets.image(layer.data)
            if not is_image(block):
                size = dimensions(value(image).dimensions)
                self.notes.append(
                    f"{block.short_name} was resampled to an even grid of {size} for ray casting."
                )
            if block.grid and meshes.moves_of(layer.data, self.datasets):
                self.warnings.append(f"The {layer.title} of a grid is not warped.")
            if block.summary.empty or block.summary.constant:
                self.warnings.append(f"{block.short_name} does not vary here, so it has no volume.")
                continue
            curve = transfer_of(layer, block)
            is_plain = block.is_labels and not layer.color
            colors = self._label_table(block) if is_plain else self._colors(layer, block)
            channels.append(Channel(layer, image, block.name, colors, curve))
            self.extents[layer.id] = extents.of_volume(value(image), block.name, curve)
        if not channels:
            return
        size = float(np.linalg.norm((block.bounds[1] - block.bounds[0]) * self.scale))
        cuts, is_maximum = clips_of(layer, self.datasets), layer.blend == "maximum"
        self.cast(channels, size, size / STEPS_ACROSS, cuts, is_maximum, block.is_labels)

    def cast(
        self,
        channels: list[Channel],
        size: float,
        depth: float,
        cuts: Clips,
        is_maximum: bool,
        is_labels: bool = False,
    ) -> None:
        """`size` is the grid's diagonal, and `depth` the slab's thickness, both as displayed."""
        script, rows = self.datasets.script, []
        for one in channels:
            strength = one.layer.opacity ** (1 if is_maximum else 2)
            faded = [(level, float(f"{alpha * strength:.3g}")) for level, alpha in one.curve]
            rows.append((one.image, one.field, one.colors, script.new("opacities", literal(faded))))
        finest = float(np.abs(np.multiply(value(one.image).spacing, self.scale)).min())
        depth, step = rounded([depth, np.clip(0.7 * finest, size / 700, size / 250)], 3)
        added = script.shipped(volumes.add_volume)(
            self.plotter, rows, depth=depth, step=step,
            maximum=is_maximum or None, labels=is_labels or None,
        )  # fmt: skip
        volume = script.new("volume", added)
        for normal, origin in cuts:
            plane = rounded(normal / self.scale), rounded(origin * self.scale)
            script.do(script.shipped(volumes.clip_volume)(volume, *plane))
        self.castings.append(Casting(channels, value(volume), cuts))

    def _label_table(self, block: Block) -> Term:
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


def transfer_of(layer: Volume, block: Block) -> Transfer:
    if layer.transfer:
        return layer.transfer
    if block.is_labels:
        return (0.4, 0.0), (0.6, 0.4)
    if layer.blend == "maximum":
        low, high = color_range(layer, block)
        return (low, 1.0), (high, 1.0)
    return default_transfer(block)


def _finish(layer: Layer, is_flat: bool) -> dict[str, Any]:
    finish: dict[str, Any] = {"lighting": False}
    if not is_flat and layer.style in ("surface", "edges"):
        finish = {"smooth_shading": True, "ambient": 0.12, "specular": 0.2, "specular_power": 30}
        finish |= {"split_sharp_edges": True} if layer.kind == "surface" else {}
    if layer.style == "edges":
        dark = lightness(layer.color or "#808080") < 0.25
        return finish | {"show_edges": True, "edge_color": "#b0b0b0" if dark else "#303030"}
    if layer.style != "surface":
        return finish | {"style": layer.style, "point_size": 3 if layer.style == "points" else None}
    return finish | ({"line_width": 2} if is_flat and layer.kind == "isosurface" else {})
