"""A scene's camera and colour ranges, held as they are for other data."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ocula import render
from ocula.analysis.block import Block
from ocula.analysis.climate.planes import coloring_of, is_flat
from ocula.analysis.coloring import color_range
from ocula.analysis.levels import Transfer
from ocula.analysis.viewpoint import Compass, vector
from ocula.analysis.workspace import Workspace
from ocula.state.layers import Layer, Range, Slice, Volume
from ocula.state.scene import Camera, Scene
from ocula.wording import span

_SLACK = 0.01
"""Of a range or a picture: less than this beyond its edge cannot be seen."""
_SPECK = 0.15


@dataclass(frozen=True)
class _Colors:
    colormap: str | None
    units: str
    ends: Range
    transfer: Transfer | None
    reach: Range
    """How far the study's own values went: it lost those beyond the ends too."""
    lost: float
    """Their share."""


@dataclass(frozen=True)
class _Framing:
    camera: Camera
    frame: str | None
    exaggeration: float | None
    reach: tuple[float, ...]
    """Left, bottom, right and top of what is drawn, where the picture's edges are at 1."""


@dataclass(frozen=True)
class View:
    framing: _Framing | None
    colors: dict[tuple[str, int], _Colors]
    area: list[list[float]] | None
    """The corners of a map, which has no camera."""
    warp: float | None

    @classmethod
    def of(cls, scene: Scene, workspace: Workspace) -> "View":
        colors = {}
        for key, layer, block in _colored(scene, workspace):
            ends = _ends(layer, block, scene, workspace)
            transfer = _transfer(layer, block) if isinstance(layer, Volume) else None
            least, most = _values(layer, block)
            reach = min(least, ends[0]), max(most, ends[1])
            colors[key] = _Colors(
                layer.colormap, block.field.units, ends, transfer, reach, _lost(block, ends)
            )
        warp = scene.warp.factor if scene.warp else None
        return cls(_framing(scene, workspace), colors, _area(scene, workspace), warp)

    def impose(self, scene: Scene, workspace: Workspace) -> tuple[Scene, list[str]]:
        """With warnings of what then cannot be seen."""
        layers, warnings = [], list[str]()
        for key, layer, block in _colored(scene, workspace):
            if held := self.colors.get(key):
                curve = {"transfer": held.transfer} if isinstance(layer, Volume) else {}
                layers.append(layer.but(colormap=held.colormap, color_range=held.ends, **curve))
                warnings += _unshown(layer, block, held) if layer.kind != "module" else []
        scene = scene.with_layers(layers).but(focus=scene.focus)
        if self.warp and scene.warp:
            scene = scene.but(warp=scene.warp.but(factor=self.warp))
        if self.area and not np.allclose(self.area, _area(scene, workspace) or 0, atol=1):
            warnings.append("It covers another area than the study's map, and is drawn whole.")
        if self.framing:
            camera = self.framing.camera
            if {self.framing.frame, Compass(scene, workspace).frame} == {"RAS", "LPS"}:
                camera = _in_the_other_frame(camera)
            scene = scene.but(camera=camera, exaggeration=self.framing.exaggeration)
            if own := _framing(scene, workspace):
                warnings += _unseen(own.reach, self.framing.reach)
        return scene, warnings


def _colored(scene: Scene, workspace: Workspace) -> Iterator[tuple[tuple[str, int], Layer, Block]]:
    """The layers that show values by colour, each known by its kind and its place among those."""
    seen = Counter[str]()
    for layer in scene.shown:
        seen[layer.kind] += 1
        block = coloring_of(layer, scene, workspace)
        has_own = block.is_labels or block.field.role == "rgb"
        if layer.colormap or (layer.kind in ("slice", "volume", "module") and not has_own):
            yield (layer.kind, seen[layer.kind]), layer, block


def _ends(layer: Layer, block: Block, scene: Scene, workspace: Workspace) -> Range:
    if layer.kind == "module" and not (layer.color_range or layer.color_by):
        from ocula.render.modules.running import run

        if ends := run(layer, scene, workspace).color_ends:
            return min(ends), max(ends)
    return color_range(layer, block)


