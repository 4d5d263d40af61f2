"""Words with several senses, settled by what stands around them."""

import re
from dataclasses import replace

from ocula.language.figure.items import Item, following, preceding
from ocula.language.figure.phrases.formulas import within
from ocula.language.figure.table import Table
from ocula.state.figure import col

_COUNTED = ("noun", "vague", "column", "levels", "part", "line", "filler", "plot", "class")
_NAMES = re.compile(r"(row|column|gene|sample|patient|snp) (names|labels|symbols|ids)")
_TESTED = ("box", "violin", "raincloud", "strip", "bar", "means")
_KEPT_LOOKS = (
    "background", "theme", "legend", "grid", "title", "axis", "font", "part", "praise", "color", "role",
    "pronoun", "label", "line", "scheme", "scales", "facet", "fit",
)  # fmt: skip
_LOOKS = ("color", "factor", "opacity", "fade", "shape", "thickness", "line_type", "size")
_TAKE_ROWS = (
    "plot", "label", "highlight", "filter", "only", "drop", "line", "threshold", "test", "sort", "ask",
    "column", "fit", "statistic", "top", "extreme",
)  # fmt: skip
_GROUPS = ("group", "groups", "bin", "bins", "category", "categories", "class", "classes")


def settle(items: list[Item], table: Table) -> None:
    for last, item in zip([None, *items], items, strict=False):
        opens = last is None or last.sentence != item.sentence or last.kind == "filler" or item.gap == "and"
        if item.kind == "ask" and not opens and not item.text.lower().startswith("what"):
            item.kind = "filler"
        elif last and last.kind == "number" and last.role == "definite" and item.glued and item.kind in _COUNTED:
            ranked = any(one.kind == "extreme" for one in following(items, last))
            last.kind = "number" if ranked else "filler"
        elif item.kind == "test" and item.link == "by" and "significance" in item.text.lower() and last and last.kind != "sort" and not any(one.kind == "top" for one in items):
            item.kind, item.value = "class", ("significant",)
        elif item.kind == "filler" and item.link == "each" and not item.text and table.made:
            item.kind, item.value = "column", col(table.made[-1])
        elif item.kind in ("filler", "pronoun") and item.link == "each" and not list(following(items, item)):
            item.link = ""
        elif last and last.text.lower().endswith("number of") and item.kind == "column" and table.is_measure(item.value):
            last.kind = "filler"
        elif item.kind == "pivot" and table.planned and any(one.kind == "plot" for one in items):
            for one in (item, *following(items, item, whole_sentence=True)):
                one.kind = "filler" if one.kind in ("pivot", "ncol") else one.kind
        elif item.kind == "per_group" and not any(one.kind == "fit" for one in items):
            item.kind = "filler" if not item.value else "vague"
        elif item.text.lower() in _GROUPS and table.made and item.link and item.kind in ("vague", "bin", "unknown"):
            item.kind, item.value = "column", col(table.made[-1])
        elif item.kind == "grid" and item.text.lower() == "grid" and _is_of_facets(item, items):
            item.kind = "facet" if len(table.figure.panels) == 1 else "filler"
        elif item.kind == "option" and item.value == {"layout": "stacked"} and _is_of_panels(item, items, table):
            item.kind, item.value = "ncol", 1
        elif item.text.lower() == "square" and not any(one.kind in ("part", "role", "statistic") for one in items):
            item.kind, item.value = "page", {"aspect": 1}
        elif item.kind == "plot" and item.glued and last and last.text.lower() in ("one", "separate", "individual"):
            last.kind = "filler"
            each = next((one for one in following(items, item) if one.link in ("each", "by", "for") and one.kind in ("column", "noun", "levels")), None)
            if each and item.value not in (*_TESTED[:4], "density", "line", "survival", "ridgeline"):
                each.role = "facet"
        elif item.kind == "number" and item.text == "one" and item.glued and last and not any(one.glued for one in list(following(items, item))[:1]):
            item.kind = "filler"
        elif item.kind == "limits" and any(one.kind in ("test", "plot", "fit", "cluster") for one in list(following(items, item))[:1]):
            item.kind = "filler"
        elif item.kind in ("first", "last") and not any(one.kind in ("levels", "sort", "extreme") for one in preceding(items, item, True)):
            item.kind = "filler" if item.kind == "first" else "unknown"
        elif item.kind == "otherwise" and "remaining" in item.text.lower():
            item.kind, item.value = "noun", True
        elif item.kind == "sort" and any(one.kind in ("ncol", "nrow", "shape_of_grid", "abreast", "grid", "panels") for one in following(items, item)):
            item.kind = "filler"
        elif item.kind == "filter" and item.text.lower().startswith("keep") and (after := next(following(items, item), None)) and after.kind in _KEPT_LOOKS:
            item.kind = "filler"
        elif item.kind in ("levels", "class", "condition") and item.lead in ("among", "amongst") and not _is_several(item):
            item.link = "in"
        elif (item.kind, item.value) == ("role", "color") and (after := next(following(items, item), None)) and after.glued:
            if after.kind in ("class", "condition", "levels") and not _is_several(after) and not any(one.kind in ("color", "paint", "colors") for one in items):
                item.kind = "highlight"
            elif (after.kind, after.value) == ("role", "group"):
                item.kind = "filler"
            elif item.link == "to" and table.made and not any(one.link == "by" for one in following(items, item)):
                item.kind, item.value, item.role = "column", col(table.made[-1]), "color"
        elif item.kind == "title" and last and last.kind == "drop" and last.link == "with" and any(one.kind == "legend" for one in preceding(items, item, True)):
            item.kind, item.value = "legend", ("", "title")
        elif item.kind == "part" and item.value == "points" and table.planned == "means" and " " not in item.text and item.mood != "add":
            item.value = "marks"
        elif item.kind == "fit" and item.text.lower() == "linear" and not any(one.kind in ("fit", "line") for one in items if one is not item) and (table.is_logged or any(one.kind == "axis" for one in items)):
            item.kind, item.value = "transform", "linear"
        elif item.kind == "label" and last and (after := next(following(items, item), None)) and after.quoted and any(one.kind == "line" for one in preceding(items, item, True)):
            item.kind, after.kind, after.value = "filler", "text", after.words
        elif item.kind == "ncol" and "single" in item.text and item.link != "in" and not (table.figure.facets or table.figure.layout.others):
            item.kind, item.value = "page", {"width": 89, "unit": "mm"}
        elif item.kind == "filter" and "zoom" in item.text.lower() and (after := next(following(items, item), None)) and after.kind in ("range", "axis"):
            item.kind = "limits"
        elif item.kind == "missing" and last and last.kind == "ask":
            item.kind, last.kind = "describe", "filler"
        elif item.kind == "threshold" and item.value == "genome" and any(one.value == "count" or one.kind in ("label", "highlight", "only") for one in preceding(items, item)):
            item.kind, item.value = "class", ("significant",)
        elif item.kind == "range" and last and last.kind == "levels" and table.usual("chromosome") in last.value.holders and (position := table.usual("position")):
            low, high = sorted(item.value)
            low *= 1e6 if high >= 1e6 and low < 1e3 else 1
            item.kind, item.value = "condition", within(col(position), ((">=", low), ("<=", high)))
        elif item.kind == "bin" and any(one.kind == "axis" for one in following(items, item)):
            item.kind = "cap"
        elif item.kind == "class" and item.value == ("significant",) and not table.usual("adjusted_p", "p") and not table.own_classes(item.value):
            item.kind, item.value = "test", {}
        elif item.kind in ("noun", "describe", "column") and _NAMES.fullmatch(item.text.lower()) and item.link not in ("with", "by", "as"):
            _settle_names(item, last, items, table)
    _supply_heads(items, table)


