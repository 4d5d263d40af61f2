"""The separate things in a field: its connected pieces, or its labels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.measurements.intensities import INTENSITIES, intensities
from ocula.actions.measurements.rows import (
    MOST_AREAS,
    Trait,
    caption,
    column_of,
    row_of,
    summed,
    told,
)
from ocula.actions.scene.base import with_field
from ocula.actions.scene.data import Ends
from ocula.actions.scene.parts import OnPart, when
from ocula.actions.scene.quantities import Numbers, Unit, Units, at_level, require_even
from ocula.actions.scene.solids import PORES
from ocula.actions.scene.subjects import ALL_LABELS
from ocula.analysis.block import Block
from ocula.analysis.measuring.components import Sizes
from ocula.analysis.measuring.distances import distances, is_globe
from ocula.analysis.measuring.parts import Part
from ocula.analysis.measuring.tables import flattened, write_table
from ocula.analysis.needs import Need
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.render.charts import write_histogram
from ocula.state.layers import Selection
from ocula.state.scene import Scene
from ocula.wording import listing, plural, quantity

_MOST_ROWS = 10_000
_IN_VALUES = 200
_TOLD = 3
_MOST_TOLD = 30
"""Numbers in a reply that lists every object."""
_SPECK = 10


class MeasureObjects(OnPart):
    """Count the connected pieces, or the labels, and tabulate each one's size, centre and shape."""

    is_of_solid = True
    words = ("connected components", "objects", "pieces")
    examples = ("how many pieces are there?", "which is the largest object?")

    measures: tuple[Trait, ...] = ()
    """Those to put into words; the first ranks `pieces`, if `by_measure`."""
    by_measure: bool = False
    statistic: Literal["mean", "median", "std", "min", "max", "sum", "histogram"] | None = None
    """Of the first measure, over the objects."""
    sizes: Ends = (None, None)
    """Only those whose volume is between these."""
    in_voxels: bool = False
    at_edge: bool | None = None
    """Only those that are, or are not, cut by the edge of the data."""
    corners: bool = False
    """Join voxels through edges and corners too."""
    unit: Unit | None = None
    channels: tuple[str, ...] = Field(default=(), max_length=64)
    """Fields on the same grid whose values in each object are tabulated, as `mean_DAPI`."""

    def needs(self, scene: Scene, workspace: Workspace) -> list[Need]:
        others = (Need(data) for data in self._channels(scene, workspace))
        return list(dict.fromkeys([*super().needs(scene, workspace), *others]))

    def _channels(self, scene: Scene, workspace: Workspace) -> list[Selection]:
        data = self.selections(scene, workspace)[0]
        return [with_field(data, name, scene, workspace) for name in self.channels]

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        part = self.all_of(scene, workspace)
        units = Units.of(part.block, self.unit)
        every, sizes = self.counted(part, units)
        count, total = len(sizes.labels), float(sizes.volumes.sum() * units.to_size)
        level, how = at_level(part.block)
        values: Numbers = {"count": count, units.size_name: total}
        values[f"{units.size_name}_units"] = units.size
        says, how = self._counting(count, every, part, units, scene), self.evidence() + how
        if self.feature == PORES:
            how = " Of a specimen that lies in air, only closed pores are counted." + how
        if not count:
            return Outcome(scene, says + how, values=values | level)
        channels = [workspace.load(scene, data) for data in self._channels(scene, workspace)]
        rows = self._rows(part, sizes, units, channels)
        if self.pieces:
            total = sum(row[units.size_name] for row in rows)
            values |= {"count": len(rows), "total_count": count, units.size_name: total}
        values |= (rows[0] if len(rows) == 1 else {}) | {"objects": rows[:_IN_VALUES]}
        traits = [one for one in self.measures if one != "distance"]
        files: dict[str, Callable[[Path], Path]] = {}
        if self.statistic:
            said, found = summed(rows, traits or ["volume"], self.statistic, part, units)
            says, values = says + said, values | found
        else:
            is_bulk = len(rows) > 1 and (not traits or "volume" in traits)
            says += f" Together they take up {quantity(total, units.size)}." * is_bulk
            says += self._listed(rows, traits, part, units)
            if is_bulk and len(rows) == 2 and (self.labels or self.pieces):
                values["ratio"] = rows[0][units.size_name] / rows[1][units.size_name]
                says += f" The first is {values['ratio']:.3g} times the size of the second."
        if self.statistic == "histogram":
            bars = np.array(found["counts"]), np.array(found["edges"])
            name = caption((traits or ["volume"])[0], part, units)
            files["histogram"] = partial(write_histogram, *bars, name, False)
        if "distance" in self.measures:
            values["distance"] = _distance(rows, part, units)
            says += f" Their centroids are {quantity(values['distance'], units.length)} apart."
        # Beside a column for each channel, one with no channel's name would be a riddle.
        plain = INTENSITIES if channels else ()
        table = [{key: own for key, own in row.items() if key not in plain} for row in rows]
        files["table"] = partial(write_table, "objects", list(map(flattened, table)))
        says += self._notes(rows, sizes, part) + how
        return Outcome(scene, says, values=values | level, files=files)

    def all_of(self, scene: Scene, workspace: Workspace, must_exist: bool = True) -> Part:
        return replace(self.part(scene, workspace, must_exist), ranks=(), corners=self.corners)

    def counted(self, part: Part, units: Units) -> tuple[int, Sizes]:
        """How many there are, and those of the sizes that are asked for."""
        sizes, (low, high) = part.sizes(part.objects), self.sizes
        own = sizes.voxels * part.voxels_each if self.in_voxels else sizes.volumes * units.to_size
        kept = (own >= (low or 0)) & (own <= (np.inf if high is None else high))
        if self.at_edge is not None:
            kept &= np.isin(sizes.labels, part.cut) == self.at_edge
        return len(own), Sizes(sizes.labels[kept], sizes.voxels[kept], sizes.volumes[kept])

    def _rows(self, part: Part, sizes: Sizes, units: Units, channels: list[Block]) -> list[Numbers]:
        ranks = np.arange(min(len(sizes.labels), _MOST_ROWS))
        if self.pieces and not self.by_measure:
            ranks = np.arange(len(sizes.labels))[part.places(self.pieces, len(sizes.labels))]
        names = sizes.labels[ranks]
        if set(self.measures) & {"area", "sphericity", "length", "extents", "diameter", "shape"}:
            require_even(part.block)
        is_valued = part.judge is not part.block or part.solid.labels is None
        if not is_valued and set(INTENSITIES) & set(self.measures):
            raise Refusal(
                'Labels have sizes, not values; try "the mean of scan.tif in each label".'
            )
        kept = np.where(np.isin(part.objects, names), part.objects, 0)
        found = part.components(kept, part.block.values if is_valued else None)
        by_label = {one.label: one for one in found}
        has_area = bool({"area", "sphericity"} & set(self.measures))
        if has_area and len(names) > MOST_AREAS and (self.statistic or self.by_measure):
            raise Refusal(
                f"Areas are measured for up to {MOST_AREAS:,} objects; leave out the small ones, "
                'as in "pieces larger than 100 voxels".'
            )
        rows = [
            {"rank": int(rank) + 1}
            | row_of(by_label[int(name)], part, units, has_area and at < MOST_AREAS)
            for at, (rank, name) in enumerate(zip(ranks, names, strict=True))
        ]
        usual = INTENSITIES[:3]
        asked = [trait for trait in INTENSITIES[3:] if trait in self.measures]
        columns = [(part.block, asked, "")] * bool(asked)
        columns += [(one, [*usual, *asked], f"_{one.short_name}") for one in channels]
        for block, traits, ending in columns:
            if block.grid != part.grid:
                raise Refusal(f"{block.short_name} lies on another grid; measure it by itself.")
            for row, own in zip(rows, intensities(kept, names, block, traits), strict=True):
                row |= {trait + ending: value for trait, value in own.items()}
        if self.pieces and self.by_measure and self.measures:
            column = column_of(self.measures[0], units, rows)
            rows.sort(key=lambda row: -row.get(column, -np.inf))
            rows = [rows[place] for place in part.places(self.pieces, len(rows))]
        return rows

    def _counting(self, count: int, every: int, part: Part, units: Units, scene: Scene) -> str:
        named = replace(part, block=part.judge) if self.channels else part
        subject = self.subject(named, scene) + when(part.block)
        noun = plural(count, "label" if part.is_of_labels else "connected piece")
        unit = "voxels" if self.in_voxels else units.size
        words = zip(("at least", "at most"), self.sizes, strict=True)
        limits = [f"{said} {quantity(end, unit)}" for said, end in words if end is not None]
        some = f" of {' and '.join(limits)}" * bool(limits)
        some += {None: "", True: " at the edge", False: " clear of the edge"}[self.at_edge]
        some += f", out of {every:,}" * bool(some)
        there = f"here {'is' if count == 1 else 'are'} {noun}{some}."
        return f"T{there}" if subject == ALL_LABELS else f"For {subject}, t{there}"

    def _listed(self, rows: list[Numbers], traits: list[Any], part: Part, units: Units) -> str:
        is_short = (traits or self.pieces) and len(rows) * len(traits or "..") <= _MOST_TOLD
        some = rows if is_short else rows[:_TOLD]
        heading = "By size" if rows[1:] else "Its measures"
        if self.pieces and list(map(abs, self.pieces)) == list(range(1, len(rows) + 1)):
            ends = ("highest", "lowest") if self.by_measure else ("largest", "smallest")
            heading = f"The {ends[self.pieces[0] < 0]}"
            heading += f" in {traits[0]}" if self.by_measure and traits else ""
        elif self.pieces == (1, -1):
            heading = "The largest and the smallest"
        elif self.pieces:
            heading = f"Ranked {listing(map(str, self.pieces))}"
        traits = traits or ["volume", "center"]
        traits = [*traits, "center"] if self.pieces and "center" not in traits else traits
        each = "; ".join(told(row, traits, part, units) for row in some)
        rest = f"; the table has the other {len(rows) - len(some):,}" * (len(some) < len(rows))
        return f" {heading}: {each}{rest}."

    def _notes(self, rows: list[Numbers], sizes: Sizes, part: Part) -> str:
        notes, count = "", len(sizes.labels)
        specks, cut = int((sizes.voxels < _SPECK).sum()), sum(row["touches_edge"] for row in rows)
        if specks and not self.pieces:
            notes += f" Under {_SPECK} {'samples' if part.mesh else 'voxels'} in size: {specks:,}."
        if cut and not self.at_edge:
            which = "It is" if len(rows) == 1 else f"{cut:,} {'is' if cut == 1 else 'are'}"
            notes += f" {which} cut by the edge of the data."
        if not (part.is_of_labels or self.pieces or part.solid.labels or part.mesh):
            through = "faces, edges and corners" if self.corners else "faces"
            notes += (
                f" Voxels are joined through their {through}, so things that touch count as one."
            )
        if count > _MOST_ROWS and not (self.pieces and not self.by_measure):
            notes += f" Only the {_MOST_ROWS:,} largest are measured one by one."
        if len(rows) > MOST_AREAS and {"area", "sphericity"} & set(self.measures):
            notes += f" Only the {MOST_AREAS:,} largest have their area."
        return notes


def _distance(rows: list[Numbers], part: Part, units: Units) -> float:
    require_even(part.block)
    if len(rows) != 2:
        raise Refusal('A distance is between two things: "the distance between labels 3 and 4".')
    on_globe = is_globe(part.block.grid)
    first, second = (row["position"] for row in rows)
    return float(distances(first, second, on_globe)) * units.to_distance(on_globe)
