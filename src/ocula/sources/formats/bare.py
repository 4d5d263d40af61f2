"""How an array with no named axes is read: as z, y, x, with time before and components after."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ocula.sources.geometry import stepped
from ocula.sources.grid import Grid

VALUES = "values"


@dataclass(frozen=True)
class Axes:
    shape: tuple[int, int, int]
    steps: int
    components: int

    @classmethod
    def of(cls, shape: tuple[int, ...]) -> "Axes":
        sizes = list(shape)
        while len(sizes) > 3 and 1 in (sizes[0], sizes[-1]):
            sizes.pop(0 if sizes[0] == 1 else -1)
        components = sizes.pop() if len(sizes) > 3 and sizes[-1] <= 3 else 1
        if not 2 <= len(sizes) <= 4:
            raise ValueError(f"its shape is {shape}, and an image or volume is needed")
        steps, nz, ny, nx = [1, 1, *sizes][-4:]
        return cls((nx, ny, nz), steps, components)

    def grid(self, spacing: tuple[float, ...] = (1, 1, 1)) -> Grid:
        dx, dy, dz = spacing
        return stepped(self.shape, [[dx, 0, 0], [0, dy, 0], [0, 0, dz]])

    def index(self, stored: tuple[int, ...], time: int, window: Sequence[Any]) -> tuple[Any, ...]:
        """What picks a window in z, y, x out of the array, whose axes of length 1 go."""
        along = [time, *window, slice(None)]
        sizes = self.steps, *self.shape[::-1], self.components
        parts = iter(part for part, size in zip(along, sizes, strict=True) if size > 1)
        return tuple(next(parts) if size > 1 else 0 for size in stored)

    def notes(self, name: str) -> tuple[str, ...]:
        if self.steps == self.components == 1:
            return ()
        order = "time, " * (self.steps > 1) + "z, y, x" + ", component" * (self.components > 1)
        return (f"The axes of {name} are taken to be {order}.",)
