"""A request parted where a remark may start or end."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ocula.language.grammar import Phrase
from ocula.language.tokens import Token

_PAUSES = {",", ";", ".", ":", "!", "?", "-", "(", ")"}
SUBJECT = (
    r"(the|this|that|these|those|it|they|i|we|you|my|our|its|their|there|everything|nothing|all"
    r"|some|most|both|each|people|nobody|everyone|patient|reviewers?|readers?|one|im|thats"
    r"|theyre)('\w+)?"
)
PURPOSE = re.compile(
    r"(in order |so as |just )?to (see|look|check|compare|pick|choose|decide|judge|understand|get"
    r"|help|find|spot|reveal|expose|inspect|examine|verify|confirm|figure|work|know|tell|avoid"
    r"|match|suit"
    r"|bring|emphasize|highlight|declutter|reduce|improve|keep|give|start|begin|go|use|orient|learn"
    r"|make (it|them|things|the \w+) (easier|clearer|stand|pop|readable|legible|visible|less))\b"
)
_LEADS_TO_A_WISH = re.compile(
    r"\b(wants?|wanted|like|love|needs?|able|going|trying|try|possible|how|way|is|me|hoping|have"
    r"|has"
    r"|got|wish|prefer|time|helpful|great|nice|good|ought|back|it)$"
)
REASON = re.compile(r"(because|cause|cos|since|otherwise|as (?=(it|i|we|they)\b)|for (my|our))\b")
SCOPE = re.compile(r"\b(only|exclud\w+|ignor\w+|leave out|care about|of interest|matters?)\b")
SCOPED = {"question", "measure", "histogram", "profile", "zoom", "crop"}
"""Beside one of these, words of scope say what it is to be of."""
MEANS = re.compile(r"by \w+ing\b")
RESULT = re.compile(rf"(so|such)( that)? {SUBJECT}\b")
_OPENING = re.compile(r"^((actually|but|and|ok|okay|oh|hmm|well|sorry|honestly|right now|now) )+")
NO_REQUEST = {"filler", "stop", "and", "the", "a", "it", "subject", "also", "again", "degree"}


@dataclass(frozen=True)
class Stretch:
    tokens: list[Token]
    phrases: list[Phrase]
    before: str
    after: str
    """The words on either side."""

    @property
    def words(self) -> str:
        return _OPENING.sub("", " ".join(token.word for token in self.tokens))

    @property
    def kinds(self) -> set[str]:
        return {phrase.kind for phrase in self.phrases}

    @property
    def has_numbers(self) -> bool:
        return any(token.kind in ("number", "hex", "quoted") for token in self.tokens)

    @property
    def is_understood(self) -> bool:
        return not self.kinds & {"unknown", "beyond"}

    @property
    def is_subordinate(self) -> bool:
        """Whether its first words make it a reason, a result or a purpose."""
        return any(start.match(self.words) for start in (REASON, RESULT, PURPOSE))


def stretches_of(tokens: list[Token], phrases: list[Phrase]) -> list[Stretch]:
    """Parted by punctuation, and where a reason or a purpose starts; never inside a phrase."""
    words = [token.word for token in tokens]
    solid = [p for p in phrases if p.kind not in ("filler", "stop", "and", "except")]
    cuts = {0, len(tokens)}
    for at, token in enumerate(tokens):
        if any(p.start < token.start < p.end for p in solid):
            continue
        onward = " ".join(words[at : at + 8])
        is_sign = token.word == "-" and any(one.start == token.end for one in tokens[at + 1 :][:1])
        if token.word in _PAUSES and not is_sign:
            cuts |= {at, at + 1}
        elif token.word == "so" and words[at - 1] not in ("not", "is", "are", "it's", "looks"):
            cuts |= {at} if RESULT.match(onward) else {at, at + 1}
        elif (
            REASON.match(onward)
            or MEANS.match(onward)
            or starts_purpose(onward, " ".join(words[:at][-2:]))
            or (token.word in ("and", "then", "but") and _starts_request(token, phrases))
        ):
            cuts.add(at)
    return [
        Stretch(
            tokens[start:end],
            [p for p in phrases if p.start < tokens[end - 1].end and p.end > tokens[start].start],
            " ".join(words[:start][-2:]),
            " ".join(words[end : end + 2]),
        )
        for start, end in pairwise(sorted(cuts))
    ]


def starts_purpose(onward: str, before: str) -> bool:
    is_wish = _LEADS_TO_A_WISH.search(before) and not re.search(r"\w (it|back)$", before)
    return bool(PURPOSE.match(onward)) and not is_wish and not before.endswith(("order", "as"))


def _starts_request(joint: Token, phrases: list[Phrase]) -> bool:
    following = [p for p in phrases if p.start >= joint.end and p.kind not in NO_REQUEST]
    return bool(following) and following[0].kind != "unknown"
