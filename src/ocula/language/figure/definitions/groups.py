"""Groups of rows, each with a condition and perhaps a name."""

import re
from collections.abc import Iterator

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.definitions.reach import IDLE, TESTS, Found, is_label, rest_of
from ocula.language.figure.items import Item, has, words_of
from ocula.language.figure.phrases.conditions import between, within
from ocula.language.figure.table import Table
from ocula.state.figure import Expression, col
from ocula.state.figure.expressions import columns_in
from ocula.state.figure.steps import Case


def grouped(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    """Groups that no "new column" announces: "age under 50 vs over 50", "Young (age < 50)…"."""
    if any(one.means("plot", "venn") or one.means("aim", "overlap") for one in table.all_items):
        return None
    own = [sentence[at], *rest_of(sentence, at)]
    while own[-1].kind not in TESTS and not is_label(own[-1]):
        own.pop()
    start = _opening(sentence, at, table)
    own = [*sentence[start:at], *own]
    tests = [one for one in own if one.kind in TESTS]
    labelled = sum(map(is_label, own)) >= len(tests)
    cue = sentence[start - 1] if start and not sentence[start].gap else None
    if (
        cue
        and (cue.kind in ("split", "bin") or cue.means("role", "group"))
        and not has(sentence[:start], "plot")
    ):
        own, labelled = [cue, *own], True
    if len(tests) < 2 or not (
        labelled or (_are_contrasted(own, tests) and not has(tests, "levels"))
    ):
        return None
    return by_cases(request, own, None, table)


def _opening(sentence: list[Item], at: int, table: Table) -> int:
    """Reaches back over the first group's name, a word such as "groups", and the column."""
    first, start = sentence[at], at
    if (
        start
        and is_label(sentence[start - 1])
        and (first.gap == "(" or first.link in ("where", "for", "is"))
    ):
        start -= 1
    opener = sentence[start]
    if (
        start
        and sentence[start - 1].kind == "vague"
        and opener.gap in ("(", "")
        and opener.link in ("", "is")
    ):
        start -= 1
    if start and first.kind in ("bound", "range"):
        before = sentence[start - 1]
        start -= before.kind == "column" and table.is_measure(before.value)
    return start


def _are_contrasted(own: list[Item], tests: list[Item]) -> bool:
    bare = (
        len(tests) > 2
        and all(one.kind in ("bound", "range") and one.gap for one in tests[1:])
        and has(tests, "range")
    )
    if bare:
        return True
    if own[0].link in ("by", "between", "to") and all(
        one.kind in ("bound", "range") for one in tests[1:]
    ):
        return True
    for test in tests[1:]:
        before = own[own.index(test) - 1]
        led = before.kind in ("pronoun", "noun") and (before.link or before.gap)  # "with those…"
        link = before.link if led and test.link in ("", "with", "is", "where") else test.link
        compared = test.mood == "compare" and test.kind in ("bound", "otherwise")
        if link == "vs" or (compared and link in ("with", "to", "")):
            return True
    return False


def _is_name(item: Item, own: list[Item], table: Table) -> bool:
    """Whether this is what a group is to be called, which may be any word."""
    if item.kind in ("levels", "otherwise"):
        after = next(iter(own[own.index(item) + 1 :]), None)
        if after and after.kind in TESTS and (after.gap == "(" or after.link in ("where", "for")):
            return True
        if item.kind == "otherwise":
            return item.quoted
        bare = item.value.count == 1 and " " not in item.words and item.gap != "("
        return bare and item.link not in ("where", "for") and has(own, "condition")
    if item.kind == "column":
        strange = item.words not in table.columns and not table.is_measure(item.value)
        return item.quoted and strange and item.link != "by"
    quotes = sum(one.quoted for one in own if one.kind != "define")
    if item.kind in ("cuts", "number", "define") or (quotes > 1 and not item.quoted):
        return False
    capital = item.text[:1].isupper() and item.kind not in (*TESTS, "made", "bin", "split")
    return item.kind not in (*TESTS, *IDLE) or item.quoted or capital


def by_cases(request: str, own: list[Item], name: str | None, table: Table) -> Found:
    named = {item for item in own if _is_name(item, own, table)}
    if own[-1].said in ("negative", "positive") and own[-1].link == "for":
        own[-1].kind = "otherwise"  # "Up for positive changes and Down for negative"
        named -= {own[-1]}
    last = max((one.start for one in own if one.kind in TESTS), default=0)
    after = [one for one in own if one.start > last]
    if (
        after
        and after[0].gap in (",", "and")
        and after[0].text.islower()
        and not after[0].quoted
        and after[0].kind != "unknown"
    ):
        named -= {*after}  # "… and count the patients"
    if after and after[0].link in ("by", "each", "in", "on") and not after[0].quoted:
        named -= {*after}  # "… among the significant ones"
    while own[-1].kind not in TESTS and own[-1] not in named:
        own = own[:-1]
    runs: list[list[Item]] = []
    for at, item in enumerate(own):
        if item in named and at and own[at - 1] in named and item.glued and not item.quoted:
            runs[-1].append(item)
        elif item in named:
            runs.append([item])
    texts = [run[0].words if len(run) == 1 else words_of(request, run) for run in runs]
    tests = [one for one in own if one.kind in TESTS and one not in named]

    def make() -> Action:
        whens = list(_conditions(own, tests, table))
        if not texts and len(whens) == 1 and whens[0] is not None:
            yes = Case(when=whens[0], label="Yes")
            return actions.CategorizeRows(name=name, cases=(yes,), otherwise="No")
        said = texts or [one.text if one.kind != "otherwise" else "Other" for one in tests]
        if tests and len(said) == len(whens) + 1 and runs[-1][0].start > tests[-1].start:
            whens += [None] * (None not in whens)
        if len(said) != len(whens):
            raise Unclear(
                "Give each group one name and one condition, as in “Young if age < 50, otherwise"
                " Old”."
            )
        pairs = list(zip(whens, said, strict=True))
        cases = tuple(Case(when=when, label=label) for when, label in pairs if when is not None)
        rest = next((label for when, label in pairs if when is None), None)
        return actions.CategorizeRows(name=name, cases=cases, otherwise=rest)

    return own, make


def _conditions(own: list[Item], tests: list[Item], table: Table) -> Iterator[Expression | None]:
    """A bare "over 65" is about the column that was last named."""
    measures = [one.value for one in own if one.kind == "column" and table.is_measure(one.value)]
    measures += [col(columns_in(one.value)[0]) for one in tests if one.kind == "condition"]
    bounds = [one for one in tests if one.kind in ("bound", "range")]
    earlier = [one for one in table.all_items if bounds and one.end <= bounds[0].start]
    said_of = earlier[-1] if earlier else None
    measures += [col(name) for one in bounds if (name := table.measured_by(one, said_of))]
    ages = all(re.fullmatch(r"(\D*[2-9]\d)+( (or|and) \w+|\W*)", one.said) for one in bounds)
    measures += [col("age")] * ("age" in table.columns and ages)
    for item in tests:
        if item.kind in ("condition", "otherwise"):
            yield item.value if item.kind == "condition" else None
        elif item.kind == "levels":
            yield table.rows_in(item.value)
        elif not measures:
            raise Unclear(f"Which column is “{item.text}” about?")
        elif item.kind == "bound":
            yield within(measures[0], item.value)
        else:
            yield between(measures[0], item.value)
