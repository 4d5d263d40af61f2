"""What runs are ranked by, in which direction, and how many are kept."""

import re
from dataclasses import replace
from typing import Any

from ocula.engine.draft import Unclear
from ocula.language.ensembles.clause import Clause
from ocula.language.ensembles.criteria import Where, quantity_of
from ocula.language.ensembles.vocabulary import field_words
from ocula.language.grammar import Phrase
from ocula.state.ensemble import Quantity

AT = re.compile(r"(?i)\b(?:at|in|of|on|for) (?:the )?$")
_WHICH_IS = re.compile(r"(?i) (?:where|when|with|that|whose|to|(?:in|at) which)\b")


def ranking(clause: Clause, where: Where) -> dict[str, Any]:
    """The parameters of `SelectRuns` that put runs in order; none where that is not asked for."""
    extremes, verbs = clause.all("extreme"), clause.take("rank", "direction")
    if not (extremes or verbs):
        return {} if where else _at_its_end(clause)
    head = clause.use([*extremes, *verbs][0])
    if len(extremes) == 2 and head.text.lower().startswith(("top", "bottom")):
        # "The top 3 with the lowest mean."
        head = replace(head, slots=head.slots | clause.use(extremes[1]).slots)
    elif len(extremes) == 2 and clause.text[head.end : extremes[1].start].strip() == "to":
        verbs.append(clause.use(extremes[1]))
    by = _ranked_by(head, where, clause)
    if len(extremes) == 2 and clause.all("extreme") and _are_opposite(head, extremes[1], clause):
        clause.use(extremes[1])
        own = {"ascending": head["ascending"], "limit": head.get("count", 1)}
        return {"by": by, "both_ends": True} | own
    ascending = clause.slot("ascending", "direction")
    if ascending is None:
        ascending = head.get("ascending", bool(by.parameter))
    if place := head.get("place"):
        return {"by": by, "ascending": ascending, "limit": 1, "skip": place - 1}
    if "near" in head.slots:
        head = _counted(head, clause)
    is_many = clause.slot("is_one", "set", "ones") is False or "ones" in head.text.lower()
    return {
        "by": by,
        "ascending": ascending,
        "limit": head.get("count", None if verbs or is_many else 1),
    } | ({"near": head["near"]} if "near" in head.slots else {})


def _counted(head: Phrase, clause: Clause) -> Phrase:
    """With the 3 of "the 3 runs with a peak nearest 50"."""
    for one in clause.all("number"):
        after = clause.beside(one, 1)
        if after and after.kind == "set" and one["n"] % 1 == 0:
            return replace(head, slots=head.slots | {"count": int(clause.use(one)["n"])})
    return head


def _are_opposite(first: Phrase, second: Phrase, clause: Clause) -> bool:
    """As "the hottest and the coldest" are."""
    is_next = clause.beside(first, 1, ("and", "against", "set")) is second
    is_alike = all(first.get(slot) == second.get(slot) for slot in ("implied", "of", "count"))
    is_plain = not {"near", "place"} & {*first.slots, *second.slots}
    return is_next and is_alike and is_plain and first["ascending"] != second["ascending"]


def occasion(clause: Clause) -> Phrase | None:
    """The "first" of "when does it first exceed 5?" and the "last step" of "the last step with a
    peak above 60", whose places are among the steps that pass."""
    places, tests = clause.all("nth"), clause.all("test", "condition")
    if len(places) != 1 or not tests or AT.search(clause.text, 0, places[0].start):
        return None
    nth = places[0]
    is_described = _WHICH_IS.match(clause.text, nth.end) and nth.start < tests[0].start
    is_of_time = nth.get("is_occasion") or (clause.slot("asks", "set") and not nth.get("over"))
    return nth if is_described or is_of_time else None


def in_time_order(clause: Clause) -> dict[str, Any]:
    """The parameters of `SelectRuns` for an `occasion`."""
    if not (nth := occasion(clause)):
        return {}
    if not clause.runs.series:
        raise Unclear(f'Choose the runs first, and then ask for "the {nth.text}" of those.')
    clause.phrases[clause.phrases.index(nth)] = replace(nth, kind="filler")
    order = {"by": Quantity(parameter="step"), "ascending": nth["place"] > 0}
    return order | {"limit": 1, "skip": max(nth["place"] - 1, 0)}


def _at_its_end(clause: Clause) -> dict[str, Any]:
    """As in "which run has the maximum speed?" and "when is the mean at its minimum?"."""
    quantities = clause.all("quantity")
    ends = [one for one in quantities if one.get("statistic") in ("min", "max")]
    is_one = clause.slot("is_one", "set", "ones") and not clause.slot("is_every", "set")
    if not (is_one and ends):
        return {}
    end = clause.use(min(ends, key=lambda one: "field" in one.slots))
    subject = clause.use(next((one for one in quantities if one is not end), end))
    by = quantity_of(subject.slots, clause)
    return {"by": by, "ascending": end["statistic"] == "min", "limit": 1}


def _ranked_by(head: Phrase, where: Where, clause: Clause) -> Quantity:
    if "by" in head.slots:
        return quantity_of(head["by"], clause)
    subjects = clause.all("quantity", "field")
    subjects.sort(key=lambda one: (one.start < head.start, one.kind == "field"))
    subject = clause.use(subjects[0]) if subjects else None
    if subject and subject.kind == "quantity":
        return quantity_of(subject.slots, clause)
    if head.get("implied"):
        field = (
            subject["field"] if subject else field_words(clause.runs, clause.scene).get(head["of"])
        )
        if field is None and head["of"] == "temperature":
            raise Unclear(f"The {clause.runs.noun}s have no temperature.")
        return Quantity(statistic=head["implied"], field=field)
    if subject:
        is_least = head.kind == "extreme" and head["ascending"] and "near" not in head.slots
        return quantity_of(subject.slots | {"statistic": "min" if is_least else "max"}, clause)
    tested = [one.of for some in where for one in some]
    known = {*tested} or {*(clause.earlier.quantities if clause.earlier else ())}
    if len(known) != 1:
        raise Unclear(f'Say what to rank the {clause.runs.noun}s by, as in "by their peak".')
    return known.pop()
