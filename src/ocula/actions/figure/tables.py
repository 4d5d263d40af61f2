"""Choosing, joining and reshaping tables."""

from pathlib import Path

from ocula.actions.figure.edit import Edit, FigureAction, Names
from ocula.actions.figure.shaping import columns_named, family, stack
from ocula.analysis.tables import Data, data_after, match_columns, match_levels
from ocula.analysis.tables.names import Match
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources import fence
from ocula.sources.samples import sample_path
from ocula.state.figure import Figure, call, col
from ocula.state.figure.expressions import Expression
from ocula.state.figure.intent import Intent
from ocula.state.figure.recipes import Statistic
from ocula.state.figure.steps import Join, Step, Summarize, Widen
from ocula.wording import listing, plural


def find_table(edit: Edit, name: str) -> str:
    """A table's path: as it is given, or by its name among the files beside the first table."""
    own = Path(edit.figure.source)
    if name.startswith("sample:"):
        return str(sample_path(name.removeprefix("sample:")))
    is_made = edit.figure.origin or edit.figure.picture
    folder = (is_made and edit.workspace.folder) or own.parent
    if (beside := fence.admit(folder / Path(name).expanduser())).is_file():
        return str(beside)
    collection = edit.workspace.collection
    tables = {e.name: e for e in collection.datasets if e.kind == "table" and e.path != own}
    found = tuple(entry.name for entry in collection.find(name) if entry.name in tables)
    if not tables:
        raise Refusal(f"There is no table “{name}” beside {own.name}; give its path.")
    # A name with a suffix is a file's own, and a like one would be another table.
    match = Match(() if Path(name).suffix else found, "part")
    return str(tables[edit.one(name, match, "table", tables)].path)


def find_sheet(edit: Edit, source: str, name: str) -> str:
    sheets = list(edit.workspace.table(source).sheets)
    if not sheets:
        raise Refusal(f"{Path(source).name} is not a workbook, so it has no sheets.")
    if name not in sheets and name.isdecimal() and 1 <= int(name) <= len(sheets):
        return str(sheets[int(name) - 1])
    return edit.one(name, match_levels(name, sheets), "sheet", sheets)


def _size(data: Data) -> str:
    return f"{plural(len(data), 'row')} of {listing(data.named(), most=12)}"


def reshape(edit: Edit, step: Step) -> Data:
    """Adds a step that changes the table's shape. A plot of the old shape is given up."""
    edit.update(steps=(*edit.intent.steps, step))
    if edit.kind:
        edit.figure = edit.figure.but(
            intent=Intent(steps=edit.intent.steps, theme=edit.intent.theme),
            title=edit.figure.defaults.title,
        )
        edit.notes.append("The last plot was of the table's old shape, so ask for a new one.")
    return edit.data


class ChooseSheet(FigureAction):
    """Uses another sheet of the workbook, by its name or its number from 1."""

    words = ("sheet", "worksheet", "tab")
    examples = ("use the sheet Results", "second sheet")

    name: str

    @classmethod
    def is_offered(cls, figure: Figure, workspace: Workspace, /) -> bool:
        return len(workspace.table(figure.source, figure.sheet).sheets) > 1

    def change(self, edit: Edit) -> str:
        figure = edit.figure
        sheet = find_sheet(edit, figure.source, self.name)
        old, new = (data_after(edit.workspace, figure.source, s) for s in (figure.sheet, sheet))
        if old.types != new.types:
            figure = figure.but(intent=Intent(theme=edit.intent.theme), title=figure.defaults.title)
        edit.figure = figure.but(sheet=sheet)
        return f"Sheet {sheet} has {_size(new)}."


