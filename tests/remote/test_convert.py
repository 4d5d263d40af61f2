import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import pyvista as pv
import tifffile
import zarr
from ome_zarr_models.v05.image import Image
from typer.testing import CliRunner

from ocula.cli.commands import app
from ocula.sources import open_source
from ocula.study.conversion import jobs
from tests.remote.test_zarr import climate
from tests.remote.writers import VALUES, publish, write_ome

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
PEAK = """
import sys
from pathlib import Path
from ocula.cli.commands import app
import ocula.study.conversion
def peak():
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
before = peak()
app(sys.argv[1:], standalone_mode=False)
print(peak() - before)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))


def convert(source, *options, status=0):
    result = CliRunner().invoke(app, ["convert", str(source), "b.zarr", "--json", *options])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def patches(dtype="u2"):
    """Labels whose edges fall between pairs of samples, so that a mean would make new values."""
    values = np.zeros((40, 48, 64), dtype)
    values[3:21, 5:31, 7:33], values[21:37, 5:31, 7:53] = 10, 200
    return values


def test_an_independent_reader_finds_the_values_and_their_places(tmp_path):
    values = np.random.default_rng(0).random((40, 48, 80), "f4")
    grid = pv.ImageData(dimensions=(80, 48, 40), spacing=(1, 1.25, 1.5), origin=(5, 6, 7))
    grid["density"] = values.ravel()
    grid.save("a.vti")
    assert convert("a.vti")["levels"] == [[80, 48, 40], [40, 24, 20], [20, 12, 10]]
    group = zarr.open_group("b.zarr", mode="r")
    (scales,) = Image.from_zarr(group).attributes.ome.multiscales
    assert [axis.name for axis in scales.axes] == ["z", "y", "x"]
    for level, dataset in enumerate(scales.datasets):
        by = 2**level
        wanted = values.reshape(40 // by, by, 48 // by, by, 80 // by, by).mean(axis=(1, 3, 5))
        np.testing.assert_allclose(group[dataset.path][:], wanted, rtol=1e-5)
        scale, shift = dataset.coordinateTransformations
        centre = np.add(
            shift.translation, np.multiply(scale.scale, np.subtract(wanted.shape, 1) / 2)
        )
        np.testing.assert_allclose(centre[::-1], grid.center)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.vti", "b.zarr"]


@pytest.mark.parametrize("memory", ["8GiB", "200kB"])
def test_tiles_join_without_seams_at_odd_sizes(memory):
    values = np.random.default_rng(0).integers(0, 4000, (21, 45, 67), "u2")
    tifffile.imwrite("a.tif", values, metadata=None)
    convert("a.tif", "--memory", memory)
    group = zarr.open_group("b.zarr", mode="r")
    np.testing.assert_array_equal(group["0"][:], values)
    padded = np.pad(values, ((0, 1),) * 3, mode="edge").reshape(11, 2, 23, 2, 34, 2)
    np.testing.assert_allclose(group["1"][:], padded.mean(axis=(1, 3, 5)), atol=0.5)


@pytest.mark.parametrize(
    "how", ["by their look", "as floats", "by a table", "by the flag", "by name"]
)
def test_labels_are_never_averaged(how, tmp_path):
    values = patches("f4" if how == "as floats" else "u2")
    if how in ("by a table", "by the flag", "by name"):
        values = np.random.default_rng(0).choice([0, 10, 200], values.shape).astype("u2")
    np.save(name := "a_seg.npy" if how == "by name" else "a.npy", values)
    if how == "by a table":
        (tmp_path / "a_labels.csv").write_text("10,liver\n200,heart\n")
    convert(name, *["--labels"] * (how == "by the flag"))
    group = zarr.open_group("b.zarr", mode="r")
    assert set(np.unique(group["1"][:])) == {0, 10, 200}
    if how == "by a table":
        assert open_source("b.zarr").describe().fields[0].labels == {10: "liver", 200: "heart"}


@pytest.mark.slow
def test_labels_are_found_in_a_corner_and_a_scan_is_not_taken_for_them():
    values = np.zeros((80, 200, 200), "u1")
    values[:40, 152:, :64] = patches()
    np.save("a.npy", values)
    assert "Taken for labels" in convert("a.npy", "--memory", "4MB")["notes"][-1]
    shutil.rmtree("b.zarr")
    np.save("a.npy", values + np.random.default_rng(0).integers(0, 9, values.shape, "u1"))
    assert "Taken for labels" not in convert("a.npy")["notes"][-1]


def test_channels_and_label_images_stay_what_they_are(tmp_path):
    values = np.random.default_rng(0).integers(0, 999, (2, 40, 48, 64), "u2")
    omero = {"omero": {"channels": [{"label": "DNA"}, {"label": "actin"}]}}
    whole = {"chunks": (40, 48, 64)}
    write_ome(
        tmp_path / "a.zarr", [values], [[1] * 4], axes="czyx", more=omero, chunks=values.shape
    )
    zarr.open_group("a.zarr/labels", mode="w", zarr_format=2).attrs["labels"] = ["cells"]
    write_ome(tmp_path / "a.zarr/labels/cells", [patches()], [[1] * 3], **whole)
    assert convert("a.zarr")["fields"] == ["DNA", "actin", "cells"]
    group = zarr.open_group("b.zarr", mode="r")
    image = Image.from_zarr(group)
    assert image.labels.attributes.ome.labels == ["cells"]
    assert group.attrs["ome"]["omero"]["channels"][1]["window"]["max"] == values[1].max()
    np.testing.assert_array_equal(group["0"][:], values)
    assert set(np.unique(group["labels/cells/1"][:])) == {0, 10, 200}


def sheared(path):
    grid = pv.ImageData(dimensions=VALUES.shape[::-1], spacing=(1, 1.5, 1.2), origin=(4, 5, 6))
    grid.direction_matrix = [[0, -1, 0], [1, 0, 0], [0, 0, -1]]
    grid["density"], grid["flow"] = VALUES.ravel(), np.outer(VALUES, [1, 2, 3]).astype("i2")
    grid.save(path)


def uneven(path):
    climate().assign_coords(lon=np.arange(8.0) ** 2).to_netcdf(path)


@pytest.mark.parametrize(("name", "write"), [("a.vti", sheared), ("a.nc", uneven)])
def test_ocula_reads_back_what_ome_zarr_cannot_say(name, write):
    write(name)
    assert "cannot state" in convert(name)["notes"][-1]
    Image.from_zarr(zarr.open_group("b.zarr", mode="r"))
    before, after = open_source(name), open_source("b.zarr")
    assert after.describe().time_labels == before.describe().time_labels
    for field, copy in zip(before.describe().fields, after.describe().fields, strict=True):
        assert (copy.name, copy.units, copy.grid) == (field.name, field.units, field.grid)
        for step in range(len(before.describe().times)):
            np.testing.assert_array_equal(
                after.read(field.name, step), before.read(field.name, step)
            )
    flat = field.grid.shape[2] == 1
    corner = field.grid.to_world([[2, 2, 0], [3, 3, 0 if flat else 1]]).mean(axis=0)
    np.testing.assert_allclose(after.levels(field.name)[1].grid.to_world((1, 1, 0))[0], corner[0])


def test_a_missing_value_does_not_spread():
    values = np.array([[1.5, np.nan, np.nan, np.nan], [2.5, np.nan, np.nan, np.nan]])
    np.save("a.npy", values)
    convert("a.npy")
    np.testing.assert_array_equal(zarr.open_array("b.zarr/1")[0], [[2, np.nan]])


def test_a_remote_source_is_converted_and_a_fault_leaves_nothing(server, tmp_path):
    url, chunks = publish("classic", server)
    server.fail(chunks, "500")
    assert "error 500" in convert(url, status=1)["error"]
    assert not list(tmp_path.glob("*b.zarr*"))
    server.mend()
    convert(url)
    np.testing.assert_array_equal(zarr.open_array("b.zarr/0")[:], VALUES)


def test_an_interrupt_leaves_nothing(tmp_path, monkeypatch):
    def interrupt(job):
        raise KeyboardInterrupt

    np.save("a.npy", VALUES)
    monkeypatch.setattr(jobs.Shrink, "run", interrupt)
    assert CliRunner().invoke(app, ["convert", "a.npy", "b.zarr"]).exit_code == 130
    assert [path.name for path in tmp_path.iterdir()] == ["a.npy"]


@pytest.mark.slow
def test_a_killed_run_does_not_look_finished_and_can_be_repeated(server, tmp_path):
    np.save("a.npy", VALUES)
    server.fail(r"big.zarr/0/\d", "hang")
    command = [
        sys.executable,
        "-m",
        "ocula",
        "convert",
        f"{server.url}/big.zarr",
        "b.zarr",
        "--labels",
    ]
    with subprocess.Popen(command) as running:
        while running.poll() is None and not list(tmp_path.glob(".b.zarr*/0/zarr.json")):
            time.sleep(0.05)
        assert "Another conversion" in convert("a.npy", status=1)["error"]
        running.kill()
    (left,) = tmp_path.glob(".b.zarr*/")
    assert not (left / "zarr.json").exists() and not (tmp_path / "b.zarr").exists()
    convert("a.npy")
    assert not list(tmp_path.glob(".b.zarr*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.npy", "a.zarr"], "exists already"),
        (["a.npy", "copy"], "must end in .zarr"),
        (["a.npy", "s3://bucket/b.zarr"], "not to a URL"),
        (["a.npy", "a.npy/b.zarr"], "Cannot write"),
        (["a.npy", "b.zarr", "--field", "other"], "it has values"),
        (["a.npy", "b.zarr", "--memory", "1kB"], "64 KiB or more"),
        (["a.npy", "b.zarr", "--dtype", "uint8"], "needs both"),
        (["a.vtp", "b.zarr"], "is a mesh"),
    ],
)
def test_what_cannot_be_converted_is_refused(arguments, message, tmp_path):
    np.save("a.npy", VALUES)
    pv.Sphere().save("a.vtp")
    (tmp_path / "a.zarr").mkdir()
    result = CliRunner().invoke(app, ["convert", *arguments])
    assert (result.exit_code, message in result.stderr) == (1, True), result.output
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
def test_memory_is_bounded(tmp_path):
    plane = np.random.default_rng(0).integers(0, 200, (1024, 1024), "u1").tobytes()
    with (tmp_path / "a_1024x1024x320_uint8.raw").open("wb") as file:
        file.writelines([plane] * 320)
    command = [sys.executable, "-c", PEAK, "convert", file.name, "b.zarr", "--memory", "32MB"]
    assert int(subprocess.check_output(command).split()[-1]) < 120e6
    assert zarr.open_array("b.zarr/0")[319].tobytes() == plane


@pytest.mark.slow
def test_a_scheduler_does_the_work():
    distributed = pytest.importorskip("distributed")
    np.save("a.npy", VALUES)
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        convert("a.npy", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 2
    np.testing.assert_array_equal(zarr.open_array("b.zarr/0")[:], VALUES)


def test_a_curvilinear_grid_is_copied_with_word_of_what_is_lost():
    from tests.climate.data import curvilinear

    curvilinear().to_netcdf("sea.nc")
    assert "curvilinear grid's longitudes and latitudes" in json.dumps(convert("sea.nc"))
    np.testing.assert_array_equal(zarr.open_array("b.zarr/0")[0], curvilinear().tos)
