"""Whether a statement is only a reason for the rest of a request.

One that names a part of the scene is set aside only if the rest sees to that part. In "zoom in, the
colour bar is ugly", nothing does, so that the statement is read, or owned up to.
"""

import re

from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import COMMANDS
from ocula.language.scene.stretches import NO_REQUEST, Stretch

_LAYERS = ("thing", "labels", "named", "colored")
_LOOKS = {"color", "colormap", "opacity", "fade", "tint", "style", "log_scale", "contrast"}
_TRAVEL = {"undo", "redo", "reset"}
_OF_THE_PAGE = (COMMANDS - _TRAVEL) | {"annotation", "off"}
_FRAMING = COMMANDS - _TRAVEL - {"background", "title", "annotate"}
_UNCOVERING = {"opacity", "fade", "style", "clip", "cut", "crop", "off", "only", "values", "shift"}
_OF_FRAMING = re.compile(
    r"\b(small|tiny|big|large|huge|far|close|flat|squashed|squished|stretched|thin|side|sideways"
    r"|upside|lying|tilted|cut off|cropped|edge|fit|fits|frame|behind|facing|distorted|thickness)\b"
)
_OF_SIGHT = re.compile(
    r"\b(see|seen|visible|hid\w+|block\w+|cover\w+|obscur\w+|behind|inside|lost)\b"
)
_PAGE_WORDS = {"backdrop": "background", "background": "background", "heading": "title"}


def is_seen_to(aside: Stretch, rest: list[Stretch]) -> bool:
    phrases = [phrase for stretch in rest for phrase in stretch.phrases]
    kinds = {phrase.kind for phrase in phrases}
    if aside.after.startswith(":") and "field" in aside.kinds:
        return True
    if aside.is_subordinate:
        return not aside.kinds & (COMMANDS | {"annotation"} - kinds) - {"view", "up"}
    if any(phrase.get("is_order") for phrase in aside.phrases):
        return False
    if kinds & _TRAVEL:
        return True
    if part := page_part(aside):
        is_recolored = part == "background" and "color" in kinds and not _nouns(phrases)
        return is_recolored or "it" in kinds or part in map(_page_word, phrases)
    named = _nouns(aside.phrases)
    if kinds <= NO_REQUEST | _OF_THE_PAGE | {"verb"} and "it" not in kinds:
        if kinds & _FRAMING and _OF_FRAMING.search(aside.words):
            return True
        is_of_contrast = "background" in kinds and _OF_SIGHT.search(aside.words)
        is_of_look = aside.kinds & _LOOKS and not ("background" in kinds and not named)
        return bool(is_of_contrast) or not (named or is_of_look)
    others = _nouns(phrases)
    if not (named and others) or named & others or "it" in kinds:
        return True
    is_hidden = any(phrase.get("does") in ("hide", "remove") for phrase in phrases)
    is_uncovered = is_hidden or bool(kinds & _UNCOVERING)
    is_unwanted = "off" in aside.kinds
    return is_uncovered and not is_unwanted and _OF_SIGHT.search(aside.words) is not None


def page_part(aside: Stretch) -> str:
    """The word for the title, the background or the annotation that a statement is about."""
    nouns = [p for p in aside.phrases if p.kind in (*_LAYERS, "it") or _page_word(p)]
    # In "that background", the first word is no pronoun.
    first = next((p for p in nouns if all(p.end + 1 != other.start for other in nouns)), None)
    return _page_word(first) if first and not aside.is_subordinate else ""


def _page_word(phrase: Phrase) -> str:
    if phrase.kind == "annotation":
        return str(phrase["name"])
    return _PAGE_WORDS.get(phrase.kind.removeprefix("tint_"), "title" * (phrase.kind == "title"))


def _nouns(phrases: list[Phrase]) -> set[object]:
    nouns: set[object] = set()
    for phrase in phrases:
        if phrase.kind == "thing" and phrase["kind"] != "same":
            nouns.add(phrase["kind"].removeprefix("iso").replace("outside", "surface"))
        elif phrase.kind == "labels":
            nouns.update(phrase.get("labels") or phrase["numbers"])
        elif phrase.kind == "named":
            nouns.update(phrase["ids"])
    return nouns
