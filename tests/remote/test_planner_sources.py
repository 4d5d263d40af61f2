"""URLs and stores as the source of each command."""
# ruff: noqa: F811

import json
import runpy
import sqlite3

import h5py
import numpy as np
import pytest
import pyvista as pv
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from ocula.sources import open_source
from ocula.sources.addresses import public, redacted
from tests.pictures import difference, image, pixels
from tests.remote.planned import ball, done, drawn_from, served, server, study_of  # noqa: F401
from tests.remote.server import Server


def as_json(*arguments, status=0):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"])
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A server of the test's own folder. Only the cache of remote data is moved there."""
    monkeypatch.setattr(
        "ocula.sources.stores.transport.cache.Cache.__init__", _cache_in(tmp_path / "cache")
    )
    with Server(tmp_path) as running:
        yield running


def _cache_in(folder):
    from ocula.sources.stores.transport.cache import Cache

    start = Cache.__init__
    return lambda cache, settings: start(cache, settings.model_copy(update={"cache": folder}))


def test_info_reads_no_voxels(server):
    found = as_json("info", f"{server.url}/big.zarr")
    assert (found["shape"], found["levels"][-1]) == ([4096, 4096, 512], [64, 64, 8])
    assert server.sent < 10_000


@pytest.mark.slow
def test_a_study_of_a_url_goes_on_and_exports_with_no_password(server, tmp_path, home, monkeypatch):
    url = server.url.replace("://", "://ada:hunter2@") + "/ball.zarr?token=hunter3"
    common = "--size", "160x120", "--out", tmp_path / "out"
    first = as_json("ask", url, "three orthogonal slices", "--transfer", "800kB", *common)
    assert server.log[-1].path.endswith("?token=hunter3")
    assert "Authorization" in server.log[-1].headers
    assert len(first["scene"]["reads"]) == 3
    later = as_json("ask", url, "isosurface at 70", "--study", first["study"], *common)
    assert later["scene"]["data"]["shape"] == [32, 32, 32]
    more = "--study", first["study"], "--transfer", "2MB"
    last = as_json("ask", url, "make it red", *more, *common)
    assert last["scene"]["data"]["shape"] == [64, 64, 64]
    monkeypatch.setattr("ocula.sources.addresses._whole", {})
    monkeypatch.setenv("OCULA_URLS", url)
    server.log.clear()
    assert as_json("replay", first["study"], "--out", tmp_path / "out")["scene"] == last["scene"]
    assert server.log[-1].path.endswith("?token=hunter3")
    as_json("export", first["study"], "--out", tmp_path / "out")
    (journal,) = [path for path in home.iterdir() if path.suffix in (".db", ".sqlite", ".sqlite3")]
    kept = "".join(sqlite3.connect(journal).iterdump()) + json.dumps([first, later, last])
    kept += "".join(path.read_text("latin-1") for path in (tmp_path / "out").iterdir())
    assert "ball.zarr" in kept
    assert "hunter" not in kept
    other = as_json("ask", url.replace("ball", "single"), "undo", *more, status=1)
    assert "hunter" not in other["error"]


@pytest.mark.parametrize("request_", ["three orthogonal slices", "isosurface at 70 and a slice"])
def test_the_script_draws_the_same_picture_with_no_server(server, tmp_path, request_):
    study = study_of(server, "ball.zarr", transfer="800kB")
    turn, script = done(study, request_), study.save(tmp_path / "view.py")
    server.fail(".", "500")
    runpy.run_path(str(script), run_name="__main__")
    pv.close_all()
    assert difference(pixels(tmp_path / "view.png"), pixels(turn)) < 0.1


@pytest.mark.slow
def test_a_store_is_one_dataset_of_its_folder(served):
    study = ocula.open(served, size=(160, 120))
    assert "ball.zarr" in done(study, "list the datasets").values["datasets"]
    done(study, "open ball", "show it")
    assert study.state["data"]["shape"] == [64, 64, 64]