class JoinTable(FigureAction):
    """Adds the columns of a second table. A sample sheet is matched to a matrix's columns."""

    words = ("join", "merge", "sample sheet", "metadata", "annotate with")
    examples = ("join samples.csv", "merge with metadata.csv on sample")

    name: str | None = None
    """A file beside the first; with none, `sheet` is another sheet of the same workbook."""
    sheet: str | None = None
    on: str | None = None
    other_on: str | None = None
    """The second table's key, if it has another name."""

    def change(self, edit: Edit) -> str:
        if self.name is None and self.sheet is None:
            raise Refusal("Name the file or the sheet to join.")
        source = find_table(edit, self.name) if self.name else edit.figure.source
        sheet = find_sheet(edit, source, self.sheet) if self.sheet else None
        other, title = data_after(edit.workspace, source, sheet), sheet or Path(source).name
        wanted = self.other_on or self.on
        keys = [edit.column(self.other_on, other.named())] if self.other_on else other.named()
        theirs = match_columns(wanted, keys).names if wanted else ()
        keys = list(theirs) or keys
        keys = [name for name in keys if other.distinct(name) == other[name].count()]
        if not keys:
            raise Refusal(f"{title} repeats its keys, so joining it would multiply the rows.")
        self._stack_samples(edit, other, keys)
        data = edit.data
        own = data.named()
        if self.on and (self.other_on or not theirs or match_columns(self.on, own).names):
            own = [edit.column(self.on, own)]
        pairs = [
            (float(data[left].head(50_000).isin(other[right].dropna()).mean()), left, right)
            for left in own
            for right in keys
            if data.types[left] == other.types[right]
            and (left == right or wanted or not data.is_number(left))
        ]
        share, left, right = max(pairs, key=lambda p: (p[0], p[1] == p[2]), default=(0, "", ""))
        if not share:
            raise Refusal(
                f"No column of {title} ({listing(other.named())}) matches one of this table's."
            )
        edit.update(
            steps=(*edit.intent.steps, Join(source=source, sheet=sheet, left=left, right=right))
        )
        if unmatched := int((~data[left].isin(other[right].dropna())).sum()):
            edit.warnings.append(f"{plural(unmatched, 'row')} found no match in {title}.")
        added = listing(name for name in edit.data.named() if name not in data)
        return f"Joined {title} on {left}, which adds {added}."

    def _stack_samples(self, edit: Edit, other: Data, keys: list[str]) -> None:
        data, numbers = edit.data, set(edit.data.named("number"))
        for name in keys:
            if len(listed := numbers & set(other.levels(name))) >= 2:
                columns = [c for c in data.named() if c in listed or c in family(data)]
                step, intent = stack(data, columns), edit.intent
                step = step.but(labels=())
                if edit.kind in ("heatmap", "pca") and step in intent.preparation:
                    rest = tuple(one for one in intent.preparation if one != step)
                    edit.update(steps=(*intent.steps, step), preparation=rest)
                else:
                    reshape(edit, step)
                edit.notes.append(
                    f"Stacked {plural(len(columns), 'column')} into {step.names_to} and"
                    f" {step.values_to}."
                )
                return


class PivotLonger(FigureAction):
    """Stacks columns into one column of names and one of values."""

    words = ("pivot longer", "long format", "melt", "stack", "gather", "reshape")
    examples = ("pivot the expression columns to long format",)

    columns: Names = ()
    names_to: str | None = None
    values_to: str | None = None

    def change(self, edit: Edit) -> str:
        data = edit.data
        columns = [
            edit.column(name, number=True) for name in columns_named(edit, self.columns or ("all",))
        ]
        step = stack(data, columns).but(**self.given("names_to", "values_to"))
        names = [step.names_to, step.values_to, *(n for n in data.named() if n not in columns)]
        if len(set(names)) < len(names):
            raise Refusal(f"{step.names_to} and {step.values_to} must be two new names.")
        return f"Stacked {listing(columns, most=6)}: now {_size(reshape(edit, step))}."


class PivotWider(FigureAction):
    """Spreads a column of values into one column for each name."""

    words = ("pivot wider", "wide format", "spread", "unstack")
    examples = ("pivot wider with names from time and values from score",)

    names_from: str
    values_from: str
    ids: Names = ()
    """The columns that identify a row; by default, the other categories."""

    def change(self, edit: Edit) -> str:
        data = edit.data
        names, values = (edit.column(n, data.named()) for n in (self.names_from, self.values_from))
        others = [n for n in data.named() if n not in (names, values, *data.measurements)]
        ids = tuple(edit.column(name, data.named()) for name in self.ids) or tuple(others)
        if not ids or set(ids) & {names, values, *data.levels(names)}:
            raise Refusal("Name other columns that identify each row of the wide table.")
        step = Widen(ids=ids, names_from=names, values_from=values)
        return f"Spread {values} by {names}: now {_size(reshape(edit, step))}."


class SummarizeRows(FigureAction):
    """One row for each group, with a statistic of each of `columns` under the column's name."""

    words = ("summarise", "summarize", "aggregate", "group by", "average")
    examples = ("average the score for each pathway and treatment",)

    by: Names
    columns: Names = ()
    statistic: Statistic = "mean"
    name: str | None = None
    """Another name for the one new column."""

    def change(self, edit: Edit) -> str:
        data = edit.data
        by = tuple(dict.fromkeys(edit.column(name, data.named()) for name in self.by))
        values: dict[str, Expression] = {self.name or data.fresh("count"): call("count")}
        if self.statistic != "count":
            columns = columns_named(edit, self.columns) or data.measurements
            columns = [edit.column(name, number=True) for name in columns if name not in by]
            names = [self.name] if self.name and len(columns) == 1 else columns
            values = {n: call(self.statistic, col(c)) for n, c in zip(names, columns, strict=True)}
        if not values or values.keys() & set(by):
            raise Refusal(f"Name a numeric column to summarise, besides {listing(by)}.")
        step = Summarize(by=by, values=values)
        shown = {*edit.intent.mapping.values()} - {None}
        if shown and shown <= {*by, *values} and not edit.intent.preparation:
            data = edit.add_step(step, by)
        else:
            data = reshape(edit, step)
        return f"Took the {self.statistic} for each {listing(by)}: now {_size(data)}."
