"""Showing, hiding and restyling the parts of a plot, and drawing lines across it."""

import math
import re
from collections.abc import Iterator
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.actions.common import SetSize
from ocula.engine.draft import Unclear
from ocula.ggplot.recipes import MAIN_PARTS
from ocula.language.figure.acts.thresholds import comparisons
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import has
from ocula.language.figure.kinds import BY_GROUP, SPREADS, THRESHOLDED
from ocula.language.figure.significance import rows_of_class
from ocula.language.figure.table import Table
from ocula.state.figure import Column, Expression, call
from ocula.state.figure.expressions import columns_in
from ocula.state.figure.grammar import Part
from ocula.state.figure.intent import Style
from ocula.state.figure.steps import Derive

_MARKS: tuple[Part, ...] = ("points", "lines", "boxes", "violins")
_USUAL_WIDTH = 0.7


def style_of(frame: Frame, table: Table, part: str) -> dict[str, Any]:
    """The parameters of `StylePart` that the frame's details give."""
    main = MAIN_PARTS.get(table.kind or "", part) if part == "marks" else part
    old = table.figure.intent.styles.get(main, Style())  # type: ignore[call-overload]
    found = {
        name: frame.take(name)
        for name in ("size", "opacity", "shape", "line_type", "width", "face")
    }
    for item in frame.find("color"):
        name = "outline" if item.role == "outline" else "color"
        if not item.negated and found.setdefault(name, item.value) == item.value:
            item.used = True
    vague = {"big": 1.5, "small": 0.67}.get(frame.take("vague_size"))
    found["factor"] = frame.take("factor") or frame.take("thickness") or vague
    if breadth := frame.take("breadth"):
        if main in ("bars", "boxes", "violins"):
            found["width"] = min(1, round((old.width or _USUAL_WIDTH) * breadth, 2))
        else:
            found["factor"] = breadth
    if fade := frame.take("fade"):
        found["opacity"] = min(1, round((old.opacity or table.opacity_of(main)) * fade, 2))
    if frame.denies("opacity"):
        found["opacity"] = 1
    if frame.denies("face"):
        found["face"] = "plain"
    if frame.denies("line_type"):
        found["line_type"] = "solid"
    if frame.denies("jitter"):
        found["jitter"] = 0
    elif (jitter := frame.take("jitter")) is not None:
        found["jitter"] = 0.2 if jitter is True else jitter
    return {name: value for name, value in found.items() if value is not None}


def restyle(frame: Frame, table: Table, part: Any) -> Iterator[Action]:
    if style := style_of(frame, table, part):
        yield actions.StylePart(part=part, **style)


def part(frame: Frame, table: Table) -> Iterator[Action]:
    head, name = frame.head, frame.value or "marks"
    if head is None:
        yield from _whole(frame, table)
        return
    frame.take("place")
    if head.negated:
        yield from _without(frame, name, table)
        return
    if head.only:
        yield from _alone(name, table)
    name = "marks" if (table.kind, name, head.link) == ("means", "points", "as") else name
    main = name in ("marks", MAIN_PARTS.get(table.kind or ""))
    unbarred = table.kind in ("means", "enrichment") and not table.draws("bars")
    if name == "bars" and unbarred and not frame.items:
        yield actions.PlotBar() if table.kind == "means" else actions.PlotEnrichment(bars=True)
        return
    if (
        name == "values"
        and re.search("percent|%|proportion|fraction|share", head.said)
        and table.shown("y") == "count"
    ):
        yield actions.PlotBar(layout="proportional")
    for item in frame.find("jitter") if table.kind in BY_GROUP else ():
        item.used = item.value is True and not item.negated  # as they are by default
    style = style_of(frame, table, name)
    asked = head.mood in ("add", "show") or head.link == "with" or head.role == "new"
    if len(table.items) == 1 if main else not head.optional and (asked or not style):
        yield actions.ShowPart(part=name)
    if error := frame.take("error"):
        yield actions.SetErrorBars(kind=error)
    if style:
        yield actions.StylePart(part=name, **style)


