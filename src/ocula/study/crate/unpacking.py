"""A crate, zipped or not, as a study on this machine. Nothing in it is trusted."""

import json
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import BadZipFile, ZipFile
from zipfile import Path as ZipPath

from pydantic import ValidationError

from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.settings import Settings
from ocula.sources import fingerprint, kind_of, locate
from ocula.sources.atomic import write_once
from ocula.sources.samples import sample_path
from ocula.state.scene import Scene
from ocula.store.journal import Journal, StudyRecord, TurnRecord
from ocula.study import media
from ocula.study.crate.contents import (
    DATA,
    JOURNAL,
    METADATA,
    MOST_CARRIED_BYTES,
    MOST_JOURNAL_BYTES,
    VERSION,
    Contents,
    Source,
)
from ocula.study.crate.finding import find_data
from ocula.study.references import moved
from ocula.study.replay import Replay
from ocula.wording import byte_size

Root = Path | ZipPath


def open_crate(path: Path, data: Sequence[str], settings: Settings, needs_data: bool) -> Replay:
    """`data` names files and folders in which to look, besides the crate's own and its parent.
    Only a study that is to be applied to other files, in views of their own, does without it."""
    path = path.absolute()
    path = path.parent if path.name in (METADATA, JOURNAL) else path
    with _opened(path) as root:
        contents = _contents(root, path)
        places = _carried(contents, root, settings)
    places |= {
        s.name: str(sample_path(s.sample or "")) for s in contents.sources if s.kind == "sample"
    }
    outside = [one for one in contents.sources if one.kind in ("file", "table", "dicom")]
    beside = [*[path / DATA] * path.is_dir(), path.parent]

    def mark(source: Source, candidate: Path) -> str:
        if source.kind == "table":
            return fingerprint([candidate])
        start = media.state_from(moved(contents.start, {source.name: str(candidate)}))
        scene = start if isinstance(start, Scene) else Scene()
        return Workspace(settings).source(scene, str(candidate)).fingerprint()

    places |= find_data(outside, data, beside, mark) if needs_data else {}
    folder = _folder(contents, places, data, path)
    whole = moved(contents.model_dump(), places | {DATA: folder or DATA})
    record = StudyRecord(
        whole["source"], folder, contents.kind, whole["start"], contents.id, contents.created
    )
    turns = [TurnRecord(**turn) for turn in whole["turns"]]
    # Whatever the user allows their own model's code, another person's stays in the sandbox.
    return Replay((record, turns), settings.model_copy(update={"allow_unsandboxed": False}))


def keep(replay: Replay) -> None:
    """In this machine's journal, to be continued or exported, unless it is there already."""
    journal = Journal(replay.conversation.workspace.settings.home)
    if journal.find(replay.record.id) is None:
        for number, turn in enumerate(replay.conversation.turns, start=1):
            journal.append(replay.record, number, turn)


@contextmanager
def _opened(path: Path) -> Iterator[Root]:
    """Nothing is extracted by its own name, so no name can lead out of a folder."""
    try:
        if path.is_dir():
            yield _root(path, path)
        else:
            with ZipFile(path) as archive:
                yield _root(ZipPath(archive), path)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise OculaError(f"{path.name} is not a crate, or is damaged: {error}.") from error
    except OSError as error:
        raise OculaError(f"Cannot read {path}: {error.strerror or error}.") from error


def _root(top: Root, path: Path) -> Root:
    """Zipping a folder puts the crate one level down."""
    if (top / METADATA).is_file():
        return top
    within = [one for one in top.iterdir() if one.is_dir() and (one / METADATA).is_file()]
    if len(within) != 1 or path.is_dir():
        raise OculaError(f"{path.name} is not an RO-Crate: it has no {METADATA}.")
    return within[0]


def _contents(root: Root, path: Path) -> Contents:
    if not (root / JOURNAL).is_file():
        raise OculaError(f"{path.name} is an RO-Crate, but not of an Ocula study: no {JOURNAL}.")
    with (root / JOURNAL).open("rb") as file:
        text = file.read(MOST_JOURNAL_BYTES + 1)
    if len(text) > MOST_JOURNAL_BYTES:
        raise OculaError(
            f"The journal of {path.name} is over the limit of {byte_size(MOST_JOURNAL_BYTES)}."
        )
    try:
        document: Any = json.loads(text)
        version = document.get("version") if isinstance(document, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise OculaError(f"{path.name} was made by a newer Ocula; upgrade to open it.")
        contents = Contents.model_validate(document)
        for state in (contents.start, *(turn.state for turn in contents.turns)):
            state |= media.state_from(state).model_dump(mode="json")
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
        raise OculaError(f"The journal of {path.name} is damaged ({problem}).") from None
    except (ValueError, RecursionError) as error:
        raise OculaError(f"The journal of {path.name} is damaged ({error}).") from None
    return contents


def _carried(contents: Contents, root: Root, settings: Settings) -> dict[str, str]:
    """Each is put where this machine keeps such data."""
    places, room = {}, MOST_CARRIED_BYTES
    for source in (one for one in contents.sources if one.kind == "carried"):
        name = PurePosixPath(source.name)
        is_plain = (
            source.name.startswith(DATA) and ".." not in name.parts and "\\" not in source.name
        )
        if not (is_plain and (root / source.name).is_file()):
            raise OculaError(f"The crate is damaged: {source.name} is not in it.")
        with TemporaryDirectory(prefix="ocula-") as scratch:
            with (root / source.name).open("rb") as packed:
                room -= _copied(packed, copy := Path(scratch, name.name), room)
            if fingerprint([copy]) != source.fingerprint:
                raise OculaError(f"The crate is damaged: {source.name} is not as it was packed.")
            kept = settings.home / "data" / source.fingerprint / name.name
            places[source.name] = str(write_once(kept, partial(shutil.copyfile, copy)))
    return places


def _copied(packed: IO[bytes], path: Path, room: int) -> int:
    with path.open("wb") as file:
        while chunk := packed.read(2**20):
            if file.tell() + len(chunk) > room:
                raise OculaError(
                    f"A crate carries at most {byte_size(MOST_CARRIED_BYTES)} of data."
                )
            file.write(chunk)
        return file.tell()


def _folder(
    contents: Contents, places: dict[str, str], data: Sequence[str], path: Path
) -> str | None:
    """Where the study looks for datasets by name."""
    if not contents.has_folder:
        return None
    for source in contents.sources:
        parts = PurePosixPath(source.name).parts[1:]
        if source.kind != "carried" and source.name in places and parts:
            own = Path(places[source.name])
            return str(
                own.parents[len(parts) - 1] if own.parts[-len(parts) :] == parts else own.parent
            )
    given = (one for one in map(locate, data) if kind_of(one) == "collection")
    return str(next(given, path.parent))
