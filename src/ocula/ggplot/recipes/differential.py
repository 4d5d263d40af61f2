"""Volcano and MA plots: each gene's change, and whether it is significant."""

import math
import re

from ocula.analysis.tables.usual import key
from ocula.ggplot.recipes.axes import measure
from ocula.ggplot.recipes.composer import Composer, Mapping
from ocula.ggplot.recipes.labels import Ranking, highlight, label, pick
from ocula.ggplot.recipes.palettes import BLUE, GREY, RED
from ocula.ggplot.recipes.points import encodings, point_look
from ocula.ggplot.recipes.significance import (
    check_p,
    mark_capped,
    minus_log_p,
    threshold,
    why_missing,
)
from ocula.state.figure import call, col, recipes
from ocula.state.figure.expressions import all_of
from ocula.state.figure.grammar import Tally
from ocula.state.figure.steps import Case, Categorize, Sort
from ocula.wording import number, plural

_CLASSES = {"Up": RED, "Down": BLUE, "Not significant": GREY, "Not tested": "#dedede"}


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
    at: Mapping = {"x": x, "y": y}
    look = point_look(c)
    look["alpha"] = max(look["alpha"], 0.7)
    c.draw("point", "points", at | looks, color="#666666", **look)
    if recipe.kind == "volcano":
        mark_capped(c, str(p), at)
        threshold(c, "y", -math.log10(recipe.cutoff))
    if limit or recipe.kind == "ma":
        threshold(c, "x" if recipe.kind == "volcano" else "y", (-limit, limit) if limit else 0)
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
