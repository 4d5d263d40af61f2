"""What a study's stream of events carries."""

from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypeAliasType

from ocula.server.schemas.base import Reply
from ocula.server.schemas.data import Vector
from ocula.server.schemas.studies import ActionResult, Job, Reasoning, Step, Study
from ocula.server.viewing import View


class StudyEvent(Reply):
    """Comes first, and after each turn."""

    type: Literal["study"] = "study"
    study: Study


class JobEvent(Reply):
    type: Literal["job"] = "job"
    job: Job


class ProgressEvent(Reply):
    type: Literal["progress"] = "progress"
    job: str
    what: str
    done: float
    total: float | None


class ActionEvent(Reply):
    """An action was tried. It may yet be taken back; the turn has those that stand."""

    type: Literal["action"] = "action"
    job: str
    action: ActionResult


class ReasoningEvent(Reply):
    type: Literal["reasoning"] = "reasoning"
    job: str
    entry: Reasoning


class PreviewEvent(Reply):
    """Coarse data, while the finer is being read."""

    type: Literal["preview"] = "preview"
    job: str
    view: View | None
    picture: str


class StepEvent(Step):
    type: Literal["step"] = "step"
    job: str
    actions: list[Any]


class FindingEvent(Reply):
    """A finer look may yet replace or drop it; the scene has those that stand."""

    type: Literal["finding"] = "finding"
    job: str
    number: int
    text: str
    position: Vector | None


Event = TypeAliasType(
    "Event",
    Annotated[
        StudyEvent
        | JobEvent
        | ProgressEvent
        | ActionEvent
        | ReasoningEvent
        | PreviewEvent
        | StepEvent
        | FindingEvent,
        Field(discriminator="type"),
    ],
)
