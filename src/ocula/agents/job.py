"""One request that has come to the models, with all that they may use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from ocula.actions.base import Action
from ocula.actions.documents import Quote
from ocula.agents.words import clipped
from ocula.analysis.workspace import Workspace
from ocula.drawing import Drawing
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.knowledge.library import Library
from ocula.models.team import Team
from ocula.state.scene import Scene
from ocula.store.journal import StudyRecord


@dataclass
class Job:
    request: str
    timeline: Timeline
    workspace: Workspace
    team: Team
    draw: Callable[[Any], Drawing | None]
    earlier: Sequence[dict[str, Any]] = ()
    """The study's turns, as JSON."""
    last_turn_changed: bool = False
    study: StudyRecord | None = None
    reading: Draft | None = None
    """What the interpreter made of the request."""
    so_far: Draft | None = None
    """Where earlier rounds of the plan have left the turn."""
    done: Sequence[tuple[str, Action]] = ()
    """Their actions, each after the words that it was for."""
    reference: str = ""
    """A picture to imitate, in words."""
    reference_look: str = ""
    """Its colours and theme: for code, since a typed plot is given them afterwards."""
    quotes: list[Quote] | None = None
    """The passages that bear on the request, once they have been looked for."""

    @property
    def state(self) -> Any:
        return self.so_far.state if self.so_far else self.timeline.present

    @property
    def is_scene(self) -> bool:
        return isinstance(self.state, Scene)

    @property
    def attempts(self) -> int:
        return self.workspace.settings.attempts

    @cached_property
    def library(self) -> Library:
        return Library(self.workspace.settings.home)

    @property
    def is_reply(self) -> bool:
        """Whether the request answers a question that the model put in the last turn."""
        last = self.earlier[-1].get("reasoning", ()) if self.earlier else ()
        return any(entry.get("plan") == "ask" for entry in last)

    def told(self, text: str, most: int) -> str:
        """For a prompt. Names are withheld first, lest the cut leave half of one."""
        return clipped(self.team.withhold(text), most)

    def draft(self, after: Draft | None = None) -> Draft:
        """A new one, which goes on from where `after` stands."""
        draft = Draft(self.timeline, self.workspace)
        draft.last_actions = self.earlier[-1]["actions"] if self.earlier else ()
        if after := after or self.so_far:
            draft.adopt(after)
        return draft


@cache
def prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.md").read_text("utf-8").strip()


def sections(**parts: str) -> str:
    named = ((name.replace("_", " ").capitalize(), text) for name, text in parts.items() if text)
    return "\n\n".join(f"## {name}\n{text}" for name, text in named)
