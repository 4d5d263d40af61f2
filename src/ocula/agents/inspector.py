"""Layer two: the computed checks on a picture, and then a vision model's comparison."""

import re
from dataclasses import dataclass, field
from typing import Any

from ocula.agents import briefing
from ocula.agents.job import Job, prompt, sections
from ocula.agents.plans import Form
from ocula.agents.words import clipped
from ocula.engine.draft import Draft
from ocula.models.endpoints import ModelError
from ocula.models.team import Blind

NOT_SEEN = "No model could look at the picture, so it has had only the computed checks."
_UNINFORMATIVE = re.compile(r"is blank|one flat colour|came out empty|plot is empty|does not vary")
_ILLEGIBLE = re.compile(r"overlap|cut off|crowds out|runs into|could not be drawn|is left for the")
_MOST_PROBLEMS = 4


class Verdict(Form):
    matches: bool
    problems: list[str] = []


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    """Computed: the picture is of no use."""
    flaws: list[str] = field(default_factory=list)
    """Computed: it is hard to read. The drawing's warnings say so too."""
    remarks: list[str] = field(default_factory=list)
    """The vision model's."""

    @property
    def all(self) -> list[str]:
        return [*self.faults, *self.remarks, *self.flaws]

    @property
    def weight(self) -> int:
        return 100 * len(self.faults) + 10 * len(self.remarks) + len(self.flaws)


def computed(state: Any, job: Job) -> Findings:
    """Raises `OculaError` if it cannot be drawn."""
    drawing = job.draw(state)
    warnings = drawing.warnings if drawing else []
    return Findings(
        [*filter(_UNINFORMATIVE.search, warnings)], [*filter(_ILLEGIBLE.search, warnings)]
    )


def look(draft: Draft, job: Job, task: str = "") -> list[str]:
    """What a vision model finds amiss. It adds to the computed checks, and never ends a turn."""
    drawing = job.draw(draft.state)
    if drawing is None:
        return []
    text = sections(
        what_was_drawn=briefing.picture_facts(drawing.state, job.workspace),
        earlier_requests="\n".join(clipped(turn["request"], 160) for turn in job.earlier[-3:]),
        reference_to_imitate=job.reference,
        request=job.request + f"\nThat is: {task}" * bool(task and task != job.request),
    )
    try:
        verdict = job.team.fill("vision", Verdict, prompt("inspect"), text, [drawing.png])
    except Blind:
        draft.note(NOT_SEEN)
        return []
    except ModelError as error:
        draft.note(f"The picture has had only the computed checks. {error}")
        return []
    problems = [clipped(one, 240).rstrip(".") + "." for one in verdict.problems[:_MOST_PROBLEMS]]
    found = [] if verdict.matches else problems or ["The picture does not match the request."]
    job.team.note("look", problems=found)
    return found
