"""Writing a study's picture and its companions where the user wants them."""

import json
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ocula.actions.base import Outcome
from ocula.actions.exports import FORMATS, Export, Format
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError
from ocula.study.conversation import Conversation
from ocula.wording import listing

_RASTERS = (".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".pdf")
_EXPORTS = tuple(f".{suffix}" for suffix in FORMATS)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise OculaError(
            f"Cannot write to {error.filename or folder}: {error.strerror}."
        ) from error


def write_all(conversation: Conversation, folder: Path) -> dict[str, Path]:
    """By role. With no picture of the data, a histogram or a profile is the image."""
    drawing = conversation.picture()
    if not (drawing or conversation.extras):
        return {}
    with writing(folder):
        written = drawing.write(folder) if drawing else {}
        for role, made in conversation.extras.items():
            _spare_the_data(conversation, folder / made.name)
            own = f"result_{role}" if role in written else role
            written[own] = Path(shutil.copy(made, folder))
            if made.suffix != ".csv" and made.with_suffix(".csv").exists():
                written[f"{own}_table"] = Path(shutil.copy(made.with_suffix(".csv"), folder))
            if made.suffix == ".png" and not drawing:
                written["image"] = written[own]
    return written


def save(conversation: Conversation, path: Path) -> None:
    """The one file that the suffix asks for."""
    suffix = path.suffix.lower()
    _spare_the_data(conversation, path)
    if suffix in _EXPORTS and conversation.kind == "scene":
        for shortfall in _export(conversation, FORMATS[suffix[1:]], path)[1].warnings:
            warnings.warn(shortfall, stacklevel=3)
        return
    with writing(path.parent), TemporaryDirectory(prefix="ocula-") as scratch:
        made = write_all(conversation, Path(scratch))
        if not made:
            raise OculaError('There is no picture to save yet; try ask("show it").')
        by_suffix = {file.suffix.lower(): file for file in reversed(made.values())}
        if conversation.kind == "scene":  # Of several measurements, the latest is meant.
            by_suffix |= {file.suffix: file for file in made.values() if file.suffix == ".csv"}
        if "script" in made and suffix == made["script"].suffix.lower():
            _save_script(made, path)
        elif suffix in by_suffix:
            shutil.copy(by_suffix[suffix], path)
        elif suffix in _RASTERS and "image" in made:
            _convert(made["image"], path)
        else:
            others = (".stl", ".ply", ".gltf", ".vti") * (conversation.kind == "scene")
            ends = dict.fromkeys([*by_suffix, *_RASTERS, ".html", *others])
            known = listing(ends, "or", most=len(ends))
            raise OculaError(f"Cannot save as {suffix or path.name}; end the name in {known}.")
    conversation.note_files({"saved": path})


def export(conversation: Conversation, format: Format, path: Path) -> tuple[Path, str]:
    """The surfaces or the data, in a folder or under a file's name; and what is in the file."""
    written, outcome = _export(conversation, format, path)
    return written, " ".join([outcome.says, *outcome.warnings])


def _export(conversation: Conversation, format: Format, path: Path) -> tuple[Path, Outcome]:
    draft = Draft(Timeline((conversation.state,)), conversation.workspace)
    outcome, is_file = draft.apply(Export(format=format)), path.suffix.lower() in _EXPORTS
    with writing(path.parent if is_file else path), TemporaryDirectory(prefix="ocula-") as scratch:
        made = outcome.files[format](Path(scratch))
        if is_file and made.suffix != path.suffix.lower():
            raise OculaError(
                f"This is saved as {made.suffix[1:].upper()}; end the name in {made.suffix}."
            )
        path = path if is_file else path / made.name
        _spare_the_data(conversation, path)
        shutil.move(made, path)
    conversation.note_files({format: path})
    return path, replace(outcome, says=outcome.says.replace(made.name, path.name))


def _spare_the_data(conversation: Conversation, path: Path) -> None:
    sources = {conversation.record.source, *conversation.fingerprints}
    if path.resolve() in (Path(source).resolve() for source in sources):
        raise OculaError(f"{path} is this study's data; save under another name.")


def _save_script(made: dict[str, Path], path: Path) -> None:
    """What it reads and writes is named after it, so that scripts can share a folder."""
    text = made["script"].read_text(encoding="utf-8")
    for role, file in made.items():
        name = path.stem + file.name.removeprefix(made["script"].stem)
        if role.startswith("data") and json.dumps(file.name) in text:
            shutil.copy(file, path.with_name(name))
        text = text.replace(json.dumps(file.name), json.dumps(name, ensure_ascii=False))
    path.write_text(text, encoding="utf-8")


def _convert(png: Path, path: Path) -> None:
    from PIL import Image

    lossy: dict[str, Any] = {} if "tif" in path.suffix.lower() else {"quality": 95}
    with Image.open(png) as image:
        image.convert("RGB").save(path, dpi=image.info.get("dpi", (96, 96)), **lossy)
