from functools import cache

import numpy as np
import pytest
import pyvista as pv

from ocula import language, sources
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.settings import Settings
from ocula.study.opening import first_state

ORGANS = {1: "skeleton", 2: "heart", 3: "liver", 4: "left kidney", 5: "right kidney"}


class Talk:
    """A conversation about one source, in which nothing is drawn."""

    def __init__(self, path, workspace):
        self.workspace = workspace
        self.timeline = Timeline((first_state(path, workspace, None, None, 0),))

    @property
    def scene(self):
        return self.timeline.present

    def try_(self, request):
        """What the request would come to; the conversation stays as it is."""
        draft = Draft(self.timeline, self.workspace)
        language.interpret(request, draft)
        return draft

    def say(self, request):
        draft = self.try_(request)
        assert draft.status == "done", (request, draft.apology)
        self.timeline = draft.timeline.advanced(draft.state)
        return draft


def write(path, **fields):
    shape = next(iter(fields.values())).shape
    image = pv.ImageData(dimensions=shape[::-1])
    for name, values in fields.items():
        image[name] = values.ravel()
    image.save(path)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """ball.vti is 32 x 36 x 40 and falls from 2000 at its centre; ball_labels.vti is its core."""
    folder = tmp_path_factory.mktemp("volumes")
    z, y, x = np.indices((40, 36, 32))
    radius = np.sqrt((x - 16) ** 2 + (y - 18) ** 2 + (z - 20) ** 2)
    write(folder / "ball.vti", scalars=np.clip(2000 - 130 * radius, 0, None).astype(np.int16))
    write(folder / "ball_labels.vti", scalars=((radius < 6) * (1 + (x > 16))).astype(np.uint8))
    inside = (abs(y - 18) < 6) & (abs(x - 16) < 6) & (z % 6 > 0)
    write(folder / "mouse.vti", scalars=(inside * (z // 6 % 6)).astype(np.uint8))
    rows = "".join(f"{value},{name}\n" for value, name in ORGANS.items())
    (folder / "mouse_labels.csv").write_text(f"label,name\n{rows}")
    return folder


@pytest.fixture(scope="session")
def talk(folder, tmp_path_factory):
    """talk("ball.vti", "isosurface at 500") is a conversation after that turn."""
    home = tmp_path_factory.mktemp("home")

    @cache
    def opened(name):
        path = sources.locate(name if name.startswith("sample:") else str(folder / name))
        settings = Settings(home=home, local_vision=False)
        return path, Workspace(settings, path if path.is_dir() else path.parent)

    def start(name, *requests):
        conversation = Talk(*opened(name))
        for request in requests:
            conversation.say(request)
        return conversation

    return start
