import numpy as np
import pandas as pd
import pytest

import ocula
from ocula.runtime.sandbox import get_sandbox
from tests.agents.server import ModelServer
from tests.pictures import SIZE, blobs, image


@pytest.fixture
def server():
    from ocula.models.client import client_for

    started = ModelServer()
    yield started
    started.close()
    client_for.cache_clear()
    assert not started.script, "the model was not asked all that the test expected"


@pytest.fixture
def sandbox():
    if not (found := get_sandbox()).confines:
        pytest.skip(found.obstacle)


@pytest.fixture
def blind(monkeypatch):
    monkeypatch.setenv("OCULA_VISION_MODEL", "none")


@pytest.fixture
def volume(tmp_path):
    grid = image(blobs())
    grid["salt"] = np.linspace(0, 1, grid.n_points, dtype="f4")
    grid.save(tmp_path / "blobs.vti")
    return tmp_path / "blobs.vti"


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"patient_name": [f"Subject Q{n}x" for n in range(60)]})
    frame["dose"], frame["weight"] = random.uniform(0, 10, 60), random.normal(70, 9, 60)
    frame["response"] = 3 * frame["dose"] + random.normal(0, 2, 60)
    frame["arm"] = ["placebo", "low", "high"] * 20
    frame.round(3).to_csv(tmp_path / "trial.csv", index=False)
    return tmp_path / "trial.csv"


@pytest.fixture
def opened(server):
    """Opens a study that has the scripted model."""

    def open_study(source, *requests):
        size = None if str(source).endswith(".csv") else SIZE
        study = ocula.open(source, size=size, model="scripted", model_url=server.url)
        assert [study.ask(request).status for request in requests] == ["done"] * len(requests)
        return study

    return open_study
