"""Surfaces and data as files for other programs."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from pydantic import Field, field_validator

from ocula.actions.base import Outcome
from ocula.actions.scene.base import OnData, OnLayers, inventory, titles, with_field
from ocula.analysis.block import Block, index_ranges
from ocula.analysis.needs import Need, needs_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import Layer, Selection
from ocula.state.scene import Scene
from ocula.wording import dimensions, listing, plural

if TYPE_CHECKING:
    from ocula.render.exports.surfaces import Skin

Format = Literal["stl", "ply", "gltf", "glb", "vti"]
DATA_SUFFIXES = {
    "vti": "",
    "vtr": "The grid is uneven",
    "vts": "The grid is uneven and turned",
    "vtu": "The data is a mesh",
    "vtp": "The data is a mesh of surfaces",
}
"""With why data that was asked for as VTI gets each."""
FORMATS: dict[str, Format] = {one: one for one in get_args(Format)} | dict.fromkeys(
    DATA_SUFFIXES, "vti"
)
"""By a file's suffix."""
_NAMES = {"stl": "STL", "ply": "PLY", "gltf": "glTF", "glb": "glTF"}
_PLAIN_NAME = re.compile(r"\w[\w .+()-]*")
_IMAGES = ("slice", "volume")


class Export(OnData):
    """Write the surfaces as STL, PLY or glTF, or the data as VTI for ParaView."""

    examples = ("export the surface as STL", "save the data for ParaView")

    format: Format
    """With "vti", a mesh is written as VTU, and an uneven grid as VTR or VTS."""
    name: str | None = Field(default=None, max_length=100)
    """Of the file, with no folder and no suffix."""
    layers: tuple[int, ...] | None = None
    """Without any, every surface that is shown."""
    closed: bool = False
    """Cap the surfaces where they are clipped or meet the edge of the data, for 3-D printing."""

    @field_validator("name")
    @classmethod
    def _plain(cls, name: str | None) -> str | None:
        if name is not None and not _PLAIN_NAME.fullmatch(name):
            raise ValueError("files go in the output folder, so give a plain name with no path")
        return name

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        if self.format == "vti":
            return [Need(data) for data in self._fields(scene, workspace)]
        return needs_of(scene.layers)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        if self.format != "vti":
            return self._surfaces(scene, workspace)
        if self.layers:
            raise Refusal("VTI holds the data; a layer's surface is saved as STL, PLY or glTF.")
        return self._data(scene, workspace)

    def _surfaces(self, scene: Scene, workspace: Workspace) -> Outcome:
        from ocula.render.exports.models import write_model
        from ocula.render.exports.surfaces import skins_of

        wanted = OnLayers(layers=self.layers).targets(scene) if self.layers else scene.shown
        solid = tuple(one.but(visible=True) for one in wanted if one.kind not in _IMAGES)
        skins = skins_of(scene.but(layers=solid), workspace, self.closed) if solid else []
        if not skins:
            raise Refusal(
                f"There is no surface to export. {inventory(scene)} Ask for one first, as in "
                '"isosurface", or "save the data for ParaView".'
            )
        layers = list({skin.layer.id: skin.layer for skin in skins}.values())
        blocks = [workspace.load(scene, layer.data) for layer in layers]
        own = layers[0].name if len(layers) == 1 else None
        name = f"{self.name or _stem(own or blocks[0].source.describe().name)}.{self.format}"
        triangles, units = sum(len(skin.faces) for skin in skins), blocks[0].length_units
        says = (
            f"Exported {titles(layers)} to {name}: {plural(triangles, 'triangle')} in world "
            f"coordinates, {self._units(units)}.{self._remarks(skins, layers, wanted)}"
        )
        values = {"triangles": triangles, "closed": all(skin.is_closed for skin in skins)}
        write = partial(_written, partial(write_model, skins, units), name)
        return Outcome(scene, says, _shortfalls(blocks), values, {self.format: write})

    def _units(self, units: str) -> str:
        said = f"in {units}" if units else "whose unit the data does not give"
        taken = {"stl": "mm", "gltf": "m", "glb": "m"}.get(self.format, units)
        return said + f" (most programs take {_NAMES[self.format]} to be in {taken})" * (
            taken != units
        )

    def _remarks(self, skins: list["Skin"], layers: list[Layer], wanted: Any) -> str:
        said = " STL has no colours." * (self.format == "stl")
        if left := [one for one in wanted if one.id not in {layer.id for layer in layers}]:
            said += f" Left out, with no surface: {titles(left)}."
        if all(skin.is_closed for skin in skins):
            return said + " It is closed." * (self.closed or self.format == "stl")
        if self.closed:
            return f"{said} It could not be closed, and needs mending before it is printed."
        hint = ' It is open at its edges; "save it for 3D printing" closes it.'
        return said + hint * (self.format == "stl")

    def _fields(self, scene: Scene, workspace: Workspace) -> list[Selection]:
        """The one that is named; or else all on its grid where they are at hand, and otherwise
        those that are drawn."""
        data = self.select(scene, workspace).stored
        if self.field:
            return [data]
        own, source = workspace.field(scene, data), workspace.source(scene, data.source)
        alike = [f for f in workspace.describe(scene, data.source).fields if f.grid == own.grid]
        size = sum(field.samples * field.sample_bytes for field in alike)
        if source.is_remote or scene.reads or 2 * size > workspace.memory:
            drawn = (one for layer in scene.shown for one in (layer.data, layer.coloring))
            names = {one.field for one in drawn if one.source == data.source}
            alike = [field for field in alike if field.name in names]
        return list(
            dict.fromkeys([data, *(with_field(data, f.name, scene, workspace) for f in alike)])
        )

    def _data(self, scene: Scene, workspace: Workspace) -> Outcome:
        from ocula.render import datasets

        first, *others = (workspace.load(scene, one) for one in self._fields(scene, workspace))
        blocks = [first, *(block for block in others if block.grid == first.grid)]
        made, data = datasets.dataset_of(first), first.selection
        for other in map(datasets.dataset_of, blocks[1:]):
            made.point_data.update(other.point_data)
            made.cell_data.update(other.cell_data)
        if data.box:
            made = made.clip_box([end for ends in data.box for end in ends], invert=False)
        made.field_data["length_units"] = [first.length_units.replace("µ", "u").replace("Å", "A")]
        suffix, description = datasets.suffix_of(made), first.source.describe()
        name = f"{self.name or _stem(description.name) + '_export'}.{suffix}"
        names = [block.field.name for block in blocks]
        size = (
            f"{dimensions(first.grid.shape)} samples"
            if first.grid
            else plural(made.n_cells, "cell")
        )
        says = f"Exported {listing(names, most=8)} to {name}: {size}"
        says += f", placed in {first.length_units}" * bool(first.length_units)
        says += (
            f", cropped to {index_ranges(data.region)}"
            if data.region
            else ", cropped" * bool(data.box)
        )
        says += f", at time step {data.time}" * bool(description.times[1:]) + "."
        if why := DATA_SUFFIXES[suffix]:
            says += f" {why}, so the file is {suffix.upper()} and not VTI."
        if not self.field and (left := [f.name for f in description.fields if f.name not in names]):
            says += f" Left out, and saved when asked for by name: {listing(left, most=6)}."
        says += " Clips cut the picture, and not the data." * bool(scene.clips)
        write = partial(_written, partial(datasets.save, made), name)
        return Outcome(scene, says, _shortfalls(blocks), files={"vti": write})


def _stem(title: str) -> str:
    return re.sub(r"\W+", "_", title).strip("_")[:60] or "export"


def _shortfalls(blocks: list[Block]) -> list[str]:
    caveats = dict.fromkeys(block.caveat for block in blocks if block.caveat)
    return [f"The export is made from {one}; a larger budget gives more." for one in caveats]


def _written(write: Callable[[Path], None], name: str, folder: Path) -> Path:
    write(folder / name)
    return folder / name
