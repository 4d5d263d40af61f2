"""The journal's format. A released step is never edited; a change is a new step."""

import sqlite3

from ocula.errors import OculaError

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE studies (
            id TEXT PRIMARY KEY,
            created TEXT NOT NULL,
            source TEXT NOT NULL,
            folder TEXT,
            kind TEXT NOT NULL CHECK (kind IN ('scene', 'figure')),
            start TEXT NOT NULL
        )""",
        """CREATE TABLE turns (
            study TEXT NOT NULL REFERENCES studies (id),
            number INTEGER NOT NULL,
            created TEXT NOT NULL,
            record TEXT NOT NULL,
            PRIMARY KEY (study, number)
        )""",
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
        raise OculaError("These studies were saved by a newer Ocula; upgrade to open them.")
    return version
