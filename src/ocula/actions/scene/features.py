"""Features by name: showing one, naming one, and saying why it has its value."""

import re
from dataclasses import replace

from pydantic import Field

from ocula.actions.base import Outcome
from ocula.actions.scene.adding import AddLayer, unused_color
from ocula.actions.scene.base import OnData, OnLayers, checked_isovalue, judged_by, titles
from ocula.actions.scene.materials import candidates, material_name
from ocula.actions.scene.pieces import counted
from ocula.analysis.block import Block
from ocula.analysis.coloring import label_color
from ocula.analysis.materials import materials_of
from ocula.analysis.workspace import Workspace
from ocula.errors import Undecided
from ocula.state.feature import BY_SIGHT, Feature, Name
from ocula.state.layers import Isosurface, Isovolume, Label, Layer, Selection, Solid
from ocula.state.scene import Camera, Correction, Scene
from ocula.wording import listing, number, plural, quantity, span

_SEE_THROUGH = 0.3


class ShowFeature(AddLayer):
    """Draw a thing by its name, such as a tissue, where there is evidence of what it is."""

    examples = ("show the skull", "show the second material")

    feature: str = Field(min_length=1, max_length=200)
    """Its name, or "material 2"."""
    reveal: bool = True
    """Make translucent the surfaces that would hide it."""
    found: Feature | None = None
    """What the name came to. Ocula fills this in, so that a replay does the same."""

    def settled(self, scene: Scene, workspace: Workspace) -> "ShowFeature":
        from ocula.knowledge.features.naming import Unnamed, data_for, identify

        if self.found:
            return self
        data = self.select(scene, workspace)
        data = data if self.field else data_for(self.feature, scene, workspace, data)
        try:
            found = identify(self.feature, scene, workspace, data)
        except Unnamed as why:
            raise _question(self.feature, str(why), scene, workspace, data) from None
        settled = {"found": found, "field": data.field, "component": data.component}
        if self.feature == "material -1":
            settled["feature"] = f"material {len(materials_of(workspace.load(scene, data)))}"
        return ShowFeature(**self.parameters | settled)

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        found = self.found
        assert found
        color = found.color or unused_color(scene)
        look = {
            "id": 0,
            "data": block.selection,
            "name": _spoken(self.feature),
            "pieces": found.pieces,
        }
        layer: Layer
        if found.value is None:
            layer = Isovolume.model_validate(look | {"range": found.range, "color": color})
        elif block.is_labels:
            label = {"value": found.value, "color": label_color(int(found.value))}
            layer = Label.model_validate(look | label)
        else:
            value = checked_isovalue(found.value, block)
            reason = f"the evidence is {found.evidence}: {found.reason}"
            layer = Isosurface.model_validate(
                look | {"value": value, "color": color, "reason": reason}
            )
        dropped = 0
        if layer.pieces and not (layer.pieces.specks or layer.pieces.only):
            kept, all_of_them = counted(layer, block)
            dropped = all_of_them - kept
        units = f" {block.field.units}".rstrip()
        left_out = [plural(dropped, "stray piece")] * bool(dropped)
        left_out += ["what opens to the outside"] * bool(layer.pieces and not layer.pieces.outside)
        less = f" without {listing(left_out)}" * bool(left_out)
        return [layer], f"{titles([layer])}, as the {layer.noun}{units}{less}"

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        outcome, found = super().apply(scene, workspace), self.found
        after = outcome.state
        assert found and isinstance(after, Scene)
        says = f"{outcome.says} The evidence is {found.evidence}."
        is_seen = found.evidence == BY_SIGHT
        if found.part_of:
            says += (
                f" The {self.feature} can only be shown with the rest of the {found.part_of}, "
                "since values do not set it apart."
            )
            says += " That it lies within the data is not checked." * (not is_seen)
        if (
            found.bearings
            and scene.camera == Camera()
            and not scene.without(scene.stand_ins).layers
        ):
            after = after.but(camera=Camera(vertical=found.bearings[0], front=found.bearings[1]))
            by = "as vision sees it" if is_seen else "by where its teeth lie"
            says += f" It is shown upright, {by}."
        if self.reveal and (covers := _covering(after)):
            clear = (layer.but(opacity=_SEE_THROUGH) for layer in covers)
            after = after.with_layers(clear).but(focus=after.focus)
            says += f" Made {titles(covers)} translucent, to show it."
        values = {"isovalue": found.value} if found.value is not None else {}
        warnings = [found.doubt] * bool(found.doubt)
        return replace(outcome, state=after, says=says, warnings=warnings, values=values)


