"""Any volume as a multiscale OME-Zarr, a tile at a time."""

from ocula.study.conversion.running import Converted, convert

__all__ = ["Converted", "convert"]
