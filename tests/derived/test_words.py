"""Derived fields in requests, and through a whole study."""

import json
import subprocess
import sys

import numpy as np
import pytest
import pyvista as pv
from typer.testing import CliRunner

import ocula
from ocula.actions.derived.defining import definitions
from ocula.cli.commands import app
from ocula.state.derived import Convert, Reduce, Smooth, call
from tests.pictures import pixels


@pytest.fixture(scope="module")
def flow(tmp_path_factory):
    """A vortex about z, in a warm spot."""
    data = pv.ImageData(dimensions=(16, 16, 12), spacing=(0.1,) * 3, origin=(-0.75, -0.75, 0))
    x, y, z = np.array(data.points).T
    core = np.exp(-4 * (x**2 + y**2))
    data["temperature"], data["pressure"] = 280 + 40 * core + z, 1000 - 50 * core
    data["velocity"] = np.stack([-y * core, x * core, 0.1 * z], axis=1)
    data.save(path := tmp_path_factory.mktemp("flow") / "flow.vti")
    return path


def meant(own):
    return definitions(own.scene, own.scene.chosen.source)[own.scene.chosen.field]


def over_time(statistic="mean", of="ta", **how):
    return Reduce(of=of, statistic=statistic, **how)


SPEED = call("magnitude", "velocity")
OF_A_FLOW = {
    "slice of the vorticity": call("curl", "velocity"),
    "∇×velocity": call("curl", "velocity"),
    "add 1024 to every voxel": call("+", "temperature", 1024),
    "show div u": call("divergence", "velocity"),
    "vorticty magnitude": call("magnitude", call("curl", "velocity")),
    "show |grad T|": call("magnitude", call("gradient", "temperature")),
    "dT/dz": call("d/dz", "temperature"),
    "temperature-273.15": call("-", "temperature", 273.15),
    "p0 = pressure + 0.5*speed^2": call("+", "pressure", call("*", 0.5, call("^", SPEED, 2))),
    "pressure - temperature - 1": call("-", call("-", "pressure", "temperature"), 1),
    "subtract 1024": call("-", "temperature", 1024),
    "divide by 1000 and add 1": call("+", call("/", "temperature", 1000), 1),
    "the ratio of pressure to temperature": call("/", "pressure", "temperature"),
    "median filter radius 2": Smooth(of="temperature", method="median", size=5),
    "show the max along z": Reduce(of="temperature", statistic="max", over="z"),
}
OF_THE_AIR = {
    "map the annual mean of ta": over_time(),
    "map the annual mean of ta in Celsius": Convert(of=over_time(), units="°C"),
    "show the JJA mean of ta": over_time(months=(6, 7, 8)),
    "slice of the maximum ta over time": over_time("max"),
    'ta.std(dim="time")': over_time("std"),
    "ta anomaly relative to the 2001 mean": over_time("anomaly", first="2001", last="2001"),
    "remove the seasonal cycle from ta": over_time("anomaly", by_month=True),
    "the ta anomaly in July 2002 relative to 2001": over_time("anomaly", first="2001", last="2001"),
    "map of ua at 500 hPa, smoothed, in knots": Convert(
        of=Smooth(of="ua", method="gaussian"), units="knots"
    ),
    "zonal mean of ta": over_time(over="x"),
    "wind speed": call("magnitude", call("vector", "ua", "va")),
    "pr in mm/day": Convert(of="pr", units="mm/day"),
}


@pytest.mark.parametrize("words", [*OF_A_FLOW, *OF_THE_AIR])
def test_words_come_to_their_formula(words, bench, flow, air):
    own = bench(flow if words in OF_A_FLOW else air[0])
    own.say(words)
    assert meant(own) == (OF_A_FLOW | OF_THE_AIR)[words]
    assert [layer.data.field for layer in own.scene.layers] == [own.scene.chosen.field]


@pytest.mark.parametrize(
    "words",
    ["min and max", "mean ta over time", 'title it "Vorticity in knots"', "ua is in knots"],
)
def test_like_words_with_other_meanings_derive_nothing(words, bench, air):
    own = bench(air[0])
    own.say(words)
    assert not definitions(own.scene, own.scene.chosen.source)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ta in knots", "measures a temperature"),
        ("ta + ua", "cannot be converted"),
        ("divide ta by humidity", "no field humidity"),
        ("animate the time mean of ta", "does not change over time"),
        ("smooth ta with sigma 50 km", "degrees or voxels"),
    ],
)
def test_what_cannot_be_derived_is_refused_with_the_cause(words, cause, bench, air):
    own = bench(air[0])
    draft = own.try_(words)
    assert cause in draft.apology
    assert draft.state == own.scene


