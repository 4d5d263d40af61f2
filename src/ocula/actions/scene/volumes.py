"""Volume rendering."""

from typing import Literal

import numpy as np
from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.adding import AddLayer, require_depth
from ocula.actions.scene.base import OnLayers, outside, require_values
from ocula.analysis.block import Block
from ocula.analysis.channels import channel_color
from ocula.analysis.coloring import default_colormap
from ocula.analysis.levels import Transfer, default_transfer
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.base import Opacity
from ocula.state.layers import Layer, Volume
from ocula.state.scene import Scene
from ocula.wording import listing, number


class AddVolume(AddLayer):
    """Draw the whole volume as a translucent cloud, or as its maximum along each ray."""

    words = (
        "volume rendering", "volume render", "volume", "volume view", "volumetric rendering",
        "volumetric", "dvr", "direct volume rendering", "ray cast", "raycast", "3d rendering",
        "3d render", "3d view", "volren", "volume visualization", "rendering",
    )  # fmt: skip
    examples = ("volume render", "maximum intensity projection")

    blend: Literal["composite", "maximum"] = "composite"

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        require_depth(block, "volume to render")
        require_values(block)
        layer = Volume(id=0, data=block.selection, blend=self.blend)
        if block.field.role == "channel":
            layer = layer.but(color=channel_color(block.source.describe(), block.field))
        elif not block.is_labels:
            kind = "maximum" if self.blend == "maximum" else "volume"
            layer = layer.but(colormap=default_colormap(block, kind))
        return [layer], f"a {layer.noun} of {block.short_name}"


class SetTransferFunction(OnLayers):
    """Say how opaque each value of a volume rendering is. With nothing given, the data decides."""

    kinds = ("volume",)
    words = ("transfer function", "opacity function", "opacity curve", "opacity map", "tf")
    examples = ("make values below 1100 transparent", "opacity 0 at 500 and 0.8 at 2000")

    points: tuple[tuple[float, Opacity], ...] | None = Field(default=None, max_length=256)
    """Pairs of a value and its opacity, joined by straight lines."""
    low: float | None = None
    high: float | None = None
    opacity: Opacity | None = None
    """Of the values from `low` to `high`; the rest of the curve stays."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        layer = self.targets(scene)[-1]
        assert isinstance(layer, Volume)
        block = workspace.load(scene, layer.data)
        transfer = tuple(sorted(self.points)) if self.points else None
        if transfer and (transfer[0][0] > block.summary.max or transfer[-1][0] < block.summary.min):
            raise outside("That transfer function", block)
        if self.opacity is not None:
            curve = transfer or layer.transfer or default_transfer(block)
            transfer = self._with_band(curve, self.opacity, block)
        if transfer and not any(opacity for _, opacity in transfer):
            raise Refusal("That would leave every value transparent.")
        curve_words = listing(f"{number(a)} at {number(v)}" for v, a in transfer or ())
        says = f"The opacity is {curve_words or 'derived from the data again'}."
        return Outcome(scene.with_layers([layer.but(transfer=transfer)]), says)

    def _with_band(self, curve: Transfer, opacity: float, block: Block) -> Transfer:
        least, most = block.summary.min, block.summary.max
        low, high = sorted(
            (least if self.low is None else self.low, most if self.high is None else self.high)
        )
        if max(low, self.low or low) > most or min(high, self.high or high) < least:
            raise outside("That range", block)
        edge = float(f"{(most - least) / 200:.1g}")
        values, opacities = zip(*curve, strict=True)
        ends = [low - edge] * (low > least) + [high + edge] * (high < most)
        kept = [(v, a) for v, a in curve if v < low - edge or v > high + edge]
        joins = [(v, round(float(np.interp(v, values, opacities)), 3)) for v in ends]
        return tuple(sorted({*kept, *joins, (low, opacity), (high, opacity)}))
