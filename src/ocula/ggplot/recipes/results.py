"""Plots of an analysis's results: volcano, MA, Manhattan, enrichment and forest."""

import math
import re
from typing import Any

from ocula.analysis.tables.usual import key, usual_column
from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, measure, order
from ocula.ggplot.recipes.composer import Composer, present
from ocula.ggplot.recipes.labels import Ranking, decimals, highlight, label, pick
from ocula.ggplot.recipes.page import text_width
from ocula.ggplot.recipes.palettes import BLUE, GREY, RED
from ocula.ggplot.recipes.points import encodings, point_look
from ocula.ggplot.recipes.significance import check_p, mark_capped, minus_log_p, why_missing
from ocula.state.figure import Expression, call, col, recipes
from ocula.state.figure.expressions import all_of, level_text
from ocula.state.figure.grammar import Aesthetic, Position, Tally
from ocula.state.figure.intent import Ordering
from ocula.state.figure.steps import Case, Categorize, Derive, Genome, Sort, Step, Top
from ocula.wording import number, plural

_CLASSES = {"Up": RED, "Down": BLUE, "Not significant": GREY, "Not tested": "#dedede"}


def _threshold(c: Composer, axis: str, at: Any, line_type: str = "dashed") -> None:
    look = {f"{axis}intercept": at, "linetype": line_type, "linewidth": 0.35, "color": "#666666"}
    c.draw("vline" if axis == "x" else "hline", "thresholds", {}, **look)


def differential(c: Composer, recipe: recipes.Differential) -> None:
    effect, p, limit = _log_ratio(c, recipe.effect), recipe.p, recipe.effect_cutoff
    if recipe.kind == "volcano":
        x, y = effect, minus_log_p(c, str(p))
        reach = float(c.data[effect].abs().max())
        measure(c, "x", x, log=False)
        if c.asked("x").transform in (None, "linear"):
            c.scale("x", low=-_ceiling(max(reach, limit)), high=_ceiling(max(reach, limit)))
        measure(c, "y", y, log=False, expand=(0.02, 0.07))
    else:
        x, y = c.number(recipe.mean), effect
        already_log = key(x) in ("aveexpr", "avgexpr") or "log" in key(x) or c.data[x].min() < 0
        measure(c, "x", x, log=not already_log)
        measure(c, "y", y, log=False)
    classes, (up, down, *_) = _classify(c, recipe, effect)
    picked = pick(c)
    significant = call("in", col(classes), up, down)
    looks = encodings(c, c.mapped("color", classes), x, y)
    c.add(Sort(by=(significant,)))  # drawn last, and so on top
    at: dict[Aesthetic, str | None] = {"x": x, "y": y}
    look = point_look(c)
    look["alpha"] = max(look["alpha"], 0.7)
    c.draw("point", "points", at | looks, color="#666666", **look)
    if recipe.kind == "volcano":
        mark_capped(c, str(p), at)
        _threshold(c, "y", -math.log10(recipe.cutoff))
    if limit or recipe.kind == "ma":
        _threshold(c, "x" if recipe.kind == "volcano" else "y", (-limit, limit) if limit else 0)
    highlight(c, picked, at, c.mark(2))

    asked, size = c.intent.labelling, call("abs", col(effect))
    direction = asked.direction if asked else None
    if asked and asked.by == col(recipe.effect) and direction:
        c.intent = c.intent.but(labelling=asked.but(by=size, largest=True))
    both = direction == "each" or not (asked and (asked.top or direction))
    among = {"up": call("==", col(classes), up), "down": call("==", col(classes), down)}
    passing = c.data.count(significant)
    enough = passing >= (asked.top if asked and asked.top and not both else 1)
    ranking = Ranking(
        by=(call("negate", col(p)), size) if p else (size,),
        words=f"significance ({p})" if p else "fold change",
        among=among.get(direction or "", significant if enough else None),
        within=(classes,) if both else (),
        count=5 if both else 10,
    )
    label(c, picked, at, ranking)


def _ceiling(value: float) -> float:
    return math.ceil(value * 10) / 10


