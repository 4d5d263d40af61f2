"""Words with several senses, settled by what stands around them."""

import re
from collections.abc import Callable

from ocula.language.figure.items import BY, Item, Spot, has
from ocula.language.figure.phrases.categories import Levels
from ocula.language.figure.phrases.formulas import between
from ocula.language.figure.table import Table
from ocula.state.figure import col

Sense = Callable[[Spot, Item, Table], None]

_SENSES: list[tuple[tuple[str, ...], Sense]] = []
_COUNTED = ("noun", "vague", "column", "levels", "part", "line", "filler", "plot", "class")
_NAMES = re.compile(r"(row|column|gene|sample|patient|snp) (names|labels|symbols|ids)")
_BY_GROUP = ("box", "violin", "raincloud", "strip", "bar", "means")
_KEPT_LOOKS = (
    "background", "theme", "legend", "grid", "title", "axis", "font", "part", "praise", "color",
    "role", "pronoun", "label", "line", "scheme", "scales", "facet", "fit",
)  # fmt: skip
_OF_LINES = ("lie", "line_type", "color")
_GROUPS = ("group", "groups", "bin", "bins", "category", "categories", "class", "classes")


def settle(items: list[Item], table: Table) -> None:
    """Each item takes the first sense that changes its kind."""
    for item in list(items):
        kind = item.kind
        for kinds, sense in _SENSES:
            if kind in kinds and item.kind == kind:
                sense(Spot(item, items, table), item, table)


def _sense(*kinds: str) -> Callable[[Sense], None]:
    return lambda sense: _SENSES.append((kinds, sense))


@_sense("ask")
def _relative_pronoun(spot: Spot, item: Item, table: Table) -> None:
    opens = spot.last.sentence != item.sentence or spot.last.kind == "filler" or item.gap == "and"
    if not opens and not item.said.startswith("what"):
        item.kind = "filler"


@_sense("number")
def _idle_number(spot: Spot, item: Item, table: Table) -> None:
    """ "The four genes" are all of them, and "a red one" is no number."""
    after = spot.after
    if item.role == "definite" and after.glued and after.kind in _COUNTED:
        item.kind = "number" if has(spot.later, "extreme") else "filler"
    elif (
        item.text == "one" and spot.before.kind in _OF_LINES and has(spot.start_of_sentence, "line")
    ):
        item.becomes("line", "")
    elif (item.text == "one" and not item.link and after.link in ("for", "each")) or (
        item.text == "one" and item.glued and spot.last.kind and not (after.kind and after.glued)
    ):
        item.kind = "filler"


@_sense("test")
def _by_significance(spot: Spot, item: Item, table: Table) -> None:
    ranks = spot.last.kind in ("sort", "") or has(spot.items, "top")
    if item.link == "by" and "significance" in item.said and not ranks:
        item.becomes("class", ("significant",))


@_sense("level_span")
def _span_or_pair(spot: Spot, item: Item, table: Table) -> None:
    name, first, last = item.value
    levels = list(table.unfiltered(name).levels(name).values())
    if item.mood == "compare" and first and last:
        item.becomes("levels", Levels({name: (first, last)}, pairs=((0, 1),)))
    else:
        ends = sorted((levels.index(first or levels[0]), levels.index(last or levels[-1])))
        item.becomes("levels", Levels({name: tuple(levels[ends[0] : ends[1] + 1])}))


@_sense("flip", "column")
def _substitution(spot: Spot, item: Item, table: Table) -> None:
    """ "Swap stage for sex", "replace EGFR with KRAS", "switch from age to weight"."""
    old = spot.at(spot.after) if item.kind == "flip" and spot.later else spot
    new, shown = old.after, table.on_show
    turned = new.link in ("with", "to", "for") and (item.kind == "flip" or item.verb == "set")
    if turned and old.item.column in shown and new.column and new.column not in shown:
        old.item.negated, old.item.role, new.link = True, "replaced", ""
        item.kind = "filler" if item.kind == "flip" else item.kind


@_sense("line")
def _one_line_said_twice(spot: Spot, item: Item, table: Table) -> None:
    """As in "a diagonal dashed line (y = x)"."""
    for other in spot.rest_of_sentence if item.value else ():
        if other.kind == "line" and other.value in ("", item.value) and other.gap in ("", "("):
            other.kind = "filler"
        elif other.kind not in ("color", "line_type", "thickness", "filler") or other.link:
            return


@_sense("column")
def _p_value_of_a_test(spot: Spot, item: Item, table: Table) -> None:
    """A table may have p-values of its own, and the user still want a test's."""
    if not re.fullmatch(r"p.?values?", item.said) or "_" in item.text or item.link in (*BY, "vs"):
        return
    tested = has(spot.sentence, "test", "association", "method") or item.verb == "add"
    if tested and table.planned in (*_BY_GROUP, "scatter", "survival") and item.link != "of":
        item.kind, item.value, item.notes = "test", {}, []


@_sense("class")
def _up_or_down(spot: Spot, item: Item, table: Table) -> None:
    if item.said in ("up", "down") and not (table.usual("effect") or table.own_classes(item.value)):
        item.kind = "unknown"


