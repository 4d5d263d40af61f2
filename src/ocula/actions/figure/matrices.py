"""Plots of many columns at once."""

from typing import Any, Literal

from pydantic import Field

from ocula.actions.figure.charts import Plot
from ocula.actions.figure.edit import Edit, FigureAction, Names
from ocula.actions.figure.shaping import (
    Shape,
    are_rows,
    columns_named,
    family,
    grouping,
    has_genes_in_rows,
    means_series,
    stack,
    stacked,
    start,
)
from ocula.analysis.tables import Data
from ocula.analysis.tables.usual import usual_column
from ocula.errors import Refusal
from ocula.state.figure import call, recipes
from ocula.state.figure.intent import Role
from ocula.state.figure.steps import Derive, Distance, Filter, Linkage, Method, Step, Widen
from ocula.wording import listing


def _numbers(edit: Edit, texts: Names, least: int, plot: str, alike: bool = True) -> list[str]:
    data = edit.data
    found = columns_named(edit, texts) if texts else family(data) if alike else data.measurements
    if len(found) < least:
        have = listing(data.named("number")) or "none"
        raise Refusal(f"A {plot} needs {least} or more numeric columns. The table's are: {have}.")
    if not texts and (unused := [name for name in data.named("number") if name not in found]):
        edit.notes.append(f"Left out {listing(unused, most=6)} (or name the columns to use).")
    return [edit.column(name, number=True) for name in found]


def _row_key(data: Data, besides: tuple[str, ...] = ()) -> str | None:
    """A column that tells the rows apart (within `besides`), with readable names if any does."""
    texts = [name for name in data.named("text") if name not in besides]
    choices = dict.fromkeys(filter(None, [usual_column("gene", texts), *texts]))
    whole = (name for name in choices if not data[name].isna().any())
    return next((name for name in whole if not data.repeats([name, *besides])), None)


class PlotHeatmap(Plot):
    """A clustered heatmap of a matrix, or tiles of `value` by `x` and `y` from a long table.

    `color` names a column to show as a strip above the heatmap.
    """

    words = ("heatmap", "heat map", "clustered heatmap", "clustermap", "tile plot")
    examples = (
        "clustered heatmap of the 30 most variable genes",
        "heatmap of mean activity by pathway and treatment",
    )

    columns: Names = ()
    """The matrix's columns, or the names of its rows."""
    x: str | None = None
    y: str | None = None
    value: str | None = None
    scale: Literal["rows", "columns", "none"] | None = None
    cluster: Literal["both", "rows", "columns", "none"] | None = None
    top: int | None = Field(default=None, gt=1, le=5000)
    """How many of the most variable rows to keep."""
    log: bool | None = None
    distance: Distance | None = None
    linkage: Linkage | None = None

    def change(self, edit: Edit) -> str:
        names = ("scale", "cluster", "top", "log", "distance", "linkage")
        intent, old = edit.intent, edit.intent.recipe
        if isinstance(old, recipes.Heatmap) and not (
            self.columns or self.x or self.y or self.value
        ):
            edit.update(recipe=old.but(**self.given(*names)))
            if self.color:
                edit.merge("mapping", {"color": edit.column(self.color, edit.prepared.named())})
            return "Changed the heatmap."
        x, y, shape = self._layout(edit)
        data = edit.after(*shape.preparation)
        symbols = usual_column("gene", data.named("text"))
        named = symbols not in (None, x, y) and data.is_constant(str(symbols), y)
        recipe = recipes.Heatmap(
            value=shape.value, names=symbols if named else None, **self.given(*names)
        )
        mapping: dict[Role, str | None] = {
            "x": x,
            "y": y,
            "color": grouping(edit, self.color, shape),
        }
        same = edit.kind == "heatmap" and (x, y) == (intent.mapping["x"], intent.mapping["y"])
        return start(edit, recipe, mapping, Shape(shape.value, shape.preparation), same)

    def _layout(self, edit: Edit) -> tuple[str, str, Shape]:
        data, long = edit.data, stacked(edit)
        x, y = (
            None if means_series(edit, text) else edit.maybe(text, data.named())
            for text in (self.x, self.y)
        )
        steps: list[Step] = []
        columns = self.columns or ((self.value,) if self.value else ())
        if columns and are_rows(edit, columns):
            steps, columns = [Filter(keep=edit.rows_named(columns)[1])], ()
        numbers = columns_named(edit, columns) or ([long.values_to] if long else [])
        if long and numbers == [long.values_to]:
            x = x or long.names_to
            y = y if y and y != usual_column("gene", [y]) else _row_key(data, (long.names_to,))
        elif not (x or y) and len(numbers or data.measurements) == 1 and len(data.groupings) == 2:
            y, x = data.groupings
            numbers = numbers or data.measurements
        if x and y and len(numbers) < 2:
            value = edit.column(numbers[0], number=True) if numbers else None
            return x, y, Shape(value, tuple(steps))
        step = stack(data, _numbers(edit, tuple(numbers), 2, "heatmap"))
        rows = x or y or _row_key(data)
        if rows is None or (rows == data.identifier and data.repeats([rows])):
            rows = _row_key(data) or data.fresh("row")
        if rows not in data:
            steps.append(Derive(name=rows, value=call("rank")))
        shape = Shape(step.values_to, (*steps, step))
        if x or (step.names_to == "gene" and not y):
            return rows, step.names_to, shape
        return step.names_to, rows, shape


