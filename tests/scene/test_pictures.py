import nibabel
import numpy as np
import pytest
import pyvista as pv
import xarray
from PIL import Image
from PIL.ImageColor import getrgb

import ocula
from ocula import actions as a
from ocula.analysis.coloring import label_color
from tests.pictures import blobs, boxes, difference, drawn, image, middle, pixels, tinted

BARE = a.Annotate(colorbar=False, outline=False, axes=False, legend=False, grid=False)
RED, GREEN, BLUE = range(3)


def test_a_surface_has_its_colour_on_its_background_and_fills_the_frame():
    _, turn = drawn(blobs(), a.AddIsosurface(value=0.5, color="red"), a.SetBackground(color="navy"))
    rgb = pixels(turn)
    assert rgb.shape == (240, 320, 3)
    assert tuple(rgb[0, 0]) == (0, 0, 128)
    rows, columns = np.nonzero(tinted(rgb, RED))
    assert 0 < rows.min() < rows.max() < 239
    assert 0 < columns.min() < columns.max() < 319
    assert max(np.ptp(rows) / 240, np.ptp(columns) / 320) > 0.75


def test_a_scale_bar_measures_a_ball_of_known_size():
    z, y, x = np.mgrid[-20:21, -20:21, -20:21]
    ball = image(np.sqrt(x**2 + y**2 + z**2), spacing=(0.5,) * 3)
    _, turn = drawn(
        ball,
        a.AddIsosurface(value=16, color="red"),
        a.Annotate(scalebar_length=4),
        size=(640, 480),
    )
    rgb = pixels(turn)
    diameter = tinted(rgb, RED).any(axis=0).sum()
    bar = (rgb[-30:].max(axis=-1) < 60).sum(axis=1).max()
    assert diameter / bar == pytest.approx(16 / 4, rel=0.03)


@pytest.mark.parametrize("layer", [a.AddVolume(), a.AddIsosurface(value=0.3), a.AddSlice()])
@pytest.mark.parametrize("spacing", [1e-6, 1e6])
def test_the_unit_of_length_does_not_change_the_picture(layer, spacing):
    usual = pixels(drawn(image(blobs()), layer)[1])
    scaled = pixels(drawn(image(blobs(), spacing=(spacing,) * 3), layer)[1])
    assert usual.std() > 10
    assert difference(usual, scaled) < 0.5


@pytest.mark.parametrize("kind", [a.AddIsosurface, a.AddVolume])
@pytest.mark.parametrize(("factor", "dtype"), [(1e-30, "f4"), (1e60, "f8"), (4e9, "u4")])
def test_the_size_of_the_values_does_not_change_the_picture(kind, factor, dtype):
    def picture(factor, dtype):
        values = (factor * blobs().astype(float)).astype(dtype)
        if kind is a.AddIsosurface:
            return pixels(drawn(values, kind(value=0.3 * factor), BARE)[1])
        ramp = a.SetTransferFunction(points=((0.2 * factor, 0), (0.5 * factor, 0.8)))
        look = kind(colormap="viridis", color_min=0, color_max=factor)
        return pixels(drawn(values, look, ramp, BARE)[1])

    assert difference(picture(1, "f4"), picture(factor, dtype)) < 1.5


def test_a_flat_mesh_is_a_map_and_a_hollow_one_has_no_volume():
    sheet = pv.Plane().triangulate()
    sheet.clear_data()
    sheet["heat"] = sheet.points[:, 0] + 1
    _, turn = drawn(sheet, a.AddSlice(), a.AddIsosurface(value=1.03, color="red"), BARE)
    assert middle(tinted(pixels(turn), RED))[0] == pytest.approx(0.52, abs=0.02)
    for mesh, cause in ((sheet, "is 2-D"), (pv.Sphere().elevation(), "no solid cells")):
        assert cause in ocula.open(mesh).apply(a.AddVolume()).reply


def test_a_mask_is_cast_in_its_labels_colour():
    assert tinted(pixels(drawn(blobs() > 0.4, a.AddVolume())[1]), RED).mean() > 0.1


@pytest.mark.parametrize(
    "layer", [a.AddIsosurface(value=0.3), a.AddIsovolume(low=0.3), a.AddVolume(), a.AddSlice()]
)
def test_a_scan_stored_in_another_order_looks_the_same(layer, tmp_path):
    values = blobs().T[:, :, :23]
    flip = np.diag([-1.0, 1, 1, 1])
    flip[0, 3] = len(values) - 1
    nibabel.save(nibabel.Nifti1Image(values, np.eye(4)), tmp_path / "plain.nii")
    nibabel.save(nibabel.Nifti1Image(values[::-1], flip), tmp_path / "flipped.nii")
    swap = np.eye(4)[[1, 0, 2, 3]]
    nibabel.save(nibabel.Nifti1Image(values.swapaxes(0, 1), swap), tmp_path / "swapped.nii")
    plain, *others = (
        pixels(drawn(tmp_path / f"{name}.nii", layer)[1])
        for name in ("plain", "flipped", "swapped")
    )
    assert difference(plain, plain[:, ::-1]) > 3
    assert max(difference(plain, other) for other in others) < 1.5


