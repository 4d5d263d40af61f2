"""How much of large data a scene may read, and what the planner chose to read of it."""

from ocula.state.base import Document
from ocula.state.selection import Region, Selection


class Budget(Document):
    """What the user asked of the planner."""

    transfer: int | None = None
    """Most decoded bytes in one view's read; None follows the machine."""
    level: int | None = None
    """The one resolution to read at, 0 being the full; None is the finest that fits."""
    may_exceed: bool = False
    """Whether reading at that level may take more than `transfer`."""
    around: tuple[float, float, float] | None = None
    """The world position to keep when only a part fits; None is the middle."""
    waits: bool = False
    """Whether a slow read is waited for."""

    @property
    def usual(self) -> "Budget":
        """Without what was asked for one place."""
        return Budget(transfer=self.transfer, waits=self.waits)


class Read(Document):
    """The samples that stand for a selection."""

    data: Selection
    level: int
    window: Region
    """In that level's own indices."""
    stride: tuple[int, int, int] = (1, 1, 1)
    part: Region | None = None
    """The indices of the full grid that it covers, where that is not all of the selection."""
    across: int | None = None
    """The axis along which it is a slab, read for slices alone."""
    steps: tuple[int, ...] = ()
    """The time steps of an animation, where it is read for one."""

    @property
    def is_coarse(self) -> bool:
        return self.level > 0 or self.stride != (1, 1, 1)

    @property
    def shape(self) -> tuple[int, int, int]:
        nx, ny, nz = (
            len(range(*ends, n)) for ends, n in zip(self.window, self.stride, strict=True)
        )
        return nx, ny, nz

    @property
    def frames(self) -> tuple["Read", ...]:
        """Itself, at each of its time steps."""
        frames = (self.but(data=self.data.but(time=step), steps=()) for step in self.steps)
        return tuple(frames) or (self,)

    def is_of(self, data: Selection) -> bool:
        return self.data == data.stored

    def holds(self, axis: int, index: int) -> bool:
        """Whether a slice of the full grid can be drawn from it."""
        if self.part is None:
            return True
        flat = [own for own, count in enumerate(self.shape) if count == 1]
        is_along = self.across == axis or (self.across is None and flat in ([], [axis]))
        return is_along and index in range(*self.part[axis])
