"""Is everything there? Rows, facets, labels and characters."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ocula.ggplot.checks.finding import Finding
from ocula.ggplot.checks.measurements import Plot
from ocula.ggplot.recipes import MAIN_PARTS
from ocula.state.figure import Figure, Panel
from ocula.wording import listing, plural

_GENERIC_FONTS = ("sans", "serif", "mono", "sans-serif", "monospace")


def empty_facets(plot: Plot, panel: Panel) -> Iterator[Finding]:
    main = MAIN_PARTS[panel.intent.recipe.kind] if panel.intent.recipe else None
    layers = list(zip(panel.layers, plot.marks, strict=not panel.program))
    counts = [marks for layer, marks in layers if layer.part in (main, "points")] or plot.marks
    empty = [name for name, *marks in zip(plot.facets, *counts, strict=True) if not any(marks)]
    if empty == [""] or not counts:
        yield Finding("The plot is empty: R found nothing to draw.")
    elif empty:
        yield Finding(f"These facets have nothing to draw: {listing(f'({e})' for e in empty)}.")


def lost_labels(plot: Plot, panel: Panel) -> Iterator[Finding]:
    if lost := Counter(plot.labels) - Counter(text.label for text in plot.having("label")):
        names = listing(lost, most=200)
        yield Finding(f"These labels could not be drawn: {names}.")


def from_r(measured: dict[str, Any], figure: Figure) -> Iterator[str]:
    """Warnings about the whole figure: R's own, and what its fonts lack."""
    for warning in measured["warnings"]:
        if removed := re.search(r"Removed (\d+) rows? .*`\w+?_(\w+)\(", warning, re.DOTALL):
            rows, layer = plural(int(removed[1]), "row"), removed[2].replace("_", " ")
            yield f"The {layer} layer leaves out {rows} that are missing or off its scale."
        elif not warning.startswith("Cannot compute density"):  # the recipe has said so
            yield f"R warned: {' '.join(warning.split()).rstrip('.')}."
    asked, used = figure.theme.font, measured["font"][0]
    if asked and asked.casefold() not in (used.casefold(), *_GENERIC_FONTS):
        yield f"The font {asked} is not installed here, so {used} stands in; the script keeps it."
    if measured["missing"]:
        yield f"No font here can draw {listing(measured['missing'])}; install one that can."
