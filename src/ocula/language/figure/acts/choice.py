"""Which plot is meant, where a request names several kinds or a loose one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from ocula.language.figure.items import Item, Spot, has, spots
from ocula.language.figure.table import Table
from ocula.state.figure.expressions import columns_in
from ocula.state.figure.grammar import Part

AS_PART: dict[str, Part] = {
    "box": "boxes", "violin": "violins", "strip": "points", "scatter": "points",
    "density": "density", "line": "lines", "means": "mean",
}  # fmt: skip
_AS_PLOT = {
    ("part", "bars"): "bar", ("part", "boxes"): "box", ("part", "violins"): "violin",
    ("part", "tiles"): "heatmap", ("line", ""): "line",
}  # fmt: skip
_ADJECTIVES = ("place", "factor", "color", "breadth", "filler")
_IN_PASSING = ("on", "in", "of", "for")
_MARKS = {"bar": "bar", "box": "box", "violin": "violin", "slice": "pie", "ridge": "ridgeline"}
_OWN_MARKS = {"ridges": "ridgeline", "slices": "pie", "wedges": "pie"}
_CARRIES = {
    "violin": ("box", "strip", "scatter", "means"),
    "box": ("strip", "scatter", "violin", "means"),
    "raincloud": ("box", "violin", "strip", "scatter", "density"),
    "strip": ("box", "violin", "means"),
    "bar": ("strip", "scatter"),
    "means": ("strip", "scatter", "line"),
    "histogram": ("density",),
    "line": ("scatter",),
}
"""The kinds that can be drawn as a part of another."""
_LOOSELY = {
    "volcano": ("scatter",), "ma": ("scatter",), "pca": ("scatter",), "qq": ("scatter",),
    "manhattan": ("scatter",), "enrichment": ("scatter", "strip", "bar"),
    "correlation": ("heatmap",), "ridgeline": ("density",), "survival": ("line",),
}  # fmt: skip
"""The general names that a special plot also goes by."""


def carries(kind: str | None, other: str) -> bool:
    return other in _CARRIES.get(kind or "", ())


def goes_by(kind: str | None, other: str) -> bool:
    return other == kind or other in _LOOSELY.get(kind or "", ())


def planned_kind(items: list[Item], table: Table) -> str | None:
    """The kind of plot that there will be. Kinds that are only parts of it become parts."""
    for spot in spots(items, table, "line", "part", "association", "role"):
        if not has(items, "plot"):
            _promote(spot)
    if not has(items, "plot") and (logged := _volcano_in_all_but_name(items, table)):
        Spot(logged, items, table).lead_with("plot", "volcano")
    method = has(items, "method") or any(one.said.startswith("correlate") for one in items)
    for one in items if method and not has(items, "association", "option", "cluster") else ():
        one.value = "correlation" if one.means("plot", "heatmap") else one.value
    related = next((one for one in items if one.said.startswith("correlate")), None)
    if related and not has(items, "plot") and any(one.said == "matrix" for one in items):
        related.becomes("plot", "correlation")
    tiles = next((one for one in items if one.means("plot", "heatmap")), None)
    if (
        tiles
        and not any(one.means("plot", "correlation") for one in items)
        and (of := next((one for one in items if one.means("association", "correlation")), None))
    ):
        tiles.value, of.kind = "correlation", "filler"
    heads = list(spots(items, table, "plot"))
    denied = [head.item for head in heads if _is_denied(head)]
    replaced = [
        one.item
        for one, after in pairwise(heads)
        if one.item.value == table.kind
        and one.item.mood == "set"
        and after.item.link in ("to", "as", "with")
    ]
    wanted = [
        head.item for head in heads if head.item not in denied + replaced and not _is_added(head)
    ]
    for head in heads:  # "Replace the boxes with a strip plot"
        if (
            head.item.link in ("with", "to")
            and head.before.kind == "part"
            and head.before.verb == "set"
        ):
            head.before.kind = "filler"
    kind = _chief(wanted, items, table) if wanted else table.kind
    for item in (head.item for head in heads):
        gone = item in replaced or (item in denied and item.value == table.kind)
        if item.value != kind and carries(kind, item.value) and not gone:
            item.kind, item.value, item.role = "part", AS_PART[item.value], "new"
        elif item in replaced or (item.value == table.kind == kind and item.link in _IN_PASSING):
            item.kind = "filler"
    return kind


def _promote(spot: Spot) -> None:
    """With no plot named, "as bars", "one box per stage" or "correlations" may name one."""
    item, items, table = spot.item, spot.items, spot.table
    if item.means("role", "category"):
        mark = next((kind for word, kind in _MARKS.items() if word in item.said), "pie")
        if not carries(table.kind, mark) and mark != table.kind:
            items.insert(items.index(item), replace(item, kind="plot", value=mark))
    elif item.means("association", "correlation"):
        numbers = sum(one.kind == "column" and table.is_measure(one.value) for one in items)
        of_rows = any(one.kind == "noun" and one.link in ("between", "by", "of") for one in items)
        lone = (table.kind is None or of_rows) and not has(items, "fit", "ask")
        item.kind = "plot" if numbers > 2 or (lone and not numbers) else item.kind
    elif item.means("part", "points") and spot.before.kind == "jitter" and spot.after.link == "of":
        if not table.kind:
            item.becomes("plot", "strip")
            spot.before.kind = "filler"
    elif item.kind == "part" and item.said in _OWN_MARKS:
        if table.kind != _OWN_MARKS[item.said] and spot.before.kind != "drop":
            item.becomes("plot", _OWN_MARKS[item.said])
    elif (named := _AS_PLOT.get((item.kind, item.value))) and not (
        item.glued and spot.before.kind == "error"
    ):
        turned = (
            spot.before if spot.before.kind == "option" and item.glued else item
        ).link == "as" or (item.link == "to" and item.mood == "set" and not spot.later)
        if (
            item.kind == "line"
            and turned
            and spot.before.kind == "statistic"
            and not spot.before.verb
        ):
            return  # "the median as a line"
        instead = spot.next.said.startswith(("instead", "rather", "would ", "might ", "may "))
        opens = table.kind is None and (
            item is items[0]
            or item.link == "with"
            or item.mood == "draw"
            or (item.kind == "part" and item.plural)
        )
        instead = instead or (
            spot.next.said == "not" and spot.at(spot.next).after.kind == "part" and item.plural
        )
        of_values = spot.after.kind == "column" and spot.after.link == "of" and item.plural
        tried = item.verb == "set" and item.plural and item.kind == "part" and not spot.later
        if spot.before.kind == "drop":
            return
        tried = tried or (table.kind == "pie" and item.said == "bars")
        if turned or instead or opens or tried or (of_values and item.mood != "add"):
            item.becomes("plot", named)
            for one in spot.start_of_sentence if turned else ():
                one.kind = "filler" if one.kind == "part" and one.mood == "set" else one.kind


def _volcano_in_all_but_name(items: list[Item], table: Table) -> Item | None:
    """The first of the two columns in "log2FC against −log10(FDR)"."""
    columns = [one for one in items if one.kind == "column"][:2]
    logged = (one.value for one in columns if getattr(one.value, "op", None) == "negate")
    tested = any(table.is_p(columns_in(value)[0]) for value in logged)
    effect = any(one.column and one.column == table.usual("effect") for one in columns)
    return columns[0] if tested and effect and table.kind is None else None


def _is_denied(head: Spot) -> bool:
    telling = (one for one in head.earlier if one.kind not in _ADJECTIVES)
    return not head.item.link and has(islice(telling, 1), "drop")


def _is_added(head: Spot) -> bool:
    inside = any(one.means("place", "inside") for one in head.rest_of_sentence[:2])
    return (head.item.mood == "add" or inside) and carries(head.table.kind, head.item.value)


def _chief(heads: list[Item], items: list[Item], table: Table) -> str:
    kinds: list[str] = [head.value for head in heads]
    first = "violin" if kinds[0] == "box" and "violin" in kinds else kinds[0]
    kind = next((one for one in kinds if one in _LOOSELY and goes_by(one, first)), first)
    averaged = any(
        one.means("statistic", "mean", "median")
        and (one.link in ("of", "by") or one.verb == "calculate")
        for one in items
    )
    if (
        kind == "strip"
        and "dot" in heads[0].said
        and averaged
        and not any(one.means("role", "size") for one in items)
    ):
        heads[0].value = kind = "means"
    if kind == "manhattan" and table.usual("chromosome") and not table.usual("position"):
        return "strip"
    dots = kind in ("scatter", "strip") and "scatter" not in heads[0].said
    plotted = any(item.kind == "column" and item.link != "by" for item in items)
    return (
        "enrichment" if table.is_enrichment and (dots or (kind == "bar" and not plotted)) else kind
    )


def second_plots(items: list[Item], table: Table) -> Iterator[Item]:
    """Plots after the first that stand by themselves, and so make further panels."""
    arranged = has(items, "abreast", "panels", "ncol", "nrow")
    heads = list(spots(items, table, "plot"))
    for last, head in pairwise(heads):
        one, other = last.item, head.item
        between = items[items.index(one) + 1 : items.index(other)]
        own_columns = (
            has(between, "column") and head.next.kind == "column" and head.next.link == "of"
        )
        kinds = one.value, other.value
        related = (
            goes_by(*kinds)
            or goes_by(*kinds[::-1])
            or carries(*kinds)
            or carries(heads[0].item.value, other.value)
        )
        listed = (
            other.gap in ("and", ",")
            and other.link in ("", "with")
            and other.sentence == one.sentence
        )
        denied = "drop" in (last.last.kind, head.last.kind)
        if not denied and (listed or arranged) and (own_columns or not related):
            yield other
