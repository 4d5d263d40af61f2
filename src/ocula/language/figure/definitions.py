"""Steps that give the table new columns or names. They go first, as later words may use those."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

from ocula.actions import figure as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.figure.items import Item, words_of
from ocula.language.figure.phrases.formulas import within
from ocula.language.figure.table import Table
from ocula.state.figure import Column, Expression, call, col
from ocula.state.figure.expressions import columns_in, level_text
from ocula.state.figure.steps import Case
from ocula.wording import number

_SAMPLE_SHEET = re.compile(r"(meta|samples|sample.?(sheet|info)|pheno|coldata).*\.(csv|tsv|txt|xlsx)$", re.IGNORECASE)
_TESTS = ("condition", "bound", "range", "levels", "otherwise")
_IDLE = ("filler", "pronoun", "noun", "define", "vague", "label", "split", "bin", "ask", "made", "aside")
_ENDS = ("plot", "facet", "role", "filter", "only", "sort", "title", "highlight", "axis", "theme")


@dataclass
class Step:
    items: list[Item]
    """The words that it takes out of the request."""
    run: Callable[[], None]


def first(request: str, items: list[Item], table: Table) -> Step | None:
    for _, own in groupby(items, key=lambda item: item.sentence):
        sentence = list(own)
        for at, item in enumerate(sentence):
            for kinds, find in _FINDERS:
                if item.kind in kinds and (found := find(request, sentence, at, table)):
                    return _step(*found, table)
    return None


Found = tuple[list[Item], Callable[[], Action]] | None


def _step(items: list[Item], make: Callable[[], Action], table: Table) -> Step:
    def run() -> None:
        action, before = make(), set(table.columns)
        table.draft.apply(action)
        fresh = [name for name in table.columns if name not in before and not table.columns[name].made]
        if isinstance(action, actions.RecodeValues):
            table.made += [action.column] if action.column and action.column in words(items) else []
        elif isinstance(action, actions.TransformColumn):
            table.made += action.columns
        elif isinstance(action, _MAKERS):
            table.made.append(action.name or [*fresh, *(n for n in table.columns if n not in before)][0])

    def words(own: list[Item]) -> list[str]:
        return [item.value[0] for item in own if item.value[2]]

    return Step(items, run)


_MAKERS = (actions.DeriveColumn, actions.CategorizeRows, actions.BinColumn, actions.ClusterRows)


def _rest(sentence: list[Item], at: int) -> list[Item]:
    """What follows, up to where something else is asked for."""
    run = []
    for item in sentence[at + 1 :]:
        acts = item.verb in ("draw", "show", "compare") or (item.verb and item.gap and item.kind != "define")
        if (item.kind in _ENDS and not item.quoted) or (acts and run):
            break
        run.append(item)
    while run and run[-1].kind in ("filler", "pronoun", "noun", "vague") and not run[-1].text[:1].isupper() and run[-1].gap:
        run.pop()
    return run


def _sheet(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    item = sentence[at]
    return [item], lambda: actions.ChooseSheet(name=item.value)


def _join(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    own = [one for one in sentence[at:] if one.kind in ("join", "file", "sheet", "companion")]
    named = next((one for one in own if one.kind in ("file", "sheet")), None)
    named = named or next((one for one in own if one.kind == "companion"), None)
    if named is None or (own[0].kind == "companion" and named.kind != "file"):
        return None
    taken = sentence[at : sentence.index(named) + 1]
    if any(one.kind not in (*_IDLE, "join", "file", "sheet", "companion") for one in taken):
        return _join(request, sentence, sentence.index(named), table) if named.kind == "file" else None
    key = None
    for one in sentence[sentence.index(named) + 1 :]:
        if one.kind == "companion" and not one.gap:
            taken.append(one)
        elif own[0].kind == "join" and one.link in ("on", "by", "with") and not one.gap and one.kind in ("column", "noun", "unknown", "vague"):
            key = one.value.column if isinstance(one.value, Column) else one.words
            taken.append(one)
        elif key and one.glued and one.kind in ("noun", "vague"):
            taken.append(one)
        else:
            break
    name = _sample_sheet(table) if named.kind == "companion" else named.value
    where = {"sheet" if named.kind == "sheet" else "name": name}
    return taken, lambda: actions.JoinTable(**where, on=key)


def _sample_sheet(table: Table) -> str:
    """The one table beside this one whose name says that it describes samples."""
    own = Path(table.figure.source)
    files = own.parent.iterdir() if own.parent.is_dir() else ()
    names = [path.name for path in files if _SAMPLE_SHEET.search(path.name) and path != own]
    return names[0] if len(names) == 1 else "sample:samples" if str(own) == "sample:expression" else "metadata"


def _pivot(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    later = [one for one in sentence[at:] if one.kind == "role" and one.value in ("names", "values")]
    own = [sentence[at], *_rest(sentence, at)]
    for role in later:
        own += sentence[sentence.index(role) :][:2]
    way = next((one.value for one in own if one.kind == "pivot" and one.value), "longer")
    names = [one.value.column for one in own if isinstance(one.value, Column)]
    if any(one.kind not in (*_IDLE, "pivot", "column", "role") and one.role != "definite" for one in own):
        return None
    if way == "longer":
        return own, lambda: actions.PivotLonger(columns=tuple(names))
    names.sort(key=table.is_measure)
    if len(names) != 2:
        return None
    return own, lambda: actions.PivotWider(names_from=names[0], values_from=names[1])


def _recode(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    item = sentence[at]
    if item.kind == "renaming":
        return [item], lambda: actions.RenameColumn(column=item.value[0], name=item.value[1])
    column, labels, _ = item.value
    if column is None:
        said = [one.value.column for one in sentence[:at] if isinstance(one.value, Column)][::-1]
        shown = [*said, table.shown("color"), table.shown("x"), *labels]
        column = next(name for name in shown if name in labels)
        item.value = (column, labels, False)
    renamed = {level_text(old): new for old, new in labels[column]}
    return [item], lambda: actions.RecodeValues(column=column, labels=renamed)


def _bin(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    """As in "age quartiles", "cut age at 50 and 65" and "split EGFR into high and low"."""
    item = sentence[at]
    near = sorted(range(len(sentence)), key=lambda place: (abs(place - at), place > at))[:7]
    if item.kind == "cuts" and (found := _clusters(sentence, at)):
        return found
    places = [p for p in near if sentence[p].kind == "column" and table.is_measure(sentence[p].value)]
    after = sentence[at + 1 : at + 2]
    if after and at + 1 in places and (after[0].link == "of" or (after[0].glued and (item.link or item.kind != "cuts"))):
        places.insert(0, at + 1)
    if not places:
        return None
    low, high = sorted((at, places[0]))
    cues = ("bin", "split", "define", "cuts", "high_low")
    while low and sentence[low].link not in ("by", "each") and not sentence[low].gap:
        before = sentence[low - 1]
        cued = any(one.kind in cues for one in sentence[:low]) and not any(one.kind == "plot" for one in sentence[:low])
        if before.kind not in ("bin", "define") and not (cued and (before.kind in ("split", "noun", "vague") or before.value == "median")):
            break
        low -= 1
    if (ranges := [one for one in _rest(sentence, high) if one.kind in ("bound", "range")]) and item.kind == "bin":
        return _cases(request, sentence[low : sentence.index(ranges[-1]) + 1], None, table)
    own = sentence[low : high + 1]
    for one in _rest(sentence, high):
        fits = one.kind in (*cues, "number", "vague", "noun") or _is_label(one)
        if not (fits and one.kind not in ("column", "statistic")) and not (one.kind == "statistic" and one.value == "median"):
            break
        if one.gap in (",", "and") and one.kind not in ("unknown", "text", "number", "cuts", "define"):
            break
        own.append(one)
    source = sentence[places[0]]
    if any(one.kind in ("column", "condition", "plot") for one in own if one is not source):
        return None
    options: dict[str, Any] = {}
    for one in own:
        options |= one.value if one.kind == "cuts" else {"name": one.value or None} if one.kind == "define" else {}
    if breaks := tuple(one.value for one in own if one.kind == "number"):
        options |= {"breaks": breaks}
    labels = [one.words for one in own if one.kind in ("unknown", "text") or (one.quoted and one is not source)]
    if any(one.kind == "high_low" for one in own):
        labels = ["Low", "High"]
    elif [label.lower() for label in labels[:1]] == ["high"]:
        labels.reverse()
    if not options.keys() & {"breaks", "width", "count"}:
        if not labels and not any(one.kind == "statistic" for one in own):
            return None
        options |= {"count": len(labels) or 2, "quantiles": True}
    if len(options.get("breaks", ())) == 1 and not labels:
        labels = [f"{sign} {number(options['breaks'][0])}" for sign in "<≥"]
    return own, lambda: actions.BinColumn(column=table.name_of(source.value), labels=tuple(labels), **options)


def _clusters(sentence: list[Item], at: int) -> Found:
    cue = next((one for one in sentence[:at] if one.kind == "cluster"), None)
    if cue is None and "cluster" not in sentence[at].text:
        return None
    own = [*sentence[sentence.index(cue) if cue else at : at + 1], *_rest(sentence, at)]
    if any(one.kind not in (*_IDLE, "cluster", "cuts", "column") for one in own):
        return None
    columns = tuple(one.value.column for one in own if isinstance(one.value, Column))
    return own, lambda: actions.ClusterRows(count=sentence[at].value.get("count", 3), columns=columns)


def _define(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    own = [sentence[at], *_rest(sentence, at)]
    name = next((one.value for one in own if one.kind == "define" and one.value), None)
    if not any(one.kind in (*_TESTS, "column", "cuts") for one in own[1:2]) and at and sentence[at - 1].kind == "column" and name:
        formula = sentence[at - 1]
        if not isinstance(formula.value, Column):
            return [formula, sentence[at]], lambda: actions.DeriveColumn(name=name, value=formula.value)
    if place := next((i for i, one in enumerate(own) if one.kind in ("cuts", "high_low", "bin")), 0):
        found = _bin(request, sentence, at + place, table)
        if found and not any(one.kind in _TESTS for one in own):
            binned = found[1]
            return [sentence[at], *found[0]], lambda: binned().but(**({"name": name} if name else {}))
    if any(one.kind in _TESTS for one in own):
        return _cases(request, own, name, table)
    formula = next((one for one in own if one.kind == "column"), sentence[at])
    taken = own[: own.index(formula) + 1]
    across = next((one for one in taken if one.kind == "statistic" and one.value in ("mean", "sum", "max", "min")), None)
    if formula.kind != "column" or any(one.kind not in _IDLE and one is not across for one in taken[:-1]):
        return None
    if across:
        taken += takewhile(lambda one: one.kind == "column" and one.gap in (",", "and"), own[len(taken) :])
        terms = [col(name) for one in taken if isinstance(one.value, Column) for name in table.ties.get(one.value.column, [one.value.column])]
        formula = replace(formula, value=call(f"row_{across.value}" if len(terms) > 1 else across.value, *terms))  # type: ignore[arg-type]
    later = own[len(taken) :]
    taken += later[:1] if later and later[0].kind == "define" else []
    by = [one for one in later[:1] if one.link in ("each", "in") and isinstance(one.value, Column)]
    within_ = tuple(one.value.column for one in by)
    return taken + by, lambda: actions.DeriveColumn(name=name, value=formula.value, by=within_)


def _transform(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    item, after = sentence[at], sentence[at + 1 : at + 3]
    function = {"any": "log10", "-log10": "neg_log10"}.get(item.value[0], item.value[0])
    one = bool(after) and isinstance(after[0].value, Column) and after[0].value.column in table.data.measurements
    if not one or table.is_stacked or any(one.kind in ("column", "offset") for one in after[1:]) or function in ("exp", "-any"):
        return None
    return [item, after[0]], lambda: actions.TransformColumn(function=function, columns=after[0].value.column, offset=item.value[1])


def _convert(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    name, value = sentence[at].value
    return [sentence[at]], lambda: actions.DeriveColumn(name=name, value=value)


def _grouped(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    """Groups that no "new column" announces: "age under 50 vs over 50", "Young (age < 50)…"."""
    own = [sentence[at], *_rest(sentence, at)]
    while own and own[-1].kind not in _TESTS and not _is_label(own[-1]):
        own.pop()
    start = at - 1 if at and _is_label(sentence[at - 1]) and (own[0].gap == "(" or own[0].link == "where") else at
    if start and sentence[start - 1].kind == "vague" and sentence[start].gap in ("(", "") and sentence[start].link in ("", "is"):
        start -= 1
    if start and sentence[start - 1].kind == "column" and own[0].kind in ("bound", "range") and table.is_measure(sentence[start - 1].value):
        start -= 1
    own = [*sentence[start:at], *own]
    tests = [one for one in own if one.kind in _TESTS]
    labelled = sum(map(_is_label, own)) >= len(tests)
    if start and sentence[start - 1].kind in ("split", "bin") and not sentence[start].gap and not any(one.kind == "plot" for one in sentence[:start]):
        own, labelled = [sentence[start - 1], *own], True
    contrasted = any(one.link == "vs" or (one.mood == "compare" and one.link in ("with", "to", "") and one.kind in ("bound", "otherwise")) for one in _led(own, tests)) or (own[0].link in ("by", "between", "to") and all(one.kind in ("bound", "range") for one in tests[1:]))
    if len(tests) < 2 or not (labelled or contrasted) or any(one.kind == "levels" for one in tests) and not labelled:
        return None
    return _cases(request, own, None, table)


def _led(own: list[Item], tests: list[Item]) -> Iterator[Item]:
    """The later conditions, each with the link of "with those…" before it."""
    for test in tests[1:]:
        before = own[own.index(test) - 1]
        idle = before.kind in ("pronoun", "noun") and (before.link or before.gap)
        yield replace(test, link=before.link) if idle and test.link in ("", "with") else test


def _is_label(item: Item) -> bool:
    return item.quoted or item.kind in ("unknown", "text", "class", "factor", "last", "stature")


def _cases(request: str, own: list[Item], name: str | None, table: Table) -> Found:
    def names(item: Item) -> bool:
        if item.kind in ("levels", "otherwise"):
            later = own[own.index(item) + 1 :][:1]
            opens = bool(later) and later[0].kind in _TESTS and (later[0].gap == "(" or later[0].link in ("where", "for"))
            bare = item.kind == "levels" and all(len(v) == 1 for v in item.value.holders.values()) and " " not in item.words
            return opens or (item.kind == "otherwise" and item.quoted) or (bare and item.link not in ("where", "for") and item.gap != "(" and any(one.kind == "condition" for one in own))
        if item.kind == "column":
            return item.quoted and not table.is_measure(item.value) and item.link != "by" and item.words not in table.columns
        if item.kind in ("cuts", "number") or (sum(one.quoted for one in own if one.kind != "define") > 1 and not item.quoted):
            return False
        return item.kind not in (*_TESTS, *_IDLE) or (item.kind != "define" and (item.quoted or item.text[:1].isupper() and item.kind not in ("made", "bin", "split")))

    while own[-1].kind not in _TESTS and not names(own[-1]):
        own = own[:-1]
    labels: list[list[Item]] = []
    for last, item in zip([None, *own], own, strict=False):
        if names(item) and labels and labels[-1][-1] is last and item.glued and not item.quoted:
            labels[-1].append(item)
        elif names(item):
            labels.append([item])
    texts = [run[0].words if len(run) == 1 else words_of(request, run) for run in labels]
    tests = [one for one in own if one.kind in _TESTS and not names(one)]

    def make() -> Action:
        whens = list(_conditions(own, tests, table))
        if not texts and len(whens) == 1 and whens[0] is not None:
            return actions.CategorizeRows(name=name, cases=(Case(when=whens[0], label="Yes"),), otherwise="No")
        said = texts or [one.text if one.kind != "otherwise" else "Other" for one in tests]
        if len(said) == len(whens) + 1 and None not in whens and labels[-1][0].start > tests[-1].start:
            whens.append(None)
        if len(said) != len(whens):
            raise Unclear("Give each group one name and one condition, as in “Young if age < 50, otherwise Old”.")
        cases = tuple(Case(when=when, label=label) for when, label in zip(whens, said, strict=True) if when is not None)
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
            yield call("and", call(">=", measures[0], min(item.value)), call("<=", measures[0], max(item.value)))


_FINDERS: tuple[tuple[tuple[str, ...], Callable[[str, list[Item], int, Table], Found]], ...] = (
    (("join", "file", "companion"), _join),
    (("sheet",), _sheet),
    (("pivot",), _pivot),
    (("recoding", "renaming"), _recode),
    (("conversion",), _convert),
    (("transformation",), _transform),
    (("define",), _define),
    (("cuts", "high_low", "bin"), _bin),
    (("condition", "bound", "range"), _grouped),
)
