"""Sections, profiles and transects."""

from ocula.actions import climate
from ocula.actions import scene as actions
from ocula.analysis.climate.areas import area_of
from ocula.analysis.climate.planes import across
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.clauses import Clause
from ocula.language.scene.climate import extents
from ocula.language.scene.reading import Reading
from ocula.sources.grid import Grid

_NAMES = {"x": "longitude", "y": "latitude"}
_WHERE = 'Say where the section lies: "along 30W", "along the equator", "from 35N 75W to 45N 10W".'


def _places(clause: Clause) -> dict[str, Phrase]:
    return {
        place["axis"]: place
        for place in clause.all("place")
        if place.get("is_coordinate") and place.get("axis") in _NAMES
        if len(place["amounts"]) == 1
    }


def _read_bare_place(clause: Clause) -> None:
    """A "meridional section at 180" is at that longitude."""
    thing, values = clause.thing, clause.peek("values")
    if values and "across" in thing.slots and not _places(clause):
        clause.recast(values, "place", **values.slots, axis=thing["across"], is_coordinate=True)


def read_profile(clause: Clause, grid: Grid) -> None:
    """A profile at a point runs down, and one between places or along a parallel is a section.
    A measure along a parallel is of its row of cells."""
    profile, places = clause.peek("profile"), _places(clause)
    if len(places) == 1 and not (profile or clause.has("thing", "clip", "cut", "crop")):
        ((axis, line),) = places.items()
        if clause.has("measure"):
            at = line["amounts"][0]
            clause.recast(line, "extent", axis=axis, low=at, high=at, is_coordinate=True)
        elif grid.shape[2] == 1 and (clause.has("field") or line.text.lower().startswith("along")):
            clause.put(line, "profile")
            profile = clause.peek("profile")
    is_upright = len(places) == 2 and grid.shape[2] > 1
    is_level = len(places) == 1 and grid.shape[2] == 1 and not clause.has("axes")
    if profile and (is_upright or is_level or clause.has("route")):
        clause.recast(profile, "thing", kind="slice", is_section=True)
        clause.take("axes")


def read_transect(reading: Reading, clause: Clause, grid: Grid) -> None:
    """What is no plane of the grid is charted: a line between two places, a section of a grid that
    is curvilinear, and the curve that is the section of a map."""
    _read_bare_place(clause)
    places, route = _places(clause), clause.take("route")
    is_charted = clause.thing.get("is_section") and (grid.places or grid.shape[2] == 1)
    if not (route or (is_charted and len(places) == 1)):
        return
    if clause.thing.get("is_upright") and grid.shape[2] == 1:
        raise Unclear("This field has no levels of depth, height or pressure to cut through.")
    ends = dict(route.slots) if route else _ends(reading, clause, grid, *places.values())
    read_layer(reading, clause, grid)
    clause.take_all("thing", "cut")
    reading.apply(climate.GetTransect(**ends, **reading.data(clause)))
    clause.do("")


def _ends(reading: Reading, clause: Clause, grid: Grid, place: Phrase) -> dict[str, object]:
    """From edge to edge of the region, unless the clause says how far."""
    extents.spell_out(reading, clause, grid)
    area, at = (
        area_of(reading.block().extent or grid, reading.scene.chosen.box),
        place["amounts"][0],
    )
    ends = {"x": [area.west, area.east], "y": [area.south, area.north]}
    for extent in [one for one in clause.all("extent") if one["axis"] in ends]:
        clause.taken.append(extent)
        for side, end in enumerate(("low", "high")):
            if end in extent.slots:
                ends[extent["axis"]][side] = extent[end].number
    clause.taken.append(place)
    ends[place["axis"]] = [at.number] * 2
    return dict(zip(("start", "end"), zip(ends["x"], ends["y"], strict=True), strict=True))


def read_layer(reading: Reading, clause: Clause, grid: Grid) -> None:
    for extent in (one for one in clause.all("extent") if "levels" in one.slots):
        clause.taken += [extent, *clause.all("only", "crop")]
        reading.apply(actions.Crop(z=extents.layer(extent, grid), unit="world"))


def read_section(reading: Reading, clause: Clause, grid: Grid) -> None:
    thing, places = clause.thing, _places(clause)
    is_along = any(one.text.lower().startswith("along") for one in places.values())
    is_moved = across(reading.scene, reading.workspace) in (0, 1) or (
        is_along and grid.shape[2] > 1
    )
    is_moved &= not clause.has("thing")
    if not (clause.has("thing") and thing.get("is_section")) and not (is_moved and places):
        return
    given = {_NAMES[axis]: place["amounts"][0].number for axis, place in places.items()}
    axis, is_flat = thing.get("across"), min(grid.shape[:2]) == 1
    if not (given or is_flat):
        given = _through_the_region(reading, clause, grid)
    if not (given or is_flat):
        return
    if axis and grid.shape["xy".index(axis)] > 1 and list(given) != [_NAMES[axis]]:
        raise Unclear(_WHERE)
    if clause.has("field") and clause.does != "add":
        reading.apply(actions.SelectField(**reading.data(Clause(clause.take_all("field")))))
    clause.taken += [*places.values(), *clause.all("thing", "cut")]
    read_layer(reading, clause, grid)
    if given:
        reading.apply(climate.SetSection(**given))
    clause.phrases = [phrase for phrase in clause.phrases if phrase.kind not in ("thing", "a")]
    clause.do("show")


def _through_the_region(reading: Reading, clause: Clause, grid: Grid) -> dict[str, float]:
    """Along the longer side of one that was just named. A plain "section" is any slice."""
    axis = clause.thing.get("across")
    if clause.said("extent") and any(one.get("axis") != "z" for one in clause.taken):
        area = area_of(reading.block().extent or grid, reading.scene.chosen.box)
        axis = axis or ("y" if area.east - area.west > area.north - area.south else "x")
        return {_NAMES[axis]: area.middle[axis == "y"]}
    if axis:
        raise Unclear(_WHERE)
    return {}
