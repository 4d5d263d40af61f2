"""Whole explorations of small volumes."""

import csv
import json
import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from tests.explore.conftest import ball, flawed, noise, study_of

pytestmark = pytest.mark.usefixtures("unillustrated")


def kinds(turn):
    return [one["kind"] for one in turn.values["findings"]]


def test_findings_are_measured_ranked_and_can_be_referred_to():
    study = study_of(flawed())
    turn = study.ask("is there anything unusual inside?")
    void, inclusion = turn.values["findings"]
    assert (turn.status, kinds(turn)) == ("done", ["void", "inclusion"])
    assert void["position"] == pytest.approx([12, 30, 20], abs=0.2)
    assert void["measurements"]["volume"] == pytest.approx(ball((12, 30, 20), 3.5).sum(), rel=0.05)
    assert void["measurements"]["contrast"] == pytest.approx(-60, abs=2)
    assert all(step["ok"] for step in turn.actions)
    assert turn.suggestions == ["zoom in on finding 1", "zoom in on finding 2"]

    assert study.ask("zoom in on the second one").values["position"] == inclusion["position"]
    slices = [layer["index"] for layer in study.state["layers"] if layer["kind"] == "slice"]
    assert slices == [35, 10, 28] and study.state["data"]["region"]
    before = study.state["layers"]
    assert study.ask("how big is the void?").values["volume"] == void["measurements"]["volume"]
    assert study.state["layers"] == before
    assert study.ask("show finding 3").status == "failed"
    assert study.ask("tell me more about the dark one").values["kind"] == "void"
    assert study.ask("show both").status == "unclear"
    assert kinds(study.ask("find the defects again")) == ["void", "inclusion"]
    assert study.ask("undo 3 times").status == "done" and not study.state["findings"]


def test_a_finding_can_be_coloured():
    study = study_of(flawed())
    study.explore("find voids")
    assert study.ask("colour the first one green").status == "done"
    assert [layer["color"] for layer in study.state["layers"]] == [None, None, None, "#008000"]


def test_a_thing_is_found_by_the_name_that_it_was_given():
    study = study_of(noise() + 100 * ball((20, 20, 20), 8))
    assert study.ask("find the stone").status == "unclear"
    assert (
        study.ask("isosurface at 150").status == study.ask("call this the stone").status == "done"
    )
    (stone,) = study.explore("find the stone").values["findings"]
    assert stone["measurements"]["volume"] == ball((20, 20, 20), 8).sum()
    assert [layer["name"] for layer in study.state["layers"]] == ["stone"]


def test_nothing_is_a_result():
    turn = study_of(noise()).explore("find anything interesting")
    assert (turn.status, turn.values["findings"]) == ("done", [])
    assert "Nothing stands out." in turn.reply and turn.values["stopped"] == "nothing new appeared"


def test_only_what_is_sought_is_listed():
    study = study_of(flawed())
    assert kinds(study.explore("look for inclusions")) == ["inclusion"]
    assert "Nothing is shaped like a crack." in study.explore("are there any cracks?").reply


def test_the_user_s_crop_limits_it_and_is_said_to():
    turn = study_of(flawed()).ask("crop x from 24 to 47, then look for defects")
    assert (turn.status, kinds(turn)) == ("done", ["inclusion"])
    assert "Nothing was examined outside" in turn.reply


def test_what_is_not_understood_is_said_to_be_so():
    study = study_of(flawed())
    turn = study.explore("bake a cake")
    assert turn.status == "unclear" and "do not understand" in turn.reply
    assert not study.state["layers"]
    turn = study.explore("find defects near the inlet")
    assert (turn.status, turn.unused, len(kinds(turn))) == ("partial", ["near inlet"], 2)
    for objective, why in [("how does it evolve?", "one time step"), ("find the zebra", "zebra")]:
        turn = study.explore(objective)
        assert turn.status == "unclear" and why in turn.reply


def test_a_table_is_refused():
    turn = ocula.open(pd.DataFrame({"a": [1, 2]})).explore("find anything unusual")
    assert turn.status == "failed" and "works on volumes" in turn.reply


