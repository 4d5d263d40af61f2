"""A long request often describes its plot as it always is: "the ridges are stacked"."""

import re

from ocula.language.figure.items import Item, Spot, first_of, has
from ocula.language.figure.senses.base import sense
from ocula.language.figure.table import Table
from ocula.state.figure import col

_ANATOMY = {
    "ridgeline": "stacked|vertically|overlap|overlaps|slight|partial|partially|offset|density"
    "|mountain|mountains|waves|peaks|one above (the )?(an)?other",
    "raincloud": "clouds?|rain|raindrops|drops|density|below|above|beside|underneath|next"
    "|left|right|half|alongside",
    "violin": "density|inside|within|nested|center",
    "circular|radial|polar|rose|coxcomb|nightingale": "clockwise|radiat(e|es|ing)|outwards?|center"
    "|centre|circle|ring|radially|extend(s|ing)?|hole|hollow|petals?|sectors?|arranged",
    "diverging|waterfall": "extend(s|ing)?|left|right|upwards?|downwards?|positive|negative|zero"
    "|center|centre|diverging",
    "lollipop": "ends?|tips?|candy",
    "dumbbell": "two|ends?|endpoints|joined|linked|gap",
    "pie|donut|doughnut": "size|angle|hole|hollow|circle|ring|sectors?",
    "heat ?map": "intensity|intensities|squares?",
    "volcano": "wings?",
    "area": "layers?|streams?|flowing|ribbons?",
}
"""For a word in a plot's name, the words that only say what such a plot is."""
_OPEN_TO_IT = (
    "unknown", "text", "place", "limits", "ncol", "lie", "aim", "option", "number", "shape",
    "sort", "palette", "part", "role", "low", "band",
)  # fmt: skip
_LOLLIPOP = {"stem": "lines", "stick": "lines", "head": "marks"}


def _names_of_plot(spot: Spot) -> str:
    """How the request names its plot, with the word before: "circular bar plot"."""
    heads = (spot.at(one) for one in spot.items if one.kind == "plot")
    return " ".join(f"{head.last.said} {head.item.said}" for head in heads)


@sense(*_OPEN_TO_IT)
def _anatomy(spot: Spot, item: Item, table: Table) -> None:
    named, words = _names_of_plot(spot), item.words.lower()
    said = "|".join(own for name, own in _ANATOMY.items() if re.search(rf"\b({name})", named))
    if "lollipop" in named and (part := _LOLLIPOP.get(words.rstrip("s"))):
        item.becomes("part", part)
        item.optional = True
    elif said and re.fullmatch(rf"((?:{said})\s*)+", words) and not _is_spoken_for(spot):
        item.kind = "filler"


def _is_spoken_for(spot: Spot) -> bool:
    """Whether the word may be about something else, as "right" is in "legend on the right"."""
    item = spot.item
    others = ("drop", "legend", "title", "label", "note", "axis", "facet", "panels", "line", "font")
    bound = item.kind == "role" and has(spot.later, "column", "number")
    scheme = item.kind == "palette" and spot.after.kind != "plot"
    return bound or scheme or (item.kind == "part" and not item.role) or has(spot.clause, *others)


@sense("condition")
def _side_of_zero(spot: Spot, item: Item, table: Table) -> None:
    """ "Bars go to the right for positive changes"."""
    placed = spot.before.said in ("left", "right", "up", "down", "upward", "upwards")
    if placed and item.link == "for" and item.said.startswith(("positive", "negative")):
        item.kind = "filler"


@sense("highlight")
def _marks_that_mark(spot: Spot, item: Item, table: Table) -> None:
    """ "A line to mark the mean", "mark the median with a line", "points mark each day"."""
    after, ruled = spot.after, first_of(spot.later, "line")
    by_marks = (
        item.said.startswith("mark") and spot.before.kind in ("line", "part") and not item.gap
    )
    if item.said == "marked" and spot.before.kind == "statistic":
        item.kind = "filler"
    elif ruled and after.link == "each" and has(spot.later, "statistic"):
        for one in (one for one in spot.later if one.kind in ("line", "lie", "vague")):
            one.kind, one.link = "filler", ""
    elif ruled and after.kind in ("statistic", "number", "at", "condition"):
        item.becomes("line", ruled.value or "reference")
        ruled.kind = "filler"
    elif by_marks and (after.kind in ("statistic", "number", "threshold") or after.link == "each"):
        item.kind = "filler"
        after.optional |= after.kind == "column"


