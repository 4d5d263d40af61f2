"""What the marks show and how they look."""

from typing import Literal

from pydantic import Field

from ocula.actions.figure.edit import Edit, MarkAction, Names, settings
from ocula.actions.figure.shaping import Shape, current_shape, shape_for
from ocula.analysis.tables import match_levels
from ocula.errors import Refusal
from ocula.ggplot.recipes import MAIN_PARTS, compose
from ocula.ggplot.recipes.palettes import find_palette
from ocula.state.base import Color, Opacity
from ocula.state.colors import color_name
from ocula.state.figure.expressions import Scalar
from ocula.state.figure.grammar import Facets, LineType, Part
from ocula.state.figure.grammar import Shape as PointShape
from ocula.state.figure.intent import Colors, Ordering, Role, Style
from ocula.state.figure.recipes import Bar, ErrorKind, Line
from ocula.wording import listing

_FIELDS: dict[str | None, dict[Role, str]] = {
    "volcano": {"x": "effect", "y": "p"},
    "ma": {"x": "mean", "y": "effect"},
    "manhattan": {"x": "position", "y": "p"},
    "enrichment": {"x": "ratio", "y": "term", "size": "count"},
    "survival": {"x": "time"},
    "forest": {"x": "estimate", "y": "term"},
    "qq": {"y": "column"},
}
"""The recipes that keep the columns of some roles themselves."""


def role_of(edit: Edit, axis: Role) -> Role:
    """Users name the axes as they see them; a flipped plot's x runs up the page."""
    flipped = edit.figure.coordinates.kind == "flip"
    return {"x": "y", "y": "x"}.get(axis, axis) if flipped else axis  # type: ignore[return-value]


def _unpaint(edit: Edit) -> None:
    """Colours by a column replace one colour for all."""
    main = ("marks", MAIN_PARTS.get(edit.kind or ""))
    styles = edit.intent.styles
    edit.merge("styles", {part: styles[part].but(color=None) for part in styles if part in main})


class MapColumn(MarkAction):
    """Shows a column as an axis, colour, size, shape, opacity or line type; with none, stops."""

    words = ("colour by", "color by", "fill by", "size by", "shape by", "group by", "on the x axis")
    examples = ("colour the points by response", "put KRAS on the y axis", "size by count")

    role: Role
    column: str | None = None

    def change(self, edit: Edit) -> str:
        role, recipe = role_of(edit, self.role), edit.intent.recipe
        word = {"x": "the x axis", "y": "the y axis", "color": "colour", "alpha": "opacity"}
        shown_as = word.get(self.role, self.role)
        if self.column is None:
            edit.merge("mapping", {role: None})
            return f"No column is shown as {shown_as} now."
        field = _FIELDS.get(edit.kind, {}).get(role)
        sideways = edit.kind in ("histogram", "density", "ridgeline")
        if recipe and field:
            column = self.column if self.column in edit.data else None
            column = column or edit.column(self.column, edit.columns)
            if not edit.columns[column].made:
                edit.amend("recipe", **{field: column})
        elif (
            role == ("x" if sideways else "y")
            and current_shape(edit).value
            and edit.kind != "heatmap"
        ):
            column = self._swap_values(edit, role, self.column)
        else:
            column = edit.column(self.column)
            if column != edit.shown(role):
                self._forget(edit, role)
            edit.merge("mapping", {role: column})
        if role == "color":
            _unpaint(edit)
        return f"Showed {column} as {shown_as}."

    def _swap_values(self, edit: Edit, role: Role, text: str) -> str:
        old = current_shape(edit)
        shape: Shape = old if text == old.value else shape_for(edit, [text])
        if shape != old:
            self._forget(edit, role)
            edit.update(preparation=shape.preparation, series=shape.series, late_filters=())
            data, mapping = edit.prepared, edit.intent.mapping
            edit.update(mapping={r: c for r, c in mapping.items() if c is None or c in data})
            edit.merge("mapping", {role: shape.value})
        return str(shape.value)

    def _forget(self, edit: Edit, role: Role) -> None:
        if edit.shown(role):
            edit.update(scales={r: scale for r, scale in edit.intent.scales.items() if r != role})
            if role == "color":
                edit.amend("colors", levels={})


