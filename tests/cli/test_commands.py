import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ocula.cli.commands import app
from tests.pictures import blobs, difference, image, pixels

SMALL = ("--size", "200x150")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image(2000 * blobs(), spacing=(1, 1, 2)).save("head.vti")


def run(*arguments, typed=None):
    return CliRunner().invoke(app, arguments, input=typed)


def as_json(*arguments, status=0):
    result = run(*arguments, "--json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def test_the_real_command_prints_one_object_and_nothing_else():
    requests = (
        "isosurface at 1500 in ivory on black",
        "add an axial slice and make the surface half transparent",
    )
    command = [sys.executable, "-m", "ocula", "ask", "head.vti", *requests, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    found = json.loads(done.stdout)
    assert not done.stderr
    assert [(turn["status"], turn["unused"]) for turn in found["turns"]] == [("done", [])] * 2
    scene = found["scene"]
    surface, section = scene["layers"]
    assert (surface["value"], surface["color"], surface["opacity"]) == (1500, "#fffff0", 0.5)
    assert (section["kind"], section["axis"], section["index"]) == ("slice", "z", 12)
    assert scene["background"] == "#000000"
    assert scene["data"]["shape"] == scene["data"]["full_shape"] == [32, 28, 24]
    assert scene["data"]["bytes"] == blobs().nbytes
    assert scene["camera"]["target"] == pytest.approx([15.5, 13.5, 23], abs=2)
    assert pixels(found["files"]["image"]).shape == (768, 1024, 3)
    assert "import pyvista" in Path(found["files"]["script"]).read_text()


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "ocula", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "pydantic", "pyvista", "vtkmodules"}


@pytest.mark.parametrize(
    ("requests", "statuses", "status"),
    [
        (["a slice and a zorblax"], ["partial"], 3),
        (["zorblax", "a slice"], ["unclear", "done"], 3),
        (["isosurface at 99999", "zorblax", "a slice"], ["failed", "unclear", "done"], 1),
        (["", "slice " * 1000], ["unclear", "unclear"], 3),
    ],
)
def test_later_turns_still_run_and_the_worst_sets_the_status(requests, statuses, status):
    found = as_json("ask", "head.vti", *requests, *SMALL, status=status)
    assert [turn["status"] for turn in found["turns"]] == statuses
    assert ("error" in found) == (status == 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", "absent.vti", "show it"], "absent.vti"),
        (["ask", "cut.vti", "show it"], "cut.vti"),
        (["ask", "sample:dragon", "show it"], "frog"),
        (["ask", "head.vti", "a slice", "--out", "head.vti"], "Cannot write"),
        (["ask", "head.vti", "a slice", "--memory", "1kB"], "memory"),
        (["ask", "head.vti", "a slice", "--size", "9x9"], "32 to 8192"),
        (["info", "head.vti", "--shape", "4x4x4"], "needs both"),
        (["replay", "nothing"], "no study nothing"),
        (["export", "last"], "no study"),
    ],
)
def test_a_failure_names_its_cause(arguments, cause):
    whole = Path("head.vti").read_bytes()
    Path("cut.vti").write_bytes(whole[: len(whole) // 2])
    assert cause in as_json(*arguments, status=1)["error"]


def test_a_fault_of_our_own_fails_only_its_turn(monkeypatch):
    monkeypatch.delenv("OCULA_DEBUG")
    monkeypatch.delattr("ocula.render.geometry._isosurface")
    found = as_json("ask", "head.vti", "isosurface at 900", "a slice", *SMALL, status=1)
    assert "fault of its own" in found["error"]
    assert [layer["kind"] for layer in found["scene"]["layers"]] == ["slice"]


@pytest.mark.parametrize("option", [["--size", "big"], ["--memory", "lots"], ["--colour"]])
def test_wrong_usage_has_its_own_status(option):
    assert run("ask", "head.vti", "a slice", *option).exit_code == 2


def test_info_gives_the_facts_and_starts_no_study():
    found = as_json("info", "head.vti")
    assert (found["kind"], found["shape"], found["spacing"]) == ("volume", [32, 28, 24], [1, 1, 2])
    assert found["fields"][0]["range"][1] == pytest.approx(2000 * blobs().max())
    assert [dataset["name"] for dataset in as_json("info", ".")["datasets"]] == ["head.vti"]
    assert as_json("history") == {"studies": []}


def test_a_raw_file_is_read_as_the_options_say():
    Path("dump.bin").write_bytes(b"head" + blobs().astype(">f4").tobytes())
    layout = "--shape", "32x28x24", "--dtype", ">f4", "--offset", "4"
    found = as_json("ask", "dump.bin", "what is the mean?", *layout)
    assert found["turns"][0]["values"]["mean"] == pytest.approx(blobs().mean())
    assert as_json("replay", found["study"])["turns"][0]["values"] == found["turns"][0]["values"]


def test_a_study_is_continued_listed_replayed_and_exported(tmp_path, monkeypatch):
    study = as_json("ask", "head.vti", "isosurface at 900", *SMALL)["study"]
    later = as_json("ask", "head.vti", "make it red", "--study", study, "--out", "later")
    picture = pixels(later["files"]["image"])
    assert study in run("history").stdout
    assert [turn["request"] for turn in as_json("history", study)["turns"]][1:] == ["make it red"]
    assert (
        "not sample:head"
        in as_json("ask", "sample:head", "undo", "--study", study, status=1)["error"]
    )

    monkeypatch.chdir(tmp_path / "later")
    again = as_json("replay", study)
    assert again["scene"] == later["scene"]
    files = as_json("export", study, "--out", "export")["files"]
    assert difference(pixels(files["image"]), picture) == 0
    assert "make it red" in Path(files["report"]).read_text()


def test_a_chat_takes_a_turn_for_each_line_until_told_to_quit():
    result = run("chat", "head.vti", "--json", *SMALL, typed="a slice\n\nzoom in\nquit\nundo\n")
    assert [turn["request"] for turn in json.loads(result.stdout)["turns"]] == [
        "a slice",
        "zoom in",
    ]


def test_text_cannot_drive_the_terminal():
    result = CliRunner().invoke(app, ["ask", "head.vti", "\x1b]0;zorblax\x07"], color=True)
    assert "zorblax" in result.output
    assert "\x1b]" not in result.output


def test_the_same_suggestions_are_not_made_at_every_turn():
    said = run("ask", "head.vti", "isosurface at 900", "make it red", "make it blue", *SMALL).output
    assert said.count("[done]") == 3 and said.count("You could try") == 1
