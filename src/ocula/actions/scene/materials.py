"""The materials that geometry finds, before anything names them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ocula.actions.base import Outcome
from ocula.actions.scene.adding import AddLayer, unused_color
from ocula.actions.scene.base import OnData, judged_by
from ocula.analysis.block import Block
from ocula.analysis.materials import Material, makeup_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.layers import Isosurface, Layer
from ocula.state.scene import Camera, Scene
from ocula.wording import listing, number, plural, quantity, span

_OPACITIES = 1.0, 0.3, 0.2
"""From the innermost surface outward."""


class ListMaterials(OnData):
    """List the materials of a volume, with a contact sheet of their surfaces."""

    examples = ("what is in here?", "list the materials")

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        block = workspace.load(scene, self.select(scene, workspace))
        materials, names = makeup_of(block).materials, _names(scene, workspace, block)
        if not materials:
            return Outcome(scene, _none(block), values={"materials": []})
        listed = [
            {"value": one.value, "range": [one.low, one.high], "share": one.share, "name": name}
            for one, name in zip(materials, (name or None for name in names), strict=True)
        ]
        says, files = candidates(scene, workspace, block)
        return Outcome(scene, says, values={"materials": listed}, files=files)


class AddBoundaries(AddLayer):
    """Draw the surfaces of all the materials together, the outer ones translucent."""

    examples = ("highlight tissue boundaries",)

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        from ocula.knowledge.features.lore import tissue_names

        materials, layers = _required(block), list[Layer]()
        names = tissue_names(block)
        for place, one in enumerate(materials):
            inner = materials[:place] if one.is_below else materials[place + 1 :]
            # A speck of something denser is no reason to see through all the rest.
            depth = sum(o.is_below == one.is_below and o.share > one.share / 50 for o in inner)
            layer = _surface(one, block, scene.but(layers=(*scene.layers, *layers)))
            name, color = names.get(one, (material_name(place + 1), layer.color))
            layers.append(layer.but(opacity=_OPACITIES[min(depth, 2)], name=name, color=color))
        named = listing(
            f"{o.name} at {number(m.value)}" for o, m in zip(layers, materials, strict=True)
        )
        return layers, f"the surfaces of {plural(len(layers), 'material')}: {named}"


class GetSimilarityMap(OnData):
    """Chart how alike the isosurfaces of each two values are, with the materials marked."""

    examples = ("show the isosurface similarity map",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        from ocula.render.charts import write_similarity_map

        block = workspace.load(scene, self.select(scene, workspace))
        makeup = makeup_of(block)
        if not makeup.levels.size:
            raise Refusal(_none(block))
        write = partial(
            write_similarity_map, makeup, _captions(scene, workspace, block), block.caption
        )
        says = f"Charted the similarity of {len(makeup.levels)} isosurfaces. "
        says += candidates(scene, workspace, block)[0]
        values = {"isovalues": [material.value for material in makeup.materials]}
        return Outcome(scene, says, values=values, files={"similarity_map": write})


def material_name(place: int) -> str:
    return f"{('first', 'second', 'third', 'fourth', 'fifth', 'sixth')[place - 1]} material"


def candidates(
    scene: Scene, workspace: Workspace, block: Block
) -> tuple[str, dict[str, Callable[[Path], Path]]]:
    """The materials in words, and their contact sheet."""
    from ocula.knowledge.features.sighting import captions

    materials = makeup_of(block).materials
    if not materials:
        return _none(block), {}
    names, seen = _names(scene, workspace, block), captions(scene, block.selection, workspace)
    lines = [
        f"({place}) {name + ' ' * bool(name)}at {quantity(one.value, block.field.units)}, with "
        f"like surfaces from {span(one.low, one.high)}, around {100 * one.share:.2g}% of the volume"
        + (f', which a vision model calls "{seen[one.value]}"' if one.value in seen else "")
        for place, (one, name) in enumerate(zip(materials, names, strict=True), 1)
    ]
    has = f"{plural(len(lines), 'material')} in {block.short_name}{_judged(block)}"
    camera = Camera(vertical=scene.camera.vertical, front=scene.camera.front)
    bare = scene.without([layer.id for layer in scene.layers]).but(camera=camera, clips=())
    scenes = [
        bare.but(title=caption, layers=(_surface(one, block, bare),))
        for one, caption in zip(materials, _captions(scene, workspace, block), strict=True)
    ]

    def write(folder: Path) -> Path:
        from ocula.render.sheets import write_sheet

        return write_sheet(scenes, workspace, folder / "materials.png")

    return f"Found {has}: {'; '.join(lines)}.", {"materials": write}


def _names(scene: Scene, workspace: Workspace, block: Block) -> list[str]:
    from ocula.knowledge.features.naming import material_names

    return material_names(scene, workspace, block) if makeup_of(block).materials else []


def _captions(scene: Scene, workspace: Workspace, block: Block) -> list[str]:
    pairs = zip(makeup_of(block).materials, _names(scene, workspace, block), strict=True)
    return [
        f"{place}: {name + ' at ' * bool(name)}{number(one.value)}"
        for place, (one, name) in enumerate(pairs, 1)
    ]


def _surface(material: Material, block: Block, scene: Scene) -> Isosurface:
    reason = f"its surface is the most like all those from {span(material.low, material.high)}"
    color = unused_color(scene)
    return Isosurface(id=0, data=block.selection, value=material.value, color=color, reason=reason)


def _required(block: Block) -> tuple[Material, ...]:
    if not (materials := makeup_of(block).materials):
        raise Refusal(_none(block))
    return materials


def _none(block: Block) -> str:
    why = makeup_of(block).why_none
    return f"No materials were found{_judged(block)}: {block.short_name} {why}."


def _judged(block: Block) -> str:
    return judged_by(block) if block.grid else ", judging by the mesh sampled on an even grid"
