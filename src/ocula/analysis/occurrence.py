"""The runs beside a dataset, or its time steps, and how much of each an isosurface encloses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.statistics import Statistics, statistics
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, Refusal
from ocula.sources.base import Field
from ocula.state.scene import Scene
from ocula.state.selection import Selection
from ocula.wording import byte_size

Across = Literal["runs", "time"]
_MOST_VOLUMES = 500
_MOST_BYTES = 2**35


@dataclass(frozen=True)
class Run:
    name: str
    steps: tuple[Selection, ...]
    field: Field


def runs_of(
    scene: Scene, workspace: Workspace, like: Selection | None, across: Across
) -> tuple[dict[str, Run], dict[str, str]]:
    """Those that open, each with the field of `like` or else its first; and why others do not.
    A series that is alone in its folder stands for the runs."""
    entries = [] if across == "time" or not workspace.folder else workspace.collection.datasets
    paths = {entry.name: str(entry.path) for entry in entries if entry.kind == "data"}
    runs, unread = {}, {}
    if len(paths) < 2:
        source = like.source if like else next(iter(paths.values()), None) or scene.chosen.source
        runs = _steps_of(_run("", source, like, scene, workspace), scene, workspace, across)
    else:
        _require_few(len(paths), 0)
        for name, path in paths.items():
            try:
                runs[name] = _run(name, path, like, scene, workspace)
            except OculaError as error:
                unread[name] = str(error)
    sizes = (len(r.steps) * r.field.samples * r.field.sample_bytes for r in runs.values())
    _require_few(sum(len(run.steps) for run in runs.values()), sum(sizes))
    return runs, unread


def enclosed(block: Block, value: float, is_below: bool) -> Statistics | None:
    """Of what lies beyond the value; None where the field does not reach it."""
    beyond = np.less if is_below else np.greater
    return statistics(block, lambda rows: beyond(block.values[rows], value))


def _run(name: str, source: str, like: Selection | None, scene: Scene, workspace: Workspace) -> Run:
    description = workspace.describe(scene, source)
    alike = (f for f in description.fields if like and f.name.casefold() == like.field.casefold())
    field = next(alike, description.fields[0])
    has_component = like and like.component is not None and like.component < field.components > 1
    data = Selection(source=source, field=field.name)
    data = data.but(component=like.component) if like and has_component else data
    return Run(name, tuple(data.but(time=t) for t in range(len(description.times))), field)


def _steps_of(series: Run, scene: Scene, workspace: Workspace, across: Across) -> dict[str, Run]:
    """Each is named by its file, where it has one to itself."""
    source = workspace.source(scene, series.steps[0].source)
    description = source.describe()
    if len(series.steps) < 2:
        others = ", and there are no other datasets beside it" * (across == "runs")
        raise Refusal(f"{description.name} has only one time step{others}.")
    _require_few(len(series.steps), 0)
    files = [Path(source.pyvista_file(s.field, s.time) or "").name for s in series.steps]
    is_filed = len(set(files) - {""}) == len(files)
    names = files if is_filed else [description.time_label(step.time) for step in series.steps]
    pairs = zip(names, series.steps, strict=True)
    return {name: Run(name, (step,), series.field) for name, step in pairs}


def _require_few(volumes: int, size: int) -> None:
    if volumes > _MOST_VOLUMES or size > _MOST_BYTES:
        raise Refusal(
            f"That is too much to search: the limit is {_MOST_VOLUMES} volumes, counting each time "
            f"step, and {byte_size(_MOST_BYTES)}. Put the runs that matter in another folder."
        )
