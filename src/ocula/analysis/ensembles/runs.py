"""The members of an ensemble: a folder's datasets, or the time steps of one source."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

from ocula.analysis.ensembles.parameters import Parameters, parameters_of
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, Refusal
from ocula.sources import Description, Field
from ocula.sources.names import suffix_of, visible_entries
from ocula.state.scene import Scene
from ocula.wording import listing, number, plural

Over = Literal["runs", "steps"]
_MOST_KINDS = 6
_MOST_TRIES = 20
_known: "WeakKeyDictionary[Workspace, dict[str | None, Runs]]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Run:
    name: str
    """Its file's path within the folder or, with no file of its own, its date or step."""
    source: str
    step: int | None = None
    """Its place in a time series."""
    has_own_file: bool = True


@dataclass(frozen=True)
class Runs:
    series: str | None
    members: tuple[Run, ...]
    samples: tuple[Description, ...]
    """Of one member of each kind: the open one's first, and then the commonest."""
    parameters: Parameters

    @property
    def noun(self) -> str:
        return "time step" if self.series else "run"

    @cached_property
    def fields(self) -> dict[str, Field]:
        fields: dict[str, Field] = {}
        for field in (field for sample in self.samples for field in sample.fields):
            fields.setdefault(field.name, field)
        return fields

    @cached_property
    def by_name(self) -> dict[str, Run]:
        return {run.name: run for run in self.members}

    def named(self, name: str) -> Run:
        """By its name, with or without its suffix, or by its own sub-folder."""
        if name in self.by_name:
            return self.by_name[name]
        fits = [run for run in self.members if name.casefold() in map(str.casefold, aliases(run))]
        if len(fits) != 1:
            problem = f"Several {self.noun}s are" if fits else f"No {self.noun} is"
            there = listing((run.name for run in fits or self.members), most=8)
            raise Refusal(f"{problem} named {name}; there are {there}.")
        return fits[0]

    def title(self, run: Run) -> str:
        """For people: a step is told by its number and time as well."""
        if run.step is None:
            return run.name
        own = f", {run.name}" * run.has_own_file
        return f"step {run.step} ({self.when(run)}{own})"

    def when(self, run: Run) -> str:
        time = self.parameters.of(run.name, "time")
        return time if isinstance(time, str) else f"t = {number(time or 0)}"

    def counted(self, some: Sequence[object]) -> str:
        return plural(len(some), self.noun)


def aliases(run: Run) -> set[str]:
    path = Path(run.name)
    stem = run.name.removesuffix(suffix_of(path)) if run.has_own_file else run.name
    return {run.name, stem, path.name, Path(stem).name, path.parts[0]}


def runs_of(scene: Scene, workspace: Workspace, over: Over | None = None) -> Runs:
    """Without `over`, those last spoken of, or else the steps of the open data if it has any."""
    if over is None and scene.ensemble:
        return _runs(scene.ensemble.series, scene, workspace)
    series = _open_series(scene, workspace)
    if series and over != "runs":
        return _runs(series, scene, workspace)
    paths = _datasets(workspace)
    if series and sum(suffix_of(path) == suffix_of(Path(series)) for path in paths) < 2:
        return _runs(series, scene, workspace)
    if len(paths) == 1 and _has_steps(str(paths[0]), scene, workspace):
        return _runs(str(paths[0]), scene, workspace)
    if len(paths) < 2:
        raise Refusal("That needs a folder of runs or a time series, and this is a single dataset.")
    return _runs(None, scene, workspace)


def has_runs(scene: Scene, workspace: Workspace) -> bool:
    """Whether the study is plainly of an ensemble, and not just of a file with neighbours."""
    if scene.ensemble or _open_series(scene, workspace):
        return True
    paths = _datasets(workspace)
    if scene.data is None:
        return bool(paths)
    return Counter(map(_kind, paths))[_kind(Path(scene.data.source))] > 1


def _datasets(workspace: Workspace) -> list[Path]:
    entries = workspace.collection.datasets if workspace.folder else []
    return [entry.path for entry in entries if entry.kind == "data"]


