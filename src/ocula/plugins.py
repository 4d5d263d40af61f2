"""What a package builds on to add an action or a figure recipe; see docs/extending.md."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import dedent
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ocula.actions.base import Action, Outcome
from ocula.actions.figure.edit import Edit
from ocula.actions.figure.generated import PlotScript
from ocula.actions.generated import in_words
from ocula.actions.plugged import definitions
from ocula.actions.reference import Column, is_column
from ocula.actions.scene.base import OnData
from ocula.analysis.workspace import Workspace
from ocula.entry_points import said
from ocula.errors import OculaError, Refusal
from ocula.state.figure import Figure
from ocula.state.scene import Scene

__all__ = ["Column", "Recipe", "Refusal", "Result", "TableAction", "Volume", "VolumeAction"]


@dataclass(frozen=True)
class Volume:
    """One field at one time, as cropped, and as finely as the budget allows."""

    name: str
    units: str
    values: NDArray[Any]
    """Indexed z, y, x, and read-only. Missing values are NaN, and a vector is its magnitude."""
    spacing: tuple[float, float, float]
    """Along x, y and z."""
    length_units: str
    position: Callable[[ArrayLike], NDArray[np.float64]]
    """From an index of `values` (z, y, x) to world coordinates (x, y, z)."""


@dataclass(frozen=True)
class Result:
    says: str
    """What was done or found, in sentences for the reply."""
    values: Mapping[str, Any] = field(default_factory=dict)
    actions: Sequence[Action] = ()
    """Of `ocula.actions`, which are then applied in order."""
    table: pd.DataFrame | None = None
    """It is written beside the picture, and the study can go on to plot it."""
    warnings: Sequence[str] = ()


class VolumeAction(OnData):
    """Subclasses have typed fields, a docstring, `words` and `run`."""

    is_plugged = True

    def run(self, volume: Volume) -> Result:
        raise NotImplementedError

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data = self.select(scene, workspace)
        block = workspace.load(scene, data)
        if (grid := block.grid) is None:
            raise Refusal(f"{type(self).__name__} needs a volume on a grid, and this is a mesh.")
        (values := block.values.view()).flags.writeable = False
        volume = Volume(
            block.short_name, block.field.units, values, grid.spacing, block.length_units,
            lambda index: grid.to_world(np.flip(index, axis=-1)),
        )  # fmt: skip
        with _blaming(self):
            result = self.run(volume)
            start = scene.but(data=data) if result.actions else scene
            return _outcome(self, result, start, workspace)


class _OnTable(Action):
    applies_to = Figure
    is_plugged = True

    def _spelt(self, edit: Edit) -> dict[str, Any]:
        """Its parameters, with the table's own names for columns."""
        schemas = self.model_json_schema()["properties"]
        return {
            name: edit.column(value) if value and is_column(schemas.get(name, {})) else value
            for name, value in self
        }


class TableAction(_OnTable):
    """Subclasses have typed fields, a docstring, `words` and `run`."""

    def run(self, table: pd.DataFrame) -> Result:
        raise NotImplementedError

    def apply(self, figure: Figure, workspace: Workspace) -> Outcome:
        edit = Edit(figure, workspace)
        spelt, table = self.model_copy(update=self._spelt(edit)), edit.data.frame.copy(deep=False)
        with _blaming(self):
            outcome = _outcome(self, spelt.run(table), figure, workspace)
        return replace(outcome, says=" ".join([outcome.says, *edit.notes]))


class Recipe(_OnTable):
    """Subclasses have typed fields, a docstring, `words` and `code`."""

    code: ClassVar[str]
    """R, which finds the table in `data` and the fields in `params`, and leaves a ggplot in `p`."""

    def apply(self, figure: Figure, workspace: Workspace) -> Outcome:
        edit = Edit(figure, workspace)
        values = {name: own for name, own in self._spelt(edit).items() if own is not None}
        plot = self.words[0] + f", with {in_words(values)}" * bool(values)
        with _blaming(self):
            PlotScript(code=dedent(self.code), values=values, plan=(plot,)).change(edit)
        assert edit.figure.program
        edit.figure = edit.figure.but(program=edit.figure.program.but(plugin=_package(self)))
        return edit.finish(f"Drew a {self.words[0]}, by the plugin {_package(self)}.")


def _package(action: Action) -> str:
    plugin = definitions().get(type(action))
    return plugin.package if plugin else type(action).__module__


@contextmanager
def _blaming(action: Action) -> Iterator[None]:
    try:
        yield
    except OculaError:
        raise
    except (Exception, SystemExit) as error:
        raise OculaError(
            f"The action {action.action} of the plugin {_package(action)} failed: {said(error)}."
        ) from error


def _outcome(action: Action, result: Result, state: Any, workspace: Workspace) -> Outcome:
    """The journal keeps the plugin's action alone, so a replay works these out again."""
    outcomes = []
    for one in result.actions:
        if not isinstance(state, one.applies_to) or type(one).apply is Action.apply:
            raise TypeError(f"it cannot lead to {type(one).__name__}")
        outcomes.append(one.settled(state, workspace).apply(state, workspace))
        state = outcomes[-1].state
    values = {name: own for one in outcomes for name, own in one.values.items()}
    values |= json.loads(json.dumps(dict(result.values), default=lambda own: own.tolist()))
    files = {role: write for one in outcomes for role, write in one.files.items()}
    if result.table is not None:
        text = result.table.to_csv(index=any(result.table.index.names))

        def write_table(folder: Path) -> Path:
            (path := folder / f"{action.action}.csv").write_text(text, "utf-8", newline="")
            return path

        files["table"] = write_table
    says = " ".join([result.says, *(one.says for one in outcomes)])
    warnings = [*map(str, result.warnings), *(own for one in outcomes for own in one.warnings)]
    return Outcome(state, says, warnings, values, files)
