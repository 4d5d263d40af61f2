"""The `docs` commands, on the documents that questions are answered from."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ocula.cli import options, output
from ocula.cli.options import Json
from ocula.wording import plural

app = typer.Typer(help="Papers and notes that answer questions.", no_args_is_help=True)


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    as_json: Json = False,
) -> None:
    """Add PDF, Markdown, text or HTML files. Adding one again updates it."""
    with output.reporting(as_json):
        from ocula.knowledge.documents import upkeep

        done = upkeep.add(paths, options.settings_with(None))
        if as_json:
            output.show_json(asdict(done) | ({"error": done.refused[0]} if done.refused else {}))
        else:
            for line in (
                *map("Added {}".format, done.added),
                *map("Updated {}".format, done.updated),
            ):
                output.say(line)
            for warning in done.warnings:
                output.say(f"Warning: {warning}", err=True)
        for why in done.refused:
            output.say(f"Error: {why}", err=True)
        raise typer.Exit(bool(done.refused))


@app.command("list")
def list_documents(as_json: Json = False) -> None:
    """List them."""
    with output.reporting(as_json):
        from ocula.knowledge.documents.shelf import Shelf

        found = Shelf(options.settings_with(None).home).documents()
        rows = (
            f"{d['added'][:10]}  {d['path']}  ({plural(d['passages'], 'passage')})" for d in found
        )
        text = "\n".join(rows) or "There are no documents yet; `ocula docs add PATH` adds some."
        output.show_json({"documents": found}) if as_json else output.say(text)


@app.command()
def remove(
    document: Annotated[str, typer.Argument(help="Its name or path, or a folder's path.")],
    as_json: Json = False,
) -> None:
    """Forget one. The file stays, and so do the quotes in earlier studies."""
    with output.reporting(as_json):
        from ocula.knowledge.documents import upkeep

        removed = upkeep.remove(document, options.settings_with(None))
        text = "\n".join(f"Removed {path}" for path in removed)
        output.show_json({"removed": removed}) if as_json else output.say(text)
