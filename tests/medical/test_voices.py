"""Many ways to say a thing must come to what its plainest wording does. Nothing is drawn."""

import nibabel
import numpy as np
import pytest
import tifffile
from skimage.filters import threshold_otsu

from tests.language.scene.conftest import folder, talk  # noqa: F401

CT, SLAB = ("ct.nii", "axial slice 9 in the brain window"), ("ct.nii", "axial 12 mm MIP")
STAINS, MERGED = ("stains.ome.tif",), ("stains.ome.tif", "merge the channels")
PLANE = ("stack.tif", "z slice 3")
OUTLINED = (*PLANE, "outline stack_labels.tif")

SAME = [
    (CT, "W400 L40", "level at 40 with a width of 400; C/W 40/400; wl 40/400; 400 width, 40 level; "
     "a 400 HU window centred on 40 HU; soft tissue window (W400 L40)"),
    (CT, "window width 100", "width 100"),
    (CT, "lung window", "go to lung; window -600/1500; window values 1500 and -600"),
    (CT, "9 mm mean slab", "make it a 9 mm average; slab thickness 9 mm, mean; "
     "thicken this into a 9 mm average-intensity slab"),
    (SLAB, "make the slab 24 mm", "increase the slab to 24 mm; double the thickness; "
     "increase the slab by 12 mm"),
    (SLAB, "switch to the mean", "use average; mean instead of max"),
    (CT[:1], "coronal sum projection", "PA projection, sum"),
    (CT[:1], "2x3 lightbox of axial slices", "mosaic of axial slices 2x3; "
     "axial montage, 3 columns 2 rows; axial series as a 2 by 3 grid"),
    (CT[:1], "sagittal slice", "sagittal MPR; sagittal recon"),
    (CT, "ruler from (0, 0, 27) to (30, 40, 27)", "caliper from (0, 0) to (30, 40); "
     "how many mm from 0,0,27 to 30,40,27?; ruler: (0,0,27)-(30,40,27); "
     "How far is it from (0,0,27) to (30,40,27)? Please leave a ruler on the image.; "
     "line from (0,0,27) to (30,40,27), how long is it?"),
    (CT, "neurological convention", "L on the left; flip it so right is right"),
    (CT, "overlay uptake.nii at 40%", "layer uptake.nii above this one at 0.4; "
     "load uptake.nii as an overlay, opacity 0.4; "
     "fuse uptake.nii with ct.nii at 40% opacity"),
    (CT, "overlay uptake.nii in jet", "uptake.nii on top in jet; "
     "I also have uptake.nii. Overlay it on this one in jet"),
    (STAINS, "slice 2 of GFP", "show GFP, slice 2; look at the GFP channel, on optical section 2"),
    (STAINS, "merge DAPI in cyan and GFP in red", "RGB merge: DAPI cyan, GFP red; "
     "make a composite in which DAPI is cyan and GFP is red"),
    (STAINS, "DAPI cyan, GFP red. XZ", "DAPI in cyan, GFP in red, XZ plane; "
     "XZ, DAPI cyan, GFP red"),
    (STAINS, "MIP of both channels", "DAPI + GFP max projection"),
    (STAINS, "merge DAPI and GFP", "composite of DAPI and GFP"),
    (STAINS, "GFP MIP, display range 0 to 500", "GFP MIP, 0-500"),
    (STAINS, "slice 2 of GFP, display range 9-90", "slice 2 of GFP, displayed from 9 to 90 counts"),
    (STAINS, "split the channels", "split the channels and show the merge too"),
    (MERGED, "GFP 5-50", "set min and max of GFP to 5 and 50; "
     "black point 5 white point 50 for GFP"),
    (MERGED, "brighten GFP", "boost the GFP"),
    (MERGED, "add a 10 um scale bar", "a scale bar on this, 10 um"),
    (PLANE[:1], "MIP", "flatten the stack; max projected; project the maximum along z; "
     "Image > Stacks > Z Project > Max Intensity"),
    (PLANE[:1], "sum projection", "sum slices; project, sum"),
    (PLANE, "median filter", "despeckle (median); median r=1; remove hot pixels"),
    (PLANE, "the spacing is 0.25, 0.25, 2 um", "XY resolution is 0.25 µm, Z is 2 µm; "
     "4 pixels per micron, 2 um z-step; spacing zyx 2, 0.25, 0.25 um; "
     "1 px = 0.25 µm with 2 µm steps"),
    (PLANE, "outline stack_labels.tif", "stack_labels.tif as boundaries; contour stack_labels.tif; "
     "overlay masks as contours; the borders of the objects in stack_labels.tif"),
    (OUTLINED, "outline label 2", "only label 2"),
]  # fmt: skip


