"""Reasons, complaints and headings: what is said around a request, in any words.

"Fewer lines, it's spaghetti" asks for fewer lines. A stretch of words is a remark only by its form
as a statement or a purpose, never because it was not understood; and the reply names each one.
"""

import re

from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import COMMANDS, HEADS
from ocula.language.scene.gathering import unpacked
from ocula.language.scene.phrases import scene_grammar
from ocula.language.scene.relevance import is_seen_to, page_part
from ocula.language.scene.statements import is_about_title
from ocula.language.scene.stretches import (
    MEANS,
    NO_REQUEST,
    PURPOSE,
    REASON,
    RESULT,
    SCOPE,
    SCOPED,
    SUBJECT,
    Stretch,
    starts_purpose,
    stretches_of,
)
from ocula.language.tokens import Token

_FINITE = re.compile(
    r"\b(is|are|was|were|am|has|have|had|can|could|will|looks?|looked|seems?|appears?|feels?|keeps?"
    r"|gets?|got|hides?|blocks?|covers?|obscures?|swamps?|dominates?|clashes|washes|spans?|says?"
    r"|vanish|disappear|drowns?|blends?|blurs?|bleeds?|saturates?|bothers?|confuses?|matters?|turns"
    r"|lacks?|tends?|ends|runs|wash|swamp|dominate|clash|hurts?|spoils?|ruins?|overwhelms?"
    r"|vary|varies|differs?|stands?|sticks?|makes|takes|lies"
    r"|said|sits?|came|comes?|goes|went|hates?|likes?|liked|prefers?|complained|overlaps?|does|do"
    r"|did|cannot|cant|dont|doesnt|isnt|arent|thats|theyre|im|\w+n't|(it|that|there|what|he|she)'s"
    r"|\w+'(re|m|ve))\b"
)
_WISH = re.compile(
    r"\b(should|must|ought|needs?|wants?|wanna|please|would|\w+'d|let's|lets|ha(ve|s) to|if"
    r"|(can|could|will) (you|i|we)|(is|be|'s|looks) better|instead|rather|prefer"
    r"|(is|are) (also )?(required|needed|wanted|desired|requested|necessary|mandatory|preferred))\b"
)
_COMPLAINT = re.compile(r"(?<!not )\btoo (?!please)\w|\bnot \w+ enough\b")
_NAMES = {"field", "thing", "labels", "named", "colored", "rank", "depth", "axes", "values"}


def remarks(request: str, tokens: list[Token], phrases: list[Phrase]) -> list[Phrase]:
    """`phrases` are those of the whole request. A remark's `about` names the layers it is of,
    and its `part` the part of the page."""
    stretches = stretches_of(tokens, list(unpacked(phrases)))
    asides = [stretch for stretch in stretches if _is_remark(stretch)]
    rest = [stretch for stretch in stretches if stretch not in asides]
    is_taken_away = any(p.get("does") in ("hide", "remove") for one in rest for p in one.phrases)
    if not (is_taken_away or any(stretch.kinds - NO_REQUEST - {"verb"} for stretch in rest)):
        return []
    asides = [one for one in asides if is_seen_to(one, rest)]
    if any(stretch.kinds & SCOPED for stretch in rest):
        asides = [one for one in asides if not SCOPE.search(one.words)]
    if any(map(_is_open_ended, rest)):
        # "Turn it so that the nose points left": the purpose is all that says how far.
        asides = [one for one in asides if not _names_a_goal(one)]
    found = []
    for aside in asides:
        start, end = aside.tokens[0].start, aside.tokens[-1].end
        if aside.after.startswith(":") and _is_caption(aside):
            field = next(phrase for phrase in aside.phrases if phrase.kind == "field")
            end = max(token.end for token in aside.tokens if token.end <= field.start)
        slots: dict[str, object] = {"about": _topic(aside), "part": page_part(aside)}
        slots["beheld"] = _beheld(aside, rest)
        slots["fields"] = [one.get("field") for one in aside.phrases if one.kind == "field"]
        found.append(Phrase("remark", request[start:end], slots, start, end))
    return found


