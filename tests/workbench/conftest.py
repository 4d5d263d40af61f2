import numpy as np
import pytest
from typer.testing import CliRunner

from ocula.cli.commands import app
from tests.agents.server import ModelServer
from tests.explore.planted import planted
from tests.pictures import blobs, image
from tests.remote.server import Server
from tests.server.conftest import QUIET
from tests.server.serving import serve
from tests.workbench.user import MARKUP, User, browser  # noqa: F401


class Store(Server):
    def mend(self):
        """Also ends the requests that hang, which would hold up a worker's later ones."""
        super().mend()
        self._closing.set()
        self._closing.clear()


@pytest.fixture(scope="session")
def store():
    """A slow remote store, with a volume of 16 GiB that has one void in it."""
    with Store(delay=0.02) as started:
        started.pages = planted(21)
        yield started


@pytest.fixture(scope="session")
def served(tmp_path_factory, store):
    """Under a path prefix, as on a hub."""
    root = tmp_path_factory.mktemp("workbench")
    (folder := root / "data").mkdir()
    grid = image(blobs())
    grid["salt"] = np.flip(blobs()).ravel()
    grid.save(folder / "blobs.vti")
    (listing := root / "listing.csv").write_text(
        "name,url,group,description\n"
        f"Cast block,{store.url}/{store.pages.name},Scans,An industrial CT of a casting\n"
        f"{MARKUP},,<i>Tags</i>,{MARKUP}\n"
    )
    own = {"OCULA_CONFIG": str(root / "ocula.toml"), **QUIET}
    home = {"OCULA_HOME": str(root / "home")}
    added = CliRunner().invoke(app, ["catalog", "add", str(listing)], env=own | home)
    assert added.exit_code == 0, added.output
    arguments = "--prefix", "/user/ada/proxy/1/", "--workers", 2, "--transfer", "8MB"
    with serve(folder, root / "home", *arguments, **own) as running:
        yield running


@pytest.fixture
def user(browser, served, store):  # noqa: F811
    """At the start page. No test may leave an error in the console, or reach another host."""
    user = User(browser, served)
    yield user
    user.context.close()
    store.mend()
    assert not user.errors
    assert all(url.startswith((served.base, "blob:", "data:")) for url in user.requests)


@pytest.fixture
def model(served):
    started = ModelServer()
    yield started
    served.client.put("model", json={"model": None})
    started.close()
