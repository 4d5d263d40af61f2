"""The file that holds the documents' passages, their words and their vectors."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from ocula.knowledge.documents.passages import Passage
from ocula.store.database import Migrations, now, transaction

MIGRATIONS: Migrations = (
    (
        "CREATE TABLE documents (path TEXT PRIMARY KEY, added TEXT NOT NULL, pages INTEGER)",
        """CREATE TABLE passages (
            id INTEGER PRIMARY KEY,
            path TEXT NOT NULL,
            page INTEGER,
            line INTEGER,
            section TEXT NOT NULL,
            subjects TEXT NOT NULL,
            text TEXT NOT NULL,
            vector BLOB
        )""",
        "CREATE INDEX passages_by_path ON passages (path)",
        "CREATE VIRTUAL TABLE words USING fts5(text, tokenize = 'porter unicode61')",
    ),
)
_COLUMNS = "path, page, line, section, subjects, passages.text"


class Shelf:
    def __init__(self, home: Path) -> None:
        self.path = home / "documents.sqlite"

    def documents(self) -> list[dict[str, Any]]:
        query = """SELECT path, added, pages, count(*) AS passages
            FROM documents JOIN passages USING (path) GROUP BY path"""
        return [dict(row) for row in self._rows(query)]

    def replace(self, path: Path, pages: int | None, passages: Iterable[Passage]) -> bool:
        """Whether it was there before."""
        with self._opened() as database:
            was_there = _delete(database, str(path))
            database.execute("INSERT INTO documents VALUES (?, ?, ?)", (str(path), now(), pages))
            for one in passages:
                row = one.path, one.page, one.line, one.section, one.subjects, one.text
                statement = "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)"
                number = database.execute(statement, row).lastrowid
                words = searchable(f"{one.section}\n{one.subjects}\n{one.text}")
                database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, words))
        return was_there

    def remove(self, path: str) -> None:
        with self._opened() as database:
            _delete(database, path)

    def matching(self, expression: str, most: int) -> list[Passage]:
        """Best first, for an FTS5 expression."""
        query = f"""SELECT {_COLUMNS} FROM words JOIN passages ON id = words.rowid
            WHERE words MATCH ? ORDER BY rank LIMIT ?"""
        return [Passage(*row) for row in self._rows(query, expression, most)]

    def openings(self) -> list[Passage]:
        """Each document's first that is more than a title."""
        query = f"""SELECT {_COLUMNS} FROM passages
            WHERE id IN (SELECT coalesce(min(id) FILTER (WHERE length(text) > 200), min(id))
                FROM passages GROUP BY path)"""
        return [Passage(*row) for row in self._rows(query)]

    def count(self, expression: str | None = None) -> int:
        if expression is None:
            rows = self._rows("SELECT count(*) FROM passages")
        else:
            rows = self._rows("SELECT count(*) FROM words WHERE words MATCH ?", expression)
        return int(rows[0][0]) if rows else 0

    def unembedded(self, most: int) -> dict[int, Passage]:
        query = f"SELECT id, {_COLUMNS} FROM passages WHERE vector IS NULL LIMIT ?"
        return {row[0]: Passage(*row[1:]) for row in self._rows(query, most)}

    def keep_vectors(self, vectors: Iterable[tuple[bytes, int]]) -> None:
        with self._opened() as database:
            database.executemany("UPDATE passages SET vector = ? WHERE id = ?", vectors)

    def vectors(self) -> dict[int, bytes]:
        return dict(self._rows("SELECT id, vector FROM passages WHERE vector IS NOT NULL"))

    def passages(self, numbers: Sequence[int]) -> list[Passage]:
        query = f"SELECT {_COLUMNS} FROM passages WHERE id IN ({', '.join('?' * len(numbers))})"
        return [Passage(*row) for row in self._rows(query, *numbers)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        if not self.path.exists():
            return []
        with self._opened() as database:
            return database.execute(query, values).fetchall()

    def _opened(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, MIGRATIONS, "documents")


def searchable(text: str) -> str:
    from ocula.catalog.words import indexed

    return " ".join(indexed(text))


def phrase(text: str) -> str:
    """As an FTS5 expression, in which nothing that the user typed is syntax."""
    from ocula.catalog.words import words

    return f'"{" ".join(words(text))}"'


def _delete(database: sqlite3.Connection, path: str) -> bool:
    own = "SELECT id FROM passages WHERE path = ?"
    database.execute(f"DELETE FROM words WHERE rowid IN ({own})", [path])
    database.execute("DELETE FROM passages WHERE path = ?", [path])
    return database.execute("DELETE FROM documents WHERE path = ?", [path]).rowcount > 0
