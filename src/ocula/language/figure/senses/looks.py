"""Words about colours, axes, titles and the page."""

import re

from ocula.language.figure.items import Item, Spot, has
from ocula.language.figure.kinds import BY_GROUP, THRESHOLDED
from ocula.language.figure.senses.base import is_several, sense
from ocula.language.figure.table import Table
from ocula.state.figure import col

_SAFE = ("Okabe-Ito", "viridis", "cividis", "magma", "plasma", "inferno")
_DAYS = {"year": 365.25, "years": 365.25, "months": 30.44, "weeks": 7}
_NAMES = re.compile(r"(row|column|gene|sample|patient|snp) (names|labels|symbols|ids)")


@sense("place")
def _top_of_an_order(spot: Spot, item: Item, table: Table) -> None:
    ranked = has(spot.earlier, "extreme") and has(spot.start_of_sentence, "sort")
    if ranked and item.value in ("top", "left"):
        item.kind = "first"


@sense("role")
def _colors_as_a_scheme(spot: Spot, item: Item, table: Table) -> None:
    scaled = spot.after.kind in ("limits", "range") or has(spot.clause, "reverse")
    if item.value == "color" and scaled and not has(spot.clause, "column", "sort"):
        item.kind = "scheme"
        for one in spot.later:
            one.kind = "filler" if one.kind == "limits" else one.kind


@sense("define")
def _name_of_the_plot(spot: Spot, item: Item, table: Table) -> None:
    """ "Call it …", where no column was defined, gives the title."""
    if (
        item.value
        and item.said.startswith(("call it", "name it"))
        and item.text[-1] in "\"'”’"
        and table.planned
    ):
        spot.lead_with("title", True)
        item.kind = "text"


@sense("flip")
def _swap_colors(spot: Spot, item: Item, table: Table) -> None:
    after = spot.after
    if after.kind in ("scheme", "palette") or (after.means("role", "color") and after.plural):
        item.kind = "reverse"
    elif after.glued and after.kind in ("panels", "facet", "levels", "legend", "title", "label"):
        item.kind = "unknown"


@sense("at")
def _either_side_of_zero(spot: Spot, item: Item, table: Table) -> None:
    if (
        item.value[0] is None
        and has(spot.earlier, "axis", "scheme")
        and not has(spot.sentence, "line")
    ):
        item.becomes("range", item.value[1])


@sense("role")
def _shapes_for_colors(spot: Spot, item: Item, table: Table) -> None:
    """ "Shapes instead of colours" are for the same column."""
    later, column = spot.later, table.figure.intent.mapping.get("color")
    instead = len(later) == 2 and later[0].said.startswith(("instead", "rather"))
    if (
        item.value in ("shape", "linetype")
        and column
        and instead
        and later[1].means("role", "color")
    ):
        item.kind, item.value, item.role = "column", col(column), item.value


@sense("axis")
def _rug_on_both_axes(spot: Spot, item: Item, table: Table) -> None:
    if item.value == ("both", "") and spot.before.means("part", "rug"):
        item.kind = "filler"


@sense("role")
def _another_look_for_each(spot: Spot, item: Item, table: Table) -> None:
    """ "Different line types" are for the groups that have different colours."""
    color = table.shown("color")
    varied = spot.before.said in ("different", "distinct") and not has(
        spot.later, "column", "levels"
    )
    if item.value in ("shape", "linetype") and varied and color:
        item.kind, item.value, item.role = "column", col(color), item.value


@sense("bound")
def _first_days(spot: Spot, item: Item, table: Table) -> None:
    if (
        table.planned == "survival"
        and item.said.endswith("days")
        and item.value[0][0][0] == "<"
        and not spot.earlier[1:]
        and spot.before.kind not in ("noun", "column")
    ):
        item.becomes("high", item.value[0][1])


@sense("high", "number", "first")
def _years_of_days(spot: Spot, item: Item, table: Table) -> None:
    """ "Stop at 5 years", where the times run into the hundreds."""
    time = getattr(table.figure.intent.recipe, "time", None) or table.time
    if table.planned != "survival" or time not in table.data or not table.is_number(str(time)):
        return
    after = spot.after
    if item.kind == "first":
        if after.kind == "number" and spot.at(after).after.said in _DAYS:
            item.kind, after.role = "filler", "end"
            spot.before.kind = "filler" if spot.before.kind == "only" else spot.before.kind
        return
    unit = after.said if item.kind == "number" and after.glued else item.said.split()[-1]
    of_rows = has(spot.earlier, "noun", "column", "levels") or has(spot.later, "noun")
    if unit not in _DAYS or of_rows or table.made or table.data[str(time)].max() < 600:
        return
    item.value = round(item.value * _DAYS[unit])
    item.notes = [f"Took {time} to be in days."]
    if item.role == "end":
        item.kind, item.role = "high", ""


@sense("filter", "bin")
def _end_of_follow_up(spot: Spot, item: Item, table: Table) -> None:
    """ "Limit to 2000 days", "cut off at 80"."""
    number = spot.after.kind == "number" and len(spot.later) < 3 and table.planned == "survival"
    if spot.after.kind == "high" or (number and item.said.startswith("limit")):
        item.kind, spot.after.kind = "filler", "high"


@sense("axis")
def _counts_on_the_axis(spot: Spot, item: Item, table: Table) -> None:
    if item.value[0] == "x" and spot.before.kind == "counts":
        item.kind = "filler"