def _open_series(scene: Scene, workspace: Workspace) -> str | None:
    source = scene.data.source if scene.data else None
    return source if source and _has_steps(source, scene, workspace) else None


def _has_steps(source: str, scene: Scene, workspace: Workspace) -> bool:
    return source.lower().endswith(".pvd") or len(workspace.describe(scene, source).times) > 1


def _runs(series: str | None, scene: Scene, workspace: Workspace) -> Runs:
    known = _known.setdefault(workspace, {})
    is_stale = series in known and scene.data and scene.data.field not in known[series].fields
    if series not in known or is_stale:
        members, times = _steps(series, scene, workspace) if series else (_files(workspace), [])
        samples = _samples(members, scene, workspace)
        files = {run.name: Path(run.source) for run in members if run.has_own_file}
        parameters = parameters_of(files, workspace, is_series=bool(series))
        for run, time in zip(members, times, strict=False):
            parameters.add(run.name, {"step": run.step, "time": time})
        known[series] = Runs(series, tuple(members), samples, parameters)
    return known[series]


def _files(workspace: Workspace) -> list[Run]:
    """A run's folder that holds no data is a member too, so that it is reported."""
    folder, paths = workspace.collection.folder, _datasets(workspace)
    names = [path.relative_to(folder).as_posix() for path in paths if path != folder]
    used = {name.partition("/")[0] for name in names}
    kinds = {_kind(Path(name.partition("/")[0])) for name in names if "/" in name}
    others = (path for path in visible_entries(folder) if path.name not in used)
    names += [path.name for path in others if _kind(path) in kinds and path.is_dir()]
    return [Run(name, str(folder / name)) for name in sorted(names, key=_naturally)]


def _steps(series: str, scene: Scene, workspace: Workspace) -> tuple[list[Run], list[float | str]]:
    """The files of a .pvd are read by themselves, so that a damaged one spoils no other."""
    if series.lower().endswith(".pvd") and Path(series).is_file():
        from ocula.sources.formats.pvd import listed_steps

        with suppress(OSError, ValueError):
            listed = listed_steps(Path(series))
            names = [name.replace("\\", "/") for _, name in listed]
            if listed and len({time for time, _ in listed}) == len({*names}) == len(listed):
                runs = [Run(n, str(Path(series).parent / n), at) for at, n in enumerate(names)]
                return runs, [time for time, _ in listed]
    described = workspace.describe(scene, series)
    labels = described.time_labels
    are_dates = len({*labels}) == len(described.times) and re.match(r"\d{4}-\d\d", labels[0])
    times: list[float | str] = [*(labels if are_dates else described.times)]
    names = [labels[step] if are_dates else f"step {step}" for step in range(len(times))]
    return [Run(name, series, step, False) for step, name in enumerate(names)], times


def _samples(members: list[Run], scene: Scene, workspace: Workspace) -> tuple[Description, ...]:
    kinds: dict[str, list[str]] = {}
    for source in dict.fromkeys(run.source for run in members):
        kinds.setdefault(_kind(Path(source)), []).append(source)
    samples: list[Description] = []
    problems = []
    ranked = sorted(kinds.values(), key=len, reverse=True)
    for sources in sorted(ranked, key=lambda sources: not {*sources} & {*scene.sources}):
        for source in sources[:_MOST_TRIES] if len(samples) < _MOST_KINDS else ():
            try:
                # A workspace of its own lets go of a mesh, which is read whole to be described.
                own = workspace if source in scene.sources else Workspace(workspace.settings)
                samples.append(own.describe(scene, source))
                break
            except OculaError as error:
                problems.append(str(error))
    if not samples:
        raise Refusal(f"None of the runs can be read. {problems[0]}")
    return tuple(samples)


def _kind(path: Path) -> str:
    """What files share that differ only in their numbers."""
    return re.sub(r"\d+(?:[.p]\d+)?(?:e-?\d+)?", "0", path.name)


def _naturally(name: str) -> list[float | str]:
    parts = re.split(r"(\d+(?:\.\d+)?)", name.casefold())
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]
