"""The order of rows and categories."""

from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import Item
from ocula.language.figure.table import Table

_LARGEST_FIRST = ("bar", "pie", "enrichment")


def sort(frame: Frame, table: Table) -> Iterator[Action]:
    heads = frame.take_all("sort")
    if any(head.negated for head in heads):
        yield actions.OrderLevels(how="natural")
        return
    if listed := frame.take_all("levels"):
        yield _listed(listed, frame, table)
        return
    group = next((one for one in frame.find("column") if not table.is_measure(one.value)), None)
    measure = next((one for one in frame.find("column") if table.is_measure(one.value)), None)
    for item in filter(None, (group, measure)):
        item.used = True
    column = group.column if group else None
    by = table.name_of(measure.value) if measure else None
    direction, statistic, extreme = map(frame.take, ("direction", "statistic", "extreme"))
    reverse = bool(frame.take("reverse"))
    by = by or (table.p if extreme == "significant" else None)
    if frame.find("extreme") and all(one.link == "to" for one in frame.find("extreme")):
        frame.take("extreme")  # "from the lowest median to the highest"
    if table.kind == "enrichment" and by and table.is_p(by) and direction != "descending":
        yield actions.PlotEnrichment(p=by)
    elif direction in ("alphabetical", "natural", "table"):
        yield actions.OrderLevels(column=column, how=direction, descending=reverse)
    elif reverse and not (direction or by or statistic):
        yield actions.OrderLevels(column=column, how="reverse")
    elif group and group.link == "by" and not (by or statistic):
        descending = (direction == "descending") != reverse
        if column in table.on_show:
            yield actions.OrderLevels(column=column, how="natural", descending=descending)
        else:
            yield actions.OrderLevels(by=column, descending=descending)
    elif heads or direction:
        frame.take("first")
        usual = table.kind in _LARGEST_FIRST and not (by and table.is_p(by))
        asked = direction == "descending" or extreme == "largest"
        descending = (asked if direction or extreme else usual) != reverse
        if table.kind is None or (by and not (column or statistic)):
            yield actions.SortRows(by=by, descending=descending)
        else:
            how: Any = "count" if statistic == "count" else "value"
            yield actions.OrderLevels(column=column, how=how, by=by, descending=descending)
    else:
        raise Unclear("Say what to put in order.")


def _listed(listed: list[Item], frame: Frame, table: Table) -> Action:
    column = table.holder(listed[0].value)[0]
    levels = [value for item in listed for value in table.holder(item.value)[1]]
    if frame.take("last"):
        first = levels[:-1] if frame.has("first") else []
        every = table.columns[column].data.levels(column).values()
        levels = [*first, *(value for value in every if value not in levels), *levels[len(first) :]]
    frame.take("first")
    for item in frame.find("column"):
        item.used = item.column == column
    return actions.OrderLevels(column=column, levels=tuple(levels))
