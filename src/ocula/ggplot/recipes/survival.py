"""Kaplan–Meier curves, with their bands, numbers at risk and log-rank test."""

import math
from typing import Any

from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import group
from ocula.ggplot.recipes.composer import Composer, Mapping, only, present
from ocula.ggplot.recipes.palettes import BLUE
from ocula.state.figure import call, col, recipes
from ocula.state.figure.expressions import level_text
from ocula.state.figure.steps import AtRisk, Derive, KaplanMeier, LogRank, Stairs, Step
from ocula.wording import listing, plural

MAX_CURVES = 12
_MM_PER_POINT = 0.3528


def survival(c: Composer, recipe: recipes.Survival) -> None:
    time, status = c.number(recipe.time), str(recipe.event)
    color = c.mapped("color") or c.mapped("group") or c.mapped("linetype")
    c.covered.add("group")
    if c.mapped("linetype") not in (None, color):
        raise Refusal(f"The curves are those of {color}. Facet by {c.mapped('linetype')} instead.")
    c.require(time, status, color)
    c.keep(call(">=", col(time), 0), f"{time} is negative")
    if color and c.data.distinct(color) > MAX_CURVES:
        raise Refusal(f"{color} has too many values for a curve each. Bin it first.")
    event = col(c.derive("event", call("in", col(status), *recipe.event_values)))
    coding = f"{status} = {listing(map(level_text, recipe.event_values), 'or')}"
    events = c.data.count(event)
    share = f"{events:,} of {plural(len(c.data), 'row')}"
    c.notes.append(f"The event is {coding} ({share}); the rest are censored.")
    c.captions.append(f"Event: {coding}")
    group(c, color)
    keys, raw = present(color, *c.by), len(c.steps)
    end = c.asked("x").high or float(c.data[time].max())
    times = _times(c, end)
    corner = _free_corner(c, time, event.column, keys, end, recipe.cumulative)
    c.add(KaplanMeier(time=time, event=event, by=keys))
    y, lower, upper = "survival", "lower", "upper"
    if recipe.cumulative:
        y, lower, upper = "incidence", "incidence_lower", "incidence_upper"
        pairs = ((y, "survival"), (lower, "upper"), (upper, "lower"))
        c.add(*(Derive(name=name, value=call("-", 1, col(own))) for name, own in pairs))
    table = c.wants("risk_table", not c.flipped)
    seen = _within_axes(c, y, lower, upper) if table else []

    at: Mapping = {"x": "time", "y": y, "color": color}
    c.draw(
        "step",
        "lines",
        at | {"linetype": c.mapped("linetype")},
        steps=seen,
        color=BLUE,
        linewidth=c.mark(0.7),
    )
    if c.wants("band", not color or c.data.distinct(color) <= 4):
        band: Mapping = {"x": "time", "ymin": lower, "ymax": upper, "fill": color}
        c.draw(
            "ribbon",
            "band",
            band,
            steps=[*seen, Stairs(by=keys)],
            fill=BLUE,
            alpha=0.15,
            legend=False,
        )
        c.captions.append("Bands: 95% CI")
    if c.wants("censoring", len(c.data) <= 5000) and events < len(c.data):
        censored = [*seen, only(call(">", col("n_censor"), 0))]
        c.draw(
            "point",
            "censoring",
            at,
            steps=censored,
            shape="plus",
            size=c.mark(1.3),
            color=BLUE,
            legend=False,
        )
        c.captions.append("Crosses: censored")
    if color and c.data.distinct(color) > 1:
        test = LogRank(time=time, event=event, group=color, by=c.by)
        look: dict[str, Any] = {"size": c.text(0.85), **corner}
        c.draw("text", "p_value", {"label": "result"}, after=raw, steps=[test], **look)
    if table:
        _risk_table(c, AtRisk(time=time, times=times, by=keys), raw, color)
    c.scale(
        "x",
        kind="continuous",
        title=c.name(time),
        breaks=times,
        low=0,
        high=end,
        expand=(max(0.04, 0.011 * len(str(len(c.data)))), 0.03),
    )
    title = "Cumulative incidence" if recipe.cumulative else "Survival probability"
    c.scale("y", kind="continuous", title=title, low=0, high=1, expand=(0.01, 0.02))
    c.title = title.removesuffix(" probability") + (f" by {c.phrase(color)}" if color else "")
    c.theme = c.theme.but(legend="top")


