"""Paths in a request's words. The readers keep to the served folders in any case, but the
interpreter passes over a path that it does not know, and would draw the open data instead."""

import os
import re
from pathlib import Path

from ocula.sources import fence
from ocula.sources.names import DATA_SUFFIXES, TABLE_SUFFIXES, suffix_of

_PATH = re.compile(
    r"(?P<opens>\b(?:open|load|read) +)?(?<!\S)[\"'`“‘]?"
    r"(?P<path>(?:~?/|(?:[\w.-]+/)*\.\./)[^\s\"'`”’,;]+)",
    re.IGNORECASE,
)
_WRITES = re.compile(r"\b(?:(?:sub)?titled?|caption|save|export)\b", re.IGNORECASE)
"""What follows is text for the picture, or the name of a file to write."""


def admit_paths(request: str, folder: Path | None) -> None:
    """Refuses a request that names data outside them. Relative paths start from `folder`."""
    for named in _PATH.finditer(_WRITES.split(request)[0]):
        path = Path(named["path"].rstrip("?!)").removesuffix(".")).expanduser()
        is_data = named["opens"] or suffix_of(path) in {*DATA_SUFFIXES, *TABLE_SUFFIXES}
        if is_data and (folder or path.is_absolute()):
            fence.admit(Path(os.path.normpath((folder or Path()) / path)))