class SetFacets(MarkAction):
    """One small plot for each value of `by`, or a grid of `rows` and `columns`."""

    words = ("facet", "facets", "faceted", "split by", "panel for each", "small multiples")
    examples = ("facet by sex", "facet by gene with free y axes", "remove the facets")

    by: Names = ()
    rows: Names = ()
    columns: Names = ()
    scales: Literal["fixed", "free", "free_x", "free_y"] | None = None
    ncol: int | None = Field(default=None, gt=0)
    nrow: int | None = Field(default=None, gt=0)
    remove: bool = False

    def change(self, edit: Edit) -> str:
        if self.remove:
            edit.update(facets=None)
            return "Removed the facets."
        by, rows, columns = (
            tuple(dict.fromkeys(map(edit.column, names)))
            for names in (self.by, self.rows, self.columns)
        )
        if len(by) == 2 and not (self.ncol or self.nrow):
            by, rows, columns = (), by[:1], by[1:]
        facets = Facets(wrap=by, rows=rows, columns=columns)
        if not facets.by:
            facets = edit.intent.facets or edit.figure.facets or facets
        if not facets.by:
            groups = listing(edit.prepared.groupings or edit.prepared.named(), "or")
            raise Refusal(f"The plot has no facets yet. Facet by which column: {groups}?")
        if self.ncol or self.nrow:
            facets = facets.but(wrap=facets.by, rows=(), columns=(), ncol=self.ncol, nrow=self.nrow)
        edit.update(facets=facets.but(**self.given("scales")))
        return f"Faceted by {listing(facets.by)}."


class SetColors(MarkAction):
    """The colours of a mapped column: for named categories, in order, or from a palette."""

    words = ("palette", "colours", "colors", "colour scheme", "colormap", "gradient")
    examples = ("blue for Responder and orange for Non-responder", "use the viridis palette")

    levels: dict[str, Color] = Field(default_factory=dict)
    colors: tuple[Color, ...] = ()
    """For the categories in their order, or from low values to high."""
    palette: str | None = None
    reverse: bool | None = None
    midpoint: float | None = None

    def change(self, edit: Edit) -> str:
        if (
            len(self.colors) == 1
            and not self.levels
            and edit.kind not in ("heatmap", "correlation")
        ):
            return StylePart(color=self.colors[0]).change(edit)
        colors = edit.intent.colors
        if self.palette or self.colors:
            palette = find_palette(self.palette) if self.palette else None
            colors = Colors(palette=palette, sequence=self.colors, midpoint=colors.midpoint)
        levels = self._levels(edit)
        edit.update(
            colors=colors.but(levels=colors.levels | levels, **self.given("reverse", "midpoint"))
        )
        _unpaint(edit)
        if levels:
            return (
                f"Coloured {listing(f'{name} {color_name(own)}' for name, own in levels.items())}."
            )
        return f"Used the {colors.palette} palette." if self.palette else "Changed the colours."

    def _levels(self, edit: Edit) -> dict[str, Color]:
        if not self.levels:
            return {}
        wanted, shown = dict(self.levels), edit.shown("color")
        if edit.kind in ("volcano", "ma") and not edit.intent.mapping.get("color"):
            if color := wanted.pop("significant", None):
                wanted = {"Up": color, "Down": color} | wanted
            classes = ["Up", "Down", "Not significant"]
            return {
                edit.one(text, match_levels(text, classes), "class", classes): color
                for text, color in wanted.items()
            }
        column = edit.holder(
            list(wanted), [edit.intent.mapping.get("color"), shown, edit.shown("x")]
        )
        if column != shown:
            edit.merge("mapping", {"color": column})
        return {edit.level_name(column, text): color for text, color in wanted.items()}


class StylePart(MarkAction):
    """Gives one part of the plot a fixed look. `size` is in mm, for text in points."""

    words = ("colour", "color", "size", "opacity", "alpha", "transparent", "dashed", "thicker")
    examples = ("make the points red", "point size 2 and alpha 0.5", "text labels are black")

    part: Part = "marks"
    color: Color | None = None
    outline: Color | None = None
    size: float | None = Field(default=None, gt=0, le=100)
    factor: float | None = Field(default=None, gt=0, le=20)
    """Larger or smaller, by this much."""
    opacity: Opacity | None = None
    shape: PointShape | None = None
    line_type: LineType | None = None
    width: float | None = Field(default=None, gt=0, le=20)
    """Of lines in mm; of bars, boxes and violins as a share of the room they have."""
    face: Literal["plain", "bold", "italic"] | None = None
    jitter: float | None = Field(default=None, ge=0, le=1)

    def change(self, edit: Edit) -> str:
        changes = self.given(*Style.model_fields)
        part = _drawn_as(edit, self.part)
        style = edit.intent.styles.get(part, Style())
        said = settings(changes)
        if self.size or self.factor:
            changes["factor"] = self.factor and self.factor * (style.factor or 1)
        edit.merge("styles", {part: style.but(**changes)})
        if part != "marks" and all(layer.part != part for layer in edit.figure.layers):
            edit.merge("parts", {part: True})
        return f"Styled the {part.replace('_', ' ')}: {said}."


