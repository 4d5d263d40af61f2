"""Studies and their turns, in SQLite. Each turn is one transaction."""

import json
import secrets
import sqlite3
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ocula.errors import OculaError
from ocula.store.database import now, transaction
from ocula.store.migrations import MIGRATIONS

Json = dict[str, Any]


@dataclass(frozen=True)
class StudyRecord:
    source: str
    folder: str | None
    kind: str
    start: Json
    """The state before the first turn."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    created: str = field(default_factory=now)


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

    def begin(self, study: StudyRecord) -> None:
        """Store a study that has no turn yet."""
        with self._open() as database:
            _insert(database, study)

    def branch(self, study: StudyRecord, turns: int) -> StudyRecord:
        """A new study with the first turns of this one."""
        twig = StudyRecord(study.source, study.folder, study.kind, study.start)
        with self._open() as database:
            _insert(database, twig)
            database.execute(
                """INSERT INTO turns SELECT ?, number, ?, record FROM turns
                WHERE study = ? AND number <= ? ORDER BY number""",
                (twig.id, twig.created, study.id, turns),
            )
        return twig

    def append(self, study: StudyRecord, number: int, turn: TurnRecord) -> None:
        """A study is stored with its first turn, unless `begin` stored it before."""
        with self._open() as database:
            if number == 1:
                _insert(database, study)
            try:
                row = study.id, number, now(), json.dumps(vars(turn))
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
        if exact := self.find(name):
            return exact
        ids = [study["study"] for study in self.studies()]
        found = (
            ids[:1] if name == "last" else [i for i in ids if name and i.startswith(name.lower())]
        )
        if len(found) != 1:
            problem = f"Several studies start with {name}" if found else f"There is no study {name}"
            raise OculaError(f"{problem}; `ocula history` lists them.")
        return self.study(found[0])

    def find(self, study: str) -> StudyRecord | None:
        """By its whole id."""
        with self._open() as database:
            query = "SELECT * FROM studies WHERE id = ?"
            row = database.execute(query, [study.encode(errors="replace").decode()]).fetchone()
        return StudyRecord(**dict(row) | {"start": json.loads(row["start"])}) if row else None

    def count(self, study: str) -> int:
        """Of its turns."""
        with self._open() as database:
            query = "SELECT max(number) FROM turns WHERE study = ?"
            return database.execute(query, [study]).fetchone()[0] or 0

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

    def untouched(self) -> list[Json]:
        """The studies that have no turn yet, in the form of `studies`."""
        query = """
            SELECT id AS study, source, kind, created, created AS updated, 0 AS turns, '' AS request
            FROM studies WHERE id NOT IN (SELECT study FROM turns) ORDER BY rowid DESC
        """
        with self._open() as database:
            return [dict(row) for row in database.execute(query)]

    def last_turn(self) -> int:
        """A number that grows with every turn of any study."""
        with self._open() as database:
            return database.execute("SELECT max(rowid) FROM turns").fetchone()[0] or 0

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, MIGRATIONS, "studies")


def _insert(database: sqlite3.Connection, study: StudyRecord) -> None:
    database.execute(
        "INSERT OR IGNORE INTO studies VALUES (:id, :created, :source, :folder, :kind, :start)",
        asdict(study) | {"start": json.dumps(study.start)},
    )
