"""What a file's name says about it."""

import re
from pathlib import Path
from typing import Literal

from ocula import entry_points
from ocula.sources import fence

Kind = Literal["table", "collection", "data"]

READERS = {
    "vtk_xml.VtkXml": (".vti", ".vtr", ".vts", ".vtu", ".vtp"),
    "vtk_legacy.LegacyVtk": (".vtk",),
    "pvd.Pvd": (".pvd",),
    "exodus.Exodus": (".ex2", ".exo", ".e", ".exii"),
    "vtk_multiblock.Multiblock": (
        ".vtm", ".vtmb", ".vtpc", ".vtpd", ".pvtu", ".pvtp", ".pvti", ".pvtr", ".pvts",
    ),
    "openfoam.OpenFoam": (".foam", ".openfoam"),
    "cgns.Cgns": (".cgns",),
    "nifti.Nifti": (".nii", ".nii.gz"),
    "nrrd.Nrrd": (".nrrd", ".nhdr"),
    "metaimage.MetaImage": (".mha", ".mhd"),
    "dicom.Dicom": (".dcm", ".dicom", ".ima"),
    "mrc.Mrc": (".mrc", ".map", ".ccp4", ".rec", ".mrcs", ".mrc.gz", ".map.gz"),
    "tiff.Tiff": (".tif", ".tiff", ".ome.tif", ".ome.tiff", ".btf", ".lsm"),
    "czi.Czi": (".czi",),
    "nd2.Nd2": (".nd2",),
    "lif.Lif": (".lif",),
    "netcdf.NetCdf": (".nc", ".nc4", ".cdf", ".netcdf"),
    "hdf5.Hdf5": (".h5", ".hdf5", ".hdf", ".he5"),
    "npy.Npy": (".npy",),
    "raw.Raw": (".raw",),
}  # fmt: skip
"""Each reader, as module and class inside `formats`, with its suffixes."""
DATA_SUFFIXES = {suffix: reader for reader, suffixes in READERS.items() for suffix in suffixes}
TABLE_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".parquet"} | {
    text + packing
    for text in (".csv", ".tsv", ".tab", ".txt")
    for packing in ("", ".gz", ".bz2", ".xz", ".zip")
}
PLUGGED = {
    suffix: plugin
    for plugin in reversed(entry_points.of_kind("reader", "table reader"))
    if re.fullmatch(r"(\.\w+){1,2}", suffix := plugin.name.lower())
    and suffix not in (*DATA_SUFFIXES, *TABLE_SUFFIXES, ".zarr", ".idx", ".midx")
}
DATA_SUFFIXES |= {own: plugin.target for own, plugin in PLUGGED.items() if plugin.kind == "reader"}
TABLE_SUFFIXES |= PLUGGED.keys() - DATA_SUFFIXES.keys()
_ZARR_MARKS = ("zarr.json", ".zgroup", ".zarray", ".zmetadata")


def suffix_of(path: Path) -> str:
    """In lower case, and whole where it is a known double one such as `.nii.gz`."""
    double = "".join(path.suffixes[-2:]).lower()
    return double if double in DATA_SUFFIXES or double in TABLE_SUFFIXES else path.suffix.lower()


def stem_of(path: Path) -> str:
    if path.is_dir():
        return path.name.removesuffix(".zarr").removesuffix(".ome")
    return path.name[: len(path.name) - len(suffix_of(path))]


def is_dicom(path: Path) -> bool:
    """By its suffix or, as scanners often give none, by its signature."""
    suffix = suffix_of(path)
    if suffix in DATA_SUFFIXES or suffix in TABLE_SUFFIXES:
        return suffix in READERS["dicom.Dicom"]
    if not path.is_file() or path.name.upper() == "DICOMDIR":
        return False
    try:
        with path.open("rb") as file:
            return file.read(132)[128:] == b"DICM"
    except OSError:
        return False


def visible_entries(folder: Path) -> list[Path]:
    """What a folder holds, in order and without hidden files; nothing if it is unreadable."""
    try:
        paths = (path for path in folder.iterdir() if not path.name.startswith("."))
        return sorted(filter(fence.allows, paths))
    except OSError:
        return []


def is_dicom_folder(folder: Path) -> bool:
    """Whether it holds DICOM files, and these outnumber any other volumes beside them."""
    entries = visible_entries(folder)
    others = sum(suffix_of(path) in DATA_SUFFIXES and not is_dicom(path) for path in entries)
    found = 0
    for path in entries:
        found += is_dicom(path)
        if found > others:
            return True
    return False


def is_case(folder: Path) -> bool:
    """Whether it is an OpenFOAM case."""
    return (folder / "system" / "controlDict").is_file() and (
        (folder / "constant").is_dir() or (folder / "processor0").is_dir()
    )


def is_tiff_folder(path: Path) -> bool:
    """Whether it holds the slices of one image, a file each."""
    from ocula.sources.sequences import sequence_in

    return sequence_in(path) is not None


def is_store(path: Path) -> bool:
    """Whether it is an IDX header or a Zarr folder."""
    if path.is_dir():
        marks = any((path / mark).is_file() for mark in _ZARR_MARKS)
        return marks or path.suffix.lower() == ".zarr"
    return path.suffix.lower() in (".idx", ".midx")


def kind_of(path: Path) -> Kind:
    if path.is_dir() and is_case(path):
        return "data"
    if path.is_dir():
        is_one = is_store(path) or is_dicom_folder(path) or is_tiff_folder(path)
        return "data" if is_one else "collection"
    return "table" if suffix_of(path) in TABLE_SUFFIXES else "data"