_ALIKE: dict[Part, tuple[Part, ...]] = {
    "lines": ("fit", "reference_lines", "thresholds", "density"),
    "reference_lines": ("thresholds",),
    "thresholds": ("reference_lines",),
    "labels": ("values",),
    "values": ("labels",),
    "text": ("labels", "values"),
    "bars": ("boxes",),
    "p_value": ("brackets", "correlation"),
    "band": ("error_bars",),
    "error_bars": ("band",),
    "circles": ("points",),
}


def _drawn_as(edit: Edit, part: Part) -> Part:
    """In a scatter plot with a fit, "the line" is the fit."""
    if part == "marks":
        return MAIN_PARTS.get(edit.kind or "", part)
    drawn = {layer.part for layer in edit.figure.layers}
    return next((one for one in (part, *_ALIKE.get(part, ())) if one in drawn), part)


class ShowPart(MarkAction):
    """Adds or removes a part of the plot, such as its points, risk table or value labels."""

    words = ("add", "show", "overlay", "hide", "remove", "no", "without")
    examples = ("add the individual points", "no risk table", "hide the outliers")

    part: Part
    shown: bool = True

    def change(self, edit: Edit) -> str:
        part = self.part if self.shown else _drawn_as(edit, self.part)
        edit.merge("parts", {part: self.shown})
        if not self.shown:
            held = {"reference_lines": "lines", "highlight": "highlights", "text": "texts"}
            edit.update(**{field: () for name, field in held.items() if name == part})
            if part in ("labels", "extra"):
                edit.update(**{"labelling": None} if part == "labels" else {"layers": ()})
            if edit.kind and not compose(edit.figure, edit.workspace).layers:
                raise Refusal(f"Without the {part} there would be nothing to see.")
        return f"{'Showed' if self.shown else 'Left out'} the {part.replace('_', ' ')}."


class SetErrorBars(MarkAction):
    """Error bars about each mean: SD, standard error, 95% interval, quartiles or range."""

    words = ("error bars", "standard deviation", "standard error", "sem", "confidence interval")
    examples = ("add error bars showing the standard deviation",)

    kind: ErrorKind | None = None
    columns: Names = Field(default=(), max_length=2)
    """In a table of summaries, the column of errors, or those of the lower and upper ends."""

    def change(self, edit: Edit) -> str:
        columns = tuple(edit.column(name, number=True) for name in self.columns)
        if self.kind or columns:
            edit.update(error=self.kind, error_columns=columns)
        edit.merge("parts", {"error_bars": True})
        if edit.kind and not isinstance(edit.intent.recipe, Bar | Line):
            edit.merge("parts", {"mean": True})
        return "Added error bars."


class OrderLevels(MarkAction):
    """The order of a column's categories; with no column, of those along the axis."""

    words = ("order", "reorder", "sort", "reverse the order", "alphabetical")
    examples = ("order the boxes by median", "order the stages III, II, I")

    column: str | None = None
    how: Literal["natural", "listed", "value", "count", "alphabetical", "table", "reverse"] = (
        "value"
    )
    levels: tuple[Scalar, ...] = ()
    """These come first, in this order."""
    by: str | None = None
    """For `value`, a column other than the plotted one."""
    descending: bool = False

    def change(self, edit: Edit) -> str:
        shown = [edit.shown("x"), edit.shown("y"), edit.shown("color")]
        column = edit.maybe(self.column) or (
            edit.holder(self.levels, shown) if self.levels else None
        )
        column = column or next((name for name in shown if name and edit.is_ordered(name)), None)
        if column is None:
            raise Refusal("The plot has no categories to put in order; name a column.")
        by = edit.maybe(self.by)
        if self.levels:
            levels = tuple(dict.fromkeys(edit.level_name(column, level) for level in self.levels))
            order = Ordering(how="listed", levels=levels)
        elif self.how == "reverse":
            order = edit.intent.orders.get(column, Ordering(how="default"))
            order = order.but(descending=not order.descending)
        elif by == column:
            order = Ordering(how="natural", descending=self.descending)
        else:
            order = Ordering(how=self.how, by=by, descending=self.descending)
        edit.merge("orders", {column: order})
        if order.how in ("value", "count"):
            first = "largest" if order.descending else "smallest"
            return f"Ordered {column} by {order.by or order.how}, {first} first."
        return f"Reordered {column}."