def _is_remark(stretch: Stretch) -> bool:
    words, kinds = stretch.words, stretch.kinds
    is_complaint = any(p.kind == "title" and is_about_title(p) for p in stretch.phrases)
    if is_complaint:
        return True
    if kinds & {"title", "name", "unchanged", "question"} or kinds <= NO_REQUEST:
        return False
    if re.search(r"\b(is|are|have|in|on|called|named) \S+\.[a-z]\w+$", words):
        # It brings in a file, which the rest then calls "it".
        return False
    is_painted = "color" in kinds and re.search(r"\b(is|are) (the )?\w+ in \w+$", words)
    if is_painted and kinds & {"field", "labels"}:
        return False
    if re.match(r"(i|we) (need|have|want) to (choose|pick|decide on) an? ", words):
        return bool(stretch.before or stretch.after) and not stretch.has_numbers
    if MEANS.match(stretch.after) and not stretch.has_numbers and not kinds & COMMANDS:
        # In "bring out the trunk by raising the isovalue", the means is the request.
        return bool(kinds & {"unknown", "material"})
    is_command = stretch.is_understood and bool(kinds & COMMANDS)
    if re.fullmatch(r"since (the |an? )?\w+|only .+ of interest.*", words):
        # "The mean since the eruption" is of a period, and "only the wake" of a place.
        return False
    if REASON.match(words):
        return not is_command
    if RESULT.match(words):
        return bool(stretch.before) and not (is_command or stretch.has_numbers)
    if starts_purpose(words, stretch.before):
        return not stretch.has_numbers
    is_cause = re.match(r"(, )?so\b", stretch.after) is not None
    if is_cause and not stretch.is_understood:
        is_told = _FINITE.search(words.partition(" ")[2]) and stretch.phrases[0].kind != "verb"
        is_aim = re.match(r"(i|we) (want|need)|i'd like", words)
        return _is_statement(words) or bool(is_aim or (is_told and not _WISH.search(words)))
    if "tint_background" in kinds and _COMPLAINT.search(words):
        return True
    if not is_command and re.match(
        r"[\d.]+ (% )?(is|was) (\w+ ){0,2}too \w+$|\D+ (is|are|looks) wrong$", words
    ):
        return True
    if re.match(r"\D+ (is|are|looks) [\d.]+ (times|x|%) too \w+$", words):
        return True
    if re.match(r"the [\d.]+ \w+ (is|hides|blocks|covers) \D+$", words) and not _WISH.search(words):
        return not stretch.kinds & {"color", "opacity"}
    if stretch.has_numbers or stretch.after.startswith("?"):
        return False
    if _COMPLAINT.search(words) and not _WISH.search(words):
        is_one_of_several = re.match(r"(, )?(and|also|but)\b", stretch.after) is not None
        return not is_one_of_several and stretch.phrases[0].kind not in ("verb", "and")
    is_heading = stretch.after.startswith(":") or stretch.before.endswith("(")
    if stretch.after.startswith(":") and _is_caption(stretch):
        return True
    if is_heading and kinds <= NO_REQUEST | {"unknown", "whole", "material", "qualifier"}:
        # Words in brackets after a number, or that the grammar knows, say how to read the rest.
        is_gloss = re.search(r"\d \($", stretch.before) and len(stretch.tokens) < 3
        strangers = [p.text.lower() for p in stretch.phrases if p.kind == "unknown"]
        return bool(strangers) and not (is_gloss or scene_grammar().words.issuperset(strangers))
    return _is_statement(words) and not _WISH.search(words) and not _is_plain(stretch)


