"""What a crate says in place of this machine's paths, and of people's names."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ocula.agents.briefing import withheld, withholding
from ocula.sources.addresses import is_url, name_of, redacted
from ocula.sources.names import is_dicom, is_dicom_folder
from ocula.state.scene import Scene
from ocula.store.journal import Json
from ocula.study import media
from ocula.study.crate.contents import DATA
from ocula.study.replay import Replay

SERIES = "DICOM-series"
"""Its folder and its files are often named after the patient."""

_FOLDERS = re.compile(r"""(?<![\w:/.~+<-])(?:[A-Za-z]:\\|/)(?:[^\s/\\"'<>`]+[/\\]+)+""")
_PROSE = ("request", "reply", "result", "error", "warnings", "unused", "summary", "name", "file")
_ANSWERS = {"request", "reply", "result", "error", "warnings", "unused", "values", "suggestions"}


def is_series(path: Path) -> bool:
    return is_dicom(path) or (path.is_dir() and is_dicom_folder(path))


class Scrubber:
    def __init__(self, replay: Replay, names: Mapping[str, str]) -> None:
        """`names` has the crate's name for each of the study's sources."""
        workspace, folder = replay.conversation.workspace, replay.record.folder
        start = media.state_from(replay.record.start)
        self.withhold = str if isinstance(start, Scene) else withholding(start, workspace)
        """Takes a table's personal cells out of a text."""
        self._hidden = {name_of(a): SERIES for a, own in names.items() if own.endswith(SERIES)}
        others = {}
        for number, result in enumerate(_replayed_on(replay), start=1):
            source = result["source"]
            others[source] = name_of(source)
            if not is_url(source) and is_series(Path(source)):
                others[source] = instead = f"{SERIES}-{number}"
                self._hidden = {name_of(source): instead, result["name"]: instead} | self._hidden
        folders = [Path(one).parent for one in (*names, *others) if not is_url(one)]
        folders += [workspace.settings.home, workspace.settings.cache, Path.home()]
        swaps = {f"{one}/": "" for one in folders if one.name} | others | dict(names)
        swaps |= {folder: DATA, f"{folder}/": DATA} if folder and Path(folder).name else {}
        # A script has them as literals.
        self._swaps = {json.dumps(a)[1:-1]: json.dumps(b)[1:-1] for a, b in swaps.items()} | swaps
        self._known = re.compile(rf"(?<![\w/])(?:{_any_of(self._swaps)})")
        telling = [name for name in self._hidden if len(name) > 3]
        self._named = re.compile(rf"(?<![^\W_])(?:{_any_of(telling)})(?![^\W_])")

    def __call__(self, document: Any, key: str = "") -> Any:
        if isinstance(document, dict):
            own = {self(name, "key"): self(part, name) for name, part in document.items()}
            told = _ANSWERS & own.keys() if "reply" in own or "ok" in own else ()
            return own | {name: withheld(own[name], self.withhold) for name in told}
        if isinstance(document, list | tuple):
            return [self(part, key) for part in document]
        if not isinstance(document, str) or document.startswith("data:image/"):
            return document
        text = self._known.sub(lambda found: self._swaps[found[0]], document)
        text = self._named.sub(lambda found: self._instead(found[0], key), text)
        return _FOLDERS.sub(_unless_local, redacted(text))

    def _instead(self, name: str, key: str) -> str:
        """A folder called "slice" or "1500" must not rename what a replay needs."""
        is_common = re.fullmatch(r"[a-z_]+|\d+|DICOM", name)
        return name if is_common and key not in _PROSE else self._hidden[name]


def _replayed_on(replay: Replay) -> list[Json]:
    steps = (step for turn in replay.recorded for step in turn.turn["actions"])
    kept = (step["parameters"]["results"] for step in steps if step["action"] == "keep_replay")
    return [result for results in kept for result in results]


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"


def _unless_local(found: re.Match[str]) -> str:
    """Not all that has slashes is a path."""
    top = Path(*Path(found[0]).parts[:2])
    return "" if len(top.name) < 64 and top.is_dir() else found[0]
