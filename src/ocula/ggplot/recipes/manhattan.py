"""The Manhattan plot: p-values along the genome."""

import math

from ocula.analysis.tables.usual import usual_column
from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import group, measure
from ocula.ggplot.recipes.composer import Composer, Mapping
from ocula.ggplot.recipes.labels import Ranking, highlight, label, pick
from ocula.ggplot.recipes.points import encodings
from ocula.ggplot.recipes.significance import (
    mark_capped,
    minus_log_p,
    threshold,
)
from ocula.state.figure import call, col, recipes
from ocula.state.figure.expressions import level_text
from ocula.state.figure.steps import Genome
from ocula.wording import plural


def manhattan(c: Composer, recipe: recipes.Manhattan) -> None:
    chromosome, position = recipe.chromosome, c.number(recipe.position)
    c.require(chromosome, position)
    y = minus_log_p(c, recipe.p)
    picked = pick(c)
    group(c, chromosome)
    if c.data.distinct(chromosome) > 200:
        raise Refusal(f"{chromosome} has too many values to be chromosomes; filter it first.")
    color = c.mapped("color")
    if chromosome in c.by or c.data.distinct(chromosome) == 1:
        x = c.derive("position_mb", call("/", col(position), 1e6), "Position (Mb)")
        measure(c, "x", x, log=False)
        if chromosome in c.by and c.facets:
            c.facets = c.facets.but(scales=c.facets.scales or "free_x")
        else:
            own = next(iter(c.data.levels(chromosome))).removeprefix("chr")
            c.scale("x", title=f"Position on chromosome {own} (Mb)")
    else:
        x = c.data.fresh("genome_position")
        c.add(Genome(name=x, chromosome=chromosome, position=position))
        spans = c.data.frame.groupby(chromosome)[x].agg(["min", "max"])
        middles = tuple(float(f"{middle:.5g}") for middle in spans.mean(axis=1))
        names = _spaced([level_text(name).removeprefix("chr") for name in spans.index], middles)
        c.scale(
            "x",
            kind="continuous",
            title="Chromosome",
            breaks=middles,
            labels=names,
            expand=(0.01, 0.01),
            thin=True,
        )
        c.theme = c.theme.but(tick_size=round(0.7 * c.font_size, 1))
    if "color" not in c.intent.mapping:
        color, pair = chromosome, c.intent.colors.sequence or ("#1f4e79", "#7fb2d9")
        c.colors = {name: pair[i % len(pair)] for i, name in enumerate(c.data.levels(chromosome))}
        c.covered.add("sequence")
        c.scale("color", shown=False)
    measure(c, "y", y, log=False, expand=(0.01, 0.08))
    at: Mapping = {"x": x, "y": y}
    c.draw("point", "points", at | encodings(c, color, x, y), size=c.mark(1), shape="circle small")
    mark_capped(c, recipe.p, at)
    threshold(c, "y", -math.log10(recipe.cutoff))
    c.captions.append(f"Dashed line: {recipe.p} = {recipe.cutoff:g}")
    if recipe.suggestive:
        threshold(c, "y", -math.log10(recipe.suggestive), "dotted")
        c.captions.append(f"Dotted line: {recipe.suggestive:g}")
    hits = c.data.count(call("<", col(recipe.p), recipe.cutoff))
    c.notes.append(
        f"{hits:,} of {plural(len(c.data), 'variant')} have {recipe.p} < {recipe.cutoff:g}."
    )
    c.title, c.millimetres = "Manhattan plot", (183, 90)
    highlight(c, picked, at, c.mark(1.5))
    names_in = usual_column("variant", c.data.named("text")) or c.data.identifier
    label(c, picked, at, Ranking((col(y),), "significance"), column=names_in)


def _spaced(names: list[str], places: tuple[float, ...]) -> tuple[str, ...]:
    """The short chromosomes have room for only every other name."""
    kept, last = [], -math.inf
    for name, place in zip(names, places, strict=True):
        if fits := place - last > 0.028 * places[-1]:
            last = place
        kept.append(name if fits else "")
    return tuple(kept)
