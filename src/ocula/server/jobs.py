"""Turns as jobs, and the streams of events that tell of them."""

import asyncio
import secrets
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from ocula.errors import OculaError
from ocula.server.errors import Missing, Stopped
from ocula.server.schemas.events import Event, JobEvent, StudyEvent
from ocula.server.schemas.studies import Job, JobKind, Study
from ocula.server.workers.messages import Work
from ocula.server.workers.pool import Pool, Task

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_MOST_EVENTS = 2000
"""Kept of one job, or waiting for one reader. A reader that far behind is cut off, to reconnect."""
_MOST_ENDED = 500


@dataclass
class _Live:
    job: Job
    task: Task
    events: deque[Event] = field(default_factory=lambda: deque(maxlen=_MOST_EVENTS))
    ending: asyncio.Task[None] | None = None


class Jobs:
    def __init__(self, pool: Pool, study: Callable[[str], Awaitable[Study]]) -> None:
        self._pool, self._study = pool, study
        self._live: dict[str, _Live] = {}
        self._ended: dict[str, Job] = {}
        self._readers: dict[str, set[asyncio.Queue[Event | None]]] = defaultdict(set)

    def unfinished(self, study: str) -> list[Job]:
        return [live.job for live in self._live.values() if live.job.study == study]

    def find(self, name: str) -> Job:
        if job := self._live[name].job if name in self._live else self._ended.get(name):
            return job
        raise Missing(f"There is no job {name}.")

    def start(self, study: str, kind: JobKind, request: str, work: Work) -> Job:
        job = Job(id=secrets.token_hex(6), study=study, kind=kind, request=request)
        live = _Live(job, Task(work, study, is_turn=True, is_slow=kind != "apply"))
        live.task.listen = lambda event: self._heard(live, event)
        live.task.on_start = lambda: self._change(live, status="running")
        self._pool.submit(live.task)
        self._live[job.id], live.ending = live, asyncio.create_task(self._end(live))
        self._publish(study, JobEvent(job=job))
        return job

    def stop(self, name: str) -> Job:
        if live := self._live.get(name):
            has_steps = any(event.type == "step" for event in live.events)
            self._pool.stop(live.task, gently=has_steps)
        return self.find(name)

    async def outcome(self, name: str) -> Job:
        if (live := self._live.get(name)) and live.ending:
            await asyncio.shield(live.ending)
            return live.job
        return self.find(name)

    async def events(self, study: str) -> AsyncIterator[Event]:
        """The study as it stands, its unfinished jobs so far, and then all that happens."""
        queue = asyncio.Queue[Event | None]()
        for live in self._live.values():
            for event in [JobEvent(job=live.job), *live.events] * (live.job.study == study):
                queue.put_nowait(event)
        self._readers[study].add(queue)
        try:
            first = await self._study(study)
            turns = len(first.turns)
            yield StudyEvent(study=first)
            while (next_one := await queue.get()) is not None:
                if isinstance(next_one, StudyEvent):
                    # They are made in threads, and one may overtake another.
                    if len(next_one.study.turns) < turns:
                        continue
                    turns = len(next_one.study.turns)
                yield next_one
        finally:
            self._readers[study].discard(queue)
            if not self._readers[study]:
                del self._readers[study]

    def hang_up(self) -> None:
        for queue in (queue for readers in self._readers.values() for queue in readers):
            queue.put_nowait(None)

    def _heard(self, live: _Live, told: dict[str, Any]) -> None:
        event = _EVENT.validate_python(told | {"type": told["event"], "job": live.job.id})
        if live.events and live.events[-1].type == event.type == "progress":
            live.events.pop()
        live.events.append(event)
        self._publish(live.job.study, event)

    def _change(self, live: _Live, **changes: Any) -> None:
        live.job = live.job.model_copy(update=changes)
        self._publish(live.job.study, JobEvent(job=live.job))

    async def _end(self, live: _Live) -> None:
        name, changes, number = live.job.id, dict[str, Any](status="done"), 0
        try:
            number = await live.task.result
        except Stopped:
            changes = {"status": "stopped"}
        except Exception as error:
            changes = {"status": "failed", "error": str(error)}
        try:
            # Even a job that was cut off may have got its turn into the journal.
            study = await self._study(live.job.study)
            study.jobs = [job for job in study.jobs if job.id != name]
            changes["turn"] = study.turns[number - 1] if number else None
            self._publish(study.study, StudyEvent(study=study))
        except OculaError as error:
            changes = {"status": "failed", "error": str(error)}
        finally:
            self._change(live, **changes)
            self._ended[name] = self._live.pop(name).job
            if len(self._ended) > _MOST_ENDED:
                del self._ended[next(iter(self._ended))]

    def _publish(self, study: str, event: Event) -> None:
        for queue in self._readers.get(study, ()):
            if (behind := queue.qsize() - 2 * _MOST_EVENTS) <= 0:
                queue.put_nowait(event if behind else None)
