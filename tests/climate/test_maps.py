"""Maps are read back: the colour at a place on the page is that of the value there."""

import runpy
import socket
from io import BytesIO

import cartopy.crs as ccrs
import numpy as np
import pytest
import xarray as xr
from matplotlib import colormaps
from PIL import Image

import ocula
from ocula import actions as a
from ocula.analysis.workspace import Workspace
from ocula.render.maps.sheet import Sheet
from ocula.render.script import value
from ocula.server import viewing
from ocula.settings import Settings
from ocula.state.base import Page
from tests.climate import data
from tests.climate.talk import talk
from tests.pictures import drawn, pixels

PAGE = Page(width=480, height=360, unit="px", dpi=96)
LAND = (214, 214, 214)


def sheet_of(source, *requests):
    scene = talk(source, *requests).scene
    annotations = scene.annotations.but(grid=False)
    sheet = Sheet(scene.but(page=PAGE, annotations=annotations), Workspace(Settings()))
    return sheet, pixels(BytesIO(sheet.saved("png")))


def color_at(sheet, rgb, x, y):
    ax = value(sheet.ax)
    if sheet.frame:
        x, y = ax.projection.transform_point(x, y, ccrs.PlateCarree())
    column, up = ax.transData.transform((x, y))
    return rgb[int(len(rgb) - up), int(column)]


def color_of(sheet, number):
    colors = value(sheet.bars[0][0])
    return 255 * np.array(colormaps["viridis"](colors.norm(float(number)))[:3])


SEEN = [
    ("", [(-30, 42), (178, -30), (-178, 10)]),
]
MORE = [
    ("in 40W-60E, 10S-60N", [(-30, 42), (50, -6)]),
    ("in 140E-60W, 40S-40N", [(178, -30), (-178, 10), (-70, 30)]),
    ("north polar stereographic", [(-30, 54), (178, 70)]),
    ("Pacific-centred Mollweide", [(-30, 42), (178, -30), (-14, -30)]),
    ("Mercator", [(-30, 42), (170, -62)]),
    ("on a globe centred on 0N 0E", [(-30, 42), (50, -30)]),
    ("in the North Atlantic, Lambert conformal", [(-30, 42), (-70, 10)]),
    ("in the South Pacific, Albers", [(178, -30), (-90, -50)]),
    ("south polar stereographic", [(-30, -54), (178, -70)]),
]


@pytest.mark.parametrize(
    ("words", "places"), [*SEEN, *(pytest.param(*one, marks=pytest.mark.slow) for one in MORE)]
)
def test_each_value_is_at_its_place(files, words, places):
    sheet, rgb = sheet_of(files["sea"], f"thetao at 200 m {words}")
    field = xr.load_dataset(files["sea"]).thetao[0].sel(lev=200)
    for lon, lat in places:
        expected = color_of(sheet, field.sel(lon=lon, lat=lat))
        assert color_at(sheet, rgb, lon, lat) == pytest.approx(expected, abs=12)
    if words in ("", "in 40W-60E, 10S-60N", "Mercator"):
        assert tuple(color_at(sheet, rgb, 20, 20)) == LAND


@pytest.mark.slow
def test_the_land_is_not_painted_where_a_cell_ends_on_the_edge_of_the_map(tos):
    sheet, rgb = sheet_of(tos, "show it")
    assert (sheet.frame.projection, sheet.frame.longitude) == ("robinson", 180)
    assert tuple(color_at(sheet, rgb, 95, 45)) == tuple(color_at(sheet, rgb, 20, 10)) == LAND


@pytest.mark.slow
def test_a_curvilinear_grid_is_mapped_by_its_own_places(files):
    sheet, rgb = sheet_of(files["curved"], "show it")
    for lon, lat in ((-120, 45), (170, -20), (100, 65)):
        expected = color_of(sheet, 28 * np.cos(np.radians(lat)) ** 2)
        assert color_at(sheet, rgb, lon, lat) == pytest.approx(expected, abs=14)
    assert tuple(color_at(sheet, rgb, 20, 20)) == LAND


@pytest.mark.slow
def test_a_contour_lies_at_its_value(files):
    sheet, _ = sheet_of(files["curved"], "plate carree", "add a contour at 14")
    (path,) = value(sheet.labelled[0]).get_paths()
    drawn_at = path.vertices[path.codes != path.CLOSEPOLY]
    assert np.abs(drawn_at[:, 1]) == pytest.approx(45, abs=0.6)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "top", "bottom"), [("air", 5000, 85000), ("sea", 200, 2000)])
