"""What runs are filtered by."""

import re
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from ocula.engine.draft import Unclear
from ocula.language.ensembles.clause import Clause
from ocula.language.ensembles.numbering import numbered
from ocula.language.ensembles.phrases import OPPOSITES
from ocula.language.grammar import Phrase
from ocula.state.ensemble import Condition, Quantity

Where = tuple[tuple[Condition, ...], ...]
_MOST_ALTERNATIVES = 256
_SUBJECTS = ("quantity", "field")


def quantity_of(slots: dict[str, Any], clause: Clause) -> Quantity:
    """Without a field of its own, it is of the nearest that the clause names."""
    own = {name: value for name, value in slots.items() if name in Quantity.model_fields}
    if own.get("statistic") and not own.get("field"):
        named = [one for one in clause.phrases if one.kind in _SUBJECTS and one.get("field")]
        at = next((one.start for one in clause.phrases if one.slots is slots), 0)
        for other in sorted(named, key=lambda one: (one.start < at, abs(one.start - at)))[:1]:
            own |= {"field": other["field"], "component": other.get("component")}
            if other.kind == "field":
                clause.use(other)
    quantity = Quantity(**own)
    _check_unit(slots.get("unit"), quantity, clause)
    return quantity


def read_extremes_as_statistics(clause: Clause) -> None:
    """In "the lowest pressure of each run", no run is singled out."""
    for one in clause.all("extreme"):
        after = clause.beside(one, 1)
        if one.slots.keys() == {"ascending"} and not (after and after.kind == "quantity"):
            slots = {"statistic": "min" if one["ascending"] else "max"}
            clause.phrases[clause.phrases.index(one)] = replace(one, kind="quantity", slots=slots)


def _check_unit(unit: str | None, quantity: Quantity, clause: Clause) -> None:
    if not unit:
        return
    field = clause.runs.fields.get(quantity.field or "") or next(iter(clause.runs.fields.values()))
    own = "" if quantity.parameter else field.units
    if own and _plain(own) != _plain(unit):
        raise Unclear(f"{field.name} is in {own}, and nothing is converted; give it in {own}.")
    if not own:
        clause.notes.append("The data gives no units, so it is taken to be in yours.")


def _plain(unit: str) -> str:
    unit = re.sub(r"[ .*]*(\w+)\^?\**-1$", r"/\1", unit.casefold())
    return {"kelvin": "k", "celsius": "°c", "degc": "°c", "knots": "kt"}.get(unit, unit)


def conditions(clause: Clause, start: int = 0) -> Where:
    """Alternatives, each of conditions that all hold. Those after "except" must not hold."""
    ends = [one for one in clause.all("exclude") if one.end >= start or not start][:1]
    stop = ends[0].start if ends else len(clause.text)
    wanted, unwanted = _between(clause, start, stop), _between(clause, stop, len(clause.text))
    if not unwanted:
        return wanted
    clause.use(ends[0])
    if prod(map(len, unwanted)) > _MOST_ALTERNATIVES:
        raise Unclear("That leaves out too many combinations; do it in several turns.")
    opposites = ([one.but(op=OPPOSITES[one.op]) for one in some] for some in unwanted)
    return tuple((*some, *others) for others in product(*opposites) for some in wanted or [()])


def _between(clause: Clause, start: int, stop: int) -> Where:
    """ "And" binds more tightly than "or", except over a list of one parameter's values."""
    groups: list[list[Condition]] = []
    subject: Phrase | None = None
    last: Phrase | None = None
    for one in clause.all("test", "number", "condition", "setting", "when"):
        is_going_on = last and clause.beside(one, -1, ("and", "or", "comma")) is last
        subject = _subject(one, subject if is_going_on else None, clause)
        if not (fresh := _conditions(one, subject, clause) if start <= one.start < stop else []):
            continue
        joints = [
            joint for joint in clause.all("or") if last and last.end <= joint.start < one.start
        ]
        previous = groups[-1][-1] if groups else None
        if previous and previous.of == fresh[0].of and previous.op == fresh[0].op == "==":
            groups += [[*group[:-1], *fresh] for group in groups if group[-1] is previous]
        elif joints or not groups:
            groups.append(fresh)
        else:
            for group in _sharing(groups):
                group += fresh
        if len(groups) > _MOST_ALTERNATIVES:
            raise Unclear("That has too many combinations; ask in several turns.")
        for used in (one, *joints, *filter(None, [subject])):
            clause.use(used)
        last = one
    if "(" in clause.text and groups[1:] and any(group[1:] for group in groups):
        raise Unclear('Brackets are not read; "and" binds more tightly than "or". Use two turns.')
    return tuple(map(tuple, groups))


