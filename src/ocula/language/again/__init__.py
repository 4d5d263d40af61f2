"""Asking for the same with other files: which are meant, and what is to be done before that."""

import re
from dataclasses import dataclass
from pathlib import Path

from ocula.language import LONGEST_REQUEST
from ocula.language.again.phrases import STAND_IN, grammar
from ocula.language.grammar import Phrase
from ocula.sources.names import DATA_SUFFIXES, TABLE_SUFFIXES, stem_of, suffix_of, visible_entries
from ocula.state.base import State
from ocula.state.scene import Scene

_CUE = re.compile(
    r"\b(?:same|repeat|(?:re-?)?apply|replay|re-?do|re-?run|reuse|reproduce|replicate|batch"
    r"|likewise|ditto|process"
    r"|(?:do|run|make|use|render) (?:this|that|it)|like this|now do)\b",
    re.IGNORECASE,
)
_OF_RUNS = re.compile(r"\bruns?\W*$", re.IGNORECASE)
"""Where runs have been chosen, the same for them is an ensemble's small multiples."""
_MOST_CLAUSES = 20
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
    count: int | None
    """How many files the request says that there are."""


def read_again(request: str, state: State, folder: Path | None) -> Again | None:
    """The files in `folder` may be named without their suffixes."""
    if len(request) > LONGEST_REQUEST or not _CUE.search(request):
        return None
    if isinstance(state, Scene) and state.ensemble and _OF_RUNS.search(request):
        return None
    # "Each patient" may be a table's rows, and "the others" a scene's layers.
    within = {"parts"} if isinstance(state, Scene) else {"parts", "rows"}
    within -= {"parts"} if isinstance(state, Scene) and len(state.layers) == 1 else set()
    has_stems = folder and re.search(r"[^\W\d]\w*[\d_]", request)
    files = filter(_is_data, visible_entries(folder)) if folder and has_stems else ()
    stems = {stem_of(path): path.name for path in files if re.search(r"\D[\d_]", stem_of(path))}
    starts = [(0, 0), *(found.span() for found in _BREAK.finditer(request))][:_MOST_CLAUSES]
    parts = [(request[:end].strip(), request[start:].strip()) for end, start in starts]
    readings = (_read(*two, within, stems) for two in parts if two[0].count('"') % 2 == 0)
    found = [*filter(None, readings)]
    if whole := next((one for one in found if not one.unknown), None):
        return whole
    # With words left over, one file's name may be for something else, such as opening it.
    return next((one for one in found[::-1] if one.folders or "*" in "".join(one.named)), None)


def _read(before: str, words: str, within: set[str], stems: dict[str, str]) -> Again | None:
    names: list[str] = []

    def stand_in(found: re.Match[str]) -> str:
        if not _is_a_name(word := stems.get(found[0], found[0])):
            return word
        names.append(word[1:-1] if word[0] in "\"“`'" else word)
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
    if all(one.get("may_be") in within and not one.get("named") for one in files):
        return None
    # "Apply mask.tif" is not "draw mask.tif the same way".
    if all(one.get("is_bare") for one in files) and not any(p.get("is_manner") for p in phrases):
        return None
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
        next((int(one["count"]) for one in files if one.get("count")), None),
    )


def _all(phrases: list[Phrase], slot: str) -> list[str]:
    return [value for phrase in phrases for value in phrase.get(slot, ())]


def _is_data(path: Path) -> bool:
    return suffix_of(path) in {*DATA_SUFFIXES, *TABLE_SUFFIXES, ".zarr", ".idx"}


def _is_a_name(word: str) -> bool:
    is_marked = word[0] in "\"“`'" or re.search(r"[*/\\]|\w\?\w|^sample:", word)
    return bool(_is_data(Path(word)) or is_marked) and word != "and/or"
