"""Whether a clause is about runs. Its words may also be said of one dataset, of a scene's layers
or of a figure's rows."""

import re
from typing import Any

from ocula.actions.base import REGISTRY, Action
from ocula.actions.ensembles.base import OnRuns
from ocula.engine.switching import scene_of
from ocula.language.ensembles import members, plots, ranks
from ocula.language.ensembles.clause import Clause
from ocula.language.ensembles.scenes import LAYERS
from ocula.state.scene import Scene

OF_RUNS = re.compile(r"\b(?:runs?[\d_]*|sim(?:ulation)?s?|cases?|members?|ensemble)\b", re.I)
_MOVES = re.compile(
    r"(?i)^\W*(?:where|(?:by )?how much)\b|\b(?:animat\w+|movie|gif|video|play\w*|loop|track\w*)\b"
)
_OF_A_PLACE = re.compile(
    r"(?i)\b(?:flux (?:through|across)|flow ?rate|integral|monitor|(?:in|out)let)\b"
)
"""The scene measures these over time."""
_NEW_PLOT = re.compile(
    r"(?i)(?:(?:ok|now|please|can you|could you|make|draw|show|give|me|an?|the)\b,? )*"
    r"(?:(?:plot|graph|chart) (?!it\b|them\b)"
    r"|(?:\w+ )?(?:\w*plot|chart|graph|histogram|scatter) of )"
)
_NAMING = ("member", "nth", "stretch", "stride")
_QUESTIONS = (
    "quantity", "test", "condition", "extreme", "rank", "table", "histogram", "setting",
    "parameters", "when", "compare", "check", "correlation",
)  # fmt: skip
_PICTURES = ("multiples", "difference", "minus", "histogram")
_RIVALS = ("shortlist", "findings")
"""The scene's other lists, of which "the second" may be one."""


def may_be_about_runs(clause: Clause) -> bool:
    if _MOVES.search(clause.text) and clause.runs.series:
        return False
    if _OF_A_PLACE.search(clause.text) and clause.runs.series and not OF_RUNS.search(clause.text):
        return False
    if clause.has("open_one") and not (clause.has("set", "in_time") or _names_several(clause)):
        return False
    if _is_within_one_step(clause):
        return False
    if not isinstance(clause.draft.state, Scene):
        return _leaves_the_figure(clause)
    if plots.is_plot(clause):
        return _plots_runs(clause)
    return _names_runs(clause) or bool(clause.earlier and _refers_back(clause))


def is_surely_about_runs(clause: Clause, is_refused: bool) -> bool:
    """If so, what cannot be done is not tried on the scene or the figure."""
    has, is_known = clause.has, not clause.has("unknown")
    if has("open_one") or (clause.slot("over", "set") == "files" and not has("quantity")):
        return False
    if not isinstance(clause.draft.state, Scene):
        is_asked = clause.has_all("which", "set")
        return is_asked or (is_refused and is_known and has("member", "nth", "difference"))
    if _is_of_parameters(clause):
        return True
    if has("them") and has("histogram", "multiples", "rank"):
        return True
    if OF_RUNS.search(clause.text):
        # "Which runs have an eye?" is a search for a feature.
        return is_known or (has("set", "them") and has(*_QUESTIONS, *_PICTURES))
    return is_known and has("difference", "minus", "multiples", "test", "rank", "nth", "extreme")


def _is_within_one_step(clause: Clause) -> bool:
    """In "the mean at step 2 where the speed is above 50", voxels are chosen, and not steps."""
    named = clause.all("nth", "member")
    if not (clause.runs.series and clause.scene.data and len(named) == 1):
        return False
    is_at = ranks.AT.search(clause.text, 0, named[0].start)
    return bool(is_at) and clause.has_all("quantity", "test") and not clause.has("set", "them")


def _leaves_the_figure(clause: Clause) -> bool:
    has, has_layers = clause.has, bool(LAYERS.search(clause.text))
    if plots.is_plot(clause):
        is_new = (
            _NEW_PLOT.match(clause.text) or has("trend") or clause.slot("is_leading", "in_time")
        )
        return bool(is_new) and has("quantity", "extreme")
    if has("open", "show") and has(*_NAMING, "extreme") and "only" not in clause.text:
        return has_layers or not has("unknown")
    if clause.slot("asks", "set") or re.match(r"(?i)\W*rank\b", clause.text):
        return True
    is_shown = has("show") and bool(clause.slot("is_every", "set"))
    is_asked = is_shown or has_layers or has("which", "how_many", "table", "compare", *_PICTURES)
    return is_asked and (has("set", "them") or _names_several(clause) or _names_a_run(clause))


