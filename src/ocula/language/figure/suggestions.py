"""Next requests that work on this table and its plot."""

import re
from collections.abc import Iterator
from itertools import islice

from ocula.engine.draft import Draft
from ocula.language.figure.table import Table

_SPREADS = ("box", "violin", "raincloud", "strip")


def suggest(draft: Draft) -> list[str]:
    if draft.state.program:
        return ["89 mm wide", "use the minimal theme", "undo"]
    if draft.state.picture:
        return ["back to the scene"] * bool(draft.state.origin) + ["undo"]
    table = Table(draft)
    return list(islice(_changes(table) if table.kind else _plots(table), 3))


def _said(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z][\w.]{2,}", name) else f'"{name}"'


def _plots(table: Table) -> Iterator[str]:
    data = table.data
    numbers, groups = [_said(name) for name in data.measurements[:2]], data.groupings
    yield "plot this"
    if table.is_matrix:
        yield "PCA of the samples"
    elif numbers and groups:
        yield f"violin plot of {numbers[0]} by {_said(groups[0])}"
    elif numbers:
        yield f"histogram of {numbers[0]}"
    yield "describe the table"


def _changes(table: Table) -> Iterator[str]:
    kind, figure, data = table.kind, table.figure, table.data
    spare = [
        _said(name)
        for name in data.groupings
        if name not in table.on_show and data.distinct(name) <= 6
    ]
    x = table.shown("x")
    if kind in ("volcano", "ma") and data.identifier and not figure.intent.labelling:
        yield "label the top 5 up and down genes"
    if kind == "scatter" and x and table.is_measure(x) and not table.draws("fit"):
        yield "add a regression line"
    if kind in _SPREADS and x and 2 <= table.distinct(x) <= 4 and not table.draws("brackets"):
        yield "add significance brackets"
    if (
        spare
        and kind in ("scatter", "histogram", "density", "survival")
        and not table.shown("color")
    ):
        yield f"colour by {spare[0]}"
    elif spare and kind in (*_SPREADS, "scatter", "bar", "line", "histogram") and not figure.facets:
        yield f"facet by {spare[0]}"
    if kind in ("heatmap", "enrichment") and not figure.intent.colors.palette:
        yield "use the viridis palette"
    if figure.page == figure.layout.page and not figure.layout.others:
        yield "89 mm wide"
    if figure.theme.name != "minimal":
        yield "use the minimal theme"
    yield "undo"
