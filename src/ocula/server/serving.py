"""Running the server on loopback until it is told to end."""

import asyncio
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlencode

import uvicorn

from ocula import sources
from ocula.errors import OculaError
from ocula.models.endpoints import endpoint_for
from ocula.server import uploads
from ocula.server.access import Access, Gate
from ocula.server.app import PAGE, create_app
from ocula.server.schemas.start import Opening
from ocula.server.studies import is_path
from ocula.server.workbench import Workbench, served_folders
from ocula.settings import Settings

HOST, USUAL_PORT = "127.0.0.1", 8765


def serve(
    source: Opening | None,
    settings: Settings,
    *,
    access: Access,
    folders: Sequence[Path],
    port: int | None,
    workers: int,
    announce: Callable[[str, Sequence[Path]], None],
) -> None:
    """`announce` is given the page's whole URL, once it works, and the folders that are served."""
    if not (PAGE / "index.html").is_file():
        raise OculaError("This copy of Ocula has no built page; install it again with pip.")
    endpoint_for("planning", settings)
    folders = served_folders(source, folders)
    if source and is_path(source.source):
        source = source.model_copy(update={"source": sources.address_of(source.source)})
    temporary = TemporaryDirectory(prefix="ocula-serve-", ignore_cleanup_errors=True)
    with temporary as scratch, _listening(port) as listener:
        # asyncio sets this only on sockets that it made; without it each reply waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        workbench = Workbench(settings, folders, Path(scratch), workers)
        config = uvicorn.Config(
            Gate(create_app(workbench), access),
            log_level="warning",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        server = _Server(config, workbench)

        async def run() -> None:
            async with workbench.running():
                query = {"token": access.token}
                query |= {"study": await workbench.open(source)} if source else {}
                # Only now: the source may be an old upload, which its study has just named.
                uploads.sweep(workbench.places.uploads, workbench.archive.journal)
                address = f"http://{HOST}:{listener.getsockname()[1]}{quote(access.prefix)}/"
                announce(f"{address}?{urlencode(query)}", workbench.served.folders)
                await server.serve([listener])

        with suppress(KeyboardInterrupt):
            asyncio.run(run())


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, workbench: Workbench) -> None:
        super().__init__(config)
        self._workbench = workbench

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn waits for open requests, and a stream of events never ends by itself."""
        self._workbench.jobs.hang_up()
        await self._workbench.pool.close()
        await super().shutdown(sockets)


def _listening(port: int | None) -> socket.socket:
    """Without a port, the usual one or else any."""
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port), backlog=1024)
    except OSError as error:
        if port is None:
            return _listening(0)
        why = os.strerror(error.errno or 0)
        raise OculaError(f"Cannot listen on port {port}: {why}. --port names another.") from None
