"""Making and changing columns."""

from itertools import pairwise
from typing import Any, Literal

from pydantic import Field

from ocula.actions.figure.edit import Edit, FigureAction, Names
from ocula.actions.figure.shaping import columns_named
from ocula.analysis.tables import Data
from ocula.errors import Refusal
from ocula.state.figure import Expression, call, col
from ocula.state.figure.expressions import columns_in, in_words, level_text
from ocula.state.figure.steps import Case, Categorize, Cluster, Derive, Recode, Rename
from ocula.wording import listing, number, plural

MAX_BINS = 100


def _counts(data: Data, name: str) -> str:
    counts = data[name].value_counts()
    return listing(f"{level} ({counts[value]:,})" for level, value in data.levels(name).items())


def _derive(edit: Edit, step: Derive) -> None:
    uses = columns_in(step.value)
    data = edit.add_step(step, [*uses, *step.by])
    if data.is_number(step.name):
        known = data.frame[[name for name in uses if name != step.name]].notna().all(axis=1)
        lost = int((known & ~data.evaluate(call("is_finite", col(step.name)))).sum())
        if lost and step.name not in uses:
            edit.warnings.append(
                f"{step.name} is infinite or undefined in {plural(lost, 'row')}, as the"
                " logarithm of zero is; those cannot be plotted."
            )


class DeriveColumn(FigureAction):
    """Adds a column worked out from others; aggregates in it are taken within `by`."""

    words = ("calculate", "compute", "new column", "derive", "define", "mutate")
    examples = ("calculate a new column, ratio, as treated / control",)

    value: Expression
    name: str | None = Field(default=None, min_length=1)
    by: Names = ()

    def change(self, edit: Edit) -> str:
        value = edit.resolve(self.value)
        formula = in_words(value)
        name = self.name or edit.prepared.fresh(formula)
        _derive(edit, Derive(name=name, value=value, by=tuple(map(edit.column, self.by))))
        return f"Added {name}." if name == formula else f"Added {name} = {formula}."


class TransformColumn(FigureAction):
    """Replaces columns by their logarithm, z-score or the like, in the plot too."""

    words = ("transform", "log transform", "z-score", "standardise", "standardize", "scale")
    examples = ("log2 transform the expression", "z-score EGFR and KRAS")

    function: Literal["log2", "log10", "log", "neg_log10", "sqrt", "abs", "zscore"]
    columns: Names = ()
    """With none, the plotted values."""
    offset: float = 0
    """Added first, as the 1 in log2(x + 1) is."""
    by: Names = ()

    def change(self, edit: Edit) -> str:
        recipe, mapping = edit.intent.recipe, edit.intent.mapping
        if recipe and not self.columns and hasattr(recipe, "log") and self.function == "log2":
            edit.update(recipe=recipe.but(log=True))
            return "Took logarithms."
        sideways = edit.kind in ("histogram", "density", "ridgeline")
        plotted = getattr(recipe, "value", None) or mapping.get("x" if sideways else "y")
        if len(self.columns) == 1 and edit.kind:
            names = [edit.column(self.columns[0], number=True)]
        else:
            names = columns_named(edit, self.columns) or ([plotted] if plotted else [])
        names = [edit.column(name, number=True) for name in names or columns_named(edit, ["all"])]
        for name in names:
            inner: Expression = call("+", col(name), self.offset) if self.offset else col(name)
            if self.function == "neg_log10":
                value = call("negate", call("log10", inner))
            else:
                value = call(self.function, inner)
            _derive(edit, Derive(name=name, value=value, by=tuple(map(edit.column, self.by))))
        if len(names) == 1:
            return f"Replaced {names[0]} by {in_words(value)}."
        return f"Replaced {listing(names, most=6)} by their {self.function.replace('neg_', '−')}."


class CategorizeRows(FigureAction):
    """Adds a column of categories: each row gets the label of the first case that holds."""

    words = ("categorise", "categorize", "classify", "new column", "label as")
    examples = ("create age_group: Young if age < 50 and Old if age >= 50",)

    cases: tuple[Case, ...] = Field(min_length=1)
    name: str | None = Field(default=None, min_length=1)
    otherwise: str | None = None

    def change(self, edit: Edit) -> str:
        cases = tuple(case.but(when=edit.resolve(case.when)) for case in self.cases)
        uses = list(dict.fromkeys(name for case in cases for name in columns_in(case.when)))
        name = self.name or edit.prepared.fresh(f"{uses[0]}_group" if len(uses) == 1 else "group")
        data = edit.add_step(Categorize(name=name, cases=cases, otherwise=self.otherwise), uses)
        if not data.distinct(name):
            raise Refusal(f"No row fits any case of {name}.")
        if unnamed := int(data[name].isna().sum()):
            edit.notes.append(f"{name} is missing for {plural(unnamed, 'row')} that fit no case.")
        return f"Added {name}: {_counts(data, name)}."


