"""Axes, legend, theme and the words around a plot."""

from typing import Literal

from pydantic import Field

from ocula.actions.figure.edit import Edit, FigureAction, settings
from ocula.actions.figure.marks import role_of
from ocula.errors import Refusal
from ocula.state.figure.grammar import Grid, LegendPlace, Scale, Theme, ThemeName, Transform
from ocula.state.figure.intent import Role

_Points = Field(default=None, gt=0, le=100)


def _rescale(edit: Edit, role: Role, **changes: object) -> None:
    edit.merge("scales", {role: edit.intent.scales.get(role, Scale()).but(**changes)})


class SetAxis(FigureAction):
    """An axis as it is seen (x across, y up), or the colour or size scale. "" removes a title."""

    words = ("axis", "axes", "log scale", "limits", "range", "ticks", "axis label", "xlim", "ylim")
    examples = ("log y axis", "x axis from -5 to 5", 'label the y axis "Expression"')

    axis: Literal["x", "y", "both", "values", "color", "size"] = "values"
    """`values` is the axis that shows the measurements; in a scatter plot, both."""
    title: str | None = Field(default=None, max_length=500)
    transform: Transform | None = None
    low: float | None = None
    high: float | None = None
    breaks: tuple[float, ...] | None = Field(default=None, max_length=100)
    interval: float | None = Field(default=None, gt=0)
    percent: bool | None = None
    angle: float | None = Field(default=None, ge=-90, le=90)
    shown: bool | None = None
    """Whether the tick labels are drawn."""
    reset: bool = False

    def change(self, edit: Edit) -> str:
        numeric = ("transform", "low", "high", "breaks", "interval", "percent")
        changes = self.given("title", "angle", "shown", *numeric)
        if self.low is not None and self.high is not None and self.low >= self.high:
            if self.low == self.high:
                raise Refusal("An axis needs two different ends.")
            changes |= {"low": self.high, "high": self.low}
        for role in self._roles(edit, bool(self.given(*numeric)) and self.transform != "reverse"):
            if self.reset:
                edit.merge("scales", {role: Scale()})
            _rescale(edit, role, **changes)
        name = {"both": "axes", "values": "axis", "color": "colour scale", "size": "size scale"}
        what = name.get(self.axis, f"{self.axis} axis")
        return f"Set the {what}: {settings(changes)}." if changes else f"Reset the {what}."

    def _roles(self, edit: Edit, numeric: bool) -> list[Role]:
        scales = edit.figure.scales
        axes: list[Role] = ["x", "y"]
        measured = [a for a in axes if scales.get(a, Scale()).kind != "discrete"]
        if self.axis == "both":
            return measured if numeric and measured else axes
        if self.axis == "values":
            if edit.kind in ("heatmap", "correlation"):
                return ["color"]
            if edit.kind in ("histogram", "density", "ridgeline", "forest", "enrichment", "ma"):
                return ["x"]
            return measured if edit.kind == "scatter" and self.transform else ["y"]
        role = role_of(edit, self.axis)
        if numeric and role in axes and role not in measured and len(measured) == 1:
            edit.notes.append(f"The {self.axis} axis shows categories, so that went to the other.")
            return measured
        return [role]


class SetLegend(FigureAction):
    """Where the legend goes (`none` removes it; a corner is inside the plot), and its title."""

    words = ("legend", "key")
    examples = ("legend at the bottom", "remove the legend", 'legend title "Response"')

    position: LegendPlace | None = None
    title: str | None = Field(default=None, max_length=500)
    role: Literal["color", "size", "shape", "alpha", "linetype"] | None = None
    """One legend of several, to retitle or remove."""

    def change(self, edit: Edit) -> str:
        role = self.role or "color"
        if self.title is not None:
            _rescale(edit, role, title=self.title)
        if self.role and self.position == "none":
            _rescale(edit, role, shown=False)
        elif self.position or self.title is None:
            edit.amend("theme", legend=self.position or "right")
            if self.position != "none":
                _rescale(edit, role, shown=True)
        if self.position == "none":
            return "Removed the legend."
        return f"Set the legend: {settings(self.given('position', 'title')) or 'shown'}."


class SetTheme(FigureAction):
    """ggplot2's theme, grid lines, border and type, for every panel. Sizes are in points."""

    words = ("theme", "grid lines", "gridlines", "font", "font size", "border", "bold", "centre")
    examples = ("use theme_classic()", "no grid lines", "font size 8", "centre the title")

    name: ThemeName | None = None
    grid: Grid | None = None
    border: bool | None = None
    font: str | None = Field(default=None, min_length=1, max_length=80)
    font_size: float | None = _Points
    font_factor: float | None = Field(default=None, ge=0.2, le=5)
    """Larger or smaller text, by this much."""
    title_size: float | None = _Points
    axis_title_size: float | None = _Points
    tick_size: float | None = _Points
    legend_size: float | None = _Points
    title_align: Literal["left", "center", "right"] | None = None
    title_bold: bool | None = None
    axis_title_bold: bool | None = None

    def change(self, edit: Edit) -> str:
        changes = self.given(*(name for name in Theme.model_fields if name != "legend"))
        if self.font_factor:
            size = self.font_size or edit.figure.theme.font_size or Theme.FONT_SIZE
            changes["font_size"] = min(100, round(size * self.font_factor, 1))
        edit.amend("theme", **changes)
        layout = edit.figure.layout
        others = tuple(
            panel.but(
                theme=panel.theme.but(**changes),
                intent=panel.intent.but(theme=panel.intent.theme.but(**changes)),
            )
            for panel in layout.others
        )
        edit.figure = edit.figure.but(layout=layout.but(others=others))
        return (
            f"Set the look: {settings(changes)}."
            if changes
            else "The theme is clean and plain already."
        )


class SetSubtitle(FigureAction):
    """The line beneath the title; with no text, none."""

    words = ("subtitle",)
    examples = ('subtitle "Day 7"',)

    text: str = Field(default="", max_length=1000)

    def change(self, edit: Edit) -> str:
        edit.update(subtitle=self.text)
        return "Set the subtitle." if self.text else "Removed the subtitle."


class SetCaption(FigureAction):
    """The note beneath the plot; with no text, none."""

    words = ("caption", "footnote")
    examples = ('caption "Data: GEO"',)

    text: str = Field(default="", max_length=1000)

    def change(self, edit: Edit) -> str:
        edit.update(caption=self.text)
        return "Set the caption." if self.text else "Removed the caption."


class SetCoordinates(FigureAction):
    """Lays the plot on its side, or bends it into a circle. With neither, swaps the axes."""

    words = ("flip", "horizontal", "vertical", "swap the axes", "polar", "circular")
    examples = ("flip the axes", "make it horizontal", "use polar coordinates")

    flipped: bool | None = None
    polar: bool | None = None

    def change(self, edit: Edit) -> str:
        if self.polar is not None:
            edit.update(polar=self.polar)
            if edit.kind == "bar":
                edit.amend("recipe", circular=self.polar)
            if self.flipped is None:
                return f"Used {'polar' if self.polar else 'straight'} coordinates."
        now = edit.figure.coordinates.kind == "flip"
        edit.update(flipped=not now if self.flipped is None else self.flipped)
        return "Laid the plot on its side." if edit.intent.flipped else "Stood the plot upright."
