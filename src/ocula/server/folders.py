"""What a served folder holds, for a browser to choose from."""

import os
from contextlib import suppress
from pathlib import Path

from ocula.server.errors import Missing
from ocula.server.schemas.start import Folder, FolderEntry
from ocula.sources.fence import Fence
from ocula.sources.names import (
    DATA_SUFFIXES,
    TABLE_SUFFIXES,
    is_case,
    is_dicom,
    is_store,
    suffix_of,
    visible_entries,
)

_MOST_ENTRIES = 2000


def listed(typed: str | None, served: Fence) -> Folder:
    """Only what could be opened, folders first."""
    path = Path(os.path.realpath(served.admit(served.folders[0] / (typed or ""))))
    try:
        os.scandir(path).close()
    except OSError as error:
        raise Missing(f"Cannot open the folder {path}: {error.strerror}.") from error
    paths = visible_entries(path)
    entries = (_entry(one) for one in paths[: 10 * _MOST_ENTRIES] if served.allows(one))
    found = sorted(filter(None, entries), key=lambda e: (e.kind != "folder", e.name.casefold()))
    return Folder(
        path=str(path),
        parent=str(path.parent) if path.parent != path and served.allows(path.parent) else None,
        entries=found[:_MOST_ENTRIES],
        is_complete=len(found) <= _MOST_ENTRIES and len(paths) <= 10 * _MOST_ENTRIES,
    )


def _entry(path: Path) -> FolderEntry | None:
    # A name that is not text can be neither sent as JSON nor kept in a journal.
    with suppress(OSError, UnicodeError):
        named = {"name": path.name, "path": str(path).encode().decode()}
        if path.is_dir():
            is_data = is_store(path) or is_case(path)
            return FolderEntry(**named, kind="data" if is_data else "folder", bytes=None)
        if suffix_of(path) in TABLE_SUFFIXES:
            return FolderEntry(**named, kind="table", bytes=path.stat().st_size)
        if suffix_of(path) in DATA_SUFFIXES or is_store(path) or is_dicom(path):
            return FolderEntry(**named, kind="data", bytes=path.stat().st_size)
    return None
