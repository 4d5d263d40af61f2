"""An expert's choices: each is stated, and gives way to the user's. No R is needed."""

import numpy as np
import pytest

from ocula import actions as a
from ocula import ggplot
from ocula.errors import Refusal
from ocula.state.figure import call, col


def parts(plot):
    return {layer.part: layer for layer in plot.figure.layers}


def test_heavy_skew_gets_a_log_axis(sketch):
    table = {"dose": np.arange(40.0), "titre": np.geomspace(0.1, 1e5, 40)}
    plot = sketch(table, a.PlotScatter(x="dose", y="titre"))
    assert (plot.figure.scales["x"].transform, plot.figure.scales["y"].transform) == (None, "log10")
    assert "titre is heavily skewed, so it is on a log scale" in plot.said
    assert plot.do(a.SetAxis(axis="y", transform="linear")).figure.scales["y"].transform == "linear"


def test_few_values_are_drawn_over_their_boxes(sketch, birds):
    plot = sketch(birds, a.PlotBox(x="island", y="wing"))
    assert "points" in parts(plot) and "each is drawn too" in plot.said
    assert not parts(plot)["boxes"].parameters["outliers"]
    plot.do(a.ShowPart(part="points", shown=False))
    assert "points" not in parts(plot) and parts(plot)["boxes"].parameters["outliers"]


def test_crowded_points_are_small_and_translucent(sketch):
    x, y = np.random.default_rng(0).normal(size=(2, 4000))
    plot = sketch({"u": x, "v": y}, a.PlotScatter(x="u", y="v"))
    assert parts(plot)["points"].parameters["alpha"] <= 0.5 and "translucent" in plot.said
    look = parts(plot.do(a.StylePart(opacity=1, size=3)))["points"].parameters
    assert (look["alpha"], look["size"]) == (1, 3)


@pytest.mark.parametrize(("times", "raster"), [(500, False), (40_000, True)])
def test_a_curve_of_very_many_steps_is_held_as_an_image(sketch, times, raster):
    plot = sketch({"time": np.arange(40_000) % times, "death": 1}, a.PlotSurvival())
    assert parts(plot)["lines"].raster == parts(plot)["band"].raster == raster


def test_colours_are_safe_and_outlast_a_filter(sketch, birds):
    plot = sketch(birds, a.PlotScatter(x="wing", y="heft", color="island"))
    before = plot.figure.scales["color"].values
    assert list(before.values()) == ["#0072b2", "#e69f00", "#009e73"]
    assert "colour-blind" in plot.said
    plot.do(a.FilterRows(values=["Gull Isle"], drop=True), a.SetColors(levels={"tern": "red"}))
    assert plot.figure.scales["color"].values == {
        "Skua Rock": before["Skua Rock"],
        "Tern Cay": "#ff0000",
    }


def test_axis_titles_are_readable(sketch):
    table = {"EGFR_expr": [1.5, 2, 3], "tumour_size_mm": [4, 5.5, 6]}
    plot = sketch(table, a.PlotScatter(x="tumour_size_mm", y="EGFR"))
    assert plot.figure.scales["y"].title == "EGFR expression"
    assert plot.figure.scales["x"].title == "Tumour size (mm)"
    assert plot.do(a.SetAxis(axis="y", title="EGFR_expr")).figure.scales["y"].title == "EGFR_expr"


def test_an_axis_says_what_was_done_to_its_column(sketch):
    table = {"kind": list("aabb"), "EGFR_expr": [1.5, 2, 3, 4], "KRAS_expr": [4, 5.5, 6, 7]}
    plot = sketch(
        table, a.TransformColumn(function="log2", offset=1), a.PlotBox(x="kind", y="EGFR")
    )
    assert plot.figure.scales["y"].title == "log₂(EGFR expression + 1)"
    assert plot.do(a.PlotBox(y="all")).figure.scales["y"].title == "log₂(expression + 1)"
    plot = sketch(table, a.SummarizeRows(by="kind", statistic="sum"), a.PlotBar(y="KRAS"))
    assert plot.figure.scales["y"].title == "Total KRAS expression"


@pytest.mark.parametrize(("each", "test"), [(3, "Welch’s t-test"), (8, "Wilcoxon rank-sum test")])
def test_groups_too_small_for_a_rank_test_get_a_t_test(sketch, each, test):
    table = {"kind": sorted("ab" * each), "mass": np.arange(2 * each) / 3}
    assert sketch(table, a.PlotBox(x="kind", y="mass"), a.CompareGroups()).figure.caption == test


