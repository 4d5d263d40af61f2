"""Exodus II finite-element results; the element blocks become one mesh."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkIOExodus import vtkExodusIIReader

from ocula.sources.base import Description, Field
from ocula.sources.formats.netcdf_file import open_netcdf
from ocula.sources.formats.vtk_data import VtkReader, vtk_errors

_BLOCK = "block"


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
        names = {
            reader.GetObjectId(reader.ELEM_BLOCK, index): reader.GetElementBlockArrayName(index)
            for index in range(reader.GetNumberOfElementBlockArrays())
        }
        labels = {n: f"block {n}" if s.startswith("Unnamed") else s for n, s in names.items()}
        description = super()._describe()
        fields = sorted(description.fields, key=lambda field: field.name == _BLOCK)
        fields[-1] = replace(fields[-1], role="labels", labels=labels)
        moved = [f.name for f in fields if f.name.upper().startswith("DIS") and f.components > 1]
        return self._described(
            *fields,
            times=tuple(times or (0.0,)),
            notes=tuple(f"The mesh is displaced by {name}." for name in moved[:1]),
        )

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
        numbers.SetName(_BLOCK)
    return mesh
