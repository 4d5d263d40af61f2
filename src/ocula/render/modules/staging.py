"""What a module made, put on the stage like any other layer."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from ocula.analysis.coloring import color_range
from ocula.render import extents
from ocula.render.casting import cast
from ocula.render.datasets import PV
from ocula.render.geometry import clipped, clips_of
from ocula.render.keys import Key
from ocula.render.modules.made import Colors, Made, Part, Text
from ocula.render.modules.running import key_of, run
from ocula.render.props import Channel
from ocula.render.script import Term, literal, rounded, value
from ocula.render.shipped import overlays, shapes
from ocula.state.colors import lightness
from ocula.state.layers import Module
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.render.actors import Actors

_TEXT_HEIGHT = 768
"""The height of the picture for which a module gives its sizes of text."""
_FAINT = 0.12
_STOPS = 32


class ModuleStaging:
    def __init__(self, actors: "Actors", layer: Module) -> None:
        self.actors, self.layer, self.datasets = actors, layer, actors.datasets
        self.script, self.scene = self.datasets.script, self.datasets.scene
        self.block = self.datasets.block(layer.coloring)
        self.made: Made = run(layer, self.scene, self.datasets.workspace)

    def add_all(self) -> None:
        key, spans = key_of(self.layer, self.scene, self.datasets.workspace), []
        code = self.datasets.keep_code(self.layer.program, self.block.name)
        self.script.say_comment(f"What {code} made when it ran in the sandbox")
        for part, data in self.made.parts:
            loaded = self.datasets.companion("part", data, key + part.file)
            add = self._add_volume if part.kind == "volume" else self._add_mesh
            spans += add(part, loaded)
        for text in self.made.description.texts:
            self._add_text(text)
            spans += [np.array([text.point])] if text.point and spans else []
        if spans:
            self.actors.extents[self.layer.id] = np.concatenate(spans)
        if lost := dict.fromkeys(self.made.description.lost):
            self.actors.warnings.append(f"Left out of the {self.layer.title}: {listing(lost)}.")

    def _add_mesh(self, part: Part, shape: Term) -> list[Any]:
        layer = self.layer
        shape = clipped(shape, self.datasets, [*part.clips, *clips_of(layer, self.datasets)])
        if not value(shape).n_cells:
            return []
        paint: dict[str, Any] = {"color": layer.color or self._legible(part.color)}
        # Beside parts that show values, a part of one colour is a marker, and keeps its colour.
        is_marker = not part.colors and any(one.colors for one, _ in self.made.parts)
        if not is_marker and (layer.color_by or (layer.colormap and not part.colors)):
            field = self.datasets.scalars(layer.coloring)
            painted = self.script.shipped(shapes.painted)(shape, field, self.block.name)
            shape = self.script.let("painted", painted)
            paint = {"scalars": self.block.name, "cmap": self._table(None)}
        elif part.colors and not layer.color:
            paint = {"scalars": "values", "cmap": self._table(part.colors)}
        elif part.is_rgb and not layer.color:
            paint = {"scalars": "values", "rgb": True}
        style = part.style if layer.style in ("surface", "edges") else layer.style
        edges = part.edge_color or ("#303030" if layer.style == "edges" else None)
        is_lit = part.lighting and bool(value(shape).n_faces or value(shape).n_strips)
        finish = {
            "opacity": part.opacity * layer.opacity,
            "style": style,
            "show_edges": bool(edges) or None,
            "edge_color": edges,
            "line_width": part.line_width,
            "point_size": part.point_size,
            "lighting": is_lit,
            "ambient": part.ambient or 0.12,
            "specular": part.specular,
            "specular_power": part.specular_power,
        }
        if is_lit and style == "surface":
            finish |= {"smooth_shading": True, "split_sharp_edges": True, "feature_angle": 70}
        added = self.actors.plotter.add_mesh(shape, **paint, show_scalar_bar=False, **finish)
        if value(shape).n_lines == value(shape).n_cells:
            # Lines that lie on a surface would sink into it.
            lift = self.actors.toward * 4e-3 * value(shape).length * abs(self.actors.scale[0])
            self.script.set(self.script.new("lines", added), "position", rounded(lift, 2))
        else:
            self.script.do(added)
        return [extents.of_shape(value(shape))]

    def _add_volume(self, part: Part, image: Term) -> list[Any]:
        scale = abs(self.actors.scale[0])
        channel = Channel(self.layer, image, "values", self._table(part.colors), part.opacities)
        cuts = [*part.clips, *clips_of(self.layer, self.datasets)]
        size, depth = value(image).length * scale, part.depth * scale
        cast(self.actors, [channel], size, depth, cuts, part.is_maximum)
        return [extents.of_volume(value(image), "values", part.opacities)]

    def _table(self, own: Colors | None) -> Term:
        """The module's colours, or the layer's over the module's range."""
        layer = self.layer
        ends = layer.color_range or (own.range if own else color_range(layer, self.block))
        is_log = layer.log_scale or bool(own and own.is_log)
        name = own.name if own and own.name != self.block.name else self.block.caption
        title = self.made.description.color_title or name or "value"
        key = title, layer.color, layer.colormap or (own and own.table), ends, is_log
        if key not in self.actors.paints.keys:
            ramp: Any = layer.colormap
            if layer.color or not ramp:
                assert own
                rows = np.array(own.table)[np.linspace(0, len(own.table) - 1, _STOPS).astype(int)]
                is_smooth = np.abs(np.diff(own.table, axis=0)).max() < _STOPS
                stops = ["#" + bytes(list(row)).hex() for row in (rows if is_smooth else own.table)]
                stops = [layer.color] * 2 if layer.color else stops
                blend = self.script.imported(LinearSegmentedColormap).from_list
                ramp = blend("ramp", self.script.new("stops", literal(stops)))
            table = PV.LookupTable(ramp, scalar_range=ends, log_scale=is_log or None)
            self.actors.paints.keys[key] = Key(
                title, self.script.new("colors", table), ends, is_log
            )
        self.actors.paints.keys[key].layers.append(layer.id)
        return self.actors.paints.keys[key].colors

    def _add_text(self, text: Text) -> None:
        plotter, color = self.actors.plotter, self._legible(text.color)
        size = max(6, round(max(text.size, 14) * value(plotter).window_size[1] / _TEXT_HEIGHT))
        if text.point:
            point = rounded(np.multiply(text.point, self.actors.scale))
            label = self.script.shipped(overlays.add_label)
            self.script.do(
                label(plotter, text.text.strip(), point, size, color, self.scene.background)
            )
            return
        x, y = np.clip(text.place, 0.02, 0.97).round(3).tolist()
        self.script.do(
            self.script.shipped(overlays.add_text)(
                plotter, text.text, x, y, size, color, text.align
            )
        )

    def _legible(self, color: str) -> str:
        """VTK's default is white, and so is Ocula's background."""
        behind = lightness(self.scene.background)
        if color not in ("#ffffff", "#000000") or abs(lightness(color) - behind) > _FAINT:
            return color
        return "#606060" if behind > 0.5 else "#d0d0d0"
