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
_ALL = r"(?:all |the |of |available |other )*"
_THERE = (
    r"(?:(?:are|is) (?:there|available|listed)|(?:do|does)(?: you| we| i| it)? (?:have|hold)"
    r"|are|exist)"
)
_OPEN = r"(?:open(?! up)|load|use|take|pick|choose|select|try|go with|switch to)"
_POLITE = re.compile(
    r"^(?:[\s,]|(?:hi|hello|hey|ok|okay|please|now|so|great|good|thanks|no|actually|and|then|first,"
    r"|(?:can|could|would|will) you|let'?s|let me|i(?:'?d like| want| need) (?:you )?to)"
    r"(?![\w-])[!.]?)+"
    r"|(?:[\s,.!?]|\b(?:please|instead|then|for me|thanks|in (?:total|all)|altogether))+$",
    re.IGNORECASE,
)
_CATALOG = re.compile(
    r"\s*\b(?:(?:in|from|of|on) )?(?:(?:the|this|your|my|our) )?catalog(?:ue)?(?:'s)?\b(?![./-]\w)",
    re.IGNORECASE,
)
_NEXT_STEP = re.compile(
    r"(?:\s*[,;:]\s+|(?<=[.?!])\s+|\s+(?=(?:and|then)\s))(?:(?:and|then|also|please|now)\s+)*"
    r"(?=(?:show|open|load|display|render|volume[- ]render|draw|plot|visuali[sz]e|view|slice|cut"
    r"|clip|crop|make|add|colou?r|paint|rotate|turn|zoom|animate|threshold|extract|tell|describe"
    r"|give|let me|take|put|set|what|where|which|how|compute|isosurface|contour|histogram|go to"
    r"|pick|title|label|hide|remove|use|look (?:at|from|inside)|measure|save"
    r"|\w+ its?)\b)",
    re.IGNORECASE,
)
_FORMS: dict[Kind, str] = {
    "statistics": (
        rf"(?:tell me )?how many {_DATASETS}(?: {_THERE})?|count {_ALL}{_DATASETS}"
        r"|(?:(?:give|show)(?: me)? )?(?:some |the )?(?:statistics|stats|summary|overview)"
        rf"|how (?:big|large) is|what(?:'s| is)(?: available| there)?|describe|tell me about"
    ),
    "groups": (
        rf"(?:(?:what|which|how many|list|show|tell)(?: me)?(?: are)? )?{_ALL}(?:{_DATASETS} )?"
        rf"{_GROUPS}(?: of {_DATASETS})?(?: {_THERE})?"
        rf"|(?:what|which|list|show)(?: me)? {_ALL}(?:{_DATASETS}|data(?= ))(?: {_THERE})?"
        r"|what (?:do you have|can you (?:do|show me))|help"
    ),
    "group": (
        rf"(?:what(?:'s| is| are)?|which|list|show|how many)(?: me)?(?: {_ALL}{_DATASETS})?"
        r"(?: are)?(?: in| of)? (?:the )?"
        r"(?:(?:group|category) (?P<subject>.+)|(?P<other>.+) (?:group|category))"
    ),
    "pick": rf"(?:(?:{_OPEN}|show|display|view|see)(?: me)? )?{_RANK}",
    "about": (
        r"(?:tell me (?:more )?about|describe|where is|where can i (?:get|find|download)|resolve"
        r"|(?:what(?:'s| is)|give me) the (?:url|address|location|link) (?:of|for|to)) "
        rf"(?:{_RANK}|(?P<subject>.+))"
    ),
    "recommend": (
        r"(?:(?:which|what)(?P<other>(?: [\w-]+){0,5}?) "
        r"(?:(?:would|do|can) you (?:recommend|suggest|pick)"
        r"|(?:is|are|would be) (?:the )?(?:best|good|most suitable)"
        r"|should i (?:use|try|open|pick|start with))"
        rf"|what(?:'s| is) (?:a good|the best) {_DATASETS}|where (?:should|do) i start"
        r"|(?:recommend|suggest)(?: me)?|any (?:recommendations?|suggestions?))"
        r"(?:,? (?P<subject>.+))?"
    ),
    "open": r"(?:open(?! up)|load|switch to(?=.*\bdata ?set\b)) (?P<subject>.+)",
    "find": (
        r"(?:find|search|look (?:for|up)|locate|list|get|fetch|how many|(?:is|are) there"
        r"|do you have|have you got|i (?:need|want)|(?:i'?m |i am |we'?re )?looking for|anything"
        rf"|(?:what|which)(?=(?: [\w-]+){{0,4}} (?:{_DATASETS}|data)\b)"
        r"|(?:what|which)(?:'s| is| are)(?= the (?:largest|biggest|smallest) (?!value|label)))"
        r"(?: me| for)? (?P<subject>.+)"
    ),
}
_LOOSE = ("unknown", "subject", "whole", "material")


def names_catalog(request: str) -> bool:
    found = _CATALOG.search(request)
    return found is not None and len(found[0].split()) > 1


def errand_of(request: str) -> Errand | None:
    """From the request's first clause."""
    request = " ".join(request.replace("’", "'").split())
    words, *later = _NEXT_STEP.split(_POLITE.sub("", request), maxsplit=1)
    bare = _POLITE.sub("", _CATALOG.sub("", words))
    for kind, form in _FORMS.items():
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
