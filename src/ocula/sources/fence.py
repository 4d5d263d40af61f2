"""The folders that this process may read data from. Only the servers set any.

Whatever turns a name into a file to read asks here: a typed path, a header's data file, a store's
chunk, a folder's entries. Links are followed first.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ocula.errors import Refusal


class Outside(Refusal):
    pass


@dataclass(frozen=True)
class Fence:
    folders: tuple[Path, ...]

    @classmethod
    def around(cls, folders: Iterable[Path]) -> "Fence":
        return cls(tuple(map(_real, folders)))

    def allows(self, path: Path) -> bool:
        return "\0" not in str(path) and any(map(_real(path).is_relative_to, self.folders))

    def admit(self, path: Path) -> Path:
        """The refusal is the same whether or not the file is there."""
        if not self.allows(path):
            raise Outside(
                f"{path} is outside the folders that this server reads, or is a link that leads "
                "out of them. Starting it with `--folder DIR` adds a folder."
            )
        return path


_fence: Fence | None = None


def put_up(fence: Fence | None) -> None:
    global _fence
    _fence = fence


def present() -> Fence | None:
    """For another process to put up too."""
    return _fence


def is_up() -> bool:
    return _fence is not None


def allows(path: Path) -> bool:
    return _fence is None or _fence.allows(path)


def admit(path: Path) -> Path:
    return _fence.admit(path) if _fence else path


def _real(path: Path) -> Path:
    # Unlike `Path.resolve`, this does not raise at a loop of links.
    return Path(os.path.realpath(path))
