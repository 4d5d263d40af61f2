"""Titles, colour bars, legends and scales: which a scene has, and where each goes."""

import textwrap
from dataclasses import astuple
from functools import cached_property
from typing import Any

import numpy as np
from PIL.ImageColor import getrgb

from ocula.analysis.channels import light_of
from ocula.analysis.coloring import label_color
from ocula.analysis.sides import is_square_on
from ocula.analysis.slabs import caption_of
from ocula.analysis.stacks import stacks_of
from ocula.analysis.viewpoint import Array, Compass
from ocula.render.actors import Actors
from ocula.render.composites import outline_color
from ocula.render.datasets import PV
from ocula.render.framing import Room, Shot
from ocula.render.markings import Markings
from ocula.render.props import noting
from ocula.render.rulers import rulers
from ocula.render.script import literal, rounded
from ocula.render.shipped import overlays
from ocula.render.tiles import lay_out
from ocula.state.base import MM_PER_INCH, Page
from ocula.state.colors import lightness, mix
from ocula.state.layers import Isosurface, Isovolume, Layer, Slice
from ocula.wording import number, quantity, span

MOST_COLOR_BARS = 4
MOST_ENTRIES = 30
AXES_SIZE = 10
"""The side of the orientation marker, in font sizes."""
_LETTER = 0.6
"""A letter's usual width, as a share of the font's size."""
_LEAST_PRINTED_MM = 7 / 72 * MM_PER_INCH
_SIDES = {"RAS": "RAS", "LPS": "LPS", "geographic": "ENZ"}