def _is_caption(stretch: Stretch) -> bool:
    """Whether it only says what the picture is of, as "Nuclear outline from Dapi:" does."""
    first, *others = stretch.phrases
    is_strange = first.text.lower() not in scene_grammar().words
    is_named = first.kind == "unknown" and (is_strange or first.text.endswith(("ar", "al")))
    allowed = NO_REQUEST | {"unknown", "whole", "material", "field", "annotation"}
    is_noun = not re.search(r"(ed|ing)$", first.text) and len(others) < 5
    is_page = any(p.kind == "annotation" and p.text.lower() != "outline" for p in others)
    return (
        is_named
        and is_noun
        and stretch.kinds <= allowed
        and not is_page
        and "field" in stretch.kinds
    )


def _is_statement(words: str) -> bool:
    """Whether a subject comes before a verb, as it does in neither an order nor a question."""
    if re.match(r"(it|this|that) (?!needs|wants)\w+(s|ed) \w", words):
        return True
    verb = _FINITE.search(words)
    if verb is None or re.match(r"(what|which|how|where|who|why|when|make|show|tell|let)\b", words):
        return False
    if verb.start() == 0:
        return bool(
            re.match(rf"{SUBJECT} |looks|seems|(can't|cant|cannot) (see|tell|make|read)", words)
        )
    is_surely_finite = verb[0] in ("is", "are", "looks", "look", "was") or verb[0].endswith("n't")
    is_short = words[: verb.start()].count(" ") <= 3 and is_surely_finite
    return is_short or re.match(rf"{SUBJECT}\b", words) is not None


def _is_plain(stretch: Stretch) -> bool:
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
    if re.search(r"\b(was|were|looked)\b", stretch.words) or "title" in stretch.kinds:
        return False
    is_own_wish = re.match(r"(i|we)\b(?!.*(n't|not|cant|dont|barely|hardly)\b)", stretch.words)
    telling = settings | (HEADS - {"it"}) if is_own_wish else settings
    return stretch.is_understood and bool(stretch.kinds & telling)


def _is_open_ended(stretch: Stretch) -> bool:
    """Whether it asks for a place, a level or an angle, and does not say which."""
    if any(phrase.kind == "rotate" and phrase.get("is_vague") for phrase in stretch.phrases):
        return True
    nouns = {phrase["kind"] for phrase in stretch.phrases if phrase.kind == "thing"}
    is_placed = stretch.has_numbers or stretch.kinds & {"shift", "place", "axes", "the"}
    return bool(nouns & {"isosurface", "isovolume", "surface", "slice"}) and not is_placed


def _names_a_goal(aside: Stretch) -> bool:
    is_purpose = RESULT.match(aside.words) or PURPOSE.match(aside.words)
    return bool(is_purpose and aside.kinds & {"unknown", "material", "part", "labels"})


def _beheld(aside: Stretch, rest: list[Stretch]) -> tuple[Phrase, ...]:
    """In "fade it so that I can see the slice", "it" is anything but the slice."""
    is_cleared = any(
        phrase.get("does") in ("hide", "remove")
        or (phrase.kind == "opacity" and phrase["opacity"] < 1)
        or (phrase.kind == "fade" and phrase["sign"] < 0)
        for stretch in rest
        for phrase in stretch.phrases
    )
    if not (is_cleared and re.search(r"\b(see|find|reveal|expose) (the|my)\b", aside.words)):
        return ()
    return tuple(p for p in aside.phrases if p.kind in ("thing", "labels", "named"))[:1]


def _topic(aside: Stretch) -> tuple[Phrase, ...]:
    """In "the slice is too high, move it down", "it" is the slice."""
    if RESULT.match(aside.words) or PURPOSE.match(aside.words):
        return ()
    names = [phrase for phrase in aside.phrases if phrase.kind in _NAMES]
    if re.search(r"\b(by|behind|inside|under)\b", aside.words) and len(names) > 1:
        # In "the heart is hidden by the liver, fade it", it is what hides.
        return (names[-1],)
    return tuple(names[:2])