class NameFeature(OnData):
    """Remember what a thing is called in this data, for later studies too."""

    examples = ("call this the plume", "no, the skull is the second one")

    feature: str = Field(min_length=1, max_length=200)
    material: int | None = None
    """Counted from 1; -1 is the last."""
    value: float | None = None
    """An isovalue. With neither, the thing is the surface last spoken of."""
    forget: bool = False

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        from ocula.knowledge.features.corrections import key_of, names_of
        from ocula.knowledge.features.naming import numbered

        data = self.select(scene, workspace)
        name = Name(name=self.feature, field=data.field, component=data.component)
        says = f'Forgot what "{self.feature}" is in this data.'
        if key_of(self.feature) not in names_of(scene, workspace, data.source):
            says = f'You have given nothing in this data the name "{self.feature}".'
        if self.material is not None:
            name = name.but(value=numbered(self.material, workspace.load(scene, data)).value)
        elif self.value is not None:
            name = name.but(value=checked_isovalue(self.value, workspace.load(scene, data)))
        elif not self.forget:
            layer = _OnSolids().targets(scene)[-1]
            data, scene = layer.data, scene.with_layers([layer.but(name=self.feature)])
            shape = {part: getattr(layer, part, None) for part in ("value", "range", "pieces")}
            name = name.but(field=data.field, component=data.component, **shape)
        if name.range or name.value is not None:
            where = f"from {span(*name.range)}" if name.range else f"at {number(name.value or 0)}"
            says = f'Will remember that "{self.feature}" is {where} in this data.'
        own = scene.corrections.get(data.source, Correction())
        corrections = scene.corrections | {data.source: own.but(names=(*own.names, name))}
        return Outcome(scene.but(corrections=corrections), says)


class ExplainIsovalue(OnLayers):
    """Say why an isosurface has its value."""

    kinds = ("isosurface",)
    examples = ("why that isovalue?",)

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        layers = [layer for layer in self.targets(scene) if isinstance(layer, Isosurface)]
        said = " ".join(_why(layer, workspace.load(scene, layer.data)) for layer in layers)
        return Outcome(scene, said, values={"isovalue": layers[-1].value})


class _OnSolids(OnLayers):
    kinds = ("isosurface", "isovolume", "label")


def _spoken(name: str) -> str:
    place = re.fullmatch(r"material (\d)", name)
    return material_name(int(place[1])) if place else name


def _why(layer: Isosurface, block: Block) -> str:
    value = quantity(layer.value, block.field.units)
    which = f'The isovalue of "{layer.name}"' if layer.name else "The isovalue"
    says = f"{which} is {value}; {layer.reason or 'it was asked for'}."
    for place, one in enumerate(materials_of(block), 1):
        if one.low <= layer.value <= one.high and span(one.low, one.high) not in says:
            says += (
                f" It lies in material {place}, whose surfaces are alike from "
                f"{span(one.low, one.high)} and most typical at {number(one.value)}."
            )
    return says


def _covering(scene: Scene) -> list[Layer]:
    """The opaque isosurfaces that the layer in focus lies within."""
    new = next(layer for layer in scene.layers if layer.id in scene.focus)
    if not isinstance(new, Isosurface):
        return []

    def is_below(layer: Solid) -> bool:
        return bool(layer.pieces and layer.pieces.is_below)

    surfaces = (one for one in scene.shown if isinstance(one, Isosurface) and one is not new)
    return [
        one
        for one in surfaces
        if one.data == new.data and one.opacity == 1
        if (one.value > new.value if is_below(one) else one.value < new.value or is_below(new))
    ]


def _question(
    name: str, why: str, scene: Scene, workspace: Workspace, data: Selection
) -> Undecided:
    block = workspace.load(scene, data)
    says = f'I cannot pick out "{name}" here{judged_by(block)}: {why}.'
    if block.is_labels:
        return Undecided(f'{says} "List the labels" shows those that there are.', {})
    if not materials_of(block):
        return Undecided(says, {})
    listed, files = candidates(scene, workspace, block)
    from ocula.knowledge.features.sighting import NO_VISION, has_vision

    given = f"{name} at {number(materials_of(block)[0].value)}"
    ask = f'Is it one of these? Say "the first one", or give its value, as in "{given}".'
    return Undecided(
        f"{says} {listed} {ask}" + f" {NO_VISION}" * (not has_vision(workspace)), files
    )