@pytest.mark.slow
def test_a_plain_file_at_a_url_is_fetched_whole_if_it_fits(files, tmp_path):
    image(ball()).save(tmp_path / "ball.vti")
    with pytest.raises(ocula.OculaError, match="only whole"):
        study_of(files, "ball.vti", transfer="20kB")
    study = study_of(files, "ball.vti")
    done(study, "isosurface at 70")
    assert "cache" not in study.save(tmp_path / "out" / "view.py").read_text()
    (tmp_path / "t.csv").write_text("a,b\n1,2\n3,4\n")
    assert as_json("info", f"{files.url}/t.csv")["rows"] == 2


def test_bare_voxels_at_a_url_are_read_by_ranges(files, tmp_path):
    values = ball()[:20, :30].astype(">i2")
    values.tofile(tmp_path / "ball_64x30x20_int16_be.raw")
    source = open_source(f"{files.url}/ball_64x30x20_int16_be.raw")
    for level, region in (
        (0, None),
        (0, ((3, 40), (2, 9), (5, 7))),
        (2, ((1, 20), (0, 9), (2, 6))),
    ):
        step, before = int(source.levels("values")[level].grid.spacing[0]), files.sent
        window = tuple(slice(*ends) for ends in region[::-1]) if region else ()
        found = source.read("values", 0, region, level)
        np.testing.assert_array_equal(found, values[::step, ::step, ::step][window])
        assert files.sent - before <= source.cost("values", region, level).bytes + 1
    before, study = files.sent, study_of(files, "ball_64x30x20_int16_be.raw", transfer="10kB")
    done(study, "show it")
    assert drawn_from(study).grid.shape == (22, 10, 7)
    assert files.sent - before <= 10_000


def test_a_remote_file_cannot_lead_to_a_local_one(files, tmp_path):
    secret = tmp_path / "secret.raw"
    secret.write_bytes(bytes(range(64)))
    header = f"DimSize = 4 4 4\nElementType = MET_UCHAR\nElementDataFile = {secret}\n"
    for name in ("a.mha", "a.mhd"):
        (tmp_path / name).write_text(header)
    with h5py.File(tmp_path / "b.h5", "w") as file:
        file["v"] = np.ones((4, 4, 4))
    with h5py.File(tmp_path / "a.nc", "w") as file:
        file["v"] = h5py.ExternalLink(str(tmp_path / "b.h5"), "v")
    for name in ("a.mha", "a.mhd", "a.nc"):
        with pytest.raises(ocula.OculaError, match="other files"):
            study_of(files, name)


@pytest.mark.parametrize("url", ["ftp://host/a.zarr", "http://", "http://u:hunter2@host:port/a"])
def test_a_bad_url_is_refused(url):
    with pytest.raises(ocula.OculaError, match="URL") as refusal:
        ocula.open(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://u:p@ss@h/a.zarr", "https://h/a.zarr"),
        ("https://u:p/s?w#d@h/a.zarr", "https://h/a.zarr"),
        ("https://h/a@2x.zarr?sv=1&sig=S", "https://h/a@2x.zarr?sv=1"),
        ("https://h:8080/a@2x.zarr", "https://h:8080/a@2x.zarr"),
        (
            "https://h/mod_visus?dataset=monkey&~auth_password=S",
            "https://h/mod_visus?dataset=monkey",
        ),
        ("s3://b/a.idx?access_key=S&secret_key=S&X-Amz-Signature=S", "s3://b/a.idx"),
    ],
)
def test_secrets_are_taken_out_of_urls(url, shown):
    assert public(url) == shown
    assert redacted(f"open {url}, please") == f"open {shown}, please"


@pytest.mark.slow
def test_a_real_store_shows_its_labels_and_a_thin_one_a_slice(real_data):
    folder = real_data / "multires" / "zarr"
    study = ocula.open(folder / "6001240_labels_v0.5.zarr", size=(160, 120), transfer="2MB")
    turn = done(study, "show the labels")
    assert (study.state["layers"][0]["kind"] in ("label", "labels"), turn.warnings) == (True, [])
    study = ocula.open(folder / "tubhiswt4D_sub.zarr", size=(160, 120))
    assert pixels(done(study, "show it")).mean() < 220
