"""The `convert` command."""

import typer

app = typer.Typer()
