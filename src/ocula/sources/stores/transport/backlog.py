"""Cache entries that wait in memory until requests pause, so that a small read does not wait for
the disk. The process does not end before they are written."""

from collections.abc import Callable
from threading import Lock, Thread
from time import sleep
from typing import Any

Entry = tuple[dict[str, Any], bytes]

_MOST_BYTES = 20 * 2**20
_PAUSE = 0.1


class _Backlog:
    def __init__(self) -> None:
        self._waiting: dict[str, tuple[Entry, Callable[[str, Entry], None]]] = {}
        self._size = self._added = 0
        self._is_watched = False
        self._lock, self._writing = Lock(), Lock()

    def get(self, path: str) -> Entry | None:
        found = self._waiting.get(path)
        return found[0] if found else None

    def add(self, path: str, entry: Entry, write: Callable[[str, Entry], None]) -> None:
        """It is written at once where there is no room for it to wait."""
        with self._lock:
            self._added += 1
            self._size -= _size(self.get(path))
            self._waiting.pop(path, None)
            if has_room := self._size + _size(entry) <= _MOST_BYTES:
                self._waiting[path] = entry, write
                self._size += _size(entry)
            is_first, self._is_watched = not self._is_watched, True
        if is_first:
            Thread(target=self._watch, daemon=False).start()
        if not has_room:
            write(path, entry)

    def flush(self) -> None:
        with self._writing:
            for path, waiting in list(self._waiting.items()):
                waiting[1](path, waiting[0])
                with self._lock:
                    if self._waiting.get(path) is waiting:
                        self._size -= _size(self._waiting.pop(path)[0])

    def _watch(self) -> None:
        while True:
            seen = self._added
            sleep(_PAUSE)
            if seen == self._added:
                self.flush()
            with self._lock:
                if not self._waiting:
                    self._is_watched = False
                    return


def _size(entry: Entry | None) -> int:
    return len(entry[1]) + 1024 if entry else 0


BACKLOG = _Backlog()
