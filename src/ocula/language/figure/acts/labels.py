"""Labels and highlights."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.colors import paint, rows_painted
from ocula.language.figure.acts.rows import rows_of
from ocula.language.figure.acts.styles import hide, restyle, style_of
from ocula.language.figure.acts.thresholds import set_thresholds
from ocula.language.figure.acts.tops import measure_of
from ocula.language.figure.cues import Ranking
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import ROWS, Item, has
from ocula.language.figure.kinds import THRESHOLDED, VALUED
from ocula.language.figure.significance import rows_of_class
from ocula.language.figure.table import Table
from ocula.state.figure import Call, Column, Expression, Value, call, col
from ocula.state.figure.expressions import all_of

_STANDS_OUT, _RECEDES = "#d55e00", "#b3b3b3"
_DIRECTIONS = {("Up",): "up", ("Down",): "down", ("Up", "Down"): "each", ("Down", "Up"): "each"}


def label(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated and frame.has(*ROWS):
        raise Unclear("Say which points should keep their labels.")
    if frame.negated:
        yield _unlabelled(frame, table)
        return
    if frame.find("angle"):
        yield actions.SetAxis(axis="x", angle=frame.take("angle"))
        if not frame.find(*ROWS, "top", "color", "factor", "size"):
            return
    given = _labelled(frame, table)
    column, only_column = given.get("column"), given.keys() <= {"column"}
    if column and only_column and column == getattr(table.figure.intent.recipe, "names", None):
        return
    if table.kind == "heatmap" and only_column and column and not table.is_measure(column):
        yield actions.PlotHeatmap(color=column)
    elif table.kind in VALUED and only_column and (not column or table.is_measure(column)):
        shares = any(one.value == "share" for one in frame.take_all("statistic"))
        if shares and table.kind == "bar" and table.shown("y") == "count":
            yield actions.PlotBar(layout="proportional")
        if table.kind == "pie" and table.says("names", "name"):
            yield actions.ShowPart(part="labels")
        yield actions.ShowPart(part="values")
        yield from restyle(frame, table, "values")
    elif (
        (style := style_of(frame, table, "labels"))
        and not given
        and _are_of_axes(frame, table, style)
    ):
        if style.keys() - {"size", "factor"}:
            raise Unclear("The plot has no labels to restyle yet.")
        yield actions.SetTheme(font_size=style.get("size"), font_factor=style.get("factor"))
    else:
        if given or not (style and table.draws("labels")):
            yield actions.LabelPoints(**given)
        if style:
            yield actions.StylePart(part="labels", **style)


def _unlabelled(frame: Frame, table: Table) -> Action:
    """ "The patient labels" are an axis's, where the patients lie along one."""
    head = frame.everything[0]
    before = [one for one in table.items if head.start <= one.start < head.end and one is not head]
    names = (one.column or one.value for one in before if one.kind in ("noun", "column"))
    axis: Any = next((role for name in names if (role := table.role_of(name)) in ("x", "y")), None)
    if axis and not table.draws("labels"):
        return actions.SetAxis(axis=axis, shown=False)
    return hide(frame, "labels")


def _are_of_axes(frame: Frame, table: Table, style: dict[str, Any]) -> bool:
    """With no points labelled, "bigger labels" are all of the plot's text."""
    head = frame.everything[0] if frame.head is None else frame.head
    new = head.mood == "add" or frame.has("noun") or "color" in style
    return head.plural and not (new or table.draws("labels"))


