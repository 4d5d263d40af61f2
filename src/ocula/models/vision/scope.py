"""The pictures that an adapter speaks for. A small model that is tuned on frogs sees a frog in any
surface, so all that is unlike its training is left to the plain model."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FILE = "scope.safetensors"


@dataclass(frozen=True)
class Scope:
    gists: NDArray[np.float32]
    """Of each picture that was trained on."""

    @classmethod
    def of(cls, pictures: Iterable[Any]) -> "Scope":
        """From the vision encoder's features of each."""
        return cls(np.array([_gist(features) for features in pictures]))

    @classmethod
    def read(cls, adapter: Path) -> "Scope":
        from safetensors.numpy import load_file

        return cls(load_file(adapter / _FILE)["gists"])

    def write(self, adapter: Path) -> None:
        from safetensors.numpy import save_file

        save_file({"gists": self.gists}, adapter / _FILE)

    def covers(self, features: Any) -> bool:
        """Whether it is as near to one of them as the loneliest of them is to another."""
        among = self.gists @ self.gists.T
        np.fill_diagonal(among, -1)
        return bool((self.gists @ _gist(features)).max() >= among.max(axis=1).min())


def _gist(features: Any) -> NDArray[np.float32]:
    mean = np.asarray(features, np.float32).mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))
