"""Regions by name. Each is a box, with no mask: where the field has an index, it is that box."""

from difflib import get_close_matches

from ocula.analysis.climate.areas import Area
from ocula.errors import Refusal
from ocula.wording import listing

_TROPIC = 23.44
_REGIONS = {
    "globe|whole globe|whole world|whole earth|global ocean|world ocean": Area(),
    "Northern Hemisphere|NH": Area(south=0),
    "Southern Hemisphere|SH": Area(north=0),
    "Eastern Hemisphere": Area(0, 180),
    "Western Hemisphere": Area(-180, 0),
    "tropics|tropical|tropical band|tropical belt|tropical ocean|tropical oceans": Area(
        south=-_TROPIC, north=_TROPIC
    ),
    "northern mid-latitudes|northern midlatitudes": Area(south=30, north=60),
    "southern mid-latitudes|southern midlatitudes": Area(south=-60, north=-30),
    "Arctic|Arctic Ocean": Area(south=60),
    "Antarctic|Antarctica": Area(north=-60),
    "Southern Ocean": Area(north=-45),
    "Niño 1+2|Niño 12|Niño12": Area(-90, -80, -10, 0),
    "Niño 3|Niño3": Area(-150, -90, -5, 5),
    "Niño 3.4|Niño3.4|Niño 34|Niño34": Area(-170, -120, -5, 5),
    "Niño 4|Niño4": Area(160, 210, -5, 5),
    "Pacific|Pacific Ocean": Area(120, 290, -60, 65),
    "North Pacific|northern Pacific|N Pacific": Area(120, 260, 0, 65),
    "South Pacific|southern Pacific|S Pacific": Area(150, 290, -60, 0),
    "tropical Pacific": Area(120, 290, -_TROPIC, _TROPIC),
    "equatorial Pacific": Area(120, 280, -10, 10),
    "warm pool|western Pacific warm pool|west Pacific warm pool": Area(120, 170, -15, 15),
    "Indo-Pacific": Area(30, 290, -30, 30),
    "Atlantic|Atlantic Ocean": Area(-80, 20, -60, 65),
    "North Atlantic|northern Atlantic|N Atlantic": Area(-80, 0, 0, 65),
    "South Atlantic|southern Atlantic|S Atlantic": Area(-70, 20, -60, 0),
    "tropical Atlantic": Area(-80, 15, -_TROPIC, _TROPIC),
    "subpolar North Atlantic|subpolar gyre": Area(-60, -10, 45, 65),
    "Indian Ocean": Area(20, 120, -60, 30),
    "tropical Indian Ocean": Area(40, 110, -_TROPIC, _TROPIC),
    "Gulf Stream": Area(-82, -40, 25, 50),
    "Kuroshio": Area(120, 170, 20, 45),
    "Mediterranean|Mediterranean Sea|Med": Area(-6, 37, 30, 46),
    "Gulf of Mexico": Area(-98, -80, 18, 31),
    "Caribbean|Caribbean Sea": Area(-89, -60, 8, 23),
    "Arabian Sea": Area(50, 78, 0, 26),
    "Bay of Bengal": Area(78, 100, 5, 23),
    "South China Sea": Area(100, 122, 0, 24),
    "North Sea": Area(-4, 10, 51, 62),
    "Nordic Seas": Area(-25, 20, 62, 80),
    "Maritime Continent": Area(90, 160, -12, 15),
    "Europe": Area(-25, 45, 34, 72),
    "Africa": Area(-20, 55, -36, 38),
    "Sahel": Area(-18, 40, 10, 20),
    "Asia": Area(40, 150, 0, 75),
    "East Asia": Area(100, 150, 20, 50),
    "South Asia|India": Area(65, 98, 5, 37),
    "Australia": Area(110, 156, -45, -10),
    "North America": Area(-170, -50, 10, 75),
    "contiguous United States|CONUS|continental US": Area(-125, -66, 24, 50),
    "South America": Area(-85, -32, -57, 14),
    "Greenland": Area(-75, -10, 59, 84),
}
REGIONS = {names.partition("|")[0]: area for names, area in _REGIONS.items()}
SPELLINGS = {
    spelling: names.partition("|")[0]
    for names in _REGIONS
    for name in names.lower().split("|")
    for spelling in (name, name.replace("ñ", "n"))
}
"""Each way to write a region, with its own name."""


def find_region(name: str) -> str:
    typed = name.lower().strip().removeprefix("the ")
    if typed in SPELLINGS:
        return SPELLINGS[typed]
    near = dict.fromkeys(SPELLINGS[one] for one in get_close_matches(typed, SPELLINGS))
    raise Refusal(
        f"I know no region {name}; give its box, or try {listing(near or REGIONS, 'or')}."
    )


def titled(name: str) -> str:
    is_proper = name.startswith(("Niño", "East A", "South Am", "South As", "North Am"))
    is_proper |= name in ("Europe", "Africa", "Asia", "Australia", "Greenland")
    return name if is_proper else f"the {name}"
