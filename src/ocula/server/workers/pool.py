"""A bounded queue of work for a bounded number of workers."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ocula.analysis.budgets import memory_of
from ocula.errors import OculaError
from ocula.server.errors import Busy, Stopped
from ocula.server.workers.messages import Context, Work
from ocula.server.workers.worker import Absent, Listener, Worker

MOST_WAITING = 256
MOST_WAITING_TURNS = 32
"""Of one study."""
_PATIENCE = 2.0
"""Seconds for which a question waits for its study's own worker, before it goes to another."""
_IDLE_SECONDS = 300
_OVERHEAD = 2**30
"""What a worker may hold beyond the memory budget: libraries, surfaces and pictures."""
_REMEMBERED = 6


@dataclass(eq=False)
class Task:
    work: Work
    study: str | None = None
    is_turn: bool = False
    """A study's turns are taken one at a time, in order."""
    is_slow: bool = False
    """These never have every worker, so that edits and questions get through."""
    listen: Listener = lambda event: None
    on_start: Callable[[], None] = lambda: None
    result: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    worker: Worker | None = None
    started: float = 0


class Pool:
    def __init__(self, size: int, scratch: Path, context: Callable[[], Context]) -> None:
        self._size, self._scratch, self._context = size, scratch, context
        self._waiting: list[Task] = []
        self._running: list[Task] = []
        self._free: list[Worker] = []
        self._starting: list[Worker] = []
        self._chores: set[asyncio.Task[None]] = set()

    @property
    def is_idle(self) -> bool:
        return not (self._waiting or self._running)

    def submit(self, task: Task) -> Task:
        turns = sum(one.is_turn and one.study == task.study for one in self._waiting)
        if len(self._waiting) >= MOST_WAITING or (task.is_turn and turns >= MOST_WAITING_TURNS):
            raise Busy("Too much is waiting already, so this was not taken on. Try again soon.")
        self._waiting.append(task)
        self._dispatch()
        return task

    def stop(self, task: Task, gently: bool = False) -> None:
        if task in self._waiting:
            self._waiting.remove(task)
            task.result.set_exception(Stopped("Stopped."))
        elif task.worker and task in self._running:
            task.worker.stop(gently)

    def warm_up(self) -> None:
        self._hire()

    def retire_idle(self) -> None:
        """All but one, which answers the next request at once."""
        for worker in self._free[:-1]:
            if time.monotonic() - worker.idle_since > _IDLE_SECONDS:
                self._free.remove(worker)
                self._spawn(worker.ended())

    async def close(self) -> None:
        self._size = 0
        for task in list(self._waiting):
            self.stop(task)
        for worker in [*self._starting, *(task.worker for task in self._running if task.worker)]:
            worker.end()
        await asyncio.gather(*self._chores)
        await asyncio.gather(*(worker.ended() for worker in self._free))

    def _dispatch(self) -> None:
        self._free = [worker for worker in self._free if worker.is_alive]
        unserved: list[Task] = []
        for task in self._in_order():
            if not self._may_start(task, unserved):
                continue
            if not self._free:
                unserved.append(task)
                continue
            own = [worker for worker in self._free if task.study in worker.studies]
            task.worker, task.started = (own or self._free)[-1], time.monotonic()
            self._free.remove(task.worker)
            self._waiting.remove(task)
            self._running.append(task)
            self._spawn(self._run(task, task.worker))
        room = self._size - len(self._running) - len(self._free)
        for _ in range(min(len(unserved), room) - len(self._starting)):
            self._hire()

    def _in_order(self) -> list[Task]:
        """Of each study's turns, only the first; and its questions go before that, so that each
        state can be seen."""
        firsts: dict[str | None, Task] = {}
        for task in self._waiting:
            if task.is_turn:
                firsts.setdefault(task.study, task)
        asked = {task.study for task in self._waiting if not task.is_turn}
        tasks = [t for t in self._waiting if not t.is_turn or firsts[t.study] is t]
        return sorted(tasks, key=lambda task: task.is_turn and task.study in asked)

    def _may_start(self, task: Task, unserved: list[Task]) -> bool:
        ahead = [*self._running, *unserved]
        if task.is_slow and sum(one.is_slow for one in ahead) >= max(self._size - 1, 1):
            return False
        own = [one for one in ahead if task.study and one.study == task.study]
        if task.is_turn:
            return not any(one.is_turn or not _is_long(one) for one in own)
        return all(map(_is_long, own))

    async def _run(self, task: Task, worker: Worker) -> None:
        again = asyncio.get_running_loop().call_later(_PATIENCE + 0.01, self._dispatch)
        context = self._context()
        task.on_start()
        try:
            task.result.set_result(await worker.run(context, task.work, task.listen))
        except Absent:
            task.worker = None
            self._waiting.insert(0, task)
        except OculaError as error:
            task.result.set_exception(error)
        except Exception as error:
            worker.end()
            task.result.set_exception(error)
        again.cancel()
        self._running.remove(task)
        if worker.is_alive and worker.memory < memory_of(context.settings) + _OVERHEAD:
            self._free.append(worker)
            self.assign(task.study, worker)
        else:
            self._spawn(worker.ended())
        self._dispatch()

    def assign(self, study: str | None, worker: Worker | None) -> None:
        """The study's next work goes to this worker, if it is free then."""
        if study and worker:
            for other in self._free:
                other.studies = [one for one in other.studies if one != study]
            worker.studies = [*worker.studies, study][-_REMEMBERED:]

    def _hire(self) -> None:
        self._starting.append(worker := Worker())
        self._spawn(self._started(worker))

    async def _started(self, worker: Worker) -> None:
        try:
            await worker.start(self._scratch)
            self._free.insert(0, worker)
        except (OculaError, OSError) as error:
            # Otherwise workers would be started, and fail, for ever.
            if self._waiting:
                why = OculaError(f"Could not start a worker. {error}")
                self._waiting.pop(0).result.set_exception(why)
        self._starting.remove(worker)
        self._dispatch()

    def _spawn(self, chore: Coroutine[Any, Any, None]) -> None:
        self._chores.add(running := asyncio.create_task(chore))
        running.add_done_callback(self._chores.discard)


def _is_long(task: Task) -> bool:
    return task.worker is not None and time.monotonic() - task.started > _PATIENCE
