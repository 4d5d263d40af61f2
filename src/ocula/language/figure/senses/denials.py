"""Where a word such as "no", "drop" or "from" does not take away what follows it."""

from itertools import takewhile

from ocula.language.figure.items import ROWS, Item, Spot, first_of, has
from ocula.language.figure.senses.base import sense
from ocula.language.figure.table import Table

_OWNED = ("fit", "line", "legend", "label", "band", "errors", "title", "axis", "test")
_SUBJECTS = (*_OWNED, "part", "font", "background", "grid", "column", "plot", *ROWS)
_LOWERED = ("place", "number", "size", "page")
_PLAIN_SIZES = ("big", "large", "small", "tiny", "thick", "heavy", "thin", "narrow", "skinny")
_VALUES = ("place", "color", "colors", "size", "shape", "line_type", "palette", "theme", "angle")


@sense("drop")
def _what_is_denied(spot: Spot, item: Item, table: Table) -> None:
    after, later = spot.after, spot.later
    rows = first_of(later, *ROWS)
    owned = rows and spot.at(rows).after
    if item.said == "drop" and any(one.link == "to" and one.kind in _LOWERED for one in later):
        item.kind = "filler"  # "drop the legend to the bottom"
    elif (
        after.said in ("sure", "certain")
        or (item.said == "not" and after.kind == "only")
        or (item.said == "stop" and after.link == "at" and after.kind == "condition")
    ):
        item.kind = "unknown"
        after.kind = "unknown" if after.kind == "only" else after.kind
    elif owned and owned.kind in _OWNED and (owned.glued or owned.lead == "from"):
        item.kind = "unknown"  # "remove the men's trend line" keeps their points


@sense("untouched")
def _not_to_be_changed(spot: Spot, item: Item, table: Table) -> None:
    """ "Without changing the colours" does not take them away."""
    own = [item, *spot.later]
    plain = len(own) < 5 and not any(one.verb for one in spot.later)
    for one in own if plain else ():
        one.kind, one.link = "filler", ""


@sense("dropped")
def _moved_out(spot: Spot, item: Item, table: Table) -> None:
    if item.said == "out" and item.mood:
        item.kind = "unknown"


@sense(*_VALUES)
def _as_it_was(spot: Spot, item: Item, table: Table) -> None:
    """ "From the right to the bottom", "the points are red, make them blue"."""
    new = first_of(spot.rest_of_sentence, item.kind)
    if new is None or not table.kind or has(spot.items, "plot"):
        return
    changed = item.lead == "from" and new.link == "to" and new is spot.after
    stated = not item.mood and any(
        one.lead in ("is", "are", "was", "were") for one in (*spot.earlier, item)
    )
    stated = stated or (not item.mood and item.link in ("on", "at") and has(spot.earlier, "legend"))
    wished = new.mood or any(one.said in ("want", "like") for one in spot.at(new).earlier)
    alone = new.clause != item.clause and not has(spot.at(new).clause, *_SUBJECTS)
    if changed or (stated and wished and alone and new.gap != "and"):
        item.kind, item.link = "filler", ""


@sense("label", "highlight")
def _rows_named_before(spot: Spot, item: Item, table: Table) -> None:
    """ "STAT1 is our gene; label it"."""
    if not (spot.later and all(one.kind in ("pronoun", "filler") for one in spot.later)):
        return
    earlier = [one for one in spot.items if one.start < item.start and one.kind != "filler"]
    if has(earlier[-1:], *ROWS) and all(one.kind in (*ROWS, "noun") for one in earlier):
        spot.at(earlier[0]).lead_with(item.kind, item.value)
        item.kind = "filler"


@sense("factor", "thickness", "breadth")
def _complaint(spot: Spot, item: Item, table: Table) -> None:
    """ "The dots are a bit big" asks for smaller ones."""
    own = (item, *takewhile(lambda one: one.kind == "filler", spot.earlier))
    stated = any(one.lead in ("is", "are") or one.said in ("seem", "seems") for one in own)
    alone = not (item.mood or has(spot.items, "plot", "color"))
    *degree, adjective = f"{spot.before.said} {item.said}".split()
    if stated and alone and adjective in _PLAIN_SIZES and not {"too", "not"} & {*degree}:
        item.value = round(1 / item.value, 2)


@sense("levels")
def _said_again(spot: Spot, item: Item, table: Table) -> None:
    """In "drop baseline (time 0)", the brackets do not ask for those rows back."""
    if item.gap == "(" and spot.last.means("levels", item.value) and spot.next.kind != "dropped":
        item.kind = "filler"
