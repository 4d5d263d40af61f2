"""Arrays as files that are named by their content."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from ocula.server.viewing.description import Binary

_KEY = re.compile(r"[0-9a-f]{32}")
_SPARE_BYTES = 2**28
"""Kept of earlier views, which another tab may still be fetching."""


def array_path(folder: Path, key: str) -> Path | None:
    """None for anything but the key of an array that is there."""
    return folder / key if _KEY.fullmatch(key) and (folder / key).is_file() else None


class Shelf:
    """The arrays of one view."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sizes: dict[str, int] = {}
        folder.mkdir(parents=True, exist_ok=True)

    @property
    def bytes(self) -> int:
        return sum(self._sizes.values())

    def put(self, values: NDArray[Any]) -> Binary:
        values = np.ascontiguousarray(values, values.dtype.newbyteorder("<"))
        key = hashlib.sha256(values.data).hexdigest()[:32]
        found = {"key": key, "dtype": values.dtype.name, "bytes": values.nbytes}
        binary = Binary.model_validate(found)
        if not self.keep(binary):
            draft = self._folder / f"draft-{uuid4().hex}"
            values.tofile(draft)
            draft.replace(self._folder / key)
            self.keep(binary)
        return binary

    def keep(self, binary: Binary) -> bool:
        """Count an array that was put here before, if it is still there."""
        path = array_path(self._folder, binary.key)
        if path:
            path.touch()
            self._sizes[binary.key] = binary.bytes
        return bool(path)

    def tidy(self) -> None:
        """Remove the arrays that have gone unused for longest."""
        spare = 0
        with suppress(OSError):  # Windows cannot remove a file that is being served.
            others = [(p.stat(), p) for p in self._folder.iterdir() if p.name not in self._sizes]
            for status, path in sorted(others, key=lambda other: -other[0].st_mtime):
                if (spare := spare + status.st_size) > _SPARE_BYTES:
                    path.unlink()
