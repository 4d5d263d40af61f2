"""Named regions and levels, as the plain ranges of coordinates that they come to."""

from dataclasses import astuple
from typing import Any

from ocula.analysis.climate import levels
from ocula.analysis.climate.areas import is_mapped, line_of
from ocula.analysis.climate.regions import REGIONS, titled
from ocula.engine.draft import Unclear
from ocula.language.grammar import Phrase
from ocula.language.scene.amounts import Amount
from ocula.language.scene.clauses import Clause
from ocula.language.scene.reading import Parameters, Reading
from ocula.sources.grid import Grid


def grid_of(reading: Reading, clause: Clause) -> Grid | None:
    """That of the field which the clause is about, if it is on latitude and longitude."""
    if reading.scene.data is None:
        return None
    own = Clause(clause.all("field", "dataset"))
    grid = reading.block(reading.data(own)).field.grid
    return grid if is_mapped(grid) else None


def level_parameters(level: Parameters, grid: Grid) -> Parameters:
    """Those of `SetLevel`."""
    if end := level.get("end"):
        return {"index": -1 if (end == "bottom") == grid.z_down else 0}
    if "stored" in level:
        return {"index": levels.nearest_level(grid, level["stored"])}
    return level


def spell_out(reading: Reading, clause: Clause, grid: Grid) -> None:
    """For the measurements and the cuts, which know only x, y and z."""
    if len([one for one in clause.all("extent") if "region" in one.slots]) > 1:
        raise Unclear("Name one region at a time.")
    for extent in clause.all("extent"):
        if name := extent.get("region"):
            west, east, south, north = astuple(REGIONS[name])
            said = {one["axis"] for one in clause.all("extent") if one is not extent}
            clause.taken.append(extent)
            for axis, ends in (("x", (west, east)), ("y", (south, north))):
                if axis not in said:
                    clause.put(extent, "extent", **_between(axis, *ends))
            if name != "globe":
                reading.draft.note(f"Took {titled(name)} as the box {REGIONS[name]}.")
        elif "level" in extent.slots:
            at = position(reading, extent, grid)
            clause.recast(extent, "extent", **_between("z", at, at))
        elif "levels" in extent.slots:
            clause.recast(extent, "extent", **_between("z", *layer(extent, grid)))
        elif grid.places and extent.get("is_coordinate"):
            # Its x and y have no unit, but a box on it is in degrees.
            bare = {
                end: Amount(extent[end].number) for end in ("low", "high") if end in extent.slots
            }
            clause.recast(extent, "extent", **extent.slots | bare)


def _between(axis: str, low: float, high: float) -> dict[str, Any]:
    return {"axis": axis, "low": Amount(low), "high": Amount(high), "is_coordinate": True}


def position(reading: Reading, extent: Phrase, grid: Grid) -> float:
    """Of the level that is named, or of the nearest, which is then said."""
    level, line = level_parameters(extent["level"], grid), line_of(grid, 2)
    if grid.shape[2] == 1 and not grid.units[2]:
        raise Unclear("This field has no levels of depth, height or pressure.")
    if "by" in level or not -1 <= level.get("index", 0) < len(line):
        raise Unclear('Say which level, as in "at 500 hPa" or "at 100 m".')
    index = level.get("index", levels.surface_of(grid))
    asked = "the surface" * (not level)
    if "value" in level:
        wanted = levels.position_of(grid, level["value"], level.get("units", ""))
        index, asked = levels.nearest_level(grid, wanted), levels.level_name(grid, wanted)
    if asked not in ("", found := levels.level_name(grid, float(line[index]))):
        reading.draft.note(f"The level nearest to {asked} is {found}.")
    return float(line[index])


def layer(extent: Phrase, grid: Grid) -> tuple[float, float]:
    """With one end, from the surface; but "down to 500 hPa" is from the top."""
    low, high = extent["levels"]
    ends = [levels.position_of(grid, end or 0, extent["units"]) for end in (low, high)]
    return min(ends), max(ends)
