"""How far "no", "only" and a list's first preposition reach."""

from collections.abc import Iterator
from itertools import pairwise

from ocula.language.figure.items import ROWS, Item, Spot, following, has, spots
from ocula.language.figure.table import Table
from ocula.state.figure import col

_ADJECTIVES = (
    "place", "color", "line_type", "lie", "opacity", "shape", "jitter", "face", "thickness",
    "factor", "error",
)  # fmt: skip
_PARTS = ("part", "legend", "grid", "title", "label", "line", "fit", "test", "errors")
_REPLACEABLE = ("unknown", "vague", "noun", "test", "transform", "statistic", "option", "number")
_OPTIONS = ("band", "error", "jitter", "cluster", "scaling", "role", "option", "facet")


def bind_negations(items: list[Item], table: Table) -> None:
    for spot in spots(items, table, "drop", "dropped", "only"):
        cue = spot.item
        if cue.kind == "only" or (cue.kind == "drop" and cue.negated):  # "drop all except …"
            _restrict(spot)
        elif found := _scope(spot) if cue.kind == "drop" else _told_of(spot):
            _deny(spot, found)


def _told_of(spot: Spot) -> Item | None:
    """What goes, in "the legend off" and "baseline (day 0) removed"."""
    if spot.item.gap != ")":
        return _telling(spot.earlier, "role")
    found = [one for one in spot.start_of_sentence[:2] if one.kind in ROWS]
    for one in found[1:]:
        one.used = True
    return found[0] if found else None


def _telling(items: list[Item], *idle: str) -> Item | None:
    return next((one for one in items if one.kind not in ("noun", "vague", *idle)), None)


def _restrict(spot: Spot) -> None:
    found = _scope(spot)
    if found is None or spot.item.said == "alone":
        found = _telling(spot.start_of_sentence)
    if found is not None:
        found.only = True
    spot.item.used = True


def _deny(spot: Spot, found: Item) -> None:
    cue = spot.item
    found.negated, cue.used = not found.negated, True
    listed = spot.at(found).last  # "A and B are out"
    if cue.kind == "dropped" and found.gap == "and" and {found.kind, listed.kind} <= {*ROWS}:
        listed.negated = not (listed.only or listed.link or listed.mood)
    for adjective in (
        spot.later[: spot.later.index(found)]
        if found.kind == "band" and found in spot.later
        else ()
    ):
        adjective.used = adjective.kind in _ADJECTIVES
    found.role = found.role or ("dropped" if cue.kind == "dropped" and found.kind in _PARTS else "")
    found.start, found.end = min(found.start, cue.start), max(found.end, cue.end)
    for more in _qualifiers(spot.at(found)):
        more.negated = found.negated
    for more in _further_rows(spot.at(found)):
        more.negated, more.gap, more.link = found.negated, "or", found.link
    corrects = cue.said == "not" and cue.gap == "," and spot.last.kind == found.kind == "column"
    if corrects or cue.said.startswith(("instead", "rather")):
        found.role = found.role or "replaced"
        for one in (found, *spot.at(found).later):
            one.optional |= one.kind in _REPLACEABLE
            one.used |= one.kind == "top"


def _qualifiers(first: Spot) -> Iterator[Item]:
    """ "Drop men over 60" drops those who are both."""
    plotted = has(first.start_of_sentence, "plot", "column")
    for item in first.later if first.item.kind in ROWS else ():
        if item.kind in ROWS and item.link in ("", "with", "where", *("in",) * (not plotted)):
            yield item
        elif item.kind not in ("noun", "vague"):
            return


def _further_rows(first: Spot) -> Iterator[Item]:
    """ "Drop the pseudogenes and the genes with no symbol" drops both."""
    later = first.rest_of_sentence if first.item.kind in ROWS else []
    for noun, rows in zip(later[::2], later[1::2], strict=False):
        if noun.kind != "noun" or noun.verb or not noun.gap or rows.kind not in ROWS or rows.gap:
            return
        noun.used = True
        yield rows


def _scope(spot: Spot) -> Item | None:
    later = [one for one in spot.later if one.kind not in ("noun", "vague", "praise")]
    if len(later) > 1 and later[0].kind == "filter":
        del later[0]
    for item, after in pairwise(later):
        unjittered = spot.item.kind == "drop" and item.kind == "jitter" and after.kind != "part"
        if unjittered or not (item.kind in _ADJECTIVES and after.glued):
            return item
    return later[-1] if later else None


def bind_lists(items: list[Item], table: Table) -> None:
    """In "by stage and sex", what holds for the first holds for the second."""
    for item, after in pairwise(items):
        if after.verb or after.sentence != item.sentence:
            continue
        joined = after.gap in ("and", "or") and not after.link and (item.paused or not after.paused)
        if item.negated and joined and _akin(item, after):
            after.negated = _telling(list(following(items, after))) is None
        faceted = item.role == "facet"
        listed = after.gap in (",", "and", "or") or (after.link == "with" and faceted)
        if listed and _alike(item, after) and after.link in ("", "by" * faceted):
            _carry_over(item, after)


def _akin(denied: Item, after: Item) -> bool:
    if denied.kind in _OPTIONS:
        return after.kind in (*_OPTIONS, *_PARTS)
    return denied.kind in _PARTS and after.kind in ("band", "error")


def _alike(one: Item, other: Item) -> bool:
    kinds = {one.kind, other.kind}
    return kinds <= {"column", "noun"} or kinds <= {*ROWS} or kinds == {"number"}


def _carry_over(item: Item, after: Item) -> None:
    after.link = item.link
    after.only |= item.only
    after.negated |= item.negated
    if not after.role and item.role in ("facet", "split", "y", "x") and after.gap != ",":
        after.role = item.role
        if after.kind == "noun" and after.value:
            after.becomes("column", col(after.value))
