"""VTK modules that passed their checks, each with every version that it has had."""

import json
import re
import secrets
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ocula.errors import OculaError
from ocula.knowledge.recollections import Recollections
from ocula.knowledge.storage import opened, path_in, wording_of
from ocula.state.program import Parameters, Program
from ocula.store.database import now

_SIMILAR = 55
_GIVE_UP = "UPDATE trials SET is_past_repair = 1 WHERE id = ?"
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"


@dataclass(frozen=True)
class Version:
    id: int
    created: str
    module: str
    name: str
    request: str
    is_edit: bool
    """Whether `request` asked for a change to the version before, rather than for all of it."""
    code: str
    parameters: Parameters
    trial: dict[str, Any] | None
    """What it was asked to do and on which data, as the agents wrote that down."""
    mark: str | None
    """Of the conditions under which it was last tested again."""
    failure: str | None
    """Why it is retired: it is then kept, but never offered."""
    is_past_repair: bool
    """Whether a model has tried, or has written the version that takes its place."""

    def rebound(self, request: str) -> Parameters | None:
        """The values, if `request` is this version's own with other numbers or names where its
        parameters stood. Any other difference, however slight, is another request."""
        pattern, names = "", []
        for piece in re.split(rf"((?<![\w.]){_NUMBER}(?!\.?\w)|\w+)", wording_of(self.request)):
            own = [name for name, value in self.parameters.items() if _is_spelt(value, piece)]
            if len(own) == 1 and own[0] not in names:
                names += own
                pattern += r"(\w+)" if isinstance(self.parameters[own[0]], str) else f"({_NUMBER})"
            else:
                pattern += re.escape(piece)
        if self.is_edit or not (found := re.fullmatch(pattern, wording_of(request))):
            return None
        values = dict(self.parameters)
        for name, text in zip(names, found.groups(), strict=True):
            if not _is_spelt(values[name], text):
                values[name] = text if isinstance(values[name], str) else _number(text)
        return values


class Library:
    def __init__(self, home: Path) -> None:
        self._home = home

    def modules(self) -> dict[str, list[Version]]:
        """Each one's versions, oldest first."""
        if not path_in(self._home).exists():
            return {}
        found: dict[str, list[Version]] = {}
        with opened(self._home) as database:
            for row in database.execute(
                "SELECT * FROM versions LEFT JOIN trials USING (id) ORDER BY id"
            ):
                values = Program(code=row["code"], parameters=json.loads(row["parameters"]))
                own: dict[str, Any] = {
                    "parameters": values.parameters,
                    "is_edit": row["is_edit"] > 0,
                    "trial": row["trial"] and json.loads(row["trial"]),
                    "is_past_repair": bool(row["is_past_repair"]),
                }
                version = Version(**dict(row) | own)
                found.setdefault(version.module, []).append(version)
        return found

    def history(self, module: str) -> list[Version]:
        """By its id, or the start of it."""
        found = [own for name, own in self.modules().items() if module and name.startswith(module)]
        if len(found) != 1:
            problem = "Several modules start with" if found else "There is no module"
            raise OculaError(f"{problem} {module}; `ocula modules list` shows them.")
        return found[0]

    def having(self, code: str | None) -> Version | None:
        versions = (version for own in self.modules().values() for version in own)
        return next((version for version in versions if version.code == code), None)

    def keep(
        self, name: str, request: str, program: Program, trial: dict[str, Any], edit_of: str | None
    ) -> int:
        """`edit_of` is the code that it was made from."""
        module = before.module if (before := self.having(edit_of)) else secrets.token_hex(3)
        with opened(self._home) as database:
            return _insert(database, (module, name, request, bool(edit_of)), program, trial)

    def keep_repair(self, old: Version, program: Program) -> None:
        with opened(self._home) as database:
            _insert(database, (old.module, old.name, old.request, old.is_edit), program, old.trial)
            database.execute(_GIVE_UP, [old.id])

    def judge(self, version: Version, mark: str, failure: str) -> None:
        """A failure retires it, with the remembered requests that would bring it back."""
        if failure:
            Recollections(self._home).forget_code(version.code)
        with opened(self._home) as database:
            statement = "UPDATE trials SET mark = ?, failure = ? WHERE id = ?"
            database.execute(statement, (mark, failure or None, version.id))

    def give_up(self, version: Version) -> None:
        with opened(self._home) as database:
            database.execute(_GIVE_UP, [version.id])

    def take_back(self, version: int) -> None:
        with opened(self._home) as database:
            database.execute("DELETE FROM versions WHERE id = ?", [version])
            database.execute("DELETE FROM trials WHERE id = ?", [version])

    def remove(self, module: str) -> list[Version]:
        """With the remembered requests that would bring it back. Studies keep their own copy."""
        history = self.history(module)
        for version in history:
            self.take_back(version.id)
            Recollections(self._home).forget_code(version.code)
        return history

    def candidates(self, request: str, most: int = 3) -> list[Version]:
        """Those with like words. That only proposes: "hide the slice" is like "show the slice"."""
        from rapidfuzz import fuzz, utils

        def likeness(version: Version) -> float:
            own = f"{version.name} {version.request}"
            return fuzz.token_set_ratio(request, own, processor=utils.default_process)

        in_use = ([one for one in own if not one.failure] for own in self.modules().values())
        best = (max(reversed(history), key=likeness) for history in in_use if history)
        ranked = sorted(best, key=likeness, reverse=True)
        return [version for version in ranked if likeness(version) >= _SIMILAR][:most]


def _insert(
    database: sqlite3.Connection, facts: tuple[str, str, str, bool], program: Program, trial: object
) -> int:
    row = now(), *facts, program.code, json.dumps(program.parameters)
    own = database.execute("INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    database.execute("INSERT INTO trials (id, trial) VALUES (?, ?)", (own, json.dumps(trial)))
    return own or 0


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _is_spelt(value: object, text: str) -> bool:
    if isinstance(value, str):
        return bool(text) and value.casefold() == text.casefold()
    is_number = type(value) in (int, float) and re.fullmatch(_NUMBER, text)
    return bool(is_number) and value == float(text)
