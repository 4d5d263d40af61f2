"""The actions that a model found for a request, kept for the same words on like data."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ocula.analysis.workspace import Workspace
from ocula.knowledge.storage import opened, path_in, wording_of
from ocula.state.scene import Scene
from ocula.store.database import now

_LIKE_RANGE = 0.2
"""How far either end of the values may move, as a share of their span."""


@dataclass(frozen=True)
class Situation:
    """What the meaning of a request can turn on: the kind of data, and what is drawn."""

    key: str
    low: float | None = None
    high: float | None = None

    def has_like_values(self, low: float | None, high: float | None) -> bool:
        if self.low is None or self.high is None or low is None or high is None:
            return (self.low, self.high) == (low, high)
        return max(abs(self.low - low), abs(self.high - high)) <= _LIKE_RANGE * (high - low)


@dataclass(frozen=True)
class Recollection:
    id: int
    actions: list[dict[str, Any]]


def situation_of(state: Any, workspace: Workspace) -> Situation:
    if not isinstance(state, Scene):
        columns = [(c.name, c.type) for c in workspace.table(state.source, state.sheet).columns]
        recipe = state.intent.recipe and state.intent.recipe.kind
        code = state.program and state.program.code
        return Situation(json.dumps([sorted(columns), recipe, state.intent.mapping, code]))
    if state.data is None:
        return Situation(str(workspace.folder))
    block = workspace.load(state, state.data)
    fields = [(f.name, f.units) for f in workspace.describe(state, state.data.source).fields]
    layers = [
        (one.id, one.kind, one.data.field, one.kind == "module" and one.program.code)
        for one in state.layers
    ]
    key = json.dumps([fields, block.name, sorted(block.field.labels.items()), layers, state.focus])
    summary = block.summary
    return Situation(key) if summary.empty else Situation(key, summary.min, summary.max)


class Recollections:
    def __init__(self, home: Path) -> None:
        self._home = home

    def knows(self, request: str) -> bool:
        """On any data. It is quicker to ask this first, since a situation reads the values."""
        return path_in(self._home).exists() and bool(self._rows(request))

    def recall(self, request: str, situation: Situation) -> Recollection | None:
        for row in self._rows(request):
            is_like = situation.has_like_values(row["low"], row["high"])
            if row["situation"] == situation.key and is_like:
                return Recollection(row["id"], json.loads(row["actions"]))
        return None

    def remember(self, request: str, situation: Situation, actions: list[dict[str, Any]]) -> int:
        while older := self.recall(request, situation):
            self.forget(older.id)
        row = now(), wording_of(request), situation.key, situation.low, situation.high
        with opened(self._home) as database:
            statement = "INSERT INTO recollections VALUES (NULL, ?, ?, ?, ?, ?, ?)"
            return database.execute(statement, (*row, json.dumps(actions))).lastrowid or 0

    def forget(self, recollection: int) -> None:
        with opened(self._home) as database:
            database.execute("DELETE FROM recollections WHERE id = ?", [recollection])

    def forget_code(self, code: str) -> None:
        with opened(self._home) as database:
            statement = "DELETE FROM recollections WHERE instr(actions, ?)"
            database.execute(statement, [json.dumps(code)])

    def _rows(self, request: str) -> list[Any]:
        with opened(self._home) as database:
            query = "SELECT * FROM recollections WHERE request = ? ORDER BY id DESC"
            return database.execute(query, [wording_of(request)]).fetchall()