def _free_corner(
    c: Composer, time: str, event: str, keys: tuple[str, ...], end: float, rising: bool
) -> dict[str, Any]:
    """Text goes under the curves' start, unless one falls through there and their end is clear."""
    import numpy as np

    early, late = list[float](), list[float]()
    for _, rows in c.data.frame.groupby(list(keys)) if keys else ():
        ordered = rows.sort_values([time, event], ascending=[True, False])
        curve = (1 - ordered[event] / np.arange(len(rows), 0, -1)).cumprod()
        for found, share in ((early, 0.45), (late, 0.55)):
            found.append(curve[ordered[time] <= share * end].to_numpy(float).min(initial=1))
    left = min(early, default=1) > 0.12 or max(late) > 0.85
    top = left == rising
    return {
        "x": "start" if left else "end",
        "hjust": int(not left),
        "y": "end" if top else "start",
        "vjust": int(top),
    }


def _times(c: Composer, end: float) -> tuple[float, ...]:
    asked = c.asked("x")
    if asked.breaks:
        return tuple(map(float, asked.breaks))
    if end <= 0:
        raise Refusal("Every time is zero, so there is no curve.")
    rough = end / (4 if c.by else 6)
    unit = 10 ** math.floor(math.log10(rough))
    step = asked.interval or next(n * unit for n in (1, 2, 2.5, 5, 10) if n * unit >= rough)
    if end / step > 50:
        raise Refusal("That would be more than 50 ticks.")
    return tuple(float(f"{i * step:.10g}") for i in range(int(end / step) + 1))


def _within_axes(c: Composer, y: str, lower: str, upper: str) -> list[Step]:
    """The risk table lies outside the panel, so nothing is clipped to it: zooming must cut."""
    across, up, steps = c.asked("x"), c.asked("y"), list[Step]()
    for name, scale in (("time", across), (y, up)):
        if scale.low:
            steps.append(only(call(">=", col(name), scale.low)))
        if scale.high is not None:
            steps.append(only(call("<=", col(name), scale.high)))
    if up.low:
        steps.append(Derive(name=lower, value=call("row_max", col(lower), up.low)))
    if up.high is not None:
        steps.append(Derive(name=upper, value=call("row_min", col(upper), up.high)))
    return steps


def _risk_table(c: Composer, step: AtRisk, raw: int, color: str | None) -> None:
    levels = list(c.data.levels(color)) if color else []
    # Text is placed in multiples of its own height, about 0.72 of its size.
    height = 0.8 * c.font_size * 0.72 * _MM_PER_POINT
    heading, pitch = (4.2 if c.by else 6.5), 1.8
    row = call("+", heading, call("*", pitch, call("level", col(color)) if color else 1))
    steps: list[Step] = [step, Derive(name="text_line", value=row)]
    if low := c.asked("x").low:
        steps.append(only(call(">=", col("time"), low)))
    look: dict[str, Any] = {"y": "bottom", "size": c.text(), "legend": False}
    numbers: Mapping = {"x": "time", "label": "n_risk", "vjust": "text_line", "color": color}
    c.draw("text", "risk_table", numbers, after=raw, steps=steps, **look)
    c.draw(
        "text",
        "risk_table",
        {},
        label="Number at risk",
        x="left",
        hjust=0,
        vjust=heading,
        fontface="bold",
        **look,
    )
    left = 0.0
    if color and not c.by:
        first = [*steps, only(call("==", col("time"), call("min", col("time"))))]
        # A row named 2 would read as one of the numbers.
        prefix = "" if any(map(str.isalpha, "".join(levels))) else f"{c.name(color)[:12]} "
        first.append(Derive(name="row_name", value=call("paste", prefix, col(color), "   ")))
        names: Mapping = {"label": "row_name", "vjust": "text_line", "color": color}
        c.draw("text", "risk_table", names, after=raw, steps=first, x="left", hjust=1, **look)
        left = max(0, (len(prefix) + max(map(len, levels)) + 2) * height * 0.75 - 1.3 * c.font_size)
    below = (1 + max(len(levels), 1)) * pitch * height + 1.5
    c.coordinates = c.coordinates.but(room=(round(left, 1), round(below, 1)))
    c.millimetres = (140, 105 + round(below))
