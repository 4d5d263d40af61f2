"""Measurements on latitude and longitude: their regions, levels and points, and time series."""

import re

from ocula.actions import climate
from ocula.actions.base import Action
from ocula.actions.climate.places import shown_level
from ocula.actions.scene import Crop
from ocula.analysis.climate import areas, levels
from ocula.analysis.climate.crops import nearest_cell
from ocula.analysis.climate.planes import across
from ocula.engine.draft import Unclear
from ocula.language.scene import cutting
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.climate import extents
from ocula.language.scene.measuring import regions
from ocula.language.scene.reading import Reading
from ocula.sources.grid import Grid

_AS_A_WHOLE = re.compile(
    r"(?i)\b((is|was|are|were) (it )?(the |at its )?(warm|hot|cold|cool)\w*est"
    r"|(warm|hot|cold|cool)\w*est\W*$)"
)
"""A region "is warmest" when its mean is highest."""


def read_question(reading: Reading, clause: Clause) -> Action | None:
    """Puts the clause in the terms of any measurement; a Hovmöller diagram is its own."""
    if len(clause.all("dataset")) > 1 or not (grid := extents.grid_of(reading, clause)):
        return None
    places = [one for one in clause.all("place") if one.get("is_coordinate") and one.get("axis")]
    by_axis = {one["axis"]: one["amounts"][0].number for one in places if len(one["amounts"]) == 1}
    if len(places) == 2 and by_axis.keys() == {"x", "y"} and clause.has("series"):
        clause.taken.append(places[1])
        clause.recast(places[0], "point", at=(by_axis["x"], by_axis["y"]), is_coordinate=True)
    if len(places) == 1 and len(places[0]["amounts"]) == 1 and not clause.has("plane"):
        at, axis = places[0]["amounts"][0], places[0]["axis"]
        clause.recast(places[0], "extent", axis=axis, low=at, high=at, is_coordinate=True)
    if clause.has("time") and clause.has("between"):
        raise Unclear('Name one date, or one span: "from March to May".')
    extents.spell_out(reading, clause, grid)
    series = clause.all("series")
    if any("hovmoller" in one.slots for one in series):
        return _hovmoller(reading, clause, grid)
    _read_level(reading, clause, grid)
    _read_point(reading, clause, grid)
    clause.taken += clause.all("track") * bool(series and clause.has("point"))
    layered = clause.all("layered")
    clause.taken += [one for one in layered[1:] if one["axis"] == layered[0]["axis"]]
    if layered and (ranges := clause.all("extent")):
        if reading.scene.layers:
            raise Unclear(f'That is of what is shown; say "show {ranges[0].text}" first.')
        reading.apply(Crop(**cutting.box_of(reading, clause, reading.block())))
    said = clause.all("measure")
    is_ranked = len(said) == 1 and said[0]["measures"] in ((("min",),), (("max",),))
    is_ranked &= clause.has("when") and not clause.has("point")
    if is_ranked and _AS_A_WHOLE.search(reading.request):
        clause.recast(said[0], "measure", measures=(("mean",), *said[0]["measures"]))
    is_bare = not clause.has("measure", "point", "objects", "change", "range", "material")
    if series and is_bare:
        clause.put(series[0], "measure", measures=(("mean",),))
    if (series and is_bare) or any(one.get("is_of_map") for one in series):
        clause.put(series[0], "draw")
    if any(one.get("is_index") for one in series):
        reading.draft.note("That is the mean in the box, with no climatology taken from it.")
    return None


def _read_level(reading: Reading, clause: Clause, grid: Grid) -> None:
    """The series or the region of a map is of the level that it shows."""
    axes = {one["axis"] for one in clause.all("extent", "layered")}
    is_own = reading.block().field.grid == grid and across(reading.scene, reading.workspace) == 2
    if is_own and grid.shape[2] > 1 and "z" not in axes and (axes or clause.has("series")):
        at = Amount(float(areas.line_of(grid, 2)[shown_level(reading.scene, grid)]))
        if not clause.has("layered", "point"):
            clause.put(clause.phrases[0], "extent", axis="z", low=at, high=at, is_coordinate=True)


def _read_point(reading: Reading, clause: Clause, grid: Grid) -> None:
    """A longitude and a latitude are a point at one level."""
    point = clause.peek("point")
    if not point or len(point.get("at", ())) != 2 or point.get("is_index"):
        return
    if grid.places and not point.get("is_coordinate"):
        return
    column, row, _ = nearest_cell(grid, *point["at"])
    level = next((one for one in clause.all("extent") if one["axis"] == "z"), None)
    if level and level.get("low") == level.get("high"):
        clause.taken.append(level)
        z = level["low"].number
    else:
        own = grid.shape == reading.block().outline.field.grid.shape  # type: ignore[union-attr]
        index = shown_level(reading.scene, grid) if own else levels.surface_of(grid)
        z = float(areas.line_of(grid, 2)[index])
    x, y = grid.to_world((column, row, 0))[:2].tolist() if grid.places else point["at"]
    clause.recast(point, "point", at=(x, y, z), is_coordinate=True)


def _hovmoller(reading: Reading, clause: Clause, grid: Grid) -> Action:
    point = clause.peek("point")
    for axis, at in zip("xy", map(Amount, point.get("at", ()) if point else ()), strict=False):
        clause.take("point")
        clause.put(clause.phrases[0], "extent", axis=axis, low=at, high=at, is_coordinate=True)
    axes = [one["hovmoller"] for one in clause.take_all("series") if one.get("hovmoller")]
    axes += [
        {"x": "longitude", "y": "latitude", "z": "level"}[one["axis"]]
        for one in clause.take_all("layered")
    ]
    clause.taken += [one for one in clause.all("measure") if one["measures"] == (("mean",),)]
    clause.take_all("table")
    axes += ["level"] * bool(point)
    if axes[:1] != ["level"]:
        clause.put(clause.phrases[0], "series")
        _read_level(reading, clause, grid)
        clause.take_all("series")
    data = reading.data(clause)
    given = data | regions.steps_of(reading, clause, data, is_span=True)
    given |= regions.region_of(reading, clause, data)
    x, y, _ = given.get("box", ((None, None),) * 3)
    is_meridional = None not in x and (None in y or abs(y[1] - y[0]) > abs(x[1] - x[0]))
    return climate.GetHovmoller(
        **given, axis=(axes or ["latitude" if is_meridional else "longitude"])[0]
    )
