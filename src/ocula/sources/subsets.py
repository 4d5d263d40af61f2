"""Some of a mesh's blocks or patches, as a source of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from ocula.errors import Refusal
from ocula.sources.base import BLOCK, Cost, Description, Field, Level, MeshBlock, Source
from ocula.sources.grid import Region
from ocula.sources.meter import Meter
from ocula.wording import listing

if TYPE_CHECKING:
    import pyvista as pv

    from ocula.sources.reader import Reader

_NEAR = 1e-5
"""Of the mesh's size: how far from its cells a patch may lie and still take their values."""


@dataclass(frozen=True)
class _Step:
    time: int
    mesh: "pv.DataSet"
    patches: list["pv.DataSet"]
    places: dict[str, Any]
    """Where its points and cells are among those of the whole, or of the patches in a row."""


def blocks_named(names: Sequence[str], description: Description) -> list[MeshBlock]:
    known = {block.name.casefold(): block for block in description.blocks}
    known |= {block.name: block for block in description.blocks}
    for name in names:
        if name not in known and name.casefold() not in known:
            there = listing(block.name for block in description.blocks) or "none"
            raise Refusal(f"{description.name} has no block or patch {name}; it has {there}.")
    return list(dict.fromkeys(known.get(name) or known[name.casefold()] for name in names))


class Subset:
    """A patch that lacks a field takes the values of the cells that it lies on."""

    is_remote = False

    def __init__(self, source: Source, names: Sequence[str]) -> None:
        whole = source.whole if isinstance(source, Subset) else source
        self.whole: Source = whole
        self.blocks = blocks_named(names, whole.describe())
        self.is_patch = self.blocks[0].is_patch
        if any(block.is_patch != self.is_patch for block in self.blocks):
            raise Refusal("Blocks and patches cannot be taken as one; ask for each in turn.")
        self._step: _Step | None = None

    @property
    def files(self) -> tuple[Path, ...]:
        return self.whole.files

    def fingerprint(self) -> str:
        return self.whole.fingerprint()

    def describe(self) -> Description:
        return self.whole.describe()

    def levels(self, field: str) -> tuple[Level, ...]:
        return ()

    def cost(self, field: str, region: Region | None = None, level: int = 0) -> Cost:
        return self.whole.cost(field, region, level)

    def pyvista_file(self, field: str, time: int = 0) -> Path | None:
        return None

    def mesh(self, time: int = 0) -> "pv.DataSet":
        return self._at(time).mesh.copy(deep=False)

    def read(
        self,
        field: str,
        time: int = 0,
        region: Region | None = None,
        level: int = 0,
        meter: Meter | None = None,
    ) -> NDArray[Any]:
        own, step = self._field(field), self._at(time)
        if not self.is_patch:
            return np.asarray(self.whole.read(field, time)[step.places[own.location]])
        parts = [
            patch[field] if field in patch.array_names else self._beneath(patch, own, time)
            for patch in step.patches
        ]
        return np.asarray(np.concatenate(parts)[step.places[own.location]])

    def borrows(self, field: str, time: int) -> bool:
        """Whether any of its values are those of the cells beside a patch."""
        is_of_cells = self._field(field).location == "cell"
        return is_of_cells and any(field not in one.array_names for one in self._at(time).patches)

    def _field(self, name: str) -> Field:
        return next(field for field in self.describe().fields if field.name == name)

    def _at(self, time: int) -> _Step:
        if self._step is None or self._step.time != time:
            self._step = self._of_patches(time) if self.is_patch else self._of_blocks(time)
        return self._step

    def _of_blocks(self, time: int) -> _Step:
        whole = self.whole.mesh(time)
        cells: NDArray[Any] = np.arange(whole.n_cells)
        if sum(not block.is_patch for block in self.describe().blocks) > 1:
            numbers = [block.number or 0 for block in self.blocks]
            cells = cells[np.isin(self.whole.read(BLOCK, time), numbers)]
        mesh = whole.extract_cells(cells)
        places = {"point": np.array(mesh["vtkOriginalPointIds"]), "cell": cells}
        mesh.clear_data()
        return _Step(time, mesh, [], places)

    def _of_patches(self, time: int) -> _Step:
        import pyvista as pv

        patches = [cast("Reader", self.whole).patch(block.name, time) for block in self.blocks]
        bare = [patch.cast_to_unstructured_grid() for patch in patches]
        for one in bare:
            one.clear_data()
        mesh = pv.merge(bare, merge_points=False)
        return _Step(time, mesh, patches, dict.fromkeys(("point", "cell"), slice(None)))

    def _beneath(self, patch: "pv.DataSet", field: Field, time: int) -> NDArray[Any]:
        import pyvista as pv

        whole, is_on_points = self.whole.mesh(time), field.location == "point"
        arrays = whole.point_data if is_on_points else whole.cell_data
        arrays["values"] = self.whole.read(field.name, time).astype(float)
        places = pv.PolyData((patch if is_on_points else patch.cell_centers()).points)
        found = places.sample(whole, tolerance=_NEAR * whole.length)
        values = np.array(found["values"])
        values[found["vtkValidPointMask"] == 0] = np.nan
        return values
