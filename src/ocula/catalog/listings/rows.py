"""Listings that are tables: CSV and its kin, or a workbook."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ocula.catalog.listings.records import NUMERIC_ROLES, Record, column_key, columns_of
from ocula.sources.addresses import is_url
from ocula.sources.tables.asides import without_totals
from ocula.sources.tables.delimited import read_delimited
from ocula.sources.tables.layout import find_columns
from ocula.sources.tables.numbers import as_numbers, convention_of
from ocula.sources.tables.reading import DAMAGE
from ocula.sources.tables.table import Unreadable
from ocula.sources.tables.workbook import is_workbook, read_workbook
from ocula.wording import listing

_NUMBERS = {*columns_of(*NUMERIC_ROLES, "bytes", "first", "last")} - {"size"}
_WHOLE = set(columns_of("x", "y", "z", "channels", "times"))


def _has_fractions(numbers: pa.Array) -> bool:
    return bool(pc.any(pc.not_equal(numbers, pc.floor(numbers))).as_py())


def records(path: Path, notes: list[str]) -> Iterator[Record]:
    """Cells stay text unless their column holds counts: 256,256,256 is a shape, not a number."""
    try:
        cells, separator = (
            (read_workbook(path, None, notes)[0], "")
            if is_workbook(path)
            else read_delimited(path, notes)
        )
    except DAMAGE as error:
        raise Unreadable(f"it is damaged, or not what its suffix says ({error})") from error
    filled = cells.filled.nonzero()[0].tolist()
    lines = [cells.row(row) for row in filled[:2]]
    if lines and all(len(line) == 1 and is_url(line[0]) for line in lines):
        yield from ({"url": ",".join(cells.row(row))} for row in filled)
        return
    columns = find_columns(cells, notes)
    if not {*map(column_key, columns)} & {*columns_of("name", "url")}:
        raise Unreadable(
            f"no column is called name or url; it has {listing(map(repr, columns), most=8)}"
        )
    counts = [text for name, text in columns.items() if column_key(name) in _NUMBERS]
    convention = convention_of(counts or list(columns.values()), separator)
    columns = without_totals(columns, convention, separator, notes)
    for name, text in columns.items():
        if column_key(name) in _NUMBERS:
            filled = pc.if_else(pc.equal(text, ""), None, text)
            if filled.null_count < len(filled):
                numbers = as_numbers(name, filled, convention, separator, notes)
                columns[name] = text if numbers is None else numbers
                if column_key(name) in _WHOLE and (numbers is None or _has_fractions(numbers)):
                    notes.append(f"{name!r} has cells that are not whole numbers, and so not used.")
    for row in zip(*(column.to_pylist() for column in columns.values()), strict=True):
        yield dict(zip(columns, row, strict=True))
