"""Which part of the globe is drawn and measured: a region, a level, or a section."""

from dataclasses import astuple

from ocula.actions.base import Outcome
from ocula.actions.climate.base import MapAction, is_on_map, mapped_grid
from ocula.actions.scene.data import reselected
from ocula.actions.scene.slices import AddSlice
from ocula.analysis.climate import areas, levels
from ocula.analysis.climate.areas import area_of, is_mapped, line_of
from ocula.analysis.climate.crops import Ends, asked_area, cropped, nearest_cell, whereabouts
from ocula.analysis.climate.regions import REGIONS, find_region, titled
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.grid import Grid
from ocula.state.layers import AXES, Layer, Selection, Slice
from ocula.state.maps import Latitude, Longitude
from ocula.state.scene import Camera, Scene
from ocula.wording import dimensions, plural

_ALL_AROUND, _ALL_ALONG = (-180, 180), (None, None)


def recropped(
    scene: Scene,
    workspace: Workspace,
    x: Ends | None = None,
    y: Ends | None = None,
    z: Ends | None = None,
    facing: int | None = None,
) -> Scene:
    """Each field by its own grid. Slices stay inside, and turn to lie across `facing`."""

    def change(data: Selection) -> Selection:
        grid = workspace.field(scene, data).grid
        return cropped(data, grid, x, y, z) if is_mapped(grid) else data

    def placed(layer: Layer) -> Layer:
        grid = workspace.field(scene, layer.data).grid
        if not (isinstance(layer, Slice) and layer.axis and is_mapped(grid)):
            return layer
        axis = AXES.index(layer.axis) if facing is None else facing
        start, stop = (layer.data.region or grid.whole)[axis]
        usual = levels.surface_of(grid) if axis == 2 else (start + stop) // 2
        index = layer.index if layer.axis == AXES[axis] and layer.index is not None else usual
        return layer.but(axis=AXES[axis], index=min(max(index, start), stop - 1))

    after = reselected(scene, change)
    own = (placed(one) if one.data.source == after.chosen.source else one for one in after.layers)
    return after.but(layers=tuple(own))


def crop_map(
    scene: Scene, workspace: Workspace, x: Ends | None, y: Ends | None, z: Ends | None
) -> Outcome:
    after = recropped(scene, workspace, x, y, z)
    kept = whereabouts(after.chosen, mapped_grid(after.chosen, after, workspace))
    return Outcome(after, f"Cropped to the data{kept}." if kept else "That is all of the data.")


def _cut_axes(data: Selection, grid: Grid) -> list[int]:
    """Those of longitude and latitude along which a section has left one sample."""
    region = data.region or grid.whole
    return [a for a in (0, 1) if region[a][1] - region[a][0] == 1 < grid.shape[a]]


def _uncut(data: Selection, grid: Grid) -> tuple[Ends | None, Ends | None]:
    cut = _cut_axes(data, grid)
    return _ALL_AROUND if 0 in cut else None, _ALL_ALONG if 1 in cut else None


class SelectRegion(MapAction):
    """Keep only a named region, or a box of longitude and latitude. With neither, the globe."""

    examples = ("show the North Atlantic", "crop to 20S-20N, 120E-80W")

    name: str | None = None
    """Such as "tropics", "North Atlantic" or "Niño 3.4"."""
    longitude: tuple[Longitude | None, Longitude | None] | None = None
    """Degrees east, going eastward: (120, -80) is across the date line."""
    latitude: tuple[Latitude | None, Latitude | None] | None = None

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        grid, x, y = mapped_grid(scene.chosen, scene, workspace), self.longitude, self.latitude
        name = find_region(self.name or "globe") if self.name or not (x or y) else ""
        if name:
            west, east, south, north = astuple(REGIONS[name])
            x, y = x or (west, east), y or (south, north)
        cut, facing = _cut_axes(scene.chosen, grid), None
        if cut == [0] and x == _ALL_AROUND and name != "globe":
            x = None
        elif any((x, y)[axis] for axis in cut):
            whole = _uncut(scene.chosen, grid)
            x, y, facing = x or whole[0], y or whole[1], 2
        after = recropped(scene, workspace, x, y, facing=facing)
        after = after.but(camera=after.camera.but(zoom=1))
        kept = grid.cropped(after.chosen.region or grid.whole)
        covered, asked = area_of(kept, after.chosen.box), asked_area(grid, x, y)
        if name == "globe":
            return Outcome(after, f"Chose all of the data: {covered}.")
        says = f"Chose {titled(name)}, as the box {asked}" if name else f"Chose {covered}"
        if name and _falls_short(covered, asked, grid):
            says += f", of which the data covers {covered}"
        return Outcome(after, says + f": {dimensions(_shape(after.chosen, kept))} cells.")


def _falls_short(covered: areas.Area, asked: areas.Area, grid: Grid) -> bool:
    dx, dy = (2, 2) if grid.places else grid.spacing[:2]
    is_narrow = covered.east - covered.west < asked.east - asked.west - 2 * dx
    return is_narrow or covered.north - covered.south < asked.north - asked.south - 2 * dy


def _shape(data: Selection, kept: Grid) -> list[int]:
    if not data.box:
        return list(kept.shape[:2])
    inside = areas.Area(*data.box[0], *data.box[1]).holds(kept)
    return [int(inside.sum())] if kept.places else [int(inside[0].sum()), kept.shape[1]]