@_sense("vague")
def _unit_of_time(spot: Spot, item: Item, table: Table) -> None:
    """Days cannot be passed off as months."""
    most = {"weeks": 520, "months": 400, "years": 110}.get(item.said)
    time = table.time
    if most and item.link in ("in", "to") and time and table.is_number(time):
        lasting = table.planned == "survival" and not table.made and table.data[time].max() > most
        item.kind = "unit" if lasting else item.kind


@_sense("place")
def _top_of_an_order(spot: Spot, item: Item, table: Table) -> None:
    ranked = has(spot.earlier, "extreme") and has(spot.start_of_sentence, "sort")
    if ranked and item.value in ("top", "left"):
        item.kind = "first"


@_sense("filler", "pronoun")
def _for_each(spot: Spot, item: Item, table: Table) -> None:
    if item.link == "each" and not item.text and table.made:
        item.becomes("column", col(table.made[-1]))
    elif item.link == "each" and not spot.later:
        item.link = ""


@_sense("column")
def _number_of_nodes(spot: Spot, item: Item, table: Table) -> None:
    if spot.last.said.endswith("number of") and table.is_measure(item.value):
        spot.last.kind = "filler"


@_sense("pivot")
def _needless_pivot(spot: Spot, item: Item, table: Table) -> None:
    """A plot stacks the columns that it needs."""
    if table.planned and has(spot.items, "plot"):
        for one in (item, *spot.rest_of_sentence):
            one.kind = "filler" if one.kind in ("pivot", "ncol") else one.kind


@_sense("per_group")
def _without_fit(spot: Spot, item: Item, table: Table) -> None:
    if not has(spot.items, "fit"):
        item.kind = "vague" if item.value else "filler"


@_sense("vague", "bin", "unknown", "cuts")
def _new_groups(spot: Spot, item: Item, table: Table) -> None:
    if (item.said in _GROUPS or item.kind == "cuts") and table.made and item.link:
        item.becomes("column", col(table.made[-1]))


@_sense("scaling")
def _new_scores(spot: Spot, item: Item, table: Table) -> None:
    if table.made and "zscore" in table.made[-1] and item.value == "any":
        item.becomes("column", col(table.made[-1]))


@_sense("split")
def _split_into(spot: Spot, item: Item, table: Table) -> None:
    """ "Split into panels by sex" and "separately coloured by sex" say how."""
    if spot.after.kind in ("facet", "distinct") or spot.after.means("role", "color"):
        item.kind = "filler"


@_sense("grid")
def _grid_of_plots(spot: Spot, item: Item, table: Table) -> None:
    rows = any(one.means("role", "rows") for one in spot.items)
    of_plots = item.link in ("in", "as", "to") or rows or spot.after.link in ("of", "by")
    if item.said == "grid" and of_plots:
        item.kind = "facet" if len(table.figure.panels) == 1 else "filler"


@_sense("option")
def _stacked_panels(spot: Spot, item: Item, table: Table) -> None:
    several = len(table.figure.panels) > 1 or has(table.all_items, "panel", "panels")
    of_bars = spot.after.kind in ("plot", "part") or table.planned == "bar"
    of_panels = spot.after.kind in ("panels", "facet") or (several and not of_bars)
    if item.value == {"layout": "stacked"} and of_panels:
        item.becomes("ncol", 1)


@_sense("shape")
def _square_page(spot: Spot, item: Item, table: Table) -> None:
    if item.said == "square" and not has(spot.items, "part", "role", "statistic"):
        item.becomes("page", {"aspect": 1})


@_sense("plot")
def _one_plot_each(spot: Spot, item: Item, table: Table) -> None:
    """ "One histogram per sex" has facets, where "one box plot per sex" has boxes."""
    if not (item.glued and spot.last.said in ("one", "separate", "individual")):
        return
    spot.last.kind = "filler"
    groups = (one for one in spot.later if one.kind in ("column", "noun", "levels"))
    each = next((one for one in groups if one.link in ("each", "by", "for")), None)
    if each and item.value not in (*_BY_GROUP[:4], "density", "line", "survival", "ridgeline"):
        each.role = "facet"


@_sense("limits")
def _run_a_test(spot: Spot, item: Item, table: Table) -> None:
    if spot.after.kind in ("test", "plot", "fit", "cluster"):
        item.kind = "filler"


@_sense("first", "last")
def _first_of_all(spot: Spot, item: Item, table: Table) -> None:
    if not has(spot.start_of_sentence, "levels", "sort", "extreme"):
        item.kind = "filler" if item.kind == "first" else "unknown"


@_sense("otherwise")
def _remaining_rows(spot: Spot, item: Item, table: Table) -> None:
    if "remaining" in item.said:
        item.becomes("noun", True)


@_sense("sort")
def _arrange_panels(spot: Spot, item: Item, table: Table) -> None:
    if has(spot.later, "ncol", "nrow", "shape_of_grid", "abreast", "grid", "panels"):
        item.kind = "filler"


@_sense("filter")
def _keep_a_look(spot: Spot, item: Item, table: Table) -> None:
    if item.said.startswith("keep") and spot.after.kind in _KEPT_LOOKS:
        item.kind = "filler"
    elif "zoom" in item.said and spot.after.kind in ("range", "axis"):
        item.kind = "limits"


