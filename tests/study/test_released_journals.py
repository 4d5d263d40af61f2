"""Studies that a release stored open whole, replay, and can be continued."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ocula
from ocula.settings import load_settings
from ocula.store.migrations import MIGRATIONS
from ocula.study.replay import Replay

JOURNALS = Path(__file__).with_name("journals")


def kept(old, new):
    """What the new document has under the old one's keys: later releases may add others."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: kept(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [kept(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
def studies(request, home):
    """Each study's turns, as they were stored."""
    home.mkdir()
    found, dump = {}, (JOURNALS / f"{request.param}.sql").read_text("utf-8")
    with closing(sqlite3.connect(home / "studies.sqlite")) as database:
        database.executescript(dump.replace("{cache}", load_settings().cache.as_posix()))
        for study, record in database.execute("SELECT study, record FROM turns ORDER BY number"):
            found.setdefault(study, []).append(json.loads(record))
    assert found
    return found


def test_a_released_study_opens_whole_and_goes_on(studies):
    for name, records in studies.items():
        study, state = ocula.resume(name), records[-1]["state"]
        assert [turn.reply for turn in study.turns] == [one["turn"]["reply"] for one in records]
        assert kept(state, study._conversation.state.model_dump(mode="json")) == state
        assert study.ask("undo").status == "done"


def test_a_released_study_replays_to_the_same_state(studies):
    for name, records in studies.items():
        replay, state = Replay(name, load_settings()), records[-1]["state"]
        statuses = [turn.status for turn in replay.turns()]
        assert statuses == [one["turn"]["status"] for one in records]
        assert kept(state, replay.conversation.state.model_dump(mode="json")) == state
