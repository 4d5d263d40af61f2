"""Words that say again what is being done, or whom and what it is for."""

import re

from ocula.language.figure.items import ROWS, Item, Spot, first_of, has
from ocula.language.figure.kinds import SPREADS, THRESHOLDED
from ocula.language.figure.phrases.categories import Levels
from ocula.language.figure.senses.base import is_several, sense
from ocula.language.figure.table import Table
from ocula.state.figure import col
from ocula.state.figure.steps import Filter

_LOOSE = ("unknown", "filler", "vague", "noun", "praise", "pronoun")
_DATA = re.compile(r"data|dataset|results?|table|file|output|experiment|study|analysis|screen")
_OCCASIONS = re.compile(
    r"paper|manuscript|thesis|talk|poster|presentation|slides?|report|grant|project|meeting|club"
    r"|conference|seminar|proposal|submission|revision|rebuttal|defen[cs]e|lecture|committee"
)
_ASKS = re.compile(r"wants?|wanted|prefers?|needs|requires|insists|asked|asks|suggest(s|ed)")
_NEED_NO_COLUMNS = (*THRESHOLDED, "enrichment", "pca", "forest")
_STATES = re.compile(r"looks?|seems?|can|could|should|must|might|may|will|would|gets?|stays?")


def _set_aside(words: list[Item], table: Table) -> None:
    said = " ".join(one.text for one in words)
    table.draft.note(f"Took “{said}” as background, which asks for nothing.")
    for one in words:
        one.kind = "filler"


def _compound(spot: Spot) -> list[Item]:
    """The item, and up to three loose words that run on from it."""
    run = [spot.item]
    for one in spot.later[:3]:
        if not (one.glued and one.kind in _LOOSE):
            break
        run.append(one)
    return run


@sense("unknown")
def _whose_or_what_for(spot: Spot, item: Item, table: Table) -> None:
    """ "Of the worm data", "for Friday's lab meeting", "Anna wants"."""
    run = _compound(spot)
    link = next((one.link for one in (item, *spot.earlier[:2]) if not one.glued), "")
    named = has(spot.items, "column") or table.planned in _NEED_NO_COLUMNS
    whole = link in ("of", "in") and named and has(spot.start_of_sentence, "plot")
    whole = whole and not (table.data.groupings and table.planned not in _NEED_NO_COLUMNS)
    for at, last in enumerate(run):
        described = at and whole and _DATA.fullmatch(last.said)
        meant = link in ("for", "in", "to", "at") and _OCCASIONS.fullmatch(last.said)
        asks = at and not link and not has(spot.earlier, *ROWS) and _ASKS.fullmatch(last.said)
        person = item.text.istitle() or spot.before.said in ("lab", "co")
        if (described or meant or (asks and person)) and not has(spot.clause, "only", "drop"):
            _set_aside(run[: at + 1], table)
            return


@sense("complaint")
def _complaint(spot: Spot, item: Item, table: Table) -> None:
    """What is complained of is not thereby asked for."""
    near = (*spot.earlier, *spot.later[:1])
    blamed = has(near, "plot", "part", "transform", "grid", "fit", "errors", "test", *ROWS)
    item.kind = "unknown" if blamed and not item.mood else "filler"


@sense("levels", "class", "condition", "bound", "range")
def _rows_that_are_talked_of(spot: Spot, item: Item, table: Table) -> None:
    """ "Patients over 80 are rare" does not ask for only those."""
    if is_several(item):
        return
    # "Including the men" and "men too" do not leave out the women.
    further = item.lead == "including" or (spot.after.said == "too" and len(spot.later) == 1)
    narrowed = any(isinstance(step, Filter) for step in table.figure.intent.steps)
    governed = (
        (spot.before.kind == "unknown" or spot.before.said == "leave")
        and item.glued
        and not spot.before.link
    )
    item.topic = (further and not narrowed) or governed
    if item.topic or item.mood or item.link or has(spot.earlier, "plot", "statistic"):
        return
    after = next((one for one in spot.later if not (one.kind == "noun" and one.glued)), None)
    if after and after.kind not in ROWS:
        told = (after.link == "is" and after.lead != ":") or after.lead in (
            "has",
            "have",
            "had",
            "when",
            "if",
        )
        told = told or bool(_STATES.fullmatch(after.said)) or after.kind == "complaint"
        item.topic = told or after.said.startswith(("is ", "are ", "mean"))


