"""Which stretches of a request are measurements."""

import re
from dataclasses import replace

from ocula.language.grammar import Phrase
from ocula.language.lexicon import Lexicon
from ocula.language.scene.clauses import Clause
from ocula.language.scene.gathering import unpacked
from ocula.language.scene.measuring.cues import THINGS, WHERE, Stretch, is_question
from ocula.language.scene.measuring.facts import facts
from ocula.language.scene.measuring.grammar import question_grammar
from ocula.language.tokens import Token

_CUES = {
    "measure", "percentile", "value", "peaks", "radial", "track", "change", "when", "series",
    "table", "ask", "layered", "saturated",
}  # fmt: skip
_WHAT = THINGS | WHERE | {"field", "dataset", "range", "equal", "time", "whole", "it"}
_WHAT |= {"blocks", "boundary", "normal"}
_HOW = {"unit", "exact", "table", "joins", "edge", "sizes", "series", "between", "each", "total"}
_KNOWN = _CUES | _WHAT | _HOW | {"draw", "rank", "spread", "line", "subject", "filler", "treatment"}
_KNOWN |= {"half", "channels"}
_LISTED = (
    "labels", "material", "field", "time", "point", "range", "plane", "solid", "part", "blocks",
)  # fmt: skip
"""What a question may go on to ask again of: "at step 0 and at step 2"."""
_AS_A_TABLE = {"table", "ask", "subject"}
_AS_TYPED = (
    "title",
    "map",
    "name",
    "saturate",
    "ruler",
    "window_question",
    "projected",
    "filtering",
)
_LEADS = re.compile(r"(in|inside|within|for|on|at|over|between|of|using|with)\b", re.IGNORECASE)
_GUESSED = re.compile(r"\b(?:of|in|inside|is|are|does|much|track|follow) (?:the )?$", re.IGNORECASE)


def questions(
    request: str, names: Lexicon, tokens: list[Token], otherwise: list[Phrase]
) -> list[Phrase]:
    """One phrase for each, whose `clauses` are what it asks. `otherwise` is the request as the
    scene's grammar reads it."""
    told = facts(request, tokens, otherwise)
    typed = [*told, *(phrase for phrase in unpacked(otherwise) if phrase.kind in _AS_TYPED)]
    phrases = _with_guesses(
        request, list(unpacked(question_grammar().parse(request, names, tokens)))
    )
    found: list[list[Stretch]] = []
    waiting: Stretch | None = None
    is_open = False
    for stretch in (stretches := _stretches(phrases)):
        start, end = stretch.phrases[0].start, stretch.phrases[-1].end
        is_free = not any(one.start < end and start < one.end for one in typed)
        if not (is_free and stretch.kinds <= _KNOWN):
            waiting, is_open = None, False
            continue
        is_joined = stretch.joint == "and" or (is_open and stretch.kinds <= _AS_A_TABLE)
        if is_open and is_joined and not waiting and _goes_on(found[-1], stretch):
            continue
        if is_open and is_joined and not waiting and _is_of_each(found[-1][-1], stretch):
            stretch = found.pop()[-1] + stretch
        if waiting and is_joined and _leads_to(waiting, stretch):
            if found and found[-1][0].phrases[0] == waiting.phrases[0]:
                found.pop()
            stretch = waiting + stretch
        is_open = is_question(stretch, is_open and is_joined, len(stretches) == 1)
        found += [[stretch]] * is_open
        waiting = stretch if _is_unfinished(stretch) else None
    return [*told, *(_as_phrase(request, asked) for asked in found)]


def _stretches(phrases: list[Phrase]) -> list[Stretch]:
    found = [Stretch("stop", [])]
    for phrase in phrases:
        if phrase.kind in ("stop", "and"):
            found[-1] = replace(found[-1], has_mark=phrase.text == "?")
            found.append(Stretch(phrase.kind, []))
        else:
            found[-1].phrases.append(phrase)
    return [stretch for stretch in found if stretch.kinds]


