"""Which layers a request leads to. Each case gives the earlier turns, then what is to be seen."""

import pytest

RED, BLUE, IVORY = "#ff0000", "#0000ff", "#fffff0"
TWO_AND_A_SLICE = ["isosurface at 500 in red", "isosurface at 1500 in blue", "axial slice 10"]


def layer(kind, **properties):
    return {"kind": kind} | properties


def iso(value, **properties):
    return layer("isosurface", value=value, **properties)


def plane(axis, index, **properties):
    return layer("slice", axis=axis, index=index, **properties)


def label(value, **properties):
    return layer("label", value=value, **properties)


BOTH_CHANNELS = [plane("z", 24, field="nuclei"), plane("z", 24, field="membranes")]


def assert_shows(scene, expected):
    shown = [dict(one) | {"field": one.data.field} for one in scene.shown]
    assert len(shown) == len(expected), shown
    pairs = zip(shown, expected, strict=True)
    assert [{name: one.get(name) for name in wanted} for one, wanted in pairs] == expected


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("isosurface at 1500 in ivory", [iso(1500, color=IVORY)]),
        ("in ivory, at 1500, a level set", [iso(1500, color=IVORY)]),
        ("isosurfce at 1500 in ivroy", [iso(1500, color=IVORY)]),
        ("vtk isosurface (isovalue=1500) ball.vti", [iso(1500)]),
        ("3D surface, threshold 1150", [iso(1150)]),
        ("contour at 25% of the range", [iso(500)]),
        ("contours at 500 and 1500", [iso(500, opacity=0.3), iso(1500, opacity=1)]),
        ("500 and 1500 contours in red and blue", [iso(500, color=RED), iso(1500, color=BLUE)]),
        ("skin at 500, 20% opacity; bone at 1500", [iso(500, name="skin", opacity=0.2), iso(1500)]),
        ("three contours from 400 to 1200", [iso(400), iso(800), iso(1200)]),
        ("threshold between 900 and 1200", [layer("isovolume", range=(900, 1200))]),
        ("everything above 1200 in red", [layer("isovolume", range=(1200, 2000), color=RED)]),
        ("the nonzero voxels", [layer("isovolume", range=(1, 2000))]),
        ("no colour bar and a MIP", [layer("volume", blend="maximum")]),
        ("3 slices along x", [plane("x", 8), plane("x", 16), plane("x", 23)]),
        ("slice visualization (ball.vti)", [plane("z", 20)]),
        ("sagittal cross-section 12", [plane("x", 12)]),
        ("the XZ plane at y index 20 in magma", [plane("y", 20, colormap="magma")]),
        ("slice 10 from the top", [plane("z", 29)]),
        ("a slice a third of the way up", [plane("z", 13)]),
        ("slices 5, 10 and 15", [plane("z", 5), plane("z", 10), plane("z", 15)]),
        ("all three planes", [plane("x", 16), plane("y", 18), plane("z", 20)]),
        ("slice tilted 90 degrees about x", [layer("slice", normal=(0, -1, 0))]),
        ("vtk volume rendering (ball.vti)", [layer("volume", blend="composite")]),
        ("MIP in inferno", [layer("volume", blend="maximum", colormap="inferno")]),
        ("don't volume render, just give me a slice", [plane("z", 20)]),
        ("a red surface at 900 inside a volume rendering", [layer("volume"), iso(900, color=RED)]),
    ],
)
def test_a_first_request_adds_layers(talk, request_, expected):
    assert_shows(talk("ball.vti", request_).scene, expected)


