"""Which values of which data a layer draws."""

from ocula.state.base import Document

Range = tuple[float, float]
Region = tuple[tuple[int, int], tuple[int, int], tuple[int, int]]


class Selection(Document):
    """One field of one source, at one time step, within one region."""

    source: str
    field: str
    component: int | None = None
    """Of a vector field; None is its magnitude."""
    time: int = 0
    region: Region | None = None
    """A grid's crop: half-open index ranges in x, y, z order."""
    box: tuple[Range, Range, Range] | None = None
    """A mesh's crop, in world coordinates."""
    blocks: tuple[str, ...] = ()
    """Some of a mesh's blocks, or of its patches; without any, all of its blocks."""

    @property
    def stored(self) -> "Selection":
        """With all its components, as it is read."""
        return self if self.component is None else self.but(component=None)
