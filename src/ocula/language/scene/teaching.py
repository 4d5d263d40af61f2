"""Corrections and answers: "no, the skull is the second one", "the first one"."""

import re
from collections.abc import Callable
from typing import Any

from ocula.actions import scene as actions
from ocula.engine.draft import Draft
from ocula.knowledge.features.corrections import key_of
from ocula.language.scene import vocabulary
from ocula.state.layers import Solid

_PLACES = {
    word: place
    for place, words in enumerate(
        ("first 1st one", "second 2nd two", "third 3rd three", "fourth 4th four", "fifth 5th five",
         "sixth 6th six", "seventh 7th", "eighth 8th", "ninth 9th", "tenth 10th"),
        start=1,
    )
    for word in words.split()
} | {"last": -1}  # fmt: skip
_ORDINAL = "|".join(word for word in _PLACES if re.search(r"(st|nd|rd|th)$", word))
_COUNT = r"\d|one|two|three|four|five|six"
_WHICH = (
    rf"(?:(?:the )?(?P<ordinal>{_ORDINAL})(?: (?:one|material|candidate|picture|surface|panel))?"
    rf"|(?:number |no\. ?|#|material |candidate |option |\(|(?=\d\W*$))(?P<count>{_COUNT})\)?)"
)
_NO = r"(?:no|nope|wrong|actually|sorry|that'?s (?:wrong|not (?:it|right))|remember(?: that)?)"
_LEAD = rf"(?:(?:{_NO}|yes|ok|i think|i mean[t]?|please)\b[,.:;! ]*)*"
_NAME = r"(?:the )?(?P<name>[^\W\d][\w-]*(?: [^\W\d][\w-]*){0,3}?)"
_IS = r"(?: is| are|'s| should be)(?: actually| really)?"
_VALUE = (
    r"(?:at |around |about |(?:at |the )isovalue (?:of )?)?(?P<value>-?\d+(?:\.\d+)?(?:e-?\d+)?)"
)
_END = r"(?:, not (?:the )?[\w.]+(?: one)?)?(?:\W*$|(?:[,;.]| and| then)+ (?P<rest>.+))"
_TEACHINGS = (
    rf"{_LEAD}{_NAME}{_IS} {_WHICH}",
    rf"{_LEAD}{_WHICH}{_IS} {_NAME}",
    rf"{_LEAD}(?:call|name) {_WHICH} {_NAME}",
    rf"{_LEAD}{_NO}\b[,.:;! ]*{_NAME}{_IS} {_VALUE}",
    rf"{_LEAD}(?:this|that|these|those)(?: one| surface)?{_IS} (?=the ){_NAME}",
    rf"{_LEAD}(?:let's )?(?P<call>call|name) it (?=the ){_NAME}",
    rf"{_LEAD}(?P<forget>forget) (?:the name|what (?:i said about|i called)) {_NAME}",
    rf"{_LEAD}(?P<forget>forget) (?:what|where|which) {_NAME} (?:is|are)",
)
_ANSWER = rf"{_LEAD}(?:(?:it'?s|it is|show(?: me)?|use|take|pick|draw) )?{_WHICH}(?: please)?"
_NAMING = {"material", "unknown", "whole", "named", "qualifier", "filler", "the"}
_LONGEST = 300


def interpret(request: str, draft: Draft, rest_of: Callable[[str, Draft], None]) -> bool:
    """False where the request is neither."""
    if len(request) > _LONGEST or draft.state.data is None:
        return False
    words = " ".join(request.replace("’", "'").split())
    said = _teaching(words, draft) or _answer(words, draft)
    if said is None:
        return False
    with draft.clause(words.removesuffix(said.get("rest") or "").rstrip(" ,;.")):
        _carry_out(said, draft)
    if rest := said.get("rest"):
        rest_of(rest, draft) if draft.outcomes else draft.skip(rest)
    return True


def _teaching(words: str, draft: Draft) -> dict[str, Any] | None:
    for pattern in _TEACHINGS:
        if found := re.fullmatch(pattern + _END, words, re.IGNORECASE):
            said = {part: text for part, text in found.groupdict().items() if text}
            kinds = {p.kind for p in vocabulary.parse(said["name"], draft.state, draft.workspace)}
            if said.keys() <= {"name", "rest", "call"}:
                # "This is the engine" and "that is the problem" name nothing.
                has_solid = any(isinstance(layer, Solid) for layer in draft.state.shown)
                is_named = kinds == {"material"} or ("call" in said and kinds == {"unknown"})
                is_meant = is_named and has_solid and ("call" in said or "rest" not in said)
            else:
                is_meant = kinds <= _NAMING and bool(kinds - {"filler", "the"})
            if is_meant or (
                re.match(rf"{_LEAD}(call|name|forget) ", words, re.I) and _has_offered(draft)
            ):
                return said
    return None


def _answer(words: str, draft: Draft) -> dict[str, Any] | None:
    """To the last turn's question, or in correction of its guess."""
    found = re.fullmatch(_ANSWER + _END, words, re.IGNORECASE)
    last = next(
        (one for one in reversed(draft.last_actions) if one["action"] == "show_feature"), None
    )
    is_corrected = last and re.match(rf"{_NO}\b", words, re.IGNORECASE)
    if not (found and (is_corrected or _has_offered(draft))):
        return None
    said = {part: text for part, text in found.groupdict().items() if text}
    name = last["parameters"]["feature"] if last else "material "
    is_only_looked_at = re.match(r"(show|draw) ", words, re.IGNORECASE) or name.startswith(
        "material "
    )
    return said if is_only_looked_at else said | {"name": name}


def _has_offered(draft: Draft) -> bool:
    return any(
        one["action"] in ("list_materials", "get_similarity_map")
        or (one["action"] == "show_feature" and not one["ok"])
        for one in draft.last_actions
    )


def _carry_out(said: dict[str, Any], draft: Draft) -> None:
    which = str(said.get("ordinal") or said.get("count", "")).lower()
    place = int(which) if which.isdigit() else _PLACES.get(which)
    if "name" not in said:
        draft.apply(actions.ShowFeature(feature=f"material {place}"))
        return
    name = said["name"].lower()
    given = {"material": place, "value": said.get("value"), "forget": "forget" in said or None}
    draft.apply(
        actions.NameFeature(feature=name, **{k: v for k, v in given.items() if v is not None})
    )
    if place is not None or "value" in said:
        if old := [one.id for one in draft.state.layers if key_of(one.name or "") == key_of(name)]:
            draft.apply(actions.RemoveLayer(layers=tuple(old)))
        draft.apply(actions.ShowFeature(feature=name))
