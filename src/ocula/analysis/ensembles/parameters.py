"""What was set for each run: from a table, a file beside it, its header, a README or its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from math import isfinite
from pathlib import Path
from typing import Any

from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError
from ocula.sources import fence
from ocula.sources.attributes import attributes
from ocula.sources.names import stem_of, suffix_of, visible_entries
from ocula.wording import listing, plural

Value = float | str
Found = Iterator[tuple[str, str, Mapping[str, Any]]]
"""Where some parameters were found, the run that they are of, and their values."""

RUN_NUMBER = "run number"
RESULTS = "run_statistics.csv"
_WRITTEN = re.compile(rf"{RESULTS}|figure\d*_(?:table|data)\.csv")
"""Ocula's own tables are never taken for parameters."""
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_IN_A_NAME = re.compile(
    r"(?P<key>[^\W\d_]+)(?:=(?P<word>[^\W\d_][^\W_]*)|(?:[=_](?P<sign>-)?|-)?"
    r"(?P<number>\d+(?:[.p]\d+)?(?:e[-+]?\d+)?))|(?<![^\W_])(?P<lone>\d+)(?![^\W_])",
    re.IGNORECASE,
)
_IN_TEXT = re.compile(
    rf"(?:^|[;,.{{(] ?)\s*[\"']?(?P<key>[^\W\d][\w ]{{0,30}}?)[\"']? *[=:] *[\"']?"
    rf"(?P<value>{_NUMBER}(?![\w-])|[^\W\d][\w-]*(?=[\"']?(?:[;,}}]|\s*$)))",
    re.MULTILINE,
)
_IN_PROSE = re.compile(rf"\b(?P<key>[^\W\d]\w*) ?= ?(?P<value>{_NUMBER})(?![\w-])")
_COUNTERS = {"run", "case", "sim", "simulation", "member", "ens", "trial", "job", "exp", "sample"}
_CLOCKS = {"t", "time", "step", "iter", "hour", "day"}
_SIDECARS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".params", ".txt")
_LARGEST_SIDECAR = 2**16
_LARGEST_TABLE = 2**23


