"""What runs are ranked by, in which direction, and how many are kept."""

from dataclasses import replace
from typing import Any

from ocula.engine.draft import Unclear
from ocula.language.ensembles.clause import Clause
from ocula.language.ensembles.criteria import Where, quantity_of
from ocula.language.ensembles.vocabulary import field_words
from ocula.language.grammar import Phrase
from ocula.state.ensemble import Quantity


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
    ascending = clause.slot("ascending", "direction")
    if ascending is None:
        ascending = head.get("ascending", bool(by.parameter))
    if place := head.get("place"):
        return {"by": by, "ascending": ascending, "limit": 1, "skip": place - 1}
    is_many = clause.slot("is_one", "set", "ones") is False or "ones" in head.text.lower()
    return {
        "by": by,
        "ascending": ascending,
        "limit": head.get("count", None if verbs or is_many else 1),
    }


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
        is_least = head.kind == "extreme" and head["ascending"]
        return quantity_of(subject.slots | {"statistic": "min" if is_least else "max"}, clause)
    tested = [one.of for some in where for one in some]
    known = {*tested} or {*(clause.earlier.quantities if clause.earlier else ())}
    if len(known) != 1:
        raise Unclear(f'Say what to rank the {clause.runs.noun}s by, as in "by their peak".')
    return known.pop()
