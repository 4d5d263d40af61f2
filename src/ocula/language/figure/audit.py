"""A second opinion on a turn, from its actions alone.

An act may take a word and then do nothing with it, or undo what another did. Here the columns,
categories and colours that were named must each be found in an action or in the plot.
"""

from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.actions.common import SetBackground, SetTitle
from ocula.language.figure.items import Item
from ocula.language.figure.phrases.plots import PLOTS
from ocula.language.figure.table import Table
from ocula.state.figure.expressions import columns_in

_SETTINGS: dict[type[Action], tuple[str, ...]] = {
    actions.MapColumn: ("column",),
    actions.SetAxis: ("title", "transform", "low", "high", "angle"),
    actions.SetColors: ("palette", "colors"),
    actions.SetErrorBars: ("kind",),
    actions.SetFacets: ("by",),
    actions.SetLegend: ("position", "title"),
    actions.SetTheme: ("name", "font", "font_size"),
    actions.StylePart: ("color", "size", "opacity", "shape", "line_type", "width"),
    actions.LabelPoints: ("top", "where"),
    SetBackground: ("color",),
    SetTitle: ("text",),
}
"""The parameters whose second value replaces the first."""


def doubts(named: list[Item], done: list[Action], table: Table) -> Iterator[tuple[str, str]]:
    """Words that seem not to have been carried out, each with the reason."""
    found = {value for action in done for value in _values(action.parameters)} | {*table.on_show}
    found |= table.sources_of_made if table.made else set()
    found |= {name for word, tied in table.ties.items() if word in found for name in tied}
    for item in named:
        if item.used and not (item.optional or item.negated or _is_found(item, found, table)):
            yield item.text, f"It is not clear what “{item.text}” was meant for."
    if any(type(action) in PLOTS.values() or type(action) is actions.PlotTable for action in done):
        for name in (name for name in table.made[table.made_before :] if name not in found):
            yield name, f"The plot does not show {name}; say what it is for, such as colour."
    yield from _clashes(done)
    kinds = [type(action) for action in done]
    if (
        actions.FilterRows in kinds
        and actions.ClearSteps in kinds[kinds.index(actions.FilterRows) :]
    ):
        yield "the first filter", "Rows were left out and then asked for again; check which remain."


def _values(parameters: Any) -> Iterator[Any]:
    if isinstance(parameters, dict):
        yield from parameters
        parameters = list(parameters.values())
    if isinstance(parameters, list | tuple):
        for value in parameters:
            yield from _values(value)
    else:
        yield parameters


def _is_found(item: Item, found: set[Any], table: Table) -> bool:
    if item.kind == "color":
        return item.value in found or item.value in ("#000000", "#808080")
    if item.kind in ("column", "condition"):
        real = [name for name in columns_in(item.value) if name in table.data]
        return not real or any(name in found for name in real) or table.is_stacked
    return True


def _clashes(done: list[Action]) -> Iterator[tuple[str, str]]:
    seen: dict[tuple[Any, ...], Any] = {}
    for action in done:
        if type(action) in PLOTS.values():
            for role in ("x", "color", "size", "shape"):
                if isinstance(name := getattr(action, role, None), str):
                    seen[actions.MapColumn, None, role, None, "column"] = name
        target = [getattr(action, name, None) for name in ("part", "role", "axis")]
        for name in _SETTINGS.get(type(action), ()):
            value = getattr(action, name)
            if (
                value not in (None, ())
                and seen.setdefault((type(action), *target, name), value) != value
            ):
                what = {"by": "facets", "kind": "error bars", "name": "theme"}.get(name, name)
                yield f"the first {what}", f"The {what} was given twice, and the second stands."
