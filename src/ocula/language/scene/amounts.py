"""Numbers as they were said, and what they come to in the data's own values and lengths."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ocula.actions.scene.quantities import METRES as METRES
from ocula.analysis.block import Block
from ocula.analysis.derived import units
from ocula.analysis.derived.fields import is_difference
from ocula.analysis.measuring.pores import otsu
from ocula.analysis.statistics import statistics
from ocula.engine.draft import Unclear
from ocula.language.tokens import words_of
from ocula.state.layers import AXES, Axis

UNITS = {
    "km": "km kilometer kilometers", "m": "m meter meters", "cm": "cm centimeter centimeters",
    "mm": "mm millimeter millimeters", "nm": "nm nanometer nanometers",
    "µm": "µm um micron microns micrometer micrometers", "Å": "å angstrom angstroms ångström",
    "K": "k kelvin kelvins degrees_kelvin degrees_k",
    "°C": "°c c celsius degc deg_c degrees_c degrees_celsius degree_celsius centigrade",
    "°F": "°f fahrenheit degrees_f degrees_fahrenheit",
    "HU": "hu hounsfield hounsfield_units hounsfield_unit", "°": "° deg degree degrees",
    "Pa": "pa pascal pascals", "hPa": "hpa mbar millibar", "kPa": "kpa", "MPa": "mpa",
    "m/s": "m/s meters_per_second m_s-1", "km/h": "km/h", "kg/m³": "kg/m3 kg/m^3 kg/m³",
    "g/cm³": "g/cm3 g/cm^3 g/cm³ g/cc", "kg/kg": "kg/kg", "cm/s": "cm/s",
    "kn": "knots", "mph": "mph",
    "voxels": "voxel voxels pixel pixels px cells slices planes",
}  # fmt: skip
UNIT_NAMES = {said.replace("_", " "): unit for unit, all_ in UNITS.items() for said in all_.split()}
_BY_WORDS = {words_of(said): unit for said, unit in UNIT_NAMES.items()}


@dataclass(frozen=True)
class Amount:
    number: float
    unit: str = ""
    of: Literal["", "whole", "max", "min", "mean", "median", "rank", "sigma", "last", "otsu"] = ""
    """What `number` is a share or a multiple of."""

    def value(self, block: Block) -> float:
        """As one of the field's values."""
        if self.unit == "K" and block.is_scan and not block.field.units:
            return self.number * 1000
        if not self.of:
            return self.in_units(block.field.units, block.name, is_difference(block.field))
        if self.of == "whole":
            found = block.summary.min + self.number * (block.summary.max - block.summary.min)
        elif self.of == "rank":
            found = float(np.nanquantile(block.values, self.number))
        elif self.of == "otsu":
            found = otsu(block.summary.sample, block.summary.min, block.summary.max)
        elif self.of == "sigma":
            whole = statistics(block)
            found = whole.mean + self.number * whole.std if whole else np.nan
        else:
            found = self.number * getattr(statistics(block), self.of, np.nan)
        return float(f"{found:.6g}")

    def in_units(self, own: str, what: str, is_difference: bool = False) -> float:
        own = _BY_WORDS.get(words_of(own.replace("_", " ")), own)
        is_temperature = own in ("K", "°C", "°F") and self.unit == "°"
        if self.unit in ("", own) or is_temperature or (not own and self.unit != "voxels"):
            return self.number
        if {own, self.unit} <= METRES.keys():
            return float(f"{self.number * METRES[self.unit] / METRES[own]:.12g}")
        if own and units.are_alike(self.unit, own):
            return units.converted(self.number, self.unit, own, is_difference)
        raise Unclear(f"{what} is in {own or 'no known unit'}, not in {self.unit}.")

    def position(self, axis: Axis | None, block: Block) -> float:
        own = block.grid.units[AXES.index(axis)] if block.grid and axis else block.length_units
        if self.of or (self.unit not in ("", own, *METRES) and not own):
            raise Unclear("A place is a position, an index or a percentage of the way through.")
        return self.in_units(own, f"The {axis or 'distance'} axis")


def counts_voxels(amounts: dict[Axis, list[Amount]], block: Block, is_coordinate: bool) -> bool:
    """Whether numbers are indices. "z = 40" is a position, but not in a stack of images with no
    unit of length, nor where it lies outside the box and would do as an index."""
    grid = block.field.grid
    given = [(AXES.index(axis), one) for axis, some in amounts.items() for one in some]
    if grid is None or any(one.unit not in ("", "voxels") or one.number % 1 for _, one in given):
        return False
    if any(one.unit for _, one in given):
        return True
    low, high = grid.corners.min(axis=0), grid.corners.max(axis=0)
    are_indices = all(0 <= one.number <= grid.shape[axis] for axis, one in given)
    are_positions = all(low[axis] <= one.number <= high[axis] for axis, one in given)
    if are_indices != are_positions:
        return are_indices
    is_placed = min(grid.origin) < 0 or max(grid.origin) > 1 or min(grid.spacing) < 0.5
    is_stack = not (any(grid.units) or grid.coordinates or is_placed)
    return is_stack or not is_coordinate
