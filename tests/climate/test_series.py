"""Several NetCDF files as one source."""

import numpy as np
import pytest

import ocula
from ocula.errors import OculaError
from ocula.sources import open_source
from tests.climate import data


def year(first, count=3, **more):
    return data.atmosphere(first, count, step=30, **more)[["ta"]]


def written(folder, *parts):
    """Each counts its times from its own start, and the names are in no order."""
    for name, part in zip("cab", parts, strict=False):
        part.to_netcdf(folder / f"ta_{name}.nc")
    return folder / "ta_*.nc"


def test_files_are_ordered_by_their_times_and_read_only_when_needed(tmp_path):
    parts = [year("2000-01"), year("2000-04", 1), year("2000-05")]
    source = open_source(written(tmp_path, *parts))
    described = source.describe()
    assert [label[:7] for label in described.time_labels] == [f"2000-0{m}" for m in range(1, 8)]
    assert (described.calendar, len(described.notes)) == ("noleap", 1)
    (tmp_path / "ta_c.nc").unlink()
    np.testing.assert_array_equal(source.read("ta", 5), parts[2].ta[1, ::-1, ::-1])


def test_overlaps_and_gaps_are_named(tmp_path):
    described = open_source(
        written(tmp_path, year("2000-01"), year("2000-03"), year("2000-09"))
    ).describe()
    assert len(described.times) == 8
    assert "ta_a.nc overlaps ta_c.nc" in described.notes[1]
    assert "gap between 2000-05-16 and 2000-09-16" in described.notes[2]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (lambda later: later.isel(lon=slice(6)), "unlike grids .* 6 × 7 × 8"),
        (
            lambda later: later.assign_coords(lon=later.lon.copy(data=later.lon + 1)),
            "coordinates differ",
        ),
        (
            lambda later: later.assign(ta=later.ta.assign_attrs(units="degC")),
            "in degC in ta_a.nc and in K",
        ),
        (
            lambda later: year("2000-04", calendar="360_day"),
            "360_day calendar, and ta_c.nc the noleap",
        ),
        (lambda later: later.rename(ta="hus"), "ta_a.nc has hus"),
        (lambda later: year("2000-01"), "not one series"),
    ],
)
def test_files_that_do_not_fit_are_named(tmp_path, other, cause):
    with pytest.raises(OculaError, match=cause):
        open_source(written(tmp_path, year("2000-01"), other(year("2000-04"))))


def test_a_folder_is_a_series_unless_its_files_share_their_times(tmp_path):
    for name, second in (("years", "2000-04"), ("members", "2000-01")):
        (tmp_path / name).mkdir()
        written(tmp_path / name, year("2000-01"), year(second))
    series = ocula.open(tmp_path / "years")
    assert len(series.ask("time series at the surface").values["series"]) == 6
    assert series.ask("list the datasets").values["count"] == 2
    assert ocula.open(tmp_path / "members").state["data"] is None
