"""`ocula serve`."""

import os
import re
import secrets
import signal
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from ocula.cli import options, output
from ocula.cli.options import Dtype, Memory, Model, ModelUrl, Offset, Shape, Transfer
from ocula.errors import OculaError
from ocula.wording import listing

app = typer.Typer()

Source = Annotated[
    str | None,
    typer.Argument(help="A file, folder or URL, catalog:NAME or sample:NAME to begin with."),
]
Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, metavar="N", help="By default 8765, or else any that is free."),
]
Browser = Annotated[bool, typer.Option(help="Open the page.")]
Folders = Annotated[
    list[Path] | None,
    typer.Option("--folder", metavar="DIR", help="A folder that may be read; give any number."),
]
Prefix = Annotated[str, typer.Option(metavar="PATH", help="The path under which a proxy shows it.")]
Hosts = Annotated[
    list[str] | None,
    typer.Option("--allow-host", metavar="NAME", help="A proxy's host name, such as a hub's."),
]
Workers = Annotated[
    int, typer.Option(min=1, max=64, metavar="N", help="The most processes that work on studies.")
]


@app.command()
def serve(
    source: Source = None,
    port: Port = None,
    browser: Browser = True,
    folders: Folders = None,
    prefix: Prefix = "",
    hosts: Hosts = None,
    workers: Workers = 4,
    model: Model = None,
    model_url: ModelUrl = None,
    memory: Memory = None,
    transfer: Transfer = None,
    shape: Shape = None,
    dtype: Dtype = None,
    offset: Offset = 0,
) -> None:
    """Open the web workbench."""

    def announce(url: str, served: Sequence[Path]) -> None:
        output.say(f"The workbench is at {url}")
        output.say(f"It reads files under {listing(map(str, served))}. Ctrl-C ends it.", err=True)
        if browser:
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    with output.reporting():
        settings = options.settings_with(memory, transfer, model=model, model_url=model_url)
        layout = options.shape_of(shape)
        names = tuple(
            host.strip().lower().rpartition("//")[2].split(":")[0] for host in hosts or ()
        )
        from ocula.server import serving
        from ocula.server.access import Access
        from ocula.server.schemas.start import Opening

        first = Opening(source=source, shape=layout, dtype=dtype, offset=offset) if source else None
        access = Access(_token(), names, f"/{prefix.strip('/')}".rstrip("/"))
        _end_tidily()
        serving.serve(
            first, settings, access=access, folders=folders or (), port=port, workers=workers,
            announce=announce,
        )  # fmt: skip


def _end_tidily() -> None:
    """As at Ctrl-C, also when told to end and, unless under nohup, when the terminal goes."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def _token() -> str:
    token = os.environ.get("OCULA_TOKEN") or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
        raise OculaError("OCULA_TOKEN needs 16 or more letters, digits, hyphens or underscores.")
    return token
