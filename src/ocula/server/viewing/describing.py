"""A view is read off the very stage that draws the picture, so that the two cannot disagree."""

from collections.abc import Callable
from typing import Any

import pyvista as pv

from ocula.analysis.budgets import budget_size
from ocula.analysis.viewpoint import unit
from ocula.analysis.workspace import Workspace
from ocula.render.geometry import clips_of
from ocula.render.props import Casting, noting
from ocula.render.script import value
from ocula.render.stage import Stage, staged
from ocula.server.viewing import shapes
from ocula.server.viewing.copies import Copies, budget_of, of_image
from ocula.server.viewing.description import (
    Channel,
    Cloud,
    ColorTable,
    Lamp,
    Pose,
    Section,
    Shape,
    Sliders,
    View,
)
from ocula.server.viewing.marks import marks_of, triad_of
from ocula.server.viewing.packing import Parcel, cuts_of, label_table, table_of, triple
from ocula.server.viewing.panes import panes_of, shown_of
from ocula.server.viewing.sliders import sliders_of
from ocula.state.layers import Layer, Module
from ocula.state.scene import Scene
from ocula.wording import byte_size

_GEOMETRY_SHARE = 0.9
"""Of the budget; voxels can be thinned to fit the rest, but surfaces cannot."""


def describe(scene: Scene, workspace: Workspace, put: Callable[[memoryview], str]) -> View:
    with staged(scene, workspace, scene.page.pixels) as stage:
        return _Describer(stage, Parcel(put)).view()


