"""NetCDF files that follow one another in time, as one source: a folder, or a pattern."""

from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.errors import OculaError
from ocula.sources.base import Description, Field
from ocula.sources.formats.netcdf import NetCdf
from ocula.sources.formats.netcdf_axes import Stored, clock_of
from ocula.sources.grid import Shape
from ocula.sources.patterns import matching
from ocula.sources.reader import Reader
from ocula.sources.tiles import TileReader
from ocula.wording import dimensions, listing, plural

_SAME_CALENDAR = {"gregorian": "standard", "365_day": "noleap", "366_day": "all_leap"}
_GAP = 1.5
"""Times the usual step."""


class NetCdfSeries(Reader):
    """Only headers are read until a time step is asked for, and then only its file."""

    format = "NetCDF"

    def _describe(self) -> Description:
        parts = [NetCdf(path, self.memory) for path in matching(self.path)]
        fields = _shared_fields(parts)
        clocks = {part: _times(part, parts[0]) for part in parts}
        parts.sort(key=lambda part: (clocks[part][0], -len(clocks[part])))
        self._files = [part.path for part in parts]
        self._steps: list[tuple[NetCdf, int]] = []
        times, notes = list[float](), []
        for part in parts:
            later = [at for at, time in enumerate(clocks[part]) if not times or time > times[-1]]
            if repeated := len(clocks[part]) - len(later):
                overlap = f"{part.path.name} overlaps {self._steps[-1][0].path.name}"
                if not later:
                    raise ValueError(
                        f"{overlap} from its first time to its last, so they are not one series; "
                        "for an ensemble, open their folder"
                    )
                notes.append(f"{overlap}, so its first {plural(repeated, 'step')} are left out.")
            self._steps += [(part, at) for at in later]
            times += clocks[part][later].tolist()
        first = next(iter(clocks))
        clock = clock_of(replace(first.clock, size=len(times), line=np.array(times)))
        labels, steps = clock["time_labels"], np.diff(times)
        usual = np.quantile(steps, 0.5, method="lower") if len(steps) else 0
        gaps = [f"{labels[at]} and {labels[at + 1]}" for at in np.flatnonzero(steps > _GAP * usual)]
        notes += [f"There is a gap between {'; '.join(gaps[:5])}."] * bool(gaps)
        notes += [f"There are {len(gaps) - 5} more gaps."] * (len(gaps) > 5)
        if lacking := {f.name for p in parts for f in p.describe().fields} - {
            f.name for f in fields
        }:
            notes.append(f"Left out, as not in every file: {listing(sorted(lacking), most=5)}.")
        joined = (
            f"{plural(len(parts), 'file')} are joined in time, from {labels[0]} to {labels[-1]}."
        )
        name = self.path.parent.name if self.path.stem == "*" else self.path.stem
        notes = [joined] * (len(parts) > 1) + notes + [*first.describe().notes]
        return Description(name, self.format, fields, notes=tuple(notes), **clock)

    def _load(self, field: Field, time: int) -> NDArray[Any]:
        part, step = self._steps[time]
        with part._failures():
            return part._load(field, step)

    def _chunk(self, field: Field) -> Shape:
        return self._steps[0][0]._chunk(field)

    def _tiles(self, field: Field, time: int) -> AbstractContextManager[TileReader]:
        part, step = self._steps[time]
        return part._tiles(field, step)

    def stored_at(self, field: str, time: int) -> Stored | None:
        part, step = self._steps[time]
        return part.stored_at(field, step)


def is_series(pattern: Path, memory: int) -> bool:
    """Whether each file takes up where another ends. The members of an ensemble share their times,
    which the first two show."""
    with suppress(OculaError, ValueError):
        parts = [NetCdf(path, memory) for path in matching(pattern)]
        for some in (parts[:2], parts):
            if len({tuple(field.name for field in one.describe().fields) for one in some}) > 1:
                return False
            _shared_fields(some)
            spans = sorted(tuple(_times(part, some[0])[[0, -1]]) for part in some)
            if any(a[0] == b[0] or b[1] <= a[1] for a, b in pairwise(spans)):
                return False
        return len(parts) > 1
    return False


def _shared_fields(parts: list[NetCdf]) -> tuple[Field, ...]:
    first, fields = parts[0].path.name, parts[0].describe().fields
    for part in parts[1:]:
        own, name = {field.name: field for field in part.describe().fields}, part.path.name
        if not (shared := [field for field in fields if field.name in own]):
            has = listing(field.name for field in fields)
            raise ValueError(f"{first} has {has}, and {name} has {listing(own)}")
        for field in shared:
            other = own[field.name]
            if field.units != other.units:
                units = [one.units or "no units" for one in (field, other)]
                raise ValueError(
                    f"{field.name} is in {units[0]} in {first} and in {units[1]} in {name}"
                )
            if difference := _difference(field, other):
                raise ValueError(
                    f"{field.name} has unlike grids in {first} and {name}: {difference}"
                )
        fields = tuple(
            replace(field, dtype=np.promote_types(field.dtype, own[field.name].dtype).name)
            for field in shared
        )
    return fields


def _difference(field: Field, other: Field) -> str:
    a, b = field.grid, other.grid
    assert a and b
    if a.shape != b.shape:
        return f"{dimensions(a.shape)} and {dimensions(b.shape)} samples"
    lines = ([grid.origin[axis] + grid.offsets(axis) for grid in (a, b)] for axis in range(3))
    is_alike = a.units == b.units and all(np.allclose(p, q, 1e-5, 1e-5) for p, q in lines)
    return "" if is_alike and a.places == b.places else "their coordinates differ"


def _times(part: NetCdf, first: NetCdf) -> NDArray[np.float64]:
    """In ascending order, and in the first file's units."""
    from cftime import date2num, num2date

    own, usual = part.clock, first.clock
    if own.line is None or "calendar" not in clock_of(own):
        raise ValueError(f"{part.path.name} has no axis of dates to order it by")
    calendar, wanted = (_SAME_CALENDAR.get(one.calendar, one.calendar) for one in (own, usual))
    if calendar != wanted:
        raise ValueError(
            f"{first.path.name} has the {wanted} calendar, and {part.path.name} the {calendar}"
        )
    dates = num2date(np.sort(own.line), own.units, calendar)
    return np.asarray(date2num(dates, usual.units, calendar), float)
