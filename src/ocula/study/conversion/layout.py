"""Which images a conversion writes, with their channels, levels, chunks and tiles."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

import numpy as np

from ocula.errors import OculaError
from ocula.sources import Field, Grid, Region, Source
from ocula.sources.grid import Shape
from ocula.wording import listing

CHUNK_BYTES = 2**18
"""Small enough that a view within a few megabytes has a choice of levels."""
_COARSEST_SIDE = 32
_LABEL_WORDS = re.compile(r"(?<![a-z])(labels?|d?seg|segmentation|mask)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Image:
    """The store's own image, or one of its label images."""

    path: str
    grid: Grid
    fields: tuple[Field, ...]
    discrete: tuple[bool, ...]
    """For each field: whether its values are names, which must not be averaged."""
    steps: int
    halvings: tuple[Shape, ...]
    """From each level to the next, 1 or 2 along each axis."""

    @property
    def dtype(self) -> str:
        return str(np.result_type(*(field.dtype for field in self.fields)).name)

    @property
    def channels(self) -> int:
        return sum(field.components for field in self.fields)

    @property
    def levels(self) -> int:
        return len(self.halvings) + 1

    def factors(self, level: int) -> Shape:
        x, y, z = (prod(step[axis] for step in self.halvings[:level]) for axis in range(3))
        return x, y, z

    def shape(self, level: int) -> Shape:
        x, y, z = (-(-n // f) for n, f in zip(self.grid.shape, self.factors(level), strict=True))
        return x, y, z

    def leading(self, time: int, channel: int) -> tuple[int, ...]:
        """What goes before z, y and x. An axis of time or of channels needs more than one."""
        return (time,) * (self.steps > 1) + (channel,) * (self.channels > 1)


def choose_images(
    source: Source, names: Sequence[str], as_labels: bool
) -> tuple[list[Image], list[str]]:
    """With notes. The fields on the first one's grid are channels, and labels lie beside them."""
    description = source.describe()
    known = {field.name: field for field in description.fields}
    if unknown := [name for name in names if name not in known]:
        raise OculaError(
            f"{description.name} has no field {unknown[0]!r}; it has {listing(known)}."
        )
    fields = [known[name] for name in dict.fromkeys(names or known)]
    fields = [replace(field, role="labels") if as_labels else field for field in fields]
    labels = [f for f in fields if f.role == "labels" and np.dtype(f.dtype).kind in "iu" and f.grid]
    values = [field for field in fields if field not in labels] or [labels.pop(0)]
    if (grid := values[0].grid) is None:
        raise OculaError(f"{description.name} is a mesh, and only a volume on a grid is converted.")
    channels = tuple(field for field in values if field.grid == grid)
    discrete = tuple(_is_called_labels(field, description.name) for field in channels)
    images = [Image("", grid, channels, discrete, len(description.times), _halvings(grid))]
    for place, field in enumerate(labels):
        name = re.sub(r"[^\w-]+", "_", field.name, flags=re.ASCII)[:60].strip("_") or "labels"
        is_taken = any(image.path.lower() == f"labels/{name}".lower() for image in images)
        path, own = f"labels/{name}" + f"_{place}" * is_taken, field.grid or grid
        images.append(replace(images[0], path=path, grid=own, fields=(field,), discrete=(True,)))
    notes = []
    if others := [field.name for field in values if field not in channels]:
        notes.append(f"Left out, as they lie on other grids: {listing(others)}. Use --field.")
    if len({field.dtype for field in channels}) > 1:
        notes.append(f"The channels share one type, {images[0].dtype}.")
    if grid.coordinates or grid.axes != Grid.axes:
        notes.append(
            "OME-Zarr 0.5 cannot state a flip, a rotation or uneven steps. Ocula keeps them; "
            "other programs will show an upright, even grid."
        )
    if grid.places:
        notes.append(
            "OME-Zarr 0.5 cannot state a curvilinear grid's longitudes and latitudes. The copy has "
            "only its rows and columns, so draw maps from the original."
        )
    return images, notes


def _is_called_labels(field: Field, volume: str) -> bool:
    is_named = _LABEL_WORDS.search(f"{volume} {field.name}") and "int" in field.dtype
    return field.role == "labels" or bool(is_named and field.role == "value")


def _halvings(grid: Grid) -> tuple[Shape, ...]:
    """An axis whose samples are already far apart waits for the others, if its unit is theirs."""
    shape, spacing, steps = np.array(grid.shape), np.array(grid.spacing), list[Shape]()
    while shape.max() > (_COARSEST_SIDE if steps else 1):
        halved = shape > 1
        if len({unit for unit, used in zip(grid.units, halved, strict=True) if used}) == 1:
            is_long = shape == shape.max()
            halved &= (spacing < 2 * spacing[halved].min()) | is_long
        x, y, z = (1 + halved).tolist()
        steps.append((x, y, z))
        shape, spacing = -(-shape // steps[-1]), spacing * steps[-1]
    return tuple(steps)


def grown(box: Shape, limit: Shape, samples: int, exact: bool = True) -> Shape:
    """A box doubled along its shortest side, while it is within a limit and a count of samples.

    Unless `exact`, a side may pass the limit, and so stays a multiple of what it was.
    """
    sides = list(box)
    while short := [axis for axis in range(3) if sides[axis] < limit[axis]]:
        axis = min(short, key=sides.__getitem__)
        side = min(2 * sides[axis], limit[axis]) if exact else 2 * sides[axis]
        if prod(sides) // sides[axis] * side > samples:
            break
        sides[axis] = side
    return sides[0], sides[1], sides[2]


def tiles(region: Region, tile: Shape) -> Iterator[Region]:
    x, y, z = (
        [(first, min(first + side, stop)) for first in range(start, stop, side)]
        for (start, stop), side in zip(region, tile, strict=True)
    )
    return ((i, j, k) for k, j, i in product(z, y, x))