@sense("filler")
def _outside_of_rows(spot: Spot, item: Item, table: Table) -> None:
    if item.said == "outside" and spot.after.kind in (*ROWS, "range"):
        item.kind = "drop"
    elif item.said == "why" and not spot.earlier and spot.after.link == "is":
        item.kind = "unknown"


@sense("filler", "filter")
def _as_it_is(spot: Spot, item: Item, table: Table) -> None:
    """ "Leave stage I alone" and "keep the order" ask for no change."""
    if item.said not in ("leave", "keep", "keeping", "leaving"):
        return
    later = [one for one in spot.later if one.kind != "filler"]
    if later and (later[-1].kind == "unchanged" or later[-1].said == "alone"):
        kept = [item, *spot.later]
    elif [one.said for one in later] in (["order"], ["ordering"], ["clustering"], ["sorting"]):
        kept = [item, *spot.later] if table.kind and not has(spot.items, "plot") else []
    else:
        return
    for one in kept if not any(one.gap or one.verb for one in kept[1:]) else ():
        one.kind, one.link = "filler", ""


@sense("unchanged")
def _left_unchanged(spot: Spot, item: Item, table: Table) -> None:
    for one in (item, *spot.earlier) if not item.mood and len(spot.earlier) < 4 else (item,):
        one.kind, one.link = "filler", ""


@sense("factor", "breadth", "stature", "unknown", "ncol", "page", "shape")
def _size_said_twice(spot: Spot, item: Item, table: Table) -> None:
    """Of "wider, 180 mm" and "single column, 85 mm", the exact size stands."""
    exact = any(
        one.kind == "page" and one.value.keys() & {"width", "height"} and "column" not in one.said
        for one in spot.others
    )
    loose = {
        "unknown": item.said in ("wide", "tall", "widescreen", "skinny", "compact"),
        "ncol": "single" in item.said and not (table.figure.facets or has(spot.items, "facet")),
        "page": "column" in item.said or item.said in ("landscape", "portrait"),
        "shape": False,
    }.get(item.kind, all(one.kind in (*_LOOSE, "page") for one in spot.clause))
    sided = (
        item.kind != "page"
        or "column" in item.said
        or any(
            one.kind == "page" and {"width", "height"} <= one.value.keys() for one in spot.others
        )
    )
    sides = {"breadth": "width", "stature": "height"}.get(item.kind)
    sided = sided and (
        not sides or any(one.kind == "page" and sides in one.value for one in spot.others)
    )
    if (
        exact
        and loose
        and sided
        and (item.kind != "factor" or not has(spot.items, "part", "font", "label"))
    ):
        item.kind = "filler"
    elif item.kind == "factor" and item.value in (2, 0.5) and spot.after.said == "that":
        item.kind = "filler" if has(spot.items, "number", "top", "option") else "unknown"


@sense("noun")
def _every_row_as_a_point(spot: Spot, item: Item, table: Table) -> None:
    """ "Show every patient on top of the boxes"."""
    each = item.lead in ("each", "every") or spot.before.said in ("all", "individual")
    over = first_of(spot.later, "part", "place")
    shown = item.mood in ("draw", "show", "add") and not has(spot.items, "column", "plot", *ROWS)
    if each and shown and table.kind in (*SPREADS, "bar") and (over or item.lead):
        item.kind, item.value, item.link, item.role = "part", "points", "", "new"
        for one in spot.later:
            one.kind = "filler" if one.kind == "part" and one.link in ("on", "over") else one.kind


