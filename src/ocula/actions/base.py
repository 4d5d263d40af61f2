"""What an action is: parameters, a description, preconditions, an effect and phrasings."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from ocula.analysis.needs import Need
from ocula.analysis.workspace import Workspace
from ocula.state.base import Document, State


@dataclass(frozen=True)
class Outcome:
    state: State
    says: str
    """What was done, with each default that was chosen, in sentences for the reply."""
    warnings: Sequence[str] = ()
    values: dict[str, Any] = field(default_factory=dict)
    """The numbers that answer a question, by plain names."""
    files: dict[str, Callable[[Path], Path]] = field(default_factory=dict)
    """Extra files by role, each made in a given folder once the turn is kept. The latest CSV,
    by itself or beside a picture, is the table that the study can go on to plot."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """Of the sources that were read and that the state does not name."""
    covers: int = 0
    """How many of the steps before it this one sums up, so that the reply leaves them out."""


REGISTRY: dict[str, type["Action"]] = {}


class Action(Document):
    """One typed change or question. A subclass's docstring is its one-line description."""

    action: ClassVar[str]
    """The name in journals and JSON: the class's own, in snake case."""
    applies_to: ClassVar[type[State]] = State
    words: ClassVar[tuple[str, ...]] = ()
    """What users call this action; the interpreter takes its vocabulary from here."""
    examples: ClassVar[tuple[str, ...]] = ()
    """Requests that lead to this action. A class with none is only a base for others."""
    is_plugged: ClassVar[bool] = False
    """Whether another package defines it. Only its entry point makes such an action known."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.action = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", cls.__name__).lower()
        is_own = vars(cls).get("examples") and not cls.is_plugged
        if is_own and REGISTRY.setdefault(cls.action, cls) is not cls:
            raise TypeError(f"Two actions are named {cls.action}")

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that were given, as JSON."""
        return self.model_dump(mode="json", exclude_unset=True)

    @property
    def call(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self.parameters.items())
        return f"{type(self).__name__}({given})"

    @classmethod
    def is_offered(cls, state: Any, workspace: Workspace, /) -> bool:
        """Whether it could be of use now. A model is told only of those that could."""
        return True

    def settled(self, state: Any, workspace: Workspace, /) -> "Action":
        """With what it takes from outside the study filled in, so that a replay does the same."""
        return self

    def needs(self, state: Any, workspace: Workspace, /) -> list[Need]:
        """The values of a scene that `apply` looks at, which are read first on one budget."""
        return []

    def apply(self, state: Any, workspace: Workspace, /) -> Outcome:
        """The effect on `state`, an `applies_to`. Raises `Refusal`, and has no side effects."""
        raise NotImplementedError
