"""What a crate says in place of this machine's paths."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ocula.sources.addresses import redacted

_FOLDERS = re.compile(r"""(?<![\w:/.~+<-])(?:[A-Za-z]:\\|/)(?:[^\s/\\"'<>`]+[/\\]+)+""")
_PROSE = ("request", "reply", "result", "error", "warnings", "unused", "name", "summary", "text")
_ANSWERS = {"request", "reply", "result", "error", "warnings", "unused", "values", "suggestions"}


class Scrubber:
    def __init__(
        self,
        names: Mapping[str, str],
        folders: list[Path],
        hidden: Mapping[str, str],
        withhold: Callable[[str], str],
    ) -> None:
        """`names` has the crate's name for each address, and `folders` are others that may occur.
        `hidden` has the names of files that may be a patient's, and what to say instead.
        `withhold` takes a table's personal cells out of what was answered."""
        swaps = {f"{folder}/": "" for folder in folders if folder.name} | dict(names)
        self._hidden, self._withhold = dict(hidden), withhold
        # A script has them as literals.
        self._swaps = {
            json.dumps(old)[1:-1]: json.dumps(new)[1:-1] for old, new in swaps.items()
        } | swaps
        longest_first = sorted(self._swaps, key=len, reverse=True)
        self._known = re.compile(rf"(?<![\w/])(?:{'|'.join(map(re.escape, longest_first))})")

    def __call__(self, document: Any, key: str = "") -> Any:
        if isinstance(document, dict):
            own = {self(name): self(part, name) for name, part in document.items()}
            told = _ANSWERS & own.keys() if "reply" in own or "ok" in own else ()
            return own | {name: _withheld(own[name], self._withhold) for name in told}
        if isinstance(document, list | tuple):
            return [self(part, key) for part in document]
        if not isinstance(document, str) or document.startswith("data:image/"):
            return document
        text = self._known.sub(lambda found: self._swaps[found[0]], document)
        for name, instead in self._hidden.items() if key in _PROSE else ():
            text = re.sub(rf"(?<![\w-]){re.escape(name)}(?![\w-])", instead, text)
        return _FOLDERS.sub(_unless_local, redacted(text))


def _withheld(document: Any, withhold: Callable[[str], str]) -> Any:
    if isinstance(document, dict):
        return {withhold(key): _withheld(part, withhold) for key, part in document.items()}
    if isinstance(document, list | tuple):
        return [_withheld(part, withhold) for part in document]
    return withhold(document) if isinstance(document, str) else document


def _unless_local(found: re.Match[str]) -> str:
    """Not all that has slashes is a path."""
    top = Path(*Path(found[0]).parts[:2])
    return "" if len(top.name) < 256 and "\0" not in top.name and top.is_dir() else found[0]
