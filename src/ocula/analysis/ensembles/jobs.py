"""One task for each run, on Dask. Each answer is kept in the cache under its data's fingerprint."""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol
from uuid import uuid4

import numpy as np
import xxhash

from ocula.analysis.budgets import usual_transfer
from ocula.analysis.ensembles.measures import Answer
from ocula.analysis.ensembles.reading import NoSuchField, Subject, Values, admitted
from ocula.analysis.ensembles.runs import Run, Runs
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, cause_of
from ocula.progress import progress
from ocula.settings import Settings
from ocula.sources.addresses import is_url, with_secrets
from ocula.sources.reader import Reader
from ocula.state.scene import Correction, Scene
from ocula.state.selection import Selection

_VERSION = 1
"""Of what the tasks compute; a change leaves older answers unused."""
_MOST_THREADS = 4


class Task(Protocol):
    """Its `repr` says all that its answer depends on, other than the data."""

    def compute(self, values: Values) -> Answer: ...


@dataclass(frozen=True)
class Job:
    subject: Subject
    task: Task
    room: int
    """The bytes that the jobs of one process may hold together."""
    fingerprint: str = ""
    """Given where many jobs share a file, so that it is hashed once."""
    is_kept: bool = True

    def run(self) -> tuple[str, Answer] | OculaError:
        """The data's fingerprint and the answer, or why there is none."""
        try:
            with admitted(self.subject, self.room) as values:
                mark = self.fingerprint or values.source.fingerprint()
                kept = self._place(mark, values) if self.is_kept else None
                if (answer := _recalled(kept)) is None:
                    answer = self.task.compute(values) | {"caveat": values.caveat}
                    _keep(answer, kept)
                return mark, answer
        except Exception as error:
            # A new one, since a traceback would keep the run's values alive.
            return (NoSuchField if isinstance(error, NoSuchField) else OculaError)(cause_of(error))

    def _place(self, mark: str, values: Values) -> Path | None:
        """A store's fingerprint is only of its metadata, so its files' dates are added."""
        subject, path = self.subject, Path(self.subject.data.source)
        key = xxhash.xxh3_128(f"{_VERSION} {mark} {self.task!r} {values.steps!r}".encode())
        key.update(subject.data.model_dump_json(exclude={"source", "time"}).encode())
        key.update(subject.correction.model_dump_json().encode())
        if values.source.is_remote or not (isinstance(values.source, Reader) or path.is_dir()):
            return None
        for file in () if isinstance(values.source, Reader) else sorted(path.rglob("*")):
            key.update(ascii((file, file.stat().st_size, file.stat().st_mtime_ns)).encode())
        name = key.hexdigest()
        return subject.settings.cache / "runs" / name[:2] / f"{name}.json"


def _recalled(path: Path | None) -> Answer | None:
    """JSON, since NumPy's own format cannot be read by two threads at once in Python 3.11."""
    with suppress(OSError, ValueError, TypeError):
        return json.loads(path.read_bytes(), object_hook=_unpacked) if path else None
    return None


def _keep(answer: Answer, path: Path | None) -> None:
    """Whole or not at all. A cache that cannot be written costs only time."""
    with suppress(OSError):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{uuid4().hex}")
            draft.write_text(json.dumps(answer, default=_packed))
            draft.replace(path)


def _packed(values: Any) -> Any:
    if not np.ndim(values):
        return values.item()
    return {
        "bytes": b64encode(values.tobytes()).decode(),
        "dtype": values.dtype.str,
        "shape": values.shape,
    }


def _unpacked(kept: dict[str, Any]) -> Any:
    if kept.keys() != {"bytes", "dtype", "shape"}:
        return kept
    return np.frombuffer(b64decode(kept["bytes"]), kept["dtype"]).reshape(kept["shape"])


@dataclass
class Survey:
    """The runs that one action works on, and what became of each."""

    runs: Runs
    members: Sequence[Run]
    scene: Scene
    workspace: Workspace
    problems: dict[Run, OculaError] = field(default_factory=dict)
    fingerprints: dict[str, str] = field(default_factory=dict)
    caveats: set[str] = field(default_factory=set)

    @property
    def readable(self) -> list[Run]:
        return [run for run in self.members if run not in self.problems]

    @property
    def unreadable(self) -> dict[Run, OculaError]:
        """A file that lacks the field is no loss where another of its run's folder has it."""
        served = {Path(run.name).parent for run in self.readable} - {Path()}
        return {
            run: problem
            for run, problem in self.problems.items()
            if not (isinstance(problem, NoSuchField) and Path(run.name).parent in served)
        }

    @property
    def crop(self) -> Selection | None:
        """That of the open time series, which holds for each of its steps."""
        data = self.scene.data
        is_cropped = data and data.source == self.runs.series and (data.region or data.box)
        return data if is_cropped else None

    def subject(self, run: Run, name: str, component: int | None, time: int | None) -> Subject:
        """Without a `time`, all the steps of a run together."""
        scene, own = self.scene, self.workspace.settings
        step = time if run.step is None else 0 if run.has_own_file else run.step
        data = Selection(source=run.source, field=name, component=component, time=step or 0)
        if self.crop:
            data = data.but(region=self.crop.region, box=self.crop.box)
        transfer = scene.budget.transfer or own.transfer or usual_transfer(self.workspace.memory)
        # The models' keys stay on this machine.
        shared = own.model_dump(include={"cache", "cache_size", "offline"})
        return Subject(
            data,
            is_every_step=step is None,
            correction=scene.corrections.get(self.runs.series or run.source, Correction()),
            transfer=max(transfer // len(self.members), 1) if is_url(run.source) else None,
            settings=Settings(memory=self.workspace.memory, **shared),
            address=with_secrets(run.source),
        )

    def gather(
        self, task: Task, name: str, component: int | None, time: int | None, is_kept: bool = True
    ) -> dict[Run, Answer]:
        """Of the runs that can be read, in their order."""
        from ocula.runtime.cluster import runner

        runs, answers = self.readable, {}
        room = self.workspace.memory - self.workspace.held
        shared = {run.source for run in runs if not run.has_own_file}
        marks = {one: self.workspace.source(self.scene, one).fingerprint() for one in shared}
        jobs: Iterable[Job] = (
            Job(
                self.subject(run, name, component, time),
                task,
                room,
                marks.get(run.source, ""),
                is_kept,
            )
            for run in runs
        )
        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        fatal = OculaError("Each worker that read it died; their logs say why.")
        with (
            runner(self.workspace.settings.scheduler, threads, fatal) as results,
            progress(f"Reading {self.runs.counted(runs)}", len(runs)) as advance,
        ):
            for run, (_, result) in zip(runs, results(jobs), strict=True):
                if isinstance(result, OculaError):
                    self.problems[run] = result
                else:
                    self.fingerprints[run.source], answers[run] = result
                    self.caveats |= {answers[run]["caveat"]} - {""}
                advance(1)
        return answers
