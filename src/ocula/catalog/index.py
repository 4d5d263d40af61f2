"""What is derived from the entries so that they can be found: words, names and vectors."""

import hashlib
import re
import secrets
import sqlite3
from collections.abc import Iterable
from functools import cache
from urllib.parse import unquote, urlsplit

from ocula.catalog import glossary
from ocula.catalog.entry import Entry
from ocula.catalog.words import indexed, name_key, words
from ocula.sources.addresses import is_url

_METHOD = 1
"""Raise this when words, names or vectors are derived otherwise: stored ones are then remade."""
_HASH = re.compile(r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{16,}\b")
_SUFFIX = re.compile(r"(\.(ome|zarr|idx|raw|ims|lif|tiff?|vti|nii|gz|nc|h5|csv))+\b|mod_visus")


def is_current(database: sqlite3.Connection) -> bool:
    return mark(database, "method") == _method()


def mark(database: sqlite3.Connection, name: str) -> str | None:
    row = database.execute("SELECT value FROM marks WHERE name = ?", (name,)).fetchone()
    return row and str(row[0])


def note_change(database: sqlite3.Connection) -> None:
    """A new revision tells every process that what it holds in memory is stale."""
    database.execute("DELETE FROM word_vectors WHERE word NOT IN (SELECT word FROM spellings)")
    marks = {"method": _method(), "revision": secrets.token_hex(8)}
    database.executemany("REPLACE INTO marks VALUES (?, ?)", marks.items())


def add(
    database: sqlite3.Connection, listing: str, title: str, entries: Iterable[tuple[int, Entry]]
) -> None:
    spellings: set[str] = set()
    for number, entry in entries:
        columns = [
            indexed(f"{entry.name} {entry.alias}"),
            indexed(" ".join([*_telling(entry), entry.group, _path(entry)])),
            indexed(" ".join([entry.credit, *glossary.centres(entry), title])),
        ]
        database.execute(
            "INSERT INTO words (rowid, name, text, aside) VALUES (?, ?, ?, ?)",
            (number, *map(" ".join, columns)),
        )
        names = {entry.name, entry.alias, f"{entry.group}/{entry.name}"} - {""}
        keys = {(name_key(name), number) for name in names}
        database.executemany("INSERT INTO names VALUES (?, ?)", keys)
        spellings.update(*columns)
    kept = ((word, listing) for word in spellings if len(word) > 2 and word[:3].isalpha())
    database.executemany("INSERT INTO spellings VALUES (?, ?)", kept)


def remove(database: sqlite3.Connection, listing: str) -> None:
    its = "(SELECT number FROM entries WHERE listing = ?)"
    for table, key in (("words", "rowid"), ("names", "number"), ("vectors", "number")):
        database.execute(f"DELETE FROM {table} WHERE {key} IN {its}", (listing,))
    database.execute("DELETE FROM spellings WHERE listing = ?", (listing,))


def passage(entry: Entry) -> str:
    """What is embedded: the entry as prose. Serial numbers mean nothing to the model."""
    name = _prose(_SUFFIX.sub("", entry.name))
    path = [word for word in _prose(_path(entry)).split() if word not in name]
    if not entry.description and (climate := glossary.climate_glosses(entry)):
        # A name made of codes says less than their meanings do.
        return ", ".join(climate)
    told = [name, entry.description, *glossary.glosses(entry), _prose(entry.group)]
    told += [" ".join(dict.fromkeys(path)), _prose(glossary.without_codes(entry.keywords))]
    return ". ".join(dict.fromkeys(text.rstrip(".") for text in [*told, *entry.fields] if text))


def _prose(text: str) -> str:
    return " ".join(word for word in words(text) if len(word) > 1 and not word.isdigit())


def _telling(entry: Entry) -> list[str]:
    keywords = glossary.without_codes(entry.keywords)
    return [*glossary.glosses(entry), entry.description, keywords, *entry.fields]


def _path(entry: Entry) -> str:
    """The end of a URL often says what the listing does not."""
    if not (entry.url and is_url(entry.url)):
        return ""
    last = unquote(urlsplit(entry.url).path).strip("/").split("/")[-2:]
    return _SUFFIX.sub("", _HASH.sub("", " ".join(last)))


@cache
def _method() -> str:
    return f"{_METHOD}:{hashlib.sha256(glossary.source().encode()).hexdigest()[:12]}"
