"""One selection's values in memory, with where they lie."""

from calendar import month_name
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.climate.areas import Area
from ocula.analysis.derived.fields import UNNAMED as UNNAMED
from ocula.analysis.derived.fields import DerivedField, mark_of, stored
from ocula.analysis.summary import Summary, label_counts, looks_like_labels, summarize
from ocula.errors import OculaError, Refusal
from ocula.sources.base import Field, Source
from ocula.sources.grid import Grid
from ocula.sources.meter import Meter
from ocula.sources.reader import Reader
from ocula.sources.subsets import Subset
from ocula.state.layers import AXES, Selection
from ocula.state.reads import Read
from ocula.wording import dimensions, listing

if TYPE_CHECKING:
    import pyvista as pv

_CHEAP_SAMPLES = 2**26


@dataclass(frozen=True)
class Planned:
    read: Read
    grid: Grid
    fetch: Callable[[], NDArray[Any]]


def index_ranges(region: Sequence[tuple[int, int]]) -> str:
    return listing(f"{a} {start}–{stop - 1}" for a, (start, stop) in zip(AXES, region, strict=True))


class Block:
    """Nothing is read or computed until it is asked for."""

    def __init__(
        self,
        source: Source,
        field: Field,
        selection: Selection,
        mesh_units: str = "",
        planned: Planned | None = None,
    ) -> None:
        self._mesh_units = mesh_units
        self.source: Source = Subset(source, selection.blocks) if selection.blocks else source
        self.field = field
        self.selection = selection
        self._planned = planned
        self.read = read = planned.read if planned else None
        """None where the selection is read as it is."""
        region = read.part if read and read.part and read.across is None else selection.region
        self.extent: Grid | None = (
            field.grid.cropped(region) if field.grid and region else field.grid
        )
        """What the values stand for, at full resolution."""
        self.grid = planned.grid if planned else self.extent
        """Where the values lie."""

    @property
    def outline(self) -> "Block":
        """The selection itself, however little of it is read: for its geometry alone."""
        return Block(self.source, self.field, self.selection) if self.read else self

    @property
    def is_held(self) -> bool:
        return "stored" in vars(self)

    @property
    def caveat(self) -> str:
        """How the values fall short of the selection; empty where they do not."""
        if not (self.read and self.grid and self.extent):
            return ""
        shapes = f"{dimensions(self.grid.shape)} samples of {dimensions(self.extent.shape)}"
        parts = [f"a coarse level ({shapes})"] * self.read.is_coarse
        parts += [f"only the part {index_ranges(self.read.part)}"] if self.read.part else []
        return " and ".join(parts)

    @property
    def bytes(self) -> int:
        samples = self.grid.samples if self.grid else self.field.samples
        return samples * self.field.sample_bytes

    @property
    def name(self) -> str:
        """What `values` are: the field, or a vector's magnitude or component."""
        component = self.selection.component
        if component is not None:
            return f"{self.field.name} {'xyz'[component] if component < 3 else component}"
        return self.field.name + (" magnitude" if self.field.components > 1 else "")

    @property
    def short_name(self) -> str:
        """For people: an array with no name of its own is called by what it is."""
        is_alone = len(stored(self.source.describe().fields)) == 1
        is_unnamed = is_alone and self.name.lower().strip("_") in UNNAMED
        if is_unnamed:
            return "intensity" if self.is_scan else "value"
        units = f" in {self.field.units}"
        is_converted = self.field.units and self.field.name.endswith(units)
        return self.name.replace(units, "") + units if is_converted else self.name

    @property
    def caption(self) -> str:
        name = self.short_name
        if self.field.long_name:
            name = self.name.replace(self.field.name, self.field.long_name, 1)
        return name + (f" ({self.field.units})" if self.field.units else "")

    @property
    def mark(self) -> str:
        """Tells apart derived fields that have had one name."""
        return mark_of(self.field)

    @property
    def period(self) -> str:
        """What a statistic over time stands for, at whichever step it is looked at."""
        return self.field.period if isinstance(self.field, DerivedField) else ""

    @property
    def time_label(self) -> str:
        label = self.period or self.source.describe().time_label(self.selection.time)
        is_monthly = isinstance(self.field, DerivedField) and self.field.by_month
        return month_name[int(label.split("-")[1][:2])] if is_monthly and not self.period else label

    @property
    def is_scan(self) -> bool:
        """An image of something, which people expect in grey, rather than a computed field."""
        if self.grid is None or self.field.components > 1 or self.grid.frame == "geographic":
            return False
        like = self.field.like if isinstance(self.field, DerivedField) else self.field
        if like is None:
            return False
        is_whole = np.dtype(like.dtype).kind in "iu"
        return is_whole or bool(self.grid.frame) or self.source.describe().format == "MRC"

    @cached_property
    def stored(self) -> NDArray[Any]:
        """The values as read, with all their components."""
        if self._planned:
            return self._planned.fetch()
        return self.source.read(self.field.name, self.selection.time, self.selection.region)

    @cached_property
    def values(self) -> NDArray[Any]:
        """One number a sample; NaN where a mesh's sample lies outside its crop."""
        values = self.scalars
        if (box := self.selection.box) and self.grid:
            return np.where(Area(*box[0], *box[1]).holds(self.grid), values, np.nan)
        if self.selection.box:
            mesh = self.mesh if self.field.location == "point" else self.mesh.cell_centers()
            low, high = np.transpose(self.selection.box)
            inside = ((mesh.points >= low) & (mesh.points <= high)).all(axis=1)
            return np.where(inside, values, np.nan)
        return values

    @cached_property
    def scalars(self) -> NDArray[Any]:
        if self.field.components == 1:
            return self.stored
        if self.selection.component is not None:
            return np.ascontiguousarray(self.stored[..., self.selection.component])
        return np.asarray(np.linalg.norm(self.stored, axis=-1))

    @cached_property
    def mesh(self) -> "pv.DataSet":
        return self.source.mesh(self.selection.time)

    @cached_property
    def summary(self) -> Summary:
        return summarize(self.values)

    @cached_property
    def is_labels(self) -> bool:
        if self.field.role != "value" or self.field.components > 1 or self.grid is None:
            return self.field.role == "labels"
        if self.field.units or np.dtype(self.field.dtype).kind == "f":
            return False
        # A crop of a scan can be as plain as a label map, so the whole is judged if that is cheap.
        if self.selection.region and not self.read and self.field.samples < _CHEAP_SAMPLES:
            with suppress(OculaError):
                return looks_like_labels(self.source.read(self.field.name, self.selection.time))
        if self.read and self.read.stride[0] > 1 and isinstance(self.source, Reader):
            with suppress(OculaError):
                return looks_like_labels(self._some_rows(self.source, self.read))
        return looks_like_labels(self.values)

    def _some_rows(self, source: Reader, read: Read) -> NDArray[Any]:
        """Labels are known by their neighbours along x, which a stride parts."""
        nx, ny, nz = (stop - start for start, stop in read.window)
        rows = max(min(prod(read.shape) // 2, 2**20) // nx, 1)
        planes = min(nz, rows, 8)
        stride = 1, -(-ny * planes // rows), -(-nz // planes)
        return source.sample(self.field.name, self.selection.time, read.window, stride, Meter())

    @cached_property
    def labels(self) -> dict[int, int]:
        """The number of samples of each label present; zero is the background."""
        return label_counts(self.values)

    @property
    def flat_axis(self) -> int | None:
        """The axis along which a 2-D field has no extent."""
        if self.extent is None:
            sides = self.bounds[1] - self.bounds[0]
            return int(sides.argmin()) if sides.min() == 0 else None
        is_solid = self.grid and self.read and self.read.across is None
        shape = self.grid.shape if self.grid and is_solid else self.extent.shape
        return None if min(shape) > 1 else 2 - shape[::-1].index(1)

    @cached_property
    def bounds(self) -> NDArray[np.float64]:
        """The lowest and the highest world corner."""
        if self.extent:
            corners = self.extent.corners
            return np.array([corners.min(axis=0), corners.max(axis=0)])
        return np.array(self.selection.box or self.mesh.bounds, dtype=float).reshape(3, 2).T

    @property
    def center(self) -> NDArray[np.float64]:
        return np.asarray(self.bounds.mean(axis=0))

    @property
    def diagonal(self) -> float:
        return float(np.linalg.norm(self.bounds[1] - self.bounds[0])) or 1.0

    @property
    def length_units(self) -> str:
        """The unit of distance, where all axes share one."""
        if self.extent is None:
            return self._mesh_units or self.source.describe().length_units
        units = {u for u, n in zip(self.extent.units, self.extent.shape, strict=True) if n > 1}
        return units.pop() if len(units) == 1 else ""


class Unreadable(Block):
    """Of which no read fits the budget: it has a place and a name, and its values are refused."""

    def __init__(self, source: Source, field: Field, data: Selection, refusal: Refusal) -> None:
        super().__init__(source, field, data)
        self._refusal = refusal

    @cached_property
    def stored(self) -> NDArray[Any]:
        raise self._refusal


class Pending(Block):
    """A selection that is not read as a whole yet, and will be if its values are looked at."""

    def __init__(self, seen: Block, read: Callable[[], Block]) -> None:
        """`seen` is the little that is known of it so far."""
        super().__init__(seen.source, seen.field, seen.selection)
        self._seen, self._read = seen, read

    @cached_property
    def _whole(self) -> Block:
        whole = self._read()
        self.read, self.grid, self.extent = whole.read, whole.grid, whole.extent
        return whole

    @cached_property
    def stored(self) -> NDArray[Any]:
        return self._whole.stored

    @cached_property
    def summary(self) -> Summary:
        return self._whole.summary

    @cached_property
    def is_labels(self) -> bool:
        return self._seen.is_labels
