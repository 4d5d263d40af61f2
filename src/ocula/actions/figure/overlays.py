"""What is drawn over a plot: labels, fits, tests, lines and notes."""

import math
from typing import Literal

from pydantic import Field

from ocula.actions.figure.edit import Edit, MarkAction, Names
from ocula.actions.figure.marks import role_of
from ocula.analysis.tables.usual import is_p_value, usual_column
from ocula.errors import Refusal
from ocula.state.base import Color
from ocula.state.figure import Column, Expression, recipes
from ocula.state.figure.expressions import Scalar, in_words
from ocula.state.figure.grammar import Aesthetic, Layer, LineType, Part
from ocula.state.figure.intent import (
    Association,
    Fit,
    Highlight,
    Labelling,
    ReferenceLine,
    Style,
    Text,
)
from ocula.state.figure.steps import Correction, Method, Test
from ocula.wording import listing, number


def _restyle(edit: Edit, part: Part, **changes: object) -> None:
    if changes:
        edit.merge("styles", {part: edit.intent.styles.get(part, Style()).but(**changes)})


class LabelPoints(MarkAction):
    """Names points, with labels that keep clear of each other: the top few, some, or all."""

    words = ("label", "labels", "annotate", "name")
    examples = ("label the top 5 up and down genes", "label TP53 and EGFR", "label the samples")

    column: str | None = None
    """What the labels say; by default the column that names the rows."""
    top: int | None = Field(default=None, gt=0)
    by: Expression | str | None = None
    """What `top` ranks by; by default significance, or else the y axis."""
    largest: bool | None = None
    direction: Literal["each", "up", "down", "overall"] | None = None
    """In a volcano or MA plot, among which significant genes `top` counts."""
    where: Expression | None = None
    names: Names = ()
    boxed: bool | None = None
    color: Color | None = None

    def change(self, edit: Edit) -> str:
        labelling, column = edit.intent.labelling or Labelling(), edit.maybe(self.column)
        if self.top or self.where is not None or self.by is not None or self.direction:
            by = None if self.by is None else edit.formula(self.by)
            is_p = isinstance(by, Column) and is_p_value(by.column)
            labelling = labelling.but(
                top=self.top or (None if self.where is not None else labelling.top),
                by=by,
                largest=not is_p if self.largest is None else self.largest,
                direction=self.direction,
                where=None if self.where is None else edit.resolve(self.where),
            )
        if self.names:
            holder, names = edit.rows_named(self.names)
            column, labelling = column or holder, labelling.but(names=names)
        edit.update(labelling=labelling.but(**self.given("boxed")))
        edit.merge("parts", {"labels": True})
        edit.merge("mapping", {"label": column} if column else {})
        _restyle(edit, "labels", **self.given("color"))
        return "Added labels."


class HighlightPoints(MarkAction):
    """Draws some rows in a colour of their own."""

    words = ("highlight", "emphasise", "emphasize", "mark")
    examples = ("highlight TP53 in green", "highlight points with age over 70")

    where: Expression | None = None
    names: Names = ()
    color: Color | None = None

    def change(self, edit: Edit) -> str:
        if self.where is None and not self.names:
            raise Refusal("Say which rows to highlight.")
        where = edit.rows_named(self.names)[1] if self.where is None else edit.resolve(self.where)
        others = (one for one in edit.intent.highlights if one.where != where)
        edit.update(highlights=(*others, Highlight(where=where, color=self.color)))
        edit.merge("parts", {"highlight": True})
        return f"Highlighted the rows where {in_words(where)}."


class AddFit(MarkAction):
    """A fitted line or curve through the points, with its 95% confidence band."""

    words = ("regression line", "trend line", "trendline", "fit", "loess", "smooth", "best fit")
    examples = ("add a regression line", "add a loess curve without the band")

    method: Literal["linear", "loess", "quadratic", "cubic"] = "linear"
    per_group: bool | None = None
    """By default there is one fit for each colour."""
    band: bool | None = None
    color: Color | None = None
    line_type: LineType | None = None

    def change(self, edit: Edit) -> str:
        edit.update(fit=Fit(method=self.method, per_group=self.per_group))
        edit.merge("parts", {"fit": True} | ({} if self.band is None else {"band": self.band}))
        _restyle(edit, "fit", **self.given("color", "line_type"))
        return f"Added a {self.method} fit."


