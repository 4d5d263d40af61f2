"""One thing that an exploration found, with the view that shows it."""

from pydantic import Field

from ocula.state.base import Document
from ocula.state.layers import Layer, Vector
from ocula.state.selection import Selection


class Finding(Document):
    text: str
    kind: str
    """What it is in a word or two: "void", "crack", "material", "change"."""
    position: Vector | None = None
    size: float | None = None
    """Its longest extent."""
    measurements: dict[str, float] = Field(default_factory=dict)
    path: tuple[tuple[int, Vector], ...] = ()
    """Where it is at each time step at which it was seen, if it moves."""
    step: int
    """Of the exploration, from 1."""
    level: int = 0
    """The stored resolution at which it was measured."""
    data: Selection
    layers: tuple[Layer, ...] = ()
