"""Answering one client on standard input and output, until it hangs up."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ocula.errors import OculaError
from ocula.mcp.tools import create_server
from ocula.models.endpoints import endpoint_for
from ocula.server.workbench import Workbench, served_folders
from ocula.settings import Settings

_WORKERS = 3


def serve(settings: Settings, given: Sequence[Path]) -> None:
    endpoint_for("planning", settings)
    folders = served_folders(None, given)
    if not given and folders[0] == folders[0].parent:
        # Some clients start their servers there.
        raise OculaError("Name the folder of your data, as in `ocula mcp --folder ~/data`.")
    with TemporaryDirectory(prefix="ocula-mcp-", ignore_cleanup_errors=True) as scratch:
        bench = Workbench(settings, folders, Path(scratch), _WORKERS)
        # A client keeps its servers all day, used or not, so idle time is no time for chores.
        bench.quiet_seconds = math.inf

        async def run() -> None:
            async with bench.running():
                await create_server(bench).run_stdio_async()

        with suppress(KeyboardInterrupt):
            asyncio.run(run())
