"""All that one server holds: its settings and folders, its workers, and the studies' jobs."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ocula import sources
from ocula.errors import OculaError
from ocula.server.jobs import Jobs
from ocula.server.places import Places
from ocula.server.schemas.start import Opening
from ocula.server.schemas.studies import Study
from ocula.server.studies import Archive, is_path
from ocula.server.workers import errands, questions, turns
from ocula.server.workers.messages import Context, Work
from ocula.server.workers.pool import Pool, Task
from ocula.server.workers.worker import Worker
from ocula.settings import Settings
from ocula.sources.addresses import is_url, remembered
from ocula.sources.fence import Fence
from ocula.sources.plugged import copies_folder
from ocula.sources.samples import samples_folder

_QUIET_SECONDS = 120
"""With no work for this long, the server counts as idle."""
_TICK = 1
_MOST_STUDIES = 64
"""Whose pictures and downloads stay on disk."""


def served_folders(source: Opening | None, given: Sequence[Path]) -> list[Path]:
    """The source's own and those given; with neither, the working folder."""
    for folder in given:
        if not folder.expanduser().is_dir():
            raise OculaError(f"There is no folder {folder}.")
    found = [folder.expanduser() for folder in given]
    if source and is_path(source.source):
        path = Path(sources.address_of(source.source))
        # A link that the user names is as good as given.
        found[:0] = [one if one.is_dir() else one.parent for one in (path, path.resolve())]
    return list(dict.fromkeys(folder.resolve() for folder in found or [Path.cwd()]))


class Workbench:
    def __init__(
        self, settings: Settings, folders: Sequence[Path], scratch: Path, workers: int
    ) -> None:
        self.settings, self.served = settings, Fence.around(folders)
        self.places = Places(settings.home, scratch)
        own = self.places.uploads, settings.home / "data", settings.cache / "remote"
        self.fence = Fence.around([*folders, *own, copies_folder(), samples_folder()])
        self.archive = Archive(self.places, self.fence)
        self.pool = Pool(workers, scratch, self._context)
        self.jobs = Jobs(self.pool, self.study)
        self.quiet_seconds: float = _QUIET_SECONDS
        self._recent: dict[str, None] = {}
        self._busy_at = time.monotonic()
        self._improver: Worker | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self.pool.warm_up()
        upkeep = asyncio.create_task(self._keep_up())
        try:
            yield
        finally:
            upkeep.cancel()
            await asyncio.gather(upkeep, self.pool.close(), return_exceptions=True)

    async def run(self, work: Work, study: str | None = None, is_slow: bool = False) -> Any:
        return await self.finished(Task(work, study, is_slow=is_slow))

    async def open(self, given: Opening) -> str:
        given = given.model_copy(update={"source": self._located(given.source)})
        task = Task(partial(turns.begin, given), is_slow=True)
        study: str = await self.finished(task)
        self.pool.assign(study, task.worker)
        return study

    async def preview(self, source: str, path: Path) -> None:
        await self.run(partial(errands.draw_preview, self._located(source), path), is_slow=True)

    async def study(self, name: str) -> Study:
        study, is_noted = await asyncio.to_thread(self.archive.study, name)
        if not is_noted:
            try:
                await self.run(partial(turns.note_standing, name), name)
                study, _ = await asyncio.to_thread(self.archive.study, name)
            except OculaError as error:
                study.problem = str(error)
        study.jobs = self.jobs.unfinished(name)
        self._touch(name)
        return study

    async def answer(self, study: str, name: str, question: questions.Question) -> Path:
        """`name` stands for the question, and the same question is not asked twice of a turn."""
        self._touch(study)
        count = await asyncio.to_thread(self.archive.journal.count, study)
        if (path := self.places.answers(study, count) / name).exists():
            return path
        return Path(await self.run(partial(questions.answer, question, name, study), study))

    def _located(self, source: str) -> str:
        """A relative path is within the first folder. A URL's password is held here."""
        if is_url(source.strip()):
            return sources.address_of(source)
        is_relative = is_path(source) and not source.startswith("~")
        return str(self.served.folders[0] / source) if is_relative else source

    async def finished(self, task: Task) -> Any:
        try:
            return await asyncio.shield(self.pool.submit(task).result)
        except asyncio.CancelledError:
            task.result.add_done_callback(lambda result: result.exception())
            # A question that has begun is left to finish: its answer is kept.
            if task.is_slow or not task.worker:
                self.pool.stop(task)
            raise

    def _context(self) -> Context:
        """Asked for as each piece of work starts, which is when idle work gives way."""
        self._busy_at = time.monotonic()
        if self._improver:
            self._improver.end()
        return Context(self.settings, self.places, self.fence, remembered())

    def _touch(self, study: str) -> None:
        self._recent.pop(study, None)
        self._recent[study] = None
        if len(self._recent) > _MOST_STUDIES:
            del self._recent[oldest := next(iter(self._recent))]
            if not self.jobs.unfinished(oldest):
                shutil.rmtree(self.places.study(oldest), ignore_errors=True)

    async def _keep_up(self) -> None:
        improved_at = -1.0
        while True:
            await asyncio.sleep(_TICK)
            self.pool.retire_idle()
            if not self.pool.is_idle:
                self._busy_at = time.monotonic()
            elif improved_at < self._busy_at < time.monotonic() - self.quiet_seconds:
                improved_at = self._busy_at
                await self._improve()

    async def _improve(self) -> None:
        """In a process of its own, which can be ended at any point and takes its memory along."""
        context = Context(self.settings, self.places, self.fence)
        self._improver = worker = Worker()
        try:
            with suppress(OculaError):
                await worker.start(self.places.scratch)
                await worker.run(context, errands.improve, lambda event: None)
        finally:
            self._improver = None
            await worker.ended()
