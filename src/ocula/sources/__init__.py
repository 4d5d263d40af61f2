"""Volumes, meshes and tables on disk. Importing this loads no format's library."""

from ocula.sources.base import Description, Field, RawLayout, Source
from ocula.sources.grid import Grid, Region
from ocula.sources.names import kind_of
from ocula.sources.opening import locate, open_source
from ocula.sources.samples import SAMPLES

__all__ = [
    "SAMPLES",
    "Description",
    "Field",
    "Grid",
    "RawLayout",
    "Region",
    "Source",
    "kind_of",
    "locate",
    "open_source",
]
