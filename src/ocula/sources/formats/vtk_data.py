"""What the VTK formats share: readers that fail aloud, and fields from a VTK data set."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonCore import vtkDataArray, vtkLogger, vtkOutputWindow, vtkStringOutputWindow

from ocula.sources.base import Description, Field
from ocula.sources.geometry import cell_centres, is_monotonic, rectilinear, stepped
from ocula.sources.grid import Grid
from ocula.sources.reader import Reader

if TYPE_CHECKING:
    import pyvista as pv

Location = Literal["point", "cell"]
BOOKKEEPING = re.compile(r"vtk(Ghost|Original|Valid|Composite|ProcessId)")
ELEVATION = "elevation"
_OF_SHADING = re.compile(r"normals?|t(exture ?)?coord(inate)?s?", re.IGNORECASE)
_PRESSURE = re.compile(r"p\d?|pres(s|sure)?", re.IGNORECASE)
_VELOCITY = re.compile(r"u|vel(ocity)?", re.IGNORECASE)


@contextmanager
def vtk_errors() -> Iterator[list[str]]:
    """VTK prints its errors and returns what it has, zeros included. Raise them instead. The
    list then has its warnings."""
    warnings: list[str] = []
    window, previous = vtkStringOutputWindow(), vtkOutputWindow.GetInstance()
    verbosity = vtkLogger.GetCurrentVerbosityCutoff()
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    vtkOutputWindow.SetInstance(window)
    try:
        yield warnings
    finally:
        vtkOutputWindow.SetInstance(previous)
        vtkLogger.SetStderrVerbosity(verbosity)
    said = window.GetOutput() or ""
    if isinstance(said, bytes):
        said = said.decode(errors="replace")
    for level, text in re.findall(r"^(ERROR|.*Warning): In .*\n(.*)", said, re.MULTILINE):
        if level == "ERROR" or re.search("error|premature|unexpected", text, re.IGNORECASE):
            cause = re.sub(r"^\w+ \(\w+\): ", "", text).strip(" .!")[:200]
            raise ValueError(f"it is damaged or truncated (VTK says: {cause})")
        warnings.append(text)


def to_numpy(array: Any) -> NDArray[Any]:
    """A view, which keeps the VTK array alive."""
    if array.IsA("vtkBitArray"):
        array, bits = vtkDataArray.CreateDataArray(3), array
        array.DeepCopy(bits)
    return np.asarray(numpy_support.vtk_to_numpy(array))  # type: ignore[no-untyped-call]


def attributes(data: Any, location: Location) -> Any:
    return data.GetPointData() if location == "point" else data.GetCellData()


def image_grid(
    extent: Sequence[int],
    spacing: Sequence[float],
    origin: Sequence[float],
    direction: Sequence[float],
) -> Grid:
    steps = (np.reshape(direction, (3, 3)) * spacing).T
    first, last = np.array(extent[::2]), np.array(extent[1::2])
    return stepped((last - first + 1).tolist(), steps, origin + first @ steps)


def grid_of(data: Any) -> Grid | None:
    """The grid of a data set's points; None for a mesh."""
    if data.IsA("vtkImageData"):
        direction = data.GetDirectionMatrix().GetData()
        return image_grid(data.GetExtent(), data.GetSpacing(), data.GetOrigin(), direction)
    if data.IsA("vtkRectilinearGrid"):
        arrays = data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates()
        lines = [to_numpy(array) for array in arrays]
    elif data.IsA("vtkStructuredGrid") and not data.HasAnyBlankCells():
        nx, ny, nz = np.diff(data.GetExtent())[::2] + 1
        points = to_numpy(data.GetPoints().GetData()).reshape(nz, ny, nx, 3)
        lines = [points[0, 0, :, 0], points[0, :, 0, 1], points[:, 0, 0, 2]]
        if not all(
            (points[..., axis] == line.reshape(-1, *[1] * axis)).all()
            for axis, line in enumerate(lines)
        ):
            return None
    else:
        return None
    return rectilinear(lines) if all(map(is_monotonic, lines)) else None


def is_plain_image(extent: Sequence[int], spacing: Sequence[float]) -> bool:
    """Whether VTK's origin and spacing for an image are the same numbers as its grid's."""
    return not any(extent[::2]) and min(spacing) > 0


