"""The file that holds what was learnt."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from ocula.store.database import Migrations, transaction

MIGRATIONS: Migrations = (
    (
        """CREATE TABLE recollections (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            request TEXT NOT NULL,
            situation TEXT NOT NULL,
            low REAL,
            high REAL,
            actions TEXT NOT NULL
        )""",
        "CREATE INDEX recollections_by_request ON recollections (request)",
        """CREATE TABLE versions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            module TEXT NOT NULL,
            name TEXT NOT NULL,
            request TEXT NOT NULL,
            is_edit INTEGER NOT NULL,
            code TEXT NOT NULL,
            parameters TEXT NOT NULL
        )""",
    ),
    (
        """CREATE TABLE trials (
            id INTEGER PRIMARY KEY REFERENCES versions,
            trial TEXT NOT NULL,
            mark TEXT,
            failure TEXT,
            is_past_repair INTEGER NOT NULL DEFAULT 0
        )""",
    ),
    (
        """CREATE TABLE names (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            data TEXT NOT NULL,
            meaning TEXT NOT NULL
        )""",
    ),
)


def path_in(home: Path) -> Path:
    return home / "knowledge.sqlite"


def opened(home: Path) -> AbstractContextManager[sqlite3.Connection]:
    return transaction(path_in(home), MIGRATIONS, "modules and remembered requests")


def wording_of(request: str) -> str:
    """Requests that differ only in case, spacing or a last full stop are one. Quoted text is
    drawn as it was typed, so its case counts."""
    words = " ".join(request.split()).rstrip(".!? ")
    return words if any(mark in words for mark in '"“‘') or " '" in words else words.casefold()
