"""Generated R: its two layers of debugging, and its life as a figure."""

import subprocess

import pandas as pd
import pytest

import ocula
from ocula import language
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.runtime.r import rscript
from ocula.settings import Settings
from ocula.state.figure import Figure
from ocula.state.program import Program
from ocula.study.files import write_all
from tests.agents.replies import FINE, amiss, code, patch, r
from tests.agents.server import has_picture

pytestmark = pytest.mark.usefixtures("sandbox")

REQUEST = "a convex hull chart of response against dose"
PLAN = code("Draw the points and their convex hull.")
HULL = """hull <- data[chull(data$dose, data$response), ]
p <- ggplot(data, aes(dose, response)) +
  geom_polygon(data = hull, alpha = params$opacity) +
  geom_point()"""
PARAMS = '{"opacity": 0.2}'


def test_an_error_and_then_the_vision_model_go_back_to_the_debugger(opened, server, table):
    broken = r(HULL.replace("chull", "hull_of"), PARAMS)
    colored = patch("geom_point()", 'geom_point(colour = "red")')
    server.says(PLAN, broken, patch("hull_of", "chull"), amiss("Points are lost"), colored, FINE)
    study = opened(table)
    turn = study.ask(REQUEST)
    assert turn.status == "done" and "Data: every row.\nPlot: as asked." in turn.reply
    assert "ggridges" in server.prompt(1) and "hull_of" in server.prompt(2).split("is wrong")[-1]
    assert has_picture(server.calls[3]) and "Points are lost" in server.prompt(4)
    drawn = [(layer["geom"], layer["mapping"]) for layer in study.state["layers"]]
    assert drawn == [(geom, {"x": "dose", "y": "response"}) for geom in ("polygon", "point")]


def test_a_missing_package_is_named(opened, server, table):
    server.says(PLAN, *[r(f"library(ggnowhere)\n{HULL}", PARAMS)] * 3)
    turn = opened(table).ask(REQUEST)
    assert "needs ggnowhere" in server.prompt(2)
    assert turn.status == "failed" and "needs ggnowhere" in turn.reply and HULL in turn.reply


def test_a_request_that_the_data_cannot_meet_is_declined(opened, server, table):
    server.says(PLAN, "PROBLEM: The table has no column of altitudes.")
    turn = opened(table).ask("a convex hull chart of the altitudes")
    assert turn.status == "unclear" and "no column of altitudes" in turn.reply


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        (HULL.replace("aes(dose, response)", "aes(response, dose)"), "it is on the y axis"),
        pytest.param(f"{HULL} + coord_flip()", "it is on the y axis", marks=pytest.mark.slow),
        (HULL.replace("aes(dose,", "aes(weight,"), "but weight is there"),
    ],
)
def test_the_wrong_axes_are_rejected(opened, server, table, blind, wrong, complaint):
    server.says(PLAN, r(wrong, PARAMS), r(HULL, PARAMS))
    turn = opened(table).ask(REQUEST)
    assert "dose belongs on the x axis" in server.prompt() and complaint in server.prompt()
    assert turn.status == "done" and "only the computed checks" in turn.reply


def test_at_the_limit_the_best_attempt_is_handed_over(opened, server, table):
    server.says(PLAN, r(HULL, PARAMS), amiss("The hull is too faint"), r("stop('no')"), "Sorry.")
    study = opened(table)
    turn = study.ask(REQUEST)
    assert turn.status == "partial" and "Still wrong: The hull is too faint." in turn.reply
    assert study.state["program"]["code"].strip() == HULL


@pytest.mark.slow
def test_it_is_edited_and_exported_like_any_figure(opened, server, table, blind, tmp_path):
    server.says(PLAN, r(HULL, PARAMS))
    study = opened(table, REQUEST, 'title it "Hull"', "set the opacity to 0.6", "only dose over 5")
    assert study.state["program"]["parameters"] == {"opacity": 0.6} and len(server.calls) == 2

    server.says(code("Red points.", kind="edit"), patch("geom_point()", 'geom_point(col = "red")'))
    assert study.ask("make the points red").status == "done"
    assert ocula.resume(study.id).ask("make the points green").status != "done"

    files = write_all(study._conversation, tmp_path / "out")
    assert len(pd.read_csv(files["table"])) == (pd.read_csv(table)["dose"] > 5).sum()
    assert ">Hull<" in files["svg"].read_text()
    files["pdf"].unlink()
    command, environment = rscript()
    subprocess.run([*command, "figure.R"], cwd=tmp_path / "out", env=environment, check=True)
    assert files["pdf"].exists()


@pytest.mark.slow
def test_it_can_be_one_panel_and_gives_way_to_a_typed_plot(table):
    study = ocula.open(table)
    assert (
        study.apply(ocula.actions.PlotScript(code=HULL, values={"opacity": 0.2})).status == "done"
    )
    turn = study.ask("add a panel B with a histogram of weight")
    assert turn.status == "done" and "Plot B: histogram" in turn.reply
    assert study.state["layout"]["others"][0]["program"]["code"] == HULL
    assert study.ask("in panel A, box plot of weight by arm").status == "done"
    assert study.state["program"] is None


@pytest.mark.parametrize(
    ("words", "status"),
    [("legend at the bottom", "done"), ("colour by arm", "failed"), ("log y axis", "failed")],
)
def test_the_interpreter_never_drops_the_code_or_passes_over_it(table, words, status):
    figure = Figure(source=str(table), program=Program(code=HULL))
    language.interpret(words, draft := Draft(Timeline((figure,)), Workspace(Settings())))
    assert (draft.status, draft.state.program) == (status, figure.program)


@pytest.mark.slow
def test_a_layout_of_its_own_has_one_title_and_may_have_a_gap(table, tmp_path):
    layout = """library(patchwork)
p <- ggplot(data, aes(dose, weight)) + geom_point() + plot_spacer()"""
    study = ocula.open(table)
    assert not study.apply(ocula.actions.PlotScript(code=layout)).warnings
    assert study.ask('title it "Both" and use the minimal theme').status == "done"
    assert ">Both<" in study.save(tmp_path / "figure.svg").read_text()
