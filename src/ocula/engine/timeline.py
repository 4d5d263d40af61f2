"""The states that undo and redo move between."""

from dataclasses import dataclass

from ocula.errors import Refusal
from ocula.state.base import State
from ocula.wording import plural


@dataclass(frozen=True)
class Timeline:
    states: tuple[State, ...]
    place: int = 0

    @property
    def present(self) -> State:
        return self.states[self.place]

    def advanced(self, state: State) -> "Timeline":
        """With `state` as the present. A change forgets what could have been redone."""
        if dict(state, revision=0) == dict(self.present, revision=0):
            return self
        return Timeline((*self.states[: self.place + 1], state), self.place + 1)

    def moved(self, steps: int) -> "Timeline":
        verb, room = (
            ("undo", self.place) if steps < 0 else ("redo", len(self.states) - self.place - 1)
        )
        if room == 0:
            raise Refusal(f"There is nothing to {verb}.")
        if abs(steps) > room:
            raise Refusal(f"There can be at most {plural(room, 'turn')} to {verb}.")
        return Timeline(self.states, self.place + steps)
