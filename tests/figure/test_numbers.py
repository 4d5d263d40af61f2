"""What R plots, against the same worked out with NumPy, pandas and SciPy."""

import random
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.cluster import hierarchy

from ocula import actions as a
from ocula.analysis.tables import stages_of
from ocula.state.figure import Value, call, col

ISLANDS = ["Gull Isle", "Skua Rock", "Tern Cay"]


def drawn(plot, part, *columns):
    return f"layer_data(p, {plot.layer(part)})[c({', '.join(map(repr, columns))})]"


@pytest.mark.parametrize("error", ["se", "sd", "ci"])
def test_bars_are_group_means_with_their_errors(sketch, birds, error):
    birds.loc[:4, "heft"] = np.nan
    plot = sketch(birds, a.PlotBar(x="island", y="heft", error=error))
    bars, ends = plot.in_r(drawn(plot, "bars", "x", "y"), drawn(plot, "error_bars", "x", "ymax"))

    groups = birds.groupby("island")["heft"]
    interval = groups.sem() * stats.t.ppf(0.975, groups.count() - 1)
    half = {"se": groups.sem(), "sd": groups.std(), "ci": interval}[error]
    assert_allclose(bars.sort_values("x")["y"], groups.mean())
    assert_allclose(ends.sort_values("x")["ymax"], groups.mean() + half)
    assert plot.warnings == ["Left out 5 of 96 rows, where heft is missing."]


@pytest.mark.parametrize(
    ("recipe", "asked", "tops", "caption"),
    [
        (a.PlotBar, {}, [2.6, 4.7], "± SEM"),
        (a.PlotLine, {"kind": "sd"}, [3, 5.5], "± SD"),
        (a.PlotMeans, {"columns": ["least", "most"]}, [7, 9], "least to most"),
    ],
)
def test_a_table_of_summaries_gives_its_own_errors(sketch, recipe, asked, tops, caption):
    table = "site,mass_mean,mass_sd,SEM,age_sd,least,most\na,2.5,0.5,0.1,9,1,7\nb,4.5,1,0.2,9,2,9\n"
    plot = sketch(table, recipe(x="site", y="mass_mean"), a.SetErrorBars(**asked))
    assert_allclose(plot.in_r(drawn(plot, "error_bars", "x", "ymax"))["ymax"], tops)
    assert plot.figure.caption == f"Error bars: {caption}"


def test_an_error_bar_stays_on_its_bar_beside_a_group_of_one(sketch):
    table = {"site": ["a"] * 4, "kind": ["u", "v", "v", "v"], "mass": [1.5, 2.5, 3.5, 4.5]}
    plot = sketch(table, a.PlotBar(x="site", y="mass", color="kind"))
    bars, ends = plot.in_r(drawn(plot, "bars", "x", "y"), drawn(plot, "error_bars", "x", "ymax"))
    assert ends.dropna()["x"].tolist() == bars["x"][bars["y"] == 3.5].tolist()


def test_up_and_down_counts_and_labels(sketch, birds):
    plot = sketch(birds, a.PlotVolcano(effect="shift", p="chance", effect_threshold=0.5))
    plot.do(a.LabelPoints(top=3, direction="each"), a.ShowCounts(place="title"))
    plotted, labels = plot.in_r("plotted", drawn(plot, "labels", "label", "x"))

    significant = birds[birds["chance"] < 0.05]
    up, down = significant.query("shift > 0.5"), significant.query("shift < -0.5")
    counts = plotted["regulation"].value_counts()
    assert (counts["Up"], counts["Down"]) == (len(up), len(down))
    assert plot.figure.title == f"Volcano plot: {len(up)} up, {len(down)} down"
    assert_allclose(plotted["neg_log10_p"], -np.log10(plotted["chance"]))
    best = (
        side.assign(s=-side["shift"].abs()).nsmallest(3, ["chance", "s"]) for side in (up, down)
    )
    assert set(labels["label"]) == {name for side in best for name in side["ring no"]}


def test_kaplan_meier_curve_risk_table_and_log_rank(sketch, birds):
    plot = sketch(birds, a.PlotSurvival(time="watched", event="flew", color="nest"))
    curves, at_risk, tests = plot.in_r("plotted", "risk_table_data", "tests")

    samples = []
    for nest, rows in birds.groupby("nest"):
        samples.append(stats.CensoredData.right_censored(rows["watched"], rows["flew"] == 0))
        expected, own = stats.ecdf(samples[-1]).sf, curves[curves["nest"] == nest]
        assert_allclose(own["survival"], expected.evaluate(own["time"]))
        table = at_risk[at_risk["nest"] == nest]
        assert table["n_risk"].tolist() == [(rows["watched"] >= t).sum() for t in table["time"]]
    assert_allclose(tests["p"], stats.logrank(*samples).pvalue)
    assert "The event is flew = 1" in plot.said


