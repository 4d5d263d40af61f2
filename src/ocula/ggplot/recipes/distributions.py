"""How values are spread: histogram, density, box, violin, raincloud, strip and ridgeline."""

import math
from typing import Any

from ocula.analysis.tables.usual import is_p_value, usual_column
from ocula.errors import Refusal
from ocula.ggplot.recipes import statistics
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, is_log, measure, place_series
from ocula.ggplot.recipes.composer import Composer, only, present
from ocula.ggplot.recipes.labels import Picked, Ranking, highlight, label, pick
from ocula.ggplot.recipes.palettes import BLUE, GREY
from ocula.ggplot.recipes.statistics import DODGE, note_lone_rows, summarize
from ocula.state.figure import call, col, recipes
from ocula.state.figure.grammar import Aesthetic, Position
from ocula.state.figure.steps import Derive, Step, Summarize
from ocula.wording import number

MAX_GROUPS = 200
_FEW_POINTS = 100
_JITTER = {"box": 0.15, "violin": 0.12, "raincloud": 0.07, "strip": 0.2}
Mapping = dict[Aesthetic, str | None]


def _check_groups(c: Composer, *columns: str | None) -> None:
    for name in present(*columns):
        c.have(name)
        count = c.data.distinct(name)
        if count > (30 if c.data.is_number(name) else MAX_GROUPS):
            raise Refusal(
                f"{name} has {count:,} values, too many for groups. Bin or filter it first."
            )


def _enough_for_density(c: Composer, keys: tuple[str, ...]) -> list[Step]:
    size = c.data.fresh("group_size")
    steps: list[Step] = [
        Derive(name=size, value=call("count"), by=keys),
        only(call(">", col(size), 2)),
    ]
    if not (rows := len(c.after(*steps))):
        raise Refusal("A density needs a group of three values or more.")
    if rows == len(c.data):
        return []
    c.warnings.append("Groups of fewer than three values have no density curve.")
    return steps


def histogram(c: Composer, recipe: recipes.Histogram) -> None:
    x, color = c.number(c.mapped("x")), place_series(c, c.mapped("color"))
    _check_groups(c, color)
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
            steps=_enough_for_density(c, keys), color=BLUE if is_curve else c.ink,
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


def distribution(c: Composer, recipe: recipes.Distribution) -> None:
    if recipe.kind == "ridgeline":
        _ridgeline(c)
        return
    x, y = c.mapped("x"), c.number(c.mapped("y"))
    color = place_series(c, c.mapped("color"), x)
    c.have(color)
    shade = color if color and c.data.is_number(color) and not is_discrete(c, color) else None
    color = None if shade else color
    if x is None and len(c.by) == 1 and c.facets:
        x, c.facets = c.by[0], c.facets.but(scales=c.facets.scales or "free_x")
        c.scale("x", shown=False, title="")
    _check_groups(c, x, color)
    picked = pick(c)
    measure(c, "y", y)
    group(c, x, color, c.mapped("shape"), value=call("median", col(y)), measured=(y,))
    c.title = f"{c.name(y)} by {c.phrase(x)}" if x else f"Distribution of {c.phrase(y)}"
    if x is None:
        x = c.derive("all", call("paste", "All"))
        c.scale("x", shown=False, title="")
        c.millimetres = (90, 105)
    discrete(c, "x", x, **({"title": ""} if "x" in c.scales else {}))
    split = color if color and not c.data.is_constant(color, x) else None
    if "color" not in c.intent.mapping and color is None and 1 < c.data.distinct(x) <= 12:
        color = x
    if c.data.distinct(x) * (c.data.distinct(split) if split else 1) > 14:
        c.millimetres = (140, 183) if c.flipped else (183, 110)
    _marks(c, recipe, x, y, color, split, shade, picked)
    _centers(c, x, y, split, recipe.kind == "strip")
    if c.wants("counts") and c.intent.counts_in is None:
        _counts(c, x, split)
    statistics.brackets(c, x, y, split)


def _dodge(c: Composer, split: str | None) -> Position | None:
    return Position(kind="dodge", width=DODGE, reverse=c.flipped) if split else None


