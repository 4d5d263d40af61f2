"""Groups of rows: by conditions, bins or clusters."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.definitions.reach import IDLE, TESTS, Found, is_label, rest_of
from ocula.language.figure.items import Item, first_of, has, words_of
from ocula.language.figure.phrases.formulas import within
from ocula.language.figure.table import Table
from ocula.state.figure import Column, Expression, call, col
from ocula.state.figure.expressions import columns_in
from ocula.state.figure.steps import Case
from ocula.wording import number


def cut(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    """As in "age quartiles", "cut age at 50 and 65" and "split EGFR into high and low"."""
    item = sentence[at]
    near = sorted(range(len(sentence)), key=lambda place: (abs(place - at), place > at))[:7]
    if item.kind == "cuts" and (found := _clusters(sentence, at)):
        return found
    places = [
        p for p in near if sentence[p].kind == "column" and table.is_measure(sentence[p].value)
    ]
    after = sentence[at + 1 : at + 2]
    if (
        after
        and at + 1 in places
        and (after[0].link == "of" or (after[0].glued and (item.link or item.kind != "cuts")))
    ):
        places.insert(0, at + 1)
    if not places or (table.made and item.kind == "cuts" and item.link == "each"):
        return None
    low, high = sorted((at, places[0]))
    cues = ("bin", "split", "define", "cuts", "high_low")
    while low and sentence[low].link not in ("by", "each") and not sentence[low].gap:
        before = sentence[low - 1]
        cued = has(sentence[:low], *cues) and not has(sentence[:low], "plot")
        if before.kind not in ("bin", "define") and not (
            cued and (before.kind in ("split", "noun", "vague") or before.value == "median")
        ):
            break
        low -= 1
    if (
        ranges := [one for one in rest_of(sentence, high) if one.kind in ("bound", "range")]
    ) and item.kind == "bin":
        return by_cases(request, sentence[low : sentence.index(ranges[-1]) + 1], None, table)
    own = sentence[low : high + 1]
    for one in rest_of(sentence, high):
        fits = one.kind in (*cues, "number", "vague", "noun") or is_label(one)
        if not (fits and one.kind not in ("column", "statistic")) and not (
            one.kind == "statistic" and one.value == "median"
        ):
            break
        if one.gap in (",", "and") and one.kind not in (
            "unknown",
            "text",
            "number",
            "cuts",
            "define",
        ):
            break
        own.append(one)
    source = sentence[places[0]]
    if any(one.kind in ("column", "condition", "plot") for one in own if one is not source):
        return None
    options: dict[str, Any] = {}
    for one in own:
        options |= (
            one.value
            if one.kind == "cuts"
            else {"name": one.value or None}
            if one.kind == "define"
            else {}
        )
    if breaks := tuple(one.value for one in own if one.kind == "number"):
        options |= {"breaks": breaks}
    labels = [
        one.words
        for one in own
        if one.kind in ("unknown", "text") or (one.quoted and one is not source)
    ]
    if has(own, "high_low"):
        labels = ["Low", "High"]
    elif [label.lower() for label in labels[:1]] == ["high"]:
        labels.reverse()
    if not options.keys() & {"breaks", "width", "count"}:
        if not labels and not has(own, "statistic"):
            return None
        options |= {"count": len(labels) or 2, "quantiles": True}
    if len(options.get("breaks", ())) == 1 and not labels:
        labels = [f"{sign} {number(options['breaks'][0])}" for sign in "<≥"]
    return own, lambda: actions.BinColumn(
        column=table.name_of(source.value), labels=tuple(labels), **options
    )


def _clusters(sentence: list[Item], at: int) -> Found:
    cue = first_of(sentence[:at], "cluster")
    if cue is None and "cluster" not in sentence[at].text:
        return None
    own = [*sentence[sentence.index(cue) if cue else at : at + 1], *rest_of(sentence, at)]
    if any(one.kind not in (*IDLE, "cluster", "cuts", "column") for one in own):
        return None
    columns = tuple(one.value.column for one in own if isinstance(one.value, Column))
    return own, lambda: actions.ClusterRows(
        count=sentence[at].value.get("count", 3), columns=columns
    )


def grouped(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    """Groups that no "new column" announces: "age under 50 vs over 50", "Young (age < 50)…"."""
    own = [sentence[at], *rest_of(sentence, at)]
    while own and own[-1].kind not in TESTS and not is_label(own[-1]):
        own.pop()
    start = (
        at - 1
        if at and is_label(sentence[at - 1]) and (own[0].gap == "(" or own[0].link == "where")
        else at
    )
    if (
        start
        and sentence[start - 1].kind == "vague"
        and sentence[start].gap in ("(", "")
        and sentence[start].link in ("", "is")
    ):
        start -= 1
    if (
        start
        and sentence[start - 1].kind == "column"
        and own[0].kind in ("bound", "range")
        and table.is_measure(sentence[start - 1].value)
    ):
        start -= 1
    own = [*sentence[start:at], *own]
    tests = [one for one in own if one.kind in TESTS]
    labelled = sum(map(is_label, own)) >= len(tests)
    if (
        start
        and sentence[start - 1].kind in ("split", "bin")
        and not sentence[start].gap
        and not has(sentence[:start], "plot")
    ):
        own, labelled = [sentence[start - 1], *own], True
    contrasted = any(
        one.link == "vs"
        or (
            one.mood == "compare"
            and one.link in ("with", "to", "")
            and one.kind in ("bound", "otherwise")
        )
        for one in _led(own, tests)
    ) or (
        own[0].link in ("by", "between", "to")
        and all(one.kind in ("bound", "range") for one in tests[1:])
    )
    if len(tests) < 2 or not (labelled or contrasted) or (has(tests, "levels") and not labelled):
        return None
    return by_cases(request, own, None, table)


def _led(own: list[Item], tests: list[Item]) -> Iterator[Item]:
    """The later conditions, each with the link of "with those…" before it."""
    for test in tests[1:]:
        before = own[own.index(test) - 1]
        idle = before.kind in ("pronoun", "noun") and (before.link or before.gap)
        yield replace(test, link=before.link) if idle and test.link in ("", "with") else test


def by_cases(request: str, own: list[Item], name: str | None, table: Table) -> Found:
    def names(item: Item) -> bool:
        if item.kind in ("levels", "otherwise"):
            later = own[own.index(item) + 1 :][:1]
            opens = (
                bool(later)
                and later[0].kind in TESTS
                and (later[0].gap == "(" or later[0].link in ("where", "for"))
            )
            bare = (
                item.kind == "levels"
                and all(len(v) == 1 for v in item.value.holders.values())
                and " " not in item.words
            )
            return (
                opens
                or (item.kind == "otherwise" and item.quoted)
                or (
                    bare
                    and item.link not in ("where", "for")
                    and item.gap != "("
                    and has(own, "condition")
                )
            )
        if item.kind == "column":
            return (
                item.quoted
                and not table.is_measure(item.value)
                and item.link != "by"
                and item.words not in table.columns
            )
        if item.kind in ("cuts", "number") or (
            sum(one.quoted for one in own if one.kind != "define") > 1 and not item.quoted
        ):
            return False
        return item.kind not in (*TESTS, *IDLE) or (
            item.kind != "define"
            and (
                item.quoted
                or (item.text[:1].isupper() and item.kind not in ("made", "bin", "split"))
            )
        )

    while own[-1].kind not in TESTS and not names(own[-1]):
        own = own[:-1]
    labels: list[list[Item]] = []
    for last, item in zip([None, *own], own, strict=False):
        if names(item) and labels and labels[-1][-1] is last and item.glued and not item.quoted:
            labels[-1].append(item)
        elif names(item):
            labels.append([item])
    texts = [run[0].words if len(run) == 1 else words_of(request, run) for run in labels]
    tests = [one for one in own if one.kind in TESTS and not names(one)]

    def make() -> Action:
        whens = list(_conditions(own, tests, table))
        if not texts and len(whens) == 1 and whens[0] is not None:
            return actions.CategorizeRows(
                name=name, cases=(Case(when=whens[0], label="Yes"),), otherwise="No"
            )
        said = texts or [one.text if one.kind != "otherwise" else "Other" for one in tests]
        if (
            len(said) == len(whens) + 1
            and None not in whens
            and labels[-1][0].start > tests[-1].start
        ):
            whens.append(None)
        if len(said) != len(whens):
            raise Unclear(
                "Give each group one name and one condition, as in “Young if age < 50, otherwise"
                " Old”."
            )
        cases = tuple(
            Case(when=when, label=label)
            for when, label in zip(whens, said, strict=True)
            if when is not None
        )
        rest = next((label for when, label in zip(whens, said, strict=True) if when is None), None)
        return actions.CategorizeRows(name=name, cases=cases, otherwise=rest)

    return own, make


def _conditions(own: list[Item], tests: list[Item], table: Table) -> Iterator[Expression | None]:
    """A bare "over 65" is about the column that was last named."""
    measures = [one.value for one in own if one.kind == "column" and table.is_measure(one.value)]
    measures += [col(columns_in(one.value)[0]) for one in tests if one.kind == "condition"]
    measures += [col("age")] * ("age" in table.columns)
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
            yield call(
                "and",
                call(">=", measures[0], min(item.value)),
                call("<=", measures[0], max(item.value)),
            )
