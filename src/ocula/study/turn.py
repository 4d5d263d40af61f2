"""One request and its answer."""

import base64
import html
from dataclasses import dataclass, field
from typing import Any

from ocula.engine.draft import Status


@dataclass(frozen=True)
class Turn:
    request: str
    status: Status
    """`done` promises that the whole request was carried out. `partial` applied what was
    understood; `unclear` and `failed` changed nothing."""
    reply: str
    unused: list[str] = field(default_factory=list)
    """The words that were not carried out."""
    warnings: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    actions: list[dict[str, Any]] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    seconds: float = 0
    tokens: int = 0
    reasoning: list[dict[str, Any]] = field(default_factory=list)
    """Each call to a model, plan and attempt at code, in order."""
    _png: bytes | None = field(default=None, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name[0] != "_"}

    def _repr_html_(self) -> str:
        text = html.escape("\n".join([self.reply, *(f"Warning: {one}" for one in self.warnings)]))
        image = f'<img src="{data_url(self._png)}" style="max-width:100%">' if self._png else ""
        return f'{image}<p style="white-space:pre-wrap"><b>{self.status}</b> {text}</p>'


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
