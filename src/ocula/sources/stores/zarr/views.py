"""Which part of a Zarr array is one field at one level."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.sources.base import Field, Level
from ocula.sources.grid import Grid, Region
from ocula.sources.packing import Packing
from ocula.sources.stores.transport.crew import Crew
from ocula.sources.stores.zarr.array import Array


@dataclass(frozen=True)
class View:
    """Dimensions are given by their positions in the array."""

    array: Array
    grid: Grid
    space: tuple[int | None, ...]
    """x, y and z."""
    time: int | None = None
    steps: tuple[int, ...] = ()
    """The index of each time step, where these are not stored in order."""
    fixed: dict[int, int] = field(default_factory=dict)
    """The index along each further dimension, or the first of a vector's; otherwise 0."""
    vector: int | None = None
    components: int = 1
    descending: tuple[bool, ...] = (False, False, False)
    """Along x, y and z: whether the grid runs against the array."""
    packing: Packing = field(default_factory=Packing)

    @property
    def level(self) -> Level:
        x, y, z = (1 if place is None else self.array.chunk[place] for place in self.space)
        return Level(self.grid, (x, y, z))

    def window(self, region: Region, time: int = 0) -> list[range]:
        shape = self.array.shape
        starts = [self.fixed.get(place, 0) for place in range(len(shape))]
        if self.time is not None and shape[self.time] > 1:
            starts[self.time] = self.steps[time] if self.steps else time
        window = [range(start, start + 1) for start in starts]
        if self.vector is not None:
            window[self.vector] = range(starts[self.vector], starts[self.vector] + self.components)
        for place, (start, stop), descends in zip(self.space, region, self.descending, strict=True):
            if place is not None:
                size = shape[place]
                window[place] = range(size - stop, size - start) if descends else range(start, stop)
        return window

    def read(self, values: NDArray[Any], region: Region, time: int, crew: Crew) -> None:
        """`values` is indexed z, y, x, component; it is filled as seen in the array's own order."""
        places = [*self.space[::-1], self.vector]
        ways = [slice(None, None, -1 if descends else 1) for descends in self.descending[::-1]]
        kept = [
            0 if p is None else way for p, way in zip(places, [*ways, slice(None)], strict=True)
        ]
        present = [place for place in places if place is not None]
        others = [place for place in range(len(self.array.shape)) if place not in present]
        target = np.expand_dims(values[tuple(kept)].transpose(np.argsort(present)), others)
        self.array.read(self.window(region, time), target, crew, self.packing.unpack)


@dataclass
class Contents:
    """What a convention makes of a store."""

    fields: list[tuple[Field, tuple[View, ...]]] = field(default_factory=list)
    """Each with its levels, finest first."""
    clock: dict[str, Any] = field(default_factory=dict)
    """A description's times and their labels."""
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
