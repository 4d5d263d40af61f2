"""What a worker notes beside the journal, so that a study can be shown with no worker at all."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from ocula.server.schemas.data import Chart
from ocula.server.schemas.studies import JobKind, Resolved, Step
from ocula.sources.atomic import write_whole

THUMBNAIL = "thumbnail.png"
FILES = "files"


class Notes(BaseModel):
    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """None too for another version's, which are then made again or done without."""
        try:
            return cls.model_validate_json(cls._path(folder).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, folder: Path) -> None:
        write_whole(self._path(folder), self.model_dump_json().encode())

    @classmethod
    def _path(cls, folder: Path) -> Path:
        return folder / f"{cls.__name__.lower()}.json"


class Exhibits(Notes):
    """What a turn made besides its picture."""

    kind: JobKind
    files: dict[str, str] = {}
    """Names, by role."""
    charts: list[Chart] = []
    steps: list[Step] = []
    """Each one's picture is the name of a file."""

    def has(self, name: str) -> bool:
        return name in (*self.files.values(), *(step.picture for step in self.steps))


class Standing(Notes):
    """What only the data and drawing can tell of the state that a turn left."""

    resolved: Resolved = Resolved()
    plan: str = ""
    repairs: list[str] = []
    warnings: list[str] = []
    suggestions: list[str] = []
