"""Whole files from a URL: a document into memory, or a volume or table into the cache."""

import json
import os
import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from ocula.progress import progress
from ocula.settings import Settings
from ocula.sources.addresses import name_of, public
from ocula.sources.meter import Meter
from ocula.sources.stores.failures import failures
from ocula.sources.stores.transport.buckets import web_address
from ocula.sources.stores.transport.cache import Cache
from ocula.sources.stores.transport.client import Client, get
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.exchange import Reply
from ocula.sources.stores.transport.files import Damaged
from ocula.sources.stores.transport.web import OFFLINE, Version
from ocula.wording import byte_size

_MISSING = "the server has no such file"


def fetch(url: str, settings: Settings, most: int) -> bytes:
    """A document of up to `most` bytes, fresh from the server."""
    client, crew = Client(), Crew()

    def attempt() -> bytes:
        with get(web_address(url), {}, crew) as reply:
            _check(reply, most)
            body = bytes(reply.body(most))
        _check_size(len(body), most)
        return body

    with failures(public(url)):
        if settings.offline:
            raise ValueError("OCULA_OFFLINE forbids fetching it")
        return client.insist(attempt, "it", crew)


def download(url: str, settings: Settings, most: int, meter: Meter | None = None) -> Path:
    """A copy of a file of up to `most` bytes, under its own name; fetched again if it has changed.

    It is kept even where it alone is over the cache's size, until the cache is next written to.
    """
    client, crew, cache = Client(), Crew(meter), Cache(settings)
    folder = Path(cache.path(f"{public(url)} whole"))
    target = folder / (
        re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name_of(url))[-120:].lstrip(".") or "_"
    )
    note = folder / ".version"
    held = None
    with suppress(OSError, ValueError, TypeError):
        held = Version(**json.loads(note.read_text())) if target.is_file() else None
        os.utime(folder)

    def attempt() -> None:
        with get(web_address(url), held.condition if held else {}, crew) as reply:
            if held and reply.status == 304:
                return
            _check(reply, most)
            cache.folder.mkdir(0o700, parents=True, exist_ok=True)
            with TemporaryDirectory(dir=cache.folder, prefix="writing-") as scratch:
                size = _save(reply, draft := Path(scratch, target.name), most)
                folder.mkdir(exist_ok=True)
                note.unlink(missing_ok=True)
                draft.replace(target)
            note.write_text(json.dumps(asdict(Version.of(reply.headers))))
            cache.make_room(size, spared=folder)

    with failures(public(url)):
        if not settings.offline:
            crew.run([lambda: client.insist(attempt, "it", crew)])
        elif not held:
            raise ValueError(f"it {OFFLINE}")
        _check_size(target.stat().st_size, most)
    return target


def _save(reply: Reply, path: Path, most: int) -> int:
    with progress(f"Fetching {path.name}", reply.length) as advance:
        with path.open("wb") as file:
            for piece in reply.pieces(most):
                advance(file.write(piece))
        _check_size(size := path.stat().st_size, most)
    return size


def _check(reply: Reply, most: int) -> None:
    if reply.status in (404, 410):
        raise ValueError(_MISSING)
    if reply.status != 200:
        raise Damaged("came in another form than was asked for")
    if (size := reply.length or 0) > most:
        raise ValueError(
            f"it comes only whole, and {byte_size(size)} is over the limit of {byte_size(most)}"
        )


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise ValueError(f"it comes only whole, and is over the limit of {byte_size(most)}")
