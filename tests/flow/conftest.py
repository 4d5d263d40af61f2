from functools import cache

import pytest

from ocula.analysis.workspace import Workspace
from ocula.settings import Settings
from tests.flow.cases import CASES, write_bar, write_swirl
from tests.language.scene.conftest import Talk


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    @cache
    def write(name):
        path = tmp_path_factory.mktemp("flow") / name
        (CASES | {"bar.vtu": write_bar, "swirl.vti": write_swirl})[name](path)
        return path

    return write


@pytest.fixture(scope="session")
def talk(written):
    """A conversation after these turns, in which nothing is drawn."""

    def begin(name, *requests):
        path = written(name) if isinstance(name, str) else name
        conversation = Talk(path, Workspace(Settings()))
        for request in requests:
            conversation.say(request)
        return conversation

    return begin
