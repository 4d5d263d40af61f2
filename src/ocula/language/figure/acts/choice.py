"""Which plot is meant, where a request names several kinds or a loose one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ocula.language.figure.items import Item, following, has, preceding
from ocula.language.figure.table import Table
from ocula.state.figure.grammar import Part

AS_PART: dict[str, Part] = {
    "box": "boxes", "violin": "violins", "strip": "points", "scatter": "points",
    "density": "density", "line": "lines", "means": "mean",
}  # fmt: skip
_AS_PLOT = {"bars": "bar", "boxes": "box", "violins": "violin", "tiles": "heatmap"}
_MARKS = {"bar": "bar", "box": "box", "violin": "violin", "slice": "pie", "ridge": "ridgeline"}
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
    for item in items:
        named = (
            "line"
            if (item.kind, item.value) == ("line", "")
            else _AS_PLOT.get(item.value)
            if item.kind == "part"
            else None
        )
        alone = not has(items, "plot")
        turned = item.link == "as" or (
            item.link == "to" and item.mood == "set" and item is items[-1] and len(items) < 3
        )
        instead = any(
            one.said.startswith(("instead", "rather")) for one in items[items.index(item) + 1 :][:1]
        )
        opens = (
            table.kind is None
            and (item is items[0] or item.link == "with" or item.mood == "draw")
            and named != "scatter"
        )
        after = next(following(items, item), None)
        opens = opens or (
            after is not None
            and after.kind == "column"
            and after.link == "of"
            and item.mood != "add"
            and item.text.endswith("s")
        )
        if (
            named
            and alone
            and (turned or instead or opens)
            and not (named == "scatter" and table.kind)
        ):
            item.kind, item.value = "plot", named
            for one in items[: items.index(item)] if turned else ():
                one.kind = "filler" if one.kind == "part" and one.mood == "set" else one.kind
        lone = table.kind is None or any(
            one.kind == "noun" and one.link in ("between", "by", "of") for one in items
        )
        numbers = sum(one.kind == "column" and table.is_measure(one.value) for one in items)
        lone = lone and not has(items, "fit")
        if (
            item.kind == "association"
            and item.value == "correlation"
            and alone
            and (numbers > 2 or (lone and not numbers and not has(items, "ask")))
        ):
            item.kind = "plot"
    for item in [one for one in items if (one.kind, one.value) == ("role", "category")][:1]:
        mark = next(kind for word, kind in _MARKS.items() if word in item.said)
        if not has(items, "plot") and not carries(table.kind, mark) and mark != table.kind:
            items.insert(items.index(item), replace(item, kind="plot", value=mark))
    heads = [item for item in items if item.kind == "plot"]
    denied = [
        item
        for item in heads
        if next(
            (
                one.kind
                for one in preceding(items, item)
                if one.kind not in ("place", "factor", "color", "breadth", "filler")
            ),
            "",
        )
        == "drop"
        and not item.link
    ]
    replaced = [
        one
        for one, after in pairwise(heads)
        if one.value == table.kind and after.link in ("to", "as", "with") and one.mood == "set"
    ]
    wanted = [item for item in heads if item not in denied + replaced]
    added = [
        one
        for one in wanted
        if (one.mood == "add" or _is_inside(one, items)) and carries(table.kind, one.value)
    ]
    kinds = [item.value for item in wanted if item not in added]
    if kinds and kinds[0] == "box" and "violin" in kinds:
        kinds.insert(0, "violin")
    kind = next(
        (k for k in kinds if k in _LOOSELY and goes_by(k, kinds[0])),
        kinds[0] if kinds else table.kind,
    )
    if kind == "manhattan" and table.usual("chromosome") and not table.usual("position"):
        kind = "strip"
    plotted = any(item.kind == "column" and item.link != "by" for item in items)
    if (
        kinds
        and table.is_enrichment
        and (
            (kind in ("scatter", "strip") and "scatter" not in wanted[0].said)
            or (kind == "bar" and not plotted)
        )
    ):
        kind = "enrichment"
    for item in heads:
        if (
            item.value != kind
            and carries(kind, item.value)
            and item not in replaced
            and not (item in denied and item.value == table.kind)
        ):
            item.kind, item.value, item.role = "part", AS_PART[item.value], "new"
        elif item in replaced or (item.value == table.kind == kind and _is_only_mentioned(item)):
            item.kind = "filler"
    return kind


def _is_inside(head: Item, items: list[Item]) -> bool:
    return any(
        one.kind == "place" and one.value == "inside" for one in items[items.index(head) :][:3]
    )


def _is_only_mentioned(head: Item) -> bool:
    return head.link in ("on", "in", "of", "for")


def second_plots(items: list[Item], table: Table) -> Iterator[Item]:
    """Plots after the first that stand by themselves, and so make further panels."""
    heads = [item for item in items if item.kind == "plot"]
    for last, item in pairwise(heads):
        before, after = (
            items[items.index(last) + 1 : items.index(item)],
            items[items.index(item) + 1 :],
        )
        columns = (
            has(before, "column"),
            bool(after) and after[0].kind == "column" and after[0].link == "of",
        )
        related = (
            goes_by(last.value, item.value)
            or goes_by(item.value, last.value)
            or carries(last.value, item.value)
        )
        arranged = has(items, "abreast", "panels", "ncol", "nrow")
        listed = (
            item.gap in ("and", ",")
            and item.link in ("", "with")
            and item.sentence == last.sentence
        )
        denied = has(items[: items.index(item)][-1:] + items[: items.index(last)][-1:], "drop")
        if not denied and (
            (all(columns) and (listed or arranged)) or (not related and (listed or arranged))
        ):
            yield item
