"""What a policy is shown before each step, and the interface that both policies have."""

from dataclasses import dataclass
from io import BytesIO
from typing import Protocol

import numpy as np
from PIL import Image

from ocula.explore.moves.base import Move
from ocula.explore.notebook import Notebook
from ocula.state.scene import Scene

_SHADES = 32
_FULL_ENOUGH = 0.3


@dataclass(frozen=True)
class Observation:
    scene: Scene
    notebook: Notebook
    """Statistics, materials, what stands out, and each step with its picture."""
    moves: list[Move]
    """Those whose preconditions hold."""
    transfer: float
    """The most bytes in one read."""


@dataclass(frozen=True)
class Choice:
    move: Move
    why: str


class Policy(Protocol):
    name: str

    def choose(self, observation: Observation) -> Choice | None:
        """None stops."""

    def sum_up(self, observation: Observation) -> str:
        """What it would add to the measurements."""


def information(png: bytes) -> float:
    """The entropy of the shades that are drawn, less for a picture that is mostly background."""
    shades = np.asarray(Image.open(BytesIO(png)).convert("L"))
    drawn = shades[shades != shades[0, 0]]
    shares = np.bincount(drawn // (256 // _SHADES)) / max(drawn.size, 1)
    shares = shares[shares > 0]
    entropy = -(shares * np.log2(shares)).sum() / np.log2(_SHADES)
    return float(entropy * min(drawn.size / shades.size / _FULL_ENOUGH, 1))
