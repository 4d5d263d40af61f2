"""What the results of flow and stress solvers ask for. Importing this registers the actions."""

from ocula.actions.flow.blocks import HideBlocks, ListBlocks, ShowBlocks
from ocula.actions.flow.integrals import Integrate
from ocula.actions.flow.vortices import AddVortices
from ocula.actions.flow.warps import WarpByVector

__all__ = ["AddVortices", "HideBlocks", "Integrate", "ListBlocks", "ShowBlocks", "WarpByVector"]
