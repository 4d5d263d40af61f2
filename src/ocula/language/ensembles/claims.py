"""Whether a clause is about runs. Its words may also be said of one dataset, of a scene's layers
or of a figure's rows."""

import re
from typing import Any

from ocula.actions.base import REGISTRY, Action
from ocula.actions.ensembles.base import OnRuns
from ocula.engine.draft import Draft
from ocula.engine.switching import scene_of
from ocula.language.ensembles import plots
from ocula.language.ensembles.acts import LAYERS
from ocula.language.ensembles.clause import Clause
from ocula.state.scene import Scene

OF_RUNS = re.compile(r"\b(?:runs?[\d_]*|sim(?:ulation)?s?|cases?|members?|ensemble)\b", re.I)
_NAMING = ("member", "nth", "stretch", "stride")
_QUESTIONS = (
    "quantity", "test", "condition", "extreme", "rank", "table", "histogram", "setting",
    "parameters", "when", "compare",
)  # fmt: skip
_RIVALS = ("shortlist", "findings")
"""The scene's other lists, of which "the second" may be one."""


def may_be_about_runs(clause: Clause) -> bool:
    if not isinstance(clause.draft.state, Scene):
        return _leaves_the_figure(clause)
    if plots.is_plot(clause):
        return _plots_runs(clause)
    return _names_runs(clause) or bool(clause.earlier and _refers_back(clause))


def is_surely_about_runs(clause: Clause, is_refused: bool) -> bool:
    """If so, what cannot be done is not tried on the scene or the figure."""
    has = clause.has
    if not isinstance(clause.draft.state, Scene):
        return is_refused and not has("unknown") and has("member", "nth", "difference")
    if has("them") and has("histogram", "multiples", "rank"):
        return True
    if OF_RUNS.search(clause.text) and (
        has("set", "them") or (has(*_NAMING) and not has("unknown"))
    ):
        return True
    return not has("unknown") and has(
        "difference", "minus", "multiples", "test", "rank", "nth", "extreme"
    )


def _leaves_the_figure(clause: Clause) -> bool:
    has, are_named = clause.has, clause.has("set", "them", *_NAMING)
    if plots.is_plot(clause):
        return (
            has("plot", "trend") and has("quantity") and has("against", "in_time", "set", "trend")
        )
    if has("open", "show") and has(*_NAMING, "extreme") and "only" not in clause.text:
        return not has("unknown") or bool(LAYERS.search(clause.text))
    asks = has(
        "which", "how_many", "table", "compare", "multiples", "difference", "minus", "histogram"
    )
    is_shown = has("show") and clause.slot("is_every", "set") and not has("unknown")
    is_asked = clause.slot("asks", "set") or re.match(r"(?i)\W*rank\b", clause.text)
    return bool((are_named and (asks or LAYERS.search(clause.text))) or is_shown or is_asked)


def _plots_runs(clause: Clause) -> bool:
    if clause.has("set") or clause.slot("parameter", "quantity"):
        return True
    if clause.has("in_time") and clause.has("plot", "quantity"):
        return True
    is_of_one_field = clause.has("field") and not clause.has("quantity")
    return (
        bool(clause.earlier)
        and not is_of_one_field
        and (clause.has("them") or is_fresh(clause.draft))
    )


def _names_runs(clause: Clause) -> bool:
    has, is_folder = clause.has, clause.scene.data is None
    are_several = len(clause.all(*_NAMING, "number")) > 1 and has(*_NAMING)
    if OF_RUNS.search(clause.text):
        return True
    if has("multiples"):
        return has("set", "them", "in_time", *_NAMING) or not has("unknown")
    if has("difference", "minus", "subtract", "compare") and (
        are_several or has("them", "stretch")
    ):
        return True
    if clause.slot("over", "set") or has("in_time", "stretch", "stride"):
        is_every = clause.slot("is_every", "set") or has("stride")
        return has(*_QUESTIONS) or bool(is_every and (has("show") or LAYERS.search(clause.text)))
    if are_several and has("member"):
        # Two files that are shown together are layers of one scene.
        return has("histogram", "table", "quantity") or (
            has("show") and not clause.slot("name", "member")
        )
    is_of_all = has("set", "them", "which", "rank", "table") or clause.slot(
        "is_plural", "histogram"
    )
    return bool(is_folder and is_of_all and has(*_QUESTIONS) and not has("member"))


def _refers_back(clause: Clause) -> bool:
    has, fresh = clause.has, is_fresh(clause.draft)
    if has("them", "others", "ones") and (fresh or has(*_QUESTIONS)):
        return True
    if clause.slot("is_plural", "histogram") or (has("rank") and has("quantity")):
        return True
    is_pointed = has("nth", "stretch", "extreme") and not clause.slot("over", "nth", "stretch")
    is_opened = has("open") or (has("show") and len(clause.scene.layers) < 2)
    if is_pointed and (fresh or is_opened) and _is_last_list(clause):
        return not has("unknown") or bool(re.search(r"(?i)\b(?:one|open)\b", clause.text))
    return fresh and not has("unknown") and has("option", "test", "table", "rank", "difference")


def last_action(draft: Draft) -> type[Action]:
    done = [step.action.action for step in draft.steps if not step.is_planned]
    done = done or [one["action"] for one in draft.last_actions]
    return REGISTRY.get(done[-1], Action) if done else Action


def is_fresh(draft: Draft) -> bool:
    """Whether the last thing that was done was done to runs, or there is nothing else."""
    scene = scene_of(draft.state)
    return issubclass(last_action(draft), OnRuns) or not (scene and scene.data)


def _is_last_list(clause: Clause) -> bool:
    timeline = clause.draft.timeline
    scenes: list[Any] = [*map(scene_of, timeline.states[: timeline.place + 1]), clause.scene]
    for before, after in zip(scenes[-2::-1], scenes[::-1], strict=False):
        if before.ensemble != after.ensemble:
            return True
        if any(getattr(after, one) not in ((), getattr(before, one)) for one in _RIVALS):
            return False
    return False