def test_bands_and_several_groups_agree_with_the_survival_package(sketch, birds):
    plot = sketch(birds, a.PlotSurvival(time="watched", event="flew", color="island"))
    model = "survival::Surv(watched, flew) ~ island, input"
    ours, tests, theirs, test = plot.in_r(
        "filter(plotted, time > 0)",
        "tests",
        f"data.frame(unclass(survival::survfit({model}))[c('surv', 'lower', 'upper')])",
        f"data.frame(chisq = survival::survdiff({model})$chisq)",
    )
    ours = ours.sort_values(["island", "time"])[["survival", "lower", "upper"]]
    assert_allclose(ours, theirs.fillna(0))
    assert_allclose(tests["chi_squared"], test["chisq"])


def test_brackets_hold_holm_adjusted_tests_over_the_right_groups(sketch, birds):
    plot = sketch(birds, a.PlotBox(x="island", y="beak mm"), a.CompareGroups(test="t"))
    tests = plot.in_r("tests")

    values = dict(list(birds.groupby("island")["beak mm"]))
    pairs = list(combinations(ISLANDS, 2))
    p = np.array([stats.ttest_ind(values[i], values[j], equal_var=False).pvalue for i, j in pairs])
    holm = np.minimum(1, np.maximum.accumulate(np.sort(p) * [3, 2, 1]))[p.argsort().argsort()]
    assert list(zip(tests["group_1"], tests["group_2"], strict=True)) == pairs
    assert_allclose(tests["p_adjusted"], holm)
    assert tests[["xmin", "xmax"]].to_numpy().tolist() == [[1, 2], [1, 3], [2, 3]]
    assert tests["y"].min() > birds["beak mm"].max()
    assert plot.figure.caption == "Welch’s t-test, Holm-adjusted"


@pytest.mark.parametrize(
    "turn", [a.SetCoordinates(flipped=True), a.SetAxis(axis="x", transform="reverse")]
)
def test_brackets_follow_their_boxes_when_the_axis_turns(sketch, birds, turn):
    plot = sketch(birds, a.PlotBox(x="nest", y="wing", color="island"), turn)
    plot.do(a.CompareGroups(pairs=[ISLANDS[:2]]))
    tests, boxes = plot.in_r("tests", drawn(plot, "boxes", "x", "middle"))
    medians = birds.groupby(["nest", "island"])["wing"].median()
    for test in tests.itertuples():
        under = [boxes["middle"][np.isclose(boxes["x"], x)].item() for x in (test.xmin, test.xmax)]
        assert_allclose(sorted(under), sorted(medians[test.nest][ISLANDS[:2]]))


def test_a_paired_test_matches_subjects_whatever_their_order(sketch):
    before, change = np.random.default_rng(1).normal([[10], [0.4]], [[3], [0.5]], (2, 12))
    table = pd.DataFrame(
        {
            "hen": [f"H{n}" for n in range(12)] * 2,
            "when": np.repeat(["before", "after"], 12),
            "mass": [*before, *(before + change)],
        }
    )
    plot = sketch(table[:-1].sample(frac=1, random_state=0), a.PlotBox(x="when", y="mass"))
    values = plot.do(a.CompareGroups(test="t", subject="hen")).draw().values
    assert values["p"] == pytest.approx(stats.ttest_1samp(change[:-1], 0).pvalue)
    assert plot.figure.caption == "Paired t-test"


def test_correlation_and_fit(sketch, birds):
    plot = sketch(birds, a.PlotScatter(x="wing", y="heft"), a.AddFit(), a.AddCorrelation())
    tests, line = plot.in_r("tests", drawn(plot, "fit", "x", "y"))
    expected = stats.linregress(birds["wing"], birds["heft"])
    assert_allclose(tests[["r", "p"]].iloc[0], [expected.rvalue, expected.pvalue])
    assert_allclose(line["y"], expected.intercept + expected.slope * line["x"])


def test_the_heatmap_is_ordered_and_joined_as_its_clustering_says(sketch):
    matrix = np.random.default_rng(3).normal(size=(9, 5))
    table = pd.DataFrame(matrix, columns=list("vwxyz")).assign(gene=[f"G{n}" for n in range(9)])
    plot = sketch(table, a.PlotHeatmap(cluster="rows"))
    order, tree = plot.in_r("data.frame(gene = levels(plotted$gene))", "dendrogram_data")

    linkage = hierarchy.linkage(stats.zscore(matrix, axis=1, ddof=1), "complete")
    place = {int(gene[1:]): n for n, gene in enumerate(order["gene"])}
    for node in hierarchy.to_tree(linkage, rd=True)[1]:
        leaves = [place[leaf] for leaf in node.pre_order()]
        assert max(leaves) - min(leaves) == len(leaves) - 1
    heights = np.unique((0.5 - tree["xend"]).round(10))
    assert_allclose(heights / heights[-1], linkage[:, 2] / linkage[-1, 2])


