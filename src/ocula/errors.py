"""The failures that users see: a message that names the cause, and no traceback."""

import os
from collections.abc import Callable
from pathlib import Path


class OculaError(Exception):
    """Something could not be done; the message says why and, where it can, what to do."""


class Refusal(OculaError):
    """An action's precondition does not hold; the message says what would work."""


class Unsupported(Refusal):
    """Nothing is wrong with the request, but no action can carry it out."""


class Undecided(Refusal):
    """The evidence does not settle what was meant; the message asks, and the files show why."""

    def __init__(
        self, message: str, files: dict[str, Callable[[Path], Path]], is_final: bool = True
    ) -> None:
        super().__init__(message)
        self.files = files
        self.is_final = is_final
        """Whether only the user can decide: a model would have to guess."""


def cause_of(error: Exception) -> str:
    """In words for the user. Under `OCULA_DEBUG`, an unforeseen error is raised instead."""
    if isinstance(error, OculaError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    if os.environ.get("OCULA_DEBUG"):
        raise error
    return (
        f"Ocula met a fault of its own ({type(error).__name__}: {error}). Finished turns are "
        "kept; OCULA_DEBUG=1 shows the details."
    )
