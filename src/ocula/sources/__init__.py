"""Volumes, meshes and tables, on disk or at a URL. Importing this loads no format's library."""

from ocula.sources.base import Description, Field, RawLayout, Source
from ocula.sources.fingerprints import fingerprint
from ocula.sources.grid import Grid, Region
from ocula.sources.names import kind_of
from ocula.sources.opening import address_of, locate, open_source
from ocula.sources.samples import SAMPLES
from ocula.sources.snapshots import snapshot

__all__ = [
    "SAMPLES",
    "Description",
    "Field",
    "Grid",
    "RawLayout",
    "Region",
    "Source",
    "address_of",
    "fingerprint",
    "kind_of",
    "locate",
    "open_source",
    "snapshot",
]