@pytest.mark.parametrize("sets", [2, 3, 4])
def test_venn_regions_are_counted_and_lie_within_their_sets(sketch, birds, sets):
    from matplotlib.path import Path

    names = ["sang", "dived", "nested", "flew"][:sets]
    regions, outlines = sketch(birds, a.PlotVenn(columns=names)).in_r("plotted", "circles_data")
    shapes = {name: Path(rows[["x", "y"]]) for name, rows in outlines.groupby("set")}
    found = {
        tuple(shapes[name].contains_point((row.x, row.y)) for name in names): row.count
        for row in regions.itertuples()
    }
    patterns = filter(any, product([False, True], repeat=sets))
    assert found == {p: (birds[names].astype(bool) == list(p)).all(axis=1).sum() for p in patterns}


def test_a_sample_sheet_is_joined_to_a_matrix_for_its_pca(sketch, tmp_path):
    matrix, samples = np.random.default_rng(5).normal(8, 1, (30, 6)), [f"s{n}" for n in range(6)]
    sheet = pd.DataFrame({"library": samples, "diet": list("AAABBB")})
    sheet[::-1].to_csv(tmp_path / "sheet.csv", index=False)
    table = pd.DataFrame(matrix, columns=samples).assign(gene=[f"G{n}" for n in range(30)])
    plotted = sketch(table, a.JoinTable(name="sheet.csv"), a.PlotPca(color="diet")).in_r("plotted")

    centred = matrix.T - matrix.mean(axis=1)
    axis = np.linalg.eigh(np.cov(centred.T))[1][:, -1]
    assert_allclose(plotted["PC1"].abs(), abs(centred @ axis))
    assert plotted["diet"].tolist() == list("AAABBB")


def test_data_steps_come_to_the_same_in_r_and_pandas(sketch, birds):
    plot = sketch(
        birds,
        a.RecodeValues(column="flew", labels={"0": "stayed", "1": "left"}),
        a.RenameColumn(column="wing", name="span"),
        a.BinColumn(column="heft", count=3, quantiles=True),
        a.ClusterRows(count=3, columns=["span", "beak mm"]),
        a.KeepTop(count=20, by="span", within="morph"),
        a.SummarizeRows(by=["flew", "heft_group", "cluster"], columns="span", statistic="median"),
        a.PivotWider(names_from="flew", values_from="span", ids=["heft_group", "cluster"]),
        a.PlotHistogram(x="left"),
    )
    expected = stages_of(plot.figure, plot.workspace)[-1].frame.astype({"heft_group": "str"})
    pd.testing.assert_frame_equal(
        plot.in_r("plotted"), expected.reset_index(drop=True), check_like=True
    )


def random_number(pick, depth):
    if depth == 0:
        return pick([col("u"), col("v"), col("w"), Value(value=pick([-2, 0, 0.5, 3]))])
    one, other = random_number(pick, depth - 1), random_number(pick, pick(range(depth)))
    return pick(
        [
            *(call(op, one, other) for op in ("+", "-", "*", "/", "row_max", "coalesce")),
            *(call(op, one) for op in ("negate", "abs", "log2", "sqrt")),
            call("^", one, pick([2, 3])),
            call("-", one, call(pick(["mean", "median", "sd", "se", "ci95", "max"]), col("u"))),
            call("if_else", random_condition(pick, depth - 1), one, other),
        ]
    )


def random_condition(pick, depth):
    test = call(pick(["<", ">=", "==", "!="]), col(pick("uvw")), random_number(pick, depth))
    other = pick(
        [
            call("in", col("name"), "ab", "Cd"),
            call(pick(["contains", "starts_with", "ends_with"]), col("name"), pick("aD.")),
            call("is_missing", col("u")),
        ]
    )
    joined = call(pick(["and", "or"]), pick([test, call("not", test)]), other)
    return pick([test, joined, call("not", joined)])


def test_formulas_come_to_the_same_in_r_and_pandas(sketch):
    table = {
        "u": [1.5, None, -2, 0, 4, 0.25],
        "v": [0, 2, None, -0.5, 3, 1],
        "w": [3, 0.5, -2, 8, 1, 6],
        "name": ["ab", "Cd", None, "a.d", "ab", "x"],
    }
    pick = random.Random(11).choice
    formulas = [call("+", random_number(pick, 3), 0) for _ in range(60)]
    derived = (a.DeriveColumn(name=f"f{n}", value=one) for n, one in enumerate(formulas))
    plot = sketch(table, *derived, a.PlotHistogram(x="w"))
    in_r, in_pandas = plot.in_r("plotted"), stages_of(plot.figure, plot.workspace)[-1]
    for n, formula in enumerate(formulas):
        assert_allclose(
            in_r[f"f{n}"], in_pandas[f"f{n}"].astype(float), atol=1e-9, err_msg=str(formula)
        )