class Overlay:
    def __init__(self, actors: Actors, compass: Compass, pixels: tuple[int, int]) -> None:
        self.actors, self.compass, self.view = actors, compass, compass.viewpoint()
        self.scene, self.script = actors.datasets.scene, actors.datasets.script
        self.asked = self.scene.annotations
        self.width, self.height = pixels
        self.size = _font_size(self.scene.page, self.height)
        self.line = self.size / self.height
        self.ink = "#1a1a1a" if lightness(self.scene.background) > 0.45 else "#f0f0f0"
        self.boxes: list[Any] = []
        """The outline's and the grid's actors, which lie among the data."""
        self.keys = (
            list(actors.paints.keys.values())[:MOST_COLOR_BARS] if self.asked.colorbar else []
        )
        self.color_bars: list[list[Any]] = [[] for _ in self.keys]
        self.scale_bar: list[Any] = []
        """The props of each."""
        stacks = stacks_of(self.scene, actors.datasets.workspace) if self.scene.is_tiled else []
        self.tiles = lay_out(actors, compass, stacks) if stacks else []

    @cached_property
    def title(self) -> list[str]:
        letters = int(0.94 * self.width / (1.45 * self.size * _LETTER))
        return textwrap.wrap(self.scene.title or "", max(letters, 8))

    @cached_property
    def stamp(self) -> str:
        description = self.compass.block.source.describe()
        steps = {
            self.actors.datasets.block(layer.data).time_label: None
            for layer in self.scene.shown
            if layer.data.source == self.compass.block.selection.source
        }
        is_wanted = (
            len(description.times) > 1 if self.asked.timestamp is None else self.asked.timestamp
        )
        parts = [" and ".join(steps)] * is_wanted
        if warp := self.scene.warp:
            parts.append(f"warped by {warp.field} × {number(warp.factor)}")
        if (stretch := self.compass.exaggeration) != 1:
            parts.append(f"vertical × {number(stretch)}" if stretch else "vertical not to scale")
        slabs = (one for one in self.scene.shown if isinstance(one, Slice) and one.slab)
        if slab := next(slabs, None):
            parts.append(caption_of(slab, self.actors.datasets.block(slab.data)))
        return "\n".join(parts)

    @cached_property
    def entries(self) -> list[tuple[str, str]]:
        shown = [layer for layer in self.scene.shown if layer.id in self.actors.extents]
        entries = list(dict.fromkeys(entry for layer in shown for entry in self._entries(layer)))
        is_needed = len(entries) > 1 or any(layer.kind == "label" and layer.name for layer in shown)
        is_needed &= not all(name.startswith("label ") for name, _ in entries) or len(entries) < 11
        if not (is_needed if self.asked.legend is None else self.asked.legend):
            return []
        if len(entries) > MOST_ENTRIES:
            self.actors.notes.append(f"The legend has room for {MOST_ENTRIES} of the entries.")
        return entries[:MOST_ENTRIES]

    def _entries(self, layer: Layer) -> list[tuple[str, str]]:
        block = self.actors.datasets.block(layer.data)
        if isinstance(layer, Slice) and layer.outline and not layer.color:
            shown = (v for v in layer.labels or block.labels if v in block.field.labels)
            names = block.field.labels
            return [(names[v].replace("_", " "), outline_color(v, self.scene)) for v in shown]
        if block.is_labels and layer.kind in ("slice", "volume") and not layer.color:
            names = block.field.labels
            return [
                (names[v].replace("_", " "), label_color(v)) for v in block.labels if v in names
            ]
        is_channel = block.field.role == "channel" and layer.kind in ("slice", "volume")
        if is_channel and (light := light_of(layer, block)):
            # Its colour bar has its name, where it has one.
            is_listed = self.asked.legend or len(self.keys) < len(self.actors.paints.keys)
            return [(block.short_name, light)] if is_listed and not self.tiles else []
        if not layer.color or layer.kind in ("slice", "volume") or getattr(layer, "on", None):
            return []
        name = layer.title
        if isinstance(layer, Isosurface) and not layer.name:
            name = f"{block.short_name} = {quantity(layer.value, block.field.units)}"
        elif isinstance(layer, Isovolume) and not layer.name:
            name = f"{block.short_name} {span(*layer.range, block.field.units)}"
        return [(textwrap.shorten(name.replace("_", " "), 40, placeholder="…"), layer.color)]

    @cached_property
    def has_axes(self) -> bool:
        """By default, on a patient whose sides are not lettered."""
        is_wanted = self.compass.is_anatomical and not (self.has_sides or is_square_on(self.view))
        return not self.tiles and (is_wanted if self.asked.axes is None else self.asked.axes)

    @cached_property
    def has_sides(self) -> bool:
        is_wanted = is_square_on(self.view) if self.asked.sides is None else self.asked.sides
        return self.compass.is_anatomical and is_wanted

    @property
    def axis_names(self) -> str:
        return _SIDES.get(self.compass.frame or "", "XYZ")

    @cached_property
    def legend_size(self) -> int:
        return max(5, min(round(0.92 * self.size), int(0.48 * self.height / len(self.entries))))

    @cached_property
    def room(self) -> Room:
        top = 0.97 - self.line * (1.9 * len(self.title) + 1.3 * len(self.stamp.splitlines()))
        bottom = 0.03 + self.line * (4.2 if self.keys else 2 * self.asked.scalebar)
        right = 0.97
        if self.entries:
            letters = max(len(name) for name, _ in self.entries)
            right -= min(0.4, (2.5 + letters * _LETTER * 0.92) * self.legend_size / self.width)
        left, is_flat = 0.03, self.view.is_face_on
        if self.has_grid:
            across = self.size / self.width
            left, right, bottom = left + 5 * across, right - across, bottom + 3 * self.line
            right -= 0 if is_flat else 4 * across
        if self.has_sides:
            across = 2 * self.size / self.width
            left, right = left + across, right - across
            bottom, top = bottom + 1.6 * self.line, top - 1.4 * self.line
        return Room(left, right, bottom, max(top, bottom + 0.25))

    @cached_property
    def has_grid(self) -> bool:
        """By default, on a map."""
        is_map = self.compass.frame == "geographic" and self.view.is_face_on
        return not self.tiles and (is_map if self.asked.grid is None else self.asked.grid)

    @cached_property
    def box(self) -> Array:
        """The data's lowest and highest corner, flattened onto a slice that is seen face on."""
        box, extents = self.compass.block.bounds.copy(), list(self.actors.extents.values())
        axis = np.abs(self.view.direction).argmax()
        if self.view.is_face_on and extents and not np.ptp(extents[0][:, axis]):
            box[:, axis] = extents[0][0, axis]
        return box

    def add_boxes(self, shot: Shot) -> None:
        """What lies in the scene's own space."""
        script, plotter = self.script, self.actors.plotter
        faint = mix(self.ink, self.scene.background, 0.5)
        bounds = rounded(self.box.T.ravel(), 7)
        if self.has_outline or self.has_grid:
            box = PV.Box(bounds).outline()
            lines = plotter.add_mesh(box, color=faint, line_width=max(1, self.size // 14))
            self.boxes.append(script.do(lines))
        self.boxes += Markings(self, shot).add_rulers()
        em = 2 * shot.half_height * self.line
        for ruler in (
            rulers(self.box, self.compass, self.view, self.actors.scale, em) * self.has_grid
        ):
            add = script.shipped(overlays.add_ruler)
            self.boxes += script.do(
                add(plotter, *astuple(ruler), round(0.88 * self.size), self.ink)
            )
            if self.asked.grid:
                behind = tuple(int(d < 0) for d in self.view.direction * self.actors.scale)
                lines = script.shipped(overlays.grid_lines)(bounds, ruler.axis, ruler.ticks, behind)
                self.boxes.append(script.do(plotter.add_mesh(lines, color=faint, opacity=0.5)))

    @cached_property
    def has_outline(self) -> bool:
        """By default, where the box is all that would show where things are."""
        if self.asked.outline is not None:
            return self.asked.outline and not self.tiles
        block, kinds = self.compass.block, {layer.kind for layer in self.scene.shown}
        is_floating = kinds <= {"streamlines", "glyphs", "volume"} and not block.is_scan
        is_floating |= all(layer.name == "vortices" for layer in self.scene.shown)
        if block.flat_axis is not None:
            return bool(kinds) and not kinds & {"slice", "surface"}
        return bool(kinds) and is_floating and not self.view.is_face_on

    def add_marks(self, shot: Shot) -> None:
        script, plotter, size, ink = self.script, self.actors.plotter, self.size, self.ink
        top = 0.975
        self._clear_margins()
        for lines, scale, x, align in (
            (self.title, 1.45, 0.5, "center"),
            (self.stamp.splitlines(), 1, 0.025, "left"),
        ):
            for text in lines:
                y = round(top - 0.65 * scale * self.line, 3)
                write = script.shipped(overlays.add_text)
                script.do(write(plotter, text, x, y, round(scale * size), ink, align))
                top -= 1.3 * scale * self.line
        markings = Markings(self, shot)
        if self.has_sides:
            markings.add_sides()
        markings.add_captions()
        markings.add_lengths()
        self._add_color_bars()
        if self.entries:
            place = (
                round(self.room.right + 0.01, 3),
                round((self.room.bottom + self.room.top) / 2, 3),
            )
            legend = script.shipped(overlays.add_legend)
            entries = script.new("entries", literal(self.entries))
            script.do(legend(plotter, entries, *place, self.legend_size, ink))
        if self.asked.scalebar:
            with noting(plotter, self.scale_bar):
                self._add_scale_bar(shot)
        if self.has_axes:
            names = zip("xyz", self.axis_names, strict=True)
            corner = (
                0,
                0,
                *(round(AXES_SIZE * size / side, 3) for side in (self.width, self.height)),
            )
            labels = {f"{axis}label": name for axis, name in names}
            script.do(plotter.add_axes(**labels, color=ink, viewport=corner))

    def _clear_margins(self) -> None:
        """A scan that is zoomed in on would run under the writing, dark under dark."""
        if not (self.view.is_face_on and self.compass.block.is_scan and self.scene.camera.zoom > 1):
            return
        spare = 1.4 * self.line * self.has_sides
        bands = [(0.0, self.room.bottom - spare)] * bool(self.keys or self.asked.scalebar)
        bands += [(self.room.top + spare, 1.0)] * bool(self.title or self.stamp)
        for low, high in bands:
            place = 0, 1, round((low + high) / 2, 3), round((high - low) * self.height) + 2
            bar = self.script.shipped(overlays.add_bar)
            self.script.do(bar(self.actors.plotter, *place, [getrgb(self.scene.background)]))

    def _add_color_bars(self) -> None:
        if len(self.actors.paints.keys) > len(self.keys) > 0:
            self.actors.notes.append(f"There is room for {MOST_COLOR_BARS} of the colour bars.")
        left, right = 0.03 + 0.15 * self.has_axes, 0.97 - 0.2 * self.asked.scalebar
        share = min(0.5, (right - left) / max(len(self.keys), 1))
        start = np.clip(0.5 - share * len(self.keys) / 2, left, right - share * len(self.keys))
        for place, key in enumerate(self.keys):
            ends = (start + share * (place + part) for part in (0.1, 0.9))
            box = (*(round(float(end), 3) for end in ends), round(0.02 + 2 * self.line, 3))
            title = self.asked.colorbar_title if place == 0 else None
            ticks = key.ticks(0.8 / _LETTER * share * self.width / self.size)
            bar = self.script.shipped(overlays.add_color_bar)
            plotter, title = self.actors.plotter, title or key.title
            with noting(plotter, self.color_bars[place]):
                self.script.do(bar(plotter, key.colors, title, ticks, box, self.size, self.ink))

    def _add_scale_bar(self, shot: Shot) -> None:
        across = 2 * shot.half_height * self.width / self.height / self.actors.scale[0]
        steps = 10.0 ** np.floor(np.log10(0.18 * across)) * np.array([1, 2, 5])
        length = self.asked.scalebar_length or float(f"{steps[steps <= 0.18 * across].max():.1g}")
        if length > 0.9 * across:
            self.actors.warnings.append("The scale bar is longer than the picture is wide.")
        text = quantity(length, self.compass.block.length_units)
        bar = self.script.shipped(overlays.add_scale_bar)
        place = 0.96, round(0.02 + 1.5 * self.line, 3)
        self.script.do(bar(self.actors.plotter, length, text, *place, self.size, self.ink))


def _font_size(page: Page, height: int) -> int:
    """In pixels of a picture this high. In print it stays legible, as far as there is room."""
    wide, high = page.millimetres
    side = min(high, 0.85 * wide)
    size = max(side / 44, min(_LEAST_PRINTED_MM, side / 24) if page.unit == "mm" else 0)
    return max(6, round(size / high * height))
