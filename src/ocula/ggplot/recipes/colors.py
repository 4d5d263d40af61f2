"""The legends: a colour, shape or size for each value, with what the user chose put first."""

from typing import Any

from ocula.errors import Refusal
from ocula.ggplot.recipes.composer import Composer
from ocula.ggplot.recipes.palettes import SAFE, for_levels, spread, stops
from ocula.state.colors import lightness
from ocula.state.figure import Expression, Value, call, col
from ocula.state.figure.grammar import Aesthetic, Scale

MAX_KEYS = 40
_MOST_COLORS = 2000
_SHAPES = (
    "circle", "triangle", "square", "diamond", "plus", "cross", "asterisk", "circle open",
    "triangle open", "square open", "diamond open",
)  # fmt: skip
_LINE_TYPES = ("solid", "dashed", "dotted", "dotdash", "longdash", "twodash")


def level_colors(c: Composer, column: str, levels: list[str] | None = None) -> dict[str, str]:
    asked = c.intent.colors
    levels = levels or list(c.data.levels(column))
    if len(levels) > _MOST_COLORS:
        raise Refusal(f"{column} has {len(levels):,} different values, too many for a colour each.")
    known, colors = levels, list(asked.sequence)
    if colors and "sequence" not in c.covered:
        colors = colors if len(colors) >= len(levels) else spread(asked.sequence, len(levels))
    elif not asked.palette and set(levels) <= c.colors.keys():
        colors = [c.colors[level] for level in levels]
    else:
        known = _before_filters(c, column, levels)
        colors = for_levels(asked.palette, len(known))
        if not asked.palette and not asked.levels and len(known) <= 12:
            c.notes.append("The colours are safe for colour-blind readers.")
    colors = colors[: len(known)][::-1] if asked.reverse else colors
    chosen = dict(zip(known, colors, strict=False))
    own = {c.intent.relabelled.get(level, level): color for level, color in asked.levels.items()}
    return {level: own.get(level, chosen[level]) for level in levels}


def _before_filters(c: Composer, column: str, levels: list[str]) -> list[str]:
    """A category keeps its colour when others are filtered out or put before it."""
    source = c.after(count=0)
    if column in source and source.distinct(column) <= 8 and c.intent.colors.palette is None:
        every = list(source.levels(column))
        return every if set(levels) <= set(every) else levels
    return levels


def ink_on(c: Composer, column: str) -> Expression:
    """White or black, whichever reads on each category's colour."""
    dark = [level for level, color in level_colors(c, column).items() if lightness(color) < 0.5]
    if not dark:
        return Value(value="black")
    return call("if_else", call("in", col(column), *dark), "white", "black")


def legends(c: Composer) -> None:
    aesthetics: tuple[Aesthetic, ...] = ("fill", "color", "size", "shape", "alpha", "linetype")
    shared = c.scales.get("color", Scale())
    tiled = any(layer.part == "tiles" for layer in c.layers)
    for aesthetic in aesthetics:
        column = next(
            (one.mapping[aesthetic] for one in c.layers if aesthetic in one.mapping), None
        )
        if column is None:
            c.scales.pop(aesthetic, None)
            continue
        own = c.scales.get(aesthetic, shared if aesthetic == "fill" and not tiled else Scale())
        role: Any = "color" if aesthetic == "fill" else aesthetic
        annotation = tiled and aesthetic == "color"
        asked = {} if annotation else c.asked(role).model_dump(exclude_none=True)
        is_levels = own.kind == "discrete" or c.data.types[column] in ("text", "boolean")
        settings = (
            _keyed(c, aesthetic, column, own) if is_levels else _graded(c, aesthetic, column, own)
        )
        if tiled and annotation and is_levels:
            levels = list(settings["values"])
            settings["values"] = dict(
                zip(levels, for_levels(None, len(levels) + 1)[1:], strict=True)
            )
            settings["values"] |= {k: v for k, v in c.intent.colors.levels.items() if k in levels}
        title = own.title or c.name(column)
        c.scales[aesthetic] = own.but(**{"title": title} | settings | asked)


