"""What drawing a state gives back, whether VTK or R drew it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ocula.state.base import State


@dataclass(frozen=True)
class Drawing:
    state: State
    """What was drawn: the state that was asked for, with any repairs that the checks made."""
    png: bytes
    write: Callable[[Path], dict[str, Path]]
    """Writes the picture, its script and their companions into a folder; names them by role."""
    notes: list[str] = field(default_factory=list)
    """Repairs and defaults that the reply should state."""
    warnings: list[str] = field(default_factory=list)
    """What the checks found and could not repair."""
    values: dict[str, Any] = field(default_factory=dict)
    """Numbers that drawing worked out, such as a test's p-value."""
    resolved: dict[str, Any] = field(default_factory=dict)
    """What the state leaves to drawing, such as the camera's position; joins the state's JSON."""


@dataclass(frozen=True)
class Lettering:
    label: str
    x: float
    y: float
    """As shares of the picture, from its lower left corner."""
    size: float
    """In points."""
    color: str
    hjust: float
    vjust: float
    angle: float


@dataclass(frozen=True)
class Plate:
    """A picture without its text, for a figure to set that as type."""

    png: bytes
    lettering: tuple[Lettering, ...]
    warnings: tuple[str, ...] = ()
