"""What servers have sent, kept on disk up to a size; what was used longest ago goes first."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

import xxhash
from filelock import FileLock

from ocula.settings import Settings
from ocula.sources.stores.transport.backlog import BACKLOG, Entry

_PAGE = 4096
"""The least that a file takes up on a disk."""
_KEPT = 0.8
_LARGEST_BOOKING = 2**24


class Cache:
    """An entry is a checksum, a line of facts and a body. A torn or damaged one is a miss, so
    processes share the folder with no lock but that on the tally of its size.

    A cache that cannot be written costs only time.
    """

    def __init__(self, settings: Settings) -> None:
        self.folder = settings.cache / "remote"
        self.limit = int(settings.cache_size)
        self._booked = 0
        self._lock = Lock()

    def path(self, key: str) -> str:
        return f"{self.folder}{os.sep}{xxhash.xxh3_128_hexdigest(key.encode())}"

    def get(self, key: str) -> Entry | None:
        if not self.limit:
            return None
        if waiting := BACKLOG.get(path := self.path(key)):
            return waiting
        try:
            with open(path, "rb") as file:  # noqa: PTH123 (a Path costs more than a miss does)
                checksum, facts, body = file.read(16), file.readline(), file.read()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)
        return (json.loads(facts), body) if checksum == _checksum(facts, body) else None

    def put(self, key: str, facts: dict[str, Any], body: bytes | bytearray) -> None:
        if self.limit:
            BACKLOG.add(self.path(key), (facts, body), self._write)

    def _write(self, path: str, entry: Entry) -> None:
        line, body = json.dumps(entry[0]).encode() + b"\n", entry[1]
        size = _rounded(16 + len(line) + len(body))
        with suppress(OSError):
            if size > self.limit * (1 - _KEPT):
                Path(path).unlink()
                return
            self.make_room(size)
            with open(path, "wb") as file:  # noqa: PTH123
                file.writelines((_checksum(line, body) + line, body))

    def make_room(self, size: int, spared: Path | None = None) -> None:
        """Room is booked ahead in lots. The tally so runs high, until a recount corrects it."""
        with self._lock:
            if size > self._booked:
                lot = max(size, min(self.limit // 16, _LARGEST_BOOKING))
                self._book(lot, spared)
                self._booked = lot
            self._booked -= size

    def _book(self, size: int, spared: Path | None) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        tally = self.folder / ".tally"
        with FileLock(self.folder / ".lock"):
            try:
                used: int | None = int(tally.read_text())
            except (OSError, ValueError):
                used = None
            if used is None or used + size > self.limit:
                used = self._evict(int(min(self.limit * _KEPT, self.limit - size)), spared)
            tally.write_text(str(used + size))

    def _evict(self, target: int, spared: Path | None) -> int:
        entries = sorted(entry for entry in self._entries() if entry[2] != spared)
        used = sum(size for _, size, _ in entries)
        for _, size, path in entries:
            if used <= target:
                break
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
                used -= size
        return used

    def _entries(self) -> Iterator[tuple[int, int, Path]]:
        """When each was last used, and its size. A downloaded file has a folder to itself."""
        for path in self.folder.glob("[!.]*"):
            with suppress(OSError):
                files = list(path.iterdir()) if path.is_dir() else [path]
                size = sum(_rounded(file.stat().st_size) for file in files)
                yield path.stat().st_mtime_ns, size, path


def _rounded(size: int) -> int:
    return size + -size % _PAGE


def _checksum(facts: bytes, body: bytes | bytearray) -> bytes:
    hasher = xxhash.xxh3_128(facts)
    hasher.update(body)
    return hasher.digest()
