"""The commands. Each only passes its arguments on and prints what comes back."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ocula
from ocula.cli import (
    catalog,
    convert,
    documents,
    explore,
    improve,
    mcp,
    modules,
    options,
    output,
    provenance,
    serve,
    tune,
)
from ocula.cli.options import (
    Continue,
    Dtype,
    Json,
    Like,
    Memory,
    Model,
    ModelUrl,
    Offset,
    Out,
    Scheduler,
    Shape,
    Size,
    Source,
    Transfer,
)

if TYPE_CHECKING:
    from ocula.study.conversation import Conversation
    from ocula.study.turn import Turn

_FAREWELLS = ("quit", "exit", "bye")

app = typer.Typer(
    help="Checked, reproducible scientific pictures from a request in plain words.",
    epilog='Try: ocula ask sample:frog "show the skeleton and the organs"',
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


app.add_typer(modules.app, name="modules")
app.add_typer(catalog.app, name="catalog")
app.add_typer(documents.app, name="docs")
app.add_typer(provenance.app)
app.add_typer(explore.app)
app.add_typer(serve.app)
app.add_typer(mcp.app)
app.add_typer(convert.app)
app.add_typer(improve.app)
app.add_typer(tune.app)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"ocula {ocula.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def begin(
    source: str,
    study: str | None,
    size: str | None,
    memory: str | None,
    shape: str | None,
    dtype: str | None,
    offset: int,
    **named: str | None,
) -> "Conversation":
    from ocula.study import opening

    pixels, settings = options.size_of(size), options.settings_with(memory, **named)
    if study is None:
        return opening.begin(source, settings, pixels, options.shape_of(shape), dtype, offset)
    earlier = opening.take_up(study, settings, source)
    options.resize(earlier, pixels)
    return earlier


def _asking(
    conversation: "Conversation", like: Path | None, out: Path | None
) -> Callable[[str, bool], "Turn"]:
    """A reference goes with each request until there is a picture; later ones then refine that."""
    from ocula.study.progressive import show_early

    show_early(conversation, output.folder_for(conversation, out), partial(typer.echo, err=True))
    reference = None
    if like:
        from ocula.agents.reference import read_reference

        reference = read_reference(like)

    def take_turn(request: str, preview: bool) -> "Turn":
        nonlocal reference
        turn = conversation.ask(request, preview, reference)
        reference = None if turn._png and conversation.state.is_drawn else reference
        return turn

    return take_turn


@app.command()
def ask(
    source: Source,
    requests: Annotated[list[str], typer.Argument(metavar="REQUEST...", help="One turn each.")],
    out: Out = None,
    as_json: Json = False,
    study: Continue = None,
    size: Size = None,
    model: Model = None,
    model_url: ModelUrl = None,
    like: Like = None,
    memory: Memory = None,
    transfer: Transfer = None,
    scheduler: Scheduler = None,
    shape: Shape = None,
    dtype: Dtype = None,
    offset: Offset = 0,
) -> None:
    """Ask for a picture, and write it with its script."""
    with output.reporting(as_json):
        named = {"transfer": transfer, "model": model, "model_url": model_url}
        named |= {"scheduler": scheduler}
        opened, turns = begin(source, study, size, memory, shape, dtype, offset, **named), []
        take_turn = _asking(opened, like, out)
        for number, request in enumerate(requests, start=1):
            turns.append(take_turn(request, number < len(requests)))
            if not as_json:
                output.show_turn(turns[-1], earlier=turns[:-1])
        output.conclude(opened, turns, out, as_json)


@app.command()
def chat(
    source: Source,
    out: Out = None,
    as_json: Json = False,
    study: Continue = None,
    size: Size = None,
    model: Model = None,
    model_url: ModelUrl = None,
    like: Like = None,
    memory: Memory = None,
    transfer: Transfer = None,
    scheduler: Scheduler = None,
    shape: Shape = None,
    dtype: Dtype = None,
    offset: Offset = 0,
) -> None:
    """Work on a picture in a conversation."""
    with output.reporting(as_json):
        named = {"transfer": transfer, "model": model, "model_url": model_url}
        named |= {"scheduler": scheduler}
        opened, turns = begin(source, study, size, memory, shape, dtype, offset, **named), []
        take_turn = _asking(opened, like, out)
        is_typed = sys.stdin.isatty() and not as_json
        if is_typed:
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` line editing and history)
            output.say('Say what you would like to see. "undo" takes a turn back; "quit" ends.\n')
        with suppress(EOFError, KeyboardInterrupt):
            while (request := input("> " * is_typed).strip()).lower() not in _FAREWELLS:
                if request:
                    turns.append(take_turn(request, False))
                    if not as_json:
                        output.show_turn(turns[-1], not is_typed, turns[:-1])
                    if is_typed and turns[-1]._png:
                        output.say(f"Image: {output.write_files(opened, out)['image']}\n")
        output.conclude(opened, turns, out, as_json)


@app.command()
def info(
    source: Source,
    as_json: Json = False,
    memory: Memory = None,
    shape: Shape = None,
    dtype: Dtype = None,
    offset: Offset = 0,
) -> None:
    """Say what a file or folder holds."""
    with output.reporting(as_json):
        from ocula.study.media import about

        opened = begin(source, None, None, memory, shape, dtype, offset)
        facts, text = about(opened.state, opened.workspace)
        output.show_json(facts) if as_json else output.say(text)


@app.command()
def doctor(
    install: Annotated[
        bool, typer.Option("--install", help="Fetch now what would be fetched on first use.")
    ] = False,
    as_json: Json = False,
    model: Model = None,
    model_url: ModelUrl = None,
) -> None:
    """Say what works on this machine, and how to mend what does not."""
    with output.reporting(as_json):
        from ocula.study import checkup

        if install:
            checkup.install()
        settings = options.settings_with(None, model=model, model_url=model_url)
        checks = checkup.checks(settings)
        if as_json:
            output.show_json({"checks": [asdict(check) for check in checks]})
        for check in checks if not as_json else ():
            typer.secho(
                "ok  " if check.ok else "no  ", fg="green" if check.ok else "yellow", nl=False
            )
            output.say(f"{check.name}: {check.detail}" + f"\n    {check.fix}" * (not check.ok))
