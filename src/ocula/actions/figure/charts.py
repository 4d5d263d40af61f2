"""The everyday plots. Asked for again with no columns, a plot keeps those that it has."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from ocula.actions.figure.edit import Edit, FigureAction, Names
from ocula.actions.figure.shaping import (
    Shape,
    are_rows,
    current_shape,
    grouping,
    means_series,
    only_measurement,
    shape_for,
    start,
)
from ocula.analysis.tables import match_columns
from ocula.analysis.tables.usual import usual_column
from ocula.errors import Refusal
from ocula.ggplot.recipes import NAMES
from ocula.state.figure import recipes
from ocula.state.figure.intent import Role
from ocula.state.figure.recipes import BarLayout, ErrorKind, Statistic
from ocula.wording import listing


class Plot(FigureAction):
    color: str | None = None
    """A column to colour by."""

    def options(self, edit: Edit, recipe: type, keep: bool, *names: str) -> dict[str, Any]:
        """The recipe's options as given, over those that it has if it is being adjusted."""
        old = edit.intent.recipe
        return (dict(old) if keep and old and type(old) is recipe else {}) | self.given(*names)


class PlotScatter(Plot):
    """A point for each row, placed by two columns; with `size`, a bubble plot."""

    words = ("scatter plot", "scatterplot", "scatter", "bubble plot", "bubble chart", "xy plot")
    examples = ("scatter plot of EGFR versus KRAS", "plot weight against age, coloured by sex")

    x: str | None = None
    y: Names = ()
    size: str | None = None
    shape: str | None = None

    def change(self, edit: Edit) -> str:
        data = edit.data
        shape = shape_for(edit, self.y) if self.y else current_shape(edit)
        x = grouping(edit, self.x, shape) or edit.intent.mapping.get("x")
        if x is None or shape.value is None or (x == shape.value and not self.x):
            free = [name for name in data.measurements if name not in (x, shape.value)]
            if len(free) != (x is None) + (shape.value is None) or not free:
                numbers = listing(data.named("number")) or "none"
                raise Refusal(f"A scatter plot needs two columns. The numeric ones: {numbers}.")
            x, shape = x or free[0], shape if shape.value else Shape(free[-1])
        others: dict[Role, str | None] = {
            "color": self.color,
            "size": self.size,
            "shape": self.shape,
        }
        mapping = {role: grouping(edit, text, shape) for role, text in others.items()}
        return start(edit, recipes.Scatter(), {"x": x, "y": shape.value, **mapping}, shape)


class PlotLine(Plot):
    """Lines along x. Repeated x values are averaged, unless `group` names each line's rows."""

    words = ("line plot", "line chart", "line graph", "time course", "time series", "area chart")
    examples = ("line plot of activity over time by treatment", "one line for each patient")

    x: str | None = None
    y: Names = ()
    group: str | None = None
    statistic: Statistic | None = None
    error: ErrorKind | None = None
    area: bool | None = None

    def change(self, edit: Edit) -> str:
        data = edit.data
        shape = shape_for(edit, self.y) if self.y else current_shape(edit)
        x = grouping(edit, self.x, shape) or (None if self.y else edit.intent.mapping.get("x"))
        x = x or next(iter(data.named("date")), None) or usual_column("time", data.named())
        if x is None:
            raise Refusal(f"Which column goes along the line: {listing(data.named(), 'or')}?")
        if shape.value is None and self.statistic != "count":
            shape = only_measurement(edit, "line plot", [x])
        recipe = recipes.Line(**self.options(edit, recipes.Line, not self.y, "statistic", "area"))
        color, group = grouping(edit, self.color, shape), grouping(edit, self.group, shape)
        says = start(
            edit, recipe, {"x": x, "y": shape.value, "color": color, "group": group}, shape
        )
        _set_error(edit, self.error)
        return says