class SetLevel(MapAction):
    """Map and measure one depth, height or pressure level; without any, the surface."""

    examples = ("show it at 500 hPa", "go to 100 m depth")

    value: float | None = None
    """The nearest level is taken."""
    units: str = ""
    """Such as "hPa" or "m"."""
    index: int | None = None
    """Counted from 0, in ascending order of the coordinate; -1 is the last."""
    by: int | None = None
    """So many levels up."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return is_on_map(scene, workspace) and _has_levels(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        grid = mapped_grid(scene.chosen, scene, workspace)
        if grid.shape[2] == 1 and not grid.units[2]:
            raise Refusal(f"{scene.chosen.field} has no levels of depth, height or pressure.")
        line, index, nearest = line_of(grid, 2), self.index, ""
        if self.value is not None:
            position = levels.position_of(grid, self.value, self.units)
            index = levels.nearest_level(grid, position)
            if (asked := levels.level_name(grid, position)) != levels.level_name(grid, line[index]):
                nearest = f", the level nearest to {asked}"
        elif self.by is not None:
            index = shown_level(scene, grid) + (-self.by if grid.z_down else self.by)
            index = len(line) if index < 0 else index
        elif index is None:
            index, nearest = levels.surface_of(grid), ", the level nearest to the surface"
        if not -1 <= index < len(line):
            there = " to ".join(levels.level_name(grid, end) for end in line[[0, -1]])
            raise Refusal(f"There is no such level: the {len(line)} levels run from {there}.")
        at = float(line[index])
        after = recropped(scene, workspace, *_uncut(scene.chosen, grid), (at, at), facing=2)
        return Outcome(_square_on(after), f"Chose {levels.level_name(grid, at)}{nearest}.")


def moved_plane(scene: Scene, workspace: Workspace, layer: Slice, index: int) -> Outcome:
    """The slice of a level or a section takes the crop along."""
    grid, axis = mapped_grid(layer.data, scene, workspace), AXES.index(layer.axis or "z")
    if not 0 <= index < grid.shape[axis]:
        raise Refusal(f"The {AXES[axis]} slices run from 0 to {grid.shape[axis] - 1}.")
    at = float(line_of(grid, axis)[index])
    x, y, z = ((at, at) if own == axis else None for own in range(3))
    after = recropped(scene, workspace, x, y, z)
    return Outcome(after, f"The slice is now{whereabouts(after.chosen, grid)}.")


def is_cropped_to(layer: Slice, grid: Grid | None) -> bool:
    if not (layer.axis and layer.data.region and is_mapped(grid)):
        return False
    start, stop = layer.data.region[axis := AXES.index(layer.axis)]
    return stop - start == 1 < grid.shape[axis]


def _has_levels(scene: Scene, workspace: Workspace) -> bool:
    return mapped_grid(scene.chosen, scene, workspace).shape[2] > 1


def shown_level(scene: Scene, grid: Grid) -> int:
    """The one that is chosen or drawn, and otherwise the surface."""
    start, stop = (scene.chosen.region or grid.whole)[2]
    drawn = (one for one in scene.shown if isinstance(one, Slice) and one.data == scene.chosen)
    index = next((one.index for one in drawn if one.axis == "z"), None)
    return min(max(levels.surface_of(grid) if index is None else index, start), stop - 1)


def _square_on(scene: Scene) -> Scene:
    """What has no meaning in one plane goes."""
    scene = scene.without({one.id for one in scene.layers if one.kind in ("volume", "surface")})
    return scene.but(camera=Camera(zoom=scene.camera.zoom), clips=())


class SetSection(MapAction):
    """Draw depth or pressure against latitude, or against longitude; with both, their profile."""

    examples = ("vertical section along 30W", "depth profile at 10N, 150W")

    longitude: Longitude | None = None
    """Of the meridian that it follows."""
    latitude: Latitude | None = None
    """Of the parallel that it follows."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return is_on_map(scene, workspace) and _has_levels(scene, workspace)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        data, lon, lat = scene.chosen, self.longitude, self.latitude
        grid = mapped_grid(data, scene, workspace)
        if grid.shape[2] == 1:
            raise Refusal(
                f"{data.field} has no levels of depth, height or pressure to cut through."
            )
        if grid.places:
            raise Refusal('On a curvilinear grid, give two ends: "from 30S 30W to 30N 30W".')
        if lon is None and lat is None:
            raise Refusal('Say where the section lies: "along 30W", "along the equator".')
        if lon is not None and lat is not None:
            nearest_cell(grid, lon, lat)
        x, y = _uncut(data, grid)
        x, y = x if lon is None else (lon, lon), y if lat is None else (lat, lat)
        start, stop = (data.region or grid.whole)[2]
        z, axis = _ALL_ALONG if stop - start == 1 else None, int(lon is None)
        scene = scene.without(
            {one.id for one in scene.layers if not _is_cut(one, scene, workspace)}
        )
        after = _square_on(recropped(scene, workspace, x, y, z, facing=axis))
        block = workspace.load(after, after.chosen)
        west, south, _ = block.bounds[0]
        where = [areas.latitude(south)] * (lat is not None)
        where += [areas.longitude(west)] * (lon is not None)
        if block.summary.empty:
            raise Refusal(
                f"{', '.join(where)} is on land, or masked: it has no value at any level."
            )
        if not any(layer.kind == "slice" for layer in after.shown):
            drawn = AddSlice().apply(after, workspace).state
            assert isinstance(drawn, Scene)
            after = recropped(drawn, workspace, facing=axis)
        what = "profile" if len(where) == 2 else "section"
        says = (
            f"Drew the {what} of {block.short_name} at {', '.join(where)}, the nearest cells, "
            f"through {plural(len(line_of(block.extent or grid, 2)), 'level')}."
        )
        return Outcome(after.but(camera=Camera()), says)


def _is_cut(layer: Layer, scene: Scene, workspace: Workspace) -> bool:
    grid = workspace.field(scene, layer.data).grid
    return bool(grid and grid.shape[2] > 1) and layer.kind not in ("glyphs", "streamlines")
