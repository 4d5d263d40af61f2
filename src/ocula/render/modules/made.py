"""What a module made, read as data from the folder in which it ran."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pyvista as pv
from pydantic import Field, ValidationError

from ocula.errors import Refusal
from ocula.state.base import Color, Document, Opacity
from ocula.state.layers import Range, Vector

MOST_PARTS = 500
_LONGEST_DESCRIPTION = 2**23
_Byte = Annotated[int, Field(ge=0, le=255)]
_Width = Annotated[float, Field(ge=0, le=200)]


class Colors(Document):
    name: str = Field(max_length=200)
    """Of the array that they show."""
    range: Range
    table: tuple[tuple[_Byte, _Byte, _Byte, _Byte], ...] = Field(min_length=2, max_length=256)
    is_log: bool = False


class Part(Document):
    """An actor or a volume. Its values, if it has any, are in the array "values"."""

    kind: Literal["mesh", "volume"]
    file: str = Field(pattern=r"^part_\d+\.vt[ip]$")
    clips: tuple[tuple[Vector, Vector], ...] = Field(max_length=6)
    color: Color = "#ffffff"
    colors: Colors | None = None
    is_rgb: bool = False
    opacity: Opacity = 1
    style: Literal["surface", "wireframe", "points"] = "surface"
    edge_color: Color | None = None
    line_width: _Width = 1
    point_size: _Width = 1
    lighting: bool = True
    ambient: Opacity = 0
    specular: Opacity = 0
    specular_power: _Width = 1
    opacities: tuple[tuple[float, Opacity], ...] = Field(default=(), max_length=4096)
    depth: float = Field(default=1, gt=0)
    is_maximum: bool = False


class Text(Document):
    text: str = Field(max_length=2000)
    size: int = Field(gt=0, le=400)
    color: Color
    place: tuple[float, float] = (0, 0)
    """In fractions of the picture."""
    align: Literal["left", "center", "right"] = "left"
    point: Vector | None = None
    """In the world, for a label."""


class Description(Document):
    parts: tuple[Part, ...] = Field(default=(), max_length=MOST_PARTS)
    texts: tuple[Text, ...] = Field(default=(), max_length=MOST_PARTS)
    lost: tuple[str, ...] = ()
    """What could not leave the sandbox."""
    background: Color | None = None
    color_title: str | None = Field(default=None, max_length=200)
    error: str = ""
    messages: str = ""
    """VTK's own errors and warnings."""


@dataclass(frozen=True)
class Made:
    description: Description
    datasets: tuple[Any, ...]
    """One for each part."""

    @property
    def parts(self) -> list[tuple[Part, Any]]:
        """Those that are not empty."""
        pairs = zip(self.description.parts, self.datasets, strict=True)
        return [(part, data) for part, data in pairs if data.n_cells]

    @property
    def color_ends(self) -> list[float]:
        return [end for part, _ in self.parts if part.colors for end in part.colors.range]


def read_made(folder: Path, memory: int) -> Made:
    """Raises `Refusal` if the module failed, or left anything that is not sound."""
    file = folder / "made.json"
    try:
        if file.stat().st_size > _LONGEST_DESCRIPTION:
            raise Refusal("The module made too many things; join them into a few actors.")
        description = Description.model_validate_json(file.read_bytes())
        if sum((folder / part.file).stat().st_size for part in description.parts) > memory:
            raise Refusal("What the module made is larger than the memory budget.")
    except OSError:
        raise Refusal("The module ended without making anything.") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join(str(part) for part in first["loc"] if isinstance(part, str))
        raise Refusal(f"What the module made is not sound: {where}: {first['msg']}.") from None
    if description.error:
        raise Refusal(f"The module failed at {description.error[:600].rstrip('.')}.")
    if errors := re.findall(r"^ERROR:.*\n(\w+) \(\w+\): (.*)", description.messages, re.MULTILINE):
        raise Refusal(f"VTK reported an error in {errors[0][0]}: {errors[0][1][:400].rstrip('.')}.")
    return Made(description, tuple(_dataset(folder, part) for part in description.parts))


def _dataset(folder: Path, part: Part) -> Any:
    unsound = Refusal("What the module made is not a sound dataset.")
    path = folder / part.file
    with path.open("rb") as stream:
        head = stream.read(2**16).partition(b"<AppendedData")
    # Every count must be backed by bytes in the file, or a few could claim all the memory.
    counts = [int(n) for n in re.findall(rb'NumberOf\w+="\s*(\d+)', head[0])]
    for extent in re.findall(rb'Extent="([^"]*)', head[0]):
        ends = [int(end) for end in re.findall(rb"-?\d+", extent)]
        counts.append(int(np.prod(np.diff(ends)[::2] + 1, dtype=object)))
    if not head[1] or b"compressor" in head[0] or max(counts, default=0) > path.stat().st_size:
        raise unsound
    try:
        with pv.vtk_verbosity("off"):
            data: Any = pv.read(path)
    except (OSError, ValueError, RuntimeError, TypeError):
        raise unsound from None
    if not isinstance(data, pv.ImageData if part.kind == "volume" else pv.PolyData):
        raise unsound
    if part.kind == "mesh" and not _has_sound_cells(data):
        raise unsound
    if data.n_cells and not _has_sound_values(data, part):
        raise unsound
    return data


def _has_sound_cells(mesh: Any) -> bool:
    arrays = mesh.GetVerts(), mesh.GetLines(), mesh.GetPolys(), mesh.GetStrips()
    ids = [pv.convert_array(cells.GetConnectivityArray()) for cells in arrays]
    is_within = all(one.min() >= 0 and one.max() < mesh.n_points for one in ids if one.size)
    return is_within and all(cells.IsValid() for cells in arrays)


def _has_sound_values(data: Any, part: Part) -> bool:
    if part.kind == "volume" and not (part.colors and part.opacities):
        return False
    if not (part.colors or part.is_rgb):
        return True
    on_points = "values" in data.point_data
    values = (data.point_data if on_points else data.cell_data).get("values")
    count = data.n_points if on_points else data.n_cells
    return values is not None and len(values) == count and values.ndim == 1 + part.is_rgb
