"""Palettes, and colours for categories or for the rows that meet a condition."""

from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.members import by_sign
from ocula.language.figure.acts.thresholds import comparisons, cutoffs
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import has
from ocula.language.figure.significance import own_classes, rows_of_class
from ocula.language.figure.table import Table
from ocula.state.figure import Expression
from ocula.state.figure.expressions import columns_in, level_text

_LOOKS = (
    "color", "colors", "paint", "palette", "scheme", "factor", "thickness", "breadth", "opacity",
    "fade", "shape", "line_type", "size", "width", "vague_size", "page", "plain", "reverse",
    "distinct",
)  # fmt: skip
_REST = "Not significant"


def scheme(frame: Frame, table: Table) -> Iterator[Action]:
    pairs = [pair for item in frame.find("paint") if not item.negated for pair in item.value]
    if pairs:
        frame.take_all("paint")
        yield from paint(pairs, table)
    colors = frame.take("colors", ()) or tuple(one.value for one in frame.take_all("color"))
    given = {
        "colors": colors,
        "palette": frame.take("palette"),
        "reverse": (not table.figure.intent.colors.reverse) if frame.take("reverse") else None,
        "midpoint": frame.take("midpoint"),
    }
    given = {name: value for name, value in given.items() if value not in (None, ())}
    if colors and given.get("palette") == "diverging":
        del given["palette"]
    if (
        len(colors) == 1
        and frame.head
        and table.kind not in ("heatmap", "correlation")
        and table.is_graded
    ):
        given["colors"] = ("#ffffff", *colors)
    if given:
        yield actions.SetColors(**given)
    span, transform = frame.take("range"), frame.take("transform")
    if span or transform:
        low, high = span or (None, None)
        yield actions.SetAxis(axis="color", low=low, high=high, transform=transform)
    elif not (given or pairs) and not any(
        one.kind in ("paint", "palette", "colors", "praise") or one.role == "color"
        for one in table.items
    ):
        raise Unclear("Name the colours or a palette, such as viridis or Set2.")


def paint(pairs: list[tuple[dict[str, Any], str]], table: Table) -> Iterator[Action]:
    ends = sorted((target["end"], color) for target, color in pairs if "end" in target)
    if len(ends) == 1:
        raise Unclear("Give a colour for the low values and one for the high.")
    if ends:
        yield actions.SetColors(colors=tuple(color for _, color in ends))
    called = table.kind in ("volcano", "ma") and not table.figure.intent.mapping.get("color")
    called = called and not any({"classes", "levels"} <= target.keys() for target, _ in pairs)
    signs = {target.get("classes") for target, _ in pairs if "where" not in target}
    by_direction = signs >= {("Up",), ("Down",)} and table.kind == "bar"
    if (
        by_direction
        and (effect := table.usual("effect"))
        and not own_classes(table, ("Up", "Down"))
    ):
        yield by_sign(table, effect)
    levels: dict[str, str] = {}
    column, thresholds = None, dict[str, Any]()
    rest = next((color for target, color in pairs if target.get("rest")), None)
    for target, color in pairs:
        where, classes = target.get("where"), target.get("classes")
        if called and "levels" in target and (own := _as_classes(target["levels"].holders)):
            classes = own
        cuts = cutoffs(where, table) if where is not None and called else None
        if cuts and (classes := classes or _classes_of(where, cuts)):
            if any(thresholds.get(name, value) != value for name, value in cuts.items()):
                raise Unclear("The thresholds are the same for up and down; give one pair.")
            thresholds, where = thresholds | cuts, None
        own_levels = target.get("levels") or (
            classes and not called and where is None and own_classes(table, classes)
        )
        if classes and called and where is None:
            levels |= dict.fromkeys(classes, color)
        elif own_levels and table.distinct(table.holder(own_levels)[0]) <= 60:
            column, values = table.holder(own_levels)
            levels |= dict.fromkeys(map(level_text, values), color)
        elif classes == (_REST,) and where is None:
            rest = color
        elif own_levels or classes or where is not None:
            rows = where or (
                table.rows_in(own_levels) if own_levels else rows_of_class(table, classes or ())
            )
            yield actions.HighlightPoints(where=table.untied(rows), color=color)
    if thresholds:
        yield actions.SetThresholds(**thresholds)
    if rest and column:
        levels = dict.fromkeys(table.columns[column].levels, rest) | levels
    elif rest and called:
        named = {"Up", "Down"} if "significant" in levels else set(levels)
        levels |= dict.fromkeys({"Up", "Down", _REST} - named if levels else [_REST], rest)
    elif rest:
        yield actions.StylePart(color=rest)
    if column and column != table.shown("color"):
        yield actions.MapColumn(role="color", column=column)
    if levels:
        yield actions.SetColors(levels=levels)


