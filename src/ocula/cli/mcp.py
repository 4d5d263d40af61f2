"""`ocula mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from ocula.cli import options, output
from ocula.cli.options import Memory, Model, ModelUrl, Transfer

app = typer.Typer()

Folders = Annotated[
    list[Path] | None,
    typer.Option(
        "--folder",
        metavar="DIR",
        help="A folder that may be read and written; give any number. By default, this one.",
    ),
]


@app.command()
def mcp(
    folders: Folders = None,
    model: Model = None,
    model_url: ModelUrl = None,
    memory: Memory = None,
    transfer: Transfer = None,
) -> None:
    """Serve an AI assistant by MCP, on standard input and output."""
    with output.reporting():
        settings = options.settings_with(memory, transfer, model=model, model_url=model_url)
        from ocula.mcp.serving import serve

        serve(settings, folders or ())