@sense("factor", "stature", "breadth")
def _said_of_the_data(spot: Spot, item: Item, table: Table) -> None:
    """ "Shrink the fold changes" and "large tumours" do not resize anything."""
    after = spot.after
    if (
        after.glued
        and after.kind in ("column", "noun", "levels")
        and not _NAMES.fullmatch(after.said)
    ):
        item.kind = "unknown"


@sense("palette")
def _palette_with_its_virtue(spot: Spot, item: Item, table: Table) -> None:
    if item.value == "colorblind" and any(
        one.kind == "palette" and one.value in _SAFE for one in spot.clause
    ):
        item.kind = "filler"


@sense("number")
def _width_after_its_name(spot: Spot, item: Item, table: Table) -> None:
    """ "Single column width, 85 mm"."""
    unit = {"mm": "mm", "cm": "cm", "inches": "in"}.get(spot.after.said)
    if unit and spot.last.kind == "page" and "column" in spot.last.said:
        spot.last.value = {"width": item.value, "unit": unit}
        item.kind = spot.after.kind = "filler"


@sense("grid")
def _grid_of_plots(spot: Spot, item: Item, table: Table) -> None:
    rows = any(one.means("role", "rows") for one in spot.items)
    of_plots = item.link in ("in", "as", "to") or rows or spot.after.link in ("of", "by")
    if item.said == "grid" and of_plots:
        item.kind = "facet" if len(table.figure.panels) == 1 else "filler"


@sense("option")
def _stacked_panels(spot: Spot, item: Item, table: Table) -> None:
    several = len(table.figure.panels) > 1 or has(table.all_items, "panel", "panels")
    faceted = has(spot.start_of_sentence, "facet")
    of_bars = spot.after.kind in ("plot", "part") or table.planned == "bar"
    of_panels = spot.after.kind in ("panels", "facet") or (several and not of_bars)
    if item.value == {"layout": "stacked"} and (
        of_panels or spot.after.kind == "ncol" or (faceted and not of_bars and not spot.later)
    ):
        item.becomes("ncol", 1)


@sense("shape")
def _square_page(spot: Spot, item: Item, table: Table) -> None:
    if (
        item.said == "square"
        and not has(spot.clause, "part", "role", "statistic")
        and not has(spot.items, "highlight")
    ):
        item.becomes("page", {"aspect": 1})


@sense("role")
def _color_as_verb(spot: Spot, item: Item, table: Table) -> None:
    after = spot.after
    if item.value != "color" or not (after.kind and after.glued):
        return
    some = after.kind in ("class", "condition", "levels") and not is_several(after)
    if some and not has(spot.items, "color", "paint", "colors"):
        item.kind = "highlight"
    elif after.means("role", "group"):
        item.kind = "filler"
    elif item.link == "to" and table.made and not any(one.link == "by" for one in spot.later):
        item.kind, item.value, item.role = "column", col(table.made[-1]), "color"


@sense("title")
def _legend_without_title(spot: Spot, item: Item, table: Table) -> None:
    denied = spot.last.kind == "drop" and spot.last.link == "with"
    if denied and has(spot.start_of_sentence, "legend"):
        item.becomes("legend", ("", "title"))


@sense("fit")
def _linear_scale(spot: Spot, item: Item, table: Table) -> None:
    of_scale = table.is_logged or has(spot.items, "axis", "transform")
    if item.said == "linear" and of_scale and not has(spot.others, "fit", "line"):
        item.becomes("transform", "linear")


@sense("ncol")
def _journal_column(spot: Spot, item: Item, table: Table) -> None:
    several = table.figure.facets or table.figure.layout.others
    if "single" in item.text and item.link != "in" and not several:
        item.becomes("page", {"width": 89, "unit": "mm"})


@sense("bin")
def _cut_an_axis(spot: Spot, item: Item, table: Table) -> None:
    if has(spot.later, "axis"):
        item.kind = "cap"


@sense("noun", "describe", "column")
def _row_names(spot: Spot, item: Item, table: Table) -> None:
    """ "Hide the gene names" is about a heatmap's axis, or about the labels on points."""
    if not _NAMES.fullmatch(item.said) or item.link in ("by", "as"):
        return
    if item.link == "with":
        if (
            table.planned in THRESHOLDED
            and not has(spot.items, "label")
            and not table.draws("labels")
        ):
            named = (
                not item.said.startswith("gene")
                or table.planned != "manhattan"
                or table.usual("gene")
            )
            item.kind = "label" if named else "unknown"
        return
    hidden = has([one for one in spot.earlier if one.kind != "filler"][:1], "drop")
    styled = has(spot.items, "factor", "rotate", "vague_size", "face", "size")
    axis = next((one for one in spot.later if one.kind == "axis"), None)
    if hidden and axis:
        item.kind, axis.value = "filler", (axis.value[0], "ticks")
    elif not (hidden or styled or item.mood in ("add", "show")) or has(
        spot.clause, "label", "axis"
    ):
        return
    elif table.planned in BY_GROUP:
        item.becomes("axis", (table.seen_as("x"), "ticks"))
    elif table.planned in ("heatmap", "correlation"):
        item.becomes("axis", ("y" if item.said.startswith(("row", "gene")) else "x", "ticks"))
    elif table.planned in ("volcano", "ma", "scatter", "pca", "manhattan"):
        item.kind = "label"
