"""A map for a panel of a figure: its pixels, and apart from them its text, to be set as type."""

from collections.abc import Iterator
from typing import Any

from matplotlib.colors import to_hex
from matplotlib.text import Text

from ocula.analysis.workspace import Workspace
from ocula.drawing import Lettering, Plate
from ocula.render.maps.sheet import Sheet
from ocula.render.script import value
from ocula.state.scene import Scene


def plate(scene: Scene, workspace: Workspace) -> Plate:
    sheet = Sheet(scene, workspace)
    figure, found = value(sheet.figure), list[Lettering]()
    sheet.saved("png")

    def note(text: Any, renderer: Any) -> None:
        if text.get_visible() and text.get_text().strip():
            box = text.get_window_extent(renderer).transformed(figure.transFigure.inverted())
            x, y = box.get_points().mean(axis=0).tolist()
            look = text.get_fontsize(), to_hex(text.get_color())
            found.append(Lettering(text.get_text(), x, y, *look, 0.5, 0.5, text.get_rotation()))

    # Only drawing tells which of the ticks' and the graticule's labels are shown.
    for text in _plain_texts(figure):
        text.draw = lambda renderer, own=text: note(own, renderer)
    png = sheet.saved("png")
    return Plate(png, tuple(dict.fromkeys(found)), tuple(sheet.warnings))


def _plain_texts(figure: Any) -> Iterator[Any]:
    """A formula, such as a power of ten, stays in the picture."""
    return (text for text in figure.findobj(Text) if "\\math" not in text.get_text())
