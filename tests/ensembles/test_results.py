"""A study that passes from its scene to the figure of a result, and back."""

import csv
import json
import subprocess
from pathlib import Path

import pytest
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from ocula.runtime.r import rscript
from tests.agents.replies import act, step
from tests.agents.server import ModelServer
from tests.ensembles.folders import blob, done, save, series_in
from tests.ensembles.test_requests import read


def as_json(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def plotted(found, column):
    with Path(found["files"]["table"]).open(encoding="utf-8") as file:
        return [float(row[column]) for row in csv.DictReader(file)]


@pytest.fixture
def wind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return series_in(tmp_path / "wind").parent


@pytest.mark.slow
def test_undo_and_redo_cross_between_scene_and_figure(wind):
    study = ocula.open(wind, size=(200, 150))
    kinds = []
    for request in (
        "which runs have a peak above 50? Open the top one and plot the peak against time",
        "make it red",
        "show run 3",
        "undo",
        "undo, and go back to the volume",
    ):
        done(study, request)
        kinds.append(study._conversation.kind)
    assert kinds == ["figure", "figure", "scene", "figure", "scene"]
    assert study.state["data"]["time"] == 1
    assert study.state["ensemble"]["chosen"]
    done(study, "back to the plot")
    assert "#ff0000" not in json.dumps(study.state)
    assert study.apply(ocula.actions.SetTime(step=0)).status == "done"
    assert study.state["data"]["time"] == 0


@pytest.mark.slow
def test_such_a_study_is_continued_replayed_and_exported(wind, tmp_path):
    first = as_json("ask", wind, "summarise the runs", "--size", "200x150")
    assert "scene" in first
    study = ("--study", first["study"])
    found = as_json("ask", wind, "plot the peak against time", "make it red", *study)
    assert "scene" not in found
    assert "origin" not in found["figure"]
    assert plotted(found, "max speed") == [40, 80, 60]
    script = tmp_path / found["files"]["script"]
    command, environment = rscript()
    subprocess.run([*command, script.name], cwd=script.parent, env=environment, check=True)

    save(wind / "wind_30.vti", speed=blob(95))
    again = as_json("replay", first["study"], "--out", "again")
    assert plotted(again, "max speed") == [40, 95, 60]
    assert "has changed" in again["turns"][0]["warnings"][0]
    assert "#ff0000" in json.dumps(again["figure"])

    back = as_json("ask", wind, "show run 3", *study)
    assert ("figure" in back, back["scene"]["data"]["time"]) == (False, 2)
    exported = as_json("export", first["study"], "--out", "export")
    assert (tmp_path / exported["files"]["report"]).read_text().count("<img") == 3
    assert exported["files"]["script"].endswith(".py")


@pytest.mark.slow
def test_any_action_s_table_can_be_plotted_in_a_later_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "one.vti", speed=blob(7))
    first = as_json("ask", "one.vti", "line profile along x")
    found = as_json("ask", "one.vti", "plot that table", "--study", first["study"])
    assert "figure" in found
    assert max(plotted(found, "value")) == pytest.approx(7)
    assert "scene" in as_json("ask", "one.vti", "add an isosurface at 3", "--study", first["study"])


@pytest.mark.slow
def test_other_runs_are_drawn_as_the_open_one_is(study):
    done(study, "rank the runs by their peak", "open the top one", "isosurface at 20 in red")
    done(study, "open the second")
    (layer,) = study.state["layers"]
    assert (layer["value"], layer["color"]) == (20, "#ff0000")
    assert layer["data"]["source"].endswith("run_re400_visc0.1.vti")
    turn = done(study, "do the same for all runs")
    assert (len(turn.values["runs"]), turn.actions[-1]["parameters"]["view"]) == (6, "scene")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("request_", "geom", "y"),
    [
        ("bar chart of the peak against time", "col", "max speed"),
        ("plot the mean over time as bars", "col", "mean speed"),
        ("plot min and max speed over time", "line", "value"),
        ("time series of the highest speed", "line", "max speed"),
    ],
)
def test_time_runs_along_x(wind, request_, geom, y):
    study = ocula.open(wind)
    done(study, request_)
    first = study.state["layers"][0]
    assert (first["geom"], first["mapping"]["x"], first["mapping"]["y"]) == (geom, "time", y)


def test_a_table_s_study_has_no_scene_to_go_to(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    assert (
        ocula.open(tmp_path / "a.csv").apply(ocula.actions.SwitchTo(to="scene")).status == "failed"
    )


@pytest.mark.slow
def test_a_model_can_choose_runs(sweep, monkeypatch):
    monkeypatch.setenv("OCULA_VISION_MODEL", "none")
    server, words = ModelServer(), "weed out the sluggish runs, under 60 at their briskest"
    where = [[{"of": {"statistic": "max"}, "op": ">=", "value": 60}]]
    server.says(act(step("select_runs", words, where=where)))
    turn = ocula.open(sweep[0], model="scripted", model_url=server.url).ask(words)
    server.close()
    assert (turn.status, turn.values["count"]) == ("done", 2)


@pytest.mark.parametrize(
    ("first", "x", "y"),
    [
        ("histogram", "low", "count"),
        ("compare the histograms of all steps", "low", "count"),
        ("how does the mean change over time?", "time", "mean"),
        ("rank the steps by their peak", "time", "max speed"),
    ],
)
def test_a_table_is_plotted_as_what_it_was_made_for(wind, first, x, y):
    study = ocula.open(wind / "wind.pvd")
    done(study, first)
    mapping = read(study, "plot that table").state.layers[0].mapping
    assert (mapping["x"], mapping["y"]) == (x, y)
