"""Plots with a row for each term: enrichment and forest."""

from typing import Any

from ocula.analysis.tables.usual import key
from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, measure, order
from ocula.ggplot.recipes.composer import Composer, Mapping, present
from ocula.ggplot.recipes.labels import decimals
from ocula.ggplot.recipes.page import text_width
from ocula.ggplot.recipes.palettes import BLUE, RED
from ocula.ggplot.recipes.significance import minus_log_p, threshold
from ocula.state.figure import Expression, call, col, recipes
from ocula.state.figure.grammar import Position
from ocula.state.figure.intent import Ordering
from ocula.state.figure.steps import Derive, Step, Top


def _one_row_each(c: Composer, term: str, *apart: str | None) -> str:
    """Two rows of one name must not share a line."""
    if not c.data.repeats(present(term, *apart, *c.by)):
        return term
    unique = (n for n in c.data.named("text") if n != term and not c.data.repeats([n]))
    other = next(unique, None)
    c.notes.append(f"Some rows share a {term}, so {other or 'the row number'} tells them apart.")
    mark = col(other) if other else call("rank")
    return c.derive("name", call("paste", col(term), " (", mark, ")"), c.name(term))


def _rows_page(c: Composer, column: str, width: float) -> None:
    rows = c.data.distinct(column)
    lines = 2 if max(map(len, c.data.levels(column))) > 45 else 1
    c.millimetres = (width, min(400, max(85, 35 + rows * (3.4 * lines + 1.6))))


def enrichment(c: Composer, recipe: recipes.Enrichment) -> None:
    c.require(recipe.term)
    score = minus_log_p(c, recipe.p)
    color, count, x = c.mapped("color", score), recipe.count, recipe.ratio
    if count and not c.data.is_number(count):
        count = None
    if x and not c.data.is_number(x):
        x = c.derive("ratio", call("number", col(x)), c.name(x))
    elif x is None and count and recipe.total:
        ratio = call("/", col(count), col(recipe.total))
        x = c.derive("gene_ratio", ratio, f"Gene ratio ({count} / {recipe.total})")
    if x is None or (recipe.bars and not recipe.ratio):
        x = score
    group(c, color if is_discrete(c, color) and color not in (x, count, score) else None)
    top = recipe.top or (15 if not c.by else 8)
    if len(c.after(step := Top(count=top, by=(col(recipe.p),), largest=False, within=c.by))) < len(
        c.data
    ):
        each = " in each facet" if c.by else ""
        c.notes.append(
            f"It shows the {top} terms with the smallest {recipe.p}{each}, of {len(c.data):,}."
        )
        c.add(step)
    term = _one_row_each(c, recipe.term)
    measure(c, "x", x, log=False, expand=(0 if recipe.bars else 0.08, 0.08))
    order(c, term, call("max", col(x)), Ordering(how="value", descending=True))
    discrete(c, "y", term, title="", wrap=45)
    if c.facets:
        one = len(c.by) == 1 and not (c.facets.ncol or c.facets.nrow or c.facets.columns)
        c.facets = c.facets.but(scales=c.facets.scales or "free_y")
        c.facets = c.facets.but(wrap=(), rows=c.by, proportional=True) if one else c.facets
    if recipe.bars:
        c.draw("col", "bars", {"x": x, "y": term, "fill": color}, width=0.75, fill=BLUE)
    else:
        size = c.mapped("size", count)
        c.require(size)
        mapping: Mapping = {"x": x, "y": term, "color": color, "size": size}
        c.draw("point", "points", mapping, size=c.mark(3), color=BLUE)
        c.scale("size", sizes=(c.mark(2), c.mark(6)))
        if size and size == count:
            c.scale("size", title="Genes")
    if color == score:
        c.scale("color", gradient=("#3b6fb6", "#a05aa0", RED), shown=None if x != score else False)
    c.title, c.theme = "Enriched terms", c.theme.but(name="bw", grid="major")
    _rows_page(c, term, 170)


def forest(c: Composer, recipe: recipes.Forest) -> None:
    estimate, color = c.number(recipe.estimate), c.mapped("color")
    c.require(recipe.term, estimate)
    low, high = _interval(c, recipe)
    c.require(c.number(low), c.number(high))
    if c.data.count(call(">", col(low), col(high))):
        raise Refusal(f"{low} is above {high} in some rows, so these are not an interval's ends.")
    if len(c.data) > 150:
        raise Refusal(f"{len(c.data):,} estimates are too many to read. Keep the top 30 first.")
    if recipe.ratio and c.asked("x").transform is None:
        c.keep(call(">", col(low), 0), f"{low} is not positive, as a ratio must be")
    measure(c, "x", estimate, log=recipe.ratio)
    stated = bool(recipe.se) or "95" in low
    words = {"hr": "Hazard ratio", "or": "Odds ratio", "rr": "Risk ratio"}
    c.scale("x", title=words.get(key(estimate), c.name(estimate)) + " (95% CI)" * stated)
    groups = color if is_discrete(c, color) else None
    group(c, groups)
    term = _one_row_each(c, recipe.term, groups)
    order(c, term, call("mean", col(estimate)), Ordering(how="table"))
    discrete(c, "y", term, title="", wrap=45)
    dodged = c.data.repeats(present(term, *c.by))
    position = Position(kind="dodge", width=0.7, reverse=True) if dodged else None
    at: Mapping = {"x": estimate, "y": term, "color": color}
    size = c.mapped("size")
    look: dict[str, Any] = {"position": position, "color": BLUE}
    c.draw("point", "points", at | {"size": size}, shape="square", size=c.mark(2.4), **look)
    bounds: Mapping = {"xmin": low, "xmax": high}
    c.draw(
        "errorbar", "error_bars", at | bounds, width=0.25, linewidth=0.5, orientation="y", **look
    )
    threshold(c, "x", 1 if recipe.ratio else 0)
    if not c.flipped and (c.wants("values", not c.by) or c.wants("labels")):
        places = max(2, decimals(c.data[estimate]))
        a, b, d = (call("format", col(name), places) for name in (estimate, low, high))
        text = c.data.fresh("text")
        steps: list[Step] = [Derive(name=text, value=call("paste", a, " (", b, " to ", d, ")"))]
        longest = int(c.after(*steps)[text].str.len().max()) + 3
        c.coordinates = c.coordinates.but(aside=round(text_width(longest, 0.8 * c.font_size), 1))
        c.theme = c.theme.but(legend="top")
        c.covered.add("labels")
        mapping: Mapping = {"y": term, "label": text, "group": groups}
        c.draw(
            "text",
            "values",
            mapping,
            steps=steps,
            position=position,
            x="right",
            hjust=-0.1,
            size=c.text(),
        )
    if c.facets:
        c.facets = c.facets.but(scales=c.facets.scales or "free_y")
    c.title = "Forest plot"
    _rows_page(c, term, 150)


def _interval(c: Composer, recipe: recipes.Forest) -> tuple[str, str]:
    if recipe.se is None:
        return str(recipe.low), str(recipe.high)
    center: Expression = col(recipe.estimate)
    half = call("*", 1.96, col(c.number(recipe.se)))
    if recipe.ratio:
        c.notes.append(f"{recipe.se} was taken as the standard error of the log ratio.")
        ends = (call("/", center, call("exp", half)), call("*", center, call("exp", half)))
    else:
        ends = (call("-", center, half), call("+", center, half))
    c.notes.append(f"The intervals reach 1.96 × {recipe.se} each way.")
    return c.derive("lower", ends[0]), c.derive("upper", ends[1])
