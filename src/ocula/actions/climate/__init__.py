"""Maps, regions, levels and sections of data on latitude and longitude."""

from ocula.actions.climate.hovmoller import GetHovmoller
from ocula.actions.climate.maps import AddContours, SetMap
from ocula.actions.climate.places import SelectRegion, SetLevel, SetSection
from ocula.actions.climate.transects import GetTransect

__all__ = [
    "AddContours",
    "GetHovmoller",
    "GetTransect",
    "SelectRegion",
    "SetLevel",
    "SetMap",
    "SetSection",
]
