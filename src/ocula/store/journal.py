"""Studies and their turns, in SQLite. Each turn is one transaction."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ocula.errors import OculaError
from ocula.store.migrations import migrate

Json = dict[str, Any]
_WAIT_SECONDS = 30


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class StudyRecord:
    source: str
    folder: str | None
    kind: str
    start: Json
    """The state before the first turn."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    created: str = field(default_factory=_now)


@dataclass(frozen=True)
class TurnRecord:
    turn: Json
    """The request, the reply, and each action with its result."""
    state: Json
    place: int
    """The state's place among those that undo and redo move between."""
    kept: int
    """How many of those there are."""
    fingerprints: dict[str, str]
    versions: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)


class Journal:
    """It holds no connection, so threads and processes can share one folder."""

    def __init__(self, home: Path) -> None:
        self.path = home / "studies.sqlite"

    def append(self, study: StudyRecord, number: int, turn: TurnRecord) -> None:
        """A study is stored with its first turn."""
        with self._open() as database:
            if number == 1:
                database.execute(
                    "INSERT INTO studies VALUES (:id, :created, :source, :folder, :kind, :start)",
                    asdict(study) | {"start": json.dumps(study.start)},
                )
            try:
                row = study.id, number, _now(), json.dumps(vars(turn))
                database.execute("INSERT INTO turns VALUES (?, ?, ?, ?)", row)
            except sqlite3.IntegrityError as error:
                raise OculaError(
                    f"The study {study.id} was continued elsewhere meanwhile, so this turn was "
                    "not kept. Open the study again."
                ) from error

    def add_files(self, study: str, number: int, files: dict[str, str]) -> None:
        with self._open() as database:
            database.execute(
                "UPDATE turns SET record = json_patch(record, ?) WHERE study = ? AND number = ?",
                (json.dumps({"files": files}), study, number),
            )

    def study(self, name: str) -> StudyRecord:
        """By its id or the start of it; "last" is the one most recently worked on."""
        ids = [study["study"] for study in self.studies()]
        found = (
            ids[:1] if name == "last" else [i for i in ids if name and i.startswith(name.lower())]
        )
        if len(found) != 1:
            problem = f"Several studies start with {name}" if found else f"There is no study {name}"
            raise OculaError(f"{problem}; `ocula history` lists them.")
        with self._open() as database:
            row = dict(database.execute("SELECT * FROM studies WHERE id = ?", found).fetchone())
        return StudyRecord(**row | {"start": json.loads(row["start"])})

    def turns(self, study: str) -> list[TurnRecord]:
        with self._open() as database:
            query = "SELECT record FROM turns WHERE study = ? ORDER BY number"
            return [TurnRecord(**json.loads(row[0])) for row in database.execute(query, [study])]

    def studies(self) -> list[Json]:
        """The most recently worked on first."""
        query = """
            SELECT id AS study, source, kind, studies.created, last.created AS updated,
                number AS turns, json_extract(record, '$.turn.request') AS request
            FROM studies JOIN turns AS last ON last.study = id
            WHERE number = (SELECT max(number) FROM turns WHERE study = id)
            ORDER BY last.rowid DESC
        """
        with self._open() as database:
            return [dict(row) for row in database.execute(query)]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        # The default rollback journal, unlike WAL, is safe on a cluster's network file system.
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as database:
                database.row_factory = sqlite3.Row
                migrate(database)
                with database:
                    yield database
        except (OSError, sqlite3.Error) as error:
            raise OculaError(
                f"Cannot use the studies in {self.path}: {getattr(error, 'strerror', error)}. "
                "OCULA_HOME can name another folder."
            ) from error
