"""What the formats with named blocks share: the blocks become one mesh, beside its patches."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from vtkmodules.vtkCommonCore import VTK_ID_TYPE
from vtkmodules.vtkFiltersCore import vtkAppendFilter

from ocula.sources.base import BLOCK, Description, Field, MeshBlock
from ocula.sources.formats.vtk_data import BOOKKEEPING, VtkReader

if TYPE_CHECKING:
    import pyvista as pv

Leaves = list[tuple[tuple[str, ...], Any]]
"""Each data set, under the names that lead to it."""
_SHARED = "vtkOriginalSharedIds"
_NOT_OWN = 1 | 8 | 32
"""VTK's marks for a cell that is another piece's, is refined elsewhere, or is hidden."""


@dataclass(frozen=True)
class _Step:
    time: int
    mesh: Any
    blocks: dict[str, "pv.DataSet"]
    patches: dict[str, "pv.DataSet"]


class Composite(VtkReader):
    """The data sets with the most dimensions are the blocks, and the others the patches."""

    _step: _Step | None = None

    def __init__(self, path: Path, memory: int) -> None:
        super().__init__(path, memory)
        self._numbers: dict[str, int] = {}

    @abstractmethod
    def _leaves(self, time: int) -> Leaves: ...

    def _describe(self) -> Description:
        description, step = super()._describe(), self._at(self._described_step)
        if len(step.blocks) + len(step.patches) == 1:
            return description
        blocks = [
            MeshBlock(name, own.n_cells, self._numbers[name]) for name, own in step.blocks.items()
        ]
        patches = [MeshBlock(name, own.n_cells) for name, own in step.patches.items()]
        return with_blocks(description, [*blocks, *patches])

    def _dataset(self, time: int) -> Any:
        return self._at(time).mesh

    def _patch(self, name: str, time: int) -> Any:
        if name not in (patches := self._at(time).patches):
            raise ValueError(f"it has no patch {name} at time step {time}")
        return patches[name]

    def _pyvista_file(self, field: Field, time: int) -> Path | None:
        return None

    def _at(self, time: int) -> _Step:
        if self._step is None or self._step.time != time:
            self._step = None
            self._step = self._assembled(time)
        return self._step

    def _assembled(self, time: int) -> _Step:
        named = _named([(path, data) for path, data in self._leaves(time) if data.n_cells])
        if not named:
            raise ValueError("it holds no cells")
        size = sum(data.actual_memory_size for data in named.values()) * 1024
        self._check_memory(size * (len(named) > 1), self.path.name)
        most = max(data.max_cell_dimensionality for data in named.values())
        blocks = {n: d for n, d in named.items() if d.max_cell_dimensionality == most}
        patches = {name: data for name, data in named.items() if name not in blocks}
        for name, block in blocks.items():
            number = self._numbers.setdefault(name, len(self._numbers) + 1)
            if len(blocks) > 1:
                if BLOCK in block.cell_data:
                    block.rename_array(BLOCK, f"{BLOCK} (as stored)", "cell")
                block.cell_data.set_array(np.full(block.n_cells, number, np.int32), BLOCK)
        is_alone = len(named) == 1
        mesh = blocks[next(iter(blocks))] if is_alone else joined([*blocks.values()])
        _fill_in([mesh], [*patches.values()])
        return _Step(time, mesh, blocks, patches)


def with_blocks(description: Description, blocks: Sequence[MeshBlock]) -> Description:
    """The field of the blocks' numbers comes last, and has their names."""
    names = {block.number: block.name for block in blocks if block.number is not None}
    fields = sorted(description.fields, key=lambda field: field.name == BLOCK)
    if fields[-1].name == BLOCK:
        fields[-1] = replace(fields[-1], role="labels", labels=names)
    return replace(description, fields=tuple(fields), blocks=tuple(blocks))