def _transfer(layer: Volume, block: Block) -> Transfer:
    render.load_opengl()
    from ocula.render.casting import transfer_of

    return transfer_of(layer, block)


def _values(layer: Layer, block: Block) -> Range:
    if isinstance(layer, Slice) and layer.slab and layer.slab.projection == "sum":
        return color_range(layer.but(color_range=None), block)
    return block.summary.min, block.summary.max


def _area(scene: Scene, workspace: Workspace) -> list[list[float]] | None:
    if not (scene.shown and is_flat(scene, workspace)):
        return None
    return [*workspace.load(scene, scene.shown[0].data).bounds[:, :2].tolist()]


def _lost(block: Block, ends: Range) -> float:
    sample = block.summary.sample
    return float(((sample < ends[0]) | (sample > ends[1])).mean()) if sample.size else 0


def _unshown(layer: Layer, block: Block, held: _Colors) -> Iterator[str]:
    (least, most), (low, high), units = _values(layer, block), held.ends, block.field.units
    slack, lost = _SLACK * (high - low), _lost(block, held.ends)
    is_further = least < held.reach[0] - slack or most > held.reach[1] + slack
    is_beyond = least < low - slack or most > high + slack
    values = f"{block.short_name} runs from {span(least, most, units)}"
    if units and held.units and units != held.units:
        yield f"{block.short_name} is in {units}, and the fixed colour range in {held.units}."
    if is_further or (is_beyond and lost > held.lost + 5 * _SLACK):
        share = f"{lost:.0%}" if lost >= _SLACK else "under 1%"
        yield f"{values}: {share} of it is outside the fixed colour range, {span(low, high)}."
    elif most - least < 5 * slack:
        yield f"{values}, which is nearly one colour of the fixed range, {span(low, high)}."


def _framing(scene: Scene, workspace: Workspace) -> _Framing | None:
    if not scene.shown or is_flat(scene, workspace):
        return None
    render.load_opengl()
    from ocula.render.stage import staged

    width, height = scene.page.pixels
    with staged(scene, workspace, (width, height)) as stage:
        stage.aim()
        shot, view, extents = stage.shot, stage.view, [*stage.actors.extents.values()]
        target, points = stage.camera["target"], np.concatenate(extents or [stage.extent])
        scale, exaggeration, frame = stage.scale, stage.compass.exaggeration, stage.compass.frame
    camera = scene.camera.but(
        direction=vector(view.direction),
        up=vector(view.up),
        target=target,
        subject=(),
        distance=shot.distance / abs(scale[0]),
        projection="parallel" if shot.is_parallel else "perspective",
    )
    x, y, toward = (
        np.array([view.right, view.up, view.direction]) @ (points * scale - shot.position).T
    )
    depth = np.maximum(-toward, 1e-6 * shot.distance)
    half = shot.half_height if shot.is_parallel else depth * np.tan(np.radians(shot.view_angle / 2))
    x, y = x / half * height / width - shot.center[0], y / half - shot.center[1]
    reach = tuple(float(side) for side in (-x.min(), -y.min(), x.max(), y.max()))
    return _Framing(camera, frame, exaggeration or scene.exaggeration, reach)


def _in_the_other_frame(camera: Camera) -> Camera:
    """It looks at the same side of the patient."""
    ways = {
        name: getattr(camera, name) for name in ("vertical", "front", "direction", "up", "target")
    }
    return camera.but(**{name: (-way[0], -way[1], way[2]) for name, way in ways.items() if way})


def _unseen(own: tuple[float, ...], held: tuple[float, ...]) -> Iterator[str]:
    def size(reach: tuple[float, ...]) -> float:
        return max(reach[0] + reach[2], reach[1] + reach[3])

    if any(side > max(usual, 1) + _SLACK for side, usual in zip(own, held, strict=True)):
        how = "It" if min(own) < -1 else "Part of it"
        yield f"{how} lies outside the fixed view."
    elif size(own) < _SPECK * size(held):
        yield "It is very small in the fixed view."
