"""Everyday words, such as "one", "first" and "keep", which often ask for nothing."""

import re

from ocula.language.figure.items import Item, Spot, has
from ocula.language.figure.kinds import BY_GROUP, SPREADS
from ocula.language.figure.senses.base import is_several, sense
from ocula.language.figure.table import Table
from ocula.state.figure import col

_COUNTED = ("noun", "vague", "column", "levels", "part", "line", "filler", "plot", "class")


_KEPT_LOOKS = (
    "background", "theme", "legend", "grid", "title", "axis", "font", "part", "praise", "color",
    "role", "pronoun", "label", "line", "scheme", "scales", "facet", "fit", "per_group",
    "threshold", "direction",
)  # fmt: skip


_OF_LINES = ("lie", "line_type", "color")


_STYLES = ("thickness", "line_type", "opacity")


@sense("ask")
def _relative_pronoun(spot: Spot, item: Item, table: Table) -> None:
    opens = spot.last.sentence != item.sentence or spot.last.kind == "filler" or item.gap == "and"
    if not opens and not item.said.startswith("what"):
        item.kind = "filler"


@sense("number")
def _idle_number(spot: Spot, item: Item, table: Table) -> None:
    """ "The four genes" are all of them, and "a red one" is no number."""
    after = spot.after
    counts = after.kind in _COUNTED if after.kind else item.text.isalpha()
    pointed = spot.before.said in ("these", "those") and item.glued
    if (item.role == "definite" or pointed) and after.glued and counts:
        item.kind = "number" if has(spot.later[:3], "extreme") else "filler"
        item.kind = "filler" if has(spot.later[:2], "number") else item.kind
    elif after.kind == "plot" and after.glued and after.plural and item.text.isalpha():
        item.kind = "filler"
    elif item.said != "one":
        return
    elif (
        after.link == "each"
        and not spot.earlier
        and table.kind in ("histogram", "pie", "scatter", "volcano")
        and not has(spot.start_of_sentence, "fit", "line")
    ):
        item.kind = "facet"
    elif spot.before.kind in _OF_LINES and has(spot.start_of_sentence, "line"):
        item.becomes("line", "")
    elif (
        after.kind in ("facet", *_STYLES)
        or spot.before.means("role", "category", "group")
        or (item.link in ("", "is") and after.link in ("for", "each"))
        or (after.kind == "part" and spot.at(after).after.link == "each")
        or (item.glued and spot.last.kind and not (after.kind and after.glued))
    ):
        item.kind = "filler"


@sense("pronoun")
def _both_axes(spot: Spot, item: Item, table: Table) -> None:
    scaled = spot.after.kind in ("transform", "transformation") and spot.after.link in (
        "",
        "on",
        "in",
        "is",
    )
    if item.said == "both" and scaled and table.planned in (None, "scatter"):
        item.becomes("axis", ("both", ""))


@sense("extreme")
def _which_the_plot_shows(spot: Spot, item: Item, table: Table) -> None:
    """ "Which type has the most? Draw a bar chart."; "the commonest at the top"."""
    opener = spot.sentence[0] if spot.sentence else item
    if (
        opener.said in ("which", "what")
        and has(spot.items, "plot")
        and not has(spot.sentence, "plot", "number")
    ):
        item.kind = "filler"
    place = next(
        (one for one in spot.later if one.means("place", "top") and one.link in ("at", "on")), None
    )
    if (
        place
        and table.planned in BY_GROUP
        and item.value in ("largest", "common")
        and not has(spot.items, "sort")
    ):
        item.becomes("direction", "descending")
        place.kind = "filler"


@sense("strange_plot")
def _verb_on_the_plot(spot: Spot, item: Item, table: Table) -> None:
    """ "Sharpen the plot" names no kind of plot."""
    if re.search(r" (the|this|my|our) ", item.said):
        item.kind = "unknown"


@sense("flip")
def _exchange(spot: Spot, item: Item, table: Table) -> None:
    """ "Swap stage and sex" gives each the other's place; "swap the groups" reverses them."""
    columns = [one for one in spot.rest_of_sentence[:2] if one.column]
    roles = [table.role_of(one.column) for one in columns]
    if len(columns) == 2 and columns[1].gap == "and" and all(roles) and roles[0] != roles[1]:
        for one, role in zip(columns, reversed(roles), strict=True):
            one.role = str(role)
        if {*roles} == {"x", "y"}:
            for one in columns:
                one.kind = "filler"
        else:
            item.kind = "filler"
    elif any(one.said in ("groups", "order") for one in spot.later[:3]):
        item.kind = "reverse"


