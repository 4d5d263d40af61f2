"""What a radiologist reads off a picture: the patient's sides, each tile's slice, and rulers.

All are fixed to places in the scene, and so stay true when a viewer turns it.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ocula.analysis.sides import convention_of, letters_toward, stated
from ocula.analysis.viewpoint import Array, Viewpoint, slice_plane
from ocula.render.framing import Shot
from ocula.render.script import rounded
from ocula.render.shipped import overlays
from ocula.render.tiles import Tile, is_mixed
from ocula.state.layers import Slice
from ocula.state.scene import Ruler
from ocula.wording import quantity

if TYPE_CHECKING:
    from ocula.render.annotations import Overlay

RULER_COLOR = "#00e05a"
_WAYS = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])


@dataclass(frozen=True)
class Markings:
    overlay: "Overlay"
    shot: Shot

    def add_sides(self) -> None:
        overlay, view = self.overlay, self.overlay.view
        tiles, frame = overlay.tiles, overlay.compass.frame or ""
        views = [tile.view for tile in tiles] or [view]
        if is_mixed(tiles):
            for tile in tiles:
                self._letters(tile.placed(tile.middle), tile.size / 2, tile.view, self._sheet)
        elif overlay.actors.extents:
            sheet = self._sheet if tiles else view
            self._letters(*self._seen(sheet), views[0], sheet)
        # A sheet that was turned over shows its slices in neither convention for sure.
        if not tiles or (self._sheet.direction @ view.direction > 0.9 < self._sheet.up @ view.up):
            conventions = (convention_of(one, frame) for one in views)
            overlay.actors.notes += map(stated, filter(None, conventions))

    @property
    def _sheet(self) -> Viewpoint:
        tile = self.overlay.tiles[0]
        assert tile.matrix is not None
        turn = tile.matrix[:, :3]
        return Viewpoint(turn @ tile.view.direction, turn @ tile.view.up)

    def _seen(self, view: Viewpoint) -> tuple[Array, Array]:
        """The middle of what is in the picture, and half its width and height."""
        overlay, room = self.overlay, self.overlay.room
        axes, target = np.array([view.right, view.up]), np.array(self.shot.target)
        points = np.concatenate(list(overlay.actors.extents.values())) * overlay.actors.scale
        across = (room.right - room.left) * overlay.width / overlay.height
        reach = self.shot.half_height * np.array([across, room.top - room.bottom])
        seen = (points - target) @ axes.T
        if not self.shot.is_parallel:
            eye = np.linalg.norm(self.shot.position - target)
            seen *= eye / np.maximum(eye - (points - target) @ view.direction, 1e-3 * eye)[:, None]
        low, high = (np.clip(end, -reach, reach) for end in (seen.min(axis=0), seen.max(axis=0)))
        return target + (low + high) / 2 @ axes, (high - low) / 2

    def _letters(self, middle: Array, reach: Array, own: Viewpoint, sheet: Viewpoint) -> None:
        overlay = self.overlay
        for way in _WAYS:
            text = letters_toward(way @ [own.right, own.up], overlay.compass.frame or "")
            anchor = middle + way * reach @ [sheet.right, sheet.up]
            shown = (
                way @ [sheet.right, sheet.up] @ np.transpose([overlay.view.right, overlay.view.up])
            )
            offset = shown * (0.6 + 0.35 * len(text), 1) * overlay.size
            self._write(text, anchor, offset, overlay.ink, overlay.scene.background, 1.1)

    def add_captions(self) -> None:
        for tile in self.overlay.tiles:
            corner = tile.middle + tile.size / 2 @ [-tile.view.right, tile.view.up]
            size = self.overlay.size * (scale := 0.8 if len(self.overlay.tiles) < 13 else 0.65)
            offset = 0.3 * size, -0.8 * size
            self._write(
                tile.caption, tile.placed(corner), offset, "#f0f0f0", "#000000", scale, "left"
            )

    def add_rulers(self) -> list[Any]:
        """Their lines' actors."""
        overlay, script, lines = self.overlay, self.overlay.script, []
        width = rounded([0.24 * self.shot.half_height * overlay.line / overlay.actors.scale[0]], 2)
        for _, ends in self._rulers():
            add = script.shipped(overlays.add_measuring_line)
            start, end = (rounded(point / overlay.actors.scale, 7) for point in ends)
            lines.append(script.do(add(overlay.actors.plotter, start, end, *width, RULER_COLOR)))
        return lines

    def add_lengths(self) -> None:
        view, size = self.overlay.view, self.overlay.size
        for ruler, ends in self._rulers():
            length = float(np.linalg.norm(np.subtract(ruler.end, ruler.start)))
            text = quantity(length, self.overlay.compass.block.length_units)
            across, up = np.array([view.right, view.up]) @ (ends[1] - ends[0])
            # Above a level line, and to the right of an upright one.
            aside = np.array([-up, across]) / (np.hypot(across, up) or 1)
            aside *= np.sign(aside[np.abs(aside).argmax()])
            offset = (
                aside * (0.35 * len(text) + 0.5, 1.1) * size if aside.any() else (0, 1.2 * size)
            )
            self._write(text, ends.mean(axis=0), offset, RULER_COLOR, "#000000", 1)

    def _rulers(self) -> list[tuple[Ruler, Array]]:
        """With their ends as displayed. Among tiles, each is drawn on those that it lies in."""
        overlay, found = self.overlay, []
        for ruler in overlay.asked.rulers:
            ends = np.array([ruler.start, ruler.end])
            holding = [tile for tile in overlay.tiles if self._holds(tile.base, ends)]
            found += [(ruler, one) for one in _on(holding, ends * overlay.actors.scale, overlay)]
            if overlay.tiles and not holding:
                overlay.actors.warnings.append(
                    "A ruler lies in none of the slices, so is not drawn."
                )
            flat = [one for one in overlay.scene.shown if isinstance(one, Slice)]
            if (
                flat
                and overlay.view.is_face_on
                and not (overlay.tiles or self._holds(flat[0], ends))
            ):
                note = "A ruler leaves the slice's plane: it is drawn as seen from the front, and "
                overlay.actors.notes.append(note + "its length is that in three dimensions.")
        return found

    def _holds(self, layer: Slice, ends: Array) -> bool:
        block = self.overlay.actors.datasets.block(layer.data)
        origin, normal = slice_plane(layer, block)
        grid = block.field.grid
        step = float(np.abs(np.array(grid.axes) @ normal) @ grid.spacing) if grid else 0
        depth = (layer.slab.thickness or np.inf) if layer.slab else step + 1e-3 * block.diagonal
        return bool(np.abs((ends - origin) @ normal).max() <= depth / 2)

    def _write(
        self,
        text: str,
        anchor: Array,
        offset: Any,
        color: str,
        paper: str,
        scale: float,
        align: str | None = None,
    ) -> None:
        script, plotter = self.overlay.script, self.overlay.actors.plotter
        size, shift = round(scale * self.overlay.size), tuple(round(part) for part in offset)
        write = script.shipped(overlays.add_label)
        script.do(write(plotter, text, rounded(anchor, 7), size, color, paper, shift, align=align))


def _on(tiles: list[Tile], ends: Array, overlay: "Overlay") -> list[Array]:
    return [tile.placed(ends) for tile in tiles] if overlay.tiles else [ends]
