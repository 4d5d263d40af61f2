"""A request, cut where it turns to another panel or goes back in the study."""

from collections.abc import Iterator
from itertools import pairwise
from string import ascii_uppercase
from typing import NamedTuple

from ocula.language.figure.acts.choice import second_plots
from ocula.language.figure.items import Item, has
from ocula.language.figure.table import Table

_TRAILING = ("in", "as", "of", "to", "from", "on", "for")


class _Cut(NamedTuple):
    opener: Item
    start: int


def find_openers(items: list[Item]) -> None:
    """A bare A and B are panels if each has a plot. "Undo the facets" takes only those back."""
    for item, after in pairwise(items):
        if item.kind == "undo" and not (after.gap or after.verb) and after.kind != "filler":
            named = item.said in ("undo", "revert")
            item.kind = "undo" if not named else "filler" if after.link == "to" else "drop"
    letters = [item for item in items if item.text in tuple("ABCDEF") and item.kind != "text"]
    in_order = "ABCDEF".startswith("".join(item.text for item in letters))
    if in_order and 1 < len(letters) <= sum(item.kind == "plot" for item in items):
        for item in letters:
            item.becomes("panel", item.text)


def find_units(items: list[Item], table: Table) -> None:
    """The "(h)" of "Time (h)" is no panel, unless there is a panel G."""
    known = len(table.figure.panels) + 1
    for item in (one for one in items if one.kind == "panel" and one.value):
        place = ascii_uppercase.index(item.value)
        if item.text.startswith("(") and place > known:
            item.kind = "unknown"
        else:
            known = max(known, place + 1)


def stretches(
    request: str, items: list[Item], table: Table
) -> Iterator[tuple[Item | None, int, int]]:
    """What opens each stretch, and where its words start and end."""
    cuts: list[_Cut] = []
    for item in items:
        if item.kind in ("undo", "redo", "restart"):
            cuts.append(_Cut(item, item.start))
        elif item.kind == "panel":
            cuts.append(_panel(item, items, cuts[-1] if cuts else None))
    if not has(items, "panel"):
        for plot in second_plots(items, table):
            cuts.append(_Cut(Item("panel", "", "", plot.start, plot.start), plot.start))
    cuts = sorted((cut for cut in cuts if cut.opener.role != "again"), key=lambda cut: cut.start)
    ends = [*(cut.start for cut in cuts), len(request) + 1]
    yield None, 0, ends[0]
    for (opener, start), end in zip(cuts, ends[1:], strict=True):
        yield opener, opener.end if opener.negated or opener.kind != "panel" else start, end


def every_panel(items: list[Item], table: Table) -> str:
    """The letters of the panels, if a change that is a panel's own is asked of them all."""
    count = len(table.figure.panels)
    of_all = any(one.kind == "panels" or one.said == "both" for one in items if one.link)
    own = has(items, "transform", "column", "color", "palette", "legend", "part", "only", "range")
    return (
        ascii_uppercase[:count]
        if count > 1 and of_all and own and not has(items, "panel", "plot")
        else ""
    )


def _panel(item: Item, items: list[Item], last: _Cut | None) -> _Cut:
    """A panel may be named after its words: "a histogram in panel B"."""
    since = last.opener.end if last else 0
    lead = [
        one for one in items if one.sentence == item.sentence and since <= one.start < item.start
    ]
    item.negated = has(lead[-1:], "drop") and item.glued
    is_listed = item.text.startswith("(") and last is None and not has(lead, "plot")
    trails = item.gap in ("", "(") and not is_listed
    last_trailed = last is not None and last.start < last.opener.start
    if (
        last
        and last.opener.kind == "panel"
        and last.opener.sentence == item.sentence
        and not last_trailed
    ):
        if not item.value and not has(lead, "plot"):
            item.role = "again"  # "add a panel next to it"
        names_it = item.link in _TRAILING and not item.gap and not last.opener.value
        trails = item.role == "again" or names_it
    if last_trailed:
        lead = lead[next((at for at, one in enumerate(lead) if one.gap), 0) :]
    return _Cut(item, lead[0].start if (trails or item.negated) and lead else item.start)
