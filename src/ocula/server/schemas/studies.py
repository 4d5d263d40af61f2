"""A study, its turns, and the jobs that take them."""

from typing import Any, Literal

from pydantic import ConfigDict

from ocula.engine.draft import Status
from ocula.server.schemas.base import Reply
from ocula.server.schemas.data import Chart, Shape, Vector
from ocula.server.schemas.start import Kind
from ocula.state.figure import Figure
from ocula.state.scene import Scene

JobKind = Literal["ask", "apply", "explore"]


class File(Reply):
    role: str
    name: str
    url: str


class ActionResult(Reply):
    action: str
    ok: bool
    parameters: dict[str, Any]
    result: str | None = None
    error: str | None = None


class Reasoning(Reply):
    """A `call` has role, model, tokens and seconds; `code` has code and problems."""

    model_config = ConfigDict(extra="allow")

    step: str


class Step(Reply):
    """Of an exploration."""

    number: int
    title: str
    why: str
    result: str
    bytes: int
    seconds: float
    picture: str | None


class Turn(Reply):
    number: int
    kind: JobKind
    request: str
    status: Status
    reply: str
    unused: list[str]
    warnings: list[str]
    values: dict[str, Any]
    actions: list[ActionResult]
    suggestions: list[str]
    seconds: float
    tokens: int
    reasoning: list[Reasoning] = []
    thumbnail: str | None
    """Of the state that the turn left."""
    files: list[File]
    charts: list[Chart]
    steps: list[Step]


class Job(Reply):
    id: str
    study: str
    kind: JobKind
    request: str
    status: Literal["queued", "running", "done", "failed", "stopped"] = "queued"
    """`done` means that a turn was taken; the turn's own status says how it went."""
    turn: Turn | None = None
    error: str | None = None


class Loaded(Reply):
    """The data last chosen, as it is read."""

    bytes: int
    units: str
    shape: Shape | None = None
    full_shape: Shape | None = None
    spacing: Vector | None = None
    level: int = 0
    stride: Shape = (1, 1, 1)


class ResolvedLayer(Reply):
    id: int
    color_range: tuple[float, float] | None = None
    transfer: list[tuple[float, float]] | None = None


class ResolvedCamera(Reply):
    position: Vector
    target: Vector
    up: Vector


class Resolved(Reply):
    """What a scene leaves to its data and to drawing."""

    data: Loaded | None = None
    layers: list[ResolvedLayer] = []
    camera: ResolvedCamera | None = None


class Study(Reply):
    study: str
    name: str
    source: str
    kind: Kind
    scene: Scene | None
    figure: Figure | None
    resolved: Resolved
    plan: str
    """A figure's data steps and plot, in words."""
    repairs: list[str]
    """What drawing chose or mended in the present picture."""
    warnings: list[str]
    """What its checks found and could not mend."""
    problem: str | None
    """Why the data cannot be read now, where it cannot."""
    turns: list[Turn]
    can_undo: bool
    can_redo: bool
    suggestions: list[str]
    picture: str | None
    downloads: list[File]
    jobs: list[Job]
    """Those that have not ended, in order."""


class StudySummary(Reply):
    study: str
    name: str
    source: str
    kind: Kind
    created: str
    updated: str
    turns: int
    request: str
    """The last one."""
    thumbnail: str | None
    problem: str | None
    """Why it cannot be opened here, where it cannot."""


class Studies(Reply):
    studies: list[StudySummary]
    """The most recently worked on first."""