class PlotCorrelation(FigureAction):
    """The correlation between each pair of numeric columns, as tiles."""

    words = ("correlation matrix", "correlation heatmap", "correlogram", "correlation plot")
    examples = ("correlation matrix", "Spearman correlation heatmap of age, size and nodes")

    columns: Names = ()
    method: Method | None = None
    cluster: bool | None = None
    triangle: Literal["full", "lower", "upper"] | None = None
    log: bool | None = None

    def change(self, edit: Edit) -> str:
        options, old = self.given("method", "cluster", "triangle", "log"), edit.intent.recipe
        if isinstance(old, recipes.Correlation) and not self.columns:
            edit.update(recipe=old.but(**options))
            return "Changed the correlation matrix."
        long, shape = stacked(edit), Shape()
        if long and not self.columns and (key := _row_key(edit.data, (long.names_to,))):
            widen = Widen(ids=(key,), names_from=long.names_to, values_from=long.values_to)
            columns, shape = list(edit.data.levels(long.names_to)), Shape(None, (widen,))
        else:
            columns = _numbers(edit, self.columns, 2, "correlation matrix", alike=False)
        if len(columns) > 200:
            raise Refusal(f"{len(columns):,} columns are too many to correlate; name up to 200.")
        return start(edit, recipes.Correlation(columns=tuple(columns), **options), {}, shape)


class PlotPca(Plot):
    """The samples on two principal components. In an expression matrix, samples are columns."""

    words = ("pca", "pca plot", "principal component analysis", "principal components")
    examples = ("PCA coloured by response", "PCA of the samples, PC2 against PC3")

    columns: Names = ()
    shape: str | None = None
    components: tuple[int, int] | None = None
    scale: bool | None = None
    top: int | None = Field(default=None, gt=1)
    """How many of a matrix's most variable features to use."""
    log: bool | None = None

    def change(self, edit: Edit) -> str:
        options, old = self.given("components", "scale", "top", "log"), edit.intent.recipe
        data, long, shape = edit.data, stacked(edit), Shape()
        where: dict[str, Any] = {}
        same = isinstance(old, recipes.Pca) and not self.columns
        if isinstance(old, recipes.Pca) and same:
            where, shape = dict(old), Shape(None, edit.intent.preparation)
        elif long and (feature := _row_key(data, (long.names_to,))):
            where = {"long": (long.names_to, feature, long.values_to)}
        elif has_genes_in_rows(data) and (feature := _row_key(data)):
            step = stack(data, _numbers(edit, self.columns, 3, "PCA"))
            where, shape = {"long": (step.names_to, feature, step.values_to)}, Shape(None, (step,))
        else:
            where = {"columns": tuple(_numbers(edit, self.columns, 2, "PCA"))}
        mapping: dict[Role, str | None] = {
            "color": grouping(edit, self.color, shape),
            "shape": grouping(edit, self.shape, shape),
        }
        return start(edit, recipes.Pca(**where | options), mapping, shape, same)


class PlotVenn(FigureAction):
    """The overlap of two to four sets: yes/no columns, lists of items, or an item and its set."""

    words = ("venn diagram", "venn", "overlap")
    examples = ("Venn diagram", "Venn diagram of liver, kidney and heart")

    columns: Names = ()
    """The columns, or the names of the sets in a table of items and sets."""

    def change(self, edit: Edit) -> str:
        data, texts, shape = edit.data, self.columns, Shape()
        if texts and are_rows(edit, texts):
            texts, shape = (), Shape(None, (Filter(keep=edit.rows_named(texts)[1]),))
        data = edit.after(*shape.preparation)
        columns = [edit.column(text, data.named()) for text in texts]
        flags = [name for name in columns or data.named() if _is_flag(data, name)]
        lists = [name for name in columns or data.named("text") if name not in flags]
        sets = [name for name in lists if name in data.groupings]
        items = [name for name in data.named("text") if name not in data.groupings]
        if len(flags) >= 2 and len(flags) >= len(columns):
            recipe = recipes.Venn(shape="flags", columns=tuple(flags))
        elif len(sets) == 1 and items:
            item = next((name for name in lists if name in items), items[0])
            recipe = recipes.Venn(shape="long", columns=(item, sets[0]))
        elif len(lists) >= 2 and not sets and not any(map(data.is_number, lists)):
            recipe = recipes.Venn(shape="lists", columns=tuple(lists))
        else:
            raise Refusal(
                "A Venn diagram needs a yes/no column for each set, a column that lists each set,"
                f" or a column of items beside one of sets. There are {listing(data.named())}."
            )
        return start(edit, recipe, {}, shape, recipe == edit.intent.recipe)


def _is_flag(data: Data, name: str) -> bool:
    words = {"true", "false", "yes", "no", "y", "n", "0", "1"}
    return data.distinct(name) <= 2 and {level.lower() for level in data.levels(name)} <= words
