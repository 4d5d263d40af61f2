import random

import numpy as np
import pytest
import pyvista as pv
from PIL import Image, ImageSequence

import ocula
from ocula import actions as a
from ocula.settings import load_settings
from ocula.state.scene import Scene
from ocula.study.opening import begin
from tests.pictures import blobs, boxes, difference, drawn, image


@pytest.mark.parametrize(
    ("action", "advice"),
    [
        (a.AddIsosurface(value=12), "runs from 0 to 9"),
        (a.AddIsovolume(low=10, high=11), "runs from 0 to 9"),
        (a.AddSlice(axis="z", index=24), "slices run from 0 to 23"),
        (a.AddSlice(axis="x", position=-5), "positions 0 to 31"),
        (a.AddSlice(normal=(0, 0, 0)), "cannot be zero"),
        (a.AddSlice(field="haet"), "it has heat"),
        (a.AddSlice(colormap="virdis"), "Try viridis"),
        (a.AddStreamlines(), "needs a vector field"),
        (a.AddLabels(), "try an isosurface"),
        (a.Crop(x=(40, 50)), "run from 0 to 31"),
        (a.SetTime(step=3), "only one time step"),
        (a.AnimateTime(), "turntable"),
        (a.Turntable(frames=100_000), "can have 720 frames"),
        (a.SetIsovalue(value=1), "no isosurface yet"),
        (a.SetStyle(color_min=-1, color_max=1, log_scale=True), "above zero"),
        (a.SetSize(width=100_000, unit="px"), "32 to 8192"),
        (a.Zoom(factor=1e9), "0.05 to 200"),
        (a.Redo(), "nothing to redo"),
    ],
)
def test_a_refusal_changes_nothing_and_says_what_would_work(action, advice):
    values = (9 * blobs() / blobs().max()).round(3)
    study, _ = drawn(image(values), a.AddSlice())
    before = study.state
    turn = study.apply(a.SetBackground(color="black"), action)
    assert turn.status == "failed"
    assert advice in turn.reply
    assert study.state == before


@pytest.mark.parametrize("action", [a.ShowData(), a.AddVolume(), a.AddIsosurface()])
@pytest.mark.parametrize(("value", "cause"), [(7.0, "is 7 everywhere"), (np.nan, "is missing")])
def test_a_field_with_nothing_in_it_is_explained(action, value, cause):
    turn = ocula.open(np.full((5, 5, 5), value)).apply(action)
    assert turn.status == "failed"
    assert cause in turn.reply


def test_a_slice_keeps_its_place_in_the_whole_grid_when_cropped():
    study, _ = drawn(blobs(), a.Crop(z=(10, 19)), a.AddSlice(axis="z", index=12))
    state = study.state
    assert (state["data"]["shape"], state["data"]["full_shape"]) == ([32, 28, 10], [32, 28, 24])
    assert state["layers"][0]["index"] == 12


def test_asking_again_for_a_layer_restyles_it():
    study, _ = drawn(boxes(), a.AddLabels(), a.AddLabels(labels=(9,), color="red"))
    layers = {layer["value"]: layer["color"] for layer in study.state["layers"]}
    assert list(layers) == [1, 2, 9]
    assert layers[9] == "#ff0000"


def test_a_file_that_is_decoded_whole_is_refused_beyond_the_memory_limit(tmp_path):
    pv.wrap(blobs().T.copy()).save(tmp_path / "blobs.vti")
    turn = ocula.open(tmp_path / "blobs.vti", memory="50kB").apply(a.AddIsosurface(value=0.5))
    assert turn.status == "failed"
    assert "needs 84 KiB" in turn.reply


ANY = [
    a.AddIsosurface(), a.AddIsosurface(value=0.2, opacity=0.3), a.AddIsovolume(low=0.4),
    a.AddSlice(), a.AddSlice(axis="orthogonal"), a.AddSlice(normal=(1, 1, 0)), a.AddVolume(),
    a.AddVolume(blend="maximum"), a.AddSurface(style="wireframe"), a.AddGlyphs(count=20),
    a.AddStreamlines(count=5), a.ShowData(field="wind"), a.SelectField(field="wind", component=2),
    a.SelectField(field="heat"), a.Crop(x=(2, 20)), a.Crop(z=(3, 3)), a.Crop(), a.Clip(),
    a.Unclip(), a.MoveSlice(by=3), a.SetStyle(color="red"), a.SetStyle(color_by="wind"),
    a.SetStyle(log_scale=True), a.SetTransferFunction(low=0.5, opacity=0), a.HideLayer(),
    a.ShowLayer(only=True), a.RemoveLayer(), a.Rotate(elevation=68), a.SetView(sides=("top",)),
    a.SetUp(), a.SetSpacing(z=1e-3), a.SetExaggeration(factor=4), a.Zoom(factor=4),
    a.Annotate(grid=True, scalebar=True, axes=True), a.GetStatistics(), a.Reset(),
]  # fmt: skip


def windy():
    data = image(blobs()[::2, ::2])
    data["wind"] = np.cross(data.points - data.center, [0.1, 0.2, 1])
    return data


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 20))]
)
def test_any_run_of_actions_draws_or_is_refused_and_can_be_undone(seed):
    data = windy().cast_to_unstructured_grid() if seed % 4 == 3 else windy()
    conversation = begin(data, load_settings(), (120, 90))
    states = [conversation.state]
    for action in random.Random(seed).choices(ANY, k=16):
        turn, state = conversation.apply(action), conversation.state
        assert Scene.model_validate_json(state.model_dump_json()) == state
        assert turn.status == "done" or state == states[-1]
        states += [state] * (state != states[-1])
    assert conversation.apply(a.Undo(steps=len(states) - 1)).status == "done"
    assert conversation.state == states[0]
    conversation.apply(a.Redo(steps=len(states) - 1))
    assert conversation.state == states[-1]


def frames(study, path):
    with Image.open(study.save(path)) as movie:
        return [np.asarray(f.convert("RGB")).astype(int) for f in ImageSequence.Iterator(movie)]


def test_a_turntable_goes_round_and_keeps_everything_in_the_frame(tmp_path):
    study, _ = drawn(blobs(), a.AddIsosurface(value=0.4), a.Turntable(frames=4))
    found = frames(study, tmp_path / "round.gif")
    assert len(found) == 4
    assert min(difference(found[0], other) for other in found[1:]) > 2
    assert all(frame[[0, -1]].min() > 240 < frame[:, [0, -1]].min() for frame in found)


@pytest.mark.slow
def test_colours_mean_the_same_throughout_an_animation(tmp_path):
    study, _ = drawn("sample:ocean", a.ShowData(), a.AnimateTime())
    found = frames(study, tmp_path / "year.gif")
    assert len(found) == 12
    assert difference(found[0][:-40], found[6][:-40]) > 1
    assert difference(found[0][-28:], found[6][-28:]) < 1
