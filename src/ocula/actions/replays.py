"""What came of doing the same for other files."""

from functools import partial
from typing import Any

from ocula.actions.base import Action, Outcome
from ocula.analysis.measuring.tables import write_table
from ocula.analysis.workspace import Workspace
from ocula.state.base import State

__all__ = ["KeepReplay"]


class KeepReplay(Action):
    """Keep what came of doing the same for other files. `Study.replay` applies this."""

    examples = ("do the same for the other files", "same for run_*.vti")

    summary: str
    results: tuple[dict[str, Any], ...]
    rows: tuple[dict[str, Any], ...]
    """The table of measurements, which the study can go on to plot."""
    warnings: tuple[str, ...] = ()

    @classmethod
    def is_offered(cls, state: State, workspace: Workspace, /) -> bool:
        return False

    def apply(self, state: State, workspace: Workspace) -> Outcome:
        files: dict[str, Any] = {"measurements": partial(write_table, "measurements", self.rows)}
        return Outcome(state, self.summary, self.warnings, {"results": [*self.results]}, files)
