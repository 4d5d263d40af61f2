"""Questions that no action computes: on the picture, the data's description or the documents."""

from ocula.actions.documents import AskDocuments, Quote
from ocula.actions.generated import Answer
from ocula.agents import briefing, retrieval
from ocula.agents.job import Job, prompt, sections
from ocula.agents.plans import Plan
from ocula.agents.words import clipped, numbers_in, stems
from ocula.engine.draft import Draft
from ocula.models.endpoints import ModelError
from ocula.models.team import Blind
from ocula.wording import listing, number

_LONGEST_ANSWER = 2000
_COUNTABLE = 12
_PASSAGES = 1500


def answer(plan: Plan, job: Job) -> Draft:
    team, draft = job.team, job.draft()
    facts = sections(
        data=briefing.data_facts(job.state, job.workspace, job.request, 1500),
        picture=briefing.picture_facts(job.state, job.workspace),
        documents=retrieval.quoted(retrieval.passages(job), job, _PASSAGES),
        related_turns=retrieval.related_turns(job, 3, 2),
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
    if drawn_on := [one for one in retrieval.passages(job) if _draws_on(text, one, job.request)]:
        draft.apply(AskDocuments(question=job.request, quotes=tuple(drawn_on)))
    known = set(numbers_in(facts)) | set(range(_COUNTABLE + 1))
    if invented := [one for one in dict.fromkeys(numbers_in(text)) if one not in known]:
        values = listing(map(number, invented))
        draft.skip(job.request, f"Ocula did not measure {values}; that is the model's own word.")
    return draft


def from_documents(
    question: str, quotes: list[Quote], is_sure: bool, draft: Draft, job: Job
) -> bool:
    """The model's wording of what the passages say, which are then quoted under it. False if they
    hold no answer. `is_sure` is whether their words alone show that they do."""
    job.team.withhold = briefing.withholding(job.state, job.workspace)
    facts = sections(passages=retrieval.quoted(quotes, job, _PASSAGES), question=question)
    try:
        text = job.team.write("answering", prompt("documents"), facts)
    except ModelError as error:
        draft.note(str(error))
        return is_sure
    if "not stated" in text.lower():
        return False
    is_grounded = any(_draws_on(text, one, question) for one in quotes)
    if not (is_grounded and {*numbers_in(text)} <= {*numbers_in(facts)}):
        draft.note("The model's answer is left out, since the passages do not bear it out.")
        return is_sure
    draft.apply(Answer(text=f"The model says: {clipped(text, _LONGEST_ANSWER)}"))
    if not is_sure:
        draft.skip(question, "The passages lack some of the question's words, so check them.")
    return True


def _draws_on(answer: str, quote: Quote, question: str) -> bool:
    def tokens(text: str) -> set[object]:
        return {*stems(text), *numbers_in(text)}

    new = tokens(answer) - tokens(question)
    return bool(tokens(answer) & tokens(quote.text)) and 3 * len(new & tokens(quote.text)) >= len(
        new
    )
