"""Turns a plan's steps into typed actions, which pass the same checks as anyone else's."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from ocula.actions.base import Action
from ocula.agents.job import Job
from ocula.agents.plans import Plan
from ocula.agents.repertoire import Menu, parameters_of
from ocula.agents.words import clipped, stems
from ocula.engine.draft import Draft, explain
from ocula.errors import OculaError, Refusal
from ocula.state.scene import Scene

MOST_STEPS = 30
_SHOW_NOTHING = {
    "undo",
    "redo",
    "reset",
    "select_runs",
    "summarize_runs",
    "overlay_histograms",
    "show_small_multiples",
    "show_difference",
}
_WORDING = r"title|head|caption|label|name|call|writ|text|banner|note|say|read|word|[\"“]"
_CUES = {
    **dict.fromkeys(("set_title", "set_subtitle", "set_caption", "add_text"), _WORDING),
    **dict.fromkeys(
        ("turntable", "animate_time"), r"anim|mov|gif|video|film|spin|rot|turn|loop|play"
    ),
}
"""Small models like to add these. A request that wants one has some such word, in English."""
_PLACES = ("source", "table", "name")
_ADDRESS = re.compile(r"^\s*([/\\~]|\.\.|[A-Za-z]:[/\\]|\w+://)|[/\\]\.\.")


@dataclass
class Execution:
    draft: Draft
    done: list[tuple[str, Action]] = field(default_factory=list)
    """Each action that was applied, after the words that it is for."""
    refusals: list[str] = field(default_factory=list)
    """For the model."""


def execute(plan: Plan, menu: Menu, job: Job) -> Execution:
    run = Execution(job.draft(), list(job.done))
    with run.draft.together(job.request):
        _apply_steps(plan, menu, run, job)
        if isinstance(run.draft.state, Scene) and job.is_scene and not plan.more:
            _complete_scene(plan, run, job)
    if run.draft.status == "failed" and not run.refusals:
        run.refusals += run.draft.objections
    return run


def _apply_steps(plan: Plan, menu: Menu, run: Execution, job: Job) -> None:
    seen: list[object] = []
    for step in plan.steps[:MOST_STEPS]:
        name = str(step.get("action", ""))
        words, given = str(step.get("for") or job.request), _parameters(step)
        if (name, given) in seen[-1:]:
            continue
        seen.append((name, given))
        if not (_is_quoted(words, job) and _is_cued(name, job)):
            run.draft.note(f"Left out the model's {clipped(name, 40)}, which was not asked for.")
            continue
        with run.draft.clause(words if words in job.request else job.request):
            try:
                action = _action(name, given, menu, job)
                run.draft.apply(action)
            except (OculaError, ValidationError) as error:
                call = clipped(json.dumps({"action": name} | given), 200)
                run.refusals.append(f"{call} was refused: {job.told(explain(error), 400)}")
                raise
            run.done.append((words, action))


def _parameters(step: dict[str, Any]) -> dict[str, Any]:
    nested = step.get("parameters")
    given = step | (nested if isinstance(nested, dict) else {})
    own = (name for name in given if name not in ("for", "action", "parameters"))
    return {name: given[name] for name in own if given[name] is not None}


def _is_quoted(words: str, job: Job) -> bool:
    """An answer to a question that was put to the user may quote the request before it."""
    earlier = [turn["request"] for turn in job.earlier[-1:] if turn["status"] != "done"]
    asked = stems(" ".join([job.request, job.reference, *earlier]))
    return 2 * len(stems(words) & asked) >= len(stems(words))


def _is_cued(name: str, job: Job) -> bool:
    cue = _CUES.get(name)
    return not cue or job.is_reply or bool(re.search(cue, f"{job.request} {job.reference}", re.I))


def _action(name: str, given: dict[str, Any], menu: Menu, job: Job) -> Action:
    definition = menu.find(name)
    if definition is None:
        raise Refusal(f"There is no action {clipped(name, 40)} that applies now.")
    if unknown := given.keys() - parameters_of(definition):
        raise Refusal(f"{name} has no parameter {clipped(min(unknown), 40)}.")
    for place in (str(given[key]) for key in _PLACES if key in given):
        if _ADDRESS.search(place) and place not in job.request:
            raise Refusal("A model may not choose a path or URL that the request does not give.")
    return definition(**given)


def _complete_scene(plan: Plan, run: Execution, job: Job) -> None:
    """As with the interpreter, a change of look to an empty scene shows the data."""
    from ocula.actions import scene as actions

    draft, names = run.draft, {action.action for _, action in run.done}
    is_changed = not draft.state.looks_like(job.timeline.present) and not names & _SHOW_NOTHING
    with draft.clause():
        is_bare = draft.state.data and not (draft.state.layers or job.state.layers)
        if is_changed and is_bare and plan.plan == "act":
            draft.apply(actions.ShowData(stand_in=True))
        is_first = not job.state.layers and (draft.state.layers or plan.plan == "code")
        if plan.view and is_first and draft.state.camera == job.state.camera:
            draft.apply(actions.SetView(sides=(plan.view,)))
