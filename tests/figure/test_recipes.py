"""Every recipe, on unfamiliar column names, and then filtered, faceted and recoloured."""

import io
import random

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from ocula import actions as a
from ocula import ggplot
from ocula.analysis.tables import stages_of
from ocula.errors import Refusal
from ocula.ggplot.recipes import NAMES, compose
from ocula.state.figure import Figure, call, col
from ocula.state.figure.steps import ESTIMATES

MEASURES = ["beak mm", "wing", "heft", "shift"]
RECIPES = {
    "scatter": a.PlotScatter(x="wing", y="beak mm", color="island"),
    "line": a.PlotLine(x="outing", y="heft", color="island"),
    "means": a.PlotMeans(x="island", y="heft"),
    "bar": a.PlotBar(x="island", y="heft", color="nest"),
    "bar stacked": a.PlotBar(x="island", color="nest", layout="stacked"),
    "bar proportional": a.PlotBar(x="island", color="nest", layout="proportional"),
    "bar circular": a.PlotBar(x="island", y="heft", circular=True),
    "pie": a.PlotPie(category="island"),
    "histogram": a.PlotHistogram(x="wing", color="nest"),
    "density": a.PlotDensity(x="wing", color="island"),
    "box": a.PlotBox(x="island", y="beak mm"),
    "violin": a.PlotViolin(x="island", y="beak mm"),
    "raincloud": a.PlotRaincloud(x="island", y="beak mm"),
    "strip": a.PlotStrip(x="island", y="beak mm"),
    "ridgeline": a.PlotRidgeline(x="island", y="beak mm"),
    "heatmap": a.PlotHeatmap(columns=MEASURES, top=12, scale="columns"),
    "correlation": a.PlotCorrelation(columns=MEASURES),
    "pca": a.PlotPca(columns=MEASURES, color="island"),
    "volcano": a.PlotVolcano(effect="shift", p="chance"),
    "ma": a.PlotMa(effect="shift", p="chance", mean="heft"),
    "enrichment": a.PlotEnrichment(term="ring no", p="chance", count="eggs", ratio="wobble"),
    "manhattan": a.PlotManhattan(chromosome="strand", position="locus", p="chance"),
    "qq": a.PlotQq(column="wing", color="nest"),
    "survival": a.PlotSurvival(time="watched", event="flew", color="nest"),
    "forest": a.PlotForest(term="ring no", estimate="shift", se="wobble", color="nest"),
    "venn": a.PlotVenn(columns=["sang", "dived", "nested"]),
}
GREENS = ("#00a000", "#00ff00")


def green_share(png):
    red, green, blue = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int).T
    return ((green > red + 25) & (green > blue + 25) & (abs(red - blue) < 6)).mean()


def test_every_kind_of_plot_is_tested():
    assert {name.split()[0] for name in RECIPES} == set(NAMES)


@pytest.mark.parametrize("name", RECIPES)
def test_recipe_takes_a_later_filter_facet_and_recolouring(sketch, birds, name):
    plot = sketch(birds, RECIPES[name])
    plot.do(a.FilterRows(where=call(">", col("eggs"), 10)), a.SetFacets(by="morph"))
    plot.do(a.SetColors(colors=GREENS))

    figure = plot.figure
    assert figure.intent.recipe.kind == name.split()[0]
    assert compose(figure, plot.workspace) == figure
    assert Figure.model_validate_json(figure.model_dump_json()) == figure
    drawing = plot.draw()
    assert drawing.warnings == []
    assert green_share(drawing.png) > 0.0005
    assert "keep rows where eggs > 10" in ggplot.plan(figure)
    assert "facets by morph" in ggplot.plan(figure)

    plotted = plot.in_r("plotted")
    assert set(plotted["morph"]) == {"pale", "dark"}
    if "eggs" in plotted:
        assert plotted["eggs"].min() > 10
    if not any(isinstance(step, ESTIMATES) for step in figure.steps):
        # What Python checked the request against is what R plots.
        checked = stages_of(figure, plot.workspace)[-1]
        assert list(plotted) == checked.named()
        for column in checked.named("number"):
            np.testing.assert_allclose(
                np.sort(plotted[column]), np.sort(checked[column]), atol=1e-9
            )


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        (
            {"gene": list("ABC"), "avg_log2FC": [1, -2, 0.1], "p_val_adj": [0.01, 0.02, 1]},
            "volcano",
        ),
        ({"CHR": [1, 1, 2], "BP": [5, 90, 7], "P": [0.5, 1e-9, 0.1]}, "manhattan"),
        ({"os_months": [3, 9, 12, 20], "death": [1, 0, 1, 1]}, "survival"),
        ({"term": list("AB"), "HR": [1.2, 0.7], "lower": [1, 0.5], "upper": [1.5, 1.1]}, "forest"),
        ({"day": [*range(7)] * 2, "arm": sorted("AB" * 7), "size": np.arange(14) / 3}, "line"),
        ({"diet": list("AB") * 5, "mass": np.linspace(1, 2, 10)}, "box"),
    ],
)
def test_plot_this_picks_a_fitting_recipe_and_says_why(sketch, table, kind):
    plot = sketch(table, a.PlotTable())
    assert plot.figure.intent.recipe.kind == kind
    assert "because" in plot.said


