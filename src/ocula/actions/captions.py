"""A measurement that stands on the picture."""

import re
from typing import Any

from ocula import actions
from ocula.actions.base import Action, Outcome
from ocula.analysis.needs import Need
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.scene import Scene

_LONGEST = 200


class TitleWithAnswer(Action):
    """Ask a question and make its answer the title, so that a replay measures it again."""

    applies_to = Scene
    examples = ("what is the maximum? put that on the picture",)

    question: dict[str, Any]
    """Its `action` and `parameters`."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return False

    @property
    def _asked(self) -> Action:
        if self.question.keys() != {"action", "parameters"}:
            raise Refusal("A question has an `action` and its `parameters`.")
        asked = actions._from_json(self.question)
        if asked.applies_to is not Scene or isinstance(asked, TitleWithAnswer):
            raise Refusal("There is no measurement to put on the picture; ask for one first.")
        return asked

    def needs(self, scene: Scene, workspace: Workspace, /) -> list[Need]:
        return self._asked.needs(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace, /) -> Outcome:
        answer = self._asked.apply(scene, workspace)
        if not answer.values or not answer.state.looks_like(scene):
            raise Refusal("There is no measurement to put on the picture; ask for one first.")
        first = re.split(r"\.(?:\s|$)", answer.says)[0]
        if len(first) > _LONGEST:
            raise Refusal("That answer is too long for a title.")
        title = re.sub(r"^For the (\w)", lambda found: found[1].upper(), first).replace(">=", "≥")
        says = f'Set the title to "{title}". It does not follow later changes.'
        return Outcome(scene.but(title=title), says, values=answer.values)
