"""What passes between the server and a worker: pickles, each after its length."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ocula.server.places import Places
from ocula.settings import Settings
from ocula.sources.fence import Fence

if TYPE_CHECKING:
    from ocula.server.workers.desk import Desk

HEAD = 8
Work = Callable[["Desk"], Any]
Signal = Literal["ready", "started", "event", "result", "error", "stopped"]


@dataclass(frozen=True)
class Context:
    settings: Settings
    places: Places
    fence: Fence
    urls: tuple[str, ...] = ()
    """Those that were typed with a password, which no journal has."""


def packed(message: object) -> bytes:
    body = pickle.dumps(message)
    return len(body).to_bytes(HEAD) + body
