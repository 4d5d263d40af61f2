"""Labels and highlights."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.colors import paint
from ocula.language.figure.acts.rows import measure_of, rows_of
from ocula.language.figure.acts.styles import hide, restyle, style_of
from ocula.language.figure.acts.thresholds import set_thresholds
from ocula.language.figure.cues import Ranking
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import ROWS, Item
from ocula.language.figure.kinds import VALUED
from ocula.language.figure.table import Table
from ocula.state.figure import Call, Column, Value, call, col
from ocula.state.figure.expressions import all_of

_DIRECTIONS = {("Up",): "up", ("Down",): "down", ("Up", "Down"): "each", ("Down", "Up"): "each"}


def label(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated and not frame.has(*ROWS):
        yield hide(frame, "labels")
        return
    if frame.negated:
        raise Unclear("Say which points should keep their labels.")
    if frame.find("angle"):
        yield actions.SetAxis(axis="x", angle=frame.take("angle"))
        if not frame.find(*ROWS, "top", "color", "factor", "size"):
            return
    for item in [one for one in frame.find("paint") if len(one.value) == 1]:
        _unpaint(item, frame)
    given: dict[str, Any] = {"boxed": False if frame.denies("boxed") else frame.take("boxed")}
    if ranking := frame.take("top"):
        given |= _ranked(ranking, frame, table)
    for item in frame.find("levels"):
        name, values = table.holder(item.value)
        if not item.negated and (
            table.distinct(name) > 60 or not table.data.repeats([name])
            if name in table.data
            else False
        ):
            given["names"], item.used = (*given.get("names", ()), *map(str, values)), True
    for item in frame.find("column", "noun"):
        name = item.column if item.kind == "column" else item.value
        if item.column and table.is_measure(item.value) and item.link in ("vs", "of", "in"):
            continue
        if (
            name in table.columns
            and (item.link in ("with", "by", "as") or item.kind == "column")
            and table.yes_of(str(name)) is None
        ) or (item.link == "with" and name in table.columns):
            given["column"], item.used = name, True
    given["where"] = rows_of(frame.find(*ROWS, "column"), table)
    given |= _named(given, frame, table)
    given = {name: value for name, value in given.items() if value is not None}
    if (
        table.kind == "heatmap"
        and given.keys() == {"column"}
        and not table.is_measure(given["column"])
    ):
        yield actions.PlotHeatmap(color=given["column"])
        return
    if (
        table.kind in VALUED
        and given.keys() <= {"column"}
        and (not given or table.is_measure(given["column"]))
    ):
        frame.take_all("statistic")
        yield actions.ShowPart(part="values")
        yield from restyle(frame, table, "values")
        return
    style = style_of(frame, table, "labels")
    if given or not style or not table.draws("labels"):
        if (
            style
            and not given
            and frame.head
            and frame.head.said.endswith("s")
            and frame.head.mood != "add"
            and not frame.has("noun")
            and "color" not in style
        ):
            yield actions.SetTheme(font_size=style.get("size"), font_factor=style.get("factor"))
            if style.keys() - {"size", "factor"}:
                raise Unclear("The plot has no labels to restyle yet.")
            return
        yield actions.LabelPoints(**given)
    if style:
        yield actions.StylePart(part="labels", **style)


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
        if by is None and largest is not None and direction and not ranking.measure:
            by, largest = call("abs", col(table.figure.intent.recipe.effect)), True  # type: ignore[union-attr]
        elif direction and by == col(table.figure.intent.recipe.effect):  # type: ignore[union-attr]
            by, largest = (by, True) if direction == "up" else (call("abs", by), True)
        return {
            "top": ranking.count,
            "by": by,
            "largest": largest if by else None,
            "direction": direction or "overall",
        }
    if table.kind != "manhattan" or by:
        by, largest = measure_of(ranking, table)
    where = table.rows_of_class(classes) if classes else None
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
    if frame.negated:
        yield hide(frame, "highlight")
        return
    called = table.kind in ("volcano", "ma")
    labels = [
        one
        for one in table.items
        if one.kind == "label"
        and frame.head
        and one.clause in (frame.head.clause - 1, frame.head.clause + 1)
    ]
    if _paints_bars(frame, table):
        pairs = [pair for item in frame.take_all("paint") for pair in item.value]
        pairs += [
            ({"levels": one.value}, frame.take("color", "#d55e00"))
            for one in frame.take_all("levels")
        ]
        rest = (
            [] if any(target.get("rest") for target, _ in pairs) else [({"rest": True}, "#b3b3b3")]
        )
        yield from paint(pairs + rest, table)
        return
    if pairs := [pair for item in frame.take_all("paint") for pair in item.value]:
        for target, color in pairs:
            if target.get("rest") or (called and "classes" in target):
                yield from paint([(target, color)], table)
            else:
                rows = target.get("where") or (
                    table.rows_in(target["levels"])
                    if "levels" in target
                    else table.rows_of_class(target.get("classes", ("significant",)))
                )
                yield actions.HighlightPoints(
                    where=all_of(
                        table.untied(rows), *filter(None, [rows_of(frame.find(*ROWS), table)])
                    ),
                    color=color,
                )
        return
    if called and frame.has("class") and not frame.has("color", "top", "levels"):
        frame.take_all("class")
        yield from set_thresholds(frame.find("condition", "fold"), table)
        if not table.draft.outcomes:
            yield actions.SetThresholds()
        return
    color = frame.take("color")
    where = rows_of(frame.find(*ROWS, "column"), table)
    if ranking := frame.take("top"):
        by, largest = measure_of(ranking, table)
        name = getattr(table.figure.intent.recipe, "p", None) or table.shown("y")
        by = by or col(str(name))
        smallest = largest is False or (
            largest is None and isinstance(by, Column) and table.is_p(by.column)
        )
        if len(ranking.classes) > 1 or where is not None:
            raise Unclear("The top rows are highlighted by one column, over the whole plot.")
        where = call("<=", call("rank", by if smallest else call("negate", by)), ranking.count)
    if where is None and labels and (labelling := table.figure.intent.labelling):
        where = labelling.names or labelling.where
    if where is None:
        raise Unclear("Say which rows to highlight.")
    yield actions.HighlightPoints(where=where, color=color)
    yield from restyle(frame, table, "highlight")
