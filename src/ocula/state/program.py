"""Code that a model wrote. A state carries it, so that a study replays with no model."""

from pydantic import Field

from ocula.state.base import Document

LONGEST_CODE = 40_000

Constant = bool | int | float | str
Parameters = dict[str, Constant | tuple[Constant, ...]]


class Program(Document):
    code: str = Field(min_length=1, max_length=LONGEST_CODE)
    parameters: Parameters = Field(default_factory=dict)
    """What a small change can set without touching the code."""
    plan: tuple[str, ...] = ()
    """What it does, in words; for a figure, its data steps and then its plot."""
    plugin: str | None = Field(default=None, pattern=r"^[\w.-]+$")
    """The package that it came from, where no model wrote it."""