@_sense("levels", "class", "condition")
def _among(spot: Spot, item: Item, table: Table) -> None:
    if item.lead in ("among", "amongst") and not _is_several(item):
        item.link = "in"


@_sense("role")
def _color_as_verb(spot: Spot, item: Item, table: Table) -> None:
    after = spot.after
    if item.value != "color" or not (after.kind and after.glued):
        return
    some = after.kind in ("class", "condition", "levels") and not _is_several(after)
    if some and not has(spot.items, "color", "paint", "colors"):
        item.kind = "highlight"
    elif after.means("role", "group"):
        item.kind = "filler"
    elif item.link == "to" and table.made and not any(one.link == "by" for one in spot.later):
        item.kind, item.value, item.role = "column", col(table.made[-1]), "color"


@_sense("title")
def _legend_without_title(spot: Spot, item: Item, table: Table) -> None:
    denied = spot.last.kind == "drop" and spot.last.link == "with"
    if denied and has(spot.start_of_sentence, "legend"):
        item.becomes("legend", ("", "title"))


@_sense("part")
def _points_of_means(spot: Spot, item: Item, table: Table) -> None:
    bare = item.value == "points" and " " not in item.text
    lollipop = any("lollipop" in one.said for one in spot.items)
    if bare and (table.planned == "means" or lollipop) and item.mood != "add":
        item.value = "marks"


@_sense("fit")
def _linear_scale(spot: Spot, item: Item, table: Table) -> None:
    of_scale = table.is_logged or has(spot.items, "axis")
    if item.said == "linear" and of_scale and not has(spot.others, "fit", "line"):
        item.becomes("transform", "linear")


@_sense("label")
def _labelled_line(spot: Spot, item: Item, table: Table) -> None:
    if (after := spot.after).quoted and has(spot.start_of_sentence, "line"):
        item.kind = "filler"
        after.becomes("text", after.words)


@_sense("ncol")
def _journal_column(spot: Spot, item: Item, table: Table) -> None:
    several = table.figure.facets or table.figure.layout.others
    if "single" in item.text and item.link != "in" and not several:
        item.becomes("page", {"width": 89, "unit": "mm"})


@_sense("missing")
def _any_missing(spot: Spot, item: Item, table: Table) -> None:
    if spot.last.kind == "ask":
        item.kind, spot.last.kind = "describe", "filler"


@_sense("threshold")
def _genome_wide_hits(spot: Spot, item: Item, table: Table) -> None:
    counted = any(one.value == "count" for one in spot.earlier)
    if item.value == "genome" and (counted or has(spot.earlier, "label", "highlight", "only")):
        item.becomes("class", ("significant",))


@_sense("threshold")
def _line_at_a_threshold(spot: Spot, item: Item, table: Table) -> None:
    if table.planned not in ("volcano", "ma", "manhattan") and has(spot.earlier, "line"):
        item.kind = "filler"


@_sense("range")
def _genomic_region(spot: Spot, item: Item, table: Table) -> None:
    last, position = spot.last, table.usual("position")
    if position and last.kind == "levels" and table.usual("chromosome") in last.value.holders:
        low, high = sorted(item.value)
        low *= 1e6 if high >= 1e6 and low < 1e3 else 1  # "50 to 51 Mb"
        item.becomes("condition", between(col(position), (low, high)))


@_sense("bin")
def _cut_an_axis(spot: Spot, item: Item, table: Table) -> None:
    if has(spot.later, "axis"):
        item.kind = "cap"


@_sense("class")
def _significant_difference(spot: Spot, item: Item, table: Table) -> None:
    called = table.usual("adjusted_p", "p") or table.own_classes(item.value)
    if item.value == ("significant",) and not called:
        item.becomes("test", {})


@_sense("noun", "describe", "column")
def _row_names(spot: Spot, item: Item, table: Table) -> None:
    """ "Hide the gene names" is about a heatmap's axis, or about the labels on points."""
    if not _NAMES.fullmatch(item.said) or item.link in ("with", "by", "as"):
        return
    hidden = spot.last.kind == "drop"
    styled = has(spot.items, "factor", "rotate", "vague_size", "face", "size")
    axis = next((one for one in spot.later if one.kind == "axis"), None)
    if hidden and axis:
        item.kind, axis.value = "filler", (axis.value[0], "ticks")
    elif not (hidden or styled or item.mood in ("add", "show")) or has(
        spot.clause, "label", "axis"
    ):
        return
    elif table.planned in _BY_GROUP:
        item.becomes("axis", (table.seen_as("x"), "ticks"))
    elif table.planned in ("heatmap", "correlation"):
        item.becomes("axis", ("y" if item.said.startswith(("row", "gene")) else "x", "ticks"))
    elif table.planned in ("volcano", "ma", "scatter", "pca", "manhattan"):
        item.kind = "label"


def _is_several(item: Item) -> bool:
    if item.kind == "levels":
        return bool(item.value.count > 1)
    return item.kind == "class" and len(item.value) > 1
