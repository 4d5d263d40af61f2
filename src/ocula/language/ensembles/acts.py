"""From a clause about runs to its actions."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from ocula.actions import ensembles as actions
from ocula.actions.base import Action
from ocula.actions.scene import ShowData
from ocula.engine.draft import Draft, Unclear
from ocula.language.ensembles import criteria, members, plots
from ocula.language.ensembles.clause import Clause
from ocula.state.ensemble import Quantity
from ocula.state.scene import Scene

Interpreter = Callable[[str, Draft], None]
Step = Action | Callable[[], None]

_PICTURES = {
    "histogram": actions.OverlayHistograms,
    "multiples": actions.ShowSmallMultiples,
    "difference": actions.ShowDifference,
}
LAYERS = re.compile(
    r"\b(?:iso-?(?:surface|volume|contour)|contour|volume[ -]render|streamline|glyph|arrow)", re.I
)


def plan(clause: Clause, rest_of: Interpreter) -> list[Step]:
    """Raises `Unclear` unless the whole clause is accounted for. Nothing is read yet."""
    if again := _again(clause):
        return [again]
    if plots.is_plot(clause):
        return plots.plan(clause)
    time = members.time_of_each(clause)
    who = members.who(clause)
    given: dict[str, Any] = {"over": clause.over} | ({} if time is None else {"time": time})
    if LAYERS.search(clause.text) and not (isinstance(who, tuple) and len(who) == 1):
        return _layers_for_each(clause, who, given, rest_of)
    picture = _picture(clause, who)
    ends = _ends(clause) if picture == "histogram" else {}
    where = criteria.conditions(clause)
    ranking = criteria.ranking(clause, where)
    place, steps = ranking.pop("place", None), list[Step]()
    if is_selected := bool(where or ranking):
        is_within = isinstance(who, tuple) or clause.has("them") or (ranking and not where)
        among = who if is_within else "all"
        steps.append(actions.SelectRuns(runs=among, where=where, **ranking, **given))
    is_one = ranking.get("limit") == 1 or place or (isinstance(who, tuple) and len(who) == 1)
    given["runs"] = None if is_selected else who
    if picture:
        if place:
            raise Unclear("Open that one first, and then ask for its picture.")
        steps.append(_drawn(picture, clause, given | ends))
    elif is_one and not is_selected and isinstance(who, tuple):
        return _about_one(who[0], clause, rest_of)
    elif clause.all("open") or (is_one and clause.all("show")):
        if not is_one:
            raise Unclear(
                f"Only one {clause.runs.noun} can be open; say which, or ask for them side by side."
            )
        clause.take("open", "show")
        steps.append(partial(_show, None, clause))
    elif clause.all("table", "quantity", "field", "parameters") or (clause.all("compare")):
        if clause.slot("asks", "set") and not is_selected:
            raise Unclear('Say what to look for, as in "when is the mean highest?".')
        steps.append(_summary(clause, given, steps))
    elif not is_selected:
        if not (
            clause.has("which", "how_many")
            or re.search(r"(?i)\b(?:select|keep|choose|pick|use)\b", clause.text)
        ):
            clause.require_all_taken()
            raise Unclear(
                f"Say what to do with the {clause.runs.noun}s: filter, rank or compare them."
            )
        steps.append(actions.SelectRuns(**given))
    clause.take("how_many", "show")
    clause.require_all_taken()
    return steps


def _picture(clause: Clause, who: members.Who) -> str | None:
    if clause.all("difference", "minus", "subtract"):
        return "difference"
    if clause.all("histogram"):
        return "histogram"
    if clause.all("multiples", "shared", "scene") or clause.slot("view", "option"):
        return "multiples"
    has_numbers = clause.all(
        "quantity", "table", "test", "extreme", "rank", "setting", "parameters"
    )
    is_several = not (isinstance(who, tuple) and len(who) == 1)
    is_shown = clause.all("show", "compare") or clause.has("against")
    return "multiples" if is_shown and is_several and not has_numbers else None


def _ends(clause: Clause) -> dict[str, float]:
    """Of the histograms, in "from 0 to 60"."""
    for one in clause.all("test"):
        before = clause.beside(one, -1)
        if one["op"] == "between" and not (before and before.kind == "quantity"):
            return {"low": clause.use(one)["value"], "high": one["upper"]}
    return {}


def _options(clause: Clause, kind: type[Action]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for one in [*clause.all("option"), *clause.all("field")[:1]]:
        own = dict(one.slots)
        if kind is actions.ShowDifference and own.get("view") == "slice":
            del own["view"]
        if own.keys() <= kind.model_fields.keys() and all(
            given.get(n, v) == v for n, v in own.items()
        ):
            given |= own
            clause.use(one)
    return given


def _drawn(picture: str, clause: Clause, given: dict[str, Any]) -> Action:
    kind = _PICTURES[picture]
    given = given | _options(clause, kind)
    if picture == "multiples" and clause.take("scene"):
        given["view"] = "scene"
    if picture == "difference":
        # "A minus B", against "the difference between A and B" and "subtract A from B".
        if clause.take("minus") and isinstance(given["runs"], tuple):
            given["runs"] = given["runs"][::-1]
        clause.take("subtract", "trend")
    own = ("together",) if picture == "histogram" else ("multiples", "shared")
    clause.take(picture, "show", "compare", "plot", *own)
    if clause.runs.series and clause.take("in_time"):
        clause.take("trend")
        given["runs"] = given["runs"] if clause.has("them") else given["runs"] or "all"
    return kind(**given)


def _again(clause: Clause) -> Action | None:
    """ "Use 20 bins", straight after a picture of runs."""
    if not clause.all("option") or clause.has("set", "member", "nth", "extreme", *_PICTURES):
        return None
    done = [step.to_json() for step in clause.draft.steps] or clause.draft.last_actions
    kinds = {kind.action: kind for kind in _PICTURES.values()}
    for last in (step for step in done[-1:] if step["ok"] and step["action"] in kinds):
        given = last["parameters"] | _options(clause, kinds[last["action"]])
        clause.take("show", "them")
        clause.require_all_taken()
        return kinds[last["action"]](**given)
    return None


def _summary(clause: Clause, given: dict[str, Any], before: list[Step]) -> Action:
    phrases, across = clause.take("quantity"), None
    is_paired = len(phrases) > 1 and clause.beside(phrases[0], 1) is phrases[1]
    is_pooled = re.search(
        r"(?i)\b(?:across|over|among|of) (?:all|the|them|those|these)\b|across", clause.text
    )
    is_pooled = is_pooled and not clause.has("table", "compare") and "each" not in clause.text
    if is_paired and not phrases[0].get("field") and phrases[0].get("statistic") in _ACROSS:
        across, phrases = phrases[0]["statistic"], phrases[1:]
    elif is_pooled and len(phrases) == 1 and phrases[0].get("statistic") in _POOLED:
        across = phrases[0]["statistic"]
    quantities = [criteria.quantity_of(one.slots, clause) for one in phrases]
    fields = clause.take("field")
    if fields and any(one.statistic for one in quantities):
        # "The mean of pressure and temperature."
        last = [one for one in quantities if one.statistic][-1]
        quantities += [last.but(**{"component": None} | one.slots) for one in fields]
    elif fields:
        quantities += [Quantity(statistic=s, **one.slots) for one in fields for s in _USUAL]
    if clause.take("parameters") and not quantities:
        quantities = [Quantity(parameter=name) for name in clause.runs.parameters.varied]
        if not quantities:
            raise Unclear(f"No parameter was found in which the {clause.runs.noun}s differ.")
    if clause.runs.series and clause.take("in_time") and not before:
        given["runs"] = given["runs"] if clause.has("them") else given["runs"] or "all"
    clause.take("table", "compare")
    return actions.SummarizeRuns(quantities=quantities, across=across, **given)


_ACROSS = ("min", "max", "mean", "median", "std", "sum")
_POOLED = ("min", "max", "mean", "sum")
_USUAL: Any = ("min", "max", "mean", "std")


def _about_one(name: str, clause: Clause, rest_of: Interpreter) -> list[Step]:
    """It is opened, and the other words are the scene's."""
    named = [one for one in clause.phrases if one.kind in _NAMING and clause.is_taken(one)]
    is_bare = all(one in named or one.kind in ("show", "open", "filler") for one in clause.phrases)
    if is_bare:
        return [partial(_show, name, clause)]
    rest = clause.without({one.start: "" for one in named} | {named[0].start: "\0"})
    rest = re.sub(r"(?i)\b(?:of|in|for|from|at|on) (?:the )?\0(?:'s)?|(?:the )?\0's", "", rest)
    rest = re.sub(r"(?i)(?:the )?\0", "it", re.sub(r"(?i)^(?:open|load)\b", "show", rest))
    return [actions.OpenRun(run=name, over=clause.over), partial(rest_of, rest, clause.draft)]


