"""`--like`: a picture to imitate."""

import json

import pytest
from PIL import Image, ImageDraw
from typer.testing import CliRunner

import ocula
from ocula.agents.reference import read_reference
from ocula.cli.commands import app
from tests.agents.replies import FINE, act, step
from tests.agents.server import has_picture
from tests.pictures import SIZE

TEAL, ORANGE, PURPLE, CREAM = "#1b9e77", "#d95f02", "#7570b3", "#fdf6e3"


@pytest.fixture
def example(tmp_path):
    image = Image.new("RGB", (1200, 800), CREAM)
    pen = ImageDraw.Draw(image)
    pen.line([(100, 50), (100, 700), (1150, 700)], "black", 4)
    for place, color in enumerate((TEAL, ORANGE, PURPLE)):
        pen.ellipse([150 + 330 * place, 100 + 150 * place, 420 + 330 * place, 690], color)
    image.resize((900, 600)).save(tmp_path / "example.png")
    return tmp_path / "example.png"


def fills(study):
    return list(dict(study.state["scales"]["fill"]["values"]).values())


def test_the_palette_is_the_inks_without_their_edges(example, tmp_path):
    found = read_reference(example)
    assert (found.background, found.palette) == (CREAM, (TEAL, ORANGE, PURPLE))
    Image.open(example).save(tmp_path / "example.jpg", quality=70)
    assert len(read_reference(tmp_path / "example.jpg").palette) == 3


def test_with_no_model_the_pixels_are_all(table, example):
    study = ocula.open(table)
    turn = study.ask("box plot of weight by arm, like this figure", like=example)
    assert turn.status == "done" and "palette and background are all" in turn.reply
    assert (study.state["background"], fills(study)) == (CREAM, [TEAL, ORANGE, PURPLE])


def test_the_request_wins_in_a_scene(volume, example, tmp_path):
    request = "isosurface at 0.3 in red and a contour at 0.7, on black"
    arguments = [str(volume), request, "--like", str(example), "--out", str(tmp_path), "--json"]
    scene = json.loads(CliRunner().invoke(app, ["ask", *arguments]).stdout)["scene"]
    assert [layer["color"] for layer in scene["layers"]] == ["#ff0000", TEAL]
    assert scene["background"] == "#000000"


def test_a_vision_model_adds_the_kind_theme_and_annotations(opened, server, table, example):
    seen = {"kind": "violin plot", "colors": ["purple", "#00aa77", "orange"], "theme": "minimal"}
    seen |= {"legend": "top", "annotations": ["dashed line at the mean"]}
    plan = act(
        step("plot_violin", "violin plot", x="arm", y="weight"),
        step("add_reference_line", "dashed line at the mean", axis="y", at="mean"),
        step("style_part", "dashed line", part="reference_lines", color="black"),
        step("set_theme", "theme bw", name="bw"),
    )
    server.says(seen, plan, FINE)
    study = opened(table)
    turn = study.ask("weight by arm, theme bw", like=example)
    assert turn.status == "done", turn.reply
    assert has_picture(server.calls[0]) and "dashed line at the mean" in server.prompt(1)
    assert fills(study) == [PURPLE, TEAL, ORANGE]
    assert (study.state["theme"]["name"], study.state["theme"]["legend"]) == ("bw", "top")


@pytest.mark.parametrize(
    ("name", "cause"), [("none.png", "No such file"), ("trial.csv", "not a PNG")]
)
def test_a_reference_that_is_no_picture(volume, table, tmp_path, name, cause):
    with pytest.raises(ocula.OculaError, match=cause):
        ocula.open(volume, size=SIZE).ask("show it", like=tmp_path / name)
