"""What a name stands for here: a column, several columns, or some of the rows."""

from dataclasses import replace
from itertools import pairwise

from ocula.actions.figure.edit import SERIES_WORDS
from ocula.analysis.tables.usual import key
from ocula.language.figure.items import BY, ROWS, Item, Spot, has, spots
from ocula.language.figure.phrases.categories import Levels
from ocula.language.figure.phrases.conditions import between, within
from ocula.language.figure.phrases.plots import NOUNS
from ocula.language.figure.table import Table
from ocula.state.figure import Column, col

_NOUNS = frozenset(
    noun + ending for noun in NOUNS.split() for ending in ("", "s", "name", "names", "snames")
)
_MODIFIERS = ("noun", "vague", "statistic", "praise")


def spelt_out(item: Item, table: Table) -> list[Item]:
    """One item for each column of "Test1 to Test4"."""
    names: tuple[str, ...] = ()
    if isinstance(item.value, Column):
        names = table.families.get(item.value.column, ())
        if item.text.endswith("s") and "expr" not in item.text:
            names = names or table.ties.get(item.value.column, ())
    elif item.kind == "columns":
        first, last = sorted(map(list(table.columns).index, item.value))
        names = tuple(table.columns)[first : last + 1]
    if not names:
        return [item]
    others = (replace(item, gap="and", verb="") for _ in names[1:])
    listed = zip((item, *others), names, strict=True)
    return [replace(one, kind="column", value=col(name), notes=[]) for one, name in listed]


def bind_nouns(items: list[Item], table: Table) -> None:
    """ "Patients" and "genes" are the rows, unless they are a few groups of rows."""
    for spot in spots(items, table, "made", "noun", "column", "part"):
        item = spot.item
        if item.kind == "made":
            item.kind, item.optional = "column", True
        elif item.means("part", "points", "outliers") and _are_rows(spot):
            item.kind, item.value, item.link = "noun", None, ""
        elif item.kind == "noun" or (
            item.kind == "column" and key(item.text) in _NOUNS and not item.quoted
        ):
            _bind_noun(spot)


def _are_rows(points: Spot) -> bool:
    picked = points.after.kind in ROWS and points.after.link != "for"
    named = points.last.kind in ("label", "highlight", "top", "class", "extreme", "number")
    return picked or (named and not points.item.gap and points.item.link in ("", "each"))


def _bind_noun(spot: Spot) -> None:
    item, table = spot.item, spot.table
    word = key(item.text)
    name = table.noun_column(word.removesuffix("names").removesuffix("name"))
    few = name is not None and table.data.repeats([name]) and table.distinct(name) <= 30
    counted = spot.last.means("statistic", "count")
    if few and not counted and name not in (table.usual("subject"), table.usual("sample")):
        item.becomes("column", col(str(name)))
    elif item.kind == "noun" or not table.is_measure(item.value):
        series = word.removesuffix("name") if word in SERIES_WORDS else None
        item.kind, item.value, item.notes = "noun", name or series, []


def bind_flags(items: list[Item], table: Table) -> None:
    """A yes/no column can pick out rows: "only therapeutic targets". So can a bare age."""
    for spot in spots(items, table, "bound", "range", "column"):
        item = spot.item
        if item.kind != "column":
            _bind_bound(spot)
        elif item.column and (yes := table.yes_of(item.column)) is not None:
            twins = [one for one in spot.start_of_sentence if one.column == item.column]
            if spot.last.kind == "drop" and twins:  # "targets and non-targets"
                spot.last.used = item.used = True
                twins[0].link = "by"
            elif _picks_rows(spot):
                item.becomes("levels", Levels({item.column: (yes,)}))
                item.link = "in" if item.link == "by" else item.link


def _bind_bound(spot: Spot) -> None:
    item, last = spot.item, spot.last
    listed = last.about if last.kind == "condition" and item.gap in ("and", "or") else None
    measures = {one.column for one in spot.items if one.column and spot.table.is_measure(one.value)}
    plotted = (
        measures.pop()
        if len(measures) == 1
        and last.kind == "noun"
        and last.value
        and item.glued
        and has(spot.items, "plot")
        else None
    )
    if name := listed or spot.table.measured_by(item, last if not item.gap else None) or plotted:
        if has(spot.earlier, "axis", "limits", "line") and name == spot.table.time:
            return
        item.becomes(
            "condition", (within if item.kind == "bound" else between)(col(name), item.value)
        )
        item.about = name


def _picks_rows(flag: Spot) -> bool:
    item, last, after = flag.item, flag.last, flag.after
    cued = last.kind in ("only", "drop", "highlight", "filter", "label")
    told = last.kind in ("noun", "part") and item.link in ("is", "with", "where", "on")
    describes = after.glued and after.kind in ("noun", "only")
    contrasted = after.kind == "drop" or (flag.next.kind == "drop" and flag.next.gap == "and")
    grouped = item.link in BY and not item.lead.startswith("among")
    if contrasted or grouped or (last.kind == "label" and item.link == "with"):
        return False
    counted = last.means("statistic", "count") and item.plural and item.text != item.column
    cued = (
        cued
        or item.lead in ("among", "amongst")
        or (item.link in ("for", "in") and item.plural and item.text != item.column)
    )
    return cued or counted or (told and not item.gap) or describes


def pass_links(items: list[Item], table: Table) -> None:
    """In "by mean score" and "for the gene EGFR", the preposition belongs to the last word."""
    for item, after in pairwise(items):
        if not after.glued:
            continue
        if item.kind in _MODIFIERS and after.kind in ("column", "levels", *_MODIFIERS):
            kept = item.link == "each" and item.kind == "noun" and after.kind != "column"
            after.link = "" if kept else item.link
            if "statistic" not in (item.kind, after.kind):
                after.gap, after.verb, item.used = item.gap, item.verb, item.kind != "praise"
        elif item.kind in ("column", "levels") and after.kind in ("noun", "vague"):
            after.used = True
