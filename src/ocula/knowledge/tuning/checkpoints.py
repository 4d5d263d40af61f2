"""A run's weights and optimizer, in one safetensors file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ocula.errors import OculaError
from ocula.sources.atomic import write_whole

VERSION = 1


@dataclass(frozen=True)
class Checkpoint:
    step: int
    """How many are done."""
    arrays: dict[str, NDArray[Any]]
    """By `weight/NAME`, and for Adam `exp_avg/NAME` and `exp_avg_sq/NAME`."""


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    write_whole(
        path, save(checkpoint.arrays, {"version": str(VERSION), "step": str(checkpoint.step)})
    )


def read_checkpoint(path: Path) -> Checkpoint:
    try:
        with safe_open(path, "np") as file:
            facts = file.metadata() or {}
            if int(facts["version"]) > VERSION:
                raise OculaError(f"{path} is from a newer Ocula; upgrade, or delete it.")
            return Checkpoint(
                int(facts["step"]), {n: file.get_tensor(n) for n in list(file.keys())}
            )
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise OculaError(f"{path} is damaged; delete it to start that run again.") from error
