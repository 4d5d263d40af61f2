"""From what the user names to entries. A listing is data: nothing that it names is fetched."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlsplit

from bs4 import UnicodeDammit

from ocula import sources
from ocula.catalog.entry import Entry
from ocula.catalog.listings import datasets, objects, visus
from ocula.catalog.listings.limits import MOST_BYTES, MOST_ENTRIES
from ocula.catalog.listings.records import Record, clean, entry_of
from ocula.errors import OculaError
from ocula.settings import Settings
from ocula.sources.addresses import is_url, name_of, with_secrets
from ocula.sources.names import DATA_SUFFIXES, TABLE_SUFFIXES, is_store, stem_of, suffix_of
from ocula.sources.stores import fetch
from ocula.sources.tables.table import Unreadable
from ocula.wording import plural

_SUFFIXES = {".xml", ".config", ".json", ".jsonl", ".ndjson", *TABLE_SUFFIXES}


@dataclass
class Listing:
    address: str
    """An absolute path, or a URL with no password."""
    title: str
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_listing(typed: str, settings: Settings) -> Listing:
    address = sources.address_of(typed)
    if is_url(address):
        url = urlsplit(address)
        is_named = suffix_of(Path(url.path)) in _SUFFIXES
        listing = Listing(
            address, clean(stem_of(Path(name_of(address)))) if is_named else url.netloc
        )
    else:
        path = Path(address).resolve()
        listing = Listing(str(path), clean(stem_of(path)))
    try:
        (_read_url if is_url(address) else _read_path)(listing, settings)
        if not listing.entries:
            raise Unreadable(" ".join(["it lists no datasets.", *listing.notes]).rstrip("."))
    except Unreadable as error:
        raise OculaError(f"Cannot add {address}: {error}.") from error
    except OSError as error:
        raise OculaError(f"Cannot add {address}: {error.strerror or error}.") from error
    return listing


def _read_path(listing: Listing, settings: Settings) -> None:
    path = Path(listing.address)
    if sources.kind_of(path) == "collection":
        listing.entries = datasets.of_folder(path, settings, listing.notes)
    elif path.is_dir() or is_store(path) or suffix_of(path) in DATA_SUFFIXES:
        listing.entries = [datasets.of_file(path, settings)]
    elif not path.is_file():
        raise Unreadable("it is not an ordinary file")
    elif path.stat().st_size > MOST_BYTES:
        raise Unreadable(f"it is over the limit of {MOST_BYTES >> 20} MiB for a listing")
    else:
        _read_document(listing, path, None)


def _read_url(listing: Listing, settings: Settings) -> None:
    url = urlsplit(listing.address)
    query, suffix = parse_qs(url.query), suffix_of(Path(url.path))
    is_server = "mod_visus" in url.path and "dataset" not in query
    is_dataset = not is_server and (
        "mod_visus" in url.path
        or suffix in (*DATA_SUFFIXES, ".idx")
        or bool(re.search(r"\.zarr(/|$)", url.path))
    )

    def read_dataset() -> None:
        listing.entries = [datasets.of_url(listing.address, url.netloc, settings, listing.notes)]
        listing.title = listing.entries[0].name

    if is_dataset:
        read_dataset()
        return
    whole = with_secrets(listing.address)
    if is_server and "action" not in query:
        whole += ("&" if "?" in whole else "?") + "action=list"
    try:
        with TemporaryDirectory(prefix="ocula-") as folder:
            path = Path(folder, "listing" + suffix * (suffix in _SUFFIXES))
            path.write_bytes(fetch(whole, settings, MOST_BYTES))
            _read_document(listing, path, listing.address)
    except (OculaError, Unreadable) as error:
        if is_server or suffix in _SUFFIXES:
            raise
        # A Zarr store need not have a suffix, and its folder is no document.
        try:
            read_dataset()
        except OculaError:
            raise error from None


def _read_document(listing: Listing, path: Path, origin: str | None) -> None:
    """The form is told from the content: servers and users give any suffix."""
    data = path.read_bytes()
    opening = data[:4096].translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip()
    if re.match(rb"(?i)<(!doctype\s+)?html", opening):
        raise Unreadable("it is a web page, not a listing")
    if opening[:1] not in (b"<", b"{", b"[") and not (opening and ".json" in path.suffix.lower()):
        from ocula.catalog.listings import rows

        _gather(listing, rows.records(path, listing.notes), origin)
        return
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    if opening[:1] == b"<":
        records = visus.records(visus.parse_xml(text.lstrip()), origin, listing.notes)
    elif visus.is_tree(document := objects.parse_json(text.strip())):
        records = visus.records(visus.from_tree(document), origin, listing.notes)
    else:
        records = objects.records(document)
    _gather(listing, records, origin)


def _gather(listing: Listing, records: Iterable[Record], origin: str | None) -> None:
    kept = list(islice(records, MOST_ENTRIES + 1))
    if len(kept) > MOST_ENTRIES:
        raise Unreadable(f"it is over the limit of {MOST_ENTRIES:,} entries")
    named = [entry for record in kept if (entry := entry_of(record, origin, listing.title))]
    distinct: dict[str, Entry] = {}
    for entry in named:
        distinct.setdefault(entry.id, entry)
    listing.entries = list(distinct.values())
    if nameless := len(kept) - len(named):
        listing.notes.append(f"Left out {plural(nameless, 'row')} with neither a name nor a URL.")
    if repeated := len(named) - len(distinct):
        listing.notes.append(f"Left out {plural(repeated, 'repeat')} of an earlier name and URL.")
