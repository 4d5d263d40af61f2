"""After a measurement on a map, "and in July?" or "same for the Arctic" asks for it again."""

import re

from ocula.actions.measurements import GetValue, MeasureOverTime
from ocula.actions.scene import GetStatistics
from ocula.language.scene.clauses import Clause
from ocula.language.scene.climate import extents
from ocula.language.scene.measuring import regions
from ocula.language.scene.reading import Parameters, Reading
from ocula.sources.grid import Grid

_MEASUREMENTS = {one.action: one for one in (GetStatistics, GetValue, MeasureOverTime)}
_AGAIN = re.compile(r"(?i)\s*(and|(what|how) about|(the )?same|now (at|for|in))\b")


def read_again(reading: Reading, clause: Clause, grid: Grid) -> None:
    last: Parameters = next(reversed(reading.draft.last_actions), {})
    kind, kinds = _MEASUREMENTS.get(last.get("action", "")), set(clause.kinds)
    if not (kind and kinds and _AGAIN.match(reading.request)) or clause.verb or reading.draft.steps:
        return
    given = dict(last["parameters"])
    places = {one.get("axis"): one["amounts"][0].number for one in clause.all("place")}
    if kinds == {"place"} and places.keys() == {"x", "y"} and "position" in given:
        clause.take_all("place")
        given["position"] = (places["x"], places["y"], given["position"][2])
    elif kinds == {"time"} and kind is not MeasureOverTime:
        given |= reading.data(clause)
    elif kinds == {"extent"} and "position" not in given and grid.shape[2] == 1:
        extents.spell_out(reading, clause, grid)
        given |= regions.region_of(reading, clause, {})
    else:
        return
    reading.apply(kind(**given))
