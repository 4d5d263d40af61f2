"""The file that holds the feature index. Each result is committed by itself, so that an
interrupted run loses only the one that it was working on."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ocula.knowledge.features.portraits import View
from ocula.models.vision.ranker import Vectors
from ocula.store.database import Migrations, transaction

MIGRATIONS: Migrations = (
    (
        """CREATE TABLE volumes (
            key TEXT PRIMARY KEY,
            scene TEXT NOT NULL,
            misses INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE views (
            key TEXT NOT NULL,
            isovalue REAL NOT NULL,
            up INTEGER NOT NULL,
            azimuth INTEGER NOT NULL,
            embedding BLOB,
            PRIMARY KEY (key, isovalue, up, azimuth)
        )""",
        """CREATE TABLE captions (
            key TEXT NOT NULL,
            isovalue REAL NOT NULL,
            author TEXT NOT NULL,
            subject TEXT NOT NULL,
            parts TEXT NOT NULL,
            PRIMARY KEY (key, isovalue, author)
        )""",
        "CREATE TABLE names (name TEXT PRIMARY KEY, embedding BLOB NOT NULL)",
    ),
)

Embeddings = dict[View, Vectors | None]
"""None for a picture of next to nothing."""


@dataclass(frozen=True)
class Caption:
    author: str
    subject: str
    """Empty where there was nothing to see."""
    parts: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.subject + f", with {', '.join(self.parts)}" * bool(self.parts)


class IndexFile:
    def __init__(self, home: Path) -> None:
        self.path = home / "feature_index.sqlite"

    def volumes(self) -> list[tuple[str, str, int]]:
        """Each one's key, a scene that opens it, and how often a name was not found in it."""
        return self._rows("SELECT key, scene, misses FROM volumes")

    def add_volume(self, key: str, scene: str) -> None:
        """Data that has moved is looked for where it was last seen."""
        with self._opened() as database:
            database.execute(
                "INSERT INTO volumes (key, scene) VALUES (?, ?) "
                "ON CONFLICT (key) DO UPDATE SET scene = excluded.scene",
                (key, scene),
            )

    def note_miss(self, key: str) -> None:
        with self._opened() as database:
            database.execute("UPDATE volumes SET misses = misses + 1 WHERE key = ?", (key,))

    def views(self, key: str) -> dict[float, Embeddings]:
        found: dict[float, Embeddings] = {}
        query = "SELECT isovalue, up, azimuth, embedding FROM views WHERE key = ? ORDER BY rowid"
        for value, up, azimuth, stored in self._rows(query, key):
            found.setdefault(value, {})[View(up, azimuth)] = stored and _vector(stored)
        return found

    def add_views(self, key: str, value: float, views: Mapping[View, Vectors | None]) -> None:
        rows = [(key, value, *view, None if v is None else _bytes(v)) for view, v in views.items()]
        with self._opened() as database:
            database.executemany("INSERT OR REPLACE INTO views VALUES (?, ?, ?, ?, ?)", rows)

    def captions(self, key: str) -> dict[float, dict[str, Caption]]:
        """By isovalue and author, the newest last."""
        found: dict[float, dict[str, Caption]] = {}
        query = "SELECT isovalue, author, subject, parts FROM captions WHERE key = ? ORDER BY rowid"
        for value, author, subject, parts in self._rows(query, key):
            found.setdefault(value, {})[author] = Caption(author, subject, tuple(json.loads(parts)))
        return found

    def add_caption(self, key: str, value: float, caption: Caption) -> None:
        row = key, value, caption.author, caption.subject, json.dumps(caption.parts)
        with self._opened() as database:
            database.execute("INSERT OR REPLACE INTO captions VALUES (?, ?, ?, ?, ?)", row)

    def name(self, name: str) -> Vectors | None:
        rows = self._rows("SELECT embedding FROM names WHERE name = ?", name)
        return _vector(rows[0][0]) if rows else None

    def add_name(self, name: str, vector: Vectors) -> None:
        with self._opened() as database:
            database.execute("INSERT OR REPLACE INTO names VALUES (?, ?)", (name, _bytes(vector)))

    def _opened(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, MIGRATIONS, "indexed features")

    def _rows(self, query: str, *parameters: str) -> list[Any]:
        """Reading makes no file."""
        if not self.path.exists():
            return []
        with self._opened() as database:
            return [tuple(row) for row in database.execute(query, parameters)]


def _bytes(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def _vector(stored: bytes) -> Vectors:
    return np.frombuffer(stored, "<f2").astype(np.float32)
