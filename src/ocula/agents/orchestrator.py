"""Plans a request, has the plan carried out, and revises it for as long as that could help."""

import json
from dataclasses import replace

from ocula.actions.generated import programs_of
from ocula.agents import inspector, retrieval
from ocula.agents.answers import answer
from ocula.agents.executor import Execution, execute
from ocula.agents.grounding import doubts, leaps
from ocula.agents.job import Job
from ocula.agents.plans import Plan, is_question, make_plan
from ocula.agents.words import clipped
from ocula.engine.draft import Draft
from ocula.errors import OculaError
from ocula.models.endpoints import ModelError

ROUNDS = 4
"""The most times that a plan can wait on its own results."""


def orchestrate(job: Job, rounds: int = ROUNDS) -> Draft:
    """Raises `ModelError` if no plan could be had."""
    favoured = {step.action.action for step in job.reading.steps} if job.reading else set()
    feedback, tried = "", list[tuple[int, Draft]]()
    for _ in range(job.attempts):
        try:
            plan, menu = make_plan(job, feedback, favoured)
        except ModelError as error:
            if not tried:
                raise
            tried[-1][1].skip("", str(error))
            break
        if plan.plan in ("ask", "decline"):
            return _not_done(plan, job)
        if plan.plan in ("answer", "look") and is_question(job.request) and not plan.steps:
            return answer(plan, job)
        run = execute(plan, menu, job)
        if plan.more and plan.steps and rounds > 1 and not run.refusals:
            return orchestrate(replace(job, so_far=run.draft, done=run.done), rounds - 1)
        problems = run.refusals or _doubted(plan, run, job)
        if plan.plan in ("code", "edit"):
            if not problems:
                return _with_remarks(plan, code_for(plan, run.draft, job), job)
            run.draft.abandon(job.request, " ".join(run.draft.objections))
        problems = problems or _looked_at(plan, run, job)
        draft = _with_remarks(plan, run.draft, job)
        for words in leaps(plan, run, job) if draft.status == "done" else ():
            draft.skip(words, f'The model did not say how it took "{words}", so check the picture.')
        if not problems:
            return draft
        job.team.note("revise", problems=problems)
        steps = clipped(json.dumps(plan.steps, ensure_ascii=False), 500)
        again = "\n".join([steps, *problems[:4], "None of it was applied. Give a whole new plan."])
        tried.append((len(problems) + 100 * (not draft.outcomes), draft))
        if again == feedback:
            break
        feedback, favoured = again, favoured | {str(step.get("action")) for step in plan.steps}
    return min(reversed(tried), key=lambda pair: pair[0])[1]


def _doubted(plan: Plan, run: Execution, job: Job) -> list[str]:
    """What the plan leaves undone, though every action was accepted. The draft owns up to it."""
    if not run.done and plan.plan not in ("code", "edit"):
        run.draft.skip(job.request, "The model found no action for that.")
        return ["The plan has no steps for words of the request."]
    found = list(doubts(plan, run, job))
    for words, why in found:
        run.draft.skip(words, why)
    return [why for _, why in found]


def _looked_at(plan: Plan, run: Execution, job: Job) -> list[str]:
    """One plain action gets only the computed checks, so that it costs one call."""
    draft = run.draft
    if draft.state.looks_like(job.timeline.present):
        return []
    try:
        found = inspector.computed(draft.state, job).faults
    except OculaError as error:
        draft.abandon(job.request, str(error))
        return [str(error)]
    is_simple = len(run.done) == 1 and plan.priority == "cost" and not job.reference
    if not (found or is_simple):
        found = [f"The vision model finds: {why}" for why in inspector.look(draft, job)]
    for why in found:
        draft.skip(job.request, why)
    return found


def code_for(plan: Plan, base: Draft, job: Job) -> Draft:
    if plan.plan == "edit" and not programs_of(base.state):
        plan = plan.model_copy(update={"plan": "code"})
    if not job.is_scene:
        from ocula.agents.r_coder import RCoder

        return RCoder(plan, base, job).run()
    from ocula.agents.vtk_coder import VtkCoder

    coder = VtkCoder(plan, base, job)
    return (plan.plan == "code" and coder.from_library()) or coder.run()


def _with_remarks(plan: Plan, draft: Draft, job: Job) -> Draft:
    if not draft.outcomes:
        return draft
    said = f" It says: {clipped(plan.say, 400)}" * bool(plan.say)
    draft.notes.insert(0, f"A language model planned this.{said}")
    retrieval.credit(draft, job)
    for words in plan.cannot:
        draft.skip(clipped(words, 120))
    return draft


def _not_done(plan: Plan, job: Job) -> Draft:
    draft = job.draft()
    said = clipped(plan.say, 400) or "That cannot be done with this data."
    verb = "asks" if plan.plan == "ask" else "says"
    draft.skip(job.request, f"The model {verb}: {said}")
    return draft
