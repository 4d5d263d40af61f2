"""Loose words that a column's name or a condition then makes exact."""

from itertools import groupby, pairwise, takewhile

from ocula.language.figure.items import Item, has, without

_LOOSE = ("unknown", "vague", "noun", "filler", "pronoun", "praise", "factor")
_THAT_IS = ("i.e", "ie", "meaning", "namely")
_DEGREES = (
    "low", "high", "rare", "common", "poor", "weak", "strong", "bad", "good", "old", "older",
    "young", "younger", "elder", "extreme", "small", "large", "short", "long", "noisy", "abundant",
)  # fmt: skip


def without_glosses(items: list[Item]) -> list[Item]:
    sentences = (list(own) for _, own in groupby(items, key=lambda item: item.sentence))
    gone = [item for sentence in sentences for item in glosses(sentence, "column")]
    for item in gone:
        item.link = ""
    return without(items, gone)


def glosses(sentence: list[Item], kind: str) -> list[Item]:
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


def spelt_out(sentence: list[Item]) -> list[Item]:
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
