"""Words about the table's columns and rows."""

import re

from ocula.language.figure.items import BY, Item, Spot, has
from ocula.language.figure.kinds import BY_GROUP, THRESHOLDED
from ocula.language.figure.phrases.categories import Levels
from ocula.language.figure.phrases.conditions import between
from ocula.language.figure.senses.base import sense
from ocula.language.figure.significance import own_classes
from ocula.language.figure.table import Table
from ocula.state.figure import Call, Expression, call, col
from ocula.state.figure.expressions import columns_in
from ocula.state.figure.steps import Filter

_SUBSETS = ("treatment", "drug", "response", "stage", "condition", "arm", "replicate")
_GROUPS = ("group", "groups", "bin", "bins", "category", "categories", "class", "classes")


@sense("test")
def _by_significance(spot: Spot, item: Item, table: Table) -> None:
    ranks = spot.last.kind in ("sort", "") or has(spot.items, "top")
    if item.link == "by" and item.said == "significance" and has(spot.earlier, "top"):
        item.becomes("extreme", "significant")
    elif item.link == "by" and "significance" in item.said and not ranks:
        item.becomes("class", ("significant",))


@sense("column")
def _sample_of_a_matrix(spot: Spot, item: Item, table: Table) -> None:
    """Once a matrix is plotted, its columns are the categories of "sample"."""
    dropped = (
        has(spot.start_of_sentence, "drop", "only")
        and not has(spot.sentence, "plot")
        and table.kind
        and table.is_matrix
    )
    if dropped and "sample" in table.columns and item.column in table.family:
        item.becomes("levels", Levels({"sample": (item.column,)}))


@sense("column")
def _all_of_its_rows_again(spot: Spot, item: Item, table: Table) -> None:
    """ "Both sexes", where a filter kept one."""
    tests = (step.keep for step in table.figure.intent.steps if isinstance(step, Filter))
    filtered = any(columns_in(test) == (item.column,) for test in tests)
    if filtered and spot.before.said in ("both", "all") and not item.link:
        spot.before.kind = "unfilter"


@sense("column")
def _each_of_a_family(spot: Spot, item: Item, table: Table) -> None:
    """ "For every Test column" names the values, and not groups."""
    families = table.families.values()
    listed = spot.last.column or spot.next.column
    spanned = item.lead == "across" and listed and table.is_matrix and item.column in table.family
    if spanned or (item.link == "each" and any(item.column in names for names in families)):
        item.link = "of"


@sense("noun")
def _variable_genes(spot: Spot, item: Item, table: Table) -> None:
    if item.said == "variable" and spot.after.kind == "noun" and spot.after.glued:
        item.becomes("extreme", "variable")


@sense("top")
def _first_columns(spot: Spot, item: Item, table: Table) -> None:
    """ "The first five samples" of a matrix are not its top rows."""
    of_columns = spot.after.column in table.family or spot.after.said in ("samples", "columns")
    if item.said.startswith("first") and of_columns and table.is_matrix:
        item.kind = "unknown"


@sense("sort", "column")
def _order_of_the_marks(spot: Spot, item: Item, table: Table) -> None:
    """A heatmap's order is its clustering, and a slice's size is its value."""
    side = {"samples": "columns", "columns": "columns", "genes": "rows", "rows": "rows"}
    if item.kind == "column":
        own = item.said == "size" and item.column not in table.data and has(spot.earlier, "sort")
        if own and table.kind in ("pie", "bar"):
            item.kind, item.link, item.notes = "filler", "", []
    elif table.kind == "heatmap" and spot.before.kind == "drop" and spot.after.said in side:
        item.becomes("cluster", side[spot.after.said])
        spot.after.kind = "filler"


@sense("levels")
def _pair_to_test(spot: Spot, item: Item, table: Table) -> None:
    if item.value.pairs and table.draws("brackets") and spot.before.kind == "only":
        spot.before.becomes("test", {})


@sense("vague", "filler", "noun")
def _column_that_is_not_there(spot: Spot, item: Item, table: Table) -> None:
    """ "In the treatment group" picks rows, and "age group" needs groups, that the table lacks."""
    said, before = item.said, spot.before
    picks = (
        item.link in ("in", "for", "of")
        and spot.after.kind in ("vague", "noun")
        and spot.after.glued
    )
    of_results = said.startswith("tumo") and table.p and spot.after.said == "samples"
    unbinned = said in ("group", "groups") and item.glued and before.link in BY and before.column
    unmeasured = said == "expression" and not (table.is_matrix or table.is_wide or table.is_stacked)
    untested = said.startswith("differential") and not table.p and spot.after.link == "between"
    if (
        (picks and (said in _SUBSETS or of_results))
        or (unbinned and table.is_measure(before.value) and not table.made)
        or (
            unmeasured
            and table.planned == "heatmap"
            and table.data.groupings
            and not has(spot.items, "column")
        )
        or untested
    ):
        item.kind = "unknown"


@sense("column")
def _groups_never_made(spot: Spot, item: Item, table: Table) -> None:
    grouped = re.search(r" (groups?|category|categories|brackets?|bands?)$", item.said)
    if (
        grouped
        and item.column
        and table.is_measure(item.column)
        and grouped[1][:4] not in item.column.lower()
    ):
        item.kind, item.notes = "column" if table.made else "unknown", []
        item.value = col(table.made[-1]) if table.made else {}


