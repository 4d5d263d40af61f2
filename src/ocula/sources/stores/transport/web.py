"""Files behind a URL, by way of the disk cache."""

import re
import secrets
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from tempfile import TemporaryFile
from threading import Lock
from time import time
from typing import IO, TypeVar
from urllib.parse import quote, urlsplit

from ocula.settings import Settings
from ocula.sources.addresses import public
from ocula.sources.stores.transport.cache import Cache
from ocula.sources.stores.transport.client import Client, get
from ocula.sources.stores.transport.connections import CONNECTIONS
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.exchange import Reply
from ocula.sources.stores.transport.files import (
    Content,
    Damaged,
    File,
    Forbidden,
    Span,
    too_large,
    within,
)
from ocula.wording import byte_size

T = TypeVar("T")

OFFLINE = "is not in the cache, and OCULA_OFFLINE forbids fetching it"
LARGEST_WHOLE = 2**30
"""Of a file that must be fetched whole for a part of it, as its server ignores Range."""
_UNCHECKED_SECONDS = 300
_REFUSAL = "refusal"
"""Kept too, so that a bucket which answers so for absent metadata opens offline."""
_ACCEPT_SECONDS = 0.0005
_KEPT_HEADERS = (
    "etag", "last-modified", "content-range", "visus-", "status-", "body-size-", "response-compose-"
)  # fmt: skip


class WholeOnly(ValueError):
    """A server ignores Range, and the file is too large to be fetched for a part of it."""


@dataclass(frozen=True)
class Version:
    """What tells one state of a file from the next."""

    tag: str = ""
    modified: str = ""
    is_settled: bool = False
    """A date is to the second, so it vouches only for a file that was not changed just then."""

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "Version":
        tag, modified = headers.get("etag", ""), headers.get("last-modified", "")
        if tag:
            return cls(tag, modified)
        try:
            sent = headers.get("date", "")
            return cls(tag, modified, parsedate_to_datetime(modified) < parsedate_to_datetime(sent))
        except (ValueError, TypeError):
            return cls(tag, modified)

    @property
    def condition(self) -> dict[str, str]:
        """The header that asks for a file only if it has changed, where there is a sure one."""
        if self.tag:
            return {"If-None-Match": self.tag}
        return {"If-Modified-Since": self.modified} if self.is_settled else {}

    def differs(self, other: "Version") -> bool:
        """The machines behind one address may tag one file differently, but date it alike."""
        return self.modified != other.modified if self.modified else self.tag != other.tag


@dataclass(frozen=True)
class _Entry:
    content: Content
    version: Version
    fetcher: str = ""
    fetched: float = 0.0


_Whole = tuple[IO[bytes], int, Version]
"""A file on disk, with its size."""


class WebFolder:
    """Every cached file is checked with the server before it is used. Where the server gives no
    means to, the file is used again only by this object, for five minutes, or when offline."""

    is_remote = True
    hands = CONNECTIONS

    def __init__(self, url: str, settings: Settings) -> None:
        self._url = urlsplit(url)
        self.client, self.cache, self.offline = Client(), Cache(settings), settings.offline
        self.token = secrets.token_hex(8)
        self.ignores_range = False
        self.largest_whole = LARGEST_WHOLE

    def file(self, key: str, crew: Crew) -> File:
        """The folder's query, such as a signature, goes with each of its files."""
        parts = self._url.path.rstrip("/").split("/")
        for part in quote(key).split("/"):
            if part == "..":
                parts = parts[:-1] or [""]
            elif part not in ("", "."):
                parts.append(part)
        scheme, host, _, query, _ = self._url
        return WebFile(self, f"{scheme}://{host}{'/'.join(parts)}{query and '?'}{query}", key, crew)

    def heed(self, reply: Reply) -> None:
        """Python's own server takes a connection for each request and queues only five; any more
        stall for seconds. A few at once cost nothing, if such a server is near."""
        if not reply.keeps_alive:
            self.hands = min(self.hands, max(int(reply.latency / _ACCEPT_SECONDS), 4))

    def folders(self, key: str) -> list[str] | None:
        return None

    def fingerprint(self, keys: Iterable[str]) -> str:
        """No chunk can be looked at without a request for it."""
        return ""


