import netCDF4
import numpy as np
import pytest
import xarray as xr

from ocula.sources import open_source

DATA = np.random.default_rng(0).normal(280, 9, (2, 3, 4, 6)).astype(np.float32)
COORDINATES = {
    "time": ([0, 59], {"units": "days since 2001-01-01"}),
    "level": ([1000, 850, 200], {"units": "hPa"}),
    "lat": ([45, 15, -15, -45], {"units": "degrees_north"}),
    "lon": ([0, 60, 120, 180, 240, 300], {"units": "degrees_east"}),
}


def atmosphere(**changed):
    lines = {name: (name, *line) for name, line in (COORDINATES | changed).items()}
    return xr.Dataset({"t": (list(COORDINATES), DATA, {"units": "K"})}, lines)


@pytest.fixture
def opened(tmp_path):
    def write_and_open(dataset, **options):
        dataset.to_netcdf(tmp_path / "a.nc", **options)
        return open_source(tmp_path / "a.nc")

    return write_and_open


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_dimensions_and_coordinates_gives_the_same(seed, opened, monkeypatch):
    monkeypatch.setattr("ocula.sources.formats.netcdf._SLAB_BYTES", 100)
    random = np.random.default_rng(seed)
    dataset = atmosphere().transpose(*random.permutation(list(COORDINATES)))
    source = opened(
        dataset.isel({name: random.permutation(n) for name, n in dataset.sizes.items()})
    )
    np.testing.assert_array_equal(source.read("t", time=1), DATA[1, ::-1, ::-1])
    grid = source.describe().fields[0].grid
    assert grid.to_world((1, 3, 1)).tolist() == [60, 45, 850]
    assert (grid.frame, grid.units, grid.z_down) == ("geographic", ("°", "°", "hPa"), True)


def test_longitudes_across_the_meridian_stay_together(opened):
    source = opened(atmosphere(lon=([340, 350, 0, 10, 20, 30], {"units": "degrees_east"})))
    grid = source.describe().fields[0].grid
    assert (grid.origin[0], grid.spacing[0]) == (-20, 10)
    np.testing.assert_array_equal(source.read("t"), DATA[0, ::-1, ::-1])


@pytest.mark.parametrize(
    ("units", "calendar", "label"),
    [
        ("days since 2000-01-01", "standard", "2000-02-29"),
        ("days since 2000-01-01", "noleap", "2000-03-01"),
        ("days since 2000-01-01", "360_day", "2000-02-30"),
        ("hours since 1850-01-01", "gregorian", "1850-01-03 11:00"),
        ("months since 2000-01-01", "standard", "59 months since 2000-01-01"),
    ],
)
def test_dates_in_any_calendar(units, calendar, label, opened):
    source = opened(atmosphere(time=([0, 59], {"units": units, "calendar": calendar})))
    assert source.describe().time_labels[1] == label


def test_packed_integers_are_unpacked_once(opened, tmp_path):
    packing = {"dtype": "i2", "scale_factor": 0.01, "add_offset": 280, "_FillValue": -32768}
    source = opened(atmosphere().where(lambda data: data.t > 275), encoding={"t": packing})
    with xr.open_dataset(tmp_path / "a.nc") as reference:
        expected = reference.t.sortby(["level", "lat"]).values[0]
    assert np.isnan(expected).any()
    np.testing.assert_allclose(source.read("t"), expected, rtol=1e-6)
    assert source.describe().fields[0].units == "K"


@pytest.mark.parametrize("format", ["NETCDF4", "NETCDF3_CLASSIC"])
@pytest.mark.parametrize(
    ("dtype", "said", "written"),
    [
        ("f4", {}, None),
        ("f8", {}, None),
        ("i2", {}, None),
        ("f4", {"missing_value": 1e20}, 1e20),
        ("f4", {"missing_value": "-999"}, -999),
        ("i4", {"missing_value": [-1, -2]}, -2),
        ("i2", {"valid_range": [0, 100]}, 101),
        ("i1", {"_Unsigned": "true", "missing_value": np.int8(-1)}, -1),
    ],
)
def test_every_kind_of_fill_is_nan(format, dtype, said, written, tmp_path):
    with netCDF4.Dataset(tmp_path / "a.nc", "w", format=format) as file:
        variable = file.createVariable("v", dtype, [file.createDimension(d, 2) for d in "yx"])
        variable[0] = 7
        if written:
            variable[1] = written
        variable.setncatts(said)
    values = open_source(tmp_path / "a.nc").read("v")
    np.testing.assert_array_equal(values, [[[7, 7], [np.nan, np.nan]]])


def test_cell_edges_give_widths_and_are_not_fields(opened):
    dataset = atmosphere(level=([5, 20, 65], {"units": "m", "positive": "down", "bounds": "edges"}))
    dataset["edges"] = ("level", "side"), [[0, 10], [10, 30], [30, 100]]
    (field,) = opened(dataset).describe().fields
    assert (field.grid.widths[2], field.grid.z_down) == ((10, 20, 70), True)


def test_a_mask_comes_last_is_named_and_lasts_through_time(opened):
    flags = {"flag_values": [0, 1], "flag_meanings": "open_sea land"}
    mask = xr.Dataset({"mask": (("lat", "lon"), (DATA[0, 0] > 280).astype("i1"), flags)})
    source = opened(mask.merge(atmosphere()))
    first, last = source.describe().fields
    assert (first.name, last.role, last.labels) == ("t", "labels", {0: "open sea", 1: "land"})
    np.testing.assert_array_equal(source.read("mask", time=1)[0], DATA[0, 0, ::-1] > 280)


def test_members_are_fields_and_not_heights(opened):
    members = atmosphere().rename(level="member").assign_coords(member=[1, 2, 3])
    source = opened(members)
    assert [field.name for field in source.describe().fields][-1] == "t (member 3)"
    np.testing.assert_array_equal(source.read("t (member 3)")[0], DATA[0, 2, ::-1])


def test_a_curvilinear_grid_is_not_called_geographic(opened):
    places = {name: (("j", "i"), DATA[0, k]) for k, name in enumerate(("lat", "lon"))}
    description = opened(xr.Dataset({"sst": (("j", "i"), DATA[1, 0])}, places)).describe()
    (field,) = description.fields
    assert (field.grid.frame, field.grid.units) == (None, ("", "", ""))
    assert "along i and j" in description.notes[0]
