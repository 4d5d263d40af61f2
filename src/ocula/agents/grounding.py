"""Holds a model's actions against the request's own words, whatever the model says of them."""

import json
import math
import re
from collections.abc import Iterator

from ocula.agents.executor import Execution
from ocula.agents.job import Job
from ocula.agents.plans import Plan
from ocula.agents.repertoire import vocabulary
from ocula.agents.requirements import of_module
from ocula.agents.words import numbers_in, stems
from ocula.engine.draft import Draft
from ocula.wording import number

_NAMED = ("field", "color_by", "axis", "colormap", "column")
_BY_ROLE = re.compile(r"\bby (colou?r|shape|size)\b|\b(colou?r|shape|size)(?:e?d)? by\b", re.I)


def doubts(plan: Plan, run: Execution, job: Job) -> Iterator[tuple[str, str]]:
    """Words of the request that the actions cannot be seen to carry out, and why."""
    reading, draft = job.reading, run.draft
    isovalue = of_module(job.request, plan.needs).isovalue
    task = (plan.task or job.request) + json.dumps([isovalue, plan.values])
    task = task if plan.plan in ("code", "edit") else ""
    evidence = " ".join(
        [json.dumps(action.parameters, ensure_ascii=False) for _, action in run.done]
        + [outcome.says for outcome in draft.outcomes]
        + [task, plan.say, *plan.cannot]
    )
    for value in dict.fromkeys(numbers_in(job.request)):
        if not _is_used(value, numbers_in(evidence.replace(",", ", ")) + numbers_in(evidence)):
            yield number(value), f"The plan does not use the number {number(value)}."
    if reading is None or job.is_reply or task:
        return
    if (role := _BY_ROLE.search(job.request)) and not re.search(_role_pattern(role), evidence):
        yield role[0], f'No action does anything "{role[0]}".'
    yield from _disagreements(run, reading) if not plan.say else ()
    claimed = stems(" ".join([*(words for words, _ in run.done), *plan.cannot]))
    for words in reading.unused:
        if stems(words) and not stems(words) & (claimed | stems(evidence)):
            yield words, f'No action is for "{words}".'


def leaps(plan: Plan, run: Execution, job: Job) -> list[str]:
    """Words that the model claims to have carried out, though nothing ties them to its actions and
    it does not say how it took them. A weak model will do something for any request at all."""
    if job.reading is None or job.is_reply:
        return []
    known = {word for _, action in run.done for word in vocabulary(type(action))}
    known |= stems(" ".join(outcome.says for outcome in run.draft.outcomes))
    told = stems(" ".join([plan.say, *plan.cannot]))
    untied = ((words, stems(words) - known) for words in job.reading.unused)
    return [words for words, own in untied if own and not own & told]


def _disagreements(run: Execution, reading: Draft) -> Iterator[tuple[str, str]]:
    """Where the interpreter found a name in the words, a model that takes another must say why."""
    read = [step.action for step in reading.steps if step.outcome]
    for words, action in run.done:
        alike = [one for one in read if one.action == action.action]
        for name in (
            _NAMED if len(alike) >= sum(a.action == action.action for _, a in run.done) else ()
        ):
            found = [one.parameters.get(name) for one in alike]
            own = action.parameters.get(name)
            if own and found and all(found) and str(own).lower() not in str(found).lower():
                yield words, f"The words seem to give {name} {found[0]}, not {own}."


def _role_pattern(said: re.Match[str]) -> str:
    role = (said[1] or said[2]).lower()
    return "colou?r|fill" if role.startswith("colo") else f"{role}|scale"


def _is_used(value: float, found: list[float]) -> bool:
    """As itself, a percentage, a step back, a zoom out, or counted from 0."""
    size = abs(value)
    forms = [size, size / 100, 1 - size / 100, 1 + size / 100, size - 1, 1 / size if size else 0]
    return any(math.isclose(abs(one), form, rel_tol=1e-3) for one in found for form in forms)
