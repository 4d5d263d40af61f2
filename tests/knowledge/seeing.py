"""A volume of two materials, and a way to ask vision about it."""

import numpy as np

from ocula.analysis.materials import materials_of
from ocula.analysis.workspace import Workspace
from ocula.knowledge.features.sighting import captions, sight
from ocula.models.team import Team
from ocula.settings import load_settings
from ocula.study.opening import first_state
from tests.pictures import image

OUTER = {"subject": "a human head", "parts": ["left ear", "jaw without teeth", "brain stem"]}
INNER = {"subject": "skull", "parts": ["upper teeth"]}


def write_shells(path):
    """A ring of 2.0 within a box of 1.0."""
    z, y, x = np.mgrid[-1:1:24j, -1:1:24j, -1:1:24j]
    box = np.max(np.abs([x, y, z]), axis=0) < 0.8
    ring = np.hypot(np.hypot(x, y) - 0.42, z) < 0.2
    image((box * 1.0 + ring).astype("f4")).save(path)
    return path


class Eyes:
    """As in one turn of a new process."""

    def __init__(self, path, server=None, **settings):
        named = {"model": "scripted", "model_url": server.url} if server else {}
        self.workspace = Workspace(load_settings(**named, **settings))
        self.team = self.workspace.team = Team(self.workspace.settings)
        self.scene = first_state(path, self.workspace, None, None, 0)

    @property
    def materials(self):
        return materials_of(self.workspace.load(self.scene, self.scene.data))

    def sight(self, name):
        return sight(name, self.scene, self.scene.data, self.workspace)

    def captions(self):
        return captions(self.scene, self.scene.data, self.workspace)
