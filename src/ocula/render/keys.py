"""What a colour bar shows."""

from dataclasses import dataclass, field

from ocula.render.script import Term
from ocula.state.layers import Range


@dataclass(frozen=True)
class Key:
    title: str
    colors: Term
    range: Range
    is_log: bool
    layers: list[int] = field(default_factory=list)
    """Those that it stands for."""
