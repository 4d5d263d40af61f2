import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from bs4 import BeautifulSoup

import ocula
from ocula import actions as a
from ocula.settings import load_settings
from ocula.store.journal import Journal
from ocula.study.replay import Replay
from tests.pictures import SIZE, blobs, difference, drawn, pixels


@pytest.fixture
def source(tmp_path):
    np.save(tmp_path / "blobs.npy", blobs())
    return tmp_path / "blobs.npy"


def test_a_turn_is_stored_with_its_actions_state_fingerprint_versions_and_files(source, home):
    study = ocula.open(source, size=SIZE)
    study.ask("isosurface at 0.5 in red")
    saved = study.save(home / "red.png")
    (record,) = Journal(home).turns(study.id)
    assert record.turn["request"] == "isosurface at 0.5 in red"
    assert [(step["action"], step["ok"]) for step in record.turn["actions"]] == [
        ("add_isosurface", True)
    ]
    assert record.state["layers"][0]["color"] == "#ff0000"
    assert list(record.fingerprints) == [str(source)]
    assert {"ocula", "vtk", "pyvista"} <= record.versions.keys()
    assert record.files == {"saved": str(saved)}


def test_undo_and_redo_take_whole_turns_and_outlive_the_process(source):
    study = ocula.open(source, size=SIZE)
    for request in ("isosurface at 0.5", "add a slice on a black background", "what is the mean?"):
        assert study.ask(request).status == "done"
    both = study.state
    study.ask("undo")
    later = ocula.resume(study.id[:5])
    assert [layer["kind"] for layer in later.state["layers"]] == ["isosurface"]
    assert later.state["background"] == "#ffffff"
    later.ask("redo")
    assert later.state == both
    assert len(ocula.resume("last").turns) == 5


def test_a_replay_reads_no_words_and_gives_the_same_picture(source, monkeypatch):
    study = ocula.open(source, size=SIZE)
    for request in ("isosurface at 0.5", "make it blue", "undo", "flibber", "rotate 40 degrees"):
        last = study.ask(request)
    monkeypatch.delattr("ocula.language.interpret")
    turns = list(Replay(study.id, load_settings()).turns())
    assert [turn.status for turn in turns] == ["done", "done", "done", "unclear", "done"]
    assert not any(turn.warnings for turn in turns)
    assert difference(pixels(turns[-1]), pixels(last)) == 0
    assert len(ocula.resume(study.id).turns) == 5


def test_changed_data_is_warned_of_in_a_replay_and_on_going_on(source):
    study, _ = drawn(source, a.AddSlice())
    changed = blobs()
    changed[11, 13, 17] += 0.001
    np.save(source, changed)
    (again,) = Replay(study.id, load_settings()).turns()
    for turn in (again, ocula.resume(study.id).ask("zoom in")):
        assert "The data has changed" in turn.warnings[0]


def test_a_replay_whose_data_is_gone_fails_by_name(source):
    study, _ = drawn(source, a.AddSlice())
    source.unlink()
    (turn,) = Replay(study.id, load_settings()).turns()
    assert turn.status == "failed"
    assert "blobs.npy" in turn.reply


@pytest.mark.parametrize("sample", ["cells", "gwas"])
def test_a_study_of_a_sample_outlives_the_cache(sample, tmp_path, monkeypatch):
    monkeypatch.setattr("ocula.ggplot.warm_up", lambda: None)
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))
    study = ocula.open(f"sample:{sample}")
    first = study.ask("describe the data")
    shutil.rmtree(tmp_path / "cache")
    (again,) = Replay(study.id, load_settings()).turns()
    assert (again.status, again.values) == ("done", first.values)


def test_data_from_memory_is_kept_as_it_was_given():
    values = blobs()
    study, turn = drawn(values, a.AddSlice())
    values[:] = 0
    (again,) = Replay(study.id, load_settings()).turns()
    assert difference(pixels(again), pixels(turn)) == 0


def test_the_report_and_the_notebook_show_users_text_as_text(source, tmp_path):
    study, text = ocula.open(source, size=SIZE), "<script>alert(1)</script>"
    study.ask("show a slice")
    turn = study.ask(f'title it "{text}"')
    report = BeautifulSoup(study.save(tmp_path / "study.html").read_text(), "html.parser")
    for page, pictures in ((report, 2), (BeautifulSoup(turn._repr_html_(), "html.parser"), 1)):
        assert not page.find("script")
        assert text in page.text
        assert len(page.find_all("img")) == pictures
    assert "import pyvista" in report.text


def test_saving_says_what_is_wrong_and_never_replaces_the_data(source, tmp_path):
    with pytest.raises(ocula.OculaError, match="no picture to save"):
        ocula.open(source).save(tmp_path / "none.png")
    study, _ = drawn(source, a.AddSlice())
    for path, cause in (
        (tmp_path / "view.doc", "end the name in"),
        (source / "view.png", "Cannot write"),
        (source, "this study's data"),
    ):
        with pytest.raises(ocula.OculaError, match=cause):
            study.save(path)


def test_of_two_that_continue_one_study_the_later_is_told(source):
    study = ocula.open(source)
    study.ask("what is the mean?")
    ocula.resume(study.id).ask("what is the maximum?")
    with pytest.raises(ocula.OculaError, match="continued elsewhere"):
        study.ask("what is the minimum?")
    assert ocula.resume(study.id).turns[-1].request == "what is the maximum?"


ASKING = """
import sys, ocula
study = ocula.open(sys.argv[1])
for number in range(int(sys.argv[2])):
    study.apply(ocula.actions.SetTitle(text=str(number)))
    print(study.id, flush=True)
"""


def asking(source, turns):
    command = [sys.executable, "-c", ASKING, source, str(turns)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_a_killed_process_loses_no_finished_turn(source):
    with asking(source, 10**6) as process:
        finished = [process.stdout.readline() for _ in range(20)]
        process.kill()
        finished += process.stdout.readlines()
    study = ocula.resume(finished[0].strip())
    assert len(study.turns) - len(finished) in (0, 1)
    assert study.state["title"] == str(len(study.turns) - 1)


def test_processes_share_one_new_home(source, home):
    for process in [asking(source, 25) for _ in range(3)]:
        process.communicate()
        assert process.returncode == 0
    assert [study["turns"] for study in Journal(home).studies()] == [25] * 3


def test_a_newer_or_damaged_journal_is_refused_and_left_alone(source, home):
    ocula.open(source).ask("what is the mean?")
    journal = Journal(home).path
    with closing(sqlite3.connect(journal)) as database:
        database.execute("PRAGMA user_version = 99")
    for cause in ("newer Ocula", "not a database"):
        before = journal.read_bytes()
        with pytest.raises(ocula.OculaError, match=cause):
            ocula.resume("last")
        assert journal.read_bytes() == before
        journal.write_text("not SQLite, " * 100)