@sense("role")
def _role_of_no_column(spot: Spot, item: Item, table: Table) -> None:
    """ "Its size is the number of genes" names a count; "coloured differently" names nothing."""
    telling = [one for one in spot.later if one.kind not in ("filler", "pronoun", "noun")]
    counted = [one.value for one in telling] in (["count"], ["share"])
    if item.value in ("size", "value", "color") and counted and table.planned != "survival":
        if table.planned in ("scatter", "strip"):
            telling[0].role, item.kind = item.value, "filler"
        elif table.planned in {"color": ("heatmap",)}.get(item.value, ("bar", "pie")):
            item.kind = "filler"
    elif item.value == "color" and spot.after.said == "differently":
        item.becomes("distinct", True)


@sense("cluster")
def _side_by_its_column(spot: Spot, item: Item, table: Table) -> None:
    after = spot.after
    name = after.column or (table.noun_column(after.said) if after.kind == "noun" else None)
    side = {"x": "columns", "y": "rows"}.get(table.role_of(name or "") or "")
    if table.kind == "heatmap" and side and after.link in ("", "by"):
        item.value, after.kind = side, "filler"


@sense("opacity", "factor", "fit", "role", "split")
def _as_it_always_is(spot: Spot, item: Item, table: Table) -> None:
    """Bands are translucent, facets small, densities smooth, and violins show distributions."""
    after = spot.after
    usual = {
        "opacity": after.kind == "band" and item.value != 1,
        "factor": item.said == "small" and after.kind in ("panels", "facet"),
        "fit": item.said in ("smooth", "smoothed")
        and any("densit" in one.said for one in spot.later[:2]),
        "role": item.value in ("shape", "width") and after.means("aim", "distribution"),
        "split": after.link == "to" and has(spot.later[:2], "panels", "facet"),
    }
    if usual[item.kind]:
        item.kind = "filler"


@sense("scaling")
def _normalized_bars(spot: Spot, item: Item, table: Table) -> None:
    if table.planned == "bar" and item.said.startswith("normali") and item.value == "any":
        item.becomes("option", {"layout": "proportional"})


@sense("scales")
def _on_the_same_axes(spot: Spot, item: Item, table: Table) -> None:
    divided = table.figure.facets or has(spot.items, "facet", "panels", "split", "role")
    if item.value == "fixed" and item.link == "on" and not divided:
        item.kind = "filler"


@sense("role", "drop")
def _verb_of_its_object(spot: Spot, item: Item, table: Table) -> None:
    """ "Shade the intervals" colours nothing, and "stop the axis at 5" hides nothing."""
    if item.said == "shade" and spot.after.kind in ("error", "band"):
        item.kind = "filler"
    elif item.said == "stop" and has(spot.later, "number"):
        item.kind = "cap"


@sense("part")
def _part_of_a_part(spot: Spot, item: Item, table: Table) -> None:
    """One dendrogram cannot go without the other; a patient's own line is not a point."""
    if item.value == "dendrogram" and item.glued and spot.before.kind == "noun":
        spot.before.kind = "unknown"
    elif (
        item.said.endswith("patients")
        and table.planned == "line"
        and has(spot.later, "line")
        and (subject := table.usual("subject"))
    ):
        item.kind, item.value, item.role = "column", col(subject), "group"


@sense("line", "role", "otherwise")
def _the_marks_themselves(spot: Spot, item: Item, table: Table) -> None:
    """ "Lines show the mean score", "its length is the value", "targets and other genes"."""
    later, new = spot.later, has(spot.items, "plot")
    if item.means("line", "") and new and table.planned == "line":
        described = spot.after.verb == "show" or spot.after.link == "is"
        item.kind = "filler" if described and has(later, "column") else item.kind
    elif (
        item.means("role", "value") and new and later and all(one.kind == "filler" for one in later)
    ) or (
        item.kind == "otherwise"
        and spot.last.link == "between"
        and table.yes_of(spot.last.column) is not None
    ):
        item.kind = "filler"


@sense("thickness")
def _thin_boxes(spot: Spot, item: Item, table: Table) -> None:
    described = next((one for one in spot.later if one.kind != "color"), spot.before)
    if described.means("part", "boxes", "bars", "violins"):
        item.kind = "breadth"


@sense("title", "label")
def _facet_titles(spot: Spot, item: Item, table: Table) -> None:
    """They are bold already."""
    bold = first_of(spot.later, "face")
    if spot.before.kind == "facet" and item.glued and bold and bold.value == "bold":
        item.kind = bold.kind = spot.before.kind = "filler"


@sense("transformation")
def _transformed_axes(spot: Spot, item: Item, table: Table) -> None:
    op, offset = item.value
    scale = {"any": "log10", "log10": "log10", "log2": "log2", "sqrt": "sqrt"}.get(op)
    if scale and has(spot.clause, "axis") and not (has(spot.later, "column") or offset):
        item.becomes("transform", scale)
