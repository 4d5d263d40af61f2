"""A map's projection, its land and its contours."""

from typing import Any

import numpy as np
from pydantic import Field, PositiveFloat

from ocula.actions.base import Outcome
from ocula.actions.climate.base import MapAction, is_on_map, mapped_grid
from ocula.actions.scene.adding import AddLayer
from ocula.actions.scene.base import require_values
from ocula.analysis.block import Block
from ocula.analysis.climate import areas
from ocula.analysis.climate.planes import across
from ocula.analysis.coloring import LINE_COLORS
from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.state.base import Color
from ocula.state.layers import Isosurface, Layer
from ocula.state.maps import MOST_CONTOURS, Latitude, Longitude, Projection
from ocula.state.scene import Camera, Scene
from ocula.wording import listing, number, plural, quantity, span

_NAMES = {
    "plate_carree": "plate carrée", "equal_earth": "Equal Earth", "orthographic": "orthographic",
    "lambert_conformal": "Lambert conformal", "albers": "Albers equal-area",
}  # fmt: skip
_OF_THE_GLOBE = {"projection", "central_longitude", "central_latitude"}


class SetMap(MapAction):
    """Choose a map's projection and centre, the colour of its land, or filled contours."""

    examples = ("use a Mollweide projection centred on the Pacific", "filled contours every 2 K")

    projection: Projection | None = None
    central_longitude: Longitude | None = None
    central_latitude: Latitude | None = None
    """Of an orthographic projection."""
    land: Color | None = None
    filled: bool | None = None
    bands: int | None = Field(default=None, ge=2, le=4 * MOST_CONTOURS)
    interval: PositiveFloat | None = None
    """The number of filled contours, or the width of each."""

    def apply(self, scene: Scene, workspace: Workspace) -> Outcome:
        mapped_grid(scene.chosen, scene, workspace)
        changes: dict[str, Any] = self.model_dump(exclude_none=True)
        if self.bands or self.interval:
            changes |= {"filled": True, "bands": self.bands, "interval": self.interval}
        after = scene.but(map=scene.map.but(**changes))
        if self.central_latitude is not None and after.map.projection != "orthographic":
            if after.map.projection:
                raise Refusal("Only an orthographic projection is centred on a latitude.")
            changes["projection"] = "orthographic"
            after = scene.but(map=scene.map.but(**changes))
        after = after.but(camera=Camera(zoom=scene.camera.zoom))
        axis = across(after, workspace) if after.layers else 2
        if axis is None or (axis != 2 and changes.keys() & _OF_THE_GLOBE):
            shown = "a 3-D view" if axis is None else "a section"
            raise Refusal(f'That is of a map, and this is {shown}; say "at the surface" for one.')
        return Outcome(after, " ".join(self._said(changes)) or "The map is as it was.")

    def _said(self, changes: dict[str, Any]) -> list[str]:
        says = []
        if name := changes.get("projection"):
            plain = name.replace("_", " ") if "polar" in name else name.title()
            says.append(f"The projection is {_NAMES.get(name, plain)}.")
        middle = [
            spelt(own)
            for spelt, own in (
                (areas.latitude, self.central_latitude),
                (areas.longitude, self.central_longitude),
            )
            if own is not None
        ]
        says += [f"The map is centred on {', '.join(middle)}."] * bool(middle)
        says += [f"The land is {self.land}."] * bool(self.land)
        if "filled" in changes:
            how = f" every {number(self.interval)}" if self.interval else ""
            how = how or f" in {self.bands} bands" * bool(self.bands)
            says.append(f"Filled the contours{how}." if changes["filled"] else "Drew each cell.")
        return says


class AddContours(AddLayer):
    """Draw labelled contour lines at round values, on a map or a section."""

    examples = ("add contour lines", "contour lines every 5 K")

    interval: PositiveFloat | None = None

    @classmethod
    def is_offered(cls, scene: Scene, workspace: Workspace, /) -> bool:
        return is_on_map(scene, workspace)

    def build(self, scene: Scene, block: Block) -> tuple[list[Layer], str]:
        from matplotlib.ticker import MaxNLocator

        if block.flat_axis is None:
            raise Refusal('Contour lines lie in one plane; choose a level first: "at the surface".')
        require_values(block)
        low, high, units = block.summary.min, block.summary.max, block.field.units
        marks: Any = MaxNLocator(10, steps=[1, 2, 4, 5, 10]).tick_values(
            *block.summary.robust_range
        )
        step = self.interval or float(marks[1] - marks[0])
        if self.interval and (high - low) / step > MOST_CONTOURS:
            raise Refusal(
                f"That would be over {MOST_CONTOURS} lines: {block.short_name} runs from "
                f"{span(low, high, units)}."
            )
        if self.interval:
            marks = step * np.arange(np.floor(low / step), np.ceil(high / step))
        values = [float(f"{round(mark / step) * step:.8g}") for mark in marks if low < mark < high]
        if not values:
            raise Refusal(f"No multiple of {number(step)} lies within {span(low, high, units)}.")
        color = LINE_COLORS[0]
        lines: list[Layer] = [
            Isosurface(id=0, data=block.selection, value=value, color=color) for value in values
        ]
        at = f"every {quantity(step, units)} from {span(values[0], values[-1])}"
        at = at if len(values) > 2 else f"at {listing(quantity(one, units) for one in values)}"
        return lines, f"{plural(len(lines), 'contour line')} of {block.short_name}, {at}"
