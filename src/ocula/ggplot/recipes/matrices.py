"""Plots of many columns at once: heatmap, correlation matrix and Venn diagram."""

from typing import Any

from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, order
from ocula.ggplot.recipes.composer import Composer, Mapping, only, present
from ocula.ggplot.recipes.labels import decimals
from ocula.ggplot.recipes.palettes import for_levels, stops
from ocula.ggplot.recipes.statistics import summarize
from ocula.state.figure import Expression, call, col, recipes
from ocula.state.figure.expressions import level_text
from ocula.state.figure.grammar import Coordinates
from ocula.state.figure.intent import Ordering
from ocula.state.figure.steps import (
    Branches,
    Correlate,
    Derive,
    Outlines,
    Overlaps,
    Seriate,
    Step,
    Top,
)
from ocula.wording import listing, plural

MAX_SIDE = 5000
_MOST_NAMED = 80
_NAMESAKES = ("euclidean", "manhattan")


def _needs_log(values: Any) -> bool:
    return bool(values.min() >= 0 and values.max() > max(100, 30 * values[values > 0].median()))


def logged(c: Composer, value: str, asked: bool | None) -> str:
    if not (_needs_log(c.data[value]) if asked is None else asked):
        return value
    if c.data[value].min() <= -1:
        raise Refusal(f"{value} has negative values, which have no logarithm.")
    if asked is None:
        c.notes.append("The values are heavily skewed, so log₂(x + 1) is used (or say “no log”).")
    formula = call("log2", call("+", col(value), 1))
    return c.derive(f"log2_{value}", formula, f"log₂({c.phrase(value)} + 1)")


def most_variable(c: Composer, feature: str, value: str, count: int, chosen: bool) -> None:
    if (total := c.data.distinct(feature)) > count:
        other = " (or name another number)" if chosen else ""
        c.notes.append(f"It uses the {count} most variable of {plural(total, 'row')}{other}.")
        c.add(Top(count=count, by=(call("var", col(value)),), of=feature))


def heatmap(c: Composer, recipe: recipes.Heatmap) -> None:
    x, y, strip = str(c.mapped("x")), str(c.mapped("y")), c.mapped("color")
    value = recipe.value and c.number(recipe.value)
    c.require(x, y, value)
    c.have(strip)
    if strip and not c.data.is_constant(strip, x):
        raise Refusal(f"A strip above the heatmap needs one {strip} for each {x}.")
    keys, names = present(x, y, strip, *c.by), recipe.names
    is_matrix = value is not None and not c.data.repeats(present(x, y, *c.by))
    if not is_matrix:
        summary = summarize(c, value, keys, "mean" if value else "count", errors=False)
        c.add(*summary.steps)
        value, names = summary.value, None
    value = logged(c, str(value), recipe.log if is_matrix else bool(recipe.log))
    if recipe.top or c.data.distinct(y) > 200:
        most_variable(c, y, value, recipe.top or 50, recipe.top is None)
    if c.data.distinct(x) > MAX_SIDE:
        raise Refusal(f"{x} has over {MAX_SIDE:,} values, too many for a heatmap's columns.")
    free = is_matrix and min(c.data.distinct(x), c.data.distinct(y)) > 2
    free = free and not (c.data.is_number(x) and c.data.is_number(y))
    value = _scaled(c, value, x, y, recipe.scale, free)
    cluster = recipe.cluster or (
        "both" if free and not c.data.is_number(x) else "rows" if free else "none"
    )
    for name in (x, y):
        many = c.data.distinct(name) > 12 and c.data.types[name] == "text"
        order(c, name, call("mean", col(value)), Ordering(how="table" if many else "natural"))
    group(c, strip if is_discrete(c, strip) else None)
    sides = {"rows": (y, x), "columns": (x, y)}
    clustered = [
        side
        for side, (own, _) in sides.items()
        if cluster in ("both", side) and own not in c.intent.orders and c.data.distinct(own) > 2
    ]
    for side in clustered:
        own, across = sides[side]
        c.add(
            Seriate(
                column=own,
                across=across,
                value=value,
                distance=recipe.distance,
                linkage=recipe.linkage,
            )
        )
    if clustered:
        distance = recipe.distance.title() if recipe.distance in _NAMESAKES else recipe.distance
        how = f"{distance} distance, {recipe.linkage} linkage"
        c.notes.append(
            f"The {' and '.join(clustered)} are clustered ({how}); or say “no clustering”."
        )
        c.captions.append(f"Clustered by {how}")
    columns, rows = c.data.distinct(x), c.data.distinct(y)
    _tiles(c, x, y, value, rows * columns <= 100 and not is_matrix)
    c.scale("y", transform=None if "rows" in clustered else "reverse")
    above = rows + 0.5
    if strip:
        thickness = round(max(rows / 30, 0.25), 2)
        place = {"y": round(above + thickness * 0.75, 2), "height": thickness, "linewidth": 0}
        steps = [Top(count=1, by=(call("rank"),), within=present(x, *c.by))]
        c.draw("tile", "annotation", {"x": x, "color": strip}, steps=steps, **place)  # type: ignore[arg-type]
        above += thickness * 1.5
    if c.wants("dendrogram", True) and not c.by:
        _trees(c, x, y, clustered, above)
    if c.facets and c.facets.scales is None:
        c.facets = c.facets.but(scales="free")
        if (
            len(c.by) == 1
            and c.data.is_constant(c.by[0], x)
            and not (c.facets.ncol or c.facets.nrow)
        ):
            c.facets = c.facets.but(
                wrap=(), rows=(), columns=c.by, scales="free_x", proportional=True
            )
    _name_rows(c, y, names)
    if columns > _MOST_NAMED + 20:
        c.scale("x", shown=False, title=f"{c.name(x)} ({columns:,})")
    subject = recipe.value if is_matrix and recipe.value else value
    sides_named = [c.phrase(name) for name in (y, x) if c.name(name) not in ("ID", "Row")]
    c.title = f"{c.name(subject)} by {listing(sides_named)}"
    width, height = (
        80 + 6 * min(columns, 17),
        65 + 3.2 * min(rows, _MOST_NAMED if rows <= _MOST_NAMED else 35),
    )
    c.millimetres = (max(130, width), max(105, round(height)))


