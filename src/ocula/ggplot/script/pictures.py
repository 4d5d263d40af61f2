"""A panel that is a picture of a scene, as R code."""

from dataclasses import astuple
from textwrap import indent

from ocula.drawing import Plate
from ocula.ggplot.script.theme import label_call, theme_calls
from ocula.ggplot.syntax import Code, call, chain, given, literal, text
from ocula.state.figure import Figure, Panel

_COLUMNS = "~label, ~x, ~y, ~size, ~colour, ~hjust, ~vjust, ~angle"


def picture_code(panel: Panel, figure: Figure, plate: Plate, file: str, suffix: str) -> Code:
    rows = (
        ", ".join(literal(round(v, 4) if isinstance(v, float) else v) for v in astuple(one))
        for one in plate.lettering
    )
    table = indent(",\n".join([_COLUMNS, *rows]), "  ")
    plot = call("picture_plot", text(file), f"lettering{suffix}", family=given(panel.theme.font))
    width = figure.page.millimetres[0] / figure.grid[0]
    look = [label_call(panel, width - 8), *theme_calls(panel, figure.background)]
    look = [code for code in look if code != "labs()"]
    return f"lettering{suffix} <- tribble(\n{table}\n)\n\np{suffix} <- {chain(plot, look, '+')}"