def leaves_of(data: Any, path: tuple[str, ...] = ()) -> Leaves:
    import pyvista as pv

    if data is None:
        return []
    if not data.IsA("vtkMultiBlockDataSet"):
        return [(path, pv.wrap(data).copy(deep=False))] if data.IsA("vtkDataSet") else []
    found = []
    for index in range(data.GetNumberOfBlocks()):
        name = data.GetMetaData(index).Get(data.NAME()) or f"block {index}"
        found += leaves_of(data.GetBlock(index), (*path, name))
    return found


def _named(leaves: Leaves) -> dict[str, Any]:
    """Each by its last name, or by as many as set it apart. Namesakes are pieces of one thing."""
    pieces: dict[tuple[str, ...], list[Any]] = {}
    for path, data in leaves:
        pieces.setdefault(path, []).append(data)
    endings = Counter(path[start:] for path in pieces for start in range(len(path)))
    named = {}
    for path, own in pieces.items():
        tails = (path[start:] for start in reversed(range(len(path))))
        name = "/".join(next((tail for tail in tails if endings[tail] == 1), path))
        is_whole = len(own) == 1 and "vtkGhostType" not in own[0].cell_data
        named[name] = own[0] if is_whole else joined(own)
    return named


def joined(pieces: Sequence[Any]) -> "pv.UnstructuredGrid":
    """Each cell once. Pieces share a point where they agree in its place and in all its values,
    so that a jump between two materials stays."""
    import pyvista as pv

    own = [_own_cells(piece) for piece in pieces]
    _fill_in(own, own)
    append = vtkAppendFilter()
    if len(own) > 1:
        names = sorted(_numeric(own[0].point_data))
        rows = [np.c_[(one.points, *(one.point_data[name] for name in names))] for one in own]
        table = np.ascontiguousarray(np.concatenate(rows) + 0.0)
        ids = np.unique(table.view(f"V{table[0].nbytes}").ravel(), return_inverse=True)[1]
        for one, part in zip(own, np.split(ids, np.cumsum([*map(len, rows)])), strict=False):
            array = pv.convert_array(part, _SHARED, deep=True, array_type=VTK_ID_TYPE)
            one.GetPointData().SetGlobalIds(array)
        append.MergePointsOn()
    for one in own:
        append.AddInputData(one)
    append.Update()
    mesh: pv.UnstructuredGrid = pv.wrap(append.GetOutput())
    mesh.point_data.pop(_SHARED, None)
    return mesh


def _own_cells(piece: Any) -> Any:
    piece = piece.copy(deep=False)
    piece.point_data.pop("vtkGhostType", None)
    ghosts = piece.cell_data.pop("vtkGhostType", None)
    if ghosts is None or not (ghosts & _NOT_OWN).any():
        return piece
    return piece.extract_cells(np.flatnonzero((ghosts & _NOT_OWN) == 0))


def _fill_in(pieces: Sequence[Any], others: Sequence[Any]) -> None:
    """A field that any of the others has is NaN where it is lacking, and of one type in all."""
    for arrays, count in (("point_data", "n_points"), ("cell_data", "n_cells")):
        known: dict[str, list[Any]] = {}
        for held in (getattr(other, arrays) for other in others):
            for name in _numeric(held):
                known.setdefault(name, []).append(held[name])
        for name, found in known.items():
            lacking = [one for one in pieces if name not in getattr(one, arrays)]
            dtype = np.result_type(*{array.dtype for array in found}, *[np.float32] * bool(lacking))
            for piece in pieces:
                held = getattr(piece, arrays)
                if name not in held:
                    shape = getattr(piece, count), *found[0].shape[1:]
                    held.set_array(np.full(shape, np.nan, dtype), name)
                elif pieces is others and held[name].dtype != dtype:
                    held.set_array(held[name].astype(dtype), name)


def _numeric(arrays: Any) -> Iterator[str]:
    for name in arrays:
        if not BOOKKEEPING.match(name) and arrays[name].dtype.kind in "iuf":
            yield name