def test_an_axial_slice_has_the_patients_right_on_the_left(tmp_path):
    nibabel.save(nibabel.Nifti1Image(blobs().T, np.eye(4)), tmp_path / "ras.nii")
    _, turn = drawn(tmp_path / "ras.nii", a.AddSlice(axis="axial", color="red"), BARE)
    assert middle(tinted(pixels(turn), RED))[0] < 0.42


def test_a_volume_lies_where_its_surface_does_on_a_turned_grid():
    turned = image(blobs(), origin=(40, -7, 3), spacing=(1, 2, 1.5)).rotate_z(35).rotate_x(20)
    view = a.SetCamera(position=np.add(turned.center, (90, -90, 40)).tolist())
    ramp = a.SetTransferFunction(points=((0.49, 0), (0.5, 1)))
    cast, solid = (
        tinted(pixels(drawn(turned, *layer, view, BARE)[1]), RED)
        for layer in ([a.AddVolume(color="red"), ramp], [a.AddIsosurface(value=0.5, color="red")])
    )
    assert (cast & solid).sum() / (cast | solid).sum() > 0.85


def ocean(values, **coordinates):
    units = {"lat": "degrees_north", "lon": "degrees_east", "depth": "m", "level": "hPa"}
    down = {"depth": {"positive": "down"}}
    axes = {
        name: (name, line, {"units": units[name], **down.get(name, {})})
        for name, line in coordinates.items()
    }
    return xarray.DataArray(values, axes, name="heat")


@pytest.mark.parametrize("order", [1, -1])
def test_north_is_up_and_a_range_works_in_either_order(order):
    lat, lon = np.arange(-80.0, 81, 10)[::order], np.arange(0.0, 360, 10)
    warm_north = ocean(np.tile(lat[:, None], len(lon)), lat=lat, lon=lon)
    study, turn = drawn(warm_north, a.ShowData(), BARE)
    rgb = pixels(turn)
    assert middle(tinted(rgb, RED))[1] < 0.4 < 0.6 < middle(tinted(rgb, BLUE))[1]
    crop = a.Crop(x=(-60, -20), y=(50, 20)[::order], unit="world")
    found = study.apply(crop, a.GetStatistics()).values
    assert (found["min"], found["max"], found["count"]) == (20, 50, 4 * 5)


def test_depth_runs_down_with_a_true_stated_exaggeration_and_is_lit_from_outside():
    lines = {"depth": np.linspace(0, 230, 24), "lat": np.arange(28.0), "lon": np.arange(32.0)}
    surface = a.AddIsosurface(value=0.5, color="red")
    _, turn = drawn(ocean(blobs(), **lines), surface, a.SetView(sides=("front",)), BARE)
    # 0.3 of 31 degrees of 111 km, over 230 m.
    assert "4000×" in turn.reply
    rgb = pixels(turn)
    red = tinted(rgb, RED)
    assert middle(red[:, :110])[1] > middle(red[:, 160:])[1]
    assert np.median(rgb[red][:, RED]) > 180


def test_pressure_levels_are_said_not_to_be_to_scale():
    lines = {"level": np.linspace(1000, 80, 24), "lat": np.arange(28.0), "lon": np.arange(32.0)}
    assert "not to scale" in drawn(ocean(blobs(), **lines), a.AddVolume())[1].reply


def test_missing_values_are_transparent_and_counted():
    values = blobs()
    values[:, :, :16] = np.nan
    values[0, 0, 20] = np.inf
    _, turn = drawn(values, a.AddSlice(), a.SetBackground(color="red"), BARE)
    assert f"{24 * 28 * 16 + 1:,} missing" in turn.reply
    rows, columns = np.nonzero(~tinted(pixels(turn), RED))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(16 / 28, abs=0.03)


@pytest.mark.parametrize("layer", [a.AddVolume(), a.AddSlice()])
def test_one_outlier_does_not_take_over_the_picture(layer):
    values = blobs()
    values[2, 2, 2] = 1e9
    study, turn = drawn(values, layer, BARE)
    assert "leaving out a few extreme values" in turn.reply
    assert 0.5 < study.state["layers"][0]["color_range"][1] <= 1
    assert tinted(pixels(turn), GREEN).mean() > 0.003


def test_signed_values_get_colours_that_diverge_about_zero():
    study, _ = drawn(blobs() - 0.6 * blobs()[:, :, ::-1], a.AddSlice())
    (layer,) = study.state["layers"]
    assert layer["colormap"] == "coolwarm"
    assert layer["color_range"][0] == -layer["color_range"][1]


@pytest.mark.parametrize("plane", [{"axis": "z"}, {"normal": (0.1, 0.2, 1)}])
def test_labels_are_never_interpolated(plane):
    rgb = pixels(drawn(boxes(), a.AddSlice(**plane), BARE)[1])
    colors, counts = np.unique(rgb.reshape(-1, 3), axis=0, return_counts=True)
    common = {tuple(color) for color in colors[counts > 200] if np.ptp(color)}
    assert common == {getrgb(label_color(label)) for label in (1, 2, 9)}


