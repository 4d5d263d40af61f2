"""Plots of a number for each group: bars, means, lines and pies."""

from typing import Any

from ocula.analysis.tables.usual import usual_column
from ocula.errors import Refusal
from ocula.ggplot.recipes import statistics
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, measure, order, place_series
from ocula.ggplot.recipes.colors import ink_on
from ocula.ggplot.recipes.composer import Composer, only, present
from ocula.ggplot.recipes.labels import Ranking, decimals, highlight, label, pick, stand_in
from ocula.ggplot.recipes.palettes import BLUE, GREY, RED
from ocula.ggplot.recipes.statistics import DODGE, Summary, given_errors, note_lone_rows, summarize
from ocula.state.figure import Expression, call, col, recipes
from ocula.state.figure.grammar import Aesthetic, Coordinates, Position
from ocula.state.figure.intent import Ordering
from ocula.state.figure.steps import Derive, Sort, Step, Top
from ocula.wording import listing

MAX_BARS = 2000
Mapping = dict[Aesthetic, str | None]


def _statistic(c: Composer, asked: Any, y: str | None, keys: tuple[str, ...], usual: Any) -> Any:
    """`None` where each group has one row, which is plotted as it is."""
    if y is None:
        return "count"
    if asked == "count" or c.data.repeats(keys):
        if not asked:
            c.notes.append(f"Each {listing(keys)} has several rows, so their {usual} is plotted.")
        return asked or usual
    return None


def _written(c: Composer, value: str, percent: bool) -> Expression:
    if percent:
        return call("percent", col(value))
    return call("format", col(value), decimals(c.data[value]))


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
    statistic = _statistic(c, recipe.statistic, y, keys, usual)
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
    words = _written(c, value, percent)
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
    statistic = _statistic(c, recipe.statistic, y, keys, "mean")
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


def pie(c: Composer, recipe: recipes.Pie) -> None:
    category, y = c.mapped("color"), c.mapped("y")
    if category is None:
        raise Refusal("Say which column the slices stand for.")
    c.require(category, y and c.number(y))
    if y and c.data[y].min() < 0:
        raise Refusal(f"{y} has negative values, which cannot be slices of a pie.")
    if c.data.distinct(category) > 30:
        raise Refusal(f"{category} has too many values for a pie. Keep the top 8, or use bars.")
    group(c, category, value=call("sum", col(y)) if y else None)
    summary = summarize(c, y, present(category, *c.by), "sum" if y else "count", errors=False)
    c.add(*summary.steps)
    total = col(summary.value)
    share = c.derive("proportion", call("/", total, call("sum", total)), by=c.by)
    stack = Position(kind="stack", reverse=True)
    c.draw(
        "col",
        "bars",
        {"y": share, "fill": category},
        position=stack,
        x=1,
        width=1,
        color=c.paper,
        linewidth=0.5,
    )
    words: Expression = call("percent", col(share))
    if c.wants("counts") and c.intent.counts_in is None:
        words = call("paste", words, "\n(", _written(c, summary.value, False), ")")
        c.covered.add("counts")
    if c.wants("labels"):
        words = call("paste", col(category), "\n", words)
        c.covered.add("labels")
    text, ink = c.data.fresh("text"), c.data.fresh("ink")
    steps = [
        Derive(name=text, value=call("if_else", call(">=", col(share), 0.03), words, "")),
        Derive(name=ink, value=ink_on(c, category)),
    ]
    if c.data[share].min() < 0.03:
        c.notes.append("Slices under 3% have no room for a label.")
    mapping: Mapping = {"y": share, "label": text, "group": category, "ink": ink}
    c.draw(
        "text",
        "values",
        mapping,
        steps=steps,
        position=stack.but(middle=True),
        x=1 if recipe.donut else 1.2,
        size=c.text(0.9),
    )
    c.coordinates = Coordinates(kind="pie", hole=0.5 * recipe.donut, axis_lines=False)
    c.theme = c.theme.but(name="void")
    c.title = f"{c.name(y)} by {c.phrase(category)}" if y else c.name(category)
