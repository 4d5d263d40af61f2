"""Which values of which data a layer draws."""

from ocula.state.base import Document

Range = tuple[float, float]


class Selection(Document):
    """One field of one source, at one time step, within one region."""

    source: str
    field: str
    component: int | None = None
    """Of a vector field; None is its magnitude."""
    time: int = 0
    region: tuple[tuple[int, int], tuple[int, int], tuple[int, int]] | None = None
    """A grid's crop: half-open index ranges in x, y, z order."""
    box: tuple[Range, Range, Range] | None = None
    """A mesh's crop, in world coordinates."""
