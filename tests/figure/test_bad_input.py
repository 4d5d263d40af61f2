"""Tables as tools and people really write them, followed through to the figure."""

import html
import math
import re

import numpy as np
import pandas as pd
import pytest

from ocula import actions as a
from ocula.analysis.tables import stages_of
from ocula.errors import Refusal
from ocula.state.figure import call, col

RESULTS = """baseMean,log2FoldChange,pvalue,padj
007,50,3,0,0
1-Mar,80,-2.5,1e-322,1e-320
NRAS,20,1.5,0.001,0.2
KRAS,5,2,0.3,NA
TP53,9,pending,0.5,0.9
"""
"""As R writes it: the header is one field short."""


def texts_in(svg):
    return [html.unescape(text) for text in re.findall(r">([^<]+)</text>", svg.read_text("utf-8"))]


def test_a_volcano_of_awkward_results(sketch):
    plot = sketch(RESULTS, a.PlotVolcano(), a.LabelPoints(names=["007", "1-Mar"]))
    files = plot.files()
    plotted = pd.read_csv(files["table"], dtype={"id": str}).set_index("id")

    assert plotted["regulation"].to_dict() == {
        "007": "Up",
        "1-Mar": "Down",
        "NRAS": "Not significant",
    }
    assert plotted["neg_log10_p"]["1-Mar"] == pytest.approx(320, abs=0.01)
    assert 320 < plotted["neg_log10_p"]["007"] < 340
    said = " ".join(plot.warnings)
    assert "padj is 0, too small to store, in 1 row: capped" in said
    assert "where padj is missing (tools such as DESeq2" in said
    assert "where log2FoldChange is missing" in said
    drawn = texts_in(files["svg"])
    assert {"007", "1-Mar", "−log₁₀ adjusted p (padj)"} <= set(drawn)
    assert any(text.startswith("Triangles: padj = 0 is capped") for text in drawn)


def test_axis_colours_and_line_change_their_p_value_together(sketch):
    plot = sketch(RESULTS, a.PlotVolcano(), a.SetThresholds(p_column="pvalue", p=0.01))
    plotted = plot.in_r("plotted").set_index("id")
    line = next(layer for layer in plot.figure.layers if layer.geom == "hline")
    assert plotted["regulation"]["NRAS"] == "Up"
    assert plotted["neg_log10_p"]["NRAS"] == pytest.approx(3)
    assert line.parameters["yintercept"] == pytest.approx(2)
    assert "pvalue < 0.01" in plot.figure.subtitle


def test_a_missing_p_is_its_own_class_in_an_ma_plot(sketch):
    plotted = sketch(RESULTS, a.PlotMa()).in_r("plotted").set_index("id")
    assert plotted["regulation"]["KRAS"] == "Not tested"


def test_a_group_that_has_no_values_is_named(sketch, birds):
    birds.loc[birds["island"] == "Tern Cay", "wing"] = np.nan
    plot = sketch(birds, a.PlotBox(x="island", y="wing"))
    assert plot.warnings[-1] == "No row is left where island is Tern Cay."


def test_small_values_are_not_written_as_zero(sketch):
    plot = sketch({"site": ["a", "b"], "rate": [1.2e-6, 3.4e-6]}, a.PlotBar(x="site", y="rate"))
    assert plot.in_r("values_data")["text"].tolist() == [1.2e-6, 3.4e-6]


def test_zeros_on_a_log_axis_are_reported_and_symlog_keeps_them(sketch):
    plot = sketch({"u": [1.5, 2, 3, 4], "v": [0, -1, 10, 100]}, a.PlotScatter(x="u", y="v"))
    plot.do(a.SetAxis(axis="y", transform="log10"))
    assert plot.warnings[0].startswith("Left out 2 of 4 rows, where v is zero or negative")
    plot.do(a.SetAxis(axis="y", transform="symlog"))
    assert plot.in_r("layer_data(p)['y']")["y"].map(math.isfinite).tolist() == [True] * 4


