"""A statistic with no column is a part of the plot: "add the mean", "counts in the title"."""

from ocula.language.figure.items import Item, Spot, first_of, has, spots
from ocula.language.figure.kinds import SPREADS
from ocula.language.figure.table import Table


def bind(items: list[Item], table: Table) -> None:
    for spot in spots(items, table, "statistic", "counts"):
        if not spot.item.role:
            any(reading(spot) for reading in _READINGS)


def _is_added(spot: Spot) -> bool:
    item = spot.item
    cued = spot.before.kind in ("drop", "highlight", "label")
    return item.mood in ("add", "show") or item.link == "with" or cued


def _group_sizes(spot: Spot) -> bool:
    item = spot.item
    placed = (
        one for one in [*spot.rest_of_sentence, *spot.earlier] if one.link in ("in", "to", "as")
    )
    place = first_of(placed, "title", "subtitle", "legend")
    added = _is_added(spot) and spot.table.planned in (*SPREADS, "volcano", "ma")
    if item.kind != "counts" and not (item.value == "count" and (place or added)):
        return False
    item.kind, item.about = "counts", place.kind if place else None
    for one in spot.later:
        one.used |= one.link == "each" or one.kind == "part"
    if place:
        place.used = True
    return True


def _value_labels(spot: Spot) -> bool:
    item, table = spot.item, spot.table
    placed = spot.after.means("place", "top", "inside") and table.kind == "bar"
    tallied = item.value in ("count", "share") and item.plural and (_is_added(spot) or placed)
    spoken_for = has(spot.later, "column", "levels", "axis", "plot") or spot.before.kind == "label"
    replaced = spot.before.said.startswith(("instead", "rather"))
    if not tallied or spoken_for or replaced or table.planned not in ("bar", "pie"):
        return False
    if table.planned == "pie" and item.value == "count":
        item.kind = "counts"
    else:
        item.becomes("part", "values")
    return True


def _percent_axis(spot: Spot) -> bool:
    of_axis = spot.table.planned == "survival" or has(spot.clause, "axis")
    if of_axis and spot.table.kind == "bar" and not spot.table.figure.intent.mapping.get("y"):
        return _shares_of_bars(spot)
    if found := spot.item.value == "share" and "percent" in spot.item.said and of_axis:
        spot.item.becomes("percent", True)
    return found


def _shares_of_bars(spot: Spot) -> bool:
    """Counts cannot be written as percentages: the bars must show shares."""
    for one in spot.clause if spot.item.value == "share" else ():
        one.optional |= one.kind == "axis"
    return False


def _median_survival(spot: Spot) -> bool:
    item = spot.item
    asked = _is_added(spot) or spot.after.kind == "line"
    if not (item.value == "median" and spot.table.planned == "survival" and asked):
        return False
    if head := first_of([spot.before, *spot.later[:2]], "line", "highlight"):
        head.becomes("line", "reference")
    else:
        spot.lead_with("line", "reference")
    item.becomes("at", ("y", (0.5,)))
    return True


def _center(spot: Spot) -> bool:
    """A mark at the mean or median, which takes in words such as "line" and "for each group"."""
    item, before, planned = spot.item, spot.before, spot.table.planned
    if item.value not in ("mean", "median"):
        return False
    if planned in ("histogram", "density") and _is_added(spot) and not has(spot.items, "line"):
        own = [one for one in spot.later if one.link == "each" or one.kind == "highlight"]
    elif planned == "line" and item.value == "mean" and _is_mean_line(spot):
        own = [one for one in spot.clause if one.kind in ("line", "aim", "fit", "place")]
    elif planned in SPREADS and _marks_groups(spot):
        own = [
            one
            for one in (*spot.later, *[before] * (item.link in ("for", "is", "at")))
            if one.link == "each"
            or one.kind in ("line", "highlight")
            or one.means("part", "points")
        ]
    else:
        return False
    item.kind, item.role = "part", "new"
    for one in [*own, *[before] * (before.kind == "highlight")]:
        one.used = True
    return True


def _is_mean_line(spot: Spot) -> bool:
    after = spot.after
    named = after.kind in ("line", "aim", "fit") and after.glued
    named = named or (spot.before.means("line", "") and spot.item.link in ("for", "of", "is"))
    return named or (spot.item.mood == "add" and after.kind not in ("", "column"))


def _marks_groups(spot: Spot) -> bool:
    plotted = spot.after.kind == "column" and not _is_added(spot)
    ruled = any(one.kind == "lie" or (one.kind == "line" and one.value) for one in spot.earlier)
    placed = (
        ruled
        or spot.before.kind == "line"
        or (spot.item.link == "at" and spot.before.kind != "part")
    )
    return not (plotted or placed or spot.item.link == "by" or has(spot.earlier, "sort"))


_READINGS = (_group_sizes, _value_labels, _percent_axis, _median_survival, _center)
