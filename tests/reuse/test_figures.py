from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ocula
from tests.pictures import difference, pixels
from tests.reuse.conftest import ball, command, replayed, save, studied

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_process")]


def trial(name, groups=("control", "treated"), shift=0, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"group": np.repeat(groups, 12)})
    frame["dose"], frame["weight"] = rng.uniform(1, 9, len(frame)), rng.normal(20, 2, len(frame))
    frame["weight"] += shift
    frame.to_csv(f"runs/{name}.csv", index=False)
    return frame


def test_axes_and_colours_are_the_studys():
    own = trial("a")
    trial("b", ("aspirin", "treated"), shift=9)
    trial("c").rename(columns={"weight": "weight2"}).to_csv("runs/c.csv", index=False)
    study = studied("runs/a.csv", "scatter plot of weight against dose, coloured by group")
    study.apply(ocula.actions.SetSize(width=120, height=90, unit="mm"))
    study.save("own.png")
    found = replayed(study, "runs", status=1)
    assert difference(pixels(found["a"]["files"]["image"]), pixels("own.png")) < 0.01
    assert found["a"]["warnings"] == []
    first, second = (found[name]["figure"]["scales"] for name in "ab")
    assert (second["y"]["low"], second["y"]["high"]) == pytest.approx(
        own.weight.agg(["min", "max"])
    )
    assert second["color"]["values"]["treated"] == first["color"]["values"]["treated"]
    assert second["color"]["values"]["aspirin"] not in first["color"]["values"].values()
    assert any("outside the fixed axis" in one for one in found["b"]["warnings"])
    assert "no column weight;" in found["c"]["reason"]


def test_a_test_is_made_anew_with_each_tables_own_sample_sheet():
    for number, batch in enumerate(("may", "june")):
        frame = trial("all", seed=number).assign(mouse=lambda own: "m" + own.index.astype(str))
        frame[["mouse", "weight"]].to_csv(f"runs/{batch}.csv", index=False)
        frame["group"] = frame["group"].sample(frac=1, random_state=number).to_numpy()
        frame[["mouse", "group"]].to_csv(f"runs/{batch}_mice.csv", index=False)
    requests = "join may_mice.csv", "box plot of weight by group with a Welch t-test"
    (found,) = replayed(studied("runs/may.csv", *requests), "runs/june.csv", "--own-view").values()
    groups = (own.weight for _, own in frame.groupby("group"))
    assert found["values"]["p"] == pytest.approx(stats.ttest_ind(*groups, equal_var=False).pvalue)


def test_a_plot_of_a_result_is_of_each_files_result():
    def spots(count):
        return sum(ball(2 + at / 2, center=(8 * at - 8, 0, 0), side=32) for at in range(count))

    requests = "measure each object above 50", "plot volume against x"
    study = studied(save("runs/a.vti", spots(2)), *requests)
    found = command("replay", study.id, "--on", save("runs/b.vti", spots(3)), "--own-view")
    assert len(pd.read_csv(found["results"][0]["files"]["table"])) == 3
    (stacked,) = (path for role, path in found["files"].items() if "measurements_" in role)
    assert [*pd.read_csv(Path(stacked))["file"]] == ["b"] * 3