def _labelled(frame: Frame, table: Table) -> dict[str, Any]:
    """The parameters of `LabelPoints`."""
    for item in [one for one in frame.find("paint") if len(one.value) == 1]:
        _unpaint(item, frame)
    given: dict[str, Any] = {"boxed": False if frame.denies("boxed") else frame.take("boxed")}
    if ranking := frame.take("top"):
        given |= _ranked(ranking, frame, table)
    for item in frame.find("levels"):
        name, values = table.holder(item.value)
        if (
            not item.negated
            and name in table.data
            and (table.names_rows(name) or not table.data.repeats([name]))
        ):
            given["names"], item.used = (*given.get("names", ()), *map(str, values)), True
    for item in frame.find("column", "noun"):
        if name := _words_from(item, table):
            given["column"], item.used = name, True
    among = [
        one for one in (given.get("where"), rows_of(frame.find(*ROWS, "column"), table)) if one
    ]
    if not (among or given.keys() - {"boxed", "column"}):
        among = [*filter(None, [rows_of(_highlighted_too(frame, table), table)])]
    given["where"] = all_of(*among) if among else None
    given |= _named(given, frame, table)
    return {name: value for name, value in given.items() if value is not None}


def _highlighted_too(frame: Frame, table: Table) -> list[Item]:
    """The rows of "highlight the females and label them"."""
    cue = next((one for one in table.items if one.kind == "highlight"), None)
    if cue is None or frame.head is None or frame.head.start < cue.start or table.draws("labels"):
        return []
    between = (one for one in table.items if cue.start <= one.start < frame.head.start)
    return [replace(one) for one in between if one.kind in ROWS and one.clause == cue.clause]


def _words_from(item: Item, table: Table) -> str:
    """The column that this item asks to have written, if it does."""
    name = item.column if item.kind == "column" else item.value
    if name not in table.columns or (table.is_measure(name) and item.link in ("vs", "of", "in")):
        return ""
    told = item.kind == "column" or item.link in ("by", "as")
    return str(name) if item.link == "with" or (told and table.yes_of(name) is None) else ""


def _unpaint(item: Item, frame: Frame) -> None:
    """In "label TP53 in red", the colour is the label's."""
    ((target, color),) = item.value
    for slot, kind in (("levels", "levels"), ("where", "condition"), ("classes", "class")):
        if target.keys() == {slot}:
            item.becomes(kind, target[slot])
            frame.items.append(replace(item, kind="color", value=color))


def _named(given: dict[str, Any], frame: Frame, table: Table) -> dict[str, Any]:
    """Rows that are named join those that were named before, unless it is "only" these."""
    old = table.figure.intent.labelling
    if not given.get("names"):
        return {}
    name = table.holder(next(one for one in frame.items if one.kind == "levels").value)[0]
    alone = any(one.only for one in frame.everything) or any(
        "instead" in one.text for one in table.all_items
    )
    if old and alone:
        table.draft.apply(actions.ShowPart(part="labels", shown=False))
        old = None
    if old and isinstance(old.names, Call):
        kept = (str(one.value) for one in old.names.args if isinstance(one, Value))
        return {"names": (*kept, *given["names"])}
    if name != table.data.identifier or given.get("top") or given["where"] or (old and old.top):
        return {}
    named = call("in", col(name), *given["names"])
    return {"names": None, "where": call("or", old.where, named) if old and old.where else named}


def _ranked(ranking: Ranking, frame: Frame, table: Table) -> dict[str, Any]:
    if ranking.within or ranking.measure in ("variable", "common"):
        raise Unclear("Labels can go to the top rows by one column, over the whole plot.")
    classes = ranking.classes
    for item in frame.find("class"):
        classes, item.used = classes + item.value, True
    classes = tuple(dict.fromkeys(one for one in classes if one != "significant"))
    others = [one for one in frame.find("top") if one.value.count == ranking.count]
    for item in others:
        classes, item.used = tuple(dict.fromkeys(classes + item.value.classes)), True
    by, largest = ranking.by and table.untied(ranking.by), ranking.largest
    if table.kind in ("volcano", "ma"):
        direction = _DIRECTIONS.get(classes)
        effect = col(str(table.effect))
        most_changed = by is None and largest is not None and not ranking.measure
        if direction and (most_changed or by == effect):
            by, largest = effect if by and direction == "up" else call("abs", effect), True
        return {
            "top": ranking.count,
            "by": by,
            "largest": largest if by else None,
            "direction": direction or "overall",
        }
    if table.kind != "manhattan" or by:
        by, largest = measure_of(ranking, table)
    where = rows_of_class(table, classes) if classes else None
    return {"top": ranking.count, "by": by, "largest": largest, "where": where}