def _log_ratio(c: Composer, effect: str) -> str:
    c.require(c.number(effect))
    own, values = key(effect), c.data[effect]
    if re.search("log|lfc|l2|lg", own) or not re.search("foldchange|^fc|fc$|ratio$", own):
        return effect
    size = call("log2", call("abs", col(effect)))
    if values.min() >= 0:
        c.notes.append(f"{effect} is never negative, so it was taken as a ratio and logged.")
        c.keep(call(">", col(effect), 0), f"{effect} is zero, which has no logarithm")
        size = call("log2", col(effect))
    elif values.abs().min() >= 1:
        c.notes.append(f"{effect} is never between −1 and 1, so −2 was taken as a halving.")
        size = call("if_else", call("<", col(effect), 0), call("negate", size), size)
    else:
        c.notes.append(f"{effect} has negative values, so it was taken as already in log₂.")
        return effect
    return c.derive("log2_fold_change", size, "log₂ fold change")


def _classify(c: Composer, recipe: recipes.Differential, effect: str) -> tuple[str, list[str]]:
    p, limit, name = recipe.p, recipe.effect_cutoff, c.data.fresh("regulation")
    names = [c.intent.relabelled.get(own, own) for own in _CLASSES]
    up, down, rest, untested = names
    passes = [call("<", col(p), recipe.cutoff)] if p else []
    cases = [
        Case(when=all_of(*passes, call(">", col(effect), limit)), label=up),
        Case(when=all_of(*passes, call("<", col(effect), -limit)), label=down),
    ]
    if p:
        check_p(c, p)
        if missing := int(c.data[p].isna().sum()):
            cases.append(Case(when=call("is_missing", col(p)), label=untested))
            c.warnings.append(f"{p} is missing in {plural(missing, 'row')}{why_missing(p)}.")
    c.add(Categorize(name=name, cases=tuple(cases), otherwise=rest))
    c.colors = dict(zip(names, _CLASSES.values(), strict=True))
    c.titles[name] = "Regulation"
    rules = [f"{p} < {recipe.cutoff:g}"] * bool(p) + [f"|log₂ FC| > {number(limit)}"] * bool(limit)
    ups, downs = (c.data.count(call("==", col(name), one)) for one in (up, down))
    counts = f"{ups:,} up, {downs:,} down"
    c.notes.append(f"At {' and '.join(rules)}: {counts}, of {len(c.data):,}.")
    c.title, c.subtitle = (
        "Volcano plot" if recipe.kind == "volcano" else "MA plot",
        " and ".join(rules),
    )
    place = c.intent.counts_in
    if c.wants("counts", True) and place != "legend":
        c.tally = Tally(column=name, levels=(up, down), place=place or "subtitle", text=counts)
    return name, names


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
    at: dict[Aesthetic, str | None] = {"x": x, "y": y}
    c.draw("point", "points", at | encodings(c, color, x, y), size=c.mark(1), shape="circle small")
    mark_capped(c, recipe.p, at)
    _threshold(c, "y", -math.log10(recipe.cutoff))
    c.captions.append(f"Dashed line: {recipe.p} = {recipe.cutoff:g}")
    if recipe.suggestive:
        _threshold(c, "y", -math.log10(recipe.suggestive), "dotted")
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
        mapping: dict[Aesthetic, str | None] = {"x": x, "y": term, "color": color, "size": size}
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
    at: dict[Aesthetic, str | None] = {"x": estimate, "y": term, "color": color}
    size = c.mapped("size")
    look: dict[str, Any] = {"position": position, "color": BLUE}
    c.draw("point", "points", at | {"size": size}, shape="square", size=c.mark(2.4), **look)
    bounds: dict[Aesthetic, str | None] = {"xmin": low, "xmax": high}
    c.draw(
        "errorbar", "error_bars", at | bounds, width=0.25, linewidth=0.5, orientation="y", **look
    )
    _threshold(c, "x", 1 if recipe.ratio else 0)
    if not c.flipped and (c.wants("values", not c.by) or c.wants("labels")):
        places = max(2, decimals(c.data[estimate]))
        a, b, d = (call("format", col(name), places) for name in (estimate, low, high))
        text = c.data.fresh("text")
        steps: list[Step] = [Derive(name=text, value=call("paste", a, " (", b, " to ", d, ")"))]
        longest = int(c.after(*steps)[text].str.len().max()) + 3
        c.coordinates = c.coordinates.but(aside=round(text_width(longest, 0.8 * c.font_size), 1))
        c.theme = c.theme.but(legend="top")
        c.covered.add("labels")
        mapping: dict[Aesthetic, str | None] = {"y": term, "label": text, "group": groups}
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
