"""From a file to typed columns."""

import csv
import json
import lzma
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineError

from ocula.errors import OculaError
from ocula.sources.names import PLUGGED, stem_of, suffix_of
from ocula.sources.plugged import converted
from ocula.sources.tables.asides import without_totals
from ocula.sources.tables.cells import Cells
from ocula.sources.tables.dates import as_dates, from_day_numbers, note_former_genes
from ocula.sources.tables.delimited import read_delimited
from ocula.sources.tables.layout import find_columns
from ocula.sources.tables.numbers import Convention, as_numbers, convention_of
from ocula.sources.tables.parquet import read_parquet
from ocula.sources.tables.table import Column, ColumnType, Table, Unreadable
from ocula.sources.tables.workbook import is_workbook, read_workbook
from ocula.wording import listing, plural

DAMAGE = (
    EOFError,
    NotImplementedError,
    UnicodeError,
    csv.Error,
    json.JSONDecodeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    CalamineError,
    pa.ArrowException,
)
"""What the readers raise for a file that is damaged, or is not what its suffix says."""
# Not "None" or "Na", which name a treatment and an element.
_MISSING = pa.array(["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NULL"], pa.large_string())
_TYPES: dict[str, ColumnType] = {**dict.fromkeys("iuf", "number"), "b": "boolean", "M": "date"}
_MOST_NOTES = 20
_MOST_CATEGORIES = 200


def read(path: Path, sheet: str | None) -> Table:
    notes: list[str] = []
    sheets: tuple[str, ...] = ()
    try:
        if not path.is_file():
            raise Unreadable("it is not a file" if path.exists() else "there is no such file")
        if suffix_of(path) in PLUGGED:
            frame = read_parquet(converted(path), notes)
        elif is_workbook(path):
            cells, sheets, sheet = read_workbook(path, sheet, notes)
            frame = _frame(cells, "", notes)
        elif sheet is not None:
            raise Unreadable(f"only a workbook has sheets, so there is no sheet {sheet!r}")
        elif suffix_of(path) == ".parquet":
            frame = read_parquet(path, notes)
        else:
            frame = _frame(*read_delimited(path, notes), notes)
    except Unreadable as error:
        raise OculaError(f"Cannot read {path.name}: {error}.") from error
    except OSError as error:
        raise OculaError(f"Cannot read {path.name}: {error.strerror or error}.") from error
    except DAMAGE as error:
        raise OculaError(
            f"Cannot read {path.name}: it is damaged, or not what its suffix says ({error})."
        ) from error
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"Not shown: {plural(len(notes) - _MOST_NOTES, 'more note')}."]
    missing = len(frame) - frame.count()
    columns = tuple(
        Column(name, _TYPES.get(dtype.kind, "text"), int(absent))
        for name, dtype, absent in zip(frame.columns, frame.dtypes, missing, strict=True)
    )
    return Table(stem_of(path), frame, columns, len(frame), tuple(notes), sheets, sheet, (path,))


def _frame(cells: Cells, separator: str, notes: list[str]) -> pd.DataFrame:
    columns = find_columns(cells, notes)
    convention = convention_of(list(columns.values()), separator)
    columns = without_totals(columns, convention, separator, notes)
    typed, marked = {}, []
    for name, text in columns.items():
        missing = pc.is_in(text, _MISSING)
        if missing.true_count:
            if count := pc.not_equal(text.filter(missing), "").true_count:
                marked.append(f"{count:,} in {name!r}")
            text = pc.if_else(missing, None, text)
        typed[name] = _typed(name, text, convention, separator, notes)
    if marked:
        notes.append(f"Cells marked NA are taken as missing: {listing(marked, most=5)}.")
    return pd.DataFrame(typed)


def _typed(
    name: str, text: pa.Array, convention: Convention, separator: str, notes: list[str]
) -> object:
    if text.null_count == len(text):
        return text.to_pandas()
    if (numbers := as_numbers(name, text, convention, separator, notes)) is not None:
        days = from_day_numbers(name, numbers, notes)
        return numbers.to_numpy(zero_copy_only=False) if days is None else days
    if not pc.match_substring_regex(text, "^(true|false)$", ignore_case=True).false_count:
        truth = pc.equal(pc.utf8_lower(text), "true").to_pandas()
        return truth.astype("boolean" if text.null_count else bool)
    if (dates := as_dates(name, text, notes)) is not None:
        return dates
    text = pc.replace_substring(text, "\xa0", " ")
    note_former_genes(name, text, notes)
    _note_twins(name, text, notes)
    if separator and pc.match_substring_regex(text, f"\n.*[{re.escape(separator)}]").true_count:
        notes.append(
            f"{name!r} has text that runs over several lines. If those are rows, a quotation mark "
            '(") before them is not closed.'
        )
    return text.to_pandas()


def _note_twins(name: str, text: pa.Array, notes: list[str]) -> None:
    """Categories such as Control and control. They stay apart, as Aa and AA must."""
    distinct = pc.unique(text.drop_null())
    seen: dict[str, str] = {}
    for typed in distinct.to_pylist() if len(distinct) <= _MOST_CATEGORIES else ():
        key = " ".join(unicodedata.normalize("NFKC", typed).casefold().rstrip(".").split())
        if (twin := seen.setdefault(key, typed)) != typed:
            notes.append(f"{name!r} has both {twin!r} and {typed!r}, kept as different values.")
            return
