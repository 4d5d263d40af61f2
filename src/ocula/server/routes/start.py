"""Finding data, and the server's own settings."""

import hashlib
import secrets
import sys
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request
from fastapi.responses import FileResponse

import ocula
from ocula.analysis.budgets import memory_of
from ocula.catalog import overview
from ocula.catalog.database import Catalog
from ocula.server import choosing, folders, samples, uploads, viewing
from ocula.server.errors import Missing
from ocula.server.routes.common import Bench, binary, sent, while_wanted
from ocula.server.schemas.start import (
    Checks,
    Colormap,
    Datasets,
    Folder,
    Groups,
    Model,
    ModelChoice,
    ReferenceImage,
    Samples,
    Server,
    Upload,
)
from ocula.server.workers import errands

router = APIRouter(tags=["start"])
# These count what they receive themselves, to say what the limit is.
receiver = APIRouter(tags=["start"], max_body_size=sys.maxsize)
Length = Annotated[int | None, Header(alias="content-length", include_in_schema=False)]
_OCTETS = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_RAW_BODY = {"requestBody": {"required": True, "content": _OCTETS}}


@router.get("/server")
def get_server(bench: Bench) -> Server:
    return Server(
        version=ocula.__version__,
        folders=[*map(str, bench.served.folders)],
        upload_limit=uploads.UPLOAD_LIMIT,
        upload_suffixes=uploads.SUFFIXES,
        colormaps=[Colormap(name=n, colors=colors) for n, colors in viewing.colormaps().items()],
        memory=memory_of(bench.settings),
        transfer=bench.settings.transfer,
    )


@router.get("/samples")
def list_samples() -> Samples:
    return Samples(samples=samples.samples())


@router.get("/samples/{name}/thumbnail", **binary("image/webp"))
def get_sample_thumbnail(name: str) -> FileResponse:
    if name not in samples.EXAMPLES:
        raise Missing(f"There is no sample {name}.")
    return sent(samples.THUMBNAILS / f"{name}.webp", "image/webp")


@router.get("/folder")
def list_folder(bench: Bench, path: str | None = None) -> Folder:
    """Without a path, the first of the served folders."""
    return folders.listed(path, bench.served)


@receiver.post("/uploads", status_code=201, openapi_extra=_RAW_BODY)
async def upload_file(
    bench: Bench,
    request: Request,
    name: str,
    batch: Annotated[str | None, Query(pattern=uploads.BATCH)] = None,
    length: Length = None,
) -> Upload:
    """The body is the file. Files that belong together share a batch."""
    return await uploads.upload(request.stream(), length, name, batch, bench.places.uploads)


@receiver.post("/references", status_code=201, openapi_extra=_RAW_BODY)
async def upload_reference(bench: Bench, request: Request, length: Length = None) -> ReferenceImage:
    """The body is a picture to imitate."""
    path = bench.places.references / secrets.token_hex(16)
    await uploads.receive(request.stream(), length, path, uploads.REFERENCE_LIMIT)
    try:
        await bench.run(partial(errands.check_reference, path))
    except BaseException:
        path.unlink()
        raise
    return ReferenceImage(reference=path.name)


@router.get("/catalog/groups")
def list_groups(bench: Bench) -> Groups:
    facts, _ = overview.groups(Catalog(bench.settings.home))
    return Groups.model_validate(facts)


@router.get("/catalog/search")
async def search_catalog(
    bench: Bench,
    request: Request,
    text: str = "",
    group: str | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 24,
) -> Datasets:
    work = partial(errands.search_catalog, text, group, limit)
    found: Datasets = await while_wanted(request, bench.run(work, "catalog"))
    return found


@router.get("/previews", **binary("image/png"))
async def get_preview(bench: Bench, request: Request, source: str) -> FileResponse:
    """A small picture of any source, from a read of at most 4 MB."""
    path = bench.places.previews / hashlib.sha256(source.encode()).hexdigest()
    if not path.exists():
        await while_wanted(request, bench.preview(source, path))
    return sent(path, "image/png")


@router.get("/model")
def get_model(bench: Bench) -> Model:
    return choosing.chosen(bench.settings)


@router.put("/model")
def choose_model(bench: Bench, choice: ModelChoice) -> Model:
    """For all studies, until the server ends."""
    bench.settings = choosing.with_choice(bench.settings, choice)
    return choosing.chosen(bench.settings)


@router.post("/model/trial")
async def try_model(bench: Bench, request: Request, choice: ModelChoice) -> Checks:
    """Asks a model questions whose answers are known, and does not choose it."""
    work = partial(errands.try_model, choosing.with_choice(bench.settings, choice))
    checks: Checks = await while_wanted(request, bench.run(work, is_slow=True))
    return checks
