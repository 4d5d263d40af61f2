"""Choosing a plot for a table, or for some of its columns."""

from collections.abc import Iterator

from ocula.actions.figure import charts, matrices, results
from ocula.actions.figure.edit import Edit, FigureAction, Names
from ocula.actions.figure.shaping import are_rows, columns_named, family, has_genes_in_rows, stacked
from ocula.analysis.tables import Data
from ocula.analysis.tables.usual import Meaning, usual_column
from ocula.errors import Refusal, Unsupported
from ocula.ggplot.recipes import compose
from ocula.wording import listing

Choice = tuple[FigureAction, str]


class PlotTable(FigureAction):
    """The plot that fits the table, or these columns (the values first), and the reason why."""

    words = ("plot", "plot this", "visualise", "visualize", "chart", "graph", "compare", "show")
    examples = ("plot this", "plot EGFR by stage")

    columns: Names = ()

    def change(self, edit: Edit) -> str:
        if edit.figure.program:
            raise Unsupported("Generated code draws this plot; name a kind of plot to replace it.")
        before, refusal = edit.figure, None
        for action, reason in self._choices(edit):
            notes = list(edit.notes)
            try:
                says = action.change(edit)
                compose(edit.figure, edit.workspace)
            except Refusal as error:
                edit.figure, edit.notes, refusal = before, notes, refusal or error
            else:
                return f"{says.removesuffix('.')}, because {reason}."
        columns = listing(edit.data.named())
        raise refusal or Refusal(f"No plot suggests itself. Name one, and some of {columns}.")

    def _choices(self, edit: Edit) -> Iterator[Choice]:
        data = edit.data
        genes = [text for text in self.columns if are_rows(edit, [text])]
        names = columns_named(edit, [text for text in self.columns if text not in genes])
        if genes and (stacked(edit) or has_genes_in_rows(data)):
            group = next((name for name in names if data.is_category(name)), None)
            plot = charts.PlotBox if group else charts.PlotBar
            yield plot(x=group, y=tuple(genes)), f"the samples each have a value of {genes[0]}"
        elif genes:
            edit.column(genes[0])
        elif names:
            yield from _by_type(data, names)
        else:
            if long := stacked(edit):
                yield matrices.PlotHeatmap(), f"{long.values_to} is known for each {long.names_to}"
            yield from _by_name(data)
            numbers = [n for n in family(data) if n != usual_column("time", [n])] or family(data)
            time = _time(data)
            if time and numbers and (data.distinct(time) <= 30 or not data.repeats([time])):
                yield from _by_type(data, [numbers[0], time, *data.groupings[:1]])
            groups = data.groupings[:1]
            yield from _by_type(data, numbers[: 1 if groups else 2][::-1] + groups)
            if data.identifier and numbers:
                yield from _by_type(data, [numbers[0], data.identifier])


def _time(data: Data) -> str | None:
    return next(iter(data.named("date")), None) or usual_column("time", data.named("number"))


def _by_name(data: Data) -> Iterator[Choice]:
    def found(*needs: tuple[Meaning, ...]) -> str:
        names = [
            next(filter(None, (usual_column(meaning, data.named()) for meaning in need)), None)
            for need in needs
        ]
        return f"the table has {listing(map(str, names))}" if all(names) else ""

    p: tuple[Meaning, ...] = ("adjusted_p", "p", "log_p")
    for action, reason, source in (
        (results.PlotManhattan(), found(("chromosome",), ("position",), ("p", "log_p")), "a GWAS"),
        (results.PlotVolcano(), found(("effect",), p), "differential expression"),
        (results.PlotForest(), found(("ratio_estimate", "estimate"), ("low", "se")), "a model"),
        (results.PlotEnrichment(), found(("term",), p), "an enrichment analysis"),
        (results.PlotSurvival(), found(("time",), ("event",)), "a survival study"),
    ):
        if reason:
            yield action, f"{reason}, as from {source}"
    if has_genes_in_rows(data):
        yield matrices.PlotHeatmap(), "the table is a matrix of features by samples"
    elif len(data.measurements) > 2 and not data.groupings and not _time(data):
        yield matrices.PlotCorrelation(), "the table has many measurements and no groups"
    elif not data.measurements and len(data.named()) > 1:
        yield matrices.PlotVenn(), "the table lists the members of sets"


def _by_type(data: Data, names: list[str]) -> Iterator[Choice]:
    time = _time(data) if _time(data) in names and len(names) > 1 else None
    groups = [name for name in dict.fromkeys(names) if data.is_category(name) and name != time]
    numbers = [name for name in names if name not in groups and name != time]
    first, second = [*groups, None, None][:2]
    if time and numbers and (data.distinct(time) <= 30 or not data.is_number(time)):
        reason = f"{listing(numbers)} is followed over {time}"
        yield charts.PlotLine(x=time, y=tuple(numbers), color=first), reason
    numbers = [name for name in names if name not in groups]
    if len(numbers) == 2 and not (first and set(numbers) <= set(family(data)) and second):
        reason = f"{listing(numbers)} are both measurements"
        yield charts.PlotScatter(x=numbers[1], y=(numbers[0],), color=first), reason
    elif numbers and first and not data.repeats(groups[:2]):
        reason = f"each {first} has one value of {listing(numbers)}"
        yield charts.PlotBar(x=first, y=tuple(numbers), color=second), reason
    elif numbers and (first or len(numbers) > 1):
        reason = f"{first or 'each column'} has groups of values to compare"
        yield charts.PlotBox(x=first, y=tuple(numbers), color=second), reason
    elif numbers:
        yield charts.PlotHistogram(x=tuple(numbers)), f"{numbers[0]} is one measurement"
    elif first:
        yield charts.PlotBar(x=first, color=second), f"{first} holds categories to count"
