"""Cache entries that wait in memory until requests pause, so that a small read does not wait for
the disk. The process does not end before they are written."""

from collections.abc import Callable
from threading import Lock, Thread
from time import sleep
from typing import Any

Entry = tuple[dict[str, Any], bytes | bytearray]

_MOST_BYTES = 12 * 2**20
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
        # A backlog that is full is written by one thread: many would fight over the folder.
        while not self._admit(path, entry, write):
            with self._writing:
                if self._size + _size(entry) > _MOST_BYTES:
                    self._write_all()

    def _admit(self, path: str, entry: Entry, write: Callable[[str, Entry], None]) -> bool:
        with self._lock:
            if self._waiting and self._size + _size(entry) > _MOST_BYTES:
                return False
            self._added += 1
            self._size += _size(entry) - _size(self.get(path))
            self._waiting[path] = entry, write
            is_first, self._is_watched = not self._is_watched, True
        if is_first:
            Thread(target=self._watch, daemon=False).start()
        return True

    def flush(self) -> None:
        with self._writing:
            self._write_all()

    def _write_all(self) -> None:
        for path in list(self._waiting):
            entry, write = waiting = self._waiting[path]
            write(path, entry)
            with self._lock:
                if self._waiting[path] is waiting:
                    del self._waiting[path]
                    self._size -= _size(entry)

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
