"""Which column is coloured, faceted, put on an axis or given a scale."""

from dataclasses import replace

from ocula.language.figure.items import BY, Item, Spot, first_of, has, spots
from ocula.language.figure.table import Table
from ocula.state.figure import col

_PASSED = (
    "part", "noun", "statistic", "vague", "transform", "line", "plot", "fit", "praise", "distinct",
    "scheme", "made", "palette", "colors",
)  # fmt: skip
_OF_FACETS = ("ncol", "nrow", "scales", "lie")


def bind(items: list[Item], table: Table) -> None:
    for spot in spots(items, table, "role", "axis", "facet", "split", "distinct"):
        cue = spot.item
        if not (role := _role(cue)):
            continue
        if column := _column(spot, role):
            _give(spot, column, role)
        elif cue.link == "is" and cue.kind == "role" and spot.last.kind == "column":
            # "Sorted by age, which also sets the bars' length" gives one column two parts.
            cue.kind, cue.value, cue.role, cue.link = "column", spot.last.value, role, ""


def _role(cue: Item) -> str:
    if cue.kind == "axis":
        return str(cue.value[0]) if cue.value in (("x", ""), ("y", "")) else ""
    if cue.kind == "role":
        return "alpha" if cue.value == "transparency" else str(cue.value)
    return "color" if cue.kind == "distinct" else cue.kind


def _column(spot: Spot, role: str) -> Item | None:
    cue, table = spot.item, spot.table
    ahead, behind = _column_ahead(spot), _column_behind(spot)
    trails = cue.link in ("on", "over", "as", "to", "for") or cue.gap == "("
    if behind and (trails or role in ("rows", "columns", "event")):
        return ahead if ahead and ahead.link in BY else behind
    if cue.kind == "split" and spot.after.kind == "plot" and ahead and ahead.link not in BY:
        return None
    if ahead:
        return ahead
    styled = has(spot.later, "color", "paint", "palette", "colors", "factor")
    if behind and (cue.link or cue.glued) and cue.link != "with" and not styled:
        return behind
    gridded = any(
        one.role in ("facet", "rows") or one.means("role", "rows", "columns") for one in spot.items
    )
    if cue.kind != "facet" or table.figure.facets or gridded:
        return None
    groups = (
        one
        for one in [*spot.rest_of_sentence, *spot.start_of_sentence]
        if one.kind == "column" and one.link in BY
    )
    return next((one for one in groups if not (one.role or table.is_measure(one.value))), None)


def _give(spot: Spot, column: Item, role: str) -> None:
    cue, items = spot.item, spot.items
    if column.kind == "noun":
        column.becomes("column", col(column.value))
    between = items[items.index(cue) : items.index(column)]
    of_marks = has([*between, spot.before], "part") or (
        spot.table.planned == "bar" and has(items, "abreast", "option")
    )
    column.role, column.optional = "color" if role == "split" and of_marks else role, False
    if cue.kind in ("axis", "facet"):
        cue.optional = cue.kind == "axis"
    else:
        cue.used = True
    if (
        role == "facet"
        and (second := spot.at(column).after).column
        and second.link in (*BY, "vs")
        and column.link != "each"
    ):
        second.role = second.role or role  # "a grid of sex by stage"
    for passed in between:
        passed.optional |= passed.kind == "part"


def _column_ahead(spot: Spot) -> Item | None:
    cue, later = spot.item, spot.rest_of_sentence
    for at, item in enumerate(later):
        if item.gap and not (item.gap == "(" and not at):
            return None
        unbroken = (one for one in later[at : at + 2] if not one.gap)
        test = first_of(unbroken, "class", "condition", "levels")
        told = test and (test is item or (item.kind == "noun" and test.link in ("is", "with")))
        if told and item.link == "by":  # "by whether the genes are significant"
            item.link = ""
            return test
        if item.kind == "column" or (item.kind == "noun" and item.value and _takes_noun(cue, item)):
            then_by = any(one.kind == "column" and one.link == "by" for one in later[at + 1 :][:1])
            owner = item.link == "each" and cue.kind == "role" and then_by
            measured = cue.kind == "facet" and item.link == "of" and at > 0
            if not (owner or item.role or measured or item.link == "vs"):
                return item
        elif item.kind == "levels" and not (
            cue.kind == "role" and spot.at(item).after.glued and spot.at(item).after.column
        ):
            divides = cue.kind in ("facet", "split", "distinct") and item.link in (*BY, "for")
            colored = cue.means("role", "color") and item.link == "for" and item.value.count > 1
            return item if divides or colored else None
        elif item.kind not in (*_PASSED, "levels", *(_OF_FACETS if cue.kind == "facet" else ())):
            return None
    return None


def _takes_noun(cue: Item, noun: Item) -> bool:
    on_axis = cue.kind == "axis" and noun.link in ("", "is")
    return noun.link in BY or cue.means("role", "group", "category", "rows", "columns") or on_axis


def _column_behind(spot: Spot) -> Item | None:
    cue = spot.item
    for item in spot.start_of_sentence if cue.gap == "(" else spot.earlier:
        if item.kind == "column":
            return item if item.role in ("", "facet") else None
        if item.kind == "levels" and cue.kind in ("facet", "distinct") and item.value.count > 1:
            return None if item.link in ("for", "of") else item
        if item.kind == "noun" and item.value and (cue.link or cue.kind == "role"):
            return item if cue.kind != "role" or cue.value in ("rows", "columns") else None
        if item.kind not in ("part", "vague", "transform", "statistic") or item.link == "with":
            return None
    return None


def bind_scales(items: list[Item], table: Table) -> None:
    """A scale may be said of a column: "baseMean on a log scale", "the age axis"."""
    for spot in spots(items, table, "log_log", "scale_x", "role", "transform", "limits", "axis"):
        item = spot.item
        if item.kind in ("log_log", "scale_x"):
            scale = replace(item, kind="transform", value="log10", link="", gap="", verb="")
            items.insert(items.index(item) + 1, scale)
            item.becomes("axis", ("both" if item.kind == "log_log" else item.value, ""))
        elif item.kind == "role":
            color = first_of([spot.before, *spot.later], "color")
            if item.value == "outline" and color:
                color.role, item.used = "outline", True
        elif item.kind != "axis" or item.value[0] == "any":
            _bind_scale(spot)


def _bind_scale(spot: Spot) -> None:
    item, after = spot.item, spot.after
    before = spot.last if item.gap == "(" else spot.before
    if after.column and after.link in ("for", "of", "on", "to"):
        item.about, after.optional = after.column, True
    elif before.column and item.link in ("on", "in", "") and not item.verb:
        item.about = before.column
        before.optional |= before.column in spot.table.on_show and not has(spot.items, "plot")
