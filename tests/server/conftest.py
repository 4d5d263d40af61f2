import numpy as np
import pytest

from tests.agents.server import ModelServer
from tests.pictures import blobs, image
from tests.server.serving import serve

QUIET = {"OCULA_LOCAL_VISION": "0", "OCULA_VISION_MODEL": "none", "OCULA_CACHE_SIZE": "0"}


def fill(folder):
    folder.mkdir()
    image(blobs()).save(folder / "blobs.vti")
    rows = [f"{dose},{3 * dose + dose % 2},{'ab'[dose % 2]}\n" for dose in range(12)]
    (folder / "trial.csv").write_text("".join(["dose,response,arm\n", *rows]))
    return folder


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    """One server for all the tests that leave it as it was. `../private` is not served."""
    root = tmp_path_factory.mktemp("bench")
    np.save(fill(root / "private") / "secret.npy", np.arange(64.0).reshape(4, 4, 4))
    config = {"OCULA_CONFIG": str(root / "ocula.toml")}
    proxied = "--prefix", "/user/ada/proxy/1/", "--allow-host", "hub.example.org"
    with serve(fill(root / "data"), root / "home", *proxied, **QUIET, **config) as served:
        yield served


@pytest.fixture
def model():
    started = ModelServer()
    yield started
    started.close()


@pytest.fixture
def own(tmp_path, home, model):
    """A server of the test's own, with a scripted model."""
    named = "--model", "scripted", "--model-url", model.url, "--workers", 2
    with serve(fill(tmp_path / "data"), home, *named, **QUIET) as served:
        yield served
