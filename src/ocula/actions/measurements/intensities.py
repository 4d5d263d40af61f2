"""The values inside each object, of one field or of several."""

from collections.abc import Sequence

import numpy as np

from ocula.actions.measurements.rows import Trait
from ocula.analysis.block import Block
from ocula.analysis.measuring.sizes import Array

INTENSITIES: tuple[Trait, ...] = ("mean", "min", "max", "sum", "median", "std")


def intensities(
    objects: Array, names: Array, block: Block, traits: Sequence[Trait]
) -> list[dict[str, float]]:
    """For each name. Missing values are passed over, and the deviation is the population's."""
    inside = (objects != 0) & np.isfinite(block.values)
    owners = objects[inside]
    order = np.argsort(owners, kind="stable")
    owners, values = owners[order], block.values[inside][order].astype(float)
    ends = zip(*(np.searchsorted(owners, names, side) for side in ("left", "right")), strict=True)
    return [
        {trait: float(getattr(np, trait)(values[start:stop])) for trait in traits if stop > start}
        for start, stop in ends
    ]
