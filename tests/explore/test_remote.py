"""Explorations of volumes of 16 GiB and more, at 2 MB a read."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest
import zarr

from tests.explore.conftest import ball, noise, study_of
from tests.explore.planted import VOXEL, control, planted
from tests.remote.server import Server

pytestmark = pytest.mark.usefixtures("unillustrated")
SMALL_INCLUSION = 1005


@pytest.fixture
def store(tmp_path, monkeypatch):
    with Server() as server:

        def serve(volume):
            server.pages = volume
            return f"{server.url}/{volume.name}"

        server.serve = serve
        monkeypatch.setenv("OCULA_CACHE_SIZE", "0")
        yield server


def explored(store, volume, **options):
    return study_of(store.serve(volume), transfer="2MB").explore("find anything odd", **options)


def miss(turn, volume):
    first = turn.values["findings"][0]
    return np.linalg.norm(first["position"] - volume.centre(first["time"])) / VOXEL


@pytest.mark.parametrize(
    ("seed", "kind"),
    [
        (SMALL_INCLUSION, "inclusion"),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (1021, "void"),
                (1032, "crack"),
                (1018, "shell"),
                (1019, "moving inclusion"),
            ]
        ),
    ],
)
def test_a_planted_structure_is_located_by_a_finer_read(store, seed, kind):
    turn = explored(store, volume := planted(seed))
    (finding,) = turn.values["findings"]
    assert miss(turn, volume) < volume.structure.size / 10
    assert finding["size"] / VOXEL == pytest.approx(volume.structure.size, rel=0.2)
    assert (finding["kind"], finding["level"] < 5) == (kind, True)
    reads = [step["parameters"] for step in turn.actions if step["action"] == "read_data"]
    assert max(read["estimate"] for read in reads) <= 2e6
    assert store.sent <= sum(read["estimate"] for read in reads) + 20_000
    assert "may have been missed" in turn.reply


@pytest.mark.slow
def test_faint_leads_in_correlated_noise_come_to_nothing(store):
    turn = explored(store, control(1003))
    assert (turn.values["findings"], turn.values["stopped"]) == ([], "nothing new appeared")


def test_the_steps_run_out(store):
    turn = explored(store, planted(SMALL_INCLUSION), steps=1)
    assert (turn.values["steps"], turn.values["stopped"]) == (1, "the steps ran out")
    assert [one["level"] for one in turn.values["findings"]] == [5]


def test_a_failed_read_backs_off_to_a_coarser_one(store):
    store.fail(r"zarr/[0-3]/\d", "403")
    turn = explored(store, volume := planted(SMALL_INCLUSION))
    assert "a coarser one was made" in turn.reply
    assert turn.values["findings"][0]["level"] == 4 and miss(turn, volume) < 0.4


def test_when_no_finer_read_comes_it_stops_and_keeps_what_it_has(store):
    store.fail(r"zarr/[0-4]/\d", "403")
    turn = explored(store, planted(SMALL_INCLUSION))
    assert (turn.status, turn.values["stopped"]) == ("partial", "a read failed")
    assert "403" in turn.reply and turn.values["findings"][0]["level"] == 5


def test_when_no_read_comes_it_fails(store):
    store.fail(r"zarr/\d/\d", "403")
    turn = explored(store, planted(SMALL_INCLUSION))
    assert turn.status == "failed" and "403" in turn.reply and "stands out" not in turn.reply


def test_a_budget_below_one_chunk_is_refused(store):
    turn = study_of(store.serve(control(1000)), transfer="10kB").explore("explore")
    assert turn.status == "failed" and "--transfer" in turn.reply


@pytest.mark.slow
def test_ctrl_c_gives_the_report_so_far(store, tmp_path):
    store.fail(r"zarr/[0-4]/\d", "hang")
    url = store.serve(planted(SMALL_INCLUSION))
    options = ["--transfer", "2MB", "--json", "--out", str(tmp_path)]
    command = [sys.executable, "-m", "ocula", "explore", url, "find anything odd", *options]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as process:
        assert any("Survey" in line for line in iter(process.stderr.readline, ""))
        process.send_signal(signal.SIGINT)
        done = json.loads(process.communicate(timeout=120)[0])
    assert (process.returncode, done["stopped"]) == (3, "it was stopped by the user")
    assert len(done["findings"]) == 1
    assert "1 finding so far" in (tmp_path / "exploration.html").read_text()


def test_a_thing_at_the_corner_of_large_chunks_is_read_in_pieces(tmp_path):
    """A chunk is 128 KiB, so a read has one, and the ball lies in eight."""
    values = noise(shape=(128, 128, 128)) + 40 * ball((63, 65, 64), 6, (128, 128, 128))
    group = zarr.open_group(tmp_path / "scan.zarr", zarr_format=2)
    datasets = []
    for level in range(3):
        own = values[:: 2**level, :: 2**level, :: 2**level].astype("f4")
        group.create_array(str(level), data=own, chunks=(32, 32, 32))
        scale = {"type": "scale", "scale": [2**level] * 3}
        datasets.append({"path": str(level), "coordinateTransformations": [scale]})
    axes = [{"name": name, "type": "space"} for name in "zyx"]
    group.attrs["multiscales"] = [{"version": "0.4", "axes": axes, "datasets": datasets}]
    turn = study_of(tmp_path / "scan.zarr", transfer="150kB").explore("find anything odd")
    (finding,) = turn.values["findings"]
    assert (finding["level"], finding["position"]) == (0, pytest.approx([63, 65, 64], abs=0.1))
    reads = [step["parameters"] for step in turn.actions if step["action"] == "read_data"]
    assert max(read["estimate"] for read in reads) <= 150e3 and turn.status == "done"
