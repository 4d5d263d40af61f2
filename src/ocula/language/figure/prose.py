"""Telling instructions from what surrounds them: titles as typed, glosses and reasons."""

import re
from itertools import groupby, pairwise, takewhile

from ocula.language.figure.items import Item, has, without, words_of
from ocula.language.figure.kinds import THRESHOLDED
from ocula.language.figure.remarks import COMPLAINT

_NAMERS = ("title", "subtitle", "caption", "note")
_STYLES = (
    "face", "place", "factor", "change", "font", "size", "number", "color", "dropped", "role",
    "angle", "rotate", "typeface", "praise", "lie", "pronoun", "vague_size", "thickness", "drop",
    "counts", "statistic", "transform", "limits", "range", "interval", "breaks", "page", "low",
    "high", "unchanged", "complaint",
)  # fmt: skip
_OPENERS = (
    "title", "subtitle", "caption", "axis", "legend", "theme", "grid", "font", "role", "drop",
    "only", "filter", "facet", "label", "highlight", "sort", "page", "palette", "face", "transform",
    "fit", "background", "panel", "flip", "line", "lie", "paint", "place", "rotate", "part",
    "errors", "recoding", "renaming", "limits", "test", "association", "top", "factor", "opacity",
    "fade", "thickness", "scheme", "colors", "color", "define", "option", "counts", "border",
    "reverse",
)  # fmt: skip
_IDLE_IN_REASONS = (
    "unknown", "vague", "noun", "aim", "class", "part", "levels", "statistic", "extreme", "column",
    "highlight", "factor", "place", "ask", "change", "split", "drop", "transformation", "label",
    "complaint",
)  # fmt: skip
_YES_OR_NO = re.compile(r"(^|[.!?] )(is|are|do|does|did|was|were|which|how (do|does))\b[^.?]*$")
_INQUIRY = re.compile(
    r"(why|which|what(?! about| if)|(is|are|do|does)(?! it possible| you| there a way))\b"
)
_IS_SAID_OF = re.compile(r"(is|are|looks?|seems?|gets?|overlaps?|covers?|\w+n't|run|take)\b")
_PLAINLY_IDLE = ("column", "filler", "pronoun", "noun", "vague", "praise")
_LOOSE = ("unknown", "vague", "noun", "filler", "pronoun", "praise", "factor")
_MODALS = ("should", "must", "needs", "can", "could", "will", "would")
_THAT_IS = ("i.e", "ie", "meaning", "namely")
_DEGREES = (
    "low", "high", "rare", "common", "poor", "weak", "strong", "bad", "good", "old", "older",
    "young", "younger", "elder", "extreme", "small", "large", "short", "long", "noisy", "abundant",
)  # fmt: skip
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


def take_verbatim(request: str, items: list[Item]) -> list[Item]:
    """After "title" and its like, words that are not about style are the text itself."""
    items = list(items)
    _axis_by_pronoun(request, items)
    at = 0
    while at + 1 < len(items):
        namer, first = items[at], items[at + 1]
        at += 1
        retitled = any(one.kind == "text" and one.sentence == namer.sentence for one in items[:at])
        strange = any(
            one.kind == "unknown" and not one.text.islower() for one in _run_of_text(items[at:])
        )
        listed = bool(re.match(r", [A-Z]", request[first.end :]))
        before = items[at - 2] if at > 1 else None
        if not _names_something(namer, before, first, retitled, strange, listed):
            continue
        if first.kind == "panel" and at + 1 < len(items) and items[at + 1].quoted:
            first = items[at + 1]
        if first.said in _MODALS and at + 1 < len(items) and items[at + 1].link in ("is", "to"):
            del items[at]
            first = items[at]
        if first.quoted:
            first.kind, first.value, first.notes = "text", first.words, []
            continue
        run = _run_of_text(items[at:])
        if _is_text(request, namer, run):
            lead = request[namer.end : run[0].start].split()
            keep = lead[-1:] if lead and lead[-1] in ("The", "A", "An", "My", "Our", "-") else []
            text = " ".join([*keep, words_of(request, run)]).replace("- ", "-", keep == ["-"])
            for opening, closing in ("()", "[]"):
                rest = re.match(rf"\.?\{closing}", request[run[-1].end :])
                text += rest[0] if rest and text.count(opening) > text.count(closing) else ""
            text += "%" * request[run[-1].end :].startswith("%")
            first.kind, first.value, first.text, first.end, first.notes = (
                "text",
                text,
                text,
                run[-1].end,
                [],
            )
            del items[at + 1 : at + len(run)]
    return items


