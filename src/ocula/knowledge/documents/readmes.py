"""The READMEs beside some data. They count without being added, and are read as they are now."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ocula.errors import OculaError
from ocula.knowledge.documents.passages import Passage
from ocula.sources import fence
from ocula.sources.addresses import is_url
from ocula.sources.names import DATA_SUFFIXES, TABLE_SUFFIXES, suffix_of
from ocula.sources.readme import is_readme

_MOST_READMES = 12
_LARGEST = 2**19


def readmes_beside(source: str) -> list[Path]:
    """For a folder, those in it too."""
    if not source or is_url(source):
        return []
    folders = Path(source), Path(source).parent
    likely = (
        folder / name
        for folder in folders
        for name in _listed(folder)
        if "readme" in name.lower() or name.lower().endswith(".md")
    )
    readmes = (path for path in likely if is_readme(path) and fence.allows(path))
    found = sorted(readmes, key=lambda path: "readme" not in path.name.lower())
    return found[:_MOST_READMES]


def passages_beside(source: str) -> list[Passage]:
    found: list[Passage] = []
    for path in readmes_beside(source):
        with suppress(OSError, OculaError):
            if path.is_file() and (status := path.stat()).st_size <= _LARGEST:
                times = status.st_mtime_ns, path.parent.stat().st_mtime_ns
                found += _passages(path.resolve(), (*times, status.st_size))
    return found


@lru_cache(_MOST_READMES)
def _passages(path: Path, version: tuple[int, ...]) -> list[Passage]:
    """One that names a neighbour without its suffix is about that neighbour."""
    from ocula.knowledge.documents.reading import read

    suffixes = DATA_SUFFIXES.keys() | TABLE_SUFFIXES - {".txt"}
    neighbours = [name for name in _listed(path.parent)[:200] if suffix_of(Path(name)) in suffixes]

    def subjects(passage: Passage) -> str:
        return passage.subjects or "\n".join(filter(passage.names, neighbours))

    return [replace(one, subjects=subjects(one), is_beside=True) for one in read(path).passages]


def _listed(folder: Path) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if name[0] != ".")  # noqa: PTH208
    except OSError:
        return []
