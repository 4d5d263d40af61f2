"""What the documents give as the isovalue, or the range of values, of a named thing.

A wrong value would be drawn, so only sentences and rows of a few plain forms are believed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ocula.knowledge.documents.passages import Passage, files_named, is_same
from ocula.knowledge.documents.readmes import passages_beside
from ocula.knowledge.documents.shelf import Shelf, phrase
from ocula.settings import Settings

_MOST_PASSAGES = 200
_LONGEST_QUOTE = 300
_NUMBER = r"[-−+]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+)?"
_UNITS = r"HU|Hounsfield units|K|°[CF]|[kMGh]?Pa|k?g/c?m(?:\^?3|³)|m/s|ppm|psu"
_LEVEL = (
    r"(?:(?:iso|contour|density|intensity|threshold|gr[ae]y|scalar|voxel|CT)[- ]?)?"
    r"(?:values?|levels?)|iso-?surfaces?|contours?|threshold(?:s|ed)?|intensit(?:y|ies)"
    r"|densit(?:y|ies)|HU|Hounsfield"
)
_ROUGHLY = r"(?:(?:about|around|roughly|approximately|approx\.|near|circa|ca\.) |[~≈] ?)?"
_ABOVE = r"above|over|greater than|higher than|more than|at least|>=?|≥"
_BELOW = r"below|under|less than|lower than|at most|<=?|≤"
_AMOUNT = (
    rf"(?:(?:between|from) )?{_ROUGHLY}(?P<low>{_NUMBER})(?: ?(?:{_UNITS}))?"
    rf"(?: (?:to|and) | ?[-–—] ?|\.\.)(?P<high>{_NUMBER})"
    rf"|(?:(?:(?P<above>{_ABOVE})|(?P<below>{_BELOW})) ?)?{_ROUGHLY}(?P<value>{_NUMBER})"
)
_AMOUNT = rf"(?:{_AMOUNT})(?: ?(?P<units>{_UNITS}))?(?![\w%]|[.,]\d)"
_CLOSE = (
    r"(?= ?(?:$|[.;)]|,(?! ?[-−]?\d))| (?:and|while|whereas|but|so|which|in|on|for|with|here)\b"
    r"(?! [-−]?\d)| \()"
)
_OPEN = r"(?:^|[,;:(.] ?|\b(?:and|while|whereas|but|that|so|here|in it|in (?:this|our) \w+) )"
_THE = r"(?:the |an? )?"
_SHOWS = (
    r"(?:(?:will|would|best|clearly) )?(?:for|(?:corresponds?|belongs?) to|(?:brings?|picks?) out"
    r"|(?:to )?(?:define|show|give|extract|isolate|reveal|mark|outline|capture|select|see)s?"
    r"|is|are)"
)
_LINK = (
    r"(?:is|are|lies?|sits?|appears?|shows?(?: up)?|starts?|begins?|has|have|spans?|ranges?"
    r"|occupies|corresponds?|can be|best|well|clearly|typically|usually|seen|shown|found"
    r"|visible|drawn|extracted|captured|isolated|defined|rendered|everything|anything|voxels"
    rf"|the|an?|at|by|as|with|to|of|in|range|{_LEVEL})\b|[:=(–—]|-(?= )"
)
_DOUBT = re.compile(
    r"\b(?:not|never|no longer|wrong\w*|incorrect\w*|mistake\w*|formerly|previous\w*|used to|old"
    r"|if|unless|too (?:low|high)|other (?:scans?|data\w*)|slices?|frames?|steps?|pages?|labels?)\b"
    r"|n[’']t\b|\?",
    re.IGNORECASE,
)
_OTHER_MEASURE = re.compile(
    r"\b(?:counts?|numbers? of|sizes?|lengths?|widths?|positions?|depths?|opacit\w+|colou?rs?|ages?"
    r"|years?|weights?|volumes of|ind(?:ex|ices)|times?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Statement:
    value: float | None
    low: float | None
    high: float | None
    units: str
    citation: str
    quote: str
    is_of_this_data: bool


def stated_values(name: str, source: str, settings: Settings) -> list[Statement]:
    """Those of this data first. What is said of another file is left out."""
    shelf, passages = Shelf(settings.home), passages_beside(source)
    words = re.findall(r"[^\W_]+", re.sub(r"^(?:the|an?) ", "", name.strip().lower()))
    if words and shelf.path.exists():
        beside = {passage.path for passage in passages}
        kept = shelf.matching(phrase(" ".join(words)), _MOST_PASSAGES)
        passages += [passage for passage in kept if passage.path not in beside]
    if not (words and passages):
        return []
    spelt = "[ _-]".join(map(re.escape, words))
    spelt = rf"(?<![\w-]){re.sub('(?<=[^s])s$', '', spelt)}(?:e?s)?(?![\w/-])"
    found = [
        statement
        for passage in passages
        if re.search(spelt, passage.text, re.I) and (passage.is_of(source) or not passage.subjects)
        for statement in _statements(passage, spelt, source)
    ]
    return sorted(dict.fromkeys(found), key=lambda one: not one.is_of_this_data)


def _statements(passage: Passage, name: str, source: str) -> Iterator[Statement]:
    lead_in = next((line for line in passage.text.split("\n") if line.endswith(":")), "")
    context, subjects = f"{passage.heading} {lead_in}", passage.subjects.split("\n")[:1]
    subjects = subjects if "\n" in passage.subjects else []
    for sentence in passage.sentences:
        # Where a passage speaks of several files, a sentence is of those last named.
        subjects = files_named(sentence) or subjects
        if _DOUBT.search(sentence) or not all(is_same(one, source) for one in subjects):
            continue
        bare = sentence.replace(Path(source).name, "it")
        for found in _in_row(bare, name) or _in_prose(bare, name, context):
            numbers = {key: _number(found[key]) for key in ("value", "low", "high")}
            value, low, high = numbers.values()
            if found["above"] or found["below"] or re.search(r"\b(start|begin)", found[0]):
                value, low, high = (None, None, value) if found["below"] else (None, value, high)
                low = numbers["low"] if low is None else low
            if low is None or high is None or low < high:
                units = found["units"] or "HU" * bool(re.search(r"\bHU\b|Hounsfield", found[0]))
                units = units.replace("Hounsfield units", "HU")
                quote, is_own = sentence[:_LONGEST_QUOTE], passage.is_of(source)
                yield Statement(value, low, high, units, passage.citation, quote, is_own)


def _in_row(row: str, name: str) -> list[re.Match[str]]:
    """A table's row reads "Tissue: bone; Isovalue: 1150"."""
    if not re.search(rf"(?:^|; )[^:;]+: {_THE}{name}(?:;|$)", row, re.I):
        return []
    unit = r"(?: \(([^)]*)\))?"
    ends = rf"; (?:min|low|from)\w*(?: (?:{_LEVEL}))?{unit}: ([^;]+); (?:max|high|upper|to)[^:;]*: "
    row = re.sub(ends, r"; range (\1): \2 to ", row, flags=re.I)
    titled = rf"; (?:(?:suggested|typical|best|recommended) )?(?:{_LEVEL}|range)(?: range)?"
    cells = re.findall(rf"({titled}){unit}: ([^;]+)", row, re.I)
    said = (
        f"{cell} {units or 'HU' * ('HU' in title)}".strip() if cell[-1].isdigit() else cell
        for title, units, cell in cells
    )
    return [found for one in said if (found := re.fullmatch(_AMOUNT, one, re.I))]


