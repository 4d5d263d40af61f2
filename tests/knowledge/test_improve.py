"""Testing the library again. The model is scripted, so repairs here show only the plumbing."""

import json
import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock
from typer.testing import CliRunner

import ocula
from ocula.agents import reviser
from ocula.cli.commands import app
from ocula.runtime import confined
from ocula.settings import load_settings
from ocula.study.improvement import Improvement
from tests.agents.conftest import blind, opened, sandbox, server, volume  # noqa: F401
from tests.agents.replies import SHRUNK, code, patch, python
from tests.pictures import SIZE, blobs, image

pytestmark = pytest.mark.usefixtures("sandbox", "blind")

REQUEST = "shatter the isosurface at 0.5 into shards"
EDIT = "ink in every shard's rim"
EDGES = patch("    renderer.Add", "    actor.GetProperty().EdgeVisibilityOn()\n    renderer.Add")
DRIFT = patch('PARAMETERS["isovalue"]', "0.3")
MENDED = patch("SetShrinkness", "SetShrinkFactor")


def ocula_says(*arguments):
    return json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)


def kinds(*options):
    return [one["kind"] for one in ocula_says("improve", *options)["findings"]]


@pytest.fixture
def model(server):  # noqa: F811
    return server


@pytest.fixture
def data(volume):  # noqa: F811
    return volume


@pytest.fixture
def study(opened, model, data):  # noqa: F811
    model.says(code("Shrink the isosurface's cells.", shows="isosurface"), python(SHRUNK))
    return opened(data, REQUEST)


@pytest.fixture
def broken(study, home):
    """As when a new VTK has dropped a method."""
    with closing(sqlite3.connect(home / "knowledge.sqlite")) as database, database:
        for table, column in (("versions", "code"), ("recollections", "actions")):
            dropped = f"replace({column}, 'ShrinkFactor', 'Shrinkness')"
            database.execute(f"UPDATE {table} SET {column} = {dropped}")


@pytest.fixture
def named(model, monkeypatch):
    monkeypatch.setenv("OCULA_MODEL", "scripted")
    monkeypatch.setenv("OCULA_MODEL_URL", model.url)


@pytest.mark.slow
def test_an_edit_that_undid_the_original_request_is_retired(study, model, data):
    model.says(code("Outline each shard.", kind="edit"), f"{EDGES}\n{DRIFT}")
    assert study.ask(EDIT).status == "done"
    passed, retired = ocula_says("improve")["findings"]
    assert (passed["kind"], retired["kind"]) == ("passed", "retired")
    assert "= 0.5 was asked for, but its surfaces lie near 0.3" in retired["text"]
    assert ocula.open(data, size=SIZE).ask(REQUEST).status == "done"


@pytest.mark.slow
def test_a_value_that_the_user_set_is_no_failure(study, model):
    assert study.ask("change the isovalue to 0.3").status == "done"
    model.says(code("Outline each shard.", kind="edit"), EDGES)
    assert study.ask(EDIT).status == "done"
    assert kinds() == ["passed", "passed"]


@pytest.mark.slow
def test_what_fails_is_retired_and_repaired_only_within_a_limit(broken, named, model, data):
    assert kinds() == ["retired"] and kinds() == [] and len(model.calls) == 2
    (listed,) = ocula_says("modules", "list")["modules"]
    (version,) = ocula_says("modules", "show", listed["id"])["versions"]
    assert listed["retired"] and "SetShrinkness" in version["failure"]
    (left,) = ocula_says("improve", "--tokens", "100")["findings"]
    assert "100 tokens" in left["text"] and len(model.calls) == 2

    model.says(MENDED)
    report = ocula_says("improve", "--tokens", "5000")
    assert ([one["kind"] for one in report["findings"]], report["tokens"]) == (["repaired"], 120)
    assert REQUEST in model.prompt() and "no attribute 'SetShrinkness'" in model.prompt()
    turn = ocula.open(data, size=SIZE).ask(REQUEST)
    assert (turn.status, turn.tokens) == ("done", 0) and "from the library" in turn.reply


@pytest.mark.slow
def test_a_repair_must_pass_too_and_is_not_paid_for_twice(broken, named, model, monkeypatch):
    monkeypatch.setenv("OCULA_ATTEMPTS", "1")
    model.says(f"{MENDED}\n{DRIFT}")
    assert kinds("--tokens", "5000") == ["retired", "left"] and kinds("--tokens", "5000") == []
    assert ocula_says("modules", "list")["modules"][0]["retired"]


@pytest.mark.slow
def test_nothing_is_retired_for_the_data_s_fault_or_the_machine_s(study, data, monkeypatch):
    with monkeypatch.context() as machine:
        crashed = confined.Run("", "crashed")
        machine.setattr("ocula.render.modules.running.run_python", lambda *given: crashed)
        assert kinds() == ["left"]
    image(blobs() / 10).save(data)
    assert "data has changed" in ocula_says("improve")["findings"][0]["text"]
    data.unlink()
    assert kinds() == ["left"] and not ocula_says("modules", "list")["modules"][0]["retired"]


def test_it_yields_and_resumes(study, monkeypatch):
    asked_to_stop = Improvement(load_settings(), should_stop=lambda: True)
    overtaken = Improvement(load_settings())
    assert list(asked_to_stop.run()) == []
    study.ask("what is the maximum?")
    assert list(overtaken.run()) == [] and overtaken.stopped

    def interrupt(self):
        raise KeyboardInterrupt

    with monkeypatch.context() as keyboard:
        keyboard.setattr(reviser.Reviser, "tested", interrupt)
        assert ocula_says("improve")["stopped"] == "it was interrupted"
    assert kinds() == ["passed"] and kinds() == []


def test_wrong_uses_get_a_message(home):
    assert ocula_says("improve") == {"findings": [], "changes": 0, "tokens": 0, "stopped": None}
    assert "--model" in ocula_says("improve", "--tokens", "1000")["error"]
    with FileLock(home / "improve.lock"):
        assert "Another" in ocula_says("improve")["error"]
