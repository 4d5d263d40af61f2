"""Tables of label names that lie beside a volume."""

import csv
import json
import re
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from ocula.errors import OculaError
from ocula.sources.fingerprints import SETTLED_SECONDS
from ocula.sources.names import DATA_SUFFIXES, stem_of, suffix_of, visible_entries

LABEL_SUFFIXES = (".csv", ".tsv", ".txt", ".lut", ".json", ".ctbl", ".label", ".labels")
_ENDING = (
    r"(?:[-_. ](?:labels?|label[-_ ]?names|names|lut)\.(?:csv|tsv|txt|lut|json|ctbl)"
    r"|\.(?:lut|ctbl|labels?))"
)
# For a volume that is itself called labels, such as brain_labels.nii with brain_labels.csv.
_SELF_NAMED = re.compile(r"(?:^|[-_. ])(?:labels?|d?seg|segmentation|atlas)$", re.IGNORECASE)
_VALUE_COLUMNS = ("label value", "value", "index", "id", "label id", "label", "code", "number")
_NAME_COLUMNS = ("name", "label name", "structure", "tissue", "organ", "region", "label")
_LARGEST = 16 * 2**20


def find_label_table(path: Path, siblings: list[Path] | None = None) -> Path | None:
    stem = stem_of(path)
    ending = rf"(?:{_ENDING}|\.(?:csv|tsv|txt))" if _SELF_NAMED.search(stem) else _ENDING
    pattern = re.compile(re.escape(stem) + ending, re.IGNORECASE)
    siblings = _sidecars(path.parent) if siblings is None else siblings
    return next((other for other in siblings if pattern.fullmatch(other.name)), None)


def _sidecars(folder: Path) -> list[Path]:
    """A folder of thousands of runs is not listed again for each of them."""
    with suppress(OSError):
        changed = folder.stat().st_mtime
        if time.time() - changed > SETTLED_SECONDS:
            return _listed(folder, changed)
    return visible_entries(folder)


@lru_cache(maxsize=8)
def _listed(folder: Path, changed: float) -> list[Path]:
    return [path for path in visible_entries(folder) if suffix_of(path) not in DATA_SUFFIXES]


def read_label_table(path: Path) -> dict[int, str]:
    try:
        if path.stat().st_size > _LARGEST:
            raise ValueError("it is over 16 MiB")
        text = path.read_text(encoding="utf-8-sig")
        rows = _json_rows(json.loads(text)) if path.suffix.lower() == ".json" else _text_rows(text)
        return _names(rows)
    except UnicodeError as error:
        raise OculaError(f"Cannot read the label table {path.name}: save it as UTF-8.") from error
    except (OSError, ValueError, csv.Error, RecursionError) as error:
        raise OculaError(f"Cannot read the label table {path.name}: {error}.") from error


def _text_rows(text: str) -> list[list[str]]:
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    separator = max("\t;,|", key=lambda mark: sum(mark in line for line in lines))
    if 2 * sum(separator in line for line in lines) > len(lines):
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        if any(_whole(cell) is not None for row in rows for cell in row):
            return [[cell.strip() for cell in row] for row in rows]
    return [_words(line) for line in lines]


def _words(line: str) -> list[str]:
    """A row parted by spaces, as FreeSurfer and ITK-SNAP write, or typed as `1: left lung`."""
    if quoted := re.search(r'"(.*)"', line):
        return [*line.replace(quoted[0], " ").split(), quoted[1]]
    if match := re.fullmatch(r"(-?\d+)[\s:=]+(.*?)(?:(?:\s+[\d.]+){3,4})?", line):
        return [match[1], match[2]]
    return re.split(r"[\s:=]+(?=-?\d+$)", line)


def _json_rows(document: Any) -> list[list[str]]:
    if isinstance(document, dict) and isinstance(document.get("labels"), dict | list):
        document = document["labels"]
    if isinstance(document, dict):
        return [
            [key, str(value.get("name", "") if isinstance(value, dict) else value)]
            for key, value in document.items()
        ]
    if isinstance(document, list) and document and all(isinstance(r, dict) for r in document):
        keys = list(document[0])
        return [keys, *([str(record.get(key, "")) for key in keys] for record in document)]
    raise ValueError("it needs pairs of a whole number and a name")


def _whole(cell: str) -> int | None:
    match = re.fullmatch(r"(-?\d+)(?:\.0*)?", cell)
    return int(match[1]) if match else None


def _names(rows: list[list[str]]) -> dict[int, str]:
    def is_entry(row: list[str]) -> bool:
        return len(row) > 1 and any(_whole(cell) is not None for cell in row)

    entries = [row for row in rows if is_entry(row)]
    if not entries:
        raise ValueError("it needs rows with a whole number and a name")
    above = [row for row in rows[: rows.index(entries[0])] if any(row)]
    header = [re.sub(r"[-_ ]+", " ", cell.lower()) for cell in above[-1]] if above else []

    def column(titles: tuple[str, ...], numeric: bool) -> int:
        fitting = [
            place
            for place, cell in enumerate(entries[-1])
            if cell and (_whole(cell) is not None) == numeric
        ]
        titled = [header.index(title) for title in titles if title in header]
        if not fitting:
            raise ValueError("it needs rows with a whole number and a name")
        return next((place for place in titled if place in fitting), fitting[0])

    value_at, name_at = column(_VALUE_COLUMNS, True), column(_NAME_COLUMNS, False)
    names: dict[int, str] = {}
    for row in entries:
        if len(row) <= max(value_at, name_at) or not row[name_at]:
            continue
        value = _whole(row[value_at])
        if value is None:
            raise ValueError(f"{row[value_at]!r} is not a whole number")
        if names.setdefault(value, row[name_at]) != row[name_at]:
            raise ValueError(f"it names {value} both {names[value]!r} and {row[name_at]!r}")
    return dict(sorted(names.items()))