class ByGroup(Plot):
    """Values (`y`) for each group (`x`). Given the other way round, the plot is horizontal."""

    x: str | None = None
    y: Names = ()
    """Several columns, or a word such as "expression" for all of a kind, are stacked."""
    horizontal: bool | None = None

    def sort_out(self, edit: Edit, counts: bool) -> tuple[str | None, Shape, bool | None]:
        """The groups, the values, and whether the plot lies on its side."""
        x, y, horizontal = self.x, self.y, self.horizontal
        if x and len(y) < 2 and _is_values(edit, x) and not (y and _is_values(edit, y[0])):
            if y and horizontal is None:
                horizontal = True
            y, x = (x,), (y[0] if y else None)
        elif not x and len(y) == 1 and counts and not _is_values(edit, y[0]):
            x, y = y[0], ()
        if not y and (means_series(edit, x) or means_series(edit, self.color)):
            y = ("all",)
        if y or (x and counts):
            shape = shape_for(edit, y)
            return grouping(edit, x, shape), shape, horizontal
        shape = current_shape(edit)
        sideways = edit.kind in ("histogram", "density", "ridgeline", "pie")
        mapping = edit.intent.mapping
        kept = mapping.get("y") if edit.kind == "ridgeline" else mapping.get("color")
        kept = kept if sideways else mapping.get("x")
        if edit.kind == "scatter" and kept and not edit.prepared.is_category(kept):
            kept = mapping.get("color")
        return grouping(edit, x, shape) or kept, shape, horizontal


def _is_values(edit: Edit, text: str) -> bool:
    data = edit.data
    names = match_columns(text, data.named()).names
    if not names:
        return not means_series(edit, text) and (text == "all" or are_rows(edit, [text]))
    return all(data.is_number(name) and not data.is_category(name) for name in names)


def _set_error(edit: Edit, error: ErrorKind | None) -> None:
    if error:
        edit.update(error=error)
        edit.merge("parts", {"error_bars": True})


def _lay(edit: Edit, horizontal: bool | None) -> None:
    if horizontal is not None:
        edit.update(flipped=horizontal)


class PlotBar(ByGroup):
    """Bars of counts, or of `y` (its mean where a group has several rows), split by `color`."""

    words: ClassVar[tuple[str, ...]] = (
        "bar chart",
        "bar plot",
        "barplot",
        "bar graph",
        "column chart",
        "lollipop",
        "bars",
    )
    examples: ClassVar[tuple[str, ...]] = (
        "bar chart of mean EGFR by stage",
        "stacked bar chart of the proportion of responders in each stage",
        "circular bar plot of TP53 for each patient",
    )

    statistic: Statistic | None = None
    layout: BarLayout | None = None
    error: ErrorKind | None = None
    circular: bool | None = None
    lollipop: bool | None = None
    kind: ClassVar[Literal["bar", "means"]] = "bar"

    def change(self, edit: Edit) -> str:
        x, shape, horizontal = self.sort_out(edit, counts=self.statistic in (None, "count"))
        color, data = grouping(edit, self.color, shape), edit.data
        if shape.value is None and (self.statistic not in (None, "count") or self.kind == "means"):
            shape = only_measurement(edit, NAMES[self.kind], [x])
        if shape.value and not edit.after(*shape.preparation).is_number(shape.value):
            color, shape = color or shape.value, Shape()
        x = x or shape.series or (None if shape.value else color)
        x = x or (data.identifier if shape.value and not color else color)
        if x is None and len(data.groupings) != 1:
            groups = listing(data.groupings or data.named(), "or")
            raise Refusal(f"Which column should the bars stand for: {groups}?")
        names = ("statistic", "layout", "circular", "lollipop")
        options = self.options(edit, recipes.Bar, not (self.x or self.y), *names)
        mapping: dict[Role, str | None] = {"x": x or data.groupings[0], "y": shape.value}
        recipe = recipes.Bar(**options | {"kind": self.kind})
        says = start(edit, recipe, {**mapping, "color": color}, shape)
        _lay(edit, horizontal)
        _set_error(edit, self.error)
        return says


class PlotMeans(PlotBar):
    """A point for each group's mean or median, with error bars."""

    words = ("mean with error bars", "point range", "means", "mean and sd", "mean and sem")
    examples = ("mean EGFR by stage with error bars",)
    kind = "means"


class PlotPie(FigureAction):
    """Shares of the rows in each category, or of the sum of `value`."""

    words = ("pie chart", "pie", "donut chart", "doughnut chart", "donut")
    examples = ("pie chart of class", "donut chart of reads by biotype")

    category: str | None = None
    value: str | None = None
    donut: bool | None = None

    def change(self, edit: Edit) -> str:
        data, mapping = edit.data, edit.intent.mapping
        category = edit.maybe(self.category, data.named())
        value = edit.column(self.value, data.named(), number=True) if self.value else None
        if category is None and edit.kind in ("pie", "bar"):
            category = mapping.get("color" if edit.kind == "pie" else "x")
            value = value or mapping.get("y")
        choices = data.groupings or data.named("text")
        if category is None and len(choices) != 1:
            raise Refusal(
                f"Which column should the slices be: {listing(choices or data.named(), 'or')}?"
            )
        category = category or choices[0]
        if value is None and len(data.named("number")) == 1 and not data.repeats([category]):
            value = data.named("number")[0]
        same = edit.kind == "pie" and mapping.get("color") == category
        recipe = recipes.Pie(**self.given("donut"))
        return start(edit, recipe, {"color": category, "y": value}, same_columns=same)


