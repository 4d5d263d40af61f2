"""From what follows `--on` to the datasets, and a name for each one's outputs."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from ocula.errors import OculaError, Refusal
from ocula.settings import load_settings
from ocula.sources import address_of, fence, kind_of, locate
from ocula.sources.addresses import is_url, name_of, public
from ocula.sources.collection import Collection
from ocula.sources.names import stem_of, suffix_of
from ocula.sources.patterns import is_pattern, series_in
from ocula.sources.sequences import sequence_in
from ocula.study.reuse.companions import guesses_at
from ocula.study.reuse.outputs import RECEIPT
from ocula.study.reuse.recipe import Recipe

MOST_FILES = 10_000
_RESERVED = re.compile(r"contact_sheet(_\d+)?", re.IGNORECASE)
_LONGEST_NAME = 60
"""In characters, which may take four bytes each."""


def targets_of(typed: Iterable[str], recipe: Recipe, out: Path) -> list[str]:
    """Once each, in order. What is not there stays, so that it is listed as unreadable."""
    found = {_identity(one): one for given in typed for one in _expanded(given, recipe, out)}
    if len(found) > MOST_FILES:
        raise Refusal(f"That is {len(found):,} files; one run takes at most {MOST_FILES:,}.")
    # A pattern takes in the label maps as well as the images.
    companions = {
        guess
        for source in (*found.values(), recipe.source)
        for one in recipe.companions
        if is_url(one) == is_url(source) == is_url(recipe.source)
        for guess in guesses_at(source, recipe.source, one)
        if guess != source
    }
    return [source for source in found.values() if source not in companions]


def datasets_in(
    folder: Path, recipe: Recipe, out: Path, suffixes: Sequence[str], with_own: bool
) -> list[str]:
    """Those in other formats than the study's, or in folders below, only if there are no nearer."""
    own, every = Path(recipe.source), [*map(Path, _datasets(folder, recipe, out))]
    every = [path for path in every if suffix_of(path) in suffixes or not suffixes]
    others = [path for path in every if path != own]
    alike = (path for path in others if path.is_dir() == own.is_dir())
    found = [path for path in alike if own.is_dir() or suffix_of(path) == suffix_of(own)] or others
    found = [path for path in found if path.parent == folder] or found
    return sorted(map(str, found + [own] * (with_own and own in every)))


def matching(pattern: Path) -> list[Path]:
    """As a shell would expand an absolute pattern."""
    with suppress(OSError, ValueError):
        found = Path(pattern.anchor).glob(str(pattern.relative_to(pattern.anchor)))
        return sorted(p for p in found if p.name[0] != "." and fence.allows(p) and p.exists())
    return []


def _expanded(given: str, recipe: Recipe, out: Path) -> Iterator[str]:
    if is_url(given) or given.startswith("sample:"):
        with suppress(OculaError):
            given = address_of(given)
        yield public(given)
        return
    path = fence.admit(Path(given).expanduser().absolute())
    with suppress(OculaError):
        path = locate(str(path))
    is_series = is_pattern(Path(recipe.source))
    if os.path.isdir(path):  # noqa: PTH112  (it does not raise at a name that is too long)
        if is_series and (series := series_in(path, load_settings().memory)):
            yield str(series)
        else:
            found = _datasets(path, recipe, out) if kind_of(path) == "collection" else None
            yield from found or map(str, _members(path, recipe))
    elif not os.path.lexists(path) and not is_series and (matches := matching(path)):
        yield from (one for match in matches for one in _expanded(str(match), recipe, out))
    else:
        yield str(path)


def _datasets(folder: Path, recipe: Recipe, out: Path) -> list[str]:
    """Of the study's kind."""
    kind = "table" if "source" in recipe.start else "data"
    paths = (entry.path for entry in Collection(folder).datasets if entry.kind == kind)
    paths = (member for path in paths for member in _members(path, recipe))
    return [str(path) for path in sorted(paths) if not _is_output(path, out)]


def _members(path: Path, recipe: Recipe) -> list[Path]:
    """The files of a series count singly, where the study is of such a file."""
    members: list[Path] = []
    with suppress(OSError, ValueError):
        if suffix_of(path) == ".pvd":
            from ocula.sources.formats.pvd import listed_steps

            members = [path.parent / name for _, name in listed_steps(path)]
        elif sequence := sequence_in(path) if path.is_dir() else None:
            members = sorted(sequence.files.values())
    is_alike = members and suffix_of(members[0]) == suffix_of(Path(recipe.source))
    return members if is_alike else [path]


def _is_output(path: Path, out: Path) -> bool:
    is_table = path.parent == out and path.name.startswith("measurements")
    return is_table or any((up / RECEIPT).exists() for up in path.parents[:3])


def _identity(address: str) -> str:
    return address if is_url(address) else os.path.realpath(address)


def names_of(sources: list[str]) -> list[str]:
    """Each one's stem and, if need be, the folders or the suffix that set it apart."""
    ways = [[*_ways_to_name(source)] for source in sources]
    names = [own[0] for own in ways]
    for depth in range(1, max(map(len, ways), default=0)):
        counts, trial = Counter(map(str.casefold, names)), [own[depth] for own in ways]
        kinds = Counter(
            name for name, _ in {(n.casefold(), t) for n, t in zip(names, trial, strict=True)}
        )
        names = [
            new if counts[old.casefold()] > 1 and kinds[old.casefold()] > 1 else old
            for old, new in zip(names, trial, strict=True)
        ]
    taken: dict[str, str] = {}
    for name in names:
        tries = (name + f"_{number}" * (number > 1) for number in count(1))
        free = next(one for one in tries if one.casefold() not in taken)
        taken[free.casefold()] = free
    return [*taken.values()]


def _ways_to_name(source: str) -> Iterator[str]:
    path = (
        Path(urlsplit(source).path.rstrip("/")).parent / name_of(source)
        if is_url(source)
        else Path(source)
    )
    path = path.parent if is_pattern(path) else path
    stem, folders = stem_of(path) or path.name, path.parent.parts[1:]
    above = ["_".join([*folders[-depth:], stem]) for depth in (1, 2, 3)]
    for name in (stem, *above, f"{stem}_{suffix_of(path).lstrip('.')}"):
        plain = re.sub(r'[\\/:*?"<>|]', "_", "".join(c if c.isprintable() else "_" for c in name))
        plain = plain[-_LONGEST_NAME:].strip(". ") or "data"
        yield f"{plain}_data" if _RESERVED.fullmatch(plain) else plain
