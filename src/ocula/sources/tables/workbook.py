"""Excel workbooks: which sheet, and its cells as text."""

import datetime
import re
import zipfile
from functools import reduce
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ocula.sources.tables.cells import Cells
from ocula.sources.tables.table import Unreadable, check_bytes
from ocula.wording import listing

_MOST_CELLS = 30_000_000
_XLS_SIGNATURES = (b"\xd0\xcf\x11\xe0", b"PK\x03\x04")


def is_workbook(path: Path) -> bool:
    """Sequencing services and instruments give the suffix .xls to text."""
    if path.suffix.lower() != ".xls":
        return path.suffix.lower() in (".xlsx", ".xlsm")
    with path.open("rb") as file:
        return file.read(4) in _XLS_SIGNATURES


def read_workbook(
    path: Path, wanted: str | None, notes: list[str]
) -> tuple[Cells, tuple[str, ...], str]:
    """The cells, the names of all the sheets, and that of the one read."""
    check_bytes(path.stat().st_size)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
            for name in archive.namelist():
                if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                    _check_extent(archive.read(name))
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in listed)
        if wanted is None:
            shown = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
            sheet = _first_with_a_table(book, shown)
            if others := [repr(name) for name in names if name != sheet.name]:
                notes.append(
                    f"Read the sheet {sheet.name!r}; the workbook also has {listing(others)}."
                )
        else:
            sheet = book.get_sheet_by_name(_named(wanted, names))
        return Cells(_rows(sheet)), names, sheet.name


def _check_extent(sheet: bytes) -> None:
    """A sheet is read as one full rectangle, so a stray cell far away would exhaust the memory."""
    stated = re.search(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', sheet[:4096])
    if stated and _area(stated[1], int(stated[2])) <= _MOST_CELLS:
        return
    column, row = b"A", 1  # the stated extent counts cells that have only a format
    for cell in re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</c>)', sheet):
        column = max(column, cell[1], key=lambda letters: (len(letters), letters))
        row = max(row, int(cell[2]))
    if _area(column, row) > _MOST_CELLS:
        raise Unreadable(
            f"a sheet reaches column {column.decode()} and row {row:,}, over the limit of "
            f"{_MOST_CELLS:,} cells. Delete any stray cells, or save the table as CSV"
        )


def _area(column: bytes, rows: int) -> int:
    return rows * reduce(lambda count, letter: 26 * count + letter - ord("A") + 1, column, 0)


def _named(wanted: str, names: tuple[str, ...]) -> str:
    for name in (*(name for name in names if name == wanted), *names):
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise Unreadable(f"it has no sheet {wanted!r}, only {listing(map(repr, names))}")


def _first_with_a_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """A cover sheet, which has only a column of prose, is passed over."""
    fallback = None
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if sheet.height > 1:
            cells = (cell for row in sheet.to_python(nrows=20) for cell in row)
            if sheet.width > 1 or any(isinstance(cell, float) for cell in cells):
                return sheet
            fallback = fallback or sheet
    if fallback is None:
        raise Unreadable("no sheet has a header and a row")
    return fallback


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    # A label merged down several rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(row):
                row[left] = rows[top][left]
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)