@pytest.fixture(scope="module")
def say(folder, talk):  # noqa: F811
    """The stack's value is 100 z + x and some noise, and its two labels are boxes."""
    random = np.random.default_rng(0)
    ct = np.full((20, 20, 20), -1000, np.int16)
    ct[3:17, 3:17, 3:17] = random.normal(30, 15, (14, 14, 14))
    for name, values in (("ct", ct), ("uptake", ct / 99)):
        nibabel.save(nibabel.Nifti1Image(values, np.diag([3, 3, 3, 1])), folder / f"{name}.nii")
    z, _, x = np.indices((8, 30, 30))
    stack = (100 * z + x + random.integers(0, 2, z.shape)).astype(np.uint16)
    labels = np.zeros_like(stack)
    labels[1:6, 2:12, 2:12], labels[1:6, 15:25, 15:28] = 1, 2
    tifffile.imwrite(folder / "stack.tif", stack, photometric="minisblack")
    tifffile.imwrite(folder / "stack_labels.tif", labels, photometric="minisblack")
    said = {"axes": "CZYX", "Channel": {"Name": ["DAPI", "GFP"]}, "PhysicalSizeX": 1}
    said |= {"PhysicalSizeY": 1, "PhysicalSizeZ": 2}
    tifffile.imwrite(folder / "stains.ome.tif", np.stack([stack, stack[::-1]]), metadata=said)
    return talk


def picture(draft):
    scene = draft.state
    return scene.layers, scene.tiles, scene.annotations, scene.corrections, scene.convention


@pytest.mark.slow
@pytest.mark.parametrize(("start", "plain", "others"), SAME, ids=[row[1] for row in SAME])
def test_other_words_make_the_same_picture(say, start, plain, others):
    wanted = picture(say(*start).say(plain))
    for words in others.split("; "):
        assert picture(say(*start).say(words)) == wanted, words


@pytest.mark.parametrize(
    "words",
    ["matrix + voxel size?", "FOV?", "how many images in the series", "is it RAS or LPS?",
     "tell me the voxel dimensions in mm", "which is the spacing between slices"],
)  # fmt: skip
def test_a_question_about_the_header_draws_nothing(say, words):
    draft = say("ct.nii").say(words)
    (outcome,) = draft.outcomes
    assert outcome.values["spacing"] == [3, 3, 3]
    assert "toward R, A and S" in outcome.says
    assert not draft.state.layers


@pytest.mark.parametrize(
    "words",
    ["line scan along row 7", "intensity along row 7", "plot profile from (0, 7) to (29, 7)",
     "line scan from x=0 to x=29 at y=7", "horizontal profile"],
)  # fmt: skip
def test_a_line_scan_lies_in_the_slice_that_is_shown(say, words):
    values = say(*PLANE).say(words).outcomes[0].values
    assert (values["min"], values["max"]) == pytest.approx((300, 329), abs=1)


@pytest.mark.parametrize(
    "words",
    ["mean intensity of each", "per-cell intensities", "how many cells are there?",
     "mean, max per ROI",
     "mean intensity and volume of all objects in stack_labels.tif",
     "mean per nucleus using stack_labels.tif as the mask"],
)  # fmt: skip
def test_what_is_outlined_is_what_is_measured(say, words):
    rows = say(*OUTLINED).say(words).outcomes[0].values["objects"]
    assert {row["label"]: row["mean"] for row in rows} == pytest.approx({1: 307, 2: 321.5}, abs=0.1)


def test_otsus_threshold_is_scikit_images(say, folder):  # noqa: F811
    values = nibabel.load(folder / "ct.nii").get_fdata()
    (layer,) = say("ct.nii").say("Otsu threshold").state.layers
    assert ((values >= layer.range[0]) == (values > threshold_otsu(values))).all()


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (("stack_labels.tif",), "colour the labels by volume"), (MERGED, "scale bar, white"),
        (CT, "show edges of uptake.nii over this"), (PLANE, "median projection"),
        (PLANE[:1], "profile from (0, 7) to (29, 7)"),
    ],
)  # fmt: skip
def test_what_cannot_be_done_is_not_passed_off(say, start, words):
    assert say(*start).try_(words).status != "done"


def test_no_volume_stays_under_the_one_plane_that_was_asked_for(say):
    draft = say(*STAINS).say("ratio image, DAPI divided by GFP, on the middle plane")
    assert [(one.kind, one.data.field) for one in draft.state.layers] == [("slice", "DAPI / GFP")]
