import json

import numpy as np
import pytest
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from ocula.runtime import aside
from tests.pictures import SIZE, image


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "runs").mkdir()
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def in_process(monkeypatch):
    """Starting a process takes longer than most of these tests do."""
    monkeypatch.setattr("ocula.study.reuse.job.aside", lambda work: work())
    yield
    aside.dismiss()


def ball(radius=6, peak=100, center=(0, 0, 0), side=24):
    """Half the peak at the radius."""
    z, y, x = np.indices((side,) * 3) - (side - 1) / 2
    away = np.sqrt((x - center[0]) ** 2 + (y - center[1]) ** 2 + (z - center[2]) ** 2)
    return (peak / (1 + np.exp(away - radius))).astype("f4")


def save(name, values, field="heat", **geometry):
    grid = image(values, **geometry)
    if field != "heat":
        grid.rename_array("heat", field)
    grid.save(name)
    return name


def studied(source, *requests):
    study = ocula.open(source, size=SIZE)
    for request in requests:
        turn = study.ask(request) if isinstance(request, str) else study.apply(request)
        assert turn.status == "done", turn.reply
    return study


def command(*arguments, status=0):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def replayed(study, *on, status=0):
    """Each file's result, by name."""
    found = command("replay", study.id, "--out", "out", "--on", *on, status=status)
    return {result["name"]: result for result in found["results"]}
