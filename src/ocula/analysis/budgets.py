"""The limits on a read: those that were given, those that suit the machine, and a source's pace."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from math import inf
from pathlib import Path

from ocula.settings import Settings
from ocula.wording import byte_size, number

PATIENCE = 30.0
"""Seconds after which a remote read gives way to a smaller one."""
MOST_FACE = 4096**2
"""Samples in a planned slice or image, each of which takes about 120 bytes to draw."""
MOST_FRAMES = 720
GLANCE_BYTES = 2**22
"""The most in a first, coarse look."""
_REMOTE_BYTES = 2**24, 2**28


def memory_of(settings: Settings) -> int:
    """By default a quarter of the machine's, since drawing takes a multiple of the data."""
    return settings.memory if "memory" in settings.model_fields_set else _installed() // 4


def usual_transfer(memory: float) -> int:
    """For remote data, where no budget is given."""
    least, most = _REMOTE_BYTES
    return min(max(int(memory) // 32, least), most)


@cache
def _installed() -> int:
    import psutil

    total: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # A container may have less than its host.
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def budget_size(count: float) -> str:
    """In the units in which it was most likely given."""
    if count % 1000 or not count % 2**20:
        return byte_size(count)
    power = min((len(str(int(count))) - 1) // 3, 4)
    return f"{number(count / 1000**power)} {' kMGT'[power]}B"


@dataclass
class Pace:
    """What a source's reads have shown of its speed."""

    latency: float | None = None
    rate: float = inf
    """Decoded bytes a second."""
    cap: float = inf
    """Below a read that was given up."""
    lapse: str = ""
    """What became of that read."""

    @property
    def most(self) -> float:
        """The largest read worth starting."""
        return min(self.cap, self.rate * PATIENCE)

    @property
    def why(self) -> str:
        if self.cap <= self.rate * PATIENCE:
            return self.lapse
        return f"the server gives about {byte_size(self.rate)} a second"

    def observe(self, cost: int, seconds: float, latency: float | None) -> None:
        if latency is not None:
            self.latency = min(latency, self.latency or inf)
        # A quick read is all latency, and says nothing of a larger one.
        flowing = seconds - (self.latency or 0)
        self.rate = cost / flowing if flowing > PATIENCE / 30 else inf

    def back_off(self, cost: int, lapse: str) -> None:
        self.cap, self.lapse = cost / 4, lapse

    def forgive(self) -> None:
        self.cap = inf
