"""Pictures of a vector field."""

import numpy as np

from ocula.actions.scene.adding import AddLayer
from ocula.actions.scene.base import OnLayers, has_vectors, require_values, titles, with_field
from ocula.analysis.block import Block
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.subsets import blocks_named
from ocula.state.layers import Glyphs, Layer, Selection, Streamlines, Vector
from ocula.state.scene import Scene
from ocula.wording import listing, point


class _OnSlices(OnLayers):
    kinds = ("slice",)


def slice_title(layer: int, scene: Scene) -> str:
    return titles(_OnSlices(layers=(layer,)).targets(scene))


class AddFlow(AddLayer):
    layer: int | None = None
    """The id of a slice on which they start, and with which they then move."""

    def choose(self, scene: Scene, workspace: Workspace) -> Selection:
        """The chosen field if it is a vector, and otherwise the first that is."""
        data = self.select(scene, workspace)
        description = workspace.describe(scene, data.source)
        vectors = [f.name for f in description.fields if f.components in (2, 3) and f.role != "rgb"]
        if data.field not in vectors and (self.field or not vectors):
            others = f"try {listing(vectors, 'or')}" if vectors else f"{description.name} has none"
            raise Refusal(f"That needs a vector field, which {data.field} is not; {others}.")
        name = data.field if data.field in vectors else vectors[0]
        data = with_field(data, name, scene, workspace)
        block = workspace.load(scene, data)
        require_values(block, varied=False)
        if block.summary.max == 0:
            raise Refusal(f"{name} is zero everywhere.")
        return data


class AddStreamlines(AddFlow):
    """Trace lines that follow a vector field."""

    words = (
        "streamlines", "stream lines", "stream tubes", "streamtubes", "flow lines", "field lines",
        "stream tracer", "stream traces", "flowlines",
    )  # fmt: skip
    examples = ("streamlines coloured by temperature",)

    seed: Vector | None = None
    """The point around which they start; without one, they are spread through the flow."""
    blocks: tuple[str, ...] = ()
    """The patches on which they start instead."""

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_vectors(scene, workspace)

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        low, high = block.bounds
        if self.seed and not np.all((low <= self.seed) & (self.seed <= high)):
            raise Refusal(f"That point is outside the data, {point(low)} to {point(high)}.")
        patches = blocks_named(self.blocks, block.source.describe())
        if (patches and self.seed) or not all(one.is_patch for one in patches):
            raise Refusal("Streamlines start either around a point or on patches.")
        names = tuple(one.name for one in patches)
        layer = Streamlines(
            id=0, data=block.selection, count=80, seed=self.seed, blocks=names, colormap="viridis"
        )
        start = f" from around {point(self.seed)}" if self.seed else ""
        start += f" from {listing(names)}" * bool(names)
        start += "" if self.layer is None else f" from {slice_title(self.layer, scene)}"
        return [layer.but(on=self.layer)], f"streamlines of {block.field.name}{start}"


class AddGlyphs(AddFlow):
    """Draw arrows that show a vector field's direction and size."""

    words = ("glyphs", "arrows", "vector arrows", "arrow glyphs", "quiver", "vector glyphs")
    examples = ("show the velocity as arrows",)

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return has_vectors(scene, workspace)

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        layer = Glyphs(id=0, data=block.selection, count=800, colormap="viridis")
        if self.layer is None:
            return [layer], f"arrows of {block.field.name}"
        # In the slice's own colours they would not be seen.
        layer = layer.but(on=self.layer, count=400, colormap=None, color="#f5f5f5")
        return [layer], f"arrows of {block.field.name} on {slice_title(self.layer, scene)}"
