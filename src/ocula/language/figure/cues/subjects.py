"""Subjects that go without saying: "put B first" is a sort, and "compare A with B" a test."""

from ocula.language.figure.items import ROWS, Item, Spot, has, spots
from ocula.language.figure.kinds import BY_GROUP, THRESHOLDED
from ocula.language.figure.table import Table
from ocula.state.figure import col

_REMOVABLE = (
    "legend", "title", "subtitle", "caption", "grid", "part", "label", "fit", "errors", "role",
    "facet", "line", "test", "band", "border",
)  # fmt: skip
_LOOKS = ("color", "factor", "opacity", "fade", "shape", "thickness", "line_type", "size")
_TAKE_ROWS = (
    "plot", "label", "highlight", "filter", "only", "drop", "line", "threshold", "test", "sort",
    "ask", "column", "fit", "statistic", "top", "extreme",
)  # fmt: skip


def supply(items: list[Item], table: Table) -> None:
    for spot in spots(items, table, "levels", "class", "condition"):
        if not spot.item.role and not has(spot.sentence, *_TAKE_ROWS):
            _point_out(spot)
    for spot in spots(items, table, "levels"):
        _name_on_a_new_plot(spot)
        _order_or_compare(spot)
    for spot in spots(items, table, "drop", "filter"):
        _recall_rows(spot)
    for spot in spots(items, table, "column"):
        within = spot.item.link == "each" and spot.item.verb == "compare"
        if (
            within
            and table.kind in BY_GROUP
            and spot.item.column == table.shown("x")
            and not has(items, "test")
        ):
            spot.lead_with("test", {})
            spot.item.kind = "filler"
            spot.item.link = ""
    _shapes_by_rows(items, table)


def _recall_rows(spot: Spot) -> None:
    """ "Some ages are missing. Remove those rows": the rows of the sentence before."""
    cue = spot.item
    if spot.after.kind != "pronoun" or not all(
        one.kind in ("pronoun", "noun") for one in spot.later
    ):
        return
    named = [
        one for one in spot.items if one.start < cue.start and one.kind in (*ROWS, *_REMOVABLE)
    ]
    if named and cue.sentence - named[-1].sentence <= 1:
        if spot.at(named[-1]).before.kind != "drop":
            named[-1].negated, named[-1].only = cue.kind == "drop", cue.kind == "filter"
        cue.kind = "filler"
    elif cue.kind == "drop" and all(one.kind in ("filler", "pronoun") for one in spot.others):
        added = spot.table.just_added
        if len(added) == 1:
            spot.after.becomes("part", added[0])


def _shapes_by_rows(items: list[Item], table: Table) -> None:
    """ "Targets as triangles, the others as circles" is shape by that column, if those are the
    shapes that ggplot2 gives."""
    shapes = [one for one in items if one.kind == "shape"]
    said = [one for one in items if shapes and one.sentence == shapes[0].sentence]
    named = [one for one in said if one.kind == "levels" or table.yes_of(one.column) is not None]
    if len(shapes) < 2 or not named:
        return
    name = named[0].column or table.holder(named[0].value)[0]
    levels = list(table.columns[name].data.levels(name).values())
    wanted = [table.yes_of(name) if one.column else table.holder(one.value)[1][0] for one in named]
    wanted += [level for level in levels if level not in wanted] * has(said, "otherwise")
    usual: dict[object, str] = dict(zip(levels, ("circle", "triangle", "square"), strict=False))
    if [usual.get(level) for level in wanted] == [one.value for one in shapes]:
        for one in said:
            if one in (*shapes, *named) or one.kind in ("otherwise", "part"):
                one.kind = "filler"
        named[0].kind, named[0].value, named[0].role = "column", col(name), "shape"


def _point_out(spot: Spot) -> None:
    """Rows with a look are highlighted, and genes that are merely named are labelled."""
    item, table, clause = spot.item, spot.table, spot.clause
    genes = item.kind == "levels" and table.names_rows(table.holder(item.value)[0])
    styled = has(clause, *_LOOKS) or any(one.said.startswith("stand") for one in clause)
    if styled or (genes and table.kind in THRESHOLDED):
        opener = min([item, *clause], key=lambda one: one.start)
        spot.at(opener).lead_with("highlight" if styled else "label", opener.value)
        for one in clause:
            one.kind = "filler" if one.kind == "part" else one.kind


def _name_on_a_new_plot(spot: Spot) -> None:
    """ "Show TP53 on a volcano plot" does not leave out the other genes."""
    item, table = spot.item, spot.table
    genes = table.names_rows(table.holder(item.value)[0]) and table.planned in THRESHOLDED
    picked = item.link in ("of", "for") or has(spot.sentence, "only", "filter", "drop")
    if (
        genes
        and not picked
        and has(spot.sentence, "plot")
        and not has(spot.sentence, "label", "highlight")
    ):
        spot.lead_with("label", True)


def _order_or_compare(spot: Spot) -> None:
    after, items = spot.after, spot.items
    stacked = spot.table.planned in ("bar", "ridgeline", "forest")
    placed = after.means("place", "left", "right") or (
        stacked and after.means("place", "top", "bottom")
    )
    if placed and not has(items, "legend"):
        after.kind = "first" if after.value in ("left", "top") else "last"
    compared = spot.item.mood == "compare" and spot.table.planned in BY_GROUP
    name = spot.table.holder(spot.item.value)[0]
    every = spot.item.value.count == spot.table.distinct(name) > 2
    relisted = (
        every and name == spot.table.shown("x") and all(one.kind == "filler" for one in spot.others)
    )
    if after.kind in ("first", "last") or relisted:
        if not has(items, "sort"):
            spot.lead_with("sort", {})
    elif compared and not has(items, "test") and not has(spot.clause, "plot"):
        columns = [one for one in spot.clause if one.kind == "column"]
        against_one = columns and spot.item.value.count == 1  # "every stage with stage I"
        alone = not has(items, "plot") and not has(
            (one for one in items if one not in columns), "column"
        )
        drawn = [one for one in items if one.sentence < spot.item.sentence]
        some = spot.item.value.count < spot.table.distinct(name)
        further = some and has(drawn, "plot") and any(one.column == name for one in drawn)
        if all(one.column == name for one in columns) and (alone or against_one or further):
            spot.lead_with("test", {})
            for one in columns:
                one.kind = "filler"
