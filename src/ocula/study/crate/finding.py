"""Where a crate's data lies on this machine. It is known by its fingerprint, not by its name."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from ocula.errors import OculaError
from ocula.sources import kind_of, locate
from ocula.sources.collection import Collection
from ocula.sources.names import is_dicom, suffix_of
from ocula.sources.patterns import is_pattern, matching
from ocula.study.crate.contents import DATA, Source
from ocula.wording import listing

Marker = Callable[[Source, Path], str]
"""The fingerprint that a path would have as that source."""


def find_data(
    sources: Sequence[Source], given: Sequence[str], beside: Sequence[Path], mark: Marker
) -> dict[str, str]:
    """Each source's path, by its name. One that is `given` singly is taken even if it has changed,
    and the replay then says so."""
    paths = [locate(one) for one in given]
    singles = [path for path in paths if kind_of(path) != "collection"]
    roots = [*(path for path in paths if path not in singles), *beside]
    roots += [path.parent for path in singles]
    listed = cache(lambda root: [entry.path for entry in Collection(root).datasets])
    found: dict[str, Path] = {}
    namesakes: dict[str, Path] = {}
    for source in sources:
        for path in dict.fromkeys(_candidates(source, singles, roots, listed)):
            is_namesake = path.name == PurePosixPath(source.name).name
            with suppress(OculaError):
                if mark(source, path) == source.fingerprint if source.fingerprint else is_namesake:
                    found[source.name] = path
                    break
            if is_namesake or source.kind == "dicom":
                namesakes.setdefault(source.name, path)
    for source in sources:
        spare = [path for path in singles if path not in found.values()]
        named = [path for path in spare if path.name == PurePosixPath(source.name).name]
        is_only = len(spare) == len(sources) - len(found) == 1
        if source.name not in found and (named or is_only):
            found[source.name] = (named or spare)[0]
    if missing := [one for one in sources if one.name not in found]:
        raise OculaError(_apology(missing, namesakes))
    return {name: str(path) for name, path in found.items()}


def _candidates(
    source: Source, singles: list[Path], roots: list[Path], listed: Callable[[Path], list[Path]]
) -> Iterator[Path]:
    """The likeliest first, so that a folder is searched only if need be."""
    name = PurePosixPath(source.name.removeprefix(DATA))
    yield from singles
    for root in roots:
        plain = [root / name] * (not name.is_absolute() and ".." not in name.parts)
        yield from (path for path in (*plain, root / name.name) if _exists(path))
    for root in roots:
        for path in sorted(listed(root), key=lambda path: path.name != name.name):
            if path.name == name.name or _is_alike(source, path):
                yield path


def _exists(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return path.exists() or bool(is_pattern(path) and matching(path))
    return False


def _is_alike(source: Source, path: Path) -> bool:
    if source.kind == "dicom":
        return is_dicom(path) or (path.is_dir() and suffix_of(path) != ".zarr")
    size = path.stat().st_size if path.is_file() else None
    return size == source.bytes and suffix_of(path) == suffix_of(Path(source.name))


def _apology(missing: list[Source], namesakes: dict[str, Path]) -> str:
    names = listing(
        one.name.removeprefix(DATA)
        + f" (fingerprint {one.fingerprint[:8]})" * bool(one.fingerprint)
        for one in missing
    )
    says = f"This crate needs {names}. Put the data beside the crate, or name it with --data PATH."
    if others := [str(namesakes[one.name]) for one in missing if one.name in namesakes]:
        says += (
            f" {listing(others, most=5)} is not the same data: its fingerprint differs. Naming "
            "that file itself with --data uses it all the same."
        )
    return says
