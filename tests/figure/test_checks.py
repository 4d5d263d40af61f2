"""Each check finds its fault in a plot that R really built, and mends it or says so."""

import numpy as np
import pytest

from ocula import actions as a
from ocula.ggplot.checks import review
from ocula.ggplot.checks.measurements import Box, Text, collisions
from ocula.ggplot.running import render
from ocula.ggplot.script import compile_script
from ocula.state.figure import call, col

WIDE = "WWWWWW"
"""Wider than the recipes guess, so that only measuring can tell."""


def test_overlapping_ticks_are_turned_and_stay_so(sketch):
    plot = sketch({"kind": [f"{WIDE}{n}" for n in range(8)]}, a.PlotBar(x="kind"))
    drawing = plot.draw()
    assert (drawing.notes[-1], drawing.warnings) == ("Turned the x axis labels to fit.", [])
    assert plot.do(a.SetColors(palette="Set2")).figure.repairs.tick_angle == 45
    assert plot.do(a.SetAxis(axis="x", angle=0)).draw().state.repairs.tick_angle is None


def test_a_title_that_is_cut_off_is_wrapped(sketch, birds):
    plot = sketch(birds, a.PlotHistogram(x="wing"), a.SetTitle(text=f"{WIDE} " * 7))
    drawing = plot.draw()
    assert (drawing.notes[-1], drawing.warnings) == ("Wrapped the title to fit.", [])


def test_a_legend_that_crowds_the_plot_moves_unless_it_was_placed(sketch, birds):
    birds["morph"] += "_" * 40
    plot = sketch(birds, a.PlotScatter(x="wing", y="heft", color="morph"))
    drawing = plot.draw()
    assert drawing.state.repairs.legend == "bottom" and drawing.warnings == []
    placed = plot.do(a.SetLegend(position="left")).draw()
    assert placed.warnings == ["The legend crowds out the plot."]


def test_labels_that_are_lost_or_overlap_are_named(sketch):
    table = {"name": [f"{WIDE}{n}" for n in range(30)], "u": np.arange(30.0), "v": np.arange(30.0)}
    plot = sketch(
        table, a.PlotScatter(x="u", y="v"), a.LabelPoints(names=[f"{WIDE}0", f"{WIDE}29"])
    )
    plot.do(a.SetAxis(axis="x", high=10))
    assert f"Beyond the axis limits, and so unlabelled: {WIDE}29." in plot.warnings

    _, measured = render(
        compile_script(plot.figure, plot.workspace), plot.figure, True, plot.workspace.settings
    )
    assert review(plot.figure, measured).warnings == []
    measured["texts"] = [text for text in measured["texts"] if text["label"] != [f"{WIDE}0"]]
    assert review(plot.figure, measured).warnings == [f"These labels could not be drawn: {WIDE}0."]

    plot = sketch(table, a.PlotBar(x="u", y="v"), a.ShowPart(part="values"))
    plot.do(a.TransformColumn(function="sqrt", columns="v"), a.StylePart(part="values", size=12))
    assert any("These labels overlap" in warning for warning in plot.draw().warnings)


def test_long_labels_that_jam_are_lined_up(sketch):
    effect = np.r_[-2.4:-2:5j, 2:2.4:5j, -7, 7]
    names = [f"ENSG000001697{n:02}.17" for n in range(12)]
    table = {"gene": names, "logFC": effect, "FDR": [1e-90] * 10 + [0.5] * 2}
    plot = sketch(table, a.PlotVolcano(), a.LabelPoints(), a.SetSize(width=89, unit="mm"))
    drawing = plot.do(a.LabelPoints(top=5, direction="each", boxed=True)).draw()
    assert drawing.state.repairs.label_columns and drawing.warnings == []


def test_an_empty_facet_and_small_text_are_reported(sketch, birds):
    gone = call("and", call("==", col("morph"), "dark"), call("==", col("nest"), "dune"))
    plot = sketch(birds, a.FilterRows(where=gone, drop=True), a.PlotHistogram(x="wing"))
    empty, small = (
        plot.do(a.SetFacets(by=["morph", "nest"]), a.SetTheme(tick_size=3)).draw().warnings
    )
    assert empty == "These facets have nothing to draw: (dark, dune)."
    assert small.startswith("Some text is 3 pt")


def test_rows_that_r_drops_and_a_missing_font_are_reported(sketch):
    table = {"u": [1.5, 2, 3], "v": [1.5, 2, 3], "note": ["a", None, "c"]}
    plot = sketch(
        table, a.PlotScatter(x="u", y="v"), a.AddGeom(geom="text", mapping={"label": "note"})
    )
    dropped, font = plot.do(a.SetTheme(font="No Such Sans")).draw().warnings
    assert dropped.startswith("The text layer leaves out 1 row")
    assert font.startswith("The font No Such Sans is not installed")


@pytest.mark.parametrize(("angle", "pitch", "hit"), [(0, 9, 1), (0, 11, 0), (45, 2, 1), (45, 3, 0)])
def test_turned_text_collides_by_its_own_outline(angle, pitch, hit):
    cell = Box(0, 50, 0, 50)
    texts = [Text("name", "x_tick", cell, x, 9, 10, 2, 1, 1, angle, 8) for x in (20, 20 + pitch)]
    assert len(collisions(texts)) == hit
