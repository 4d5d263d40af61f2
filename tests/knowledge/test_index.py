import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from ocula.analysis.voxels import Voxels
from ocula.errors import OculaError
from ocula.knowledge.features.index import densify
from ocula.knowledge.features.index_file import IndexFile
from ocula.knowledge.features.portraits import View, is_blank, portraits
from ocula.models import vision
from ocula.settings import load_settings
from tests.agents.conftest import server  # noqa: F401
from tests.agents.server import Status, has_picture
from tests.knowledge.seeing import INNER, OUTER, Eyes, write_shells
from tests.pictures import blobs, image

# ruff: noqa: F811
needs_extra = pytest.mark.skipif(not vision.has_extra(), reason="the vision extra is absent")


@pytest.fixture
def shells(tmp_path):
    return write_shells(tmp_path / "shells.vti")


def densified(eyes, should_stop=lambda: False):
    return list(densify(eyes.workspace.settings, eyes.team, should_stop))


def test_each_way_up_puts_that_end_at_the_top():
    z, y, x = np.mgrid[-1:1:24j, -1:1:24j, -1:1:24j]
    for axis, (along, a, b) in enumerate([(z, x, y), (y, x, z), (x, y, z)]):
        cone = Voxels(
            np.clip(np.minimum(0.9 - along - 2.2 * np.hypot(a, b), along + 0.8), 0, 1), (1, 1, 1)
        )
        upright, inverted = portraits(cone, 0.05, [View(2 * axis, 25), View(2 * axis + 1, 25)])
        rows = [
            np.argwhere(np.asarray(p.convert("L")) < 250)[:, 0].mean() for p in (upright, inverted)
        ]
        assert rows[0] > upright.height / 2 > rows[1]


def test_specks_are_not_shown_to_a_model():
    values = np.zeros((60, 60, 60))
    values[5, 5, 5] = values[50, 40, 55] = values[9, 55, 30] = 1
    assert is_blank(portraits(Voxels(values, (1, 1, 1)), 0.5, [View(0, 25)])[0])
    assert not is_blank(portraits(Voxels(blobs(), (1, 1, 1)), 0.5, [View(0, 25)])[0])


def test_captions_belong_to_the_data_and_not_to_its_name(shells, server, tmp_path):
    server.says(OUTER, INNER)
    eyes = Eyes(shells, server)
    eyes.sight("liver")
    assert [has_picture(call) for call in server.calls[:2]] == [True, True]
    assert eyes.team.tokens == 240
    moved = Eyes(shells.rename(tmp_path / "other.vti"))
    assert moved.captions()[moved.materials[1].value] == "skull, with upper teeth"
    image(blobs()).save(shells)
    assert Eyes(shells).captions() == {}


def test_another_field_or_crop_has_its_own_entries(shells, server):
    server.says(OUTER, INNER)
    eyes = Eyes(shells, server)
    eyes.sight("skull")
    eyes.scene = eyes.scene.but(data=eyes.scene.data.but(region=((0, 12), (0, 24), (0, 24))))
    assert eyes.captions() == {}


def test_an_interrupted_index_resumes(shells, server):
    server.says(OUTER, Status(401))
    with pytest.raises(OculaError, match="refused the key"):
        Eyes(shells, server).sight("skull")
    assert densified(Eyes(shells, server), should_stop=lambda: True) == []
    server.says(INNER)
    (change,) = densified(Eyes(shells, server))
    assert "shells" in change and "skull" in change
    assert densified(Eyes(shells, server)) == []
    assert Eyes(shells, server).sight("skull").is_sure
    assert len(server.calls) == 3


def test_the_cap_on_tokens_holds(shells, server):
    with pytest.raises(OculaError, match="cap of 500 tokens"):
        Eyes(shells, server, turn_tokens=500).sight("skull")
    assert not server.calls


@pytest.mark.parametrize("fate", ["gone", "changed"])
def test_data_that_is_not_as_it_was_is_passed_over(shells, server, fate):
    server.says(OUTER, Status(401))
    with pytest.raises(OculaError):
        Eyes(shells, server).sight("skull")
    eyes = Eyes(shells, server)
    shells.unlink() if fate == "gone" else image(blobs()).save(shells)
    assert densified(eyes) == []
    assert len(server.calls) == 2


def test_the_released_format_opens(home):
    home.mkdir()
    file = IndexFile(home)
    with closing(sqlite3.connect(file.path)) as database:
        database.executescript((Path(__file__).parent / "index" / "1.sql").read_text())
    ((key, scene, misses),) = file.volumes()
    assert "shells.vti" in scene and misses == 1
    assert file.views(key)[0.5][View(1, 25)].tolist() == [0.5, -0.25]
    assert file.views(key)[0.5][View(2, 25)] is None
    assert file.captions(key)[0.5]["scripted"].text == "box, with lid"
    assert file.name("lid").tolist() == [1, 0]


def test_a_damaged_index_gets_a_message(shells, home):
    home.mkdir()
    IndexFile(home).path.write_text("not a database" * 99)
    with pytest.raises(OculaError, match=r"feature_index\.sqlite"):
        Eyes(shells).captions()


def test_without_the_extra_the_install_command_is_named(monkeypatch):
    monkeypatch.setenv("OCULA_LOCAL_VISION", "1")
    monkeypatch.setitem(sys.modules, "peft", None)
    with pytest.raises(OculaError, match=r"pip install 'ocula\[vision\]'"):
        vision.require_extra()
    assert "pip install 'ocula[vision]'" in vision.check(load_settings()).fix


@needs_extra
def test_nothing_is_downloaded_offline(shells, tmp_path):
    eyes = Eyes(shells, cache=tmp_path / "cache", offline=True, local_vision=True)
    assert eyes.sight("skull") is None
    with pytest.raises(OculaError, match="offline"):
        vision.install(eyes.workspace.settings)
    assert "1326 MB" in vision.check(eyes.workspace.settings).detail


@pytest.mark.slow
@needs_extra
def test_a_repeated_question_needs_no_torch(shells):
    first = Eyes(shells, local_vision=True).sight("doughnut")
    code = (
        "import sys; from tests.knowledge.seeing import Eyes\n"
        f"print(Eyes({str(shells)!r}, local_vision=True).sight('doughnut'), 'torch' in sys.modules)"
    )
    again = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert again.stdout == f"{first} False\n"

    eyes, made = Eyes(shells, local_vision=True), []
    before = sum(map(len, stored_views(eyes).values()))
    made += densify(eyes.workspace.settings, None, lambda: len(made) >= 1)
    assert len(made) == 1 and sum(map(len, stored_views(eyes).values())) > before


def stored_views(eyes):
    file = IndexFile(eyes.workspace.settings.home)
    return file.views(file.volumes()[0][0])