def _with_guesses(request: str, phrases: list[Phrase]) -> list[Phrase]:
    """In "how big is the plume head?", words that no grammar knows are a thing's name."""
    found: list[Phrase] = []
    for phrase in phrases:
        is_new = phrase.kind == "unknown" and phrase.text.isalpha()
        is_new &= phrase.text.lower() not in question_grammar().words
        is_new &= phrase.text.lower() not in question_grammar().lexicon.words
        if is_new and _GUESSED.search(request, 0, phrase.start):
            slots = {"name": phrase.text.lower(), "is_guess": True}
            phrase = replace(phrase, kind="material", slots=slots)
        found.append(phrase)
    return found


def _is_unfinished(stretch: Stretch) -> bool:
    """As "the volume" is before "and area of the skull", and "in the liver" before a question."""
    if stretch.kinds & _CUES:
        return stretch.kinds <= {"ask", "draw", "measure", "percentile", "subject", *_HOW, "it"}
    return bool(_LEADS.match(stretch.phrases[0].text)) and "draw" not in stretch.kinds


def _is_of_each(first: Stretch, second: Stretch) -> bool:
    """In "the mean intensity and the size of each label", both are of each."""
    is_bare = first.kinds <= {"ask", "draw", "measure", "subject", "field", "channels", "table"}
    is_of_each = "objects" in second.kinds and bool(second.kinds & {"each", "dataset"})
    return is_bare and is_of_each and not second.kinds & {"ask", "field"}


def _leads_to(first: Stretch, second: Stretch) -> bool:
    is_bare = not second.kinds & {"ask", "draw"} and not re.match("how|whe", second.phrases[0].text)
    return (
        is_bare and bool(second.kinds & _CUES)
        if first.kinds & _CUES
        else "draw" not in second.kinds
    )


def _goes_on(asked: list[Stretch], stretch: Stretch) -> bool:
    """Whether words that ask nothing themselves were added to a question, or ask it again."""
    kinds, last = stretch.kinds, asked[-1]
    is_aside = stretch.names == {"where"} and last.names & {"min", "max"}
    is_listing = kinds == {"measure"} and last.phrases[-1].kind == "measure" and len(asked) == 1
    if (
        (is_listing and not stretch.is_told)
        or (is_aside and kinds <= {"measure", "it"})
        or kinds <= {"when", "it"}
    ):
        asked[-1] = last + stretch
        return True
    if kinds <= {"table", "ask", "draw", "it", "subject"} and "table" in kinds:
        asked[:] = [one + replace(stretch, phrases=_but(stretch, "it")) for one in asked]
        return True
    if kinds & (_CUES - _HOW) or "draw" in kinds:
        return False
    again = kinds & last.kinds & set(_LISTED)
    is_place = kinds <= {"extent", "place"} and bool(kinds & last.kinds)
    is_place = is_place or (kinds <= {"extent", "point"} and stretch.has("is_coordinate"))
    # "The mean in the box, December 2001" is of that month.
    is_place = is_place or (kinds <= {"time", "treatment"} and not kinds & last.kinds)
    if again and kinds <= again | {"subject"}:
        asked.append(replace(last, phrases=[*_but(last, *again), *stretch.phrases]))
    elif (
        is_place
        or kinds <= _HOW | {"sphere"}
        or (_LEADS.match(stretch.phrases[0].text) and not again)
    ):
        asked[:] = [one + stretch for one in asked]
    else:
        return False
    return True


def _but(stretch: Stretch, *kinds: str) -> list[Phrase]:
    return [phrase for phrase in stretch.phrases if phrase.kind not in kinds]


def _as_phrase(request: str, asked: list[Stretch]) -> Phrase:
    own = [phrase for stretch in asked for phrase in stretch.phrases]
    start, end = min(p.start for p in own), max(p.end for p in own)
    clauses = [Clause([p for p in stretch.phrases if p.kind != "filler"]) for stretch in asked]
    typos = tuple(dict.fromkeys(typo for phrase in own for typo in phrase.typos))
    return Phrase("question", request[start:end], {"clauses": clauses}, start, end, typos)