class WebFile:
    def __init__(self, folder: WebFolder, url: str, name: str, crew: Crew) -> None:
        self._folder, self._url, self._name, self._crew = folder, url, name, crew
        self._version: Version | None = None
        """As this read first found the file, which all its spans must agree with."""
        self._whole: _Whole | None = None
        self._lock = Lock()

    def read(self, use: Callable[[Content], T], most: int, span: Span | None = None) -> T:
        if span and span[1] > most:
            raise ValueError(f"{self._name} {too_large(most)}")
        folder = self._folder
        key = f"{public(self._url)} {span}" if folder.cache.limit else ""
        held = self._held(key)
        if folder.offline and not held:
            raise ValueError(f"{self._name} {OFFLINE}")
        if folder.offline and held and _REFUSAL in held.content.headers:
            raise Forbidden(held.content.headers[_REFUSAL])

        def attempt() -> T:
            nonlocal held
            if held and (folder.offline or self._is_current(held)):
                entry = held
            else:
                try:
                    entry = self._fetch(most, span, held)
                except Forbidden as refusal:
                    if not held:
                        self._keep(key, _Entry(Content(None, {_REFUSAL: str(refusal)}), Version()))
                    raise
            try:
                result = use(entry.content)
            except Damaged as error:
                if folder.offline:
                    raise ValueError(f"{self._name} {error}") from error
                held = self._whole = None
                raise
            self._version = self._version or entry.version
            if entry is not held:
                self._keep(key, entry)
            return result

        return folder.client.insist(attempt, self._name, self._crew)

    def _held(self, key: str) -> _Entry | None:
        if not (found := self._folder.cache.get(key)):
            return None
        facts, body = found
        content = Content(None if facts["absent"] else body, facts["headers"])
        return _Entry(content, Version(**facts["version"]), facts["fetcher"], facts["fetched"])

    def _keep(self, key: str, entry: _Entry) -> None:
        body, headers = entry.content.body, entry.content.headers
        facts = {"absent": body is None, "headers": headers, "version": vars(entry.version)}
        self._folder.cache.put(
            key, facts | {"fetcher": self._folder.token, "fetched": time()}, body or b""
        )

    def _is_current(self, entry: _Entry) -> bool:
        if entry.version.condition:
            return entry.version == self._version
        is_recent = entry.fetcher == self._folder.token
        is_recent &= time() - entry.fetched < _UNCHECKED_SECONDS
        return is_recent and entry.version == Version() and entry.content.body is not None

    def _fetch(self, most: int, span: Span | None, held: _Entry | None) -> _Entry:
        if span and self._folder.ignores_range:
            with self._lock:
                whole = self._whole
                entry = _cut(whole, span) if whole else self._request(most, span, held)
        else:
            entry = self._request(most, span, held)
        if self._version and (entry.content.body is None or self._version.differs(entry.version)):
            raise ValueError(f"{self._name} changed on the server while it was being read")
        return entry

    def _request(self, most: int, span: Span | None, held: _Entry | None) -> _Entry:
        asked = held.version.condition if held else {}
        if span:
            start, length = span
            asked["Range"] = f"bytes={start}" + (f"-{start + length - 1}" if start >= 0 else "")
        with get(self._url, asked, self._crew) as reply:
            self._folder.heed(reply)
            headers = reply.headers
            kept = {
                name: value for name, value in headers.items() if name.startswith(_KEPT_HEADERS)
            }
            if reply.status == 304 and held:
                return held
            if reply.status in (404, 410):
                return _Entry(Content(None, kept), Version())
            if span and reply.status == 200:
                entry = _cut(whole := self._spool(reply, Version.of(headers)), span)
                self._whole = whole
                return entry
            if reply.status != (206 if span else 200):
                raise Damaged("came in another form than was asked for")
            if (reply.length or 0) > most:
                raise ValueError(f"{self._name} {too_large(most)}")
            body = reply.body(most)
        if len(body) > most:
            raise ValueError(f"{self._name} {too_large(most)}")
        if span:
            _check_range(span, headers.get("content-range", ""), len(body))
        return _Entry(Content(body, kept), Version.of(headers))

    def _spool(self, reply: Reply, version: Version) -> _Whole:
        """Keep the whole of a file on disk, so that it is sent once and not for each span."""
        self._folder.ignores_range, most = True, self._folder.largest_whole
        file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        if (size := reply.length or 0) <= most:
            size = sum(map(file.write, reply.pieces(most)))
        if size > most:
            raise WholeOnly(
                f"its server cannot send part of a file, and {self._name} is over {byte_size(most)}"
            )
        return file, size, version


def _cut(whole: _Whole, span: Span) -> _Entry:
    file, size, version = whole
    start, length = within(span, size)
    file.seek(start)
    return _Entry(Content(file.read(length)), version)


def _check_range(span: Span, said: str, length: int) -> None:
    if not (found := re.fullmatch(r"bytes (\d+)-(\d+)/(\d+|\*)", said.strip())):
        raise Damaged("came in another form than was asked for")
    size = int(found[2]) + 1 if found[3] == "*" else int(found[3])
    if within(span, size) != (int(found[1]), length):
        raise Damaged("came cut short, or not the part that was asked for")