class PlotHistogram(Plot):
    """How a column's values are distributed, in bins."""

    words: ClassVar[tuple[str, ...]] = ("histogram", "distribution")
    examples: ClassVar[tuple[str, ...]] = ("histogram of age", "histogram of p-values with 40 bins")

    x: Names = ()
    bins: int | None = Field(default=None, gt=0, le=1000)
    bin_width: float | None = Field(default=None, gt=0)
    stacked: bool | None = None
    kind: ClassVar[Literal["histogram", "density"]] = "histogram"

    def change(self, edit: Edit) -> str:
        shape = shape_for(edit, self.x) if self.x else current_shape(edit)
        shape = shape if shape.value else only_measurement(edit, NAMES[self.kind])
        color = grouping(edit, self.color, shape)
        if not self.x and isinstance(edit.intent.recipe, recipes.Distribution):
            color = color or edit.intent.mapping.get("y" if edit.kind == "ridgeline" else "x")
        options = self.options(edit, recipes.Histogram, not self.x, "bins", "bin_width", "stacked")
        if self.bins:
            options["bin_width"] = None
        recipe = recipes.Histogram(**options | {"kind": self.kind})
        return start(edit, recipe, {"x": shape.value, "color": color}, shape)


class PlotDensity(PlotHistogram):
    """How a column's values are distributed, as a smooth curve."""

    words = ("density plot", "density curve", "density", "kde")
    examples = ("density plot of age by sex",)
    kind = "density"


class Spread(ByGroup):
    kind: ClassVar[Literal["box", "violin", "raincloud", "strip", "ridgeline"]]

    def change(self, edit: Edit) -> str:
        group, shape, horizontal = self.sort_out(edit, counts=False)
        shape = shape if shape.value else only_measurement(edit, NAMES[self.kind], [group])
        color = grouping(edit, self.color, shape)
        group = group or shape.series or color
        mapping: dict[Role, str | None] = {"x": group, "y": shape.value, "color": color}
        if self.kind == "ridgeline":
            mapping, horizontal = {"x": shape.value, "y": group, "color": color}, None
        if "ridgeline" in (self.kind, edit.kind) and edit.kind not in (None, self.kind):
            edit.update(scales={}, lines=(), flipped=None, parts={}, styles={})
        recipe = recipes.Distribution(kind=self.kind, notch=bool(getattr(self, "notch", False)))
        if edit.kind not in (None, self.kind):
            own = ("boxes", "violins", "outliers", "density")
            parts, styles = edit.intent.parts, edit.intent.styles
            edit.update(
                parts={part: shown for part, shown in parts.items() if part not in own},
                styles={part: style for part, style in styles.items() if part not in own},
            )
        says = start(edit, recipe, mapping, shape)
        _lay(edit, horizontal)
        return says


class PlotBox(Spread):
    """A box plot of `y` for each group `x`."""

    words = ("box plot", "boxplot", "box and whisker", "box-and-whisker plot")
    examples = ("box plot of EGFR by disease stage",)
    kind = "box"

    notch: bool = False


class PlotViolin(Spread):
    """A violin plot of `y` for each group `x`, with a slim box inside."""

    words = ("violin plot", "violin", "violins")
    examples = ("violin plot of TP53 by response",)
    kind = "violin"


class PlotRaincloud(Spread):
    """Half a violin, a box and the points, for each group `x`."""

    words = ("raincloud plot", "raincloud", "rain cloud")
    examples = ("raincloud plot of age by stage",)
    kind = "raincloud"


class PlotStrip(Spread):
    """Every value of `y` as a jittered point, for each group `x`."""

    words = ("strip plot", "strip chart", "jitter plot", "dot plot", "beeswarm", "swarm plot")
    examples = ("strip plot of weight by genotype",)
    kind = "strip"


class PlotRidgeline(Spread):
    """Density curves of the values, one above another for each group."""

    words = ("ridgeline plot", "ridgeline", "ridge plot", "joy plot", "joyplot")
    examples = ("ridgeline plot of activity by pathway",)
    kind = "ridgeline"
