"""What a column's cells become."""

from datetime import datetime

import pytest


@pytest.fixture
def column(read, values):
    """The type, values and notes of a column whose cells are given with | between them."""

    def column(cells):
        rows = (f"r{n}\t{cell}\n" for n, cell in enumerate(cells.split("|")))
        table = read("id\tx\n" + "".join(rows), "table.tsv")
        return table.columns[1].type, values(table)["x"], " ".join(table.notes)

    return column


@pytest.mark.parametrize(
    ("cells", "numbers", "note"),
    [
        ("1.5|+2|−3|.5|4.66E-302|0", [1.5, 2, -3, 0.5, 4.66e-302, 0], ""),
        ("1|Inf|-inf", [1, float("inf"), -float("inf")], ""),
        ("1,234.5|2,000", [1234.5, 2000], ""),
        ("1.234,5|2,25", [1234.5, 2.25], ""),
        ("1 234|1\u202f000 000|1'500", [1234, 1_000_000, 1500], ""),
        ("１２．５|3", [12.5, 3], ""),
        ("1||3", [1, None, 3], ""),
        ("1,234|2,500", [1234, 2500], "1,234 could have a decimal mark or a thousands separator"),
        ("5%|12.5 %", [5, 12.5], "in per cent"),
        ("0.01|NA|0.5|NA", [0.01, None, 0.5, None], "taken as missing: 2 in 'x'"),
        ("31|pending|45", [31, None, 45], "1 cell with no number, taken as missing: 'pending'"),
        ("1|#DIV/0!|n.d.|2", [1, None, None, 2], "2 cells with no number"),
        ("1.5|2|3|4|spilt", [1.5, 2, 3, 4, None], "taken as missing: 'spilt'"),
        ("< 1e-30|0.5|0.2", [1e-30, 0.5, 0.2], "a bound, taken as the value: '< 1e-30'"),
    ],
)
def test_numbers(column, cells, numbers, note):
    kind, found, notes = column(cells)
    assert (kind, found) == ("number", numbers)
    assert note in notes and bool(notes) == bool(note)


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        ("007|010|123", ""),
        ("12345678901234567890|12345678901234567891", ""),
        ("None|Na|K", ""),
        ("T|F|T", ""),
        ("12/200|3/200", ""),
        ("=1+1|@x|system('ls')", ""),
        ("1|2|3|4|5|X", "read as text, as it has 'X' among its numbers"),
        ("1.5|(2.5)|3.5|(4.5)", "read as text, as it has '(2.5)' and '(4.5)' among"),
        ("5%|6|7", "only some of its numbers have a % sign"),
        ("TP53|1-Mar|Sep-02|EGFR|MYC", "2 dates among its names, such as '1-Mar' and 'Sep-02'"),
        ("TP53|44621|EGFR", "1 date among its names, such as '44621'"),
        ("TP53|44700|EGFR", ""),
        ("01/02/2024|03/04/2024", "whether 01/02/2024 has the day or the month first"),
        ("Control|Drug|control", "both 'Control' and 'control', kept as different values"),
    ],
)
def test_text_stays_as_typed(column, cells, note):
    kind, found, notes = column(cells)
    assert (kind, found) == ("text", cells.split("|"))
    assert note in notes and bool(notes) == bool(note)


@pytest.mark.parametrize(
    "cells",
    [
        "2024-03-04|2024-11-30",
        "2024/03/04|2024/11/30",
        "04/03/2024|30/11/2024",
        "3/4/2024|11/30/2024",
        "3/4/24|11/30/24",
        "04.03.2024|30.11.2024",
        "4 March 2024|30 Nov 2024",
        "Mar 4, 2024|November 30th, 2024",
        "04-Mar-24|30-Nov-24",
        "2024/03/04|30/11/2024",
        "2024-03-04T00:00:00Z|2024-11-30T00:00:00Z",
    ],
)
def test_dates(column, cells):
    assert column(cells) == ("date", [datetime(2024, 3, 4), datetime(2024, 11, 30)], "")


def test_times_and_impossible_dates(column):
    _, found, notes = column("2024-03-04 12:00+02:00|" * 4 + "2024-02-30")
    assert found == [datetime(2024, 3, 4, 10)] * 4 + [None]
    assert "'2024-02-30'" in notes and "converted to UTC" in notes


def test_day_numbers_are_dates_only_under_such_a_name(read, values):
    table = read("visit_date,update\n45382,45382\n")
    assert values(table) == {"visit_date": [datetime(2024, 3, 31)], "update": [45382]}
    assert "45382 is read as 2024-03-31" in table.notes[0]


def test_truth(column):
    assert column("TRUE|false|") == ("boolean", [True, False, None], "")


def test_a_no_break_space_makes_no_second_category(column):
    assert column("Drug\xa0A|Drug A") == ("text", ["Drug A", "Drug A"], "")


def test_the_rest_of_the_table_settles_a_decimal_mark(read, values):
    assert values(read("a;b\n1,234;0,5\n2,500;1,5\n"))["a"] == [1.234, 2.5]
    assert values(read("a;b\n1.234;0,5\n2.500;1,5\n"))["a"] == [1234, 2500]


def test_the_last_of_many_cells_still_counts(read):
    table = read("x,id\n" + "1.5,1\n" * 5000 + "pending,007\n")
    assert [(c.type, c.missing) for c in table.columns] == [("number", 1), ("text", 0)]
