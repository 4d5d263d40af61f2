"""Requests about the camera, the page, cuts and time; and questions."""

import numpy as np
import pytest
import pyvista as pv

SURFACE = "isosurface at 500"


@pytest.mark.parametrize(
    ("request_", "direction"),
    [
        ("view from the top", (0, 0, 1)),
        ("look up at it", (0, 0, -1)),
        ("from behind please", (0, 1, 0)),
        ("camera on the negative x axis", (-1, 0, 0)),
        ("front view, then rotate 90 degrees to the right", (1, 0, 0)),
        ("front view. azimuth 90 elevation 90", (0, 0, 1)),
        ("front view and turn it round", (0, 1, 0)),
    ],
)
def test_views(talk, request_, direction):
    camera = talk("ball.vti", SURFACE, request_).scene.camera
    assert camera.direction == pytest.approx(direction, abs=1e-6)


def test_a_slice_that_is_turned_clockwise_stays_face_on(talk):
    camera = talk("ball.vti", "axial slice", "rotate it 90 degrees clockwise").scene.camera
    assert camera.direction == pytest.approx((0, 0, 1))
    assert camera.up == pytest.approx((-1, 0, 0))


@pytest.mark.parametrize(
    ("request_", "zoom"),
    [
        ("zoom in 2x", 2),
        ("twice as close", 2),
        ("zoom to 300%", 3),
        ("half the zoom", 0.5),
        ("reduce the zoom", 1 / 1.5),
        ("too close, zoom out", 1 / 1.5),
    ],
)
def test_zooms(talk, request_, zoom):
    assert talk("ball.vti", SURFACE, request_).scene.camera.zoom == pytest.approx(zoom)


@pytest.mark.parametrize(
    ("request_", "pixels"),
    [
        ("1920x1080", (1920, 1080)),
        ("6 by 4 inches at 300 dpi", (1800, 1200)),
        ("square picture, 800 px a side", (800, 800)),
        ("16:9, 1600 pixels wide", (1600, 900)),
        ("double the resolution", (2048, 1536)),
    ],
)
def test_sizes(talk, request_, pixels):
    assert talk("ball.vti", SURFACE, request_).scene.page.pixels == pixels


@pytest.mark.parametrize(
    ("request_", "title"),
    [
        ('title it "hide the slice, because it is red"', "hide the slice, because it is red"),
        ("title: The core is dense", "The core is dense"),
        ("title it Bone surface and zoom in", "Bone surface"),
    ],
)
def test_a_title_is_taken_as_typed(talk, request_, title):
    assert talk("ball.vti", SURFACE, request_).scene.title == title


def test_annotations_are_shown_and_hidden(talk):
    request = "a 10 mm scale bar and the axes, but no colour bar or outline"
    drawn = talk("sample:head", "axial slice", request).scene.annotations
    assert (drawn.scalebar_length, drawn.axes, drawn.colorbar, drawn.outline) == (
        10,
        True,
        False,
        False,
    )


@pytest.mark.parametrize(
    ("request_", "region"),
    [
        ("crop x from 5 to 20", ((5, 21), (0, 36), (0, 40))),
        ("crop to [2:19, 3:18, 4:17]", ((2, 20), (3, 19), (4, 18))),
        ("keep the first 10 slices", ((0, 32), (0, 36), (0, 10))),
        ("drop the bottom 10 slices", ((0, 32), (0, 36), (10, 40))),
        ("cut off the top 10 slices", ((0, 32), (0, 36), (0, 30))),
        ("crop to the left half", ((0, 16), (0, 36), (0, 40))),
    ],
)
def test_crops(talk, request_, region):
    assert talk("ball.vti", request_).scene.data.region == region


@pytest.mark.parametrize(
    ("request_", "normal"),
    [
        ("take the top off", (0, 0, 1)),
        ("clip at z = 12 and keep the top", (0, 0, -1)),
        ("remove the front half", (0, -1, 0)),
        ("the top half", (0, 0, -1)),
        ("clip at x = 9 and keep the right, then move the clip to 20", (-1, 0, 0)),
        ("only the left half", (1, 0, 0)),
        ("clip everything below x = 9", (-1, 0, 0)),
    ],
)
def test_a_clip_takes_away_the_side_that_is_meant(talk, request_, normal):
    (clip,) = talk("ball.vti", SURFACE, request_).scene.clips
    assert clip.normal == normal


def test_spacing_is_corrected_axis_by_axis(talk):
    (correction,) = talk("ball.vti", "z step 0.29, xy 0.26 microns").scene.corrections.values()
    assert (correction.spacing, correction.length_units) == ((0.26, 0.26, 0.29), "µm")


@pytest.mark.parametrize(
    ("request_", "step"),
    [
        ("next month", 4),
        ("go to July", 6),
        ("two steps back", 1),
        ("go to the end", 11),
        ("skip ahead 3", 6),
        ("the first time step", 0),
    ],
)
def test_time(talk, request_, step):
    assert talk("sample:ocean", "show time step 3", request_).scene.data.time == step


def test_latitudes_are_known_by_their_letters(talk):
    _, (start, stop), _ = talk("sample:ocean", "crop to 30S-30N").scene.data.region
    assert (start, stop) == (60, 120)


def test_undo_takes_back_a_whole_turn(talk):
    conversation = talk("ball.vti", SURFACE)
    before = conversation.scene
    conversation.say("make it red and add a slice")
    conversation.say("no, go back")
    assert conversation.scene == before


@pytest.mark.parametrize(
    ("source", "request_", "action"),
    [
        ("sample:vortex", "make a movie", "animate_time"),
        ("sample:vortex", "a spinning gif", "turntable"),
        ("ball.vti", "make a movie", "turntable"),
        ("ball.vti", "histogram (ball.vti)", "get_histogram"),
        ("ball.vti", "how does it vary along y?", "get_profile"),
    ],
)
def test_extra_files(talk, source, request_, action):
    assert talk(source, "slice").say(request_).steps[-1].action.action == action


@pytest.mark.parametrize(
    ("request_", "name", "answer"),
    [
        ("how bright does it get?", "max", np.max),
        ("what's the average intensity", "mean", np.mean),
        ("how many voxels are above 1220?", "count", lambda values: (values > 1220).sum()),
        ("how many voxels are nonzero?", "count", np.count_nonzero),
        ("how many voxels are at least 1220?", "count", lambda values: (values >= 1220).sum()),
        ("mean of the values from 500 to 900", "mean", lambda v: v[(v >= 500) & (v <= 900)].mean()),
    ],
)
def test_answers_agree_with_numpy(talk, folder, request_, name, answer):
    conversation = talk("ball.vti")
    (outcome,) = conversation.say(request_).outcomes
    assert outcome.values[name] == pytest.approx(answer(pv.read(folder / "ball.vti")["scalars"]))
    assert not conversation.scene.layers


def test_a_folder_answers_for_its_datasets(talk):
    assert talk("").say("how many data sets do I have?").outcomes[0].values["count"] == 3
    (about,) = talk("").say("tell me more about ball.vti data set").outcomes
    assert list(about.values["shape"]) == [32, 36, 40]
