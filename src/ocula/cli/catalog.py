"""The `catalog` commands."""

import typer

app = typer.Typer(help="Find a dataset among many.", no_args_is_help=True)
