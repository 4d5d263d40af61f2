"""What commands print, and the status with which they end."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from ocula.errors import cause_of

if TYPE_CHECKING:
    from ocula.study.conversation import Conversation
    from ocula.study.turn import Turn

_COLORS = {"done": "green", "partial": "yellow", "unclear": "yellow", "failed": "red"}


@contextmanager
def reporting(as_json: bool = False) -> Iterator[None]:
    """A failure ends the command with its cause and no traceback."""
    try:
        yield
    except (typer.Exit, typer.Abort, typer.BadParameter, BrokenPipeError):
        raise
    except Exception as error:
        message = cause_of(error)
        if as_json:
            show_json({"error": message})
        typer.secho(f"Error: {_printable(message)}", fg="red", err=True)
        raise typer.Exit(1) from None


def _printable(text: str) -> str:
    """Names from a file must not drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def say(text: str, err: bool = False) -> None:
    typer.echo(_printable(text), err=err)


def show_json(document: dict[str, Any]) -> None:
    # A round trip turns NaN and infinity, which JSON lacks, into null.
    plain = json.loads(json.dumps(document, default=str), parse_constant=lambda _: None)
    typer.echo(json.dumps(plain, indent=2))


def show_turn(turn: "Turn", echo: bool = True, earlier: Sequence["Turn"] = ()) -> None:
    """Suggestions that an earlier turn has made are not made again."""
    from ocula.study.conversation import HINT

    is_new = set(turn.suggestions) - {one for own in earlier for one in own.suggestions}
    reply = turn.reply if is_new else turn.reply.split(f"\n{HINT}")[0]
    if echo:
        typer.secho(f"> {_printable(turn.request)}", bold=True)
    show_status(turn.status, reply, turn.warnings)
    typer.echo()


def show_status(status: str, text: str, warnings: Sequence[str]) -> None:
    typer.secho(f"[{status}] ", fg=_COLORS[status], nl=False)
    say(text)
    warn(warnings)


def warn(warnings: Sequence[str], err: bool = False) -> None:
    for warning in warnings:
        typer.secho(f"Warning: {_printable(warning)}", fg="yellow", err=err)


def folder_for(conversation: "Conversation", out: Path | None) -> Path:
    return out or Path("ocula-out", conversation.record.id)


def write_files(conversation: "Conversation", out: Path | None) -> dict[str, Path]:
    from ocula.study.files import write_all

    files = write_all(conversation, folder_for(conversation, out))
    conversation.note_files(files)
    return files


def show_files(files: dict[str, Path], study: str) -> None:
    width = max(map(len, [*files, "study"])) + 1
    for role, path in [*files.items(), ("study", study)]:
        say(f"{role.replace('_', ' '):<{width}} {path}")


def conclude(
    conversation: "Conversation",
    turns: Sequence["Turn"],
    out: Path | None,
    as_json: bool,
    more: dict[str, Any] | None = None,
) -> None:
    files, record = write_files(conversation, out), conversation.record
    failed = next((turn for turn in turns if turn.status == "failed"), None)
    if as_json:
        document: dict[str, Any] = {"study": record.id, "turns": [t.to_json() for t in turns]}
        document |= {conversation.kind: conversation.document(), "files": files} | (more or {})
        show_json(document | ({"error": failed.reply.splitlines()[0]} if failed else {}))
    else:
        show_files(files, record.id)
    raise typer.Exit(1 if failed else 3 * any(turn.status != "done" for turn in turns))
