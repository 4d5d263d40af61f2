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
    "Niño 3.4|Niño3.4|Niño 34|Niño34|El Niño region|ENSO region": Area(-170, -120, -5, 5),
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
    "Kuroshio|Kuroshio Current": Area(120, 170, 20, 45),
    "Kuroshio Extension": Area(140, 180, 30, 42),
    "Agulhas|Agulhas Current": Area(10, 45, -45, -25),
    "California Current": Area(-135, -110, 22, 48),
    "Peru upwelling|Peru|Humboldt Current|Peru Current": Area(-90, -70, -20, -4),
    "Benguela|Benguela Current": Area(5, 20, -35, -15),
    "cold tongue|Pacific cold tongue": Area(-180, -90, -6, 6),
    "eastern Pacific|east Pacific": Area(180, 290, -60, 65),
    "western Pacific|west Pacific": Area(120, 180, -60, 65),
    "eastern tropical Pacific|tropical eastern Pacific": Area(180, 290, -_TROPIC, _TROPIC),
    "western tropical Pacific|tropical western Pacific": Area(120, 180, -_TROPIC, _TROPIC),
    "eastern equatorial Pacific": Area(180, 280, -10, 10),
    "western equatorial Pacific": Area(120, 180, -10, 10),
    "northeast Pacific|NE Pacific": Area(180, 240, 30, 62),
    "northwest Pacific|NW Pacific": Area(120, 180, 20, 62),
    "equatorial Atlantic": Area(-50, 12, -10, 10),
    "equatorial Indian Ocean": Area(40, 105, -10, 10),
    "main development region|MDR": Area(-80, -20, 10, 20),
    "Coral Sea": Area(142, 170, -30, -9),
    "Great Barrier Reef": Area(142, 154, -25, -10),
    "Tasman Sea": Area(147, 175, -47, -30),
    "Bering Sea": Area(162, 203, 52, 66),
    "Gulf of Alaska": Area(-160, -130, 52, 61),
    "Labrador Sea": Area(-65, -44, 52, 66),
    "Barents Sea": Area(16, 60, 68, 81),
    "Baltic Sea|Baltic": Area(9, 31, 53, 66),
    "Black Sea": Area(27, 42, 40, 47),
    "Red Sea": Area(32, 44, 12, 30),
    "Persian Gulf": Area(47, 57, 23, 31),
    "Sea of Japan": Area(127, 142, 34, 52),
    "Gulf of Guinea": Area(-10, 12, -5, 7),
    "Sargasso Sea": Area(-70, -40, 20, 35),
    "Weddell Sea": Area(-60, -10, -78, -60),
    "Ross Sea": Area(160, 210, -78, -70),
    "Drake Passage": Area(-72, -55, -65, -55),
    "Hawaii": Area(-163, -152, 17, 24),
    "Japan": Area(128, 147, 30, 46),
    "New Zealand": Area(165, 180, -48, -34),
    "Mediterranean|Mediterranean Sea|Med": Area(-6, 37, 30, 46),
    "Gulf of Mexico": Area(-98, -80, 18, 31),
    "Caribbean|Caribbean Sea": Area(-89, -60, 8, 23),
    "Arabian Sea": Area(50, 78, 0, 26),
    "Bay of Bengal": Area(78, 100, 5, 23),
    "South China Sea": Area(100, 122, 0, 24),
    "North Sea": Area(-4, 10, 51, 62),
    "Nordic Seas": Area(-25, 20, 62, 80),
    "Maritime Continent|Indonesia": Area(90, 160, -12, 15),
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
    is_proper |= name in ("Hawaii", "Japan", "New Zealand")
    return name if is_proper else f"the {name}"
