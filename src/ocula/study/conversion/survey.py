"""What copying learns of the values: each channel's range, and whether a field is labels."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ocula.analysis.summary import looks_like_labels
from ocula.sources import Field, Region

SAMPLED = 2**20
"""How many values of an image are kept, about."""


def may_be_labels(field: Field) -> bool:
    return field.role == "value" and field.components == 1 and not field.units


@dataclass
class Survey:
    """By channel."""

    ranges: dict[int, tuple[float, float]] = field(default_factory=dict)
    rows: dict[int, list[NDArray[Any]]] = field(default_factory=lambda: defaultdict(list))
    """Runs of values along x from all over the volume, since labels may fill only a corner."""

    def look_at(self, channel: int, values: NDArray[Any], tile: Region, every: int) -> None:
        """One row in `every` is kept, or none if that is 0."""
        finite = values[np.isfinite(values)] if values.dtype.kind == "f" else values
        if finite.size:
            self.add(Survey({channel: (float(finite.min()), float(finite.max()))}))
        if every:
            chance = np.random.default_rng([start for start, _ in tile]).random(values.shape[:2])
            self.rows[channel].append(values[chance * every < 1].ravel())

    def add(self, other: "Survey") -> None:
        for channel, (low, high) in other.ranges.items():
            known = self.ranges.get(channel, (low, high))
            self.ranges[channel] = min(low, known[0]), max(high, known[1])
        for channel, rows in other.rows.items():
            self.rows[channel] += rows

    def finds_labels(self, channel: int) -> bool:
        """Some programs save labels as floats."""
        if channel not in self.rows or not (values := np.concatenate(self.rows[channel])).size:
            return False
        with np.errstate(invalid="ignore"):
            whole = values.astype(np.int32) if values.dtype.kind == "f" else values
        return np.array_equal(whole, values) and looks_like_labels(whole[None, None])
