"""Bars, lollipops and means: a number for each category."""

from typing import Any

from ocula.errors import Refusal
from ocula.ggplot.recipes import statistics
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, measure, order, place_series
from ocula.ggplot.recipes.colors import ink_on
from ocula.ggplot.recipes.composer import Composer, Mapping, only, present
from ocula.ggplot.recipes.labels import pick, stand_in, written
from ocula.ggplot.recipes.palettes import BLUE, GREY, RED
from ocula.ggplot.recipes.statistics import (
    DODGE,
    Summary,
    given_errors,
    note_lone_rows,
    statistic_for,
    summarize,
)
from ocula.state.figure import Expression, call, col, recipes
from ocula.state.figure.grammar import Aesthetic, Coordinates, Position
from ocula.state.figure.intent import Ordering
from ocula.state.figure.steps import Derive, Sort, Step, Top

MAX_BARS = 2000


def bar(c: Composer, recipe: recipes.Bar) -> None:
    x, y = c.mapped("x"), c.mapped("y")
    if x is None:
        raise Refusal("Say which column the bars stand for.")
    color = place_series(c, c.mapped("color"), x)
    c.have(x, color)
    if x == c.data.identifier and c.data[x].hasnans:
        c.add(*stand_in(c, x, int(c.data[x].isna().sum())))
    c.require(y and c.number(y), x)
    if c.data.distinct(x) > MAX_BARS:
        raise Refusal(f"{x} would make {c.data.distinct(x):,} bars. Keep the top 20, or bin it.")
    shaded = color is not None and c.data.is_number(color) and not is_discrete(c, color)
    groups = None if shaded else color
    c.require(color)
    split = groups if groups and not c.data.is_constant(groups, x) else None
    is_bar, keys = recipe.kind == "bar", present(x, groups, *c.by)
    layout = recipe.layout or ("stacked" if y is None and is_bar else "grouped")
    stacked = bool(split) and layout != "grouped" and is_bar and not recipe.lollipop
    usual = "sum" if layout == "proportional" else "mean"
    statistic = statistic_for(c, recipe.statistic, y, keys, usual)
    picked = pick(c)
    height = call(statistic or "sum", *([col(y)] if y else []))
    _stand(c, x, recipe.circular or c.intent.polar)
    if any(isinstance(step, Sort | Top) for step in c.intent.steps) and statistic is None:
        order(c, x, height, Ordering(how="table"))
    group(c, x, groups, value=height, measured=(y,))
    if y and c.asked("y").transform in ("log10", "log2"):
        measure(c, "y", y)
    raw, summary, value = len(c.steps), None, str(y)
    if statistic:
        errors = c.wants("error_bars", True) and not stacked
        summary = summarize(c, y, keys, statistic, errors and layout != "proportional")
        if shaded and color != y:
            first: Any = summary.steps[0]
            averaged = first.but(values=first.values | {color: call("mean", col(str(color)))})
            c.add(averaged, *summary.steps[1:])
        else:
            c.add(*summary.steps)
        value = summary.value
        if shaded and color == y:
            color = value
            c.covered.add("color")
    elif c.wants("error_bars") and not stacked and layout != "proportional":
        summary = given_errors(c, value)
    subject = c.name(value) if y else "Count"
    if layout == "proportional":
        if c.data[value].min() < 0:
            raise Refusal(f"{value} has negative values, so it cannot be shown as shares.")
        share = call("/", col(value), call("sum", col(value)))
        value = c.derive("proportion", share, "Proportion", present(x if split else None, *c.by))
        subject = "Proportion"
        c.scale("y", percent=True)
    c.title = f"{c.name(split) if split and not y else subject} by {c.phrase(x)}"
    lowest = c.data[summary.lower if summary and summary.lower else value].min()
    rests = 0 if is_bar and lowest >= 0 else 0.06
    measure(
        c, "y", value, log=False, expand=(rests, 0.02 if stacked and layout != "stacked" else 0.08)
    )
    discrete(c, "x", x)
    if c.coordinates.kind == "polar":
        c.subtitle = f"Length of bars: {c.phrase(value)}"
        c.scale("x", title="")
        c.scale("y", title="", expand=(0, 0.02))

    position = None
    if stacked:
        position = Position(kind="stack", reverse=c.flipped)
    elif split:
        position = Position(kind="dodge", width=DODGE, reverse=c.flipped)
    if "color" not in c.intent.mapping and color is None and 1 < c.data.distinct(x) <= 8:
        color = x
    at: Mapping = {"x": x, "y": value}
    _bars(c, recipe, at, color, position)
    if summary and summary.lower:
        ends: Mapping = {"x": x, "ymin": summary.lower, "ymax": summary.upper, "group": split}
        ends |= {} if is_bar else {"color": color}
        look: dict[str, Any] = {"width": 0.2, "linewidth": c.mark(0.45), "legend": False}
        c.draw("errorbar", "error_bars", ends, position=position, **look)
        note_lone_rows(c, summary)
    if y and statistic and summary and c.wants("points") and not stacked:
        spread = Position(
            kind="jitterdodge" if split else "jitter",
            width=DODGE * bool(split),
            jitter=0.15,
            reverse=c.flipped,
        )
        rows: Mapping = {"x": x, "y": y, "group": split}
        size, alpha = (1.5, 0.8) if c.data[summary.n].max() <= 20 else (1, 0.4)
        look = {"size": c.mark(size), "alpha": alpha, "shape": "circle small"}
        c.draw("point", "points", rows, after=raw, position=spread, **look)
    if not is_bar and c.wants("lines"):
        c.draw("line", "lines", {**at, "group": split, "color": split}, position=position, group=1)
    if statistic is None:
        for flag, asked in zip(picked.highlights, c.intent.highlights, strict=True):
            c.draw(
                "col", "highlight", at, steps=[only(col(flag))], fill=asked.color or RED, width=0.75
            )
    _bar_text(c, recipe, at, split, position, summary)
    if y and statistic and summary and not stacked:
        statistics.brackets(c, x, y, split, raw, None if c.wants("points") else summary.top)


