import numpy as np
import pytest
import pyvista as pv

import ocula
from ocula.settings import load_settings
from ocula.study.replay import Replay
from tests.features import phantoms
from tests.features.phantoms import X, Y, Z, ball
from tests.pictures import SIZE

UNITS = {
    "hounsfield": lambda values: values,
    "offset": lambda values: values + 1024,
    "bytes": lambda values: np.round((values + 1050) / 16),
    "attenuation": lambda values: (values + 1000) * 1.9e-5,
}


def shown(study):
    return [layer for layer in study.state["layers"] if layer["visible"]]


def saved(path, **fields):
    grid = pv.ImageData(dimensions=X.shape[::-1])
    for name, values in fields.items():
        grid[name] = values.ravel()
    grid.save(path)
    return path


@pytest.mark.parametrize("units", UNITS)
def test_a_heads_tissues_are_found_in_any_units(units):
    to = UNITS[units]
    study = ocula.open(to(phantoms.head()), size=SIZE)
    for name, low, high in (("nose", -800, -100), ("skull", 150, 1100), ("teeth", 1400, 2600)):
        turn = study.ask(f"show only the {name}")
        assert turn.status == "done" and "domain knowledge" in turn.reply
        assert ("with the rest of the skin" in turn.reply) == (name == "nose")
        (layer,) = shown(study)
        assert to(low) < layer["value"] < to(high)


@pytest.mark.parametrize(
    ("turned", "up", "front"),
    [
        (lambda values: values, (0, 0, 1), (0, 1, 0)),
        (lambda values: values[::-1, ::-1], (0, 0, -1), (0, -1, 0)),
        (lambda values: values.transpose(1, 2, 0), (1, 0, 0), (0, 0, 1)),
    ],
)
def test_a_head_is_shown_upright_and_from_the_front(turned, up, front):
    study = ocula.open(turned(phantoms.head()), size=SIZE)
    study.ask("show the skull and view it from the front")
    camera = study.state["camera"]
    way = np.subtract(camera["position"], camera["target"])
    assert way / np.linalg.norm(way) == pytest.approx(front, abs=1e-6)
    assert camera["up"] == pytest.approx(up)


@pytest.mark.parametrize(
    ("scan", "name"),
    [
        (lambda: phantoms.head(teeth=False), "teeth"),
        (phantoms.head, "liver"),
        (phantoms.head, "lungs"),
        (phantoms.chest, "skull"),
        (phantoms.chest, "teeth"),
        (phantoms.chest, "nose"),
        (phantoms.machine, "bone"),
        (phantoms.machine, "skin"),
        (phantoms.shells, "skull"),
    ],
)
def test_what_is_not_there_is_asked_about(scan, name):
    study = ocula.open(scan() + 1024, size=SIZE)
    turn = study.ask(f"show the {name}")
    assert turn.status == "unclear" and "(1)" in turn.reply and turn.unused
    assert study.state["layers"] == []


@pytest.mark.parametrize(
    ("stem", "words"),
    [
        ("skull", "show the skull"),
        ("skull_ct_2", "show the skull in red"),
        ("Skin", "isosurface of the skin"),
        ("bones", "only the bones"),
        ("lungs", "show the lungs"),
        ("teeth", "show the teeth"),
        ("liver", "show the liver"),
    ],
)
def test_a_files_name_changes_no_evidence(tmp_path, stem, words):
    scan = phantoms.head(teeth=stem != "teeth")

    def outcome(stem):
        (folder := tmp_path / stem).mkdir()
        study = ocula.open(saved(folder / f"{stem}.vti", v=scan), size=SIZE)
        return study.ask(words).status, [(one["kind"], one.get("value")) for one in shown(study)]

    assert outcome(stem) == outcome("a")


def test_with_no_evidence_a_files_name_means_all_of_it(tmp_path):
    study = ocula.open(saved(tmp_path / "liver.vti", v=phantoms.machine() + 1024), size=SIZE)
    assert "whole dataset, by its name" in study.ask("show the liver").reply
    assert [layer["kind"] for layer in shown(study)] == ["volume"]


def test_two_words_can_be_one_name():
    turn = ocula.open(phantoms.machine(), size=SIZE).ask("show the blood vessels")
    assert turn.reply.count("I cannot pick out") == turn.reply.count('out "blood vessels"') == 1


