"""What can be added to any plot, and owning up to what a plot cannot show."""

import math
from typing import Any

from ocula.errors import Refusal
from ocula.ggplot.recipes.axes import is_log
from ocula.ggplot.recipes.colors import level_counts
from ocula.ggplot.recipes.composer import Composer, Mapping
from ocula.ggplot.recipes.kinds import MAIN_PARTS, NAMES
from ocula.state.figure import call, col
from ocula.state.figure.expressions import in_words
from ocula.state.figure.grammar import Aesthetic, Scale, Tally
from ocula.state.figure.intent import ReferenceLine
from ocula.state.figure.steps import ESTIMATES, Filter, Summarize
from ocula.wording import listing, number

_BENDABLE = ("bar", "means", "line", "scatter", "histogram", "density", "box", "violin", "strip")
_ROLE_WORDS = {"color": "colour", "alpha": "opacity", "linetype": "line type"}


def shown(c: Composer, *aesthetics: Aesthetic) -> str | None:
    return next((one.mapping[a] for one in c.layers for a in aesthetics if a in one.mapping), None)


def overlay(c: Composer) -> None:
    if c.coordinates.kind != "pie":
        for line in c.intent.lines:
            _reference_line(c, line)
    for text in c.intent.texts:
        _check_place(c, "x", text.x)
        _check_place(c, "y", text.y)
        across, up = (text.y, text.x) if c.flipped else (text.x, text.y)
        hjust, vjust = ({"start": 0, "end": 1}.get(str(place), 0.5) for place in (across, up))
        c.draw(
            "text",
            "text",
            {},
            x=text.x,
            y=text.y,
            label=text.text,
            hjust=hjust,
            vjust=vjust,
            size=c.text(0.9),
        )
    for layer in c.intent.layers:
        axes: Mapping = {"x": shown(c, "x"), "y": shown(c, "y")}
        c.have(*layer.mapping.values())
        mapping = {**axes, **layer.mapping}
        if not (mapping["x"] and (mapping["y"] or "ymin" in mapping)):
            raise Refusal(f"A layer of {layer.geom} needs a column on each axis; name them.")
        if any(isinstance(step, ESTIMATES) for step in c.steps):
            raise Refusal("This plot shows estimates, not rows, so it takes no further layers.")
        # Along categories, ggplot2 would join each point only to itself.
        joined = layer.geom in ("line", "path", "step", "area", "ribbon")
        mapping["group"] = mapping.get("group") or (mapping.get("color") if joined else None)
        c.draw(layer.geom, "extra", mapping, group=1 if joined else None, **layer.parameters)  # type: ignore[arg-type]
    _tally(c)
    kept = " and ".join(in_words(step.keep) for step in c.intent.steps if isinstance(step, Filter))
    if kept:
        c.captions.append(f"Rows where {kept}" if len(kept) <= 100 else "Selected rows")
    if c.intent.polar and c.coordinates.kind in ("cartesian", "flip"):
        if not (c.intent.recipe and c.intent.recipe.kind in _BENDABLE):
            raise Refusal("This kind of plot cannot be bent into a circle.")
        c.coordinates = c.coordinates.but(kind="polar", hole=0.1, axis_lines=False)
        c.theme = c.theme.but(name="minimal")


def _check_place(c: Composer, axis: Aesthetic, at: float | str) -> None:
    if isinstance(at, str):
        return
    if c.coordinates.kind == "pie" or c.scales.get(axis, Scale()).kind == "date":
        raise Refusal(f"The {axis} axis of this plot has no {number(at)}.")
    if at <= 0 and is_log(c, axis):
        raise Refusal(f"A log axis has no {number(at)}.")


def _reference_line(c: Composer, line: ReferenceLine) -> None:
    style = line.style
    look: dict[str, Any] = {
        "color": style.color or "#555555",
        "linetype": style.line_type or "dashed",
        "linewidth": 0.4,
    }
    if line.axis == "diagonal":
        c.draw("abline", "reference_lines", {}, slope=1, intercept=0, **look)
        return
    axis, other = ("x", "y") if line.axis == "x" else ("y", "x")
    geom: Any = "vline" if axis == "x" else "hline"
    intercept: Any = f"{axis}intercept"
    place: dict[Any, Any] = {axis: line.at, other: "end"}
    mapping: dict[Any, Any] = {}
    options: dict[str, Any] = {}
    if isinstance(line.at, str):
        column, kinds = c.mapped(line.axis) or shown(c, line.axis), [step.step for step in c.steps]
        own = len(c.intent.steps)
        after = kinds.index("summarize", own) if "summarize" in kinds[own:] else None
        data = c.data if after is None or not c.mapped(line.axis) else c.after(count=after)
        if column is None or column not in data or not data.is_number(column):
            raise Refusal(f"That axis has no numbers to take the {line.at} of.")
        name = data.fresh(line.at)
        step = Summarize(by=c.by, values={name: call(line.at, col(column))})
        options, mapping = (
            {"after": None if data is c.data else after, "steps": [step]},
            {axis: name},
        )
        c.captions.append(f"Line: {line.at} of {c.phrase(column)}")
        c.draw(geom, "reference_lines", {intercept: name}, **options, **look)
    else:
        _check_place(c, line.axis, line.at)
        at: dict[str, Any] = {intercept: line.at}
        c.draw(geom, "reference_lines", {}, **at, **look)
    if line.label:
        upright = (axis == "x") != c.flipped
        options |= {"angle": 90 if upright else None, "color": look["color"], "size": c.text()}
        c.draw(
            "text",
            "reference_lines",
            mapping,
            label=line.label,
            hjust=1,
            vjust=-0.5,
            **place,
            **options,
        )


