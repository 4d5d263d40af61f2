"""A move: the few actions of one step, and what the explorer makes of their result."""

from dataclasses import dataclass

import numpy as np

from ocula.actions.scene import AddSlice
from ocula.analysis.viewpoint import vector
from ocula.engine.draft import Draft
from ocula.explore.look import Look
from ocula.explore.notebook import Notebook
from ocula.state.layers import Vector


@dataclass(frozen=True)
class Move:
    """It is offered only while its preconditions hold."""

    @property
    def key(self) -> str:
        """The same for moves that would show the same."""
        return self.title

    @property
    def title(self) -> str:
        raise NotImplementedError

    def make(self, draft: Draft, notebook: Notebook) -> str:
        """Act, measure, and write in the notebook. Gives what came of it, in a sentence or two."""
        raise NotImplementedError


def cut_through(draft: Draft, look: Look, point: Vector | None = None) -> None:
    """Slices along all three axes, or the one picture of a flat field."""
    if point and (region := draft.state.data.region) and (grid := look.block.field.grid):
        # Of a look that was read in pieces, the scene has one.
        least, most = np.transpose(region)
        point = vector(grid.to_world(grid.to_index(point).clip(least, most - 1)))
    if look.block.flat_axis is None:
        draft.apply(AddSlice(axis="orthogonal", **{"origin": point} if point else {}))
    else:
        draft.apply(AddSlice())
