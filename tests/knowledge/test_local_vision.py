"""The real local models, on real scans."""

import shutil

import numpy as np
import pytest

import ocula
from ocula.knowledge.features import recognition, things
from ocula.knowledge.features.index import densify
from ocula.models import vision
from ocula.settings import load_settings
from tests.pictures import SIZE


@pytest.fixture
def nameless(real_data, tmp_path, monkeypatch):
    if not vision.has_extra():
        pytest.skip("the vision extra is absent")
    monkeypatch.setenv("OCULA_LOCAL_VISION", "1")

    def opened(name):
        copy = tmp_path / f"a.{name.partition('.')[2]}"
        return ocula.open(shutil.copyfile(real_data / "volumes" / name, copy), size=SIZE)

    return opened


@pytest.mark.parametrize(
    ("seen", "name", "is_sure"),
    [
        ("skull", "cranium", True),
        ("skull", "bones", True),
        ("skull", "brain", False),
        ("tree trunk", "trunk", True),
        ("engine block", "liver", False),
        ("tumour", "tumor", False),
        ("roots", "roots", False),
    ],
)
def test_a_name_must_beat_its_rivals(seen, name, is_sure):
    views = np.array([things.name_vectors()[seen]] * 3)
    assert recognition.match(name, None, views).is_sure == is_sure


def test_of_two_wholes_the_likelier_is_taken():
    views = np.array([things.name_vectors()[seen] for seen in ("rib cage", "ribs", "ribcage")])
    match = recognition.match("spine", None, views)
    assert (match.taken_for, match.is_part) == ("rib cage", True)


@pytest.mark.slow
def test_a_brain_is_known_by_sight_and_what_is_absent_is_not(nameless):
    study = nameless("stroke_T1.nii.gz")
    assert study.ask("show the liver").status == "unclear"
    turn = study.ask("show the brain")
    assert turn.status == "done" and "vision model" in turn.reply
    assert 20 < turn.values["isovalue"] < 120
    assert study.ask("can you see the brain?").reply.startswith("Probably")
    assert "cannot make out" in study.ask("can you see a teapot?").reply


@pytest.mark.slow
def test_improving_adds_views_and_a_caption_once(nameless):
    study = nameless("aneurism.vti")
    assert study.ask("show the teeth").status == "unclear"
    changes = " ".join(densify(load_settings(), None, lambda: False))
    assert "Indexed" in changes and "SmolVLM captioned" in changes
    assert not list(densify(load_settings(), None, lambda: False))
    assert study.ask("show the blood vessels").status == "done"


@pytest.mark.slow
def test_more_isovalues_do_not_find_what_is_absent(nameless):
    study = nameless("isabel/isabel_30.vti")
    assert study.ask("show the bone").status == "unclear"
    assert list(densify(load_settings(), None, lambda: False))
    assert study.ask("show the bone").status == "unclear"
