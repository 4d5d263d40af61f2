"""Choosing and ordering rows."""

from typing import Literal

from pydantic import Field

from ocula.actions.figure.edit import Edit, FigureAction, Names
from ocula.actions.figure.marks import OrderLevels
from ocula.analysis.tables.usual import is_p_value, usual_column
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.figure import Call, Column, Expression, Figure, call, col, recipes
from ocula.state.figure.expressions import AGGREGATES, Scalar, columns_in, in_words
from ocula.state.figure.intent import Intent
from ocula.state.figure.steps import Filter, Sort, Top
from ocula.wording import listing, plural, span


class FilterRows(FigureAction):
    """Keeps the rows for which a condition holds, or that have one of `values` in some column."""

    words = ("filter", "only", "keep", "subset", "where", "exclude", "drop", "without")
    examples = ("only the responders", "keep rows with age over 50", "exclude Stage IV")

    where: Expression | None = None
    values: tuple[Scalar, ...] = ()
    drop: bool = False
    """Whether the rows that match are the ones to leave out."""

    def change(self, edit: Edit) -> str:
        if self.where is not None:
            keep = edit.resolve(self.where)
        elif self.values:
            name = edit.holder(self.values, [edit.shown("x"), edit.shown("color")])
            keep = call("in", col(name), *(edit.level(name, value) for value in self.values))
        else:
            raise Refusal("Say which rows to keep.")
        keep = call("not", keep) if self.drop else keep
        uses = columns_in(keep)
        stages = (edit.columns[name].data for name in uses)
        before = next((data for data in stages if all(name in data for name in uses)), edit.data)
        if not all(name in before for name in uses):
            raise Refusal(f"{listing(uses)} are never in the table together.")
        holds = before.evaluate(call("and", keep))
        if not (count := int(holds.sum())):
            ranges = [
                f" {name} runs from {span(before[name].min(), before[name].max())}."
                for name in uses
                if before.is_number(name)
            ]
            raise Refusal(f"No row is left where {in_words(keep)}.{''.join(ranges)}")
        edit.add_step(Filter(keep=keep), uses)
        if unknown := int(holds.isna().sum()):
            edit.notes.append(f"That leaves out {plural(unknown, 'row')} where it is not known.")
        return f"Kept the {count:,} of {plural(len(before), 'row')} where {in_words(keep)}."


class ClearSteps(FigureAction):
    """Takes back the filters (all, or those on one column), or every data step and the plot."""

    words = ("remove the filter", "clear filters", "all rows", "start over", "unfilter")
    examples = ("remove the filter", "use all the data again")

    what: Literal["filters", "everything"] = "filters"
    column: str | None = None

    @classmethod
    def is_offered(cls, figure: Figure, workspace: Workspace, /) -> bool:
        return figure.is_drawn or bool(figure.intent.steps)

    def change(self, edit: Edit) -> str:
        intent = edit.intent
        if self.what == "everything":
            edit.figure = edit.figure.but(
                intent=Intent(), title=edit.figure.defaults.title, program=None
            )
            return "Started again from the table."
        column = edit.maybe(self.column)

        def stays(step: object) -> bool:
            if isinstance(step, Filter):
                return column is not None and column not in columns_in(step.keep)
            return column is not None or not isinstance(step, Top)

        steps, late = tuple(filter(stays, intent.steps)), tuple(filter(stays, intent.late_filters))
        # A plot's own first step may be a filter that picks its genes.
        first, later = intent.preparation[:1], tuple(filter(stays, intent.preparation[1:]))
        edit.update(steps=steps, late_filters=late, preparation=first + later)
        if edit.intent == intent:
            return "There was no such filter."
        return f"Removed the filter, which leaves {plural(len(edit.data), 'row')}."


class SortRows(FigureAction):
    """Sorts the rows, and the categories along the axis with them."""

    words = ("sort", "arrange", "sorted", "descending", "ascending")
    examples = ("sort by TP53 in descending order",)

    by: str | None = None
    """With none, the plotted values."""
    descending: bool = False

    def change(self, edit: Edit) -> str:
        by = edit.maybe(self.by)
        axes = (
            edit.shown("x"),
            edit.shown("y"),
            edit.shown("color") if edit.kind == "pie" else None,
        )
        if by is None or any(name and edit.is_ordered(name) for name in axes):
            return OrderLevels(how="value", by=by, descending=self.descending).change(edit)
        edit.add_step(Sort(by=(col(by),), descending=self.descending), [by])
        return f"Sorted the rows by {by}, {'largest' if self.descending else 'smallest'} first."


class KeepTop(FigureAction):
    """Keeps the top rows by a column or formula, or with `of` the top categories by their mean."""

    words = ("top", "bottom", "highest", "lowest", "most significant", "largest", "smallest")
    examples = ("top 20 genes by absolute fold change", "only the 5 commonest pathways")

    count: int = Field(gt=0)
    by: Expression | str | None = None
    """With none: the plotted values, the p-value, or in a matrix the variance."""
    largest: bool | None = None
    """With none: the largest, but the smallest p-values."""
    within: Names = ()
    of: str | None = None

    def change(self, edit: Edit) -> str:
        recipe, mapping = edit.intent.recipe, edit.intent.mapping
        own_top = isinstance(recipe, recipes.Heatmap | recipes.Pca | recipes.Enrichment)
        if recipe and own_top and self.by is None and not self.within:
            edit.update(recipe=recipe.but(top=self.count))
            return f"Kept the top {self.count}."
        of = edit.maybe(self.of)
        group = mapping.get(
            "color" if edit.kind == "pie" else "y" if edit.kind == "ridgeline" else "x"
        )
        grouped = isinstance(recipe, recipes.Bar | recipes.Pie | recipes.Distribution)
        if of is None and grouped and group and edit.prepared.repeats([group]):
            of = group
        by = self._measure(edit, of)
        is_p = isinstance(by, Column) and is_p_value(by.column)
        largest = not is_p if self.largest is None else self.largest
        if of and not edit.columns[of].data.repeats([of]) and columns_in(by):
            of = None
        if of and not (isinstance(by, Call) and by.op in AGGREGATES):
            by = call(getattr(recipe, "statistic", None) or "mean", by)
        within = tuple(edit.column(name) for name in self.within)
        step = Top(count=self.count, by=(by,), largest=largest, within=within, of=of)
        edit.add_step(step, [*columns_in(by), *within, *([of] if of else [])])
        if isinstance(recipe, recipes.Enrichment):
            edit.update(recipe=recipe.but(top=len(edit.data)))
        what = f"{self.count} values of {of}" if of else plural(self.count, "row")
        each = f" in each {listing(within)}" if within else ""
        return (
            f"Kept the {what} with the {'largest' if largest else 'smallest'} {in_words(by)}{each}."
        )

    def _measure(self, edit: Edit, of: str | None) -> Expression:
        if self.by is not None:
            by = edit.formula(self.by)
            return col(edit.column(by.column, number=True)) if isinstance(by, Column) else by
        numbers = edit.data.named("number")
        name = getattr(edit.intent.recipe, "p", None)
        name = name or edit.intent.mapping.get("x" if edit.kind == "ridgeline" else "y")
        if name is None and of:
            return call("count")
        name = name or usual_column("adjusted_p", numbers) or usual_column("p", numbers)
        if name is None:
            raise Refusal(f"The top {self.count} by which column: {listing(numbers, 'or')}?")
        return col(name)