def test_a_deeply_nested_request_is_not_read_in_every_way(bench, flow):
    draft = bench(flow).try_("gradient of " * 11 + "pressure" + " gradient" * 11)
    assert draft.state.chosen.field.startswith("pressure" + " gradient" * 10)


def test_a_stored_field_of_that_name_wins(bench, flow, tmp_path):
    data = pv.read(flow)
    data["vorticity"] = data["pressure"]
    data.save(path := tmp_path / "both.vti")
    own = bench(path)
    own.say("slice of the vorticity")
    assert not definitions(own.scene, str(path))


def test_a_picture_keeps_its_look_in_other_units(bench, flow):
    own = bench(flow)
    own.say("temperature is in K", "isosurface at 300", "add a slice with colours from 280 to 320")
    own.say("in Celsius")
    surface, plane = own.scene.layers
    assert (surface.value, *plane.color_range) == pytest.approx((26.85, 6.85, 46.85))
    own.say("smooth it", "back to kelvin", "remove the smoothing")
    assert [layer.data.field for layer in own.scene.layers] == ["temperature"] * 2
    assert own.scene.layers[0].value == pytest.approx(300)


def test_a_layer_that_is_named_is_smoothed_alone(bench, flow):
    own = bench(flow)
    own.say("isosurface at 300", "slice of the pressure", "smooth the surface")
    assert [one.data.field for one in own.scene.layers] == ["smoothed temperature", "pressure"]


def test_units_that_only_the_colours_can_take_are_theirs(bench, flow):
    own = bench(flow)
    own.say("velocity is in m/s", "isosurface of Q at 0.2 coloured by speed", "in knots")
    (layer,) = own.scene.layers
    assert (layer.data.field, layer.value) == ("Q-criterion", 0.2)
    assert own.workspace.field(own.scene, layer.color_by).units == "knots"


def test_a_question_answers_in_other_units_and_draws_nothing(bench, air):
    own = bench(air[0])
    kelvin, celsius = (
        own.say(f"what is the mean of ta{units}?").outcomes[-1].values["mean"]
        for units in ("", " in Celsius")
    )
    assert celsius == pytest.approx(kelvin - 273.15)
    assert not own.scene.layers


def test_the_anomaly_after_a_mean_is_of_the_field_itself(bench, air):
    own = bench(air[0])
    own.say("map the time mean of ta in Celsius")
    assert own.block(own.scene.chosen.field).time_label == "2001-01-01 to 2002-12-01"
    own.say("show the anomaly")
    assert meant(own) == over_time("anomaly", of=Convert(of="ta", units="°C"))


def test_a_name_serves_in_later_formulas(bench, flow):
    own = bench(flow)
    own.say("compute the vorticity", "call it whirl", "compute the gradient of whirl")
    assert own.scene.chosen.field == "whirl gradient"
    assert meant(own) == call("gradient", call("curl", "velocity"))


@pytest.mark.slow
def test_a_study_replays_and_its_script_stands_alone(flow, tmp_path):
    requests = ["isosurface of Q at 0.2 coloured by the pressure gradient", "smooth it"]
    asked = CliRunner().invoke(app, ["ask", str(flow), *requests, "--json", f"--out={tmp_path}/a"])
    first = json.loads(asked.stdout)
    again = CliRunner().invoke(app, ["replay", first["study"], "--json", f"--out={tmp_path}/b"])
    assert json.loads(again.stdout)["scene"] == first["scene"]
    picture = pixels(first["files"]["image"])
    subprocess.run([sys.executable, first["files"]["script"]], check=True, cwd=tmp_path / "a")
    assert np.abs(pixels(first["files"]["image"]) - picture).mean() < 1


@pytest.mark.slow
def test_a_view_is_derived_anew_on_other_files(flow, tmp_path):
    data = pv.read(flow)
    data["velocity"] = 2 * data["velocity"]
    data.save(tmp_path / "faster.vti")
    del data.point_data["velocity"]
    data.save(tmp_path / "still.vti")
    study = ocula.open(flow, size=(200, 150))
    study.ask("slice of the vorticity")
    turn = study.replay([tmp_path / "faster.vti", tmp_path / "still.vti"], out=tmp_path / "out")
    assert list((tmp_path / "out").rglob("faster*.png"))
    assert "no field velocity" in turn.reply
