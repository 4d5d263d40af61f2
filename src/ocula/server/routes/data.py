"""A study's data, pictures and files. None of these takes a turn."""

import hashlib
import json
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request
from fastapi.responses import FileResponse

from ocula.server import viewing
from ocula.server.errors import Missing
from ocula.server.notes import THUMBNAIL
from ocula.server.places import VIEW
from ocula.server.routes.common import Bench, StudyId, attachment, binary, sent, while_wanted
from ocula.server.schemas.commands import Apply, Digest
from ocula.server.schemas.data import About, Cells, Chart, Estimate
from ocula.server.workbench import Workbench
from ocula.server.workers import downloads, questions, turns

router = APIRouter(tags=["data"])
Number = Annotated[int, Path(ge=1, le=10**9)]
_ANY = "application/octet-stream"


async def _answer(
    bench: Workbench, request: Request, study: str, name: str, question: questions.Question
) -> FileResponse:
    path = await while_wanted(request, bench.answer(study, name, question))
    return sent(path, "image/png" if path.suffix == ".png" else "application/json")


@router.get("/studies/{study}/data", response_model=About)
async def describe_data(bench: Bench, request: Request, name: StudyId) -> FileResponse:
    return await _answer(bench, request, name, "about", questions.about)


@router.get("/studies/{study}/histogram", response_model=Chart)
async def get_histogram(
    bench: Bench,
    request: Request,
    name: StudyId,
    layer: Annotated[int | None, Query(ge=0, le=10**9)] = None,
    bins: Annotated[int, Query(ge=1, le=4096)] = 128,
) -> FileResponse:
    """Of the values that colour a layer; without one, of the data last chosen."""
    question = partial(questions.histogram, layer, bins)
    return await _answer(bench, request, name, f"histogram-{layer}-{bins}", question)


@router.post("/studies/{study}/estimate", response_model=Estimate)
async def estimate(bench: Bench, request: Request, name: StudyId, given: Apply) -> FileResponse:
    """What the view would read after these actions, which are not applied."""
    key = hashlib.sha256(ascii([action.call for action in given.typed]).encode()).hexdigest()
    question = partial(questions.estimate, given.typed)
    return await _answer(bench, request, name, f"estimate-{key}", question)


@router.get("/studies/{study}/table", response_model=Cells)
async def get_table(
    bench: Bench,
    request: Request,
    name: StudyId,
    limit: Annotated[int, Query(ge=1, le=5000)] = 200,
) -> FileResponse:
    """The first rows of what is plotted or, before any plot, of the data."""
    return await _answer(bench, request, name, f"table-{limit}", partial(questions.table, limit))


@router.get("/studies/{study}/view", response_model=viewing.View)
async def get_view(bench: Bench, request: Request, name: StudyId) -> FileResponse:
    """The scene for a browser to draw. It names arrays, which come apart."""
    return await _answer(bench, request, name, VIEW, questions.view)


@router.get("/studies/{study}/picture", **binary("image/png"))
async def get_picture(bench: Bench, request: Request, name: StudyId) -> FileResponse:
    """Of the present state, at its full size."""
    return await _answer(bench, request, name, "picture.png", questions.picture)


@router.get("/studies/{study}/downloads/{role}", **binary(_ANY))
async def download(
    bench: Bench, request: Request, name: StudyId, role: Annotated[str, Path(pattern=r"^\w+$")]
) -> FileResponse:
    work = bench.run(partial(downloads.download, role, name), name, role in downloads.REPLAYED)
    path, warnings = await while_wanted(request, work)
    response = attachment(path)
    if warnings:
        response.headers["ocula-warnings"] = json.dumps(warnings)
    return response


@router.get("/studies/{study}/turns/{number}/thumbnail", **binary("image/png"))
async def get_thumbnail(
    bench: Bench, request: Request, name: StudyId, number: Number
) -> FileResponse:
    path = bench.places.turn(name, number) / THUMBNAIL
    if not path.exists():
        await while_wanted(request, bench.run(partial(turns.draw_thumbnail, name, number), name))
    if not path.exists():
        raise Missing(f"Turn {number} has no picture.")
    return sent(path, "image/png", for_good=True)


@router.get("/studies/{study}/turns/{number}/files/{file}", **binary(_ANY))
def get_file(bench: Bench, name: StudyId, number: Number, file: str) -> FileResponse:
    return attachment(bench.archive.file(name, number, file), inline=True)


@router.get("/arrays/{digest}", **binary(_ANY))
def get_array(bench: Bench, digest: Digest) -> FileResponse:
    """One that a view names."""
    return sent(bench.places.contents / digest, _ANY, for_good=True)


@router.get("/glimpses/{digest}", **binary("image/png"))
def get_glimpse(bench: Bench, digest: Digest) -> FileResponse:
    """A picture that an event names."""
    return sent(bench.places.contents / digest, "image/png", for_good=True)
