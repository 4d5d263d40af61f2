import numpy as np
import pytest

import ocula
from ocula import actions as a
from ocula.sources.grid import Grid
from tests.measurements.shapes import GRIDS, answer, balls, opened, positions, series
from tests.pictures import pixels


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_a_point_a_sphere_and_a_radial_profile_lie_in_the_world(grid, tmp_path):
    away, middle = positions(grid)
    study = opened(away @ [1, 10, 100], grid, radius=np.linalg.norm(away, axis=-1))
    value = answer(study, a.GetValue(position=tuple(middle + np.array([1, 2, 3])))).values["value"]
    assert value == pytest.approx(321, abs=1e-3)
    inside = answer(study, a.GetStatistics(field="radius", center=tuple(middle), radius=12)).values
    assert (inside["mean"], inside["volume"]) == pytest.approx((9, 4 / 3 * np.pi * 12**3), rel=0.01)
    shells = answer(study, a.GetProfile(field="radius", center=tuple(middle), radius=20)).values
    assert shells["means"] == pytest.approx(shells["radii"], abs=1e-4)
    assert 19 < shells["radii"][-1] <= 20


def test_labels_are_never_interpolated():
    study = opened(balls(((10, 16, 12), 6, 2), ((22, 16, 12), 6, 10)).astype("u1"))
    assert answer(study, a.GetValue(position=(15.3, 16, 12))).values["label"] == 2
    assert "outside the data" in study.apply(a.GetValue(position=(15, 16, 99))).reply


def test_missing_values_are_left_out_of_a_region_and_counted():
    values = np.random.default_rng(2).normal(size=(12, 12, 12))
    values[3, 2:5, 4] = values[10] = np.nan
    asked = a.GetStatistics(box=((2, 6), (None, 8), (1, 5)), percentiles=(90,))
    found, own = answer(opened(values), asked).values, values[1:6, :9, 2:7]
    assert (found["missing"], found["count"]) == (3, own.size - 3)
    assert (found["mean"], found["p90"]) == pytest.approx(
        (np.nanmean(own), np.nanquantile(own, 0.9))
    )


def test_peaks_are_not_the_noise_on_them():
    z, y, x = np.indices((24, 32, 48))
    hills = {(10, 10, 12): 10, (36, 20, 8): 7, (22, 24, 16): 4}
    values = sum(
        h * np.exp(-((x - i) ** 2 + (y - j) ** 2 + (z - k) ** 2) / 18)
        for (i, j, k), h in hills.items()
    )
    values += np.random.default_rng(0).normal(0, 0.2, values.shape)
    for sign, kind in ((1, "max"), (-1, "min")):
        found = answer(opened(sign * values), a.FindExtrema(kind=kind, count=3)).values["peaks"]
        assert np.abs(np.subtract([one["position"] for one in found], list(hills))).max() <= 1
        assert found[0]["value"] == pytest.approx(sign * values.max())


def test_a_change_is_told_charted_and_tabulated(tmp_path):
    steps = [balls(((20, 16, 12), radius, 2.5)) for radius in (3, 8, 5)]
    study, sizes = series(tmp_path, steps), [np.count_nonzero(step) for step in steps]
    found = answer(study, a.MeasureOverTime(low=1, measures=("volume",))).values
    assert (found["change"], found["step"], found["time"]) == (sizes[2] - sizes[0], 1, 10)
    table = np.genfromtxt(study.save(tmp_path / "sizes.csv"), delimiter=",", names=True)
    assert (table["time"].tolist(), table["volume"].tolist()) == ([0, 10, 20], sizes)
    assert pixels(study.save(tmp_path / "sizes.png")).std() > 10
    whole = answer(study, a.MeasureOverTime(measures=("std",), pick="overall")).values
    assert (whole["mean"], whole["value"]) == pytest.approx((np.mean(steps), np.std(steps)))
    pair = answer(study, a.MeasureOverTime(steps=(0, -1))).values
    assert pair["rms_change"] == pytest.approx(np.sqrt(np.mean((steps[2] - steps[0]) ** 2)))


def test_a_piece_is_followed_though_another_outgrows_it(tmp_path):
    path = [(6, 8, 12), (11, 9, 12), (16, 10, 12), (30, 8, 12)]
    steps = [balls((at, 4, 1.5), ((10, 24, 12), 3 + step, 1.5)) for step, at in enumerate(path)]
    found = answer(series(tmp_path, steps), a.TrackFeature(low=1)).values
    assert np.allclose(found["path"], path)
    assert found["distance"] == pytest.approx(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def test_an_eye_is_the_calm_within_the_ring_and_not_the_calm_far_off(tmp_path):
    path, (y, x) = [(40, 30), (32, 24), (20, 20)], np.indices((48, 56))
    radii = [np.hypot(x - i, y - j) for i, j in path]
    steps = [np.tile(5 + 60 * r / 5 * np.exp(-r / 5) - x / 12, (4, 1, 1)) for r in radii]
    study = series(tmp_path, [*steps, np.tile(x * 1.0, (4, 1, 1))], "wind_speed")
    turn = answer(study, "track the eye")
    assert np.allclose(np.array(turn.values["path"])[:, :2], path, atol=0.5)
    assert "not found at step 3" in turn.reply


def test_a_label_s_name_is_no_formula_in_its_table(tmp_path):
    np.save(tmp_path / "mouse.npy", balls(((10, 16, 12), 6, 1), ((28, 16, 12), 5, 2)).astype("u1"))
    (tmp_path / "mouse_labels.csv").write_text("label,name\n1,=1+1\n2,liver\n")
    study = ocula.open(tmp_path / "mouse.npy")
    answer(study, a.MeasureObjects())
    assert ",'=1+1," in study.save(tmp_path / "organs.csv").read_text()


def test_a_mask_on_another_grid_is_matched_by_place(tmp_path):
    import pyvista as pv

    coarse = pv.ImageData(dimensions=(10, 10, 10), spacing=(2, 2, 2), origin=(0.5, 0.5, 0.5))
    coarse["labels"] = np.pad(np.full((4, 4, 4), 7, "u1"), 3).ravel()
    coarse.save(tmp_path / "mask.vti")
    values = np.random.default_rng(0).normal(size=(20, 20, 20))
    asked = a.GetStatistics(labels=(7,), mask_source=str(tmp_path / "mask.vti"))
    found = answer(opened(values, Grid((20, 20, 20))), asked).values
    assert found["mean"] == pytest.approx(values[6:14, 6:14, 6:14].mean())
