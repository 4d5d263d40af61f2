"""Labels, highlights, fits, tests and notes."""

import math
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.acts.colors import paint
from ocula.language.figure.acts.rows import measure_of, rows_of
from ocula.language.figure.acts.styles import restyle, style_of
from ocula.language.figure.acts.thresholds import THRESHOLDED, set_thresholds
from ocula.language.figure.cues import ROWS, Ranking
from ocula.language.figure.frames import Frame
from ocula.language.figure.items import Item
from ocula.language.figure.table import Table
from ocula.state.figure import Call, Column, Value, call, col
from ocula.state.figure.expressions import all_of, level_text

_DIRECTIONS = {("Up",): "up", ("Down",): "down", ("Up", "Down"): "each", ("Down", "Up"): "each"}
_VALUED = ("bar", "pie", "heatmap", "correlation")


def _hide(frame: Frame, part: Any) -> Action:
    assert frame.head
    for item in frame.items:
        item.used |= item.start < frame.head.end
    return actions.ShowPart(part=part, shown=False)


def label(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated and not frame.has(*ROWS):
        yield _hide(frame, "labels")
        return
    if frame.negated:
        raise Unclear("Say which points should keep their labels.")
    if frame.find("angle"):
        yield actions.SetAxis(axis="x", angle=frame.take("angle"))
        if not frame.find(*ROWS, "top", "color", "factor", "size"):
            return
    given: dict[str, Any] = {"boxed": False if frame.denies("boxed") else frame.take("boxed")}
    if ranking := frame.take("top"):
        given |= _ranked(ranking, frame, table)
    for item in frame.find("levels"):
        name, values = table.holder(item.value)
        if not item.negated and (table.distinct(name) > 60 or not table.data.repeats([name]) if name in table.data else False):
            given["names"], item.used = (*given.get("names", ()), *map(str, values)), True
    for item in frame.find("column", "noun"):
        name = item.value.column if isinstance(item.value, Column) else item.value if item.kind == "noun" else None
        if name in table.columns and (item.link in ("with", "by", "as") or item.kind == "column") and table.yes_of(str(name)) is None or (item.link == "with" and name in table.columns):
            given["column"], item.used = name, True
    given["where"] = rows_of(frame.find(*ROWS, "column"), table)
    given |= _named(given, frame, table)
    given = {name: value for name, value in given.items() if value is not None}
    if table.kind == "heatmap" and given.keys() == {"column"} and not table.is_measure(given["column"]):
        yield actions.PlotHeatmap(color=given["column"])
        return
    if table.kind in _VALUED and given.keys() <= {"column"} and (not given or table.is_measure(given["column"])):
        frame.take_all("statistic")
        yield actions.ShowPart(part="values")
        yield from restyle(frame, table, "values")
        return
    style = style_of(frame, table, "labels")
    if given or not style or not table.draws("labels"):
        if style and not given and frame.head and frame.head.text.lower().endswith("s") and frame.head.mood != "add" and not frame.has("noun") and "color" not in style:
            yield actions.SetTheme(font_size=style.get("size"), font_factor=style.get("factor"))
            if style.keys() - {"size", "factor"}:
                raise Unclear("The plot has no labels to restyle yet.")
            return
        yield actions.LabelPoints(**given)
    if style:
        yield actions.StylePart(part="labels", **style)


def _named(given: dict[str, Any], frame: Frame, table: Table) -> dict[str, Any]:
    """Rows that are named join those that were named before, unless it is "only" these."""
    old = table.figure.intent.labelling
    if not given.get("names"):
        return {}
    name = table.holder(next(one for one in frame.items if one.kind == "levels").value)[0]
    alone = any(one.only for one in frame.everything) or any("instead" in one.text for one in table.all_items)
    if old and alone:
        table.draft.apply(actions.ShowPart(part="labels", shown=False))
        old = None
    if old and isinstance(old.names, Call):
        kept = (str(one.value) for one in old.names.args if isinstance(one, Value))
        return {"names": (*kept, *given["names"])}
    if name != table.data.identifier or given.get("top") or given["where"] or (old and old.top):
        return {}
    named = call("in", col(name), *given["names"])
    return {"names": None, "where": call("or", old.where, named) if old and old.where else named}


def _ranked(ranking: Ranking, frame: Frame, table: Table) -> dict[str, Any]:
    if ranking.within or ranking.measure in ("variable", "common"):
        raise Unclear("Labels can go to the top rows by one column, over the whole plot.")
    classes = ranking.classes
    for item in frame.find("class"):
        classes, item.used = classes + item.value, True
    classes = tuple(dict.fromkeys(one for one in classes if one != "significant"))
    others = [one for one in frame.find("top") if one.value.count == ranking.count]
    for item in others:
        classes, item.used = tuple(dict.fromkeys(classes + item.value.classes)), True
    by, largest = ranking.by and table.untied(ranking.by), ranking.largest
    if table.kind in ("volcano", "ma"):
        direction = _DIRECTIONS.get(classes)
        if by is None and largest is not None and direction and not ranking.measure:
            by, largest = call("abs", col(table.figure.intent.recipe.effect)), True  # type: ignore[union-attr]
        elif direction and by == col(table.figure.intent.recipe.effect):  # type: ignore[union-attr]
            by, largest = (by, True) if direction == "up" else (call("abs", by), True)
        return {"top": ranking.count, "by": by, "largest": largest if by else None, "direction": direction or "overall"}
    if table.kind != "manhattan" or by:
        by, largest = measure_of(ranking, table)
    where = table.rows_of_class(classes) if classes else None
    return {"top": ranking.count, "by": by, "largest": largest, "where": where}


def _paints_bars(frame: Frame, table: Table) -> bool:
    """A bar or box that stands for many rows is highlighted by its colour."""
    x = table.figure.intent.mapping.get("color" if table.kind == "pie" else "x")
    named = [one.value for one in frame.find("levels")]
    named += [target.get("levels") for one in frame.find("paint") for target, _ in one.value if not target.get("rest")]
    grouped = table.kind in ("bar", "means", "box", "violin", "pie") and x in table.data and table.data.repeats([str(x)])
    return grouped and bool(named) and all(levels and x in levels.holders for levels in named)


def highlight(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield _hide(frame, "highlight")
        return
    called = table.kind in ("volcano", "ma")
    labels = [one for one in table.items if one.kind == "label" and frame.head and one.clause in (frame.head.clause - 1, frame.head.clause + 1)]
    if _paints_bars(frame, table):
        pairs = [pair for item in frame.take_all("paint") for pair in item.value]
        pairs += [({"levels": one.value}, frame.take("color", "#d55e00")) for one in frame.take_all("levels")]
        rest = [] if any(target.get("rest") for target, _ in pairs) else [({"rest": True}, "#b3b3b3")]
        yield from paint(pairs + rest, table)
        return
    if pairs := [pair for item in frame.take_all("paint") for pair in item.value]:
        for target, color in pairs:
            if target.get("rest") or (called and "classes" in target):
                yield from paint([(target, color)], table)
            else:
                rows = target.get("where") or (table.rows_in(target["levels"]) if "levels" in target else table.rows_of_class(target.get("classes", ("significant",))))
                yield actions.HighlightPoints(where=all_of(table.untied(rows), *filter(None, [rows_of(frame.find(*ROWS), table)])), color=color)
        return
    if called and frame.has("class") and not frame.has("color", "top", "levels"):
        frame.take_all("class")
        yield from set_thresholds(frame.find("condition", "fold"), table)
        if not table.draft.outcomes:
            yield actions.SetThresholds()
        return
    color = frame.take("color")
    where = rows_of(frame.find(*ROWS, "column"), table)
    if ranking := frame.take("top"):
        by, largest = measure_of(ranking, table)
        name = getattr(table.figure.intent.recipe, "p", None) or table.shown("y")
        by = by or col(str(name))
        smallest = largest is False or (largest is None and isinstance(by, Column) and table.is_p(by.column))
        if len(ranking.classes) > 1 or where is not None:
            raise Unclear("The top rows are highlighted by one column, over the whole plot.")
        where = call("<=", call("rank", by if smallest else call("negate", by)), ranking.count)
    if where is None and labels and (labelling := table.figure.intent.labelling):
        where = labelling.names or labelling.where
    if where is None:
        raise Unclear("Say which rows to highlight.")
    yield actions.HighlightPoints(where=where, color=color)
    yield from restyle(frame, table, "highlight")


def threshold(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield _hide(frame, "thresholds")
        return
    named = [one for one in frame.find("column") if isinstance(one.value, Column)]
    if denied := [one for one in named if one.negated and one.value.column == table.usual("effect")]:
        denied[0].used = True
        yield actions.SetThresholds(effect=0)
    numbers = frame.find("number") + frame.find("at")
    for item in numbers:
        column = named.pop(0) if named else None
        at = item.value if item.kind == "number" else max(item.value[1])
        name = column.value.column if column else getattr(table.figure.intent.recipe, "p", None) if at < 0.2 else None
        if column is None and name is None:
            raise Unclear("Say whether that threshold is for the p-value or for the fold change.")
        if column and not table.is_p(str(name)) and "log" not in column.text.lower() and "fold" in column.text.lower():
            item.kind, item.value = "fold", round(math.log2(at), 4) if at >= 1 else at
        else:
            item.kind, item.value = "condition", call("==", col(str(name)), at)
        if column:
            column.used = True
    found = frame.find("condition", "fold")
    if found and table.kind not in (None, *THRESHOLDED):
        raise Unclear("This plot has no thresholds. A filter or a reference line may serve.")
    yield from set_thresholds(found, table)
    if not found and table.kind not in THRESHOLDED and not any(one.kind in ("line", "condition") for one in table.items):
        raise Unclear("Say what the threshold is, as in “FDR < 0.01”.")
    if not found and frame.head and frame.head.mood in ("add", "show"):
        yield actions.ShowPart(part="thresholds")


def fit(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        if frame.head and frame.head.role != "replaced":
            yield _hide(frame, "fit")
        return
    fits = [one for one in table.items if one.kind == "fit" and not one.negated]
    methods = {one.value for one in fits if one.value}
    if len(methods) > 1 and methods != {"linear", "loess"} or (len(methods) > 1 and not any("smooth" in one.text for one in fits)):
        raise Unclear("A plot has one fit at a time.")
    old, drawn = table.figure.intent.fit, table.draws("fit")
    method = min(methods) if methods else old.method if drawn else "linear"
    per_group = frame.take("per_group")
    for item in frame.find("column"):
        if isinstance(item.value, Column) and not table.is_measure(item.value):
            per_group, item.used = True, True
            if table.shown("color") != item.value.column and item.value.column not in table.on_show:
                yield actions.MapColumn(role="color", column=item.value.column)
    bands = [one for one in frame.find("band", "error") if one.kind == "band" or one.value in ("ci", "se")]
    for item in bands:
        item.used = True
    band = not any(one.negated for one in bands) if bands else None
    style = style_of(frame, table, "fit")
    if not drawn or not style or method != old.method or per_group is not None or band is not None:
        yield actions.AddFit(method=method, per_group=old.per_group if per_group is None else per_group, band=band)
    if style:
        yield actions.StylePart(part="fit", **style)


def band(frame: Frame, table: Table) -> Iterator[Action]:
    for item in frame.take_all("band"):
        if table.kind == "line" and table.figure.intent.parts.get("error_bars") and not item.negated:
            yield actions.ShowPart(part="error_bars", shown=False)
        yield actions.ShowPart(part="band", shown=not item.negated)


def errors(frame: Frame, table: Table) -> Iterator[Action]:
    banded = table.kind == "survival" or table.draws("fit")
    if frame.negated or (frame.head is None and frame.denies("error")):
        frame.take_all("error")
        yield actions.ShowPart(part="band" if banded else "error_bars", shown=False)
        return
    kind = frame.take("error")
    if banded and frame.head is None and kind in ("ci", "se"):
        yield actions.ShowPart(part="band")
    elif table.kind == "forest" and kind in (None, "ci", "se") or (table.kind == "box" and kind == "iqr"):
        return
    else:
        style = style_of(frame, table, "error_bars")
        if kind or not (style and table.draws("error_bars")):
            yield actions.SetErrorBars(kind=kind)
        if style:
            yield actions.StylePart(part="error_bars", **style)


def association(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield _hide(frame, "values" if table.kind == "correlation" else "correlation")
        return
    heads = frame.take_all("association")
    if table.kind == "correlation":
        if method := frame.take("method"):
            yield actions.PlotCorrelation(method=method)
        if any(one.mood in ("add", "show") or one.link == "with" for one in heads):
            yield actions.ShowPart(part="values")
        return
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
    if all(one.negated for one in heads) and (not given or (given == {"stars": False} and heads[0].text.lower() not in ("stars", "asterisks"))):
        yield actions.ShowPart(part=part, shown=False)
        return
    if table.kind == "scatter" and not given:
        if not table.draws("correlation") or len(table.items) == 1 or "correlation" not in table.figure.intent.association.shows:
            yield actions.AddCorrelation()
        return
    if table.kind == "survival" and given:
        raise Unclear("Survival curves are compared by the log-rank test.")
    given |= _compared(frame.take_all("levels"), table)
    for item in frame.find("number"):
        if item.link == "vs" and "reference" not in given:
            given["reference"], item.used = level_text(item.value), True
    frame.take("reference")
    for item in frame.find("column", "noun"):
        name = item.value.column if isinstance(item.value, Column) else item.value
        if name in table.columns:
            given["subject" if given.get("paired") and table.distinct(name) > 6 else "group"], item.used = name, True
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
        pairs = list(product(*groups))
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
        yield _hide(frame, "counts")
        return
    frame.take_all("class", "noun", "place")
    assert frame.head
    yield actions.ShowCounts(place=frame.head.about)  # type: ignore[arg-type]


def note(frame: Frame, table: Table) -> Iterator[Action]:
    if frame.negated:
        yield _hide(frame, "text")
        return
    if (text := frame.take("text")) is None:
        if any(one.kind in ("association", "counts", "test", "part") for one in table.items):
            return
        raise Unclear("Put the words to write in quotation marks.")
    place = frame.take("place", "top left")
    spot: dict[str, Any] = {"x": "end" if "right" in place else "start", "y": "start" if "bottom" in place else "end"}
    spot |= {one.value[0]: one.value[1][0] for one in frame.find("at") if one.value[0]}
    if pair := frame.take("range"):
        spot = {"x": pair[0], "y": pair[1]}
    frame.take_all("at")
    yield actions.AddText(text=text, **spot)
    yield from restyle(frame, table, "text")