def _plots_runs(clause: Clause) -> bool:
    if clause.has("change", "trend") and not clause.has("plot") and clause.runs.series:
        # The scene has its own answer to how its data changes over time.
        return clause.scene.data is None
    if clause.has("set") or clause.slot("parameter", "quantity"):
        return True
    if clause.has("in_time") and clause.has("plot", "quantity", "extreme"):
        return True
    if clause.scene.data is None and clause.slot("statistic", "quantity"):
        return True
    is_of_one_field = clause.has("field") and not clause.has("quantity")
    is_of_those = clause.has("them") or is_fresh(clause)
    return bool(clause.earlier) and is_of_those and not is_of_one_field


def _is_of_parameters(clause: Clause) -> bool:
    """With no dataset open, a statistic and a parameter can only be those of the runs."""
    has_both = clause.slot("statistic", "quantity") and clause.slot(
        "parameter", "quantity", "setting"
    )
    return clause.scene.data is None and bool(has_both)


def _names_several(clause: Clause) -> bool:
    return clause.has(*_NAMING) and len(clause.all(*_NAMING, "number", "open_one")) > 1


def _names_a_run(clause: Clause) -> bool:
    return clause.has(*_NAMING) and bool(OF_RUNS.search(clause.text))


def _names_runs(clause: Clause) -> bool:
    has, are_several = clause.has, _names_several(clause)
    if OF_RUNS.search(clause.text) or _is_of_parameters(clause):
        return True
    if (nth := ranks.occasion(clause)) and nth.get("over"):
        return True
    if has("correlation") and clause.scene.data is None:
        return True
    if has("multiples"):
        return has("set", "them", "in_time", *_NAMING) or not has("unknown")
    if has("difference", "minus", "subtract", "compare") or clause.has_all("show", "change"):
        is_set = clause.scene.data is None and clause.slot("parameter", "quantity", "setting")
        return are_several or bool(is_set) or has("them", "stretch", "set", "in_time")
    if clause.slot("over", "set", "extreme") or has("in_time", "stretch", "stride"):
        is_drawn = has("show") or bool(LAYERS.search(clause.text))
        return has(*_QUESTIONS) or (
            is_drawn and bool(clause.slot("is_every", "set") or has("stride", "stretch"))
        )
    if are_several and has("member"):
        # Two files that are shown together are layers of one scene.
        is_shown = has("show") and not clause.slot("name", "member")
        return is_shown or has("histogram", "table", "quantity")
    is_of_all = has("set", "them", "which", "rank", "table", "check") or clause.slot(
        "is_plural", "histogram"
    )
    return clause.scene.data is None and bool(is_of_all) and has(*_QUESTIONS) and not has("member")


def _refers_back(clause: Clause) -> bool:
    has, fresh = clause.has, is_fresh(clause)
    if has("them", "others", "ones") and (fresh or has("open", *_QUESTIONS)):
        return True
    if clause.slot("is_plural", "histogram") or (has("rank") and has("quantity")):
        return True
    verb = "show" if members.is_lone(clause) and not has("open") else "open"
    if fresh and has(verb) and {one.kind for one in clause.phrases} <= {verb, "filler"}:
        return bool(re.search(r"(?i)\b(?:it|that|there)\b", clause.text))
    is_pointed = has("nth", "stretch", "extreme") and not clause.slot("over", "nth", "stretch")
    is_opened = has("open") or (has("show") and len(clause.scene.layers) < 2)
    if is_pointed and (fresh or is_opened) and _is_last_list(clause):
        return not has("unknown") or bool(re.search(r"(?i)\b(?:one|open)\b", clause.text))
    return (
        fresh
        and not has("unknown")
        and has("option", "test", "table", "rank", "difference", "exclude")
    )


def is_fresh(clause: Clause) -> bool:
    """Whether the last thing that was done was done to runs, or there is nothing else."""
    kinds = (REGISTRY.get(step["action"], Action) for step in clause.done[-1:])
    return clause.scene.data is None or any(issubclass(kind, OnRuns) for kind in kinds)


def _is_last_list(clause: Clause) -> bool:
    timeline = clause.draft.timeline
    scenes: list[Any] = [*map(scene_of, timeline.states[: timeline.place + 1]), clause.scene]
    for before, after in zip(scenes[-2::-1], scenes[::-1], strict=False):
        if before.ensemble != after.ensemble:
            return True
        if any(getattr(after, one) not in ((), getattr(before, one)) for one in _RIVALS):
            return False
    return False
