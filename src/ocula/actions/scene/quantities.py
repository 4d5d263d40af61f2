"""The numbers that can be asked of a part, in physical units and in words."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.measuring import pores
from ocula.analysis.measuring.components import Component
from ocula.analysis.measuring.distances import KM_PER_DEGREE, is_globe, plane_of
from ocula.analysis.measuring.parts import Part
from ocula.analysis.measuring.sizes import cells_of
from ocula.analysis.measuring.tally import Tally
from ocula.analysis.statistics import position_of
from ocula.analysis.viewpoint import vector
from ocula.errors import Refusal
from ocula.wording import dimensions, number, plural, point, quantity

Measure = Literal[
    "min", "max", "mean", "median", "std", "variance", "sum", "integral", "count", "volume",
    "fraction", "porosity", "area", "center", "center_of_mass", "extents", "shape",
]  # fmt: skip
Unit = Literal["km", "m", "cm", "mm", "µm", "nm", "Å", "l", "ml", "µl"]
Numbers = dict[str, Any]

OF_VALUES = {
    "min": "minimum", "max": "maximum", "mean": "mean", "median": "median",
    "std": "standard deviation", "variance": "variance", "sum": "sum", "integral": "integral",
}  # fmt: skip
OF_SHAPES = {"porosity", "area", "center", "center_of_mass", "extents", "shape"}
"""These take all of a part at once."""
METRES = {"km": 1e3, "m": 1.0, "cm": 1e-2, "mm": 1e-3, "µm": 1e-6, "nm": 1e-9, "Å": 1e-10}
_CUBES = {"l": 0.1, "ml": 1e-2, "µl": 1e-3}
"""The side of each, in metres."""
_FLAT_SHAPES = {"ball": "disc"}


@dataclass(frozen=True)
class Units:
    """What the world's lengths, and a part's size, are multiplied by, and then called."""

    length: str
    to_length: float
    size: str
    to_size: float
    is_flat: bool

    @classmethod
    def of(cls, block: Block, unit: Unit | None) -> "Units":
        is_flat = block.flat_axis is not None
        is_flat = is_flat or (block.grid is None and block.mesh.max_cell_dimensionality == 2)
        own, scale, power = block.length_units, 1.0, 2 if is_flat else 3
        if is_globe(block.grid) and own == "°":
            own, scale = "km", KM_PER_DEGREE
        if unit and own not in METRES:
            raise Refusal(
                f"The data's lengths are in {own or 'no known unit'}, so I cannot give {unit}. "
                'Say what they are: "the spacing is 0.5, 0.5, 2 mm", or "the lengths are in mm".'
            )
        if unit in _CUBES and is_flat:
            raise Refusal(f"This is 2-D, so it has an area, and no volume in {unit}.")
        if unit in _CUBES:
            return cls(own, scale, str(unit), (METRES[own] / _CUBES[unit]) ** 3, is_flat)
        scale *= METRES[own] / METRES[unit] if unit else 1
        name = unit or own or "units"
        return cls(name, scale, name + "²³"[power - 2], scale**power, is_flat)

    @property
    def size_name(self) -> str:
        return "area" if self.is_flat else "volume"

    @property
    def boundary_name(self) -> str:
        return "perimeter" if self.is_flat else "area"

    def boundary(self, size: float) -> float:
        return size * self.to_length ** (1 if self.is_flat else 2)

    def to_distance(self, on_globe: bool) -> float:
        """Distances on the globe are in km already."""
        return METRES["km"] / METRES.get(self.length, METRES["km"]) if on_globe else self.to_length

    def shape(self, word: str) -> str:
        return _FLAT_SHAPES.get(word, word) if self.is_flat else word


def of_tally(tally: Tally, room: Tally, part: Part, units: Units) -> Numbers:
    block, each = part.block, part.voxels_each
    numbers: Numbers = {
        "count": round(tally.count * each),
        units.size_name: tally.size * units.to_size,
    }
    numbers["fraction"] = tally.size / room.size if room.size else tally.count / max(room.count, 1)
    numbers["missing"] = room.missing if part.judge is part.block or part.only else tally.missing
    if tally.count:
        numbers |= {
            name: getattr(tally, name) for name in ("min", "max", "mean", "std", "variance")
        }
        numbers |= {
            "sum": tally.sum * each,
            "integral": tally.mean * tally.size * units.to_size,
            "unweighted_mean": tally.sum / tally.count,
            "min_position": vector(position_of(block, tally.argmin)),
            "max_position": vector(position_of(block, tally.argmax)),
        }
    return numbers


def of_shape(part: Part, measures: Collection[str], units: Units) -> Numbers:
    """Of a part that is not empty, as one body."""
    numbers: Numbers = {}
    if "area" in measures:
        require_even(part.block)
        numbers[units.boundary_name] = units.boundary(part.area(part.filled))
    if {"center", "extents", "shape"} & set(measures) or ("area" in measures and part.block.grid):
        (body,) = part.components(part.filled.view(np.uint8))
        numbers |= {"center": body.center, "position": body.center, "bounds": body.bounds}
        numbers |= {"touches_edge": body.touches_edge}
        if {"extents", "shape"} & set(measures):
            require_even(part.block)
            spans = np.ptp(body.bounds, axis=0)
            spans += 0 if part.mesh else np.abs(part.grid.axes).T @ part.grid.spacing
            count = 2 if units.is_flat else 3
            numbers |= {
                "extents": [length * units.to_length for length in body.extents[:count]],
                "length": body.extents[0] * units.to_length,
                "spans": (np.delete(spans, part.block.flat_axis or []) * units.to_length).tolist(),
                "diameter": body.diameter * units.to_length,
                "shape": units.shape(body.shape),
            }
        if "shape" in measures and not body.touches_edge:
            numbers["sphericity"] = sphericity(body, part.area(part.filled), units)
    if "center_of_mass" in measures:
        numbers |= dict.fromkeys(("center_of_mass", "position"), _center_of_mass(part))
    return numbers


def sphericity(body: Component, area: float, units: Units) -> float:
    """The area of the ball of its size, over its own; in 2-D, the perimeters."""
    return min(np.pi * body.diameter ** (1 if units.is_flat else 2) / (area or np.inf), 1.0)


def porosity(part: Part) -> Numbers:
    """Of a specimen that lies in air, within its convex hull; otherwise, of all that is there."""
    known = np.isfinite(part.block.values)
    known = known if part.place is None else known & part.place
    void, sizes = part.solid.among(part.block.values) & known, cells_of(part.grid)
    is_specimen = part.place is None and pores.lies_in_air(known & ~void)
    within = pores.envelope(known & ~void) & known if is_specimen else known

    def size(mask: Any) -> float:
        return float(
            sum(
                depth * sizes.plane[own].sum()
                for depth, own in zip(sizes.depths, mask, strict=True)
            )
        )

    whole = size(within) or 1.0
    shares = {"porosity": void & within, "closed_porosity": pores.closed(void) & within}
    numbers: Numbers = {name: size(mask) / whole for name, mask in shares.items()}
    return numbers | {"lies_in_air": is_specimen}


def _rows_of(part: Part) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Values, whether they count, their sizes and their places: on a grid, plane by plane."""
    if part.mesh:
        yield part.block.values, part.filled, part.mesh.weights, part.mesh.points
        return
    sizes = cells_of(part.grid)
    for z, (values, inside) in enumerate(zip(part.block.values, part.filled, strict=True)):
        yield values, inside, sizes.depths[z] * sizes.plane, plane_of(part.grid, z)


