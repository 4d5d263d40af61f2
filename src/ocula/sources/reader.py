"""What all local formats share: checks, limits, plain errors and one time step held in memory."""

import logging
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property
from math import prod
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ocula.errors import OculaError
from ocula.sources import fence
from ocula.sources.base import Cost, Description, Field, Level, chunk_cost
from ocula.sources.fingerprints import fingerprint
from ocula.sources.grid import Grid, Region, Shape
from ocula.sources.labels import find_label_table, read_label_table
from ocula.sources.meter import Meter
from ocula.sources.names import stem_of
from ocula.sources.samples import sample_note
from ocula.sources.tiles import TileReader, gather
from ocula.wording import byte_size, listing, plural

if TYPE_CHECKING:
    import pyvista as pv

NO_SPACING = "The file gives no spacing, so samples are taken to be 1 apart."
MOST_STEPS = 10**6
INTENSITY = "intensity"
"""The name of a scan's one field, where its format has no names."""
_LARGE = 2**26
"""A region of a field with more bytes than this is read by itself."""


class Reader(ABC):
    """A `Source` for a local file. A format supplies `_describe` and `_load`, and reports a fault
    in the file by raising any exception whose message is the cause."""

    format: ClassVar[str]
    is_remote = False
    may_be_empty = False
    """As a file is that only marks a folder."""
    is_a_copy = False
    """Of a remote file, in the cache, where a script could not count on finding it."""

    def __init__(self, path: Path, memory: int) -> None:
        self.path = fence.admit(path)
        self.memory = memory
        self._files = [path]
        self._held: dict[str, NDArray[Any]] = {}
        self._held_time = 0
        self._lock = Lock()

    @abstractmethod
    def _describe(self) -> Description: ...

    @abstractmethod
    def _load(self, field: Field, time: int) -> NDArray[Any]:
        """All of a field's values in z, y, x, component order, in any shape of the right size."""

    def _chunk(self, field: Field) -> Shape | None:
        """The least that `_tiles` can decode; None where a field is read only whole."""
        return None

    def _tiles(self, field: Field, time: int) -> AbstractContextManager[TileReader]:
        """The open file, as a function from a small window to its values."""
        raise NotImplementedError

    def _mesh(self, time: int) -> "pv.DataSet":
        raise OculaError(f"{self.path.name} is a volume on a grid, not a mesh.")

    def _pyvista_file(self, field: Field, time: int) -> Path | None:
        return None

    @property
    def files(self) -> tuple[Path, ...]:
        self.describe()
        return tuple(dict.fromkeys(self._files))

    def standing_for(self, original: Path) -> Self:
        """As a copy of a file in another format."""
        self.describe()
        self._files, self.is_a_copy = [original], True
        return self

    def describe(self) -> Description:
        return self._description

    def fingerprint(self) -> str:
        return fingerprint(self.files)

    def levels(self, field: str) -> tuple[Level, ...]:
        found = self._field(field)
        return (Level(found.grid, self._chunk(found) or found.grid.shape),) if found.grid else ()

    def cost(self, field: str, region: Region | None = None, level: int = 0) -> Cost:
        found = self._field(field)
        if found.grid is None:
            return Cost(found.samples * found.sample_bytes, 1)
        chunk = self.levels(field)[0].chunk
        return chunk_cost(region or found.grid.whole, chunk, found.sample_bytes)

    def read(
        self,
        field: str,
        time: int = 0,
        region: Region | None = None,
        level: int = 0,
        meter: Meter | None = None,
    ) -> NDArray[Any]:
        found = self._field(field)
        self._check_time(time)
        if level != 0:
            raise OculaError(f"{self.path.name} has only level 0, its full resolution.")
        window, size = self._window(found, region), found.samples * found.sample_bytes
        if region and size > min(self.memory, _LARGE) and self._chunk(found):
            return self.sample(field, time, region, (1, 1, 1), meter or Meter())
        with self._lock:
            if time != self._held_time:
                self._held, self._held_time = {}, time
            if field not in self._held:
                if size + sum(held.nbytes for held in self._held.values()) > self.memory:
                    self._held = {}
                self._held[field] = self._whole_field(found, time)
            return self._held[field][window]

    def sample(
        self, field: str, time: int, region: Region, stride: Shape, meter: Meter
    ) -> NDArray[Any]:
        """Every nth value of a region, in an array of its own; nothing is kept."""
        found = self._field(field)
        self._check_time(time)
        window, chunk = self._window(found, region), self._chunk(found)
        name = f"{field} of {self.path.name}"
        with self._lock:
            if chunk is None:
                steps = tuple(slice(None, None, step) for step in stride[::-1])
                values = self._whole_field(found, time)[window][steps].copy()
            else:
                count = prod(len(range(*ends, n)) for ends, n in zip(region, stride, strict=True))
                self._check_memory(count * found.sample_bytes, f"That part of {name}")
                self._check_memory(prod(chunk) * found.sample_bytes, f"One chunk of {name}")
                with self._failures(), self._tiles(found, time) as read:
                    values = gather(read, found, region, stride, chunk, meter)
        meter.count(moved=values.nbytes)
        values.flags.writeable = False
        return values

    @property
    def held(self) -> list[NDArray[Any]]:
        return list(self._held.values())

    def release(self) -> None:
        self._held = {}

    def _whole_field(self, field: Field, time: int) -> NDArray[Any]:
        size = field.samples * field.sample_bytes
        self._check_memory(size, f"The field {field.name} of {self.path.name}")
        with self._failures():
            return _shaped(self._load(field, time), field)

    def mesh(self, time: int = 0) -> "pv.DataSet":
        self._check_time(time)
        with self._failures():
            return self._mesh(time)

    def patch(self, name: str, time: int) -> "pv.DataSet":
        """One of the description's, with the fields that it has values of."""
        raise OculaError(f"{self.path.name} has no patches.")

    def pyvista_file(self, field: str, time: int = 0) -> Path | None:
        found = self._field(field)
        self._check_time(time)
        with self._failures():
            return None if self.is_a_copy else self._pyvista_file(found, time)

    @cached_property
    def _description(self) -> Description:
        with self._failures():
            if self.path.is_file() and self.path.stat().st_size == 0 and not self.may_be_empty:
                raise ValueError("the file is empty")
            description = self._describe()
            if not description.fields:
                raise ValueError("it holds no numeric data on two or more axes")
        if (note := sample_note(self.path)) and note not in description.notes:
            description = replace(description, notes=(note, *description.notes))
        return self._with_labels(description)

    def _with_labels(self, description: Description) -> Description:
        table = find_label_table(self.path)
        scalars = [field for field in description.fields if field.components == 1]
        if table is None or not scalars:
            return description
        self._files.append(table)
        whole = [field for field in scalars if np.dtype(field.dtype).kind in "iu"]
        target = next((f for f in scalars if "label" in f.name.lower()), (whole or scalars)[0])
        named = replace(target, role="labels", labels=read_label_table(table))
        fields = tuple(named if field is target else field for field in description.fields)
        return replace(description, fields=fields)

    def _described(self, *fields: Field, **more: Any) -> Description:
        return Description(stem_of(self.path), self.format, fields, **more)

    def _field(self, name: str) -> Field:
        fields = {field.name: field for field in self.describe().fields}
        if name not in fields:
            raise OculaError(f"{self.path.name} has no field {name!r}; it has {listing(fields)}.")
        return fields[name]

    def _check_time(self, time: int) -> None:
        count = len(self.describe().times)
        if not 0 <= time < count:
            raise OculaError(
                f"{self.path.name} has {plural(count, 'time step')}, counted from 0; "
                f"there is no step {time}."
            )

    def _window(self, field: Field, region: Region | None) -> tuple[slice, ...]:
        if region is None:
            return ()
        if field.grid is None:
            raise OculaError(f"{self.path.name} is a mesh, which has no ranges of indices.")
        for axis, (start, stop), count in zip("xyz", region, field.grid.shape, strict=True):
            if not 0 <= start < stop <= count:
                raise OculaError(
                    f"The {axis} range {start} to {stop} is not within 0 to {count} "
                    f"in {self.path.name}."
                )
        return tuple(slice(*span) for span in reversed(region))

    def _check_memory(self, size: int, what: str) -> None:
        if size > self.memory:
            raise OculaError(
                f"{what} needs {byte_size(size)} of memory, over the limit of "
                f"{byte_size(self.memory)}. Raise the limit with --memory if the machine has room."
            )

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except OculaError:
            raise
        except MemoryError as error:
            raise OculaError(f"There is not enough memory to read {self.path.name}.") from error
        except Exception as error:
            # The format libraries meet a damaged file with nearly every kind of exception.
            cause = str(getattr(error, "strerror", None) or error).strip().rstrip(".")
            if isinstance(error, EOFError):
                cause = "the file is truncated"
            said = f"Cannot read {self.path.name} as {self.format}: {cause or 'it is damaged'}"
            raise OculaError(said if said.endswith("?") else f"{said}.") from error


