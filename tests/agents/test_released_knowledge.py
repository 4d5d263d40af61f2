"""What a released version learnt still works. The files in `knowledge` are never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ocula
from ocula.knowledge.storage import MIGRATIONS
from tests.agents.replies import SPOOKY
from tests.pictures import SIZE


def restore(version, home):
    home.mkdir()
    with closing(sqlite3.connect(home / "knowledge.sqlite")) as database:
        database.executescript((Path(__file__).parent / "knowledge" / f"{version}.sql").read_text())


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_its_requests_and_modules_need_no_model(version, home, volume, sandbox):
    restore(version, home)
    study = ocula.open(volume, size=SIZE)
    requests = SPOOKY, "shatter the isosurface at 0.3 into shards"
    assert [study.ask(request).status for request in requests] == ["done", "done"]
    assert study.state["background"] == "#000000"
    assert study.state["layers"][0]["program"]["parameters"]["isovalue"] == 0.3


@pytest.mark.parametrize("version", range(3, len(MIGRATIONS) + 1))
def test_its_names_are_still_known(version, home, tmp_path):
    restore(version, home)
    path = tmp_path / "scan_8x8x8_uint8.raw"
    path.write_bytes(bytes(place * 7 % 251 for place in range(512)))
    assert ocula.open(path, size=SIZE).ask("show the plume").values["isovalue"] == 150
