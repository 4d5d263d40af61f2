"""The one interface behind which every volume and mesh format stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from ocula.sources.grid import Grid, Region, Shape
from ocula.sources.meter import Meter

if TYPE_CHECKING:
    import pyvista as pv

BLOCK = "block"
"""The field that numbers a mesh's blocks."""


@dataclass(frozen=True)
class Field:
    """One named quantity. A microscope's channel is a field too."""

    name: str
    dtype: str
    """The NumPy type that `read` returns, after unpacking."""
    samples: int
    """Voxels, or a mesh's points or cells, in one time step."""
    grid: Grid | None
    """Where the samples lie; None on a mesh. Fields of one file may have different grids."""
    components: int = 1
    units: str = ""
    long_name: str = ""
    """The file's own words for it, such as "Sea Surface Temperature"."""
    location: Literal["point", "cell"] = "point"
    """On a grid, a cell field's samples lie at the cells' centres, and `grid` says where."""
    role: Literal["value", "channel", "labels", "rgb"] = "value"
    """Only what the file or its table of names declares; labels are also found by analysis."""
    labels: Mapping[int, str] = field(default_factory=dict)
    range: tuple[float, float] | None = None
    """Where a header gives it and can be trusted; a vector's is that of its magnitude."""
    color: str = ""
    """A channel's own, as #rrggbb, where the file gives one."""
    series: str = ""
    """The image that it belongs to, in a file of several; empty for the first."""

    @property
    def sample_bytes(self) -> int:
        return self.components * np.dtype(self.dtype).itemsize


@dataclass(frozen=True)
class MeshBlock:
    """A named part of a mesh: some of its cells, or a patch of its boundary."""

    name: str
    cells: int
    number: int | None = None
    """Its value in the field `BLOCK`; None for a patch."""

    @property
    def is_patch(self) -> bool:
        return self.number is None


@dataclass(frozen=True)
class Description:
    name: str
    format: str
    fields: tuple[Field, ...]
    """Never empty; the one to show by default comes first."""
    times: tuple[float, ...] = (0.0,)
    time_labels: tuple[str, ...] = ()
    """A date or a value with units for each step, where the file has them."""
    levels: int = 1
    """How many resolutions of the first field are stored."""
    notes: tuple[str, ...] = ()
    """What the user should be told, such as gaps in a series or an assumed spacing."""
    blocks: tuple[MeshBlock, ...] = ()
    length_units: str = ""
    """Of a mesh; a grid has its own."""
    displaced_by: str = ""
    """The field by which a mesh's points have been moved already."""
    calendar: str = "standard"
    """Of its dates, by the name that the CF conventions give it."""

    @property
    def kind(self) -> Literal["volume", "mesh"]:
        return "volume" if self.fields[0].grid else "mesh"

    def time_label(self, step: int) -> str:
        return self.time_labels[step] if self.time_labels else f"t = {self.times[step]:.6g}"


@dataclass(frozen=True)
class RawLayout:
    """How a file with no header is laid out; x varies fastest."""

    shape: tuple[int, int, int]
    """In x, y, z order."""
    dtype: str
    """A NumPy type, with a byte order where it is not little-endian: "uint8", ">u2"."""
    offset: int = 0
    """Bytes to skip before the first sample."""


@dataclass(frozen=True)
class Level:
    """One stored resolution of a field."""

    grid: Grid
    """With its own origin and spacing, so that a feature lies at one place at every level."""
    chunk: Shape
    """The least that can be decoded, in samples along x, y and z; chunks start at index 0."""


@dataclass(frozen=True)
class Cost:
    """What one read decodes, counting whole chunks."""

    bytes: int
    chunks: int


class Source(Protocol):
    """A volume or mesh. Every failure is an `OculaError` that names the file and the cause."""

    @property
    def files(self) -> tuple[Path, ...]:
        """The local files that the data comes from; a store of chunks may name only its header."""

    @property
    def is_remote(self) -> bool:
        """Whether a read crosses a network."""

    def fingerprint(self) -> str:
        """Changes when the data does. A store judges by its metadata, and reads no voxels."""

    def describe(self) -> Description:
        """What is in it, from headers alone wherever the format allows."""

    def levels(self, field: str) -> tuple[Level, ...]:
        """Finest first, so that the first has the field's own grid; none on a mesh."""

    def cost(self, field: str, region: Region | None = None, level: int = 0) -> Cost:
        """Of one time step, by arithmetic alone, and as if nothing were cached or absent."""

    def read(
        self,
        field: str,
        time: int = 0,
        region: Region | None = None,
        level: int = 0,
        meter: Meter | None = None,
    ) -> NDArray[Any]:
        """One field's values in native byte order, unpacked, with NaN for missing ones.

        `region` counts the samples of that level's own grid. Indexed z, y, x on a grid (a 2-D
        field has one z), or by point or cell on a mesh; a vector's components come last. The
        array may be read-only.
        """

    def mesh(self, time: int = 0) -> "pv.DataSet":
        """A mesh's points and cells, with no arrays. Not for fields that have a grid."""

    def pyvista_file(self, field: str, time: int = 0) -> Path | None:
        """A file from which `pyvista.read` alone gives this field, under its name, with the
        same values in the same places; None where there is none."""


def chunk_cost(region: Region, chunk: Shape, sample_bytes: int) -> Cost:
    """Of a region in a regular lattice of chunks, those at the edges being whole too."""
    chunks = prod(
        (stop - 1) // side - start // side + 1
        for (start, stop), side in zip(region, chunk, strict=True)
    )
    return Cost(chunks * prod(chunk) * sample_bytes, chunks)