@sense("column", "condition")
def _the_plots_own_p(spot: Spot, item: Item, table: Table) -> None:
    """ "The p cutoff" of a plot that is there is that of its own p-values, adjusted or not."""
    bare = re.match(r"p\b(?![-. ]?val|\.)", item.said) and table.kind in ("volcano", "ma")
    of_cutoff = "cutoff" in item.said or "threshold" in item.said or has(spot.clause, "threshold")
    if bare and of_cutoff and table.p and (raw := table.usual("p")):
        item.value, item.notes = _with_column(item.value, raw, table.p), []


def _with_column(value: Expression, old: str, new: str) -> Expression:
    if isinstance(value, Call):
        return call(value.op, *(_with_column(arg, old, new) for arg in value.args))
    return col(new) if value == col(old) else value


@sense("level_span")
def _span_or_pair(spot: Spot, item: Item, table: Table) -> None:
    name, first, last = item.value
    levels = list(table.unfiltered(name).levels(name).values())
    if item.mood == "compare" and first and last:
        item.becomes("levels", Levels({name: (first, last)}, pairs=((0, 1),)))
    else:
        start, end = levels.index(first or levels[0]), levels.index(last or levels[-1])
        span = levels[start : end + 1] or levels[end : start + 1][::-1]
        item.becomes("levels", Levels({name: tuple(span)}))


@sense("column")
def _p_value_of_a_test(spot: Spot, item: Item, table: Table) -> None:
    """A table may have p-values of its own, and the user still want a test's."""
    if not re.fullmatch(r"p.?values?", item.said) or "_" in item.text or item.link in (*BY, "vs"):
        return
    tested = has(spot.sentence, "test", "association", "method") or item.verb == "add"
    if tested and table.planned in (*BY_GROUP, "scatter", "survival") and item.link != "of":
        item.kind, item.value, item.notes = "test", {}, []


@sense("class")
def _up_or_down(spot: Spot, item: Item, table: Table) -> None:
    if item.said == "down" and has(spot.earlier, "split"):
        item.kind = "filler"
    elif item.said in ("up", "down") and not (
        table.usual("effect") or own_classes(table, item.value)
    ):
        item.kind = "unknown"


@sense("vague")
def _unit_of_time(spot: Spot, item: Item, table: Table) -> None:
    """Days cannot be passed off as months."""
    most = {"weeks": 520, "months": 400, "years": 110}.get(item.said)
    time = table.time
    if most and item.link in ("in", "to") and time and table.is_number(time):
        lasting = table.planned == "survival" and not table.made and table.data[time].max() > most
        item.kind = "unit" if lasting else item.kind


@sense("column")
def _number_of_nodes(spot: Spot, item: Item, table: Table) -> None:
    if spot.last.said.endswith("number of") and table.is_measure(item.value):
        spot.last.kind = "filler"


@sense("vague", "bin", "unknown", "cuts")
def _new_groups(spot: Spot, item: Item, table: Table) -> None:
    if (item.said in _GROUPS or item.kind == "cuts") and table.made and item.link:
        item.becomes("column", col(table.made[-1]))


@sense("scaling")
def _new_scores(spot: Spot, item: Item, table: Table) -> None:
    if table.made and "zscore" in table.made[-1] and item.value == "any":
        item.becomes("column", col(table.made[-1]))


@sense("aim")
def _association_study(spot: Spot, item: Item, table: Table) -> None:
    if item.value == "relation" and spot.after.glued and table.is_p(spot.after.column):
        item.kind = "filler"


@sense("column")
def _mean_of_a_family(spot: Spot, item: Item, table: Table) -> None:
    """In "mean expression in control and treatment", the mean is not the column base_mean_expr."""
    kin = [one for one in spot.later if one.column and one.column != item.column]
    averaged = item.said in ("mean expression", "average expression")
    if averaged and kin and kin[0].link in ("in", "of", "for") and "expr" in kin[0].column:
        item.kind, item.value, item.notes = "statistic", "mean", []


@sense("missing")
def _any_missing(spot: Spot, item: Item, table: Table) -> None:
    if spot.last.kind == "ask":
        item.kind, spot.last.kind = "describe", "filler"


@sense("threshold")
def _genome_wide_hits(spot: Spot, item: Item, table: Table) -> None:
    counted = any(one.value == "count" for one in spot.earlier)
    if item.value == "genome" and (counted or has(spot.earlier, "label", "highlight", "only")):
        item.becomes("class", ("significant",))


@sense("range")
def _genomic_region(spot: Spot, item: Item, table: Table) -> None:
    last, position = spot.last, table.usual("position")
    if position and last.kind == "levels" and table.usual("chromosome") in last.value.holders:
        low, high = sorted(item.value)
        low *= 1e6 if high >= 1e6 and low < 1e3 else 1  # "50 to 51 Mb"
        item.becomes("condition", between(col(position), (low, high)))


@sense("class")
def _significant_difference(spot: Spot, item: Item, table: Table) -> None:
    called = table.usual("adjusted_p", "p") or own_classes(table, item.value)
    if item.value == ("significant",) and not called:
        item.becomes("test", {})


@sense("test")
def _column_for_significance(spot: Spot, item: Item, table: Table) -> None:
    """ "Using fdr for significance" asks for no brackets."""
    if item.said == "significance" and item.link in ("for", "as") and table.planned in THRESHOLDED:
        item.kind = "filler"


@sense("class")
def _column_called_significant(spot: Spot, item: Item, table: Table) -> None:
    name, _, last = item.text.rpartition(" ")
    if last == "column" and name in table.columns:
        item.becomes("column", col(name))