@contextmanager
def captured_log(library: str) -> Iterator[list[logging.LogRecord]]:
    """What a library would have printed about a file."""
    records: list[logging.LogRecord] = []

    def keep(record: logging.LogRecord) -> bool:
        records.append(record)
        return False

    logging.getLogger(library).addFilter(keep)
    try:
        yield records
    finally:
        logging.getLogger(library).removeFilter(keep)


def on_grid(name: str, dtype: DTypeLike, grid: Grid, **more: Any) -> Field:
    return Field(name, usable_type(dtype), grid.samples, grid, **more)


def usable_type(stored: DTypeLike) -> str:
    """The type in which stored values are handed out: one that VTK can draw."""
    dtype = np.dtype(stored)
    if dtype.kind == "b":
        return "uint8"
    if dtype.kind == "f":
        return "float32" if dtype.itemsize <= 4 else "float64"
    if dtype.kind in "iu":
        return dtype.name
    kind = "complex numbers" if dtype.kind == "c" else f"of the type {dtype}"
    raise ValueError(f"its values are {kind}, and only real numbers can be drawn")


def counted(steps: int) -> tuple[float, ...]:
    """Times for a file that has steps but no clock."""
    if steps > MOST_STEPS:
        raise ValueError(f"it claims {steps:,} time steps, over the limit of {MOST_STEPS:,}")
    return tuple(map(float, range(steps)))


def clocked(times: Iterable[float], units: str) -> dict[str, Any]:
    """A description's times, labelled where they have a unit and there are several."""
    times = tuple(times)
    labels = tuple(f"{time:.7g} {units}" for time in times) if units and len(times) > 1 else ()
    return {"times": times, "time_labels": labels}


def _shaped(values: NDArray[Any], field: Field) -> NDArray[Any]:
    shape = field.grid.shape[::-1] if field.grid else (-1,)
    components = (field.components,) if field.components > 1 else ()
    values = np.ascontiguousarray(values, dtype=field.dtype).reshape(*shape, *components)
    values.flags.writeable = False
    return values
