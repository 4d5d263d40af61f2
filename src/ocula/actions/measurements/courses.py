"""One measure's values through the time steps, and the difference of two, in numbers and words."""

from dataclasses import dataclass

import numpy as np

from ocula.actions.scene.quantities import OF_VALUES, Numbers, Units, percent
from ocula.analysis.measuring.parts import Part
from ocula.analysis.measuring.tally import Samples
from ocula.analysis.statistics import position_of, samples_of
from ocula.analysis.viewpoint import vector
from ocula.wording import number, point, quantity

_NAMES = OF_VALUES | {"objects": "number of objects", "count": "number of voxels"}
_LEVELS = ("value", "min", "max", "mean", "median")
_SHARES = ("fraction", "porosity")


@dataclass(frozen=True)
class Course:
    column: str
    rows: list[Numbers]
    """Those of the steps at which it has a value."""
    part: Part
    units: Units

    @property
    def name(self) -> str:
        is_surface = self.column == "area" and not self.units.is_flat
        return "surface area" if is_surface else _NAMES.get(self.column, self.column)

    @property
    def unit(self) -> str:
        if self.column == self.units.size_name:
            return self.units.size
        if self.column == self.units.boundary_name:
            return self.units.length + "²" * (not self.units.is_flat)
        return self.part.block.field.units * (self.column in (*_LEVELS, "std", "sum"))

    @property
    def captions(self) -> tuple[str, str]:
        """Of a panel that it may share, and of one that it has to itself."""
        if self.column in _LEVELS:
            own = self.part.block.caption
            return own, own if self.column == "value" else f"{self.name} {own}"
        return (own := self.name + f" ({self.unit})" * bool(self.unit)), own

    def extreme(self, is_low: bool) -> Numbers:
        return (min if is_low else max)(self.rows, key=lambda row: row[self.column])

    def numbers(self, is_low: bool) -> Numbers:
        own, at = [row[self.column] for row in self.rows], self.extreme(is_low)
        numbers = {"first": own[0], "last": own[-1], "highest": max(own), "lowest": min(own)}
        numbers |= dict.fromkeys(["change", f"{self.column}_change"], own[-1] - own[0])
        if self.column == "value":
            numbers |= {"min": min(own), "max": max(own), "mean": float(np.mean(own))}
        return numbers | {"step": at["step"], "time": at["time"], "value": at[self.column]}

    def amount(self, value: float) -> str:
        if self.column in _SHARES:
            return percent(value)
        is_precise = self.column in _LEVELS
        return f"{value:.6g} {self.unit}".rstrip() if is_precise else quantity(value, self.unit)

    def at(self, row: Numbers) -> str:
        label = self.part.block.source.describe().time_label(row["step"])
        return f"{self.amount(row[self.column])} at step {row['step']} ({label})"

    def change(self) -> str:
        first, last = self.rows[0], self.rows[-1]
        change = last[self.column] - first[self.column]
        if not change:
            return f" The {self.name} is {self.amount(first[self.column])} at first and at last."
        says = f" The {self.name} goes from {self.at(first)} to {self.at(last)}, "
        says += f"{'up' if change > 0 else 'down'} by {self.amount(abs(change))}"
        is_ratio = self.column not in _SHARES and abs(change) < 9 * first[self.column]
        is_ratio &= not self.unit.startswith(("°", "deg"))
        return says + (f" ({percent(abs(change) / first[self.column])})." if is_ratio else ".")

    def extremes(self, is_low: bool) -> str:
        """The one that is asked for comes first."""
        ends = [(end, self.extreme(end == "lowest")) for end in ("highest", "lowest")]
        (one, first), (other, second) = ends[:: -1 if is_low else 1]
        return f" The {one} {self.name} is {self.at(first)}, and the {other} {self.at(second)}."


def difference(before: Part, after: Part) -> tuple[str, Numbers]:
    """Sample by sample, where the part is at either step."""
    old, block = before.block.values, after.block
    if old.shape != block.values.shape or before.block.grid != block.grid:
        return "", {}
    inside = before.filled | after.filled
    change = np.subtract(block.values, old, dtype=np.promote_types(old.dtype, "f4"))
    found = Samples(change, samples_of(block).sizes, inside.__getitem__).tally()
    if not found.count:
        return "", {}
    units, rms = block.field.units, (found.variance + found.mean**2) ** 0.5
    says = f" Place by place, the root-mean-square change is {quantity(rms, units)}"
    values: Numbers = {"rms_change": rms}
    for name, size, place in (
        ("rise", found.max, found.argmax),
        ("fall", -found.min, found.argmin),
    ):
        if size > 0:
            at = vector(position_of(block, place))
            says += f"; the largest {name} is {number(size)}, at {point(at)}"
            values |= {f"largest_{name}": size, f"{name}_position": at}
    return f"{says}.", values
