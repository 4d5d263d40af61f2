"""What a request wants of the catalog, and which of its words are left for the scene."""

import re
from dataclasses import dataclass
from typing import Literal

from ocula.catalog.filters import take_filters
from ocula.language.grammar import Phrase

Kind = Literal[
    "statistics", "groups", "group", "recommend", "pick", "about", "open", "find", "show"
]


@dataclass(frozen=True)
class Errand:
    kind: Kind
    words: str
    """As typed, for owning up to."""
    subject: str = ""
    rest: str = ""
    rank: int | None = None
    """Among the datasets last offered, from 0; -1 is the last."""


_RANKS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
]
_RANK = (
    rf"(?:the |that )?(?:(?P<nth>{'|'.join(_RANKS)}|last|best|top|\d\d?(?:st|nd|rd|th))"
    r"(?: (?:one|result|match|dataset|hit|option))?"
    r"|(?:number|no\.?|result|option|#) ?(?P<number>\d\d?)|(?P<it>it|that(?: one)?|this one))"
)
_DATASETS = r"(?:data ?sets?|entries|volumes)"
_GROUPS = r"(?:groups|categories|collections|(?:kinds?|sorts?|types?) of (?:data|data ?sets))"
_THERE = r"(?:(?:are|is) (?:there|available|listed)|(?:do|does) (?:you|we|i|it)? ?(?:have|hold)|are|exist)"
_OPEN = r"(?:open(?! up)|load|use|take|pick|choose|select|try|go with|switch to)"
_POLITE = re.compile(
    r"^(?:[\s,]|(?:hi|hello|hey|ok|okay|please|now|so|great|good|thanks|no|actually|and|then|first,"
    r"|(?:can|could|would|will) you|let'?s|let me|i'?d like (?:you )?to|i (?:want|need) (?:you )?to)"
    r"(?!\w)[!.]?)+|(?:[\s,.!?]|\b(?:please|instead|then|for me|thanks|in (?:total|all)|altogether))+$",
    re.IGNORECASE,
)
_CATALOG = re.compile(
    r"\s*\b(?:(?:in|from|of|on) )?(?:(?:the|this|your|my|our) )?catalog(?:ue)?(?:'s)?\b", re.I
)
_NEXT_STEP = re.compile(
    r"(?:\s*[,;:]\s+|(?<=[.?!])\s+|\s+(?=(?:and|then)\s))(?:(?:and|then|also|please|now)\s+)*"
    r"(?=(?:show|open|load|display|render|volume[- ]render|draw|plot|visuali[sz]e|view|slice|cut|clip"
    r"|crop|make|add|colou?r|paint|rotate|turn|zoom|animate|threshold|extract|tell|describe|give"
    r"|let me|take|put|set|what|where|which|how|compute|isosurface|contour|histogram|go to|pick)\b)",
    re.IGNORECASE,
)
_FORMS: tuple[tuple[Kind, str], ...] = (
    (
        "statistics",
        rf"(?:tell me )?how many {_DATASETS}(?: {_THERE})?|count (?:the |all )*{_DATASETS}"
        r"|(?:(?:give|show)(?: me)? )?(?:some |the )?(?:statistics|stats|summary|overview)"
        rf"|how (?:big|large) is|what(?:'s| is)(?: {_THERE}| available| there)?|describe|tell me about",
    ),
    (
        "groups",
        rf"(?:(?:what|which|how many|list|show|tell)(?: me)?(?: are)? )?(?:all |the |of |available )*"
        rf"(?:{_DATASETS} )?{_GROUPS}(?: of {_DATASETS})?(?: {_THERE})?"
        rf"|(?:what|which|list|show)(?: me)? (?:all |the |available )*(?:{_DATASETS}|data)(?: {_THERE})?"
        r"|what do you have|help",
    ),
    (
        "group",
        rf"(?:what(?:'s| is| are)?|which|list|show|how many)(?: me)?(?: (?:all |the )*{_DATASETS})?(?: are)?"
        r"(?: in| of)? (?:the )?(?:(?:group|category) (?P<subject>.+)|(?P<other>.+) (?:group|category))",
    ),
    ("pick", rf"(?:(?:{_OPEN}|show|display|view|see)(?: me)? )?{_RANK}"),
    (
        "about",
        r"(?:tell me (?:more )?about|describe|where is|where can i (?:get|find|download)|resolve"
        rf"|(?:what(?:'s| is)|give me) the (?:url|address|location|link) (?:of|for|to)) (?:{_RANK}|(?P<subject>.+))",
    ),
    (
        "recommend",
        r"(?:(?:which|what)(?P<other>(?: [\w-]+){0,5}?) (?:(?:would|do|can) you (?:recommend|suggest|pick)"
        r"|(?:is|are|would be) (?:the )?(?:best|good|most suitable)|should i (?:use|try|open|pick|start with))"
        rf"|what(?:'s| is) (?:a good|the best) {_DATASETS}|where (?:should|do) i start"
        r"|(?:recommend|suggest)(?: me)?|any (?:recommendations?|suggestions?))(?:,? (?P<subject>.+))?",
    ),
    ("open", r"(?:open(?! up)|load|switch to(?=.*\bdata ?set\b)) (?P<subject>.+)"),
    (
        "find",
        r"(?:find|search|look (?:for|up)|locate|list|get|fetch|how many|(?:is|are) there|do you have"
        r"|have you got|i (?:need|want)|(?:i'?m|i am|we'?re) looking for|looking for|anything"
        rf"|(?:what|which)(?=(?: [\w-]+){{0,4}} (?:{_DATASETS}|data)\b))"
        r"(?: me| for)? (?P<subject>.+)",
    ),
)
_LOOSE = ("unknown", "subject", "whole", "material")


