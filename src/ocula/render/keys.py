"""What a colour bar shows."""

from dataclasses import dataclass

from ocula.render.script import Term
from ocula.state.layers import Range


@dataclass(frozen=True)
class Key:
    title: str
    colors: Term
    range: Range
    is_log: bool
