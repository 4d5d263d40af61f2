"""The phrases of projections, marks and sections. Each needs data on latitude and longitude."""

from typing import Any

from ocula.analysis.climate.regions import REGIONS
from ocula.language.grammar import Grammar
from ocula.language.scene.amounts import Amount
from ocula.language.scene.climate import whereabouts
from ocula.language.scene.phrases.numbers import several

_PROJECTIONS = {
    "robinson": "robinson",
    "mollweide": "[equal area] mollweide",
    "equal_earth": "equal earth | equal area",
    "plate_carree": (
        "plate carree|carrée | platecarree|equirectangular|unprojected | cylindrical equidistant"
        " | equidistant cylindrical | [plain|simple|regular] (lat [/] lon | lon [/] lat"
        " | latitude [/] longitude) &(projection|map|<end>) | flat &projection"
    ),
    "mercator": "mercator",
    "orthographic": (
        "orthographic [globe] | (on|as) a globe|sphere | globe view"
        " | [make it] [a] globe ['('|,] orthographic|ortho [')'] | make it a globe"
    ),
    "polar": "[polar] stereographic | polar stereo | polar &(projection|map|view|plot)",
    "lambert_conformal": "lambert [conformal] [conic] !(azimuthal|cylindrical|equal)",
    "albers": "albers [equal area] [conic]",
}
_OCEANS = {"pacific": 180, "atlantic": 0}
_LAND = "#d0d0d0"


def add_phrases(grammar: Grammar) -> None:
    whereabouts.add_phrases(grammar)
    for add in (_add_projections, _add_marks, _add_cuts, _add_facts):
        add(grammar)