def _axis_by_pronoun(request: str, items: list[Item]) -> None:
    """In "log the y axis and call it Dose", "it" is the axis."""
    for item in list(items):
        called = re.match(r"(call|name|label|title) it +", item.said + " ")
        named = (one for one in reversed(items) if one.start < item.start and one.kind != "filler")
        axis = next(
            (one for one in named if one.kind in ("axis", "plot", "column", "legend")), None
        )
        if not (called and axis and axis.kind == "axis" and axis.sentence == item.sentence):
            continue
        if axis.value[0] in ("x", "y") and not has(items, "plot"):
            if (start := item.start + called.end()) < item.end:
                words = Item("unknown", {}, request[start : item.end], start, item.end)
                words.sentence, words.clause = item.sentence, item.clause
                items.insert(items.index(item) + 1, words)
                item.end = start - 1
            item.becomes("axis", (axis.value[0], "title"))


def _names_something(
    namer: Item, before: Item | None, first: Item, retitled: bool, strange: bool, listed: bool
) -> bool:
    if first.sentence != namer.sentence or (first.gap not in ("", "(") and not first.quoted):
        return False
    if before and before.kind == "drop" and namer.glued:
        return False
    if namer.kind == "axis":
        labelled = before is not None and before.kind == "label" and namer.glued
        labelled = labelled or (
            first.lead == ":" and (strange or first.text.istitle()) and first.kind != "column"
        )
        labelled = labelled or (
            retitled and first.text[:1].isupper() and first.link in ("", "as", "to")
        )
        return (
            labelled
            or namer.value[1] in ("title", "labels")
            or first.kind == "text"
            or (
                first.quoted
                and (
                    retitled
                    or first.kind != "column"
                    or bool(first.notes)
                    or (" " in first.words and first.words != first.value.column)
                )
            )
        )
    titled = namer.kind == "legend" and (
        namer.value[1] == "title" or (first.lead == ":" and first.text.istitle() and not listed)
    )
    return namer.kind in _NAMERS or titled


def _run_of_text(items: list[Item]) -> list[Item]:
    run = items[:1]
    for item in items[1:]:
        joins = item.gap in (",", "and") or (
            item.link in ("with", "in", "on", "at") and item.kind != "column"
        )
        if item.sentence != run[0].sentence or (joins and (item.verb or item.kind in _OPENERS)):
            break
        if (
            item.gap in (",", "and")
            and item.kind in ("filler", "pronoun", "number")
            and item.text.islower()
        ):
            break
        run.append(item)
    return run


def _is_text(request: str, namer: Item, run: list[Item]) -> bool:
    telling = [item for item in run if item.kind != "filler" or item.text[:1].isupper()]
    if (
        not telling
        or has(run, "text", "panel")
        or run[0].text.startswith(("too ", "not "))
        or run[0].text in ("too", "not", "very", "entries", "keys", "items")
    ):
        return False
    first, between = telling[0], request[namer.end : run[0].start]
    said = request[namer.end : run[-1].end].strip()
    if said.islower() and _IS_SAID_OF.match(said) and COMPLAINT.search(said):
        return False
    capital = first.text[:1].isupper() and first.kind not in ("typeface", "face")
    if first.kind in _STYLES and not capital:
        numbered = first.kind in ("number", "statistic", "transform") and len(run) > 1
        return numbered and (":" in between or namer.said.endswith("ed"))
    if (
        first.kind in ("axis", "legend", "title") or (namer.kind == "note" and ":" not in between)
    ) and not capital:
        return False
    return capital or run[0].link in ("", "is", "to", "as")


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
        gone += _glosses(sentence, "condition") + _glosses(sentence, "levels")
        gone += _spelt_out(sentence)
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
    asks = item.kind in (*_OPENERS, "transformation") and (after_reason or item.text.islower())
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


