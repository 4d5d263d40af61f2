"""A deformed shape."""

from ocula.state.base import Document


class Warp(Document):
    """Each point is drawn at its place plus `factor` times a vector field's value there."""

    field: str
    factor: float
    outline: bool = False
    """Whether the edges of the undeformed shape are drawn too."""