def _alone(name: str, table: Table) -> Iterator[Action]:
    if name == "points" and table.kind in SPREADS:
        yield actions.PlotStrip()
        return
    for other in _MARKS:
        if other != name and table.draws(other) and name in _MARKS:
            yield actions.ShowPart(part=other, shown=False)


def _without(frame: Frame, name: Any, table: Table) -> Iterator[Action]:
    if name == "outliers" and table.kind not in ("box", "violin", "raincloud"):
        raise Unclear("Say which rows are outliers, as in “drop rows with age over 90”.")
    if name == "bars" and table.kind == "means" and len(table.items) > 1:
        return
    if name == "boxes" and table.draws("labels") and not table.draws("boxes"):
        yield actions.LabelPoints(boxed=False)
    elif name == "points" and table.kind in ("volcano", "ma") and frame.take("color") == "#808080":
        yield actions.FilterRows(where=rows_of_class(table, ("significant",)))
    else:
        yield hide(frame, name)


def _whole(frame: Frame, table: Table) -> Iterator[Action]:
    """A look with no subject is the marks', but "wider" is the page's and "9 pt" the text's."""
    first = frame.items[0]
    of_marks = first.refers and table.says("them", "they", "these", "those")
    if first.kind in ("breadth", "factor") and not (has(table.items, "role") or of_marks):
        if has(table.all_items, "panel"):
            raise Unclear("The panels share the page equally; the whole figure can be resized.")
        factor, (width, height) = frame.take(first.kind), table.figure.page.millimetres
        taller = has(table.items, "stature")
        if not taller or first.kind == "factor":
            yield SetSize(
                width=width * factor,
                height=height * (factor if first.kind == "factor" else 1),
                unit="mm",
            )
        else:
            yield SetSize(width=width * factor, height=height, unit="mm")
    if first.kind == "size" and "pt" in first.text:
        yield actions.SetTheme(font_size=frame.take("size"))
    if frame.has("face"):
        raise Unclear(
            "Say what should be bold or italic: the title, the axis titles or the labels."
        )
    if frame.has("jitter") and table.kind != "scatter":
        item = frame.find("jitter")[0]
        if item.value is True and not item.negated:
            item.used = True
            yield actions.ShowPart(part="points")
        yield from restyle(frame, table, "points")
    yield from restyle(frame, table, "marks")


def line(frame: Frame, table: Table) -> Iterator[Action]:
    sort, lie = frame.value, frame.take("lie")
    if sort in ("", "connect") and table.draws("extra") and not (lie or frame.has("number", "at")):
        yield from restyle(frame, table, "extra")  # the bars of dumbbells
        return
    axis = {"horizontal": "y", "vertical": "x"}.get(lie, sort if sort in ("x", "y") else None)
    if frame.negated:
        if axis and table.kind == "volcano" and not table.draws("reference_lines"):
            raise Unclear("The threshold lines are shown or hidden together.")
        for item in frame.items:
            item.used |= item.start < frame.everything[0].end
        yield actions.ShowPart(
            part=_drawn(sort, bool(axis) or frame.has("line_type"), table), shown=False
        )
        return
    places = [] if sort == "connect" else list(_places(frame, table, axis))
    frame.take_all("threshold")
    if sort == "suggestive":
        at = places[0][1] if places else 1e-5
        yield actions.SetThresholds(suggestive=10**-at if at > 1 else at)
    elif sort == "diagonal" or places:
        label, style = (
            frame.take("text"),
            {name: frame.take(name) for name in ("color", "line_type")},
        )
        for own, at, column in places if sort != "diagonal" else [("diagonal", 0, None)]:
            if (
                table.kind in ("volcano", "manhattan")
                and own != "x"
                and column is None
                and not isinstance(at, str)
                and 0 < at <= 0.1
            ):
                column = table.figure.intent.recipe.p  # type: ignore[union-attr]
            if sort == "threshold" and table.kind in THRESHOLDED and not isinstance(at, str):
                yield from _move_threshold(own, at, column, table)
            yield actions.AddReferenceLine(axis=own, at=at, column=column, label=label, **style)
        yield from restyle(frame, table, "reference_lines")
    else:
        name = _drawn(sort, bool(axis), table)
        if name == "reference_lines" and not table.draws(name) and not table.draws("thresholds"):
            raise Unclear("Say where the line goes, as in “horizontal line at 8”.")
        style = style_of(frame, table, name)
        assert frame.head
        if (
            sort == ""
            and frame.head.mood == "add"
            and not table.draws(name)
            and table.kind not in ("means", "line")
        ):
            raise Unclear(
                "Say which line: a regression line, or a horizontal or vertical one at a value."
            )
        if frame.head.only:
            yield from _alone(name, table)
        if style:
            yield actions.StylePart(part=name, **style)
        elif sort == "" and table.kind == "scatter" and table.draws("fit"):
            return  # it is the fitted line
        elif not frame.head.optional and (not table.draws(name) or len(table.items) == 1):
            yield actions.ShowPart(part=name)


