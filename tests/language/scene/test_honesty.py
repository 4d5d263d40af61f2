"""What is not understood, or cannot be done, is never reported as done."""

import pytest

SURFACE = "isosurface at 500"


@pytest.mark.parametrize(
    "request_",
    [
        "decimate the surface",
        "make the title bigger",
        "what's its wall thickness",
        "deconvolve it",
        "animate through the slices",
        "show the skull",
        "colour it by pressure",
        "hide the third surface",
        "isosurface at 9000",
        "opacity 250%",
        "not red",
        "don't zoom in",
        "reduce the rotation",
        "half",
        "bone window",
        "next time step",
        "open the hurricane",
        "is there a cavity?",
        "mean of the wibbly half",
        "remove the colour",
        "make the top half red",
        "show the surface running",
        "undo the opacity change",
        "everything outside 900 to 1200",
        "title it Core and add a voronoi diagram",
        "thanks!",
        "",
    ],
)
def test_a_request_that_is_declined_changes_nothing_and_says_so(talk, request_):
    conversation = talk("ball.vti", SURFACE)
    draft = conversation.try_(request_)
    assert draft.status in ("unclear", "failed")
    assert draft.state == conversation.scene
    assert draft.apology


@pytest.mark.parametrize(
    ("request_", "unused"),
    [
        ("make it red and email it to Bob", "email it to Bob"),
        ('title it "A" and add a voronoi diagram', "voronoi diagram"),
        ("slice 12 (furlongs)", "furlongs"),
        ("zoom in on the nose", "on the nose"),
        ("add a slice and decimate the mesh", "decimate the mesh"),
        ("rotate it so that the nose points left", "nose"),
    ],
)
def test_a_partial_turn_names_the_words_that_are_left(talk, request_, unused):
    draft = talk("ball.vti", SURFACE).try_(request_)
    assert draft.status == "partial"
    assert unused in " ".join(draft.unused)


@pytest.mark.parametrize(
    ("request_", "remark"),
    [
        ("make it red, it's hard to read on a projector", "it's hard to read on a projector"),
        ("I don't like the colour, use red", "I don't like the colour"),
        ("make it red so that it stands out", "so that it stands out"),
        ("make it red to match the other panel", "to match the other panel"),
        ("red because the journal insists", "because the journal insists"),
        ("Graphical abstract: make it red", "Graphical abstract"),
    ],
)
def test_a_remark_asks_for_nothing_and_is_named(talk, request_, remark):
    conversation = talk("ball.vti", SURFACE)
    draft = conversation.try_(request_)
    assert draft.status == "done"
    assert draft.state == conversation.try_("make it red").state
    assert draft.notes == [f'Took "{remark}" as a remark.']


@pytest.mark.parametrize(
    "request_",
    [
        "make it red, the surface should glow",
        "make it red, I want it glittery",
        "make it red, the spacing is 2 furlongs",
        "make it red, is the core hollow?",
        "sharpened: make it red",
    ],
)
def test_a_wish_a_number_or_a_question_is_no_remark(talk, request_):
    assert talk("ball.vti", SURFACE).try_(request_).status != "done"


def test_a_complaint_says_what_it_is(talk):
    turns = ("axial slice 30", SURFACE, "the slice is too high, move it down by 5")
    plane, surface = talk("ball.vti", *turns).scene.layers
    assert (plane.index, surface.value) == (25, 500)


def test_a_turn_that_would_overwrite_itself_is_not_done(talk):
    draft = talk("ball.vti", SURFACE).try_("600 in red and 900 in blue")
    assert draft.status == "partial"


def test_next_is_not_guessed_where_there_are_slices_and_time_steps(talk):
    conversation = talk("sample:vortex", "axial slice 10")
    assert conversation.try_("next").status == "unclear"
    assert conversation.try_("skip to the end").state.data.time == 7


def test_a_stray_word_opens_no_other_dataset(talk):
    conversation = talk("mouse.vti", "show the heart")
    assert conversation.try_("label the heart").state.sources == conversation.scene.sources


def test_a_mended_typo_is_stated(talk):
    assert talk("ball.vti").say("volmue render").notes == ['Read "volmue" as "volume".']


def test_the_nearest_request_is_offered(talk):
    assert "histogram" in talk("ball.vti").try_("histogram of the wibble").apology.split(":")[1]


@pytest.mark.parametrize(
    ("request_", "limit"),
    [("zoom in " * 600, "4,000"), ("1, " * 200, "250")],
    ids=["characters", "words"],
)
def test_a_very_long_request_is_refused(talk, request_, limit):
    draft = talk("ball.vti").try_(request_)
    assert draft.status == "unclear"
    assert limit in draft.apology
