"""Windows, rulers and layouts as they are asked for. Nothing is drawn."""

import nibabel
import numpy as np
import pytest

from ocula.actions.base import REGISTRY
from ocula.analysis.stacks import stacks_of
from tests.language.scene.conftest import folder, talk  # noqa: F401

HEAD = "sample:head"
pytestmark = pytest.mark.usefixtures("scans")


@pytest.fixture(scope="module")
def scans(folder, talk):  # noqa: F811
    """The sample as a NIfTI has it, with no unit: as it is, and as a scanner stores it."""
    head = talk(HEAD)
    values = head.workspace.load(head.scene, head.scene.chosen).values.T[::2, ::2, ::2]
    for name, own in (("bare", values), ("shifted", values + 1024), ("uptake", values / 99)):
        nibabel.save(nibabel.Nifti1Image(own, np.diag([3, 3, 3, 1])), folder / f"{name}.nii")


@pytest.fixture
def say(talk):  # noqa: F811
    return talk


@pytest.mark.parametrize(
    ("words", "width", "level"),
    [
        ("W400 L40", 400, 40), ("W/L 400/40", 400, 40), ("WW 1500 WL -600", 1500, -600),
        ("w1500/l-600", 1500, -600), ("centre 35, width 90", 90, 35), ("window 300/20", 300, 20),
        ("switch to lung windows", 1500, -600), ("window for soft tissue", 400, 50),
        ("bone", 1800, 400), ("wider", 120, 40), ("narrow the window to 60", 60, 40),
        ("raise the level by 20", 80, 60), ("window width 200", 200, 40),
    ],
)  # fmt: skip
def test_a_window_changes_the_colours_and_nothing_else(say, words, width, level):
    conversation = say(HEAD, "axial slice 70 in the brain window")
    (before,) = conversation.scene.layers
    conversation.say(words)
    ends = level - width / 2, level + width / 2
    assert conversation.scene.layers == (before.but(color_range=ends),)
    values = conversation.say("what is the window level?").outcomes[0].values
    assert (values["width"], values["level"]) == (width, level)


def test_a_ct_with_no_unit_is_known_by_its_values(say):
    (outcome,) = say("bare.nii").say("lung window").outcomes
    assert outcome.state.layers[0].color_range == (-1350, 150)
    assert "the file gives no unit, but air lies at -1000" in outcome.says


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (["shifted.nii"], "a CT on another scale, in which air lies at 24"),
        (["ball.vti"], "the file gives no unit, and the values, from 0 to 2000"),
        (["ball.vti", "the values are in K"], "is in K"),
        ([HEAD, "sum projection"], "A sum of slices"),
    ],
)
def test_a_window_s_name_is_refused_on_other_values(say, start, cause):
    draft = say(*start).try_("brain window")
    assert (draft.status, cause in draft.apology) == ("failed", True)


def test_a_window_is_the_scan_s_and_a_threshold_the_overlay_s(say):
    requests = "overlay uptake.nii", "bone window", "threshold at 3", "lightbox of 4 coronals"
    conversation = say("bare.nii", *requests)
    stacks = stacks_of(conversation.scene, conversation.workspace)
    assert len(stacks) == 4
    for scan, overlay in stacks:
        assert (scan.axis, scan.color_range, scan.threshold) == ("y", (-500, 1300), None)
        assert (overlay.index, overlay.color_range, overlay.threshold) == (scan.index, None, 3)


def test_slices_that_are_both_meant_move_once(say):
    conversation = say("bare.nii", "axial slice 20", "overlay uptake.nii", "move both slices up 3")
    assert [layer.index for layer in conversation.scene.layers] == [23, 23]


def test_the_look_after_two_names_is_the_overlay_s(say):
    scan, overlay = say("bare.nii", "overlay uptake.nii on bare.nii in jet at 30%").scene.layers
    assert (scan.colormap, scan.opacity, overlay.colormap, overlay.opacity) == (
        "gray",
        1,
        "jet",
        0.3,
    )


@pytest.mark.parametrize(
    ("source", "words", "distance"),
    [
        (HEAD, "calipers from (-30, 0, 10) to (0, 40, 10)", 50),
        (HEAD, "measure from voxel (10, 20, 70) to voxel (50, 20, 70)", 60),
        ("mouse.vti", "ruler between the heart and the liver", 6),
    ],
)
def test_a_ruler_gives_its_length_and_can_be_removed(say, source, words, distance):
    conversation = say(source)
    assert conversation.say(words).outcomes[0].values["distance"] == pytest.approx(distance)
    assert len(conversation.scene.annotations.rulers) == 1
    conversation.say("remove the ruler")
    assert not conversation.scene.annotations.rulers


def test_a_ruler_s_end_outside_the_scan_is_refused(say):
    draft = say(HEAD).try_("ruler from (0, 0, 0) to (0, 0, 900)")
    assert (draft.status, "outside the data" in draft.apology) == ("failed", True)


def test_the_examples_of_an_action_lead_to_it(say):
    for action in [one for one in REGISTRY.values() if ".medical." in one.__module__]:
        for example in action.examples:
            steps = say(HEAD, "axial slice").try_(example).steps
            assert any(isinstance(step.action, action) for step in steps), example


@pytest.mark.parametrize(
    ("start", "words", "index"),
    [
        ("axial slice 20", "scroll 5 slices superiorly", 15),
        ("axial slice 20", "next slice", 21),
        ("coronal slice 20", "move it forward 6 mm", 17),
    ],
)
def test_superior_and_forward_are_the_patient_s(say, folder, start, words, index):  # noqa: F811
    values = np.random.default_rng(0).random((30, 30, 30), "f4")
    nibabel.save(nibabel.Nifti1Image(values, np.diag([2, -2, -2, 1])), folder / "head_first.nii")
    assert say("head_first.nii", start, words).scene.layers[0].index == index


@pytest.mark.parametrize(
    "words",
    ["coronal 10 mm MIP in the lung window", "three-plane view", "overlay uptake.nii above 3"],
)
def test_an_unknown_word_is_never_done(say, words):
    conversation, parts = say("bare.nii", "axial slice"), words.split()
    for at in range(len(parts) + 1):
        draft = conversation.try_(" ".join([*parts[:at], "feathered", *parts[at:]]))
        assert (draft.status != "done", "feathered" in " ".join(draft.unused)) == (True, True)
