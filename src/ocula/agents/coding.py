"""The loop that VTK and R share: write, run, check, look, and feed back what was wrong."""

from dataclasses import dataclass
from typing import ClassVar

from pydantic import ValidationError

from ocula.actions.base import Action
from ocula.agents import briefing, inspector, retrieval
from ocula.agents.inspector import Findings
from ocula.agents.job import Job, prompt, sections
from ocula.agents.patches import code_from, stated
from ocula.agents.plans import Plan
from ocula.agents.words import clipped
from ocula.engine.draft import Draft, explain
from ocula.errors import OculaError
from ocula.models.endpoints import ModelError
from ocula.runtime.confined import require_walls
from ocula.state.program import Program
from ocula.wording import plural


@dataclass
class Attempt:
    code: str
    findings: Findings
    draft: Draft | None = None
    """None unless it ran."""


class Coder:
    """`base` holds the plan's typed actions; `old` is the code to change, if this is an edit."""

    language: ClassVar[str]
    keeps_faulty: ClassVar[bool]
    """Whether code that runs, but fails a computed check, is still worth handing over."""

    def __init__(self, plan: Plan, base: Draft, job: Job, old: Program | None = None) -> None:
        self.plan, self.base, self.job, self.old = plan, base, job, old
        self.task = plan.task or job.request

    def instructions(self) -> str:
        raise NotImplementedError

    def action(self, code: str, reply: str) -> Action:
        raise NotImplementedError

    def unmet(self, draft: Draft) -> list[str]:
        """The requirements that what was built does not meet."""
        raise NotImplementedError

    def passed(self, draft: Draft) -> None:
        """It has passed every check."""

    def facts(self) -> str:
        room = self.job.team.room("coding", 0)
        return briefing.data_facts(self.base.state, self.job.workspace, self.task, room // 3)

    def run(self, failed: Attempt | None = None) -> Draft:
        """`failed` is code to begin from, with what is wrong with it."""
        require_walls(self.job.workspace.settings)
        attempts: list[Attempt] = []
        for _ in range(self.job.attempts):
            last = attempts[-1] if attempts else failed
            try:
                reply = self._write(last)
            except ModelError as error:
                if not attempts:
                    raise
                return self._handed_over(attempts, f"{error} ")
            if problem := stated(reply, "PROBLEM"):
                draft = self.job.draft()
                draft.skip(self.job.request, f"The model says: {clipped(problem, 400)}")
                return draft
            attempts.append(self._attempt(reply, last.code if last else None))
            attempt = attempts[-1]
            self.job.team.note("code", code=attempt.code, problems=attempt.findings.all)
            if attempt.draft and not attempt.findings.all:
                if len(attempts) > 1:
                    attempt.draft.note(f"The code passed its checks at attempt {len(attempts)}.")
                self.passed(attempt.draft)
                return attempt.draft
        return self._handed_over(attempts)

    def tried(self, action: Action, code: str, look: bool = True) -> Attempt:
        draft = self.job.draft(self.base)
        try:
            draft.apply(action)
            findings = inspector.computed(draft.state, self.job)
        except OculaError as error:
            return Attempt(code, Findings([str(error)]))
        findings.faults += self.unmet(draft)
        if look and not findings.faults:
            findings.remarks = inspector.look(draft, self.job, self.task)
        return Attempt(code, findings, draft)

    def _write(self, last: Attempt | None) -> str:
        """Each call stands alone, so that a small context holds it."""
        job, old = self.job, self.old
        code = (last and last.code) or (old and old.code)
        problems = last.findings.all if last else []
        text = sections(
            data=self.facts(),
            picture=briefing.picture_facts(self.base.state, job.workspace),
            documents="" if code else retrieval.quoted(retrieval.passages(job), job, 400),
            reference_to_imitate=job.reference + job.reference_look,
            request=job.request + f"\nYour part of it: {self.task}" * (self.task != job.request),
            code=f"```{self.language}\n{code.strip()}\n```" if code else "",
            what_is_wrong="\n".join(job.told(one, 700) for one in problems),
        )
        instructions = self.instructions() + f"\n\n{prompt('patch')}" * bool(code)
        return job.team.write("editing" if old else "coding", instructions, text)

    def _attempt(self, reply: str, last: str | None) -> Attempt:
        code = last or (self.old.code if self.old else "")
        try:
            code = code_from(reply, self.language, code)
            action = self.action(code, reply)
        except (OculaError, ValidationError) as error:
            return Attempt(code, Findings([explain(error)]))
        return self.tried(action, code)

    def _handed_over(self, attempts: list[Attempt], cause: str = "") -> Draft:
        """The best attempt with what is still wrong, or else the last code and its error."""
        job, tries = self.job, plural(len(attempts), "attempt")
        usable = [a for a in attempts if a.draft and (self.keeps_faulty or not a.findings.faults)]
        best = min(reversed(usable), key=lambda attempt: attempt.findings.weight, default=None)
        if best and best.draft:
            if wrong := " ".join(best.findings.faults + best.findings.remarks):
                best.draft.skip(
                    job.request, f"{cause}This is the best of {tries}. Still wrong: {wrong}"
                )
            return best.draft
        last, draft = attempts[-1], job.draft()
        found = (one for own in attempts if own.code == last.code for one in own.findings.all)
        wrong = " ".join(dict.fromkeys(found))
        why = f"{cause}The model's code did not work in {tries}. {wrong}"
        code = f"\nThe last code was:\n{last.code.strip()}\n" * bool(last.code)
        draft.abandon(job.request, why + code)
        return draft
