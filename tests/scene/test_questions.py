import numpy as np
import pytest
import pyvista as pv
import xarray
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import ocula
from ocula import actions as a
from ocula.analysis.summary import summarize
from tests.pictures import blobs, boxes, image, pixels


def answer(source, *actions):
    turn = ocula.open(source).apply(*actions)
    assert turn.status == "done", turn.reply
    return turn


def test_statistics_are_numpys_without_the_missing_values():
    values = np.random.default_rng(1).normal(5, 2, (70, 128, 128)).astype("f4")
    values[::7, 3], values[1, 1, 1] = np.nan, -np.inf
    kept = values[np.isfinite(values)].astype(float)
    found = answer(values, a.GetStatistics()).values
    for name in ("min", "max", "mean", "median", "std", "sum"):
        assert found[name] == pytest.approx(getattr(np, name)(kept), rel=1e-6)
    assert (found["count"], found["missing"]) == (kept.size, values.size - kept.size)
    assert found["max_position"] == tuple(np.argwhere(values == kept.max())[0][::-1])


def test_sums_of_small_integers_do_not_overflow():
    values = np.random.default_rng(0).integers(200, 256, (20, 20, 20), dtype="u1")
    assert answer(values, a.GetStatistics()).values["sum"] == sum(values.ravel().tolist())


def test_a_volume_is_in_the_corrected_units():
    correction = a.SetSpacing(x=2, y=2, z=0.5, units="mm")
    turn = answer(boxes(), correction, a.GetStatistics(labels=(9,), measures=("volume",)))
    assert turn.values["volume"] == 10 * 12 * 8 * 2
    assert "1920 mm³" in turn.reply


@pytest.mark.parametrize(("strict", "count"), [(True, 6 * 8 * 9), (False, 10 * 12 * 15 + 432)])
def test_the_ends_of_a_range_count_unless_it_is_strict(strict, count):
    asked = a.GetStatistics(low=1, high=9, strict=strict)
    assert answer(boxes(), asked).values["count"] == count


def test_a_mean_over_the_globe_is_weighted_by_area():
    lat, lon = np.arange(-89.5, 90), np.arange(0.0, 360, 30)
    field = xarray.DataArray(
        np.tile(np.sin(np.radians(lat))[:, None] ** 2, len(lon)),
        {
            "lat": ("lat", lat, {"units": "degrees_north"}),
            "lon": ("lon", lon, {"units": "degrees_east"}),
        },
        name="heat",
    )
    turn = answer(field, a.GetStatistics())
    assert turn.values["mean"] == pytest.approx(1 / 3, abs=1e-4)
    assert turn.values["unweighted_mean"] == pytest.approx(1 / 2)
    assert "counts by its area" in turn.reply


@pytest.mark.parametrize("as_mesh", [False, True])
def test_a_mean_over_unequal_cells_is_weighted_by_volume(as_mesh):
    grid = pv.RectilinearGrid([0.0, 1, 10], [0.0, 1, 2], [0.0, 1, 2])
    grid.cell_data["heat"] = [100.0, 0.0] * 4
    turn = answer(grid.cast_to_unstructured_grid() if as_mesh else grid, a.GetStatistics())
    assert (turn.values["mean"], turn.values["volume"]) == pytest.approx((10, 40))
    assert "counts by its volume" in turn.reply


def test_a_vector_is_measured_by_its_magnitude_or_a_component():
    data = pv.ImageData(dimensions=(4, 4, 4))
    data["wind"] = np.tile([3.0, -4, 0], (64, 1))
    assert answer(data, a.GetStatistics()).values["mean"] == 5
    assert answer(data, a.GetStatistics(component=1)).values["mean"] == -4


def test_a_histogram_is_numpys_and_is_saved_with_its_numbers(tmp_path):
    study = ocula.open(blobs())
    turn = study.apply(a.GetHistogram(bins=12, low=0.1, high=0.7))
    counts, _ = np.histogram(blobs(), 12, (0.1, 0.7))
    assert turn.values["counts"] == counts.tolist()
    table = np.loadtxt(study.save(tmp_path / "counts.csv"), delimiter=",", skiprows=1)
    assert table[:, 2].tolist() == counts.tolist()
    assert pixels(study.save(tmp_path / "counts.png")).std() > 20


@pytest.mark.parametrize("as_mesh", [False, True])
def test_a_profile_of_a_linear_field_is_exact(as_mesh, tmp_path):
    data = image(np.zeros((6, 6, 6)), spacing=(2, 1, 1), origin=(10, 0, 0))
    data["heat"] = data.points @ [1, 10, 100]
    study = ocula.open(data.cast_to_unstructured_grid() if as_mesh else data)
    study.apply(a.GetProfile(start=(10, 0, 1), end=(18, 3, 1)))
    along, values = np.loadtxt(study.save(tmp_path / "line.csv"), delimiter=",", skiprows=1).T
    assert values == pytest.approx(110 + along / np.hypot(8, 3) * 38, abs=1e-3)


def test_a_folder_answers_questions_and_opens_a_dataset_by_name(tmp_path):
    folder = tmp_path / "scans"
    folder.mkdir()
    image(blobs()).save(folder / "plume.vti")
    np.save(folder / "tooth_labels.npy", boxes())
    study = ocula.open(folder)
    assert study.ask("how many datasets do I have?").values["count"] == 2
    assert study.ask("tell me about plume.vti").values["shape"] == [32, 28, 24]
    assert study.ask("open the tooth").status == "done"
    assert study.ask("how many labels are there?").values["labels"] == [1, 2, 9]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(arrays("f4", st.integers(1, 300), elements=st.floats(width=32)))
def test_a_robust_range_lies_within_the_finite_values(values):
    summary, finite = summarize(values), values[np.isfinite(values)]
    assert summary.missing == values.size - finite.size
    if finite.size:
        low, high = summary.robust_range
        assert finite.min() == summary.min <= low <= high <= summary.max == finite.max()
