"""Text tables: unpacking, and which character separates the cells."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from ocula.sources.tables.cells import Cells
from ocula.sources.tables.numbers import is_number
from ocula.sources.tables.table import MOST_BYTES, Unreadable, check_bytes
from ocula.wording import listing

# Of two that fit equally, the first is the less likely to be there by chance.
_SEPARATORS = "\t;,|"
_HEAD_LINES = 200
_NOT_TABLES = {
    "a web page or XML": r"(?i)<(!doctype|html|table|\?xml)",
    "JSON": r'(\[\s*)?\{\s*"',
    "a Git LFS pointer": r"version \S+git-lfs",
}
_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

csv.field_size_limit(max(csv.field_size_limit(), 2**24))  # a cell may list a whole genome


def read_delimited(path: Path, notes: list[str]) -> tuple[Cells, str]:
    """The cells, and their separator."""
    stream = _text(_unpacked(path), notes)
    head = list(islice(stream, _HEAD_LINES))
    stream.seek(0)
    if any("\0" in line for line in head):
        raise Unreadable(
            "it is not text, as it has null bytes. If it is a workbook or is compressed, give it "
            "that suffix, such as .xlsx or .csv.gz"
        )
    for kind, opening in _NOT_TABLES.items():
        if re.match(opening, "".join(head[:5]).lstrip()):
            raise Unreadable(f"it is {kind}, not a table")
    if head and (stated := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):
        return Cells(_rows(chain([""], islice(stream, 1, None)), stated[1])), stated[1]
    separator = _separator(head, spaces=".csv" not in path.name.lower())
    return Cells(_rows(stream, separator)), separator


def _unpacked(path: Path) -> bytes:
    suffix = path.suffix.lower()
    check_bytes(path.stat().st_size)
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not Path(member.filename).name.startswith(".")
            ]
            if len(members) != 1:
                names = listing(member.filename for member in members) or "nothing"
                raise Unreadable(f"it holds {names}, not one table. Unpack it and open one file")
            check_bytes(members[0].file_size)
            try:
                return archive.read(members[0])
            except RuntimeError as error:  # also NotImplementedError
                raise Unreadable("it has a password or a rare compression. Unpack it") from error
    if suffix not in _UNPACKERS:
        return path.read_bytes()
    with _UNPACKERS[suffix](path) as file:
        data: bytes = file.read(MOST_BYTES + 1)
    check_bytes(len(data))
    return data


def _text(data: bytes, notes: list[str]) -> io.TextIOWrapper:
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    if not (text.original_encoding or "utf").startswith("utf"):
        notes.append(
            f"The file is not UTF-8 and was read as {text.original_encoding}. "
            "If letters look wrong, save it as CSV UTF-8."
        )
    return io.TextIOWrapper(io.BytesIO((text.unicode_markup or "").encode()), "utf-8", newline="")


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip() for line in lines)
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    start = 1
    for row in reader:
        # The reader asks for a line past the last only from inside a quotation.
        if ended:
            raise Unreadable(f'a quotation mark (") on line {start:,} is never closed')
        start = reader.line_num + 1
        yield row


def _separator(head: list[str], *, spaces: bool) -> str:
    lines = [line for line in head if line.strip()]
    lines = [line for line in lines if not line.startswith(("#", "!"))] or lines
    if _is_one_column_with_commas(lines):
        return ";"
    fits = {separator: _fit(lines, separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    if spaces and _fit(lines, " ") > max(fits[best], 0.8 * len(lines)):
        has_numbers = any(map(is_number, lines[-1].split()))
        if has_numbers and not fits[best] > len(lines) / 2:
            return " "
    return best if fits[best] else ","


def _fit(lines: list[str], separator: str) -> int:
    """How many lines it splits into the same number of cells."""
    lines = [line.strip() for line in lines] if separator == " " else lines
    lengths = list(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    counts = Counter(length for length in lengths if length > 1)
    if not counts:
        return 0
    [(width, count)] = counts.most_common(1)
    first = lengths.index(width)
    header_without_row_names = first > 0 and 1 < lengths[first - 1] == width - 1
    return count + header_without_row_names


def _is_one_column_with_commas(lines: list[str]) -> bool:
    """One name above lines such as 1,5: decimal commas, and not two columns."""
    return (
        len(lines) > 1
        and not set(lines[0]) & set(_SEPARATORS)
        and all(re.fullmatch(r"-?\d+(,\d+)?|NA", line.strip()) for line in lines[1:])
    )