def test_a_bare_volume_rendering_is_no_fogged_box():
    noisy = 100 + 900 * blobs() + np.random.default_rng(0).normal(0, 12, blobs().shape)
    _, turn = drawn(noisy, a.AddVolume(), a.Annotate(colorbar=False))
    assert 0.03 < (pixels(turn).min(axis=-1) < 245).mean() < 0.2


def test_two_channels_add_up_in_a_maximum_projection():
    data = image(blobs())
    data["other"] = blobs()[:, :, ::-1].ravel()
    both = (
        a.AddVolume(blend="maximum", field=field, color=color)
        for field, color in (("heat", "red"), ("other", "blue"))
    )
    rgb = pixels(drawn(data, *both, BARE)[1])
    assert middle(tinted(rgb, BLUE))[0] < 0.47 < 0.53 < middle(tinted(rgb, RED))[0]


def test_contour_lines_lie_over_their_map():
    flat = blobs()[12:13].copy()
    flat[0, :4, :4] = np.nan
    _, turn = drawn(flat, a.AddSlice(), a.AddIsosurface(value=0.5, color="red"), BARE)
    assert tinted(pixels(turn), RED).sum() > 200


@pytest.mark.parametrize(
    "layer",
    [
        a.AddIsosurface(value=0.5, color="red"),
        a.AddIsovolume(low=0.5, color="red"),
        a.AddVolume(color="red"),
    ],
)
def test_a_clip_takes_away_the_side_that_is_named(layer):
    view = a.SetCamera(position=(15.5, -90, 11.5), target=(15.5, 13.5, 11.5))
    study, whole = drawn(blobs(), layer, view, BARE)
    before, after = (
        tinted(pixels(turn), RED) for turn in (whole, study.apply(a.Clip(side="+x", position=15)))
    )
    assert before[:, 170:].any()
    assert after[:, :150].any()
    assert not after[:, 170:].any()


def test_streamlines_follow_the_field():
    box = pv.ImageData(dimensions=(12, 12, 12))
    box["flow"] = np.tile([0.0, 0, 1], (box.n_points, 1))
    lines = a.AddStreamlines(color="red", count=6, scale=4)
    red = tinted(
        pixels(
            drawn(
                box,
                lines,
                a.SetView(sides=("front",)),
                a.SetProjection(projection="parallel"),
                BARE,
            )[1]
        ),
        RED,
    )
    assert red.sum(axis=0).max() > 180
    assert red.sum(axis=1).max() < 40


@pytest.mark.parametrize(
    ("actions", "warning"),
    [
        ([a.AddIsosurface(value=0.5, opacity=0)], "blank: every layer is transparent"),
        ([a.AddSlice(), a.HideLayer()], "blank: every layer is hidden"),
        ([a.AddSlice(color_min=5, color_max=6)], "one flat colour"),
        ([a.AddIsosurface(value=0.8), a.Clip(side="+x", position=3)], "came out empty"),
    ],
)
def test_a_picture_that_shows_nothing_says_so(actions, warning):
    assert warning in " ".join(drawn(blobs(), *actions)[1].warnings)


def test_a_size_for_print_is_in_the_file(tmp_path):
    study, _ = drawn(blobs(), a.AddSlice(), a.SetSize(width=50.8, height=25.4, unit="mm", dpi=200))
    for name in ("print.png", "print.tif"):
        with Image.open(study.save(tmp_path / name)) as saved:
            assert saved.size == (400, 200)
            assert saved.info["dpi"] == pytest.approx((200, 200), abs=0.01)


@pytest.mark.parametrize("name", ["head", "vortex", "cells", "ocean"])
def test_a_synthetic_sample_draws_and_says_what_it_is(name):
    _, turn = drawn(f"sample:{name}", a.ShowData())
    assert "synthetic" in turn.reply
    assert not turn.warnings


@pytest.mark.slow
def test_every_real_volume_has_a_default_picture(real_data):
    folder = ocula.open(real_data / "volumes").apply(a.ListDatasets()).values["datasets"]
    names = [name for name in folder if not name.endswith(".csv")]
    assert len(names) > 25
    for name in names:
        _, turn = drawn(real_data / "volumes" / name, a.ShowData())
        assert not turn.warnings, name
        assert (pixels(turn).min(axis=-1) < 240).mean() > 0.03, name


def test_cast_labels_lie_where_their_slice_does_up_to_the_last_sample():
    labels = np.zeros((6, 8, 10), "u1")
    labels[:, 2:6, 6:] = 1
    steady = a.SetView(sides=("top",)), a.SetProjection(projection="parallel")
    camera = a.SetCamera(position=(4.5, 3.5, 40), target=(4.5, 3.5, 2), up=(0, 1, 0))
    cast, sliced = (
        tinted(pixels(drawn(labels, layer, BARE, *steady, camera)[1]), RED)
        for layer in (a.AddVolume(), a.AddSlice())
    )
    assert (cast & sliced).sum() > 0.93 * (cast | sliced).sum()
