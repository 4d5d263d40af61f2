"""The data that a journal names, and the same journal with its data elsewhere."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from rapidfuzz import process

from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.sources import address_of
from ocula.sources.addresses import is_url
from ocula.store.journal import Json, TurnRecord

_OTHERWISE_NAMED = {("join_table", "name"), ("add_panel", "table"), ("resolve_dataset", "address")}


def sources_of(step: Json) -> dict[str, str]:
    """By parameter."""
    return {
        name: given
        for name, given in step["parameters"].items()
        if name.rpartition("_")[2] == "source" or (step["action"], name) in _OTHERWISE_NAMED
        if given and isinstance(given, str)
    }


def sources_in(document: Any) -> Iterator[str]:
    """Of a state, however deep they lie."""
    if isinstance(document, dict):
        if isinstance(source := document.get("source"), str):
            yield source
        document = [*document.values()]
    for part in document if isinstance(document, list) else ():
        yield from sources_in(part)


def addressed(step: Json, turn: TurnRecord, workspace: Workspace) -> Json:
    """With each dataset's address in place of a name, which means it only in one folder."""
    known = dict.fromkeys([*turn.fingerprints, *sources_in(turn.state)])
    found = {key: _address(name, known, workspace) for key, name in sources_of(step).items()}
    return step | {"parameters": step["parameters"] | found}


def _address(name: str, known: Collection[str], workspace: Workspace) -> str:
    if name in known or is_url(name):
        return name
    with suppress(OculaError):
        is_sample = name.startswith("sample:")
        beside = (workspace.folder or Path("/")) / Path(name).expanduser()
        return address_of(name if is_sample else str(beside))
    if Path(name).is_absolute():
        return name
    with suppress(OculaError):
        fitting = [str(entry.path) for entry in workspace.collection.find(name)]
        if fitting := [path for path in fitting if path in known] or fitting:
            return fitting[0]
    nearest = process.extractOne(name, {one: Path(one).name for one in known}, processor=str.lower)
    return str(nearest[2]) if nearest else name


def moved(document: Any, places: Mapping[str, str]) -> Any:
    if isinstance(document, dict):
        return {places.get(key, key): moved(part, places) for key, part in document.items()}
    if isinstance(document, list | tuple):
        return [moved(part, places) for part in document]
    return places.get(document, document) if isinstance(document, str) else document
