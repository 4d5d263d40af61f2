"""What an open objective asks an explorer to look for, and which of its words ask nothing known."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from ocula.language.objective_words import (
    CRACKS,
    CUES,
    DATA,
    EXPLORES,
    HIGH,
    IDLE,
    KEYS,
    LOW,
    METHODS,
    ODD,
    SEEKS,
    STUDIES,
    Aim,
)
from ocula.language.tokens import tokenize
from ocula.language.typos import mend

_JOINT = re.compile(r"((?:[,;.?!:]+\s+|\s+(?=(?:and|then)\s))(?:(?:and|then|also)\s+)*)", re.I)
_CHOICE = re.compile(
    r"^\W*(?:please )?(?:find|choose|pick|open|get|load|look for|search for)(?: me)? "
    r"(?P<subject>(?:an?|some|another) .*?\b(?:data ?set|volume|scan|simulation|stack|data)\b.*?)"
    r"(?: (?:in|from) the catalog(?:ue)?)?(?:[,;.]| and| then)+ ",
    re.IGNORECASE,
)
_CLOSED = re.compile(
    r"\bhow many\b|[\"“].*[\"”]|\b(?:title|call it|name it)\b"
    r"|\b(?:runs|ensemble|docs?|documents?|papers?|readme)\b"
    r"|(?:\bnot|n['’]t|\bnever|\bstop) (?:to )?(?:explor|investigat|look|search|find)",
    re.IGNORECASE,
)
"""A count, a quotation, a refusal or a question about runs is no objective, whatever its words."""
_WHOLE = re.compile(
    r"\b(?:of|does|do|did|how|check|inspect|examine|scan|screen) "
    r"(the (?!left|right|top|bottom)[a-z]+)"
    r"(?= (?:for|evol|chang|mov|grow|develop|over|with)|\W*$)"
)
"""Where "the storm" is what the data is of, and no part of it."""
_FINDS = re.compile(r"\W*(?:(?:please|can you) )?(?:find|locate|look for) the\b", re.IGNORECASE)
_STEPS = re.compile(r"\b(?:in|within|using|with) (?:at most |up to )?(\d{1,3}) steps\b", re.I)
_WHEN = re.compile(
    r"\b(?:at|in|of) (?:the (first|last) (?:time ?)?step|(?:time ?)?step (\d{1,6}))\b", re.I
)


@dataclass(frozen=True)
class Objective:
    text: str
    aims: frozenset[Aim] = frozenset()
    sign: int = 0
    """Whether only low (-1) or only high (1) values are sought."""
    seeks_cracks: bool = False
    feature: str = ""
    field: str | None = None
    time: int | None = None
    steps: int | None = None
    dataset: str = ""
    """What to look for in the catalog."""
    unused: tuple[str, ...] = ()
    whole: str = ""
    """Words that are taken to mean all of the data."""
    before: str = ""
    after: str = ""
    """Clauses that are ordinary requests."""
    is_open: bool = False
    """Whether, among ordinary requests, it calls for the explorer."""
    is_particular: bool = False
    """Whether the interpreter should try first: it may know "the" one thing by name."""


def read_objective(text: str, fields: Collection[str] = (), name: str = "") -> Objective:
    """`fields` and `name` are the data's own, which a request may mention."""
    objective, rest = Objective(text), " ".join(text.replace("’", "'").split())
    if (choice := _CHOICE.match(rest)) and not _cued(choice["subject"].split()[1])[0]:
        objective, rest = replace(objective, dataset=choice["subject"]), rest[choice.end() :]
    if found := _STEPS.search(rest):
        objective, rest = replace(objective, steps=int(found[1])), rest.replace(found[0], "")
    if found := _WHEN.search(rest):
        step = int(found[2]) if found[2] else -(found[1].lower() == "last")
        objective, rest = replace(objective, time=step), rest.replace(found[0], "")
    parts = _JOINT.split(METHODS.sub("", rest))
    clauses = [_Clause(words, fields, name) for words in parts[::2]]
    own = [at for at, one in enumerate(clauses) if one.is_objective]
    if not own:
        return _of_a_feature(objective, clauses, text)
    first, last = own[0], own[-1]
    # Words that ask nothing by themselves, such as "and measure them", go with the objective.
    while last + 1 < len(clauses) and not clauses[last + 1].left:
        last += 1
    first *= any(one.left for one in clauses[:first])
    before, after = "".join(parts[: max(2 * first - 1, 0)]), "".join(parts[2 * last + 2 :])
    return _joined(replace(objective, before=before, after=after), clauses[first : last + 1])


