"""Draws a figure, checks what was drawn, and draws it again until no repair is left to try."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing, Plate
from ocula.ggplot.checks import review
from ocula.ggplot.recipes import compose
from ocula.ggplot.running import export, render
from ocula.ggplot.script import compile_script
from ocula.state.figure import Figure
from ocula.state.figure.steps import PLACEMENT

_MOST_DRAWINGS = 5


def draw(
    figure: Figure, workspace: Workspace, preview: bool = False, plates: Sequence[Plate] = ()
) -> Drawing:
    """`plates` has one for each panel that is a picture."""
    # The page, the background or the data itself may have changed since the last action.
    stated = {one for panel in figure.panels for one in panel.defaults.warnings}
    figure = compose(figure, workspace)
    notes = [note for panel in figure.panels for note in panel.defaults.notes]
    for left in reversed(range(_MOST_DRAWINGS)):
        script = compile_script(figure, workspace, plates=plates)
        png, measured = render(script, figure, preview, workspace.settings)
        found = review(figure, measured)
        if found.repaired == figure or not left:
            break
        figure, notes = found.repaired, notes + found.repairs

    def write(folder: Path) -> dict[str, Path]:
        script = compile_script(figure, workspace, _free_stem(figure, folder), plates)
        return export(script, figure, png, folder, workspace.settings)

    warnings = [one for panel in figure.panels for one in panel.defaults.warnings]
    warnings += [one for plate in plates for one in plate.warnings]
    return Drawing(
        figure,
        png,
        write,
        notes=list(dict.fromkeys(notes)),
        warnings=[one for one in warnings if one not in stated] + found.warnings,
        values=_test_results(measured),
        resolved={"versions": dict(zip(measured["packages"], measured["versions"], strict=True))}
        | {"ranges": [dict(plot["ranges"]) for plot in measured["plots"]]}
        | _built_layers(figure, measured),
    )


def _built_layers(figure: Figure, measured: dict[str, Any]) -> dict[str, Any]:
    """Only R knows the layers of generated code."""
    if not figure.program:
        return {}
    plots = measured["plots"]
    own = plots[figure.layout.place :][:1] if figure.layout.others else plots
    layers = [
        {
            "geom": layer["geom"][0],
            "mapping": {
                a.replace("colour", "color"): c[0] for a, c in dict(layer["mapping"]).items()
            },
            "columns": {a: c for a, c in dict(layer["columns"]).items() if a in ("x", "y")},
            "is_flipped": plot["flipped"][0],
        }
        for plot in own
        for layer in plot["layers"]
    ]
    return {"layers": layers}


def _free_stem(figure: Figure, folder: Path) -> str:
    """A figure's files never replace a table that it was drawn from."""
    sources = (Path(source).resolve() for source in figure.sources)
    beside = [source.name for source in sources if source.parent == folder.resolve()]
    stems = ("figure", *(f"figure{number}" for number in range(2, len(beside) + 2)))
    return next(stem for stem in stems if not any(name.startswith(f"{stem}_") for name in beside))


def _test_results(measured: dict[str, Any]) -> dict[str, Any]:
    tests = [
        {name: value for name, value in row.items() if name not in PLACEMENT}
        for table in measured["tests"]
        for row in table
    ]
    if len(tests) == 1:
        return {"tests": tests, "p": tests[0]["p"]}
    return {"tests": tests} if tests else {}