def _settle_names(item: Item, last: Item | None, items: list[Item], table: Table) -> None:
    """ "Hide the gene names" is about a heatmap's axis, or about the labels on points."""
    asked = (last is not None and last.kind == "drop") or item.mood in ("add", "show") or any(one.kind in ("factor", "rotate", "vague_size", "face", "size") for one in items)
    axis = next((one for one in following(items, item) if one.kind == "axis"), None)
    if asked and axis and last and last.kind == "drop":
        item.kind, axis.value = "filler", (axis.value[0], "ticks")
    elif not asked or any(one.kind in ("label", "axis") for one in items if one.clause == item.clause):
        return
    elif table.planned in _TESTED:
        item.kind, item.value = "axis", (table.seen_as("x"), "ticks")
    elif table.planned in ("heatmap", "correlation"):
        down = item.text.lower().startswith(("row", "gene"))
        item.kind, item.value = "axis", ("y" if down else "x", "ticks")
    elif table.planned in ("volcano", "ma", "scatter", "pca", "manhattan"):
        item.kind = "label"


def _supply_heads(items: list[Item], table: Table) -> None:
    """ "Put B first" is a sort, and "compare A with B" a test, though neither says so."""
    kinds = {one.kind for one in items}
    for item in [one for one in items if one.kind in ("levels", "class", "condition") and not one.role]:
        clause = [one for one in items if one.clause == item.clause and one is not item]
        spoken_for = any(one.kind in _TAKE_ROWS for one in items if one.sentence == item.sentence)
        named = item.kind == "levels" and table.distinct(table.holder(item.value)[0]) > 60 and table.kind in ("volcano", "ma", "manhattan")
        if not spoken_for and (named or any(one.kind in _LOOKS for one in clause)):
            first = min([item, *clause], key=lambda one: one.start)
            head = replace(first, kind="label" if named and not any(one.kind in _LOOKS for one in clause) else "highlight", text="", end=first.start, notes=[])
            items.insert(items.index(first), head)
            first.gap = first.verb = ""
            for one in clause:
                one.kind = "filler" if one.kind == "part" else one.kind
    for item in [one for one in items if one.kind == "levels"]:
        after = next(following(items, item), None)
        placed = after is not None and (after.kind in ("first", "last") or (after.kind == "place" and after.value in ("left", "right") and "legend" not in kinds))
        compared = item.mood == "compare" and table.kind in _TESTED and not kinds & {"plot", "column", "test"}
        if placed and after and after.kind == "place":
            after.kind = "first" if after.value == "left" else "last"
        if (placed and "sort" not in kinds) or compared:
            head = replace(item, kind="sort" if placed else "test", value={}, text="", end=item.start, notes=[])
            items.insert(items.index(item), head)
            item.gap = item.verb = ""
            kinds.add(head.kind)


def _is_several(item: Item) -> bool:
    if item.kind == "levels":
        return all(len(values) > 1 for values in item.value.holders.values())
    return item.kind == "class" and len(item.value) > 1


def _is_of_facets(grid: Item, items: list[Item]) -> bool:
    roles = (one.value for one in items if one.kind == "role")
    after = next(following(items, grid), None)
    return grid.link in ("in", "as", "to") or "rows" in roles or (after is not None and after.link in ("of", "by"))


def _is_of_panels(stack: Item, items: list[Item], table: Table) -> bool:
    after = next(following(items, stack), None)
    if after and after.kind in ("panels", "facet"):
        return True
    several = len(table.figure.panels) > 1 or any(one.kind in ("panel", "panels") for one in table.all_items)
    return several and not (after and after.kind in ("plot", "part")) and table.planned != "bar"
