"""A SQLite file with a format version. No connection is held, so processes can share it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from ocula.errors import OculaError

Migrations = tuple[tuple[str, ...], ...]
"""The statements of each version. A released step is never edited; a change is a new step."""

_WAIT_SECONDS = 30


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def transaction(path: Path, migrations: Migrations, what: str) -> Iterator[sqlite3.Connection]:
    """`what` is the contents, in the plural, for messages."""
    # The default rollback journal, unlike WAL, is safe on a cluster's network file system.
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as database:
            database.row_factory = sqlite3.Row
            migrate(database, migrations, what)
            with database:
                yield database
    except (OSError, sqlite3.Error) as error:
        raise OculaError(
            f"Cannot use the {what} in {path}: {getattr(error, 'strerror', error)}. "
            "OCULA_HOME can name another folder."
        ) from error


def migrate(database: sqlite3.Connection, migrations: Migrations, what: str) -> None:
    def version() -> int:
        found: int = database.execute("PRAGMA user_version").fetchone()[0]
        if found > len(migrations):
            raise OculaError(f"These {what} were saved by a newer Ocula; upgrade to open them.")
        return found

    if version() == len(migrations):
        return
    with database:
        # Another process may be doing the same, so the version is read again under the lock.
        database.execute("BEGIN IMMEDIATE")
        for step in migrations[version() :]:
            for statement in step:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(migrations)}")
