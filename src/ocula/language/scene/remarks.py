"""Reasons, complaints and headings: what is said around a request, in any words.

"Fewer lines, it's spaghetti" asks for fewer lines. A stretch of words is a remark only by its form
as a statement or a purpose, never because it was not understood; and the reply names each one.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import COMMANDS, HEADS
from ocula.language.scene.gathering import unpacked
from ocula.language.scene.phrases import scene_grammar
from ocula.language.tokens import Token

_PAUSES = {",", ";", ".", ":", "!", "?", "-", "(", ")"}
_SUBJECT = (
    r"(the|this|that|these|those|it|they|i|we|you|my|our|its|their|there|everything|nothing|all"
    r"|some|most|both|each|people|nobody|everyone|patient|reviewers?|readers?|one|im|thats"
    r"|theyre)('\w+)?"
)
_FINITE = re.compile(
    r"\b(is|are|was|were|am|has|have|had|can|could|will|looks?|looked|seems?|appears?|feels?|keeps?"
    r"|gets?|got|hides?|blocks?|covers?|obscures?|swamps?|dominates?|clashes|washes|spans?|says?"
    r"|said|sits?|came|comes?|goes|went|hates?|likes?|liked|prefers?|complained|overlaps?|does|do"
    r"|did|cannot|cant|dont|doesnt|isnt|arent|thats|theyre|im|\w+n't|(it|that|there|what|he|she)'s"
    r"|\w+'(re|m|ve))\b"
)
_WISH = re.compile(
    r"\b(should|must|ought|needs?|wants?|wanna|please|would|\w+'d|let's|lets|ha(ve|s) to|if"
    r"|(can|could|will) (you|i|we)|(is|be|'s|looks) better|instead|rather|prefer)\b"
)
_PURPOSE = re.compile(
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
_REASON = re.compile(r"(because|cause|cos|since|otherwise|as (?=(it|i|we|they)\b)|for (my|our))\b")
_RESULT = re.compile(rf"(so|such)( that)? {_SUBJECT}\b")
_OPENING = re.compile(r"^((actually|but|and|ok|okay|oh|hmm|well|sorry|honestly|right now|now) )+")
_COMPLAINT = re.compile(r"(?<!not )\btoo (?!please)\w|\bnot \w+ enough\b")
_NO_REQUEST = {"filler", "stop", "and", "the", "a", "it", "subject", "also", "again", "degree"}
_OF_THE_PAGE = {"background", "title", "size", "annotation", "annotate", "view", "rotate"}
_NAMES = {"thing", "labels", "named", "colored", "rank", "depth", "axes", "values"}


@dataclass(frozen=True)
class _Stretch:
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


def remarks(request: str, tokens: list[Token], phrases: list[Phrase]) -> list[Phrase]:
    """`phrases` are those of the whole request. A remark's `about` names the layers it is of."""
    stretches = _stretches(tokens, list(unpacked(phrases)))
    asides = [stretch for stretch in stretches if _is_remark(stretch)]
    rest = [stretch for stretch in stretches if stretch not in asides]
    if not any(stretch.kinds - _NO_REQUEST - {"verb"} for stretch in rest):
        return []
    if all(stretch.kinds <= _NO_REQUEST | _OF_THE_PAGE for stretch in rest):
        # In "black background, the arrows are too big", nothing else sees to the arrows.
        asides = [one for one in asides if not _complains_of_marks(one)]
    if any(map(_is_open_ended, rest)):
        # "Turn it so that the nose points left": the purpose is all that says how far.
        asides = [one for one in asides if not _names_a_goal(one)]
    found = []
    for aside in asides:
        start, end = aside.tokens[0].start, aside.tokens[-1].end
        found.append(Phrase("remark", request[start:end], {"about": _topic(aside)}, start, end))
    return found


def _stretches(tokens: list[Token], phrases: list[Phrase]) -> list[_Stretch]:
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
            cuts |= {at} if _RESULT.match(onward) else {at, at + 1}
        elif (
            _REASON.match(onward)
            or _starts_purpose(onward, " ".join(words[:at][-2:]))
            or (token.word in ("and", "then", "but") and _starts_request(token, phrases))
        ):
            cuts.add(at)
    return [
        _Stretch(
            tokens[start:end],
            [p for p in phrases if p.start < tokens[end - 1].end and p.end > tokens[start].start],
            " ".join(words[:start][-2:]),
            " ".join(words[end : end + 2]),
        )
        for start, end in pairwise(sorted(cuts))
    ]


def _starts_purpose(onward: str, before: str) -> bool:
    is_wish = _LEADS_TO_A_WISH.search(before) and not re.search(r"\w (it|back)$", before)
    return bool(_PURPOSE.match(onward)) and not is_wish and not before.endswith(("order", "as"))


