"""Phrases whose meaning hangs on the words around them, and which must not pass for filler."""

import re
from dataclasses import replace

from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import COMMANDS

_SHOWS_FACE = re.compile(r"\b(?:show|render|draw|visuali[sz]e|only)(?: me)? the face\b", re.I)
_NOUNS = ("thing", "labels", "named", "colored", "annotation", "material")
_COPULA = re.compile(r"is|are|was|were|['’]s|looks?|seems?|appears?|gets?|comes?|has", re.I)
_WANTED = re.compile(
    r"\b(needed|wanted|shown|displayed|drawn|plotted|rendered|interesting|important|want|need"
    r"|fine|good|great|nice|ok|okay|perfect|there|here)\b",
    re.I,
)
_OF_VOXELS = re.compile(
    r"voxel|spacing|spaced|resolution|pixel size|pitch|sampl(ed|ing)|acqui|calibrat|header|isotrop"
    r"|scanned|step|metadata",
    re.I,
)
_OF_THE_TITLE = re.compile(
    r"(too|not|no longer|a (bit|little)|way|very|really|so|wrong|missing|fine|ugly|bad|looks|seems"
    r"|isn't|doesn't|should|needs|can|has|must|could|covers|overlaps|hard to|cut off|stays"
    r"|explains|describes|tells|already)\b"
)
_OF_A_PLACE = re.compile(r"\b(down|along|through|across|inside|around|behind) the $", re.I)
_PREFERRED = re.compile(r"\bprefer (?!to )(an? )?\w+( rendering)? $", re.I)
_A_LAYER = re.compile(r" th(e|is|at|ese) (slice|(iso)?surface|volume|streamlines|arrows)", re.I)
_FULL_TURN = re.compile(r"(at |by )?360[ -]?(°|deg|degrees?)?")
_NO_BASE = ("log_scale", "colormap", "color_range", "background", "symmetric")
"""Nothing is drawn over these: "on a log scale"."""
_COLORINGS = ("color", "colormap", "color_by")


def read_in_context(request: str, phrases: list[Phrase]) -> list[Phrase]:
    read = [_in_context(request, phrase, phrases) for phrase in phrases]
    for place, noun in enumerate(read):
        if _is_relative(noun, read[:place]):
            read[place] = replace(noun, kind="filler")
        if noun.kind == "only" and _is_merely(noun, read[place + 1 :]):
            read[place] = replace(noun, kind="filler")
        telling = (p.kind for p in read[place + 1 :] if p.kind not in ("a", "the", "filler"))
        if noun.kind == "over" and next(telling, "") in _NO_BASE:
            read[place] = replace(noun, kind="filler")
        if noun.kind in _NOUNS and (said := _empty_predicate(read[place + 1 :])):
            read[place + 1 : place + 1 + len(said)] = [replace(p, kind="unknown") for p in said]
    return read


def is_about_title(title: Phrase) -> bool:
    """Whether the words after "the title" say something of it, and are not its text."""
    return title.text[-1].isalnum() and _OF_THE_TITLE.match(title["text"]) is not None


def _in_context(request: str, phrase: Phrase, phrases: list[Phrase]) -> Phrase:
    if phrase.kind == "three_sizes":
        is_of_all = any(other.kind == "crop" for other in phrases) or "field of view" in request
        is_spacing = _OF_VOXELS.search(request) and not is_of_all
        is_spacing = is_spacing and ("units" in phrase.slots or "spacing" in request.lower())
        return replace(phrase, kind="spacing" if is_spacing else "unknown")
    if _FULL_TURN.fullmatch(phrase.text) and any(other.kind == "turntable" for other in phrases):
        return replace(phrase, kind="filler")
    if phrase.kind == "rest" and not any(other.kind in _NOUNS for other in phrases):
        is_discarded = any(other.get("does") in ("remove", "hide") for other in phrases)
        is_of_values = any(other.kind == "range" and other.end < phrase.start for other in phrases)
        return replace(phrase, kind="all") if is_discarded and is_of_values else phrase
    is_a_surface = any(other.kind == "values" for other in phrases) or _SHOWS_FACE.search(request)
    if phrase.text.lower() == "the face" and is_a_surface:
        return replace(phrase, kind="material", slots={"name": "face"})
    if phrase.text.lower().startswith("near the") and phrase.kind in ("place", "several"):
        # Beside an index, "near the ground" only describes it.
        is_placed = any(p.kind == "place" and p is not phrase for p in phrases)
        return replace(phrase, kind="filler") if is_placed else phrase
    if phrase.kind == "colormap" and _OF_A_PLACE.search(request, 0, phrase.start):
        # In "look down the jet", that is no colormap.
        return replace(phrase, kind="unknown")
    if _is_given_up(request, phrase):
        return replace(phrase, kind="verb", slots={"does": "remove", "is_lenient": True})
    if phrase.kind == "uncolor" and any(other.kind in _COLORINGS for other in phrases):
        return replace(phrase, kind="filler")
    return phrase


def _is_given_up(request: str, link: Phrase) -> bool:
    """In "I prefer arrows to the streamlines", the link means "instead of"."""
    is_link = link.text.lower() == "to" and _A_LAYER.match(request, link.end)
    return bool(is_link and _PREFERRED.search(request, 0, link.start))


def _is_relative(which: Phrase, before: list[Phrase]) -> bool:
    """Whether it is the "which" of "the skin, which is at 500", and asks nothing."""
    if which.kind != "ask" or not which.text.lower().startswith("which"):
        return False
    telling = [p.kind for p in before if p.kind != "filler" and p.text != ","]
    return bool(telling) and telling[-1] in (*_NOUNS, "subject", "clip", "animate", "whole")


def _is_merely(only: Phrase, following: list[Phrase]) -> bool:
    """In "just zoom in" and "just make it red", nothing is to be left out."""
    first = following[0] if following else only
    is_order = first.kind in COMMANDS or first.get("does") in ("change", "move", "hide", "remove")
    return only.text.lower() in ("just", "only") and is_order


def _empty_predicate(following: list[Phrase]) -> list[Phrase]:
    """In "the slice is all over the place", the words that seem to say nothing are the point."""
    end = next(
        (at for at, phrase in enumerate(following) if phrase.kind in ("stop", "and", "remark")),
        len(following),
    )
    said = following[:end]
    if len(said) < 2 or not _COPULA.fullmatch(said[0].text):
        return []
    is_empty = all(p.kind in ("filler", "the", "a", "degree", "over", "all") for p in said)
    return said if is_empty and not _WANTED.search(" ".join(p.text for p in said)) else []
