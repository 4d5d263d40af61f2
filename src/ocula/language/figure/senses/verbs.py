"""Verbs that are not known, where the words around them leave no doubt of what is wanted."""

import re

from ocula.language.figure.items import ROWS, Item, Spot, has
from ocula.language.figure.senses.base import sense
from ocula.language.figure.table import Table

_SETTINGS = (
    "place", "lie", "color", "colors", "size", "angle", "page", "high", "low", "palette", "fade",
    "theme", "text", "opacity", "line_type", "factor", "thickness", "breadth", "stature",
)  # fmt: skip
_OWNERS = (
    "pronoun", "filler", "legend", "title", "axis", "part", "font", "label", "line", "fit",
    "background", "number", "praise", "subtitle", "caption",
)  # fmt: skip
_TECHNICAL = re.compile(r"(un|de|dis|mis)\w+|\w+(ize|ise|ate|ify|ed|ing|s)|\w{8,}")
"""A verb such as "rasterize" or "unbold" has a meaning of its own."""
_DENIES = ("avoid", "ban", "cancel", "refuse", "reject", "resist", "spare", "hate", "bin", "zap")


@sense("unknown")
def _verb_of_a_whole_setting(spot: Spot, item: Item, table: Table) -> None:
    """ "Tip it on its side", "nudge the legend to the left"."""
    later = spot.later
    opens = not (item.link or item.mood) and all(one.kind == "filler" for one in spot.earlier)
    whole = has(later[1:], *_SETTINGS) and all(one.kind in (*_SETTINGS, *_OWNERS) for one in later)
    if not (opens and whole and table.kind) or has(spot.sentence, *ROWS):
        return
    takes_object = later[0].kind == "pronoun" or later[0].start - item.end >= len(" the ")
    plain = not _TECHNICAL.fullmatch(item.said) and item.said not in _DENIES
    if takes_object and plain and later[0].kind in _OWNERS and not later[0].link:
        table.draft.note(f"Took “{item.text}” to mean “make”.")
        item.kind = "filler"


@sense("summarize")
def _summarized_by_the_plot(spot: Spot, item: Item, table: Table) -> None:
    plot = next((one for one in spot.later if one.kind == "plot"), None)
    if plot and plot.link in ("in", "as", "with"):
        item.kind = "filler"


@sense("factor", "thickness", "breadth", "stature", "fade", "opacity", "face", "color", "lie")
def _too_much_of_it(spot: Spot, item: Item, table: Table) -> None:
    """ "Too thick" asks for thinner, and "too red" for nothing that can be told."""
    if spot.before.said == "too" and item.glued:
        if item.kind == "opacity":
            item.becomes("fade", 0.6 if item.value == 1 else 1.5)
        elif item.kind in ("face", "color", "lie"):
            item.kind = "unknown"
        else:
            item.value = round(1 / item.value, 2)