@pytest.mark.parametrize(
    "levels",
    [
        ["Stage I", "Stage II", "Stage V", "Stage IX", "Stage X"],
        ["chr1", "chr2", "chr10", "chrX", "chrM"],
        ["January", "February", "April", "December"],
        ["Vehicle", "2 mg", "10 mg"],
        ["Vehicle", "Low dose", "High dose"],
    ],
)
def test_categories_are_in_natural_order(sketch, levels):
    plot = sketch({"kind": sorted(levels) * 2}, a.PlotBar(x="kind"))
    assert list(plot.figure.scales["fill"].values) == levels
    assert "natural order" in plot.said
    plot.do(a.OrderLevels(how="alphabetical"))
    assert list(plot.figure.scales["fill"].values) == sorted(levels, key=str.casefold)


@pytest.mark.parametrize(("times", "side"), [([70, 80, 90], "start"), ([3, 5, 8], "end")])
def test_the_log_rank_result_keeps_clear_of_the_curves(sketch, times, side):
    table = {"arm": sorted("ab" * 3), "time": [20, 60, 100, *times], "death": 1}
    plot = sketch(table, a.PlotSurvival(color="arm"))
    assert parts(plot)["p_value"].parameters["x"] == side


def test_a_gene_with_no_symbol_keeps_its_bar(sketch):
    table = {"gene_id": ["E1", "E2", "E3"], "symbol": ["MYC", None, "FOS"], "score": [1.5, 2, 3]}
    plot = sketch(table, a.PlotBar(x="symbol", y="score"))
    assert list(plot.figure.scales["fill"].values) == ["E2", "FOS", "MYC"]


def test_the_plan_has_the_data_steps_and_then_the_plot(sketch, birds):
    plot = sketch(birds, a.FilterRows(values=["pale"]), a.PlotBar(x="island", y="heft"))
    data, picture = ggplot.plan(plot.figure).split("\n")
    assert data.startswith("Data: keep rows where morph is pale; mean(heft)")
    assert picture.startswith("Plot: bar chart with x = island, y = mean")


def test_of_several_panels_only_those_whose_plan_changed_are_told_again(sketch, birds):
    def told(*actions):
        before = plot.figure
        lines = ggplot.plan(plot.do(*actions).figure, since=before).splitlines()
        return [line.partition(":")[0] for line in lines]

    plot = sketch(birds, a.PlotBar(x="island", y="heft"))
    assert told(a.SetTitle(text="Birds")) == ["Data", "Plot"]
    assert told(a.AddPanel(), a.PlotHistogram(x="wing")) == ["Data B", "Plot B"]
    assert told(a.SetTitle(text="Wings")) == []
    assert told(a.FilterRows(values=["pale"])) == ["Data B", "Plot B"]
    assert len(ggplot.plan(plot.figure).splitlines()) == 4


def test_near_misses_are_matched_and_stated(sketch, birds):
    plot = sketch(birds, a.PlotBox(x="islnad", y="beak"), a.FilterRows(values=["tern", "skua"]))
    for match in ("“islnad” to mean island", "“beak” to mean beak mm", "“tern” to mean Tern Cay"):
        assert match in plot.said


def test_two_fitting_names_are_a_question_and_none_a_list(sketch):
    table = {"wing_left": [1.5, 2], "wing_right": [3.5, 4], "BRCA1": [5.5, 6]}
    with pytest.raises(Refusal, match=r"Which column is “wing”: wing_left or wing_right\?"):
        sketch(table, a.PlotScatter(x="wing", y="BRCA1"))
    with pytest.raises(Refusal, match=r"no column “BRCA2”\. There are: wing_left, wing_right and"):
        sketch(table, a.PlotHistogram(x="BRCA2"))
    with pytest.raises(Refusal, match="needs a column of log fold changes"):
        sketch(table, a.PlotVolcano())


def test_questions_leave_the_figure_alone(sketch, birds):
    plot = sketch(birds, a.PlotBox(x="island", y="wing"))
    before = plot.figure
    plot.do(a.GetColumnStatistics(column="heft", where=call("==", col("morph"), "pale")))
    assert plot.values["mean"] == pytest.approx(birds["heft"][:48].mean())
    assert plot.do(a.CountRows(by="island")).values["groups"]["Tern Cay"] == 32
    assert plot.figure == before