def test_the_open_datas_feature_outranks_a_neighbours_name(tmp_path):
    saved(tmp_path / "skull.vti", v=phantoms.machine())
    study = ocula.open(saved(tmp_path / "a.vti", v=phantoms.head()), size=SIZE)
    assert "domain knowledge" in study.ask("show the skull").reply
    assert "Opened skull" in study.ask("open skull.vti").reply


def test_a_noisy_scan_is_still_a_head():
    noise = np.random.default_rng(0).normal(0, 90, X.shape)
    turn = ocula.open(phantoms.head() + 1024 + noise, size=SIZE).ask("show the skull")
    assert turn.status == "done" and 1200 < turn.values["isovalue"] < 1800


def test_teeth_that_have_run_into_arches_are_found():
    turn = ocula.open("sample:head", size=SIZE).ask("show the teeth")
    assert turn.status == "done" and 1430 < turn.values["isovalue"] < 2500


def test_a_side_of_a_thing_is_a_part_and_moves_nothing():
    study = ocula.open(phantoms.head(), size=SIZE)
    turn = study.ask("show the lower jaw")
    assert turn.status == "done" and "with the rest of the bone" in turn.reply
    value = study.ask("only the teeth").values["isovalue"]
    study.ask("show the lower teeth")
    assert [layer["value"] for layer in shown(study)] == [value]


@pytest.mark.parametrize("sentence", ["In this scan the", "In a.vti the", "Here the"])
def test_what_a_readme_says_of_bone_holds_for_the_skull(tmp_path, sentence):
    (tmp_path / "README.md").write_text(f"{sentence} bone is at about 420.")
    study = ocula.open(saved(tmp_path / "a.vti", v=phantoms.head()), size=SIZE)
    assert study.ask("show the skull").values["isovalue"] == 420


def test_a_hot_spot_is_not_looked_for_in_a_pressure(tmp_path):
    study = ocula.open(saved(tmp_path / "a.vti", pressure=phantoms.shells()), size=SIZE)
    assert "is no temperature" in study.ask("show the hot spot").reply


def test_lungs_are_the_air_within():
    study = ocula.open(phantoms.chest(), size=SIZE)
    assert study.ask("show the ribs").status == study.ask("show the lungs").status == "done"
    ribs, lungs = shown(study)
    assert ribs["opacity"] < 1 and -850 < lungs["value"] < 0
    study.ask("only the lungs, and keep only the largest piece")
    assert abs(study.state["camera"]["target"][0] - 32) == pytest.approx(12, abs=2)


def test_an_outer_surface_gives_way_to_what_is_asked_for():
    study = ocula.open(phantoms.head(), size=SIZE)
    study.ask("show the skin")
    study.ask("show the skull")
    assert [layer["opacity"] < 1 for layer in shown(study)] == [True, False]


def test_a_tissue_is_cleared_from_a_volume_rendering():
    study = ocula.open(phantoms.head(), size=SIZE)
    study.ask("volume render")
    assert study.ask("remove the skin").status == "done"
    opacity = np.interp([-300, 40, 1200], *zip(*study.state["layers"][0]["transfer"], strict=True))
    assert list(opacity > 0) == [False, False, True]


def test_the_reason_for_an_isovalue_does_not_outlive_it():
    study = ocula.open(phantoms.head() + 1024, size=SIZE)
    study.ask("show the skull")
    turn = study.ask("why that isovalue?")
    assert turn.status == "done" and "those of a CT" in turn.reply
    study.ask("change the isovalue to 1700")
    reply = study.ask("why that isovalue?").reply
    assert "1700; it was asked for" in reply and "CT" not in reply


