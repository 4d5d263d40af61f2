"""What a newcomer asks for in the course of a whole job."""

import numpy as np
import pytest

import ocula
from tests.pictures import SIZE, blobs, image


def test_a_measurement_on_the_picture_is_measured_again_by_a_replay(tmp_path):
    from ocula.settings import load_settings
    from ocula.study.replay import Replay

    np.save(path := tmp_path / "heat.npy", (100 * blobs()).round())
    study = ocula.open(path, size=SIZE)
    study.ask("how many voxels are above 50?")
    assert study.ask("put that number on the picture").status == "done"
    assert str(((100 * blobs()).round() > 50).sum()) in study.state["title"]

    np.save(path, (150 * blobs()).round())
    again = Replay(study.id, load_settings())
    list(again.turns())
    assert str(((150 * blobs()).round() > 50).sum()) in again.conversation.state.title.replace(
        ",", ""
    )


@pytest.mark.parametrize("typed", ["{root}/other/b.vti", "../other/b.vti"])
def test_a_path_names_its_own_file_and_no_namesake(tmp_path, typed):
    for name in ("here/a.vti", "here/b.vti", "other/b.vti"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        image(blobs()).save(tmp_path / name)
    study = ocula.open(tmp_path / "here/a.vti", size=SIZE)
    assert study.ask(f"open {tmp_path}/absent/b.vti").status == "failed"
    assert study.ask(f"open {typed.format(root=tmp_path)}").status == "done"
    assert study.state["data"]["source"] == str(tmp_path / "other/b.vti")
