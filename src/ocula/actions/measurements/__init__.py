"""Measurements beyond a part's statistics. Importing this registers the actions."""

from ocula.actions.measurements.extrema import FindExtrema
from ocula.actions.measurements.objects import MeasureObjects
from ocula.actions.measurements.points import GetValue
from ocula.actions.measurements.series import MeasureOverTime
from ocula.actions.measurements.tracks import TrackFeature

__all__ = ["FindExtrema", "GetValue", "MeasureObjects", "MeasureOverTime", "TrackFeature"]
