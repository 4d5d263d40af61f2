"""What the chunked formats share: checks, limits, plain errors and the size of a read's crew."""

from abc import ABC, abstractmethod
from functools import cached_property
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import xxhash
from numpy.typing import NDArray

from ocula.errors import OculaError
from ocula.settings import Settings
from ocula.sources.addresses import is_url, name_of, public
from ocula.sources.base import Cost, Description, Field, Level
from ocula.sources.grid import Region
from ocula.sources.meter import Meter
from ocula.sources.stores.failures import failures
from ocula.sources.stores.transport.crew import CORES, Crew
from ocula.sources.stores.transport.files import Content, Folder
from ocula.wording import byte_size, listing, plural

if TYPE_CHECKING:
    import pyvista as pv

LARGEST_METADATA = 2**25
LONGEST_AXIS = 2**31
MOST_CHUNKS = 2**20
"""In one read."""
_FETCHED_BYTES = 28 * 2**20
_DECODED_BYTES = 16 * 2**20


class StoreReader(ABC):
    """A `Source` whose samples lie in chunks, at one level or several. A format reports a fault
    by raising a `ValueError` whose message is the cause."""

    format: ClassVar[str]
    _folder: Folder

    def __init__(self, address: str, settings: Settings) -> None:
        self.address, self.settings = address, settings
        self.name = name_of(address)
        self._subject = f"{public(address) if self.is_remote else self.name} as {self.format}"
        self._metadata: dict[str, str] = {}

    @abstractmethod
    def _describe(self) -> Description: ...

    @abstractmethod
    def _levels(self, field: Field) -> tuple[Level, ...]: ...

    @abstractmethod
    def _cost(self, field: Field, region: Region, level: int) -> Cost: ...

    @abstractmethod
    def _fill(
        self, values: NDArray[Any], field: Field, time: int, region: Region, level: int, crew: Crew
    ) -> None:
        """Write every one of `values`, which is indexed z, y, x, component."""

    @abstractmethod
    def _keys(self) -> list[str]:
        """The files and sub-folders that hold the data."""

    @property
    def is_remote(self) -> bool:
        return is_url(self.address)

    @property
    def files(self) -> tuple[Path, ...]:
        if self.is_remote:
            return ()
        self.describe()
        path = Path(self.address)
        return tuple(path / key for key in sorted(self._metadata)) if path.is_dir() else (path,)

    def fingerprint(self) -> str:
        self.describe()
        with failures(self._subject):
            state = sorted(self._metadata.values()), self._folder.fingerprint(self._keys())
        return xxhash.xxh3_128_hexdigest(ascii(state).encode())

    def describe(self) -> Description:
        return self._description

    def levels(self, field: str) -> tuple[Level, ...]:
        return self._levels(self._field(field))

    def cost(self, field: str, region: Region | None = None, level: int = 0) -> Cost:
        found = self._field(field)
        return self._cost(found, self._region(found, region, level), level)

    def read(
        self,
        field: str,
        time: int = 0,
        region: Region | None = None,
        level: int = 0,
        meter: Meter | None = None,
    ) -> NDArray[Any]:
        found = self._field(field)
        if not 0 <= time < (count := len(self.describe().times)):
            raise OculaError(
                f"{self.name} has {plural(count, 'time step')}, counted from 0; "
                f"there is no step {time}."
            )
        region = self._region(found, region, level)
        shape = [stop - start for start, stop in reversed(region)]
        size, cost = prod(shape) * found.sample_bytes, self._cost(found, region, level)
        chunk = cost.bytes // cost.chunks
        self._check_memory(size, f"The field {field} of {self.name}")
        self._check_memory(chunk, f"One chunk of {self.name}")
        if cost.chunks > MOST_CHUNKS:
            raise OculaError(
                f"That read of {self.name} takes {cost.chunks:,} chunks, over the limit of "
                f"{MOST_CHUNKS:,}. Choose a smaller region or a coarser level."
            )
        hands = min(self._folder.hands, (_FETCHED_BYTES + size // 24) // self._request_bytes(chunk))
        decoders = min(CORES, min(_DECODED_BYTES + size // 20, self.settings.memory) // chunk)
        with failures(self._subject):
            values = np.empty([*shape, found.components], found.dtype)
            crew = Crew(meter, max(hands, 1), max(decoders, 1))
            self._fill(values, found, time, region, level, crew)
        return values if found.components > 1 else values[..., 0]

    def mesh(self, time: int = 0) -> "pv.DataSet":
        raise OculaError(f"{self.name} is a volume on a grid, not a mesh.")

    def pyvista_file(self, field: str, time: int = 0) -> Path | None:
        return None

    @cached_property
    def _description(self) -> Description:
        with failures(self._subject):
            description = self._describe()
            for field in description.fields:
                if field.grid and (longest := max(field.grid.shape)) > LONGEST_AXIS:
                    raise ValueError(
                        f"it claims {longest:,} samples along one axis, over the limit of "
                        f"{LONGEST_AXIS:,}"
                    )
            return description

    def _request_bytes(self, chunk: int) -> int:
        """The most that one request brings."""
        return chunk

    def _note(self, key: str, content: Content) -> None:
        """A piece of metadata, for the fingerprint."""
        if content.body is not None:
            version = content.headers.get("etag") or content.headers.get("last-modified", "")
            self._metadata[key] = xxhash.xxh3_128_hexdigest(content.body) + version

    def _field(self, name: str) -> Field:
        fields = {field.name: field for field in self.describe().fields}
        if name not in fields:
            raise OculaError(f"{self.name} has no field {name!r}; it has {listing(fields)}.")
        return fields[name]

    def _region(self, field: Field, region: Region | None, level: int) -> Region:
        levels = self._levels(field)
        if not 0 <= level < len(levels):
            held = (
                f"levels 0 to {len(levels) - 1}" if levels[1:] else "level 0, its full resolution"
            )
            raise OculaError(f"{self.name} has only {held}.")
        grid = levels[level].grid
        for axis, (start, stop), count in zip("xyz", region or grid.whole, grid.shape, strict=True):
            if not 0 <= start < stop <= count:
                raise OculaError(
                    f"The {axis} range {start} to {stop} is not within 0 to {count} in {self.name}."
                )
        return region or grid.whole

    def _check_memory(self, size: int, what: str) -> None:
        if size > self.settings.memory:
            raise OculaError(
                f"{what} needs {byte_size(size)} of memory, over the limit of "
                f"{byte_size(self.settings.memory)}. Raise the limit with --memory if the machine "
                "has room."
            )
