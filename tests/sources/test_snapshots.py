import os
import shutil

import numpy as np
import pandas as pd
import pytest
import pyvista as pv
import xarray as xr

from ocula.errors import OculaError
from ocula.sources import fingerprint, fingerprints, open_source, snapshot
from tests.sources.writers import VOLUME, image

MAKERS = {
    "array": lambda values: values,
    "masked": np.ma.masked_array,
    "xarray": lambda values: xr.DataArray(values, dims=list("zyx"), attrs={"odd": {"a": None}}),
    "image": image,
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_volume_comes_back_and_is_stored_once(make, tmp_path):
    data = make(VOLUME)
    path = snapshot(data, tmp_path)
    source = open_source(path)
    np.testing.assert_array_equal(source.read(source.describe().fields[0].name), VOLUME)
    assert snapshot(data, tmp_path) == snapshot(make(np.asfortranarray(VOLUME)), tmp_path) == path
    assert snapshot(make(VOLUME + 1), tmp_path) != path
    assert len(list(tmp_path.iterdir())) == 2


def test_masked_values_are_missing(tmp_path):
    values = open_source(snapshot(np.ma.masked_less(VOLUME, 900), tmp_path)).read("values")
    np.testing.assert_array_equal(values, np.where(VOLUME < 900, np.nan, VOLUME))


def test_xarray_keeps_dates_and_sheds_an_old_files_packing(tmp_path):
    lines = {"time": pd.date_range("2020-02-28", periods=5), "lat": range(12), "lon": range(16)}
    data = xr.DataArray(VOLUME / 7, lines, name="rain", attrs={"units": "mm"})
    data.encoding = {"dtype": "i1", "scale_factor": 10}
    source = open_source(snapshot(data, tmp_path))
    assert source.describe().time_labels[1] == "2020-02-29"
    assert source.describe().fields[0].grid.frame == "geographic"
    np.testing.assert_array_equal(source.read("rain", time=3)[0], VOLUME[3] / 7)
    assert data.encoding["scale_factor"] == 10


@pytest.mark.parametrize("wrap", [lambda mesh: mesh, lambda mesh: pv.MultiBlock([mesh])])
def test_a_mesh(wrap, tmp_path):
    mesh = pv.Sphere().elevation()
    path = snapshot(wrap(mesh), tmp_path)
    np.testing.assert_array_equal(open_source(path).read("Elevation"), mesh["Elevation"])
    assert snapshot(wrap(mesh), tmp_path) == path


@pytest.mark.parametrize(
    ("index", "columns"),
    [
        (pd.RangeIndex(2), ["gene", "3"]),
        (pd.Index([7, 2]), ["gene", "3"]),
        (pd.Index(["a", "b"]), ["ID", "gene", "3"]),
        (pd.Index([7, 2], name="dose"), ["dose", "gene", "3"]),
        (pd.Index(["TP53", "MYC"], name="gene"), ["gene", "3"]),
        (pd.Index(["a", "b"], name="gene"), ["gene (index)", "gene", "3"]),
        (pd.MultiIndex.from_arrays([[1, 2], [3, 4]]), ["ID", "ID (index)", "gene", "3"]),
    ],
)
def test_a_tables_index_is_kept_where_it_means_something(index, columns, tmp_path):
    frame = pd.DataFrame({"gene": ["TP53", "MYC"], 3: [1.5, "pending"]}, index)
    before = frame.copy()
    stored = pd.read_parquet(snapshot(frame, tmp_path))
    assert (list(stored), list(stored["3"])) == (columns, ["1.5", "pending"])
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("thing", "cause"),
    [
        ({"a": 1}, "Give a path"),
        (np.ones(4), "shape"),
        (np.full((2, 2), "a"), "not real numbers"),
        (pv.PolyData(), "no points"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "two columns are named a"),
    ],
)
def test_what_cannot_be_kept_leaves_nothing(thing, cause, tmp_path):
    with pytest.raises(OculaError, match=cause):
        snapshot(thing, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("remembered", [False, True])
def test_a_fingerprint_follows_the_bytes_alone(remembered, tmp_path, monkeypatch):
    monkeypatch.setenv("OCULA_CACHE", str(tmp_path / "cache"))
    if remembered:
        monkeypatch.setattr(fingerprints, "REMEMBERED_BYTES", 0)
        monkeypatch.setattr(fingerprints, "SETTLED_SECONDS", -1)
    path, data = tmp_path / "a", bytearray(3 * 2**20)
    path.write_bytes(data)
    os.utime(path, (0, 0))
    before = fingerprint([path])
    assert (tmp_path / "cache").exists() == remembered
    assert fingerprint([path]) == fingerprint([shutil.copy(path, tmp_path / "b")]) == before
    data[1_234_567] = 1
    path.write_bytes(data)
    assert fingerprint([path]) != before
    assert fingerprint([path, tmp_path / "b"]) != fingerprint([tmp_path / "b", path])
    with pytest.raises(OculaError, match="gone"):
        fingerprint([tmp_path / "gone"])
