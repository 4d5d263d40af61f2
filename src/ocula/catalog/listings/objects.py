"""JSON listings: a list of objects, objects by name, groups of either, or one object a line."""

import json
from collections.abc import Iterator
from typing import Any

from ocula.catalog.listings.limits import MOST_DEPTH, check_depth
from ocula.catalog.listings.records import KEY, PARENTS, Record, clean, column_key, columns_of
from ocula.sources.addresses import is_url
from ocula.sources.tables.table import Unreadable

_WRAPPERS = {"datasets", "dataset", "entries", "items", "children", "groups", "scene", "scenes"}
_ENVELOPES = {*_WRAPPERS, "data", "results", "records", "catalog", "rows", "files"}
_DETAILS = ("metadata", "meta", "properties", "attributes", "attrs", "info")
_NAMES, _URLS = set(columns_of("name")), set(columns_of("url"))
_TELLING = _NAMES | _URLS | set(columns_of("description", "shape"))


def parse_json(text: str) -> Any:
    try:
        lines = text.split("\n", 2)
        if len(lines) > 1 and all(line[:1] + line.rstrip()[-1:] == "{}" for line in lines[:2]):
            return [json.loads(line) for line in text.split("\n") if line.strip()]
        return json.loads(text, strict=False)
    except RecursionError as error:
        raise Unreadable(f"it is nested deeper than the limit of {MOST_DEPTH}") from error
    except ValueError as error:
        raise Unreadable(f"it is not valid JSON ({error})") from error


def records(
    node: Any, key: str = "", groups: tuple[str, ...] = (), depth: int = 0
) -> Iterator[Record]:
    check_depth(depth)
    parents = {PARENTS: "/".join(groups)}
    inner = (*groups, key) if key and key.lower() not in _ENVELOPES else groups
    if isinstance(node, str) and is_url(node):
        yield {"url": node, KEY: key} | parents
    elif isinstance(node, list):
        for item in node:
            yield from records(item, "", inner, depth + 1)
    elif isinstance(node, dict) and (members := _members(node)):
        name = clean(node.get("name")) if depth else ""
        for member in members:
            yield from records(member, "", (*groups, name) if name else inner, depth + 1)
    elif isinstance(node, dict) and _is_dataset(node):
        nested = (node[name] for name in _DETAILS if isinstance(node.get(name), dict))
        below = {name: value for details in nested for name, value in details.items()}
        fields = {"fields": list(node["fields"])} if isinstance(node.get("fields"), dict) else {}
        yield below | node | fields | parents | {KEY: "" if key.lower() in _ENVELOPES else key}
    elif isinstance(node, dict):
        for name, value in node.items():
            yield from records(value, name, inner, depth + 1)


def _members(node: dict[str, Any]) -> list[Any]:
    """What a group holds, where the object has facts of its own beside them."""
    has_url = any(column_key(name) in _URLS for name in node)
    if not _is_dataset(node):
        return []
    return [
        value
        for name, value in node.items()
        if name.lower() in (_WRAPPERS if has_url else _ENVELOPES - {"files"})
        and isinstance(value, list | dict)
        and any(
            isinstance(one, dict) for one in (value if isinstance(value, list) else value.values())
        )
    ]


def _is_dataset(node: dict[str, Any]) -> bool:
    return any(
        column_key(name) in _TELLING and isinstance(value, str | int)
        for name, value in node.items()
    )