def rows_painted(target: dict[str, Any], table: Table) -> Expression:
    if "where" in target:
        return table.untied(target["where"])
    if "levels" in target:
        return table.rows_in(target["levels"])
    if "classes" not in target:
        raise Unclear("Say which rows to highlight.")
    return rows_of_class(table, target["classes"])


def _as_classes(holders: dict[str, tuple[Any, ...]]) -> tuple[str, ...]:
    return tuple(map(str, holders.get("regulation", ())))


def _classes_of(where: Expression | None, cuts: dict[str, Any]) -> tuple[str, ...]:
    """Up, down or both, from the side of the fold change that a condition keeps."""
    if where is None or "p" not in cuts:
        return ()
    sides = {
        "significant" if getattr(measure, "op", None) == "abs" else "Up" if op[0] == ">" else "Down"
        for op, measure, _ in comparisons(where)
        if columns_in(measure) != (cuts["p_column"],)
    }
    if not sides:
        cuts["effect"] = 0
    return tuple(sides) or ("significant",)


def unmap(frame: Frame, table: Table) -> Iterator[Action]:
    """A word such as "colour" with no column: it takes a mapping away, or leads up to a look."""
    for item in frame.find("role"):
        if item.negated and item.said.startswith("fill") and table.kind == "density":
            item.used = True
            yield actions.StylePart(opacity=0)
        elif item.negated and item.value in ("color", "size", "shape", "alpha", "linetype"):
            item.used = True
            yield actions.MapColumn(role=item.value)
        elif item.negated and item.value == "transparency":
            item.used = True
            yield actions.StylePart(opacity=1)
        elif not item.negated:
            sentence = [one for one in table.items if one.sentence == item.sentence]
            item.used = any(
                one.kind in _LOOKS or (one.role == item.value and one.kind == "column")
                for one in sentence
            )
            if item.value in ("transparency", "alpha") and not has(sentence, "opacity", "fade"):
                item.used = True
                yield actions.StylePart(opacity=0.5)
            by_class = item.value == "color" and any(
                one.kind in ("class", "test", "extreme") and one.link in ("by", "")
                for one in sentence
            )
            if by_class and table.kind in ("volcano", "ma") and not item.used:
                item.used = True
                for one in sentence:
                    one.used |= one.kind in ("test", "extreme") and one.link == "by"
            elif (
                not item.used
                and item.value == "color"
                and any(one.said in ("group", "groups", "category") for one in sentence)
            ):
                item.used = True
                yield from distinct(frame, table)


def plain(frame: Frame, table: Table) -> Iterator[Action]:
    frame.take("plain")
    if table.shown("color") or not has(table.items, "plot"):
        yield actions.MapColumn(role="color")


def distinct(frame: Frame, table: Table) -> Iterator[Action]:
    """A colour for each of the groups that the plot already has."""
    frame.take("distinct")
    if not table.shown("color") and not has(table.items, "highlight"):
        groups = [
            name
            for name in (table.shown("x"), table.shown("y"))
            if name and not table.is_measure(name)
        ]
        if not groups:
            raise Unclear("Say which column to colour by.")
        yield actions.MapColumn(role="color", column=groups[0])
