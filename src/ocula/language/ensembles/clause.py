"""One clause about runs. Each of its phrases must be taken by something, or it is not done."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ocula.actions.base import Action
from ocula.analysis.ensembles.runs import Over, Runs
from ocula.engine.draft import Draft, Unclear
from ocula.engine.switching import scene_of
from ocula.language.grammar import Phrase
from ocula.state.ensemble import Ensemble
from ocula.state.scene import Scene
from ocula.wording import listing

Interpreter = Callable[[str, Draft], None]
Step = Action | Callable[[], None]
"""What is done for a clause; a function, where that depends on the steps before."""

GAP = "\x1a"
"""Stands for a phrase that was taken out, until the small words around it have gone too."""
IDLE = ("filler", "and", "comma", "which", "ones")
"""Kinds of phrase that ask for nothing by themselves."""


@dataclass
class Clause:
    text: str
    phrases: list[Phrase]
    runs: Runs
    draft: Draft
    notes: list[str] = field(default_factory=list)
    _taken: set[int] = field(default_factory=set)

    @property
    def scene(self) -> Scene:
        scene = scene_of(self.draft.state)
        assert scene
        return scene

    @property
    def over(self) -> Over:
        return "steps" if self.runs.series else "runs"

    @property
    def earlier(self) -> Ensemble | None:
        """The runs last chosen, if they are of this ensemble."""
        earlier = self.scene.ensemble
        return earlier if earlier and earlier.series == self.runs.series else None

    @property
    def done(self) -> Sequence[dict[str, Any]]:
        """The actions so far of this turn, or else those of the last."""
        own = [step.to_json() for step in self.draft.steps if not step.is_planned]
        return own or self.draft.last_actions

    @property
    def taken(self) -> list[Phrase]:
        return [one for one in self.phrases if one.start in self._taken]

    def all(self, *kinds: str) -> list[Phrase]:
        """Those that are not taken yet."""
        return [one for one in self.phrases if one.kind in kinds and one.start not in self._taken]

    def has(self, *kinds: str) -> bool:
        return any(one.kind in kinds for one in self.phrases)

    def has_all(self, *kinds: str) -> bool:
        return all(map(self.has, kinds))

    def take(self, *kinds: str) -> list[Phrase]:
        return [self.use(one) for one in self.all(*kinds)]

    def use(self, phrase: Phrase) -> Phrase:
        self._taken.add(phrase.start)
        return phrase

    def beside(self, phrase: Phrase, step: int, skipping: tuple[str, ...] = ()) -> Phrase | None:
        """The nearest phrase before or after, other than a filler."""
        place = self.phrases.index(phrase)
        others = self.phrases[place + 1 :] if step > 0 else self.phrases[:place][::-1]
        return next((one for one in others if one.kind not in ("filler", *skipping)), None)

    def slot(self, name: str, *kinds: str) -> Any:
        """Its first value among the phrases of these kinds, taken or not."""
        values = (one.get(name) for one in self.phrases if one.kind in kinds)
        return next((value for value in values if value is not None), None)

    def reworded(self, changes: dict[int, str]) -> str:
        """The text, with other words for the phrases that start at these places."""
        text = self.text
        for one in reversed(self.phrases):
            if one.start in changes:
                text = text[: one.start] + changes[one.start] + text[one.end :]
        return " ".join(text.split())

    def require_all_taken(self) -> None:
        left = [one for one in self.phrases if not (one.kind in IDLE or one.start in self._taken)]
        if not left:
            return
        unknown = [one for one in left if one.kind == "unknown"]
        words = listing(dict.fromkeys(f'"{one.text}"' for one in unknown or left), most=6)
        if not unknown:
            raise Unclear(f"It is not clear how {words} fits with the rest.")
        has = f"statistics of {listing(self.runs.fields, most=12)}"
        if varied := self.runs.parameters.varied:
            has += f", and differ in {listing(varied, most=12)}"
        raise Unclear(f"Did not understand {words}. The {self.runs.noun}s have {has}.")
