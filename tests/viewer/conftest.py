import pytest

from tests.server.conftest import QUIET
from tests.server.serving import serve
from tests.viewer.data import write_all
from tests.viewer.screen import Screen
from tests.workbench.user import PATIENCE, browser  # noqa: F401


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer-data")
    write_all(folder)
    return folder


@pytest.fixture(scope="module")
def served(files, tmp_path_factory):
    root = tmp_path_factory.mktemp("viewer")
    own = {"OCULA_CONFIG": str(root / "ocula.toml"), **QUIET}
    with serve(files, root / "home", "--workers", 1, **own) as running:
        yield running


@pytest.fixture
def screen(browser, served):  # noqa: F811
    page, errors = browser.new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: errors.append(said.text) if said.type == "error" else None)
    yield Screen(page, served)
    page.close()
    assert not errors