@pytest.mark.parametrize(
    ("earlier", "request_", "expected"),
    [
        ("isosurface at 1500", "modify isovalue to 500", [iso(500)]),
        ("isosurface at 1500", "what about 900?", [iso(900)]),
        ("isosurface at 1500", "lower the isovalue by 10%", [iso(1350)]),
        ("isosurface at 1500", "halve the isovalue", [iso(750)]),
        ("isosurface at 1500", "isovalue +200", [iso(1700)]),
        ("isosurface at 1500", "also 600", [iso(1500), iso(600)]),
        ("isosurface at 1500", "a bit more transparent", [iso(1500, opacity=0.85)]),
        ("isosurface at 1500", "70% see-through", [iso(1500, opacity=0.3)]),
        ("isosurface at 1500", "half as opaque", [iso(1500, opacity=0.5)]),
        ("isosurface at 1500", "red rather than white", [iso(1500, color=RED)]),
        ("isosurface at 1500", "a MIP instead", [layer("volume", blend="maximum")]),
        (
            "isosurface at 1500",
            "add an axial slice and make the surface half transparent",
            [iso(1500, opacity=0.5), plane("z", 20, opacity=1)],
        ),
        ("isosurface at 1500", "from 1500 to 900", [iso(900)]),
        ("isosurface at 1500", "as a threshold instead", [layer("isovolume", range=(1500, 2000))]),
        ("red contour at 900", "another like it at 600", [iso(900), iso(600, color=RED)]),
        (
            "isosurface at 900",
            "opacity 0.3 and add a slice",
            [iso(900, opacity=0.3), plane("z", 20, opacity=1)],
        ),
        ("MIP", "back to normal volume rendering", [layer("volume", blend="composite")]),
        ("MIP", "not a MIP, a slice", [plane("z", 20)]),
        ("sagittal slice 24", "add another one at 12", [plane("x", 24), plane("x", 12)]),
        ("orthogonal slices", "only coronal", [plane("y", 18)]),
        ("orthogonal slices", "axial up 3", [plane("x", 16), plane("y", 18), plane("z", 23)]),
        ("axial slice 10", "slice 25", [plane("z", 25)]),
        ("axial slice 10", "next slice", [plane("z", 11)]),
        ("axial slice 10", "go down 4", [plane("z", 6)]),
        ("axial slice 10", "jump to the last slice", [plane("z", 39)]),
        ("axial slice 10", "same but coronal", [plane("y", 18)]),
        ("axial slice 10", "and a coronal one too", [plane("z", 10), plane("y", 18)]),
        ("axial slice 10", "change colormaps to plasma", [plane("z", 10, colormap="plasma")]),
        ("axial slice 10", "window 400 level 1000", [plane("z", 10, color_range=(800, 1200))]),
        ("threshold 900 to 1200", "lower bound 700", [layer("isovolume", range=(700, 1200))]),
        (
            "volume render",
            "opacity 0 at 500 and 0.8 at 1800",
            [layer("volume", transfer=((500, 0), (1800, 0.8)))],
        ),
    ],
)
def test_a_follow_up_changes_what_is_there(talk, earlier, request_, expected):
    assert_shows(talk("ball.vti", earlier, request_).scene, expected)


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("hide it", [iso(500), iso(1500)]),
        ("hide the outer one", [iso(1500), plane("z", 10)]),
        ("remove the second isosurface", [iso(500), plane("z", 10)]),
        ("drop the one at 500", [iso(1500), plane("z", 10)]),
        ("turn off the blue one", [iso(500), plane("z", 10)]),
        ("hide the surfaces", [plane("z", 10)]),
        ("everything but the slice off", [plane("z", 10)]),
        ("remove all but the first", [iso(500)]),
        ("turn off 500", [iso(1500), plane("z", 10)]),
        ("I'm done with the slice, remove it", [iso(500), iso(1500)]),
        ("slice to 12 but leave the surfaces alone", [iso(500), iso(1500), plane("z", 12)]),
        ("only the slice", [plane("z", 10)]),
        ("change 500 to 600", [iso(600), iso(1500), plane("z", 10)]),
        (
            "make the red surface ivory",
            [iso(500, color=IVORY), iso(1500, color=BLUE), plane("z", 10)],
        ),
    ],
)
def test_a_reference_picks_its_layers(talk, request_, expected):
    assert_shows(talk("ball.vti", *TWO_AND_A_SLICE, request_).scene, expected)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["the heart in red and the liver in blue"], [label(2, color=RED), label(3, color=BLUE)]),
        (["show the kidneys"], [label(4), label(5)]),
        (["the left kidney"], [label(4)]),
        (["labels 1 to 3"], [label(1), label(2), label(3)]),
        (["everything except the skeleton and the kidneys"], [label(2), label(3)]),
        (["all but 1, 2 and 3"], [label(4), label(5)]),
        (["the heart inside a transparent skeleton"], [label(1, opacity=0.5), label(2, opacity=1)]),
        (["heart and liver", "swap the liver for the bones"], [label(2), label(1)]),
        (
            ["heart and liver", "heart red, the rest blue"],
            [label(2, color=RED), label(3, color=BLUE)],
        ),
        (["heart and liver", "hide the heart", "bring the hidden one back"], [label(2), label(3)]),
    ],
)
def test_labels_go_by_name_and_number(talk, turns, expected):
    assert_shows(talk("mouse.vti", *turns).scene, expected)


@pytest.mark.parametrize(
    ("source", "turns", "expected"),
    [
        ("sample:vortex", ["isotherm at 46.85 °C"], [iso(320, field="temperature")]),
        ("sample:vortex", ["slice", "switch to the pressure"], [layer("slice", field="pressure")]),
        ("sample:vortex", ["200 streamlines"], [layer("streamlines", count=200, field="velocity")]),
        ("sample:vortex", ["200 arrows", "half as many"], [layer("glyphs", count=100)]),
        ("sample:vortex", ["streamlines", "twice as thick"], [layer("streamlines", scale=2)]),
        (
            "sample:cells",
            ["nuclei in blue and membranes in red", "MIP instead"],
            [
                layer("volume", field="nuclei", color=BLUE, blend="maximum"),
                layer("volume", field="membranes", color=RED, blend="maximum"),
            ],
        ),
        (
            "sample:vortex",
            ["cut along x and show the pressure"],
            [layer("slice", field="pressure")],
        ),
        ("sample:head", ["slice at z = 40 (index)"], [plane("z", 40)]),
        ("sample:cells", ["slice 24, both channels"], BOTH_CHANNELS),
        ("sample:cells", ["slice 24", "both channels"], BOTH_CHANNELS),
        ("sample:head", ["visualize the skull"], [iso(300, name="skull")]),
        ("sample:head", ["axial slice, brain window"], [layer("slice", color_range=(0, 80))]),
    ],
)
def test_the_data_gives_words_and_units(talk, source, turns, expected):
    assert_shows(talk(source, *turns).scene, expected)


def test_a_value_that_was_supplied_is_stated(talk):
    assert "300 HU" in talk("sample:head").say("show the bone").outcomes[0].says


def test_the_labels_beside_a_file_are_drawn_over_it(talk):
    under, over = talk("ball.vti", "axial slice 20", "overlay the labels at 40%").scene.shown
    assert under.data.source.endswith("ball.vti")
    assert over.data.source.endswith("ball_labels.vti")
    assert (over.index, over.opacity) == (20, 0.4)


def test_a_dataset_is_opened_by_name_with_only_what_is_asked(talk):
    scene = talk("", "let's look at the mouse. show the heart").scene
    assert scene.data.source.endswith("mouse.vti")
    assert_shows(scene, [label(2)])
