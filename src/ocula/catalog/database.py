"""The catalog's file. Adding or removing a listing is one transaction."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ocula.catalog import index
from ocula.catalog.entry import Entry
from ocula.catalog.migrations import MIGRATIONS
from ocula.catalog.words import name_key
from ocula.errors import OculaError
from ocula.store.database import migrate, now

EMPTY = "The catalog is empty; `ocula catalog add LISTING` fills it."
_WAIT_SECONDS = 60
_TEXTS = ("obstacle", "description", "alias", "keywords", "credit", "fields")
DISTINCT = "(SELECT * FROM entries WHERE number IN (SELECT min(number) FROM entries GROUP BY id))"
"""The entries, where one that two listings share counts once."""


class Catalog:
    """It holds no connection, so threads and processes can share one file."""

    def __init__(self, home: Path) -> None:
        self.path = home / "catalog.sqlite"

    @property
    def is_empty(self) -> bool:
        with self.reading() as database:
            return database.execute("SELECT 1 FROM entries LIMIT 1").fetchone() is None

    def replace(self, listing: str, title: str, entries: Sequence[Entry]) -> int:
        """Returns how many entries the listing had before."""
        with self.writing() as database:
            before = _delete(database, listing)
            database.execute("INSERT INTO listings VALUES (?, ?, ?)", (listing, title, now()))
            (last,) = database.execute("SELECT coalesce(max(number), 0) FROM entries").fetchone()
            numbered = list(enumerate(entries, start=last + 1))
            database.executemany(
                f"INSERT INTO entries VALUES ({', '.join('?' * 15)})",
                ((number, listing, *_row(entry)) for number, entry in numbered),
            )
            index.add(database, listing, title, numbered)
        return before

    def remove(self, listing: str) -> int:
        with self.writing() as database:
            return _delete(database, listing)

    def listings(self) -> list[dict[str, Any]]:
        return self.rows(
            """SELECT listings.name, listings.address, added, count(*) AS count
            FROM listings JOIN entries ON listing = listings.address
            GROUP BY listings.address ORDER BY listings.name"""
        )

    def groups(self) -> list[dict[str, Any]]:
        return self.rows(
            f"""SELECT grouping AS name, count(*) AS count FROM {DISTINCT}
            GROUP BY grouping ORDER BY grouping COLLATE NOCASE"""
        )

    def first(self, count: int) -> list[Entry]:
        with self.reading() as database:
            lowest = f"number IN (SELECT number FROM {DISTINCT} ORDER BY number LIMIT ?)"
            return list(select(database, lowest, count).values())

    def named(self, name: str) -> list[Entry]:
        """By id, or by name as it is written, or else whatever the case and punctuation."""
        name = name.encode(errors="replace").decode()
        with self.reading() as database:
            found = select(database, "id = ?", name.lower()) or select(
                database, "number IN (SELECT number FROM names WHERE name = ?)", name_key(name)
            )
        entries = list({entry.id: entry for entry in found.values()}.values())
        exact = [entry for entry in entries if entry.name == name]
        return exact or [entry for entry in entries if entry.alias == name] or entries

    def rows(self, query: str) -> list[dict[str, Any]]:
        with self.reading() as database:
            cursor = database.execute(query)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Where there is no file, it is of an empty catalog."""
        with self._connection(create=False) as database, database:
            database.execute("BEGIN")
            yield database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._connection(create=True) as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database
            index.note_change(database)

    @contextmanager
    def _connection(self, create: bool) -> Iterator[sqlite3.Connection]:
        try:
            if create:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                # A listing's URLs may hold tokens.
                self.path.touch(0o600)
            where = self.path if self.path.exists() else ":memory:"
            with closing(sqlite3.connect(where, _WAIT_SECONDS, isolation_level=None)) as database:
                migrate(database, MIGRATIONS, "listings")
                if not index.is_current(database):
                    _reindex(database)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise OculaError(f"Cannot use the catalog in {self.path}: {error}.") from error


def select(database: sqlite3.Connection, condition: str, *values: object) -> dict[int, Entry]:
    """Entries by their numbers. `condition` is the program's own SQL, never a user's text."""
    rows = database.execute(f"SELECT * FROM entries WHERE {condition} ORDER BY number", values)
    return {row[0]: _entry(*row[3:]) for row in rows}


def numbered(database: sqlite3.Connection, numbers: Sequence[int]) -> dict[int, Entry]:
    return select(database, "number IN (SELECT value FROM json_each(?))", json.dumps(numbers))


def _delete(database: sqlite3.Connection, listing: str) -> int:
    index.remove(database, listing)
    count = database.execute("DELETE FROM entries WHERE listing = ?", (listing,)).rowcount
    database.execute("DELETE FROM listings WHERE address = ?", (listing,))
    return count


def _reindex(database: sqlite3.Connection) -> None:
    with database:
        database.execute("BEGIN IMMEDIATE")
        database.execute("DELETE FROM word_vectors")
        for listing, title in database.execute("SELECT address, name FROM listings").fetchall():
            index.remove(database, listing)
            index.add(database, listing, title, select(database, "listing = ?", listing).items())
        index.note_change(database)


def _row(entry: Entry) -> tuple[object, ...]:
    texts = {name: value for name in _TEXTS if (value := getattr(entry, name))}
    return (
        *(entry.id, entry.name, entry.address, entry.group),
        *(entry.shape or (None,) * 3),
        *(entry.channels, entry.times),
        *(entry.years or (None,) * 2),
        *(entry.bytes, json.dumps(texts, ensure_ascii=False)),
    )


def _entry(name: str, address: str | None, group: str, *rest: Any) -> Entry:
    nx, ny, nz, channels, times, first, last, size, stored = rest
    texts = json.loads(stored)
    return Entry(
        name,
        address,
        group=group,
        fields=tuple(texts.pop("fields", ())),
        shape=(nx, ny, nz) if nx else None,
        channels=channels,
        times=times,
        years=(first, last) if first else None,
        bytes=size,
        **texts,
    )
