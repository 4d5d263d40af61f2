"""The catalog's format. A released step is never edited; a change is a new step."""

from ocula.store.database import Migrations

MIGRATIONS: Migrations = (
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
