"""Where an integral is taken."""

from typing import Any

from ocula.actions.scene.base import OnData, OnLayers, titles
from ocula.actions.scene.slices import Placing, PlaneName
from ocula.analysis.block import Block
from ocula.analysis.flow.domains import Domain, Sheet
from ocula.analysis.viewpoint import ANATOMICAL_PLANES, Array, slice_plane
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.sources.subsets import Subset, blocks_named
from ocula.state.layers import AXES, Isosurface, Layer, Selection, Slice
from ocula.state.scene import Scene
from ocula.wording import listing, point, quantity


class Place(Placing, OnData):
    """With nothing given, all of the data."""

    axis: PlaneName | None = None
    """Of a plane that need not be drawn."""
    layer: int | None = None
    """The id of a slice, an isosurface or an outer surface."""
    blocks: tuple[str, ...] = ()
    """Blocks or patches, by name."""
    boundary: bool = False
    """The whole outside of the data."""

    @property
    def _is_plane(self) -> bool:
        return bool(self.axis or self.normal or self.is_placed)

    @property
    def is_cut(self) -> bool:
        """Whether it is anything but the blocks or patches themselves."""
        return self._is_plane or self.boundary or self.layer is not None

    def data(self, scene: Scene, workspace: Workspace) -> Selection:
        if sum((self._is_plane, self.layer is not None, self.boundary)) > 1:
            raise Refusal("Give one place to integrate over: a plane, a layer or the boundary.")
        layer = self._layer(scene)
        data = self.select(scene.but(data=layer.coloring) if layer else scene, workspace)
        if not self.blocks:
            return data
        named = blocks_named(self.blocks, workspace.describe(scene, data.source))
        return data.but(blocks=tuple(block.name for block in named))

    def contoured(self, scene: Scene, data: Selection) -> Selection | None:
        layer = self._layer(scene)
        if not isinstance(layer, Isosurface):
            return None
        if layer.pieces:
            raise Refusal('Only a whole isosurface can be integrated over; "show all the pieces".')
        return data.but(field=layer.data.field, component=layer.data.component)

    def sheet(self, scene: Scene, block: Block, domain: Domain) -> tuple[Sheet | None, str]:
        """None for a volume; and the place in words."""
        layer, data = self._layer(scene), block.selection
        within = f" in {listing(data.blocks)}" * bool(data.blocks)
        within += " in the crop" * bool(data.region or data.box)
        within += ", clipped parts too" * bool(layer and scene.clips)
        within += ", undeformed" * bool(scene.warp)
        solid = _solid_of(block)
        if isinstance(layer, Isosurface):
            return domain.isosurface(layer.value), titles([layer]) + within
        if self._is_plane or (isinstance(layer, Slice) and block.flat_axis is None):
            origin, normal = self._plane(layer, block)
            return domain.plane(origin, normal), _plane_in_words(origin, normal, block) + within
        if solid is not None:
            return domain.boundary(solid), within.removeprefix(" in ")
        is_surface = block.flat_axis is not None or (
            block.grid is None and block.mesh.max_cell_dimensionality < 3
        )
        if self.boundary and block.flat_axis is not None:
            return domain.boundary(), f"the boundary{within}"
        if is_surface:
            return domain.itself(), f"the surface{within}"
        if self.boundary or layer:
            return domain.boundary(), f"the outer surface{within}"
        return None, f"the volume{within}"

    def _layer(self, scene: Scene) -> Layer | None:
        return None if self.layer is None else _OnSheets(layers=(self.layer,)).targets(scene)[0]

    def _plane(self, layer: Layer | None, block: Block) -> tuple[Array, Array]:
        """At the very position that is given, which a slice would round to the grid."""
        if self.index is not None:
            layer = self.placed(Slice(id=0, data=block.selection), self.axis or "z", block)
        if isinstance(layer, Slice):
            return slice_plane(layer, block)
        along = ANATOMICAL_PLANES.get(self.axis or "", self.axis)
        x, y, z = (float(axis == along) for axis in AXES)
        normal = self.direction((x, y, z) if along else None)
        if block.flat_axis is not None and abs(normal[block.flat_axis]) == 1:
            raise Refusal("The data lies in that plane; give one that cuts across it.")
        if self.position is None:
            return self.point(normal, block), normal
        return block.center + normal * (self.position - normal @ block.center), normal


class _OnSheets(OnLayers):
    kinds = ("slice", "isosurface", "surface")


def _solid_of(block: Block) -> Any:
    """The mesh of which this is a patch."""
    source = block.source
    if isinstance(source, Subset) and source.is_patch:
        return source.whole.mesh(block.selection.time)
    return None


def _plane_in_words(origin: Array, normal: Array, block: Block) -> str:
    axis = int(abs(normal).argmax())
    if abs(normal[axis]) == 1:
        return f"the plane {AXES[axis]} = {quantity(origin[axis], block.length_units)}"
    return f"the plane through {point(origin)} with the normal {point(normal)}"
