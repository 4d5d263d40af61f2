"""Studies, and the jobs that take their turns."""

import asyncio
from collections.abc import AsyncIterable
from functools import partial

from fastapi import APIRouter, Request
from fastapi.sse import EventSourceResponse

from ocula.server.errors import Missing
from ocula.server.routes.common import Bench, StudyId, while_wanted
from ocula.server.schemas.commands import Apply, Ask, Branch, Explore
from ocula.server.schemas.events import Event
from ocula.server.schemas.start import Opening
from ocula.server.schemas.studies import Job, Studies, Study
from ocula.server.workbench import Workbench
from ocula.server.workers import turns
from ocula.sources.addresses import redacted

router = APIRouter(tags=["studies"])


@router.get("/studies")
def list_studies(bench: Bench) -> Studies:
    return Studies(studies=bench.archive.summaries())


@router.post("/studies", status_code=201)
async def open_study(bench: Bench, request: Request, given: Opening) -> Study:
    return await bench.study(await while_wanted(request, bench.open(given)))


@router.get("/studies/{study}")
async def get_study(bench: Bench, name: StudyId) -> Study:
    return await bench.study(name)


@router.post("/studies/{study}/branch", status_code=201)
async def branch_study(bench: Bench, name: StudyId, given: Branch) -> Study:
    """A new study, with this one's turns up to the one given."""
    return await bench.study(await asyncio.to_thread(bench.archive.branch, name, given.turn))


@router.get("/studies/{study}/events", response_class=EventSourceResponse)
async def follow_study(bench: Bench, name: StudyId) -> AsyncIterable[Event]:
    """The study as it stands, its unfinished jobs so far, and then all that happens."""
    async for event in bench.jobs.events(name):
        yield event


@router.post("/studies/{study}/ask", status_code=202)
async def ask(bench: Bench, name: StudyId, given: Ask, wait: bool = False) -> Job:
    """A study's jobs run in the order sent. With `wait`, the answer comes when this one ends."""
    like = bench.places.references / given.like if given.like else None
    if like and not like.exists():
        raise Missing("That reference is not there any more; send the picture again.")
    request = redacted(given.request)
    job = bench.jobs.start(name, "ask", request, partial(turns.ask, request, like, name))
    return await _reported(bench, job, wait)


@router.post("/studies/{study}/apply", status_code=202)
async def apply(bench: Bench, name: StudyId, given: Apply, wait: bool = False) -> Job:
    request = ", ".join(action.call for action in given.typed)
    job = bench.jobs.start(name, "apply", request, partial(turns.apply, given.typed, name))
    return await _reported(bench, job, wait)


@router.post("/studies/{study}/explore", status_code=202)
async def explore(bench: Bench, name: StudyId, given: Explore, wait: bool = False) -> Job:
    objective = redacted(given.objective)
    work = partial(turns.explore, objective, given.steps, name)
    return await _reported(bench, bench.jobs.start(name, "explore", objective, work), wait)


@router.get("/jobs/{job}")
async def get_job(bench: Bench, job: str, wait: bool = False) -> Job:
    return await _reported(bench, bench.jobs.find(job), wait)


@router.post("/jobs/{job}/stop")
async def stop_job(bench: Bench, job: str, wait: bool = False) -> Job:
    """A stopped exploration keeps its findings so far. Any other job leaves no turn."""
    return await _reported(bench, bench.jobs.stop(job), wait)


async def _reported(bench: Workbench, job: Job, wait: bool) -> Job:
    return await bench.jobs.outcome(job.id) if wait else job
