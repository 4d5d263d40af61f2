"""Plots with a point for each row: scatter, PCA and QQ."""

from typing import Any

from ocula.errors import Refusal
from ocula.ggplot.recipes import statistics
from ocula.ggplot.recipes.axes import discrete, group, is_discrete, measure, order, place_series
from ocula.ggplot.recipes.composer import Composer, Mapping, present
from ocula.ggplot.recipes.labels import Picked, Ranking, highlight, label, pick
from ocula.ggplot.recipes.matrices import logged, most_variable
from ocula.ggplot.recipes.palettes import BLUE
from ocula.ggplot.recipes.significance import mark_capped, minus_log_p
from ocula.state.figure import call, col, recipes
from ocula.state.figure.grammar import Position
from ocula.state.figure.steps import Components, Derive, Sort, Step, Summarize
from ocula.wording import listing, plural

_CROWDING = ((60, 2.4, 0.9), (400, 1.9, 0.8), (3000, 1.3, 0.6), (50_000, 0.9, 0.5))


def point_look(c: Composer) -> dict[str, Any]:
    rows = len(c.data)
    size, alpha = next(((s, a) for most, s, a in _CROWDING if rows <= most), (0.4, 0.25))
    if rows > 400 and "points" not in c.intent.styles:
        c.notes.append("The points are many, so they are small and translucent.")
    return {"size": c.mark(size), "alpha": alpha, "shape": "circle small"}


def encodings(c: Composer, color: str | None, *measured: str | None) -> Mapping:
    """Colour, size, shape and opacity of points, with their categories put in order."""
    size, shape, alpha = c.mapped("size"), c.mapped("shape"), c.mapped("alpha")
    c.have(color, size, shape, alpha)
    c.require(size, alpha)
    measured = (*measured, *(name for name in (size, alpha) if name and c.data.is_number(name)))
    group(c, shape, measured=measured)
    for name in present(color, size, alpha):
        if is_discrete(c, name) and name not in measured:
            order(c, name)
    if color and (missing := int(c.data[color].isna().sum())):
        c.notes.append(f"{plural(missing, 'point')} with no {color} are grey.")
    return {"color": color, "size": size, "shape": shape, "alpha": alpha}


def groups_of(c: Composer, color: str | None) -> str | None:
    return color if color and c.data.types[color] in ("text", "boolean") else None


def _cloud(c: Composer, x: str, y: str, picked: Picked, names: str | None = None) -> None:
    color = place_series(c, c.mapped("color"), x, c.mapped("shape"))
    axes: dict[Any, str] = {"x": x, "y": y}
    categorical = [axis for axis, name in axes.items() if c.data.types[name] in ("text", "boolean")]
    for axis in categorical:
        c.require(axes[axis])
        order(c, axes[axis], call("mean", col(y)) if "y" not in categorical else None)
        discrete(c, axis, axes[axis])
    looks = encodings(c, color, *(name for axis, name in axes.items() if axis not in categorical))
    at: Mapping = {"x": x, "y": y}
    groups, look = groups_of(c, color), point_look(c)
    marked = c.wants("labels") or picked.highlights  # these must find each point in its place
    crowded = categorical == ["x"] and c.data.repeats([x]) and not marked
    jitter = Position(kind="jitter", jitter=0.15) if crowded else None
    if c.wants("lines"):
        joined = c.mapped("group") or groups
        c.draw("line", "lines", {**at, "color": groups, "group": joined}, color=BLUE, alpha=0.6)
    c.draw("point", "points", at | looks, position=jitter, color=BLUE, **look)
    if c.wants("rug"):
        c.draw("rug", "rug", {**at, "color": groups}, alpha=0.4, linewidth=0.2, legend=False)
    if not categorical:
        if c.wants("contours"):
            c.draw("density_2d", "contours", {**at, "color": groups}, color=c.ink, linewidth=0.3)
        if c.wants("ellipses"):
            _ellipses(c, at, groups)
        statistics.fit(c, x, y, groups)
        statistics.correlation(c, x, y, groups)
    highlight(c, picked, at, look["size"] * 1.4)
    by = col(y) if "y" not in categorical else call("rank")
    label(c, picked, at, Ranking((by,), y), column=names)


def _ellipses(c: Composer, at: Mapping, groups: str | None) -> None:
    steps = statistics.groups_over(c, 3, present(groups, *c.by))
    if not (rows := len(c.after(*steps))):
        raise Refusal("An ellipse needs a group of four points or more.")
    if rows < len(c.data):
        c.warnings.append("Groups of fewer than four points have no ellipse.")
    c.captions.append("Ellipses hold 95% of a fitted normal distribution")
    own = steps if rows < len(c.data) else []
    c.draw("ellipse", "ellipses", {**at, "color": groups}, steps=own, linewidth=0.4, legend=False)


def scatter(c: Composer, _: recipes.Scatter) -> None:
    x, y = c.mapped("x"), c.mapped("y")
    if x is None or y is None:
        raise Refusal("A scatter plot needs a column on each axis.")
    c.have(x, y)
    picked = pick(c)
    axes: dict[Any, str] = {"x": x, "y": y}
    for axis, name in axes.items():
        if c.data.types[name] in ("number", "date"):
            measure(c, axis, name)
    c.title = f"{c.name(y)} against {c.phrase(x)}"
    _cloud(c, x, y, picked)