class _Clause:
    def __init__(self, words: str, fields: Collection[str], name: str) -> None:
        self.words, self.field = words.strip(" .?!"), None
        for field in sorted(fields, key=len, reverse=True):
            spelt = r"[ _]?".join(map(re.escape, re.findall(r"[A-Z]?[a-z]+|[^\W_a-z]+", field)))
            words, count = (
                re.subn(rf"(?i)(?<!\w){spelt}(?!\w)", "", words) if spelt[1:] else (words, 0)
            )
            self.field = self.field or (field if count else None)
        text = _mended(words)
        self.explores, self.studies, self.seeks = (
            bool(re.search(rf"\b(?:{verbs})\b", text)) for verbs in (EXPLORES, STUDIES, SEEKS)
        )
        self.is_particular = bool(re.search(rf"\bthe (?:{LOW}|{HIGH}|blobs?|shells?)\b", text))
        self.is_inside = bool(re.search(r"\binside\b", text))
        self.seeks_cracks = bool(re.search(rf"\b(?:{CRACKS})\b", text))
        whole = _WHOLE.search(text)
        self.aims, self.signs, text = _cued(text)
        # Whatever follows "this" only names the data.
        text = re.sub(r"\b(?:this|my|our)(?: (?!for\b)[\w-]+){1,3}(?= for\b|\W*$)", "", text)
        text = re.sub(rf"\b(?:{EXPLORES}|{STUDIES}|{SEEKS}|{DATA})\b", "", text)
        named = set(re.findall(r"[a-z]+", name.lower()))
        self.left = [w for w in re.findall(r"[^\W_]+", text) if w not in IDLE and w not in named]
        self.whole = whole[1] if whole and self.aims and whole[1][4:] in self.left else ""
        self.left = [word for word in self.left if word != self.whole[4:]]

    @property
    def is_objective(self) -> bool:
        return bool(self.aims) or ((self.explores or self.studies) and not self.left)


def _cued(text: str) -> tuple[set[Aim], set[int], str]:
    aims: set[Aim] = set()
    signs = set()
    for pattern, own, sign in CUES:
        text, count = re.subn(rf"\b(?:{pattern})\b", " ", text)
        aims |= set(own if count else ())
        signs |= {sign} if count and "anomalies" in own else set()
    return aims, signs, text


def _mended(words: str) -> str:
    known = IDLE | set(re.findall(r"[a-z]{4,}", " ".join([ODD, LOW, CRACKS, SEEKS, KEYS])))
    words = re.sub(
        r"(?i)n't\b", " not", re.sub(r"(?i)\b(what|there|it(?='))'?s\b", r"\1 is", words)
    )
    tokens = tokenize(words)
    for token, mended in zip(tokens[::-1], mend(tokens, known)[::-1], strict=True):
        if mended.word != token.word:
            words = words[: token.start] + mended.word + words[token.end :]
    return words.lower()


def _joined(objective: Objective, clauses: list[_Clause]) -> Objective:
    aims = {aim for one in clauses for aim in one.aims}
    signs = {sign for one in clauses for sign in one.signs}
    if not aims:
        aims = {"structure"} if any(one.is_inside for one in clauses) else {"overview", "anomalies"}
    explores, studies, seeks = (
        any(getattr(one, verb) for one in clauses) for verb in ("explores", "studies", "seeks")
    )
    is_closed = bool(_CLOSED.search(objective.text))
    is_denied = any({"not", "no", "without", "except", "ignore"} & set(c.left) for c in clauses)
    return replace(
        objective,
        aims=frozenset(aims),
        sign=signs.pop() if len(signs) == 1 and not is_denied else 0,
        seeks_cracks=any(one.seeks_cracks for one in clauses) and not is_denied,
        field=next((one.field for one in clauses if one.field), None),
        whole=next((one.whole for one in clauses if one.whole), ""),
        unused=tuple(" ".join(one.left) for one in clauses if one.left),
        is_particular=any(one.is_particular for one in clauses),
        is_open=(explores or studies or (seeks and "anomalies" in aims)) and not is_closed,
    )


def _of_a_feature(objective: Objective, clauses: list[_Clause], text: str) -> Objective:
    """With no other aim, "find the skull" names a thing."""
    first, *others = clauses
    # In "the eye of the hurricane", the first noun is what is sought.
    head = re.split(r"\b(?:of|in|inside|within) (?:the|this|a)\b", first.words.lower())[0]
    name = [word for word in first.left if word in head] or first.left
    if not (first.explores or first.studies or first.seeks) or not 0 < len(name) <= 3:
        return replace(objective, unused=(text.strip(),))
    return replace(
        objective,
        aims=frozenset(["feature"]),
        feature=" ".join(name),
        field=first.field,
        after=", ".join(one.words for one in others if one.left),
        is_open=bool(first.explores or _FINDS.match(text)) and not _CLOSED.search(text),
        is_particular=True,
    )
