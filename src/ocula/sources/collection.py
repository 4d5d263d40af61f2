"""A folder of datasets: which there are, which one a phrase means, and what is said of each."""

import re
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from rapidfuzz.distance import OSA

from ocula.sources import fence
from ocula.sources.labels import find_label_table
from ocula.sources.names import (
    DATA_SUFFIXES,
    READERS,
    TABLE_SUFFIXES,
    is_case,
    is_dicom,
    is_dicom_folder,
    is_store,
    stem_of,
    suffix_of,
    visible_entries,
)
from ocula.sources.readme import Passage, is_readme, read_passages, said_of
from ocula.sources.sequences import sequence_in

DEPTH = 3
"""Levels of sub-folders that are looked into."""
MOST_FOLDERS = 2000
_LONGEST_ABOUT = 1500
_FILLER_WORDS = (
    "a an the of in on for with and to my our me that this one about from please tell open load "
    "show use file data dataset set scan volume image table"
)
_FILLER = frozenset(_FILLER_WORDS.split())


@dataclass(frozen=True)
class Entry:
    name: str
    """Its path within the folder."""
    path: Path
    kind: Literal["data", "table"]
    bytes: int
    """On disk, with the files that belong to it."""


class Collection:
    """Found from names and small headers alone; a damaged file is listed, and fails on opening."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.is_complete = True
        """False where the search stopped at `MOST_FOLDERS`."""
        self._readmes: dict[Path, list[Path]] = {}
        self._passages: dict[Path, list[Passage]] = {}
        owned = self._search()
        parts = {part.resolve() for parts in owned.values() for part in parts}
        entries = [self._entry(path, owned[path]) for path in sorted(owned)]
        self.datasets = [entry for entry in entries if entry.path.resolve() not in parts]
        self._entries = entries

    def find(self, text: str) -> list[Entry]:
        """The datasets that fit best: one where that is clear, and none where nothing fits."""
        typed = text.strip(" \"'`?!.").casefold()
        # A member of a series is not listed, but can be asked for by its whole name.
        exact = [entry for entry in self._entries if entry.name.casefold() == typed]
        if exact := exact or [e for e in self._entries if e.path.name.casefold() == typed]:
            return exact
        asked = [word for word in _words(text) if word not in _FILLER] or _words(text)
        scores = {entry: self._score(asked, entry) for entry in self.datasets}
        best = max(scores.values(), default=())
        return [entry for entry, score in scores.items() if score and score == best]

    def about(self, entry: Entry) -> str:
        """What the READMEs beside it and above it say of it; empty where they say nothing."""
        said: list[str] = []
        for folder in (entry.path, *entry.path.parents):
            passages = self._read(folder)
            within = entry.path.relative_to(folder).parts
            names = ["/".join(within), entry.path.name, stem_of(entry.path), *within[:-1]]
            found = said_of([name for name in names if name], passages)
            if not found and folder != self.folder and self._counts[folder] == 1:
                found = [passage.text for passage in passages if not passage.is_section]
            said += found
            if folder == self.folder:
                break
        text = " ".join(dict.fromkeys(said))
        return text if len(text) <= _LONGEST_ABOUT else text[:_LONGEST_ABOUT].rstrip() + "…"

    @cached_property
    def _counts(self) -> Counter[Path]:
        """How many datasets lie under each folder."""
        return Counter(path for e in self.datasets for path in (e.path, *e.path.parents))

    def _read(self, folder: Path) -> list[Passage]:
        if folder not in self._passages:
            readmes = self._readmes.get(folder, [])
            self._passages[folder] = [p for readme in readmes for p in read_passages(readme)]
        return self._passages[folder]

    def _score(self, asked: list[str], entry: Entry) -> tuple[int, ...]:
        """Higher is better, and empty is no fit."""
        stem, name = _words(stem_of(entry.path)), _words(entry.name)
        named = {word: max((_likeness(word, own) for own in name), default=0) for word in asked}
        rest = [word for word, likeness in named.items() if not likeness]
        told = set(_words(self.about(entry))) if rest else set()
        unmet = [word for word in rest if word not in told]
        # Run 3 is not a near miss of run 1.
        if not asked or len(unmet) > len(named) - len(rest) or any(map(str.isdigit, unmet)):
            return ()
        is_stem = "".join(asked) == "".join(word for word in stem if word not in _FILLER)
        return -len(unmet), is_stem, sum(named.values())

    def _search(self) -> dict[Path, list[Path]]:
        """Each file or folder that could be a dataset, with the files that belong to it."""
        owned: dict[Path, list[Path]] = {}
        waiting = deque([(self.folder, 0)])
        seen: set[Path] = set()
        while waiting and len(seen) < MOST_FOLDERS:
            folder, depth = waiting.popleft()
            if folder.resolve() in seen:
                continue
            seen.add(folder.resolve())
            if _is(folder, "case"):
                owned[folder] = []
                continue
            paths = visible_entries(folder)
            files = [path for path in paths if _is(path, "file")]
            self._readmes[folder] = [path for path in files if is_readme(path)]
            stores = [path for path in paths if _is(path, "store")]
            owned |= {path: [] for path in stores}
            if depth < DEPTH:
                # An IDX keeps its blocks in a folder of its own name.
                closed = {*stores, *(path.with_suffix("") for path in stores if path.is_file())}
                waiting += [(p, depth + 1) for p in paths if p not in closed and _is(p, "folder")]
            if slices := [path for path in files if is_dicom(path)]:
                is_series = is_dicom_folder(folder)
                owned[folder if is_series else slices[0]] = slices if is_series else slices[1:]
            if sequence := sequence_in(folder):
                owned[folder] = list(sequence.files.values())
            sidecars = [path for path in files if suffix_of(path) not in DATA_SUFFIXES]
            for path in sorted({*files} - {*slices, *self._readmes[folder]}):
                if suffix_of(path) in DATA_SUFFIXES:
                    owned[path] = _parts(path, sidecars)
                elif _is_table(path):
                    owned[path] = []
        self.is_complete = not waiting
        return owned

    def _entry(self, path: Path, parts: list[Path]) -> Entry:
        name = path.name if path == self.folder else path.relative_to(self.folder).as_posix()
        size = sum(file.stat().st_size for file in (path, *parts) if _is(file, "file"))
        is_table = suffix_of(path) in TABLE_SUFFIXES and path.is_file()
        return Entry(name, path, "table" if is_table else "data", size)


def _is(path: Path, kind: Literal["file", "folder", "store", "case"]) -> bool:
    """False too for what we may not look at."""
    with suppress(OSError):
        tests = {"file": Path.is_file, "folder": Path.is_dir, "store": is_store, "case": is_case}
        return tests[kind](path)
    return False


def _parts(path: Path, sidecars: list[Path]) -> list[Path]:
    names: list[str] = []
    with suppress(OSError, ValueError):
        if suffix_of(path) == ".pvd":
            from ocula.sources.formats.pvd import listed_steps

            names = [name for _, name in listed_steps(path)]
        elif suffix_of(path) in READERS["vtk_multiblock.Multiblock"]:
            from ocula.sources.formats.vtk_multiblock import listed_files

            names = listed_files(path)
        elif suffix_of(path) in (".mhd", ".nhdr"):
            header = path.read_text(errors="replace") if path.stat().st_size < 2**20 else ""
            names = re.findall(r"^(?:ElementDataFile *=|data ?file:) *(.*\S)", header, re.M)
    parts = [path.parent / name.replace("\\", "/") for name in names]
    table = find_label_table(
        path, [s for s in sidecars if s.name[:1].lower() == path.name[:1].lower()]
    )
    return [part for part in (*parts, table) if part and part != path and fence.allows(part)]


def _is_table(path: Path) -> bool:
    """Most .txt files are prose; a table's lines agree in their number of separators."""
    if suffix_of(path) != ".txt":
        return suffix_of(path) in TABLE_SUFFIXES and not path.name.startswith("~$")
    with suppress(OSError), path.open(errors="replace") as file:
        lines = [line for line in file.read(2**16).splitlines()[:50] if line.strip()]
        for mark in "\t,; ":
            counts = Counter(len(line.split(mark.strip(" ") or None)) for line in lines)
            if any(n > 1 and times >= max(0.6 * len(lines), 2) for n, times in counts.items()):
                return True
    return False


def _words(text: str) -> list[str]:
    """Parted at case and digits too, in the singular, and with no leading zeros."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", text)
    words = re.findall(r"[^\W\d_]+|\d+", spaced.casefold())
    return [
        (w.lstrip("0") or "0") if len(w) < 4 or w.isdigit() else w.removesuffix("s") for w in words
    ]


def _likeness(asked: str, own: str) -> int:
    """2 for the word or a name that starts or ends with it, and 1 for a slip of one letter."""
    if asked == own:
        return 2
    if asked.isdigit() or len(asked) < 4:
        return 0
    if own.startswith(asked) or own.endswith(asked):
        return 2
    return int(len(asked) > 4 and OSA.distance(asked, own) == 1)
