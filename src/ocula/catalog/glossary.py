"""What codes stand for, and which phrases mean the same; the facts are in `glossary.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from ocula.catalog.entry import Entry
from ocula.catalog.words import chunks, singular

_ONTOLOGIES = {
    "organisms": re.compile(r"(?:txid|NCBITaxon[_:])0*(\d+)", re.IGNORECASE),
    "methods": re.compile(r"FBbi[_:]0*(\d+)", re.IGNORECASE),
}


@cache
def source() -> str:
    return (files("ocula.catalog") / "glossary.toml").read_text(encoding="utf-8")


@cache
def _glossary() -> dict[str, Any]:
    return tomllib.loads(source())


def glosses(entry: Entry) -> list[str]:
    """The entry's codes in words."""
    found = _variables(entry) + _experiments(entry)
    for table, pattern in _ONTOLOGIES.items():
        found += filter(None, map(_glossary()[table].get, pattern.findall(entry.keywords)))
    return list(dict.fromkeys(found))


def climate_glosses(entry: Entry) -> list[str]:
    """Empty unless it is named as CMIP names its datasets."""
    return glosses(entry) if _experiments(entry) else []


def centres(entry: Entry) -> list[str]:
    """Who made a climate model's output."""
    heads = re.findall(r"_([A-Za-z]+)", entry.name) if _experiments(entry) else []
    return list(filter(None, map(_glossary()["centres"].get, heads)))


def _variables(entry: Entry) -> list[str]:
    head, *rest = entry.name.rpartition("/")[2].split("_")
    return list(
        filter(None, map(_glossary()["variables"].get, [*entry.fields, *[head] * bool(rest)]))
    )


def _experiments(entry: Entry) -> list[str]:
    codes = chunks(f"{entry.name} {entry.keywords}") if _variables(entry) else []
    return list(filter(None, map(_glossary()["climate"].get, codes)))


def without_codes(keywords: str) -> str:
    return re.sub(r"\S*(txid|NCBITaxon|FBbi|obo:)\S*", "", keywords, flags=re.IGNORECASE)


def phrase_key(said: list[str]) -> str:
    return "".join(singular(chunk.lower()) for chunk in said)


@cache
def synonyms() -> dict[str, tuple[str, ...]]:
    """By the `phrase_key` of each phrase, all that mean the same."""
    found: dict[str, tuple[str, ...]] = {}
    for phrases in _glossary()["synonyms"]:
        for key in (phrase_key(chunks(phrase)) for phrase in phrases):
            found[key] = tuple(dict.fromkeys([*found.get(key, ()), *phrases]))
    return found


@cache
def techniques() -> frozenset[str]:
    """The `phrase_key` of each way to name how data is made."""
    named = _glossary()["techniques"]
    same = (one for name in named for one in synonyms().get(phrase_key(chunks(name)), [name]))
    return frozenset(phrase_key(chunks(phrase)) for phrase in same)


@cache
def spellings() -> frozenset[str]:
    return frozenset(w for same in _glossary()["synonyms"] for one in same for w in chunks(one))
