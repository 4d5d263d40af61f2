"""Asking for the same with other files: which are meant, and what is to be done before that."""

import re
from dataclasses import dataclass
from pathlib import Path

from ocula.language import LONGEST_REQUEST
from ocula.language.again.phrases import STAND_IN, grammar
from ocula.language.grammar import Phrase
from ocula.sources.names import DATA_SUFFIXES, TABLE_SUFFIXES, suffix_of

_CUE = re.compile(
    r"\b(?:same|repeat|again|(?:re-?)?apply|replay|re-?do|re-?run|reuse|reproduce|replicate|batch"
    r"|likewise|ditto|process|(?:do|run|make|use|render) (?:this|that|it)|now (?:do|for))\b",
    re.IGNORECASE,
)
_BREAK = re.compile(r"(?:[,;.?!]? +(?:and then|and|then)|[,;.?!]) +", re.IGNORECASE)
_NAME = re.compile(r""""[^"]+"|“[^”]+”|`[^`]+`|(?<!\w)'[^']+'(?!\w)|[^\s,;]*[^\s,;.!?]""")


@dataclass(frozen=True)
class Again:
    words: str
    """As typed."""
    before: str
    """The rest of the request, which is carried out first."""
    named: tuple[str, ...]
    """Files, patterns, folders and URLs."""
    folders: tuple[str, ...]
    """Those whose datasets are meant, if they are like the study's; "." is its own."""
    with_own: bool
    suffixes: tuple[str, ...]
    excepted: tuple[str, ...]
    own_view: bool
    unknown: tuple[str, ...]


def read_again(request: str) -> Again | None:
    if len(request) > LONGEST_REQUEST or not _CUE.search(request):
        return None
    starts = [(0, 0), *(found.span() for found in _BREAK.finditer(request))]
    readings = [_read(request[:end].strip(), request[start:].strip()) for end, start in starts[:20]]
    found = [one for one in readings if one and one.before.count('"') % 2 == 0]
    return next((one for one in found if not one.unknown), found[-1] if found else None)


def _read(before: str, words: str) -> Again | None:
    names: list[str] = []

    def stand_in(found: re.Match[str]) -> str:
        if not _is_a_name(found[0]):
            return found[0]
        names.append(found[0][1:-1] if found[0][0] in "\"“`'" else found[0])
        return f"{STAND_IN}{len(names) - 1}"

    def real(texts: list[str]) -> tuple[str, ...]:
        return tuple(re.sub(rf"{STAND_IN}(\d+)", lambda n: names[int(n[1])], one) for one in texts)

    if STAND_IN in words:
        return None
    phrases = [one for one in grammar().parse(_NAME.sub(stand_in, words)) if one.kind != "filler"]
    kinds = [one.kind for one in phrases]
    if not {"repeat", "files"} <= {*kinds} or kinds[0] == "unknown":
        return None
    files = [one for one in phrases if one.kind == "files"]
    return Again(
        words,
        before,
        real(_all(files, "named")),
        real([one.get("folder", ".") for one in files if not one.get("named")]),
        not any(one.get("others") for one in files),
        tuple(_all(files, "suffixes")),
        real(_all(phrases, "excepted")),
        "own view" in kinds,
        real([one.text for one in phrases if one.kind == "unknown"]),
    )


def _all(phrases: list[Phrase], slot: str) -> list[str]:
    return [value for phrase in phrases for value in phrase.get(slot, ())]


def _is_a_name(word: str) -> bool:
    is_data = suffix_of(Path(word)) in {*DATA_SUFFIXES, *TABLE_SUFFIXES, ".zarr", ".idx"}
    is_marked = word[0] in "\"“`'" or re.search(r"[*/\\]|\w\?\w|^sample:", word)
    return bool(is_data or is_marked) and word != "and/or"
