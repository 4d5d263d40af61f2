import pytest

from ocula.settings import load_settings
from ocula.sources import open_source
from ocula.sources.stores.transport import client
from ocula.sources.stores.transport.backlog import BACKLOG
from tests.remote.server import Server


@pytest.fixture
def site(tmp_path):
    """The folder that `server` serves."""
    (tmp_path / "site").mkdir()
    return tmp_path / "site"


@pytest.fixture
def server(site, monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    with Server(site) as running:
        yield running


@pytest.fixture
def opened(tmp_path):
    """Opens a source with a cache of the test's own, and any other settings."""

    def open_with(address, **changes):
        # As another process would find it.
        BACKLOG.flush()
        settings = load_settings(cache=tmp_path / "cache").model_copy(update=changes)
        return open_source(address, settings=settings)

    return open_with
