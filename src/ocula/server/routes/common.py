"""What routes share."""

import asyncio
from collections.abc import Awaitable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from fastapi.responses import FileResponse

from ocula.server.access import FOR_GOOD
from ocula.server.errors import Missing, Stopped
from ocula.server.workbench import Workbench

T = TypeVar("T")
# A report or an SVG is shown as a stranger's page would be: with no script and no cookie.
_INERT = {"content-security-policy": "sandbox; default-src 'none'; img-src data:; "
          "style-src 'unsafe-inline'"}  # fmt: skip


async def _workbench(request: Request) -> Workbench:
    found: Workbench = request.app.state.workbench
    return found


Bench = Annotated[Workbench, Depends(_workbench)]


def _known(study: str, bench: Bench) -> str:
    return bench.archive.record(study).id


StudyId = Annotated[str, Depends(_known)]


def binary(media_type: str) -> dict[str, Any]:
    """The arguments of a route that gives a file."""
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {"response_class": FileResponse, "responses": {200: {"content": content}}}


def sent(path: Path | None, media_type: str, for_good: bool = False) -> FileResponse:
    if not (path and path.is_file()):
        raise Missing("That file is not there any more.")
    return FileResponse(path, media_type=media_type, headers=FOR_GOOD if for_good else None)


def attachment(path: Path, inline: bool = False) -> FileResponse:
    if not path.is_file():
        raise Missing(f"{path.name} is not there any more.")
    way = "inline" if inline else "attachment"
    return FileResponse(path, filename=path.name, content_disposition_type=way, headers=_INERT)


async def while_wanted(request: Request, work: Awaitable[T]) -> T:
    """Given up when the client goes away. The request's body must have been read."""

    async def gone() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    task, watch = asyncio.ensure_future(work), asyncio.create_task(gone())
    try:
        await asyncio.wait([task, watch], return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            return task.result()
        raise Stopped("Stopped.")
    finally:
        task.cancel()
        watch.cancel()
