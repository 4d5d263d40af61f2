"""Each layer put on the stage."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyvista as pv

from ocula.analysis.channels import outline_width
from ocula.analysis.viewpoint import Array, slice_plane
from ocula.render import extents, meshes
from ocula.render.casting import add_volumes
from ocula.render.composites import composite_of, outlines
from ocula.render.datasets import Datasets, is_image
from ocula.render.geometry import clips_of, shape_of
from ocula.render.paints import Paints
from ocula.render.props import Casting, noting
from ocula.render.script import Term, rounded, value
from ocula.render.sections import why_empty
from ocula.render.shipped import shapes
from ocula.render.shipped.channels import composite
from ocula.state.colors import lightness
from ocula.state.layers import Isosurface, Layer, Module, Slice, Surface, Volume


@dataclass
class Actors:
    datasets: Datasets
    plotter: Term
    scale: Array
    toward: Array
    """The direction of the viewer."""
    extents: dict[int, Array] = field(default_factory=dict)
    """Points that span each layer that has anything to show."""
    veil: Term | None = None
    """A translucent surface whose faces are to be drawn in order of depth."""
    props: dict[int, list[Any]] = field(default_factory=dict)
    """VTK's own, by layer."""
    castings: list[Casting] = field(default_factory=list)
    merges: list[Layer] = field(default_factory=list)
    """A stand-in for each composite that is drawn beside its channels."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def paints(self) -> Paints:
        return Paints(self.datasets, self.notes)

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
            add_volumes(self, [one for one in layers if isinstance(one, Volume)])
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
            rows.append((plane, block.name, self.paints.table(layer, block), layer.opacity))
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
            self._added_up(merged)
            if merged
            else self.paints.painted(shape, layer, block, beneath > 0)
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