class BinColumn(FigureAction):
    """Cuts a numeric column into ranges: at `breaks`, every `width`, or into `count` bins."""

    words = ("bin", "bins", "cut", "tertiles", "quartiles", "median split", "discretise")
    examples = ("bin age into decades", "split EGFR at the median into Low and High")

    column: str
    name: str | None = Field(default=None, min_length=1)
    breaks: tuple[float, ...] = Field(default=(), max_length=MAX_BINS)
    """A value on a break goes into the bin above it."""
    width: float | None = Field(default=None, gt=0)
    count: int | None = Field(default=None, gt=1, le=MAX_BINS)
    quantiles: bool = False
    """Whether the `count` bins hold equally many rows, rather than being equally wide."""
    labels: tuple[str, ...] = ()

    def change(self, edit: Edit) -> str:
        column = edit.column(self.column, number=True)
        cuts = self._cuts(edit.columns[column].data[column].dropna())
        if not cuts:
            raise Refusal(f"That leaves all of {column} in one bin.")
        names = [number(cut) for cut in cuts]
        inner = (f"{low} to < {high}" for low, high in pairwise(names))
        labels = self.labels or (f"< {names[0]}", *inner, f"≥ {names[-1]}")
        if len(labels) != len(cuts) + 1:
            raise Refusal(f"There are {len(cuts) + 1} bins but {plural(len(labels), 'label')}.")
        cases = (
            Case(when=call("<", col(column), cut), label=label)
            for cut, label in zip(cuts, labels, strict=False)
        )
        name = self.name or edit.prepared.fresh(f"{column}_group")
        step = Categorize(name=name, cases=tuple(cases), otherwise=labels[-1])
        counts = _counts(edit.add_step(step, [column]), name)
        return f"Added {name}, cut at {listing(names)}: {counts}."

    def _cuts(self, values: Any) -> list[float]:
        low, high = float(values.min()), float(values.max())
        count = self.count or len(self.labels) or 4
        if self.breaks:
            edges = len(self.labels) == len(self.breaks) - 1
            return sorted(set(self.breaks))[1:-1] if edges else sorted(set(self.breaks))
        if self.width:
            if not (high - low) / self.width <= MAX_BINS:
                raise Refusal(f"Bins {number(self.width)} wide would be more than {MAX_BINS}.")
            steps = range(int(low // self.width) + 1, int(high // self.width) + 1)
            return [step * self.width for step in steps]
        shares = [i / count for i in range(1, count)]
        cuts = (
            values.quantile(shares) if self.quantiles else [low + s * (high - low) for s in shares]
        )
        return sorted({float(f"{cut:.12g}") for cut in cuts if cut > low})


class RecodeValues(FigureAction):
    """Gives a column's values new names."""

    words = ("recode", "relabel", "rename", "means", "stands for")
    examples = ("sex 1 is male and 2 is female",)

    labels: dict[str, str] = Field(min_length=1)
    """From each old value, as text, to its new name."""
    column: str | None = None

    def change(self, edit: Edit) -> str:
        shown = [edit.shown("color"), edit.shown("x"), edit.shown("y")]
        column = edit.maybe(self.column) or edit.holder(list(self.labels), shown)
        labels = tuple((edit.level(column, old), new) for old, new in self.labels.items())
        if edit.columns[column].data.distinct(column) > 5000:
            raise Refusal(f"{column} has too many different values to recode.")
        names = {level_text(old): new for old, new in labels}
        if edit.columns[column].made and column not in edit.prepared:
            edit.merge("relabelled", names)
        else:
            edit.add_step(Recode(column=column, labels=labels), [column])
            _follow_recoding(edit, column, dict(labels))
        return f"In {column}, {listing(f'{old} is now {new}' for old, new in names.items())}."


def _follow_recoding(edit: Edit, column: str, labels: dict[Any, str]) -> None:
    """Colours, orders and events that were given by the old names go with the new ones."""
    intent, names = edit.intent, {level_text(old): new for old, new in labels.items()}
    if column == edit.shown("color"):
        edit.amend("colors", levels={names.get(k, k): v for k, v in intent.colors.levels.items()})
    if order := intent.orders.get(column):
        levels = tuple(names.get(level, level) for level in order.levels)
        edit.merge("orders", {column: order.but(levels=levels)})
    if intent.recipe and intent.recipe.kind == "survival" and intent.recipe.event == column:
        events = (labels.get(value, level_text(value)) for value in intent.recipe.event_values)
        edit.amend("recipe", event_values=tuple(events))


class RenameColumn(FigureAction):
    """Renames a column, and with it the axis or legend that shows it."""

    words = ("rename",)
    examples = ("rename ph.ecog to ECOG score",)

    column: str
    name: str = Field(min_length=1)

    def change(self, edit: Edit) -> str:
        column = edit.column(self.column)
        if self.name in edit.columns and self.name != column:
            raise Refusal(f"There is a column {self.name} already.")
        if edit.kind:
            # The plot's steps go by the old name, so only what readers see is changed.
            edit.merge("titles", {column: self.name})
        else:
            edit.add_step(Rename(column=column, name=self.name), [column])
        return f"Renamed {column} to {self.name}."


class ClusterRows(FigureAction):
    """Adds a column that puts the rows into `count` clusters, by Ward's method on z-scores."""

    words = ("cluster", "clusters", "clustering")
    examples = ("cluster the patients into 3 groups",)

    count: int = Field(default=3, gt=1, le=50)
    columns: Names = ()
    name: str = Field(default="cluster", min_length=1)

    def change(self, edit: Edit) -> str:
        columns = [
            edit.column(n, number=True) for n in columns_named(edit, self.columns or ["all"])
        ]
        step = Cluster(name=self.name, columns=tuple(columns), count=self.count)
        counts = _counts(edit.add_step(step, columns), self.name)
        used = listing(columns, most=6)
        return f"Clustered the rows on z-scores of {used} (Ward's method): {counts}."
