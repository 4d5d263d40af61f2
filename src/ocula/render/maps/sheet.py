"""A flat scene set up in a Matplotlib figure, with the script that sets it up."""

import textwrap
from io import BytesIO
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import setp
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ocula.analysis.climate import levels
from ocula.analysis.climate.areas import area_of, latitude, line_of, longitude
from ocula.analysis.climate.planes import Plane, plane_of
from ocula.analysis.workspace import Workspace
from ocula.render.maps import axes, projections
from ocula.render.maps.coasts import add_coasts
from ocula.render.maps.fields import Array, Fields
from ocula.render.maps.layers import add_layers
from ocula.render.script import Script, Term, literal, stand_in, value
from ocula.render.shipped import maps
from ocula.state.colors import lightness, mix
from ocula.state.layers import Isosurface, Layer
from ocula.state.scene import Scene

_LIBRARIES = ("cartopy.crs as ccrs", "matplotlib.pyplot as plt", "xarray as xr")
_PLT = Term("plt", lambda: None)
_LEAST_PRINTED_POINTS = 7
_MOST_PIXELS = 2400
_KINDS = {"slice": "The values", "isosurface": "Contour lines", "glyphs": "Arrows"}


class Sheet:
    def __init__(
        self, scene: Scene, workspace: Workspace, is_exported: bool = False, fineness: float = 1
    ) -> None:
        self.scene, self.workspace = scene, workspace
        self.script = Script({}, _LIBRARIES)
        width, height = scene.page.pixels
        self.fields = Fields(self.script, is_exported)
        self._count = min(round(max(width, height) * fineness), _MOST_PIXELS)
        self.ink = "#1a1a1a" if lightness(scene.background) > 0.45 else "#f0f0f0"
        self.inches = width / scene.page.dpi, height / scene.page.dpi
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.bars: list[tuple[Term, str, str | None]] = []
        """Each colour bar's colours, title and pointed ends."""
        self.labelled: list[Term] = []
        """Contour lines."""
        self.entries: list[tuple[str, str]] = []
        self.subjects: list[str] = []
        """What is drawn and has no colour bar to name it."""
        self.frame: projections.Frame | None = None
        self.plane = plane_of((scene.shown or scene.layers)[0], scene, workspace)
        assert self.plane.grid
        self.grid = self.plane.grid
        self.along = [axis for axis in range(3) if self.grid.shape[axis] > 1]
        with rc_context(self.style):
            self._draw()

    @property
    def style(self) -> Any:
        side = min(self.inches[1], 0.85 * self.inches[0]) * 72
        least = min(_LEAST_PRINTED_POINTS, side / 24) if self.scene.page.unit == "mm" else 0
        style: dict[str, Any] = {"font.size": round(max(side / 50, least, 4), 1)}
        style |= {"pdf.fonttype": 42, "svg.fonttype": "none", "axes.titlesize": "medium"}
        if self.scene.background != "#ffffff":
            style |= dict.fromkeys(("figure.facecolor", "axes.facecolor"), self.scene.background)
            inked = (
                "text.color",
                "axes.edgecolor",
                "axes.labelcolor",
                "xtick.color",
                "ytick.color",
            )
            style |= dict.fromkeys(inked, self.ink)
        return style

    def saved(self, kind: str, dpi: float | None = None) -> bytes:
        figure = value(self.figure)
        if layout := figure.get_layout_engine():
            # Left to `savefig`, laying it out would draw it all once more.
            with rc_context(self.style), np.errstate(invalid="ignore"):
                FigureCanvasAgg(figure)
                layout.execute(figure)
            figure.set_layout_engine(None)
        return saved(figure, self.style, kind, dpi)

    def array(self, layer: Layer) -> Array:
        return self.fields.of(plane_of(layer, self.scene, self.workspace))

    def traced(
        self, array: Array, term: Term | None = None, name: str = "smooth", is_stepped: bool = False
    ) -> list[Term]:
        """Across the page, up it, and the values there, to trace contours in."""
        if not self.frame:
            return [*map(array.along, self.along), term or array.term]
        pixels = self.pixels if is_stepped else self.pixels.thin(2)
        values = self.script.let(name, self.on_page(array, pixels, term, not is_stepped or None))
        return [values.x, values.y, values]

    def on_page(
        self, array: Array, pixels: Term, term: Term | None = None, smooth: bool | None = None
    ) -> Term:
        reprojected = self.script.shipped(maps.reprojected)
        return reprojected(term or array.term, *array.names[:2], pixels, smooth=smooth)

    def caption(self, plane: Plane) -> str:
        several = len({layer.data.source for layer in self.scene.shown}) > 1
        return f"{plane.source.describe().name.partition('.')[0]}: " * several + plane.caption

    def _draw(self) -> None:
        script, scene = self.script, self.scene
        script.say_comment("The data")
        first = self.array((scene.shown or scene.layers)[0])
        groups = [list(layers) for _, layers in groupby(scene.shown, _group)]
        arrays = [self.array(layers[0]) for layers in groups]
        script.comment("The page")
        script.say(_PLT.rcParams.update(self.style))
        inches = tuple(round(side + 4e-5, 4) for side in self.inches)
        given: dict[str, Any] = {"figsize": inches, "dpi": scene.page.dpi, "layout": "compressed"}
        self.figure = script.new("fig", stand_in(_PLT.figure(**given), lambda: Figure(**given), ""))
        if self.along == [0, 1]:
            self._open_map()
        else:
            self.ax = script.new("ax", self.figure.add_subplot())
        for layers, array in zip(groups, arrays, strict=True):
            kind = _KINDS.get(layers[0].kind, layers[0].kind.capitalize())
            script.comment(f"{kind} of {array.plane.short_name}")
            if len(self.along) > 1:
                add_layers(self, layers, array)
            else:
                self._add_curve(layers[0], array)
        if not any(layer.opacity >= 0.02 for layer in scene.shown):
            self.warnings.append("The picture is blank: every layer is hidden or transparent.")
        if self.frame:
            self._finish_map(first, self.frame)
        else:
            self._finish_section()
        self._annotate()

    def _open_map(self) -> None:
        area = area_of(self.grid, box := self.plane.selection.box)
        self.frame = projections.frame_of(self.scene.map, area, bool(self.grid.places))
        whole, shown = area_of(self.plane.whole.grid or self.grid), self.frame.area
        if shown.south > whole.south + 1 or shown.north < whole.north - 1:
            ends = latitude(shown.south), latitude(shown.north)
            self.notes += [f"This projection shows only {' to '.join(ends)}."] * (not box)
        projection = self.script.new("projection", projections.projection_of(self.frame))
        self.ax = self.script.new("ax", self.figure.add_subplot(projection=projection))
        projections.add_frame(self.script, self.ax, self.frame, self.scene.camera.zoom)
        pixels = self.script.shipped(maps.pixels_of)(self.ax, self._count)
        self.pixels = self.script.new("pixels", pixels)

    def _finish_map(self, first: Array, frame: projections.Frame) -> None:
        add_coasts(self, first, frame)
        if self.scene.annotations.grid is not False:
            ems = self.inches[0] * 72 / self.style["font.size"]
            projections.add_graticule(self.script, self.ax, frame, self.scene, self.ink, ems)

    def _add_curve(self, layer: Layer, array: Array) -> None:
        if isinstance(layer, Isosurface):
            mark = self.ax.axvline if self.along == [2] else self.ax.axhline
            self.script.do(mark(layer.value, color=layer.color, linewidth=0.8))
            return
        pair = [array.along(self.along[0]), array.term][:: -1 if self.along == [2] else 1]
        self.script.do(self.ax.plot(*pair, color=layer.color))
        name = self.ax.set_xlabel if self.along == [2] else self.ax.set_ylabel
        self.script.do(name(**self._text(self.caption(array.plane), name._code[-6:])))

    def _finish_section(self) -> None:
        script, ax = self.script, self.ax
        script.comment("The axes")
        if self.along[0] < 2:
            axes.add_degrees(script, ax.xaxis, self.along[0])
            script.do(ax.margins(x=0))
        if self.along[-1] == 2:
            axes.add_vertical(script, ax, self.grid)
        if len(self.along) > 1 and self.plane.summary.missing:
            land = self.scene.map.land or mix(self.scene.background, self.ink, 0.18)
            script.do(ax.set_facecolor(land))
        if self.scene.camera.zoom != 1:
            script.do(script.shipped(maps.zoom)(ax, self.scene.camera.zoom))
        if self.scene.annotations.grid:
            script.do(ax.grid(color=self.ink, linewidth=0.4, alpha=0.35))

    def _annotate(self) -> None:
        script, ax, asked = self.script, self.ax, self.scene.annotations
        script.comment("Annotations, and the picture itself")
        for lines in self.labelled:
            labels = script.new("labels", ax.clabel(lines, fmt="%g", fontsize="x-small"))
            if (
                self.bars
                and value(labels)
                and lightness(to_hex(value(labels)[0].get_color())) < 0.5
            ):
                paper = {"facecolor": "white", "edgecolor": "none", "alpha": 0.5, "pad": 0.5}
                script.do(script.imported(setp)(labels, bbox=paper))
        if asked.outline is False:
            script.do(ax.set_frame_on(False))
        (left, right), (bottom, top) = value(ax).get_xlim(), value(ax).get_ylim()
        is_wide = self.frame and (right - left) / (top - bottom) > 1.3 * value(ax).get_aspect()
        place = {"location": "bottom", "pad": 0.04, "shrink": 0.7, "aspect": 35}
        place = place if is_wide else {"pad": 0.03, "shrink": 0.85, "aspect": 25}
        for at, (colors, title, extend) in enumerate(self.bars if asked.colorbar else ()):
            bar = script.new("bar", self.figure.colorbar(colors, ax=ax, extend=extend, **place))
            title = asked.colorbar_title if asked.colorbar_title and not at else title
            script.do(bar.set_label(**self._text(textwrap.fill(title, 60), "label")))
        if self.entries and (len(self.entries) > 1 if asked.legend is None else asked.legend):
            patch = script.imported(Patch)
            patches = [patch(color=c, label=name.replace("$", r"\$")) for name, c in self.entries]
            script.do(ax.legend(handles=patches, loc="lower left", fontsize="small"))
        if where := ", ".join([*self._whereabouts(), *dict.fromkeys(self.subjects)]):
            script.do(ax.set_title(**self._text(where, "label"), loc="left"))
        if stamp := self._stamp():
            script.do(ax.set_title(**self._text(stamp, "label"), loc="right"))
        if heading := self.scene.title:
            letters = max(int(self.inches[0] * 72 / (0.85 * self.style["font.size"])), 8)
            text = self._text(textwrap.fill(heading, letters), "t")
            script.do(self.figure.suptitle(**text, fontsize="x-large"))

    def _text(self, text: str, name: str) -> dict[str, Any]:
        """Matplotlib would read what lies between two dollar signs as a formula."""
        return {name: literal(text), "parse_math": False if "$" in text else None}

    def _whereabouts(self) -> list[str]:
        """Of the plane, along each axis across which it was cut."""
        planes = [plane_of(layer, self.scene, self.workspace) for layer in self.scene.shown]
        said = []
        for grid, whole in ((plane.grid, plane.field.grid) for plane in planes):
            assert grid and whole
            names = longitude, latitude, lambda at, own=grid: levels.level_name(own, at)
            cut = [axis for axis in range(3) if grid.shape[axis] == 1 < whole.shape[axis]]
            said += [names[axis](line_of(grid, axis)[0]) for axis in reversed(cut)]
        return list(dict.fromkeys(said))

    def _stamp(self) -> str:
        source, asked = self.plane.selection.source, self.scene.annotations.timestamp
        description = self.plane.source.describe()
        if not (len(description.times) > 1 or description.time_labels if asked is None else asked):
            return ""
        own = (layer.data for layer in self.scene.shown if layer.data.source == source)
        labels = (self.workspace.load(self.scene, data).time_label for data in own)
        return " and ".join(dict.fromkeys(labels))


def saved(figure: Any, style: Any, kind: str, dpi: float | None = None) -> bytes:
    with rc_context(style), np.errstate(invalid="ignore"):
        figure.savefig(buffer := BytesIO(), format=kind, dpi=dpi or "figure")
    return buffer.getvalue()


def _group(layer: Layer) -> Any:
    if isinstance(layer, Isosurface) and not layer.name:
        return layer.data, layer.color, layer.colormap, layer.opacity
    return layer.id
