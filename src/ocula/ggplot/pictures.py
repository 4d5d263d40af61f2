"""The panels that are pictures of scenes: the size at which each is drawn."""

from ocula.state.base import Page
from ocula.state.figure import Figure
from ocula.state.scene import Scene

_MARGIN, _HEADING = 5, 5
"""In millimetres."""
_LEAST = 10


def sized(figure: Figure) -> list[Scene | None]:
    """For each panel, its scene on its share of the page. The panel sets the title."""
    (width, height), (columns, rows) = figure.page.millimetres, figure.grid
    height -= _HEADING * bool(figure.layout.title)
    scenes: list[Scene | None] = []
    for panel in figure.panels:
        headings = sum(map(bool, (panel.title, panel.subtitle, panel.caption)))
        across = max(_LEAST, width / columns - _MARGIN)
        up = max(_LEAST, height / rows - _MARGIN - _HEADING * max(headings, columns * rows > 1))
        page = Page(width=across, height=up, unit="mm", dpi=figure.page.dpi)
        scenes.append(panel.picture and panel.picture.but(page=page, title=""))
    return scenes
