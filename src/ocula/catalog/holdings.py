"""Every entry's numbers and vector as arrays, kept in memory until the catalog changes."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ocula.catalog import glossary, index
from ocula.catalog.database import Catalog, select
from ocula.catalog.filters import Facts
from ocula.catalog.words import chunks, words
from ocula.models.embeddings import WIDTH, Embedder
from ocula.progress import progress

_FACTS = ("nx", "ny", "nz", "channels", "times", "first_year", "last_year", "bytes")
_WORDS_WITHOUT_VECTORS = """SELECT word FROM spellings
    WHERE word NOT GLOB '*[0-9]*' AND word NOT IN (SELECT word FROM word_vectors)"""
_BATCH = 500
_SCALE = 400
"""Vectors are stored as bytes; a unit vector's parts seldom pass 127 / 400."""


@dataclass(frozen=True)
class Holdings:
    revision: str | None
    numbers: NDArray[np.int64]
    """Of the entries, ascending; every other array is in this order."""
    facts: Facts
    is_first: NDArray[np.bool_]
    """False where an earlier listing has the same entry."""
    has_address: NDArray[np.bool_]
    groups: NDArray[np.object_]
    vectors: NDArray[np.float32] | None
    """None until every entry and every word has one."""
    spellings: list[str]
    vocabulary: list[str]
    word_vectors: NDArray[np.float32]

    def having(
        self, database: sqlite3.Connection, phrases: list[str], column: str = ""
    ) -> NDArray[np.bool_]:
        """Which entries have any of the phrases. A star at the end of one stands for any ending."""
        found = np.zeros(len(self.numbers), bool)
        # Only letters and digits reach FTS5, in quotes, so nothing in a query is its syntax.
        quoted = {
            f'"{" ".join(spelled).lower()}"' + "*" * phrase.endswith("*")
            for phrase in phrases
            for spelled in (words(phrase), chunks(phrase))
            if spelled
        }
        if quoted:
            query = f"{column}{' : ' * bool(column)}({' OR '.join(quoted)})"
            matching = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
            if numbers := database.execute(matching, (query,)).fetchone()[0]:
                found[np.searchsorted(self.numbers, np.fromstring(numbers, np.int64, sep=","))] = 1
        return found


_held: dict[Path, Holdings] = {}


def holdings_of(catalog: Catalog, database: sqlite3.Connection) -> Holdings:
    held = _held.get(catalog.path)
    if held is None or held.revision != index.mark(database, "revision"):
        _held.clear()
        held = _held[catalog.path] = _load(database)
    return held


def embed_the_rest(catalog: Catalog, embedder: Embedder) -> None:
    """Give a vector to each entry and word that lacks one. Work done survives an interruption."""
    with catalog.reading() as database:
        if holdings_of(catalog, database).vectors is not None:
            return
        owners: dict[str, list[tuple[int, str]]] = {}
        for number, entry in select(database, "number NOT IN (SELECT number FROM vectors)").items():
            owners.setdefault(index.passage(entry), []).append((number, entry.id))
        new_words = {word for (word,) in database.execute(_WORDS_WITHOUT_VECTORS)}
    texts = sorted({*owners, *new_words}, key=lambda text: (len(text), text))
    with progress("Indexing the catalog by meaning", len(texts)) as advance:
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            scaled = np.rint(embedder.embed(batch) * _SCALE).clip(-127, 127).astype(np.int8)
            made = dict(zip(batch, map(bytes, scaled), strict=True))
            with catalog.writing() as database:
                # Another process may have replaced the listing meanwhile.
                database.executemany(
                    """REPLACE INTO vectors
                    SELECT number, ? FROM entries WHERE number = ? AND id = ?""",
                    ((made[text], *owner) for text in batch for owner in owners.get(text, ())),
                )
                database.executemany(
                    "REPLACE INTO word_vectors VALUES (?, ?)",
                    ((text, made[text]) for text in batch if text in new_words),
                )
            advance(len(batch))


def _load(database: sqlite3.Connection) -> Holdings:
    rows = database.execute(
        f"""SELECT number, address IS NOT NULL, {", ".join(_FACTS)}, id, grouping
        FROM entries ORDER BY number"""
    ).fetchall()
    table = np.array([row[:-2] for row in rows], np.float64).reshape(len(rows), len(_FACTS) + 2)
    facts = dict(zip(_FACTS, table.T[2:].copy(), strict=True))
    sides = [facts["nx"], facts["ny"], facts["nz"]]
    facts |= {"voxels": np.prod(sides, axis=0), "longest": np.max(sides, axis=0)}
    is_dated = facts["last_year"] > facts["first_year"]
    facts["timed"] = np.where(is_dated, 1, np.minimum(facts["times"] - 1, 1))
    is_first = np.zeros(len(rows), bool)
    is_first[np.unique([row[-2] for row in rows], return_index=True)[1]] = True
    vectors = [blob for (blob,) in database.execute("SELECT vector FROM vectors ORDER BY number")]
    is_whole = len(vectors) == len(rows) and not database.execute(_WORDS_WITHOUT_VECTORS).fetchone()
    word_vectors = dict(database.execute("SELECT word, vector FROM word_vectors"))
    spelled = {word for (word,) in database.execute("SELECT word FROM spellings")}
    return Holdings(
        index.mark(database, "revision"),
        table[:, 0].astype(np.int64),
        facts,
        is_first,
        table[:, 1] > 0,
        np.array([row[-1] for row in rows], object),
        _matrix(vectors) if is_whole else None,
        sorted(spelled | glossary.spellings()),
        list(word_vectors),
        _matrix(list(word_vectors.values())),
    )


def _matrix(blobs: list[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(blobs), np.int8).reshape(-1, WIDTH) * np.float32(1 / _SCALE)