class AddCorrelation(MarkAction):
    """Writes the correlation and its p-value on a scatter plot, or R² and the line's equation."""

    words = ("correlation coefficient", "pearson", "spearman", "r squared", "r2", "equation")
    examples = ("show the Spearman correlation", "add the equation and R²")

    method: Method | None = None
    shows: tuple[Literal["correlation", "r_squared", "equation"], ...] = ("correlation",)

    def change(self, edit: Edit) -> str:
        old = edit.intent.association
        kept = old.shows if edit.intent.parts.get("correlation") else ()
        shows = tuple(dict.fromkeys([*kept, *self.shows])) or old.shows
        edit.update(association=Association(method=self.method or old.method, shows=shows))
        edit.merge("parts", {"correlation": True})
        return f"Wrote the {listing(one.replace('r_squared', 'R²') for one in shows)} on the plot."


class CompareGroups(MarkAction):
    """Significance brackets between groups, with the test and its correction named beneath."""

    words = ("significance", "p-values", "t-test", "wilcoxon", "mann-whitney", "anova", "stars")
    examples = ("add significance brackets", "paired t-test of each time against baseline")

    test: Test | None = None
    pairs: tuple[tuple[str, str], ...] = ()
    reference: str | None = None
    """A group to compare each of the others with."""
    group: str | None = None
    """The column whose groups are compared, where both the axis and the colours have some."""
    paired: bool | None = None
    subject: str | None = None
    """The column that pairs the rows."""
    correction: Correction | None = None
    stars: bool | None = None
    hide_ns: bool | None = None

    def change(self, edit: Edit) -> str:
        if edit.kind == "survival":
            edit.merge("parts", {"p_value": True})
            return "Compared the curves by the log-rank test."
        changes = self.given("test", "correction", "stars", "hide_ns")
        named = [*(name for pair in self.pairs for name in pair), *filter(None, [self.reference])]
        shown = [edit.shown("x"), edit.shown("color")]
        if group := edit.maybe(self.group) or (edit.holder(named, shown) if named else None):
            changes["group"] = group
            changes["reference"] = self.reference and edit.level_name(group, self.reference)
            changes["pairs"] = [[edit.level_name(group, n) for n in pair] for pair in self.pairs]
        if self.paired is False:
            changes["subject"] = None
        elif self.paired or self.subject:
            changes["subject"] = edit.maybe(self.subject) or self._subject(edit)
        edit.amend("comparison", **changes)
        edit.merge("parts", {"brackets": True})
        return "Compared the groups."

    def _subject(self, edit: Edit) -> str:
        data = edit.prepared
        if found := usual_column("subject", data.named()) or edit.data.identifier:
            return found
        raise Refusal(f"Which column pairs the rows: {listing(data.named(), 'or')}?")


