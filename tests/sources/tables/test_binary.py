"""Workbooks and Parquet files."""

from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ocula.errors import OculaError
from ocula.sources.tables import read_table

RESULTS = [["gene", "p"], ["TP53", 0.3], ["MYC", 1e-300]]


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def saved(tmp_path):
    def save(book):
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_cells_keep_their_types(saved, values):
    rows = [
        ["Table S2"],
        [],
        ["id", "dose", "day", "ok"],
        ["007", 1.234, date(2024, 3, 4), True],
        ["010", 1e-300, datetime(2024, 3, 5, 6, 30), False],
    ]
    assert values(read_table(saved(book_of(Data=rows)))) == {
        "id": ["007", "010"],
        "dose": [1.234, 1e-300],
        "day": [datetime(2024, 3, 4), datetime(2024, 3, 5, 6, 30)],
        "ok": [True, False],
    }


def test_which_sheet(saved):
    cover = [["Supplement"], ["Read me first"]]
    book = book_of(Cover=cover, Old=RESULTS, Results=RESULTS, Doses=[["mg"], [5]])
    book["Old"].sheet_state = "hidden"
    path = saved(book)
    table = read_table(path)
    assert (table.sheet, table.sheets) == ("Results", ("Cover", "Old", "Results", "Doses"))
    assert "also has 'Cover', 'Old' and 'Doses'" in table.notes[0]
    assert read_table(path, " doses").frame["mg"].tolist() == [5]
    with pytest.raises(OculaError, match="no sheet 'Mice', only 'Cover', 'Old'"):
        read_table(path, "Mice")


def test_merged_cells_belong_to_each_row_and_column(saved, values):
    rows = [[None, "WT", None, "KO"], ["arm", "a", "b", "a", "b"], ["x", 1, 2, 3, 4]]
    book = book_of(Data=[*rows, [None, 5, 6, 7, 8]])
    for cells in ("B1:C1", "D1:E1", "A3:A4"):
        book["Data"].merge_cells(cells)
    found = values(read_table(saved(book)))
    assert (found["arm"], found["WT b"], found["KO a"]) == (["x", "x"], [2, 6], [3, 7])


def test_a_gene_that_excel_made_a_date(saved):
    table = read_table(saved(book_of(Data=[*RESULTS, [date(2024, 3, 1), 0.5]])))
    assert table.frame["gene"].tolist() == ["TP53", "MYC", "2024-03-01"]
    assert "MARCH1" in table.notes[0]


def test_a_far_cell_is_refused_but_a_far_format_is_not(saved):
    book = book_of(Data=RESULTS)
    book["Data"]["XFD3000"].number_format = "0.0"
    assert read_table(saved(book)).rows == 2
    book["Data"]["XFD3000"] = "stray"
    with pytest.raises(OculaError, match="reaches column XFD and row 3,000"):
        read_table(saved(book))


def test_parquet_keeps_its_own_types(tmp_path, values):
    columns = {
        "code": ["1", "NA"],
        "arm": pa.array(["a", "b"]).dictionary_encode(),
        "n": [1, None],
        "price": [Decimal("1.50"), Decimal("2.25")],
        "day": [date(2024, 3, 4), None],
        "ok": [True, None],
        "genes": [["a"], []],
    }
    pq.write_table(pa.table(columns), tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet")
    assert values(table) == {
        "code": ["1", "NA"],
        "arm": ["a", "b"],
        "n": [1, None],
        "price": [1.5, 2.25],
        "day": [datetime(2024, 3, 4), None],
        "ok": [True, None],
    }
    assert [c.type for c in table.columns] == ["text"] * 2 + ["number"] * 2 + ["date", "boolean"]
    assert "Left out 'genes'" in table.notes[0]


def test_the_index_of_a_data_frame_comes_first(tmp_path, values):
    pd.DataFrame({"p": [0.5]}, index=["TP53"]).to_parquet(tmp_path / "t.parquet")
    assert list(values(read_table(tmp_path / "t.parquet")).items()) == [
        ("id", ["TP53"]),
        ("p", [0.5]),
    ]
