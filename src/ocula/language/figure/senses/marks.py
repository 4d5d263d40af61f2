"""Words about the marks of a plot and what is drawn over them."""

from ocula.language.figure.items import Item, Spot, has
from ocula.language.figure.kinds import BY_GROUP, THRESHOLDED, VALUED
from ocula.language.figure.senses.base import sense
from ocula.language.figure.table import Table


@sense("line")
def _one_line_said_twice(spot: Spot, item: Item, table: Table) -> None:
    """As in "a diagonal dashed line (y = x)"."""
    for other in spot.rest_of_sentence if item.value else ():
        if other.kind == "line" and other.value in ("", item.value) and other.gap in ("", "("):
            other.kind = "filler"
        elif other.kind not in ("color", "line_type", "thickness", "filler") or other.link:
            return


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


@sense("line")
def _the_fitted_line(spot: Spot, item: Item, table: Table) -> None:
    if not item.value and table.draws("fit") and spot.before.kind in ("per_group", "number"):
        item.kind = "fit"


@sense("note")
def _annotation_of_a_heatmap(spot: Spot, item: Item, table: Table) -> None:
    named = spot.before if item.glued else spot.after
    if table.planned == "heatmap" and item.said == "annotation" and named.column:
        named.role, item.kind = "color", "filler"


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


@sense("unknown")
def _whiskers_of_error(spot: Spot, item: Item, table: Table) -> None:
    if item.said == "whiskers" and has(spot.sentence, "error"):
        item.becomes("errors", True)


@sense("label")
def _turned_labels(spot: Spot, item: Item, table: Table) -> None:
    if spot.after.kind == "lie" and not table.draws("labels"):
        item.becomes("axis", ("x", "ticks"))


@sense("part")
def _points_of_means(spot: Spot, item: Item, table: Table) -> None:
    bare = item.value == "points" and " " not in item.text
    lollipop = any("lollipop" in one.said for one in spot.items)
    erred = spot.after.kind in ("errors", "error") and item.link != "with"
    erred = erred or (spot.after.kind == "drop" and spot.at(spot.after).after.said == "bars")
    erred = not table.planned and (erred or (item.link == "as" and has(spot.items, "statistic")))
    if bare and (table.planned == "means" or lollipop or erred) and item.mood != "add":
        item.value = "marks"


@sense("label")
def _labelled_line(spot: Spot, item: Item, table: Table) -> None:
    if (after := spot.after).quoted and has(spot.start_of_sentence, "line"):
        item.kind = "filler"
        after.becomes("text", after.words)


@sense("threshold")
def _line_at_a_threshold(spot: Spot, item: Item, table: Table) -> None:
    if table.planned not in THRESHOLDED and has(spot.earlier, "line"):
        item.kind = "filler"


@sense("label")
def _names_of_rows(spot: Spot, item: Item, table: Table) -> None:
    """A forest plot names its rows along the axis, and not beside the points."""
    if table.planned == "forest" and spot.after.column and spot.after.link in ("by", "with"):
        item.kind, spot.after.role = "filler", "y"


@sense("number")
def _moment_said_twice(spot: Spot, item: Item, table: Table) -> None:
    """ "Mark one year with a line at day 365"."""
    placed = any(one.kind == "number" for one in spot.later[1:]) and has(spot.clause, "line")
    if placed and spot.after.kind == "vague" and spot.after.glued:
        item.kind = "filler"


@sense("unknown", "vague")
def _unit_before_a_place(spot: Spot, item: Item, table: Table) -> None:
    if item.said == "day" and item.link == "at" and spot.after.kind == "number":
        item.kind = "filler" if table.planned == "survival" else item.kind
