"""Telling instructions from what surrounds them: reasons, asides and questions."""

import re
from itertools import groupby

from ocula.language.figure.glosses import glosses, spelt_out
from ocula.language.figure.items import Item, has, without, words_of
from ocula.language.figure.kinds import THRESHOLDED
from ocula.language.figure.verbatim import OPENERS

_IDLE_IN_REASONS = (
    "unknown", "vague", "noun", "aim", "class", "part", "levels", "statistic", "extreme", "column",
    "highlight", "factor", "place", "ask", "change", "split", "drop", "transformation", "label",
    "complaint",
)  # fmt: skip
_YES_OR_NO = re.compile(r"(^|[.!?] )(is|are|do|does|did|was|were|which|how (do|does))\b[^.?]*$")
_INQUIRY = re.compile(
    r"(why|which|what(?! about| if)|(is|are|do|does)(?! it possible| you| there a way))\b"
)
_PLAINLY_IDLE = ("column", "filler", "pronoun", "noun", "vague", "praise")
_ENDS_ASIDE = frozenset(
    [
        "plot",
        "only",
        "filter",
        "facet",
        "sort",
        "ask",
        "transform",
        "top",
        "define",
        "theme",
        "title",
    ]
)


def set_aside(request: str, items: list[Item]) -> tuple[list[Item], list[str]]:
    """Without descriptions of the table and reasons; and those of them that held unknown words."""
    gone: list[Item] = []
    passed = []
    for _, own in groupby(items, key=lambda item: item.sentence):
        sentence = list(own)
        for stretch, idle in _purpose(request, sentence, items) or _asides(sentence, items):
            for item in idle:
                item.optional = True
                item.link = (
                    "said"
                    if item.kind == "column" and stretch[0].value != "why" and item.link != "over"
                    else item.link
                )
            gone += [item for item in idle if item.kind != "column"]
            if any(item.kind not in (*_PLAINLY_IDLE, "aside") for item in idle):
                passed.append(words_of(request, stretch))
        gone += glosses(sentence, "condition") + glosses(sentence, "levels")
        gone += spelt_out(sentence)
    for item in gone:
        item.link = ""
    return without(items, gone), passed


def _purpose(
    request: str, sentence: list[Item], everything: list[Item]
) -> list[tuple[list[Item], list[Item]]]:
    """A question that the plot is to answer: "Do smokers do worse? Plot survival by smoking"."""
    later = [one for one in everything if one.sentence > sentence[0].sentence]
    said = request[: sentence[-1].end].lower()
    asks = has_question_mark(request, sentence) and _YES_OR_NO.search(said)
    wonders = re.search(
        r"(^|[.!] )(i|we)\b[^.]* (know|see|check|wonder\w*|find out) (if|whether)\b[^.]*$", said
    )
    columns = sum(one.kind in ("column", "made") for one in later)
    enough = columns > 1 or (columns and any(one.means("plot", "survival") for one in later))
    enough = enough or (
        not has(sentence, "column") and any(one.means("plot", *THRESHOLDED) for one in later)
    )
    drawn = has(later, "plot") or any(one.mood == "draw" or one.link == "vs" for one in later)
    drawn = drawn or has(later, "axis")
    if (asks or wonders) and drawn and enough and not has(sentence, "plot", "only", "test"):
        picked = [
            one
            for one in sentence
            if one.kind in ("levels", "condition") and one.link in ("in", "for")
        ]
        return [(sentence, [one for one in sentence if one not in picked and one.kind != "made"])]
    return []


def _asides(sentence: list[Item], everything: list[Item]) -> list[tuple[list[Item], list[Item]]]:
    """Each stretch that is said in passing, with those of its items that ask for nothing."""
    found = []
    for at, item in enumerate(sentence):
        if item.kind != "aside" and not (at == 0 and _explains_column(sentence)):
            continue
        stretch, reason = [item], item.value == "why"
        for later in sentence[at + 1 :]:
            topic = later.kind == "plot" and later.said.endswith(
                ("survival", "analysis", "results")
            )
            if (
                topic
                and not (later.verb or later.gap)
                and has((one for one in everything if one is not later), "plot")
            ):
                later.kind = "vague"
            if _resumes(later, reason):
                break
            stretch.append(later)
        idle = [one for one in stretch if one is item or not reason or one.kind in _IDLE_IN_REASONS]
        found.append((stretch, [one for one in idle if one.kind != "coding"]))
    return found


def _resumes(item: Item, after_reason: bool) -> bool:
    """Whether the request takes up again here."""
    fresh = item.gap in (",", "and")
    if (item.verb and (fresh or not after_reason)) or item.kind in _ENDS_ASIDE:
        return True
    if (after_reason and item.paused) or item.said == "so":
        return True
    asks = item.kind in (*OPENERS, "transformation") and (after_reason or item.text.islower())
    return fresh and asks


def _explains_column(sentence: list[Item]) -> bool:
    """As in "qc_metric is a measure of sample quality"."""
    telling = [item for item in sentence if item.kind not in ("filler", "noun")]
    if len(telling) < 2 or telling[0].kind != "column" or any(item.mood for item in sentence):
        return False
    described = (
        "unknown",
        "vague",
        "column",
        "levels",
        "noun",
        "filler",
        "praise",
        "statistic",
        "number",
    )
    rest = sentence[sentence.index(telling[0]) + 1 :]
    return rest[0].link == "is" and all(item.kind in described for item in rest)


def has_question_mark(request: str, sentence: list[Item]) -> bool:
    return bool(re.match(r"[^.!;]*\?", request[sentence[-1].end :]))


def is_inquiry(request: str, sentence: list[Item]) -> bool:
    """Whether this asks about the data or the figure, rather than politely for a change."""
    said = re.split(r"[.!?] ", request[: sentence[-1].end].lower())[-1]
    return has_question_mark(request, sentence) and bool(_INQUIRY.match(said))
