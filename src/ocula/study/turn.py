"""One request and its answer."""

import base64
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
    _gif: bytes | None = field(default=None, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name[0] != "_"}

    def _repr_html_(self) -> str:
        from ocula.study import inline

        picture = inline.image(self._gif or self._png, self.request)
        return picture + inline.line(self.status, self.reply) + inline.warnings(self.warnings)


def data_url(picture: bytes) -> str:
    kind = "gif" if picture.startswith(b"GIF") else "png"
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