_NAMING = ("member", "nth", "extreme", "set", "them")


def _show(name: str | None, clause: Clause) -> None:
    """Without a name, the last of those that have just been chosen."""
    name = name or members.chosen(clause)[-1]
    clause.draft.apply(actions.OpenRun(run=name, over=clause.over))
    if not clause.scene.layers:
        clause.draft.apply(ShowData(stand_in=True))


def _layers_for_each(
    clause: Clause, who: members.Who, given: dict[str, Any], rest_of: Interpreter
) -> list[Step]:
    """ "An isosurface at 40 for every run": one is drawn so, and the others like it."""
    own = [one for one in clause.phrases if clause.is_taken(one)]
    rest = clause.without(
        {one.start: "\0" for one in [*own, *clause.take("multiples", "shared", "compare")]}
    )
    rest = re.sub(r"(?i)(?:\b(?:of|in|for|from|at|on|as|with|an?|the|and) |, )*\0", "", rest)
    if not own or (clause.has("test") and clause.has("quantity")):
        raise Unclear(f"Choose the {clause.runs.noun}s first, and then say how to draw them.")

    def draw() -> None:
        draft, runs = clause.draft, clause.runs
        pool = (
            who
            if isinstance(who, tuple)
            else clause.earlier.chosen
            if who is None and clause.earlier
            else [*runs.by_name]
        )
        shown, sources = clause.scene.data, {runs.series, *(run.source for run in runs.members)}
        if pool and not (shown and shown.source in sources and isinstance(draft.state, Scene)):
            draft.apply(actions.OpenRun(run=pool[-1], over=clause.over))
        trial = draft.copy()
        rest_of(rest, trial)
        if trial.unused != draft.unused or trial.objections != draft.objections:
            raise Unclear(" ".join(trial.objections) or f'Did not understand "{trial.unused[-1]}".')
        draft.adopt(trial)
        draft.apply(actions.ShowSmallMultiples(runs=who, view="scene", **given))

    return [draw]
