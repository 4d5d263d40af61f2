"""Slices laid flat beside one another: the three-plane view, and the lightbox."""

from dataclasses import dataclass, replace

import numpy as np

from ocula.analysis.viewpoint import ANATOMICAL_PLANES, Array, Compass, Viewpoint, slice_plane
from ocula.render.actors import Actors
from ocula.render.script import rounded, value
from ocula.render.shipped import sections
from ocula.state.layers import Slice
from ocula.wording import quantity

_GAP, _LETTERED_GAP = 0.02, 0.22
"""Between tiles, as shares of their usual size."""


@dataclass(frozen=True)
class Tile:
    """Its lengths and places are as displayed."""

    base: Slice
    layers: list[Slice]
    caption: str
    view: Viewpoint
    """From where its slice is seen in the world."""
    middle: Array
    size: Array
    """Its width and its height."""
    matrix: Array | None = None
    """From the world onto the sheet."""

    def placed(self, points: Array) -> Array:
        assert self.matrix is not None
        return np.asarray(points @ self.matrix[:, :3].T + self.matrix[:, 3])


def lay_out(actors: Actors, compass: Compass, stacks: list[list[Slice]]) -> list[Tile]:
    """Move each slice's actors to its tile."""
    scene, script = actors.datasets.scene, actors.datasets.script
    assert scene.tiles
    shown = [[one for one in stack if one.id in actors.extents] for stack in stacks]
    if scene.tiles.each == "layer":
        shown = [tile for stack in shown for tile in _apart(stack, actors)]
    tiles = [_tile(layers, actors, compass) for layers in shown if layers]
    if not tiles:
        return []
    block = actors.datasets.block(scene.shown[0].data)
    assert isinstance(scene.shown[0], Slice)
    sheet = compass.facing(slice_plane(scene.shown[0], block)[1])
    tiles.sort(key=lambda tile: -int(np.abs(tile.view.direction).argmax()))
    sizes = np.array([tile.size for tile in tiles])
    gap = sizes.mean() * (_LETTERED_GAP if is_mixed(tiles) and compass.is_anatomical else _GAP)
    width, height = scene.page.pixels
    columns = scene.tiles.columns or _columns(len(tiles), sizes.max(axis=0), width / height)
    script.comment("The slices, laid flat beside one another")
    added, laid = list(value(actors.plotter).renderer.GetViewProps()), []
    for tile, (x, y) in zip(tiles, _places(sizes + gap, columns), strict=True):
        turn = _axes(sheet).T @ _axes(tile.view)
        shift = tiles[0].middle + x * sheet.right - y * sheet.up - turn @ tile.middle
        laid.append(tile := replace(tile, matrix=np.c_[turn, shift]))
        own = [added.index(prop) for one in tile.layers for prop in actors.props.get(one.id, [])]
        rows = [tuple(round(part, 7) + 0.0 for part in row) for row in np.c_[turn, shift].tolist()]
        script.do(script.shipped(sections.lay_flat)(actors.plotter, own, rows))
        for one in tile.layers:
            points = actors.extents[one.id] * actors.scale
            actors.extents[one.id] = tile.placed(points) / actors.scale
    return laid


def _apart(stack: list[Slice], actors: Actors) -> list[list[Slice]]:
    """A tile for each layer and one for the channels' merge; outlines lie on the last."""
    ids = {-layer.id for layer in stack}
    merges = [one for one in actors.merges if isinstance(one, Slice) and one.id in ids]
    *tiles, last = [[one] for one in (*stack, *merges) if not one.outline] or [[]]
    return [*tiles, last + [one for one in stack if one.outline]]


def is_mixed(tiles: list[Tile]) -> bool:
    """Whether they are seen from different sides."""
    return len({rounded(tile.view.direction, 2) for tile in tiles}) > 1


def _axes(view: Viewpoint) -> Array:
    return np.array([view.right, view.up, view.direction])


def _tile(layers: list[Slice], actors: Actors, compass: Compass) -> Tile:
    base, scene = layers[0], actors.datasets.scene
    block = actors.datasets.block(base.data)
    origin, normal = slice_plane(base, block)
    view, world = compass.facing(normal), int(np.abs(normal).argmax())
    seen = np.concatenate([actors.extents[one.id] for one in layers]) * actors.scale @ _axes(view).T
    middle = (seen.min(axis=0) + seen.max(axis=0)) / 2 @ _axes(view)
    plane = list(ANATOMICAL_PLANES)[world] if compass.is_anatomical else base.axis or "oblique"
    caption = f"{plane} {base.index}"
    if scene.tiles and scene.tiles.each == "layer":
        is_apart = (
            len(
                {layer.data.source for layer in scene.shown if not getattr(layer, "outline", False)}
            )
            > 1
        )
        caption = block.source.describe().name.partition(".")[0] if is_apart else block.short_name
        caption = "merge" if base in actors.merges else caption
    elif base.index is None:
        caption = f"{'xyz'[world]} = {quantity(origin[world], block.length_units)}"
    return Tile(base, layers, caption, view, middle, np.ptp(seen, axis=0)[:2])


def _columns(count: int, size: Array, aspect: float) -> int:
    """As many as leave the tiles largest; but three stand in a row."""
    if count <= 3 and aspect >= 1:
        return count
    return min(
        range(1, count + 1),
        key=lambda n: (
            round(max(n * size[0] / aspect, -(-count // n) * size[1] * 1.15)),
            -count % n,
        ),
    )


def _places(sizes: Array, columns: int) -> list[tuple[float, float]]:
    """Each tile's middle, across and down from the first's."""
    cells = np.pad(sizes, ((0, -len(sizes) % columns), (0, 0))).reshape(-1, columns, 2)
    widths, heights = cells[..., 0].max(axis=0), cells[..., 1].max(axis=1)
    xs, ys = (sides.cumsum() - (sides + sides[0]) / 2 for sides in (widths, heights))
    return [(xs[place % columns], ys[place // columns]) for place in range(len(sizes))]
