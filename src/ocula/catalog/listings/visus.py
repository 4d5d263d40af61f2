"""OpenVisus's listings: a mod_visus server's list, and visus.config."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlsplit
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ocula.catalog.listings.limits import check_depth
from ocula.catalog.listings.records import LONGEST_TEXT, PARENTS, Record
from ocula.sources.addresses import public
from ocula.sources.tables.table import Unreadable

_PLACEHOLDER = re.compile(r"\$\((\w+)\)")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")


def parse_xml(text: str) -> Element:
    try:
        # OpenVisus accepts a bare & in a URL, so real files have them.
        return ElementTree.fromstring(_BARE_AMPERSAND.sub("&amp;", text))
    except DefusedXmlException as error:
        raise Unreadable("it declares XML entities, which a listing may not do") from error
    except ParseError as error:
        raise Unreadable(f"it is not well-formed XML ({error})") from error


def is_tree(document: object) -> bool:
    """Whether JSON is mod_visus's spelling of XML."""
    return isinstance(document, dict) and isinstance(document.get("childs"), list)


def from_tree(node: dict[str, Any], depth: int = 0) -> Element:
    check_depth(depth)
    attributes, children = node.get("attributes"), node.get("childs")
    given = attributes if isinstance(attributes, dict) else {}
    element = Element(str(node.get("name")), {key: str(value) for key, value in given.items()})
    for child in children if isinstance(children, list) else ():
        if isinstance(child, dict):
            element.append(from_tree(child, depth + 1))
    return element


def records(root: Element, origin: str | None, notes: list[str]) -> Iterator[Record]:
    if next(root.iter("include"), None) is not None:
        notes.append("It includes other files, which were not read; add each by itself.")
    aliases, server = {}, None
    if origin and (url := urlsplit(public(origin))).scheme in ("http", "https"):
        host = f"[{url.hostname}]" if ":" in (url.hostname or "") else url.hostname or ""
        port = url.port or (443 if url.scheme == "https" else 80)
        aliases = {"protocol": url.scheme, "hostname": host, "port": str(port)}
        server = url._replace(query="", fragment="").geturl() if "mod_visus" in url.path else None
    for record in _within(root, aliases, (), 0):
        if server and record.get("name") and "://" not in record.get("url", ""):
            # The path is the server's own; it serves the dataset by name.
            record["url"] = f"{server}?dataset={quote(record['name'])}"
        yield record


def _within(
    parent: Element, aliases: dict[str, str], groups: tuple[str, ...], depth: int
) -> Iterator[dict[str, Any]]:
    check_depth(depth)
    if parent.find("alias") is not None:
        aliases = dict(aliases)
    for child in parent:
        if child.tag == "alias":
            aliases[child.get("key", "")] = _filled(child.get("value", ""), aliases)
        elif child.tag == "dataset":
            record = _record(child, aliases) | {PARENTS: "/".join(groups)}
            yield record
            if child.find("dataset") is not None:
                yield from _within(child, aliases, (*groups, record.get("name", "")), depth + 1)
        elif child.tag not in ("template", "ignore", "access"):
            name = child.get("name") if child.tag == "group" else None
            yield from _within(child, aliases, (*groups, name) if name else groups, depth + 1)


def _record(dataset: Element, aliases: dict[str, str]) -> dict[str, Any]:
    own = {one.get("key", ""): one.get("value", "") for one in dataset.findall("alias")}
    aliases = aliases | own if own else aliases
    record: dict[str, Any] = {c.tag: c.text for c in dataset if (c.text or "").strip()}
    if fields := [field.get("name") for field in dataset.findall("field")]:
        record["fields"] = fields
    return record | {key: _filled(value, aliases) for key, value in dataset.attrib.items()}


def _filled(text: str, aliases: dict[str, str]) -> str:
    """Cut short, as aliases that double each other would fill the memory."""
    filled = _PLACEHOLDER.sub(lambda found: aliases.get(found[1], found[0]), text[:LONGEST_TEXT])
    return filled[:LONGEST_TEXT]
