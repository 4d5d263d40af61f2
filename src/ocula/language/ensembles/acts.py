"""From a clause about runs to its actions."""

import re
from functools import partial
from typing import Any

from ocula.actions import ensembles as actions
from ocula.actions.base import Action
from ocula.engine.draft import Unclear
from ocula.language.ensembles import criteria, members, pictures, plots, ranks, scenes
from ocula.language.ensembles.clause import Clause, Interpreter, Step
from ocula.language.grammar import Phrase
from ocula.state.ensemble import Quantity, Statistic

_ACROSS = ("min", "max", "mean", "median", "std", "sum")
_POOLED = ("min", "max", "mean", "sum")
_USUAL: tuple[Statistic, ...] = ("min", "max", "mean", "std")
_OF_EACH = re.compile(r"(?i)\b(?:(?:of|in|for|at) (?:each|every)|per)\b")
_GROUPS = re.compile(r"(?i)\b(?:each|every|per|by) (?:value of )?$")
_EXPORTS = re.compile(r"(?i)\b(?:export|save|write)\b")
_CHOOSES = re.compile(r"(?i)\b(?:select|keep|choose|pick|use)\b")


def plan(clause: Clause, rest_of: Interpreter) -> list[Step]:
    """Raises `Unclear` unless the whole clause is accounted for. Nothing is read yet."""
    if again := pictures.again(clause):
        return [again]
    if plots.is_plot(clause):
        return plots.plan(clause)
    if _OF_EACH.search(clause.text) and not clause.has("rank", "histogram", "multiples"):
        criteria.read_extremes_as_statistics(clause)
        if any(not one.get("count") for one in clause.all("extreme")):
            raise Unclear(f"One {clause.runs.noun} can be singled out of all, but not of each.")
    given = members.ensemble(clause)
    order = ranks.in_time_order(clause)
    who = members.who(clause)
    is_of_all = order or clause.has("check", "correlation") or _grouping(clause)
    who = "all" if who is None and is_of_all and not clause.has("them") else who
    if clause.has("check"):
        return [_check(clause, given | {"runs": who})]
    one = members.only(who, clause)
    if scenes.LAYERS.search(clause.text) and not one:
        return scenes.for_each(clause, given | {"runs": who}, rest_of)
    picture = pictures.asked_for(clause, is_one=bool(one))
    ends = pictures.ends(clause) if picture == "histogram" else {}
    selection = _selection(clause, who, given, order)
    steps: list[Step] = [selection] if selection else []
    given["runs"] = None if selection else who
    is_single = selection and selection.limit == 1 and not selection.both_ends
    if picture is None and selection and selection.both_ends and clause.has("show", "compare"):
        picture = "multiples"
    if picture:
        steps.append(pictures.drawn(picture, clause, given | ends))
    elif one and not (selection or clause.has("exclude") or _asks_for_numbers(clause)):
        return scenes.for_one(one, clause, rest_of)
    elif clause.all("open") or (clause.all("show") and is_single):
        if not is_single:
            raise Unclear(f"Only one {clause.runs.noun} can be open; say which.")
        clause.take("open")
        steps.append(partial(scenes.show, None, clause))
    elif clause.all("table", "quantity", "field", "parameters", "compare"):
        if clause.slot("asks", "set") and not selection:
            raise Unclear('Say what to look for, as in "when is the mean highest?".')
        steps.append(_summary(clause, given))
    elif not selection:
        steps.append(_listing(clause, given))
    clause.take("how_many", "show")
    clause.require_all_taken()
    return steps


def _selection(
    clause: Clause, who: members.Who, given: dict[str, Any], order: dict[str, Any]
) -> actions.SelectRuns | None:
    """A filter starts from all the runs, unless it says "of those" or takes some away."""
    where = criteria.conditions(clause)
    ranking = order or ranks.ranking(clause, where)
    if not (where or ranking):
        return None
    is_within = isinstance(who, tuple) or clause.has("them", "ones", "exclude") or not where
    return actions.SelectRuns(runs=who if is_within else "all", where=where, **ranking, **given)


def _check(clause: Clause, given: dict[str, Any]) -> Action:
    quantities = [criteria.quantity_of(one.slots, clause) for one in clause.take("quantity")]
    for field in clause.all("field")[:1]:
        given |= clause.use(field).slots
    look_for = clause.use(clause.all("check")[0])["look_for"]
    clause.take("how_many", "show")
    clause.require_all_taken()
    return actions.CheckRuns(look_for=look_for, quantities=quantities, **given)


def _asks_for_numbers(clause: Clause) -> bool:
    is_plain = not clause.has("unknown", "test", "number", "option")
    return is_plain and bool(clause.all("quantity", "parameters"))


def _listing(clause: Clause, given: dict[str, Any]) -> Action:
    if not (
        clause.has("which", "how_many", "exclude", "extreme", "stretch", "others")
        or _CHOOSES.search(clause.text)
    ):
        clause.require_all_taken()
        raise Unclear(f"Say what to do with the {clause.runs.noun}s: filter, rank or compare them.")
    return actions.SelectRuns(**given)


def _summary(clause: Clause, given: dict[str, Any]) -> Action:
    group = _grouping(clause)
    per = group and clause.use(group)["parameter"]
    phrases, across = clause.take("quantity"), None
    first = phrases[0].get("statistic") if phrases else None
    is_pooled = not (_OF_EACH.search(clause.text) or clause.has("table", "compare", "in_time"))
    if clause.take("correlation"):
        across = "correlation"
    elif phrases[1:] and clause.beside(phrases[0], 1) is phrases[1] and not phrases[0].get("field"):
        # "The average peak speed."
        across, phrases = (first, phrases[1:]) if first in _ACROSS else (None, phrases)
    elif (is_pooled or per) and not phrases[1:] and first in _POOLED:
        across = first
    quantities = [criteria.quantity_of(one.slots, clause) for one in phrases]
    # In "the mean of pressure and temperature", the statistic is of both.
    last = [one for one in quantities if one.statistic][-1:]
    for field in clause.take("field"):
        usual = last or [Quantity(statistic=one) for one in _USUAL]
        quantities += [one.but(**{"component": None} | field.slots) for one in usual]
    if clause.take("parameters") and not quantities:
        quantities = [Quantity(parameter=name) for name in clause.runs.parameters.varied]
        if not quantities:
            raise Unclear(f"No parameter was found in which the {clause.runs.noun}s differ.")
    if not quantities and clause.earlier and _EXPORTS.search(clause.text):
        quantities = [*clause.earlier.quantities]
    if per and quantities:
        given, across = given | {"per": per}, across or "mean"
    elif per:
        raise Unclear(f'Say of what, as in "the average peak for each {per}".')
    clause.take("table", "compare")
    return actions.SummarizeRuns(quantities=quantities, across=across, **given)


def _grouping(clause: Clause) -> Phrase | None:
    """The parameter of "for each re", where several runs share its values."""
    for one in clause.all("quantity"):
        name = one.get("parameter")
        cells = [*clause.runs.parameters.columns.get(name, {}).values()]
        is_grouped = _GROUPS.search(clause.text, 0, one.start)
        if is_grouped and len({*cells}) < len(cells):
            return one
    return None
