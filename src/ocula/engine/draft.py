"""One turn in the making: what was applied, what was refused and what was not understood."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from ocula.actions.base import Action, Outcome
from ocula.actions.common import MakePanel, SwitchTo, Travel, Undo
from ocula.analysis.block import Block
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.workspace import Workspace
from ocula.engine.reads import Supply, is_read, pruned, qualified
from ocula.engine.switching import scene_of, switched
from ocula.engine.timeline import Timeline
from ocula.errors import OculaError, Refusal, Undecided, Unsupported
from ocula.progress import tell
from ocula.state.scene import Scene
from ocula.state.selection import Selection
from ocula.wording import listing, plural

Status = Literal["done", "partial", "unclear", "failed"]


class Unclear(OculaError):
    """Words that could mean several things, or nothing here; the message asks or explains."""


@dataclass(frozen=True)
class Step:
    action: Action
    outcome: Outcome | None
    error: str = ""
    is_planned: bool = False
    """A read that nobody asked for by itself."""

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
        self.exhibits: dict[str, Callable[[Path], Path]] = {}
        """Files that go with a question to the user."""
        self.last_actions: Sequence[dict[str, Any]] = ()
        """Those of the turn before, refused ones too, as JSON."""
        self.is_understood = True
        """Whether every word led to an action, even to one that was refused."""
        self._refused = False
        self._depth = 0

    @property
    def outcomes(self) -> list[Outcome]:
        if all(step.is_planned for step in self.steps if step.outcome):
            return []
        outcomes: list[Outcome | None] = []
        for step in self.steps:
            first = max(len(outcomes) - (step.outcome.covers if step.outcome else 0), 0)
            outcomes[first:] = [*[None] * (len(outcomes) - first), step.outcome]
        return [*filter(None, outcomes)]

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

    @property
    def host(self) -> Any:
        """The figure that a new panel would join, if there is one."""
        from ocula.engine.panels import host

        return host(*self._history, is_leaving=False)

    @property
    def _history(self) -> tuple[Sequence[Any], Sequence[Any]]:
        """The states of earlier turns, and those of this one since any undo."""
        recent = [self.timeline.present]
        for step in self.steps:
            if step.outcome:
                recent = [*recent * (not isinstance(step.action, Travel)), step.outcome.state]
        return self.timeline.states[: self.timeline.place], [*recent, self.state]

    def apply(self, action: Action) -> Outcome:
        """Raises `OculaError` if the action is refused; call it within `clause`."""
        with self.reading_last():
            is_away = action.applies_to is Scene and not isinstance(self.state, Scene)
            if is_away and scene_of(self.state):
                self.apply(SwitchTo(to="scene"))
            try:
                action = action.settled(self.state, self.workspace)
                outcome = self._outcome(action)
            except OculaError as error:
                self._record(Step(action, None, str(error)))
                raise
            self._keep(action, outcome)
        return outcome

    def read(self, data: Selection) -> Block:
        """A selection as finely as the budget allows, for working out an action's parameters."""
        self._provide([Need(data.stored)], lambda scene: None)
        return self.workspace.load(self.state, data)

    @contextmanager
    def together(self, words: str) -> Iterator[None]:
        """Several clauses whose picture is read once, after the last. If it cannot be read, the
        whole turn is taken back."""
        try:
            with self.reading_last():
                yield
        except OculaError as error:
            self.abandon(words, str(error))

    @contextmanager
    def clause(self, words: str = "") -> Iterator[None]:
        """All or nothing. If an action is refused or has a bad parameter, or the block raises
        `Unclear`, what the block did is taken back, and `words` are unused."""
        state, timeline, steps, notes = self.state, self.timeline, len(self.steps), len(self.notes)
        try:
            with self.reading_last():
                yield
        except (OculaError, ValidationError) as error:
            self.state, self.timeline = state, timeline
            self.steps[steps:] = filter(None, map(_taken_back, self.steps[steps:]))
            del self.notes[notes:]
            self._refused |= not isinstance(error, Unclear | Undecided)
            is_understood = self.is_understood and not isinstance(error, Unclear | Unsupported)
            if isinstance(error, Undecided):
                self.exhibits = self.exhibits | error.files
                is_understood &= error.is_final
            self.skip(words, explain(error))
            self.is_understood = is_understood

    @contextmanager
    def apart(self) -> Iterator["Draft"]:
        """A draft that begins where this one stands, and knows only states of the present kind:
        what the interpreter of scenes, or that of figures, expects. This one then takes it in."""
        whole, places = self.timeline, self.timeline.stretch
        known = Timeline(whole.states[places.start : places.stop], whole.place - places.start)
        is_present = self.state.looks_like(whole.present)
        part = Draft(known if is_present else Timeline((self.state,)), self.workspace)
        part.last_actions = self.last_actions
        yield part
        if is_present:
            is_moved = part.timeline.states == known.states
            states = (
                whole.states if is_moved else whole.states[: places.start] + part.timeline.states
            )
            self.timeline = Timeline(states, places.start + part.timeline.place)
        self.state, self.exhibits = part.state, self.exhibits | part.exhibits
        self.steps += part.steps
        for name in ("unused", "notes", "objections"):
            vars(self)[name] = [*dict.fromkeys([*vars(self)[name], *vars(part)[name]])]
        self.is_understood &= part.is_understood
        self._refused |= part._refused

    def copy(self) -> "Draft":
        """To try something on, and to `adopt` if it goes well."""
        other = Draft(self.timeline, self.workspace)
        other.adopt(self)
        return other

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
        if isinstance(action, SwitchTo):
            self._read_layers()
            return switched(action, self.state, self.timeline, self.outcomes, self.workspace)
        if isinstance(action, MakePanel):
            from ocula.engine.panels import joined

            self._read_layers()
            return joined(action, *self._history, self.workspace)
        if not issubclass(kind := type(self.state), action.applies_to):
            raise Refusal(
                f"{type(action).__name__} acts on a {action.applies_to.__name__.lower()}, "
                f"and this study is of a {kind.__name__.lower()}."
            )
        needs = action.needs(self.state, self.workspace)
        self._provide(needs, partial(_drawn_by, action, self.workspace))
        outcome = action.apply(self.state, self.workspace)
        is_answer = needs and outcome.values and not is_read(action)
        return qualified(outcome, needs, self.state, self.workspace) if is_answer else outcome

    def _keep(self, action: Action, outcome: Outcome, is_planned: bool = False) -> None:
        self._record(Step(action, outcome, is_planned=is_planned))
        self.state = outcome.state

    def _record(self, step: Step) -> None:
        self.steps.append(step)
        tell("action", action=step.to_json())

    def _provide(self, needs: list[Need], preview: Callable[[Scene], Any] = pruned) -> None:
        for read in Supply(self.state, self.workspace, preview).provide(needs) if needs else ():
            self._keep(read, read.apply(self.state, self.workspace), is_planned=True)

    @contextmanager
    def reading_last(self) -> Iterator[None]:
        """When the outermost of these blocks ends, what the layers are drawn from is read."""
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
        if not self._depth:
            self._read_layers()

    def _read_layers(self) -> None:
        if not isinstance(self.state, Scene):
            return
        if self.outcomes:
            self._provide(needs_of(self.state.layers))
            self.state = pruned(self.state)
        elif any(step.is_planned for step in self.steps):
            self.steps[:] = filter(None, map(_taken_back, self.steps))
            self.state = self._start.present


def _drawn_by(action: Action, workspace: Workspace, scene: Scene) -> Any:
    """The picture that an action would give; None for a question."""
    after: Any = action.apply(scene, workspace).state
    return None if after == scene else pruned(after)


def _taken_back(step: Step) -> Step | None:
    """A refusal stays on record, and so does a read that was made for nothing."""
    if step.outcome and is_read(step.action) and step.action.parameters.get("moved"):
        return Step(step.action, None, "It was read for a step that was not carried out.")
    return None if step.outcome else step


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