def _center_of_mass(part: Part) -> Any:
    sums = np.zeros(4)
    for values, inside, sizes, places in _rows_of(part):
        keep = inside & np.isfinite(values)
        masses = (values * sizes)[keep]
        if (masses < 0).any():
            raise Refusal(
                f"{part.block.short_name} is negative in places, so it is no mass; give a range, "
                'as in "the centre of mass above 0".'
            )
        sums += [*(masses @ places[keep]), masses.sum()]
    if not sums[3]:
        raise Refusal(f"{part.block.short_name} is 0 there, so it has no centre of mass.")
    return vector(sums[:3] / sums[3])


def require_even(block: Block) -> None:
    grid = block.extent
    own = {unit for unit, n in zip(grid.units, grid.shape, strict=True) if n > 1} if grid else ()
    if len(own) > 1:
        units = " and ".join(sorted(unit or "no unit" for unit in own))
        raise Refusal(f"The axes are in {units}, so areas and lengths across them have no meaning.")


def percent(share: float) -> str:
    return f"{100 * share:.3g}%" if not 0.9995 <= share < 1 else f"{100 * share:.6g}%"


def worded(name: str, numbers: Numbers, block: Block, units: Units) -> str:
    """One measure, to follow "For the skull: "."""
    own = block.field.units
    match name:
        case "count":
            return plural(numbers[name], "voxel" if block.grid else block.field.location)
        case "volume":
            size = quantity(numbers[units.size_name], units.size)
            return f"{'an area' if units.is_flat else 'a volume'} of {size}"
        case "area" if units.is_flat:
            return f"a perimeter of {quantity(numbers['perimeter'], units.length)}"
        case "area":
            return f"a surface area of {quantity(numbers[name], units.length + '²')}"
        case "center":
            return f"a centroid at {point(numbers[name])}"
        case "center_of_mass":
            return f"a centre of mass, weighted by value, at {point(numbers[name])}"
        case "extents":
            return (
                f"a length of {quantity(numbers['length'], units.length)} "
                f"({dimensions(numbers['extents'])} along its own axes, and "
                f"{dimensions(numbers['spans'])} along the world's, from "
                f"{' to '.join(map(point, numbers['bounds']))})"
            )
        case "shape":
            round_one = "disc" if units.is_flat else "ball"
            diameter = quantity(numbers["diameter"], units.length)
            says = f'the shape "{numbers[name]}", as large as a {round_one} {diameter} across'
            roundness = numbers.get("sphericity")
            return says if roundness is None else f"a sphericity of {roundness:.2f}, {says}"
        case "porosity":
            return f"a porosity of {percent(numbers[name])}"
        case "integral":
            return f"the integral is {number(numbers[name])} {own}{' ' * bool(own)}{units.size}"
        case "variance":
            own = f"({own})²" * bool(own)
    return f"the {OF_VALUES[name]} is {numbers[name]:.6g} {own}".rstrip()


def at_level(block: Block) -> tuple[Numbers, str]:
    """What the engine does not say by itself: that data which may be coarse was not."""
    is_planned = block.read is not None and not block.caveat
    return {"level": 0}, " This is at full resolution." * is_planned
