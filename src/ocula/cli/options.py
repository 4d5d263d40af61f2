"""The arguments and options that commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ocula
from ocula.errors import OculaError

if TYPE_CHECKING:
    from ocula.settings import Settings
    from ocula.study.conversation import Conversation

Source = Annotated[
    str,
    typer.Argument(
        help="A file, folder or URL, catalog:NAME, or sample:NAME (try sample:frog).",
        show_default=False,
    ),
]
StudyId = Annotated[
    str, typer.Argument(metavar="STUDY", help='An id from `ocula history`, or "last".')
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where files go; by default, ocula-out/STUDY.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Continue = Annotated[
    str | None, typer.Option("--study", metavar="ID", help='Continue an earlier study, or "last".')
]
Size = Annotated[str | None, typer.Option(metavar="1024x768", help="The picture's size in pixels.")]
Memory = Annotated[
    str | None, typer.Option(metavar="4GiB", help="The most decoded data to hold at once.")
]
Transfer = Annotated[
    str | None, typer.Option(metavar="2MB", help="The most decoded data to read for one view.")
]
Shape = Annotated[
    str | None, typer.Option(metavar="64x64x64", help="Of a raw file: samples along x, y and z.")
]
Dtype = Annotated[
    str | None,
    typer.Option(metavar="uint8", help="Of a raw file: a NumPy type; >u2 is big-endian."),
]
Offset = Annotated[int, typer.Option(min=0, metavar="BYTES", help="Of a raw file: bytes to skip.")]
Model = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A language model, such as openai:gpt-5 or ollama:qwen3."),
]
ModelUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server that has the model.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A running Dask scheduler.")]
Like = Annotated[Path | None, typer.Option(metavar="IMAGE", help="A figure or sketch to imitate.")]


def _whole_numbers(text: str, option: str, example: str, counts: tuple[int, ...]) -> list[int]:
    parts = re.split(r"\s*[x×,]\s*|\s+", text.strip().lower())
    if len(parts) not in counts or not all(re.fullmatch(r"[1-9]\d{0,17}", part) for part in parts):
        raise typer.BadParameter(f"write it like {example}.", param_hint=option)
    return [int(part) for part in parts]


def size_of(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    width, height = _whole_numbers(text, "--size", "1024x768", (2,))
    return width, height


def shape_of(text: str | None) -> tuple[int, int, int] | None:
    if text is None:
        return None
    x, y, z, *_ = *_whole_numbers(text, "--shape", "64x64x64", (2, 3)), 1
    return x, y, z


def _byte_count(text: str | None, option: str) -> int | None:
    from pydantic import ByteSize, TypeAdapter, ValidationError

    try:
        count = None if text is None else int(TypeAdapter(ByteSize).validate_python(text))
    except ValidationError:
        count = 0
    if count == 0:
        raise typer.BadParameter("write it like 4GiB or 500MB.", param_hint=option)
    return count


def settings_with(
    memory: str | None, transfer: str | None = None, **named: str | None
) -> "Settings":
    from ocula.settings import load_settings

    memory_bytes, transfer_bytes = (
        _byte_count(memory, "--memory"),
        _byte_count(transfer, "--transfer"),
    )
    return load_settings(memory=memory_bytes, transfer=transfer_bytes, **named)


def resize(conversation: "Conversation", pixels: tuple[int, int] | None) -> None:
    if pixels and pixels != conversation.state.page.pixels:
        resize = ocula.actions.SetSize(width=pixels[0], height=pixels[1], unit="px")
        if (turn := conversation.apply(resize)).status != "done":
            raise OculaError(turn.reply.splitlines()[0])
