"""What a released version learnt still works. The files in `knowledge` are never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ocula
from ocula.knowledge.storage import MIGRATIONS
from tests.agents.replies import SPOOKY
from tests.pictures import SIZE


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_its_requests_and_modules_need_no_model(version, home, volume, sandbox):
    home.mkdir()
    with closing(sqlite3.connect(home / "knowledge.sqlite")) as database:
        database.executescript((Path(__file__).parent / "knowledge" / f"{version}.sql").read_text())
    study = ocula.open(volume, size=SIZE)
    requests = SPOOKY, "shatter the isosurface at 0.3 into shards"
    assert [study.ask(request).status for request in requests] == ["done", "done"]
    assert study.state["background"] == "#000000"
    assert study.state["layers"][0]["program"]["parameters"]["isovalue"] == 0.3