def _subject(test: Phrase, earlier: Phrase | None, clause: Clause) -> Phrase | None:
    """It comes before, or is that of the last test, or comes after: "the upwind scheme"."""
    before, after = clause.beside(test, -1), clause.beside(test, 1)
    if test.kind == "setting":
        is_its_name = (
            after and after.kind == "quantity" and after.get("parameter") == test["parameter"]
        )
        return after if is_its_name else None
    if test.kind in ("when", "condition"):
        return None
    if before and before.kind in _SUBJECTS:
        return before
    return earlier or (after if after and after.kind in _SUBJECTS and test.kind == "test" else None)


def _sharing(groups: list[list[Condition]]) -> list[list[Condition]]:
    """The last alternative, with those before it that only list another value."""
    last = groups[-1]
    return [
        group
        for group in groups
        if group is last
        or ([c.of for c in group] == [c.of for c in last] and any(c.op == "==" for c in group))
    ]


def _conditions(one: Phrase, subject: Phrase | None, clause: Clause) -> list[Condition]:
    if one.kind == "condition":
        return [_condition(quantity_of(of, clause), test, clause) for of, test in one["tests"]]
    if one.kind == "setting":
        if one.get("said", one["parameter"]) != one["parameter"]:
            return []
        of = Quantity(parameter=one["parameter"])
        return [Condition(of=of, op=one.get("op", "=="), value=one["value"])]
    if one.kind == "when":
        name = "step" if "step" in one.slots else "time"
        value = one.get("step", one.get("date", one.get("time")))
        return [Condition(of=Quantity(parameter=name), op=one["op"], value=value)]
    if one.kind == "number":
        is_stated = subject and clause.text[subject.end : one.start].strip() in ("of", "is")
        if not (subject and subject.kind == "quantity" and (is_stated or subject.get("parameter"))):
            return []
        return [Condition(of=quantity_of(subject.slots, clause), op="==", value=one["n"])]
    return [_condition(_tested(one, subject, clause), one.slots, clause)]


def _tested(test: Phrase, subject: Phrase | None, clause: Clause) -> Quantity:
    if subject and subject.kind == "quantity":
        return quantity_of(subject.slots, clause)
    earlier = clause.earlier.quantities if clause.earlier else ()
    if not subject and len(earlier) == 1 and not (test.get("reach") or clause.has("set")):
        return earlier[0]
    if test["op"] not in (">", ">=", "<", "<=") or isinstance(test.get("value", ""), str):
        raise Unclear(f'Say which statistic is "{test.text}": the peak, the mean or another.')
    is_above, reach = test["op"][0] == ">", test.get("reach")
    is_least = (reach == "all" and is_above) or (reach == "any" and not is_above)
    slots = (subject.slots if subject else {}) | {"statistic": "min" if is_least else "max"}
    return quantity_of(slots, clause)


def _condition(of: Quantity, test: dict[str, Any], clause: Clause) -> Condition:
    _check_unit(test.get("unit"), of, clause)
    value = test.get("value")
    if "other" in test:
        value = numbered(Phrase("member", "run", test), test["other"], clause)
    if of.statistic == "fraction" and isinstance(value, float) and value > 1:
        raise Unclear(f"A fraction is at most 1; write {value:g}% if that is meant.")
    if of.statistic != "fraction" and test.get("is_percent"):
        raise Unclear("It is not clear what that is a percentage of.")
    return Condition(of=of, op=test["op"], value=value, upper=test.get("upper"))