@sense("flip", "column")
def _substitution(spot: Spot, item: Item, table: Table) -> None:
    """ "Swap stage for sex", "replace EGFR with KRAS", "switch from age to weight"."""
    old = spot.at(spot.after) if item.kind == "flip" and spot.later else spot
    new, shown = old.after, table.on_show
    turned = new.link in ("with", "to", "for") and (item.kind == "flip" or item.verb == "set")
    if turned and old.item.column in shown and new.column and new.column not in shown:
        old.item.negated, old.item.role, new.link = True, "replaced", ""
        item.kind = "filler" if item.kind == "flip" else item.kind


@sense("filler", "pronoun")
def _for_each(spot: Spot, item: Item, table: Table) -> None:
    if item.link == "each" and not item.text and table.made:
        item.becomes("column", col(table.made[-1]))
    elif (item.link == "each" and not spot.later) or (
        item.said.startswith("value") and has(spot.earlier, "sort")
    ):
        item.link = ""


@sense("pivot")
def _needless_pivot(spot: Spot, item: Item, table: Table) -> None:
    """A plot stacks the columns that it needs."""
    if table.planned and has(spot.items, "plot"):
        for one in (item, *spot.rest_of_sentence):
            one.kind = "filler" if one.kind in ("pivot", "ncol") else one.kind


@sense("per_group")
def _without_fit(spot: Spot, item: Item, table: Table) -> None:
    if not has(spot.items, "fit") and not (table.draws("fit") and spot.after.kind == "line"):
        item.kind = "vague" if item.value else "filler"


@sense("split")
def _split_into(spot: Spot, item: Item, table: Table) -> None:
    """ "Split into panels by sex" and "separately coloured by sex" say how."""
    if spot.after.kind in ("facet", "distinct") or spot.after.means("role", "color"):
        item.kind = "filler"


@sense("plot")
def _one_plot_each(spot: Spot, item: Item, table: Table) -> None:
    """ "One histogram per sex" has facets, where "one box plot per sex" has boxes."""
    if not (item.glued and spot.last.said in ("one", "separate", "individual")):
        return
    spot.last.kind = "filler"
    groups = (one for one in spot.later if one.kind in ("column", "noun", "levels"))
    each = next((one for one in groups if one.link in ("each", "by", "for")), None)
    if each and item.value not in (*SPREADS, "density", "line", "survival"):
        each.role = "facet"


@sense("limits")
def _run_a_test(spot: Spot, item: Item, table: Table) -> None:
    if spot.after.kind in ("test", "plot", "fit", "cluster", "colors", "palette", "scheme") or (
        item.said in ("go", "goes") and spot.after.kind == "class"
    ):
        item.kind = "filler"
    elif item.said.startswith("zoom") and spot.after.kind in ("levels", "condition"):
        item.kind = "filter"


@sense("first", "last")
def _first_of_all(spot: Spot, item: Item, table: Table) -> None:
    if spot.after.kind == "levels" and spot.after.lead == ":":
        item.becomes("sort", {})
    elif not has(spot.start_of_sentence, "levels", "sort", "extreme"):
        item.kind = "filler" if item.kind == "first" else "unknown"


@sense("otherwise")
def _remaining_rows(spot: Spot, item: Item, table: Table) -> None:
    if "remaining" in item.said:
        item.becomes("noun", True)


@sense("sort")
def _arrange_panels(spot: Spot, item: Item, table: Table) -> None:
    if has(spot.later, "ncol", "nrow", "shape_of_grid", "abreast", "grid", "panels"):
        item.kind = "filler"
    elif item.said == "order" and item.glued and spot.before.column and spot.before.link == "in":
        spot.before.becomes("direction", "natural")  # "in chromosome order"


@sense("filter")
def _keep_a_look(spot: Spot, item: Item, table: Table) -> None:
    if item.said.startswith("keep") and spot.after.kind in (
        *_KEPT_LOOKS,
        "association",
        "band",
        "errors",
    ):
        item.kind = "filler"
    elif "zoom" in item.said and spot.after.kind in ("range", "axis"):
        item.kind = "limits"


@sense("levels", "class", "condition")
def _among(spot: Spot, item: Item, table: Table) -> None:
    if item.lead in ("among", "amongst") and not is_several(item):
        item.link = "in"
