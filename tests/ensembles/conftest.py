import numpy as np
import pytest

import ocula
from tests.ensembles.folders import sweep_in


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    """An empty one, for tests that need neither R nor Mesa; gives the folder of the results."""
    own = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("OCULA_CACHE", str(own))
    return own / "runs"


@pytest.fixture(scope="session")
def sweep(tmp_path_factory):
    """Not to be changed."""
    folder = tmp_path_factory.mktemp("sweep")
    return folder, sweep_in(folder)


@pytest.fixture
def study(sweep):
    return ocula.open(sweep[0], size=(200, 150))


@pytest.fixture
def rng():
    return np.random.default_rng(7)
