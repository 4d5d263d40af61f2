import os
import shutil

import dask.array as da
import numpy as np
import pandas as pd
import pyarrow as pa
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
    "dask": lambda values: da.from_array(values, chunks=4),
    "dask of unknown shape": lambda values: (a := da.from_array(values))[a[:, 0, 0] == a[:, 0, 0]],
    "xarray on dask": lambda values: xr.DataArray(values, dims=list("zyx")).chunk(y=5),
    "stacked": lambda values: xr.DataArray(values, dims=list("zyx")).stack(place=("y", "x")),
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


@pytest.mark.parametrize("masked", [np.ma, da.ma], ids=["numpy", "dask"])
def test_masked_values_are_missing(masked, tmp_path):
    data = masked.masked_less(VOLUME if masked is np.ma else da.from_array(VOLUME), 900)
    values = open_source(snapshot(data, tmp_path)).read("values")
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


MONTHS = pd.date_range("2020-01-01", periods=2, freq="MS")


@pytest.mark.parametrize(
    ("series", "columns"),
    [
        (pd.Series([3, 4]), {"value": [3, 4]}),
        (pd.Series([3, 4], [2001, 2002], name="n"), {"index": [2001, 2002], "n": [3, 4]}),
        (pd.Series([3, 4], MONTHS), {"date": [*MONTHS], "value": [3, 4]}),
        (pd.Series([3, 4], MONTHS.to_period()), {"date": [*MONTHS], "value": [3, 4]}),
        (
            xr.DataArray([3, 4], {"time": MONTHS, "lat": 5}, "time", name="rain"),
            {"time": [*MONTHS], "rain": [3, 4]},
        ),
        (pa.table({"a": [3, 4]}), {"a": [3, 4]}),
    ],
)
def test_a_series_is_a_table_with_what_it_runs_along(series, columns, tmp_path):
    assert pd.read_parquet(snapshot(series, tmp_path)).to_dict("list") == columns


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
        (xr.DataArray(1.5), "single value"),
        (da.ones((10**6,) * 3, chunks=10**6), "Select a part"),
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