def _stand(c: Composer, x: str, circular: bool) -> None:
    """Upright, on its side where the names are long, or in a circle."""
    names = c.data.levels(x)
    if circular:
        c.coordinates = Coordinates(kind="polar", hole=0.3, axis_lines=False)
        c.theme, c.millimetres = (
            c.theme.but(name="minimal", grid="major", legend="bottom"),
            (160, 175),
        )
        return
    if c.intent.flipped is None and 5 < len(names) <= 60 and max(map(len, names)) > 18:
        c.coordinates = Coordinates(kind="flip")
        c.notes.append("The names are long, so the bars lie on their side (or say “vertical”).")
    if c.flipped:
        c.millimetres = (150, min(260, max(90, 30 + 4.5 * len(names))))
    elif len(names) > 20:
        c.millimetres = (183, 110)


def _bars(
    c: Composer, recipe: recipes.Bar, at: Mapping, color: str | None, position: Position | None
) -> None:
    if recipe.kind == "means":
        c.draw(
            "point", "mean", {**at, "color": color}, position=position, size=c.mark(3), color=BLUE
        )
    elif recipe.lollipop:
        stem: Mapping = {"x": at["x"], "ymax": at["y"], "group": color if position else None}
        c.draw("linerange", "lines", stem, position=position, ymin=0, color=GREY, linewidth=0.6)
        c.draw(
            "point", "bars", {**at, "color": color}, position=position, size=c.mark(3), color=BLUE
        )
        c.covered.add("points")
    else:
        width = 0.85 if c.coordinates.kind == "polar" else 0.72
        c.draw("col", "bars", {**at, "fill": color}, position=position, width=width, fill=BLUE)


def _bar_text(
    c: Composer,
    recipe: recipes.Bar,
    at: Mapping,
    split: str | None,
    position: Position | None,
    summary: Summary | None,
) -> None:
    value, text, top = str(at["y"]), c.data.fresh("text"), c.data.fresh("top")
    percent, stacked = recipe.layout == "proportional", position and position.kind == "stack"
    counts = c.wants("counts") and c.intent.counts_in is None and bool(summary and summary.n)
    few = len(c.data) <= 12 and recipe.kind == "bar" and c.coordinates.kind != "polar"
    busy = c.wants("points") or c.wants("brackets") or c.wants("p_value")
    if not (c.wants("values", c.wants("labels", few and not busy)) or counts):
        return
    c.covered |= {"labels", "counts", "values"}
    words = written(c, value, percent)
    if counts and summary:
        n = call("format", col(summary.n), 0)
        words = n if summary.n == value else call("paste", "n = ", n)
    look: dict[str, Any] = {"size": c.text(), "legend": False}
    mapping: Mapping = {**at, "label": text, "group": split}
    if stacked and position and split:
        tallest = call("max", col(top))
        roomy = call(">", call("abs", col(value)), call("*", 0.045, tallest))
        ink = c.data.fresh("ink")
        steps: list[Step] = [
            Derive(
                name=top, value=call("sum", call("abs", col(value))), by=present(at["x"], *c.by)
            ),
            Derive(name=text, value=call("if_else", roomy, words, "")),
            Derive(name=ink, value=ink_on(c, split)),
        ]
        c.draw(
            "text",
            "values",
            mapping | {"ink": ink},
            steps=steps,
            position=position.but(middle=True),
            **look,
        )
        return
    below = call("<", col(value), 0)
    end: Expression = col(value)
    if summary and summary.lower and summary.upper:
        end = call("coalesce", call("if_else", below, col(summary.lower), col(summary.upper)), end)
    steps = [Derive(name=text, value=words), Derive(name=top, value=end)]
    side: Aesthetic = "hjust" if c.flipped else "vjust"
    gap = (-0.25 if c.flipped else -0.6) * (2 if recipe.lollipop or recipe.kind == "means" else 1)
    if c.data.count(below):
        steps.append(Derive(name=c.data.fresh(side), value=call("if_else", below, 1 - gap, gap)))
        mapping[side] = c.data.fresh(side)
    room = 0.14 if c.flipped else 0.09
    c.scale("y", expand=(room if c.data.count(below) else (c.scales["y"].expand or (0,))[0], room))
    look[side] = gap
    c.draw("text", "values", mapping | {"y": top}, steps=steps, position=position, **look)