def test_fields_have_interfaces_and_cores(tmp_path):
    radius = np.sqrt(X**2 + Y**2 + Z**2)
    fields = {
        "rho": phantoms.shells(),
        "water fraction": np.clip((20 - radius) / 3, 0, 1),
        "pressure": 1000 - 60 * np.exp(-(X**2 + Y**2) / 90),
        "wind speed": 50 * np.exp(-((np.hypot(X, Y) - 12) ** 2) / 20),
    }
    path = saved(tmp_path / "run.vti", **fields)
    for request, field, low, high in (
        ("show the interface", "water fraction", 0.5, 0.5),
        ("show the eye", "pressure", 945, 995),
        ("show the low pressure core", "pressure", 945, 995),
        ("show the eyewall", "wind speed", 10, 48),
    ):
        study = ocula.open(path, size=SIZE)
        assert study.ask(request).status == "done"
        (layer,) = shown(study)
        assert layer["data"]["field"] == field and low <= layer["value"] <= high
    assert ocula.open(path, size=SIZE).ask("show the high pressure core").status == "unclear"
    gale = 50 * np.exp(-((X - X.max()) ** 2 + (Y - Y.max()) ** 2) / 30)
    study = ocula.open(saved(tmp_path / "gale.vti", speed=fields["wind speed"] + gale), size=SIZE)
    assert "without 1 stray piece" in study.ask("show the eyewall").reply
    jet = saved(tmp_path / "jet.vti", speed=50 * np.exp(-(X**2 + Y**2) / 90))
    assert ocula.open(jet, size=SIZE).ask("show the eye").status == "unclear"


@pytest.mark.parametrize(
    "lesson",
    [
        ["show the plume", "the second one"],
        ["No, the plume is the second one"],
        ["material 2 is the plume"],
        ["isosurface at 150", "call this the plume"],
        ["isosurface at 150", "call it the plume"],
        ["actually the plume is at 150"],
    ],
)
def test_a_name_is_remembered_for_that_data_alone(lesson, tmp_path):
    study = ocula.open(saved(tmp_path / "a.vti", c=phantoms.shells()), size=SIZE)
    assert [study.ask(request).status for request in lesson][-1] == "done"
    later = ocula.open((tmp_path / "a.vti").rename(tmp_path / "b.vti"), size=SIZE)
    assert "your own correction" in later.ask("show the plume").reply
    assert 100 < shown(later)[0]["value"] < 200
    other = ocula.open(saved(tmp_path / "a.vti", c=phantoms.shells() + 1), size=SIZE)
    assert other.ask("show the plume").status == "unclear"


def test_a_correction_outranks_the_rest_until_it_is_taken_back(tmp_path):
    path = saved(tmp_path / "a.vti", c=phantoms.head())

    def skull():
        return ocula.open(path, size=SIZE).ask("show the skull").values["isovalue"]

    study, own = ocula.open(path, size=SIZE), skull()
    study.ask("show the skull")
    study.ask("no, the skull is at 900")
    study.ask("no, the skull is at 1000")
    assert [layer["value"] for layer in shown(study)] == [skull()] == [1000]
    study.ask("undo")
    assert skull() == 900
    study.ask("forget what the skull is")
    assert skull() == own


def test_a_replay_draws_what_was_found_then(tmp_path):
    path = saved(tmp_path / "a.vti", c=phantoms.head())
    study = ocula.open(path, size=SIZE)
    study.ask("show the skull")
    ocula.open(path, size=SIZE).ask("no, the skull is at 1000")
    replay = Replay(study.id, load_settings())
    assert [turn.status for turn in replay.turns()] == ["done"]
    assert replay.conversation.document()["layers"] == study.state["layers"]


def test_a_readme_names_a_feature_and_is_cited(tmp_path):
    path = saved(tmp_path / "run.vti", c=phantoms.shells() + ball(0, 0, 0, 3))
    (tmp_path / "README.md").write_text("# run.vti\n\nThe mantle is at about 140.\n")
    turn = ocula.open(path, size=SIZE).ask("show the mantle")
    assert (turn.status, turn.values["isovalue"]) == ("done", 140) and "README.md" in turn.reply


@pytest.mark.parametrize("flip", [(), (0, 1)])
def test_the_real_head_in_other_units(real_data, flip):
    values = pv.read(real_data / "volumes" / "headsq.vti").active_scalars.reshape(93, 128, 128)
    study = ocula.open(np.flip(values, flip) / 40 - 3, size=SIZE)
    for name, low, high in (("nose", 400, 900), ("skull", 1250, 1900), ("teeth", 2650, 3200)):
        assert low < (study.ask(f"show the {name}").values["isovalue"] + 3) * 40 < high
    assert ocula.open(values[:40], size=SIZE).ask("show the teeth").status == "unclear"
