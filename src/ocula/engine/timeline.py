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
        if state.looks_like(self.present):
            return self
        state = state.but(revision=max(earlier.revision for earlier in self.states) + 1)
        return Timeline((*self.states[: self.place + 1], state), self.place + 1)

    def restored(self, state: State, place: int, count: int) -> "Timeline":
        """As it was after a turn that left `state` at `place` among `count` states."""
        states = [*self.states, *[state] * count][:count]
        states[place] = state
        return Timeline(tuple(states), place)

    @property
    def stretch(self) -> range:
        """The places around the present whose states are of its kind."""
        others = [at for at, one in enumerate(self.states) if type(one) is not type(self.present)]
        start = max((at for at in others if at < self.place), default=-1) + 1
        return range(start, min((at for at in others if at > self.place), default=len(self.states)))

    def moved(self, steps: int) -> "Timeline":
        verb, room = (
            ("undo", self.place) if steps < 0 else ("redo", len(self.states) - self.place - 1)
        )
        if room == 0:
            raise Refusal(f"There is nothing to {verb}.")
        if abs(steps) > room:
            raise Refusal(f"There can be at most {plural(room, 'turn')} to {verb}.")
        return Timeline(self.states, self.place + steps)
