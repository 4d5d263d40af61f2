"""One file's outputs, with the receipt by which a rerun knows that they are finished."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ocula.engine.draft import Status
from ocula.errors import OculaError
from ocula.store.journal import Json
from ocula.study.files import writing

RECEIPT = ".replay.json"


@dataclass(frozen=True)
class Result:
    source: str
    name: str
    """What its outputs are called."""
    status: Status = "failed"
    reason: str = ""
    """Why it did not fit, or why a question has no answer."""
    skipped: bool = False
    """Whether it was finished before."""
    reply: str = ""
    warnings: list[str] = field(default_factory=list)
    answers: list[tuple[str, Json]] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    tables: list[str] = field(default_factory=list)
    """The roles of the files that hold measurements."""
    state: Json = field(default_factory=dict)
    """The scene or the figure, under that key."""


class Outputs:
    """NAME.png, and all else in NAME_files."""

    def __init__(self, out: Path, name: str) -> None:
        self._image, self._folder = out / f"{name}.png", out / f"{name}_files"
        self._draft = out / f".{name}.unfinished"

    def finished(self, mark: Json) -> Result | None:
        """`mark` is of all that shapes them."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            receipt = json.loads((self._folder / RECEIPT).read_text(encoding="utf-8"))
            result = self._located(Result(**receipt["result"] | {"skipped": True}))
            if receipt["mark"] == mark and all(
                Path(one).is_file() for one in result.files.values()
            ):
                return result
        return None

    def write(self, mark: Json, make: Callable[[Path], Result]) -> Result:
        """`make` names its files from within the folder that it is given."""
        with writing(self._folder.parent):
            self.clear()
            self._draft.mkdir()
            result = make(self._draft)
            receipt = json.dumps({"mark": mark, "result": asdict(result)}, default=str)
            (self._draft / RECEIPT).write_text(receipt, encoding="utf-8")
            self._draft.rename(self._folder)
            if "image" in result.files:
                (self._folder / result.files["image"]).replace(self._image)
        return self._located(result)

    def clear(self) -> None:
        """What an earlier run left must not pass for this one's."""
        shutil.rmtree(self._draft, ignore_errors=True)
        if (self._folder / RECEIPT).exists():
            self._image.unlink(missing_ok=True)
            shutil.rmtree(self._folder)
        elif self._folder.exists():
            raise OculaError(f"{self._folder} is in the way; write to another folder.")

    def _located(self, result: Result) -> Result:
        paths = {role: self._folder / name for role, name in result.files.items()}
        paths |= {"image": self._image} if "image" in paths else {}
        return replace(result, files={role: str(path) for role, path in paths.items()})