@sense("column")
def _written_beside(spot: Spot, item: Item, table: Table) -> None:
    """ "Put the symbol next to the top 12 genes"."""
    beside = spot.after.said in ("next", "beside") or spot.after.link == "on"
    ranked = has(spot.later, "top", "extreme", "class", "condition", "levels")
    names = item.column and table.names_rows(item.column) and not table.is_number(item.column)
    if beside and ranked and names and not has(spot.sentence, "label", "axis", "plot"):
        spot.lead_with("label", True)
        item.link = "with"
        for one in spot.later:
            one.link = "" if one.link in ("to", "on") else one.link


@sense("highlight")
def _pointed_out_by_name(spot: Spot, item: Item, table: Table) -> None:
    means = first_of(spot.later, "label")
    if means and means.link in ("with", "by") and not item.said.startswith("highlight"):
        item.kind, means.kind, means.link = "label", "filler", ""


@sense("transform")
def _unit_of_a_threshold(spot: Spot, item: Item, table: Table) -> None:
    """ "A fold change cutoff of 0.5 in log2" does not rescale an axis."""
    of_number = spot.last.kind in ("number", "condition") and item.gap in ("", "(")
    if of_number and table.planned in THRESHOLDED and not has(spot.sentence, "axis"):
        column = first_of(spot.start_of_sentence, "column")
        known = spot.last.kind == "number" and column and item.value == "log2"
        if known and column:
            column.text += " (log2)"
        item.kind = "filler" if known or "log" in spot.last.said else "unknown"


@sense("split")
def _separate_fits(spot: Spot, item: Item, table: Table) -> None:
    if spot.after.kind == "fit" and spot.after.glued:
        item.becomes("per_group", True)


@sense("levels")
def _all_the_groups_of_a_fit(spot: Spot, item: Item, table: Table) -> None:
    name = table.holder(item.value)[0]
    fitted = has(spot.earlier, "fit") and item.link in ("for", "each", "to")
    if fitted and item.value.count == table.distinct(name) and not item.value.excluded:
        item.kind, item.value, item.link = "column", col(name), "each"


@sense("shape", "number")
def _circles_of_a_venn(spot: Spot, item: Item, table: Table) -> None:
    counts = item.kind == "number" and any(
        one.said in ("circles", "sets", "way", "lists") for one in spot.later[:2]
    )
    if table.planned == "venn" and (counts or item.said in ("circle", "circles")):
        item.kind = "filler"


@sense("limits", "start")
def _where_it_goes(spot: Spot, item: Item, table: Table) -> None:
    """ "The legend goes at the bottom", "start from the males", "these GO results"."""
    numbers = has(spot.later, "number", "range", "low", "high", "bound", "at", "symmetric")
    if (item.said.startswith(("go", "start", "begin", "run")) and spot.later and not numbers) or (
        spot.before.kind == "scales" and item.glued
    ):
        item.kind = "filler"


@sense("column")
def _named_again_as_rows(spot: Spot, item: Item, table: Table) -> None:
    """In "of the targets, only is_target TRUE", the first names the same rows."""
    again = any(
        one.kind == "levels" and one.value.count == 1 and [*one.value.holders] == [item.column]
        for one in spot.others
    )
    if again and item.plural and item.link in ("", "of") and table.yes_of(item.column) is not None:
        item.optional = True


@sense("order")
def _one_before_another(spot: Spot, item: Item, table: Table) -> None:
    item.kind = "levels"
    if not has(spot.items, "sort"):
        spot.lead_with("sort", {})


@sense("side")
def _along_a_side(spot: Spot, item: Item, table: Table) -> None:
    """ "Stage along the bottom" is an axis; "the legend along the bottom" is a place."""
    if spot.before.said.endswith(("names", "labels")) and not has(spot.earlier, "legend"):
        item.kind = "filler"
    elif has(spot.earlier, "legend") or not has(spot.earlier, "column", "noun", "statistic"):
        item.becomes("place", "bottom" if item.value == "x" else "left")
    else:
        item.kind, item.value, item.link = "axis", (item.value, ""), "on"


@sense("lie")
def _on_the_horizontal(spot: Spot, item: Item, table: Table) -> None:
    if item.link in ("on", "over") and item.said == item.value and has(spot.earlier, "column"):
        item.becomes("axis", ("x" if item.value == "horizontal" else "y", ""))


