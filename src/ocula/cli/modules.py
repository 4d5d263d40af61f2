"""The `modules` commands, on the library of generated VTK modules."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from ocula.cli import output
from ocula.cli.options import Json

if TYPE_CHECKING:
    from ocula.knowledge.library import Library

app = typer.Typer(help="The VTK modules that models have written.", no_args_is_help=True)

Module = Annotated[str, typer.Argument(help="An id from `ocula modules list`.")]


def _library() -> "Library":
    from ocula.knowledge.library import Library
    from ocula.settings import load_settings

    return Library(load_settings().home)


@app.command("list")
def list_modules(as_json: Json = False) -> None:
    """List them."""
    with output.reporting(as_json):
        found = [
            {"id": module, "name": own[-1].name, "request": own[0].request, "versions": len(own)}
            | {"retired": all(one.failure for one in own)}
            for module, own in _library().modules().items()
        ]
        rows = (
            f"{m['id']}  [{m['versions']}] {m['name']}: {m['request']}"
            + " (retired)" * bool(m["retired"])
            for m in found
        )
        text = "\n".join(rows) or "No model has written a module yet."
        output.show_json({"modules": found}) if as_json else output.say(text)


@app.command()
def show(module: Module, as_json: Json = False) -> None:
    """Show one's history, and its latest code."""
    with output.reporting(as_json):
        history = _library().history(module)
        if as_json:
            keys = ("created", "name", "request", "code", "parameters", "failure")
            versions = [{key: asdict(one)[key] for key in keys} for one in history]
            output.show_json({"id": history[0].module, "versions": versions})
            return
        for number, one in enumerate(history, start=1):
            output.say(f"# {number}. {one.created[:16].replace('T', ' ')}  {one.request}")
            if one.failure:
                output.say(f"#    Retired: {one.failure}")
        output.say(f"\n{history[-1].code.expandtabs(4)}")


@app.command()
def remove(module: Module, as_json: Json = False) -> None:
    """Remove one with its history. Studies that use it keep their own copy."""
    with output.reporting(as_json):
        last = _library().remove(module)[-1]
        said = f"Removed {last.module}: {last.name}."
        output.show_json({"removed": last.module}) if as_json else output.say(said)