class Parameters:
    """Read when first asked for. Where two places disagree the earlier stands, with a warning."""

    def __init__(self, find: Callable[[], Found]) -> None:
        self._find = find
        self._given: dict[str, dict[str, Value]] = defaultdict(dict)
        self.doubts: dict[str, str] = {}

    def add(self, run: str, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self._given[name][run] = value

    def of(self, run: str, name: str) -> Value | None:
        return (self._given if name in self._given else self.columns)[name].get(run)

    @cached_property
    def columns(self) -> dict[str, dict[str, Value]]:
        """By parameter, and then by run."""
        columns = {name: dict(column) for name, column in self._given.items()}
        spellings = {name.casefold(): name for name in columns}
        clashes: dict[tuple[str, str], list[str]] = defaultdict(list)
        for place, run, values in self._find():
            for key, raw in values.items():
                name, value = spellings.setdefault(key.casefold(), key), _value(raw)
                if value is None or name in self._given:
                    continue
                if not _agree(columns.setdefault(name, {}).setdefault(run, value), value):
                    clashes[name, place].append(run)
        for (name, place), runs in clashes.items():
            self.doubts[name] = (
                f"For {plural(len(runs), 'run')} ({listing(runs, most=3)}), {place} gives another "
                f"{name}, which was not used."
            )
        return columns

    @property
    def varied(self) -> list[str]:
        return [name for name, column in self.columns.items() if len({*column.values()}) > 1]


def parameters_of(files: Mapping[str, Path], workspace: Workspace, is_series: bool) -> Parameters:
    collection = workspace.collection if workspace.folder and not is_series else None
    settings = workspace.settings

    def find() -> Found:
        settings_in = cache(_settings_in)
        named = {run: in_name(run) for run in files}
        if thing := counted_thing(files):
            named = {run: {RUN_NUMBER: own[thing]} for run, own in named.items()}
        entries = collection.datasets if collection else []
        for entry in entries:
            is_small = entry.kind == "table" and entry.bytes < _LARGEST_TABLE
            if is_small and "/" not in entry.name and not _WRITTEN.fullmatch(entry.name):
                yield from _in_table(entry.path, named, Workspace(settings))
        for run, path in files.items() if collection else ():
            for sidecar in _sidecars(path, settings_in(path.parent) if "/" in run else []):
                yield sidecar.name, run, _in_text(sidecar.read_text(errors="replace"))
            yield "the file's header", run, attributes(path)
        for entry in (entry for entry in entries if entry.name in files):
            assert collection
            yield "the README", entry.name, _in_text(collection.about(entry))
        yield from (("the file's name", run, own) for run, own in named.items() if collection)

    return Parameters(find)


def in_name(name: str) -> dict[str, Value]:
    """Of run_03_re200_visc0p01.vti: the run number 3, re 200 and visc 0.01."""
    bare = name[: len(name) - len(suffix_of(Path(name)))]
    found: dict[str, Value] = {}
    for pair in _IN_A_NAME.finditer(bare):
        key = pair["key"] if pair["key"] and pair["key"].lower() not in _COUNTERS else RUN_NUMBER
        digits = (pair["number"] or pair["lone"] or "").lower().replace("p", ".")
        found.setdefault(key, pair["word"] or float((pair["sign"] or "") + digits))
    return found


def counted_thing(names: Collection[str]) -> str | None:
    """Of beam1, beam2 and beam3, or of density_010 and density_030: what the numbers only count."""
    found = [in_name(name) for name in names]
    keys = {key for own in found for key in own}
    if (
        len(keys) != 1
        or not all(found)
        or (key := keys.pop()).casefold() in _CLOCKS
        or key == RUN_NUMBER
    ):
        return None
    is_padded = any(re.search(r"(?<![\d.p])0\d", name) for name in names)
    numbers, count = {own[key] for own in found}, len(found)
    return key if is_padded or numbers in ({*range(count)}, {*range(1, count + 1)}) else None


def _in_table(path: Path, named: dict[str, dict[str, Value]], workspace: Workspace) -> Found:
    """The column that names the most runs is its key."""
    try:
        frame = workspace.table(str(path)).frame
    except OculaError:
        return
    names: dict[str, list[str]] = defaultdict(list)
    numbers: dict[Value | None, list[str]] = defaultdict(list)
    for run, own in named.items():
        for alias in {run, Path(run).name, stem_of(Path(run)), Path(run).parts[0]}:
            names[alias.casefold()].append(run)
        numbers[own.get(RUN_NUMBER, run)].append(run)

    def runs_in(title: str) -> list[list[str]]:
        is_counter = {*re.split(r"[\W_]+", title.lower())} & {*_COUNTERS, "id", "number"}
        cells = (str(cell).strip().removeprefix("./").casefold() for cell in frame[title])
        by_number = numbers if is_counter else {}
        return [names.get(cell) or by_number.get(_value(cell), []) for cell in cells]

    keys = {title: runs_in(title) for title in frame.columns}
    key = max(keys, key=lambda title: sum(map(bool, keys[title])))
    rows = Counter(run for runs in keys[key] for run in runs)
    # A table with several rows for a run is a log of results.
    if rows and max(rows.values()) == 1:
        for runs, row in zip(keys[key], frame.drop(columns=key).to_dict("records"), strict=False):
            yield from ((path.name, run, {str(k): v for k, v in row.items()}) for run in runs)


def _settings_in(folder: Path) -> list[Path]:
    is_of_settings = re.compile(r"param|config|input|setting|meta", re.IGNORECASE).match
    return [one for one in visible_entries(folder) if is_of_settings(one.name)]


def _sidecars(path: Path, others: list[Path]) -> list[Path]:
    beside = [*(path.with_name(stem_of(path) + suffix) for suffix in _SIDECARS), *others]
    found = []
    for one in beside:
        with suppress(OSError, OculaError):
            if one.suffix in _SIDECARS and one.stat().st_size < _LARGEST_SIDECAR:
                fence.admit(one)
                one.open("rb").close()
                found.append(one)
    return found


def _in_text(text: str) -> dict[str, str]:
    """Pairs such as `Re: 200`, `"nu": 0.01` and `dt = 1e-3`."""
    pairs = {pair["key"]: pair["value"] for pair in _IN_PROSE.finditer(text)}
    for pair in _IN_TEXT.finditer(text):
        if len(words := pair["key"].split()) <= 2 or words[-1] not in pairs:
            pairs.pop(words[-1], None)
            pairs[pair["key"]] = pair["value"]
    return pairs


def _value(raw: Any) -> Value | None:
    text = str(raw).strip()
    if re.fullmatch(_NUMBER, text):
        return float(text) if isfinite(float(text)) else None
    is_missing = text.lower() in ("", "nan", "none", "<na>", "nat")
    return None if is_missing or len(text) > 40 else text


def _agree(one: Value, other: Value) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return str(one).casefold() == str(other).casefold()
    return abs(one - other) <= 1e-6 * abs(one)