def test_a_log_axis_of_many_decades_is_numbered_truly(sketch):
    plot = sketch({"u": np.arange(12) + 0.5, "v": np.geomspace(0.002, 2e5, 12)})
    ticks = plot.do(a.PlotScatter(x="u", y="v")).in_r(
        "get_guide_data(p, 'y')[c('.value', '.label')]"
    )
    written = ticks[".label"].astype(str).str.replace(",", "").astype(float)
    assert written.tolist() == pytest.approx((10.0 ** ticks[".value"]).tolist())
    assert written.min() < 1


def test_the_top_genes_are_labelled_even_if_few_are_significant(sketch):
    plot = sketch(RESULTS, a.PlotVolcano(), a.LabelPoints(top=3))
    assert set(plot.in_r("labels_data")["id"]) == {"007", "1-Mar", "NRAS"}
    plot.do(a.LabelPoints(top=3, direction="each"))
    assert plot.warnings[-1] == "Only 2 rows can be labelled; no others qualify."


def test_labels_beyond_the_limit_are_listed(sketch):
    table = {"name": [f"N{n}" for n in range(125)], "u": np.arange(125) % 12, "v": np.arange(125)}
    plot = sketch(table, a.PlotScatter(x="u", y="v"), a.LabelPoints(top=125))
    labels = plot.in_r("labels_data")["name"]
    left_out = re.findall(r"N\d+", plot.warnings[0])
    assert sorted([*labels, *left_out]) == sorted(table["name"])


def test_a_threshold_on_a_value_falls_the_same_way_in_r(sketch):
    values = np.random.default_rng(2).random(400)
    keep = call("in", col("u"), *values[:200].tolist())
    plot = sketch({"u": values}, a.FilterRows(where=keep), a.PlotHistogram(x="u"))
    assert len(plot.in_r("plotted")) == 200


def test_dates_and_times_reach_r_as_such(sketch):
    days = pd.date_range("2024-03-01", periods=6, freq="7D")
    table = {"day": days, "moment": days + pd.Timedelta("90min"), "mass": np.arange(6) + 0.5}
    plot = sketch(table, a.FilterRows(where=call(">=", col("day"), "2024-03-15")))
    plotted = plot.do(a.PlotLine(x="moment", y="mass")).in_r("plotted")
    assert plotted["moment"].tolist()[0] == "2024-03-15 01:30:00" and len(plotted) == 4
    assert plot.draw().warnings == []


def test_names_and_titles_are_drawn_as_typed_and_never_run(sketch):
    x, y, title = "a`); stop(`x", '=β "dose" \\n {1+1}', '"); stop("ran") # 50% <b>'
    levels = ["=1+1", "+/+", "'quoted", "Ünï", "NA-1", 'say "hi"\\']
    table = {x: levels * 2, y: np.arange(12) + 0.5, ".by": 1, "if": 2, "plotted": 3}
    plot = sketch(table, a.PlotBox(x=x, y=y), a.SetTitle(text=title), a.SetAxis(axis="y", title=y))
    plot.do(a.DeriveColumn(name=".keep", value=call("+", col(".by"), col("if"))))
    plot.do(a.FilterRows(where=call("!=", col(x), "NA-1")), a.SetSize(width=250, unit="mm"))
    files = plot.files()

    assert {title, y, *levels} - set(texts_in(files["svg"])) == {"NA-1"}
    for role in ("table", "data"):
        saved = pd.read_csv(files[role])
        cells = [*saved.columns, *saved[x]]
        assert {"'=1+1", "'+/+", f"'{y}"} <= set(cells)
        assert not any(cell.startswith(("=", "+", "@")) for cell in cells)
    assert set(pd.read_csv(files["table"])[".keep"]) == {3}


@pytest.mark.parametrize(
    "names",
    [("x", "y", "label"), ("n", "mean", "line"), ("group", "value", "top"), ("T", "c", "NULL_")],
)
def test_columns_may_have_the_names_that_the_script_uses(sketch, birds, names):
    table = birds[["island", "wing", "nest"]].set_axis(names, axis=1)
    x, y, facet = names
    plot = sketch(table, a.PlotBar(x=x, y=y), a.SetFacets(by=facet), a.CompareGroups())
    bars, tests = plot.in_r("layer_data(p)['y']", "tests")
    assert sorted(bars["y"]) == pytest.approx(sorted(table.groupby([x, facet])[y].mean()))
    assert len(tests) == 6