def _scaled(c: Composer, value: str, x: str, y: str, asked: str | None, default: bool) -> str:
    if asked == "none" or not (asked or default):
        values = c.data[value]
        if values.min() < 0 < values.max():
            c.scale("fill", gradient=stops("blue-red"), midpoint=0)
        return value
    unit = x if asked == "columns" else y
    if asked is None:
        c.notes.append("Each row is scaled to z-scores (or say “no scaling”).")
    spread = c.data.evaluate(call("sd", col(value)), [unit])
    z: Expression = call("zscore", col(value))
    if flat := c.data[unit][~(spread > 0)].nunique():
        c.warnings.append(f"{flat:,} of {unit} do not vary; their z-scores are shown as 0.")
        z = call("coalesce", z, 0)
    c.scale("fill", gradient=stops("blue-red"), midpoint=0)
    return c.derive("z_score", z, f"{'Column' if asked == 'columns' else 'Row'} z-score", [unit])


def _tiles(c: Composer, x: str, y: str, value: str, numbers: bool) -> None:
    discrete(c, "x", x, title="", expand=(0, 0))
    discrete(c, "y", y, title="", expand=(0, 0))
    c.coordinates = c.coordinates.but(axis_lines=False)
    lined = max(c.data.distinct(x), c.data.distinct(y)) <= 40
    c.draw(
        "tile",
        "tiles",
        {"x": x, "y": y, "fill": value},
        color=c.paper if lined else None,
        linewidth=0.3 * lined,
    )
    if not c.wants("values", c.wants("labels", False) or numbers) or len(c.data) > 2500:
        return
    c.covered.add("labels")
    values, text, ink = c.data[value], c.data.fresh("text"), c.data.fresh("ink")
    scale, asked = c.scales.get("fill"), c.intent.colors
    if scale and scale.midpoint is not None:
        dark = call(
            ">", call("abs", col(value)), float(f"{0.7 * (scale.high or values.abs().max()):.3g}")
        )
    else:
        dark = call("<", col(value), float(f"{(values.min() + values.max()) / 2:.4g}"))
    steps: list[Step] = [Derive(name=text, value=call("format", col(value), decimals(values)))]
    mapping: Mapping = {"x": x, "y": y, "label": text}
    if not (asked.palette or asked.sequence or asked.reverse):
        steps.append(Derive(name=ink, value=call("if_else", dark, "white", "black")))
        mapping["ink"] = ink
    c.draw(
        "text",
        "values",
        mapping,
        steps=steps,
        size=c.text(0.8 if c.data.distinct(x) <= 8 else 0.62),
    )


def _trees(c: Composer, x: str, y: str, clustered: list[str], above: float) -> None:
    mapping: Mapping = {"x": "x", "y": "y", "xend": "xend", "yend": "yend"}
    if "rows" in clustered:
        depth = round(c.data.distinct(x) * 0.16, 2)
        tree = Branches(column=y, side="left", start=0.5, depth=depth)
        c.draw("segment", "dendrogram", mapping, steps=[tree], linewidth=0.3)
        c.scale("y", opposite=True)
    if "columns" in clustered:
        depth = round(c.data.distinct(y) * 0.1, 2)
        tree = Branches(column=x, side="top", start=round(above, 2), depth=depth)
        c.draw("segment", "dendrogram", mapping, steps=[tree], linewidth=0.3)


