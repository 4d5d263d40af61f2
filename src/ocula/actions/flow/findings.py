"""What an integration comes to, in numbers and in words."""

import re
from typing import Literal

import numpy as np

from ocula.actions.scene.quantities import OF_VALUES, Numbers, at_level, percent
from ocula.analysis.block import Block
from ocula.analysis.flow.domains import Sheet, is_of_cells
from ocula.analysis.flow.simplices import Totals
from ocula.sources.subsets import Subset

Total = Literal[
    "integral", "mean", "flux", "flow_mean", "drop", "force", "size", "min", "max", "std"
]
_SIZES = {1: "length", 2: "area", 3: "volume"}
_POWERS = {"": 1, "²": 2, "³": 3}
_ONE_WAY = 1e-3
"""A flow against the rest that is a smaller share than this goes unmentioned."""


class Found:
    def __init__(
        self, block: Block, vectors: Block | None, sheet: Sheet | None, totals: Totals, where: str
    ) -> None:
        self.block, self.vectors, self.sheet, self.where = block, vectors, sheet, where
        self._totals, self._size = totals, _SIZES[totals.dimensions]
        self._is_carried = bool(vectors and vectors.selection != block.selection)
        names = ("integral", "mean", "std", "min", "max")
        self.numbers: Numbers = {name: getattr(totals, name) for name in names}
        self.numbers |= {self._size: totals.size + totals.missing}
        self.numbers |= {f"{self._size}_units": self.units("size")}
        self.numbers |= {"integral_units": self.units("integral")} | at_level(block)[0]
        if sheet:
            self.numbers["force"] = sheet.simplices.force(sheet.normals)
        if vectors and sheet:
            each = sheet.simplices.fluxes(sheet.normals, self._is_carried)
            forward, backward = float(each[each > 0].sum()), float(-each[each < 0].sum()) + 0.0
            self.numbers |= {"flux": forward - backward, "flux_units": self.units("flux")}
            self.numbers |= {"forward": forward, "backward": backward}
            flows = sheet.simplices.fluxes(sheet.normals, False) if self._is_carried else each
            if self._is_carried and (rate := np.nansum(np.abs(flows))):
                self.numbers["flow_mean"] = float(np.nansum(each * np.sign(flows)) / rate)

    def column(self, measure: Total) -> str:
        return self._size if measure == "size" else measure

    def name(self, measure: Total) -> str:
        own = self.block.short_name
        if measure == "flux" and self.vectors:
            flow = self.vectors.field.name
            return f"flux of {own} carried by {flow}" if self._is_carried else f"flux of {flow}"
        names = {"mean": f"{self._size}-weighted mean", "flow_mean": "flow-weighted mean"}
        names |= {"force": "force"}
        return self._size if measure == "size" else f"{(OF_VALUES | names)[measure]} of {own}"

    def caption(self, measure: Total) -> str:
        return self.name(measure) + f" ({self.units(measure)})" * bool(self.units(measure))

    def units(self, measure: Total) -> str:
        """Empty where the field has none."""
        own, length = self.block.field.units, self.block.length_units or "units"
        size = length + [*_POWERS][self._totals.dimensions - 1]
        if measure == "flux" and self.vectors:
            rate = _product(self.vectors.field.units, size, length)
            return _product(own, rate, length) if self._is_carried else rate
        if measure in ("integral", "force"):
            return _product(own, size, length)
        return size if measure == "size" else own

    def amount(self, measure: Total) -> str:
        found = self.numbers[self.column(measure)]
        if measure != "force":
            return amount(found, self.units(measure))
        return f"({', '.join(map(amount, found))}) {self.units(measure)}".rstrip()

    def said(self, measures: tuple[Total, ...]) -> list[str]:
        return [
            f"the {self.name(m)} is {self.amount(m)}" for m in dict.fromkeys([*measures, "size"])
        ]

    def convention(self, measures: tuple[Total, ...]) -> str:
        if not {"flux", "force"} & set(measures):
            return ""
        if self.sheet and "force" in measures:
            return f" It pushes {self.sheet.positive}; viscous stress is not included."
        return (
            f" The flux is positive {self.sheet.positive}." if self.sheet and self.vectors else ""
        )

    def notes(self, measures: tuple[Total, ...]) -> str:
        notes, block, totals = self.convention(measures), self.block, self._totals
        forward, backward = (self.numbers.get(way, 0) for way in ("forward", "backward"))
        if "flux" in measures and min(forward, backward) > _ONE_WAY * max(forward, backward):
            notes += f" {amount(forward)} goes that way, and {amount(backward)} the other."
        if totals.missing:
            share = percent(totals.missing / (totals.size + totals.missing))
            notes += f" {share} of that {self._size} has no values, and is left out."
        if set(measures) == {"size"}:
            return notes
        source, data = block.source, block.selection
        if isinstance(source, Subset) and source.borrows(data.field, data.time):
            return f"{notes} The values are those of the cells next to it."
        if not is_of_cells(block):
            return f"{notes} Values are taken to vary linearly between the points."
        return f"{notes} Each value is taken to hold throughout its cell."


def amount(value: float, units: str = "") -> str:
    return f"{value + 0.0:.6g} {units}".rstrip()


def _product(first: str, second: str, length: str) -> str:
    """With the powers of the unit of length gathered: "m/s" and "m²" make "m³/s"."""
    own = re.escape(length)
    if not (first and second):
        return ""
    if (first, second) in (("Pa", "m²"), ("MPa", "mm²")):
        return "N"
    if size := re.fullmatch(rf"{own}([²³]?)(/\w+)?", second):
        power, rest = _POWERS[size[1]], size[2] or ""
        if (speed := re.fullmatch(rf"{own}(/\w+)", first)) and power < 3 and not rest:
            return length + [*_POWERS][power] + speed[1]
        if (each := re.fullmatch(rf"(\w+)/{own}([²³]?)", first)) and _POWERS[each[2]] == power:
            return each[1] + rest
    return f"({first})·{second}" if "/" in first else f"{first}·{second}"