class _Describer:
    def __init__(self, stage: Stage, parcel: Parcel) -> None:
        self.stage, self.parcel, self.copies = stage, parcel, Copies()
        self.scene, self.datasets, self.actors = stage.scene, stage.datasets, stage.actors

    def view(self) -> View:
        stage, scene, budget = self.stage, self.scene, budget_of(self.datasets)
        # Before the camera is set: that sorts a veil's faces, which would change their digest.
        drawn = [
            self._shape(actor, layer)
            for layer in scene.shown
            for actor in _meshes(self.actors.props.get(layer.id, []))
        ]
        merges = (actor for one in self.actors.merges for actor in self.actors.props[one.id])
        drawn += [self._shape(actor, None) for actor in merges]
        around: list[Any] = []
        with noting(stage.plotter, around):
            stage.aim()
            stage.annotate()
        clouds = list(map(self._cloud, self.actors.castings))
        parts: list[Shape | Channel] = [*drawn, *(c for cloud in clouds for c in cloud.channels)]
        tables = {one.layer: one.table for one in parts if one.layer is not None and one.table}
        shown = shown_of(stage, self.copies, tables)
        first = self.copies.originals[shown[0].voxels].block if shown else None
        refusal = self._refusal(budget)
        drawn = self._with_slabs(drawn, budget)
        voxels = [] if refusal else self.copies.voxels(self.parcel, budget)
        # The few bytes of an outline must not thin a read that was planned to fill the budget.
        spent = self.parcel.bytes
        drawn += [self._shape(actor, None) for actor in _meshes(around)]
        thinned = [one for one in voxels if "thinned" in one.caveat]
        grid = stage.compass.block.grid
        return View(
            revision=scene.revision,
            page=scene.page.pixels,
            background=scene.background,
            scale=triple(stage.scale),
            length_units=grid.units if grid else (stage.compass.block.length_units,) * 3,
            pose=self._pose(),
            lamps=tuple(map(_lamp, value(stage.plotter).renderer.lights)),
            voxels=tuple(voxels),
            shapes=() if refusal else tuple(drawn),
            clouds=() if refusal else tuple(clouds),
            marks=tuple(marks_of(stage)),
            triad=triad_of(stage),
            panes=tuple(panes_of(stage.compass, first)) if first and not refusal else (),
            shown=() if refusal else tuple(shown),
            sliders=self._sliders(tables),
            bytes=0 if refusal else spent,
            budget=budget,
            notes=tuple(
                f"To fit the browser, {one.name} is {one.caveat} samples. Exports are not."
                for one in thinned
            ),
            refusal=refusal,
        )

    def _shape(self, actor: Any, layer: Layer | None) -> Shape:
        veil, datasets = self.actors.veil, self.datasets
        palette = layer and self.actors.paints.palettes.get(layer.id)
        is_local = layer and shapes.is_local(layer, datasets)
        return Shape(
            layer=layer.id if layer else None,
            layer_opacity=layer.opacity if layer else 1,
            finish=shapes.finish_of(actor, is_sorted=veil is not None and value(veil) is actor),
            table=label_table(palette) if palette else shapes.colors_of(actor, layer),
            geometry=None if is_local else shapes.geometry_of(actor, self.parcel),
            recipe=layer and shapes.recipe_of(layer, datasets, self.copies),
            cuts=cuts_of(clips_of(layer, datasets), self.stage.scale) if layer else (),
        )

    def _cloud(self, casting: Casting) -> Cloud:
        look, mapper, channels = casting.volume.GetProperty(), casting.volume.GetMapper(), []
        for one in casting.channels:
            if isinstance(one.layer, Module):
                voxels = self.copies.add(of_image(value(one.image), one.field))
            else:
                voxels = self.copies.of(self.datasets, one.layer.data)
            channel = Channel(
                layer=one.layer.id,
                voxels=voxels,
                table=table_of(value(one.colors)),
                curve=one.curve,
                opacity=one.layer.opacity,
            )
            channels.append(channel)
        return Cloud(
            channels=tuple(channels),
            is_maximum=bool(mapper.GetBlendMode()),
            is_shaded=bool(look.GetShade()),
            depth=look.GetScalarOpacityUnitDistance(),
            step=mapper.GetSampleDistance(),
            ambient=look.GetAmbient(),
            diffuse=look.GetDiffuse(),
            specular=look.GetSpecular(),
            specular_power=look.GetSpecularPower(),
            cuts=cuts_of(casting.cuts, self.stage.scale),
        )

    def _with_slabs(self, drawn: list[Shape], budget: int) -> list[Shape]:
        if set(self.copies.strides(budget - self.parcel.bytes)) <= {(1, 1, 1)}:
            return drawn
        return [
            one.but(recipe=shapes.with_slab(one.recipe, self.copies))
            if isinstance(one.recipe, Section) and not one.geometry
            else one
            for one in drawn
        ]

    def _refusal(self, budget: int) -> str | None:
        if self.parcel.bytes <= _GEOMETRY_SHARE * budget:
            return None
        return (
            f"The surfaces take {byte_size(self.parcel.bytes)}, too much for the transfer budget "
            f"of {budget_size(budget)}, so this is the server's picture."
        )

    def _pose(self) -> Pose:
        shot, view = self.stage.shot, self.stage.view
        return Pose(
            target=triple(shot.target),
            direction=triple(view.direction),
            up=triple(view.up),
            distance=shot.distance,
            zoom=self.scene.camera.zoom,
            pole=triple(self.stage.compass.pole(view)),
            is_parallel=shot.is_parallel,
            is_face_on=view.is_face_on,
            center=(shot.center[0], shot.center[1]),
        )

    def _sliders(self, tables: dict[int, ColorTable]) -> tuple[Sliders, ...]:
        layers = self.scene.layers
        return tuple(sliders_of(layer, self.datasets, tables.get(layer.id)) for layer in layers)


def _meshes(props: list[Any]) -> list[Any]:
    return [prop for prop in props if isinstance(prop, pv.Actor)]


def _lamp(light: Any) -> Lamp:
    way = (0, 0, 1) if light.is_headlight else unit(light.position)
    return Lamp(direction=triple(way), color=light.GetDiffuseColor(), intensity=light.intensity)