def _name_rows(c: Composer, y: str, names: str | None) -> None:
    if (rows := c.data.distinct(y)) > _MOST_NAMED:
        c.scale("y", shown=False)
        c.notes.append(f"The {rows:,} rows are too many to name; the table lists them.")
    elif names := c.mapped("label", names):
        c.have(names)
        c.covered.add("label")
        pairs = c.data.frame.drop_duplicates(y)
        labels = pairs[names].astype("object").fillna(pairs[y].astype("object"))
        c.scale("y", breaks=tuple(map(level_text, pairs[y])), labels=tuple(map(level_text, labels)))
        c.titles[y] = c.name(names).removesuffix(" symbol")


def correlation(c: Composer, recipe: recipes.Correlation) -> None:
    columns = tuple(c.number(name) for name in recipe.columns)
    frame = c.data.frame[list(columns)]
    log = recipe.log
    if log is None and recipe.method == "pearson" and all(_needs_log(frame[n]) for n in columns):
        log = True
        c.notes.append("The values are heavily skewed, so log₂(x + 1) is used (or say “no log”).")
    for name in columns if log else ():
        c.add(Derive(name=name, value=call("log2", call("+", col(name), 1))))
    if frame.isna().any(axis=None):
        c.notes.append("Each pair uses the rows that have both values.")
    if recipe.method == "kendall" and len(frame) > 5000:
        raise Refusal("Kendall's correlation is too slow for over 5,000 rows; use Spearman's.")
    group(c, measured=columns)
    c.add(Correlate(columns=columns, method=recipe.method, by=c.by))
    x, y = "variable_1", "variable_2"
    c.keep(call("is_finite", col("r")), "a column does not vary, so r is undefined")
    if recipe.cluster:
        c.add(*(Seriate(column=a, across=b, value="r") for a, b in ((x, y), (y, x))))
    if recipe.triangle != "full":
        places = (call("level", col(name)) for name in (x, y))
        c.add(only(call("<=" if recipe.triangle == "lower" else ">=", *places)))
    symbol = {"pearson": "r", "spearman": "ρ", "kendall": "τ"}[recipe.method]
    c.titles["r"] = f"{recipe.method.title()} {symbol}"
    if c.data["r"].min() < 0.5:
        c.scale("fill", gradient=stops("blue-red"), midpoint=0, low=-1, high=1)
    _tiles(c, x, y, "r", len(columns) <= 12)
    c.coordinates = Coordinates(kind="equal", axis_lines=False)
    c.title = f"{recipe.method.title()} correlation" + " of log₂ values" * bool(log)
    side = min(230, max(110, 50 + 8 * len(columns)))
    c.millimetres = (side + 25, side)


def venn(c: Composer, recipe: recipes.Venn) -> None:
    c.have(*recipe.columns)
    sets = recipe.columns
    if recipe.shape == "long":
        c.require(*recipe.columns)
        sets = tuple(c.data.levels(recipe.columns[1]))
    if not 2 <= len(sets) <= 4:
        raise Refusal(
            f"A Venn diagram shows two to four sets, and there are {len(sets)}. Name some."
        )
    if own := set(c.by) & set(recipe.columns):
        raise Refusal(f"The diagram is made of {listing(own)}, so it cannot be faceted by it.")
    if c.by and recipe.shape == "lists":
        raise Refusal("The rows of these lists do not belong together, so they cannot be faceted.")
    group(c)
    c.add(Overlaps(shape=recipe.shape, columns=recipe.columns, sets=sets, by=c.by))
    rim = [Outlines(sets=sets)]
    at: Mapping = {"x": "x", "y": "y"}
    c.draw(
        "polygon",
        "circles",
        {**at, "fill": "set", "group": "set"},
        steps=rim,
        alpha=0.35,
        color=c.ink,
        linewidth=0.4,
    )
    c.draw("text", "counts", {**at, "label": "count"}, size=c.text(1))
    names: Mapping = {"x": "name_x", "y": "name_y", "label": "set"}
    first = Top(count=1, by=(call("rank"),), within=("set",))
    c.draw("text", "labels", names, steps=[*rim, first], size=c.text(1), fontface="bold")
    c.colors = dict(zip(sets, for_levels(None, len(sets)), strict=True))
    c.covered.add("values")
    c.scale("fill", kind="discrete", shown=False, breaks=sets)
    c.scale("x", kind="continuous", expand=(0.1, 0.1))
    c.coordinates, c.theme = Coordinates(kind="equal", axis_lines=False), c.theme.but(name="void")
    c.title, c.millimetres = "Overlap of the sets", (120, 110)
