from dataclasses import replace

import pytest

from ocula.runtime.natural_earth import NATURAL_EARTH
from tests.climate import data


@pytest.fixture(autouse=True)
def no_natural_earth(monkeypatch):
    """As on a machine that has none and may fetch none, whatever this one has."""
    monkeypatch.setenv("OCULA_OFFLINE", "1")
    monkeypatch.setattr("ocula.runtime.natural_earth.find", lambda *_: None)
    monkeypatch.setattr(
        "ocula.runtime.natural_earth.NATURAL_EARTH", replace(NATURAL_EARTH, name="none")
    )


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("climate")
    made = {
        "air": data.atmosphere(count=14, step=10),
        "sea": data.ocean(),
        "curved": data.curvilinear(),
    }
    for name, dataset in made.items():
        (folder / name).mkdir()
        dataset.to_netcdf(folder / name / f"{name}.nc")
    return {name: folder / name / f"{name}.nc" for name in made}


@pytest.fixture
def tos(real_data):
    return real_data / "volumes" / "tos_O1_2001-2002.nc"
