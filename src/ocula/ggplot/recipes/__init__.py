"""From what the user asked for to the grammar that draws it. Needs no R."""

from collections.abc import Callable
from typing import Any

from ocula.analysis.workspace import Workspace
from ocula.ggplot.recipes import (
    bars,
    differential,
    distributions,
    histograms,
    lines,
    manhattan,
    matrices,
    pies,
    points,
    terms,
)
from ocula.ggplot.recipes.colors import legends
from ocula.ggplot.recipes.composer import Composer
from ocula.ggplot.recipes.kinds import MAIN_PARTS, NAMES
from ocula.ggplot.recipes.overlays import overlay, own_up, settle_axes
from ocula.ggplot.recipes.page import (
    fit_ticks,
    is_chosen_for_user,
    legend_beneath,
    natural_size,
    page_for,
    type_size,
)
from ocula.ggplot.recipes.survival import survival
from ocula.state.figure import Figure, Panel, recipes
from ocula.state.figure.figure import Defaults
from ocula.state.figure.grammar import Repairs

__all__ = ["MAIN_PARTS", "NAMES", "compose"]

_RECIPES: dict[type, Callable[[Composer, Any], None]] = {
    recipes.Scatter: points.scatter,
    recipes.Pca: points.pca,
    recipes.Quantiles: points.qq,
    recipes.Line: lines.line,
    recipes.Bar: bars.bar,
    recipes.Pie: pies.pie,
    recipes.Histogram: histograms.histogram,
    recipes.Distribution: distributions.distribution,
    recipes.Heatmap: matrices.heatmap,
    recipes.Correlation: matrices.correlation,
    recipes.Venn: matrices.venn,
    recipes.Differential: differential.differential,
    recipes.Enrichment: terms.enrichment,
    recipes.Manhattan: manhattan.manhattan,
    recipes.Forest: terms.forest,
    recipes.Survival: survival,
}


def compose(figure: Figure, workspace: Workspace) -> Figure:
    """Works out every panel's grammar from its intent. Doing so twice changes nothing."""
    composers = [_composed(panel, figure, workspace) for panel in figure.panels]
    if is_chosen_for_user(figure):
        page = page_for(figure, [natural_size(c) for c in composers])
        figure = figure.but(page=page, layout=figure.layout.but(page=page))
    panels = tuple(_panel(c, figure) for c in composers)
    return figure.with_panels(panels, figure.layout.place)


def _composed(panel: Panel, figure: Figure, workspace: Workspace) -> Composer:
    size = panel.intent.theme.font_size or type_size(figure)
    c = Composer(panel, workspace, size, figure.background)
    if recipe := panel.intent.recipe:
        styles = dict(c.intent.styles)
        if general := styles.pop("marks", None):  # given before there was a plot
            c.intent = c.intent.but(styles={MAIN_PARTS[recipe.kind]: general} | styles)
        _RECIPES[type(recipe)](c, recipe)
        overlay(c)
        settle_axes(c)
        legends(c)
        if figure.grid[0] > 1:
            legend_beneath(c)
        own_up(c, recipe.kind)
    elif panel.picture:
        c.theme = c.theme.but(title_align="left")
    return c


def _panel(c: Composer, figure: Figure) -> Panel:
    old, intent = c.panel, c.panel.intent
    if c.layers:
        fit_ticks(c, figure.page.millimetres[0] / figure.grid[0])
    title, subtitle = c.title, c.subtitle if intent.subtitle is None else intent.subtitle
    if c.tally and c.tally.place == "title":
        title = f"{title}: {c.tally.text}"
    elif c.tally and (intent.subtitle is None or intent.counts_in):
        subtitle = f"{c.tally.text} ({subtitle})" if subtitle else c.tally.text
    caption = ". ".join(dict.fromkeys(c.captions)) if intent.caption is None else intent.caption
    theme = c.theme.but(name=c.theme.name or "classic", font_size=c.font_size)
    if intent.theme.name:
        theme = theme.but(grid=None)
    theme = theme.but(**intent.theme.model_dump(exclude_none=True))
    if old.picture:
        theme = theme.but(name="void", grid=None)
    panel = old.but(
        title=title if old.title == old.defaults.title else old.title,
        subtitle=subtitle or None,
        caption=caption or None,
        tally=c.tally,
        steps=tuple(c.steps),
        layers=tuple(c.layers),
        scales=c.scales,
        facets=c.facets,
        coordinates=c.coordinates,
        theme=theme,
        defaults=Defaults(
            title=title,
            millimetres=natural_size(c) if c.layers else c.millimetres,
            notes=tuple(dict.fromkeys(c.notes)),
            warnings=tuple(dict.fromkeys(c.warnings)),
            absent=tuple(c.absent),
        ),
    )
    same = _arrangement(panel) == _arrangement(old)
    if not same or old.repairs.millimetres != figure.page.millimetres:
        panel = panel.but(repairs=Repairs())
    return panel


def _arrangement(panel: Panel) -> object:
    """All that decides where text falls; colours do not."""
    scales = {name: s.but(values=None, gradient=None) for name, s in panel.scales.items()}
    layers = [(layer.geom, layer.mapping, layer.steps) for layer in panel.layers]
    return panel.steps, layers, scales, panel.facets, panel.coordinates, panel.theme
