"""VTK's XML formats: vti, vtr, vts, vtu and vtp."""

import re
from collections.abc import Iterator
from functools import cached_property
from math import isfinite, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules import vtkIOXML

from ocula.sources.base import Description, Field
from ocula.sources.binary import ANY_RATIO, DEFLATE_RATIO, check_holds
from ocula.sources.formats.vtk_data import (
    BOOKKEEPING,
    Location,
    VtkReader,
    attributes,
    image_grid,
    is_plain_image,
    to_numpy,
    vtk_errors,
)
from ocula.sources.geometry import cell_centres
from ocula.sources.reader import on_grid

_SUFFIXES = {
    "ImageData": ".vti",
    "RectilinearGrid": ".vtr",
    "StructuredGrid": ".vts",
    "UnstructuredGrid": ".vtu",
    "PolyData": ".vtp",
}
_SECTIONS: dict[str, Location] = {"PointData": "point", "CellData": "cell"}


class VtkXml(VtkReader):
    """An image is described from its header and read one array at a time; the rest, whole."""

    format = "VTK XML"

    def _describe(self) -> Description:
        claimed = self._claimed()
        if self._kind != "ImageData":
            self._check_memory(claimed, self.path.name)
            return super()._describe()
        return self._described(*self._image_fields())

    def _checked(self) -> Any:
        self._check_memory(self._claimed(), self.path.name)
        return self._dataset(0)

    def _claimed(self) -> int:
        claimed = sum(_claimed_bytes(piece) for piece in _children(self._header, "Piece"))
        check_holds(self.path, claimed, self._expansion())
        return claimed

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        if self._kind != "ImageData":
            return super()._load(field, time)
        name, reader = self._arrays[field.name], self._reader
        selections = {
            "point": reader.GetPointDataArraySelection(),
            "cell": reader.GetCellDataArraySelection(),
        }
        for selection in selections.values():
            selection.DisableAllArrays()
        selections[field.location].EnableArray(name)
        with vtk_errors():
            reader.Update()
        values = to_numpy(attributes(reader.GetOutput(), field.location).GetArray(name))
        reader.GetOutput().ReleaseData()
        return values

    def _dataset(self, time: int) -> Any:
        with vtk_errors():
            self._reader.Update()
        return self._reader.GetOutput()

    def _is_plain_image(self) -> bool:
        extent, spacing, _, _ = self._geometry()
        return self._kind == "ImageData" and is_plain_image(extent, spacing)

    def _pyvista_file(self, field: Field, time: int) -> Any:
        named_rightly = self.path.suffix.lower() == _SUFFIXES[self._kind]
        return super()._pyvista_file(field, time) if named_rightly else None

    @cached_property
    def _kind(self) -> str:
        with self.path.open("rb") as file:
            start = re.search(rb"<VTKFile[^>]*?\stype\s*=\s*[\"'](\w+)", file.read(2**16))
            file.seek(max(self.path.stat().st_size - 4096, 0))
            closed = b"</VTKFile>" in file.read()
        if not start:
            raise ValueError("it does not begin as such a file does; is its suffix right?")
        if not closed:
            raise ValueError("the file is truncated")
        if start[1].decode() not in _SUFFIXES:
            raise ValueError(f"it holds a {start[1].decode()}; is its suffix right?")
        return start[1].decode()

    @cached_property
    def _reader(self) -> Any:
        reader = getattr(vtkIOXML, f"vtkXML{self._kind}Reader")()
        reader.SetFileName(str(self.path))
        with vtk_errors():
            reader.UpdateInformation()
        return reader

    @property
    def _header(self) -> Any:
        return self._reader.GetXMLParser().GetRootElement().FindNestedElementWithName(self._kind)

    def _expansion(self) -> int:
        compressor = self._header.GetParent().GetAttribute("compressor")
        # Text can spell a number of eight bytes in two.
        return 4 if not compressor else ANY_RATIO if "LZMA" in compressor else DEFLATE_RATIO

    def _geometry(self) -> tuple[list[int], list[float], list[float], list[float]]:
        def numbers(name: str, default: str) -> list[float]:
            return [float(word) for word in (self._header.GetAttribute(name) or default).split()]

        return (
            [int(value) for value in numbers("WholeExtent", "")],
            numbers("Spacing", "1 1 1"),
            numbers("Origin", "0 0 0"),
            numbers("Direction", "1 0 0 0 1 0 0 0 1"),
        )

    def _image_fields(self) -> Iterator[Field]:
        points = image_grid(*self._geometry())
        pieces = _children(self._header, "Piece")
        if sum(_counts(piece)["point"] for piece in pieces) < points.samples:
            raise ValueError("its header claims a larger extent than its pieces cover")
        for tag, location in _SECTIONS.items():
            grid = points if location == "point" else cell_centres(points)
            for section in _children(pieces[0], tag):
                active = section.GetAttribute("Scalars")
                arrays = _numeric_arrays(section)
                for array in sorted(arrays, key=lambda a: a.GetAttribute("Name") != active):
                    name = array.GetAttribute("Name")
                    if name and not BOOKKEEPING.match(name):
                        yield on_grid(
                            self._name(name, location),
                            _dtype(array),
                            grid,
                            components=_components(array),
                            units=_units(array),
                            location=location,
                            range=_range(array) if len(pieces) == 1 else None,
                        )


def _children(element: Any, tag: str) -> list[Any]:
    nested = map(element.GetNestedElement, range(element.GetNumberOfNestedElements()))
    return [child for child in nested if child.GetName() == tag]


def _numeric_arrays(section: Any) -> list[Any]:
    return [a for a in _children(section, "DataArray") if a.GetAttribute("type") != "String"]


def _dtype(array: Any) -> np.dtype[Any]:
    name = array.GetAttribute("type").lower()
    return np.dtype("uint8" if name == "bit" else name)


def _components(array: Any) -> int:
    return int(array.GetAttribute("NumberOfComponents") or 1)


def _units(array: Any) -> str:
    for key in _children(array, "InformationKey"):
        if key.GetAttribute("name") == "UNITS_LABEL":
            return str(key.GetCharacterData() or "").strip()
    return ""


def _range(array: Any) -> tuple[float, float] | None:
    low, high = (float(array.GetAttribute(end) or "nan") for end in ("RangeMin", "RangeMax"))
    return (low, high) if isfinite(high - low) and low < high else None


def _counts(piece: Any) -> dict[Location, int]:
    if extent := piece.GetAttribute("Extent"):
        ends = [int(word) for word in extent.split()]
        cells = [last - first for first, last in zip(ends[::2], ends[1::2], strict=True)]
        return {"point": prod(n + 1 for n in cells), "cell": prod(max(n, 1) for n in cells)}
    kinds = ("Cells", "Verts", "Lines", "Strips", "Polys")
    return {
        "point": int(piece.GetAttribute("NumberOfPoints") or 0),
        "cell": sum(int(piece.GetAttribute(f"NumberOf{kind}") or 0) for kind in kinds),
    }


def _claimed_bytes(piece: Any) -> int:
    """The least that a piece's arrays take, decoded."""
    counts = _counts(piece)
    sections: dict[str, Location] = {**_SECTIONS, "Points": "point"}
    offsets = 0 if piece.GetAttribute("Extent") else 4 * counts["cell"]
    return offsets + sum(
        counts[location] * _components(array) * _dtype(array).itemsize
        for tag, location in sections.items()
        for section in _children(piece, tag)
        for array in _numeric_arrays(section)
        if array.GetAttribute("type") != "Bit"
    )
