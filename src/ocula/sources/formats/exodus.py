"""Exodus II results; the element blocks become one mesh, and the side sets its patches."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkIOExodus import vtkExodusIIReader

from ocula.sources.base import BLOCK, Description, Field, MeshBlock
from ocula.sources.formats.netcdf_file import open_netcdf
from ocula.sources.formats.vtk_blocks import with_blocks
from ocula.sources.formats.vtk_data import VtkReader, vtk_errors

_SIDE_SETS = 4
"""Their place in the reader's output."""


class Exodus(VtkReader):
    format = "Exodus"
    _step: tuple[int, Any] | None = None

    def _describe(self) -> Description:
        with open_netcdf(self.path) as file:
            sizes = {name: len(dimension) for name, dimension in file.dimensions.items()}
        if "num_nodes" not in sizes:
            raise ValueError("it is a NetCDF file with no mesh in it; is its suffix right?")
        nodes = sizes["num_nodes"] * (3 + sizes.get("num_nod_var", 0))
        elements = sizes.get("num_elem", 0) * (4 + sizes.get("num_elem_var", 0))
        self._check_memory(8 * (nodes + elements), self.path.name)

        self._reader: Any = vtkExodusIIReader()
        reader = self._reader
        reader.SetFileName(str(self.path))
        with vtk_errors():
            reader.UpdateInformation()
        reader.SetAllArrayStatus(reader.NODAL, 1)
        reader.SetAllArrayStatus(reader.ELEM_BLOCK, 1)
        reader.GenerateGlobalNodeIdArrayOn()
        times = reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS())
        self._sides = [replace(s, number=None) for s in self._objects(reader.SIDE_SET, "side set")]
        blocks = [*self._objects(reader.ELEM_BLOCK, "block"), *(s for s in self._sides if s.cells)]
        description = with_blocks(super()._describe(), blocks)
        vectors = (field.name for field in description.fields if field.components > 1)
        moved = next((name for name in vectors if name.upper().startswith("DIS")), "")
        return replace(
            description,
            times=tuple(times or (0.0,)),
            notes=(f"The mesh is displaced by {moved}.",) * bool(moved),
            displaced_by=moved,
        )

    def _objects(self, kind: int, noun: str) -> list[MeshBlock]:
        reader, found = self._reader, []
        for index in range(reader.GetNumberOfObjects(kind)):
            name, number = reader.GetObjectName(kind, index), reader.GetObjectId(kind, index)
            name = f"{noun} {number}" if name.startswith("Unnamed") else name
            found.append(MeshBlock(name, reader.GetNumberOfEntriesInObject(kind, index), number))
        return found

    def _patch(self, name: str, time: int) -> Any:
        reader, index = self._reader, [side.name for side in self._sides].index(name)
        reader.SetObjectStatus(reader.SIDE_SET, index, 1)
        reader.SetTimeStep(time)
        with vtk_errors():
            reader.Update()
        return reader.GetOutput().GetBlock(_SIDE_SETS).GetBlock(index)

    def _dataset(self, time: int) -> Any:
        if self._step is None or self._step[0] != time:
            self._reader.SetTimeStep(time)
            with vtk_errors():
                self._reader.Update()
                self._step = time, _joined(self._reader.GetOutput().GetBlock(0))
        return self._step[1]

    def _pyvista_file(self, field: Field, time: int) -> Path | None:
        return None


def _joined(elements: Any) -> Any:
    """Blocks share the nodes that the file shares. A variable is NaN in a block that lacks it."""
    blocks = [b for b in map(elements.GetBlock, range(elements.GetNumberOfBlocks())) if b]
    arrays = {
        array.GetName(): array.GetNumberOfComponents()
        for block in blocks
        for array in map(
            block.GetCellData().GetArray, range(block.GetCellData().GetNumberOfArrays())
        )
    }
    append = vtkAppendFilter()
    append.MergePointsOn()
    for block in blocks:
        for name, components in arrays.items():
            if not block.GetCellData().HasArray(name):
                blank = np.full((block.GetNumberOfCells(), components), np.nan)
                array = numpy_support.numpy_to_vtk(blank, deep=True)  # type: ignore[no-untyped-call]
                array.SetName(name)
                block.GetCellData().AddArray(array)
        append.AddInputData(block)
    append.Update()
    mesh = append.GetOutput()
    for name in ("GlobalNodeId", "PedigreeNodeId"):
        mesh.GetPointData().RemoveArray(name)
    if numbers := mesh.GetCellData().GetArray("ObjectId"):
        numbers.SetName(BLOCK)
    return mesh
