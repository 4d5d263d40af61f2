"""What a newcomer asks for in the course of a whole job."""

import numpy as np
import pytest
import xarray as xr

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


def test_a_plane_of_a_simulation_s_box_is_placed_by_its_coordinate():
    grid = image(np.zeros((21, 21, 21)), spacing=(0.1, 0.1, 0.1), origin=(-1, -1, -1))
    grid["heat"] = 5 + grid.points[:, 2]
    turn = ocula.open(grid).ask("mean of heat on the plane z = 0")
    assert turn.values["mean"] == pytest.approx(5)


@pytest.fixture
def air():
    axes = {
        "time": xr.date_range("2000-01-01", periods=3, freq="MS"),
        "plev": ("plev", [1000, 500, 200], {"units": "hPa"}),
        "lat": ("lat", [-45.0, 0, 45], {"units": "degrees_north"}),
        "lon": ("lon", [0.0, 90, 180, 270], {"units": "degrees_east"}),
    }
    values = np.arange(108.0).reshape(3, 3, 3, 4)
    return xr.Dataset({"ta": (tuple(axes), values, {"units": "K"})}, axes)


def test_the_whole_record_is_every_time_step(air):
    turn = ocula.open(air.isel(plev=0, drop=True)).ask("what is the max over the whole record?")
    assert turn.values["max"] == air.ta[:, 0].max()


@pytest.mark.slow
def test_a_zonal_mean_section_has_all_levels_after_a_map_of_one(air):
    study = ocula.open(air, size=SIZE)
    assert [study.ask(r).status for r in ("ta at 500 hPa", "zonal mean section")] == ["done"] * 2
    assert list(study.state["data"]["shape"]) == [1, 3, 3]
    assert study.state["layers"][0]["axis"] == "x"
