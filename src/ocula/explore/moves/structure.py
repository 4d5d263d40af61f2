"""What the data is made of: its richest sections, and its materials."""

from dataclasses import dataclass

import numpy as np

from ocula.actions.scene import AddIsovolume, AddVolume, SetTransferFunction
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Draft
from ocula.explore import looks, things
from ocula.explore.moves.base import Move, cut_through
from ocula.explore.notebook import Notebook
from ocula.explore.solids import solid
from ocula.wording import listing, number, span


@dataclass(frozen=True)
class Sections(Move):
    title = "Cut along x, y and z where the values vary most"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        look = notebook.overview
        values = np.where(np.isfinite(look.values), look.values, np.nanmedian(look.values))
        spreads = [values.std(axis=tuple({0, 1, 2} - {axis})) for axis in (2, 1, 0)]
        # A face of the box would hide the other two slices.
        inner = [own[len(own) // 6 : len(own) - len(own) // 6] for own in spreads]
        index = [
            len(own) // 6 + int(part.argmax()) for own, part in zip(spreads, inner, strict=True)
        ]
        point = vector(look.grid.to_world(index))
        looks.come_back(draft, look)
        cut_through(draft, look, point)
        most = listing(
            f"{number(own.max())} across {a}" for a, own in zip("xyz", inner, strict=True)
        )
        return f"They meet at {things.place(point, look)}, with standard deviations of {most}."


@dataclass(frozen=True)
class Isovolume(Move):
    low: float | None
    high: float | None

    @property
    def title(self) -> str:
        return f"Draw and measure the isovolume {self._range}"

    @property
    def _range(self) -> str:
        if self.low is not None and self.high is not None:
            return f"from {span(self.low, self.high)}"
        return (
            f"below {number(self.high or 0)}" if self.low is None else f"above {number(self.low)}"
        )

    def make(self, draft: Draft, notebook: Notebook) -> str:
        look = notebook.overview.unaveraged
        looks.come_back(draft, look)
        draft.apply(AddIsovolume(low=self.low, high=self.high))
        inside = np.isfinite(look.values)
        inside &= True if self.low is None else look.values >= self.low
        inside &= True if self.high is None else look.values <= self.high
        units = f" {look.block.field.units}".rstrip()
        subject = f"The part with {look.block.short_name} {self._range}{units}"
        found = solid(subject, "material", inside, look, draft, notebook)
        return found.finding.text if found else "It holds only specks."


@dataclass(frozen=True)
class Cloud(Move):
    title = "Render the volume, with a transfer function that sets its materials apart"

    def make(self, draft: Draft, notebook: Notebook) -> str:
        looks.come_back(draft, notebook.overview)
        draft.apply(AddVolume())
        denser = [one for one in notebook.materials if not one.is_below]
        if len(denser) < 2:
            return "The opacity follows the histogram."
        opacities = np.geomspace(0.02, 0.7, len(denser)).round(2).tolist()
        steps = zip((one.value for one in denser), opacities, strict=True)
        return draft.apply(SetTransferFunction(points=((denser[0].low, 0), *steps))).says
