"""One scan over another, against nibabel's resampling."""

import nibabel
import numpy as np
import pytest
from nibabel.processing import resample_from_to
from scipy.ndimage import map_coordinates

from ocula import actions as a
from tests.medical.scans import TO_LPS, affine, asked, nifti, places, plane_of, series
from tests.pictures import difference, middle, pixels, tinted
from tests.scene.test_scripts import redrawn

SHAPE, COARSE = (26, 24, 12), (14, 15, 13)
BENEATH = affine("flipped", SHAPE, (2, 2, 3))
ABOVE = affine("oblique", COARSE, (3.3, 3.1, 3.4), middle=(3, -2, 1))


@pytest.fixture
def folder(tmp_path):
    rng = np.random.default_rng(0)
    scan = rng.integers(0, 900, SHAPE).astype("i2")
    nifti(tmp_path / "t1.nii", scan, BENEATH)
    series(tmp_path / "ct", scan, BENEATH)
    nifti(tmp_path / "pet.nii", rng.integers(0, 250, COARSE).astype("u1"), ABOVE)
    where = places(ABOVE, COARSE)
    spot = 9 * np.exp(-((where - (-12, 0, 0)) ** 2).sum(axis=-1) / 60)
    nifti(tmp_path / "spot.nii", spot.astype("f4"), ABOVE)
    labels = (np.linalg.norm(where, axis=-1) < 17) * np.where(where[..., 0] < 0, 2, 9)
    nifti(tmp_path / "atlas.nii", labels.astype("u1"), ABOVE)
    return tmp_path


def expected(path, points, order):
    """At RAS positions that are voxels of the scan beneath."""
    image = nibabel.load(path)
    image = nibabel.Nifti1Image(image.get_fdata(), image.affine)
    values = resample_from_to(image, (SHAPE, BENEATH), order, cval=np.nan).get_fdata()
    index = nibabel.affines.apply_affine(np.linalg.inv(BENEATH), points)
    np.testing.assert_allclose(index, index.round(), atol=1e-3)
    return values[tuple(index.round().astype(int).T)]


@pytest.mark.parametrize(
    ("scan", "plane"), [("t1.nii", "axial"), ("ct", "axial"), ("ct", "sagittal")]
)
@pytest.mark.slow
def test_values_are_resampled_linearly_in_world_space(folder, scan, plane):
    study, turn = asked(folder / scan, f"{plane} slice", "overlay pet.nii")
    assert "resampled in world space, linearly" in turn.reply
    assert ("from RAS into LPS" in turn.reply) == (scan == "ct")
    for _ in range(2):
        points, values = plane_of(study)
        wanted = expected(
            folder / "pet.nii", points @ TO_LPS[:3, :3] if scan == "ct" else points, 1
        )
        assert np.isfinite(wanted).mean() > 0.9 and len(values) > 150
        np.testing.assert_allclose(
            values[np.isfinite(wanted)], wanted[np.isfinite(wanted)], atol=0.05
        )
        assert study.ask("next slice").status == "done"
    axis = 2 * (plane == "axial")
    assert plane_of(study)[0][0, axis] == pytest.approx(plane_of(study, 0)[0][0, axis])


def test_labels_take_the_nearest_voxel(folder):
    study, turn = asked(folder / "t1.nii", "coronal slice", "overlay atlas.nii")
    assert "by the nearest voxel" in turn.reply
    points, values = plane_of(study)
    assert set(values) == {0, 2, 9}
    np.testing.assert_array_equal(values, np.nan_to_num(expected(folder / "atlas.nii", points, 0)))


@pytest.mark.slow
def test_below_its_threshold_an_overlay_is_transparent(folder, tmp_path):
    study, bare = asked(folder / "ct", "axial slice, no colour bar")
    turn = study.ask("overlay spot.nii above 4")
    assert "transparent below 4" in turn.reply
    is_changed = np.abs(pixels(turn) - pixels(bare)).max(axis=-1) > 30
    assert 0.003 < is_changed.mean() < 0.05
    assert middle(is_changed)[0] > 0.58  # The patient's left, in a NIfTI over a DICOM series.
    assert plane_of(study)[1].min() == pytest.approx(4)
    turn = study.ask("three-plane view")
    assert [layer["threshold"] for layer in study.state["layers"]].count(4) == 3
    assert difference(redrawn(study.save(tmp_path / "view.py")), pixels(turn)) < 0.1


