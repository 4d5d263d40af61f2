"""The web application: the API, the page, and failures put into words."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import ocula
from ocula.errors import OculaError, cause_of
from ocula.server.errors import STATUSES
from ocula.server.places import API
from ocula.server.routes import data, start, studies
from ocula.server.schemas.base import Failure
from ocula.server.workbench import Workbench

PAGE = Path(__file__).with_name("static")
_LARGEST_BODY = 2**21


def create_app(workbench: Workbench | None) -> FastAPI:
    """With no workbench it can only describe itself."""
    failure = {"model": Failure, "description": "A refusal or a failure"}
    app = FastAPI(
        title="Ocula",
        version=ocula.__version__,
        openapi_url=f"/{API}/openapi.json",
        max_body_size=_LARGEST_BODY,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        responses={"4XX": failure, "5XX": failure},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.workbench = workbench
    for router in (start.router, start.receiver, studies.router, data.router):
        app.include_router(router, prefix=f"/{API}")
    app.mount("/", StaticFiles(directory=PAGE, html=True, check_dir=False))
    for kind in (OculaError, HTTPException, RequestValidationError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _failed)
    return app


async def _failed(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        status, why = error.status_code, f"{error.detail.rstrip('.')}."
    elif isinstance(error, RequestValidationError):
        status, why = 422, _invalid(error)
    elif isinstance(error, ClientDisconnect):
        status, why = 400, "The request was cut short."
    else:
        status = STATUSES.get(type(error), 422) if isinstance(error, OculaError) else 500
        why = cause_of(error)
    return JSONResponse({"error": why.encode(errors="replace").decode()}, status)


def _invalid(error: RequestValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "union_tag_invalid":
        return f"There is no action {first['ctx']['tag'][:100]}."
    if first["type"] == "json_invalid":
        return "The body is not JSON."
    name = next(part for part in reversed(first["loc"]) if isinstance(part, str))
    problem = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return f"The {name.replace('_', ' ')} will not do: {problem[:1].lower()}{problem[1:]}."
