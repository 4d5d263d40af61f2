"""Titles, captions and notes, which are taken as they were typed."""

import re

from ocula.language.figure.items import Item, has, words_of
from ocula.language.figure.remarks import COMPLAINT

_NAMERS = ("title", "subtitle", "caption", "note")
_STYLES = (
    "face", "place", "factor", "change", "font", "size", "number", "color", "dropped", "role",
    "angle", "rotate", "typeface", "praise", "lie", "pronoun", "vague_size", "thickness", "drop",
    "counts", "statistic", "transform", "limits", "range", "interval", "breaks", "page", "low",
    "high", "unchanged", "complaint",
)  # fmt: skip
OPENERS = (
    "title", "subtitle", "caption", "axis", "legend", "theme", "grid", "font", "role", "drop",
    "only", "filter", "facet", "label", "highlight", "sort", "page", "palette", "face", "transform",
    "fit", "background", "panel", "flip", "line", "lie", "paint", "place", "rotate", "part",
    "errors", "recoding", "renaming", "limits", "test", "association", "top", "factor", "opacity",
    "fade", "thickness", "scheme", "colors", "color", "define", "option", "counts", "border",
    "reverse",
)  # fmt: skip
_IS_SAID_OF = re.compile(r"(is|are|looks?|seems?|gets?|overlaps?|covers?|\w+n't|run|take)\b")
_MODALS = ("should", "must", "needs", "can", "could", "will", "would")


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
        if item.sentence != run[0].sentence or (joins and (item.verb or item.kind in OPENERS)):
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
