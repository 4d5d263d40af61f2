import numpy as np
import pytest
import pyvista as pv

import ocula
from ocula.knowledge.features import things
from ocula.settings import load_settings
from ocula.study.replay import Replay
from tests.agents.conftest import server  # noqa: F401
from tests.agents.server import Status, has_picture
from tests.knowledge.seeing import INNER, OUTER, Eyes, write_shells
from tests.pictures import SIZE, blobs, image

# ruff: noqa: F811


@pytest.fixture
def shells(tmp_path):
    return write_shells(tmp_path / "shells.vti")


@pytest.fixture
def only_eyes(monkeypatch):
    monkeypatch.setenv("OCULA_PLANNING_MODEL", "none")


@pytest.fixture
def runs(tmp_path):
    """The peak of each is its number in tenths."""
    (folder := tmp_path / "runs").mkdir()
    for peak in (3, 6, 9):
        image(blobs() * peak / 10, spacing=(2, 1, 1)).save(folder / f"run_{peak}.vti")
    return folder


def test_with_no_vision_there_is_no_sighting(shells, home):
    assert Eyes(shells).sight("skull") is None
    assert not home.exists()


def test_a_name_is_matched_to_descriptions_that_it_did_not_lead(shells, server, only_eyes):
    server.says(OUTER, INNER)
    eyes = Eyes(shells, server)
    outer, inner = eyes.materials

    def seen(name):
        found = eyes.sight(name)
        return (found.material, found.is_part) if found.is_sure else None

    assert seen("cranium") == seen("the bones") == (inner, False)
    assert seen("head") == (outer, False)
    assert seen("ears") == seen("nose") == (outer, True)
    assert seen("teeth") == (inner, True)
    assert [seen(name) for name in ("brain", "liver", "right ear", "skull fracture")] == [None] * 4
    assert len(server.calls) == 2 and "cranium" not in server.prompt(0)


def test_a_language_model_picks_among_matches_but_makes_none_sure(shells, server):
    server.says({"subject": "skull", "parts": []}, INNER, {"candidate": 2}, {"candidate": 1})
    eyes = Eyes(shells, server)
    picked = eyes.sight("skull")
    assert picked.is_sure and picked.material == eyes.materials[1]
    assert "2. skull, with upper teeth" in server.prompt()
    assert not eyes.sight("liver").is_sure


def test_a_model_that_cannot_see_is_no_vision(shells, server):
    server.says(Status(400, "Images are not supported."))
    assert Eyes(shells, server).sight("skull") is None


@pytest.mark.parametrize(
    "values",
    [np.random.default_rng(0).normal(size=(24, 24, 24)), np.ones((8, 8, 8))],
    ids=["noise", "constant"],
)
def test_no_model_is_shown_what_has_no_surface(values, server, tmp_path):
    image(values).save(tmp_path / "nothing.vti")
    found = Eyes(tmp_path / "nothing.vti", server).sight("cloud")
    assert (found.material, found.is_sure, server.calls) == (None, False, [])


def test_the_vocabulary_holds_together():
    known = things.things()
    assert set(things.name_vectors()) == {look for one in known for look in things.looks_of(one)}
    for relation in (things.examples_of, things.kinds_of, things.parts_of, things.wholes_of):
        assert relation(set(known)) <= set(known)
    assert things.named("the Arteries") == things.named("artery") == {"blood vessels"}


def test_this_feature_is_found_by_value(runs):
    (runs / "broken.vti").write_text("<VTKFile")
    other = pv.ImageData(dimensions=(4, 4, 4))
    other["salt"] = np.arange(64.0)
    other.save(runs / "salt.vti")
    study = ocula.open(runs / "run_9.vti", size=SIZE)
    study.ask("isosurface at 0.45")
    turn = study.ask("Where does this feature occur across the runs?")
    assert (turn.status, turn.values["runs"]) == ("done", ["run_6.vti", "run_9.vti"])
    assert turn.values["volumes"]["run_6.vti"] == 2 * (blobs() * 0.6 > 0.45).sum()
    assert "salt.vti" in turn.reply and "broken.vti" in turn.warnings[0]


def test_a_hollow_is_found_where_the_field_falls_as_low(tmp_path):
    for depth in (3, 9):
        image(1 - blobs() * depth / 10).save(tmp_path / f"low_{depth}.vti")
    study = ocula.open(tmp_path / "low_9.vti", size=SIZE)
    study.ask("isosurface at 0.5")
    assert study.ask("which runs have this feature?").values["runs"] == ["low_9.vti"]


def test_a_series_is_searched_step_by_step(runs):
    steps = "".join(f'<DataSet timestep="{n}" file="run_{n}.vti"/>' for n in (9, 6, 3))
    series = f'<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>'
    (runs / "all.pvd").write_text(series)
    study = ocula.open(runs / "all.pvd", size=SIZE)
    study.ask("last time step, isosurface at 0.7")
    for question in ("at which time steps does it appear?", "which runs show this feature"):
        assert study.ask(question).values["runs"] == ["run_9.vti"]


def test_a_named_thing_is_searched_by_sight_and_replayed_without_it(runs, server, only_eyes):
    def describe(body):
        return {"subject": "smoke plume" if len(server.calls) == 1 else "blob", "parts": []}

    server.refuse = describe
    study = ocula.open(runs, size=SIZE, model="scripted", model_url=server.url)
    turn = study.ask("which runs show a plume?")
    assert (turn.status, turn.values["runs"]) == ("done", ["run_3.vti"])
    assert study.ask("which runs show a liver?").status == "unclear"
    replayed = next(Replay(study.id, load_settings()).turns())
    assert replayed.values["runs"] == ["run_3.vti"]


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("which runs show a plume?", "failed"),
        ("can you see the nose?", "failed"),
        ("describe the picture", "done"),
    ],
)
def test_without_vision_the_install_command_is_named(runs, question, status):
    study = ocula.open(runs / "run_9.vti", size=SIZE)
    study.ask("isosurface at 0.45")
    turn = study.ask(question)
    assert turn.status == status and "pip install 'ocula[vision]'" in turn.reply


@pytest.mark.parametrize(
    "request_",
    ["what is the maximum in this picture?", "which runs have a maximum above 0.5?", "describe it"],
)
def test_other_questions_are_left_alone(runs, request_):
    turn = ocula.open(runs / "run_9.vti", size=SIZE).ask(request_)
    assert not {"describe_picture", "find_feature"} & {step["action"] for step in turn.actions}


def test_an_answer_about_the_picture_is_attributed_and_replayed(shells, server, only_eyes):
    study = ocula.open(shells, size=SIZE, model="scripted", model_url=server.url)
    assert "no picture" in study.ask("can you see the lid?").reply
    study.ask("isosurface at 0.5")
    server.says("A box.")
    turn = study.ask("What does this picture show?")
    assert turn.reply.startswith('The vision model scripted says: "A box."')
    assert has_picture(server.calls[0]) and turn.tokens == 120
    assert '"A box."' in list(Replay(study.id, load_settings()).turns())[-1].reply
