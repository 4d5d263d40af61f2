"""A plugin's parameters from a clause, and what a plugin's action is given."""

from typing import Literal

import numpy as np
import pandas as pd
import pytest

import ocula
from ocula.actions import plugged
from ocula.entry_points import Plugin
from ocula.language import plugged as language
from ocula.plugins import Column, Result, TableAction, VolumeAction
from ocula.study import plugins


class Trend(TableAction):
    """Gives back its parameters."""

    words = ("trend test",)

    time: Column
    value: Column | None = None
    method: Literal["kendall", "theil sen"] = "kendall"
    lag: int = 0
    ties: bool = True
    note: str = ""

    def run(self, table):
        table[self.time] = 0
        return Result("Tested.", self.model_dump(exclude_defaults=True))


class Peak(VolumeAction):
    """Finds the highest sample."""

    words = ("peak",)

    def run(self, volume):
        index = np.unravel_index(volume.values.argmax(), volume.values.shape)
        return Result("Found.", {"at": volume.position(index), "samples": volume.values.size})


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    found = {one: Plugin("action", one.action, "tests", "1", "") for one in (Trend, Peak)}
    monkeypatch.setattr(plugged, "definitions", lambda: found)
    monkeypatch.setattr(plugins.entry_points, "installed", found.values)


@pytest.fixture
def table():
    return ocula.open(pd.DataFrame({"year": [1, 2, 3], "a": [4, 5, 7], "Sea level": [1, 1, 2]}))


@pytest.mark.parametrize(
    ("words", "parameters"),
    [
        ("trend test of year and a", {"value": "a"}),
        ("run the trend test with value = sea level and year as time", {"value": "Sea level"}),
        (
            "trend test by year using Theil-Sen, without ties",
            {"method": "theil sen", "ties": False},
        ),
        (
            'trend test of year with ties and lag 2, note "a; b"',
            {"lag": 2, "note": "a; b"},
        ),
        ("trend test", None),
        ("trend test of year where a > 4", None),
        ("trend test of year with lag 1 and lag 2", None),
        ("trend test of year" + " a" * 1500, None),
        ("trend test of year, " * (language._MOST_CALLS + 1), None),
    ],
    ids=lambda words: str(words)[:40],
)
def test_parameters_go_by_name_or_by_kind(table, words, parameters):
    turn = table.ask(words)
    wanted = ("unclear", {}) if parameters is None else ("done", {"time": "year"} | parameters)
    assert (turn.status, turn.values) == wanted


def test_a_column_is_spelt_as_the_table_has_it_and_the_table_is_unharmed(table):
    assert table.apply(Trend(time="YEAR")).values == {"time": "year"}
    assert "max 3" in table.ask("what is the maximum of year?").reply


def test_a_volume_is_read_within_the_budget_and_keeps_its_place():
    z, y, x = np.indices((80, 90, 100))
    hill = -((x - 70.0) ** 2 + (y - 20) ** 2 + (z - 40) ** 2)
    assert ocula.open(hill).ask("peak").values == {"at": [70, 20, 40], "samples": hill.size}
    turn = ocula.open(hill, memory="1MB").ask("peak")
    assert turn.values["samples"] * 8 <= 10**6 and turn.values["approximate"]
    assert turn.values["at"] == pytest.approx([70, 20, 40], abs=3) and "estimate" in turn.reply