def _add_projections(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    for name, words in _PROJECTIONS.items():
        rule("map_projection", words, projection=name)
    for pole, words in (
        ("north", "(north | northern [hemisphere] | nh|arctic)"),
        ("south", "(south | southern [hemisphere] | sh|antarctic)"),
    ):
        rule(
            "map_projection",
            f"{words} (polar|pole) [stereographic|stereo|cap] | {words} stereographic|stereo"
            f" | {pole}polarstereo"
            f" | [polar stereographic [projection]] (over|from | centered on) the {pole} pole",
            projection=f"{pole}_polar_stereographic",
        )
    lead = "[[(reproject|regrid|project|plot|draw) [it]] in|on|to|onto|with|as]"
    phrase("map", f"<on_map> {lead} [a|an|the] <map_projection> [map] [projection|view]", cost=0.8)
    phrase("map", "<on_map> [the] [map] projection [<is>|to] <map_projection>", cost=0.8)
    phrase(
        "map",
        "<on_map> [[reproject [it]] on|as|to] [a] (globe|sphere|orthographic"
        " [globe|view|projection]) [,]"
        " ((seen|viewed) from [above] | facing|over | looking [down] at|on) <map_middle>",
        projection="orthographic",
        cost=0.8,
    )
    phrase(
        "beyond",
        "<on_map> (winkel [tripel] | sinusoidal|aitoff|hammer|miller|gnomonic|eckert|spilhaus"
        " | [interrupted] goode [homolosine] | [lambert] azimuthal [equal area | equidistant])"
        " [projection]",
        what="draw that projection; there are Robinson, Mollweide, Equal Earth, Mercator, plate "
        "carrée, orthographic, polar stereographic, Lambert conformal and Albers",
        cost=0.7,
    )
    grammar.lexicon.update("ocean", _OCEANS)
    rule("map_middle", "[the] <central_longitude:ocean> [ocean]", cost=-0.01)
    rule("map_middle", "[the] <name:region>", _middle_of)
    rule("map_middle", "[longitude] <x:easting> | [longitude] <n:bare>", _centered)
    rule("map_middle", "<y:northing> [,] <x:easting> | <x:easting> [,] <y:northing>", _centered)
    phrase(
        "map",
        "<on_map> ([re] (centered|center|recenter) [it | the map|globe|projection] (on|at|over)"
        " <map_middle> | <map_middle> centered|centric | (central longitude|meridian"
        " | central_longitude|lon_0)"
        " [<is>|of|at|to] <map_middle> | [put|with | [shift|roll|rotate|move] [it"
        " | the map] so [that]]"
        " <map_middle> [is|sits|lies] in|at the middle|center)",
        cost=0.8,
    )


def _middle_of(name: str) -> dict[str, Any]:
    lon, lat = REGIONS[name].middle
    return {"central_longitude": lon, "near_latitude": lat}


def _centered(x: Amount | None = None, y: Amount | None = None, n: float = 0) -> dict[str, Any]:
    return {"central_longitude": x.number if x else n} | (
        {"central_latitude": y.number} if y else {}
    )


def _add_marks(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    coasts = (
        "coastline~|coast~|shoreline~ | coast lines | continent~|continental|land ['''] outline~"
    )
    rule("annotation", f"<on_map> ({coasts})", name="coastlines", cost=-0.2)
    borders = "[country|national|political|international] borders | countries"
    rule(
        "annotation",
        f"<on_map> ({borders} | country outlines|boundaries)",
        name="borders",
        cost=-0.2,
    )
    lonlat = "(lat [/] lon | lon [/] lat | latitude [and|/] longitude)"
    graticule = f"graticule~ [lines|labels] | {lonlat} (grid [lines] | gridlines|lines|labels)"
    rule("annotation", f"<on_map> ({graticule})", name="grid")
    rule("land", "<on_map> [the] (land|continents|landmass|landmasses) [mask|areas]")
    phrase(
        "map",
        "[shade|fill|paint|mask|make|color] <land> [masked|shaded|filled"
        " | should|must be] [in|with|as]"
        " <land:color>"
        " | <land:color> <land>",
        cost=0.8,
    )
    phrase(
        "map", "(shade|fill|mask) [in|out] <land> | <land> masked|shaded|filled [out]", land=_LAND
    )
    phrase("map", "<on_map> <land> mask", land=_LAND)
    phrase(
        "filled",
        "<on_map> [as|with|using|to] [a] ((filled|shaded) contour~ [plot|map] | contourf"
        " | (discrete|banded) (colors | color levels|bands|scale) | fill the contours)",
        cost=0.8,
    )
    phrase(
        "bands",
        "<on_map> [in] <count:count> [discrete] [color|contour|filled] (levels|bands|classes)",
        cost=0.9,
    )
    phrase(
        "color_range",
        "(<on_map> [<limits>] | <limits> [<is>] | [lock|fix|set] the range to) (± | + / - | + -"
        " | plus [or] minus | + /) <reach:amount>",
        _either_side,
        cost=0.8,
    )
    phrase(
        "filler",
        "<on_map> (what (did|does|is|was) &(it|<when>|<field>|the) !(the <measure>)"
        " | what's it like | look~ like $)",
        cost=2,
    )
    phrase("filler", "<has_levels> [like] [a] ctd [cast] :", cost=0.5)
    phrase("several", "<on_map> contour interval|spacing [of|=|to] <step:amount>", _lines, cost=0.8)
    spaced = "(at|with|in) [a] <step:amount> spacing|interval|intervals|steps|increments"
    phrase("every", f"<on_map> {spaced}", cost=0.8)
    phrase(
        "beyond",
        "<on_map> (detrend~|regrid~|remap~|coarsen~|eof~|pca|correlate~|correlation|regress~)",
        what="detrend, regrid, correlate or find EOFs; there are trends, anomalies and smoothing",
    )
    phrase("map", "<on_map> (pcolormesh|pcolor | cell by cell)", filled=False)
    stamp = "(date (in the title | stamped|printed [on [it]]) | [a] title with|showing the date)"
    phrase("annotation", f"<has_dates> {stamp}", name="timestamp", cost=0.5)
    phrase(
        "filler", "<on_map> ((not this|that | no|wrong|different|another) projection &(,|:|.|-))"
    )
    phrase("filler", "<on_map> (over | on top of) the shading", cost=0.5)
    phrase(
        "thing",
        "<on_map> (outline|trace|mark) where [the] [water|it] &([<field>] is|equals [exactly]"
        " <number>)",
        kind="isosurface",
        word="isoline",
    )
    phrase("verb", "<on_map> mapped", does="show")
    phrase("filler", "<on_map> (labeled &(contour~|isolines|isotherms|isobars) | with labels)")
    phrase(
        "map",
        "<on_map> [save|export|write|give] [it|me|this | the map|<picture>] [as|to|in] [a|an]"
        " [vector] pdf|svg [file] [(and|or) [a|an] pdf|svg]",
        is_export=True,
        cost=0.7,
    )


def _add_facts(grammar: Grammar) -> None:
    """What the header says."""
    rule, phrase = grammar.rule, grammar.phrase
    rule(
        "fact",
        "<has_dates> (calendar [type] | (time|temporal|date) coverage|axis|extent|resolution|range"
        " | [monthly|daily|time] records | monthly|daily fields|means|maps|values|steps"
        " | start and end dates | first and last dates)",
    )
    rule(
        "fact",
        "<on_map> ((horizontal | lat [/] lon) resolution|grid | (spatial|geographic) coverage"
        " | (longitude|latitude|lon|lat) range|convention|coverage)",
    )
    phrase(
        "describe", "[the] number of <moments> [in the <subject>] &<end>", is_of_flow=True, cost=0.9
    )
    phrase("filler", "<has_dates> '(' [it's | it is | it has] [a] <count> day calendar ')'")
    rule("this_file", "it|this | (the|this) <subject>|model|record")
    phrase(
        "describe",
        "(what|which) &<has_dates> <fact> (does|is) <this_file> (use|using|on|in|follow|span)"
        " | <has_dates> (how long is | when does) the record|<subject> [start|end|begin] [and end]"
        " &<end> | <on_map> (is|are|do|does) [the] longitude~ [run|go|stored] [from|in|as]"
        " <span> or [from] <span>"
        " | is (<this_file> | [the] <field>) in <unit> or [in] <unit>",
        lambda **_: {},
        is_of_flow=True,
        cost=0.9,
    )
    phrase(
        "filler",
        "<has_dates> [the] (monthly|daily maps|fields|means"
        " | seasonal|annual cycle &as) &(<end>|as|in)",
        cost=1.1,
    )
    phrase("filler", "<on_map> ([,] [from] pole to pole | cmocean [.] &<colormap>)")
    phrase("filler", "<on_map> [to] [show|see|highlight|reveal] [the] fronts &(<end>|:)", cost=1.5)


def _lines(step: Amount) -> dict[str, Any]:
    return several(thing={"kind": "isosurface", "word": "contour"}, every={"step": step})


def _either_side(reach: Amount) -> dict[str, Any]:
    return {
        "low": Amount(-abs(reach.number), reach.unit),
        "high": Amount(abs(reach.number), reach.unit),
    }


def _two_places(at: tuple[float, float]) -> dict[str, Any]:
    places = ({"axis": a, "amounts": (Amount(n, "°"),)} for a, n in zip("xy", at, strict=True))
    return {"phrases": tuple(("place", own | {"is_coordinate": True}) for own in places)}


def _add_cuts(grammar: Grammar) -> None:
    rule, phrase = grammar.rule, grammar.phrase
    rule("versus", "vs [.] | versus|against|by|/|-")
    rule("upright", "depth|pressure|height|altitude")
    for word, names, axis in (
        ("meridional | north south", "lat|latitude", "x"),
        ("zonal | east west", "lon|longitude", "y"),
    ):
        both = f"{names} [<versus>] <upright> | <upright> [<versus>] {names}"
        rule("cut_kind", word, across=axis)
        rule("cut_plane", both, across=axis)
    rule("cut_kind", "vertical | <upright> | <cut_plane>", is_upright=True)
    rule(
        "a_place",
        "['('] (<y:northing> [,] <x:easting> | <x:easting> [,] <y:northing>) [')']",
        lambda x, y: (x.number, y.number),
    )
    phrase("route", "<on_map> [from|between] <start:a_place> to|and <end:a_place>", cost=0.8)
    phrase("several", "<on_map> [at|over|above|for|near] <at:a_place>", _two_places, cost=0.95)
    for axis, amount in (("y", "northing"), ("x", "easting")):
        told = {"axis": axis, "is_coordinate": True}
        phrase(
            "place",
            f"<on_map> (over|above|down|across|on|for|near) <+amounts:{amount}>",
            cost=0.8,
            **told,
        )
    phrase(
        "profile",
        "<has_levels> ([like] [a] ctd [cast|profile] [:] | (vs|versus|against|with) [.] <upright>)",
        cost=0.9,
    )
    cut = {"kind": "slice", "word": "section", "is_section": True}
    phrase("thing", "<on_map> {<cut_kind>} [cross] section|transect [plot]", cost=0.9, **cut)
    phrase("thing", "<has_levels> [as] <cut_plane> [plot|slice]", cost=0.9, **cut)
    equator = {"amounts": (Amount(0, "°"),), "axis": "y", "is_coordinate": True}
    phrase(
        "several",
        "<on_map> equatorial {<cut_kind>} [cross] section|transect",
        lambda **_: several(thing=cut, place=equator),
        cost=0.8,
    )
    phrase(
        "profile", "<has_levels> (vertical | <upright>) profile | <has_levels> sounding", cost=0.9
    )
