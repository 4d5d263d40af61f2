"""What a scene and a figure have in common."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MM_PER_INCH = 25.4


class Document(BaseModel):
    """Frozen, JSON-safe data that refuses unknown fields."""

    # Schemas are built on first use: a command touches few of them, and start-up time counts.
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        allow_inf_nan=False,
        protected_namespaces=(),
        json_schema_serialization_defaults_required=True,
    )

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return type(self)(**{**dict(self), **changes})


def _hex_color(color: str) -> str:
    if re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        return color.lower()
    from ocula.state.colors import COLOR_NAMES, to_hex

    name = color.lower().replace(" ", "")
    if name in COLOR_NAMES or re.fullmatch(r"#[0-9a-f]{3}", name):
        return to_hex(name)
    raise ValueError(f"{color!r} is not a colour; give a CSS name such as ivory, or #rrggbb")


Color = Annotated[str, AfterValidator(_hex_color)]
"""Given as a CSS name or in hex; stored as `#rrggbb`."""

Opacity = Annotated[float, Field(ge=0, le=1)]


class Page(Document):
    """The size of the saved picture, in the unit that the user asked for."""

    width: float = Field(gt=0)
    height: float = Field(gt=0)
    unit: Literal["px", "mm"]
    dpi: int = Field(gt=0)

    @property
    def pixels(self) -> tuple[int, int]:
        scale = 1 if self.unit == "px" else self.dpi / MM_PER_INCH
        return round(self.width * scale), round(self.height * scale)

    @property
    def millimetres(self) -> tuple[float, float]:
        scale = 1 if self.unit == "mm" else MM_PER_INCH / self.dpi
        return self.width * scale, self.height * scale


class State(Document):
    """Everything needed to draw one picture, given its data."""

    revision: int = 0
    title: str | None = None
    background: Color = "#ffffff"
    page: Page

    @property
    def is_drawn(self) -> bool:
        raise NotImplementedError

    def looks_like(self, other: "State") -> bool:
        return dict(self, revision=0) == dict(other, revision=0)