def _move_threshold(
    axis: str | None, at: float, column: str | None, table: Table
) -> Iterator[Action]:
    if column and table.is_p(column):
        yield actions.SetThresholds(p=at, p_column=column)
    elif column == table.usual("effect") and column:
        yield actions.SetThresholds(effect=at)


def _drawn(sort: str, straight: bool, table: Table) -> Any:
    if sort == "threshold" or (table.kind in THRESHOLDED and not table.draws("reference_lines")):
        return "thresholds"
    return "reference_lines" if straight or sort in ("reference", "diagonal") else "lines"


def _places(
    frame: Frame, table: Table, axis: str | None
) -> Iterator[tuple[str | None, Any, str | None]]:
    """The axis, the value and the column of each line."""
    named = next((one for one in frame.find("column") if isinstance(one.value, Column)), None)
    column = named.value.column if named else None
    for item in frame.find("number", "at", "condition", "statistic", "fold", "threshold"):
        if item.kind == "number":
            yield axis, item.value, column
        elif item.kind == "at":
            yield from (
                (item.value[0] or axis or _effect_axis(table), at, column) for at in item.value[1]
            )
        elif item.kind == "fold":
            yield from ((_effect_axis(table), at, None) for at in (-item.value, item.value))
        elif item.kind == "statistic" and item.value in ("mean", "median"):
            both = table.kind == "scatter" and item.plural and not (axis or column)
            yield from ((own, item.value, column) for own in ("xy" if both else [axis]))
        elif item.kind == "condition":
            for _, measure, at in comparisons(item.value):
                if _is_shown_as_log(measure, table) and isinstance(at, float) and at > 0:
                    yield table.seen_as("y"), round(-math.log10(at), 4), None
                    continue
                yield from _place_of(measure, at, axis, "±" in item.text or "+/-" in item.text)
        else:
            continue
        item.used = True
        if named:
            named.used = True


def _place_of(
    measure: Expression, at: Any, axis: str | None, both: bool
) -> Iterator[tuple[str | None, Any, str | None]]:
    if not isinstance(at, int | float):
        raise Unclear("A line goes at a number, or at the mean or the median.")
    op, column = getattr(measure, "op", None), columns_in(measure)[0]
    if op == "negate":
        yield "y", at, None
    else:
        for value in (-at, at) if op == "abs" or both else (at,):
            yield axis, value if math.isfinite(value) else 0, column


def _effect_axis(table: Table) -> str | None:
    return {"volcano": "x", "ma": "y"}.get(table.kind or "")


def hide(frame: Frame, part: Any) -> Action:
    assert frame.head
    for item in frame.items:
        item.used |= item.start < frame.head.end
    return actions.ShowPart(part=part, shown=False)


def _is_shown_as_log(p: Expression, table: Table) -> bool:
    """Whether the y axis is the user's own −log10 of this column."""
    steps = (step for step in table.figure.intent.steps if isinstance(step, Derive))
    names = [step.name for step in steps if step.value == call("negate", call("log10", p))]
    return table.figure.intent.mapping.get("y") in names
