"""Slab projections, against NumPy."""

import numpy as np
import pytest

import ocula
from ocula import actions as a
from tests.medical.scans import affine, asked, nifti, plane_of
from tests.pictures import SIZE, difference, drawn, image, pixels
from tests.scene.test_scripts import redrawn
from tests.sources.writers import dicom

SHAPE = 14, 12, 20
VALUES = np.random.default_rng(0).integers(-900, 30_000, SHAPE).astype("i2")


@pytest.fixture
def scan(tmp_path):
    return nifti(tmp_path / "scan.nii", VALUES, affine("oblique", SHAPE, (1, 1.5, 2)))


@pytest.mark.parametrize(
    ("requests", "wanted"),
    [
        (["axial slice 9", "10 mm MIP"], VALUES[..., 7:12].max(axis=2)),
        (["coronal MinIP of 4 slices at slice 5", "next slice"], VALUES[:, 4:8].min(axis=1)),
        (["sagittal mean projection of slices 2 to 7"], VALUES[2:8].mean(axis=0)),
        (["sum projection"], VALUES.sum(axis=2)),
        (["axial slice 1", "5 slice MIP", "thicker"], VALUES[..., :6].max(axis=2)),
        (["axial 10 mm MIP", "crop to slices 0 to 5"], VALUES[..., 1:6].max(axis=2)),
        (["axial slice 9", "MinIP 6 mm", "back to a single slice"], VALUES[..., 9]),
    ],
)
@pytest.mark.slow
def test_a_slab_is_numpy_s_projection(scan, requests, wanted):
    study, _ = asked(scan, *requests)
    np.testing.assert_allclose(plane_of(study)[1], wanted.T.ravel(), rtol=1e-9)


def test_a_slab_of_a_series_with_a_gap_goes_by_position(tmp_path):
    folder = dicom(tmp_path, (0, 2, 4, 6, 16, 18), np.ascontiguousarray(VALUES.T))
    study, turn = asked(folder, "axial slice 3", "10 mm MIP")
    assert "3 slices 1–3" in turn.reply
    np.testing.assert_array_equal(plane_of(study)[1], VALUES.T[1:4].max(axis=0).ravel())


def test_missing_values_are_passed_over():
    values = VALUES.T.astype("f4")
    values[::2, :, 3] = np.nan
    study, _ = drawn(image(values), a.AddSlice(projection="sum"))
    np.testing.assert_allclose(plane_of(study)[1], np.nansum(values, axis=0).ravel(), rtol=1e-5)


@pytest.mark.slow
def test_an_oblique_slab_holds_what_lies_within_its_thickness():
    _, y, x = np.indices((30, 30, 30))
    place = {"normal": (1, 1, 0), "origin": (15, 15, 15)}
    study, _ = drawn(image((x + y).astype("f4") + 0.5), a.AddSlice(**place, thickness=7))
    assert plane_of(study)[1].max() == pytest.approx(30.5 + 3 * 2**0.5, abs=1e-3)


@pytest.mark.slow
def test_a_slab_of_data_beyond_the_budget_is_read_alone_and_in_full(tmp_path):
    values = np.random.default_rng(0).integers(0, 9000, (200, 64, 64)).astype("i2")
    np.save(tmp_path / "long.npy", values)
    study, turn = asked(tmp_path / "long.npy", "MIP of 9 slices at slice 50", transfer="300kB")
    np.testing.assert_array_equal(plane_of(study)[1], values[46:55].max(axis=0).ravel())
    turn = study.ask("sum projection of all slices")
    assert "budget" in turn.reply
    assert plane_of(study)[1].mean() == pytest.approx(values.sum(axis=0).mean(), rel=0.02)


@pytest.mark.slow
def test_the_script_draws_the_slab_and_its_ruler(scan, tmp_path):
    study, turn = asked(scan, "axial 8 mm MinIP", "ruler from (-3, 0, 0) to (3, 8, 0)")
    assert turn.values["distance"] == pytest.approx(10)
    assert difference(redrawn(study.save(tmp_path / "view.py")), pixels(turn)) < 0.1


@pytest.mark.parametrize(
    ("requests", "cause"),
    [
        (["axial 1 mm MIP"], "only one slice, as they lie 2 mm apart"),
        (["mean projection", "next slice"], "of the whole depth"),
        (["axial slice", "turn off the slab"], "There is no slab"),
    ],
)
@pytest.mark.slow
def test_what_no_slab_can_be_is_refused(scan, requests, cause):
    study = ocula.open(scan, size=SIZE)
    turn = [study.ask(request) for request in requests][-1]
    assert (turn.status, cause in turn.reply) == ("failed", True)
