"""VTK modules that passed their checks, each with every version that it has had."""

import json
import re
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ocula.errors import OculaError
from ocula.knowledge.recollections import Recollections
from ocula.knowledge.storage import opened, path_in, wording_of
from ocula.state.program import Parameters, Program
from ocula.store.database import now

_SIMILAR = 55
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
            for row in database.execute("SELECT * FROM versions ORDER BY id"):
                values = Program(code=row["code"], parameters=json.loads(row["parameters"]))
                own: dict[str, Any] = {
                    "parameters": values.parameters,
                    "is_edit": row["is_edit"] > 0,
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

    def keep(self, name: str, request: str, program: Program, edit_of: str | None = None) -> int:
        """`edit_of` is the code that it was made from."""
        versions = (version for own in self.modules().values() for version in own)
        module = next((one.module for one in versions if one.code == edit_of), secrets.token_hex(3))
        row = now(), module, name, request, bool(edit_of), program.code
        with opened(self._home) as database:
            statement = "INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
            return (
                database.execute(statement, (*row, json.dumps(program.parameters))).lastrowid or 0
            )

    def take_back(self, version: int) -> None:
        with opened(self._home) as database:
            database.execute("DELETE FROM versions WHERE id = ?", [version])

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

        best = (max(reversed(history), key=likeness) for history in self.modules().values())
        ranked = sorted(best, key=likeness, reverse=True)
        return [version for version in ranked if likeness(version) >= _SIMILAR][:most]


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _is_spelt(value: object, text: str) -> bool:
    if isinstance(value, str):
        return bool(text) and value.casefold() == text.casefold()
    is_number = type(value) in (int, float) and re.fullmatch(_NUMBER, text)
    return bool(is_number) and value == float(text)
