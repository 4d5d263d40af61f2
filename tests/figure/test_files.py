"""What the user takes away: the pictures, the table, the script and the JSON."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import ocula
from ocula import actions as a
from ocula.runtime.r import rscript
from ocula.study.files import write_all


@pytest.mark.slow
def test_the_script_alone_redraws_the_picture(birds, tmp_path):
    study = ocula.open(birds)
    turn = study.apply(
        a.PlotVolcano(effect="shift", p="chance"),
        a.LabelPoints(top=3),
        a.SetSize(width=127, height=101.6, unit="mm", dpi=200),
    )
    assert turn.status == "done" and "\nData: " in turn.reply and "\nPlot: " in turn.reply
    assert "At chance < 0.05 and |log₂ FC| > 1: " in turn.reply
    assert {"steps", "layers", "scales", "facets", "theme"} <= study.state.keys()
    assert study.state["layers"][0]["geom"] == "point"
    assert study.state["layers"][0]["mapping"]["x"] == "shift"
    files = write_all(study._conversation, tmp_path / "out")
    assert re.search(r"width='360.00pt' height='288.00pt'", files["svg"].read_text("utf-8"))
    assert files["pdf"].read_bytes().startswith(b"%PDF")

    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    for role in ("script", "data"):
        shutil.copy(files[role], elsewhere)
    with (elsewhere / "figure.R").open("a") as script:
        script.write("stopifnot(is_ggplot(p))\n")
    command, environment = rscript()
    done = subprocess.run(
        [*command, "figure.R"], cwd=elsewhere, env=environment | {"LANG": "C"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    made = {path.name for path in elsewhere.iterdir()} - {"figure.R", "figure_data.csv"}
    assert made == {"figure.png", "figure.pdf", "figure.svg"}
    ours, theirs = (
        np.asarray(Image.open(path)) for path in (files["image"], elsewhere / "figure.png")
    )
    assert ours.shape[:2] == (800, 1000)
    assert (ours == theirs).all()


def test_a_figure_of_its_own_table_does_not_replace_it(tmp_path):
    source = tmp_path / "figure_table.csv"
    source.write_text(original := "kind\na\na\nb\n")
    study = ocula.open(source)
    study.apply(a.PlotBar(x="kind"))
    files = write_all(study._conversation, tmp_path)
    assert source.read_text() == original
    assert pd.read_csv(files["table"])["count"].tolist() == [2, 1]


@pytest.mark.slow
@pytest.mark.parametrize("rows", [40_000, 1_000_000])
def test_many_rows_make_small_vector_files(sketch, rows):
    u, v = np.random.default_rng(0).normal(size=(2, rows)).round(4)
    plot = sketch({"u": u, "v": v}, a.PlotScatter(x="u", y="v"), a.AddFit(method="loess"))
    files = plot.files()
    assert max(files[role].stat().st_size for role in ("pdf", "svg")) < 2e6
    assert len(pd.read_csv(files["table"])) == rows
    assert "as an image" in plot.said and "spline" in plot.said


def test_a_threshold_on_an_fdr_is_not_called_p():
    table = pd.DataFrame(
        {"gene": list("abcd"), "log2FC": [2.0, -3.0, 0.1, 2.0], "FDR": [0.001, 0.002, 0.9, 0.03]}
    )
    reply = ocula.open(table).apply(a.PlotVolcano(), a.SetThresholds(p=0.01)).reply
    assert "At FDR < 0.01 and |log₂ FC| > 1: 1 up, 1 down" in reply
    assert "p < 0.01" not in reply