def without_glosses(items: list[Item]) -> list[Item]:
    sentences = (list(own) for _, own in groupby(items, key=lambda item: item.sentence))
    gone = [item for sentence in sentences for item in _glosses(sentence, "column")]
    for item in gone:
        item.link = ""
    return without(items, gone)


def _glosses(sentence: list[Item], kind: str) -> list[Item]:
    """The words that a bracketed column name explains, as in "tumour diameter (tsize)"."""
    found: list[Item] = []
    for at, (before, item) in enumerate(pairwise(sentence)):
        closed = at + 2 == len(sentence) or (
            sentence[at + 2].gap
            and sentence[at + 2].clause > item.clause + (sentence[at + 2].gap != ")")
        )
        if item.gap != "(" or item.kind != kind or not closed or item.link:
            continue
        kinds = (
            "unknown",
            "vague",
            "noun",
            *(("column",) if item.kind == "column" else ("praise", "factor", "extreme")),
        )
        if before.kind == "only" and at:  # "common variants only (AF > 0.05)"
            item.only, before.kind = True, "filler"
        run = [before]
        while run[0].glued and at - len(run) >= 0 and len(run) < 4:
            run.insert(0, sentence[at - len(run)])
        while run and run[0].kind not in kinds:
            del run[0]
        if (
            run
            and all(one.kind in (*kinds, "filler") for one in run)
            and (
                item.kind == "column"
                or any(one.kind != "noun" or one.said in ("men", "women") for one in run)
            )
        ):
            item.start = run[0].start
            item.link, item.gap, item.verb, item.clause = (
                run[0].link,
                run[0].gap,
                run[0].verb,
                run[0].clause,
            )
            for later in sentence[at + 2 :]:
                later.clause -= 2
            if at + 2 < len(sentence) and sentence[at + 2].gap == ")":
                sentence[at + 2].gap = ""
            for one in run:
                one.gap = one.verb = ""
            found += run
    return found


def _spelt_out(sentence: list[Item]) -> list[Item]:
    """The loose words in "drop the rare variants, AF < 0.01", which the condition makes exact."""
    for at, item in enumerate(sentence):
        defines = item.gap == "(" or (at > 0 and sentence[at - 1].said in _THAT_IS)
        led = defines or item.gap == "," or item.link in ("is", "where", "with")
        if item.kind != "condition" or not led:
            continue
        if at == 3 and item.gap == "," and sentence[2].kind == "only" and _is_degree(sentence[0]):
            item.only = True  # "common variants only, AF > 0.05"
            return sentence[:at] if sentence[1].kind == "noun" else []
        run = _loose_end(sentence[:at], defines)
        cue = sentence[at - len(run) - 1] if at > len(run) else None
        described = has(run, "noun") and has(run, "unknown", "praise", "factor") and len(run) < 7
        unbroken = all(one.glued for one in takewhile(lambda one: one.kind != "noun", run))
        cued = cue and cue.kind in ("drop", "only", "filter", "highlight", "label")
        if cue and cued and run and (defines or (described and unbroken and _is_degree(run[0]))):
            for one in (*run, item):
                one.gap, one.clause = "", cue.clause
                one.verb = ""
            return run
    return []


def _loose_end(items: list[Item], defined: bool) -> list[Item]:
    loose = (*_LOOSE, *("statistic", "role", "extreme", "complaint") * defined)
    return list(takewhile(lambda one: one.kind in loose, reversed(items)))[::-1]


def _is_degree(item: Item) -> bool:
    return item.said.removesuffix("ly") in _DEGREES


def has_question_mark(request: str, sentence: list[Item]) -> bool:
    return bool(re.match(r"[^.!;]*\?", request[sentence[-1].end :]))


def is_inquiry(request: str, sentence: list[Item]) -> bool:
    """Whether this asks about the data or the figure, rather than politely for a change."""
    said = re.split(r"[.!?] ", request[: sentence[-1].end].lower())[-1]
    return has_question_mark(request, sentence) and bool(_INQUIRY.match(said))
