"""Questions about many runs. Importing this registers the actions."""

from ocula.actions.ensembles.checks import CheckRuns
from ocula.actions.ensembles.histograms import OverlayHistograms
from ocula.actions.ensembles.opening import OpenRun
from ocula.actions.ensembles.pictures import ShowDifference, ShowSmallMultiples
from ocula.actions.ensembles.tables import SelectRuns, SummarizeRuns

__all__ = [
    "CheckRuns",
    "OpenRun",
    "OverlayHistograms",
    "SelectRuns",
    "ShowDifference",
    "ShowSmallMultiples",
    "SummarizeRuns",
]
