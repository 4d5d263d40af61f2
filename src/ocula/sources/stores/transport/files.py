"""Files and folders as a store's reader sees them, and those on disk."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Protocol, TypeVar

import xxhash

from ocula.sources import fence
from ocula.sources.fingerprints import fingerprint
from ocula.sources.names import visible_entries
from ocula.sources.stores.transport.crew import CORES, Crew
from ocula.wording import byte_size

T = TypeVar("T")
Span = tuple[int, int]
"""An offset and a length in bytes; an offset below zero counts from the file's end."""

RUN_BYTES = 2**20
_HASHED_BYTES = 2**26
_HASHED_FILES = 20_000


class Damaged(ValueError):
    """Bytes that are not what they should be. A server is asked for them again."""


class Forbidden(ValueError):
    """A server's refusal, which is also how a bucket that cannot be listed says "absent"."""


@dataclass(frozen=True)
class Content:
    body: bytes | bytearray | None
    """None where there is no such file."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """A server's, with names in lower case."""


class File(Protocol):
    """For the length of one read. Failures are `ValueError`s that give the cause."""

    def read(self, use: Callable[[Content], T], most: int, span: Span | None = None) -> T:
        """What `use` makes of the file, or of exactly a span; over `most` bytes are refused."""


class Folder(Protocol):
    is_remote: bool
    hands: int
    """How many requests are worth having under way at once."""

    def file(self, key: str, crew: Crew) -> File: ...

    def folders(self, key: str) -> list[str] | None:
        """The names of a sub-folder's own sub-folders; None where these cannot be listed."""

    def fingerprint(self, keys: Iterable[str]) -> str:
        """Of the files in or under these keys, as far as that is cheap."""


class LocalFile:
    def __init__(self, path: Path, key: str, crew: Crew) -> None:
        self._path, self._key, self._crew = path, key, crew

    def read(self, use: Callable[[Content], T], most: int, span: Span | None = None) -> T:
        try:
            return use(Content(self._bytes(most, span)))
        except Damaged as error:
            raise ValueError(f"{self._key} {error}") from error
        except OSError as error:
            raise ValueError(f"{self._key} cannot be read ({error.strerror})") from error

    def _bytes(self, most: int, span: Span | None) -> bytes | None:
        try:
            facts = fence.admit(self._path).stat()
        except (FileNotFoundError, NotADirectoryError):
            if self._path.is_symlink():
                raise Damaged("is a link to a file that is missing") from None
            return None
        if not stat.S_ISREG(facts.st_mode):
            raise Damaged("is not an ordinary file")
        start, length = within(span or (0, facts.st_size), facts.st_size)
        if length > most:
            raise too_large(most)
        with self._path.open("rb") as file:
            file.seek(start)
            body = file.read(length)
        self._crew.meter.count(moved=len(body), requests=1)
        return body


class LocalFolder:
    is_remote = False
    hands = CORES + 1

    def __init__(self, path: Path) -> None:
        self.path = path

    def file(self, key: str, crew: Crew) -> File:
        return LocalFile(self.path / key, key, crew)

    def folders(self, key: str) -> list[str] | None:
        return [path.name for path in visible_entries(self.path / key) if path.is_dir()]

    def fingerprint(self, keys: Iterable[str]) -> str:
        """By content while that is small, so that a copy is the same; else by size and date."""
        found = filter(fence.allows, (p for key in keys for p in _files_under(self.path / key)))
        files = {path: path.stat() for path in islice(found, _HASHED_FILES)}
        if sum(facts.st_size for facts in files.values()) <= _HASHED_BYTES:
            return fingerprint(files)
        state = [(path.name, facts.st_size, facts.st_mtime_ns) for path, facts in files.items()]
        return xxhash.xxh3_128_hexdigest(ascii(state).encode())


def _files_under(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, folders, names in os.walk(path):
        folders.sort()
        yield from filter(Path.is_file, (Path(folder, name) for name in sorted(names)))


def within(span: Span, size: int) -> Span:
    """A span by its offset from the start of a file, which must hold all of it."""
    start, length = span[0] + size * (span[0] < 0), span[1]
    if start < 0 or start + length > size:
        raise Damaged("is truncated")
    return start, length


def too_large(most: int) -> ValueError:
    return Damaged(f"is larger than the {byte_size(most)} that it can rightly be")


def packed_limit(size: int) -> int:
    """The most bytes that any codec makes of this many."""
    return size + size // 4 + 2**16


def runs(parts: Iterable[tuple[Span, T]]) -> Iterator[tuple[Span, list[tuple[slice, T]]]]:
    """Neighbours in a file, joined so that one request fetches several; each with its slice."""
    run: list[tuple[slice, T]] = []
    first = end = 0
    for (start, length), part in sorted(parts, key=lambda entry: entry[0]):
        if run and (start != end or start + length - first > RUN_BYTES):
            yield (first, end - first), run
            run = []
        first, end = first if run else start, start + length
        run.append((slice(start - first, end - first), part))
    if run:
        yield (first, end - first), run
