"""A whole study as an RO-Crate, which replays on another machine once pointed at its data."""

from ocula.study.crate.packing import write_crate
from ocula.study.crate.unpacking import keep, open_crate

__all__ = ["keep", "open_crate", "write_crate"]
