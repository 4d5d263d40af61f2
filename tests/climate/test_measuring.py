"""Regions, levels, dates and means, against xarray."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from ocula.actions import climate
from ocula.analysis.climate.areas import Area, eastward
from ocula.analysis.climate.crops import cropped
from ocula.sources.grid import Grid
from ocula.state.selection import Selection
from tests.climate import data
from tests.climate.talk import talk


def weighted(field, over=("lat", "lon")):
    return field.astype(float).weighted(np.cos(np.radians(field.lat))).mean(over)


def within(field, west, east, south, north):
    is_along = (field.lon - west) % 360 <= east - west
    return field.where(is_along & (south <= field.lat) & (field.lat <= north))


def test_the_mean_of_the_real_file_is_xarrays_weighted_one(tos):
    field = xr.load_dataset(tos).tos
    turn = talk(tos, "global mean for July 2001")
    assert turn.values["mean"] == pytest.approx(float(weighted(field)[6]), rel=1e-7)
    assert "each counts by its area" in turn.reply
    turn = talk(tos, "Niño 3.4 time series")
    expected = weighted(within(field, -170, -120, -5, 5))
    np.testing.assert_allclose([row["mean"] for row in turn.values["series"]], expected, rtol=1e-7)
    assert "5°S to 5°N, 170°W to 120°W" in turn.reply


@pytest.mark.parametrize(
    ("name", "field", "level"), [("air", "ta", "500 hPa"), ("sea", "thetao", "500 m")]
)
@pytest.mark.parametrize(
    ("words", "box"),
    [
        ("30W-60E, 20S-40N", (-30, 60, -20, 40)),
        ("40N to 20S and 60E to 30W", (-30, 60, -20, 40)),
        ("10S-30N, 120E-80W", (120, 280, -10, 30)),
        ("150W to 160E, 10-50S", (160, 210, -50, -10)),
        ("the North Atlantic", (-80, 0, 0, 65)),
    ],
)
def test_a_box_is_the_same_across_either_seam(files, name, field, level, words, box):
    values = xr.load_dataset(files[name])[field][0]
    values = values.sel(plev=50000) if name == "air" else values.sel(lev=500)
    expected = pytest.approx(float(weighted(within(values, *box))), rel=1e-6)
    assert talk(files[name], f"mean {field} at {level} in {words}").values["mean"] == expected
    shown = talk(files[name], f"show {field} at {level} in {words}", "what is the mean?")
    assert shown.values["mean"] == expected


def test_a_crop_keeps_the_same_places_wherever_the_seam_is():
    random, whole = np.random.default_rng(0), Selection(source="", field="")
    for first, second in random.integers(-180, 180, (40, 2)) // 10 * 10:
        kept = []
        for origin in (0, -180, 20):
            grid = Grid((72, 3, 1), (5, 5, 1), (origin, 0, 0), frame="geographic")
            own = cropped(whole, grid, (first, second), None, None)
            part = grid.cropped(own.region or grid.whole)
            inside = Area(*own.box[0]).holds(part)[0] if own.box else slice(None)
            kept.append(sorted((part.origin[0] + part.offsets(0))[inside] % 360))
        west, east = eastward(first, second)
        assert kept[0] == kept[1] == kept[2] == sorted(np.arange(west, east + 1, 5) % 360)


@pytest.mark.parametrize(
    ("name", "words", "level", "said"),
    [
        ("air", "ta at 500 hPa", 50000, "500 hPa"),
        ("air", "show it at 700 mb", 70000, "700 hPa"),
        ("air", "Z500", 50000, "map of zg"),
        ("air", "ta at 200 hPa", 25000, "250 hPa, the level nearest to 200 hPa"),
        ("air", "ta at the surface", 100000, "1000 hPa"),
        ("sea", "thetao at 100 m depth", 105, "105 m depth, the level nearest to 100 m"),
        ("sea", "surface salinity", 5, "5 m depth"),
    ],
)
def test_the_nearest_level_is_taken_and_stated(files, name, words, level, said):
    turn = talk(files[name], words)
    assert turn.block.bounds[:, 2].tolist() == [level, level]
    assert said in turn.reply


def test_a_level_follows_its_slice_and_a_volume_has_them_all_again(files):
    assert talk(files["air"], "ta at 850 hPa", "one level up").block.bounds[0, 2] == 70000
    assert (
        talk(files["air"], "ta at 500 hPa", "move the slice to index 6").block.bounds[0, 2] == 85000
    )
    assert talk(files["air"], "ta at 500 hPa", "volume render it").block.flat_axis is None


@pytest.mark.parametrize(
    ("name", "words", "step"),
    [
        ("air", "show 4 July 2000", 6),
        ("air", "seldate,2001-02-28", 13),
        ("sea", "show 0001-02-30", 1),
        ("sea", "show March of year 1", 2),
    ],
)
def test_a_date_is_found_in_its_calendar(files, name, words, step):
    assert talk(files[name], words).scene.data.time == step


@pytest.mark.parametrize(
    ("name", "words", "cause"),
    [
        ("air", "show 29 February 2000", "no date 2000-02-29 in this calendar; the record runs"),
        ("air", "show March 1999", "from 2000-01-16 to 2001-02-16 in the noleap calendar"),
        ("sea", "show 0001-01-31", "no date 0001-01-31 in this calendar"),
        ("sea", "thetao at 15000 m", "its levels are 5, 25"),
        ("sea", "thetao at 500 hPa", "The levels are depths in m"),
        ("sea", "time series at 20N 20E", "the point is on land"),
        ("sea", "depth profile at 20N 20E", "is on land"),
        ("sea", "crop to latitude 95 to 120", "90"),
    ],
)
def test_what_is_not_there_is_refused_with_its_cause(files, name, words, cause):
    assert cause in talk(files[name], words, status="failed").reply


def test_30_february_is_refused_in_the_standard_calendar():
    reply = talk("sample:ocean", "show 30 February 2021", status="failed").reply
    assert "no date 2021-02-30" in reply
    assert "from 2021-01-15 to 2021-12-15" in reply


def test_a_series_at_a_point_and_for_a_year(files, tmp_path):
    turn = talk(files["air"], "time series of ta at 40N 100W at 850 hPa for 2000")
    table = pd.read_csv(turn.files["over_time"](tmp_path).with_suffix(".csv"))
    expected = xr.load_dataset(files["air"]).ta.sel(lat=40, lon=260, plev=85000, time="2000")
    np.testing.assert_allclose(table["value"], expected, rtol=1e-6)
    assert table["time"].tolist() == expected.time.dt.strftime("%Y-%m-%d").values.tolist()


def test_a_hovmoller_diagram_across_the_date_line(files, tmp_path):
    turn = talk(files["sea"], "Hovmöller of thetao at 50 m, 10S-10N, 150E-150W")
    table = pd.read_csv(turn.files["hovmoller"](tmp_path).with_suffix(".csv"))
    field = xr.load_dataset(files["sea"]).thetao.sel(lev=50, lat=slice(-10, 10))
    field = field.assign_coords(lon=field.lon % 360).sortby("lon").sel(lon=slice(150, 210))
    np.testing.assert_allclose(table["mean"], weighted(field, "lat").values.ravel(), rtol=1e-5)


def test_a_transect_has_the_values_of_the_cells_that_it_crosses(files, tmp_path):
    turn = talk(files["sea"], "section from 40S 170E to 30N 120W")
    table = pd.read_csv(turn.files["transect"](tmp_path).with_suffix(".csv")).to_xarray()
    field = xr.load_dataset(files["sea"]).thetao[0]
    expected = field.sel(lon=table.longitude, lat=table.latitude, lev=table.level, method="nearest")
    assert np.isclose(table.value, expected, rtol=1e-5).mean() > 0.97
    assert turn.values["distance"] == pytest.approx(10_630, rel=0.01)


def test_a_curvilinear_grid_is_weighted_by_area_and_cropped_by_place(files):
    lon, lat = np.meshgrid(np.arange(-179.75, 180, 0.5), np.arange(-89.75, 90, 0.5))
    fine = np.where(data.is_land(lon, lat), np.nan, 28 * np.cos(np.radians(lat)) ** 2)
    fine = xr.DataArray(fine, {"lat": lat[:, 0], "lon": lon[0]})
    for words, box in (
        ("global mean", (-180, 180, -90, 90)),
        ("mean in 30N-70N, 150E-120W", (150, 240, 30, 70)),
    ):
        expected = float(weighted(within(fine, *box)))
        assert talk(files["curved"], words).values["mean"] == pytest.approx(expected, rel=0.01)
    value = talk(files["curved"], "value at 45S 100W").values["value"]
    assert value == pytest.approx(14, abs=1)


@pytest.mark.parametrize("name", climate.__all__)
def test_the_examples_of_an_action_lead_to_it(files, name):
    action = getattr(climate, name)
    for example in action.examples:
        source = files["sea" if "m depth" in example else "air"]
        assert action in talk(source, "show it", example).actions


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("850 hPa wind vectors on top of temperature", "glyphs"),
        ("contours of zg at 850 hPa over temperature", "isosurface"),
        ("shade ta and contour zg, both at 850", "isosurface"),
    ],
)
def test_lines_and_arrows_lie_on_the_map_of_their_level(files, words, kind):
    base, *over = talk(files["air"], words).scene.layers
    assert (base.kind, base.data.field, {layer.kind for layer in over}) == ("slice", "ta", {kind})
    assert {layer.data.region[2] for layer in (base, *over)} == {(6, 7)}
