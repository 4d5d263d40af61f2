"""How values are spread along an axis: histogram, density and ridgeline."""

import math
from typing import Any

from ocula.analysis.tables.usual import is_p_value
from ocula.errors import Refusal
from ocula.ggplot.recipes import statistics
from ocula.ggplot.recipes.axes import discrete, group, is_log, measure, place_series
from ocula.ggplot.recipes.composer import Composer, Mapping, present
from ocula.ggplot.recipes.palettes import BLUE
from ocula.ggplot.recipes.statistics import summarize
from ocula.state.figure import call, col, recipes
from ocula.state.figure.grammar import Position
from ocula.state.figure.steps import Step
from ocula.wording import number

MAX_GROUPS = 200


def check_groups(c: Composer, *columns: str | None) -> None:
    for name in present(*columns):
        c.have(name)
        count = c.data.distinct(name)
        if count > (30 if c.data.is_number(name) else MAX_GROUPS):
            raise Refusal(
                f"{name} has {count:,} values, too many for groups. Bin or filter it first."
            )


def enough_for_density(c: Composer, keys: tuple[str, ...]) -> list[Step]:
    steps = statistics.groups_over(c, 2, keys)
    if not (rows := len(c.after(*steps))):
        raise Refusal("A density needs a group of three values or more.")
    if rows == len(c.data):
        return []
    c.warnings.append("Groups of fewer than three values have no density curve.")
    return steps


def histogram(c: Composer, recipe: recipes.Histogram) -> None:
    x, color = c.number(c.mapped("x")), place_series(c, c.mapped("color"))
    check_groups(c, color)
    measure(c, "x", x, log=False if recipe.bin_width or is_p_value(x) else None)
    group(c, color, measured=(x,))
    keys, is_curve = present(color, *c.by), recipe.kind == "density"
    curve = is_curve or c.wants("density")
    if not is_curve:
        stack = Position(kind="stack") if recipe.stacked else None
        c.draw(
            "histogram", "bars", {"x": x, "fill": color}, position=stack, **_bins(c, x, recipe),
            fill=BLUE, color=c.paper, linewidth=0.15, density=curve or None,
            alpha=0.55 if curve or (color and not recipe.stacked) else None,
        )  # fmt: skip
    if curve:
        c.draw(
            "density", "density", {"x": x, "color": color, "fill": color if is_curve else None},
            steps=enough_for_density(c, keys), color=BLUE if is_curve else c.ink,
            fill=BLUE if is_curve else None, alpha=0.3, linewidth=c.mark(0.6),
        )  # fmt: skip
    if c.wants("rug") or c.wants("points"):
        c.covered.add("points")
        c.draw("rug", "rug", {"x": x, "color": color}, alpha=0.5, linewidth=0.2, legend=False)
    for part in ("mean", "median"):
        if c.wants(part):
            summary = summarize(c, x, keys, part, errors=False)
            mapping: Mapping = {"xintercept": summary.value, "color": color}
            c.draw(
                "vline",
                part,
                mapping,
                steps=summary.steps,
                linetype="dashed" if part == "mean" else "dotted",
                legend=False,
            )
            c.captions.append(f"{'Dashed' if part == 'mean' else 'Dotted'} line: {part}")
    c.scale("y", kind="continuous", title="Density" if curve else "Count", expand=(0, 0.05))
    if c.asked("y").transform in ("log10", "log2"):
        c.scale("y", transform="symlog", breaks=(0, *(10**power for power in range(8))))
        c.intent = c.intent.but(scales=c.intent.scales | {"y": c.asked("y").but(transform=None)})
        c.notes.append("The log axis starts at zero, so that bins of one row or none stay true.")
    c.title = f"Distribution of {c.phrase(x)}"


def _bins(c: Composer, x: str, recipe: recipes.Histogram) -> dict[str, Any]:
    values = c.data[x]
    low, high = float(values.min()), float(values.max())
    if recipe.bin_width:
        if (high - low) / recipe.bin_width > 5000 and not is_log(c, "x"):
            raise Refusal(f"Bins {number(recipe.bin_width)} wide would be more than 5,000.")
        return {"binwidth": recipe.bin_width, "boundary": 0, "closed": "left"}
    count = recipe.bins or min(50, max(8, round(2.5 * len(values) ** (1 / 3))))
    if recipe.bins or low == high or c.scales["x"].transform not in (None, "linear"):
        from_zero = is_p_value(x) and c.scales["x"].transform is None
        return {"binwidth": 1 / count, "boundary": 0} if from_zero else {"bins": count}
    rough = (high - low) / count
    unit = 10 ** math.floor(math.log10(rough))
    width = min((step * unit for step in (1, 2, 5, 10)), key=lambda one: abs(math.log(one / rough)))
    if width <= 1 and (values % 1 == 0).all():
        return {"binwidth": 1, "boundary": 0.5}
    c.notes.append(f"The bins are {number(width)} wide.")
    return {"binwidth": float(f"{width:.3g}"), "boundary": 0, "closed": "left"}


def ridgeline(c: Composer) -> None:
    x, y = c.number(c.mapped("x")), c.mapped("y")
    if y is None:
        raise Refusal("A ridgeline plot needs a column of groups; say which.")
    color = place_series(c, c.mapped("color"), y)
    check_groups(c, y, color)
    measure(c, "x", x)
    group(c, y, color, value=call("median", col(x)), measured=(x,))
    if "color" not in c.intent.mapping and color is None:
        color = y
    discrete(c, "y", y, expand=(0.02, 1.3 / max(c.data.distinct(y) - 1, 1)))
    c.covered.add("median")
    c.draw(
        "density_ridges", "density", {"x": x, "y": y, "fill": color},
        steps=enough_for_density(c, present(y, color, *c.by)), fill=BLUE, color=c.ink,
        alpha=0.7 if color in (y, None) else 0.5, scale=1.2, linewidth=0.3,
        level=0.5 if c.wants("median") else None,
    )  # fmt: skip
    c.title = f"{c.name(x)} by {c.phrase(y)}"
    c.millimetres = (140, min(260, max(105, 30 + 7 * c.data.distinct(y))))
