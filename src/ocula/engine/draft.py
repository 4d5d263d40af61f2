"""One turn in the making: what was applied, what was refused and what was not understood."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from ocula.actions.base import Action, Outcome
from ocula.actions.common import Travel, Undo
from ocula.analysis.workspace import Workspace
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError, Refusal, Unsupported
from ocula.wording import listing, plural

Status = Literal["done", "partial", "unclear", "failed"]


class Unclear(OculaError):
    """Words that could mean several things, or nothing here; the message asks or explains."""


@dataclass(frozen=True)
class Step:
    action: Action
    outcome: Outcome | None
    error: str = ""

    def to_json(self) -> dict[str, Any]:
        result = {"result": self.outcome.says} if self.outcome else {"error": self.error}
        named = {"action": self.action.action, "ok": self.outcome is not None}
        return named | {"parameters": self.action.parameters} | result


class Draft:
    """Nothing here is kept until the study keeps it."""

    def __init__(self, timeline: Timeline, workspace: Workspace) -> None:
        self._start = self.timeline = timeline
        self.workspace = workspace
        self.state: Any = timeline.present
        self.steps: list[Step] = []
        self.unused: list[str] = []
        self.notes: list[str] = []
        self.objections: list[str] = []
        self.is_understood = True
        """Whether every word led to an action, even to one that was refused."""
        self._refused = False

    @property
    def outcomes(self) -> list[Outcome]:
        return [step.outcome for step in self.steps if step.outcome]

    @property
    def status(self) -> Status:
        if self.outcomes:
            return "partial" if self.unused or self._refused else "done"
        return "failed" if self._refused else "unclear"

    @property
    def apology(self) -> str:
        """What was not done, and why."""
        words = listing(f'"{words}"' for words in self.unused)
        return " ".join([*self.objections, *[f"Not carried out: {words}."] * bool(words)])

    def apply(self, action: Action) -> Outcome:
        """Raises `OculaError` if the action is refused; call it within `clause`."""
        try:
            outcome = self._outcome(action)
        except OculaError as error:
            self.steps.append(Step(action, None, str(error)))
            raise
        self.steps.append(Step(action, outcome))
        self.state = outcome.state
        return outcome

    @contextmanager
    def clause(self, words: str = "") -> Iterator[None]:
        """All or nothing. If an action is refused or has a bad parameter, or the block raises
        `Unclear`, what the block did is taken back, and `words` are unused."""
        state, timeline, steps, notes = self.state, self.timeline, len(self.steps), len(self.notes)
        try:
            yield
        except (OculaError, ValidationError) as error:
            self.state, self.timeline = state, timeline
            self.steps[steps:] = [step for step in self.steps[steps:] if not step.outcome]
            del self.notes[notes:]
            self._refused |= not isinstance(error, Unclear)
            was_understood = self.is_understood
            self.skip(words, explain(error))
            self.is_understood = was_understood and not isinstance(error, Unclear | Unsupported)

    def adopt(self, other: "Draft") -> None:
        """Go on from where another draft of the same turn stands, and leave that as it is."""
        vars(self).update({name: _copied(own) for name, own in vars(other).items()})

    def abandon(self, words: str, why: str) -> None:
        """Take the whole turn back: what it came to could not be drawn."""
        self.timeline, self.state, self._refused = self._start, self._start.present, True
        self.steps = [Step(step.action, None, step.error or why) for step in self.steps]
        self.notes, self.unused = [], []
        self.skip(words, why)

    def skip(self, words: str, why: str = "") -> None:
        """Own up to words that were not carried out."""
        self.is_understood = False
        if words and words not in self.unused:
            self.unused.append(words)
        if why and why not in self.objections:
            self.objections.append(why)

    def note(self, sentence: str) -> None:
        """Say how something was read, such as a typo or a near miss."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def _outcome(self, action: Action) -> Outcome:
        if isinstance(action, Travel):
            back = isinstance(action, Undo)
            steps = -action.steps if back else action.steps
            self.timeline = self.timeline.advanced(self.state).moved(steps)
            says = f"{'Undid' if back else 'Redid'} {plural(action.steps, 'turn')}."
            return Outcome(self.timeline.present, says)
        if not isinstance(self.state, action.applies_to):
            raise Refusal(
                f"{type(action).__name__} acts on a {action.applies_to.__name__.lower()}, "
                f"and this study is of a {type(self.state).__name__.lower()}."
            )
        return action.apply(self.state, self.workspace)


def _copied(thing: Any) -> Any:
    return list(thing) if isinstance(thing, list) else thing


def explain(error: OculaError | ValidationError) -> str:
    if isinstance(error, OculaError):
        return str(error)
    first = error.errors()[0]
    name = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "value")
    problem = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    given = "" if isinstance(first["input"], dict) else f" {first['input']!r}"
    return f"The {name.replace('_', ' ')}{given} will not do: {problem}."
