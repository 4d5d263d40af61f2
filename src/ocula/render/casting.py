"""Volumes put on the stage, for ray casting."""

from typing import TYPE_CHECKING

import numpy as np

from ocula.analysis.block import Block
from ocula.analysis.coloring import color_range
from ocula.analysis.levels import STEPS_ACROSS, Transfer, default_transfer
from ocula.render import extents, meshes
from ocula.render.datasets import is_image
from ocula.render.geometry import Clips, clips_of
from ocula.render.props import Casting, Channel
from ocula.render.script import literal, rounded, value
from ocula.render.shipped import volumes
from ocula.state.layers import Volume
from ocula.wording import dimensions

if TYPE_CHECKING:
    from ocula.render.actors import Actors


def add_volumes(actors: "Actors", layers: list[Volume]) -> None:
    channels = []
    for layer in layers:
        block, image = actors.datasets.block(layer.data), actors.datasets.image(layer.data)
        if not is_image(block):
            shape = dimensions(value(image).dimensions)
            actors.notes.append(
                f"{block.short_name} was resampled to an even grid of {shape} for ray casting."
            )
        if block.grid and meshes.moves_of(layer.data, actors.datasets):
            actors.warnings.append(f"The {layer.title} of a grid is not warped.")
        if block.summary.empty or block.summary.constant:
            actors.warnings.append(f"{block.short_name} does not vary here, so it has no volume.")
            continue
        curve = transfer_of(layer, block)
        is_plain = block.is_labels and not layer.color
        colors = actors.paints.label_table(block) if is_plain else actors.paints.table(layer, block)
        channels.append(Channel(layer, image, block.name, colors, curve))
        actors.extents[layer.id] = extents.of_volume(value(image), block.name, curve)
    if not channels:
        return
    size = float(np.linalg.norm((block.bounds[1] - block.bounds[0]) * actors.scale))
    cuts, is_maximum = clips_of(layer, actors.datasets), layer.blend == "maximum"
    cast(actors, channels, size, size / STEPS_ACROSS, cuts, is_maximum, block.is_labels)


def cast(
    actors: "Actors",
    channels: list[Channel],
    size: float,
    depth: float,
    cuts: Clips,
    is_maximum: bool,
    is_labels: bool = False,
) -> None:
    """`size` is the grid's diagonal, and `depth` the slab's thickness, both as displayed."""
    script, rows = actors.datasets.script, []
    for one in channels:
        strength = one.layer.opacity ** (1 if is_maximum else 2)
        faded = [(level, float(f"{alpha * strength:.3g}")) for level, alpha in one.curve]
        rows.append((one.image, one.field, one.colors, script.new("opacities", literal(faded))))
    finest = float(np.abs(np.multiply(value(one.image).spacing, actors.scale)).min())
    depth, step = rounded([depth, np.clip(0.7 * finest, size / 700, size / 250)], 3)
    added = script.shipped(volumes.add_volume)(
        actors.plotter, rows, depth=depth, step=step,
        maximum=is_maximum or None, labels=is_labels or None,
    )  # fmt: skip
    volume = script.new("volume", added)
    for normal, origin in cuts:
        plane = rounded(normal / actors.scale), rounded(origin * actors.scale)
        script.do(script.shipped(volumes.clip_volume)(volume, *plane))
    actors.castings.append(Casting(channels, value(volume), cuts))


def transfer_of(layer: Volume, block: Block) -> Transfer:
    if layer.transfer:
        return layer.transfer
    if block.is_labels:
        return (0.4, 0.0), (0.6, 0.4)
    if layer.blend == "maximum":
        low, high = color_range(layer, block)
        return (low, 1.0), (high, 1.0)
    return default_transfer(block)
