"""Keeping the top rows."""

from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.members import by_sign
from ocula.language.figure.cues import Ranking
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import Item, has
from ocula.language.figure.kinds import THRESHOLDED
from ocula.language.figure.significance import rows_of_class
from ocula.language.figure.table import Table
from ocula.state.figure import Column, Expression, call, col
from ocula.state.figure.expressions import columns_in


def measure_of(ranking: Ranking, table: Table) -> tuple[Expression | None, bool | None]:
    """What is ranked, and whether its largest values come first."""
    by, largest, effect = ranking.by, ranking.largest, table.usual("effect")
    if by is None and ranking.measure == "significant":
        if table.p is None:
            raise Unclear("No column of p-values says which are the most significant.")
        return col(table.p), largest is False
    if by is None and (ranking.measure == "common" or ranking.statistic == "count"):
        return call("count"), largest is not False
    if effect and by in (None, col(effect)) and ranking.classes in (("Up",), ("Down",)):
        return col(effect), ranking.classes == ("Up",)
    statistic: Any = ranking.statistic
    if by is not None and statistic in ("mean", "median", "sum") and ranking.of:
        by = call(statistic, by)
    return by and table.untied(by), largest


def top(frame: Frame, table: Table) -> Iterator[Action]:
    """Where the top few are labelled, "top 20" asks for more labels."""
    old = table.figure.intent.labelling
    for item in frame.find("top"):
        bare = not (item.only or item.negated or item.value.classes or item.value.by)
        if old and old.top and table.kind in THRESHOLDED and bare:
            item.used, count = True, item.value.count
            yield actions.LabelPoints(
                top=count, by=old.by, largest=old.largest, direction=old.direction
            )
        elif (
            table.kind in ("heatmap", "pca")
            and _is_the_recipes_own(item.value, table.kind, table)
            and item.value.measure
        ):
            item.used = True
            yield (actions.PlotPca if table.kind == "pca" else actions.PlotHeatmap)(
                top=item.value.count
            )
        else:
            yield from _keep(item, table)


def top_first(given: dict[str, Any], kind: str, table: Table) -> Iterator[Action]:
    """A new plot may be too crowded to draw until its top rows are chosen."""
    for item in [one for one in table.items if one.kind == "top" and one.role != "owned"]:
        ranking: Ranking = item.value
        if (
            kind == "enrichment"
            and isinstance(ranking.by, Column)
            and table.is_p(ranking.by.column)
        ):
            given["p"], ranking.by = ranking.by.column, None
        if _is_the_recipes_own(ranking, kind, table):
            given["top"], item.used = ranking.count, True
        elif kind in ("heatmap", "pca") and not table.is_stacked:
            yield from _keep(item, table)
        elif kind in ("bar", "means", "forest") and not _groups_rows(given.get("x"), table):
            yield from _keep(item, table, _bar_heights(given, kind, ranking, table))


def _is_the_recipes_own(ranking: Ranking, kind: str, table: Table) -> bool:
    if ranking.by or ranking.largest is False or ranking.within or ranking.classes:
        return False
    if kind in ("heatmap", "pca"):
        return ranking.measure == "variable" or not (ranking.measure or table.p)
    return kind == "enrichment" and ranking.measure in ("", "significant")


def _groups_rows(name: str | None, table: Table) -> bool:
    if name is None or name not in table.columns or name == table.data.identifier:
        return False
    return table.columns[name].data.repeats([name])


def _bar_heights(given: dict[str, Any], kind: str, ranking: Ranking, table: Table) -> str | None:
    """Gives bars of single rows their values, and says if those are what is ranked."""
    if kind == "bar" and not (given.get("y") or ranking.statistic or ranking.measure == "common"):
        ranked = (
            [name for name in columns_in(ranking.by) if not table.is_p(name)] if ranking.by else []
        )
        given["y"] = tuple(ranked[:1] or filter(None, [table.usual("effect")]))
        given["x"] = given.get("x") or table.data.identifier
    if kind == "bar" and not given.get("x") and _groups_rows(ranking.of, table):
        given["x"] = ranking.of
    values = list(given.get("y") or ())
    unsaid = ranking.largest is None and not ranking.classes and not has(table.items, "column")
    return values[0] if len(values) == 1 and not (unsaid and table.p) else None


def _keep(item: Item, table: Table, plotted: str | None = None) -> Iterator[Action]:
    ranking: Ranking = item.value
    item.used = True
    if item.negated:
        raise Unclear("The top rows can be kept, but not left out; use a condition.")
    if ranking.measure == "variable" and table.planned not in ("heatmap", "pca"):
        raise Unclear("The most variable rows can be chosen for a heatmap or a PCA.")
    (by, largest), within = measure_of(ranking, table), tuple(ranking.within)
    by = by or (col(plotted) if plotted else None)
    if ranking.classes:
        yield actions.FilterRows(where=rows_of_class(table, ranking.classes))
    if set(ranking.classes) == {"Up", "Down"} and (effect := table.usual("effect")):
        within += (table.data.fresh("direction"),)
        by = call("abs", col(effect)) if by in (None, col(effect)) else by
        yield by_sign(table, effect)
    of = ranking.of if _groups_rows(ranking.of, table) else None
    yield actions.KeepTop(count=ranking.count, by=by, largest=largest, within=within, of=of)