@pytest.mark.slow
def test_a_translucent_overlay_covers_its_scan_evenly(folder):
    nifti(folder / "dim.nii", np.random.default_rng(0).random(COARSE).astype("f4"), ABOVE)
    study, _ = asked(folder / "dim.nii", "axial slice, no colour bar")
    look = {"colormap": "Reds", "color_min": -2000, "color_max": 900, "opacity": 0.7}
    rgb = pixels(study.apply(a.ShowData(source="t1.nii", **look)))
    assert tinted(rgb, 0)[90:150, 130:190].all()


def test_scans_that_do_not_overlap_are_refused(folder):
    far = affine("oblique", COARSE, (3, 3, 3), middle=(0, 0, 300))
    nifti(folder / "knee.nii", np.random.default_rng(0).random(COARSE).astype("f4"), far)
    study, _ = asked(folder / "ct", "axial slice")
    for request in ("overlay knee.nii", "add a volume rendering of knee.nii"):
        turn = study.ask(request)
        assert (turn.status, "do not overlap" in turn.reply) == ("failed", True)
    assert len(study.state["layers"]) == 1


@pytest.mark.slow
def test_a_mask_in_the_other_frame_measures_the_same(folder):
    means = [
        asked(folder / scan, "mean intensity in label 2 of atlas.nii")[1].values["mean"]
        for scan in ("t1.nii", "ct")
    ]
    assert means[0] == pytest.approx(means[1])


@pytest.mark.slow
def test_a_lightbox_is_spread_through_the_scan_and_not_through_its_overlay(folder):
    study, _ = asked(folder / "t1.nii", "sagittal slice", "overlay pet.nii", "lightbox of 4 slices")
    assert [layer["index"] for layer in study.state["layers"]] == [5, 10, 15, 20, *[None] * 4]


@pytest.mark.slow
def test_a_mask_that_is_stored_as_floats_is_not_blurred(folder):
    inside = np.linalg.norm(places(ABOVE, COARSE), axis=-1) < 17
    nifti(folder / "roi.nii", inside.astype("f4"), ABOVE)
    study, turn = asked(folder / "t1.nii", "axial slice", "overlay roi.nii")
    assert "by the nearest voxel" in turn.reply
    assert set(plane_of(study)[1]) == {1}


@pytest.mark.slow
def test_outlines_of_a_resampled_mask_lie_in_front_of_an_overlay(folder):
    _, bare = asked(folder / "ct", "axial slice, no colour bar", "outline atlas.nii in blue")
    lines = tinted(pixels(bare), 2).sum()
    turn = asked(
        folder / "ct",
        "axial slice, no colour bar",
        "overlay pet.nii above 1",
        "outline atlas.nii in blue",
    )[1]
    assert tinted(pixels(turn), 2).sum() > 0.5 * lines > 20


@pytest.mark.slow
def test_one_series_of_a_study_lies_over_another(tmp_path):
    rng = np.random.default_rng(0)
    study = series(tmp_path / "study", rng.integers(0, 900, SHAPE).astype("i2"), BENEATH)
    uptake = rng.integers(0, 250, (14, 15, 11)).astype("i2")
    matrix = affine("oblique", uptake.shape, (3.3, 3.1, 3.4))
    series(study, uptake, matrix, series="1.2.4", SeriesDescription="PET")
    opened, turn = asked(study, "coronal slice", "overlay the PET above 20")
    assert "resampled in world space" in turn.reply
    points, values = plane_of(opened)
    index = nibabel.affines.apply_affine(np.linalg.inv(TO_LPS @ matrix), points)
    wanted = map_coordinates(uptake.astype(float), index.T, order=1, mode="nearest")
    np.testing.assert_allclose(values[values > 20.1], wanted[values > 20.1], atol=0.1)
    assert len(values) > 100
