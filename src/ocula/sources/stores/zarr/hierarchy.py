"""The groups and arrays of a Zarr store, by their paths."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from posixpath import join
from typing import Any

from ocula.sources.stores.reader import LARGEST_METADATA
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.transport.files import Content, Damaged, Folder, Forbidden
from ocula.sources.stores.zarr.array import Array

MOST_NODES = 4096
_DEEPEST = 3
_DOCUMENTS = {2: (".zarray", ".zattrs"), 3: ("zarr.json",)}


@dataclass(frozen=True)
class Node:
    path: str
    attributes: dict[str, Any]
    metadata: dict[str, Any] | None
    """An array's; a group has none."""


class Hierarchy:
    """Documents are asked for many at a time, since each round costs a server's latency."""

    def __init__(self, folder: Folder, note: Callable[[str, Content], None]) -> None:
        self.folder, self._note = folder, note
        self._documents: dict[str, dict[str, Any] | None] = {}
        self._refusal: Forbidden | None = None
        self._load(["zarr.json", ".zarray", ".zattrs", ".zgroup", ".zmetadata"])
        if not any(document is not None for document in self._documents.values()):
            raise self._refusal or ValueError("there is no zarr.json, .zgroup or .zarray there")
        newest = self._documents["zarr.json"]
        self.version = 2 if newest is None else 3
        self.root = self._node("") or Node("", {}, None)
        if newest is None:
            self._listed = (self._documents[".zmetadata"] or {}).get("metadata")
        else:
            listed = (newest.get("consolidated_metadata") or {}).get("metadata")
            self._listed = listed and {f"{path}/zarr.json": said for path, said in listed.items()}

    def nodes(self, paths: Iterable[str]) -> dict[str, Node]:
        """Those of the paths at which there is something."""
        if len(paths := list(paths)) > MOST_NODES:
            raise ValueError(f"it has over {MOST_NODES:,} arrays and groups")
        self._load(join(path, name) for path in paths for name in _DOCUMENTS[self.version])
        return {path: node for path in paths if (node := self._node(path))}

    def all_arrays(self) -> list[Node] | None:
        """None where they cannot be listed."""
        if self.folder.folders("") is None:
            if not self._listed:
                return None
            self._documents = self._listed | self._documents
            paths = sorted({inside("", key.rpartition("/")[0]) for key in self._listed} - {""})
            if len(paths) > MOST_NODES:
                raise ValueError(f"it has over {MOST_NODES:,} arrays and groups")
            return [node for node in map(self._node, paths) if node and node.metadata]
        arrays, groups = [], [""]
        for _ in range(_DEEPEST):
            paths = [join(at, name) for at in groups for name in self.folder.folders(at) or ()]
            found = [node for node in self.nodes(paths).values() if node.metadata]
            arrays += found
            groups = sorted(set(paths) - {node.path for node in found})
        return arrays

    def array(self, node: Node, separator: str | None = None) -> Array:
        """`separator` is for version 2, where the metadata names none."""
        if node.metadata is None:
            raise ValueError(f"{node.path} is not an array")
        metadata = {"dimension_separator": separator, **node.metadata, "zarr_format": self.version}
        return Array(self.folder, node.path, metadata, node.attributes)

    def _node(self, path: str) -> Node | None:
        found = [self._documents.get(join(path, name)) for name in _DOCUMENTS[self.version]]
        if self.version == 2:
            return Node(path, found[1] or {}, found[0]) if any(found) else None
        if not (said := found[0]):
            return None
        return Node(path, said.get("attributes") or {}, said if "shape" in said else None)

    def _load(self, keys: Iterable[str]) -> None:
        crew = Crew(hands=self.folder.hands)

        def load(key: str) -> dict[str, Any] | None:
            try:
                return self.folder.file(key, crew).read(partial(self._parse, key), LARGEST_METADATA)
            except Forbidden as refusal:
                self._refusal = refusal
                return None

        self._documents |= crew.map(load, [key for key in keys if key not in self._documents])

    def _parse(self, key: str, content: Content) -> dict[str, Any] | None:
        if content.body is None:
            return None
        try:
            document = json.loads(content.body)
        except ValueError:
            document = None
        if not isinstance(document, dict):
            raise Damaged("is not a JSON object")
        self._note(key, content)
        return document


def inside(group: str, name: object) -> str:
    """The path of something that a group's metadata names, which may not lead out of the store."""
    parts = [part for part in str(name).split("/") if part not in ("", ".")]
    if any(part == ".." or "\\" in part or part[1:2] == ":" for part in parts):
        raise ValueError("its metadata names a path that leads out of it")
    return join(group, *parts)
