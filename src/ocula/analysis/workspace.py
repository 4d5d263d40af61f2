"""The data that a study has open."""

from ocula.settings import Settings


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