def _tally(c: Composer) -> None:
    place = c.intent.counts_in
    drawn = "counts" in c.covered or any(layer.part == "counts" for layer in c.layers)
    if c.tally or not c.wants("counts") or place == "legend" or (drawn and place is None):
        return
    columns = (shown(c, "fill", "color"), shown(c, "x"), shown(c, "y"))
    grouped = (n for n in columns if n and n in c.data and c.data.types[n] == "text")
    column = next((name for name in grouped if c.data.distinct(name) <= 12), None)
    counts = level_counts(c, column) if column else {"n =": len(c.data)}
    text = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    c.tally = Tally(column=column or "", levels=tuple(counts), place=place or "subtitle", text=text)


def settle_axes(c: Composer) -> None:
    """Puts the user's settings over the recipe's."""
    for axis in ("x", "y"):
        own, asked = c.scales.get(axis, Scale()), c.asked(axis)
        changes = asked.model_dump(exclude_none=True)
        numeric = changes.keys() & {"low", "high", "breaks", "interval", "percent", "transform"}
        if own.kind == "discrete" and asked.transform == "reverse":
            changes["transform"] = None if own.transform else "reverse"
        elif numeric and own.kind != "continuous" and asked.transform != "linear":
            c.absent.append(f"The {axis} axis of this plot does not show numbers.")
            changes = {name: value for name, value in changes.items() if name not in numeric}
        if asked.breaks or asked.interval:
            own = own.but(breaks=None, labels=None)
        c.scales[axis] = scale = own.but(**changes)
        if scale.transform in ("log10", "log2", "symlog", "sqrt"):
            _check_transform(c, axis, own)
        ends = [end for end in (asked.low, asked.high) if end is not None]
        if is_log(c, axis):
            if any(end < 0 for end in ends) or asked.high == 0:
                raise Refusal("A log axis cannot reach zero or below.")
            c.scales[axis] = scale.but(low=scale.low or None)
        column = shown(c, axis)
        if own.kind == "continuous" and column and column in c.data and c.data.is_number(column):
            values = c.data[column]
            if asked.interval and (values.max() - values.min()) / asked.interval > 200:
                raise Refusal(f"A tick every {number(asked.interval)} would make over 200 ticks.")
            low = -math.inf if asked.low is None else asked.low
            high = math.inf if asked.high is None else asked.high
            if outside := int(((values < low) | (values > high)).sum()):
                c.warnings.append(
                    f"{outside:,} of {len(values):,} values of {column} lie beyond the axis limits."
                )


def _check_transform(c: Composer, axis: Aesthetic, own: Scale) -> None:
    """ggplot2 transforms before it stacks, and starts a bar at 1 on a log axis."""
    piled = (
        (one.geom == "area" and "fill" in one.mapping)
        or (one.position and one.position.kind == "stack")
        for one in c.layers
    )
    if axis == "y" and any(piled):
        raise Refusal("Stacked values add up only on a linear axis. Put them side by side first.")
    if is_log(c, axis) and own.low == 0:
        raise Refusal("This axis starts at zero, which a log scale cannot show.")
    if is_log(c, axis) and any(one.geom == "col" for one in c.layers) and own.kind == "continuous":
        c.notes.append("On a log axis, bars start at 1.")


def own_up(c: Composer, kind: str) -> None:
    plot, intent = f"This {NAMES[kind]}", c.intent
    drawn = {layer.part for layer in c.layers} | c.covered | ({"counts"} if c.tally else set())
    for part, wanted in intent.parts.items():
        if wanted and part not in drawn and not c.absent:
            c.absent.append(f"{plot} cannot show {part.replace('_', ' ')}.")
    for part, style in intent.styles.items():
        fields = style.model_dump(exclude_none=True)
        lost = [name.replace("_", " ") for name in fields if f"{part}.{name}" not in c.covered]
        if lost and (part in c.covered or any(layer.part == part for layer in c.layers)):
            c.absent.append(f"The {part.replace('_', ' ')} have no {listing(lost, 'or')} to set.")
    used = {column for layer in c.layers for column in layer.mapping.values()}
    painted = intent.styles.get(MAIN_PARTS[kind])
    for role, column in intent.mapping.items():
        hidden = role == "label" and intent.parts.get("labels") is False
        overruled = painted and getattr(painted, {"alpha": "opacity"}.get(role, role), None)
        aesthetics = ("fill", "color") if role == "color" else (role,)
        as_asked = any(layer.mapping.get(a) == column for layer in c.layers for a in aesthetics)  # type: ignore[call-overload]
        as_asked |= role in ("x", "y") or (role in ("group", "label") and column in used)
        if column and not (as_asked or role in c.covered or hidden or overruled):
            c.absent.append(f"{plot} cannot show {column} as {_ROLE_WORDS.get(role, role)}.")
    if intent.error_columns and "error_columns" not in c.covered:
        named = listing(intent.error_columns)
        c.absent.append(f"Error bars from {named} need bars or lines with one row for each group.")
    colors = intent.colors
    if (colors.palette or colors.sequence) and not shown(c, "fill", "color") and not painted:
        c.absent.append("No column is shown as colour yet; say which to colour by.")
    if intent.flipped and not c.flipped:
        c.absent.append(f"{plot} cannot be laid on its side.")
    c.warnings += [f"This plot has no columns for the filter {one}." for one in c.unapplied]