def _paints_bars(frame: Frame, table: Table) -> bool:
    """A bar or box that stands for many rows is highlighted by its colour."""
    x = table.figure.intent.mapping.get("color" if table.kind == "pie" else "x")
    named = [one.value for one in frame.find("levels")]
    named += [
        target.get("levels")
        for one in frame.find("paint")
        for target, _ in one.value
        if not target.get("rest")
    ]
    grouped = (
        table.kind in ("bar", "means", "box", "violin", "pie")
        and x in table.data
        and table.data.repeats([str(x)])
    )
    return grouped and bool(named) and all(levels and x in levels.holders for levels in named)


def highlight(frame: Frame, table: Table) -> Iterator[Action]:
    called = table.kind in ("volcano", "ma")
    if frame.negated:
        yield hide(frame, "highlight")
    elif _paints_bars(frame, table):
        pairs = [pair for item in frame.take_all("paint") for pair in item.value]
        color = frame.take("color", _STANDS_OUT)
        pairs += [({"levels": one.value}, color) for one in frame.take_all("levels")]
        if not any(target.get("rest") for target, _ in pairs):
            pairs.append(({"rest": True}, _RECEDES))
        yield from paint(pairs, table)
    elif pairs := [pair for item in frame.take_all("paint") for pair in item.value]:
        for target, color in pairs:
            if target.get("rest") or (called and "classes" in target):
                yield from paint([(target, color)], table)
            else:
                further = filter(None, [rows_of(frame.find(*ROWS), table)])
                where = all_of(rows_painted(target, table), *further)
                yield actions.HighlightPoints(where=where, color=color)
    elif called and frame.has("class") and not frame.has("color", "top", "levels"):
        yield from _already_colored(frame, table)
    else:
        yield actions.HighlightPoints(where=_highlighted(frame, table), color=frame.take("color"))
        yield from restyle(frame, table, "highlight")


def _already_colored(frame: Frame, table: Table) -> Iterator[Action]:
    """A volcano plot highlights its significant genes as it is."""
    classes = {name for item in frame.find("class") for name in item.value}
    if classes == {"Not significant"}:
        frame.take_all("class")
        if frame.take("fade", 1) >= 1:
            raise Unclear(
                "The genes that are not significant can be given a colour, such as light grey."
            )
        yield actions.SetColors(levels={"Not significant": "#dddddd"})
        return
    if classes not in ({"significant"}, {"Up", "Down"}):
        yield actions.HighlightPoints(where=_highlighted(frame, table))
        yield from restyle(frame, table, "highlight")
        return
    frame.take_all("class")
    yield from set_thresholds(frame.find("condition", "fold"), table)
    if not table.draft.outcomes:
        yield actions.SetThresholds()


def _highlighted(frame: Frame, table: Table) -> Expression:
    where = rows_of(frame.find(*ROWS, "column"), table)
    if ranking := frame.take("top"):
        if len(ranking.classes) > 1 or where is not None:
            raise Unclear("The top rows are highlighted by one column, over the whole plot.")
        by, largest = measure_of(ranking, table)
        by = by or col(str(table.p if table.kind in THRESHOLDED else table.shown("y")))
        largest = (
            not (isinstance(by, Column) and table.is_p(by.column)) if largest is None else largest
        )
        return call("<=", call("rank", call("negate", by) if largest else by), ranking.count)
    labelling = table.figure.intent.labelling
    if where is None and labelling and has(table.items, "label"):  # "label and highlight TP53"
        where = labelling.names or labelling.where
    if where is None:
        raise Unclear("Say which rows to highlight.")
    return where
