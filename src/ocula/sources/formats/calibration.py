"""What a microscope's file says of an image, and the grid and fields that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ocula.sources.base import Field
from ocula.sources.geometry import stepped
from ocula.sources.grid import Grid
from ocula.sources.reader import INTENSITY, NO_SPACING, on_grid

_MOST_CHANNELS = 4096


@dataclass(frozen=True)
class Calibration:
    spacing: tuple[float | None, ...] = (None, None, None)
    """x, y and z; None where the file does not say."""
    unit: str = ""
    channels: tuple[str, ...] = ()
    interval: float = 0.0
    time_unit: str = ""
    colors: tuple[str, ...] = ()
    """Of the channels, as #rrggbb; empty for one that has none."""


def micrometres(metres: Any) -> float | None:
    return float(f"{abs(float(metres or 0)) * 1e6:.9g}") or None


def grid_of(shape: Sequence[int], known: Calibration) -> tuple[Grid, list[str]]:
    """With what had to be assumed."""
    dx, dy, dz = known.spacing
    notes = []
    if not dx:
        notes = [NO_SPACING]
    elif not dz and shape[2] > 1:
        notes = ["The file gives no distance between planes, so it is taken to be a pixel's width."]
    spacing = [dx, dy or dx, dz or dx] if dx else [1.0, 1.0, 1.0]
    unit = known.unit if dx else ""
    return replace(stepped(shape, np.diag(spacing)), units=(unit, unit, unit), frame="image"), notes


def channel_fields(
    title: str,
    count: int,
    dtype: Any,
    grid: Grid,
    known: Calibration,
    is_colour: bool,
    earlier: Sequence[Field],
) -> list[Field]:
    """One image's, with names that none of the earlier fields has."""
    if count > _MOST_CHANNELS:
        raise ValueError(f"it claims {count:,} channels, over the limit of {_MOST_CHANNELS:,}")
    fields, taken = [], {field.name for field in earlier}
    for channel in range(count):
        given = known.channels[channel].strip() if len(known.channels) == count else ""
        alone = "colour" if is_colour else INTENSITY
        name = f"{title} {given or (f'channel {channel + 1}' if count > 1 else alone)}".strip()
        name = f"{name} ({len(taken) + 1})" if name in taken else name
        taken.add(name)
        role = "rgb" if is_colour else "channel" if count > 1 or given else "value"
        color = known.colors[channel] if len(known.colors) == count else ""
        more = {"components": 3 if is_colour else 1, "role": role, "color": color, "series": title}
        fields.append(on_grid(name, dtype, grid, **more))
    return fields
