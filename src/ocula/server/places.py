"""Where the workbench keeps things, and the URLs by which it hands them out.

URLs are relative to the page, so that they hold under any prefix.
"""

import hashlib
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ocula.sources.atomic import write_whole

API = "api/v1"
VIEW = "view"
MOST_CONTENTS = 2**31
_KEPT_TURNS = 3


@dataclass(frozen=True)
class Places:
    home: Path
    scratch: Path
    """Lasts as long as the server."""

    @property
    def uploads(self) -> Path:
        return self.home / "uploads"

    @property
    def references(self) -> Path:
        return self.scratch / "references"

    @property
    def previews(self) -> Path:
        return self.scratch / "previews"

    @property
    def contents(self) -> Path:
        """Arrays, and the pictures of jobs at work, each named by its digest."""
        return self.scratch / "contents"

    def put(self, content: bytes | memoryview) -> str:
        path = self.contents / hashlib.sha256(content).hexdigest()[:32]
        try:
            os.utime(path)
        except FileNotFoundError:
            write_whole(path, content)
        return path.name

    def prune(self) -> None:
        """Over the limit, the older half of the contents go, and any view that may name them."""
        with suppress(OSError):  # Another worker may be doing the same.
            found = [(path.stat(), path) for path in self.contents.iterdir()]
            if sum(status.st_size for status, _ in found) <= MOST_CONTENTS:
                return
            for view in self.scratch.glob(f"studies/*/*/{VIEW}"):
                view.unlink()
            kept = 0
            for status, path in sorted(found, key=lambda one: -one[0].st_mtime):
                if (kept := kept + status.st_size) > MOST_CONTENTS // 2:
                    path.unlink()

    def turn(self, study: str, number: int) -> Path:
        """What a turn left beside the journal: its thumbnail, and files such as a histogram."""
        return self.home / "workbench" / study / str(number)

    def study(self, study: str) -> Path:
        """What is made for a study on demand, and can be made again."""
        return self.scratch / "studies" / study

    def answers(self, study: str, turns: int) -> Path:
        """About the study as it stands after so many turns."""
        return self.study(study) / str(turns)

    def forget_answers(self, study: str, turns: int) -> None:
        """The latest few stay, as they may be on their way to a browser."""
        with suppress(FileNotFoundError):
            for folder in self.study(study).iterdir():
                if folder.name.isdigit() and int(folder.name) <= turns - _KEPT_TURNS:
                    shutil.rmtree(folder, ignore_errors=True)


def url_of(study: str, *parts: object) -> str:
    return "/".join(map(str, [API, "studies", study, *parts]))
