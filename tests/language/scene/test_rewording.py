"""Shorthand, frames and background come to what the plain request does, or to no `done`."""

import pytest

SLICE = ("ball.vti", "axial slice 20")
MOUSE = ("mouse.vti",)
CELLS = ("sample:cells",)
FLOW = ("sample:vortex",)
PRESSURE = ("sample:vortex", "z slice of pressure")


@pytest.mark.parametrize(
    ("turns", "said", "plainly"),
    [
        (SLICE, "nxt slc w a sbar", "next slice with a scale bar"),
        (SLICE, "inferno wd be nice", "inferno"),
        (CELLS, "nuc blue, memb red", "nuclei blue, membranes red"),
        (FLOW, "vort mag, y-normal cut", "vorticity magnitude on a y slice"),
        (FLOW, "strmlns col by temp", "streamlines coloured by temperature"),
        (FLOW, "temp iso @ 310", "isosurface of temperature at 310"),
        (SLICE, 'blk bg, title "avg w/ bg for my talk"', 'black bg, title "avg w/ bg for my talk"'),
        (PRESSURE, "kPa would be nicer", "convert to kPa"),
        (SLICE, "It would help if a scale bar were added.", "add a scale bar"),
        (SLICE, "A white background is what the journal wants.", "white background"),
        (SLICE, "Might I trouble you for a log scale?", "log scale"),
        (SLICE, "Employ magma, as the thesis template demands.", "magma"),
        (MOUSE, "Only the liver matters for today's lecture.", "only the liver"),
        (CELLS, "Our habit is nuclei in blue and membranes in red", "nuclei blue, membranes red"),
        (FLOW, "The next step would be to add streamlines", "streamlines"),
        (SLICE, "I prefer a volume rendering to the slice", "volume render instead of the slice"),
        (PRESSURE, "We work in kPa, so convert.", "convert to kPa"),
        (SLICE, "hunting nodules, zoom in", "zoom in"),
        (SLICE, "For surgical planning we require a scale bar.", "add a scale bar"),
        (SLICE, "magma for panel B", "magma"),
        (SLICE, "It spans several decades, which calls for a log scale.", "log scale"),
        (FLOW, "Pressure looks odd, so show a z slice.", "z slice of pressure"),
        (FLOW, "The pressure is best seen in a z slice", "z slice of pressure"),
    ],
)
def test_other_words_come_to_the_same(talk, turns, said, plainly):
    assert talk(*turns).say(said).state == talk(*turns).say(plainly).state


def test_the_reply_says_how_each_part_was_read(talk):
    assert talk(*SLICE).say("prepping a talk tmrw, blk bg would be nicer").notes == [
        'Took "prepping a talk tmrw" as a remark.',
        'Read "blk" as "black".',
    ]


@pytest.mark.parametrize(
    ("turns", "said"),
    [
        (FLOW, "slice of w at z = 1"),
        (FLOW, "show cld"),
        (FLOW, "show SSH"),
        (SLICE, "For the liver, give the mean."),
        (SLICE, "For the control group, show a histogram."),
        (SLICE, "To assess the tumour, what is the mean?"),
        (SLICE, "The liver is what I care about, so give the mean."),
        (SLICE, "We need to exclude the table, so give the mean."),
        (SLICE, "the mean, which is weighted by depth"),
        (FLOW, "Only the wake is of interest, z slice"),
        (SLICE, "the mean since the eruption"),
        (SLICE, "An isosurface should reveal the tumour."),
        (SLICE, "a coronal slice, where the lesion is largest"),
        (SLICE, "the slice must be glittery, so zoom in"),
        (SLICE, "Ignoring the wibbles, give the mean."),
        (SLICE, "a glittery look would be nicer"),
        (SLICE, "zoom in, which is the wibbliest slice"),
    ],
)
def test_words_that_say_what_or_where_are_never_set_aside(talk, turns, said):
    assert talk(*turns).try_(said).status != "done"
