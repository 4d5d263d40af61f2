"""The `catalog` commands."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ocula.cli import options, output
from ocula.cli.options import Json

if TYPE_CHECKING:
    from ocula.catalog.database import Catalog

app = typer.Typer(help="Find a dataset among many.", no_args_is_help=True)


def _catalog() -> "Catalog":
    from ocula.catalog.database import Catalog

    return Catalog(options.settings_with(None).home)


def _show(facts: dict[str, Any], text: str, as_json: bool) -> None:
    output.show_json(facts) if as_json else output.say(text)
    for warning in facts.get("warnings", ()):
        typer.secho(f"Warning: {warning}", fg="yellow", err=True)


@app.command()
def add(
    listing: Annotated[
        str,
        typer.Argument(
            help="A mod_visus list, visus.config, CSV or JSON, by path or URL; or a folder, or "
            "one dataset."
        ),
    ],
    as_json: Json = False,
) -> None:
    """Add a listing's datasets, in place of those that it had before."""
    with output.reporting(as_json):
        from ocula.catalog import upkeep

        _show(*upkeep.add(listing, options.settings_with(None)), as_json)


@app.command()
def remove(
    listing: Annotated[str, typer.Argument(help="As it was added, or its name in `stats`.")],
    as_json: Json = False,
) -> None:
    """Take a listing's datasets out of the catalog."""
    with output.reporting(as_json):
        from ocula.catalog import upkeep

        _show(*upkeep.remove(listing, options.settings_with(None)), as_json)


@app.command()
def search(
    text: Annotated[list[str], typer.Argument(help='Such as "a 3-D CT of a fish under 100 MB".')],
    limit: Annotated[int, typer.Option(min=1, max=1000, help="The most results.")] = 5,
    as_json: Json = False,
) -> None:
    """Find the datasets that fit a description, best first."""
    if not (query := " ".join(text).strip()):
        raise typer.BadParameter("say what to look for.", param_hint="TEXT")
    with output.reporting(as_json):
        from ocula.catalog.search import search
        from ocula.models.embeddings import find_embedder

        found = search(_catalog(), query, find_embedder(options.settings_with(None)), limit)
        reply = found.says()
        _show(found.to_json() | {"reply": reply, "warnings": found.warnings}, reply, as_json)


@app.command()
def groups(as_json: Json = False) -> None:
    """List the groups, and count the datasets of each."""
    with output.reporting(as_json):
        from ocula.catalog import overview

        _show(*overview.groups(_catalog()), as_json)


@app.command()
def stats(as_json: Json = False) -> None:
    """Count the datasets, and list where they came from."""
    with output.reporting(as_json):
        from ocula.catalog import overview

        facts, text = overview.statistics(_catalog())
        lines = [
            f"  {one['name']} ({one['count']:,}): {one['address']}" for one in facts["listings"]
        ]
        _show(facts, "\n".join([text, *lines]), as_json)
