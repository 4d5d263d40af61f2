"""What lies on a patient's left comes out beside the letter L."""

import nibabel
import numpy as np
import pytest

import ocula
from ocula import actions as a
from tests.medical.scans import TURNS, affine, asked, nifti, places, series
from tests.pictures import SIZE, blobs, drawn, middle, pixels, tinted

SHAPE, SPACING = (24, 20, 22), (2, 2.5, 2.2)
MARKER = (-12, 6, 0)
"""In RAS: to the left, and a little forward."""


def marked(folder, kind, turn):
    matrix = affine(turn, SHAPE, SPACING)
    is_inside = np.linalg.norm(places(matrix, SHAPE) - MARKER, axis=-1) < 8
    noise = np.random.default_rng(0).integers(0, 30, SHAPE)
    values = (1000 * is_inside + noise).astype("i2")
    if kind == "nifti":
        return nifti(folder / "scan.nii.gz", values, matrix)
    return series(folder / "scan", values, matrix)


def lettered_l(rgb):
    """The side of the slice on which the letter is an L, which takes less ink than an R."""
    is_dark = rgb[..., 1] < 128
    columns = np.flatnonzero(is_dark.mean(axis=0) > 0.5)
    left, right = (
        255 - rgb[:, part, 1] for part in (np.s_[: columns[0] - 2], np.s_[columns[-1] + 3 :])
    )
    less, more = sorted((left.sum(), right.sum()))
    assert 0 < less < 0.7 * more
    return "left" if left.sum() == less else "right"


@pytest.mark.parametrize(
    "turn", [pytest.param(one, marks=[pytest.mark.slow] * (one != "oblique")) for one in TURNS]
)
@pytest.mark.parametrize("kind", ["nifti", "dicom"])
def test_a_marker_comes_out_on_the_labelled_side(tmp_path, kind, turn):
    study, _ = drawn(
        marked(tmp_path, kind, turn),
        a.AddSlice(axis="axial", color="red"),
        a.Annotate(colorbar=False),
    )
    for plane in ("axial", "coronal"):
        for convention, side in (("neurological", "left"), ("radiological", "right")):
            answer = study.apply(a.MoveSlice(axis=plane), a.SetConvention(convention=convention))
            rgb = pixels(answer)
            across, down = middle(tinted(rgb, 0))
            assert lettered_l(rgb) == side == ("left" if across < 0.5 else "right")
            assert abs(across - 0.5) > 0.08
            assert plane != "axial" or down < 0.48
            assert f"patient's left is on the picture's {side}" in answer.reply


@pytest.mark.slow
def test_the_reply_states_the_convention_of_the_view_that_is_drawn(tmp_path):
    study, turn = asked(marked(tmp_path, "dicom", "plain"), "axial slice in red, no colour bar")
    assert "The convention is radiological" in turn.reply
    assert middle(tinted(pixels(turn), 0))[0] > 0.55
    turn = study.ask("view from the top")
    assert "The convention is neurological" in turn.reply
    assert middle(tinted(pixels(turn), 0))[0] < 0.45
    assert lettered_l(pixels(turn)) == "left"


@pytest.mark.slow
def test_each_tile_of_a_lightbox_keeps_its_sides(tmp_path):
    study, _ = drawn(
        marked(tmp_path, "nifti", "permuted"),
        a.AddSlice(axis="axial", indices=(9, 10), color="red"),
        a.Annotate(colorbar=False),
    )
    for convention, is_right in (("radiological", True), ("neurological", False)):
        rgb = pixels(study.apply(a.SetConvention(convention=convention), a.TileSlices()))
        for half in np.split(rgb, 2, axis=1):
            body = middle(half[..., 1] < 128)[0]
            assert (middle(tinted(half, 0))[0] > body) == is_right


def test_a_file_with_no_orientation_gets_no_letters_and_no_convention(tmp_path):
    image = nibabel.Nifti1Image(blobs().T, None)
    nibabel.save(image, tmp_path / "bare.nii")
    study = ocula.open(tmp_path / "bare.nii", size=SIZE)
    turn = study.ask("axial slice, no colour bar")
    assert "convention" not in turn.reply
    is_drawn = (pixels(turn) < 250).any(axis=-1)
    rows, columns = (np.flatnonzero(is_drawn.any(axis=axis)) for axis in (1, 0))
    assert is_drawn[rows[1] : rows[-1], columns[1] : columns[-1]].all()
    for request in ("show the side markers", "neurological convention"):
        turn = study.ask(request)
        assert (turn.status, "left and right are not known" in turn.reply) == ("failed", True)