def pca(c: Composer, recipe: recipes.Pca) -> None:
    names = None
    if recipe.long:
        names, feature, value = recipe.long
        value = logged(c, value, recipe.log)
        most_variable(c, feature, value, recipe.top or 500, recipe.top is None)
        others = (name for name in c.data.named() if name not in (names, feature, value))
        keep = tuple(name for name in others if c.data.is_constant(name, names))
        step = Components(long=(names, feature, value), keep=keep, scale=bool(recipe.scale))
        if c.data[value].hasnans:
            c.warnings.append(f"Left out each {feature} that is missing from some {names}.")
    else:
        c.require(*recipe.columns)
        for name in recipe.columns if recipe.log else ():
            c.add(Derive(name=name, value=call("log2", call("+", col(name), 1))))
        step = Components(columns=recipe.columns, scale=recipe.scale is not False)
        scaled = "each scaled to unit variance" if step.scale else "unscaled"
        c.notes.append(f"The components are of {listing(recipe.columns, most=8)}, {scaled}.")
    shares = c.after(step).frame.attrs["variance"][:10]
    if not all(1 <= number <= len(shares) for number in recipe.components):
        raise Refusal(f"There are only the components 1 to {len(shares)} to plot.")
    c.add(step)
    picked = pick(c)
    x, y = (c.mapped(a) or f"PC{n}" for a, n in zip(("x", "y"), recipe.components, strict=True))  # type: ignore[arg-type]
    c.titles |= {f"PC{n}": f"PC{n} ({share:.1%} of variance)" for n, share in enumerate(shares, 1)}
    measure(c, "x", c.number(x), log=False)
    measure(c, "y", c.number(y), log=False)
    c.title = "Principal component analysis"
    if names and len(c.data) <= 24 and not c.mapped("color") and "labels" not in c.intent.parts:
        c.intent = c.intent.but(parts=c.intent.parts | {"labels": True})
    _cloud(c, x, y, picked, names)


def qq(c: Composer, recipe: recipes.Quantiles) -> None:
    column, color = c.number(recipe.column), c.mapped("color")
    uniform = recipe.against == "uniform"
    y = minus_log_p(c, column) if uniform else column
    measure(c, "y", y, log=False)
    picked = pick(c)
    group(c, color, measured=(column,))
    keys = present(color, *c.by)
    c.add(Sort(by=(col(y),), descending=uniform))
    share = call("/", call("-", call("rank"), 0.5), call("count"))
    at: Mapping
    if uniform:
        x = c.derive("expected", call("negate", call("log10", share)), "Expected −log₁₀ p", keys)
        c.scale("y", title=f"Observed {c.name(y)}")
        c.title = f"QQ plot of {column}"
        _null_band(c, x, keys)
        c.draw(
            "abline", "reference_lines", {}, slope=1, intercept=0, linewidth=0.4, color="#888888"
        )
    else:
        x = c.derive("theoretical", call("qnorm", share), "Normal quantile", keys)
        c.title = f"Normal QQ plot of {c.phrase(column)}"
        low, high = (call("quantile", col(y), part) for part in (0.25, 0.75))
        slope = call("/", call("-", high, low), 1.349)
        line = c.derive(
            "line", call("+", call("/", call("+", low, high), 2), call("*", slope, col(x))), by=keys
        )
    at = {"x": x, "y": y}
    measure(c, "x", x, log=False)
    look: dict[str, Any] = {"size": c.mark(1.3), "alpha": 0.8, "shape": "circle small"}
    c.draw("point", "points", {**at, "color": color}, color=BLUE, **look)
    if uniform:
        mark_capped(c, column, at)
    else:
        c.draw(
            "line",
            "reference_lines",
            {"x": x, "y": line, "color": color},
            linewidth=0.4,
            legend=False,
        )
        c.captions.append("The line passes through the quartiles")
    highlight(c, picked, at, c.mark(2))
    label(c, picked, at, Ranking((col(y),), "significance" if uniform else y))


def _null_band(c: Composer, x: str, keys: tuple[str, ...]) -> None:
    from scipy.special import chdtri

    p = c.data[c.intent.recipe.column]  # type: ignore[union-attr]
    if p.max() < 0.5:
        c.warnings.append(
            f"No p-value is above {p.max():.2g}, so the table looks filtered by significance."
            " A QQ plot needs all the tests: this one overstates the signal."
        )
    elif not keys:
        c.subtitle = f"Genomic inflation λ = {chdtri(1, p.median()) / chdtri(1, 0.5):.3f}"
    if not c.wants("band", not keys):
        return
    lower, upper, rank, rest, step = map(c.data.fresh, ("lower", "upper", "rank", "rest", "step"))
    firsts = {name: call("first", col(name)) for name in (x, rank, rest)}
    steps: list[Step] = [
        Derive(name=rank, value=call("rank"), by=keys),
        Derive(name=rest, value=call("+", call("-", call("count"), col(rank)), 1), by=keys),
        Derive(name=step, value=call("round", col(x), 2)),
        Summarize(by=(*keys, step), values=firsts),
    ]
    for name, share in ((lower, 0.975), (upper, 0.025)):
        end = call("qbeta", share, col(rank), col(rest))
        steps.append(Derive(name=name, value=call("negate", call("log10", end))))
    mapping: Mapping = {
        "x": x,
        "ymin": lower,
        "ymax": upper,
        "group": c.mapped("color"),
    }
    c.draw("ribbon", "band", mapping, steps=steps, fill="#888888", alpha=0.25)
    c.captions.append("Band: 95% interval when no test has an effect")