class AddReferenceLine(MarkAction):
    """A line at a value: on axis `y` a horizontal one, on `x` a vertical one, or the diagonal."""

    words = ("horizontal line", "vertical line", "reference line", "diagonal", "identity line")
    examples = ("add a dashed horizontal line at 8", "vertical line at the median")

    axis: Literal["x", "y", "diagonal"] | None = None
    at: float | Literal["mean", "median"] = 0
    column: str | None = None
    """The column that `at` is a value of. A p-value is placed on a −log10 axis."""
    label: str | None = None
    color: Color | None = None
    line_type: LineType | None = None

    def change(self, edit: Edit) -> str:
        recipe, column, at = edit.intent.recipe, edit.maybe(self.column), self.at
        style = self.given("color", "line_type")
        axis: str | None = self.axis
        if self.axis in ("x", "y"):
            axis = role_of(edit, self.axis)
        is_p = column is not None and column in edit.data and is_p_value(column)
        if edit.kind in ("volcano", "manhattan") and is_p and not isinstance(at, str):
            if not 0 < at <= 1:
                raise Refusal("A p-value lies between 0 and 1.")
            if column != getattr(recipe, "p", None):
                edit.amend("recipe", p=column)
            axis, at = "y", -math.log10(at)
        elif axis is None:
            on_x = column == edit.shown("x") if column else edit.kind in ("histogram", "density")
            axis = "x" if on_x else "y"
        if self._is_threshold(recipe, axis, at) and not self.label:
            edit.merge("parts", {"thresholds": True})
            _restyle(edit, "thresholds", **style)
        else:
            line = ReferenceLine(axis=axis, at=at, label=self.label, style=Style(**style))
            others = (one for one in edit.intent.lines if (one.axis, one.at) != (axis, at))
            edit.update(lines=(*others, line))
            edit.merge("parts", {"reference_lines": True})
        if axis == "diagonal":
            return "Added the line y = x."
        return f"Drew a line at {f'the {at}' if isinstance(at, str) else number(float(self.at))}."

    @staticmethod
    def _is_threshold(recipe: object, axis: str, at: float | str) -> bool:
        if isinstance(at, str) or not isinstance(recipe, recipes.Differential | recipes.Manhattan):
            return False
        if axis == "y" and recipe.kind != "ma":
            return math.isclose(at, -math.log10(recipe.cutoff), abs_tol=0.005)
        effect_axis = "y" if recipe.kind == "ma" else "x"
        return axis == effect_axis and abs(at) == getattr(recipe, "effect_cutoff", None)


class AddText(MarkAction):
    """Writes a note in the plot, at a point or at an edge (`start` or `end` of an axis)."""

    words = ("text", "note", "annotation", "write")
    examples = ('write "n = 100" in the top left corner',)

    text: str = Field(min_length=1, max_length=500)
    x: float | Literal["start", "end"] = "start"
    y: float | Literal["start", "end"] = "end"

    def change(self, edit: Edit) -> str:
        x, y = (self.x, self.y) if role_of(edit, "x") == "x" else (self.y, self.x)
        edit.update(texts=(*edit.intent.texts, Text(text=self.text, x=x, y=y)))
        edit.merge("parts", {"text": True})
        return f"Wrote “{self.text}” in the plot."


class ShowCounts(MarkAction):
    """How many rows each group has, such as the up and down genes; with no place, on the plot."""

    words = ("counts", "numbers of", "sample size", "n per group", "how many")
    examples = ("show the numbers of up- and down-regulated genes in the title", "show n per group")

    place: Literal["title", "subtitle", "legend"] | None = None

    def change(self, edit: Edit) -> str:
        edit.update(counts_in=self.place)
        edit.merge("parts", {"counts": True})
        return f"Put the counts in the {self.place or 'plot'}."


class AddGeom(MarkAction):
    """Adds a layer of the grammar. Its x and y are the plot's unless `mapping` names others."""

    words = ("layer", "geom")
    examples = ("add a layer of steps",)

    geom: Literal[
        "point", "line", "path", "step", "area", "errorbar", "linerange", "ribbon", "text"
    ]
    mapping: dict[Aesthetic, str] = Field(default_factory=dict)
    color: Color | None = None
    size: float | None = Field(default=None, gt=0, le=100)

    def change(self, edit: Edit) -> str:
        mapping = {aesthetic: edit.column(text) for aesthetic, text in self.mapping.items()}
        ranged = self.geom in ("errorbar", "linerange", "ribbon")
        needs = ("ymin", "ymax") if ranged else ("label",) if self.geom == "text" else ()
        if absent := [name for name in needs if name not in mapping]:
            raise Refusal(f"A layer of {self.geom} needs a column for {listing(absent)}.")
        parameters: dict[str, Scalar] = {}
        if self.color:
            parameters["fill" if self.geom in ("area", "ribbon") else "color"] = self.color
        if self.size:
            parameters["size" if self.geom in ("point", "text") else "linewidth"] = self.size
        layer = Layer(geom=self.geom, mapping=mapping, parameters=parameters)
        edit.update(layers=(*edit.intent.layers, layer))
        edit.merge("parts", {"extra": True})
        return f"Added a layer of {self.geom}."
