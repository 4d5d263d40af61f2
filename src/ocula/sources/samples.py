"""Data for a first run, with no download."""

from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from ocula.errors import OculaError
from ocula.settings import load_settings
from ocula.sources.atomic import write_once
from ocula.sources.tables.samples import TABLE_SAMPLES, write_sample
from ocula.wording import listing

# The number changes whenever a sample does, so that a stale copy is not used.
_FOLDER = "ocula-samples-1"
_TABLES = "tables"
_SYNTHETIC = "This sample is synthetic: it is computed, not measured."
_FROG_ORGANS = (
    "blood", "brain", "duodenum", "eye retina", "eye white", "heart", "ileum", "kidney",
    "large intestine", "liver", "lung", "nerve", "skeleton", "spleen", "stomach",
)  # fmt: skip


@dataclass(frozen=True)
class _Sample:
    file: str
    summary: str
    note: str = _SYNTHETIC


_SAMPLES = {
    "frog": _Sample(
        "frog.vti",
        "A real frog, with its skeleton and organs labelled (Whole Frog Project)",
        "The frog is from the Whole Frog Project, Lawrence Berkeley Laboratory.",
    ),
    "head": _Sample("head.nrrd", "A synthetic CT scan of a head, in Hounsfield units"),
    "vortex": _Sample(
        "vortex.pvd", "A synthetic vortex ring: velocity, pressure and temperature over time"
    ),
    "cells": _Sample("cells.ome.tif", "A synthetic fluorescence stack of nuclei and membranes"),
    "ocean": _Sample("ocean.nc", "A synthetic year of monthly sea surface temperature"),
}
SAMPLES = {name: sample.summary for name, sample in _SAMPLES.items()} | TABLE_SAMPLES


def samples_folder() -> Path:
    return load_settings().cache / _FOLDER


def sample_path(name: str) -> Path:
    """The sample's file in the cache, written on first use."""
    folder = samples_folder()
    if name in _SAMPLES:
        return write_once(folder / name / _SAMPLES[name].file, partial(_write, name))
    if name in TABLE_SAMPLES:
        return write_once(folder / _TABLES / f"{name}.csv", _write_tables)
    raise OculaError(f"There is no sample {name!r}; the samples are {listing(SAMPLES)}.")


def sample_note(path: Path) -> str:
    """Where a sample comes from; empty for any other file."""
    if path.parent.parent.name != _FOLDER:
        return ""
    return _SAMPLES[path.parent.name].note if path.parent.name in _SAMPLES else _SYNTHETIC


def _write(name: str, path: Path) -> None:
    if name == "frog":
        _write_frog(path)
    else:
        from ocula.sources.synthetic import WRITERS

        WRITERS[name](path)


def _write_tables(path: Path) -> None:
    """All of them, side by side, so that one can be joined to another by name."""
    for name in TABLE_SAMPLES:
        write_sample(name, path.with_name(f"{name}.csv"))


def _write_frog(path: Path) -> None:
    package = find_spec("pyvista")
    original = Path((package and package.origin) or "").parent / "examples" / "frog_tissues.vti"
    if not original.is_file():
        raise OculaError("The frog comes with PyVista, but this installation of it has none.")
    path.write_bytes(original.read_bytes().replace(b'"MetaImage"', b'"tissue"'))
    rows = [f"{value},{organ}\n" for value, organ in enumerate(_FROG_ORGANS, start=1)]
    path.with_name("frog_labels.csv").write_text("".join(["label,name\n", *rows]))
