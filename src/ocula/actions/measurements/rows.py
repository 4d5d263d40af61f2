"""One object as a row of a table, and in words."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ocula.actions.scene.quantities import OF_VALUES, Numbers, Units, sphericity
from ocula.analysis.measuring.components import Component
from ocula.analysis.measuring.parts import Part
from ocula.errors import Refusal
from ocula.wording import dimensions, listing, number, plural, point, quantity

Trait = Literal[
    "volume", "voxels", "area", "center", "diameter", "length", "extents", "shape", "sphericity",
    "mean", "min", "max", "sum", "median", "std", "distance",
]  # fmt: skip
MOST_AREAS = 1000


def row_of(one: Component, part: Part, units: Units, has_area: bool) -> Numbers:
    row: Numbers = {"label": one.label} if part.is_of_labels else {}
    if part.is_of_labels and part.judge.field.labels:
        row["name"] = part.judge.field.labels.get(one.label, "")
    size = one.volume * units.to_size
    row |= {"voxels": round(one.voxels * part.voxels_each), units.size_name: size}
    row |= {"position": one.center, "diameter": one.diameter * units.to_length}
    sides = ("length", "width", "thickness")[: 2 if units.is_flat else 3]
    row |= {side: own * units.to_length for side, own in zip(sides, one.extents, strict=False)}
    row |= {"shape": units.shape(one.shape), "touches_edge": one.touches_edge}
    if one.mean is not None:
        row |= {"mean": one.mean, "min": one.min, "max": one.max}
    if has_area:
        window = tuple(slice(max(start - 1, 0), stop + 1) for start, stop in one.region[::-1])
        window = () if part.mesh else window
        area = part.area(part.objects[window] == one.label, window)
        row[units.boundary_name] = units.boundary(area)
        # The surface of what is cut open is too small for its volume.
        if area and not one.touches_edge:
            row["sphericity"] = sphericity(one, area, units)
    return row


def caption(trait: Trait, part: Part, units: Units) -> str:
    match trait:
        case "volume":
            return f"{units.size_name} ({units.size})"
        case "area":
            return (
                f"perimeter ({units.length})"
                if units.is_flat
                else f"surface area ({units.length}²)"
            )
        case "diameter" | "length":
            return f"{trait} ({units.length})"
        case "mean" | "min" | "max" | "sum" | "median" | "std":
            return f"{trait} {part.block.caption}"
    return trait


def column_of(trait: Trait, units: Units, rows: list[Numbers]) -> str:
    column = {"volume": units.size_name, "area": units.boundary_name}.get(trait, trait)
    if not any(isinstance(row.get(column), int | float) for row in rows):
        raise Refusal(f'The objects have no one number for "{trait}" to go by; try their volume.')
    return column


def summed(
    rows: list[Numbers], traits: Sequence[Trait], statistic: str, part: Part, units: Units
) -> tuple[str, Numbers]:
    """Statistics over the objects; the plain names in the numbers are of the first trait."""
    says, values = "", Numbers()
    asked = "median" if statistic == "histogram" else statistic
    for trait in [one for one in traits if one not in ("extents", "shape")] or traits:
        column = column_of(trait, units, rows)
        own = np.array([row[column] for row in rows if column in row], float)
        names = dict.fromkeys([asked, "mean", "median", "std", "min", "max"])
        found = {name: float(getattr(np, name)(own)) for name in names}
        lead = f"For their {caption(trait, part, units)}"
        if not values:
            values = {asked: found[asked], "value": found[asked]}
            if statistic == "histogram":
                counts, edges = np.histogram(own, int(np.clip(2 * len(own) ** 0.5, 5, 50)))
                values |= {"counts": counts.tolist(), "edges": edges.tolist()}
                lead = lead.replace("For", "Drew the histogram of", 1)
        values |= {f"{name}_{column}": one for name, one in found.items()}
        lead += f", of the {len(own):,} that have one" * (len(own) < len(rows))
        each = (f"the {OF_VALUES[name]} is {number(one)}" for name, one in found.items())
        says += f" {lead}: {listing(each)}."
    return says, values


def told(row: Numbers, traits: Sequence[Trait], part: Part, units: Units) -> str:
    name = f"label {row['label']}" if "label" in row else f"piece {row['rank']}"
    name = f"{row['name']} ({name})" if row.get("name") else name
    return f"{name}, {listing(filter(None, (_trait(row, one, part, units) for one in traits)))}"


def _trait(row: Numbers, trait: Trait, part: Part, units: Units) -> str:
    match trait:
        case "volume":
            return quantity(row[units.size_name], units.size)
        case "voxels":
            return plural(row[trait], "voxel")
        case "area" if units.boundary_name in row:
            kind, unit = ("perimeter", "") if units.is_flat else ("surface", "²")
            return f"a {kind} of {quantity(row[units.boundary_name], units.length + unit)}"
        case "center":
            return f"centred at {point(row['position'])}"
        case "diameter":
            return f"an equivalent diameter of {quantity(row[trait], units.length)}"
        case "length":
            return f"{quantity(row[trait], units.length)} long"
        case "extents":
            sides = (row[side] for side in ("length", "width", "thickness") if side in row)
            return f"{dimensions(sides)} {units.length}"
        case "shape":
            return f'the shape "{row[trait]}"'
        case "sphericity":
            return (
                f"a sphericity of {row[trait]:.2f}"
                if trait in row
                else "cut open, so with no sphericity"
            )
        case _ if each := [key for key in row if key.startswith(f"{trait}_")]:
            own = (f"{number(row[key])} in {key.partition('_')[2]}" for key in each)
            return f"a {trait} of {listing(own)}"
        case "mean" | "min" | "max" | "sum" | "median" | "std" if trait in row:
            return f"a {trait} of {number(row[trait])} {part.block.field.units}".rstrip()
    return ""
