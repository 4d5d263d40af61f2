"""Questions that no action computes: about the picture, or about the data's description."""

from ocula.actions.generated import Answer
from ocula.agents import briefing
from ocula.agents.job import Job, prompt, sections
from ocula.agents.plans import Plan
from ocula.agents.words import clipped, numbers_in
from ocula.engine.draft import Draft
from ocula.models.team import Blind
from ocula.wording import listing, number

_LONGEST_ANSWER = 2000
_COUNTABLE = 12


def answer(plan: Plan, job: Job) -> Draft:
    team, draft = job.team, job.draft()
    facts = sections(
        data=briefing.data_facts(job.state, job.workspace, job.request, 1500),
        picture=briefing.picture_facts(job.state, job.workspace),
        recent_turns=briefing.recent_turns(job, 3),
        question=job.request,
    )
    drawing = job.draw(job.state) if plan.plan == "look" else None
    if drawing:
        try:
            text, who = team.write("vision", prompt("answer"), facts, [drawing.png]), "vision model"
        except Blind:
            draft.skip(job.request, "That takes a look at the picture, and no model here can see.")
            return draft
    elif plan.say and team.endpoint("answering") == team.endpoint("planning"):
        text, who = plan.say, "model"
    else:
        text, who = team.write("answering", prompt("answer"), facts), "model"
    if not text:
        draft.skip(job.request, "The model gave no answer.")
        return draft
    draft.apply(Answer(text=f"The {who} says: {clipped(text, _LONGEST_ANSWER)}"))
    known = set(numbers_in(facts)) | set(range(_COUNTABLE + 1))
    if invented := [one for one in dict.fromkeys(numbers_in(text)) if one not in known]:
        values = listing(map(number, invented))
        draft.skip(job.request, f"Ocula did not measure {values}; that is the model's own word.")
    return draft