def _in_prose(sentence: str, name: str, context: str) -> Iterator[re.Match[str]]:
    thing = rf"{_THE}(?:[a-z ]{{1,20}}/)?{name}(?: (?:boundary|surface|interface|region))?"
    whose = rf"{_OPEN}|\b(?:(?:{_LEVEL}) of|for|see|show|extract|isolate) "
    whose = rf"(?:{whose}|(?<!of )\b(?=the {name} \())"
    use = r"(?:,? (?:use|try|take|set))?"
    name_first = rf"{whose}{thing}(?:['’]s)?{use}(?: ?(?:{_LINK})){{0,9}} ?{_AMOUNT}{_CLOSE}"
    level = rf"(?:\b(?:{_LEVEL})(?: of| at| =)? |\buse |{_OPEN})"
    name_last = rf"{level}{_AMOUNT} {_SHOWS} {thing}(?: best| well| clearly)?{_CLOSE}"
    is_of_levels = re.search(rf"\b(?:{_LEVEL})\b", f"{context} {sentence}", re.I)
    for pattern in (name_first, name_last):
        for found in re.finditer(pattern, sentence, re.I):
            has_level = found["units"] or re.search(rf"\b(?:{_LEVEL})\b", found[0], re.I)
            is_placed = re.search(rf"\b(?:at|between|use)\b|{_ABOVE}|{_BELOW}", found[0], re.I)
            is_placed = is_placed or re.match(rf"use {_NUMBER} for", sentence, re.I)
            is_other = _OTHER_MEASURE.search(f"{context} {sentence}")
            if has_level or ((is_of_levels or is_placed) and not is_other):
                yield found


def _number(text: str | None) -> float | None:
    return None if text is None else float(text.replace(",", "").replace("−", "-"))
