"""What a model resolved is kept, used again with no model, and taken back with its turn."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ocula import actions
from ocula.actions.common import Undo
from ocula.actions.generated import Answer
from ocula.agents.job import Job
from ocula.engine.draft import Draft
from ocula.errors import OculaError
from ocula.knowledge.library import Library
from ocula.knowledge.recollections import Recollections, situation_of
from ocula.store.journal import TurnRecord

_FORGET = re.compile(
    r"(no,? |please )*forget (about )?(that|it|this)(,? please)?[.!]?", re.IGNORECASE
)
_NOT_KEPT = ("answer", "ask_documents", "undo", "redo", "resolve_dataset")
_OF_THE_MOMENT = re.compile(
    r"\b(again|same|before|earlier|previous|last|other|yes|no|former|latter|more|less|bit|little"
    r"|slightly|too|further|back|twice|half|double|\w{3,}er)\b(?! than \d)",
    re.IGNORECASE,
)


def recall(job: Job) -> Draft | None:
    return _recollection(job) or _module(job)


def remember(job: Job, draft: Draft) -> None:
    """Only a whole success, and only where the words mean the same in another conversation."""
    steps = [step.to_json() for step in draft.steps if step.outcome and not step.is_planned]
    is_relative = job.state.is_drawn and _OF_THE_MOMENT.search(job.request)
    is_keepable = not any(step["action"] in _NOT_KEPT for step in steps)
    if draft.status != "done" or not is_keepable or job.is_reply or is_relative:
        return
    kept = [{"action": step["action"], "parameters": step["parameters"]} for step in steps]
    situation = situation_of(job.state, job.workspace)
    number = Recollections(job.workspace.settings.home).remember(job.request, situation, kept)
    job.team.note("remembered", recollection=number)


def forget_on_request(job: Job) -> Draft | None:
    """ "Forget that" is "undo", which passes over questions; this takes back the last turn's
    lesson even if it was a question, or came from the library."""
    lessons = list(_lessons(job.earlier[-1:], "remembered", "recalled", "kept", "reused"))
    if not (lessons and _FORGET.fullmatch(job.request.strip())):
        return None
    _unlearn(lessons, job.workspace.settings.home)
    draft = job.draft()
    if job.last_turn_changed:
        draft.apply(Undo())
    draft.apply(Answer(text=f'Forgot what "{job.earlier[-1]["request"]}" was taken to mean.'))
    return draft


def forget_undone(turns: Sequence[TurnRecord], draft: Draft) -> None:
    if not any(isinstance(step.action, Undo) for step in draft.steps if step.outcome):
        return
    undone = []
    for turn, before in zip(reversed(turns), [*reversed(turns[:-1]), None], strict=False):
        if turn.place <= draft.timeline.place:
            break
        if before is None or turn.place > before.place:
            undone.append(turn.turn)
    if lessons := list(_lessons(undone, "remembered", "recalled", "kept")):
        _unlearn(lessons, draft.workspace.settings.home)
        draft.note("Forgot what the model took that to mean.")


def _recollection(job: Job) -> Draft | None:
    recollections = Recollections(job.workspace.settings.home)
    if not recollections.knows(job.request):
        return None
    found = recollections.recall(job.request, situation_of(job.state, job.workspace))
    if found is None:
        return None
    draft = job.draft()
    with draft.clause(job.request):
        for step in found.actions:
            draft.apply(actions._from_json(step))
        if draft.state.is_drawn and not draft.state.looks_like(job.state):
            from ocula.agents.inspector import computed

            if computed(draft.state, job).faults:
                return None
    if draft.status != "done":
        return None
    job.team.note("recalled", recollection=found.id)
    draft.note('A model worked this out before; "forget that" takes it back.')
    return draft


def _module(job: Job) -> Draft | None:
    """The library's module for these very words, with other numbers."""
    if not (job.is_scene and job.state.data and job.library.modules()):
        return None
    from ocula.agents.plans import Plan
    from ocula.agents.vtk_coder import VtkCoder

    with suppress(OculaError):
        return VtkCoder(Plan(plan="code"), job.draft(), job).from_library()
    return None


def _lessons(turns: Iterable[dict[str, Any]], *steps: str) -> Iterable[dict[str, Any]]:
    return (one for turn in turns for one in turn.get("reasoning", ()) if one["step"] in steps)


def _unlearn(lessons: list[dict[str, Any]], home: Path) -> None:
    for lesson in lessons:
        if "version" in lesson:
            Library(home).take_back(lesson["version"])
        else:
            Recollections(home).forget(lesson["recollection"])
