"""Groups of rows by ranges of a number, or by clustering."""

from itertools import takewhile
from typing import Any

from ocula.actions import figure as actions
from ocula.language.figure.definitions.groups import by_cases
from ocula.language.figure.definitions.reach import IDLE, Found, is_label, rest_of
from ocula.language.figure.items import BY, Item, first_of, has
from ocula.language.figure.table import Table
from ocula.state.figure import Column
from ocula.wording import number

_CUES = ("bin", "split", "define", "cuts", "high_low")


def cut(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    """As in "age quartiles", "cut age at 50 and 65" and "split EGFR into high and low"."""
    item = sentence[at]
    if item.kind == "cuts" and (found := _clusters(sentence, at, table)):
        return found
    place = _source(sentence, at, table)
    if place is None or (table.made and item.kind == "cuts" and item.link in ("each", "between")):
        return None
    first, last = _opening(sentence, min(at, place)), max(at, place)
    later = rest_of(sentence, last)
    if item.kind == "bin" and (ranges := [one for one in later if one.kind in ("bound", "range")]):
        return by_cases(request, sentence[first : sentence.index(ranges[-1]) + 1], None, table)
    source, own = sentence[place], [*sentence[first : last + 1], *takewhile(_goes_on, later)]
    others = [one for one in own if one is not source]
    if has(others, "column", "condition", "plot") or not (options := _options(others)):
        return None
    return own, lambda: actions.BinColumn(column=table.name_of(source.value), **options)


def _source(sentence: list[Item], at: int, table: Table) -> int | None:
    """The place of the nearest measurement."""
    item = sentence[at]
    near = sorted(range(len(sentence)), key=lambda place: (abs(place - at), place > at))[:12]
    places = [
        p for p in near if sentence[p].kind == "column" and table.is_measure(sentence[p].value)
    ]
    places = [p for p in places if p < at or not any(one.verb for one in sentence[at + 1 : p + 1])]
    if at + 1 in places:
        after = sentence[at + 1]
        if after.link == "of" or (after.glued and (item.link or item.kind != "cuts")):
            return at + 1
    cued = (p for p in places if 0 < p < at and sentence[p - 1].kind in ("split", "bin", "define"))
    return next(cued, next(iter(places), None))


def _opening(sentence: list[Item], first: int) -> int:
    """Reaches back over words such as "split the patients by median"."""
    while first and sentence[first].link not in BY and not sentence[first].gap:
        before, earlier = sentence[first - 1], sentence[:first]
        cued = has(earlier, *_CUES) and not has(earlier, "plot")
        idle = before.kind in ("split", "noun", "vague") or before.value == "median"
        if before.kind not in ("bin", "define") and not (cued and idle):
            break
        first -= 1
    return first


def _goes_on(item: Item) -> bool:
    if item.gap in (",", "and") and item.kind not in (
        "unknown",
        "text",
        "number",
        "cuts",
        "define",
    ):
        return False
    fits = item.kind in (*_CUES, "number", "vague", "noun") or is_label(item)
    return item.means("statistic", "median") or (fits and item.kind not in ("column", "statistic"))


def _options(words: list[Item]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for one in words:
        if one.kind == "cuts":
            options |= one.value
        elif one.kind == "define" and one.value:
            options["name"] = one.value
    if breaks := tuple(one.value for one in words if one.kind == "number"):
        options["breaks"] = breaks
    labels = [one.words for one in words if one.kind in ("unknown", "text") or one.quoted]
    labels = [label for label in labels if label != options.get("name")]
    if has(words, "high_low"):
        labels = ["Low", "High"]
    elif labels and labels[0].lower() == "high":
        labels.reverse()
    if not options.keys() & {"breaks", "width", "count"}:
        if not labels and not has(words, "statistic"):
            return {}
        options |= {"count": len(labels) or 2, "quantiles": True}
    if len(options.get("breaks", ())) == 1 and not labels:
        labels = [f"{sign} {number(options['breaks'][0])}" for sign in "<≥"]
    return options | {"labels": tuple(labels)}


def _clusters(sentence: list[Item], at: int, table: Table) -> Found:
    cue = first_of(sentence[:at], "cluster")
    if cue is None and "cluster" not in sentence[at].text:
        return None
    own = [*sentence[sentence.index(cue) if cue else at : at + 1], *rest_of(sentence, at)]
    if any(one.kind not in (*IDLE, "cluster", "cuts", "column", "number") for one in own):
        return None
    columns = tuple(one.value.column for one in own if isinstance(one.value, Column))
    if not columns and table.kind == "scatter" and any(one.said in ("these", "two") for one in own):
        columns = tuple(filter(None, map(table.shown, "xy")))
    elif has(own, "number"):
        return None
    return own, lambda: actions.ClusterRows(
        count=sentence[at].value.get("count", 3), columns=columns
    )


def split_at(request: str, sentence: list[Item], at: int, table: Table) -> Found:
    column, value = sentence[at].value
    if value is None:
        return [sentence[at]], lambda: actions.BinColumn(column=column, count=2, quantiles=True)
    labels = tuple(f"{sign} {number(value)}" for sign in "<≥")
    return [sentence[at]], lambda: actions.BinColumn(column=column, breaks=(value,), labels=labels)