def test_names_that_readr_made_up_are_mended(sketch):
    plot = sketch("...1,mass...2,mass...3\na,1.5,3\nb,2.5,4\n", a.PlotBar(x="id", y="mass_2"))
    assert plot.in_r("plotted").to_dict("list") == {
        "id": ["a", "b"],
        "mass": [1.5, 2.5],
        "mass_2": [3, 4],
    }


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("log2FC", [2, -2, 0.5]),
        ("fold_change_KO", [4, 0.25, 2**0.5]),
        ("FC", [4, 0.25, 2**0.5, 0]),
        ("Fold-Change", [4, -4, 2**0.5]),
    ],
)
def test_fold_changes_are_logged_however_they_are_written(sketch, name, values):
    plot = sketch({name: values, "FDR": 0.001}, a.PlotVolcano())
    plotted = stages_of(plot.figure, plot.workspace)[-1]
    assert sorted(plotted[plot.figure.layers[0].mapping["x"]]) == pytest.approx([-2, 0.5, 2])
    assert "1 up, 1 down" in plot.said
    assert any("Left out 1 of 4" in one for one in plot.warnings) == (0 in values)


@pytest.mark.parametrize("name", ["LOG10P", "neg_log_10_p_value", "-Log p-value"])
def test_p_values_may_come_as_logarithms(sketch, name):
    plot = sketch({"CHROM": [1, 1, 2], "GENPOS": [5, 9, 7], name: [0.3, 9, 0.9]}, a.PlotTable())
    plotted = stages_of(plot.figure, plot.workspace)[-1]
    assert plotted["neg_log10_p"].tolist() == pytest.approx([0.3, 9, 0.9])
    assert "1 of 3 variants" in plot.said


@pytest.mark.parametrize(
    ("name", "event", "doubted"),
    [("death", 1, False), ("os_censored", 0, False), ("CNSR", 0, False), ("cens", 1, True)],
)
def test_the_event_follows_the_name_of_its_column(sketch, name, event, doubted):
    plot = sketch({"time": [3, 5, 8, 9], name: [1, 1, 0, 1]}, a.PlotSurvival())
    assert plot.figure.intent.recipe.event_values == (event,)
    assert bool(plot.warnings) == doubted


def test_a_join_uses_the_key_that_was_named(sketch, tmp_path):
    (tmp_path / "sheet.csv").write_text("dam,sire,farm\na,b,north\nb,a,south\n")
    table = {"dam": list("ab"), "sire": list("ab"), "mass": [1.5, 2.5]}
    joined = sketch(table, a.JoinTable(name="sheet.csv", on="Sire"), a.PlotBar(x="farm", y="mass"))
    assert joined.in_r("plotted")["farm"].tolist() == ["south", "north"]
    with pytest.raises(Refusal, match="no column “litter”"):
        sketch(table, a.JoinTable(name="sheet.csv", on="litter"))


def test_a_second_table_is_found_by_part_of_its_name(sketch, tmp_path):
    (tmp_path / "run7_metadata.csv").write_text("ring,farm\na,north\nb,south\n")
    table = {"ring": list("ab"), "mass": [1.5, 2.5]}
    assert "Joined run7_metadata.csv on ring" in sketch(table, a.JoinTable(name="metadata")).said
    with pytest.raises(Refusal, match=r"no table “run8_metadata\.csv”\. There are: run7_metadata"):
        sketch(table, a.JoinTable(name="run8_metadata.csv"))


def test_a_facet_cannot_have_the_name_of_a_statistic(sketch, birds):
    plot = sketch(birds.rename(columns={"nest": "p"}), a.PlotBox(x="island", y="wing"))
    with pytest.raises(Refusal, match="have a column p of their own"):
        plot.do(a.SetFacets(by="p"), a.CompareGroups())
