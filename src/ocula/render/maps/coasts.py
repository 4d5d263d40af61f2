"""Coastlines, land and borders: from the data's own mask, or else from Natural Earth."""

from pathlib import Path
from typing import TYPE_CHECKING

from cartopy.io.shapereader import Reader

from ocula.analysis.climate.coasts import has_own_coast
from ocula.errors import OculaError
from ocula.render.maps.fields import Array
from ocula.render.maps.projections import Frame
from ocula.render.script import value
from ocula.runtime import natural_earth
from ocula.state.colors import mix

if TYPE_CHECKING:
    from ocula.render.maps.sheet import Sheet

_NONE = (
    "There are no coastlines: the data has no land mask, and Natural Earth is not on this "
    f'machine. "Add coastlines" downloads it, once ({natural_earth.SIZE}).'
)


def add_coasts(sheet: "Sheet", array: Array, frame: Frame, is_filled: bool) -> None:
    """`is_filled` says that the field covers the frame, so that what shows through is land."""
    scene, script, ax = sheet.scene, sheet.script, sheet.ax
    asked, land = scene.annotations, scene.map.land
    reach = (frame.area.east - frame.area.west) / scene.camera.zoom
    scale = "110m" if reach > 150 else "50m" if reach > 15 else "10m"
    line = {"facecolor": "none", "edgecolor": sheet.ink, "zorder": 3}
    script.comment("The land")
    if has_own_coast(array.plane.selection, array.plane.index, scene, sheet.workspace):
        color = land or mix(scene.background, sheet.ink, 0.18)
        mask = script.new("mask", sheet.closed(array).term.isnull())
        places = sheet.places(sheet.closed(array), is_traced=True)
        has_land = bool(value(mask).any())
        if is_filled and has_land:
            script.do(ax.set_facecolor(color))
        elif land and has_land:
            script.do(ax.contourf(*places, mask, [0.5, 1.5], colors=land, **sheet.on_map))
        if asked.coastlines is not False and has_land:
            look = {"colors": sheet.ink, "linewidths": 0.6}
            script.do(ax.contour(*places, mask, [0.5], **look, **sheet.on_map))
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
    sheet.script.do(sheet.ax.add_geometries(reader.geometries(), sheet.on_map["transform"], **look))
