"""What runs are filtered and ranked by."""

import re
from typing import Any

from ocula.engine.draft import Unclear
from ocula.language.ensembles.clause import Clause
from ocula.language.ensembles.members import numbered
from ocula.language.ensembles.vocabulary import field_words
from ocula.language.grammar import Phrase
from ocula.state.ensemble import Condition, Quantity

Where = tuple[tuple[Condition, ...], ...]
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


def _check_unit(unit: str | None, quantity: Quantity, clause: Clause) -> None:
    if not unit:
        return
    field = clause.runs.fields.get(quantity.field or "") or next(iter(clause.runs.fields.values()))
    own = "" if quantity.parameter else field.units
    if own and _plain(own) != _plain(unit):
        raise Unclear(f"{field.name} is in {own}, and nothing is converted; give it in {own}.")
    if not own:
        clause.notes.append(f"The data gives no units, so its numbers are taken to be in {unit}.")


def _plain(unit: str) -> str:
    unit = re.sub(r"[ .*]*(\w+)\^?\**-1$", r"/\1", unit.casefold())
    return {"kelvin": "k", "celsius": "°c", "degc": "°c", "knots": "kt"}.get(unit, unit)


def conditions(clause: Clause, start: int = 0) -> Where:
    """Alternatives, each of conditions that all hold: "and" binds more tightly than "or"."""
    groups: list[list[Condition]] = []
    subject: Phrase | None = None
    last: Phrase | None = None
    for one in clause.all("test", "number", "condition", "setting", "when"):
        before = clause.beside(one, -1)
        if one.kind == "setting":
            # "The upwind scheme".
            after = clause.beside(one, 1)
            subject = after if after and after.get("parameter") == one["parameter"] else None
            subject = subject if subject and subject.kind == "quantity" else None
        elif before and before.kind in _SUBJECTS:
            subject = before
        elif not (last and clause.beside(one, -1, ("and", "or", "comma")) is last):
            after = clause.beside(one, 1)
            is_after = after and after.kind in _SUBJECTS and one.kind == "test"
            subject = after if is_after else None
        fresh = _conditions(one, subject, groups, clause) if one.start >= start else []
        if not fresh:
            continue
        joints = [p for p in clause.all("or") if last and last.end <= p.start < one.start]
        previous = groups[-1][-1] if groups else None
        is_listed = previous and previous.of == fresh[0].of and previous.op == fresh[0].op == "=="
        if (is_listed and len(groups) > 1) or (is_listed and groups[-1][1:]):
            # "visc 0.1 and re 200 or 400" allows two values of re.
            groups.append([*groups[-1][:-1], *fresh])
        elif joints or is_listed or not groups:
            groups.append(fresh)
        else:
            for group in _sharing(groups):
                group += fresh
        for used in (one, *joints, *filter(None, [subject])):
            clause.use(used)
        last = one
    if "(" in clause.text and len(groups) > 1 and any(group[1:] for group in groups):
        raise Unclear('Brackets are not read; "and" binds more tightly than "or". Use two turns.')
    return tuple(map(tuple, groups))


def _sharing(groups: list[list[Condition]]) -> list[list[Condition]]:
    """The last alternative, with those before it that only list another value."""
    last = groups[-1]
    return [
        group
        for group in groups
        if group is last
        or ([c.of for c in group] == [c.of for c in last] and any(c.op == "==" for c in group))
    ]


def _conditions(
    one: Phrase, subject: Phrase | None, groups: list[list[Condition]], clause: Clause
) -> list[Condition]:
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
        is_set = subject and subject.kind == "quantity" and subject.get("parameter")
        test = {"op": "==", "value": one["n"]}
        return (
            [_condition(quantity_of(subject.slots, clause), test, clause)]
            if subject and is_set
            else []
        )
    return [_condition(_tested(one, subject, clause), one.slots, clause)]


def _tested(test: Phrase, subject: Phrase | None, clause: Clause) -> Quantity:
    if subject and subject.kind == "quantity":
        return quantity_of(subject.slots, clause)
    earlier = clause.earlier.quantities if clause.earlier else ()
    if not subject and len(earlier) == 1 and not test.get("reach"):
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
        value = numbered(Phrase("member", "run", test), test["other"], clause).name
    if of.statistic == "fraction" and isinstance(value, float) and value > 1:
        raise Unclear(f"A fraction is at most 1; write {value:g}% if that is meant.")
    if of.statistic != "fraction" and test.get("is_percent"):
        raise Unclear("It is not clear what that is a percentage of.")
    return Condition(of=of, op=test["op"], value=value, upper=test.get("upper"))


def ranking(clause: Clause, where: Where) -> dict[str, Any]:
    """The parameters of `SelectRuns` that put runs in order; none where that is not asked for."""
    extremes, verbs = clause.all("extreme"), clause.all("rank", "direction")
    is_one = clause.slot("is_one", "set", "ones") and not clause.slot("is_every", "set")
    lone = clause.all("quantity")
    if not (extremes or verbs):
        # "Which run has the maximum speed?", and "when is the mean at its minimum?".
        ends = [one for one in lone if one.get("statistic") in ("min", "max")]
        if not (is_one and ends and not where):
            return {}
        end = clause.use(min(ends, key=lambda one: "field" in one.slots))
        subject = clause.use(next((one for one in lone if one is not end), end))
        by = quantity_of(subject.slots, clause)
        return {"by": by, "ascending": end["statistic"] == "min", "limit": 1}
    head = clause.use([*extremes, *verbs][0])
    if len(extremes) == 2 and extremes[0].text.lower().startswith(("top", "bottom")):
        clause.use(extremes[1])
        head = Phrase("extreme", head.text, head.slots | extremes[1].slots, head.start, head.end)
    by = _ranked_by(head, where, clause)
    ascending = clause.slot("ascending", "direction")
    ascending = head.get("ascending", bool(by.parameter)) if ascending is None else ascending
    clause.take("rank", "direction")
    is_many = clause.slot("is_one", "set", "ones") is False or "ones" in head.text.lower()
    limit = head.get("count", head.get("place", None if verbs or is_many else 1))
    return {"by": by, "ascending": ascending, "limit": limit, "place": head.get("place")}


def _ranked_by(head: Phrase, where: Where, clause: Clause) -> Quantity:
    subjects = sorted(
        clause.all(*_SUBJECTS), key=lambda one: (one.start < head.start, one.kind == "field")
    )
    if head.get("implied") and not (subjects and subjects[0].kind == "quantity"):
        words = field_words(clause.runs, clause.scene)
        field = clause.use(subjects[0])["field"] if subjects else words.get(head["of"])
        if field is None and head["of"] == "temperature":
            raise Unclear(f"The {clause.runs.noun}s have no temperature.")
        return Quantity(statistic=head["implied"], field=field)
    if subjects and subjects[0].kind == "quantity":
        return quantity_of(clause.use(subjects[0]).slots, clause)
    if subjects:
        is_least = head.kind == "extreme" and head["ascending"]
        slots = clause.use(subjects[0]).slots if subjects else {}
        return quantity_of(slots | {"statistic": "min" if is_least else "max"}, clause)
    known = [
        *(c.of for some in where for c in some),
        *(clause.earlier.quantities if clause.earlier else ()),
    ]
    if not known or (not where and len(known) > 1):
        raise Unclear(f'Say what to rank the {clause.runs.noun}s by, as in "by their peak".')
    return known[0]
