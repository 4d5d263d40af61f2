"""Pies and donuts: each category's share of a whole."""

from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import group
from ocula.ggplot.recipes.colors import ink_on
from ocula.ggplot.recipes.composer import Composer, Mapping, present
from ocula.ggplot.recipes.labels import written
from ocula.ggplot.recipes.statistics import summarize
from ocula.state.figure import Expression, call, col, recipes
from ocula.state.figure.grammar import Coordinates, Position
from ocula.state.figure.steps import Derive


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
        words = call("paste", words, "\n(", written(c, summary.value), ")")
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
