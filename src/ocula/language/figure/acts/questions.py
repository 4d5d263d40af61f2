"""Questions about the table."""

from collections.abc import Iterator

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.rows import rows_of
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import ROWS, Item, has
from ocula.language.figure.table import Table
from ocula.state.figure import Column

_OF_QUESTIONS = (
    *ROWS, "ask", "column", "noun", "vague", "statistic", "extreme", "error", "aim", "method",
    "association", "limits", "range", "unknown", "test", "top",
)  # fmt: skip


def is_question(sentence: list[Item], table: Table) -> bool:
    if any(
        one.kind not in _OF_QUESTIONS
        or one.role
        or (one.mood in ("draw", "set", "add", "compare") and one.kind != "method")
        for one in sentence
    ):
        return False
    kinds = {one.kind for one in sentence}
    how_many = any(one.said == "how many" for one in sentence)
    if has(table.items, "plot") and not (
        sentence[0].kind == "ask" or sentence[0].said == "how many"
    ):
        return False
    bare = not any(one.kind == "column" for one in table.items if one not in sentence)
    if bare and has(table.items, "plot"):
        return False
    relates = "association" in kinds or any(one.value == "relation" for one in sentence)
    columns = sum(one.kind == "column" for one in sentence)
    if "ask" in kinds or how_many:
        return (
            how_many
            or (relates and columns > 1)
            or bool(kinds & {"statistic", "extreme", "error", "limits", "top"})
        )
    if (
        any(one.link == "vs" for one in sentence)
        or any(one.mood == "show" for one in sentence)
        or "error" in kinds
        or "top" in kinds
    ):
        return False
    if table.kind in ("bar", "means", "line") and not any(
        one.mood == "calculate" for one in sentence
    ):
        return False
    return ("statistic" in kinds and (columns > 0 or bool(kinds & {*ROWS}))) or (
        sentence[0].kind in ("association", "method") and columns > 1
    )


def is_rhetorical(sentence: list[Item], table: Table) -> bool:
    """As in "Is age related to weight? Plot one against the other", where the plot answers."""
    later = [one for one in table.items if one.sentence > sentence[0].sentence]
    asks = sentence[0].kind == "ask" and sentence[0].said.startswith(("is", "are", "do"))
    plotted = sum(one.kind == "column" for one in later) > 1 and later[0].mood == "draw"
    return (
        asks
        and plotted
        and all(one.kind in ("ask", "column", "aim", "noun", "vague") for one in sentence)
    )


def goes_on_asking(sentence: list[Item]) -> bool:
    """As in "Give me the coefficient", after a question."""
    return all(
        one.kind in ("ask", "association", "method", "statistic", "test", "vague")
        for one in sentence
    )


def describe(frame: Frame, table: Table) -> Iterator[Action]:
    frame.take_all("describe")
    yield actions.DescribeTable()


def answer(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.has("unknown"):
        raise Unclear(table.no_column(frame.find("unknown")[0].words))
    if frame.has("top"):
        raise Unclear("The top rows can be plotted or labelled, as in “bar chart of the top 10”.")
    asked = {one.value for one in frame.take_all("statistic")}
    columns = [one for one in frame.find("column") if isinstance(one.value, Column)]
    flags = [
        one
        for one in columns
        if one.link not in ("by", "each")
        and table.yes_of(one.value.column) is not None
        and asked <= {"count", "share"}
    ]
    classes = [
        one
        for one in frame.find("levels")
        if len(table.holder(one.value)[1]) > 1
        and one.link not in ("in", "with", "where")
        and " or " not in one.text
    ]
    where = rows_of(
        [one for one in frame.items if (one.kind in (*ROWS, "range") or one in flags)], table
    )
    by = [one.value.column for one in columns if one.link in ("by", "each") and not one.used]
    by += [table.holder(one.value)[0] for one in classes]
    names = [
        table.name_of(one.value) for one in columns if one.value.column not in by and not one.used
    ]
    for item in columns:
        item.used = True
    if frame.has("association", "method") or any(
        one.value == "relation" for one in frame.find("aim")
    ):
        if len(names) + len(by) != 2:
            raise Unclear("A correlation is between two columns; or ask for a correlation matrix.")
        frame.take_all("association", "test")
        x, y = names + by
        yield actions.GetCorrelation(x=x, y=y, method=frame.take("method", "pearson"), where=where)
    elif asked and asked <= {"count", "share"}:
        if len(names) > 1:
            raise Unclear("Count one thing at a time.")
        yield actions.CountRows(where=where, by=tuple(by), distinct=next(iter(names), None))
    elif names:
        frame.take_all("extreme", "error", "limits")
        if frame.has("extreme"):
            names.sort(key=table.is_measure)
            by, names = by + names[:-1], names[-1:]
        for name in names:
            yield actions.GetColumnStatistics(column=name, by=tuple(by), where=where)
    else:
        raise Unclear("Say which column the question is about.")