def _marks(
    c: Composer,
    recipe: recipes.Distribution,
    x: str,
    y: str,
    color: str | None,
    split: str | None,
    shade: str | None,
    picked: Picked,
) -> None:
    kind, keys, dodge = recipe.kind, present(x, split, *c.by), _dodge(c, split)
    largest = int(c.data.frame.groupby(list(keys)).size().max())
    few = largest <= _FEW_POINTS and len(c.data) <= 1000
    joined = c.wants("lines")
    points = c.wants("points", few or kind in ("strip", "raincloud") or bool(shade) or joined)
    if points and kind in ("box", "violin") and "points" not in c.intent.parts:
        c.notes.append("The values are few, so each is drawn too (or say “no points”).")
    at: Mapping = {"x": x, "y": y}
    body: dict[str, Any] = {"position": dodge, "fill": BLUE, "linewidth": c.mark(0.4)}
    cloud, violins = kind == "raincloud", c.wants("violins", kind in ("violin", "raincloud"))
    curves = _enough_for_density(c, keys) if violins else []
    if split:
        curves = []  # a group that is left out would let its neighbours slide off their points
    if cloud and violins:
        c.draw(
            "slab", "violins", at | {"fill": color}, steps=curves,
            position=dodge, fill=BLUE, alpha=0.6, width=0.55, justification=-0.2,
        )  # fmt: skip
    elif violins:
        # A tail must not run below zero where the values cannot, nor into a bracket.
        bounded = bool(0 <= c.data[y].min() <= 0.2 * c.data[y].max())
        bounded = bounded or c.wants("brackets") or c.wants("p_value")
        c.draw(
            "violin",
            "violins",
            at | {"fill": color},
            steps=curves,
            drop=False if split else None,
            alpha=0.35 if points else 0.6,
            width=DODGE,
            scale="width",
            trim=bounded,
            **body,
        )
    slim = cloud or violins
    if c.wants("boxes", kind != "strip"):
        outliers = c.wants("outliers", not points)
        c.covered |= {"outliers", "median"}
        body["fill"] = c.paper if slim else BLUE
        c.draw(
            "boxplot", "boxes", at | {"fill": color if split or not slim else None},
            width=(0.12 if slim else 0.6) * (1.3 if split else 1), outliers=outliers,
            notch=recipe.notch or None, alpha=0.9 if slim else 0.35 if points else 0.7,
            legend=False if slim else None, **body,
        )  # fmt: skip
    if joined:
        _pairs(c, at, split)
    if not points:
        highlight(c, picked, at, c.mark(2))
        label(c, picked, at, Ranking((col(y),), y))
        return
    still = joined or c.wants("labels") or bool(picked.highlights)
    spread = Position(
        kind="jitterdodge" if split else "jitter",
        width=DODGE if split else -0.2 * cloud,
        jitter=0 if still else _JITTER[kind],
        reverse=c.flipped,
    )
    size, alpha = (1.7, 0.85) if largest <= 20 else (1.3, 0.75) if largest <= 200 else (0.6, 0.35)
    mapping: Mapping = {**at, "color": shade or color, "group": split, "shape": c.mapped("shape")}
    c.draw(
        "point",
        "points",
        mapping,
        position=spread,
        size=c.mark(size),
        alpha=alpha,
        color=BLUE,
        shape="circle small",
    )
    if not split:
        highlight(c, picked, at, c.mark(2.2))
        label(c, picked, at, Ranking((col(y),), y))


def _pairs(c: Composer, at: Mapping, split: str | None) -> None:
    subject = c.mapped("group") or c.intent.comparison.subject
    subject = subject or usual_column("subject", c.data.named())
    if split or subject is None or not c.data.repeats([subject]):
        raise Refusal("Lines need a column that pairs the points, and one box for each group.")
    c.draw("line", "lines", at | {"group": subject}, color=GREY, linewidth=0.3)


def _centers(c: Composer, x: str, y: str, split: str | None, bare: bool) -> None:
    keys, dodge, errors = present(x, split, *c.by), _dodge(c, split), c.wants("error_bars")
    mean = c.wants("mean", errors and not c.wants("median"))
    if mean:
        summary = summarize(c, y, keys, "mean", errors)
        at: Mapping = {"x": x, "y": summary.value, "group": split}
        c.draw(
            "point",
            "mean",
            at,
            steps=summary.steps,
            position=dodge,
            shape="diamond",
            size=c.mark(3),
        )
        c.captions.append("Diamonds: means")
    if c.wants("median", bare and not mean) and "median" not in c.covered:
        middle = summarize(c, y, keys, "median", errors and not mean)
        summary = summary if mean else middle
        bar: Mapping = {"x": x, "ymin": middle.value, "ymax": middle.value, "group": split}
        c.draw(
            "errorbar", "median", bar, steps=middle.steps, position=dodge, width=0.5, linewidth=0.6
        )
        c.captions.append("Lines: medians")
    elif not mean:
        return
    if summary.lower:
        ends: Mapping = {"x": x, "ymin": summary.lower, "ymax": summary.upper, "group": split}
        note_lone_rows(c, summary, *summary.steps)
        c.draw(
            "errorbar",
            "error_bars",
            ends,
            steps=summary.steps,
            position=dodge,
            width=0.15,
            linewidth=0.5,
        )


def _counts(c: Composer, x: str, split: str | None) -> None:
    text = c.data.fresh("text")
    words = call("paste", "n = ", call("format", call("count"), 0))
    step = Summarize(by=present(x, split, *c.by), values={text: words})
    c.scale("y", expand=(0.16 if c.flipped else 0.1, 0.05))
    side: dict[str, Any] = {"hjust": 0} if c.flipped else {"vjust": 0}
    mapping: Mapping = {"x": x, "label": text, "group": split}
    c.draw(
        "text",
        "counts",
        mapping,
        steps=[step],
        position=_dodge(c, split),
        y="start",
        size=c.text(0.75),
        **side,
    )


def _ridgeline(c: Composer) -> None:
    x, y = c.number(c.mapped("x")), c.mapped("y")
    if y is None:
        raise Refusal("A ridgeline plot needs a column of groups; say which.")
    color = place_series(c, c.mapped("color"), y)
    _check_groups(c, y, color)
    measure(c, "x", x)
    group(c, y, color, value=call("median", col(x)), measured=(x,))
    if "color" not in c.intent.mapping and color is None:
        color = y
    discrete(c, "y", y, expand=(0.02, 1.3 / max(c.data.distinct(y) - 1, 1)))
    c.covered.add("median")
    c.draw(
        "density_ridges", "density", {"x": x, "y": y, "fill": color},
        steps=_enough_for_density(c, present(y, color, *c.by)), fill=BLUE, color=c.ink,
        alpha=0.7 if color in (y, None) else 0.5, scale=1.2, linewidth=0.3,
        level=0.5 if c.wants("median") else None,
    )  # fmt: skip
    c.title = f"{c.name(x)} by {c.phrase(y)}"
    c.millimetres = (140, min(260, max(105, 30 + 7 * c.data.distinct(y))))