def _keyed(c: Composer, aesthetic: Aesthetic, column: str, own: Scale) -> dict[str, Any]:
    levels = list(map(str, own.breaks or c.data.levels(column)))
    settings: dict[str, Any] = {"kind": "discrete", "breaks": None}
    if aesthetic in ("fill", "color"):
        settings["values"] = level_colors(c, column, levels)
    elif aesthetic in ("shape", "linetype"):
        marks = _SHAPES if aesthetic == "shape" else _LINE_TYPES
        if len(levels) > len(marks):
            raise Refusal(
                f"{column} has {len(levels):,} values,"
                f" and only {len(marks)} {aesthetic}s can be told apart."
            )
        settings["values"] = dict(zip(levels, marks, strict=False))
    else:
        least, most = (c.mark(1), c.mark(3.5)) if aesthetic == "size" else (0.25, 1)
        steps = (least + (most - least) * (i + 1) / len(levels) for i in range(len(levels)))
        settings["values"] = {
            level: round(step, 2) for level, step in zip(levels, steps, strict=True)
        }
    given = c.after(count=len(c.intent.steps))
    if (
        len(levels) > MAX_KEYS
        and given.types.get(column) in ("number", "date")
        and own.shown is None
    ):
        raise Refusal(f"{column} has {len(levels):,} values, too many for groups. Bin it first.")
    on_axis = any(
        layer.mapping.get(axis) == column and c.scales.get(axis, Scale()).kind == "discrete"
        for layer in c.layers
        for axis in ("x", "y")
    )
    asked_for = c.intent.theme.legend not in (None, "none") or c.intent.counts_in == "legend"
    if len(levels) > MAX_KEYS and own.shown is None:
        settings["shown"] = False
        c.notes.append(f"{column} has too many values for a legend.")
    elif on_axis and not asked_for and c.asked("color").title is None:
        settings["shown"] = False
    elif len(levels) > 14 and own.shown is not False:
        c.millimetres = (max(c.millimetres[0], 170), max(c.millimetres[1], 130))
    if c.wants("counts") and c.intent.counts_in == "legend" and column in c.data:
        counts = level_counts(c, column)
        settings |= {
            "breaks": levels,
            "labels": [f"{n} (n = {counts.get(n, 0):,})" for n in levels],
        }
        c.covered.add("counts")
    return settings


def level_counts(c: Composer, column: str) -> dict[str, int]:
    """The rows of each category, before they were summarised."""
    kinds = [step.step for step in c.steps]
    own = len(c.intent.steps)
    data = c.after(count=kinds.index("summarize", own)) if "summarize" in kinds[own:] else c.data
    counts = data[column].value_counts()
    return {name: int(counts[value]) for name, value in data.levels(column).items()}


def _graded(c: Composer, aesthetic: Aesthetic, column: str, own: Scale) -> dict[str, Any]:
    asked, kind = c.intent.colors, c.data.types[column]
    settings: dict[str, Any] = {"kind": "date" if kind == "date" else "continuous"}
    if kind == "date":
        settings["timed"] = c.data.is_timed(column)
    if aesthetic in ("shape", "linetype"):
        raise Refusal(f"{column} is a measurement, and a {aesthetic} needs categories.")
    role: Any = "color" if aesthetic == "fill" else aesthetic
    transform = c.asked(role).transform
    if transform is None and c.data.is_skewed(column) and own.midpoint is None:
        settings["transform"] = "log10"
        c.notes.append(f"{column} is heavily skewed, so its legend is on a log scale.")
    elif transform in ("log10", "log2", "sqrt") and own.midpoint is not None:
        raise Refusal(
            f"{column} lies on both sides of zero, which a {transform} scale cannot show."
        )
    elif transform in ("log10", "log2") and (lost := c.data.count(call("<=", col(column), 0))):
        c.warnings.append(
            f"{column} is zero or negative in {lost:,} rows, which a log scale cannot show."
        )
    if aesthetic == "size":
        factor = next((s.factor for s in c.intent.styles.values() if s.factor), 1)
        low, high = own.sizes or (c.mark(0.6), c.mark(5 if len(c.data) < 1000 else 3))
        return settings | {"sizes": (low * factor, high * factor)}
    if aesthetic == "alpha":
        return settings
    midpoint, gradient = own.midpoint, own.gradient
    # White in the middle would hide a point, though not a tile among others.
    diverging = stops(
        "blue-red" if any(one.geom == "tile" for one in c.layers) else "blue-grey-red"
    )
    if gradient is None and kind == "number" and "fold change" in c.name(column):
        midpoint, gradient = 0, diverging
    if asked.sequence:
        gradient = asked.sequence if len(asked.sequence) > 1 else ("#ffffff", *asked.sequence)
    elif asked.palette and asked.palette != SAFE:
        gradient = stops(asked.palette)
    if asked.midpoint is not None:
        midpoint, gradient = asked.midpoint, gradient or diverging
    gradient = gradient or stops("viridis")
    return settings | {
        "gradient": gradient[::-1] if asked.reverse else gradient,
        "midpoint": midpoint,
    }
