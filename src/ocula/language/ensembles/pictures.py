"""Words for overlaid histograms, small multiples and differences."""

from typing import Any

from ocula.actions import ensembles as actions
from ocula.actions.base import Action
from ocula.language.ensembles.clause import Clause

_KINDS: dict[str, type[Action]] = {
    "histogram": actions.OverlayHistograms,
    "multiples": actions.ShowSmallMultiples,
    "difference": actions.ShowDifference,
}
_OF_NUMBERS = ("quantity", "table", "test", "extreme", "rank", "setting", "parameters", "when")


def asked_for(clause: Clause, is_one: bool) -> str | None:
    if clause.all("difference", "minus", "subtract") or clause.has_all("show", "change"):
        return "difference"
    if clause.all("histogram"):
        return "histogram"
    if is_one:
        return None
    if clause.all("multiples", "shared", "scene") or clause.slot("view", "option"):
        return "multiples"
    is_shown = clause.has("show", "compare", "against")
    return "multiples" if is_shown and not clause.all(*_OF_NUMBERS) else None


def ends(clause: Clause) -> dict[str, float]:
    """Of the histograms, in "from 0 to 60"."""
    for one in clause.all("test"):
        before = clause.beside(one, -1)
        if one["op"] == "between" and not (before and before.kind == "quantity"):
            return {"low": clause.use(one)["value"], "high": one["upper"]}
    return {}


def drawn(picture: str, clause: Clause, given: dict[str, Any]) -> Action:
    given = given | _options(clause, _KINDS[picture])
    if picture == "histogram":
        clause.take("together", "trend", "change")
    elif picture == "multiples":
        given |= {"view": "scene"} if clause.take("scene") else {}
        clause.take("shared")
    else:
        # "A minus B", against "the difference between A and B" and "subtract A from B".
        if clause.take("minus") and isinstance(given["runs"], tuple):
            given["runs"] = given["runs"][::-1]
        clause.take("subtract", "trend", "change")
    clause.take(picture, "show", "compare", "plot")
    return _KINDS[picture](**given)


def again(clause: Clause) -> Action | None:
    """Other options for the picture of runs that has just been drawn: "use 20 bins"."""
    if not clause.all("option") or clause.has("set", "member", "nth", "extreme", *_KINDS):
        return None
    kinds = {kind.action: kind for kind in _KINDS.values()}
    for last in (step for step in clause.done[-1:] if step["ok"] and step["action"] in kinds):
        given = last["parameters"] | _options(clause, kinds[last["action"]])
        clause.take("show", "them")
        clause.require_all_taken()
        return kinds[last["action"]](**given)
    return None


def _options(clause: Clause, kind: type[Action]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for one in [*clause.all("option"), *clause.all("field")[:1]]:
        own = dict(one.slots)
        if kind is actions.ShowDifference and own.get("view") == "slice":
            del own["view"]
        is_consistent = all(given.get(name, value) == value for name, value in own.items())
        if is_consistent and own.keys() <= kind.model_fields.keys():
            given |= own
            clause.use(one)
    return given
