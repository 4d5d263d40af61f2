"""The journal's format. A released step is never edited; a change is a new step."""

from ocula.store.database import Migrations

MIGRATIONS: Migrations = (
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