@sense("other_way")
def _the_other_way(spot: Spot, item: Item, table: Table) -> None:
    said = has(spot.sentence, "flip", "reverse")
    ordered = has(spot.clause, "sort", "scheme", "palette", "role")
    item.kind = "filler" if said else "reverse" if ordered else "unknown"


@sense("factor", "thickness", "fade")
def _and_by_how_much(spot: Spot, item: Item, table: Table) -> None:
    """ "Bigger text, say 14"."""
    last = [item, *spot.later][-1]
    said = (one for one in spot.at(last).rest_of_sentence[:4] if one.kind != "filler")
    number = next(said, None)
    if number and number.kind in ("number", "size") and not spot.at(number).later:
        exact = {"factor": "size", "thickness": "width", "fade": "opacity"}[item.kind]
        if "%" not in number.text and has(spot.clause, "font", "part", "line", "title", "label"):
            item.becomes(exact, number.value)
            number.kind, number.link = "filler", ""


@sense("column")
def _flagged_rows_with_a_look(spot: Spot, item: Item, table: Table) -> None:
    """ "Make the therapeutic targets gold"."""
    yes = table.yes_of(item.column)
    styled = spot.after.kind in ("color", "factor", "shape") and spot.after.link in ("", "in", "is")
    alone = sum(one.kind in ("color", "shape") for one in spot.sentence) < 2
    if yes is not None and styled and alone and item.plural and not item.link:
        item.becomes("levels", Levels({item.column: (yes,)}))


@sense("breadth")
def _boxes_inside_violins(spot: Spot, item: Item, table: Table) -> None:
    """They start narrow."""
    inner = table.planned == "violin" and not table.draws("boxes")
    if inner and item.said in ("narrow", "slim") and "box" in spot.after.said:
        item.kind = "filler"


@sense("option")
def _stacked_by(spot: Spot, item: Item, table: Table) -> None:
    after = spot.after
    others = any(one.column and not table.is_measure(one.value) for one in spot.earlier)
    colored = any(one.means("role", "color") for one in spot.items)
    if "layout" in item.value and after.column and after.lead == "by" and others and not colored:
        after.role = after.role or "color"


@sense("axis")
def _heading_of_both_axes(spot: Spot, item: Item, table: Table) -> None:
    """ "Rename the axes: x …, y …"."""
    if item.value[0] in ("both", "any") and spot.next.kind == "axis" and spot.next.lead == ":":
        item.kind = "filler"


@sense("vague")
def _contrast_of_the_results(spot: Spot, item: Item, table: Table) -> None:
    """ "KO vs WT", where the file's name says so."""
    if item.link == "vs" and spot.before.kind == "vague" and table.planned in THRESHOLDED:
        item.link = ""


@sense("panel_each")
def _a_panel_for_each(spot: Spot, item: Item, table: Table) -> None:
    item.kind, item.role = "levels", "facet"


@sense("centered")
def _centred_on_zero(spot: Spot, item: Item, table: Table) -> None:
    spot.lead_with("axis", (item.value, ""))
    item.becomes("symmetric", True)


@sense("color")
def _known_by_its_color(spot: Spot, item: Item, table: Table) -> None:
    """ "Make the grey dots smaller" does not make them all grey."""
    after = spot.after
    told = item.role == "definite" and after.glued and after.kind in ("part", "noun", "pronoun")
    if told and table.shown("color") and not has(spot.items, "plot", "drop"):
        if table.kind in ("volcano", "ma") and item.value == "#808080":
            item.kind, item.value, item.role = "class", ("Not significant",), ""
        elif after.value in ("points", "bars", "boxes", "violins", "marks", True):
            item.kind = "unknown"


@sense("factor")
def _remedy_of_a_size(spot: Spot, item: Item, table: Table) -> None:
    """ "The dots are too big. Smaller, please" is one change."""
    fault = first_of(spot.items[: spot.items.index(item)], "vague_size")
    bare = all(one.kind in ("filler", "pronoun") for one in spot.clause)
    if fault and bare and (fault.value == "big") == (item.value > 1):
        item.kind = "filler"