@pytest.mark.parametrize("value", [7.0, np.nan])
def test_data_with_nothing_in_it(value):
    turn = study_of(np.full((12, 12, 12), value)).explore("explore its structure and its pores")
    assert turn.values["findings"] == [] and "wherever it was seen" in turn.reply


def test_porosity_is_of_the_specimen_and_not_of_the_air_around_it():
    _, y, x = np.indices((40, 44, 48))
    core = (x - 24) ** 2 + (y - 22) ** 2 <= 19**2
    places = [(x, y, z) for x in (17, 31) for y in (15, 29) for z in (8, 20, 32)]
    pores = np.any([ball(place, 4) for place in places], axis=0)
    turn = study_of(noise() + 100 * (core & ~pores)).explore("characterise the pores")
    numbers = turn.values["findings"][0]["measurements"]
    assert numbers["porosity"] == pytest.approx(pores.sum() / core.sum(), abs=0.005)
    assert (numbers["pores"], round(numbers["pore_diameter"])) == (12, 8)


@pytest.mark.slow
def test_a_moving_thing_is_one_finding_with_its_path():
    path = [(8 + 10 * step, 20, 12 + 4 * step) for step in range(4)]
    frames = [noise(n) + 40 * ball(at, 3) - 40 * ball((10, 36, 30), 3) for n, at in enumerate(path)]
    data = xr.DataArray(frames, dims=("time", "z", "y", "x"), name="density")
    study = study_of(data)
    found = {one["kind"]: one for one in study.explore("find anything odd").values["findings"]}
    assert set(found) == {"moving inclusion", "void"}
    places = [stop["position"] for stop in found["moving inclusion"]["path"]]
    assert places == pytest.approx(np.array(path), abs=0.3)
    assert "void" not in kinds(study.explore("how does it change over time?"))


def test_noise_does_not_change_over_time():
    data = xr.DataArray([noise(n) for n in range(3)], dims=("time", "z", "y", "x"), name="density")
    turn = study_of(data).explore("what changes over time?")
    assert turn.values["findings"] == [] and "no more than its noise" in turn.reply


def test_a_label_of_unusual_size():
    labels = np.zeros((40, 44, 48), "u2")
    places = [(x, y, z) for x in (10, 24, 38) for y in (10, 32) for z in (10, 28)]
    for label, place in enumerate(places, start=1):
        labels[ball(place, 6.5 if label == 5 else 3)] = 3 * label
    first = study_of(labels).explore("is anything unusual?").values["findings"][0]
    assert (first["measurements"]["label"], first["position"]) == (15, list(places[4]))


@pytest.mark.slow
def test_the_command_and_its_report(tmp_path, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setenv("OCULA_HOME", str(tmp_path / "home"))
    np.save(source := tmp_path / "<b>it's.npy", flawed())
    options = ["--json", "--size", "320x240", "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(app, ["explore", str(source), "find anything unusual", *options])
    done = json.loads(result.stdout)
    assert (result.exit_code, done["steps"], done["stopped"]) == (0, 1, "the objective was met")
    page = (tmp_path / done["files"]["report"]).read_text()
    assert page.count('<img src="data:image/png') == 3 and "<b>" not in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert f'--study {done["study"]} "show finding 2"' in page
    rows = list(csv.DictReader((tmp_path / done["files"]["findings_table"]).open()))
    assert [round(float(row["x"])) for row in rows] == [12, 35]

    again = json.loads(CliRunner().invoke(app, ["replay", done["study"], *options]).stdout)
    assert again["turns"][0]["values"]["findings"] == done["findings"]
    assert again["turns"][0]["reply"] == done["turns"][0]["reply"]


def test_the_range_that_was_seen_is_that_of_every_time_step():
    frames = [height * ball((20, 20, 20), 5) for height in (10.0, 70.0, 30.0)]
    data = xr.DataArray(frames, dims=("time", "z", "y", "x"), name="density")
    reply = study_of(data).explore("how does it change over time?").reply
    assert "was seen to run from 0 to 70." in reply and "At time steps 0, 1 and 2," in reply