def names_catalog(request: str) -> bool:
    return bool(_CATALOG.search(request))


def errand_of(request: str) -> Errand | None:
    """From the request's first clause."""
    request = " ".join(request.replace("’", "'").split())
    words, *later = _NEXT_STEP.split(_POLITE.sub("", request), maxsplit=1)
    bare = _POLITE.sub("", _CATALOG.sub("", words))
    for kind, form in _FORMS:
        if found := re.fullmatch(form, bare, re.IGNORECASE):
            parts = found.groupdict()
            subject = " ".join(filter(None, [parts.get("other"), parts.get("subject")]))
            return Errand(kind, words, subject.strip(" \"'"), "".join(later), _rank(parts))
    return None


def _rank(parts: dict[str, str | None]) -> int | None:
    said = (parts.get("nth") or parts.get("number") or parts.get("it") or "").lower()
    if digits := re.match(r"\d+", said):
        return int(digits[0]) - 1 if int(digits[0]) else 99
    return _RANKS.index(said) if said in _RANKS else -1 if said == "last" else 0 if said else None


def shown_subject(request: str, phrases: list[Phrase]) -> Errand | None:
    """In "slice the engine at z = 40" the subject is "the engine", and "it" takes its place."""
    end_of_clause = next((found.start() for found in _NEXT_STEP.finditer(request)), len(request))
    clause = sorted((p for p in phrases if p.end <= end_of_clause), key=lambda p: p.start)
    loose = [at for at, phrase in enumerate(clause) if phrase.kind in _LOOSE]
    if not loose:
        return None
    if loose[1:] and clause[loose[0]].kind == "material" and loose[1] - loose[0] > 1:
        # "The bones of a foot": the bones are for the scene to find.
        loose = loose[1:] if clause[loose[0] + 1].text.lower() in ("of", "in") else loose
    first = loose[0]
    for at in range(first - 1, -1, -1):
        if clause[at].kind in ("verb", "filler", "over") or (at == 0 and clause[0].kind == "thing"):
            break
        first = at
        if clause[at].kind in ("a", "the"):
            break
    start, end = clause[first].start, clause[loose[-1]].end
    # A size or a year just after the subject belongs to it.
    for phrase in reversed(clause[loose[-1] + 1 :]):
        filters, left = take_filters(request[end : phrase.end])
        if filters and not re.sub(r"\b(?:with|of|from|in|data ?set|data)\b|\W", "", left):
            end = phrase.end
            break
    subject = _CATALOG.sub("", request[start:end]).strip()
    rest = _CATALOG.sub("", f"{request[:start]}it{request[end:]}")
    is_bare = not _POLITE.sub("", request[:start])
    return Errand("show", request, subject, f"show {rest}" if is_bare else rest)
