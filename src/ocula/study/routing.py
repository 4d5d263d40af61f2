"""Who answers a request: the explorer, the interpreter, the documents, what was learnt, a model."""

import re
from typing import TYPE_CHECKING

from ocula import language
from ocula.actions.generated import programs_of
from ocula.agents.job import Job
from ocula.agents.words import stems
from ocula.engine.draft import Draft
from ocula.models.endpoints import ModelError, Unreadable
from ocula.state.layers import Module
from ocula.state.scene import Scene
from ocula.study import consulting, exploring, learning, plugins

if TYPE_CHECKING:
    from ocula.agents.reference import Reference

_ASKS_FOR_CODE = re.compile(
    r"\b(write|generate)\b[^.]{0,30}\b(vtk|r|ggplot2?|python) (code|module|script)\b", re.IGNORECASE
)
_ADDS = re.compile(r"\b(add|also|another|too|overlay|plus|new)\b", re.IGNORECASE)
_LIKE_THIS = re.compile(
    r"[,;]? ?\b(?:(?:and )?make it look |(?:that )?looks? |styled |just )?"
    r"(?:like|matching|match|in the style of|similar to|imitating|imitate|as in) "
    r"(?:this|that|the|my)(?: (?:reference|example|attached))?"
    r"(?: (?:one|figure|picture|image|plot|sketch|reference|example|style))?"
    r"(?=$|[,.;]| and| but| with)",
    re.IGNORECASE,
)


def route(job: Job, reference: "Reference | None" = None) -> Draft:
    if reference:
        return _with_reference(job, reference)
    if forgotten := learning.forget_on_request(job):
        return forgotten
    if answered := consulting.asked_by_name(job):
        return answered
    if recalled := exploring.about_findings(job):
        return recalled
    objective = exploring.open_objective(job)
    if objective and not (objective.unused or objective.is_particular):
        return exploring.pursue(job)
    has_model = job.team.endpoint("planning") is not None
    if has_model and job.workspace.settings.always_model:
        return _by_model(job)
    reading = job.reading = _read(job.request, job)
    if objective and reading.status != "done":
        explored = exploring.pursue(job)
        if explored.outcomes or not objective.feature:
            return explored
    wants_code = has_model and _ASKS_FOR_CODE.search(job.request)
    is_open = reading.status != "done" or consulting.asks_a_meaning(job, reading)
    if is_open and (answered := consulting.asked_plainly(job)):
        return answered
    if _is_settled(reading, job) and not wants_code:
        return reading
    return learning.recall(job) or (_by_model(job) if has_model else reading)


def _read(request: str, job: Job) -> Draft:
    draft = job.draft()
    plugins.interpret(request, draft)
    stays_a_scene = job.is_scene and isinstance(draft.state, Scene)
    if stays_a_scene and (meant := _passed_over(request, job.state, draft.state)):
        draft = job.draft()
        draft.skip(request, f"That seems to be about the {meant}, whose code a model can change.")
    return draft


def _passed_over(request: str, before: Scene, after: Scene) -> str:
    """A generated layer that the request speaks of, where the interpreter drew a new one instead:
    it takes "fatter cones" for arrows."""
    if len(after.layers) <= len(before.without(before.stand_ins).layers) or _ADDS.search(request):
        return ""
    modules = (
        layer for layer in before.shown if isinstance(layer, Module) and layer in after.layers
    )
    own = stems(request) - stems(before.chosen.field) if before.data else set()
    return next((layer.title for layer in modules if own & stems(layer.name or "")), "")


def _is_settled(reading: Draft, job: Job) -> bool:
    """A refusal such as "the isovalue is outside the data" is an answer, and no model should talk
    its way round it. But the interpreter cannot see into generated code."""
    if len(job.request) > language.LONGEST_REQUEST or not job.request.strip():
        return True
    has_code = bool(programs_of(job.state))
    return reading.status == "done" or (reading.is_understood and not has_code)


def _by_model(job: Job) -> Draft:
    from ocula.agents.briefing import withholding
    from ocula.agents.orchestrator import orchestrate

    job.team.withhold = withholding(job.state, job.workspace)
    reading = job.reading
    try:
        draft = orchestrate(job)
    except Unreadable as error:
        draft = job.draft(reading)
        draft.skip("" if draft.unused else job.request, str(error))
    if reading and reading.outcomes and draft.status == "failed" and not job.team.wrote_code:
        reading.skip("", f"The model could do no more. {' '.join(draft.objections)}")
        return reading
    return draft


def _with_reference(job: Job, reference: "Reference") -> Draft:
    from ocula.agents.reference import describe, imitate, in_words, look_in_words

    look = describe(reference, job.team)
    words = _LIKE_THIS.sub("", job.request).strip(" ,.")
    is_bare = re.fullmatch(r"((make|draw|plot|show)( it| this| one| me)?( a \w+)?)?", words, re.I)
    default = "" if job.state.is_drawn else "show it" if job.is_scene else "plot this"
    words = default if is_bare else words
    draft = job.reading = _read(words, job) if words else job.draft()
    is_whole = not words or _is_settled(draft, job)
    job.reference = in_words(look) if look else ""
    job.reference_look = look_in_words(reference, look)
    if (look or not is_whole) and job.team.endpoint("planning"):
        try:
            planned = _by_model(job)
        except ModelError:
            if not is_whole:
                raise
            planned = draft
        if planned.status == "done" or not is_whole:
            draft = planned
        elif draft.state.is_drawn:
            draft = job.draft(draft)
            draft.skip("the reference's kind and annotations", " ".join(planned.objections))
    if draft.state.is_drawn and draft.status != "failed" and (draft.outcomes or not words):
        imitate(reference, look, draft)
    return draft
