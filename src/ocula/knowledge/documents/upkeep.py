"""Adding documents, and taking them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from ocula.errors import OculaError
from ocula.knowledge.documents.reading import is_document, read
from ocula.knowledge.documents.shelf import Shelf
from ocula.models import embeddings
from ocula.progress import progress
from ocula.settings import Settings
from ocula.sources.names import is_store, visible_entries
from ocula.wording import listing

MOST_FILES = 2000
_BATCH = 256


@dataclass
class Added:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Why, for each file that could not be read. What it held before is kept."""
    warnings: list[str] = field(default_factory=list)


def add(paths: Sequence[Path], settings: Settings) -> Added:
    shelf, done = Shelf(settings.home), Added()
    files = dict.fromkeys(file.resolve() for path in paths for file in _files(path.expanduser()))
    with progress("Reading", len(files)) as advance:
        for file in files:
            try:
                reading = read(file)
            except OculaError as error:
                done.refused.append(str(error))
            else:
                was_there = shelf.replace(file, reading.pages, reading.passages)
                (done.updated if was_there else done.added).append(str(file))
                done.warnings += filter(None, [reading.warning])
            advance(1)
    try:
        _embed_the_rest(shelf, settings)
    except OculaError as error:
        done.warnings.append(f"{error} Until then, documents are searched by words alone.")
    return done


def remove(typed: str, settings: Settings) -> list[str]:
    """By its name, or by its path or a folder's, which need not exist any more."""
    shelf, meant = Shelf(settings.home), Path(typed).expanduser().resolve()
    known = [Path(one["path"]) for one in shelf.documents()]
    within = [path for path in known if typed and path.is_relative_to(meant)]
    named = [path for path in known if path.name == typed]
    if not within and len(named) > 1:
        raise OculaError(f"Several documents are called {typed}: {listing(map(str, named))}.")
    if not (found := [*map(str, within or named)]):
        raise OculaError(f"There is no document {typed}; `ocula docs list` shows them.")
    for path in found:
        shelf.remove(path)
    return found


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise OculaError(f"There is no file or folder {path}.")
    found = list(islice(_under(path), MOST_FILES + 1))
    if len(found) > MOST_FILES:
        raise OculaError(f"{path} has more than {MOST_FILES:,} documents; add its folders in turn.")
    if not found:
        raise OculaError(f"{path} has no PDF, Markdown, text or HTML file.")
    return found


def _under(folder: Path) -> Iterator[Path]:
    for path in visible_entries(folder):
        if path.is_dir() and not (path.is_symlink() or is_store(path)):
            yield from _under(path)
        elif path.is_file() and is_document(path):
            yield path


def _embed_the_rest(shelf: Shelf, settings: Settings) -> None:
    if not shelf.unembedded(1):
        return
    embeddings.install(settings)
    embedder = embeddings.find_embedder(settings)
    with progress("Embedding"):
        while embedder and (batch := shelf.unembedded(_BATCH)):
            vectors = embedder.embed([f"{one.heading}. {one.text}" for one in batch.values()])
            shelf.keep_vectors(zip(map(bytes, vectors.astype(np.float16)), batch, strict=True))
