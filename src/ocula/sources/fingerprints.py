"""Whether data is what it was: a hash of every byte, and of no name or date, up to 8 GiB."""

import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import xxhash

from ocula.errors import OculaError
from ocula.settings import load_settings
from ocula.sources.atomic import write_once

REMEMBERED_BYTES = 2**26
SAMPLED_BYTES = 2**33
SETTLED_SECONDS = 2
"""A file's times are coarse, so one that has just changed may change again unseen."""


def fingerprint(files: Iterable[Path]) -> str:
    """Of these files in this order. A large file is read again only when it has been touched."""
    whole = xxhash.xxh3_128()
    for path in files:
        try:
            whole.update(_remembered(path).encode())
        except OSError as error:
            raise OculaError(f"Cannot read {path}: {error.strerror or error}.") from error
    return whole.hexdigest()


def _digest(path: Path) -> str:
    hasher: Any = xxhash.xxh3_128
    with path.open("rb") as file:
        return str(hashlib.file_digest(file, hasher).hexdigest())


def _sampled(path: Path, size: int, changed: int) -> str:
    """Reading every byte would take far longer than drawing a part, so the date counts too."""
    hasher = xxhash.xxh3_128(f"{size} {changed}".encode())
    with path.open("rb") as file:
        for start in range(0, size, size // 256):
            file.seek(start)
            hasher.update(file.read(2**16))
    return hasher.hexdigest()


def _remembered(path: Path) -> str:
    stat = path.stat()
    if stat.st_size > SAMPLED_BYTES:
        return _sampled(path, stat.st_size, stat.st_mtime_ns)
    age = time.time() - max(stat.st_mtime, stat.st_ctime)
    if stat.st_size < REMEMBERED_BYTES or age < SETTLED_SECONDS:
        return _digest(path)
    state = path.resolve(), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
    note = load_settings().cache / "fingerprints" / xxhash.xxh3_128_hexdigest(ascii(state).encode())
    if note.exists():
        return note.read_text()
    digest = _digest(path)
    with suppress(OculaError):  # A cache that cannot be written costs only time.
        write_once(note, lambda draft: draft.write_text(digest))
    return digest
