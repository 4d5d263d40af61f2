"""VTK's legacy format, which has no index and so is read whole."""

import re
from functools import cached_property
from math import prod
from typing import Any

from vtkmodules import vtkIOLegacy

from ocula.sources.binary import check_holds
from ocula.sources.formats.vtk_data import VtkReader, vtk_errors

_READERS = {
    b"STRUCTURED_POINTS": "vtkStructuredPointsReader",
    b"RECTILINEAR_GRID": "vtkRectilinearGridReader",
    b"STRUCTURED_GRID": "vtkStructuredGridReader",
    b"UNSTRUCTURED_GRID": "vtkUnstructuredGridReader",
    b"POLYDATA": "vtkPolyDataReader",
}
_ATTRIBUTES = ("Scalars", "ColorScalars", "Vectors", "Normals", "Tensors", "TCoords", "Fields")


class LegacyVtk(VtkReader):
    format = "legacy VTK"

    def _dataset(self, time: int) -> Any:
        return self._whole

    @cached_property
    def _whole(self) -> Any:
        with self.path.open("rb") as file:
            head = file.read(2**16).upper()
        kind = re.search(rb"^\s*DATASET\s+(\w+)", head, re.MULTILINE)
        if not head.startswith(b"# VTK") or not kind or kind[1] not in _READERS:
            raise ValueError("it does not begin as such a file does; is its suffix right?")
        claims = re.findall(rb"^(?:DIMENSIONS|POINTS|POINT_DATA)((?: +\d+)+)", head, re.MULTILINE)
        samples = max((prod(map(int, claim.split())) for claim in claims), default=0)
        check_holds(self.path, samples, ratio=8)
        is_text = re.search(rb"^ASCII", head, re.MULTILINE)
        self._check_memory(samples if is_text else self.path.stat().st_size, self.path.name)

        reader = getattr(vtkIOLegacy, _READERS[kind[1]])()
        reader.SetFileName(str(self.path))
        for attribute in _ATTRIBUTES:
            getattr(reader, f"ReadAll{attribute}On")()
        with vtk_errors():
            reader.Update()
        return reader.GetOutput()
