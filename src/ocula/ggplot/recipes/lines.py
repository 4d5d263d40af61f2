"""Lines and areas: a number along an axis, for each series."""

from typing import Any

from ocula.analysis.tables.usual import usual_column
from ocula.ggplot.recipes import statistics
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, measure, place_series
from ocula.ggplot.recipes.bars import MAX_BARS
from ocula.ggplot.recipes.composer import Composer, Mapping, present
from ocula.ggplot.recipes.labels import Ranking, highlight, label, pick
from ocula.ggplot.recipes.palettes import BLUE
from ocula.ggplot.recipes.statistics import (
    given_errors,
    note_lone_rows,
    statistic_for,
    summarize,
)
from ocula.state.figure import call, col, recipes


def line(c: Composer, recipe: recipes.Line) -> None:
    x, y, each, dashes = str(c.mapped("x")), c.mapped("y"), c.mapped("group"), c.mapped("linetype")
    color, shape = place_series(c, c.mapped("color"), x, each, dashes), c.mapped("shape")
    c.require(x, y and c.number(y))
    picked = pick(c)
    categorical = c.data.types[x] in ("text", "boolean")
    if y:
        measure(c, "y", y, log=False if recipe.area else None)
    shaded = color and each and c.data.is_number(color) and not is_discrete(c, color)
    group(c, x if categorical else None, None if shaded else color, dashes, shape, measured=(y,))
    c.require(each)
    series = present(each, color, dashes, shape)
    keys = present(x, *series, *c.by)
    statistic = statistic_for(c, recipe.statistic, y, keys, "mean")
    raw, summary, value = len(c.steps), None, str(y)
    if statistic:
        legible = not (recipe.area or each) and c.data.distinct(x) <= MAX_BARS
        errors = c.wants("error_bars", legible) or c.wants("band")
        summary = summarize(c, y, keys, statistic, errors)
        c.add(*summary.steps)
        value = summary.value
        c.scale("y", kind="continuous", title=c.name(value))
    elif c.wants("error_bars") or (c.wants("band") and not c.wants("fit")):
        summary = given_errors(c, value)
    steps = c.data.distinct(x)
    if categorical:
        discrete(c, "x", x)
    else:
        measure(c, "x", x, log=False)
        if steps <= 8 and c.data.is_number(x) and c.asked("x").interval is None:
            c.scale("x", breaks=tuple(c.data.levels(x).values()))
    joined = series[0] if series else None
    if len(series) > 1 and not all(c.data.is_constant(one, series[0]) for one in series[1:]):
        joined = c.derive("line", call("paste", *(p for n in series for p in (col(n), " "))))
    timed = usual_column("time", [x]) or c.data.types[x] == "date"
    c.title = f"{c.name(y) if y else 'Count'} {'over time' if timed else f'by {c.phrase(x)}'}"
    at: Mapping = {"x": x, "y": value, "color": color}
    one = 1 if categorical else None
    if recipe.area:
        c.draw(
            "area",
            "lines",
            {"x": x, "y": value, "fill": color, "group": joined},
            fill=BLUE,
            alpha=0.85,
            group=one,
        )
        c.scale("y", expand=(0, 0.05))
        return
    thin = each is not None and c.data.distinct(each) > 8
    look: dict[str, Any] = {
        "linewidth": c.mark(0.35 if thin else 0.75),
        "alpha": 0.55 if thin else None,
    }
    c.draw(
        "line", "lines", at | {"group": joined, "linetype": dashes}, color=BLUE, group=one, **look
    )
    if summary and summary.lower:
        ends: Mapping = {"x": x, "ymin": summary.lower, "ymax": summary.upper, "group": joined}
        note_lone_rows(c, summary)
        if c.wants("band", steps > 20 and "error_bars" not in c.intent.parts):
            c.draw(
                "ribbon",
                "band",
                ends | {"fill": color},
                fill=BLUE,
                alpha=0.2,
                group=one,
                legend=False,
            )
        else:
            linear = c.data.is_number(x) and c.scales["x"].transform in (None, "linear")
            width = (
                float(f"{(c.data[x].max() - c.data[x].min()) / 45:.2g}")
                if linear
                else 0.1 * categorical
            )
            c.draw(
                "errorbar",
                "error_bars",
                ends | {"color": color},
                width=width,
                color=BLUE,
                linewidth=c.mark(0.4),
                legend=False,
            )
    if c.wants("points", steps <= 20 and not thin):
        c.draw("point", "points", at | {"shape": shape}, size=c.mark(1.9), color=BLUE)
    if each and c.wants("mean"):
        mean = summarize(c, value, present(x, color, *c.by), "mean", errors=False)
        bold: Mapping = {"x": x, "y": mean.value, "color": color, "group": color}
        c.draw("line", "mean", bold, steps=mean.steps, linewidth=c.mark(1.2), group=1)
    if not categorical:
        statistics.fit(c, x, y or value, color, raw if y and summary else None)
    if statistic is None:
        highlight(c, picked, {"x": x, "y": value}, c.mark(2.5))
        label(c, picked, {"x": x, "y": value}, Ranking((col(value),), value), column=each)
