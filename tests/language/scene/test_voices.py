"""One wish in other words comes to the same scene, and no clause is lost on the way."""

import pytest

BOTH = ("ball.vti", "isosurface at 500", "add an axial slice at index 20")
NESTED = ("ball.vti", "isosurface at 400", "add an isosurface at 900", "add an isosurface at 1500")
FOG = ("ball.vti", "volume render")
TITLED = ("ball.vti", "isosurface at 500", 'title it "Draft"')
FLOW = ("sample:vortex",)


@pytest.mark.parametrize(
    ("turns", "said", "plainly"),
    [
        (BOTH, "zoom in; the slice has to go", "zoom in and hide the slice"),
        (BOTH, "the slice isn't needed, and add axes", "hide the slice and add axes"),
        (BOTH, "the surface's blocking my view", "hide the surface"),
        (BOTH, "the surface is in the way, fade it", "fade the surface"),
        (BOTH, "zoom in, the outline is missing", "zoom in and add an outline"),
        (BOTH, "the colour bar is ugly, get rid of it", "no colour bar"),
        (BOTH, "the background is too bright, make it black", "black background"),
        (BOTH, "that background won't print, go grey", "grey background"),
        (BOTH, "fade it so I can see the slice", "fade the surface"),
        (BOTH, "hide the slice to get a black background", "hide the slice, black background"),
        (BOTH, "don't hide the axes", "show the axes"),
        (BOTH, "don't forget a scale bar", "add a scale bar"),
        (BOTH, "it's hard to judge size without a scale bar", "add a scale bar"),
        (BOTH, "neither outline nor colour bar", "no outline, no colour bar"),
        (BOTH, "scale bar yes, axes no", "add a scale bar and hide the axes"),
        (BOTH, "just zoom in", "zoom in"),
        (BOTH, "make the surface red, and the slice too", "make the surface and the slice red"),
        (BOTH, "1) hide the slice 2) zoom out", "hide the slice and zoom out"),
        (BOTH, "first add axes, second make the surface red", "add axes. Make the surface red"),
        (BOTH, "brighten it up", "brighter"),
        (BOTH, "go down to section 12", "move the slice to 12"),
        (BOTH, "4 slices toward the feet", "down 4 slices"),
        (BOTH, "step three slices further on", "up 3 slices"),
        (BOTH, 'Heading above the picture: "Core"', 'title it "Core"'),
        (BOTH, "call it Core, thanks", 'title it "Core"'),
        (BOTH, "frame the surface with a box", "add an outline"),
        (BOTH, "move another 5 slices", "up 5 slices"),
        ((*BOTH, "add axes"), "replace the axes with an outline", "no axes, add an outline"),
        (FOG, "a MIP instead of the normal rendering", "make it a MIP"),
        (TITLED, "bin that title and add axes", "no title, add axes"),
        (TITLED, "the title can go", "no title"),
        (TITLED, "rename it to Core", 'title it "Core"'),
        (TITLED, "not blue, teal", "make it teal"),
        (TITLED, "scrap everything and start again", "start again"),
        (NESTED, "only the middle one", "show only the surface at 900"),
        (NESTED, "hide the one with the smallest isovalue", "hide the surface at 400"),
        (NESTED, "450 rather than 400", "change 400 to 450"),
        (FOG, "make the core above 1500 opaque", "make values above 1500 opaque"),
        (FOG, "nothing under 600 should show", "hide everything below 600"),
        (BOTH[:1], "the voxels in this file are really 2 by 2 by 3 mm", "spacing 2, 2, 3 mm"),
        (BOTH[:1], "spacing 3, 2, 1 mm in z, y, x", "spacing 1, 2, 3 mm"),
        (BOTH[:1], "the core is at 900; draw it as a surface", "core at 900"),
        (BOTH[:1], "discard what is below 700 and show the rest", "threshold above 700"),
        (BOTH[:1], "isosurface at 500, pale blue, say azure", "isosurface at 500 in azure"),
        (BOTH[:1], "a volume with all below 500 transparent", "volume render above 500"),
        (BOTH[:1], "cut the data down to x 4-20", "crop x from 4 to 20"),
        (FLOW, "my tutor told me to volume render the pressure", "volume render the pressure"),
        (FLOW, "move ahead by two in time", "step 2"),
        (
            FLOW,
            "where the temperature is 320, make a surface and drape the pressure over it",
            "temperature isosurface at 320 coloured by pressure",
        ),
    ],
)
def test_other_words_come_to_the_same_scene(talk, turns, said, plainly):
    conversation = talk(*turns)
    draft, plain = conversation.try_(said), conversation.try_(plainly)
    assert (draft.status, plain.status) == ("done", "done"), draft.apology
    assert draft.state.but(focus=()) == plain.state.but(focus=())


@pytest.mark.parametrize(
    "request_",
    [
        "zoom in, I hate the colour bar",
        "black background; the slice is ugly",
        "make the surface red, the slice looks odd",
        "the slice is all over the place",
        "the title is too long",
        'title it my own "Core" run',
        "it is 2 x 2 x 3",
        "there are 40 slices",
        "hide the one with the odd value",
        "switch to the mean",
        "look along the jet",
        "replace the scale bar",
        "move the slice to half the maximum",
    ],
)
def test_a_statement_that_nothing_sees_to_is_not_done(talk, request_):
    assert talk(*BOTH).try_(request_).status != "done"


@pytest.mark.parametrize("request_", ["the patient is 45", "values 100 200 300", "0.3 x 0.3 x 1"])
def test_bare_numbers_start_no_layer(talk, request_):
    assert not talk("ball.vti").try_(request_).state.layers


def test_cutting_again_clips_again(talk):
    assert len(talk(*TITLED, "clip along y", "cut along x too").scene.clips) == 2


def test_a_part_of_a_group_is_that_label_alone(talk):
    layers = talk("mouse.vti", "the heart and the left kidney of the kidneys").scene.layers
    assert [layer.value for layer in layers] == [2, 4]
