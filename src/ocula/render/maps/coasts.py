"""Coastlines, land and borders: from the data's own mask, or else from Natural Earth."""

from pathlib import Path
from typing import TYPE_CHECKING

from cartopy.io.shapereader import Reader

from ocula.analysis.climate.areas import area_of, is_global
from ocula.analysis.climate.coasts import has_own_coast
from ocula.errors import OculaError
from ocula.render.maps.fields import Array
from ocula.render.maps.projections import CCRS, Frame
from ocula.render.script import value
from ocula.runtime import natural_earth
from ocula.state.colors import mix

if TYPE_CHECKING:
    from ocula.render.maps.sheet import Sheet

_NONE = (
    "There are no coastlines: the data has no land mask, and Natural Earth is not on this "
    f'machine. "Add coastlines" downloads it, once ({natural_earth.SIZE}).'
)


def add_coasts(sheet: "Sheet", array: Array, frame: Frame) -> None:
    scene, script, ax = sheet.scene, sheet.script, sheet.ax
    asked, land = scene.annotations, scene.map.land
    reach = (frame.area.east - frame.area.west) / scene.camera.zoom
    scale = "110m" if reach > 150 else "50m" if reach > 15 else "10m"
    line = {"facecolor": "none", "edgecolor": sheet.ink, "zorder": 3}
    script.comment("The land")
    if has_own_coast(array.plane.selection, array.plane.index, scene, sheet.workspace):
        if value(array.term.isnull()).any():
            is_stepped = frame.is_rectangle and not scene.map.filled
            mask = sheet.traced(array, array.term.isnull(), "land", is_stepped)
            color = land or mix(scene.background, sheet.ink, 0.18)
            is_covered = any(
                one.kind == "slice" and one.opacity == 1 and one.threshold is None
                for one in scene.shown
            )
            if is_covered and is_global(area_of(sheet.grid, array.plane.selection.box)):
                # Ocean grids leave out the middle of a continent.
                script.do(ax.set_facecolor(color))
            else:
                script.do(ax.contourf(*mask, [0.02, 1.5], colors=color, zorder=-1))
            if asked.coastlines is not False:
                script.do(ax.contour(*mask, [0.5], colors=sheet.ink, linewidths=0.6))
                sheet.notes.append("The coastline is the edge of the data's own mask.")
    else:
        if land:
            _add(sheet, _required("land", scale), facecolor=land, zorder=2)
        if asked.coastlines is not False:
            find = _required if asked.coastlines else natural_earth.find
            if path := find("coastlines", scale):
                _add(sheet, path, **line, linewidth=0.6)
            sheet.notes.append("The coastlines are Natural Earth's." if path else _NONE)
    if asked.borders:
        _add(sheet, _required("borders", scale), **line, linewidth=0.35)


def _required(feature: str, scale: str) -> Path:
    if path := natural_earth.require(feature, scale):
        return path
    raise OculaError(f"The copy of Natural Earth on this machine has no {feature}.")


def _add(sheet: "Sheet", path: Path, **look: object) -> None:
    reader = sheet.script.new("shapes", sheet.script.imported(Reader)(str(path)))
    sheet.script.do(sheet.ax.add_geometries(reader.geometries(), CCRS.PlateCarree(), **look))
