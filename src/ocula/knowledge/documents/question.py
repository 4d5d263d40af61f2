"""A question as the terms that a passage must have, and the kind of answer that it wants."""

import re
from dataclasses import dataclass

from ocula.catalog.words import chunks, words
from ocula.knowledge.documents.shelf import phrase

_MOST_TERMS = 16
_IDLE = """a about actually after again all also am an and any anything are as at be because been
    before being between both but by called can coded come comes came could defined describe
    described did do does doing done during each else exactly explain for from get give given gives
    go good had happen happened has have he her here his how i if in info information inside into is
    it its just kind know known like list listed many mark marks may me mean meaning means meant
    mention mentioned might much must my need needs no not of on or our out please really recommend
    recommended refer refers regarding represent represents s said say says see shall she should
    show shown shows so some something sort stand stands state stated suggest suggested suit suits
    tell than that the their them then there these they this those to told us use used uses using
    want was we were what whats when where whether which while who whom whose why will with within
    would you your"""
IDLE = frozenset(_IDLE.split())
_DATA = r"(?:data ?sets?|data|scans?|volumes?|files?|tables?|simulations?|study|experiment)"
_THIS = re.compile(
    rf"\b(?:this|these|my|our)(?: {_DATA})?\b|\b(?:it|its|here)\b|\bthe {_DATA}\b(?! of| \w+ of)",
    re.IGNORECASE,
)
_ANY_DATA = re.compile(r"\b(?:data ?sets?|data|files?)\b", re.IGNORECASE)
_ALIKE = (
    "isovalue|iso value|threshold|isosurface|contour|density value|value of",
    "size|big|large|dimensions|shape|resolution",
    "spacing|far|apart|voxel size|pixel size|resolution",
    "licence|license|licensed|copyright|cc by|creative commons|public domain",
    "scanner|machine|instrument|device|equipment|scanned with",
    "scanned|imaged|acquired|obtained|collected|captured|recorded|measured|gathered|taken",
    "made|created|produced|prepared|generated|built|developed",
    "author|wrote|written",
    "old|age|aged",
    "weight|weigh|weighed|mass",
    "cite|citation|reference",
    "technique|method|approach|algorithm",
    "contact|email|corresponding author",
    "colour|color",
    "url|link|https|download",
)
_OF_ANY_DATA = (
    "voxel pixel slice type unit format scan scanned value range sample specimen patient subject "
    "participant time step grid"
)
_ATTRIBUTES = {*"|".join(_ALIKE).split("|"), *_OF_ANY_DATA.split()}
CREDIT = "acknowledgement OR acknowledgment OR courtesy OR credit OR author"
_OF_ORIGIN = re.compile(
    r"(provid|credit|acknowledg|contribut|suppli|donat|creat|produc|scann|acquir|collect|author"
    r"|thank|prepar|record|publish)(e?d|e?s|e)?$|made|source|origin"
)
_MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_NUMBER = (
    r"(?i:(?<![\w.\[-])(?<!figure )(?<!table )(?<!section )-?\d[\d.,]*"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozen)\b)"
)
_NAME = r'(?:\b(?:by|to|is|was|are|contact)|:) (?:the )?"?[A-Z]|[A-Z][\w.]+ [A-Z][a-z]|\w@\w'
_KINDS = {
    r"\bwho(m|se)?\b": _NAME,
    r"^when\b|\b(what|which) (year|date|day)\b": rf"\b(?:1[6-9]|20)\d\d\b|\b(?:{_MONTH})\w* \d"
    r"|\b(?:after|before|during|once|at (?:step|hour|time))\b",
    r"\bhow (many|much|far|old|big|large|long|thick)\b|\b(iso-?)?values?\b|threshold": _NUMBER,
}


@dataclass(frozen=True)
class Term:
    word: str
    expression: str
    """For FTS5: the word, or others that stand for it."""
    is_credit: bool
    """Whether the credit that is given for a dataset answers it, as in "who provided this?"."""


@dataclass(frozen=True)
class Question:
    text: str
    terms: tuple[Term, ...]
    is_of_this: bool
    """Whether it is about the open data: it says "this", or asks what could be asked of any."""
    wants: str
    """A pattern that an answer has: a name, a date or a number."""
    prefers: str
    """One that the best answer has."""


def parse(text: str) -> Question:
    lower = text.lower().strip()
    asks_who = bool(re.search(r"\bwho|\bwhere\b.*\bfrom\b|\b(source|origin) of", lower))
    bare = _ANY_DATA.sub(" ", _THIS.sub(" ", re.sub(r"n['’]t\b", "", text)))
    kept = [chunk for chunk in chunks(bare) if chunk.lower() not in IDLE and words(chunk)]
    wants = next((answer for asked, answer in _KINDS.items() if re.search(asked, lower)), "")
    kept = [chunk for chunk in kept if not (wants and chunk.lower() in ("year", "date"))]
    kept = kept or ["provided"] * asks_who
    alike = {(term := _term(chunk, asks_who)).expression: term for chunk in reversed(kept)}
    terms = tuple(reversed(alike.values()))[:_MOST_TERMS]
    if verb := next((term.word for term in terms if term.is_credit), None):
        wants = _attribution(verb)
    is_general = all(_forms(term.word) & _ATTRIBUTES or term.is_credit for term in terms)
    is_of_this = bool(_THIS.search(text)) or is_general
    return Question(text, terms, is_of_this, wants, _preferred(lower, terms) or wants)


def _term(chunk: str, asks_who: bool) -> Term:
    word = chunk.lower()
    spellings = sorted({phrase(one) for one in (chunk, *_alike(word))})
    return Term(word, " OR ".join(spellings), bool(asks_who and _OF_ORIGIN.match(word)))


def _forms(word: str) -> set[str]:
    return {word, word.removesuffix("s")}


def _alike(word: str) -> list[str]:
    groups = (group.split("|") for group in _ALIKE)
    return [word, *(one for group in groups if _forms(word) & {*group} for one in group)]


def _attribution(verb: str) -> str:
    """ "Scanned by Name", "Name scanned", or a credit: the noun "scan" near a name is none."""
    is_plain = "scanned" not in _alike(verb)
    verbs = "|".join([*_alike(verb), *_alike("scanned") * is_plain, *_alike("made") * is_plain])
    return (
        rf"(?i:\b(?:{verbs})\b).{{0,150}}\b(?:by|at|from) (?:the )?[A-Z]|\w [A-Z]\w+ (?:{verbs})\b"
        rf"|(?i:{CREDIT.replace(' OR ', '|')}|source\W*:)\w*\W+\w"
        + r"|\bfrom (?:the )?[A-Z]"
        * is_plain
    )


def _preferred(question: str, terms: tuple[Term, ...]) -> str:
    if counted := re.search(r"\bhow many (?:different )?(\w{3,5})", question):
        return rf"{_NUMBER} (?:\w+ ){{0,2}}(?i:{counted[1]})"
    if terms and re.match(r"what\W*(is|are|s)? *(about )?(an? |the )?\S+( \S+)?$", question):
        return rf"(?i:\b{terms[-1].word}\w*(?:\)? (?:is|are|means)\b|, an? |:))"
    return ""
