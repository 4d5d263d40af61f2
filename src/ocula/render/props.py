"""What was put on the stage, and for what: enough for another renderer to draw it again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ocula.analysis.levels import Transfer
from ocula.render.script import Term, value
from ocula.state.layers import Layer, Vector


@dataclass(frozen=True)
class Channel:
    layer: Layer
    image: Term
    field: str
    colors: Term
    curve: Transfer
    """Before the layer's own opacity."""


@dataclass(frozen=True)
class Casting:
    channels: list[Channel]
    volume: Any
    cuts: list[tuple[Vector, Vector]]
    """The normal and origin of each clip, in the world."""


@contextmanager
def noting(plotter: Term, found: list[Any]) -> Iterator[None]:
    """Append VTK's props that are added meanwhile."""
    props = value(plotter).renderer.GetViewProps()
    before = props.GetNumberOfItems()
    yield
    found += list(props)[before:]