def test_a_section_is_the_right_way_up(files, name, top, bottom):
    sheet, rgb = sheet_of(files[name], "section along 150W")
    field = next(iter(xr.load_dataset(files[name]).values()))[0]
    column = field.sel(lat=10, lon=210 if name == "air" else -150)
    heights = [value(sheet.ax).transData.transform((10, level))[1] for level in (top, bottom)]
    assert heights[0] > heights[1]
    for level in (top, bottom):
        expected = color_of(sheet, column.loc[level])
        assert color_at(sheet, rgb, 10, level) == pytest.approx(expected, abs=4)


@pytest.mark.slow
def test_an_eastward_wind_goes_round_the_pole_anticlockwise(tmp_path):
    air = data.atmosphere(count=1, step=10)
    air.assign(ua=air.ua.copy(data=0 * air.ua + 5), va=air.va.copy(data=0 * air.va)).to_netcdf(
        tmp_path / "wind.nc"
    )
    sheet, _ = sheet_of(tmp_path / "wind.nc", "wind arrows at 500 hPa, north polar stereographic")
    arrows = value(sheet.bars[0][0])
    is_drawn = ~np.ravel(arrows.Umask)
    x, y, u, v = (np.ravel(one)[is_drawn] for one in (arrows.X, arrows.Y, arrows.U, arrows.V))
    assert is_drawn.sum() > 100
    np.testing.assert_allclose((x * v - y * u) / np.hypot(x, y), 5, rtol=0.01)


@pytest.mark.parametrize(
    ("name", "words", "is_copied"),
    [
        ("air", "ta at 500 hPa in 40W-60E, 20N-70N with contour lines", False),
        pytest.param(
            "sea", "so at 100 m, filled contours, Mollweide", False, marks=pytest.mark.slow
        ),
        pytest.param("air", "section along 30W", False, marks=pytest.mark.slow),
        pytest.param("curved", "show the tropical Pacific", False, marks=pytest.mark.slow),
        pytest.param(
            "air", "ta in Celsius at 850 hPa with wind arrows", True, marks=pytest.mark.slow
        ),
    ],
)
def test_the_script_stands_alone_and_draws_the_same(files, tmp_path, name, words, is_copied):
    import matplotlib.pyplot as plt

    study = ocula.open(files[name], size=(400, 300))
    turn = study.ask(f'{words}, titled "$5 and $6"')
    assert turn.status == "done", turn.reply
    study.save(tmp_path / "mine.py")
    script = (tmp_path / "mine.py").read_text()
    assert "import ocula" not in script
    assert (str(files[name]) in script) != is_copied
    with plt.rc_context({"backend": "agg"}):
        runpy.run_path(str(tmp_path / "mine.py"), run_name="__main__")
        plt.close("all")
    assert np.abs(pixels(tmp_path / "mine.png") - pixels(turn)).mean() < 0.2


@pytest.mark.slow
def test_a_map_is_vectors_with_real_text_and_an_animation_too(files, tmp_path):
    study, _ = drawn(
        files["sea"], a.SelectRegion(name="tropical Pacific"), a.ShowData(), a.AnimateTime()
    )
    for suffix in ("svg", "pdf", "gif"):
        study.save(tmp_path / f"map.{suffix}")
    assert ">Sea Water Potential Temperature (degC)<" in (tmp_path / "map.svg").read_text()
    assert b"/FontFile2" in (tmp_path / "map.pdf").read_bytes()
    assert Image.open(tmp_path / "map.gif").n_frames == 12
    assert study.state["map"]["projection"] == "plate_carree"


def test_with_no_mask_and_no_natural_earth_nothing_is_fetched_and_the_reply_says_so(
    files, monkeypatch
):
    def refuse(*_):
        raise AssertionError("a map must not use the network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    study, turn = drawn(files["air"], a.SelectRegion(name="Europe"), a.ShowData())
    assert "There are no coastlines" in turn.reply
    turn = study.ask("add coastlines")
    assert turn.status == "failed"
    assert "stay offline" in turn.reply


def test_the_workbench_gets_the_picture_and_a_slider_for_every_level(files):
    scene = talk(files["air"], "ta at 500 hPa").scene
    view = viewing.describe(scene, Workspace(Settings()), lambda _: "")
    level = xr.load_dataset(files["air"]).ta[0].sel(plev=50000)
    (sliders,) = view.sliders
    assert view.refusal
    assert sliders.indices == (0, 7)
    assert sliders.color_range == pytest.approx((float(level.min()), float(level.max())))
