"""The plan in a reply: the data steps, and then the plot, in words."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from string import ascii_uppercase

from ocula.ggplot.recipes import NAMES
from ocula.state.figure import Figure, Panel
from ocula.state.figure import steps as s
from ocula.state.figure.expressions import Call, Column, in_words, level_text
from ocula.wording import dimensions, listing

_ROLES = {
    "x": "x",
    "y": "y",
    "fill": "colour",
    "color": "colour",
    "size": "size",
    "shape": "shape",
    "alpha": "opacity",
    "linetype": "line type",
}
_COORDINATES = {"flip": "on its side", "polar": "polar coordinates"}


def plan(figure: Figure, since: Figure | None = None) -> str:
    """Of several panels, only those whose plan is not as it was in `since`."""
    panels = _panels(figure)
    is_lettered = len(panels) > 1
    earlier = _panels(since) if since and is_lettered else []
    lines = [
        f"{heading}{f' {ascii_uppercase[place]}' * is_lettered}: {words}."
        for place, parts in enumerate(panels)
        if [parts] != earlier[place : place + 1]
        for heading, words in parts.items()
    ]
    size = dimensions(round(side, 1) for side in figure.page.millimetres)
    return "\n".join(lines) + f" {size} mm." if lines else ""


def _panels(figure: Figure) -> list[dict[str, str]]:
    return [_parts(panel) for panel in figure.panels if panel.is_drawn]


def _parts(panel: Panel) -> dict[str, str]:
    if scene := panel.picture:
        layers = listing((layer.title for layer in scene.shown), most=5)
        return {"Picture": f"{layers}, of {Path(scene.chosen.source).name}"}
    *prepared, drawn = panel.program.plan or ("generated code",) if panel.program else ("",)
    steps = "; ".join([*_steps(panel.steps), *prepared]) or "the table as it is"
    return {"Data": steps, "Plot": drawn or "; ".join(_plot(panel))}


def _steps(steps: tuple[s.Step, ...]) -> Iterator[str]:
    """One formula that replaces many columns in turn is given once."""

    def pattern(step: s.Step) -> object:
        return _step(step).replace(step.name, "") if isinstance(step, s.Derive) else step

    for _, alike in groupby(steps, pattern):
        said = list(filter(None, map(_step, alike)))
        yield from (
            said if len(said) < 4 else [f"{said[0]}, and so for {len(said) - 1} more columns"]
        )


def _each(columns: tuple[str, ...]) -> str:
    return f" for each {listing(columns)}" if columns else ""


def _step(step: s.Step) -> str:
    """Empty for a step that only arranges the drawing."""
    match step:
        case s.Filter():
            return f"keep rows where {in_words(step.keep)}"
        case s.Derive():
            return f"{step.name} = {in_words(step.value)}{_each(step.by)}"
        case s.Categorize():
            cases = [f"{case.label} if {in_words(case.when)}" for case in step.cases]
            cases += [f"otherwise {step.otherwise}"] * bool(step.otherwise)
            return f"{step.name} is {', '.join(cases[:6])}{', …' * (len(cases) > 6)}"
        case s.Recode():
            pairs = (f"{level_text(old)} as {new}" for old, new in step.labels)
            return f"recode {step.column} {listing(pairs, most=6)}"
        case s.Rename():
            return f"rename {step.column} to {step.name}"
        case s.Summarize():
            return listing(map(in_words, step.values.values()), most=6) + _each(step.by)
        case s.Lengthen():
            return (
                f"stack {listing(step.columns, most=4)} into {step.names_to} and {step.values_to}"
            )
        case s.Widen():
            return f"spread {step.values_from} by {step.names_from}"
        case s.Sort() if all(isinstance(key, Column) for key in step.by):
            return f"sort by {listing(map(in_words, step.by))}{', descending' * step.descending}"
        case s.Top():
            what = f"values of {step.of}" if step.of else "rows"
            end = "largest" if step.largest else "smallest"
            return (
                f"the {step.count} {what} with the {end} {in_words(step.by[0])}{_each(step.within)}"
            )
        case s.Join():
            return f"join {step.sheet or Path(step.source).name} on {step.left}"
        case s.Order(by=Call() as by):
            return f"order {step.column} by {in_words(by)}{', descending' * step.descending}"
    return _method(step)


def _method(step: s.Step) -> str:
    match step:
        case s.Cluster():
            return f"{step.count} clusters of {listing(step.columns, most=4)} (Ward)"
        case s.Genome():
            return f"lay each {step.chromosome} end to end"
        case s.Seriate():
            return f"cluster {step.column} by {step.value}"
        case s.Components():
            of = step.long[2] if step.long else listing(step.columns, most=4)
            return f"principal components of {of}"
        case s.Correlate():
            return f"{step.method.title()} correlations of {listing(step.columns, most=4)}"
        case s.KaplanMeier():
            return f"Kaplan–Meier estimate over {step.time}{_each(step.by)}"
        case s.Overlaps():
            return f"count the overlaps of {listing(step.sets)}"
    return ""


def _plot(panel: Panel) -> Iterator[str]:
    shown: dict[str, str] = {}
    for layer in panel.layers:
        for aesthetic, column in layer.mapping.items():
            if aesthetic in _ROLES and aesthetic in panel.scales:
                transform = panel.scales[aesthetic].transform
                scale = f" ({transform})" if transform not in (None, "linear", "reverse") else ""
                shown.setdefault(_ROLES[aesthetic], column + scale)
    kind = NAMES[panel.intent.recipe.kind] if panel.intent.recipe else "plot"
    if kind == NAMES["venn"]:
        shown = {}
    if panel.coordinates.kind == "flip":
        shown = {{"x": "y", "y": "x"}.get(role, role): column for role, column in shown.items()}
    mapped = ", ".join(f"{role} = {column}" for role, column in shown.items())
    yield f"{kind} with {mapped}" if mapped else kind
    yield listing(dict.fromkeys(layer.part.replace("_", " ") for layer in panel.layers))
    if panel.facets:
        yield f"facets by {listing(panel.facets.by)}"
    if panel.coordinates.kind in _COORDINATES:
        yield _COORDINATES[panel.coordinates.kind]
    yield f"{panel.theme.name} theme"
