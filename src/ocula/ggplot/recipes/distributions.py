"""How values are spread in each group: box, violin, raincloud and strip."""

from typing import Any

from ocula.analysis.tables.usual import usual_column
from ocula.errors import Refusal
from ocula.ggplot.recipes import statistics
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, measure, place_series
from ocula.ggplot.recipes.composer import Composer, Mapping, present
from ocula.ggplot.recipes.histograms import check_groups, enough_for_density, ridgeline
from ocula.ggplot.recipes.labels import Picked, Ranking, highlight, label, pick
from ocula.ggplot.recipes.palettes import BLUE, GREY
from ocula.ggplot.recipes.statistics import DODGE, note_lone_rows, summarize
from ocula.state.figure import call, col, recipes
from ocula.state.figure.grammar import Position
from ocula.state.figure.steps import Summarize

_FEW_POINTS = 100
_JITTER = {"box": 0.15, "violin": 0.12, "raincloud": 0.07, "strip": 0.2}


def distribution(c: Composer, recipe: recipes.Distribution) -> None:
    if recipe.kind == "ridgeline":
        ridgeline(c)
        return
    x, y = c.mapped("x"), c.number(c.mapped("y"))
    color = place_series(c, c.mapped("color"), x)
    c.have(color)
    shade = color if color and c.data.is_number(color) and not is_discrete(c, color) else None
    color = None if shade else color
    if x is None and len(c.by) == 1 and c.facets:
        x, c.facets = c.by[0], c.facets.but(scales=c.facets.scales or "free_x")
        c.scale("x", shown=False, title="")
    check_groups(c, x, color)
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
    curves = enough_for_density(c, keys) if violins else []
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
