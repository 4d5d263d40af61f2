"""The catalog's format. A released step is never edited; a change is a new step."""

import sqlite3

from ocula.errors import OculaError

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE listings (
            address TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            added TEXT NOT NULL
        )""",
        """CREATE TABLE entries (
            number INTEGER PRIMARY KEY,
            listing TEXT NOT NULL REFERENCES listings (address),
            id TEXT NOT NULL,
            name TEXT NOT NULL,
            address TEXT,
            grouping TEXT NOT NULL,
            nx INTEGER,
            ny INTEGER,
            nz INTEGER,
            channels INTEGER,
            times INTEGER,
            first_year INTEGER,
            last_year INTEGER,
            bytes INTEGER,
            texts TEXT NOT NULL
        )""",
        "CREATE INDEX entries_by_id ON entries (id)",
        "CREATE INDEX entries_by_listing ON entries (listing)",
        # What follows is derived from the entries, and made again when `marks` says it is stale.
        "CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE VIRTUAL TABLE words USING fts5 (name, text, aside, tokenize = 'porter unicode61')",
        """CREATE TABLE names (
            name TEXT NOT NULL,
            number INTEGER NOT NULL,
            PRIMARY KEY (name, number)
        ) WITHOUT ROWID""",
        """CREATE TABLE spellings (
            word TEXT NOT NULL,
            listing TEXT NOT NULL,
            PRIMARY KEY (word, listing)
        ) WITHOUT ROWID""",
        "CREATE TABLE vectors (number INTEGER PRIMARY KEY, vector BLOB NOT NULL)",
        "CREATE TABLE word_vectors (word TEXT PRIMARY KEY, vector BLOB NOT NULL)",
    ),
)


def migrate(database: sqlite3.Connection) -> None:
    if _version(database) == len(MIGRATIONS):
        return
    with database:
        # Another process may be doing the same, so the version is read again under the lock.
        database.execute("BEGIN IMMEDIATE")
        for step in MIGRATIONS[_version(database) :]:
            for statement in step:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(database: sqlite3.Connection) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise OculaError("This catalog was saved by a newer Ocula; upgrade to open it.")
    return version
