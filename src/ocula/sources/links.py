"""HDF5, which NetCDF-4 is too, can take its values from any file on the machine."""

import os
from pathlib import Path

from ocula.errors import OculaError
from ocula.sources import fence


def linked_names(path: Path) -> set[str]:
    """Of the files that it refers to; none where it is not HDF5."""
    import h5py

    names: set[str] = set()

    def visit(name: str, link: object) -> None:
        if isinstance(link, h5py.ExternalLink):
            names.add(link.filename)
        elif isinstance(link, h5py.HardLink) and isinstance(item := file[name], h5py.Dataset):
            names.update(os.fsdecode(part[0]) for part in item.external or ())
            if item.is_virtual:
                names.update(source.file_name for source in item.virtual_sources())

    if not h5py.is_hdf5(path):
        return names
    try:
        with h5py.File(path, "r", locking=False) as file:
            file.visititems_links(visit)
    except (OSError, KeyError, RuntimeError, ValueError) as error:
        raise OculaError(f"Cannot read {path.name} as HDF5: it is damaged.") from error
    return names


def admit_links(path: Path) -> None:
    """HDF5 looks beside a file, and then in the working folder; and what it finds may link on."""
    waiting, seen = [path] * fence.is_up(), {path.resolve()}
    for file in waiting:
        for name in linked_names(file) - {"."}:
            last = Path(name).name
            beside = fence.admit(file.parent / name)
            others = (file.resolve().parent / name, file.parent / last, Path(name), Path(last))
            for target in map(fence.admit, filter(Path.is_file, (beside, *others))):
                if target.resolve() not in seen:
                    seen.add(target.resolve())
                    waiting.append(target)
