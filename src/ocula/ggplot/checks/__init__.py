"""Computed checks on the plot that R built, and the repairs that follow from them."""

from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

from ocula.ggplot.checks import content, fit
from ocula.ggplot.checks.measurements import Box, plots_in
from ocula.state.figure import Figure

_CHECKS = (
    content.empty_facets,
    content.lost_labels,
    fit.long_titles,
    fit.crowded_ticks,
    fit.long_strips,
    fit.large_legend,
    fit.overlapping_labels,
    fit.clipped_text,
    fit.layers_over_text,
    fit.too_small,
)
_OF_PICTURES = (fit.long_titles, fit.too_small)


@dataclass
class Review:
    repaired: Figure
    """The same figure, where nothing could be or had to be repaired."""
    repairs: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """All that is wrong with the figure as it was drawn."""


def review(figure: Figure, measured: dict[str, Any]) -> Review:
    found = Review(figure, warnings=list(content.from_r(measured, figure)))
    plots = plots_in(measured, figure.page.millimetres)
    panels = list(figure.panels)
    drawn = [place for place, panel in enumerate(panels) if panel.is_drawn]
    if len(drawn) == 1 < len(plots):
        # Generated code has laid out plots of its own, perhaps with gaps, all on the one page.
        page = Box(0, figure.page.millimetres[0], 0, figure.page.millimetres[1])
        geoms = ({layer["geom"][0] for layer in own["layers"]} for own in measured["plots"])
        plots = [
            replace(p, frame=page) for p, own in zip(plots, geoms, strict=True) if own - {"blank"}
        ]
        drawn *= len(plots)
    for letter, place, plot in zip(ascii_uppercase, drawn, plots, strict=False):
        which = f"Panel {letter}: " if len(plots) > 1 else ""
        for check in _OF_PICTURES if panels[place].picture else _CHECKS:
            for finding in check(plot, panels[place]):
                found.warnings.append(which + finding.problem)
                old = panels[place].repairs
                if not panels[place].program and (new := old.but(**finding.repair)) != old:
                    repairs = new.but(millimetres=figure.page.millimetres)
                    panels[place] = panels[place].but(repairs=repairs)
                    found.repairs += [which + finding.says] * bool(finding.says)
    found.repaired = figure.with_panels(tuple(panels), figure.layout.place)
    return found
