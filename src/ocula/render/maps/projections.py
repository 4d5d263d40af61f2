"""The axes of a map: its projection, its frame and its graticule."""

from dataclasses import dataclass, replace

import cartopy.crs as ccrs
import numpy as np

from ocula.analysis.climate.areas import CONES, Area, is_global, middle_of, shown_area
from ocula.errors import Refusal
from ocula.render.script import Script, Term
from ocula.render.shipped import maps
from ocula.state.maps import Map, Projection
from ocula.state.scene import Scene

CCRS = Term("ccrs", lambda: ccrs)
_CLASSES = {
    "robinson": "Robinson", "mollweide": "Mollweide", "equal_earth": "EqualEarth",
    "plate_carree": "PlateCarree", "mercator": "Mercator", "orthographic": "Orthographic",
    "north_polar_stereographic": "NorthPolarStereo",
    "south_polar_stereographic": "SouthPolarStereo",
    "lambert_conformal": "LambertConformal", "albers": "AlbersEqualArea",
}  # fmt: skip


@dataclass(frozen=True)
class Frame:
    projection: Projection
    longitude: float
    latitude: float
    area: Area
    """What is shown."""

    @property
    def is_polar(self) -> bool:
        return "polar" in self.projection

    @property
    def is_rectangle(self) -> bool:
        return self.projection in ("plate_carree", "mercator")


def frame_of(asked: Map, area: Area, is_curvilinear: bool) -> Frame:
    projection = asked.projection or _usual(area, is_curvilinear)
    lon, lat = middle_of(asked.but(projection=projection), area)
    shown = shown_area(projection, area)
    if shown.south >= shown.north:
        raise Refusal(f"That projection cannot show this data, which covers {area}.")
    # A box that the map's own edge would part is shown within all the longitudes.
    west = (area.west - lon + 180) % 360 - 180 + lon
    east = west + area.east - area.west
    if area.is_round or (east > lon + 180 and "polar" not in projection):
        west, east = lon - 180, lon + 180
    return Frame(projection, lon, lat, replace(shown, west=west, east=east))


def _usual(area: Area, is_curvilinear: bool) -> Projection:
    if is_global(area):
        return "robinson"
    if area.is_round and area.south >= 25 and area.north >= 80:
        return "north_polar_stereographic"
    if area.is_round and area.north <= -25 and area.south <= -70:
        return "south_polar_stereographic"
    is_temperate = (area.south > 10 or area.north < -10) and area.east - area.west < 150
    return "lambert_conformal" if is_curvilinear and is_temperate else "plate_carree"


def projection_of(frame: Frame) -> Term:
    given: dict[str, object] = {"central_longitude": frame.longitude}
    if frame.projection == "orthographic":
        given["central_latitude"] = frame.latitude
    if frame.projection in CONES:
        area = frame.area
        sign = -1 if area.south + area.north < -20 else 1
        parallels = np.interp([1 / 6, 5 / 6], [0, 1], [area.south, area.north])
        given["standard_parallels"] = tuple(sign * np.clip(sign * parallels, 5, 85).round())
        given["cutoff"] = 30 if sign < 0 and frame.projection == "lambert_conformal" else None
    term: Term = getattr(CCRS, _CLASSES[frame.projection])(**given)
    return term


def add_frame(script: Script, ax: Term, frame: Frame, zoom: float) -> None:
    area = frame.area
    if frame.is_rectangle:
        west, east = (round(end - frame.longitude, 4) for end in (area.west, area.east))
        plate = CCRS.PlateCarree(central_longitude=frame.longitude)
        if area.is_round and frame.projection == "mercator":
            west, east = west + 1e-3, east - 1e-3
        script.do(ax.set_extent([west, east, area.south, area.north], plate))
        if frame.projection == "plate_carree" and area.east - area.west < 180:
            # As on the ground at the middle latitude.
            aspect = round(1 / max(np.cos(np.radians(area.middle[1])), 0.3), 2)
            if aspect > 1:
                script.do(ax.set_aspect(aspect))
    elif frame.projection == "orthographic" or (is_global(area) and frame.projection not in CONES):
        script.do(ax.set_global())
    else:
        script.do(script.shipped(maps.frame_box)(ax, area.west, area.east, area.south, area.north))
    if zoom != 1:
        script.do(script.shipped(maps.zoom)(ax, zoom))


def add_graticule(
    script: Script, ax: Term, frame: Frame, scene: Scene, ink: str, ems: float
) -> None:
    """`ems` is the page's width in letters."""
    zoom = scene.camera.zoom
    area, labels = frame.area, dict[str, object]()
    wide, high = (area.east - area.west) / max(zoom, 1), (area.north - area.south) / max(zoom, 1)
    meridians = _multiples(
        area.west, area.east, wide / (12 if frame.is_polar else min(6.5, ems / 8))
    )
    parallels = _multiples(max(area.south, -89), min(area.north, 89), high / 6)
    if frame.projection == "orthographic":
        meridians, parallels = _multiples(-180, 180, 30), _multiples(-60, 60, 30)
    elif frame.is_polar:
        paper = {"facecolor": scene.background, "edgecolor": "none", "alpha": 0.7, "pad": 0.5}
        labels = {"draw_labels": True, "x_inline": False, "y_inline": True, "rotate_labels": False}
        labels["ylabel_style"] = {"size": "small", "bbox": paper}
    else:
        sides = {"left": "y", "geo": "y"} | (
            {} if frame.projection == "mollweide" else {"bottom": "x"}
        )
        labels = {"draw_labels": sides, "rotate_labels": False}
        labels |= {} if frame.is_rectangle else {"x_inline": False, "y_inline": False}
    meridians = sorted({180 - (180 - one) % 360 for one in meridians})
    look = {"color": ink, "linewidth": 0.4, "alpha": 0.35}
    script.do(ax.gridlines(xlocs=meridians, ylocs=parallels, **labels, **look))


def _multiples(low: float, high: float, least: float) -> list[float]:
    steps = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 20, 30, 60, 120)
    step = next((one for one in steps if one >= least), 120)
    counts = range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)
    return [round(count * step, 2) for count in counts]