def test_panels_are_lettered_and_each_has_its_table(sketch, birds):
    plot = sketch(birds, RECIPES["box"], a.AddPanel(), RECIPES["pie"])
    files = plot.files()
    svg = files["svg"].read_text()
    assert ">A</text>" in svg and ">B</text>" in svg
    assert len(pd.read_csv(files["table_a"])) == len(birds)
    assert pd.read_csv(files["table"])["count"].tolist() == [32, 32, 32]


@pytest.mark.parametrize(
    ("recipe", "change", "why"),
    [
        ("bar stacked", a.SetAxis(transform="log10"), "add up only on a linear axis"),
        ("survival", a.SetAxis(transform="log10"), "starts at zero"),
        ("correlation", a.SetAxis(transform="log10"), "both sides of zero"),
        ("pie", a.MapColumn(role="size", column="island"), "cannot show island as size"),
        ("qq", a.MapColumn(role="color", column="heft"), "too many for groups"),
        ("heatmap", a.SetCoordinates(polar=True), "cannot be bent"),
        ("histogram", a.AddFit(), "cannot show fit"),
        ("box", a.FilterRows(where=call(">", col("wing"), 999)), "wing runs from"),
    ],
)
def test_what_a_plot_cannot_show_truly_is_refused(sketch, birds, recipe, change, why):
    with pytest.raises(Refusal, match=why):
        sketch(birds, RECIPES[recipe], change)


CHANGES = [
    a.SetFacets(by="morph", scales="free"),
    a.SetFacets(by=["morph", "nest"]),
    a.FilterRows(where=call(">", col("watched"), 50)),
    a.SetCoordinates(),
    a.SetCoordinates(polar=True),
    *(a.SetAxis(transform=kind) for kind in ("log10", "symlog", "sqrt", "reverse")),
    a.SetAxis(low=1, high=40),
    *(a.MapColumn(role="color", column=name) for name in ("morph", "eggs", "sang", None)),
    *(a.MapColumn(role=role, column="nest") for role in ("shape", "size", "alpha", "linetype")),
    a.StylePart(color="red", outline="black"),
    a.AddFit(method="loess"),
    a.AddCorrelation(shows=["correlation", "equation"]),
    a.CompareGroups(),
    a.CompareGroups(test="anova", stars=True, hide_ns=True),
    a.LabelPoints(top=4, boxed=True),
    a.HighlightPoints(where=call(">", col("eggs"), 30)),
    a.AddReferenceLine(at="mean", label="mean"),
    a.AddText(text="note"),
    a.ShowCounts(),
    a.OrderLevels(descending=True),
    *(a.ShowPart(part=part) for part in ("points", "lines", "mean", "values", "rug", "ellipses")),
    a.SetTheme(name="void"),
    a.SetLegend(position="top left"),
    a.SetSize(width=89, unit="mm"),
    a.SetBackground(color="black"),
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", RECIPES)
def test_whatever_is_not_refused_can_be_drawn(sketch, birds, name, seed):
    birds.loc[:2, ["beak mm", "wing", "chance"]] = np.nan
    birds.loc[5, "island"] = None
    plot, refused = sketch(birds, RECIPES[name]), 0
    for change in random.Random(f"{name} {seed}").sample(CHANGES, 6):
        try:
            plot.do(change)
        except Refusal:
            refused += 1
    picture = np.asarray(Image.open(io.BytesIO(plot.draw().png)).convert("L"))
    assert picture.std() > 5
