"""Thresholds, fits, error bars, tests and notes."""

import math
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.styles import hide, restyle, style_of
from ocula.language.figure.acts.thresholds import set_thresholds
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import Item, has
from ocula.language.figure.kinds import THRESHOLDED
from ocula.language.figure.table import Table
from ocula.state.figure import Column, call, col
from ocula.state.figure.expressions import level_text
from ocula.wording import number


def threshold(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated and (
        effect := [one for one in frame.find("column") if one.column == table.effect]
    ):
        effect[0].used = True
        yield actions.SetThresholds(effect=0)
        return
    if frame.negated:
        yield hide(frame, "thresholds")
        return
    for item in frame.find("column"):
        item.value = item.value.args[0] if getattr(item.value, "op", "") == "abs" else item.value
    named = [one for one in frame.find("column") if isinstance(one.value, Column)]
    if denied := [
        one for one in named if one.negated and one.value.column == table.usual("effect")
    ]:
        denied[0].used = True
        yield actions.SetThresholds(effect=0)
    numbers = frame.find("number") + frame.find("at")
    for item in numbers:
        column = named.pop(0) if named else None
        at = item.value if item.kind == "number" else max(item.value[1])
        name = (
            column.value.column
            if column
            else getattr(table.figure.intent.recipe, "p", None)
            if at < 0.2
            else None
        )
        if column is None and name is None:
            raise Unclear("Say whether that threshold is for the p-value or for the fold change.")
        if (
            column
            and not table.is_p(str(name))
            and "log" not in column.said
            and "fold" in column.said
        ):
            item.kind, item.value = "fold", round(math.log2(at), 4) if at >= 1 else at
            if at >= 1:
                table.draft.note(
                    f"Took {number(at)} as a {number(at)}-fold change"
                    f" (or say “log2FC > {number(at)}”)."
                )
        else:
            item.kind, item.value = "condition", call("==", col(str(name)), at)
        if column:
            column.used = True
    found = frame.find("condition", "fold")
    if found and table.kind not in (None, *THRESHOLDED):
        raise Unclear("This plot has no thresholds. A filter or a reference line may serve.")
    yield from set_thresholds(found, table)
    if not found and table.kind not in THRESHOLDED and not has(table.items, "line", "condition"):
        raise Unclear("Say what the threshold is, as in “FDR < 0.01”.")
    if not found and frame.head and frame.head.mood in ("add", "show"):
        yield actions.ShowPart(part="thresholds")


def fit(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        if frame.head and frame.head.role != "replaced":
            yield hide(frame, "fit")
        return
    fits = [one for one in table.items if one.kind == "fit" and not one.negated]
    methods = {one.value for one in fits if one.value}
    if (len(methods) > 1 and methods != {"linear", "loess"}) or (
        len(methods) > 1 and not any("smooth" in one.text for one in fits)
    ):
        raise Unclear("A plot has one fit at a time.")
    old, drawn = table.figure.intent.fit, table.draws("fit")
    curved = any(
        "curve" in one.said for one in [*fits, *table.all_items] if one.kind in ("fit", "line")
    )
    method = min(methods) if methods else old.method if drawn else "loess" if curved else "linear"
    per_group = frame.take("per_group")
    for item in frame.find("column"):
        if isinstance(item.value, Column) and not table.is_measure(item.value):
            per_group, item.used = True, True
            if table.shown("color") != item.value.column and item.value.column not in table.on_show:
                yield actions.MapColumn(role="color", column=item.value.column)
    bands = [
        one
        for one in frame.find("band", "error")
        if one.kind == "band" or one.value in ("ci", "se")
    ]
    for item in bands:
        item.used = True
    band = not any(one.negated for one in bands) if bands else None
    style = style_of(frame, table, "fit")
    if not drawn or not style or method != old.method or per_group is not None or band is not None:
        yield actions.AddFit(
            method=method, per_group=old.per_group if per_group is None else per_group, band=band
        )
    if style:
        yield actions.StylePart(part="fit", **style)


def band(frame: Frame, table: Table) -> Iterator[Action]:
    for item in frame.take_all("band"):
        if (
            table.kind == "line"
            and table.figure.intent.parts.get("error_bars")
            and not item.negated
        ):
            yield actions.ShowPart(part="error_bars", shown=False)
        yield actions.ShowPart(part="band", shown=not item.negated)


def errors(frame: Frame, table: Table) -> Iterator[Action]:
    banded = table.kind == "survival" or table.draws("fit")
    if frame.negated or (frame.head is None and all(one.negated for one in frame.find("error"))):
        frame.take_all("error")
        yield actions.ShowPart(part="band" if banded else "error_bars", shown=False)
        return
    kind = frame.take("error")
    if banded and frame.head is None and kind in ("ci", "se"):
        yield actions.ShowPart(part="band")
    elif (table.kind == "forest" and kind in (None, "ci", "se")) or (
        table.kind == "box" and kind == "iqr"
    ):
        return
    else:
        style = style_of(frame, table, "error_bars")
        if kind or not (style and table.draws("error_bars")):
            yield actions.SetErrorBars(kind=kind)
        if style:
            yield actions.StylePart(part="error_bars", **style)


def association(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield hide(frame, "values" if table.kind == "correlation" else "correlation")
        return
    heads = frame.take_all("association")
    if table.kind == "correlation":
        if method := frame.take("method"):
            yield actions.PlotCorrelation(method=method)
        if any(one.mood in ("add", "show") or one.link == "with" for one in heads):
            yield actions.ShowPart(part="values")
        return
    for item in frame.find("place"):
        item.used = item.value in ("top left", "top")
    shows = tuple(dict.fromkeys(one.value for one in heads))
    method = frame.take("method")
    if not shows and not table.draws("correlation"):
        shows = ("correlation",)
    yield actions.AddCorrelation(method=method, shows=shows)


def test(frame: Frame, table: Table) -> Iterator[Action]:
    heads = frame.find("test")
    if not heads:
        return
    part: Any = {"survival": "p_value", "scatter": "correlation"}.get(table.kind or "", "brackets")
    given: dict[str, Any] = {}
    for item in frame.take_all("test"):
        if not item.negated:
            given |= item.value
        elif "stars" in item.value or "paired" in item.value:
            given |= {name: not value for name, value in item.value.items()}
        elif "correction" in item.value:
            given["correction"] = "none"
    if all(one.negated for one in heads) and (
        not given or (given == {"stars": False} and heads[0].said not in ("stars", "asterisks"))
    ):
        yield actions.ShowPart(part=part, shown=False)
        return
    if table.kind == "scatter" and not given:
        if (
            not table.draws("correlation")
            or len(table.items) == 1
            or "correlation" not in table.figure.intent.association.shows
        ):
            yield actions.AddCorrelation()
        return
    if table.kind == "survival" and (given or any("pairwise" in one.said for one in heads)):
        raise Unclear("Survival curves are compared all at once, by the log-rank test.")
    given |= _compared(frame.take_all("levels"), table)
    for item in frame.find("number"):
        if item.link == "vs" and "reference" not in given:
            given["reference"], item.used = level_text(item.value), True
    frame.take("reference")
    for item in frame.find("column", "noun"):
        name = item.value.column if isinstance(item.value, Column) else item.value
        if name in table.columns:
            (
                given["subject" if given.get("paired") and table.distinct(name) > 6 else "group"],
                item.used,
            ) = name, True
    yield actions.CompareGroups(**given)


def _compared(items: list[Item], table: Table) -> dict[str, Any]:
    """The pairs of groups to test, or the one group that the others are tested against."""
    if not items:
        return {}
    name = table.holder(items[0].value)[0]
    groups = [[level_text(value) for value in item.value.holders.get(name, ())] for item in items]
    if len(items) == 1 and len(groups[0]) == 1:
        return {"reference": groups[0][0]}
    pairs: list[tuple[str, str]] = []
    if len(items) == 2 and len(groups[1]) == 1:
        pairs = list(product(groups[0], groups[1]))
    for item, own in zip(items, groups, strict=True) if not pairs else ():
        pairs += [(own[a], own[b]) for a, b in item.value.pairs] or combinations(own, 2)
    count = table.distinct(name)
    if len(pairs) == count * (count - 1) / 2:
        return {"group": name}
    if len(pairs) == count - 1 and len({control for _, control in pairs}) == 1:
        return {"reference": pairs[0][1]}
    return {"pairs": tuple(pairs)}


def counts(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield hide(frame, "counts")
        return
    frame.take_all("class", "noun", "place")
    assert frame.head
    yield actions.ShowCounts(place=frame.head.about)


def note(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield hide(frame, "text")
        return
    if (text := frame.take("text")) is None:
        if has(table.items, "association", "counts", "test", "part"):
            return
        raise Unclear("Put the words to write in quotation marks.")
    place = frame.take("place", "top left")
    spot: dict[str, Any] = {
        "x": "end" if "right" in place else "start",
        "y": "start" if "bottom" in place else "end",
    }
    spot |= {one.value[0]: one.value[1][0] for one in frame.find("at") if one.value[0]}
    if pair := frame.take("range"):
        spot = {"x": pair[0], "y": pair[1]}
    frame.take_all("at")
    yield actions.AddText(text=text, **spot)
    yield from restyle(frame, table, "text")
