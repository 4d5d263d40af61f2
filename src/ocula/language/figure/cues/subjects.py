"""Subjects that go without saying: "put B first" is a sort, and "compare A with B" a test."""

from ocula.language.figure.items import Item, Spot, has, spots
from ocula.language.figure.table import Table

_TESTED = ("box", "violin", "raincloud", "strip", "bar", "means")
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
        _order_or_compare(spot)


def _point_out(spot: Spot) -> None:
    """Rows with a look are highlighted, and genes that are merely named are labelled."""
    item, table, clause = spot.item, spot.table, spot.clause
    genes = item.kind == "levels" and table.names_rows(table.holder(item.value)[0])
    styled = has(clause, *_LOOKS)
    if styled or (genes and table.kind in ("volcano", "ma", "manhattan")):
        opener = min([item, *clause], key=lambda one: one.start)
        spot.at(opener).lead_with("highlight" if styled else "label", opener.value)
        for one in clause:
            one.kind = "filler" if one.kind == "part" else one.kind


def _order_or_compare(spot: Spot) -> None:
    after, items = spot.after, spot.items
    if after.means("place", "left", "right") and not has(items, "legend"):
        after.kind = "first" if after.value == "left" else "last"
    compared = spot.item.mood == "compare" and spot.table.kind in _TESTED
    if after.kind in ("first", "last"):
        if not has(items, "sort"):
            spot.lead_with("sort", {})
    elif compared and not has(items, "plot", "column", "test"):
        spot.lead_with("test", {})
