"""Words about the parts of a plot and how they look."""

import re

from ocula.language.figure.items import Item, Spot, has
from ocula.language.figure.kinds import BY_GROUP, THRESHOLDED, VALUED
from ocula.language.figure.senses.base import is_several, sense
from ocula.language.figure.table import Table
from ocula.state.figure import col

_NAMES = re.compile(r"(row|column|gene|sample|patient|snp) (names|labels|symbols|ids)")


@sense("line")
def _one_line_said_twice(spot: Spot, item: Item, table: Table) -> None:
    """As in "a diagonal dashed line (y = x)"."""
    for other in spot.rest_of_sentence if item.value else ():
        if other.kind == "line" and other.value in ("", item.value) and other.gap in ("", "("):
            other.kind = "filler"
        elif other.kind not in ("color", "line_type", "thickness", "filler") or other.link:
            return


@sense("place")
def _top_of_an_order(spot: Spot, item: Item, table: Table) -> None:
    ranked = has(spot.earlier, "extreme") and has(spot.start_of_sentence, "sort")
    if ranked and item.value in ("top", "left"):
        item.kind = "first"


@sense("label")
def _annotated_by(spot: Spot, item: Item, table: Table) -> None:
    groups = spot.after.column and not table.is_measure(spot.after.value)
    if table.planned == "heatmap" and groups and spot.after.link in ("by", "with"):
        item.becomes("role", "color")


@sense("filler")
def _written_values(spot: Spot, item: Item, table: Table) -> None:
    """ "With values", "add the values on top"."""
    asked = item.link == "with" or item.verb in ("add", "show") or spot.before.kind == "drop"
    alone = all(one.kind in ("place", "filler", "pronoun", "part") for one in spot.later)
    if item.said == "values" and asked and alone and table.planned in VALUED:
        item.becomes("part", "values")


@sense("role")
def _colors_as_a_scheme(spot: Spot, item: Item, table: Table) -> None:
    scaled = spot.after.kind in ("limits", "range") or has(spot.clause, "reverse")
    if item.value == "color" and scaled and not has(spot.clause, "column", "sort"):
        item.kind = "scheme"
        for one in spot.later:
            one.kind = "filler" if one.kind == "limits" else one.kind


@sense("border")
def _outline(spot: Spot, item: Item, table: Table) -> None:
    marked = table.planned in (*BY_GROUP, "histogram", "pie", "heatmap")
    of_marks = item.plural or has(spot.sentence, "part")
    if marked and of_marks and " " not in item.text and has(spot.clause, "color"):
        item.becomes("role", "outline")


@sense("highlight")
def _mark_a_value(spot: Spot, item: Item, table: Table) -> None:
    if table.planned in ("histogram", "density") and spot.after.kind in ("number", "at"):
        item.becomes("line", "reference")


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


@sense("line")
def _the_fitted_line(spot: Spot, item: Item, table: Table) -> None:
    if not item.value and table.draws("fit") and spot.before.kind in ("per_group", "number"):
        item.kind = "fit"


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


@sense("note")
def _annotation_of_a_heatmap(spot: Spot, item: Item, table: Table) -> None:
    named = spot.before if item.glued else spot.after
    if table.planned == "heatmap" and item.said == "annotation" and named.column:
        named.role, item.kind = "color", "filler"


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


@sense("filter", "bin")
def _end_of_follow_up(spot: Spot, item: Item, table: Table) -> None:
    """ "Limit to 2000 days", "cut off at 80"."""
    number = spot.after.kind == "number" and len(spot.later) < 3 and table.planned == "survival"
    if spot.after.kind == "high" or (number and item.said.startswith("limit")):
        item.kind, spot.after.kind = "filler", "high"


@sense("label", "note")
def _annotate_with(spot: Spot, item: Item, table: Table) -> None:
    """ "Annotate with the correlation" labels no points."""
    if (
        spot.after.kind in ("association", "method", "test", "counts")
        and spot.before.kind != "drop"
    ):
        item.kind = "filler"
    elif item.kind == "label" and spot.after.means("part", "outliers"):
        item.kind = "unknown"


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


@sense("label")
def _labels_to_put_right(spot: Spot, item: Item, table: Table) -> None:
    if item.verb == "set" and item.plural and not spot.others and not table.draws("labels"):
        item.kind = "unknown"


@sense("part")
def _bars_of_error(spot: Spot, item: Item, table: Table) -> None:
    if item.value == "bars" and item.glued and spot.before.kind == "error":
        item.becomes("errors", True)


@sense("role")
def _fitted_line_for_each(spot: Spot, item: Item, table: Table) -> None:
    if item.value == "group" and item.glued and spot.before.kind == "fit":
        item.kind, spot.after.link = "filler", "each"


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


@sense("part")
def _points_of_means(spot: Spot, item: Item, table: Table) -> None:
    bare = item.value == "points" and " " not in item.text
    lollipop = any("lollipop" in one.said for one in spot.items)
    erred = spot.after.kind in ("errors", "error") and item.link != "with"
    erred = not table.planned and (erred or (item.link == "as" and has(spot.items, "statistic")))
    if bare and (table.planned == "means" or lollipop or erred) and item.mood != "add":
        item.value = "marks"


@sense("fit")
def _linear_scale(spot: Spot, item: Item, table: Table) -> None:
    of_scale = table.is_logged or has(spot.items, "axis")
    if item.said == "linear" and of_scale and not has(spot.others, "fit", "line"):
        item.becomes("transform", "linear")


@sense("label")
def _labelled_line(spot: Spot, item: Item, table: Table) -> None:
    if (after := spot.after).quoted and has(spot.start_of_sentence, "line"):
        item.kind = "filler"
        after.becomes("text", after.words)


@sense("ncol")
def _journal_column(spot: Spot, item: Item, table: Table) -> None:
    several = table.figure.facets or table.figure.layout.others
    if "single" in item.text and item.link != "in" and not several:
        item.becomes("page", {"width": 89, "unit": "mm"})


@sense("threshold")
def _line_at_a_threshold(spot: Spot, item: Item, table: Table) -> None:
    if table.planned not in THRESHOLDED and has(spot.earlier, "line"):
        item.kind = "filler"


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
    hidden = spot.last.kind == "drop"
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