def _in_order(fields: list[Field]) -> list[Field]:
    """Solvers write the pressure first, though it is the velocity that shows a flow."""
    if fields and _PRESSURE.fullmatch(fields[0].name):
        fields.sort(
            key=lambda field: not (field.components > 1 and _VELOCITY.fullmatch(field.name))
        )
    return sorted(fields, key=lambda field: bool(_OF_SHADING.fullmatch(field.name)))


def _bare(data: Any) -> "pv.DataSet":
    import pyvista as pv

    bare = data.NewInstance()
    bare.CopyStructure(data)
    mesh: pv.DataSet = pv.wrap(bare)
    return mesh


class VtkReader(Reader):
    """A format whose fields are the arrays of a VTK data set."""

    _described_step = 0

    def __init__(self, path: Path, memory: int) -> None:
        super().__init__(path, memory)
        self._arrays: dict[str, str] = {}
        """The name of the array behind each field."""

    @abstractmethod
    def _dataset(self, time: int) -> Any: ...

    def _checked(self) -> Any:
        """The data set, as a piece of a larger one: it may be empty."""
        return self._dataset(0)

    def _patch(self, name: str, time: int) -> Any:
        raise ValueError("it has no patches")

    def patch(self, name: str, time: int) -> "pv.DataSet":
        self._check_time(time)
        with self._failures():
            data = self._patch(name, time)
            patch = _bare(data)
            for field in self.describe().fields:
                stored = self._arrays.get(field.name, "")
                if array := attributes(data, field.location).GetArray(stored):
                    arrays = patch.point_data if field.location == "point" else patch.cell_data
                    arrays[field.name] = to_numpy(array)
            return patch

    def _describe(self) -> Description:
        data = self._dataset(self._described_step)
        if not data.GetNumberOfPoints():
            raise ValueError("it holds no points")
        grid = grid_of(data)
        fields = _in_order(list(self._fields(data, grid)))
        if fields and (grid or not _OF_SHADING.fullmatch(fields[0].name)):
            return self._described(*fields)
        if grid:
            raise ValueError("it has a grid but no values on it, and may be truncated")
        return self._described(
            Field(ELEVATION, "float64", data.GetNumberOfPoints(), None),
            *fields,
            notes=(f"The mesh has no values of its own; {ELEVATION} is its z coordinate.",),
        )

    def _fields(self, data: Any, grid: Grid | None) -> Iterator[Field]:
        places: list[tuple[Location, int, Grid | None]] = [
            ("point", data.GetNumberOfPoints(), grid),
            ("cell", data.GetNumberOfCells(), grid and cell_centres(grid)),
        ]
        for location, count, place in places:
            held = attributes(data, location)
            arrays = [held.GetArray(index) for index in range(held.GetNumberOfArrays())]
            for array in sorted(arrays, key=lambda array: array is not held.GetScalars()):
                if array is None or not array.GetName() or BOOKKEEPING.match(array.GetName()):
                    continue
                if array.GetNumberOfTuples() != count:
                    raise ValueError(f"{array.GetName()} does not have a value at each {location}")
                units = array.HasInformation() and array.GetInformation().Get(array.UNITS_LABEL())
                yield Field(
                    self._name(array.GetName(), location),
                    to_numpy(array).dtype.name,
                    count,
                    place,
                    array.GetNumberOfComponents(),
                    units or "",
                    location=location,
                )

    def _name(self, array: str, location: Location) -> str:
        """A field's name: its array's, unless points and cells both have one of that name."""
        name = f"{array} ({location}s)" if array in self._arrays else array
        self._arrays[name] = array
        return name

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        data = self._dataset(time)
        if field.name not in self._arrays:
            return np.asarray(self._mesh(time).points[:, 2])
        array = attributes(data, field.location).GetArray(self._arrays[field.name])
        if array is None:
            raise ValueError(f"it has no {field.name} at time step {time}")
        return to_numpy(array)

    def _mesh(self, time: int) -> "pv.DataSet":
        if self.describe().kind == "volume":
            return super()._mesh(time)
        return _bare(self._dataset(time))

    def _pyvista_file(self, field: Field, time: int) -> Path | None:
        same_name = self._arrays.get(field.name) == field.name
        same_places = field.grid is None or (field.location == "point" and self._is_plain_image())
        return self.path if same_name and same_places else None

    def _is_plain_image(self) -> bool:
        data = self._dataset(0)
        return data.IsA("vtkImageData") and is_plain_image(data.GetExtent(), data.GetSpacing())
