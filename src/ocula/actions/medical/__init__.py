"""Slabs, overlays, rulers and layouts of scans. Importing this registers the actions."""

from ocula.actions.medical.layout import SetConvention, TileSlices
from ocula.actions.medical.rulers import AddRuler, RemoveRulers
from ocula.actions.medical.slabs import SetSlab
from ocula.actions.medical.windows import GetWindow

__all__ = ["AddRuler", "GetWindow", "RemoveRulers", "SetConvention", "SetSlab", "TileSlices"]
