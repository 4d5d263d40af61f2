"""Excel workbooks: which sheet, and its cells as text."""

import datetime
import zipfile
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ocula.sources.tables.cells import Cells
from ocula.sources.tables.table import Unreadable, check_bytes
from ocula.wording import listing


def read_workbook(
    path: Path, wanted: str | None, notes: list[str]
) -> tuple[Cells, tuple[str, ...], str]:
    """The cells, the names of all the sheets, and that of the one read."""
    check_bytes(path.stat().st_size)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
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
