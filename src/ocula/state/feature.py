"""What a name comes to in some data."""

from ocula.state.base import Color, Document
from ocula.state.layers import Pieces, Range, Vector


class Shape(Document):
    """What lies at one value of a field, within a range of values, or under a label."""

    value: float | None = None
    range: Range | None = None
    pieces: Pieces | None = None


class Name(Shape):
    """The user's word for a shape. With no value and no range, it takes the word back."""

    name: str
    field: str
    component: int | None = None


BY_SIGHT = "a vision model"


class Feature(Shape):
    evidence: str
    """Whose word it is that this is the thing named."""
    reason: str
    """Why it has this value."""
    part_of: str = ""
    """What is drawn, where the thing is only some of it."""
    color: Color | None = None
    doubt: str = ""
    bearings: tuple[Vector, Vector] | None = None
    """The way up and the way forward, where the anatomy shows them and the file does not."""
