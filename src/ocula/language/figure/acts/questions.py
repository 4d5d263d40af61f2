"""Questions about the table."""

from collections.abc import Iterator

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.rows import rows_of
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import BY, ROWS, Item, has
from ocula.language.figure.senses.base import is_several
from ocula.language.figure.significance import rows_of_class
from ocula.language.figure.table import Table

_PICTURES = ("figure", "picture", "visualization", "graphic", "diagram")
_OF_QUESTIONS = (
    *ROWS, "ask", "column", "noun", "vague", "statistic", "extreme", "error", "aim", "method",
    "association", "limits", "range", "unknown", "test", "top",
)  # fmt: skip


def is_question(sentence: list[Item], table: Table, asked: bool) -> bool:
    """`asked` is whether it ends in a question mark."""
    kinds, moods = (
        {one.kind for one in sentence},
        {one.mood for one in sentence if one.kind != "method"},
    )
    if (
        not kinds <= {*_OF_QUESTIONS}
        or moods & {"draw", "set", "add", "compare"}
        or any(one.role for one in sentence)
    ):
        return False
    how_many = any(one.said == "how many" for one in sentence)
    later = [one for one in table.items if one.sentence > sentence[0].sentence]
    shown = any(one.refers and one.mood in ("show", "draw") for one in later) or any(
        one.kind == "top" and one.mood == "draw" for one in later
    )
    pictured = shown or table.says(*_PICTURES)
    if pictured and not has(sentence, "association", "method"):
        return False
    if has(table.items, "plot"):
        tallied = any(one.means("statistic", "count", "share") for one in sentence)
        if tallied and table.planned in ("bar", "pie") and any(one.link in BY for one in sentence):
            return False
        opens = sentence[0].kind == "ask" or sentence[0].said == "how many"
        if not (opens and has((one for one in table.items if one not in sentence), "column")):
            return False
    columns = sum(one.kind == "column" for one in sentence)
    if "ask" in kinds or how_many:
        relates = "association" in kinds or any(one.value == "relation" for one in sentence)
        measures = kinds & {"statistic", "extreme", "error", "limits", "top"}
        looked_up = sentence[0].said.startswith("what") and columns and has(sentence, "levels")
        looked_up = looked_up or (
            sentence[0].said.startswith(("what", "which"))
            and kinds == {"ask", "column"}
            and columns == 1
            and sentence[-1].plural
        )
        return bool(how_many or (relates and columns > 1) or measures or looked_up)
    drawn = any(one.link == "vs" for one in sentence) or "show" in moods or kinds & {"error", "top"}
    if drawn or (table.kind in ("bar", "means", "line") and "calculate" not in moods):
        return False
    if sentence[0].kind in ("association", "method") and columns > 1:
        return True
    grouped = any(one.kind == "column" and one.link in BY for one in sentence)
    if grouped and not (table.kind or asked or "calculate" in moods):
        return False  # "Number of genes per chromosome" is a bar chart's title.
    return "statistic" in kinds and (columns > 0 or has(sentence, *ROWS))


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
    counted = asked <= {"count", "share"}
    columns = frame.find("column")
    flags = [one for one in columns if one.link not in BY and table.yes_of(one.column) is not None]
    groups = [table.holder(one.value)[0] for one in frame.find("levels") if _divides(one)]
    tests = [
        one for one in frame.items if one.kind in (*ROWS, "range") or (counted and one in flags)
    ]
    sides = next((one for one in frame.find("class") if is_several(one) and counted), None)
    if sides and len(tests) == 1 and asked:  # "How many are up and down?"
        by = [one.column for one in frame.take_all("column") if one.link in BY]
        sides.used = True
        yield from (
            actions.CountRows(where=rows_of_class(table, (side,)), by=tuple(by))
            for side in sides.value
        )
        return
    where = rows_of(tests, table)
    by = [one.column for one in frame.find("column") if one.column and one.link in BY] + groups
    names = [table.name_of(one.value) for one in frame.take_all("column") if one.column not in by]
    if frame.has("association", "method") or any(
        one.value == "relation" for one in frame.find("aim")
    ):
        if len(names) + len(by) != 2:
            raise Unclear("A correlation is between two columns; or ask for a correlation matrix.")
        frame.take_all("association", "test")
        x, y = names + by
        yield actions.GetCorrelation(x=x, y=y, method=frame.take("method", "pearson"), where=where)
    elif asked and counted:
        if len(names) > 1:
            raise Unclear("Count one thing at a time.")
        names += [one.value for one in frame.items if table.is_followed(one) and one.link not in BY]
        yield actions.CountRows(where=where, by=tuple(by), distinct=next(iter(names), None))
    elif len(names) == 1 and not table.is_number(names[0]) and (frame.has("extreme") or not where):
        frame.take_all("extreme")  # "Which type has the most genes?"
        yield actions.CountRows(where=where, by=(*by, *names))
    elif names:
        if frame.has("extreme"):  # "Which stage has the highest mean?"
            *among, last = sorted(names, key=table.is_measure)
            by, names = by + among, [last]
        frame.take_all("extreme", "error", "limits")
        for name in names:
            yield actions.GetColumnStatistics(column=name, by=tuple(by), where=where)
    else:
        raise Unclear("Say which column the question is about.")


def _divides(levels: Item) -> bool:
    """ "How many men and women" has an answer for each."""
    return (
        is_several(levels)
        and levels.link not in ("in", "with", "where")
        and " or " not in levels.text
    )