def _starts_request(joint: Token, phrases: list[Phrase]) -> bool:
    following = [p for p in phrases if p.start >= joint.end and p.kind not in _NO_REQUEST]
    return bool(following) and following[0].kind != "unknown"


def _is_remark(stretch: _Stretch) -> bool:
    words, kinds = stretch.words, stretch.kinds
    if kinds & {"title", "name", "unchanged"} or kinds <= _NO_REQUEST:
        return False
    is_command = stretch.is_understood and bool(kinds & COMMANDS)
    if _REASON.match(words):
        return not is_command
    if _RESULT.match(words):
        return bool(stretch.before) and not (is_command or stretch.has_numbers)
    if _starts_purpose(words, stretch.before):
        return not stretch.has_numbers
    is_cause = re.match(r"(, )?so\b", stretch.after) is not None
    if is_cause and not stretch.is_understood:
        return _is_statement(words) or bool(re.match(r"(i|we) (want|need)|i'd like", words))
    if not is_command and re.match(
        r"[\d.]+ (% )?(is|was) (\w+ ){0,2}too \w+$|\D+ (is|are|looks) wrong$", words
    ):
        return True
    if re.match(r"the [\d.]+ \w+ (is|hides|blocks|covers) \D+$", words) and not _WISH.search(words):
        return not stretch.kinds & {"color", "opacity"}
    if stretch.has_numbers or stretch.after.startswith("?"):
        return False
    if _COMPLAINT.search(words) and not _WISH.search(words):
        is_one_of_several = re.match(r"(, )?(and|also|but)\b", stretch.after) is not None
        return not is_one_of_several and stretch.phrases[0].kind not in ("verb", "and")
    is_heading = stretch.after.startswith(":") or stretch.before.endswith("(")
    if is_heading and kinds <= _NO_REQUEST | {"unknown", "whole", "material", "qualifier"}:
        # Words in brackets after a number, or that the grammar knows, say how to read the rest.
        is_gloss = re.search(r"\d \($", stretch.before) and len(stretch.tokens) < 3
        strangers = [p.text.lower() for p in stretch.phrases if p.kind == "unknown"]
        return bool(strangers) and not (is_gloss or scene_grammar().words.issuperset(strangers))
    return _is_statement(words) and not _WISH.search(words) and not _is_plain(stretch)


def _is_statement(words: str) -> bool:
    """Whether a subject comes before a verb, as it does in neither an order nor a question."""
    if re.match(r"(it|this|that) (?!needs|wants)\w+(s|ed) \w", words):
        return True
    verb = _FINITE.search(words)
    if verb is None or re.match(r"(what|which|how|where|who|why|when|make|show|tell|let)\b", words):
        return False
    if verb.start() == 0:
        return bool(
            re.match(rf"{_SUBJECT} |looks|seems|(can't|cant|cannot) (see|tell|make|read)", words)
        )
    is_short = words[: verb.start()].count(" ") <= 2 and verb[0] in ("is", "are", "looks", "look")
    return is_short or re.match(rf"{_SUBJECT}\b", words) is not None


def _is_plain(stretch: _Stretch) -> bool:
    """Whether a statement says how things are to be: "y is up", "I am after a slice"."""
    settings = COMMANDS | {
        "color",
        "colormap",
        "reckoning",
        "field",
        "dataset",
        "time",
        "log_scale",
    }
    if re.search(r"\b(was|were|looked)\b", stretch.words):
        return False
    is_own_wish = re.match(r"(i|we)\b(?!.*(n't|not|cant|dont|barely|hardly)\b)", stretch.words)
    telling = settings | (HEADS - {"it"}) if is_own_wish else settings
    return stretch.is_understood and bool(stretch.kinds & telling)


def _is_open_ended(stretch: _Stretch) -> bool:
    """Whether it asks for a place, a level or an angle, and does not say which."""
    if any(phrase.kind == "rotate" and phrase.get("is_vague") for phrase in stretch.phrases):
        return True
    nouns = {phrase["kind"] for phrase in stretch.phrases if phrase.kind == "thing"}
    is_placed = stretch.has_numbers or stretch.kinds & {"shift", "place", "axes", "the"}
    return bool(nouns & {"isosurface", "isovolume", "surface", "slice"}) and not is_placed


def _complains_of_marks(aside: _Stretch) -> bool:
    return aside.is_understood and "thing" in aside.kinds and bool(aside.kinds & {"more", "resize"})


def _names_a_goal(aside: _Stretch) -> bool:
    is_purpose = _RESULT.match(aside.words) or _PURPOSE.match(aside.words)
    return bool(is_purpose and aside.kinds & {"unknown", "material", "part", "labels"})


def _topic(aside: _Stretch) -> tuple[Phrase, ...]:
    """In "the slice is too high, move it down", "it" is the slice."""
    if _RESULT.match(aside.words) or _PURPOSE.match(aside.words):
        return ()
    return tuple(phrase for phrase in aside.phrases if phrase.kind in _NAMES)[:2]
