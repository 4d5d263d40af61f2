"""Questions about the table, as it is after the user's data steps. They change nothing."""

from dataclasses import replace
from typing import Any

from ocula.actions.base import Action, Outcome
from ocula.actions.figure.edit import Edit, Names
from ocula.analysis.tables import Data
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.figure import Expression, Figure
from ocula.state.figure.expressions import columns_in, in_words, level_text
from ocula.state.figure.steps import Filter, Method
from ocula.wording import listing, number, plural

MAX_GROUPS = 200


class Question(Action):
    applies_to = Figure

    where: Expression | None = None
    """Asks about these rows alone; the figure keeps all of its own."""

    def apply(self, state: Figure, workspace: Workspace, /) -> Outcome:
        edit = Edit(state, workspace)
        outcome = self.answer(edit)
        return replace(outcome, says=" ".join([outcome.says, *dict.fromkeys(edit.notes)]))

    def answer(self, edit: Edit) -> Outcome:
        raise NotImplementedError

    def rows(self, edit: Edit, *columns: str) -> tuple[Data, str]:
        """The rows in question, at the first stage that has these columns, and words for them."""
        keep = None if self.where is None else edit.resolve(self.where)
        needed = [*columns, *(columns_in(keep) if keep else ())]
        stages = [edit.data, *(edit.columns[name].data for name in needed)]
        data = next((data for data in stages if all(name in data for name in needed)), None)
        if data is None:
            raise Refusal(f"{listing(needed)} are never in the table together.")
        if keep is None:
            return data, ""
        from ocula.analysis.tables.steps import follow

        return Data(follow(Filter(keep=keep), data, lambda *_: data)), f" where {in_words(keep)}"


def _groups(data: Data, by: list[str]) -> dict[str, Any]:
    groups = data.frame.groupby(by)
    if groups.ngroups > MAX_GROUPS:
        raise Refusal(f"{listing(by)} makes {groups.ngroups:,} groups; the limit is {MAX_GROUPS}.")
    named = {", ".join(map(level_text, names)): rows for names, rows in groups}
    order = list(data.levels(by[0])) if len(by) == 1 else []
    return {name: named[name] for name in (order if set(order) == set(named) else named)}


class DescribeTable(Question):
    """The table's size, and each column's type and range."""

    words = ("describe", "columns", "what is in", "summary", "overview")
    examples = ("what columns are there?", "describe the table")

    def answer(self, edit: Edit) -> Outcome:
        data, which = self.rows(edit)
        length, width = plural(len(data), "row"), plural(len(data.types), "column")
        lines = [f"The table has {length}{which} and {width}:"]
        for name in data.named()[:60]:
            cells = data[name]
            if data.is_category(name):
                holds = listing(data.levels(name), most=5)
            elif data.is_number(name):
                holds = f"{number(cells.min())} to {number(cells.max())}"
            else:
                holds = f"{cells.min()} to {cells.max()}".replace(" 00:00:00", "")
            missing = f"; {int(cells.isna().sum()):,} missing" if cells.hasnans else ""
            lines.append(f"- {name} ({data.types[name]}): {holds}{missing}")
        columns = [{"name": name, "type": kind} for name, kind in data.types.items()]
        return Outcome(
            edit.figure, "\n".join(lines), values={"rows": len(data), "columns": columns}
        )


class GetColumnStatistics(Question):
    """A column's mean, median, spread and range, overall and for each group in `by`."""

    words = ("mean", "average", "median", "minimum", "maximum", "sum", "statistics", "range")
    examples = ("what is the mean age?", "median EGFR by stage")

    column: str
    by: Names = ()

    def answer(self, edit: Edit) -> Outcome:
        column, by = edit.column(self.column), [edit.column(name) for name in self.by]
        if edit.columns[column].type != "number":
            return CountRows(where=self.where, by=(*by, column)).answer(edit)
        data, which = self.rows(edit, column, *by)
        values: dict[str, Any] = _statistics(data[column])
        if not values["count"]:
            raise Refusal(f"{column} has no values{which}.")
        lines = [f"{column}{which}: {_in_words(values)}."]
        if name := data.identifier:
            ends = (data[name][place] for place in (data[column].idxmin(), data[column].idxmax()))
            lines[0] += " The lowest is {} and the highest {}.".format(*ends)
        if by:
            groups = {name: _statistics(rows[column]) for name, rows in _groups(data, by).items()}
            lines += [f"- {name}: {_in_words(own)}" for name, own in groups.items()]
            values["groups"] = groups
        return Outcome(edit.figure, "\n".join(lines), values=values)


def _statistics(cells: Any) -> dict[str, float]:
    finite = cells[cells.abs() < float("inf")]
    found = {
        name: getattr(finite, name)() for name in ("mean", "median", "std", "min", "max", "sum")
    }
    known = {name.replace("std", "sd"): float(v) for name, v in found.items() if v == v}
    return known | {"count": len(finite), "missing": len(cells) - len(finite)}


def _in_words(values: dict[str, float]) -> str:
    return ", ".join(
        f"{name.replace('sd', 'SD')} {number(value)}"
        for name, value in values.items()
        if value or name != "missing"
    )


class CountRows(Question):
    """How many rows there are, or meet a condition, overall and for each group in `by`."""

    words = ("how many", "count", "number of")
    examples = ("how many genes have padj below 0.05?", "how many patients are in each stage?")

    by: Names = ()
    distinct: str | None = None
    """Counts this column's different values in place of rows."""

    def answer(self, edit: Edit) -> Outcome:
        by, distinct = [edit.column(name) for name in self.by], edit.maybe(self.distinct)
        data, which = self.rows(edit, *by, *filter(None, [distinct]))

        def count(rows: Any) -> int:
            return int(rows[distinct].nunique()) if distinct else len(rows)

        values: dict[str, Any] = {"count": count(data.frame)}
        says = plural(values["count"], f"different {distinct} value" if distinct else "row") + which
        if by:
            values["groups"] = {name: count(rows) for name, rows in _groups(data, by).items()}
            says += ": " + listing(
                (f"{name} {n:,}" for name, n in values["groups"].items()), most=50
            )
        return Outcome(edit.figure, f"{says}.", values=values)


class GetCorrelation(Question):
    """The correlation between two columns, and its p-value."""

    words = ("correlation", "correlated")
    examples = ("what is the correlation between EGFR and KRAS?",)

    x: str
    y: str
    method: Method = "pearson"

    def answer(self, edit: Edit) -> Outcome:
        from scipy import stats

        x, y = edit.column(self.x, number=True), edit.column(self.y, number=True)
        data, which = self.rows(edit, x, y)
        both = (data[x].abs() < float("inf")) & (data[y].abs() < float("inf"))
        one, other = data[x][both], data[y][both]
        if len(one) < 3 or min(one.nunique(), other.nunique()) < 2:
            raise Refusal(f"A correlation needs three rows or more, in which {x} and {y} vary.")
        tests = {
            "pearson": stats.pearsonr,
            "spearman": stats.spearmanr,
            "kendall": stats.kendalltau,
        }
        r, p = map(float, tests[self.method](one, other))
        says = (
            f"{self.method.title()}'s correlation of {x} and {y}{which} is {r:.3f}"
            f" (p = {p:.2g}, n = {len(one):,})."
        )
        return Outcome(edit.figure, says, values={"correlation": r, "p": p, "count": len(one)})
